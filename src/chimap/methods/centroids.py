"""What PCA, FAMD and MFA share: numbers lie at their covariances, and categories at their centroids."""

from dataclasses import replace

import numpy as np

from chimap.algebra.arrays import Booleans, Floats, ratio
from chimap.algebra.moments import Moments
from chimap.errors import listing, set_aside
from chimap.methods import artefacts
from chimap.methods.respondents import Metric, RespondentEstimator, Solution, centroid_distances
from chimap.results.cloud import Cloud
from chimap.results.relations import Association
from chimap.tables.answers import MISSING
from chimap.tables.coding import Coded, Sums


class CentroidEstimator(RespondentEstimator):
    """The PCA of numbers, scaled or not, beside categories coded as (z - f)/√f."""

    def _scales_numbers(self) -> Booleans | bool:
        """Whether numbers are brought to unit variance: for all, or for each active column."""
        return True

    def _choose(self, sums: Sums, usable: Booleans) -> Booleans:
        columns = sums.layout.columns
        constant = usable & (columns.sum_by_variable(sums.moments.variance) == 0)[columns.variable]
        if constant.any():
            set_aside(f"{listing(columns.take(constant).names)}: the same for every active respondent.")
        return usable & ~constant

    def _metric(self, summed: Moments) -> Metric:
        is_number = self._active.is_number
        spread = np.where(self._scales_numbers(), np.sqrt(summed.variance), 1)
        return Metric(ratio(1.0, np.where(is_number, spread, summed.mean), 0.0), np.where(is_number, 1, summed.mean))

    def _cloud(self, association: Association, scale: Floats, category_distances: Floats) -> Cloud:
        is_number = association.columns.is_number
        values = association.covariance * scale[:, None]
        values[~is_number] *= np.sqrt(self.eigenvalues_)
        distances = np.where(is_number, association.variance * scale**2, category_distances)
        return Cloud(association.columns.labels(), values, self.eigenvalues_, None, distances, association.tests())

    def _column_cloud(self, solution: Solution, association: Association) -> Cloud:
        metric = self._fitted_metric
        distances: Floats = np.zeros(len(association.mean))
        if not self._active.is_number.all():
            distances = centroid_distances(self._moments.covariance, association.mean, metric)
        cloud = self._cloud(association, metric.scale, distances)
        return replace(cloud, masses=metric.weights, given=cloud.given | {"contributions": solution.axes.vectors**2})

    def _place_columns(self, more: Coded, association: Association) -> Cloud:
        columns = association.columns
        spread = np.sqrt(association.variance) if np.any(self._scales_numbers()) else 1
        scale = ratio(1.0, np.where(columns.is_number, spread, association.mean))
        distances = np.zeros(len(scale)) if columns.is_number.all() else self._centroid_distances(more, columns)
        return self._cloud(association, scale, distances)

    def _check(self, association: Association) -> None:
        contributions = self._basis.values**2
        rare = ~self._active.is_number & (self._moments.mean < artefacts.RARE_CATEGORY)
        self.artefacts_ += artefacts.made_by_blanks(contributions, self._active.has_level(MISSING))
        self.artefacts_ += artefacts.made_by_rare_points(contributions, rare, self._basis.labels)
