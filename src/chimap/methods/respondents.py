"""Methods that are the weighted PCA of one table of respondents. Each says only which columns, and their metric."""

import copy
from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from chimap.algebra.arrays import Booleans, Floats, ratio
from chimap.algebra.decomposition import Eigen, eigen_of_covariance, eigen_of_table
from chimap.algebra.moments import Moments, moments
from chimap.errors import collect_warnings
from chimap.methods.fits.answers import AnswersFit
from chimap.methods.fits.base import UnrelatedAnswers
from chimap.methods.summed import SummedEstimator
from chimap.results.cloud import Cloud
from chimap.results.relations import Association, associate
from chimap.results.signs import orientation
from chimap.tables.coding import Coded, Sums, code, numeric_columns, select, usable_columns
from chimap.tables.inputs import Data, as_frame, check_enough_rows
from chimap.tables.layout import Columns, Key, Layout
from chimap.tables.limits import check_dense
from chimap.tables.rows import Rows


@dataclass(frozen=True, eq=False)
class Metric:
    """The table decomposed is (X - mean) x `scale`, and `weights` are those of its columns."""

    scale: Floats
    weights: Floats

    @property
    def root(self) -> Floats:
        return self.scale * np.sqrt(self.weights)

    def standardise(self, covariance: Floats) -> Floats:
        """The symmetric matrix whose eigenvectors are the axes."""
        root = self.root
        matrix = covariance * root[..., :, None]
        matrix *= root[..., None, :]
        return matrix


@dataclass(frozen=True, eq=False)
class Solution:
    """The axes, the total inertia, and each column's inertia in the full space (mass x squared distance)."""

    axes: Eigen
    total: float
    column_inertia: Floats


class RespondentEstimator(SummedEstimator[Coded, Sums]):
    """The duality diagram of a coded table, solved from its means and covariances.

    A method defines `_metric`, and may define `_numbers`, `_choose` and `_decompose`. `_metric` also takes a
    batch of moments, in which a category may be absent.
    """

    _ticks: ClassVar[bool] = False
    _has_shares: ClassVar[bool] = True

    _usable: Columns
    """Every column that the fit knows, active or passive."""
    _active: Columns
    _moments: Moments
    """Of the active columns."""
    _fitted_metric: Metric
    _basis: Cloud
    """The unit vectors of the axes, with the variance of the rows along each."""

    def _numbers(self, frame: pd.DataFrame) -> list[Hashable]:
        """The columns that are quantities; the others are questions."""
        return numeric_columns(frame)

    def _choose(self, sums: Sums, usable: Booleans) -> Booleans:
        """The active columns, among the usable ones."""
        return usable

    def _metric(self, summed: Moments) -> Metric:
        """The scale and the weight of each active column."""
        raise NotImplementedError

    def _decompose(self, matrix: Floats) -> Solution:
        """The axes of the standardised covariances."""
        inertia = matrix.diagonal()
        # A table with few rows has few axes, however wide it is.
        n_axes = self.n_components or int(self._moments.count)
        return Solution(eigen_of_covariance(matrix, n_axes), inertia.sum(), inertia)

    def _column_cloud(self, solution: Solution, association: Association) -> Cloud:
        axes, weights = solution.axes, self._fitted_metric.weights
        values = axes.vectors * np.sqrt(axes.values / weights[:, None])
        # A category that everyone chose is at the origin itself, not a rounding error away.
        values[(association.variance == 0)[:, None] & (np.abs(axes.vectors) < 1e-8)] = 0
        distances = solution.column_inertia / weights
        return Cloud(self._basis.labels, values, axes.values, weights, distances, association.tests())

    def _place_columns(self, more: Coded, association: Association) -> Cloud:
        """Supplementary columns."""
        raise NotImplementedError

    def _add_results(self) -> None:
        """Set the results that only this method has."""

    def _check(self, association: Association) -> None:
        """Say what makes the axes suspect."""

    def _labels(self, columns: Columns) -> pd.Index:
        return columns.labels()

    def _is_passive(self, key: Key) -> bool:
        """Whether a category that the fit did not meet is nevertheless known to add nothing."""
        return False

    def _code(self, X: Data, y: Data, sample_weight: Data, known: Layout | None = None) -> Coded:
        frame = as_frame(X)
        if known is None:
            self._set_features(frame.columns)
        else:
            frame = frame.set_axis(self._feature_names(X, frame.columns), axis=1)
            frame = select(frame, list(known.levels), "Every batch needs the columns of the first.")
        rows = Rows.of(X, frame.index)
        return self._code_frame(frame, rows, rows.weights(sample_weight), known)

    def _code_frame(self, frame: pd.DataFrame, rows: Rows, weights: Floats | None, known: Layout | None) -> Coded:
        numbers = self._numbers(frame) if known is None else known.numbers
        coded = code(frame, numbers, rows=rows, weights=weights, ticks=self._ticks, choosing=known is None)
        return coded.require_finite()

    def _usable_columns(self, sums: Sums) -> Booleans:
        return usable_columns(sums.layout, sums.moments.mean, sums.count)

    def _solve(self, sums: Sums) -> None:
        check_enough_rows(sums.count)
        usable = self._usable_columns(sums)
        self._usable = sums.layout.columns.take(usable)
        active = sums.layout.input_order(self._choose(sums, usable))
        self._active, summed = sums.layout.columns.take(active), sums.moments.take(active)
        if not summed.variance.any():
            self._set_axes(Eigen(np.empty(0), np.empty((0, 0))), 0)
        solution, labels = self._find_axes(summed), self._labels(self._active)
        self._set_axes(solution.axes, solution.total, self._has_shares)
        self.effective_size_ = float(summed.effective_size)
        vectors = solution.axes.vectors
        axes = replace(solution.axes, vectors=vectors * orientation(vectors, labels, self.sides))
        association = self._set_columns(replace(solution, axes=axes), labels)
        self._add_results()
        self._check(association)

    def _find_axes(self, summed: Moments) -> Solution:
        self._moments, self._fitted_metric = summed, self._metric(summed)
        if summed.is_table:
            root = self._fitted_metric.root
            inertia = summed.variance * root**2
            return Solution(eigen_of_table(summed.scatter * root, self.n_components), inertia.sum(), inertia)
        return self._decompose(self._fitted_metric.standardise(summed.covariance))

    def _set_columns(self, solution: Solution, labels: pd.Index) -> Association:
        summed, root, vectors = self._moments, self._fitted_metric.root, solution.axes.vectors
        covariance = summed.covariance_with(root[:, None] * vectors)
        row_variances = np.einsum("j,js,js->s", root, covariance, vectors)
        self._basis = Cloud(labels, vectors, row_variances)
        association = Association(
            self._active, summed.mean, summed.variance, covariance / np.sqrt(row_variances), self.effective_size_
        )
        self.columns_ = self._column_cloud(solution, association)
        return association

    def as_fit(self, supplementary: Data = None, *, by_row: bool = False) -> AnswersFit:
        return AnswersFit(self, self._coded, None, self._supplement(supplementary))

    def _null_model(self) -> UnrelatedAnswers:
        width, places = self._coded.block.width, self._coded.layout.columns.find(self._active)
        loadings = np.zeros((width, len(self.eigenvalues_)))
        loadings[places] = self._fitted_metric.root[:, None] * self._basis.values
        return UnrelatedAnswers(self._coded, np.isin(np.arange(width), places), loadings, self._ticks)

    def _reweighted(self, weights: Floats) -> Self:
        """A copy with the axes and the columns that other weights give. The same columns are active."""
        twin, places = copy.copy(self), self._coded.layout.columns.find(self._active)
        with collect_warnings(), np.errstate(divide="ignore", invalid="ignore"):
            solution = twin._find_axes(moments(self._coded.block, weights).take(places))
            twin.eigenvalues_ = solution.axes.values
            twin._set_columns(solution, self._basis.labels)
        twin.columns_.values[twin._fitted_metric.scale == 0] = np.nan
        return twin

    def _row_scores(self, coded: Coded) -> Floats:
        """The rows, scaled so that a category lies at their mean."""
        return self._project(coded).values

    def _place(self, coded: Coded) -> None:
        self._coded, self._rows = coded, coded.rows
        weights = coded.weights_or_ones()
        self.rows_ = replace(self._project(coded), masses=weights / weights.sum())

    def _project(self, coded: Coded, only: Booleans | bool = True) -> Cloud:
        """Place coded rows, by all the active columns or `only` some. A variable that they lack is at its mean."""
        check_dense((coded.block.n_rows, len(self.eigenvalues_)), "The rows' coordinates", "Ask for fewer axes.")
        present = np.array([name in coded.layout.levels for name in self._active.names])[self._active.variable]
        root, mean = self._fitted_metric.root * (present & only), self._moments.mean
        loadings = root[:, None] * self._basis.values
        places = coded.layout.columns.find(self._active)
        found = places >= 0

        def spread(values: Floats) -> Floats:
            wide = np.zeros((coded.block.width, *values.shape[1:]))
            wide[places[found]] = values[found]
            return wide

        values, distances = coded.block.project(spread(mean), spread(loadings), spread(root**2))
        if not found.all():
            # Categories that none of these rows chose.
            values -= mean[~found] @ loadings[~found]
            distances += np.square(root * mean)[~found].sum()
        return Cloud(coded.rows.index, values, self._basis.eigenvalues, None, distances)

    def project_rows(self, X: Data) -> Cloud:
        """Place new respondents on the axes, as a Cloud of supplementary points.

        Columns are matched by name, and others are left alone. An unseen category or an absent question is
        refused unless `handle_unknown="ignore"`.
        """
        check_is_fitted(self)
        X = self._as_rows(X)
        frame = as_frame(X)
        frame = frame.set_axis(self._feature_names(X, frame.columns), axis=1)
        given, levels = set(frame.columns), self._sums.layout.levels
        needed = self._needed_variables()
        self._unknown("lack a column of the fit", [name for name in needed if name not in given])
        known = Layout({name: levels[name] for name in needed if name in given})
        coded = self._code_frame(select(frame, list(known.levels), ""), Rows.of(X, frame.index), None, known)
        columns = coded.layout.columns
        strange = (self._usable.find(columns) < 0) & ~columns.is_number
        if strange.any():
            held = set(self._coded.chosen().keys) if hasattr(self, "_coded") else set()
            new = set(columns.take(strange).keys) - held
            unseen = [key for key in coded.chosen().keys if key in new and not self._is_passive(key)]
            self._unknown("have a category that the fit did not see", unseen)
        return self._project(coded)

    def _needed_variables(self) -> list[Hashable]:
        return self._active.names

    def project_columns(self, X: Data) -> Cloud:
        """Place more columns, on the rows given to `fit`, as a Cloud of supplementary points.

        Numeric columns are numbers, with `correlations`; the others are questions, whose categories have `v_test`.
        """
        more = self._code_more(X)
        return self._place_columns(more, associate(more, self.rows_))

    def _centroid_distances(self, more: Coded, columns: Columns) -> Floats:
        """For supplementary categories, the squared distance of their respondents' centroid in the full space."""
        fitted = self._coded
        levels = {("active", name): levels for name, levels in fitted.layout.levels.items()}
        layout = Layout(levels | {("more", name): more.layout.levels[name] for name in more.layout.questions})
        block = replace(
            fitted.block, codes=fitted.block.codes + more.block.codes, levels=fitted.block.levels + more.block.levels
        )
        summed = Coded(fitted.rows, layout, block, fitted.weights).sums().moments
        active, extra = (
            layout.columns.find(Columns(tuple(((side, name), level) for name, level in part.keys)))
            for side, part in (("active", self._active), ("more", columns))
        )
        distances = centroid_distances(
            summed.covariance[np.ix_(extra, active)], summed.mean[extra], self._fitted_metric
        )
        return np.where(extra >= 0, distances, np.nan)


def centroid_distances(covariance: Floats, shares: Floats, metric: Metric) -> Floats:
    """Squared distances of categories' centroids, from their covariances with the active columns."""
    return ratio(covariance**2 @ metric.root**2, shares**2)
