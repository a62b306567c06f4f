"""The strata and the clusters of a large file, numbered alike in every batch."""

from collections import Counter
from dataclasses import dataclass
from itertools import islice
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from chimap.algebra.arrays import Integers
from chimap.survey import Survey
from chimap.survey.cells import look_up
from chimap.tabulation.variance import Units

MOST_CELLS = 20_000
_Names = NDArray[np.uint64]


@dataclass(frozen=True, eq=False)
class Roster:
    """The people in each stratum, and the stratum of each cluster, up to one too many. Two batches' add up."""

    respondents: int
    strata: Counter[int]
    clusters: dict[int, int]

    @classmethod
    def of(cls, batch: Survey) -> Self:
        if not (batch.strata or batch.psu):
            return cls(batch.respondents, Counter({0: batch.respondents}), {})
        strata, clusters = _names(batch)
        first = np.flatnonzero(~pd.Series(clusters).duplicated())[: MOST_CELLS + 1] if batch.psu else slice(0)
        sizes = Counter[Any](pd.Series(strata).value_counts().head(MOST_CELLS + 1).to_dict())
        return cls(batch.respondents, sizes, dict(zip(clusters[first].tolist(), strata[first].tolist(), strict=True)))

    def __add__(self, other: "Roster") -> "Roster":
        both = self.strata + other.strata, self.clusters | other.clusters
        strata, clusters = (dict(islice(each.items(), MOST_CELLS + 1)) for each in both)
        return Roster(self.respondents + other.respondents, Counter(strata), clusters)

    def cells(self, most: int) -> "Cells":
        """The clusters, or else the strata, if there are at `most` so many.

        Further clusters are joined at random, which leaves a variance unbiased on fewer degrees of freedom. Strata that
        leave no room for that are ignored, which can only overstate it.
        """
        strata, clusters = (np.array(sorted(each), np.uint64) for each in (self.strata, self.clusters))
        if len(clusters) > most:
            strata = strata if 2 * len(strata) <= most else strata[:1]
            size = most // len(strata)
            of_unit = np.repeat(np.arange(len(strata)), size)
            return Cells(Units(of_unit[:0], of_unit, np.bincount(of_unit), True), strata, size, is_exact=False)
        if 0 < len(clusters) < self.respondents:
            of_unit = np.searchsorted(strata, np.array([self.clusters[name] for name in clusters.tolist()], np.uint64))
            return Cells(Units(of_unit[:0], of_unit, np.bincount(of_unit), True), clusters)
        sizes = [self.strata[name] for name in strata.tolist()] if len(strata) <= most else [self.respondents]
        return Cells(
            Units(np.arange(0), np.arange(len(sizes)), np.array(sizes), False),
            strata[: len(sizes)],
            0,
            len(strata) <= most,
        )


@dataclass(frozen=True, eq=False)
class Cells:
    """The cells whose totals a variance needs. `names` are theirs, or those of strata cut into so many `groups`."""

    units: Units
    names: _Names
    groups: int = 0
    is_exact: bool = True

    def __len__(self) -> int:
        return len(self.units.strata)

    def of(self, batch: Survey) -> Integers:
        """Each respondent's cell."""
        strata, clusters = _names(batch)
        named = clusters if self.units.are_clusters and not self.groups else strata
        places = pd.Index(self.names).get_indexer(pd.Index(named)).clip(0)
        return places * self.groups + (clusters % np.uint64(self.groups)).astype(np.intp) if self.groups else places


def _names(batch: Survey) -> tuple[_Names, _Names]:
    """A number for each respondent's stratum and cluster. As in `Survey.design`, a blank cluster is one person's."""

    def hashed(header: str | None) -> _Names:
        if not header:
            return np.zeros(batch.respondents, np.uint64)
        cells = batch.columns[batch.headers.index(header)].cells
        return look_up(pd.util.hash_array(np.array(cells.values, object), categorize=False), cells.codes, 0)

    strata, clusters = hashed(batch.strata), hashed(batch.psu)
    if batch.psu and len(blank := np.flatnonzero(clusters == 0)):
        clusters[blank] = pd.util.hash_array(blank) ^ clusters.sum()
    return strata, clusters + np.uint64(3) * strata
