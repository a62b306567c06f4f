"""Parquet files, and pandas, Polars and Arrow frames."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate, takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
import pyarrow as pa

from chimap.errors import ChimapError
from chimap.survey.cells import Cells
from chimap.survey.limits import check_width
from chimap.survey.sheet import Column, Hint, Sheet

if TYPE_CHECKING:
    from pyarrow.parquet import ParquetFile


def arrays(frame: Any) -> Iterator[tuple[str, pa.Array | pa.ChunkedArray]]:
    """A frame's columns in Arrow, under their headers."""
    if isinstance(frame, pd.DataFrame):
        headers = [" - ".join(map(str, key)) if isinstance(key, tuple) else str(key) for key in frame.columns]
        columns = (to_arrow(series) for _, series in frame.items())
    elif hasattr(frame, "__arrow_c_stream__"):
        table = frame.to_arrow() if hasattr(frame, "to_arrow") else pa.table(frame)
        headers, columns = table.column_names, (array for array in table.columns)
    else:
        raise ChimapError(f"A survey is a file's path or a pandas, Polars or Arrow frame, not {type(frame).__name__}.")
    check_width(len(headers))
    if not headers:
        raise ChimapError("The frame has no column.")
    return zip(headers, columns, strict=True)


def from_frame(frame: Any, name: str = "data") -> Sheet:
    """A frame's columns. An ordered categorical states the order of its options."""
    columns = []
    for number, (header, array) in enumerate(arrays(frame), 1):
        try:
            cells = Cells.of(array)
        except pa.ArrowException as error:
            raise ChimapError(f"Column {header!r} holds {array.type}, which is neither text nor numbers.") from error
        # Unordered categories are in alphabetical order, or in order of appearance, as often as not.
        order = tuple(cells.values) if pa.types.is_dictionary(array.type) and array.type.ordered else ()
        columns.append(Column(number, header.strip(), cells, kind=Hint.ORDINAL if order else None, order=order))
    return Sheet(name, columns)


def to_arrow(series: pd.Series) -> pa.Array:
    """A pandas column in Arrow; one that mixes types becomes text."""
    if isinstance(series.dtype, pd.CategoricalDtype) and series.cat.categories.dtype.kind not in "iufb":
        codes = series.cat.codes.to_numpy()
        names = pa.array([str(name) for name in series.cat.categories], pa.string())
        return pa.DictionaryArray.from_arrays(codes, names, mask=codes < 0, ordered=series.cat.ordered)
    try:
        return pa.array(series, from_pandas=True)
    except (pa.ArrowException, OverflowError):
        return pa.array(series.map(str, na_action="ignore"), pa.large_string(), from_pandas=True)


@contextmanager
def parquet_file(path: Path) -> "Iterator[ParquetFile]":
    """An open Parquet file, whose text is read as dictionaries."""
    import pyarrow.parquet as pq

    try:
        schema = pq.read_schema(path)
        check_width(len(schema))
        text = [field.name for field in schema if field.type in (pa.string(), pa.large_string())]
        with pq.ParquetFile(path, read_dictionary=text, pre_buffer=False) as file:
            yield file
    except (pa.ArrowException, UnicodeError) as error:
        raise ChimapError(f"It is damaged, or is not a Parquet file ({error}).") from error


def tables(file: "ParquetFile", rows: int) -> Iterator[pa.Table]:
    """A Parquet file's rows, at most so many at a time. Small row groups are joined, and large ones cut."""
    sizes, start = [file.metadata.row_group(group).num_rows for group in range(file.num_row_groups)], 0
    while start < len(sizes):
        fitting = sum(1 for _ in takewhile(lambda total: total <= rows, accumulate(sizes[start:])))
        if fitting:
            yield file.read_row_groups(range(start, start + fitting))
        else:
            # One reader for each row group: a single one would keep what it has read.
            yield from (pa.Table.from_batches([batch]) for batch in file.iter_batches(rows, [start]))
        start += max(fitting, 1)
