"""The part of a crosstab that can be analysed, with its margins."""

from dataclasses import dataclass
from numbers import Real

import numpy as np
import pandas as pd
from scipy import sparse

from chimap.algebra.arrays import Floats, Integers
from chimap.algebra.decomposition import WeightedTable
from chimap.errors import ChimapError
from chimap.tables.counts import is_doubled, keep, row_sums, warn_empty
from chimap.tables.inputs import Data, check_enough_rows
from chimap.tables.rows import Rows
from chimap.tables.table import Table
from chimap.tables.totals import find_totals


@dataclass(frozen=True, eq=False)
class Contingency:
    """Counts without their totals and their empty rows and columns. A passive row stays, with no mass."""

    counts: Table
    rows: Rows
    column_positions: Integers
    set_aside: pd.Index
    """The columns that had counts, but are totals or were counted only in passive rows."""
    weights: Floats
    row_sums: Floats
    row_masses: Floats
    column_masses: Floats
    n: float | None

    @classmethod
    def read(cls, data: Data, table: Table, sample_weight: Data, n: float | None = None) -> "Contingency":
        """Set aside what cannot be analysed in `table`, the checked counts of the user's `data`."""
        if n is not None and not (isinstance(n, Real) and 0 < float(n) < np.inf):
            raise ChimapError(f"n is the effective number of respondents, above 0, not {n!r}.")
        rows = Rows.of(data, table.index)
        weights = rows.weights_or_ones(sample_weight)
        values, sums, column_sums = table.values, row_sums(table.values), row_sums(table.values.T)
        total_rows, total_columns = find_totals(table, sums, column_sums)
        counted = column_sums > 0
        if sample_weight is not None or total_rows.any():
            column_sums = (weights * ~total_rows) @ values
        columns = ~total_columns & (column_sums > 0)
        if not columns.all():
            sums = values @ columns.astype(float)
        kept = ~total_rows & (sums > 0)
        warn_empty(table.index[~kept & ~total_rows], "row", "with no counts")
        warn_empty(table.columns[~columns & ~total_columns], "column", "with no counts")
        check_enough_rows(np.count_nonzero(weights[kept]))
        if columns.sum() < 2:
            raise ChimapError("A map needs two columns of counts or more, but there is 1 feature(s). Add columns.")
        weights, sums, column_sums = weights[kept], sums[kept], column_sums[columns]
        counts = keep(table, kept, columns)
        return cls(
            # A copy, since profiles and tests are computed later, and the caller may change the table meanwhile.
            counts.copy() if counts.values is values else counts,
            rows if kept.all() else rows.take(kept),
            np.flatnonzero(columns),
            table.columns[counted & ~columns],
            weights,
            sums,
            weights * sums / column_sums.sum(),
            column_sums / column_sums.sum(),
            n,
        )

    @property
    def row_positions(self) -> Integers | slice:
        return slice(None) if self.rows.kept is None else self.rows.kept

    @property
    def degrees_of_freedom(self) -> int:
        return (int(np.count_nonzero(self.weights)) - 1) * (self.counts.shape[1] - 1)

    def size(self) -> float:
        """The effective number of respondents. NaN if the cells are not counts of them, and `n` was not given."""
        if self.n is not None:
            return float(self.n)
        stored = self.counts.values.data if sparse.issparse(self.counts.values) else self.counts.values
        if is_doubled(self.counts.columns) or is_doubled(self.counts.index) or (stored != np.rint(stored)).any():
            return np.nan
        return float((self.weights @ self.row_sums) ** 2 / (self.weights**2 @ self.row_sums))

    def respondents_per_count(self) -> float:
        """What one count is worth: 1, unless the cells are weighted counts or percentages."""
        if np.isnan(self.size()):
            raise ChimapError(
                "The cells are not whole counts of respondents. Give their effective number, as in CA(n=1000)."
            )
        return 1.0 if self.n is None else float(self.n / self.row_sums[self.weights > 0].sum())

    def inertia(self) -> float:
        r, c = self.row_masses, self.column_masses
        return float(r @ WeightedTable(self.counts.values, r, c, 1 / self.row_sums, 1 / c, 1.0).squared_distances()[0])
