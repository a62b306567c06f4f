"""Take open answers from any container to Arrow."""

from collections.abc import Iterator, Mapping, Set, Sized
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from chimap.errors import ChimapError


def read_boxes(answers: Any) -> tuple[list[pa.Array], pd.Index]:
    """The text of each box of one question, with "" for blanks, and the respondents' labels."""
    if isinstance(answers, Iterator):
        answers = list(answers)
    if isinstance(answers, str | bytes | Mapping | Set) or not isinstance(answers, Sized):
        raise ChimapError(f"Give a column or a list of answers, one each, not a {type(answers).__name__}.")
    if hasattr(answers, "to_arrow"):
        answers = answers.to_arrow()
    if isinstance(answers, np.ndarray) and answers.ndim == 2:
        answers = pd.DataFrame(answers)
    if isinstance(answers, pd.DataFrame):
        columns = [column for _, column in answers.items()]
    else:
        columns = answers.columns if isinstance(answers, pa.Table | pa.RecordBatch) else [answers]
    if not columns:
        raise ChimapError("The frame has no column. Give the column or columns of one open question.")
    labels = answers.index if isinstance(answers, pd.Series | pd.DataFrame) else pd.RangeIndex(len(answers))
    return [read_texts(column) for column in columns], labels


def joined_boxes(answers: Any) -> "pd.Series[str]":
    """Each respondent's answer, its boxes joined by " / "; NaN if all are blank."""
    boxes, labels = read_boxes(answers)
    typed, *others = (pd.Series(box, dtype="str").str.strip().replace("", None) for box in boxes)
    for box in others:
        typed = (typed + " / " + box).fillna(typed).fillna(box)
    return typed.set_axis(labels)


def read_texts(column: Any) -> pa.Array:
    """One column as Arrow strings. A number typed as an answer is its text."""
    try:
        if isinstance(column, list):
            # Several times faster than through pandas, when every answer is text or None.
            with suppress(pa.ArrowTypeError):
                column = pa.array(column, pa.large_string())
        if not isinstance(column, pa.Array | pa.ChunkedArray):
            column = pd.Series(column)
            if column.dtype == object and (odd := [cell for cell in column[:100] if not pd.api.types.is_scalar(cell)]):
                raise ChimapError(f"Each answer must be one text, not a {type(odd[0]).__name__}.")
            column = pa.array(column.astype("str"))
        column = column.cast(pa.large_string()).fill_null("")
    except (UnicodeError, pa.ArrowException) as error:
        raise ChimapError(f"The answers cannot be read as text: {error}") from error
    return column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
