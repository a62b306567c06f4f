"""Lay a map out at one size: its frame, labels, legend and notes. The renderers only copy the result."""

import math
from dataclasses import dataclass, replace

import numpy as np

from chimap.algebra.arrays import Booleans, Floats
from chimap.errors import ChimapError
from chimap.lexicon.shortening import tidy
from chimap.plot.description import Description, LayerKind
from chimap.plot.fonts import text_size
from chimap.plot.labelling import FEW_POINTS, Label, height_needed, moved_labels, placed_labels, to_label
from chimap.plot.marks import Dots, Stroke, bounds, dots, star_note, strokes
from chimap.plot.plane import Plane, project
from chimap.plot.style import AXIS_TEXT, CAUTION, MUTED, TITLE_TEXT
from chimap.plot.surround import END_STRIP, Align, Caption, Entry, Part, Stack, end_caption, legend_looks
from chimap.translation import tr, trn

NARROW = 480
_SMALL_PRINT = (11.0, 10.0)
_SMALLEST, _AXIS_FOOT, _ARROW_CROWDING = 200, 48, 4


@dataclass(frozen=True)
class Scene:
    """A map ready to draw. `margins` are (left, right, top, bottom), and `limits` is [[x0, y0], [x1, y1]].

    Without `axis_titles` it has no ticks either: its captions name the ends of the axes. The `tally` says how many
    points have no label, if any.
    """

    plane: Plane
    size: tuple[float, float]
    margins: tuple[float, float, float, float]
    limits: Floats
    axis_titles: list[str]
    dots: list[Dots]
    strokes: list[Stroke]
    labels: list[Label]
    label_size: float
    legend: list[Entry]
    captions: list[Caption]
    notes: list[str]
    tally: str

    @property
    def frame(self) -> Floats:
        """The width and height of the area that holds the points."""
        left, right, top, bottom = self.margins
        return np.subtract(self.size, (left + right, top + bottom))

    @property
    def overflows(self) -> bool:
        """Whether the text beneath the frame runs past the height that was asked for."""
        return any(
            caption.y + text_size(caption.text, caption.size)[1] / 2 > self.margins[3] for caption in self.captions
        )

    @property
    def units_per_pixel(self) -> float:
        """The scale of both axes."""
        return float(self.limits[1, 0] - self.limits[0, 0]) / self.frame[0]

    @property
    def tick_step(self) -> float:
        """The smallest round step that leaves ticks 55 pixels apart."""
        return _round_step(55 * self.units_per_pixel)


def lay_out(description: Description, width: float, height: float | None, frame_only: bool = False) -> Scene:
    """Fit a map into a width and a height in pixels. Without a height, it takes the shape of its points.

    With `frame_only`, the legend and the notes take no room: the caller sets them elsewhere.
    """
    if min(width, _SMALLEST if height is None else height) < _SMALLEST:
        raise ChimapError(f"A map needs at least {_SMALLEST} pixels each way. Give it more room.")
    plane, narrow = project(description), width < NARROW
    ends = [description.ends[column] for column in plane.columns] if description.ends else []
    left, right = (48.0, 6.0) if narrow else (58.0, 14.0)
    if ends:
        left, right = (4.0 if narrow else END_STRIP if names else 14.0 for names in ends[0])
    across = width - left - right
    head = _head(description, plane, across)
    wanted = to_label(plane, description.n_labels, across * (across * 0.8 if height is None else height - 110))
    low, high = bounds(plane, strokes(plane, wanted, description.circle))
    low, high = _with_room_for_labels(plane, wanted, low, high, across)
    size = 11.0 if narrow else 12.0
    padding = np.array([18.0, 20.0] if narrow else [44.0, 28.0])
    if height is None:
        natural = (across - 2 * padding[0]) * (high - low)[1] / (high - low)[0] + 2 * padding[1]
        # Many labels need room even where the points lie along a line.
        least = min(0.6, 0.3 + sum(chosen.sum() for chosen in wanted) / 120) * (1.5 if narrow else 1)
        least = max(least, min(height_needed(plane, wanted, across, size) / across, 1.0 if narrow else 0.75))
        tall = round(float(np.clip(natural, least * across, (1.35 if narrow else 0.92) * across)))
    else:
        # Keep room for the longest note there could be: whether some points go unlabelled is not known yet.
        extremes = wanted, [np.zeros_like(chosen) for chosen in wanted]
        feet = [_foot(description, plane, across, narrow, 0.001) for _ in extremes]
        for foot, labelled in zip(feet, () if frame_only else extremes, strict=False):
            _add_key(foot, description, plane, labelled, 0)
        bottom = max(foot.height for foot in feet)
        tall = round(max(height - head.height - bottom, _SMALLEST / 2))
    frame = np.array([across, tall])
    scale = float(((frame - 2 * padding) / (high - low)).min())
    limits = (low + high) / 2 + np.outer([-0.5, 0.5], frame / scale)

    wanted_all = description.n_labels is not None
    moved = moved_labels(plane, description.moved)
    for turn, point in moved:
        wanted[turn][point] = True
    beyond = sum(int((~shown.within(*limits)).sum()) for shown in plane.layers)
    n_points = sum(len(shown.rows) for shown in plane.layers)
    # Among a few points each is looked for, so smaller print is better than a nameless one.
    may_shrink = height is None and not (narrow or description.only_labelled) and n_points <= FEW_POINTS
    tried = {}
    for each in (size, *_SMALL_PRINT * may_shrink):
        tried[each] = placed_labels(plane, wanted, description.circle, limits[0], scale, frame, each, wanted_all, moved)
        if len(tried[each][0]) >= min(n_points - beyond, sum(map(np.count_nonzero, wanted))):
            break
    size, (labels, labelled) = max(tried.items(), key=lambda found: len(found[1][0]))
    foot = _foot(description, plane, across, narrow, _round_step(55 / scale))
    if not frame_only:
        _add_key(foot, description, plane, labelled, beyond)
    height = math.ceil(head.height + tall + foot.height) if height is None else height
    captions = [replace(caption, y=caption.y - tall - head.height) for caption in head.captions]
    if ends and not narrow:
        sides = zip(ends[0], (-END_STRIP / 2, across + END_STRIP / 2), (90, -90), strict=True)
        captions += [replace(end_caption(names, "↑", tall), x=x, y=-tall / 2, angle=turn) for names, x, turn in sides]
    return Scene(
        plane,
        (width, height),
        (left, right, head.height, height - head.height - tall),
        limits,
        [] if ends else [tidy(description.axis_titles[column]) for column in plane.columns],
        dots(plane, labelled, description.only_labelled),
        strokes(plane, labelled, description.circle),
        labels,
        size,
        foot.legend,
        [caption for caption in (*captions, *foot.captions) if caption.text],
        [*plane.notes, *star_note(plane, labelled)],
        _tally(description, plane, labelled, beyond),
    )


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= least)


def _head(description: Description, plane: Plane, width: float) -> Stack:
    stack = Stack(width, 10)
    stack.add(Caption(description.title, TITLE_TEXT, bold=True))
    stack.add(Caption(description.subtitle, colour=MUTED))
    for caution in description.cautions:
        stack.add(Caption(caution, colour=CAUTION, bold=True))
    stack.height += 4 * bool(description.subtitle or description.cautions)
    stack.add(Caption(description.warning, AXIS_TEXT, CAUTION, True, Align.CENTER, Part.FRAME))
    for column in plane.columns[1:] if description.ends else ():
        stack.add(end_caption(description.ends[column][1], "↑", width))
    return stack


def _foot(description: Description, plane: Plane, width: float, narrow: bool, step: float) -> Stack:
    stack = Stack(width, 5 if description.ends else _AXIS_FOOT)
    if description.ends:
        (left, right), *vertical = (description.ends[column] for column in plane.columns)
        for names, _ in vertical:
            stack.add(end_caption(names, "↓", width))
        # A phone has no room for these beside the frame.
        for names, arrow, align in [(left, "←", Align.LEFT), (right, "→", Align.RIGHT)] if narrow else ():
            stack.add(end_caption(names, arrow, width, align))
        titles = zip(
            (tr("Across"), tr("Up")), (description.axis_titles[column] for column in plane.columns), strict=False
        )
        text = " ".join(
            [
                *(tr("{label}: {text}", label=way, text=title) + "." for way, title in titles),
                tr("A square of the grid is {step:g} wide.", step=step),
            ]
        )
        stack.add(Caption(text, colour=MUTED, align=Align.CENTER, part=Part.FRAME))
    return stack


def _add_key(stack: Stack, description: Description, plane: Plane, labelled: list[Booleans], beyond: int) -> None:
    stack.add_legend(legend_looks(plane))
    for paragraph in (" ".join([*plane.notes, *star_note(plane, labelled)]), *description.key):
        stack.add(Caption(paragraph, colour=MUTED))
    stack.add(Caption(_tally(description, plane, labelled, beyond), colour=MUTED, part=Part.TALLY))
    stack.height += 4


def _tally(description: Description, plane: Plane, labelled: list[Booleans], beyond: int) -> str:
    named = [has for shown, has in zip(plane.layers, labelled, strict=True) if shown.layer.kind is not LayerKind.CROWD]
    if not (missing := sum(int((~has).sum()) for has in named)):
        return ""
    total = sum(map(len, named))
    if description.only_labelled:
        return tr(
            "The {count:,} of {total:,} {noun} that matter most on these axes are drawn.",
            count=total - missing,
            total=total,
            noun=tr("points"),
        )
    rare = trn(
        "That includes {count:,} minor one beyond the frame.",
        "That includes {count:,} minor ones beyond the frame.",
        beyond,
    )
    tally = trn(
        "{count:,} of {total:,} points is unlabelled.",
        "{count:,} of {total:,} points are unlabelled.",
        missing,
        total=total,
    )
    return tally + f" {rare}" * bool(beyond)


def _with_room_for_labels(
    plane: Plane, wanted: list[Booleans], low: Floats, high: Floats, across: float
) -> tuple[Floats, Floats]:
    """Push out each side of the box that many labelled points crowd against."""
    labelled = [(shown, chosen & shown.major) for shown, chosen in zip(plane.layers, wanted, strict=True)]
    xy, span = np.vstack([shown.xy[chosen] for shown, chosen in labelled]), (high - low).max()
    # A label counts once for each of its lines. An arrow's counts for more, since it has room only beyond the tip.
    lines = [
        (1 + len("".join(shown.layer.wording[row])) // 30 if shown.layer.wording else 1)
        * (_ARROW_CROWDING if shown.layer.kind is LayerKind.ARROWS else 1)
        for shown, chosen in labelled
        for row in shown.rows[chosen]
    ]
    crowding = np.array([np.array(lines) @ (xy - low < span / 8), np.array(lines) @ (high - xy < span / 8)])
    room = np.clip(5 * (crowding - 6), 0, across / 9) * span / across
    return low - room[0], high + room[1]
