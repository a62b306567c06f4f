"""Whatever a user passes, as a frame or as a table of counts."""

from typing import Any, SupportsFloat

import numpy as np
import pandas as pd
from scipy import sparse

from chimap.algebra.arrays import Floats
from chimap.algebra.sparse_products import to_sparse
from chimap.errors import ChimapError, label_text, listing
from chimap.tables.table import Table

Data = object
"""A table or a column as a user passes it: pandas, Polars, Arrow, NumPy, SciPy or plain Python. Reading checks it."""


def has_column_names(data: Data) -> bool:
    """Whether an input names its columns."""
    return isinstance(data, pd.DataFrame | pd.Series | Table | dict) or hasattr(data, "__arrow_c_stream__")


def is_given(data: Data) -> bool:
    """Whether an optional input holds any column."""
    return data is not None and getattr(data, "shape", ())[1:] != (0,) and not (isinstance(data, dict) and not data)


def as_frame(data: Data) -> pd.DataFrame:
    """A pandas, Polars or Arrow frame, a column, a dict of columns or a 2-D array, as a DataFrame."""
    if isinstance(data, pd.DataFrame):
        frame = data
    elif isinstance(data, pd.Series | Table):
        frame = data.to_frame()
    elif isinstance(data, dict) and not sparse.issparse(data):
        try:
            frame = pd.DataFrame(data)
        except ValueError as error:
            raise ChimapError(f"A dict must hold columns of one length: {error}.") from None
    elif hasattr(data, "__arrow_c_stream__"):
        import pyarrow as pa

        frame = pa.table(data.to_frame() if hasattr(data, "to_frame") else data).to_pandas()
    elif sparse.issparse(data):
        raise ChimapError("A sparse matrix can hold counts, but not answers. Pass a frame or a dense array.")
    else:
        frame = pd.DataFrame(_as_array(data)).infer_objects()
    _check_columns(frame.shape, frame.columns)
    return frame


def _as_array(data: Data) -> np.ndarray[Any, Any]:
    array = np.array(data, dtype=object) if isinstance(data, list | tuple) else np.asarray(data)
    if array.ndim != 2:
        raise ChimapError(
            f"Expected a table, but got a {type(data).__name__} of {array.ndim} dimension(s). "
            "Reshape your data into rows and columns."
        )
    return array


def _check_columns(shape: tuple[int, ...], columns: pd.Index) -> None:
    if not shape[1]:
        raise ChimapError(f"The table has 0 feature(s) (shape={shape}) while a minimum of 1 is required. Add columns.")
    if not columns.is_unique:
        raise ChimapError(f"The columns {listing(columns[columns.duplicated()].unique())} occur twice. Rename them.")


def is_number(dtype: np.dtype[Any] | pd.api.extensions.ExtensionDtype) -> bool:
    """Whether a column holds quantities. Booleans and categoricals are answers."""
    return dtype.kind in "iufc"


def as_numbers(frame: pd.DataFrame, advice: str) -> Floats:
    """The values of a frame as floats, with NaN for blanks. Text that is not a number is refused."""
    if any(dtype.kind in "cMm" for dtype in frame.dtypes):
        raise ChimapError(f"Complex data not supported, nor dates. {advice}")
    if all(dtype.kind in "iufb" for dtype in frame.dtypes):
        return frame.to_numpy(float)
    numbers = np.empty(frame.shape, order="F")
    for position, (name, column) in enumerate(frame.items()):
        numbers[:, position] = pd.to_numeric(column.astype(object), errors="coerce")
        if (text := np.isnan(numbers[:, position]) & column.notna().to_numpy()).any():
            row = int(text.argmax())
            raise ChimapError(
                f"Column {label_text(name)!r} holds {column.iloc[row]!r} in row {label_text(frame.index[row])!r}, "
                f"which is not a number. {advice}"
            )
    return numbers


def refuse_cell(table: Table, row: int, column: int, advice: str) -> ChimapError:
    """The error for a negative, infinite or missing value."""
    value = table.values[row, column]
    fault = "Missing (NaN)" if np.isnan(value) else "Infinite" if np.isinf(value) else "Negative"
    return ChimapError(
        f"{fault} values in data: row {label_text(table.index[row])!r}, column {label_text(table.columns[column])!r} "
        f"holds {value:g}. {advice}"
    )


def as_counts(data: Data, as_sparse: bool = False) -> Table:
    """A table of finite floats, none negative. Sparse input stays sparse."""
    if sparse.issparse(data):
        data = Table(data)
    elif isinstance(data, np.ndarray) and data.dtype.kind in "iufb":
        data = Table(_as_array(data))
    elif not isinstance(data, Table):
        frame = as_frame(data)
        dtypes = set(frame.dtypes.to_numpy())
        if all(isinstance(dtype, pd.SparseDtype) and dtype.fill_value == 0 for dtype in dtypes):
            data = Table(frame.sparse.to_coo(), frame.index, frame.columns)  # type: ignore[attr-defined]
        elif all(isinstance(dtype, np.dtype) and dtype.kind in "iuf" for dtype in dtypes):
            data = Table(frame.to_numpy(), frame.index, frame.columns)
        else:
            advice = "Pass counts only, with the row labels as the index; for answers to questions, use MCA."
            data = Table(as_numbers(frame, advice), frame.index, frame.columns)
    _check_columns(data.shape, data.columns)
    values = to_sparse(data.values) if as_sparse and not sparse.issparse(data.values) else data.values
    values = values.astype(float, copy=False)
    # Only CA squares its cells; words are summed, and may be stored twice.
    if sparse.issparse(values) and not as_sparse and not values.has_canonical_format:
        values = values.copy()
        values.sum_duplicates()
    table = Table(values, data.index, data.columns)
    stored = values.data if sparse.issparse(values) else values
    if not (stored.min(initial=0) >= 0 and stored.max(initial=0) < np.inf):
        place = int((~(np.isfinite(stored) & (stored >= 0))).argmax())
        if sparse.issparse(values):
            row, column = int(np.searchsorted(values.indptr, place, "right")) - 1, values.indices[place]
        else:
            row, column = divmod(place, values.shape[1])
        raise refuse_cell(table, row, column, "Counts are zero or more: correct it, or put 0 if nobody was counted.")
    return table


def check_enough_rows(count: SupportsFloat, what: str = "rows") -> None:
    """Refuse a table with fewer than two active rows."""
    if float(count) < 2:
        raise ChimapError(
            f"A map needs two {what} or more whose weight is not zero, but n_samples = {float(count):.0f}. "
            "A single row has no axis: add data, or check the weights."
        )
