"""A map as a scatter chart. The Scene has placed everything; its labels become the points' own, free to be dragged."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.slide import Slide

from chimap.algebra.arrays import Floats
from chimap.export.slides.charts import Cells, Data, add_chart
from chimap.export.slides.layout import Layout
from chimap.export.slides.palette import Paint, Palette
from chimap.export.slides.text import Box, Paragraph, add_text
from chimap.narrative.figure import Figure
from chimap.plot import LayerKind
from chimap.plot.fonts import text_size
from chimap.plot.labelling import Label
from chimap.plot.marks import Dots
from chimap.plot.scene import Scene
from chimap.plot.style import CAUTION, Look, Shape
from chimap.plot.surround import Align, legend_looks
from chimap.plot.wording import short_names

# PowerPoint's marker for each shape, and its sign in the key: solid, then hollow.
_MARKERS = {
    Shape.CIRCLE: ("circle", "●○"),
    Shape.TRIANGLE_UP: ("triangle", "▲△"),
    Shape.SQUARE: ("square", "■□"),
    Shape.DIAMOND: ("diamond", "◆◇"),
    Shape.TRIANGLE_DOWN: ("dash", "▬▭"),
    Shape.CROSS: ("plus", "++"),
    Shape.X: ("x", "××"),
    Shape.STAR: ("star", "∗∗"),
    Shape.PENTAGON: ("circle", "●○"),
    Shape.ARROW: ("none", "→→"),
}
_SIDES = {(1, 0): "r", (-1, 0): "l", (0, 1): "t", (0, -1): "b"}
_STROKED = (Shape.CROSS, Shape.X, Shape.STAR)
_ALIGN = {Align.LEFT: PP_ALIGN.LEFT, Align.CENTER: PP_ALIGN.CENTER, Align.RIGHT: PP_ALIGN.RIGHT}
# In points: a label that was not moved starts this far beyond its marker; and the chart's margin around its frame.
_LABEL_GAP, _MARGIN = 3.0, 2.0
# The Scene is laid out this many pixels wide, at most. A wider one would have more labels than an audience can read.
_WIDEST, _SMALLEST_ZOOM = 720, 0.84


@dataclass(frozen=True)
class _Label:
    """It lies on a `side` of its point, and is `moved` from there by shares of the chart.

    A veil keeps it legible over lines. It would hide a point, so a label over one has none.
    """

    place: int
    side: str
    moved: tuple[float, float] | None
    paint: Paint
    label: Label
    align: str
    is_veiled: bool


@dataclass(frozen=True)
class _Series:
    """Markers of a `size` or, without a `symbol`, a line of that width."""

    name: Cells
    x: Cells
    y: Cells
    paint: Paint
    size: float
    opacity: float = 1
    symbol: str = ""
    hollow: bool = False
    labels: list[_Label] = field(default_factory=list)


def lay_out_map(figure: Figure, box: Box) -> Scene:
    zoom = max(box.width / _WIDEST, _SMALLEST_ZOOM)
    return figure.frame(box.width / zoom, box.height / zoom)


def map_key(scene: Scene, palette: Palette) -> list[Paragraph]:
    """The legend, as text: PowerPoint's own drops the entries that do not fit."""
    looks = legend_looks(scene.plane)
    short = short_names(looks, 70)
    return [
        Paragraph(short[name], palette.ink, 0.85, before=0.1 if place else 0.8, key=_sign(look, palette))
        for place, (name, look) in enumerate(looks.items())
    ]


def _sign(look: Look, palette: Palette) -> tuple[str, Paint]:
    return f"{_MARKERS[look.shape][1][look.hollow]} ", palette.of(look.colour)


def add_map(slide: Slide, scene: Scene, about: str, box: Box, layout: Layout) -> None:
    """Both axes have fixed limits, and the plot area a fixed size: so their scales are equal in any program."""
    palette, zoom, data = layout.palette, box.width / scene.size[0], Data()
    frame = box.less(*(zoom * scene.margins[side] for side in (0, 2, 1, 3)))
    chart, size = frame.less(*[-_MARGIN] * 4), zoom / layout.font().breadth
    series = list(_lines(scene, data, palette, zoom))
    for mark in scene.dots:
        series += _markers(mark, scene, data, palette, zoom, chart)
    series.insert(0, _grid(scene, data, palette, max(len(each.x.values) for each in series)))
    inner = (_MARGIN / chart.width, _MARGIN / chart.height, frame.width / chart.width, frame.height / chart.height)
    parts = {"series": series, "inner": inner, "limits": scene.limits.T.tolist()}
    shape = add_chart(slide, chart, "map", about, data, palette=palette, size=size * scene.label_size, **parts)
    shape.element.xpath(".//a:graphicFrameLocks")[0].set("noChangeAspect", "1")
    for caption in scene.captions:
        paint = palette.legible(palette.of(caption.colour)) if caption.colour == CAUTION else palette.of(caption.colour)
        lines = [Paragraph(line, paint, bold=caption.bold, before=0) for line in caption.text.split("\n")]
        thick, middle = zoom * text_size(caption.text, caption.size)[1], frame.bottom + zoom * caption.y
        if caption.angle:
            place = Box(frame.left + zoom * caption.x - thick / 2, frame.top, thick, frame.height)
        else:
            place = Box(frame.left, middle - thick / 2, frame.width, thick)
        text = add_text(slide, "Axis", place, lines, size * caption.size, MSO_ANCHOR.MIDDLE, _ALIGN[caption.align])
        if caption.angle:
            text.element.xpath(".//a:bodyPr")[0].set("vert", "vert270" if caption.angle > 0 else "vert")


def _columns(data: Data, name: str, xy: Floats) -> tuple[Cells, Cells, Cells]:
    _, x = data.add("x", xy[:, 0].tolist())
    heading, y = data.add(name, xy[:, 1].tolist())
    return heading, x, y


def _joined(lines: list[Floats], least: int = 0) -> Floats:
    """As one series, with a blank after each line, and more up to a length."""
    xy = np.vstack([rows for line in lines for rows in (line, [(np.nan, np.nan)])])
    return np.pad(xy, [(0, max(least - len(xy), 0)), (0, 0)], constant_values=np.nan)


def _grid(scene: Scene, data: Data, palette: Palette, longest: int) -> _Series:
    """A chart's own grid may start at the axis's limit, and miss the origin.

    It is as long as any other series, since LibreOffice drops those that come before a longer one.
    """
    (x0, y0), (x1, y1), step = *scene.limits, scene.tick_step
    xs, ys = (step * np.arange(np.ceil(low / step), high / step) for low, high in scene.limits.T)
    lines = [np.array([(x, y0), (x, y1)]) for x in xs] + [np.array([(x0, y), (x1, y)]) for y in ys]
    return _Series(*_columns(data, "Grid", _joined(lines, longest)), palette.ink, 0.5, 0.08)


def _lines(scene: Scene, data: Data, palette: Palette, zoom: float) -> Iterator[_Series]:
    """One series for all the lines of one look."""
    lines: dict[tuple[str, Paint, float, float], list[Floats]] = {}
    for line in scene.strokes:
        lines.setdefault(("Lines", palette.of(line.colour), line.width, line.opacity), []).append(line.xy)
    for mark in (mark for mark in scene.dots if mark.look.shape is Shape.ARROW):
        look = "Arrows", palette.of(mark.look.colour), 1.2, 0.8 * mark.opacity
        lines.setdefault(look, []).extend(_arrow(tip, 8 * scene.units_per_pixel) for tip in mark.xy if tip.any())
    for (name, paint, width, opacity), parts in lines.items():
        if parts:
            yield _Series(*_columns(data, name, _joined(parts)), paint, zoom * width, opacity)


def _arrow(tip: Floats, head: float) -> Floats:
    """With its head as part of the line, since LibreOffice draws none in a chart."""
    back = -head * tip / np.hypot(*tip)
    side = 0.35 * back[::-1] * (1, -1)
    return np.array([(0, 0), tip, tip + back + side, tip, tip + back - side])


def _markers(mark: Dots, scene: Scene, data: Data, palette: Palette, zoom: float, chart: Box) -> list[_Series]:
    inside = np.all((mark.xy >= scene.limits[0]) & (mark.xy <= scene.limits[1]), axis=1)
    if not inside.any():
        return []
    points, look, size = mark.points[inside].tolist(), mark.look, round(zoom * mark.size)
    own = {label.point: label for label in scene.labels if scene.plane.layers[label.layer] is mark.shown}
    found = [(place, own[point]) for place, point in enumerate(points) if point in own and not mark.part]
    paint, (symbol, _) = palette.of(look.colour), _MARKERS[look.shape]
    opacity = mark.opacity
    if _is_crowd(mark):
        # LibreOffice draws no marker translucent.
        paint, opacity = palette.faded(paint, 0.55), 1
    start = _LABEL_GAP + size / 2 * (look.shape is not Shape.ARROW)
    labels = [_label(place, label, scene, palette.legible(paint), zoom, start, chart) for place, label in found]
    if found:
        data.add("Label", [own[point].text.replace("\n", " ") if point in own else "" for point in points])
    cells = _columns(data, mark.part or mark.shown.groups[points[0]], mark.xy[inside])
    series = [_Series(*cells, paint, size, opacity, symbol, look.hollow or look.shape in _STROKED, labels)]
    if look.hollow and look.shape not in _STROKED:
        # LibreOffice fills every marker, and draws the first series on top: a core, from the same cells, hollows it.
        series.insert(0, _Series(*cells, palette.paper, size - 3, 1, symbol))
    return series


def _is_crowd(mark: Dots) -> bool:
    return mark.shown.layer.kind is LayerKind.CROWD


def _label(place: int, label: Label, scene: Scene, paint: Paint, zoom: float, start: float, chart: Box) -> _Label:
    """PowerPoint counts a moved label's offset from the right of its point, whatever its side was."""
    right, up = zoom * (label.offset - (label.size[0] / 2 - 2, 0))
    side = _SIDES.get(tuple(np.sign(label.offset.round()))) if label.tip is None else None
    moved = None if side else ((right - start) / chart.width, -up / chart.height)
    align = PP_ALIGN.to_xml(_ALIGN[Align(label.alignment)])
    points = np.vstack([mark.xy for mark in scene.dots if not _is_crowd(mark)])
    gaps = (points - label.xy) / scene.units_per_pixel - label.offset
    covers = (np.abs(gaps) < label.size / 2 + 2).all(axis=1).any()
    return _Label(place, side or "r", moved, paint, label, align, not covers)
