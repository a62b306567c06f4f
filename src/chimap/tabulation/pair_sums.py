"""The crosstabs of many pairs of codings, in one batch of a large file."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from math import prod
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from chimap.algebra.arrays import Floats
from chimap.algebra.sparse_products import membership
from chimap.survey import Survey
from chimap.tabulation.roster import Cells
from chimap.tabulation.rules import Batch, Coding, Everyone
from chimap.tabulation.sums import Weights
from chimap.variables import Question

Pair = tuple[Coding, Coding]
_Pack = tuple[Coding, ...]
_MOST_BINS, _ROWS_A_BIN = 2**16, 4


class Crosstab(NamedTuple):
    """The slots of one coding by those of another.

    `totals` holds the four factors of `Sums`, then the people with or without a weight: (5, rows, columns).
    `by_cell` holds the weights in each cluster or stratum, if there are several: (n_cells, rows, columns).
    """

    totals: Floats
    by_cell: Floats


@dataclass(frozen=True, eq=False)
class Crosstabs:
    """Those of two batches add up."""

    tables: list[Crosstab]

    def __add__(self, other: "Crosstabs") -> "Crosstabs":
        return Crosstabs([Crosstab(*map(np.add, *pair)) for pair in zip(self.tables, other.tables, strict=True)])


class PairSums:
    """Codings are packed into one code, so that one pass over a batch crosses all of two packs.

    `questions` are the report's, some of which a batch has yet to derive.
    """

    def __init__(self, pairs: Collection[Pair], cells: Cells, questions: Sequence[Question], batch_rows: int) -> None:
        self._cells, self._questions = cells, questions
        # The groups come first: they are few, and most rows are crossed with the same ones.
        codings = dict.fromkeys([Everyone(), *(column for _, column in pairs), *(row for row, _ in pairs)])
        self._packs = _packed(codings, (min(_MOST_BINS, batch_rows / _ROWS_A_BIN) / len(cells)) ** 0.5)
        self._places = {
            coding: (number, slice(stop - coding.size, stop))
            for number, pack in enumerate(self._packs, 1)
            for coding, stop in zip(pack, accumulate(coding.size for coding in pack), strict=True)
        }
        # A whole vocabulary is only summed for everyone, who then must not bring the rest of a pack.
        self._packs.insert(0, (Everyone(),))
        self._pairs = {
            (rows, columns): (
                self._places[rows][0],
                0 if rows.is_matrix and columns == Everyone() else self._places[columns][0],
            )
            for rows, columns in pairs
        }
        self._crossed = sorted({(max(packs), min(packs)) for packs in self._pairs.values()})

    def __call__(self, survey: Survey) -> Crosstabs:
        batch = Batch(survey.with_questions(*self._questions[len(survey.questions) :]))
        weights, n_cells, units = Weights(survey.design.weights), len(self._cells), self._cells.units
        cells = self._cells.of(survey) if n_cells > 1 else 0
        corrections = np.ones(n_cells) if units.are_clusters else units.square_factors

        @cache
        def coded(number: int) -> Any:
            first, *others = pack = self._packs[number]
            codes = first(batch) if first.is_matrix else first(batch).astype(np.min_scalar_type(_size(pack)))
            for coding in others:
                codes = codes * coding.size + coding(batch).astype(codes.dtype, copy=False)
            return codes

        def crosstab(first: int, second: int) -> Crosstab:
            rows, columns = self._packs[first], self._packs[second]
            n_bins = n_cells * _size(columns)
            bins = coded(second) if n_cells == 1 else cells * _size(columns) + coded(second)
            if rows[0].is_matrix:
                products = (membership(bins, factor, n_bins) @ coded(first) for factor in weights.factors)
                sums = np.array([each.toarray() if sparse.issparse(each) else each for each in products])
            else:
                places = bins.astype(np.min_scalar_type(-n_bins * _size(rows) - 1)) * _size(rows) + coded(first)
                sums = weights.by_bin(places, n_bins * _size(rows))
            sums = sums.reshape(-1, n_cells, _size(columns), _size(rows)).swapaxes(2, 3)
            sums = _slots(rows) @ sums if rows[1:] else sums
            mass, squared, count, people = weights.spread(sums @ _slots(columns).T if columns[1:] else sums)
            totals = [mass.sum(0), np.tensordot(corrections, squared, 1), squared.sum(0), count.sum(0), people.sum(0)]
            return Crosstab(np.array(totals), mass[: n_cells * (n_cells > 1)].copy())

        return Crosstabs([crosstab(*packs) for packs in self._crossed])

    def of_pairs(self, summed: Crosstabs) -> Iterator[tuple[Pair, Crosstab]]:
        """Each pair's own table, out of those of the packs."""
        tables = dict(zip(self._crossed, summed.tables, strict=True))
        for pair, (first, second) in self._pairs.items():
            rows, columns = (self._places[coding][1] for coding in pair)
            arrays = tables[first, second] if first >= second else (a.swapaxes(1, 2) for a in tables[second, first])
            yield pair, Crosstab(*(array[:, rows, columns] for array in arrays))


def _packed(codings: Collection[Coding], most: float) -> list[_Pack]:
    """Runs of codings with at `most` so many joint codes; then each matrix alone."""
    packs: list[_Pack] = [()]
    for coding in (coding for coding in codings if not coding.is_matrix):
        fits = _size(packs[-1]) * coding.size <= most or not packs[-1]
        packs[-1:] = [(*packs[-1], coding)] if fits else [packs[-1], (coding,)]
    return packs + [(coding,) for coding in codings if coding.is_matrix]


def _size(pack: _Pack) -> int:
    return prod(coding.size for coding in pack)


def _slots(pack: _Pack) -> Floats:
    """The slots of a pack's codings, by the joint codes that hold them."""
    digits = np.unravel_index(np.arange(_size(pack)), [coding.size for coding in pack])
    return np.vstack([np.arange(c.size)[:, None] == digit for c, digit in zip(pack, digits, strict=True)], dtype=float)
