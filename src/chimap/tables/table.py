"""A labelled matrix that may be sparse."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from chimap.algebra.sparse_products import Matrix
from chimap.errors import ChimapError, listing
from chimap.tables.limits import check_dense

Labels = pd.Index | Sequence[Any] | None


class Table:
    """A labelled sparse or dense matrix, such as respondents by words.

    Parameters
    ----------
    values : array or SciPy sparse matrix of shape (n_rows, n_columns)
        Sparse values are kept as a CSR array.
    index, columns : sequence, optional
        Labels of the rows and of the columns. By default, their positions.

    Examples
    --------
    >>> Table([[1, 0], [2, 3]], ["a", "b"], ["x", "y"]).to_frame()
       x  y
    a  1  0
    b  2  3
    """

    def __init__(self, values: Matrix, index: Labels = None, columns: Labels = None) -> None:
        if sparse.issparse(values) and values.format == "coo" and values.dtype.itemsize < 8:
            # Repeated cells are added up next, which a small type would not survive.
            values = sparse.coo_array((values.data.astype(float), values.coords), values.shape)
        self.values: Matrix = sparse.csr_array(values) if sparse.issparse(values) else np.asarray(values)
        if self.values.ndim != 2:
            raise ChimapError(
                f"A table has two dimensions, not {self.values.ndim}. Reshape your data into rows and columns."
            )
        self.index = _labels(index, self.shape[0], "row")
        self.columns = _labels(columns, self.shape[1], "column")

    @property
    def shape(self) -> tuple[int, int]:
        return self.values.shape

    def __len__(self) -> int:
        return self.shape[0]

    def __repr__(self) -> str:
        kind = "sparse" if sparse.issparse(self.values) else "dense"
        return f"<Table, {kind}, {self.shape[0]:,} x {self.shape[1]:,}: {listing(self.columns)}>"

    def copy(self) -> "Table":
        """The same table, with values of its own."""
        return Table(self.values.copy(), self.index, self.columns)

    def transpose(self) -> "Table":
        """Exchange rows and columns."""
        return Table(self.values.T, self.columns, self.index)

    def take(self, rows: ArrayLike | None = None, columns: ArrayLike | None = None) -> "Table":
        """Keep some rows and columns, given as positions or as booleans."""
        table = self
        if rows is not None:
            rows = np.asarray(rows)
            table = Table(table.values[rows], table.index[rows], table.columns)
        if columns is not None:
            columns = np.asarray(columns)
            table = Table(table.values[:, columns], table.index, table.columns[columns])
        return table

    def to_frame(self) -> pd.DataFrame:
        """A dense DataFrame of the same values."""
        values = self.values
        if sparse.issparse(values):
            check_dense(self.shape, "This table")
            values = values.toarray()
        return pd.DataFrame(values, self.index, self.columns)


def _labels(labels: Labels, size: int, side: str) -> pd.Index:
    if labels is None:
        return pd.RangeIndex(size)
    index = labels if isinstance(labels, pd.Index) else pd.Index(labels)
    if len(index) != size:
        raise ChimapError(f"The table has {size:,} {side}s but {len(index):,} {side} labels. Give one label each.")
    return index
