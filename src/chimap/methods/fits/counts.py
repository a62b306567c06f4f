"""The fit of a table of counts, whose respondents are either its rows or the counts in its cells."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from chimap.algebra.arrays import Booleans, Floats, Integers, ratio
from chimap.algebra.decomposition import WeightedTable, decompose
from chimap.algebra.sparse_products import Matrix, membership
from chimap.methods.fits.base import SUPPLEMENTARY, Fit, Measure, UnrelatedAnswers, UnrelatedCounts
from chimap.methods.fits.points import ColumnPoints, by_column_of, centroids, on_axes
from chimap.results.cloud import Cloud
from chimap.tables.coding import code
from chimap.tables.contingency import Contingency
from chimap.tables.counts import is_doubled
from chimap.tables.table import Table

_FILLED = 0.2


class Side(NamedTuple):
    """The cloud of the rows or of the columns, and which of the table's it shows."""

    cloud: Cloud
    shown: Booleans

    def scores(self) -> Floats:
        return _spread(self.cloud.standard_coordinates.to_numpy(), self.shown)


class Parts(NamedTuple):
    """Whole rows, or filled cells: the counts of each by column, those of the table's own columns, their total, and
    the row that it is in. `to_rows` sums them by row."""

    counts: sparse.sparray
    active: sparse.sparray
    sizes: Floats
    rows: Integers
    to_rows: sparse.csc_array


class CountsFit(Fit):
    """Supplementary counts follow the table's columns, and supplementary groups of rows follow them."""

    def __init__(self, table: Contingency, rows: Side, columns: Side, by_row: bool) -> None:
        self.table, self.sides, self.rows = table, (rows, columns), {None: table.rows}
        self.by_row = by_row or is_doubled(table.counts.columns) or is_doubled(table.counts.index)
        self.clouds = {"columns": columns.cloud} | ({} if self.by_row else {"rows": rows.cloud})
        self.placed_by = {} if self.by_row else {"rows": "columns", "columns": "rows"}
        self.tables = [table.counts]
        self.groups: ColumnPoints | None = None

    def supplement(self, cloud: Cloud, counts: Table | None, groups: pd.DataFrame | None) -> None:
        self.clouds[SUPPLEMENTARY] = cloud
        self.tables += [] if counts is None else [counts]
        if groups is not None:
            first = 0 if counts is None else counts.shape[1]
            self.groups = ColumnPoints.of(code(groups), cloud.take(np.arange(first, len(cloud))))

    @cached_property
    def parts(self) -> Parts:
        counts = sparse.hstack([sparse.csr_array(table.values, dtype=float) for table in self.tables], format="csr")
        n_rows, n_columns = self.table.counts.shape
        rows = np.arange(n_rows)
        if not self.by_row:
            rows, columns, cells = sparse.find(counts)
            counts = membership(columns, cells, counts.shape[1]).T
        active = counts[:, :n_columns]
        return Parts(counts, active, active @ np.ones(n_columns), rows, membership(rows, None, n_rows))

    @cached_property
    def weights(self) -> Floats:
        return self.table.weights[self.parts.rows]

    @property
    def respondents_in_cells(self) -> Floats | None:
        return None if self.by_row else self.parts.counts.data * self.table.respondents_per_count()

    @property
    def respondent_of_row(self) -> Integers | None:
        labels = self.table.counts.index
        return pd.factorize(labels.get_level_values(0))[0] if is_doubled(labels) else None

    @property
    def cells_per_replicate(self) -> int:
        return max(self.parts.counts.shape) * (self.n_axes + 1)

    def place(self, factors: Floats, refit: bool) -> dict[str, Floats]:
        parts, weights, (shown_rows, shown_columns) = self.parts, factors * self.weights, self._shown
        row_masses = (parts.to_rows @ (weights * parts.sizes).T).T
        if refit:
            row_scores, column_scores = map(np.array, zip(*map(self._refit, weights), strict=True))
        else:
            row_scores, column_scores = (side.scores() for side in self.sides)
        columns = centroids(by_column_of(self._counts), weights, row_scores[..., parts.rows, :])[1]
        if self.by_row and not refit:
            # Respondents are centred anew. A crosstab's points keep the plain errors of their own profiles.
            columns -= (row_masses @ row_scores / row_masses.sum(axis=1, keepdims=True))[:, None]
        placed = {"columns": columns[:, np.flatnonzero(shown_columns)], SUPPLEMENTARY: columns[:, len(shown_columns) :]}
        if not self.by_row or self.groups is not None:
            sums = np.array([parts.active @ each for each in column_scores]) if refit else parts.active @ column_scores
            rows = ratio(sums, parts.sizes[:, None], 0.0)
            if not self.by_row:
                rows = centroids(by_column_of(parts.to_rows.T), factors * parts.sizes, rows)[1]
                placed["rows"] = rows[:, shown_rows]
            if self.groups is not None:
                groups = self.groups.place(row_masses * shown_rows, np.nan_to_num(rows))
                placed[SUPPLEMENTARY] = np.hstack([placed[SUPPLEMENTARY], groups])
        return {name: placed[name] for name in self.clouds}

    def measure(self, summary: Measure) -> dict[str, Floats]:
        parts, (shown_rows, shown_columns) = self.parts, self._shown
        columns = summary(sparse.diags_array(self.weights) @ parts.counts)
        in_rows, more = sparse.diags_array(parts.sizes) @ parts.to_rows.T, columns[len(shown_columns) :]
        if self.groups is not None:
            weights = self.table.weights * shown_rows
            more = np.append(more, self.groups.measure(lambda support: summary(in_rows @ support), weights))
        shown = columns[np.flatnonzero(shown_columns)]
        return {"rows": summary(in_rows)[shown_rows], "columns": shown, SUPPLEMENTARY: more}

    def null_model(self) -> UnrelatedAnswers | UnrelatedCounts:
        table, (rows, columns) = self.table, self._shown
        if not self.by_row:
            # Row weights do not change whether rows have the same profile, so the counts are tested as they are.
            active = table.weights > 0
            return UnrelatedCounts(table.counts.values[active] * table.respondents_per_count(), rows[active], columns)
        # The rows are respondents, whose numbers are their profiles. Of two poles, one says all.
        rows, columns = (
            shown & (labels.get_level_values(-1) == "+" if is_doubled(labels) else True)
            for shown, labels in ((rows, table.counts.index), (columns, table.counts.columns))
        )
        frame, weights = table.counts.take(rows, columns).to_frame(), table.weights[rows]
        if not is_doubled(table.counts.index):
            frame, weights = frame.div(table.row_sums[rows], axis=0), table.row_masses[rows]
        coded = code(frame, list(frame.columns), rows=table.rows.take(rows), weights=weights)
        return UnrelatedAnswers(coded, np.ones(columns.sum(), dtype=bool))

    @cached_property
    def _counts(self) -> Matrix:
        """Those of the parts. Ratings fill their table, whose products are then far quicker dense."""
        counts = self.parts.counts
        return counts.toarray() if _FILLED * counts.shape[0] * counts.shape[1] < counts.nnz else counts

    @property
    def _shown(self) -> list[Booleans]:
        return [side.shown for side in self.sides]

    def _refit(self, weights: Floats) -> tuple[Floats, Floats]:
        """The standard coordinates of one replicate's rows and columns. A point is their mean under its profile."""
        parts = self.parts
        table = membership(parts.rows, weights / (weights @ parts.sizes), len(self.table.counts)) @ parts.active
        table = table.toarray() if isinstance(self.table.counts.values, np.ndarray) else table.tocsr()
        masses = table.sum(axis=1), table.sum(axis=0)
        kept = [shown & (mass > 0) for shown, mass in zip(self._shown, masses, strict=True)]
        r, c = masses[0][kept[0]], masses[1][kept[1]]
        found = decompose(WeightedTable(table[kept[0]][:, kept[1]], r, c, 1 / r, 1 / c, 1.0), self.n_axes)
        rows, columns = (
            _spread(on_axes(principal / np.sqrt(found.axes.values), self.n_axes), shown)
            for principal, shown in zip((found.rows, found.columns), kept, strict=True)
        )
        return rows - masses[0] @ rows, columns - masses[1] @ columns


def _spread(values: Floats, shown: Booleans) -> Floats:
    """Coordinates with zeros for the points outside a subset."""
    spread = np.zeros((len(shown), values.shape[1]))
    spread[shown] = values
    return spread
