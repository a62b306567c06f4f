"""The sums over respondents from which every figure of a table, and its error, follows."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chimap.algebra.arrays import Floats, Integers
from chimap.tabulation.variance import Units


class Sums(NamedTuple):
    """Some rows of a table, on each side.

    Attributes
    ----------
    totals : array of shape (8, n_rows, n_sides)
        The base times each of four factors: the weight, its square as corrected for the size of its stratum, its
        square, and whether it is above 0. Then the values times the first two, and their squares times the first two.
    by_cell : array of shape (2, n_cells, n_rows, n_sides), or None
        The weighted values and base in each cluster or stratum, if there are several.
    """

    totals: Floats
    by_cell: Floats | None
    units: Units


class Weights:
    """Sums the weights, their squares, those who have one, and all. Equal weights need only the last."""

    def __init__(self, weights: Floats) -> None:
        self._weights, self.is_constant = weights, bool(weights.min() == weights.max())

    @cached_property
    def factors(self) -> list[Floats]:
        weights = self._weights
        return [*([] if self.is_constant else [weights, weights**2, np.sign(weights)]), np.ones(len(weights))]

    def by_bin(self, bins: Integers, n_bins: int) -> Floats:
        """Each of `factors`, summed over those in each bin: (n_factors, n_bins)."""
        bins = bins.astype(np.intp, copy=False)
        people = np.bincount(bins, minlength=n_bins)
        if self.is_constant:
            return people[None].astype(float)
        np.add.at(both := np.zeros(n_bins, complex), bins, self._with_squares)
        return np.array([both.real, both.imag, people - np.bincount(bins[self._weightless], minlength=n_bins), people])

    def spread(self, sums: Floats) -> Floats:
        """The sums of all four factors, from those of `factors`."""
        weight = self._weights[0]
        return np.multiply.outer([weight, weight**2, weight > 0, 1], sums[0]) if self.is_constant else sums

    @cached_property
    def _with_squares(self) -> NDArray[np.complex128]:
        """The weights and their squares as one number, so that one pass sums both."""
        return self._weights + 1j * self._weights**2

    @cached_property
    def _weightless(self) -> NDArray[Any]:
        return np.flatnonzero(self._weights == 0)
