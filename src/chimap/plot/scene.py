"""Lay a map out at one size: its frame, labels, legend and notes. The renderers only copy the result."""

import math
from dataclasses import dataclass

import numpy as np

from chimap.algebra.arrays import Booleans, Floats, ratio
from chimap.errors import ChimapError, label_text
from chimap.lexicon.shortening import shorten, tidy
from chimap.plot.description import Map
from chimap.plot.fonts import fill, has_italics, text_size
from chimap.plot.marks import Dots, Stroke, dots, star_note, strokes
from chimap.plot.placement import leader_tip, place_labels
from chimap.plot.plane import Plane, project
from chimap.plot.style import SMALL_TEXT, TITLE_TEXT, Look
from chimap.plot.wording import short_labels

LEGEND_ROW, LEGEND_KEY, AXIS_FOOT = 19, 22, 48
_SMALLEST, NARROW, _MOST_LEGEND_ROWS = 200, 480, 8
_FAINT_TURN = 1.5
_LABEL_PADDING = np.array([5.0, 1.0])


@dataclass(frozen=True)
class Label:
    """A text whose centre is `offset` pixels from a point, with a leader line to the offset `tip`, if any."""

    text: str
    xy: Floats
    offset: Floats
    tip: Floats | None
    colour: str
    italic: bool

    @property
    def alignment(self) -> str:
        """Two lines are flush on the side of their point."""
        return "center" if abs(self.offset[0]) < 1 else "left" if self.offset[0] > 0 else "right"


@dataclass(frozen=True)
class Key:
    """An entry of the legend, `x` pixels right of the frame's left edge and `y` below its foot."""

    text: str
    look: Look
    x: float
    y: float


@dataclass(frozen=True)
class Scene:
    """A map ready to draw. `margins` are (left, right, top, bottom), and `limits` is [[x0, y0], [x1, y1]]."""

    plane: Plane
    size: tuple[float, float]
    margins: tuple[float, float, float, float]
    limits: Floats
    title: str
    axis_titles: list[str]
    dots: list[Dots]
    strokes: list[Stroke]
    labels: list[Label]
    label_size: float
    legend: list[Key]
    note: str
    note_y: float

    @property
    def units_per_pixel(self) -> float:
        """The scale of both axes."""
        return float(self.limits[1, 0] - self.limits[0, 0]) / (self.size[0] - self.margins[0] - self.margins[1])

    @property
    def tick_step(self) -> float:
        """The smallest round step that leaves ticks 55 pixels apart."""
        least = 55 * self.units_per_pixel
        power = 10.0 ** math.floor(math.log10(least))
        return next(step * power for step in (1, 2, 5, 10) if step * power >= least)


def lay_out(description: Map, width: float, height: float | None) -> Scene:
    """Fit a map into a width and a height in pixels. Without a height, it takes the shape of its points."""
    if min(width, _SMALLEST if height is None else height) < _SMALLEST:
        raise ChimapError(f"A map needs at least {_SMALLEST} pixels each way. Give it more room.")
    plane, narrow = project(description), width < NARROW
    left, right = (48.0, 6.0) if narrow else (58.0, 14.0)
    across = width - left - right
    title = fill(tidy(description.title), TITLE_TEXT, across, bold=True)
    top = 10 + (text_size(title, TITLE_TEXT)[1] + 6 if title else 0)
    legend = _legend(plane, across)
    note_y = AXIS_FOOT + (legend[-1].y - AXIS_FOOT + LEGEND_ROW / 2 + 4 if legend else 0)

    def footer(labelled: list[Booleans]) -> tuple[str, float]:
        paragraphs = [" ".join(_notes(plane, labelled)), *description.key]
        text = "\n".join(fill(tidy(paragraph), SMALL_TEXT, across) for paragraph in paragraphs if paragraph)
        return text, note_y + (text_size(text, SMALL_TEXT)[1] + 8 if text else 2)

    wanted = _to_label(plane, description.n_labels, across * (across * 0.8 if height is None else height - 110))
    low, high = _bounds(plane, strokes(plane, wanted, description.circle))
    low, high = _with_room_for_labels(plane, wanted, low, high, across)
    padding = np.array([18.0, 20.0] if narrow else [44.0, 28.0])
    if height is None:
        natural = (across - 2 * padding[0]) * (high - low)[1] / (high - low)[0] + 2 * padding[1]
        # Many labels need room even where the points lie along a line.
        least = min(0.6, 0.3 + sum(chosen.sum() for chosen in wanted) / 120) * (1.5 if narrow else 1)
        tall = round(float(np.clip(natural, least * across, (1.35 if narrow else 0.92) * across)))
    else:
        # Keep room for the longest note there could be: whether some points go unlabelled is not known yet.
        bottom = max(footer(wanted)[1], footer([np.zeros_like(chosen) for chosen in wanted])[1])
        tall = round(max(height - top - bottom, _SMALLEST / 2))
    frame = np.array([across, tall])
    scale = float(((frame - 2 * padding) / (high - low)).min())
    limits = (low + high) / 2 + np.outer([-0.5, 0.5], frame / scale)

    size = 11.0 if narrow else 12.0
    labels, labelled = _labels(plane, wanted, description.circle, limits[0], scale, frame, size)
    note, bottom = footer(labelled)
    height = math.ceil(top + tall + bottom) if height is None else height
    titles = [tidy(description.axis_titles[column]) for column in plane.columns]
    return Scene(
        plane,
        (width, height),
        (left, right, top, height - top - tall),
        limits,
        title,
        titles,
        dots(plane, labelled),
        strokes(plane, labelled, description.circle),
        labels,
        size,
        legend,
        note,
        note_y,
    )


def _to_label(plane: Plane, most: int | None, area: float) -> list[Booleans]:
    """Share the labels among the layers, each taking its next most important point in turn."""
    counts = [0 if shown.layer.kind == "crowd" else len(shown.rows) for shown in plane.layers]
    if most is None:
        most = round(42 * (area / 420_000) ** 0.5)
        # Arrows and supplementary points come partly on top of the main cloud's share.
        most += min(sum(counts) - max(counts), most // 3)
        # A few labels more are better than a few points left nameless.
        most = sum(counts) if sum(counts) <= 1.3 * most else most
    turns = [
        np.arange(len(shown.rows)) * (_FAINT_TURN if shown.layer.faint else 1) + turn / len(counts)
        for turn, shown in enumerate(plane.layers)
    ]
    ranks = np.sort(np.concatenate([own[:count] for own, count in zip(turns, counts, strict=True)]))
    cutoff = ranks[most] if most < len(ranks) else np.inf
    return [(own < cutoff) & (count > 0) for own, count in zip(turns, counts, strict=True)]


def _bounds(plane: Plane, lines: list[Stroke]) -> tuple[Floats, Floats]:
    """The box of the origin, the points and the lines. One vast ellipse is cut rather than let to shrink the rest."""
    points = np.vstack([np.zeros((1, 2)), *(shown.xy for shown in plane.layers), *(s.xy for s in lines if not s.fill)])
    low, high = points.min(axis=0), points.max(axis=0)
    span = float((high - low).max()) or 1.0
    outlines = np.vstack([points, *(line.xy for line in lines if line.fill)]).clip(low - span / 4, high + span / 4)
    return outlines.min(axis=0) - span / 1000, outlines.max(axis=0) + span / 1000


def _with_room_for_labels(
    plane: Plane, wanted: list[Booleans], low: Floats, high: Floats, across: float
) -> tuple[Floats, Floats]:
    """Push out each side of the box that many labelled points crowd against."""
    xy = np.vstack([shown.xy[chosen] for shown, chosen in zip(plane.layers, wanted, strict=True)])
    span = (high - low).max()
    crowding = np.array([(xy - low < span / 8).sum(axis=0), (high - xy < span / 8).sum(axis=0)])
    room = np.clip(5 * (crowding - 6), 0, across / 9) * span / across
    return low - room[0], high + room[1]


def _labels(
    plane: Plane, wanted: list[Booleans], circle: bool, corner: Floats, scale: float, frame: Floats, size: float
) -> tuple[list[Label], list[Booleans]]:
    line = int(np.clip(frame[0] / 22 + 5, 17, 28))
    entries = []
    for turn, (shown, chosen) in enumerate(zip(plane.layers, wanted, strict=True)):
        points, layer = np.flatnonzero(chosen), shown.layer
        # Wording is shortened against that of the unlabelled points too, which hover reveals.
        rows = shown.rows[: max(300, len(points)) if len(points) else 0]
        if layer.wording is None:
            wording = [("", label_text(label)) for label in layer.cloud.labels[rows]]
        else:
            wording = [layer.wording[row] for row in rows]
        texts = short_labels(wording, line)
        entries += [(int(point), turn, texts[point]) for point in points]
    entries.sort()
    xy = np.array([plane.layers[turn].xy[point] for point, turn, _ in entries]).reshape(-1, 2)
    sizes = np.array([text_size(text, size) for *_, text in entries]).reshape(-1, 2) + _LABEL_PADDING
    anchors = (xy - corner) * scale
    obstacles, costs = _obstacles(plane, wanted, circle, scale)
    arrows = np.array([plane.layers[turn].layer.kind == "arrows" for _, turn, _ in entries], bool)
    headings = ratio(xy, np.hypot(*xy.T)[:, None], 0.0) * arrows[:, None]
    offsets = (
        place_labels(anchors, sizes, headings, (frame[0], frame[1]), (obstacles - corner) * scale, costs) - anchors
    )

    labels, labelled = [], [np.zeros_like(chosen) for chosen in wanted]
    for (point, turn, text), at, offset, box in zip(entries, xy, offsets, sizes, strict=True):
        if np.isfinite(offset).all():
            shown = plane.layers[turn]
            colour, italic = plane.looks[shown.groups[point]].text_colour, shown.layer.kind == "supplementary"
            labels.append(Label(text, at, offset, leader_tip(offset, box), colour, italic and has_italics(text)))
            labelled[turn][point] = True
    return labels, labelled


def _obstacles(plane: Plane, wanted: list[Booleans], circle: bool, scale: float) -> tuple[Floats, Floats]:
    """Points and sampled lines that labels should keep off, with the cost of covering each."""
    parts, lines = [], strokes(plane, wanted, circle)
    # The two axes, and a little beyond the points.
    ends = np.array(_bounds(plane, [])) + np.outer([-1, 1], [60 / scale] * 2)
    lines += [Stroke(ends * along, "", cost=0.15) for along in np.eye(2)]
    for mark in dots(plane, wanted):
        count = len(mark.shown.rows)
        cost = 0.2 if mark.shown.layer.kind == "crowd" else 40.0 if mark.part else min(30.0, 2500 / count)
        parts.append((mark.xy[np.isfinite(mark.xy).all(axis=1)], cost))
        if mark.look.shape == "arrow":
            lines += [Stroke(np.array([[0, 0], tip]), "", cost=1.0 * mark.opacity**3) for tip in mark.xy[:100]]
    for line in lines:
        run = np.concatenate([[0], np.hypot(*np.diff(line.xy, axis=0).T).cumsum()]) * scale
        steps = np.linspace(0, run[-1], int(min(run[-1] / 3, 1000)))
        parts.append((np.column_stack([np.interp(steps, run, side) for side in line.xy.T]), 3 * line.cost))
    return np.vstack([xy for xy, _ in parts]), np.concatenate([np.full(len(xy), cost) for xy, cost in parts])


def _legend(plane: Plane, width: float) -> list[Key]:
    drawn: dict[str, str] = {}
    for shown in plane.layers:
        for name in [*dict.fromkeys(shown.groups), *shown.layer.partials]:
            drawn.setdefault(name, shown.layer.kind)
    if len(drawn) < 2:
        return []
    # A tight limit drops the stems that names share; only what it would cut short needs a wider one.
    tight, wide = shorten(drawn, 24), shorten(drawn, int(min(80, width / 6.2)))
    short = wide if any("…" in form for form in tight.values()) else tight
    keys: list[Key] = []
    x, row = 0.0, 0
    for name, look in plane.looks.items():
        if name in drawn:
            room = LEGEND_KEY + text_size(short[name], SMALL_TEXT)[0]
            if x and x + room > width:
                x, row = 0.0, row + 1
            y = AXIS_FOOT + LEGEND_ROW * (row + 0.5)
            if row == _MOST_LEGEND_ROWS:
                return [*keys, Key(f"and {len(drawn) - len(keys):,} more", Look("#ffffff"), 0, y)]
            keys.append(Key(short[name], Look(look.colour, "arrow") if drawn[name] == "arrows" else look, x, y))
            x += room + 10
    return keys


def _notes(plane: Plane, labelled: list[Booleans]) -> list[str]:
    named = [has for shown, has in zip(plane.layers, labelled, strict=True) if shown.layer.kind != "crowd"]
    missing, total = sum(int((~has).sum()) for has in named), sum(map(len, named))
    count = [f"{missing:,} of {total:,} points {'is' if missing == 1 else 'are'} unlabelled."] if missing else []
    return [*plane.notes, *star_note(plane, labelled), *count]
