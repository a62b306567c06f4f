"""The mean of each row among each group and among the rest, with errors under the sample design."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from scipy import sparse

from chimap.algebra.arrays import Floats, ratio
from chimap.algebra.parallel import row_blocks
from chimap.tabulation.measures import Answer, Score
from chimap.tabulation.variance import Units, summing
from chimap.variables import SampleDesign

_CELLS_AT_ONCE = 4_000_000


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
        width = max(len(design.weights), sides.cell_totals.shape[0])
        blocks = list(row_blocks(len(rows), max(_CELLS_AT_ONCE // width, 1))) or [slice(0)]
        parts = [sides.estimate(rows[block]) for block in blocks]
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))


class _Sides:
    """The groups and their complements, as matrices that sum any rows."""

    def __init__(self, groups: Sequence[Answer], design: SampleDesign) -> None:
        self.units = units = Units.of(design)
        weights = design.weights
        members = np.array([*(group.has for group in groups), *(group.base & ~group.has for group in groups)])
        self.weighted, self.counted = members * weights, members * (weights > 0).astype(float)
        self.squared = self.weighted * weights
        # Without clusters, only the strata's totals are needed beside the respondents' own squares.
        self.corrected = self.squared * (1 if units.are_clusters else units.square_factors)
        cells = units.of_row if units.are_clusters else units.strata
        self.n_cells = int(cells.max()) + 1
        summed = self.weighted if self.n_cells > 1 else self.weighted[:0]
        blocks = [summing(cells, side, self.n_cells) for side in summed] or [sparse.csr_array((0, len(weights)))]
        self.cell_totals = sparse.vstack(blocks, format="csr")

    def estimate(self, rows: Sequence[Answer | Score]) -> Estimates:
        shape = len(rows), self.weighted.shape[1]
        values = np.array([row.values for row in rows], float).reshape(shape)
        base = np.array([row.base for row in rows], float).reshape(shape)
        squares = values if all(isinstance(row, Answer) for row in rows) else values**2

        def total(table: Floats, by: Floats) -> Floats:
            return (table @ by.T).reshape(len(rows), 2, len(by) // 2)

        mass = total(base, self.weighted)
        mean = ratio(total(values, self.weighted), mass)
        residual_squares = (
            total(squares, self.corrected)
            - 2 * mean * total(values, self.corrected)
            + mean**2 * total(base, self.corrected)
        )
        independent = ratio(residual_squares, mass**2).clip(0)
        variance, difference, degrees = independent, independent.sum(axis=1), np.full(mass[:, 0].shape, np.inf)
        if self.n_cells > 1:
            sums, masses = (self._by_cell(table, mass) for table in (values, base))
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
            (ratio(total(squares, self.weighted), mass) - mean**2).clip(0),
            total(base, self.counted),
            ratio(mass**2, total(base, self.squared), 0.0),
            np.sqrt(difference.clip(0)),
            np.where(independent.sum(axis=1) > 1e-14, ratio(difference, independent.sum(axis=1)), 1.0),
            degrees,
        )

    def _by_cell(self, table: Floats, mass: Floats) -> Floats:
        """Each cluster's or stratum's part in each side's mean: (n_cells, n_rows, 2, n_groups)."""
        sums = (self.cell_totals @ table.T).reshape(*mass.shape[1:], self.n_cells, len(table))
        return ratio(sums.transpose(2, 3, 0, 1), mass, 0.0)
