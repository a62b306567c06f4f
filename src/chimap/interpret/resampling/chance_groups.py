"""Chance among evaluations: what is ticked does not depend on the product. A person's evaluations flip together."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from chimap.algebra.arrays import EPSILON, Floats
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

    @cached_property
    def _sums(self) -> tuple[Floats, Floats]:
        """Each piece's part in the ticks (n_pieces, n_products, n_boxes), and in the products' totals."""
        pieces = np.zeros(len(self.active), np.intp)
        pieces[self.active] = self.pieces
        sums = self.given.sums_by(pieces, self.n_groups) / (self.given.weights @ self.given.sizes)
        return sums[..., 1:], sums[..., :1]

    def between(self, first: int, second: int) -> tuple[float, float, Floats]:
        """The distance of two products; and its square, as observed and under each flip, on a scale for all pairs."""
        ticks, totals = (sums[:, [first, second]] for sums in self._sums)
        pooled = ticks.sum(axis=(0, 1)) / totals.sum()
        parts = (ticks - totals * pooled) / totals.sum(axis=0) / np.sqrt(self._mean)
        scores = parts[:, 0] - parts[:, 1]
        flipped = np.square(self._signs @ scores).sum(axis=1)
        observed = float(np.square(scores.sum(axis=0)).sum())
        # A flipped square is about a multiple of a chi-square, whose cube root is about normal (Wilson and Hilferty).
        sizes = np.square(scores).sum(axis=1)
        mean, variance = sizes.sum(), 2 * (np.square(scores.T @ scores).sum() - sizes @ sizes)
        if not variance > EPSILON * mean**2:
            return observed**0.5, -np.inf, np.full(len(flipped), -np.inf)
        spread = np.sqrt(variance) / (3 * mean)
        standard = (np.cbrt(np.append(flipped, observed) / mean) - 1 + spread**2) / spread
        return observed**0.5, float(standard[-1]), standard[:-1]

    @cached_property
    def _mean(self) -> Floats:
        return self._sums[0].sum(axis=(0, 1))

    def dimensions(self) -> Iterator[float]:
        found, (ticks, totals) = self.given.profiles(), self._sums
        r, scale = found.masses[:, None], np.sqrt(np.outer(found.masses, found.mean))

        def scores(profiles: Floats) -> Floats:
            residuals = ticks - totals * profiles
            return (residuals - r * residuals.sum(axis=1, keepdims=True)) / scale

        yield self.flip(Evidence.of(found.standardised, scores(found.mean)))
        # What is left after some real axes varies about the products' own profiles, not about their mean.
        noise = scores(found.profiles) * np.sqrt(self.n_groups / (self.n_groups - 1))
        yield from map(self.flip, without_leading_axes(found.standardised, noise))
