"""The randomisation test that every method shares.

Association is a sum of scores, one matrix for each independent group of respondents, and the statistic is the squared
norm of that sum. By chance alone a score is as likely to point one way as the other, whatever the weights and the
likeness within clusters. So the null distribution comes from flipping signs, and needs only the scores' inner products.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from chimap.algebra.arrays import Floats, Integers, ratio
from chimap.errors import ChimapError

MOST_GROUPS = 200
FEWEST_GROUPS = 32
CELLS_IN_SCORES = 3_000_000
MOST_CELLS_PER_SCORE = 2_250_000
CELLS_PER_BATCH = 1_000_000
NOTHING_LEFT = 1e-6


@dataclass(frozen=True, eq=False)
class Evidence:
    """The observed statistic, and the inner products of the groups' scores: (n_groups, n_groups)."""

    statistic: float
    products: Floats

    @classmethod
    def of(cls, total: Floats, scores: Floats) -> "Evidence":
        """From the observed sum, and the scores (n_groups, ...) with their loss to fitting made good."""
        flat = scores.reshape(len(scores), -1)
        return cls(float(np.square(total).sum()), flat @ flat.T)

    def __add__(self, other: "Evidence") -> "Evidence":
        return Evidence(self.statistic + other.statistic, self.products + other.products)

    def without(self, part: "Evidence") -> "Evidence":
        """Take away what lies in a subspace. Rounding noise is not left behind."""
        products = self.products - part.products
        is_left = products.trace() > NOTHING_LEFT * self.products.trace()
        return Evidence(self.statistic - part.statistic, products * is_left)

    def p_value(self, signs: Floats) -> float:
        """Against flips of shape (n_flips, n_groups). NaN if there is nothing to test."""
        sizes = self.products.diagonal()
        if not sizes.max() > 1e-18:
            return np.nan
        flipped = np.einsum("bg,bg->b", signs @ self.products, signs)
        # Few groups have few patterns of signs, and the observed one is among them.
        return max(tail(self.statistic, flipped), 2.0 ** (1 - int((sizes > 1e-12 * sizes.max()).sum())))


def without_leading_axes(total: Floats, scores: Floats) -> Iterator[Evidence]:
    """What is left of a table of residuals, and of its groups' scores, after its first axis, its second, and so on."""
    left, _, right = np.linalg.svd(total, full_matrices=False)
    for row_axis, column_axis in zip(left.T, right, strict=True):
        for table in (total, scores):
            table -= row_axis[:, None] * (row_axis @ table)[..., None, :]
            table -= (table @ column_axis)[..., None] * column_axis
        yield Evidence.of(total, scores)


def tail(observed: float, by_chance: Floats) -> float:
    """The share of statistics as large as the observed one, which counts as one of them."""
    return float((1 + (by_chance >= observed * (1 - 1e-9 * np.sign(observed))).sum()) / (1 + len(by_chance)))


def check_size(cells: int) -> None:
    """Refuse a score of too many cells."""
    if cells > MOST_CELLS_PER_SCORE:
        raise ChimapError(
            f"The test would compare {cells:,} pairs of categories or words; the limit is {MOST_CELLS_PER_SCORE:,}. "
            "Analyse fewer at once."
        )


def group_count(n_units: int, cells: int) -> int:
    """How many groups to flip, when each has a score of so many cells."""
    check_size(cells)
    return min(n_units, int(np.clip(CELLS_IN_SCORES // max(cells, 1), FEWEST_GROUPS, MOST_GROUPS)))


def inflation(lost: Floats) -> Floats:
    """What to add to a residual, as a multiple of it, when fitting has taken this share of its variance."""
    return 1 / np.sqrt(np.maximum(1 - lost, 0.01)) - 1


def loss_per_leverage(sizes: Floats, noise: Floats) -> Floats:
    """Fitting takes its leverage from a unit's variance, and up to twice that if it is noisy for its size.

    `sizes` are the units' weights, and `noise` the squared norms of their summed residuals.
    """
    return 2 - np.minimum(ratio(noise.sum() * sizes, noise * sizes.sum(), 1.0), 4)


def shuffles(n_rows: int, shape: tuple[int, ...], rng: np.random.Generator) -> Integers:
    """Random orders of the rows: (*shape, n_rows)."""
    return rng.permuted(np.broadcast_to(np.arange(n_rows), (*shape, n_rows)), axis=-1)
