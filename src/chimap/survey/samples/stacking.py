"""The columns of several files, one below the other."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from chimap.errors import ChimapError, Note, Topic, listing, warn
from chimap.lexicon import fold
from chimap.survey.samples import by_name
from chimap.survey.samples.answers import in_one_language
from chimap.survey.samples.matching import Parts, matched_columns
from chimap.survey.samples.rewordings import Rewording, reworded
from chimap.survey.sheet import Cells, Codes, Column, Sheet, look_up

# Weights whose means are further apart than this are on different scales.
_SAME_SCALE = 2
_MOST_TOLD = 3


class Stack(NamedTuple):
    """All samples as one sheet; the same without translated answers, on which to detect the questions; for each file,
    the first that is in its language; and the columns that may be one question.
    """

    whole: Sheet
    comparable: Sheet
    languages: tuple[int, ...] = (0,)
    rewordings: tuple[Rewording, ...] = ()


def stack(sheets: Sequence[Sheet], same: Sequence[Sequence[str]] = ()) -> Stack:
    """`same` lists the headers, one for each file, of columns that the user states to be one question."""
    first = sheets[0]
    if wrong := [headers for headers in same if len(headers) != len(sheets)]:
        raise ChimapError(
            f'same: {listing(wrong[0])} must name one column, or "", for each of the {len(sheets)} file(s).'
        )
    if len(sheets) == 1:
        return Stack(first, first)
    parts, languages, remarks = matched_columns(sheets, same)
    notes = [*(f"{sheet.name}: {note}" for sheet in sheets for note in sheet.notes), *remarks]
    translated = {sample for sample, language in enumerate(languages) if language}
    sizes = [len(sheet) for sheet in sheets]
    numbers = {(sample, c.number): number for number, part in enumerate(parts, 1) for sample, c in part.items()}
    columns = [_joined(part, sizes, translated, numbers) for part in parts]
    kept = (in_one_language(part, translated) for part in parts)
    comparable = [
        column if len(some) == len(part) else replace(_joined(some, sizes, translated, numbers), absent=column.absent)
        for column, part, some in zip(columns, parts, kept, strict=True)
    ]
    rewordings = reworded(parts, len(sheets))
    for pair, headers in rewordings[:_MOST_TOLD]:
        old, new = (f"{columns[number - 1].title} {columns[number - 1].item}".strip() for number in pair)
        remedy = f"If they are one question, confirm it in the codebook, or state same = {[list(headers)]}."
        notes.append(f"{new!r} is kept apart from {old!r}. {remedy}")
    if untold := len(rewordings[_MOST_TOLD:]):
        notes.append(f"{untold:,} more pairs may be one question. The codebook lists them, on its sheet Survey.")
    shared = {key: value for key, value in first.settings.items() if all(s.settings.get(key) == value for s in sheets)}
    whole = replace(first, columns=columns, notes=(), settings=shared).noting(*notes)
    return Stack(whole, replace(whole, columns=comparable), tuple(languages), tuple(rewordings))


def _recoded(column: Column, whole: Column, is_translated: bool) -> tuple[list[str], dict[str, str]]:
    """A column's distinct values in the whole's codes, and the labels that it adds."""
    values = ["" if value in column.blanks else value for value in column.cells.values]
    if column.decimal_comma != whole.decimal_comma:
        point = "," if whole.decimal_comma else "."
        pairs = zip(values, column.numbers, strict=True)
        values = [text if np.isnan(number) else f"{number:.15g}".replace(".", point) for text, number in pairs]
    if not column.labels:
        codes = {fold(label): code for code, label in whole.labels.items()}
        return [value if value in whole.labels else codes.get(fold(value), value) for value in values], {}
    codes = (
        {code: code for code in column.labels if code in whole.labels}
        if is_translated
        else by_name.same_labels(whole, column)
    )
    added: dict[str, str] = {}
    for code, label in column.labels.items():
        if code not in codes:
            # A code that the whole gives to another answer cannot stand for this one.
            taken = [int(other) for other in (*whole.labels, *column.labels, *added) if other.isdecimal()]
            codes[code] = str(max(taken, default=0) + 1) if code in whole.labels else code
            added[codes[code]] = label
    return [codes.get(value, value) for value in values], added


def _joined(parts: Parts, sizes: list[int], translated: set[int], numbers: Mapping[tuple[int, int], int]) -> Column:
    origin, whole = next(iter(parts.items()))
    cells = [Cells(np.full(size, -1), pa.array([], pa.large_string())) for size in sizes]
    absent = [np.ones(size, dtype=bool) for size in sizes]
    if not whole.labels and (labelled := next((c for c in parts.values() if c.labels), None)):
        whole = replace(whole, labels=labelled.labels)
    for sample, column in parts.items():
        values, added = _recoded(column, whole, sample in translated or column.labels == whole.labels)
        labels = {**whole.labels, **added}
        declared = (
            labels.get(v, v) for v, answer in zip(values, column.answers, strict=True) if answer in column.missing
        )
        whole = replace(whole, labels=labels, missing=whole.missing | column.missing | set(declared))
        cells[sample] = Cells(column.cells.codes, pa.array([value or None for value in values], pa.large_string()))
        absent[sample] = np.zeros(sizes[sample], dtype=bool) if column.absent is None else column.absent
    rule = whole.rule and tuple((numbers[origin, number], answers) for number, answers in whole.rule)
    rows = np.concatenate(absent)
    return replace(
        whole,
        number=numbers[origin, whole.number],
        cells=Cells.joined(cells),
        rule=rule,
        absent=rows if rows.any() else None,
    )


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
            factor, note = on_one_scale(first, source, name)
            merged[mine] = values[source][mine] * factor
            notes.append(note)
    number = next(column.number for column in columns if column.header == first.header)
    return Column(number, first.header, Cells.of(pa.array(merged)), first.wording, role=first.role), notes


def on_one_scale(first: Column, other: Column, who: str) -> tuple[float, Note]:
    """The factor that puts another weight on the scale of the first, and the note that says who has it."""

    def mean(column: Column) -> float:
        held = column.valid & (column.numbers > 0) & (column.cells.counts > 0)
        return float(np.average(column.numbers[held], weights=column.cells.counts[held])) if held.any() else 1.0

    ratio = mean(first) / mean(other)
    is_rescaled = not 1 / _SAME_SCALE < ratio < _SAME_SCALE
    scaled = f", brought to the mean of {first.header!r}" if is_rescaled else ""
    return ratio if is_rescaled else 1.0, Note(f"{who} is weighted by {other.header!r}{scaled}.", Topic.READING)
