"""Class-specific MCA."""

import copy
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from chimap.algebra.arrays import Booleans, Floats
from chimap.algebra.moments import Moments
from chimap.errors import ChimapError
from chimap.methods.categories import Category, CategoryEstimator, named_categories
from chimap.methods.fits.answers import AnswersFit
from chimap.methods.respondents import Metric
from chimap.methods.summed import whole_tables_only
from chimap.results.cloud import Cloud
from chimap.results.relations import associate
from chimap.tables.coding import Coded, Sums, code, numeric_columns
from chimap.tables.inputs import Data
from chimap.tables.layout import Layout


@dataclass(eq=False, repr=False)
class ClassSpecificMCA(CategoryEstimator):
    """The axes of one class of respondents, with the distances of the whole sample's MCA.

    Parameters
    ----------
    n_components : int or None, default 5
        The number of axes; None keeps all.
    exclude : list of (question, category), optional
        Passive categories.
    handle_unknown : {"error", "ignore"}
        What to do with an unseen category or an absent question in new data.

    Attributes
    ----------
    eigenvalues_, explained_inertia_ : arrays of shape (n_axes,)
    total_inertia_ : float
    rows_, columns_ : Cloud
        The rows are the members only.
    """

    partial_fit = whole_tables_only

    exclude: Iterable[Category] | None = None

    def fit(self, X: Data, y: Data = None, *, sample_weight: Data = None) -> Self:
        """Fit on the whole sample's answers `X`; `y` is True for the members of the class."""
        return super().fit(X, y, sample_weight=sample_weight)

    def _code(self, X: Data, y: Data, sample_weight: Data, known: Layout | None = None) -> Coded:
        whole = super()._code(X, y, sample_weight, known)
        members = np.array([np.nan]) if y is None else whole.rows.vector(y, "members")
        if not np.isin(members, (0, 1)).all():
            raise ChimapError(
                "ClassSpecificMCA requires y to be passed: members, True or False for every respondent. "
                "Write a condition, such as answers['age'] == '18-24'."
            )
        self._sample, self._members, self._whole = whole, members == 1, whole.sums()
        return whole.take(self._members)

    def _usable_columns(self, sums: Sums) -> Booleans:
        return super()._usable_columns(self._whole)

    def _choose(self, sums: Sums, usable: Booleans) -> Booleans:
        return usable & ~named_categories(sums.layout.columns, self.exclude, "exclude")

    def _metric(self, summed: Moments) -> Metric:
        return super()._metric(self._whole.moments.take(self._whole.layout.columns.find(self._active)))

    def _may_be_disconnected(self) -> bool:
        return True

    def _reweighted(self, weights: Floats) -> Self:
        twin = copy.copy(self)
        twin._whole = replace(self._sample, weights=weights).sums()
        return super(ClassSpecificMCA, twin)._reweighted(weights[self._members])

    def as_fit(self, supplementary: Data = None, *, by_row: bool = False) -> AnswersFit:
        more = None if supplementary is None else (self.project_columns(supplementary), self._code_whole(supplementary))
        return AnswersFit(self, self._sample, self._members, more)

    def _code_whole(self, X: Data) -> Coded:
        frame = self._sample.rows.frame(X, "X")
        return code(frame, numeric_columns(frame))

    def project_columns(self, X: Data) -> Cloud:
        """Place more columns, given for the whole sample, as a Cloud of supplementary points."""
        members, whole, weights = self.row_points(), self._code_whole(X), self._sample.weights_or_ones()
        association = associate(whole.take(self._members), members)
        shares = np.zeros(whole.block.width)
        sums = whole.block.category_sums(np.ones((len(weights), 1)), weights / weights.sum())
        shares[: whole.block.n_indicators] = sums[:, 0]
        return self._place_categories(association, shares[whole.layout.columns.find(association.columns)])
