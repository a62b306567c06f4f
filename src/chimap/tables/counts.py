"""Tables of counts: their active part, and new counts on the columns of a fit."""

from collections.abc import Hashable, Iterable

import numpy as np
import pandas as pd
from scipy import sparse

from chimap.algebra.arrays import Booleans, Floats
from chimap.algebra.sparse_products import Matrix, product
from chimap.errors import ChimapError, listing, set_aside
from chimap.tables.table import Table

POLES = ("+", "-")


def row_sums(values: Matrix) -> Floats:
    return product(values, np.ones(values.shape[1]))


def keep(table: Table, rows: Booleans, columns: Booleans) -> Table:
    """Some rows and columns, with no copy if that is all of them."""
    return table.take(None if rows.all() else rows, None if columns.all() else columns)


def is_doubled(labels: pd.Index) -> bool:
    """Whether these are the two poles of some ratings."""
    return labels.nlevels == 2 and set(labels.unique(1)) <= set(POLES)


def warn_empty(labels: pd.Index, what: str, reason: str) -> None:
    if len(labels):
        set_aside(f"{len(labels):,} {what}{'s' * (len(labels) > 1)} {reason}: {listing(labels, 5)}.")


def named(labels: pd.Index, names: Iterable[Hashable] | None, setting: str) -> Booleans:
    """Mark the labels that a setting names; None names all."""
    if names is None:
        return np.ones(len(labels), dtype=bool)
    names = [names] if isinstance(names, str) else list(names)
    if unknown := [name for name in names if name not in labels]:
        raise ChimapError(f"{setting} names {listing(unknown)}, which the table lacks. It has {listing(labels)}.")
    return labels.isin(names)


def on_columns(table: Table, columns: pd.Index) -> tuple[Matrix, pd.Index, pd.Index]:
    """A table's counts on other columns, with the labels that it lacks and those of its counts that are left out."""
    if table.columns.equals(columns):
        return table.values, columns[:0], columns[:0]
    same_depth = table.columns.nlevels == columns.nlevels
    places = table.columns.get_indexer(columns) if same_depth else np.full(len(columns), -1)
    found = places >= 0
    selection = sparse.csr_array(
        (np.ones(found.sum()), (places[found], np.flatnonzero(found))), shape=(table.shape[1], len(columns))
    )
    left_out = (row_sums(selection) == 0) & (row_sums(table.values.T) > 0)
    return table.values @ selection, columns[~found], table.columns[left_out]
