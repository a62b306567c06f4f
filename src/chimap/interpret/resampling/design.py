"""The sample design: strata, and the units that were drawn independently within them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from chimap.algebra.arrays import EPSILON, Booleans, Floats, Integers, Selection
from chimap.algebra.sparse_products import membership
from chimap.errors import ChimapError, listing
from chimap.interpret.resampling.inputs import matched
from chimap.tables.inputs import Data
from chimap.tables.rows import RowsBySample

PIECES_PER_STRATUM = 8
SMALL_STRATUM = 5  # units


@dataclass(frozen=True, eq=False)
class Design:
    """Each respondent's stratum and unit (a cluster, or the respondent alone), numbered as they first appear."""

    strata: Integers
    units: Integers

    @classmethod
    def read(cls, rows: RowsBySample, strata: Data, clusters: Data) -> "Design":
        """Match the design to the rows. Clusters are nested: the same label in two strata is two clusters."""
        n_rows = sum(len(sample.index) for sample in rows.values())
        stratum = np.zeros(n_rows, np.intp) if strata is None else _codes(rows, strata, "strata")
        if clusters is None:
            return cls(stratum, np.arange(n_rows))
        return cls(stratum, crossed(stratum, _codes(rows, clusters, "clusters")))

    def take(self, rows: Selection) -> "Design":
        """Keep some respondents."""
        return Design(pd.factorize(self.strata[rows])[0], pd.factorize(self.units[rows])[0])

    @cached_property
    def unit_strata(self) -> Integers:
        """The stratum of each unit."""
        strata = np.zeros(self.units.max() + 1, np.intp)
        strata[self.units] = self.strata
        return strata

    @property
    def n_units(self) -> int:
        return len(self.unit_strata)

    @property
    def n_strata(self) -> int:
        return int(self.strata.max()) + 1

    @property
    def is_clustered(self) -> bool:
        return self.n_units < len(self.units)

    def decides(self, centred: Floats, weights: Floats) -> bool:
        """Whether most of the variance of some column lies between strata."""
        by_stratum = membership(self.strata, weights)
        between = (np.square(by_stratum @ centred) / by_stratum.sum(axis=1)[:, None]).sum(axis=0)
        return bool((between > weights @ centred**2 / 2 + EPSILON).any())

    def without_strata(self) -> "Design":
        return Design(np.zeros_like(self.strata), self.units)

    def is_exchangeable(self, weights: Floats) -> bool:
        """Whether any respondent could take any other's place."""
        return not self.is_clustered and self.n_strata == 1 and bool(np.ptp(weights) <= 1e-12 * weights.max())

    @cached_property
    def small_strata(self) -> Booleans:
        """The strata that are one piece. Centring ties the few units of a stratum together, while strata stay
        independent; but a test needs enough pieces."""
        return np.bincount(self.unit_strata) <= min(SMALL_STRATUM, self.n_units // PIECES_PER_STRATUM)

    def pieces(self, n_pieces: int, rng: np.random.Generator) -> Integers:
        """Each respondent's piece: whole units of one stratum, pooled at random into about `n_pieces` in all."""
        sizes = np.bincount(self.unit_strata)
        shares = np.ceil(n_pieces * sizes / self.n_units).astype(np.intp)
        counts = np.where(self.small_strata, 1, np.minimum(sizes, np.maximum(shares, PIECES_PER_STRATUM)))
        order = np.lexsort((rng.random(self.n_units), self.unit_strata))
        stratum = self.unit_strata[order]
        pieces = np.empty(self.n_units, np.intp)
        pieces[order] = (np.cumsum(counts) - counts)[stratum] + np.arange(self.n_units) % counts[stratum]
        return pieces[self.units]


def crossed(first: Integers, second: Integers) -> Integers:
    """One code for each pair of codes."""
    return pd.factorize(first.astype(np.int64) * (int(second.max()) + 1) + second)[0]


def by_size(codes: Integers) -> Iterator[tuple[Integers, Integers]]:
    """The codes that occur equally often, with their rows: (n_codes,) and (n_codes, size). They form one batch."""
    order, sizes = np.argsort(codes, kind="stable"), np.bincount(codes)
    starts = np.cumsum(sizes) - sizes
    for size in np.unique(sizes[sizes > 0]):
        batch = np.flatnonzero(sizes == size)
        yield batch, order[starts[batch, None] + np.arange(size)]


def _codes(rows: RowsBySample, given: Data, name: str) -> Integers:
    frame = matched(rows, given, name)
    codes: Integers = np.zeros(len(frame), np.intp)
    for _, column in frame.items():
        labels = pd.factorize(column)[0]
        if (labels < 0).any():
            raise ChimapError(
                f"{name} is blank in row {listing(frame.index[labels < 0], 5)}. Give every respondent one."
            )
        codes = crossed(codes, labels)
    return codes
