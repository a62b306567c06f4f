"""The columns of several files, one below the other."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from chimap.errors import ChimapError, listing
from chimap.lexicon import fold
from chimap.survey.cells import Cells
from chimap.survey.samples import by_name
from chimap.survey.samples.answers import in_one_language
from chimap.survey.samples.matching import Parts, matched_columns
from chimap.survey.samples.rewordings import Rewording, reworded
from chimap.survey.sheet import Column, Sheet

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
