"""The association between questions that is left once some axes and the fixed sums are allowed for."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import linalg

from chimap.algebra.arrays import Booleans, Floats
from chimap.algebra.parallel import row_blocks
from chimap.interpret.resampling.flips import CELLS_PER_BATCH, Evidence
from chimap.interpret.resampling.pair_scores import PairScores

RIDGE = 1e-10
FITTING_STEPS = 20
# Ranks and picks are not linear in liking. So much of the inertia that their total forces, and of that which axes of
# taste fit, is left over however large the sample, and is no evidence of another axis.
LEFT_BY_A_TOTAL, LEFT_BY_TASTE = 0.002, 0.02


class Tangent:
    """The matrices `reach` ∘ (u aᵀ + a uᵀ): all that a small error in u can add to u uᵀ.

    `vectors` holds each u as a column, and a is free wherever its u is not zero.
    """

    def __init__(self, vectors: Floats, reach: Floats) -> None:
        self.vectors, self.reach = vectors / np.linalg.norm(vectors, axis=0), reach
        self.places = axes, rows = np.nonzero(vectors.T)
        squares = reach**2
        same_row = _row_products(self.vectors, squares)
        # The Gram matrix is the largest array of a wide test, so it is filled by parts and factored in place.
        gram = np.empty((len(rows), len(rows)))
        for part in row_blocks(len(rows), CELLS_PER_BATCH // len(rows)):
            row, axis = rows[part, None], axes[part, None]
            gram[part] = squares[row, rows] * self.vectors[row, axes] * self.vectors[rows, axis]
            gram[part] += (row == rows) * same_row[row, axis, axes]
        gram *= 2
        gram.flat[:: len(gram) + 1] += RIDGE
        self.root = linalg.cholesky(gram.T, lower=True, overwrite_a=True, check_finite=False)

    def coordinates(self, along: Floats) -> Floats:
        """Of symmetric matrices M, on an orthonormal basis, from (M ∘ `reach`) @ `vectors`."""
        inner = 2 * along.mT[..., self.places[0], self.places[1]]
        return linalg.solve_triangular(self.root, inner.T, lower=True, check_finite=False).T

    def residual(self, matrix: Floats) -> Floats:
        """A matrix less its projection."""
        free = np.zeros_like(self.vectors)
        along = self.coordinates(matrix * self.reach @ self.vectors)
        free.T[self.places] = linalg.solve_triangular(self.root.T, along, check_finite=False)
        half = free @ self.vectors.T
        return matrix - self.reach * (half + half.T)


def beyond_each_rank(
    total: Floats, scores: PairScores, reach: Floats, fixed: Floats, limited: Booleans
) -> Iterator[Evidence]:
    """The evidence against `total` = `reach` ∘ (L Lᵀ), for L with 0, 1, 2, ... columns.

    `reach` is zero for pairs that are not tested, such as two answers to one question. Each column of `fixed` is
    the direction in which a constrained sum correlates its members. The `limited` columns are ranks or picks.
    """
    whole = Evidence(float(np.square(total).sum()), scores.inner_products())
    sums = Tangent(fixed, reach) if fixed.size else None
    loadings = np.empty((len(total), 0))

    def misfit() -> Floats:
        left = total - reach * (loadings @ loadings.T)
        return left if sums is None else sums.residual(left)

    def not_linear() -> float:
        if sums is None:
            return 0.0
        parts = total - sums.residual(total), sums.residual(reach * (loadings @ loadings.T))
        forced, taste = (np.square(part[np.ix_(limited, limited)]).sum() for part in parts)
        return LEFT_BY_A_TOTAL * forced + LEFT_BY_TASTE * taste

    def beyond(tangent: Tangent) -> Evidence:
        along = scores.times(reach, tangent.vectors)
        left = whole.without(Evidence.of(*map(tangent.coordinates, (total * reach @ tangent.vectors, along))))
        on_axes = along[..., fixed.shape[1] :] * np.linalg.norm(loadings, axis=0)
        return replace(
            left,
            statistic=left.statistic - not_linear() - _bias(loadings, scores, on_axes, reach, left.products.trace()),
        )

    yield whole if sums is None else beyond(sums)
    while True:
        values, vectors = linalg.eigh(misfit() * reach, subset_by_index=[len(total) - 1] * 2, check_finite=False)
        if values[0] < 1e-12:
            return
        length = np.sqrt(values[0]) / np.linalg.norm(reach * (vectors @ vectors.T))
        loadings = np.hstack([loadings, length * vectors])
        for _ in range(FITTING_STEPS):
            # Each row's own least squares, halved because both ends of a pair move.
            curvature = _row_products(loadings, reach**2) + 1e-6 * values[0] * np.eye(loadings.shape[1])
            loadings = loadings + np.linalg.solve(curvature, (misfit() * reach @ loadings)[..., None])[..., 0] / 2
        yield beyond(Tangent(np.hstack([fixed, loadings]), reach))


def _bias(loadings: Floats, scores: PairScores, along: Floats, reach: Floats, noise: float) -> float:
    """What an error E in the loadings adds to the statistic, which no flip shows.

    It is slight for each pair of columns, but with many columns or few clusters it would pass for another axis. To
    second order it is 2 <scores, E Eᵀ> - ‖E Eᵀ‖², less what the loadings gain by leaning towards the `noise` that is
    left. Each group's part in E follows from `along`, which is (scores ∘ `reach`) @ `loadings`.
    """
    if not loadings.size:
        return 0.0
    inverse = np.linalg.pinv(_row_products(loadings, reach**2), hermitian=True)
    flat = (inverse @ along.transpose(1, 2, 0)).reshape(len(loadings), -1)
    errors = (flat - loadings @ np.linalg.lstsq(loadings, flat)[0]).reshape(*loadings.shape, -1)
    covariances = (errors @ errors.mT).reshape(len(loadings), -1)
    leaning = 2 * noise / len(loadings) * (covariances.ravel() @ inverse.ravel())
    by_group = errors.transpose(2, 0, 1)
    crossed = (scores.times(reach, by_group) * by_group).sum()
    return max(float(2 * crossed - (reach**2 @ covariances * covariances).sum() - leaning), 0.0)


def _row_products(vectors: Floats, weights: Floats) -> Floats:
    """For each row j, Σ_i weights[j, i] v_i v_iᵀ."""
    size, width = vectors.shape
    return (weights @ (vectors[:, :, None] * vectors[:, None, :]).reshape(size, -1)).reshape(size, width, width)
