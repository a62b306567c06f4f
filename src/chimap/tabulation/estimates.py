"""The mean of each row among each group and among the rest, with errors under the sample design."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from scipy import sparse

from chimap.algebra.arrays import Booleans, Floats, ratio
from chimap.algebra.parallel import row_blocks
from chimap.tabulation.measures import Answer, Score
from chimap.tabulation.variance import Units
from chimap.variables import SampleDesign

_CELLS_AT_ONCE, _RESPONDENTS_AT_ONCE = 4_000_000, 4_096
_Column = Floats | Booleans


@dataclass(frozen=True, eq=False)
class Estimates:
    """Arrays of shape (n_rows, 2, n_groups): in each group, then among the rest of that group's base.

    Attributes
    ----------
    mean, error : the weighted mean, and its standard error
    spread : the weighted variance of the answers
    count, effective : the respondents, and Kish's effective number of them
    difference_error, design_effect, degrees : arrays of shape (n_rows, n_groups)
        Of the group's mean less the rest's: its standard error; how many times strata and clusters multiply
        its variance; and the degrees of freedom of that factor.
    """

    mean: Floats
    error: Floats
    spread: Floats
    count: Floats
    effective: Floats
    difference_error: Floats
    design_effect: Floats
    degrees: Floats

    @classmethod
    def of(cls, rows: Sequence[Answer | Score], groups: Sequence[Answer], design: SampleDesign) -> Self:
        sides = _Sides(groups, design)
        blocks = row_blocks(len(rows), _CELLS_AT_ONCE // (sides.n_cells * len(sides.members)))
        parts = [sides.estimate(rows[block]) for block in blocks]
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))


class _Sides:
    """The groups and their complements, over which any rows are summed."""

    def __init__(self, groups: Sequence[Answer], design: SampleDesign) -> None:
        self.units = units = Units.of(design)
        self.weights = weights = design.weights
        self.members = np.array([*(group.has for group in groups), *(group.base & ~group.has for group in groups)])
        # Without clusters, only the strata's totals are needed beside the respondents' own squares.
        self.corrected = weights**2 * (1 if units.are_clusters else units.square_factors)
        cells = units.of_row if units.are_clusters else units.strata
        self.n_cells = int(cells.max()) + 1
        if self.n_cells > 1:
            side, person = np.nonzero(self.members)
            shape = len(self.members) * self.n_cells, len(weights)
            self.cell_totals = sparse.coo_array((weights[person], (side * self.n_cells + cells[person], person)), shape)

    def estimate(self, rows: Sequence[Answer | Score]) -> Estimates:
        weights, corrected = self.weights, self.corrected
        values, bases = [row.values for row in rows], [row.base for row in rows]
        squares = [row.has if isinstance(row, Answer) else row.values**2 for row in rows]
        mass, corrected_mass, squared_mass, count = self._totals(bases, [weights, corrected, weights**2, weights > 0])
        (total, square), (corrected_total, corrected_square) = (
            np.split(both, 2) for both in self._totals([*values, *squares], [weights, corrected])
        )
        mean = ratio(total, mass)
        independent = ratio(corrected_square - 2 * mean * corrected_total + mean**2 * corrected_mass, mass**2).clip(0)
        variance, difference, degrees = independent, independent.sum(axis=1), np.full(mass[:, 0].shape, np.inf)
        if self.n_cells > 1 and rows:
            sums, masses = (self._by_cell(table, mass) for table in (values, bases))
            totals = sums - np.nan_to_num(mean) * masses
            gaps = totals[:, :, 0] - totals[:, :, 1]
            if self.units.are_clusters:
                variance, difference = self.units.variance(totals), self.units.variance(gaps)
                degrees = self.units.degrees_of(np.square(masses).sum(axis=2))
            else:
                variance = variance - np.tensordot(self.units.centre_factors, totals**2, 1)
                difference = difference - np.tensordot(self.units.centre_factors, gaps**2, 1)
        return Estimates(
            mean,
            np.where(mass > 0, np.sqrt(variance.clip(0)), np.nan),
            (ratio(square, mass) - mean**2).clip(0),
            count,
            ratio(mass**2, squared_mass, 0.0),
            np.sqrt(difference.clip(0)),
            np.where(independent.sum(axis=1) > 1e-14, ratio(difference, independent.sum(axis=1)), 1.0),
            degrees,
        )

    def _totals(self, table: Sequence[_Column], factors: Sequence[_Column]) -> Floats:
        """Each column times each factor, summed over each side: (n_factors, n_columns, 2, n_groups)."""
        columns, places = _distinct(table)
        # In an unweighted sample every factor is a constant, and one product serves them all.
        is_constant = all(factor.min() == factor.max() for factor in factors)
        sums = np.zeros((1 if is_constant else len(factors), len(columns), len(self.members)))
        for block in row_blocks(len(self.weights), _RESPONDENTS_AT_ONCE) if columns else ():
            cells = np.array([column[block] for column in columns], float)
            members = self.members[:, block].T.astype(float)
            sums += [cells @ members] if is_constant else [cells * factor[block] @ members for factor in factors]
        if is_constant:
            sums = sums * np.array([factor[0] for factor in factors])[:, None, None]
        return sums[:, places].reshape(len(factors), len(table), 2, len(self.members) // 2)

    def _by_cell(self, table: Sequence[_Column], mass: Floats) -> Floats:
        """Each cluster's or stratum's part in each side's mean: (n_cells, n_rows, 2, n_groups)."""
        columns, places = _distinct(table)
        blocks = row_blocks(len(columns), _CELLS_AT_ONCE // len(self.weights))
        sums = np.hstack([self.cell_totals @ np.array(columns[block], float).T for block in blocks])[:, places]
        return ratio(sums.reshape(*mass.shape[1:], self.n_cells, len(table)).transpose(2, 3, 0, 1), mass, 0.0)


def _distinct(table: Sequence[_Column]) -> tuple[list[_Column], list[int]]:
    """Each array once, and the place among them of every column: a question's answers share one base."""
    once = {id(column): column for column in table}
    places = {key: place for place, key in enumerate(once)}
    return list(once.values()), [places[id(column)] for column in table]
