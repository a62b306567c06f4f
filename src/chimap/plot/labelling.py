"""Which points of a plane are labelled, in what words, and where."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from chimap.algebra.arrays import Booleans, Floats, ratio
from chimap.errors import label_text
from chimap.plot.description import Layer, LayerKind
from chimap.plot.fonts import has_italics, text_size
from chimap.plot.marks import Stroke, bounds, dots, strokes
from chimap.plot.placement import leader_tip, place_labels, reveal_labels
from chimap.plot.plane import Plane
from chimap.plot.style import Shape
from chimap.plot.wording import short_labels

Offset = tuple[float, float]
_ARROWS_TURN, _MINOR_TURN, FEW_POINTS = 0.25, 3.0, 40
# Shares of the frame that labels cover.
_WELL_COVERED, _MOST_COVERED = 0.2, 0.26
_LABEL_PADDING = np.array([5.0, 1.0])


@dataclass(frozen=True)
class Label:
    """A text for a point of one of a plane's layers, in a box whose centre is `offset` pixels from the point."""

    text: str
    layer: int
    point: int
    xy: Floats
    offset: Floats
    size: Floats
    colour: str
    italic: bool
    bold: bool

    @property
    def tip(self) -> Floats | None:
        """Where its leader line ends, as an offset; None if it needs none."""
        return leader_tip(self.offset, self.size)

    @property
    def alignment(self) -> str:
        """Two lines are flush on the side of their point."""
        return "center" if abs(self.offset[0]) < 1 else "left" if self.offset[0] > 0 else "right"


def _turn(layer: Layer) -> float:
    """How long a layer waits between its labels. An arrow without its name says nothing."""
    if layer.kind is LayerKind.ARROWS:
        return _ARROWS_TURN
    return _MINOR_TURN if layer.faint or layer.kind is LayerKind.SUPPLEMENTARY else 1


def to_label(plane: Plane, most: int | None, area: float) -> list[Booleans]:
    """Share the labels among the layers, each taking its next most important point in turn."""
    counts = [0 if shown.layer.kind is LayerKind.CROWD else len(shown.rows) for shown in plane.layers]
    if most is None:
        most = round(42 * (area / 420_000) ** 0.5)
        # Arrows and supplementary points come partly on top of the main cloud's share.
        most += min(sum(counts) - max(counts), most // 3)
        # A few labels more are better than a few points left nameless.
        most = sum(counts) if sum(counts) <= 1.3 * most else most
    turns = [
        np.arange(len(shown.rows)) * _turn(shown.layer) + turn / len(counts) for turn, shown in enumerate(plane.layers)
    ]
    queue = np.sort(np.concatenate([ranks[:count] for ranks, count in zip(turns, counts, strict=True)]))
    cutoff = queue[most] if most < len(queue) else np.inf
    return [(ranks < cutoff) & (count > 0) for ranks, count in zip(turns, counts, strict=True)]


def height_needed(plane: Plane, wanted: list[Booleans], across: float, size: float) -> float:
    """The height of a frame in which the labels would not be crowded."""
    return float(_Queue.of(plane, wanted, _line(across), size).sizes.prod(axis=1).sum()) / _WELL_COVERED / across


def _line(across: float) -> int:
    return int(np.clip(across / 22 + 7, 20, 28))


def moved_labels(plane: Plane, moved: Mapping[tuple[str, ...], Offset]) -> dict[tuple[int, int], Offset]:
    """The stated places of labels, by layer and point."""
    return {
        (turn, point): moved[name]
        for turn, shown in enumerate(plane.layers if moved else ())
        for point, label in enumerate(shown.layer.cloud.labels[shown.rows])
        if (detail := shown.layer.details.get(label)) and (name := (*detail.key, detail.name)) in moved
    }


def placed_labels(
    plane: Plane,
    wanted: list[Booleans],
    circle: bool,
    corner: Floats,
    scale: float,
    frame: Floats,
    size: float,
    all_wanted: bool,
    moved: Mapping[tuple[int, int], Offset],
) -> tuple[list[Label], list[Booleans]]:
    """The labels that find room in a frame, and which points of each layer have one."""
    inside = [shown.within(corner, corner + frame / scale) for shown in plane.layers]
    queue = _Queue.of(plane, [*map(np.logical_and, wanted, inside)], _line(frame[0]), size)
    if not all_wanted:
        # A map that is paved with text cannot be read.
        queue = queue.first(int(np.searchsorted(queue.sizes.prod(axis=1).cumsum(), _MOST_COVERED * frame.prod())))
    anchors = (queue.xy - corner) * scale
    obstacles, costs = _obstacles(plane, wanted, circle, scale)
    centres = place_labels(
        anchors, queue.sizes, queue.headings, (frame[0], frame[1]), (obstacles - corner) * scale, costs
    )
    for place, (point, turn, _) in enumerate(queue.entries):
        if offset := moved.get((turn, point)):
            centres[place] = np.clip(anchors[place] + offset, queue.sizes[place] / 2, frame - queue.sizes[place] / 2)
    labels = queue.labels(centres - anchors)
    labelled = [np.zeros_like(chosen) for chosen in wanted]
    for label in labels:
        labelled[label.layer][label.point] = True
    return labels, labelled


def revealed_labels(plane: Plane, least_scale: float, size: float) -> list[tuple[Label, float]]:
    """Every label of a map that is zoomed in, with the pixels per unit from which on it has room."""
    named = [np.full(len(shown.rows), shown.layer.kind is not LayerKind.CROWD) for shown in plane.layers]
    queue = _Queue.of(plane, named, 24, size)
    offsets, scales = reveal_labels(queue.xy, queue.sizes, queue.headings, least_scale)
    return list(zip(queue.labels(offsets), scales.tolist(), strict=True))


@dataclass(frozen=True)
class _Queue:
    """Labels that wait for a place, the most important first. An entry is (point, layer, text)."""

    plane: Plane
    entries: list[tuple[int, int, str]]
    sizes: Floats

    @classmethod
    def of(cls, plane: Plane, wanted: list[Booleans], line: int, size: float) -> Self:
        entries = []
        for turn, (shown, chosen) in enumerate(zip(plane.layers, wanted, strict=True)):
            points, layer = np.flatnonzero(chosen), shown.layer
            # Wording is shortened against that of the unlabelled points too, which hover reveals.
            rows = shown.rows[: max(300, points[-1] + 1) if len(points) else 0]
            if layer.wording is None:
                wording = [("", label_text(label)) for label in layer.cloud.labels[rows]]
            else:
                wording = [layer.wording[row] for row in rows]
            texts = short_labels(wording, line)
            entries += [(int(point), turn, texts[point]) for point in points]

        def is_bold(point: int, turn: int) -> bool:
            return point < plane.layers[turn].n_stressed

        entries.sort(key=lambda entry: (not is_bold(*entry[:2]), entry[0] * _turn(plane.layers[entry[1]].layer)))
        sizes = [text_size(text, size, is_bold(point, turn)) for point, turn, text in entries]
        return cls(plane, entries, np.reshape(sizes, (-1, 2)) + _LABEL_PADDING)

    def first(self, count: int) -> Self:
        return replace(self, entries=self.entries[:count], sizes=self.sizes[:count])

    @property
    def xy(self) -> Floats:
        return np.array([self.plane.layers[turn].xy[point] for point, turn, _ in self.entries]).reshape(-1, 2)

    @property
    def headings(self) -> Floats:
        """An arrow's label belongs beyond its tip."""
        arrows = np.array([self.plane.layers[turn].layer.kind is LayerKind.ARROWS for _, turn, _ in self.entries], bool)
        xy = self.xy
        return ratio(xy, np.hypot(*xy.T)[:, None], 0.0) * arrows[:, None]

    def labels(self, offsets: Floats) -> list[Label]:
        labels = []
        for (point, turn, text), offset, box in zip(self.entries, offsets, self.sizes, strict=True):
            if np.isfinite(offset).all():
                shown = self.plane.layers[turn]
                colour = self.plane.looks[shown.groups[point]].text_colour
                italic = shown.layer.kind is LayerKind.SUPPLEMENTARY and has_italics(text)
                labels.append(
                    Label(text, turn, point, shown.xy[point], offset, box, colour, italic, point < shown.n_stressed)
                )
        return labels


def _obstacles(plane: Plane, wanted: list[Booleans], circle: bool, scale: float) -> tuple[Floats, Floats]:
    """Points and sampled lines that labels should keep off, with the cost of covering each."""
    parts, lines = [], strokes(plane, wanted, circle)
    # The two axes, and a little beyond the points.
    ends = np.array(bounds(plane, [])) + np.outer([-1, 1], [60 / scale] * 2)
    lines += [Stroke(ends * along, "", cost=0.15) for along in np.eye(2)]
    for mark in dots(plane, wanted):
        count = len(mark.shown.rows)
        cost = 0.2 if mark.shown.layer.kind is LayerKind.CROWD else 40.0 if mark.part else _hiding_cost(count)
        parts.append((mark.xy[np.isfinite(mark.xy).all(axis=1)], cost))
        if mark.look.shape is Shape.ARROW:
            lines += [Stroke(np.array([[0, 0], tip]), "", cost=1.0 * mark.opacity**3) for tip in mark.xy[:100]]
    for line in lines:
        run = np.concatenate([[0], np.hypot(*np.diff(line.xy, axis=0).T).cumsum()]) * scale
        steps = np.linspace(0, run[-1], int(min(run[-1] / 3, 1000)))
        parts.append((np.column_stack([np.interp(steps, run, side) for side in line.xy.T]), 3 * line.cost))
    return np.vstack([xy for xy, _ in parts]), np.concatenate([np.full(len(xy), cost) for xy, cost in parts])


def _hiding_cost(count: int) -> float:
    """Among a few points each is looked for, so to hide one is a label's last resort."""
    return 160.0 if count <= FEW_POINTS else 2500 / count
