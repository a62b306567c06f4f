"""A form's skip rules, stated on a sheet: as filters where those say the same, and otherwise row by row."""

import ast
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from chimap.lexicon import is_no
from chimap.survey.cells import Mask
from chimap.survey.coding import says_nothing
from chimap.survey.forms.fields import Field
from chimap.survey.forms.relevance import UNKNOWN, Truth, conditions, named, truth
from chimap.survey.sheet import Column, Sheet
from chimap.variables import Kind


class Source(NamedTuple):
    """A field's columns, and the code of each of its answers."""

    numbers: list[int]
    codes: Mapping[str, str]


Sources = Mapping[str, Source]


def with_skips(sheet: Sheet, fields: dict[Field, Source]) -> Sheet:
    """Give each column its rule. Where a filter cannot say it, blank the zeros of those who may not have seen it."""
    sources = {field.name: source for field, source in reversed(fields.items())}
    ruled = defaultdict(list)
    for field, source in fields.items():
        if field.relevant is not None:
            ruled[field.relevant].append(source.numbers)
    columns, unseen = list[Column](), []
    for rules, questions in ruled.items():
        parts = list(conditions(rules))
        truths = [truth(part, partial(_gave, sheet, sources)) + np.zeros(len(sheet)) for part in parts]
        shown = reduce(np.minimum, truths, np.ones(len(sheet)))
        filters, rest = set(), []
        for part, holds in zip(parts, truths, strict=True):
            found = _as_filter(part, holds, shown, sheet, sources)
            if found and found[0] < questions[0][0]:
                filters.add(found)
            elif (holds < 1).any():
                rest.append(part)
        rule = tuple(sorted(filters, reverse=True)) if filters or not rest or UNKNOWN not in shown else None
        columns += [replace(sheet.columns[number - 1], rule=rule) for numbers in questions for number in numbers]
        unseen += [(rest, questions)] if rest else []
    sheet = sheet.changing(columns)
    return sheet.after(partial(_without_unseen, unseen, sources)) if unseen else sheet


def _entries(column: Column) -> Mask:
    """The rows that hold an answer or, in a box, a tick."""
    return column.holds(lambda cell: not (is_no(cell) or says_nothing(cell, column))) if column.item else column.filled


def _gave(sheet: Sheet, sources: Sources, name: str, test: Callable[[str], bool]) -> Truth:
    if name not in sources:
        return UNKNOWN
    numbers, codes = sources[name]
    columns = [sheet.columns[number - 1] for number in numbers]
    if boxes := [column for column in columns if column.item]:
        rows = [_entries(box) for box in boxes if test(codes.get(box.item, box.item))]
    elif columns[0].kind is Kind.MULTIPLE:
        spelled = [f" {text} " for label, code in codes.items() if test(code) for text in (label, code)]
        rows = [columns[0].holds(lambda cell: any(text in f" {cell.replace(',', ' ')} " for text in spelled))]
    else:
        rows = [columns[0].holds(lambda answer: test(codes.get(answer, answer)))]
    gave = reduce(np.logical_or, rows, np.zeros(len(sheet), dtype=bool)).astype(float)
    # REDCap keeps a record's other forms in other rows.
    return gave if columns[0].absent is None else np.where(columns[0].absent, UNKNOWN, gave)


def _as_filter(
    condition: ast.expr, holds: Truth, shown: Truth, sheet: Sheet, sources: Sources
) -> tuple[int, tuple[str, ...]] | None:
    """The answers to one question that meet a condition, if they stop whom it stops and nobody who was shown."""
    if len(names := named(condition)) != 1 or (name := names.pop()) not in sources:
        return None
    column, codes = sheet.columns[sources[name].numbers[0] - 1], sources[name].codes
    if column.kind in (None, Kind.IGNORED) or (len(column.tally) < 2 and not column.item):
        return None

    def meets(code: str) -> bool:
        return bool(truth(condition, lambda _, test: float(test(code))) == 1)

    codes = codes or {answer: answer for answer in column.tally}
    passing = {answer: code for answer, code in codes.items() if meets(code)}
    passes = _gave(sheet, sources, name, set(passing.values()).__contains__)
    is_same = passing and np.all((passes <= holds) & (passes >= shown))
    return (column.number, tuple(passing)) if is_same else None


def _without_unseen(unseen: Sequence[tuple[list[ast.expr], list[list[int]]]], sources: Sources, sheet: Sheet) -> Sheet:
    """Whoever has no entry in a question is outside its base, unless its rule is known to hold for them."""
    changed = []
    for parts, questions in unseen:
        hidden = reduce(np.minimum, (truth(part, partial(_gave, sheet, sources)) for part in parts)) < 1
        for numbers in questions:
            columns = [sheet.columns[number - 1] for number in numbers]
            if (rows := hidden & ~np.any([_entries(column) for column in columns], axis=0)).any():
                changed += [column.without(rows) for column in columns]
    return sheet.changing(changed)
