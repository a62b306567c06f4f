"""The fit of a method that analyses one table of respondents."""

from functools import cached_property
from typing import Protocol

import numpy as np

from chimap.algebra.arrays import Booleans, Floats
from chimap.methods.fits.base import SUPPLEMENTARY, Fit, Measure, UnrelatedAnswers
from chimap.methods.fits.points import ColumnPoints, on_axes
from chimap.results.cloud import Cloud
from chimap.tables.coding import Coded


class Solved(Protocol):
    """An estimator, as far as it is solved from its sums."""

    columns_: Cloud

    def _row_scores(self, coded: Coded) -> Floats: ...

    def _reweighted(self, weights: Floats) -> "Solved": ...

    def _null_model(self) -> UnrelatedAnswers: ...


class AnswersFit(Fit):
    """The parts are the whole `sample`, also where only its `members` are mapped."""

    def __init__(
        self, model: Solved, sample: Coded, members: Booleans | None, supplementary: tuple[Cloud, Coded] | None
    ) -> None:
        self.model, self.sample, self.members, self.rows = model, sample, members, {None: sample.rows}
        shown = {"columns": (model.columns_, sample)} | ({SUPPLEMENTARY: supplementary} if supplementary else {})
        self.clouds, self.placed_by = {name: cloud for name, (cloud, _) in shown.items()}, {"columns": "columns"}
        self.points = {name: ColumnPoints.of(coded, cloud) for name, (cloud, coded) in shown.items()}

    @cached_property
    def weights(self) -> Floats:
        return self.sample.weights_or_ones()

    @property
    def cells_per_replicate(self) -> int:
        return max(self.sample.block.n_rows, 2 * self.sample.block.width) * (self.n_axes + 1)

    @cached_property
    def _scores(self) -> Floats:
        return self.model._row_scores(self.sample)

    def place(self, factors: Floats, refit: bool) -> dict[str, Floats]:
        weights = factors * self.weights
        if not refit:
            return {name: points.place(weights, self._scores, self.members) for name, points in self.points.items()}
        columns, scores = [], []
        for twin in map(self.model._reweighted, weights):
            columns.append(on_axes(twin.columns_.values, self.n_axes))
            if SUPPLEMENTARY in self.points:
                scores.append(on_axes(twin._row_scores(self.sample), self.n_axes))
        placed = {"columns": np.array(columns)}
        if scores:
            placed[SUPPLEMENTARY] = self.points[SUPPLEMENTARY].place(weights, np.array(scores), self.members)
        return placed

    def measure(self, summary: Measure) -> dict[str, Floats]:
        weights = self.weights if self.members is None else self.weights * self.members
        return {name: points.measure(summary, weights) for name, points in self.points.items()}

    def null_model(self) -> UnrelatedAnswers:
        return self.model._null_model()
