"""The mean of each row among each group and among the rest, with errors under the sample design."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self

import numpy as np

from chimap.algebra.arrays import Floats, Integers, ratio
from chimap.algebra.parallel import row_blocks
from chimap.tabulation.census import Census, Population, at_hand
from chimap.tabulation.measures import Answer, Score, both_given
from chimap.tabulation.respondent_sums import CELLS_AT_ONCE, Codes, RespondentSums
from chimap.tabulation.sums import Sums


@dataclass(frozen=True, eq=False)
class Estimates:
    """Arrays of shape (n_rows, 2, n_groups): in each group, then among the rest of that group's base.

    Attributes
    ----------
    mean, error : the weighted mean, and its standard error
    spread : the weighted variance of the answers
    count, effective : the respondents, and Kish's effective number of them
    difference_error, design_effect, degrees : arrays of shape (n_rows, n_groups + n_pairs)
        Of each group's mean less the rest's, then of each pair's difference: its standard error; how many times
        strata, clusters and shared respondents multiply its variance; and the degrees of freedom of that factor.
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
    def of(cls, rows: Sequence[Answer | Score], groups: Sequence[Answer], population: Population) -> "Estimates":
        return Sides(groups, population).estimate(rows)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))


class Sides:
    """The groups and their complements, over which any rows are summed; and some `pairs` of groups to compare.

    `first` and `second` are the two sides of each difference, as places among the groups and then the complements.
    """

    def __init__(self, groups: Sequence[Answer], population: Population, pairs: Sequence[tuple[int, int]] = ()) -> None:
        self._groups, self._design = groups, at_hand(population)
        self._census = population if isinstance(population, Census) else None
        self.n_groups = size = len(groups)
        self.first, self.second = np.array([*((place, size + place) for place in range(size)), *pairs]).T
        self.overlapping = np.flatnonzero([(groups[one].has & groups[other].has).any() for one, other in pairs]) + size
        shared = (pairs[place - size] for place in self.overlapping.tolist())
        self._shared = [groups[one].combined(both_given, groups[other]) for one, other in shared]

    @cached_property
    def _in_memory(self) -> RespondentSums:
        return RespondentSums(self._groups, self._shared, self._design)

    def estimate(self, rows: Sequence[Answer | Score], codes: Codes | None = None) -> Estimates:
        def sums(block: slice) -> Sums:
            of_everyone = self._census and self._census.sums(rows[block], self._groups, self._shared)
            return of_everyone or self._in_memory.of(rows[block], codes[block] if codes else None)

        n_cells = (self._census and self._census.n_cells) or self._in_memory.n_cells
        blocks = row_blocks(len(rows), CELLS_AT_ONCE // (n_cells * 2 * len(self.first)))
        return Estimates.joined([self._estimate(sums(block)) for block in blocks])

    def _estimate(self, sums: Sums) -> Estimates:
        mass, corrected_mass, squared_mass, count, total, corrected_total, square, corrected_square = sums.totals
        mean, first, second, sides = ratio(total, mass), self.first, self.second, slice(2 * self.n_groups)

        def covariance(one: Integers | slice, other: Integers | slice, both: Integers | slice) -> Floats:
            products = corrected_square[:, both] - (mean[:, one] + mean[:, other]) * corrected_total[:, both]
            products += mean[:, one] * mean[:, other] * corrected_mass[:, both]
            return ratio(products, mass[:, one] * mass[:, other])

        variance = covariance(sides, sides, sides).clip(0)
        independent = variance[:, first] + variance[:, second]
        difference, degrees = independent.copy(), np.full(independent.shape, np.inf)
        if len(shared := self.overlapping):
            difference[:, shared] -= 2 * covariance(first[shared], second[shared], slice(sides.stop, None))
        if sums.by_cell is not None:
            parts, masses = ratio(sums.by_cell, mass[:, sides], 0.0)
            totals = parts - np.nan_to_num(mean[:, sides]) * masses
            gaps = totals[..., first] - totals[..., second]
            if sums.units.are_clusters:
                variance, difference = sums.units.variance(totals), sums.units.variance(gaps)
                degrees = sums.units.degrees_of(masses[..., first] ** 2 + masses[..., second] ** 2)
            else:
                variance = variance - np.tensordot(sums.units.centre_factors, totals**2, 1)
                difference = difference - np.tensordot(sums.units.centre_factors, gaps**2, 1)
        error = np.where(mass[:, sides] > 0, np.sqrt(variance.clip(0)), np.nan)
        by_side = mean, error, (ratio(square, mass) - mean**2).clip(0), count, ratio(mass**2, squared_mass, 0.0)
        mean, error, spread, count, effective = (a[:, sides].reshape(len(mass), 2, self.n_groups) for a in by_side)
        effect = np.where(independent > 1e-14, ratio(difference, independent), 1.0)
        return Estimates(mean, error, spread, count, effective, np.sqrt(difference.clip(0)), effect, degrees)
