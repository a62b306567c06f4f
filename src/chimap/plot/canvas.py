"""What every matplotlib drawing shares: users' text, plain axes, and files with repeatable bytes."""

import threading
import warnings
import zlib
from collections.abc import Callable, Iterable
from io import BytesIO
from itertools import product
from os import PathLike
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.artist import getp
from matplotlib.axes import Axes
from matplotlib.collections import Collection
from matplotlib.colors import to_hex, to_rgba, to_rgba_array
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.spines import Spine
from matplotlib.text import Text

from chimap.errors import ChimapError, listing, warn
from chimap.plot.fonts import BUNDLED, SANS, families, is_truetype, undrawable
from chimap.plot.style import (
    AXIS_TEXT,
    INK,
    LINE_HEIGHT,
    MUTED,
    PIXELS_PER_INCH,
    POINTS_PER_PIXEL,
    RULE,
    SMALL_TEXT,
    grey,
)

_UNDATED: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}
# rcParams are shared by all threads.
_SAVING = threading.Lock()


def font(text: str, size: float, colour: str = INK) -> dict[str, Any]:
    """Settings under which matplotlib draws a text as typed, in any script."""
    return {
        "fontfamily": families(text),
        "fontsize": size * POINTS_PER_PIXEL,
        "color": colour,
        "linespacing": LINE_HEIGHT,
        "parse_math": False,
        "usetex": False,
    }


def check_fonts(texts: Iterable[str]) -> None:
    """Name the characters that will come out as boxes."""
    if missing := undrawable("".join(texts)):
        warn(f"No installed font has {listing(sorted(missing))}. Install one that does, such as a Noto font.")


def dress(ax: Axes, horizontal: str, vertical: str) -> None:
    """Give axes their titles and a quiet look."""
    ax.set_xlabel(horizontal, **font(horizontal, AXIS_TEXT))
    ax.set_ylabel(vertical, **font(vertical, AXIS_TEXT))
    ax.tick_params(length=0, pad=4, labelsize=SMALL_TEXT * POINTS_PER_PIXEL, labelcolor=MUTED)
    ax.tick_params(labelfontfamily=families("")[0])
    ax.spines[:].set(color=RULE, linewidth=POINTS_PER_PIXEL)
    ax.set_axisbelow(True)


def drain_colour(ax: Axes) -> None:
    """Turn all that is drawn to pure greys, which print with black ink alone."""
    painted = {
        Text: ["color"],
        Line2D: ["color", "markerfacecolor", "markeredgecolor"],
        Spine: ["edgecolor"],
        Collection: ["facecolor", "edgecolor"],
    }
    for kind, names in painted.items():
        for artist, name in product(ax.findobj(kind), names):
            if greys := [to_rgba(grey(to_hex(each)), each[3]) for each in to_rgba_array(getp(artist, name))]:
                artist.set(**{name: greys if kind is Collection else greys[0]})


def inches(size: tuple[float, float]) -> tuple[float, float]:
    """A size in pixels, for matplotlib."""
    return size[0] / PIXELS_PER_INCH, size[1] / PIXELS_PER_INCH


def new_axes(size: tuple[float, float], layout: Any = "none") -> Axes:
    """Axes in a new pyplot figure, which a notebook or `plt.show()` then shows."""
    import matplotlib.pyplot as plt

    return plt.figure(figsize=inches(size), layout=layout).add_subplot()


def save_figure(
    path: str | PathLike[str], size: tuple[float, float], paint: Callable[[Axes], object], layout: Any = "none"
) -> None:
    """Write a figure in the format that a file's name ends in."""
    suffix = Path(path).suffix.lower().removeprefix(".")
    if suffix not in _UNDATED:
        raise ChimapError(f"Cannot tell what to write to {Path(path).name!r}: end its name in .svg, .pdf or .png.")
    Path(path).write_bytes(figure_files([suffix], size, paint, layout)[suffix])


def figure_files(
    formats: Iterable[str],
    size: tuple[float, float],
    paint: Callable[[Axes], object],
    layout: Any = "none",
    dpi: int | None = None,
) -> dict[str, bytes]:
    """Paint a figure that pyplot never sees, whatever the user's style, and give it in each format."""
    files = {name: BytesIO() for name in formats}
    with _SAVING, matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(
            {"svg.hashsalt": "chimap", "svg.fonttype": "none", "font.sans-serif": [*SANS, BUNDLED]}
        )
        # Fitting letters to pixels takes a fifth of a PNG's time, and labels are measured without it.
        matplotlib.rcParams["text.hinting"] = "no_hinting"
        warnings.filterwarnings("ignore", "Glyph .* missing from font")  # check_fonts has said it once
        figure = Figure(inches(size), dpi or 2 * PIXELS_PER_INCH, layout=layout)
        paint(figure.add_subplot())
        # Publishers refuse the Type 3 fonts that matplotlib embeds by default, but only TrueType can be Type 42.
        if "pdf" in files and is_truetype("".join(text.get_text() for text in figure.findobj(Text))):
            matplotlib.rcParams["pdf.fonttype"] = 42
        for name, file in files.items():
            # A map is mostly white, so to compress only its runs is far quicker, and about as good.
            quick: dict[str, Any] = {"pil_kwargs": {"compress_type": zlib.Z_RLE}} if name == "png" else {}
            figure.savefig(file, format=name, metadata=_UNDATED[name], **quick)
    return {name: file.getvalue() for name, file in files.items()}
