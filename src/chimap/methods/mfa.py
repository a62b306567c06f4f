"""Multiple factor analysis."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Booleans, Floats
from chimap.algebra.moments import Moments
from chimap.methods.centroids import CentroidEstimator
from chimap.methods.respondents import Metric
from chimap.methods.summed import whole_tables_only
from chimap.results.cloud import Cloud
from chimap.results.groups import balance, compare_groups, first_eigenvalues, name_first_eigenvalues
from chimap.tables.coding import Coded
from chimap.tables.grouping import Grouping
from chimap.tables.layout import Layout
from chimap.tables.rows import Rows


@dataclass(eq=False, repr=False)
class MFA(CentroidEstimator):
    """Multiple factor analysis: groups of columns, each weighted so that its largest axial inertia is 1.

    Parameters
    ----------
    n_components : int or None, default 5
        The number of axes; None keeps all.
    groups : dict, optional
        The columns of each group. By default, the first level of two-level column names.
    group_types : dict, optional
        For each group "scaled", "centred", "categorical" or "frequency". By default numeric columns are scaled,
        and the others are questions.
    handle_unknown : {"error", "ignore"}
        What to do with an unseen category or an absent column in new data.

    Attributes
    ----------
    eigenvalues_, explained_inertia_ : arrays of shape (n_axes,)
    total_inertia_ : float
    rows_, columns_, groups_ : Cloud
    partial_rows_ : dict of Cloud
        The rows as each group sees them. Their mean is `rows_`.
    first_eigenvalues_ : Series
    lg_, rv_ : DataFrame
        How much structure two groups share, and the same from 0 to 1. The global analysis is last.
    """

    partial_fit = whole_tables_only

    groups: Mapping[Any, Sequence[Hashable]] | None = None
    group_types: Mapping[Any, str] | None = None

    def _numbers(self, frame: pd.DataFrame) -> list[Hashable]:
        return self._grouping.numbers

    def _code_frame(self, frame: pd.DataFrame, rows: Rows, weights: Floats | None, known: Layout | None) -> Coded:
        if known is None:
            self._grouping = Grouping.read(frame, self.groups, self.group_types, weights)
            frame, rows, weights = self._grouping.active_rows(frame, rows, weights)
        return super()._code_frame(self._grouping.recode(frame), rows, weights, known)

    def _needed_variables(self) -> list[Hashable]:
        return list(dict.fromkeys([*self._active.names, *self._grouping.margins]))

    def _scales_numbers(self) -> Booleans:
        return np.array([self._grouping.is_scaled(name) for name, _ in self._active.keys])

    def _members(self) -> Floats:
        """Groups by active columns: 1 where the column is in the group."""
        group_of = [self._grouping.group_of[name] for name, _ in self._active.keys]
        return np.array([[of_column == group for of_column in group_of] for group in self._grouping.types], dtype=float)

    def _unbalanced(self, summed: Moments) -> tuple[Metric, Floats]:
        """Each group's metric in its own analysis, and its first eigenvalue there."""
        metric = super()._metric(summed)
        metric = replace(metric, weights=metric.weights * self._grouping.weights(self._active))
        matrix = metric.standardise(summed.covariance)
        return metric, first_eigenvalues([matrix[..., members, :][..., members] for members in self._members() > 0])

    def _metric(self, summed: Moments) -> Metric:
        metric, first = self._unbalanced(summed)
        return replace(metric, weights=metric.weights * (balance(first) @ self._members()))

    def _add_results(self) -> None:
        names, members = list(self._grouping.types), self._members()
        self.first_eigenvalues_ = name_first_eigenvalues(names, self._unbalanced(self._moments)[1])
        links = members @ self._fitted_metric.standardise(self._moments.covariance) ** 2 @ members.T
        inertias = members @ self._basis.values**2 * self.eigenvalues_
        self.groups_, self.lg_, self.rv_ = compare_groups(names, links, inertias, self.eigenvalues_)

    @property
    def partial_rows_(self) -> dict[Hashable, Cloud]:
        """The rows as each group sees them, computed when read."""
        names = self.groups_.labels
        parts = {
            name: self._project(self._coded, members) for name, members in zip(names, self._members() > 0, strict=True)
        }
        return {
            name: replace(part, values=part.values * len(parts), squared_distances=None) for name, part in parts.items()
        }
