"""Products with a large sparse table, on threads: SciPy's kernels release the GIL but use one core."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse

from chimap.algebra.arrays import Floats, Integers
from chimap.algebra.parallel import row_blocks, thread_map

NONZEROS_PER_BLOCK = 1_000_000
SHORT_ROW = 40  # cells stored, on average
Matrix: TypeAlias = Any
"""A dense array, or a CSR or CSC one. SciPy ships no types by which `issparse` could tell them apart."""


def sparse_rows(values: sparse.csr_array, rows: slice, transposed: bool = False) -> sparse.sparray:
    """Consecutive rows of a CSR array, or their transpose, sharing its memory. Slicing would copy them."""
    pointers = values.indptr[rows.start : rows.stop + 1]
    stored, shape = slice(pointers[0], pointers[-1]), (len(pointers) - 1, values.shape[1])
    view = sparse.csc_array(shape[::-1]) if transposed else sparse.csr_array(shape)
    view.data, view.indices, view.indptr = values.data[stored], values.indices[stored], pointers - pointers[0]
    return view


def _blocks(values: sparse.csr_array) -> list[slice]:
    # An even number, so that two threads finish together.
    n_blocks = 2 * round(values.nnz / NONZEROS_PER_BLOCK / 2 + 0.3) or 1
    return row_blocks(values.shape[0], -(-values.shape[0] // n_blocks))


def product(values: Matrix, factor: Floats, squared: bool = False) -> Floats:
    """`values @ factor`, for a dense, CSR or CSC table; or the same with each cell of a sparse one `squared`."""
    if not sparse.issparse(values):
        return values @ factor
    factor, by_column = np.ascontiguousarray(factor), values.format == "csc"
    stored = values.T if by_column else values

    def of_block(rows: slice) -> Floats:
        block = sparse_rows(stored, rows, by_column)
        block.data = block.data**2 if squared else block.data
        return block @ (factor[rows] if by_column else factor)

    parts = thread_map(of_block, _blocks(stored))
    return np.add.reduce(parts) if by_column else np.concatenate(parts)


def cross_product_operator(values: sparse.csr_array, row_weights: Floats) -> Callable[[Floats], Floats]:
    """v -> Xᵀ diag(row_weights) X v for a CSR table, with both products done while a block is in the cache."""

    def prepare(rows: slice) -> tuple[Matrix, Matrix, Floats]:
        block, weights = sparse_rows(values, rows), row_weights[rows]
        if block.nnz < SHORT_ROW * len(weights):
            # In order of length the processor foresees where each row ends, which halves the time of a product.
            order = np.argsort(np.diff(block.indptr).astype(np.uint16), kind="stable")
            block, weights = block[order], weights[order]
        return block, sparse_rows(block, slice(0, len(weights)), True), weights

    blocks = thread_map(prepare, _blocks(values))
    return lambda vector: np.add.reduce(thread_map(lambda block: block[1] @ (block[2] * (block[0] @ vector)), blocks))


def to_sparse(values: Floats) -> sparse.csr_array:
    """A dense table as CSR, reading it once, in its own memory order: several times faster than SciPy does."""
    if values.flags.f_contiguous and not values.flags.c_contiguous:
        return to_sparse(values.T).T.tocsr()
    width = values.shape[1]

    def nonzeros(rows: slice) -> tuple[Integers, Floats]:
        places = np.flatnonzero(values[rows] != 0)
        return places + rows.start * width, values[rows].take(places)

    found = thread_map(nonzeros, row_blocks(len(values), NONZEROS_PER_BLOCK // max(1, width)))
    places, data = map(np.concatenate, zip(*found, strict=True))
    pointers = np.searchsorted(places, np.arange(len(values) + 1) * width)
    return sparse.csr_array((data, places % max(1, width), pointers), values.shape)


def membership(codes: Integers, weights: Floats | None = None, n_codes: int | None = None) -> sparse.csc_array:
    """The matrix, codes by rows, whose product with a table sums its rows by code."""
    values = np.ones(len(codes)) if weights is None else weights
    shape = n_codes or int(codes.max()) + 1, len(codes)
    return sparse.csc_array((values, codes, np.arange(len(codes) + 1)), shape=shape)
