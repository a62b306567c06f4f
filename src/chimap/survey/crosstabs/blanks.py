"""What the blank cells of a crosstab stand for: nobody, or a count that is not known."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from chimap.errors import listing

SMALL_COUNT = 3
"""A table whose counts go down to this, and never to 0, leaves its zeros blank."""


class Filled(NamedTuple):
    """Cells without blanks, what was done, and the rows and columns that met in a blank corner."""

    cells: pd.DataFrame
    notes: tuple[str, ...] = ()
    supplementary_rows: tuple[str, ...] = ()
    supplementary_columns: pd.DataFrame | None = None


def filled(cells: pd.DataFrame, under: pd.DataFrame, beside: pd.DataFrame) -> Filled:
    """`under` and `beside` are the table's totals and bases, as rows and as columns."""
    blank = cells.isna()
    if not blank.any(axis=None):
        return Filled(cells)
    rows, columns = blank.any(axis=1), blank.any()
    if _are_zeros(cells, under, beside):
        return Filled(cells.fillna(0), ("Blank cells are taken for zeros.",))
    is_corner = rows.is_monotonic_increasing and columns.is_monotonic_increasing and not (rows.all() or columns.all())
    if is_corner and blank.to_numpy().sum() == rows.sum() * columns.sum() > 1:
        note = "The last rows and columns meet in blank cells, so they are supplementary."
        return Filled(cells.loc[:, ~columns], (note,), tuple(cells.index[rows]), cells.loc[~rows, columns])
    # Without a stated base, a column's percentages need every one of its rows.
    if len(under) and rows.mean() < columns.mean():
        return Filled(cells[~rows], (f"The rows {listing(cells.index[rows])} have blank cells, which may not be 0.",))
    note = f"The columns {listing(cells.columns[columns])} have blank cells, which may not be 0."
    return Filled(cells.loc[:, ~columns], (note,))


def _are_zeros(cells: pd.DataFrame, under: pd.DataFrame, beside: pd.DataFrame) -> bool:
    margins = [(cells.sum(), under), (cells.sum(axis=1), beside.T)]
    if any(np.allclose(line, sums) for sums, lines in margins for line in lines.to_numpy()):
        return True
    values = cells.to_numpy()
    unit = 0.01 if np.nanmax(values, initial=0) <= 1 else 1
    return bool(0 < np.nanmin(values, initial=np.inf) <= SMALL_COUNT * unit)
