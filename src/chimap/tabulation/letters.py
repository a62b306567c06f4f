"""Significance letters: each group against each other group of its question."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from string import ascii_uppercase

import numpy as np

from chimap.algebra.arrays import Booleans, Floats, Integers
from chimap.tabulation.measures import Answer
from chimap.tabulation.small_cells import by_question

MOST_LETTERED = 60


@dataclass(frozen=True, eq=False)
class Letters:
    """The tests of `pairs` of columns, of shape (n_pairs, 2). The other arrays are (n_rows, n_pairs).

    `z` is how far the first is above the second, as a normal deviate; NaN where it was not tested. The `notable`
    differences stand at a false-discovery rate of 5% over all the pairs of the table.
    """

    n_columns: int
    pairs: Integers
    z: Floats
    notable: Booleans

    def cells(self) -> list[list[str]]:
        """For each row and column, the letters of the columns that it is above."""
        cells = [[""] * self.n_columns for _ in self.z]
        rows, tests = np.nonzero(self.notable)
        pairs = np.where(self.z[rows, tests, None] > 0, self.pairs[tests], self.pairs[tests, ::-1])
        names = list(map(letter, range(self.n_columns)))
        # The pairs are in order, and so are each cell's letters.
        for row, (higher, lower) in zip(rows.tolist(), pairs.tolist(), strict=True):
            cells[row][higher] = f"{cells[row][higher]} {names[lower]}".lstrip()
        return cells


def letter(column: int) -> str:
    """A to Z, then AA."""
    return (letter(column // 26 - 1) if column >= 26 else "") + ascii_uppercase[column % 26]


def pairs_of(groups: Sequence[Answer]) -> list[tuple[int, int]]:
    """Every two groups of one question, unless it has too many."""
    return [pair for places in by_question(groups) if len(places) <= MOST_LETTERED for pair in combinations(places, 2)]
