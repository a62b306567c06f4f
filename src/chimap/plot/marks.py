"""The shapes that a renderer draws for a plane, in data coordinates."""

from dataclasses import dataclass

import numpy as np

from chimap.algebra.arrays import Booleans, Floats, Integers
from chimap.plot.description import LayerKind
from chimap.plot.plane import Plane, Shown
from chimap.plot.style import GREY, MUTED, Look, Shape
from chimap.translation import tr

_MOST_STARS = 20


@dataclass(frozen=True)
class Dots:
    """Markers of one look, for the points `points` of a layer. The tips of arrows if `look.shape` is "arrow"."""

    xy: Floats
    look: Look
    size: float
    opacity: float
    shown: Shown
    points: Integers
    part: str = ""


@dataclass(frozen=True)
class Stroke:
    """A line through some vertices. `cost` is what a label pays for each pixel of it that it covers."""

    xy: Floats
    colour: str
    width: float = 1.0
    opacity: float = 1.0
    fill: float = 0.0
    cost: float = 0.0


def drawn_look(look: Look, kind: LayerKind) -> Look:
    """A group's look in a layer of some kind."""
    return Look(look.colour, Shape.ARROW if kind is LayerKind.ARROWS else look.shape, kind is LayerKind.SUPPLEMENTARY)


def dots(plane: Plane, labelled: list[Booleans], only_labelled: bool = False) -> list[Dots]:
    """The markers, back to front. Points without a label are smaller and paler."""
    marks = []
    for shown, has_label in zip(plane.layers, labelled, strict=True):
        groups, kind, count = np.array(shown.groups, object), shown.layer.kind, len(shown.rows)
        for group in dict.fromkeys(shown.groups):
            look = drawn_look(plane.looks[group], kind)
            faint = (5.5, 0.5) if count < 300 else (4.5, 0.4) if count < 1000 else (3.5, 0.35)
            behind = [] if only_labelled else [(~has_label, faint)]
            for chosen, (size, opacity) in [*behind, (has_label, (8.0, 1.0))]:
                if len(points := np.flatnonzero(chosen & (groups == group))):
                    marks.append(Dots(shown.xy[points], look, size, opacity, shown, points))
        points = np.flatnonzero(has_label)[:_MOST_STARS]
        for part, values in shown.layer.partials.items():
            if len(points):
                marks.append(
                    Dots(_partial(plane, shown, points, values), plane.looks[part], 6, 0.9, shown, points, part)
                )
    return sorted(marks, key=lambda mark: mark.opacity)


def strokes(plane: Plane, labelled: list[Booleans], circle: bool) -> list[Stroke]:
    """The unit circle and the paths, then the ellipses and stars of the labelled points."""
    lines = []
    if circle:
        angles = np.linspace(0, 2 * np.pi, 121)
        lines.append(Stroke(np.column_stack([np.cos(angles), np.sin(angles)]), GREY, cost=0.1))
    for shown, has_label in zip(plane.layers, labelled, strict=True):
        colours = [plane.looks[group].colour for group in shown.groups]
        point_of = dict(zip(shown.rows.tolist(), range(len(shown.rows)), strict=True))
        for path in shown.layer.paths:
            if len(points := [point_of[row] for row in path if row in point_of]) > 1:
                one_colour = len({colours[point] for point in points}) == 1
                colour, width = (colours[points[0]], 1.4) if one_colour else (MUTED, 0.9)
                lines.append(
                    Stroke(
                        shown.xy[points], colour, width, 0.55 if has_label[points].any() else 0.15, cost=0.35 * width
                    )
                )
        named = np.flatnonzero(has_label)
        for group in shown.ellipses:
            labels, found = shown.layer.cloud.labels, shown.rows[named]
            if not group.labels.equals(labels):
                found = group.labels.get_indexer(labels[found])
            for point, outline in zip(named[found >= 0], group.outlines(plane.columns, found[found >= 0]), strict=True):
                if np.isfinite(outline).all():
                    lines.append(Stroke(plane.moved(shown, point, outline), colours[point], 1.0, 0.6, 0.06, 0.05))
        starred = named[:_MOST_STARS]
        for part, values in shown.layer.partials.items():
            for ends in np.stack([shown.xy[starred], _partial(plane, shown, starred, values)], axis=1):
                if np.isfinite(ends).all():
                    lines.append(Stroke(ends, plane.looks[part].colour, 1.0, 0.7, cost=0.4))
    return lines


def star_note(plane: Plane, labelled: list[Booleans]) -> list[str]:
    """Say so when only some labelled points have their star."""
    crowded = any(
        shown.layer.partials and has.sum() > _MOST_STARS for shown, has in zip(plane.layers, labelled, strict=True)
    )
    return [tr("Stars are drawn for the {count} points that matter most.", count=_MOST_STARS)] if crowded else []


def _partial(plane: Plane, shown: Shown, points: Integers, values: Floats) -> Floats:
    xy = plane.flat(values[shown.rows[points]])
    return np.array([plane.moved(shown, point, end) for point, end in zip(points, xy, strict=True)]).reshape(-1, 2)


def bounds(plane: Plane, lines: list[Stroke]) -> tuple[Floats, Floats]:
    """The box of the origin, the points and the lines. One vast ellipse is cut rather than let to shrink the rest."""
    points = np.vstack(
        [np.zeros((1, 2)), *(shown.xy[shown.major] for shown in plane.layers), *(s.xy for s in lines if not s.fill)]
    )
    low, high = points.min(axis=0), points.max(axis=0)
    span = float((high - low).max()) or 1.0
    outlines = np.vstack([points, *(line.xy for line in lines if line.fill)]).clip(low - span / 4, high + span / 4)
    return outlines.min(axis=0) - span / 1000, outlines.max(axis=0) + span / 1000
