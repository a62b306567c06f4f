"""What a test needs to know of the data, whatever the method."""

from collections.abc import Callable, Hashable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from chimap.algebra.arrays import Booleans, Floats, Integers
from chimap.errors import ChimapError
from chimap.interpret.resampling.flips import Evidence

MOST_RESPONDENTS = 20_000
FEW_CLUSTERS = 15


class Draws(NamedTuple):
    """How many times to permute or flip, and the source of chance."""

    n_draws: int
    rng: np.random.Generator


class Chance:
    """The data as chance alone would have them. A subclass gives `dimensions`, and may permute for the first."""

    n_groups: int
    n_respondents: int
    strata_decide = False
    """Whether a variable or an axis is mostly the strata, so that a test within them would miss it."""

    def __init__(self, draws: Draws) -> None:
        self.n_draws, self.rng = draws
        self.notes: list[str] = []
        self.was_permuted = False

    def dimensions(self) -> Iterator[float]:
        """The p-values of "no association", of "none beyond one dimension", and so on. NaN if nothing is left."""
        raise NotImplementedError

    def forced_axes(self, n_axes: int) -> Booleans:
        """The axes of the map that the questionnaire or the strata make, which are no dimension of the test."""
        return np.zeros(n_axes, dtype=bool)

    def variables(self) -> dict[Hashable, Callable[[], float]]:
        return {}

    def samples(self) -> dict[Hashable, Callable[[], float]]:
        return {}

    def flip(self, evidence: Evidence) -> float:
        return evidence.p_value(self._signs)

    @cached_property
    def _signs(self) -> Floats:
        return self.rng.integers(2, size=(self.n_draws, self.n_groups)) * 2.0 - 1

    def subsample(self, weights: Floats) -> Integers:
        """The active respondents, or a random subset of them if they are very many."""
        active = np.flatnonzero(weights > 0)
        if len(active) <= MOST_RESPONDENTS:
            return active
        self.notes.append(f"The test uses {MOST_RESPONDENTS:,} of {len(active):,} respondents, drawn at random.")
        return np.sort(self.rng.choice(active, MOST_RESPONDENTS, replace=False))

    def check_clusters(self, n_clusters: int) -> None:
        if n_clusters < 2:
            raise ChimapError("Every respondent is in the same cluster, so nothing can be tested. Check clusters.")
        if n_clusters < FEW_CLUSTERS:
            self.notes.append(f"With only {n_clusters} clusters the test is weak, and its p-values are approximate.")
