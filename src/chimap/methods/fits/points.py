"""Where categories and numbers lie on the rows' scores, under a batch of weights."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from chimap.algebra.arrays import Booleans, Floats, Integers, ratio
from chimap.algebra.block import Block
from chimap.algebra.sparse_products import Matrix, membership
from chimap.methods.fits.base import Measure
from chimap.results.cloud import Cloud
from chimap.tables.coding import Coded
from chimap.tables.layout import NUMBER, text_pair
from chimap.tables.ticks import TICKED

AddUp = Callable[[Floats, Floats], Floats]
"""Sums the rows of a table by set, under a weight for each row."""


def by_column_of(sets: Matrix) -> AddUp:
    """The sets are the columns of a table, which says how much each row counts in them."""
    return lambda table, weights: (sets.T * weights) @ table


def centroids(add_up: AddUp, weights: Floats, scores: Floats) -> tuple[Floats, Floats]:
    """The total weight (n_replicates, n_sets, 1) and the mean score of some sets of rows.

    `scores` is (n_rows, n_axes), or has them for each replicate.
    """
    sums = _score_sums(add_up, weights, np.concatenate([np.ones((*scores.shape[:-1], 1)), scores], axis=-1))
    return sums[..., :1], ratio(sums[..., 1:], sums[..., :1])


def _score_sums(add_up: AddUp, weights: Floats, scores: Floats) -> Floats:
    """(n_replicates, n_sets, n_axes). Scores that all replicates share act as weights, which spares a large product."""
    by_row, ones = np.ascontiguousarray(weights.T), np.ones(weights.shape[1])
    axes = np.ascontiguousarray(scores.T)
    return np.transpose([add_up(by_row, axis) if axis.ndim == 1 else add_up(by_row * axis, ones) for axis in axes])


def on_axes(values: Floats, n_axes: int) -> Floats:
    """Coordinates on so many axes. A replicate may have fewer than the fit."""
    padded = np.zeros((*values.shape[:-1], n_axes))
    padded[..., : values.shape[-1]] = values[..., :n_axes]
    return padded


def column_supports(block: Block, weights: Floats) -> Iterator[sparse.sparray]:
    """The weight of each row in each column of a block, a variable at a time."""
    for codes, n_levels in zip(block.codes, block.levels, strict=True):
        yield membership(codes, weights, n_levels).T
    for number in block.numbers.T:
        yield sparse.csr_array((weights * np.isfinite(number))[:, None])


@dataclass(frozen=True, eq=False)
class ColumnPoints:
    """Coded columns on the rows' scores: a category at its rows' centroid, and a number at its correlations.

    `places` are the points' columns in the block. An `unscaled` number is at its covariance with standard scores.
    """

    block: Block
    places: Integers
    unscaled: Booleans

    @classmethod
    def of(cls, coded: Coded, cloud: Cloud) -> "ColumnPoints":
        keys = coded.layout.columns.keys
        place = {text_pair(name, NUMBER): column for column, (name, level) in enumerate(keys) if level == TICKED}
        place |= {text_pair(*key): column for column, key in enumerate(keys)}
        places = [place[label if isinstance(label, tuple) else (label, NUMBER)] for label in cloud.labels]
        correlations = cloud.given.get("correlations", cloud.values)
        unscaled = np.sum(np.abs(cloud.values - correlations) > 1e-9, axis=1) > 0
        return cls(coded.block, np.array(places, dtype=np.intp), unscaled)

    def place(self, weights: Floats, scores: Floats, members: Booleans | None = None) -> Floats:
        """If only some rows are `members` of the map, a category is scaled by its share among them over that in all."""
        block, inside = self.block, weights if members is None else weights * members
        parts = []
        if block.codes:
            sizes, means = centroids(block.category_sums, inside, scores)
            totals = (inside @ scores)[:, None] if scores.ndim == 2 else inside[:, None] @ scores
            means -= totals / inside.sum(axis=1)[:, None, None]
            if members is not None:
                among_all = block.category_sums(weights.T / weights.sum(axis=1), np.ones(block.n_rows)).T[..., None]
                means = np.nan_to_num(means) * ratio(sizes, among_all * inside.sum(axis=1)[:, None, None])
            parts.append(means)
        if block.numbers.size:
            parts.append(self._place_numbers(inside, scores))
        return np.concatenate(parts, axis=1)[:, self.places]

    def _place_numbers(self, weights: Floats, scores: Floats) -> Floats:
        known = np.isfinite(self.block.numbers)
        numbers = np.where(known, self.block.numbers, 0)
        numbers -= known * ratio(numbers.sum(axis=0), known.sum(axis=0), 0.0)
        present = known[:, :1] if known.all() else known
        sizes, means = centroids(by_column_of(present), weights, np.concatenate([scores, scores**2], -1))
        score_mean, score_square = np.split(means, 2, axis=-1)
        mean, square = (ratio((weights @ power)[..., None], sizes) for power in (numbers, numbers**2))
        crossed = ratio(_score_sums(by_column_of(numbers), weights, scores), sizes) - mean * score_mean
        unscaled = np.isin(np.arange(self.block.n_indicators, self.block.width), self.places[self.unscaled])
        variance = np.where(unscaled[:, None], 1, (square - mean**2) * (square - mean**2 > 1e-12 * square))
        return ratio(crossed, np.sqrt(variance * np.maximum(score_square - score_mean**2, 0)))

    def measure(self, summary: Measure, weights: Floats) -> Floats:
        return np.concatenate([summary(support) for support in column_supports(self.block, weights)])[self.places]
