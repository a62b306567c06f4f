"""The fit of a crosstab whose respondents are known, so that they can be drawn again as they were sampled."""

import pandas as pd
from scipy import sparse

from chimap.algebra.arrays import Floats
from chimap.methods.fits.base import Fit, Measure, NullModel
from chimap.methods.fits.counts import CountsFit


class CrossedFit(Fit):
    """The parts are respondents. `rows` and `columns` are their ticks, under the labels of the fitted table."""

    def __init__(self, cells: CountsFit, rows: pd.DataFrame, columns: pd.DataFrame, weights: Floats) -> None:
        self._cells, self._weights = cells, weights
        self.clouds, self.placed_by, self.rows = cells.clouds, cells.placed_by, cells.rows
        table, parts = cells.table.counts, cells.parts
        in_row = sparse.csr_array(rows[table.index].to_numpy()) @ parts.to_rows
        in_column = sparse.csr_array(columns[table.columns].to_numpy()) @ (parts.active > 0).T
        in_cell = sparse.diags_array(weights) @ in_row.multiply(in_column)
        # Each respondent's share of each cell.
        self._shares = in_cell @ sparse.diags_array(1 / in_cell.sum(axis=0))

    @property
    def weights(self) -> Floats:
        return self._weights

    @property
    def cells_per_replicate(self) -> int:
        return max(len(self._weights), self._cells.cells_per_replicate)

    def place(self, factors: Floats, refit: bool) -> dict[str, Floats]:
        return self._cells.place(factors @ self._shares, refit)

    def measure(self, summary: Measure) -> dict[str, Floats]:
        return self._cells.measure(lambda support: summary(self._shares @ support))

    def null_model(self) -> NullModel:
        return self._cells.null_model()
