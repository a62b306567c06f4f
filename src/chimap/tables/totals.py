"""Totals left in a crosstab, which would cut its eigenvalues fourfold."""

import re
from collections.abc import Hashable

import numpy as np
import pandas as pd
from scipy import sparse

from chimap.algebra.arrays import Booleans, Floats
from chimap.algebra.sparse_products import Matrix
from chimap.errors import listing, set_aside
from chimap.lexicon import plain
from chimap.lexicon.vocabulary import words
from chimap.tables.table import Table

# Weighted counts and percentages are rounded, so a row called "Total" need not be the exact sum.
ROUNDED, EXACT = 0.02, 1e-9
# A total holds half of the table, or less beside subtotals, bases and copies of itself.
LEAST_SHARE = 0.15


def find_totals(table: Table, row_sums: Floats, column_sums: Floats) -> tuple[Booleans, Booleans]:
    """Mark and name the rows and columns that are the sum of the others.

    One is a total if its label says so, or if the table has both such a row and such a column.
    """
    rows, exact_rows = _sums_of_others(table.values, table.index, row_sums, column_sums)
    columns, exact_columns = _sums_of_others(table.values.T, table.columns, column_sums, row_sums)
    if (rows.any() or exact_rows.any()) and (columns.any() or exact_columns.any()):
        rows, columns = rows | exact_rows, columns | exact_columns
    for side, labels in (("row", table.index[rows]), ("column", table.columns[columns])):
        if len(labels):
            what = "it is the total" if len(labels) == 1 else "these are totals or bases"
            set_aside(f"the {side} {listing(labels)}: {what} of the others.")
    return rows, columns


def _tolerance(label: Hashable) -> float:
    """How far a row of this name may be from the sum of the others and be their total; 0 for an ordinary name."""
    text = plain(re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[Ss]ub)(?=total)", " ", str(label)))
    if words("answers.total").search(text) or "tot" in text.split() or str(label).endswith(("Σ", "σ", "∑")):
        return ROUNDED
    return EXACT if words("answers.perhaps_total").search(text) else 0


def _sums_of_others(values: Matrix, labels: pd.Index, sums: Floats, other_sums: Floats) -> tuple[Booleans, Booleans]:
    """The rows that are labelled totals, and the row that is the exact sum of the others, whatever its label."""
    labelled, exact = np.zeros((2, len(labels)), dtype=bool)
    for position in np.flatnonzero(sums > LEAST_SHARE * sums.sum()) if len(labels) > 2 else ():
        row = values[[position]].toarray()[0] if sparse.issparse(values) else values[position]
        gap = np.abs(other_sums - 2 * row).sum() / row.sum()
        exact[position] = gap <= EXACT
        if tolerance := _tolerance(labels[int(position)]):
            labelled[position] |= gap <= tolerance
            # If it is the total of the rows with ordinary names, those that it leaves out are no answers either.
            derived = np.array([_tolerance(label) > 0 for label in labels])
            ordinary_gap = np.abs(np.where(derived, 0.0, 1.0) @ values - row).sum() / row.sum()
            if (~derived).sum() > 1 and ordinary_gap <= tolerance < gap:
                labelled |= derived
    return labelled, exact
