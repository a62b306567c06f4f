"""What every estimator does once it is fitted."""

import copy
from collections.abc import Collection, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from chimap.algebra.arrays import Floats
from chimap.algebra.decomposition import Eigen
from chimap.algebra.parallel import serial_blas
from chimap.errors import ChimapError, Note, Topic, check_choice, collect_warnings, listing, warn
from chimap.methods.artefacts import Artefact
from chimap.methods.display import Plots
from chimap.methods.fits.base import Fit
from chimap.results.cloud import Cloud
from chimap.results.relations import Relations, associate
from chimap.results.scalings import scale_cloud
from chimap.results.signs import Sides
from chimap.results.summary import Summary, summarise
from chimap.tables.coding import Coded, code, numeric_columns
from chimap.tables.inputs import Data, has_column_names
from chimap.tables.limits import check_count
from chimap.tables.partitions import is_partitioned, map_rows
from chimap.tables.rows import Rows

CLOUDS = ("rows", "columns", "words", "variables", "respondents", "category_centroids", "samples", "groups")


@dataclass(eq=False, repr=False)
class CommonSettings:
    """What every estimator takes. One that takes more is a dataclass too."""

    n_components: int | None = 5
    handle_unknown: str = field(default="error", kw_only=True)


class Estimator(CommonSettings, Plots, TransformerMixin, BaseEstimator):
    """The scikit-learn contract, and all that follows from a model's clouds."""

    default_clouds: ClassVar[tuple[str, ...]] = ("columns",)
    """What a map and a summary show."""
    anchor_cloud: ClassVar[str] = "columns"
    """The points that define the axes: they fix the signs, and two maps are aligned on them."""
    row_cloud: ClassVar[str] = "rows"
    _scaled_clouds: ClassVar[tuple[str, str]] = ("rows", "columns")

    sides: Sides = ()
    """Set before a fit, it keeps the axes pointing as those of an earlier one did."""
    eigenvalues_: Floats
    total_inertia_: float
    warnings_: list[Note]
    artefacts_: list[Artefact]
    _rows: Rows

    @property
    def clouds_(self) -> dict[str, Cloud]:
        """The model's clouds, by name."""
        check_is_fitted(self)
        return {name: cloud for name in CLOUDS if len(cloud := getattr(self, f"{name}_", ()))}  # type: ignore[misc]

    def project_rows(self, X: Data) -> Cloud:
        """Place new rows on the axes, as a Cloud of supplementary points. `X` is laid out as it was for `fit`."""
        raise NotImplementedError

    def project_columns(self, X: Data) -> Cloud:
        """Place more columns, on the rows given to `fit`, as a Cloud of supplementary points."""
        raise NotImplementedError

    def as_fit(self, supplementary: Data = None, *, by_row: bool = False) -> Fit:
        """All that `permutation_test` and `bootstrap` know of a method.

        `supplementary` is as for `project_columns`. With `by_row`, the rows of a table of counts are its respondents.
        """
        raise NotImplementedError

    def transform(self, X: Data) -> Any:
        """The principal coordinates of new rows: an array of shape (n_rows, n_axes), or lazy for a Dask input."""
        check_is_fitted(self)
        if not is_partitioned(X):
            with serial_blas():
                return self.project_rows(X).values
        empty = pd.DataFrame(columns=self.get_feature_names_out(), dtype=float)
        if isinstance(X, dict):
            return {name: map_rows(partial(self._transform_part, name), rows, empty) for name, rows in X.items()}
        return map_rows(partial(self._transform_part, None), X, empty)

    def _transform_part(self, sample: Hashable, part: pd.DataFrame) -> pd.DataFrame:
        cloud = self.project_rows(part if sample is None else {sample: part})
        return pd.DataFrame(cloud.values, part.index, self.get_feature_names_out())

    def fit_transform(self, X: Data, y: Data = None, *, sample_weight: Data = None, **fit_options: Any) -> Any:
        """Fit, and give the coordinates of every row of `X`."""
        self.fit(X, y, sample_weight=sample_weight, **fit_options)
        rows = getattr(self, f"{self.row_cloud}_", None)
        if rows is not None and not isinstance(X, dict) and len(rows) == len(self._rows.given):
            return rows.values.copy()
        # The fit has already named what it set aside.
        lenient = copy.copy(self).set_params(handle_unknown="ignore")
        with collect_warnings():
            return lenient.transform(X)

    def get_feature_names_out(self, input_features: Data = None) -> NDArray[np.object_]:
        """The names of the columns of `transform`: "axis1", "axis2", ..."""
        check_is_fitted(self)
        return np.array([f"axis{axis + 1}" for axis in range(len(self.eigenvalues_))], dtype=object)

    def relate(self, X: Data) -> Relations:
        """Relate more columns, on the rows given to `fit`, to the axes.

        Returns `.eta2` of the questions and `.correlations` of the numeric columns, each variables by axes.
        """
        return associate(self._code_more(X), self.row_points()).relations()

    def scaled(self, name: str) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The rows' and the columns' positions under a map scaling; in the GALT methods, words' and variables'.

        Parameters
        ----------
        name : str
            "symmetric", "rowprincipal", "colprincipal", "symbiplot", "rowgab", "colgab", "rowgreen" or "colgreen".
        """
        rows, columns = (getattr(self, f"{cloud}_") for cloud in self._scaled_clouds)
        return scale_cloud(rows, name, 0), scale_cloud(columns, name, 1)

    def flip(self, *axes: int) -> Self:
        """A copy of the model with some axes reversed, in its clouds and in all that it projects."""
        signs = np.ones(len(self.eigenvalues_))
        signs[self.clouds_[self.anchor_cloud].positions(axes)] = -1
        flipped = copy.copy(self)
        for name, value in vars(self).items():
            if isinstance(value, Cloud):
                setattr(flipped, name, value.flipped(signs))
            elif isinstance(value, dict) and all(isinstance(cloud, Cloud) for cloud in value.values()):
                setattr(flipped, name, {key: cloud.flipped(signs) for key, cloud in value.items()})
        return flipped

    def summary(self) -> Summary:
        """The inertias, the points that make the first plane, and the warnings, as readable text."""
        check_is_fitted(self)
        return summarise(self)

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_() if self.__sklearn_is_fitted__() else super()._repr_html_()

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return {"text/plain": repr(self), "text/html": self._repr_html_()}

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "eigenvalues_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64"]
        return tags

    @contextmanager
    def _fitting(self, fresh: bool = True) -> Iterator[None]:
        """Check the common settings, and record the warnings. A fit that fails leaves the model unfitted."""
        if self.n_components is not None:
            check_count("n_components", self.n_components)
        check_choice("handle_unknown", self.handle_unknown, ("error", "ignore"))
        if fresh:
            self._forget()
        self.artefacts_ = []
        with collect_warnings() as notes, serial_blas():
            try:
                yield
            except BaseException as error:
                self._forget()
                if isinstance(error, ChimapError) and notes:
                    # What was set aside is often why nothing is left.
                    error.args = (" ".join([str(error), *notes[:3]]),)
                raise
            for artefact in self.artefacts_:
                warn(Note(artefact.message, Topic.ARTEFACT))
        self.warnings_ = notes
        for note in notes:
            warn(note)

    def _forget(self) -> None:
        for name in [name for name in vars(self) if name.endswith("_") and not name.startswith("_")]:
            delattr(self, name)

    def _set_axes(self, axes: Eigen, total: float, shares: bool = True) -> None:
        if not len(axes.values):
            raise ChimapError(
                "There is no axis: the table shows exact independence, or nothing in it varies. "
                "Check that the right columns were given."
            )
        if tied := axes.tied_axes():
            warn(
                f"Axis {', '.join(map(str, tied[:8]))} has the same eigenvalue as the next. Equal eigenvalues leave "
                "their axes free to rotate: read those axes together, not one by one."
            )
        self.eigenvalues_, self.total_inertia_ = axes.values, float(total)
        if shares:
            self.explained_inertia_ = axes.values / total

    def _set_features(self, columns: pd.Index) -> None:
        self._features = columns
        self.n_features_in_ = len(columns)
        if columns.inferred_type == "string":
            self.feature_names_in_ = columns.to_numpy(object)

    def _feature_names(self, X: Data, columns: pd.Index, fitted: pd.Index | None = None) -> pd.Index:
        """The names of new data's columns. Those of an array are the fitted ones, in order."""
        fitted = self._features if fitted is None else fitted
        if has_column_names(X) and not (isinstance(fitted, pd.RangeIndex) and columns.dtype.kind != "i"):
            return columns
        if len(columns) != len(fitted):
            raise ChimapError(
                f"X has {len(columns)} features, but {type(self).__name__} is expecting {len(fitted)} "
                "features as input. Give the columns that it was fitted on."
            )
        return fitted

    def _as_rows(self, X: Data) -> Data:
        """A Series that is indexed by the fitted columns is one row."""
        if isinstance(X, pd.Series) and len(self._features) > 1 and self._features.isin(X.index).all():
            return X.to_frame().T.infer_objects()
        return X

    def _unknown(self, what: str, labels: Collection[Hashable] | pd.Index) -> None:
        """Refuse what new data have or lack against the fit, unless the caller asked to ignore it."""
        if len(labels) and self.handle_unknown != "ignore":
            raise ChimapError(
                f"The new data {what}: {listing(labels)}. Recode the data, or set handle_unknown='ignore' to "
                "place the rows by their other answers."
            )

    def row_points(self) -> Cloud:
        """The cloud of the rows or respondents. A model that holds none says why."""
        check_is_fitted(self)
        try:
            return getattr(self, f"{self.row_cloud}_")
        except AttributeError as error:
            raise ChimapError(str(error)) from None

    def on_rows(self, X: Data) -> pd.DataFrame:
        """Supplementary columns, on the rows of the row cloud."""
        self.row_points()
        return self._rows.frame(X, "X")

    def _code_more(self, X: Data) -> Coded:
        frame = self.on_rows(X)
        return code(frame, numeric_columns(frame))

    def _supplement(self, X: Data) -> tuple[Cloud, Coded] | None:
        if X is None:
            return None
        cloud = self.project_columns(X)
        with collect_warnings():  # placing them has issued these
            return cloud, self._code_more(X)
