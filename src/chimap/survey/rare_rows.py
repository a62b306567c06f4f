"""The rows of a large file that hold what its subsample lacks.

Added to the subsample, they give it every answer of the file, and a handful of givers only where the file has no more.
"""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Integers
from chimap.survey.cells import Cells
from chimap.survey.sheet import Column
from chimap.survey.survey import CLOSED, Survey
from chimap.tables.limits import FEWEST_NAMED
from chimap.variables import Key, Kind, Question
from chimap.variables.recipes import Recipe

# Of a longer tail of typed answers, the rest are pooled as rare. A number with more values is always cut into bands.
_MOST_ANSWERS, _MOST_VALUES = 1_000, 50


class Shortage:
    """Knows what enough of a subsample gave, and so which rows of a batch it needs."""

    def __init__(self, sample: Survey) -> None:
        asked = sample.select(*CLOSED, Kind.RANKING, Kind.NUMBER)
        self._questions = [q for q in asked if q.columns or isinstance(q.recipe, Recipe)]
        self._cells = {q.name: list(map(_common_cells, sample.columns_of(q))) for q in self._questions}
        self._common: dict[Key, set[Hashable]] = {}
        for question in self._questions:
            for part, answers, codes in _coded(sample, question):
                if question.kind is not Kind.NUMBER or len(answers) <= _MOST_VALUES:
                    counts = np.bincount(codes[codes >= 0], minlength=len(answers))
                    self._common[part] = {a for a, n in zip(answers, counts, strict=False) if n >= FEWEST_NAMED}

    def rows_of(self, batch: Survey) -> "RareRows":
        rows = [rows for question in self._questions for rows in self._needed(batch, question)]
        return RareRows(self, batch.take(np.unique(np.concatenate(rows))) if rows else None)

    def _needed(self, batch: Survey, question: Question) -> Iterator[Integers]:
        columns = zip(batch.columns_of(question), self._cells[question.name], strict=True)
        if question.columns and all(_holds_only(column, common) for column, common in columns):
            return
        if question.kind is Kind.NUMBER:
            # One wild number can make a mean.
            for numbers in batch.variable(question).scores.values():
                if np.isfinite(numbers).any():
                    yield np.array([np.nanargmin(numbers), np.nanargmax(numbers)])
            if not any(key in self._common for key in question.keys):
                return
        for part, answers, codes in _coded(batch, question):
            common = self._common.get(part, ())
            rare = sorted((answer, code) for code, answer in enumerate(answers) if answer not in common)
            if len(rows := np.flatnonzero(np.isin(codes, [code for _, code in rare[:_MOST_ANSWERS]]))):
                yield rows[pd.Series(rows).groupby(codes[rows]).cumcount() < FEWEST_NAMED]


@dataclass(frozen=True, eq=False)
class RareRows:
    """The first few givers of each answer that is short. Those of two batches add up."""

    shortage: Shortage
    survey: Survey | None

    def __add__(self, other: "RareRows") -> "RareRows":
        if self.survey is None or other.survey is None:
            return other if self.survey is None else self
        return self.shortage.rows_of(_joined(self.survey, other.survey))

    def added_to(self, sample: Survey) -> Survey:
        """The subsample, then those of these rows that it does not hold."""
        if self.survey is None:
            return sample
        both, size = _joined(sample, self.survey), sample.respondents
        cells = pd.DataFrame({column.number: column.cells.codes for column in both.columns})
        rows = pd.DataFrame({"cells": pd.util.hash_pandas_object(cells, index=False)})
        # Several people may have the same cells: the second of them here is the second of them there.
        rows["turn"] = rows.groupby([np.arange(len(rows)) < size, "cells"]).cumcount()
        return both.take(~rows.duplicated().to_numpy())


def _common_cells(column: Column) -> set[str]:
    return {cell for cell, count in zip(column.cells.values, column.cells.counts, strict=True) if count >= FEWEST_NAMED}


def _holds_only(column: Column, cells: set[str]) -> bool:
    return len(column.cells.distinct) <= len(cells) and cells.issuperset(column.cells.values)


def _coded(survey: Survey, question: Question) -> Iterator[tuple[Key, list[Key] | list[float], Integers]]:
    """Each part's answers or numbers, and each respondent's place among them."""
    variable = survey.variable(question)
    yield from ((part, list(each.keys), each.codes) for part, each in variable.breakdowns.items())
    for part, numbers in variable.scores.items() if question.kind is Kind.NUMBER else ():
        codes, values = pd.factorize(numbers)
        yield part, values.tolist(), codes


def _joined(first: Survey, second: Survey) -> Survey:
    def joined(one: Column, other: Column) -> Column:
        absent = [np.zeros(len(c.cells.codes), bool) if c.absent is None else c.absent for c in (one, other)]
        has_absent = one.absent is not None or other.absent is not None
        cells = Cells.joined([one.cells, other.cells])
        return replace(one, cells=cells, absent=np.concatenate(absent) if has_absent else None)

    return first.of_columns(list(map(joined, first.columns, second.columns)))
