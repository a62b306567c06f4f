"""Correspondence analysis of what people tick for each of several products, brands or groups."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from chimap.algebra.arrays import ratio
from chimap.algebra.decomposition import WeightedTable, decompose
from chimap.errors import ChimapError, check_choice
from chimap.methods import artefacts
from chimap.methods.base import Estimator
from chimap.methods.fits.evaluations import EvaluationsFit
from chimap.results.cloud import Cloud
from chimap.results.signs import orientation
from chimap.tables.counts import on_columns
from chimap.tables.evaluations import Evaluations
from chimap.tables.inputs import Data, as_counts, as_frame
from chimap.tables.table import Table


@dataclass(eq=False, repr=False)
class MultiResponseCA(Estimator):
    """Correspondence analysis of products by the boxes ticked for them, as in a brand map or a CATA test.

    A product and a box in the same direction from the origin go together more often than on average. Give
    `permutation_test` and `bootstrap` the person behind each row as `clusters`.

    Parameters
    ----------
    n_components : int or None, default 5
    relative_to : {"evaluations", "ticks"}
        A product's profile is the share of its evaluations that tick each box (Mahieu, Schlich, Visalli and
        Cardot, 2021), or the share of its ticks that go to each. The second is the ordinary CA of the summed
        table, in which being ticked often makes no axis.
    blanks : {"error", "not_asked"}
        With the second, a blank is a box that was not shown, or a rating that was not given: it is outside that
        cell's base.
    handle_unknown : {"error", "ignore"}
        What to do with an unseen or an absent box in new data.

    Attributes
    ----------
    eigenvalues_, explained_inertia_ : arrays of shape (n_axes,)
    total_inertia_ : float
    rows_, columns_ : Cloud
        The products, and the boxes.
    row_profiles_ : DataFrame

    Examples
    --------
    >>> ticks = [[1, 0], [1, 1], [0, 1], [0, 1]]
    >>> MultiResponseCA().fit(ticks, ["tea", "tea", "milk", "milk"]).eigenvalues_.round(3)
    array([0.583])
    """

    default_clouds = ("rows", "columns")

    relative_to: str = "evaluations"
    blanks: str = "error"

    def fit(self, X: Data, y: Data = None, *, sample_weight: Data = None) -> Self:
        """Fit the model.

        Parameters
        ----------
        X : frame or array of 0 and 1, with one row for each evaluation
            A rating is a degree between: 0 at the low end of its scale, and 1 at the high end.
        y : the product that each row is about
        sample_weight : array or Series of shape (n_rows,), optional
        """
        with self._fitting():
            check_choice("relative_to", self.relative_to, ("evaluations", "ticks"))
            check_choice("blanks", self.blanks, ("error", "not_asked"))
            has_blanks = self.blanks == "not_asked"
            self._set_features((as_frame(X) if has_blanks else as_counts(X)).columns)
            self._given = given = Evaluations.read(X, y, sample_weight, self.relative_to == "ticks", has_blanks)
            self._rows = given.rows
            r, profiles, c = given.profiles()
            found = decompose(WeightedTable(profiles, r, c, 1.0, 1 / c, 1.0), self.n_components)
            self._set_axes(found.axes, float(c @ found.column_distances))
            signs = orientation(found.columns * np.sqrt(c)[:, None], given.boxes, self.sides)
            self.columns_ = Cloud(given.boxes, found.columns * signs, self.eigenvalues_, c, found.column_distances)
            self.rows_ = Cloud(given.names, found.rows * signs, self.eigenvalues_, r, found.row_distances)
            self.row_profiles_ = pd.DataFrame(profiles, given.names, given.boxes)
            self.artefacts_ += artefacts.made_by_rare_counts(self.columns_, c / c.sum())
        return self

    def fit_transform(self, X: Data, y: Data = None, *, sample_weight: Data = None, **_: Data) -> Data:
        """Fit, and give the coordinates of every evaluation."""
        return self.fit(X, y, sample_weight=sample_weight).transform(X)

    def project_rows(self, X: Data) -> Cloud:
        """Place evaluations, or the profiles of further products. A product lies at the mean of its evaluations."""
        check_is_fitted(self)
        given, boxes, c = as_counts(X := self._as_rows(X)), self._given.boxes, self.columns_.mass.to_numpy()
        values, absent, unseen = on_columns(Table(given.values, None, self._feature_names(X, given.columns)), boxes)
        self._unknown("lack a box of the fit", absent)
        self._unknown("have ticks in a box that the fit did not see", unseen.difference(self._features))
        profiles = Table(values, given.index, boxes).to_frame().to_numpy(float)
        if self.relative_to == "ticks":
            profiles = ratio(profiles, profiles.sum(axis=1, keepdims=True))
        coordinates = (profiles - c) @ self.columns_.standard_coordinates.to_numpy()
        return Cloud(given.index, coordinates, self.eigenvalues_, None, np.square(profiles - c) @ (1 / c))

    def project_columns(self, X: Data) -> Cloud:
        """Place more boxes, ticked in the evaluations given to `fit`."""
        check_is_fitted(self)
        given, more = self._given, as_counts(self._rows.frame(X, "X")).to_frame()
        r = self.rows_.mass.to_numpy()
        sums = more.mul(given.weights, axis=0).groupby(given.groups).sum().to_numpy()
        shares = ratio(sums / r[:, None], sums.sum(axis=0)) - 1
        coordinates = shares.T @ (self.rows_.standard_coordinates.to_numpy() * r[:, None])
        return Cloud(more.columns, coordinates, self.eigenvalues_, None, r @ np.square(shares))

    def as_fit(self, supplementary: Data = None, *, by_row: bool = False) -> EvaluationsFit:
        if supplementary is not None:
            raise ChimapError("MultiResponseCA has no errors for supplementary boxes. Leave supplementary out.")
        return EvaluationsFit(self._given, self.rows_, self.columns_)

    def row_points(self) -> Cloud:
        raise ChimapError("The rows of MultiResponseCA are products, not respondents. Use project_columns.")
