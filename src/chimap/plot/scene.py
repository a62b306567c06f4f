"""Lay a map out at one size: its frame, labels, legend and notes. The renderers only copy the result."""

import math
from dataclasses import dataclass

import numpy as np

from chimap.algebra.arrays import Booleans, Floats
from chimap.errors import ChimapError
from chimap.lexicon.shortening import shorten, tidy
from chimap.plot.description import Description, LayerKind
from chimap.plot.fonts import fill, text_size
from chimap.plot.labelling import Label, placed_labels, to_label
from chimap.plot.marks import Dots, Stroke, bounds, dots, star_note, strokes
from chimap.plot.plane import Plane, project
from chimap.plot.style import INK, MUTED, SMALL_TEXT, TITLE_TEXT, Look, Shape

LEGEND_ROW, LEGEND_KEY, AXIS_FOOT = 19, 22, 48
_SMALLEST, NARROW, _MOST_LEGEND_ROWS = 200, 480, 8


@dataclass(frozen=True)
class Caption:
    """A text that starts `x` pixels right of the frame's left edge, and whose middle is `y` below its foot."""

    text: str
    x: float
    y: float
    size: float = SMALL_TEXT
    colour: str = INK
    bold: bool = False


@dataclass(frozen=True)
class Entry:
    """An entry of the legend, with the place of its marker."""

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
    axis_titles: list[str]
    dots: list[Dots]
    strokes: list[Stroke]
    labels: list[Label]
    label_size: float
    legend: list[Entry]
    captions: list[Caption]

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


def lay_out(description: Description, width: float, height: float | None) -> Scene:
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

    wanted = to_label(plane, description.n_labels, across * (across * 0.8 if height is None else height - 110))
    low, high = bounds(plane, strokes(plane, wanted, description.circle))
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
    labels, labelled = placed_labels(plane, wanted, description.circle, limits[0], scale, frame, size)
    note, bottom = footer(labelled)
    height = math.ceil(top + tall + bottom) if height is None else height
    titles = [tidy(description.axis_titles[column]) for column in plane.columns]
    captions = [Caption(title, 0, -tall - top / 2 + 2, TITLE_TEXT, bold=True)]
    captions += [Caption(entry.text, entry.x + 10, entry.y) for entry in legend]
    captions += [Caption(note, 0, (note_y + bottom - 8) / 2, colour=MUTED)]
    return Scene(
        plane,
        (width, height),
        (left, right, top, height - top - tall),
        limits,
        titles,
        dots(plane, labelled),
        strokes(plane, labelled, description.circle),
        labels,
        size,
        legend,
        [caption for caption in captions if caption.text],
    )


def _with_room_for_labels(
    plane: Plane, wanted: list[Booleans], low: Floats, high: Floats, across: float
) -> tuple[Floats, Floats]:
    """Push out each side of the box that many labelled points crowd against."""
    xy = np.vstack([shown.xy[chosen] for shown, chosen in zip(plane.layers, wanted, strict=True)])
    span = (high - low).max()
    crowding = np.array([(xy - low < span / 8).sum(axis=0), (high - xy < span / 8).sum(axis=0)])
    room = np.clip(5 * (crowding - 6), 0, across / 9) * span / across
    return low - room[0], high + room[1]


def _legend(plane: Plane, width: float) -> list[Entry]:
    drawn: dict[str, LayerKind] = {}
    for shown in plane.layers:
        for name in [*dict.fromkeys(shown.groups), *shown.layer.partials]:
            drawn.setdefault(name, shown.layer.kind)
    if len(drawn) < 2:
        return []
    # A tight limit drops the stems that names share; only what it would cut short needs a wider one.
    tight, wide = shorten(drawn, 24), shorten(drawn, int(min(80, width / 6.2)))
    short = wide if any("…" in form for form in tight.values()) else tight
    keys: list[Entry] = []
    x, row = 0.0, 0
    for name, look in plane.looks.items():
        if name in drawn:
            room = LEGEND_KEY + text_size(short[name], SMALL_TEXT)[0]
            if x and x + room > width:
                x, row = 0.0, row + 1
            y = AXIS_FOOT + LEGEND_ROW * (row + 0.5)
            if row == _MOST_LEGEND_ROWS:
                return [*keys, Entry(f"and {len(drawn) - len(keys):,} more", Look("#ffffff"), 7, y)]
            keys.append(
                Entry(
                    short[name], Look(look.colour, Shape.ARROW) if drawn[name] is LayerKind.ARROWS else look, x + 7, y
                )
            )
            x += room + 10
    return keys


def _notes(plane: Plane, labelled: list[Booleans]) -> list[str]:
    named = [has for shown, has in zip(plane.layers, labelled, strict=True) if shown.layer.kind is not LayerKind.CROWD]
    missing, total = sum(int((~has).sum()) for has in named), sum(map(len, named))
    count = [f"{missing:,} of {total:,} points {'is' if missing == 1 else 'are'} unlabelled."] if missing else []
    return [*plane.notes, *star_note(plane, labelled), *count]
