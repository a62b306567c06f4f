"""Correspondence analysis of a table of counts."""

from collections.abc import Hashable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from chimap.algebra.arrays import Booleans, Floats, ratio
from chimap.algebra.decomposition import WeightedTable, decompose
from chimap.errors import ChimapError, check_choice, warn
from chimap.methods import artefacts
from chimap.methods.base import Estimator
from chimap.methods.fits.counts import CountsFit, Side
from chimap.results.cloud import Cloud, concatenate, pairwise_distances
from chimap.results.relations import associate
from chimap.results.signs import orientation
from chimap.tables.blocks import warn_if_disconnected
from chimap.tables.coding import code, numeric_columns
from chimap.tables.contingency import Contingency
from chimap.tables.counts import keep, named, on_columns, row_sums, warn_empty
from chimap.tables.inputs import Data, as_counts
from chimap.tables.limits import check_dense
from chimap.tables.table import Table


@dataclass(eq=False, repr=False)
class CA(Estimator):
    """Correspondence analysis of a dense or sparse table of counts.

    Rows with similar profiles lie close together, and so do columns. A row and a column in the same direction from
    the origin go together more often than chance; the distance between the two means nothing.

    Parameters
    ----------
    n_components : int or None, default 5
        The number of axes; None keeps all.
    subset_rows, subset_columns : list of labels, optional
        Subset CA: map only these, with the margins of the whole table.
    n : float, optional
        The effective number of respondents behind weighted counts or percentages. Their test needs it.
    handle_unknown : {"error", "ignore"}
        What to do with an unseen or an absent column in new data.

    Attributes
    ----------
    eigenvalues_, explained_inertia_ : arrays of shape (n_axes,)
    total_inertia_ : float
    rows_, columns_ : Cloud
    row_profiles_, column_profiles_ : DataFrame
        Both are laid out like the table: the first sums to 1 along each row, the second down each column.
    chi2_, p_value_ : float
        Pearson's test of independence in the whole table.

    Examples
    --------
    >>> model = CA().fit([[30, 10], [10, 30]])
    >>> model.eigenvalues_.round(3), round(model.chi2_, 3)
    (array([0.25]), 20.0)
    """

    default_clouds = ("rows", "columns")

    subset_rows: Sequence[Hashable] | None = None
    subset_columns: Sequence[Hashable] | None = None
    _: KW_ONLY
    n: float | None = None

    def fit(self, X: Data, y: Data = None, *, sample_weight: Data = None) -> Self:
        """Fit the model.

        Parameters
        ----------
        X : frame, array, SciPy sparse matrix or Table of counts
            Empty rows and columns are set aside, and so are totals.
        y : ignored
        sample_weight : array or Series of shape (n_rows,), optional
            Sampling weights of the rows. A zero makes the row passive.
        """
        with self._fitting():
            given = as_counts(X)
            self._set_features(given.columns)
            self._table = whole = Contingency.read(X, given, sample_weight, self.n)
            self._shown_rows = named(given.index, self.subset_rows, "subset_rows")[whole.row_positions]
            self._shown_columns = named(given.columns, self.subset_columns, "subset_columns")[whole.column_positions]
            self._rows = whole.rows if self._shown_rows.all() else whole.rows.take(self._shown_rows)
            self._decompose(whole, self._shown_rows & (whole.row_masses > 0), self._shown_columns)
            if self.eigenvalues_[0] > 1 - 1e-9:
                active = keep(whole.counts, whole.row_masses > 0, whole.column_masses > 0)
                warn_if_disconnected(active.values, active.columns, active.index)
            for cloud in (self.rows_, self.columns_):
                self.artefacts_ += artefacts.made_by_rare_counts(cloud, cloud.mass.to_numpy())
        return self

    def _decompose(self, whole: Contingency, rows: Booleans, columns: Booleans) -> None:
        if not (rows.any() and columns.any()):
            raise ChimapError("The subset holds no active row or no active column. Name some that have counts.")
        counts, r, c = keep(whole.counts, rows, columns), whole.row_masses[rows], whole.column_masses[columns]
        n_axes = min(self.n_components or len(r), len(r), len(c))
        check_dense((max(len(r), len(c)), n_axes), "The coordinates", "Ask for fewer axes.")
        found = decompose(WeightedTable(counts.values, r, c, 1 / whole.row_sums[rows], 1 / c, 1.0), self.n_components)
        self._set_axes(found.axes, float(c @ found.column_distances))
        signs = orientation(found.columns * np.sqrt(c)[:, None], counts.columns, self.sides)
        self.columns_ = Cloud(counts.columns, found.columns * signs, self.eigenvalues_, c, found.column_distances)
        self.rows_ = Cloud(counts.index, found.rows * signs, self.eigenvalues_, r, found.row_distances)
        if rows.sum() < self._shown_rows.sum():
            with_passive = self._place_rows(whole.counts.take(self._shown_rows))
            self.rows_ = replace(with_passive, masses=whole.row_masses[self._shown_rows])

    def _place(self, counts: Table, onto: Cloud, shown: Booleans, what: str) -> Cloud:
        """The transition formula: place the rows of `counts` among the points `onto`, which are its `shown` columns."""
        totals, active = row_sums(counts.values), onto.mass.to_numpy() > 0
        warn_empty(counts.index[totals == 0], what, "with no counts, whose coordinates are undefined")
        values = counts.values if shown.all() and active.all() else counts.values[:, np.flatnonzero(shown)[active]]
        masses = onto.mass.to_numpy()[active]
        table = WeightedTable(values, np.zeros(len(totals)), masses, ratio(1.0, totals), 1 / masses, 1.0)
        coordinates = table.project(onto.values[active] / np.sqrt(self.eigenvalues_))
        return Cloud(counts.index, coordinates, self.eigenvalues_, None, table.squared_distances()[0])

    def _place_rows(self, counts: Table) -> Cloud:
        return self._place(counts, self.columns_, self._shown_columns, "row")

    def project_rows(self, X: Data) -> Cloud:
        """Place new rows of counts, on the columns of the fit, as a Cloud of supplementary points."""
        check_is_fitted(self)
        X = self._as_rows(X)
        given, columns = as_counts(X), self._table.counts.columns
        values, absent, unseen = on_columns(Table(given.values, None, self._feature_names(X, given.columns)), columns)
        self._unknown("lack a column of the fit", absent)
        self._unknown("have counts in a column that the fit did not see", unseen.difference(self._table.set_aside))
        return self._place_rows(Table(values, given.index, columns))

    def project_columns(self, X: Data) -> Cloud:
        """Place more columns, on the rows given to `fit`, as a Cloud of supplementary points.

        Numeric columns are counts. Any other groups the rows, and each group lies at the centroid of its rows.
        """
        check_is_fitted(self)
        counts, groups = self._counts_and_groups(X)
        clouds = [] if counts is None else [self._place_counts(counts)]
        return concatenate(clouds + ([] if groups is None else [self._place_groups(groups)]))

    def as_fit(self, supplementary: Data = None, *, by_row: bool = False) -> CountsFit:
        fit = CountsFit(
            self._table, Side(self.rows_, self._shown_rows), Side(self.columns_, self._shown_columns), by_row
        )
        if supplementary is not None:
            fit.supplement(self.project_columns(supplementary), *self._counts_and_groups(supplementary))
        return fit

    def _counts_and_groups(self, X: Data) -> tuple[Table | None, pd.DataFrame | None]:
        rows = self._table.rows
        if isinstance(X, Table) or sparse.issparse(X):
            counts = as_counts(X)
            return counts.take(np.arange(len(counts))[rows.positions(X, len(counts), "X")]), None
        frame = rows.frame(X, "X")
        counted = frame.columns.isin(numeric_columns(frame))
        return as_counts(frame.loc[:, counted]) if counted.any() else None, None if counted.all() else frame.loc[
            :, ~counted
        ]

    def _place_counts(self, counts: Table) -> Cloud:
        weighted = Table(sparse.diags_array(self._table.weights) @ counts.values, None, counts.columns)
        return self._place(weighted.transpose(), self.rows_, self._shown_rows, "column")

    def _place_groups(self, groups: pd.DataFrame) -> Cloud:
        whole, coded = self._table, code(groups)
        association = associate(coded.take(self._shown_rows), self.rows_, int(np.count_nonzero(self.rows_.mass)))
        sums = coded.block.category_sums(whole.counts.values, whole.weights * self._shown_rows)
        profiles = Table(sums[coded.layout.columns.find(association.columns)], association.columns.labels())
        return replace(self._place_rows(profiles), given=association.tests())

    @property
    def row_profiles_(self) -> pd.DataFrame:
        """Each row as shares of its total."""
        check_is_fitted(self)
        return self._table.counts.to_frame().div(self._table.row_sums, axis=0)

    @property
    def column_profiles_(self) -> pd.DataFrame:
        """Each column as shares of its total."""
        return self.row_profiles_.mul(self._table.row_masses, axis=0).div(self._table.column_masses)

    def profile_distances(self, side: str = "rows", squared: bool = False) -> pd.DataFrame:
        """The chi-squared distances between the profiles of the "rows" or the "columns", whatever axes are kept."""
        check_choice("side", side, ("rows", "columns"))
        profiles = self.row_profiles_ if side == "rows" else self.column_profiles_.T
        masses = self._table.column_masses if side == "rows" else self._table.row_masses
        return pairwise_distances(ratio(profiles.to_numpy(), np.sqrt(masses), 0.0), profiles.index, squared)

    @property
    def effective_size_(self) -> float:
        """The effective number of respondents; NaN if the cells are not counts of them and `n` was not given."""
        check_is_fitted(self)
        return self._table.size()

    @property
    def chi2_(self) -> float:
        """Pearson's statistic: the whole table's inertia times the effective number of respondents."""
        if np.isnan(size := self.effective_size_):
            warn("These are not counts of respondents, so there is no test. For weighted counts, give CA(n=...).")
        is_whole = self._shown_rows.all() and self._shown_columns.all()
        return size * (self.total_inertia_ if is_whole else self._table.inertia())

    @property
    def p_value_(self) -> float:
        """The chance of a statistic this large if rows and columns were independent."""
        from scipy.special import chdtrc

        chi2 = self.chi2_
        return float(chdtrc(self._table.degrees_of_freedom, chi2))

    def reconstruct(self, n_axes: int | None = None) -> pd.DataFrame:
        """The counts that the first axes imply: with 0 those of independence, and by default all the axes kept."""
        rows, columns = self.rows_, self.columns_
        n_axes = len(self.eigenvalues_) if n_axes is None else n_axes
        if n_axes:
            columns.positions((n_axes,))
        check_dense((len(rows), len(columns)), "The reconstructed table")
        standard: Floats = (columns.values / np.sqrt(self.eigenvalues_))[:, :n_axes]
        expected = np.outer(self._table.row_sums[self._shown_rows], columns.mass)
        return pd.DataFrame(expected * (1 + rows.values[:, :n_axes] @ standard.T), rows.labels, columns.labels)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags
