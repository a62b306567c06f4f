"""Draw a map with matplotlib."""

from collections.abc import Iterable
from os import PathLike
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.ticker import MultipleLocator
from matplotlib.transforms import Affine2D, Bbox, ScaledTranslation, Transform

from chimap.plot.canvas import check_fonts, drain_colour, dress, figure_files, font, new_axes, save_figure
from chimap.plot.description import DEFAULT_WIDTH, Description
from chimap.plot.marks import Dots
from chimap.plot.scene import Scene, lay_out
from chimap.plot.style import GREY, GRID, PIXELS_PER_INCH, POINTS_PER_PIXEL, RULE, VEIL_OPACITY, Look, Shape
from chimap.translation import figure

_ARROW = [(-1, -0.1), (0.2, -0.1), (0.2, -0.45), (1, 0), (0.2, 0.45), (0.2, 0.1), (-1, 0.1), (-1, -0.1)]
_MARKERS = dict(zip(Shape, [*"o^sDvPX*p", _ARROW], strict=True))
# Factors that make the shapes look equally large.
_ENLARGED = dict(zip(Shape, (1, 1.12, 0.9, 0.85, 1.12, 1.15, 1.15, 1.45, 1.15, 1.5), strict=True))


def draw_map(description: Description, ax: Axes | None) -> Axes:
    """Draw in the user's Axes, or in a new figure of the map's own shape."""
    if ax is None:
        scene = lay_out(description, DEFAULT_WIDTH, None)
        ax = new_axes(scene.size)
        return _paint(scene, ax, Bbox.unit())
    root = ax.get_figure(root=True)
    assert root is not None
    if engine := root.get_layout_engine():
        dress(ax, description.axis_titles[0], description.axis_titles[0])
        engine.execute(root)
    # The map takes the Axes' box with the strips where their ticks and titles would be, and holds its legend within.
    pixels = np.array(ax.figure.bbox.size) * PIXELS_PER_INCH / root.dpi
    box = ax.get_position(original=True)
    room = Bbox([np.maximum(box.p0 - np.divide((50, 44), pixels), 0), box.p1])
    width, height = room.size * pixels
    return _paint(lay_out(description, width, height), ax, room)


def save_scene(scene: Scene, path: str | PathLike[str]) -> None:
    """Write a map that is laid out to a file."""
    save_figure(path, scene.size, lambda ax: _paint(scene, ax, Bbox.unit()))


def scene_files(scene: Scene, formats: Iterable[str], dpi: int | None = None) -> dict[str, bytes]:
    """The same in some formats, in memory."""
    return figure_files(formats, scene.size, lambda ax: _paint(scene, ax, Bbox.unit()), dpi=dpi)


def _paint(scene: Scene, ax: Axes, room: Bbox) -> Axes:
    left, right, top, bottom = scene.margins
    per_pixel = np.divide(room.size, scene.size)
    ax.set_position(Bbox([room.p0 + (left, bottom) * per_pixel, room.p1 - (right, top) * per_pixel]))
    ax.set(xlim=scene.limits[:, 0], ylim=scene.limits[:, 1], aspect="equal")
    (_ticked_frame if scene.axis_titles else _bare_frame)(scene, ax)
    ax.axhline(0, color=GREY, linewidth=0.6, zorder=0.8)
    ax.axvline(0, color=GREY, linewidth=0.6, zorder=0.8)
    ax.add_collection(
        PolyCollection(
            [line.xy for line in scene.strokes if line.fill],
            facecolors=[to_rgba(line.colour, line.fill) for line in scene.strokes if line.fill],
            linewidths=0,
        )
    )
    ax.add_collection(
        LineCollection(
            [line.xy for line in scene.strokes],
            colors=[to_rgba(line.colour, line.opacity) for line in scene.strokes],
            linewidths=[line.width * POINTS_PER_PIXEL for line in scene.strokes],
        )
    )
    for mark in scene.dots:
        if mark.look.shape is Shape.ARROW:
            _arrows(ax, mark, scene.units_per_pixel)
        else:
            ax.plot(*mark.xy.T, alpha=mark.opacity, zorder=3, **_marker(mark.look, mark.size))
    _labels(scene, ax)
    _surround(scene, ax)
    if scene.plane.greyscale:
        drain_colour(ax)
    check_fonts([*(label.text for label in scene.labels), *(caption.text for caption in scene.captions)])
    return ax


def _labels(scene: Scene, ax: Axes) -> None:
    """Leader lines and veils are two collections, which draw far faster than a patch for each text."""
    led = [(label, tip) for label in scene.labels if (tip := label.tip) is not None]
    leaders = PolyCollection(
        [np.array([(0, 0), tip]) for _, tip in led], closed=False, linewidths=0.5, alpha=0.6, zorder=2.5
    )
    leaders.set(edgecolors=[label.colour for label, _ in led], facecolors="none")
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2
    veils = PolyCollection([label.offset + corners * (label.size - (5, 2)) for label in scene.labels], zorder=3)
    veils.set(facecolors="white", linewidths=0, alpha=VEIL_OPACITY)
    for shapes, labels in [(leaders, [label for label, _ in led]), (veils, scene.labels)]:
        if labels:
            shapes.set(offsets=[label.xy for label in labels], offset_transform=ax.transData, transform=_pixels(ax))
            ax.add_collection(shapes, autolim=False)
    for label in scene.labels:
        settings = font(label.text, scene.label_size, label.colour)
        settings |= {"style": "italic" if label.italic else "normal", "multialignment": label.alignment}
        settings["weight"] = "bold" if label.bold else "normal"
        (x, y), around = label.offset, _pixels_from(ax, label.xy, ax.transData)
        ax.text(x, y, label.text, transform=around, ha="center", va="center", zorder=4, **settings)


def _ticked_frame(scene: Scene, ax: Axes) -> None:
    horizontal, vertical = [*scene.axis_titles, ""][:2]
    dress(ax, horizontal, vertical)
    ax.xaxis.set_major_locator(MultipleLocator(scene.tick_step))
    ax.yaxis.set_major_locator(MultipleLocator(scene.tick_step))
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(
            lambda value, _: figure(round(value / scene.tick_step) * scene.tick_step, "g").replace("-", "−")
        )
    if not vertical:
        ax.set_yticks([])
    ax.grid(color=GRID, linewidth=POINTS_PER_PIXEL)


def _bare_frame(scene: Scene, ax: Axes) -> None:
    """A grid of plain lines: matplotlib's ticks take longer to draw than all the points."""
    ax.xaxis.set_visible(False)
    ax.yaxis.set_visible(False)
    ax.spines[:].set(color=RULE, linewidth=POINTS_PER_PIXEL)
    (x0, y0), (x1, y1) = scene.limits
    xs, ys = (MultipleLocator(scene.tick_step).tick_values(*limits) for limits in scene.limits.T)
    lines = [[(x, y0), (x, y1)] for x in xs] + [[(x0, y), (x1, y)] for y in ys]
    ax.add_collection(LineCollection(lines, colors=GRID, linewidths=POINTS_PER_PIXEL, zorder=0.5))


def _surround(scene: Scene, ax: Axes) -> None:
    """The title above the frame; the legend and the note below it."""
    foot = _pixels_from(ax, (0, 0), ax.transAxes)
    for key in scene.legend:
        ax.add_artist(Line2D([key.x], [-key.y], transform=foot, clip_on=False, **_marker(key.look, 8)))
    for caption in scene.captions:
        settings = font(caption.text, caption.size, caption.colour)
        settings["weight"] = "bold" if caption.bold else "normal"
        settings["rotation"] = caption.angle
        ax.text(caption.x, -caption.y, caption.text, transform=foot, ha=caption.align, va="center", **settings)


def _pixels(ax: Axes) -> Transform:
    return Affine2D().scale(1 / PIXELS_PER_INCH) + ax.figure.dpi_scale_trans


def _pixels_from(ax: Axes, origin: Any, coordinates: Transform) -> Transform:
    """Pixels counted from a point, which stay the same at any resolution and zoom."""
    return _pixels(ax) + ScaledTranslation(origin[0], origin[1], coordinates)  # type: ignore[arg-type]


def _marker(look: Look, size: float) -> dict[str, Any]:
    marker, factor = _MARKERS[look.shape], _ENLARGED[look.shape]
    return {
        "linestyle": "none",
        "marker": marker,
        "markersize": size * factor * POINTS_PER_PIXEL * (0.85 if look.hollow else 1),
        "markerfacecolor": "white" if look.hollow else look.colour,
        "markeredgecolor": look.colour if look.hollow else "white",
        "markeredgewidth": 1.0 if look.hollow else 0.4 if size >= 8 and look.shape is not Shape.ARROW else 0,
    }


def _arrows(ax: Axes, mark: Dots, units_per_pixel: float) -> None:
    origins = np.zeros(len(mark.xy))
    width = 1.2 * units_per_pixel
    shape: dict[str, Any] = {"width": width, "headwidth": 5.5, "headlength": 7.5, "headaxislength": 6.5, "zorder": 2.8}
    ax.quiver(
        origins, origins, *mark.xy.T, units="xy", scale=1, color=mark.look.colour, alpha=mark.opacity * 0.8, **shape
    )
