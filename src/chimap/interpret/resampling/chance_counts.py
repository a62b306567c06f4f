"""Chance in a crosstab: each count is a respondent, whose row does not depend on their column."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from chimap.algebra.arrays import Floats, Integers, ratio
from chimap.algebra.parallel import row_blocks
from chimap.errors import ChimapError
from chimap.interpret.resampling.chance import Chance, Draws
from chimap.interpret.resampling.flips import CELLS_PER_BATCH, Evidence, group_count, tail, without_leading_axes
from chimap.methods.fits.base import UnrelatedCounts

CELLS_TO_PERMUTE = 10_000
# SciPy's generator holds a table of log-factorials as long as the total.
RESPONDENTS_TO_PERMUTE = 5_000_000


class CountsByChance(Chance):
    """A small table is permuted for the overall test."""

    def __init__(self, null: UnrelatedCounts, draws: Draws) -> None:
        super().__init__(draws)
        counts = null.counts
        self.n_respondents = round(counts.sum())
        if self.n_respondents < 2:
            raise ChimapError(f"n={counts.sum():.3g} is too few respondents to test. Give their effective number.")
        self.n_groups = group_count(self.n_respondents, counts.shape[0] * counts.shape[1])
        self.counts = counts.toarray() if sparse.issparse(counts) else counts
        self.shown = np.outer(null.shown_rows, null.shown_columns)
        self.was_permuted = self.counts.size <= CELLS_TO_PERMUTE and self.n_respondents <= RESPONDENTS_TO_PERMUTE

    def dimensions(self) -> Iterator[float]:
        if self.was_permuted:
            yield self._permute()
        whole = _rounded(self.counts.ravel()).reshape(self.counts.shape)
        filled = whole > 0
        parts = np.zeros((self.n_groups, *whole.shape))
        parts[:, filled] = self.rng.multinomial(whole[filled], np.full(self.n_groups, 1 / self.n_groups)).T
        total = self._residuals(whole, whole)
        scores = self._residuals(parts, whole) * np.sqrt(self.n_respondents / (self.n_respondents - 1))
        everything = Evidence.of(total, scores)
        if not self.was_permuted:
            yield self.flip(everything)
        yield from map(self.flip, without_leading_axes(total, scores))

    def _residuals(self, parts: Floats | Integers, whole: Floats | Integers) -> Floats:
        """What some respondents add to the standardised residuals of a table with the margins of `whole`."""
        rows, columns = whole.sum(axis=1, keepdims=True) / whole.sum(), whole.sum(axis=0) / whole.sum()
        residuals = parts - parts.sum(axis=-1, keepdims=True) * columns
        residuals -= rows * residuals.sum(axis=-2, keepdims=True)
        return residuals * ratio(self.shown, np.sqrt(rows * columns * whole.sum()), 0.0)

    def _permute(self) -> float:
        """Random tables with the same margins are those of respondents who have exchanged their columns."""
        from scipy.stats import random_table

        rows, columns = _rounded(self.counts.sum(axis=1)), _rounded(self.counts.sum(axis=0))
        columns[columns.argmax()] += rows.sum() - columns.sum()
        tables, by_chance = random_table(rows, columns), []
        for batch in row_blocks(self.n_draws, CELLS_PER_BATCH // self.counts.size):
            drawn = tables.rvs(batch.stop - batch.start, random_state=self.rng)
            by_chance.append(np.square(self._residuals(drawn, drawn[0])).sum(axis=(1, 2)))
        return tail(float(np.square(self._residuals(self.counts, self.counts)).sum()), np.concatenate(by_chance))


def _rounded(counts: Floats) -> Integers:
    """Whole numbers with the same total."""
    return np.diff(np.rint(np.cumsum(counts)), prepend=0).astype(np.int64)
