"""What the map viewer's template (map.html) needs, and maps as files."""

import base64
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from chimap.narrative.maps import NARROW, WIDE, Figure

if TYPE_CHECKING:
    from jinja2 import Environment


def install_viewer(environment: "Environment") -> None:
    """Let an environment's templates import map.html."""
    environment.filters |= {"map_image": _image, "map_data": _data}
    environment.globals |= {"map_style": lambda: _asset("map.css"), "map_script": _script}


def save_figures(figures: Iterable[Figure], folder: Path, stem: str) -> None:
    """Write the maps of one analysis as SVG, and its main map as PNG too."""
    for figure in figures:
        (folder / f"{stem}{'-' * bool(figure.name)}{figure.name}.svg").write_bytes(figure.svg)
        if not figure.name:
            figure.picture.save(folder / f"{stem}.png", figure.width)


def _asset(name: str) -> Markup:
    return Markup((files(__package__) / "templates" / name).read_text("utf-8"))


def _script() -> Markup:
    from plotly.offline import get_plotlyjs

    return Markup(get_plotlyjs() + ";\n") + _asset("map.js")


def _image(figure: Figure) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(figure.svg).decode()


def _data(figure: Figure) -> list[list[dict[str, Any]]]:
    """Labels are placed here, so the page holds each view at a phone's width and at a desktop's."""
    return [[view.plotly_json(width) for width in (NARROW, WIDE)] for view in figure.views]
