"""One weight for each respondent, from the columns of several files, waves or countries."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from chimap.errors import ChimapError, Note, Topic, listing, warn
from chimap.survey.cells import Cells, Codes, Floats, look_up
from chimap.survey.sheet import Column

# Weights whose means are further apart than this are on different scales.
_SAME_SCALE = 2
_AVERAGES_ONE = 0.05


def first_weights(parts: Sequence[tuple[Column, float]]) -> Floats:
    """Each respondent's weight in the first column that gives them one, times its factor; or 0."""
    weights = np.zeros(len(parts[0][0].cells.codes))
    for column, factor in parts:
        wrong = np.flatnonzero(~(np.isfinite(column.numbers) & (column.numbers >= 0)) & column.valid)
        if cells := [column.answers[index] for index in wrong if column.cells.counts[index]]:
            raise ChimapError(f"The weight {column.header!r} holds {listing(cells)}. Weights are numbers from 0 up.")
        held = look_up(factor * np.nan_to_num(column.numbers) * column.valid, column.cells.codes, 0)
        weights = np.where(weights > 0, weights, held)
    return weights


def factors_of(first: Column, further: Sequence[Column]) -> tuple[dict[str, float], list[Note]]:
    """What puts each further weight on the scale of the first, by its header; and notes on who has which, or none."""
    scaled = {column.header: _on_one_scale(first, column, f"Whoever has no {first.header!r}") for column in further}
    notes = [note for _, note in scaled.values()]
    has_one = np.logical_or.reduce([look_up(column.valid, column.cells.codes, False) for column in (first, *further)])
    if blank := np.count_nonzero(~has_one):
        text = f"{blank:,} respondent(s) have no {first.header!r}, and count for nothing in weighted results."
        notes.append(Note(text, Topic.READING))
        warn(notes[-1])
    return {header: factor for header, (factor, _) in scaled.items()}, notes


def with_every_weight(
    first: Column, others: Sequence[Column], columns: Sequence[Column], samples: Codes, names: Sequence[str]
) -> tuple[Column, list[Note]]:
    """A weight, where a sample that lacks it takes the likeliest of the others that it has, or else equal weights."""
    rows = [samples == sample for sample in range(len(names))]
    sources = [next((column for column in (first, *others) if column.filled[mine].any()), None) for mine in rows]
    if len(names) == 1 or not first.filled.any():
        return first, []
    parts = [source and source.take(mine) for source, mine in zip(sources, rows, strict=True)]
    own = [part for part, source in zip(parts, sources, strict=True) if part and source is first]
    # Under one name, weights that all expand to their populations keep their sizes. One that averages 1 has none.
    scaled = next((part for part in own if abs(_mean(part) - 1) < _AVERAGES_ONE), None)
    merged, notes = np.full(len(samples), _mean(scaled or first)), []
    for name, mine, source, part in zip(names, rows, sources, parts, strict=True):
        if part is None:
            notes.append(Note(f"{name} has no weight, so its respondents count equally.", Topic.READING))
            warn(notes[-1])
            continue
        factor, note = _on_one_scale(scaled or (part if source is first else first), part, name)
        merged[mine] = look_up(np.where(part.valid, part.numbers, np.nan), part.cells.codes, np.nan) * factor
        notes += [note] if source is not first or factor != 1 else []
    if not notes:
        return first, []
    number = next(column.number for column in columns if column.header == first.header)
    return Column(number, first.header, Cells.of(pa.array(merged)), first.wording, role=first.role), notes


def _on_one_scale(first: Column, other: Column, who: str) -> tuple[float, Note]:
    """The factor that puts another weight on the scale of the first, and the note that says who has it."""
    ratio = _mean(first) / _mean(other)
    is_rescaled = not 1 / _SAME_SCALE < ratio < _SAME_SCALE
    scaled = f", brought to the mean of {first.header!r}" if is_rescaled else ""
    return ratio if is_rescaled else 1.0, Note(f"{who} is weighted by {other.header!r}{scaled}.", Topic.READING)


def _mean(column: Column) -> float:
    held = column.valid & (column.numbers > 0) & (column.cells.counts > 0)
    return float(np.average(column.numbers[held], weights=column.cells.counts[held])) if held.any() else 1.0
