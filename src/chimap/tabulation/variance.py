"""Design-based variances, from the totals of linearised values in each sampling unit.

They are those of sampling with replacement within strata. A stratum with one unit is taken about the grand mean.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from chimap.algebra.arrays import Floats, Integers, ratio
from chimap.variables import SampleDesign


@dataclass(frozen=True, eq=False)
class Units:
    """The independent units of a sample: its clusters or, without them, its respondents.

    Attributes
    ----------
    of_row : each respondent's unit, from 0
    strata : each unit's stratum, from 0
    sizes : the number of units in each stratum
    are_clusters : whether some unit has several respondents

    Those of a large file have no `of_row` and, without clusters, list each stratum once.
    """

    of_row: Integers
    strata: Integers
    sizes: Integers
    are_clusters: bool

    @classmethod
    def of(cls, design: SampleDesign) -> Self:
        size = len(design.weights)
        strata = np.zeros(size, np.intp) if design.strata is None else np.unique(design.strata, return_inverse=True)[1]
        if design.psu is None:
            return cls(np.arange(size), strata, np.bincount(strata), False)
        nested = strata * (int(design.psu.max()) + 1) + design.psu
        _, first, of_row = np.unique(nested, return_index=True, return_inverse=True)
        return cls(of_row, strata[first], np.bincount(strata[first]), len(first) < size)

    @property
    def square_factors(self) -> Floats:
        """What each unit's squared total is multiplied by."""
        return (self.sizes / np.maximum(self.sizes - 1, 1))[self.strata]

    @property
    def centre_factors(self) -> Floats:
        """What each stratum's squared total is multiplied by, before it is taken away."""
        return (self.sizes > 1) / np.maximum(self.sizes - 1, 1)

    def variance(self, totals: Floats) -> Floats:
        """From the units' totals, of shape (n_units, ...)."""
        flat = totals.reshape(len(totals), -1)
        by_stratum = self._by_stratum @ flat
        return (self.square_factors @ flat**2 - self.centre_factors @ by_stratum**2).reshape(totals.shape[1:])

    def degrees_of(self, leverage: Floats) -> Floats:
        """The degrees of freedom of a variance, from each unit's part in it: (n_units, ...).

        A group that lies in a few clusters has those few, and a stratum has fewer than its units. This is
        Satterthwaite's count with the power 3/2 for his 2, which is too cautious in the far tail where marks lie.
        """
        parts = ratio(leverage, leverage.sum(axis=0), 0.0).reshape(len(leverage), -1)
        evenest = (self._by_stratum @ parts) ** 1.5 / np.sqrt(np.maximum(self.sizes - 1, 1))[:, None]
        concentration = np.maximum(self._by_stratum @ parts**1.5, evenest).sum(axis=0)
        return ratio(1.0, concentration**2, 0.0).reshape(leverage.shape[1:])

    def covariance(self, totals: sparse.csr_array, offset: Floats, masses: Floats) -> Floats:
        """Of the columns of `totals` - outer(`masses`, `offset`), which is never built."""
        whole = sparse.hstack([totals, sparse.csr_array(masses[:, None])], format="csr")
        by_stratum = self._by_stratum @ whole
        products = whole.T @ (whole * self.square_factors[:, None])
        products -= by_stratum.T @ (by_stratum * self.centre_factors[:, None])
        centring = np.vstack([np.eye(len(offset)), -offset])
        return centring.T @ products.toarray() @ centring

    @cached_property
    def _by_stratum(self) -> sparse.csr_array:
        """The matrix whose product with a table of units gives the totals of each stratum."""
        return sparse.csr_array((np.ones(len(self.strata)), (self.strata, np.arange(len(self.strata)))))
