"""What the map viewer's template (map.html) needs, and maps as files."""

import base64
import re
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from markupsafe import Markup

from chimap.narrative.figure import Figure
from chimap.translation import speaking

if TYPE_CHECKING:
    from jinja2 import Environment

_SCRIPTS = ("view.js", "draw.js", "gestures.js", "viewer.js", "page.js")
_TAG, _STYLE, _DECIMALS = map(re.compile, (r"(?:\n *)?(<[^>]*>)", r'style="([^"]*)"', r"(\.\d\d)\d+"))


def install_viewer(environment: "Environment") -> None:
    """Let an environment's templates import map.html."""
    environment.filters |= {"map_image": _image, "map_data": _data}
    environment.globals |= {"map_style": lambda: _asset("viewer.css"), "map_script": viewer_script}


def viewer_script() -> Markup:
    """The viewer, which leaves only `MapViewer` in the page's scope."""
    return Markup('(() => {\n"use strict";\n') + Markup("\n").join(map(_asset, _SCRIPTS)) + Markup("})();")


def save_figures(figures: Iterable[Figure], folder: Path, stem: str) -> None:
    """Write the maps of one analysis in the study's formats, or else as SVG, and its main map as PNG too."""
    for figure in figures:
        for suffix in figure.settings.formats or (["svg"] if figure.name else ["svg", "png"]):
            figure.save(folder / f"{stem}{'-' * bool(figure.name)}{figure.name}.{suffix}")


def _asset(name: str) -> Markup:
    return Markup((files(__package__) / "templates" / "map" / name).read_text("utf-8"))


def _image(figure: Figure) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(_compact(figure.svg.decode()).encode()).decode()


def _compact(svg: str) -> str:
    """Half the bytes: matplotlib repeats a style on every shape, and writes six decimals. Only tags are touched."""
    classes: dict[str, str] = {}

    def shortened(tag: re.Match[str]) -> str:
        styled = _STYLE.sub(lambda style: 'class="{}"'.format(classes.setdefault(style[1], f"s{len(classes)}")), tag[1])
        return " ".join(_DECIMALS.sub(r"\1", styled).split())

    body, end, _ = _TAG.sub(shortened, svg).rpartition("</svg>")
    rules = "".join(f".{name}{{{style}}}" for style, name in classes.items())
    return f"{body}<style>{rules}</style>{end}"


def _data(figure: Figure) -> dict[str, object]:
    from chimap.plot.web import viewer_data

    with speaking(figure.language):
        return viewer_data(figure.title, figure.scenes(), lambda key: figure.quotes(key[1], key[2]))
