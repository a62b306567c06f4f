"""The mean of each row among each group and among the rest, with errors under the sample design."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import groupby
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from chimap.algebra.arrays import Booleans, Floats, Integers, ratio
from chimap.algebra.parallel import row_blocks
from chimap.tabulation.measures import Answer, Score
from chimap.tabulation.variance import Units
from chimap.variables import SampleDesign

_CELLS_AT_ONCE, _RESPONDENTS_AT_ONCE = 4_000_000, 4_096
_Column = Floats | Booleans
Codes = Sequence[Integers | None]
"""For each row of a table, if known: codes from -1 up, such that respondents of one code are alike in that row."""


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
    def of(cls, rows: Sequence[Answer | Score], groups: Sequence[Answer], design: SampleDesign) -> "Estimates":
        return Sides(groups, design).estimate(rows)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))


class Sides:
    """The groups and their complements, over which any rows are summed; and some `pairs` of groups to compare.

    `first` and `second` are the two sides of each difference, as places among the groups and then the complements.
    """

    def __init__(self, groups: Sequence[Answer], design: SampleDesign, pairs: Sequence[tuple[int, int]] = ()) -> None:
        self.units = units = Units.of(design)
        self.weights = weights = design.weights
        self.n_groups = size = len(groups)
        self.first, self.second = np.array([*((place, size + place) for place in range(size)), *pairs]).T
        shared = ((size + place, groups[one].has & groups[other].has) for place, (one, other) in enumerate(pairs))
        overlaps = {place: both for place, both in shared if both.any()}
        self.overlapping = np.array(list(overlaps), int)
        rests = (group.base & ~group.has for group in groups)
        self.members = np.array([*(group.has for group in groups), *rests, *overlaps.values()])
        # Without clusters, only the strata's totals are needed beside the respondents' own squares.
        self.squared = weights**2
        self.corrected = self.squared * (1 if units.are_clusters else units.square_factors)
        self.factors: list[_Column] = [weights, self.corrected, self.squared, weights > 0]
        # In an unweighted sample every factor is a constant, and one sum serves them all.
        self.is_constant = all(factor.min() == factor.max() for factor in self.factors)
        self._starts: dict[int, Integers] = {}
        cells = units.of_row if units.are_clusters else units.strata
        self.n_cells = int(cells.max()) + 1
        if self.n_cells > 1:
            side, person = np.nonzero(self.members[: 2 * size])
            shape = 2 * size * self.n_cells, len(weights)
            self.cell_totals = sparse.coo_array((weights[person], (side * self.n_cells + cells[person], person)), shape)

    def estimate(self, rows: Sequence[Answer | Score], codes: Codes | None = None) -> Estimates:
        blocks = row_blocks(len(rows), _CELLS_AT_ONCE // (self.n_cells * 2 * len(self.first)))
        return Estimates.joined([self._estimate(rows[block], codes[block] if codes else None) for block in blocks])

    def _estimate(self, rows: Sequence[Answer | Score], codes: Codes | None) -> Estimates:
        sums = self._coded_sums(rows, codes) if codes else self._sums(rows)
        mass, corrected_mass, squared_mass, count, total, corrected_total, square, corrected_square = sums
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
        if self.n_cells > 1 and rows:
            tables = [row.values for row in rows], [row.base for row in rows]
            parts, masses = (self._by_cell(table, mass[:, sides]) for table in tables)
            totals = parts - np.nan_to_num(mean[:, sides]) * masses
            gaps = totals[..., first] - totals[..., second]
            if self.units.are_clusters:
                variance, difference = self.units.variance(totals), self.units.variance(gaps)
                degrees = self.units.degrees_of(masses[..., first] ** 2 + masses[..., second] ** 2)
            else:
                variance = variance - np.tensordot(self.units.centre_factors, totals**2, 1)
                difference = difference - np.tensordot(self.units.centre_factors, gaps**2, 1)
        error = np.where(mass[:, sides] > 0, np.sqrt(variance.clip(0)), np.nan)
        by_side = mean, error, (ratio(square, mass) - mean**2).clip(0), count, ratio(mass**2, squared_mass, 0.0)
        mean, error, spread, count, effective = (a[:, sides].reshape(len(rows), 2, self.n_groups) for a in by_side)
        effect = np.where(independent > 1e-14, ratio(difference, independent), 1.0)
        return Estimates(mean, error, spread, count, effective, np.sqrt(difference.clip(0)), effect, degrees)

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
            if coded is None or size * len(self._profiles[1]) > _CELLS_AT_ONCE:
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

        def summed(factor: NDArray[Any] | None) -> NDArray[Any]:
            if factor is None:
                return np.bincount(places, minlength=len(members) * size).reshape(-1, size).T
            np.add.at(sums := np.zeros(len(members) * size, factor.dtype), places, factor)
            return sums.reshape(-1, size).T

        count = summed(None)
        if self.is_constant:
            return np.multiply.outer([factor[0] for factor in self.factors], count @ members)
        both, is_even = summed(self._with_squares), self.units.are_clusters or self.n_cells == 1
        corrected = both.imag * self._evenness if is_even else summed(self.corrected)
        return np.array([both.real, corrected, both.imag, count]) @ members

    @cached_property
    def _with_squares(self) -> NDArray[np.complex128]:
        """The weights and their squares as one number, so that one pass sums both."""
        return self.weights + 1j * self.squared

    @cached_property
    def _evenness(self) -> float:
        return float(ratio(self.corrected.sum(), self.squared.sum()))

    @cached_property
    def _profiles(self) -> tuple[Integers, Floats]:
        """Each respondent's profile, which is the sides that they are on; and those of each: (n_profiles, n_sides)."""
        packed = np.packbits(self.members & (self.weights > 0), axis=0)
        profiles = np.zeros(len(self.weights), np.intp)
        for byte in packed:
            profiles = pd.factorize(profiles << 8 | byte)[0]
        someone = np.empty(profiles.max() + 1, np.intp)
        someone[profiles] = np.arange(len(profiles))
        return profiles, np.unpackbits(packed[:, someone], axis=0, count=len(self.members)).T.astype(float, order="C")

    def _by_cell(self, table: Sequence[_Column], mass: Floats) -> Floats:
        """Each cluster's or stratum's part in each side's mean: (n_cells, n_rows, n_sides)."""
        columns, places = _distinct(table)
        blocks = row_blocks(len(columns), _CELLS_AT_ONCE // len(self.weights))
        sums = np.hstack([self.cell_totals @ np.array(columns[block], float).T for block in blocks])[:, places]
        return ratio(sums.reshape(mass.shape[1], self.n_cells, len(table)).transpose(1, 2, 0), mass, 0.0)


def _distinct(table: Sequence[_Column]) -> tuple[list[_Column], list[int]]:
    """Each array once, and the place among them of every column: a question's answers share one base."""
    once = {id(column): column for column in table}
    places = {key: place for place, key in enumerate(once)}
    return list(once.values()), [places[id(column)] for column in table]
