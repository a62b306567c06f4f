"""Chance among evaluations: what is ticked does not depend on the product. A person's evaluations flip together."""

from collections.abc import Iterator

import numpy as np

from chimap.algebra.arrays import Floats
from chimap.algebra.sparse_products import membership
from chimap.interpret.resampling.chance import Chance, Draws
from chimap.interpret.resampling.design import Design
from chimap.interpret.resampling.flips import Evidence, group_count, without_leading_axes
from chimap.methods.fits.base import UnrelatedGroups


class GroupsByChance(Chance):
    def __init__(self, null: UnrelatedGroups, design: Design, draws: Draws) -> None:
        super().__init__(draws)
        self.given = given = null.evaluations
        self.active = given.weights > 0
        design = design.take(self.active)
        self.check_clusters(design.n_units)
        self.pieces = design.pieces(group_count(design.n_units, len(given.names) * len(given.boxes)), self.rng)
        self.n_respondents, self.n_groups = design.n_units, int(self.pieces.max()) + 1

    def dimensions(self) -> Iterator[float]:
        given, found = self.given, self.given.profiles()
        groups, sizes = given.groups[self.active], given.sizes[self.active]
        weights = given.weights[self.active] / (given.weights @ given.sizes)
        cells = membership(self.pieces * len(given.names) + groups, weights, self.n_groups * len(given.names))
        ticks = (cells @ given.ticks[self.active]).reshape(self.n_groups, *found.profiles.shape)
        totals = (cells @ sizes).reshape(self.n_groups, -1, 1)
        r, scale = found.masses[:, None], np.sqrt(np.outer(found.masses, found.mean))

        def scores(profiles: Floats) -> Floats:
            residuals = ticks - totals * profiles
            return (residuals - r * residuals.sum(axis=1, keepdims=True)) / scale

        yield self.flip(Evidence.of(found.standardised, scores(found.mean)))
        # What is left after some real axes varies about the products' own profiles, not about their mean.
        noise = scores(found.profiles) * np.sqrt(self.n_groups / (self.n_groups - 1))
        yield from map(self.flip, without_leading_axes(found.standardised, noise))
