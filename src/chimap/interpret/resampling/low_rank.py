"""The association between questions that is left once some axes and the fixed sums are allowed for."""

from collections.abc import Iterator

import numpy as np
from scipy import linalg

from chimap.algebra.arrays import Floats
from chimap.interpret.resampling.flips import Evidence

RIDGE = 1e-10
FITTING_STEPS = 20


class Tangent:
    """The matrices `reach` ∘ (u aᵀ + a uᵀ): all that a small error in u can add to u uᵀ.

    `vectors` holds each u as a column, and a is free wherever its u is not zero.
    """

    def __init__(self, vectors: Floats, reach: Floats) -> None:
        self.vectors, self.reach = vectors / np.linalg.norm(vectors, axis=0), reach
        self.places = rows, axes = np.nonzero(vectors)
        squares, crossed = reach**2, self.vectors[rows][:, axes]
        same_row = (rows[:, None] == rows) * _row_products(self.vectors, squares)[rows[:, None], axes[:, None], axes]
        gram = 2 * (same_row + squares[np.ix_(rows, rows)] * crossed * crossed.T)
        self.root = linalg.cholesky(gram + RIDGE * np.eye(len(gram)), lower=True, check_finite=False)

    def coordinates(self, reached: Floats) -> Floats:
        """Of symmetric matrices, already multiplied by `reach`, on an orthonormal basis."""
        inner = 2 * (reached @ self.vectors)[..., self.places[0], self.places[1]]
        return linalg.solve_triangular(self.root, inner.T, lower=True, check_finite=False).T

    def residual(self, matrix: Floats) -> Floats:
        """A matrix less its projection."""
        free = np.zeros_like(self.vectors)
        along = self.coordinates(matrix * self.reach)
        free[self.places] = linalg.solve_triangular(self.root.T, along, check_finite=False)
        half = free @ self.vectors.T
        return matrix - self.reach * (half + half.T)


def beyond_each_rank(total: Floats, scores: Floats, reach: Floats, fixed: Floats) -> Iterator[Evidence]:
    """The evidence against `total` = `reach` ∘ (L Lᵀ), for L with 0, 1, 2, ... columns.

    `reach` is zero for pairs that are not tested, such as two answers to one question. Each column of `fixed` is
    the direction in which a constrained sum correlates its members.
    """
    whole, reached = Evidence.of(total, scores), scores * reach
    sums = Tangent(fixed, reach) if fixed.size else None
    loadings = np.empty((len(total), 0))

    def misfit() -> Floats:
        left = total - reach * (loadings @ loadings.T)
        return left if sums is None else sums.residual(left)

    tangent = sums
    while True:
        if tangent is None:
            yield whole
        else:
            yield whole.without(Evidence.of(tangent.coordinates(total * reach), tangent.coordinates(reached)))
        values, vectors = linalg.eigh(misfit() * reach, subset_by_index=[len(total) - 1] * 2, check_finite=False)
        if values[0] < 1e-12:
            return
        length = np.sqrt(values[0]) / np.linalg.norm(reach * (vectors @ vectors.T))
        loadings = np.hstack([loadings, length * vectors])
        for _ in range(FITTING_STEPS):
            # Each row's own least squares, halved because both ends of a pair move.
            curvature = _row_products(loadings, reach**2) + 1e-6 * values[0] * np.eye(loadings.shape[1])
            loadings = loadings + np.linalg.solve(curvature, (misfit() * reach @ loadings)[..., None])[..., 0] / 2
        tangent = Tangent(np.hstack([fixed, loadings]), reach)


def _row_products(vectors: Floats, weights: Floats) -> Floats:
    """For each row j, Σ_i weights[j, i] v_i v_iᵀ."""
    size, width = vectors.shape
    return (weights @ (vectors[:, :, None] * vectors[:, None, :]).reshape(size, -1)).reshape(size, width, width)
