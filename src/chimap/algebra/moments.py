"""The weighted means and covariances of a block of respondents: all that most methods need of them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from chimap.algebra.arrays import Booleans, Floats, Integers, ratio
from chimap.algebra.block import CELLS_IN_CACHE, Block
from chimap.algebra.burt import burt_table
from chimap.algebra.parallel import row_blocks, serial_blas, thread_map

BLOCKS_AT_ONCE = 64
# From so many columns of numbers, a table that is wider than long takes less room and time than its covariances.
WIDE = 400


@dataclass(frozen=True, eq=False)
class Moments:
    """Sums over respondents. Those of two blocks add up to those of both.

    With a batch of weights, every field has a leading dimension of replicates.

    Parameters
    ----------
    count : the number of respondents whose weight is not zero
    total, total_of_squares : Σw and Σw²
    mean : array of shape (width,)
    scatter : array of shape (width, width), or (n_rows, width)
        The covariances or, if it `is_table`, centred rows whose cross-products they are. Zero for a constant column.
    """

    count: Floats
    total: Floats
    total_of_squares: Floats
    mean: Floats
    scatter: Floats
    is_table: bool = False

    @cached_property
    def covariance(self) -> Floats:
        return self.scatter.T @ self.scatter if self.is_table else self.scatter

    @cached_property
    def variance(self) -> Floats:
        return np.square(self.scatter).sum(axis=0) if self.is_table else np.diagonal(self.scatter, axis1=-2, axis2=-1)

    def covariance_with(self, loadings: Floats) -> Floats:
        """Of each column with some combinations of the columns."""
        return self.scatter.T @ (self.scatter @ loadings) if self.is_table else self.scatter @ loadings

    @property
    def effective_size(self) -> Floats:
        return self.total**2 / self.total_of_squares

    def take(self, columns: Integers) -> "Moments":
        """Keep some columns, in the order given."""
        if np.array_equal(columns, np.arange(self.mean.shape[-1])):
            return self
        scatter = self.scatter.take(columns, axis=-1)
        scatter = scatter if self.is_table else scatter.take(columns, axis=-2)
        return replace(self, mean=self.mean[..., columns], scatter=scatter)

    def spread(self, columns: Integers, width: int) -> "Moments":
        """Move the columns to their places in a wider table, whose other columns are zero."""
        mean, covariance = np.zeros(width), np.zeros((width, width))
        mean[columns] = self.mean
        covariance[np.ix_(columns, columns)] = self.covariance
        return replace(self, mean=mean, scatter=covariance, is_table=False)

    def __add__(self, other: "Moments") -> "Moments":
        total = self.total + other.total
        share = other.total / total if total else 0.0
        gap = other.mean - self.mean
        within = (1 - share) * self.covariance + share * other.covariance
        return Moments(
            self.count + other.count,
            total,
            self.total_of_squares + other.total_of_squares,
            self.mean + share * gap,
            within + share * (1 - share) * np.outer(gap, gap),
        )


def moments(block: Block, weights: Floats | None = None) -> Moments:
    """Sum a block under weights of shape (n_rows,), or under a batch of them, (n_replicates, n_rows)."""
    shift = provisional_mean(block, weights)
    if weights is None:
        count = total = squares = np.array(block.n_rows, float)
    else:
        count, total, squares = (weights > 0).sum(axis=-1), weights.sum(axis=-1), np.square(weights).sum(axis=-1)
    per_weight = ratio(1.0, total, 0.0)[..., None]
    if not block.codes and not total.ndim and block.width > max(WIDE, 2 * block.n_rows):
        shares = per_weight * (np.ones(block.n_rows) if weights is None else weights)
        return Moments(count, total, squares, *_centred(block.dense(shift=shift), shares, shift), is_table=True)

    if not _packs_are_faster(block):
        sums, products = _sum_dense(block, weights, shift)
    elif weights is None or weights.ndim == 1:
        sums, products = _sum_packed(block, weights, shift)
    else:
        sums, products = map(np.array, zip(*(_sum_packed(block, row, shift) for row in weights), strict=True))
    mean = sums * per_weight
    covariance = products * per_weight[..., None]
    raw = np.diagonal(covariance, axis1=-2, axis2=-1).copy()
    covariance -= mean[..., :, None] * mean[..., None, :]
    mean[..., block.n_indicators :] += shift
    varies = _varies(np.diagonal(covariance, axis1=-2, axis2=-1), raw, mean)
    if not varies.all():
        covariance *= varies[..., :, None] & varies[..., None, :]
    return Moments(count, total, squares, mean, covariance)


def _centred(shifted: Floats, shares: Floats, shift: Floats) -> tuple[Floats, Floats]:
    """The mean, and the rows about it, each times the root of its share of the weight."""
    mean = shares @ shifted
    table = (shifted - mean) * np.sqrt(shares)[:, None]
    variance = np.square(table).sum(axis=0)
    return mean + shift, table * _varies(variance, variance + mean**2, mean + shift)


def _varies(variance: Floats, uncentred: Floats, mean: Floats) -> Booleans:
    """By more than rounding would."""
    return variance > 1e-12 * uncentred + (1e-14 * mean) ** 2


def provisional_mean(block: Block, weights: Floats | None) -> Floats:
    """The heaviest respondent's numbers. Summing about them keeps large values from cancelling."""
    if not block.numbers.size:
        return np.zeros(block.numbers.shape[1])
    return block.numbers[0 if weights is None else np.atleast_2d(weights).sum(axis=0).argmax()]


def _packs_are_faster(block: Block) -> bool:
    """Compare rough costs in nanoseconds: of dense products, and of one count per pair of packs."""
    if not block.codes or not block.n_rows:
        return False
    n_packs = 1 + np.log2(block.levels).sum() / 7
    dense = block.n_rows * block.n_indicators * (2 + block.n_indicators / 40)
    return bool(n_packs * (n_packs + 1) / 2 * (30_000 + 1.5 * block.n_rows) < dense)


def _sum_dense(block: Block, weights: Floats | None, shift: Floats) -> tuple[Floats, Floats]:
    def add_up(rows: slice) -> tuple[Floats, Floats]:
        table = block.dense(rows, shift)
        if weights is None:
            return np.ones(len(table)) @ table, table.T @ table
        if weights.ndim > 1 and len(weights) > block.width:
            pairs = (table[:, :, None] * table[:, None]).reshape(len(table), -1)
            return weights[:, rows] @ table, (weights[:, rows] @ pairs).reshape(-1, block.width, block.width)
        weighted = weights[..., None, rows] * table.T
        return weights[..., rows] @ table, weighted @ table

    blocks = row_blocks(block.n_rows, max(1024, CELLS_IN_CACHE // max(1, block.width)))
    # Wide products are threaded by BLAS, and too large to hold many of.
    narrow = block.width <= 256 and (weights is None or weights.ndim == 1)
    at_once = BLOCKS_AT_ONCE if narrow else 1
    sums: Any = 0.0
    products: Any = 0.0
    with serial_blas(block.width <= 256):
        for start in range(0, len(blocks), at_once):
            for part_sums, part_products in thread_map(add_up, blocks[start : start + at_once], len(blocks) > 4):
                sums += part_sums
                products += part_products
    return sums, products


def _sum_packed(block: Block, weights: Floats | None, shift: Floats) -> tuple[Floats, Floats]:
    burt = burt_table(block, weights)
    if not len(shift):
        return burt.diagonal().copy(), burt
    sums, products = _sum_dense(Block((), (), block.numbers), weights, shift)
    mixed = block.category_sums(block.numbers - shift, np.ones(block.n_rows) if weights is None else weights)
    return np.append(burt.diagonal(), sums), np.block([[burt, mixed], [mixed.T, products]])
