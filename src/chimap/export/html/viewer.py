"""What the map viewer's template (map.html) needs."""

import base64
import re
from importlib.resources import files
from typing import Any

from jinja2 import Environment
from markupsafe import Markup

from chimap.narrative.figure import Figure

_SCRIPTS = ("view.js", "draw.js", "gestures.js", "viewer.js", "page.js")
_TAG, _STYLE, _DECIMALS = map(re.compile, (r"(?:\n *)?(<[^>]*>)", r'style="([^"]*)"', r"(\.\d\d)\d+"))


def install_viewer(environment: Environment) -> None:
    """Let an environment's templates import map.html."""
    environment.filters |= {
        "map_image": lambda figure: map_image(figure.drawn(()).svg),
        "map_data": lambda figure: with_quotes(figure, figure.viewer()),
    }
    environment.globals |= {"map_style": lambda: _asset("viewer.css"), "map_script": viewer_script}


def viewer_script() -> Markup:
    """The viewer, which leaves only `MapViewer` in the page's scope."""
    return Markup('(() => {\n"use strict";\n') + Markup("\n").join(map(_asset, _SCRIPTS)) + Markup("})();")


def _asset(name: str) -> Markup:
    return Markup((files(__package__) / "templates" / "map" / name).read_text("utf-8"))


def map_image(svg: bytes) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(_compact(svg.decode()).encode()).decode()


def _compact(svg: str) -> str:
    """Half the bytes: matplotlib repeats a style on every shape, and writes six decimals. Only tags are touched."""
    classes: dict[str, str] = {}

    def shortened(tag: re.Match[str]) -> str:
        styled = _STYLE.sub(lambda style: 'class="{}"'.format(classes.setdefault(style[1], f"s{len(classes)}")), tag[1])
        return " ".join(_DECIMALS.sub(r"\1", styled).split())

    body, end, _ = _TAG.sub(shortened, svg).rpartition("</svg>")
    rules = "".join(f".{name}{{{style}}}" for style, name in classes.items())
    return f"{body}<style>{rules}</style>{end}"


def with_quotes(figure: Figure, viewer: dict[str, Any]) -> dict[str, Any]:
    """A viewer's data, in which each word has some answers that use it."""
    sentences, points = {text: place for place, text in enumerate(viewer["sentences"])}, []
    for name, is_word, context, key, facts, _ in viewer["points"]:
        quotes = figure.quotes(*(viewer["sentences"][place] for place in key[1:])) if is_word else ()
        points.append([name, is_word, context, key, facts, [sentences.setdefault(q, len(sentences)) for q in quotes]])
    return viewer | {"points": points, "sentences": list(sentences)}
