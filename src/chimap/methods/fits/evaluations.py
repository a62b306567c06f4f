"""The fit of products by the boxes ticked for them. Its parts are the evaluations."""

import numpy as np
from scipy import sparse

from chimap.algebra.arrays import Floats, Integers, ratio
from chimap.algebra.sparse_products import membership
from chimap.methods.fits.base import Fit, Measure, UnrelatedGroups
from chimap.methods.fits.points import on_axes
from chimap.results.cloud import Cloud
from chimap.tables.evaluations import Evaluations, Profiles

_MOST_CELLS_A_ROW = 4


class EvaluationsFit(Fit):
    def __init__(self, given: Evaluations, rows: Cloud, columns: Cloud) -> None:
        self.given, self.rows = given, {None: given.rows}
        self.clouds, self.placed_by = {"columns": columns, "rows": rows}, {"rows": "columns", "columns": "rows"}

    @property
    def weights(self) -> Floats:
        return self.given.weights

    @property
    def cells_per_replicate(self) -> int:
        return len(self.weights) + len(self.given.names) * len(self.given.boxes)

    def profiles(self, factors: Floats) -> Profiles:
        return self.given.profiles(factors)

    def by_unit(self, units: Integers) -> "Fit | None":
        n_units = int(units.max()) + 1
        is_dense = n_units < len(units) and n_units * len(self.given.names) <= _MOST_CELLS_A_ROW * len(units)
        return _ByPerson(self, units, n_units) if is_dense else None

    def place(self, factors: Floats, refit: bool) -> dict[str, Floats]:
        found = self.profiles(factors)
        r, c = found.masses[..., None], found.mean[..., None]
        if refit:
            left, _, right = np.linalg.svd(found.standardised, full_matrices=False)
            row_scores = on_axes(ratio(left, np.sqrt(r), 0.0), self.n_axes)
            column_scores = on_axes(ratio(right.swapaxes(1, 2), np.sqrt(c), 0.0), self.n_axes)
        else:
            row_scores, column_scores = (
                self.clouds[name].standard_coordinates.to_numpy() for name in ("rows", "columns")
            )
        return {
            "columns": ratio(found.deviations.swapaxes(1, 2) @ (r * row_scores), c),
            "rows": np.where(r > 0, found.deviations @ column_scores, np.nan),
        }

    def measure(self, summary: Measure) -> dict[str, Floats]:
        given = self.given
        return {
            "columns": summary(sparse.csr_array(given.ticks * given.weights[:, None])),
            "rows": summary(membership(given.groups, given.weights * given.sizes).T),
        }

    def null_model(self) -> UnrelatedGroups:
        return UnrelatedGroups(self.given)


class _ByPerson(EvaluationsFit):
    """A batch of replicates is one product with each person's sums."""

    def __init__(self, fit: EvaluationsFit, units: Integers, n_units: int) -> None:
        super().__init__(fit.given, fit.clouds["rows"], fit.clouds["columns"])
        self._sums = fit.given.sums_by(units, n_units)

    @property
    def weights(self) -> Floats:
        return self._sums[..., 0].sum(axis=1)

    def profiles(self, factors: Floats) -> Profiles:
        return Profiles.of(np.tensordot(factors, self._sums, 1))
