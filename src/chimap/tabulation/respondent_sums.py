"""The sums of a table, over respondents who are in memory."""

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby

import numpy as np
import pandas as pd
from scipy import sparse

from chimap.algebra.arrays import Booleans, Floats, Integers, ratio
from chimap.algebra.parallel import row_blocks
from chimap.tabulation.measures import Answer, Score
from chimap.tabulation.sums import Sums, Weights
from chimap.tabulation.variance import Units
from chimap.variables import SampleDesign

CELLS_AT_ONCE, _RESPONDENTS_AT_ONCE = 4_000_000, 4_096
_Column = Floats | Booleans
Codes = Sequence[Integers | None]
"""For each row of a table, if known: codes from -1 up, such that respondents of one code are alike in that row."""


class RespondentSums:
    """Sums any rows over the respondents in memory: on each group, the rest of its base, and each `shared` part."""

    def __init__(self, groups: Sequence[Answer], shared: Sequence[Answer], design: SampleDesign) -> None:
        self.units = units = Units.of(design)
        self.weights = weights = design.weights
        rests, size = (group.base & ~group.has for group in groups), len(groups)
        self.members = np.array([*(group.has for group in groups), *rests, *(both.has for both in shared)])
        # Without clusters, only the strata's totals are needed beside the respondents' own squares.
        self.squared = weights**2
        self.corrected = self.squared * (1 if units.are_clusters else units.square_factors)
        self.factors: list[_Column] = [weights, self.corrected, self.squared, weights > 0]
        # In an unweighted sample every factor is a constant, and one sum serves them all.
        self.is_constant = all(factor.min() == factor.max() for factor in self.factors)
        self._binned = Weights(weights)
        self._starts: dict[int, Integers] = {}
        cells = units.of_row if units.are_clusters else units.strata
        self.n_cells = int(cells.max()) + 1
        if self.n_cells > 1:
            side, person = np.nonzero(self.members[: 2 * size])
            shape = 2 * size * self.n_cells, len(weights)
            self.cell_totals = sparse.coo_array((weights[person], (side * self.n_cells + cells[person], person)), shape)

    def of(self, rows: Sequence[Answer | Score], codes: Codes | None) -> Sums:
        totals = self._coded_sums(rows, codes) if codes else self._sums(rows)
        if self.n_cells == 1 or not rows:
            return Sums(totals, None, self.units)
        tables = [row.values for row in rows], [row.base for row in rows]
        return Sums(totals, np.array([self._by_cell(table) for table in tables]), self.units)

    def _sums(self, rows: Sequence[Answer | Score]) -> Floats:
        """The base times each of four factors, then the values and their squares times two: (8, n_rows, n_sides)."""
        squares = [row.has if isinstance(row, Answer) else row.values**2 for row in rows]
        both = self._totals([*(row.values for row in rows), *squares], self.factors[:2])
        return np.concatenate([self._totals([row.base for row in rows], self.factors), *np.split(both, 2, axis=1)])

    def _totals(self, table: Sequence[_Column], factors: Sequence[_Column]) -> Floats:
        """Each column times each factor, summed over each side: (n_factors, n_columns, n_sides)."""
        columns, places = _distinct(table)
        sums = np.zeros((1 if self.is_constant else len(factors), len(columns), len(self.members)))
        for block in row_blocks(len(self.weights), _RESPONDENTS_AT_ONCE) if columns else ():
            cells = np.array([column[block] for column in columns], float)
            members = self.members[:, block].T.astype(float)
            sums += [cells @ members] if self.is_constant else [cells * factor[block] @ members for factor in factors]
        if self.is_constant:
            sums = sums * np.array([factor[0] for factor in factors])[:, None, None]
        return sums[:, places]

    def _coded_sums(self, rows: Sequence[Answer | Score], codes: Codes) -> Floats:
        """The same sums, from one pass over the respondents for all the rows and sides that follow from one code."""
        parts = []
        for _, run in groupby(range(len(rows)), lambda place: id(codes[place])):
            places = list(run)
            alike, coded = [rows[place] for place in places], codes[places[0]]
            size = 0 if coded is None else int(coded.max()) + 2
            if coded is None or size * len(self._profiles[1]) > CELLS_AT_ONCE:
                parts.append(self._sums(alike))
                continue
            # Whoever first has a code speaks for it. If nobody has, its sums are 0.
            someone = [int((coded == code).argmax()) for code in range(-1, size - 1)]
            values, bases = np.array([(row.values[someone], row.base[someone]) for row in alike], float).swapaxes(0, 1)
            sums = self._by_code(coded, size)
            parts.append(np.concatenate([bases @ sums, values @ sums[:2], values**2 @ sums[:2]]))
        return np.concatenate(parts, axis=1)

    def _by_code(self, codes: Integers, size: int) -> Floats:
        """Each factor, summed over those of each code on each side: (4, n_codes, n_sides)."""
        profiles, members = self._profiles
        if size not in self._starts:
            self._starts = {size: profiles * size + 1}
        places = self._starts[size] + codes
        n_bins = len(members) * size
        sums = self._binned.by_bin(places, n_bins).reshape(-1, len(members), size).swapaxes(1, 2)
        mass, squared, count, _ = self._binned.spread(sums @ members)
        if self.units.are_clusters or self.n_cells == 1:
            return np.array([mass, squared * self._evenness, squared, count])
        return np.array(
            [mass, np.bincount(places, self.corrected, n_bins).reshape(-1, size).T @ members, squared, count]
        )

    @cached_property
    def _evenness(self) -> float:
        return float(ratio(self.corrected.sum(), self.squared.sum()))

    @cached_property
    def _profiles(self) -> tuple[Integers, Floats]:
        """Each respondent's profile, which is the sides that they are on; and those of each: (n_profiles, n_sides)."""
        packed = np.packbits(self.members, axis=0)
        profiles = np.zeros(len(self.weights), np.intp)
        for byte in packed:
            profiles = pd.factorize(profiles << 8 | byte)[0]
        someone = np.empty(profiles.max() + 1, np.intp)
        someone[profiles] = np.arange(len(profiles))
        return profiles, np.unpackbits(packed[:, someone], axis=0, count=len(self.members)).T.astype(float, order="C")

    def _by_cell(self, table: Sequence[_Column]) -> Floats:
        """Each cluster's or stratum's weighted total on each side: (n_cells, n_rows, n_sides)."""
        columns, places = _distinct(table)
        blocks = row_blocks(len(columns), CELLS_AT_ONCE // len(self.weights))
        sums = np.hstack([self.cell_totals @ np.array(columns[block], float).T for block in blocks])[:, places]
        return sums.reshape(-1, self.n_cells, len(table)).transpose(1, 2, 0)


def _distinct(table: Sequence[_Column]) -> tuple[list[_Column], list[int]]:
    """Each array once, and the place among them of every column: a question's answers share one base."""
    once = {id(column): column for column in table}
    places = {key: place for place, key in enumerate(once)}
    return list(once.values()), [places[id(column)] for column in table]
