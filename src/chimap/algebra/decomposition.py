"""The one decomposition: principal axes of a weighted table, or of its cross-products."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
from scipy import linalg, sparse

from chimap.algebra.arrays import EPSILON, Floats, ratio
from chimap.algebra.lanczos import SAME_EIGENVALUE, lanczos
from chimap.algebra.parallel import serial_blas
from chimap.algebra.sparse_products import Matrix, cross_product_operator, product

Solver = Literal["svd", "gram", "lanczos"]

SMALL_TABLE = 40_000  # cells
SMALL_MATRIX = 400  # rows of a symmetric matrix
# A Gram matrix squares the condition number: below this share of the first, an eigenvalue needs the SVD.
GRAM_PRECISION = 1e-7


@dataclass(frozen=True, eq=False)
class Eigen:
    """Eigenvalues, largest first, and their orthonormal vectors. `following` is the next value, if it is known."""

    values: Floats
    vectors: Floats
    following: float = np.nan

    def leading(self, n_axes: int | None, noise: float = 0.0) -> "Eigen":
        """The first axes that stand above rounding noise."""
        rank = int((self.values > noise).sum())
        kept = rank if n_axes is None else min(n_axes, rank)
        following = self.values[kept] if kept < len(self.values) else self.following
        return Eigen(self.values[:kept], self.vectors[:, :kept], following)

    def squared(self) -> "Eigen":
        return Eigen(self.values**2, self.vectors, max(self.following, 0) ** 2)

    def tied_axes(self) -> list[int]:
        """The axes, from 1, whose eigenvalue equals the next one."""
        gaps = -np.diff(np.append(self.values, self.following))
        return [int(axis) + 1 for axis in np.flatnonzero(gaps <= SAME_EIGENVALUE * self.values)]


def eigen(matrix: Floats, n_axes: int | None, magnitude: float = 0.0) -> Eigen:
    """The largest positive eigenvalues of a symmetric matrix, which need not be positive definite.

    `magnitude` is the size of the terms that cancelled when the matrix was centred: it sets the rounding noise.
    """
    size = len(matrix)
    if n_axes and size > SMALL_MATRIX and n_axes < size // 20 and matrix.any():
        found = _lanczos(matrix.__matmul__, size, n_axes, magnitude)
    else:
        with serial_blas(size <= SMALL_MATRIX):
            values, vectors = np.linalg.eigh(matrix)
        found = Eigen(values[::-1], vectors[:, ::-1])
    return found.leading(n_axes, _noise(size) * max(magnitude, np.abs(found.values).max(initial=0)))


def eigen_of_covariance(matrix: Floats, n_axes: int | None) -> Eigen:
    """The same for a covariance matrix, keeping small axes precise where its variances differ by many orders."""
    variances = matrix.diagonal()
    if variances[variances > 0].min() > GRAM_PRECISION * variances.max():
        return eigen(matrix, n_axes, variances.max())
    # The correlations give the rank and a square root of the matrix, whose SVD does not square the condition number.
    deviations = np.sqrt(variances)
    shape = eigen(ratio(matrix, np.outer(deviations, deviations), 0.0), None, 1.0)
    root = (deviations[:, None] * shape.vectors * np.sqrt(shape.values)).T
    return _svd(WeightedTable(root, np.ones(len(root)), np.ones(len(matrix)))).leading(n_axes)


def eigen_of_table(table: Floats, n_axes: int | None) -> Eigen:
    """The same for the cross-products of a table that is wider than long, which are never formed."""
    found = decompose(WeightedTable(table, np.ones(len(table)), np.ones(table.shape[1])), n_axes)
    return replace(found.axes, vectors=found.columns / np.sqrt(found.axes.values))


def _noise(size: int) -> float:
    return 16 * EPSILON * max(size, 64)


def _lanczos(multiply: Callable[[Floats], Floats], size: int, n_axes: int, magnitude: float) -> Eigen:
    def deflated(vector: Floats) -> Floats:
        return multiply(vector) - found.vectors @ (found.values * (vector @ found.vectors))

    with serial_blas():
        found = Eigen(*lanczos(multiply, size, n_axes, magnitude, seed=0))
        # A value that came twice may have more copies.
        for seed in range(1, n_axes + 1 if found.tied_axes() else 0):
            rest = Eigen(*lanczos(deflated, size, 1, max(magnitude, found.values[0]), seed))
            values = np.append(found.values, rest.values)
            order = np.argsort(-values, kind="stable")
            missed = rest.values[0] > found.values[-1] * (1 + SAME_EIGENVALUE)
            found = Eigen(values[order], np.hstack([found.vectors, rest.vectors])[:, order]).leading(n_axes, -np.inf)
            if not missed:
                break
    return found


@dataclass(frozen=True, eq=False)
class WeightedTable:
    """The table T = diag(row_scale) values diag(column_scale) - offset, with weights on its rows and columns.

    `values` may be sparse: T is then never formed. The decomposition is that of √row_weights T √column_weights.
    """

    values: Matrix
    row_weights: Floats
    column_weights: Floats
    row_scale: Floats | float = 1.0
    column_scale: Floats | float = 1.0
    offset: float = 0.0

    def transpose(self) -> "WeightedTable":
        return WeightedTable(
            self.values.T, self.column_weights, self.row_weights, self.column_scale, self.row_scale, self.offset
        )

    def project(self, standard_columns: Floats) -> Floats:
        """The transition formula: the rows' principal coordinates from the columns' standard ones."""
        weighted = standard_columns * self.column_weights[:, None]
        scaled = product(self.values, weighted * np.reshape(self.column_scale, (-1, 1)))
        scaled *= np.reshape(self.row_scale, (-1, 1))
        scaled -= self.offset * weighted.sum(axis=0)
        return scaled

    def squared_distances(self) -> tuple[Floats, Floats]:
        """Of each row to the origin, and of each column."""
        if sparse.issparse(self.values):
            rows, columns = self._expanded_distances(), self.transpose()._expanded_distances()
            noise = _noise(0) * self.offset**2
        else:
            squares = np.square(self.dense)
            rows, columns = squares @ self.column_weights, self.row_weights @ squares
            noise = (_noise(0) * self.offset) ** 2
        return rows * (rows > noise), columns * (columns > noise)

    def _expanded_distances(self) -> Floats:
        weighted = self.column_weights * self.column_scale
        crossed = self.offset * self.column_weights.sum() - 2 * self.row_scale * product(self.values, weighted)
        squares = product(self.values, weighted * self.column_scale, squared=True)
        return np.square(self.row_scale) * squares + self.offset * crossed

    @cached_property
    def dense(self) -> Floats:
        values = self.values.toarray() if sparse.issparse(self.values) else self.values
        table = values * np.reshape(self.row_scale, (-1, 1))
        table *= self.column_scale
        table -= self.offset
        return table

    def standardised(self) -> Floats:
        table = self.dense * np.sqrt(self.row_weights)[:, None]
        table *= np.sqrt(self.column_weights)
        return table


@dataclass(frozen=True, eq=False)
class Decomposition:
    """Principal coordinates of a table's rows and columns, and their squared distances to the origin."""

    axes: Eigen
    rows: Floats
    columns: Floats
    row_distances: Floats
    column_distances: Floats


def decompose(table: WeightedTable, n_axes: int | None, solver: Solver | None = None) -> Decomposition:
    """The weighted PCA of a table: by its SVD, the Gram matrix of its short side, or Lanczos's method."""
    n_rows, n_columns = table.values.shape
    if n_rows < n_columns:
        other = decompose(table.transpose(), n_axes, solver)
        return Decomposition(other.axes, other.columns, other.rows, other.column_distances, other.row_distances)
    is_sparse = sparse.issparse(table.values)
    solver = solver or _choose_solver(table, n_axes)
    # Sparse products are centred after they are summed, so their noise follows the offset.
    magnitude = table.offset**2 if is_sparse else 0.0
    axes = None
    if solver == "lanczos" and n_axes is not None:
        found = _lanczos(_cross_product_operator(table), n_columns, n_axes, magnitude)
        axes = found.leading(n_axes, _noise(n_columns) * max(magnitude, found.values[0]))
    elif solver == "gram":
        axes = eigen(_gram(table), n_axes, magnitude)
    if axes is None or not (is_sparse or _is_precise(axes, table, n_axes)):
        axes = _svd(table).leading(n_axes)
    standard = axes.vectors / np.sqrt(table.column_weights)[:, None]
    # The dense table is centred already, which keeps tiny axes precise.
    rows = table.project(standard) if is_sparse else table.dense @ (standard * table.column_weights[:, None])
    return Decomposition(axes, rows, standard * np.sqrt(axes.values), *table.squared_distances())


def _choose_solver(table: WeightedTable, n_axes: int | None) -> Solver:
    n_rows, n_columns = table.values.shape
    is_sparse = sparse.issparse(table.values)
    if n_rows * n_columns <= SMALL_TABLE or (n_axes is None and not is_sparse):
        return "svd"
    few_axes = n_axes is not None and n_axes < n_columns // 10
    return "lanczos" if few_axes and n_columns > (100 if is_sparse else 4000) else "gram"


def _is_precise(axes: Eigen, table: WeightedTable, n_axes: int | None) -> bool:
    """Whether cross-products gave every axis asked for, none of them tiny."""
    rank = table.values.shape[1] - bool(table.offset)
    if not 0 < min(n_axes or rank, rank) <= len(axes.values):
        return False
    return bool(axes.values[-1] > max(GRAM_PRECISION * axes.values[0], EPSILON * table.offset**2))


def _svd(table: WeightedTable) -> Eigen:
    with serial_blas(min(table.values.shape) <= SMALL_MATRIX // 2):
        _, singular, right = linalg.svd(table.standardised(), full_matrices=False, check_finite=False)
    noise = _noise(len(singular)) / 4 * max(abs(table.offset), singular.max(initial=0))
    return Eigen(singular**2, right.T).leading(None, noise**2)


def _sparse_parts(table: WeightedTable) -> tuple[sparse.csr_array, Floats, Floats, Floats, float]:
    """With S = diag(a) X diag(b) - u vᵀ, SᵀS = b Xᵀ a² X b - m vᵀ - v mᵀ + uᵀu v vᵀ. Give X, a², b, m and uᵀu."""
    values = sparse.csr_array(table.values)
    scale = np.sqrt(table.column_weights) * table.column_scale
    margin = scale * product(values.T, table.row_weights * table.row_scale * table.offset)
    row_factor = table.row_weights * np.square(table.row_scale)
    return values, row_factor, scale, margin, table.offset**2 * table.row_weights.sum()


def _gram(table: WeightedTable) -> Floats:
    if not sparse.issparse(table.values):
        standardised = table.standardised()
        with serial_blas(standardised.shape[1] <= SMALL_MATRIX // 2):
            return standardised.T @ standardised
    values, row_factor, scale, margin, total = _sparse_parts(table)
    root = np.sqrt(table.column_weights)
    correction = np.outer(margin - total * root / 2, root)
    products = (values.T @ (sparse.diags_array(row_factor) @ values)).toarray()
    return products * np.outer(scale, scale) - correction - correction.T


def _cross_product_operator(table: WeightedTable) -> Callable[[Floats], Floats]:
    if not sparse.issparse(table.values):
        standardised = table.standardised()
        return lambda vector: (standardised @ vector) @ standardised
    values, row_factor, scale, margin, total = _sparse_parts(table)
    root = np.sqrt(table.column_weights)
    products = cross_product_operator(values, row_factor)

    def multiply(vector: Floats) -> Floats:
        along = root @ vector
        return scale * products(vector * scale) - margin * along - root * (margin @ vector - total * along)

    return multiply
