"""One weight for each respondent, from the columns of several files, waves or countries."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from chimap.errors import ChimapError, Note, Topic, listing, warn
from chimap.survey.sheet import Cells, Codes, Column, Floats, look_up

# Weights whose means are further apart than this are on different scales.
_SAME_SCALE = 2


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
    weights = [first, *others]
    rows = [samples == sample for sample in range(len(names))]
    sources = [next((column for column in weights if column.filled[mine].any()), None) for mine in rows]
    if all(source is first for source in sources) or not first.filled.any():
        return first, []
    values = {c: look_up(np.where(c.valid, c.numbers, np.nan), c.cells.codes, np.nan) for c in sources if c}
    merged = values.get(first, np.full(len(samples), np.nan)).copy()
    mean, notes = np.nanmean(merged), []
    for name, mine, source in zip(names, rows, sources, strict=True):
        if source is None:
            merged[mine] = mean
            notes.append(Note(f"{name} has no weight, so its respondents count equally.", Topic.READING))
            warn(notes[-1])
        elif source is not first:
            factor, note = _on_one_scale(first, source, name)
            merged[mine] = values[source][mine] * factor
            notes.append(note)
    number = next(column.number for column in columns if column.header == first.header)
    return Column(number, first.header, Cells.of(pa.array(merged)), first.wording, role=first.role), notes


def _on_one_scale(first: Column, other: Column, who: str) -> tuple[float, Note]:
    """The factor that puts another weight on the scale of the first, and the note that says who has it."""

    def mean(column: Column) -> float:
        held = column.valid & (column.numbers > 0) & (column.cells.counts > 0)
        return float(np.average(column.numbers[held], weights=column.cells.counts[held])) if held.any() else 1.0

    ratio = mean(first) / mean(other)
    is_rescaled = not 1 / _SAME_SCALE < ratio < _SAME_SCALE
    scaled = f", brought to the mean of {first.header!r}" if is_rescaled else ""
    return ratio if is_rescaled else 1.0, Note(f"{who} is weighted by {other.header!r}{scaled}.", Topic.READING)
