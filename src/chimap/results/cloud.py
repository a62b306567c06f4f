"""The one result type: labelled points on principal axes."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar, Protocol

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from chimap.algebra.arrays import Floats, ratio
from chimap.errors import ChimapError, Note, listing
from chimap.tables.limits import check_dense

SIGNED_TABLES = ("v_test", "correlations")


def axis_labels(n_axes: int) -> pd.Index:
    """Axes count from 1."""
    return pd.RangeIndex(1, n_axes + 1, name="axis")


@dataclass(frozen=True, eq=False, repr=False)
class Cloud:
    """Points on the axes of an analysis: rows, columns, words, categories or samples.

    Every table is a DataFrame of points by axes (1, 2, ...), built when it is read. A table that is not
    defined for these points, such as the contributions of supplementary ones, raises AttributeError.

    Parameters
    ----------
    labels : Index of length n_points
    values : array of shape (n_points, n_axes)
        Principal coordinates.
    eigenvalues : array of shape (n_axes,)
        The inertia of this cloud along each axis.
    masses : array of shape (n_points,), optional
        Absent for supplementary points.
    squared_distances : array of shape (n_points,), optional
        To the origin, in the full space.
    given : dict of arrays of shape (n_points, n_axes)
        Tables that do not follow from the above: "v_test", "correlations", "contributions" or "cos2".
    signed : bool
        False where coordinates are inertias, which a flipped axis leaves alone.
    weights : array of shape (n_points,), optional
        The respondents' survey weights, where their masses are something else.
    """

    labels: pd.Index
    values: Floats
    eigenvalues: Floats
    masses: Floats | None = None
    squared_distances: Floats | None = None
    given: dict[str, Floats] = field(default_factory=dict)
    signed: bool = True
    weights: Floats | None = None

    @property
    def mass(self) -> pd.Series:
        """The weight of each point in the analysis."""
        return pd.Series(_defined(self.masses, "mass"), self.labels, name="mass")

    @property
    def coordinates(self) -> pd.DataFrame:
        """Principal coordinates."""
        # Copy-on-write shields the cloud from changes to the frame, at no cost.
        return self._coordinates.copy(deep=False)

    @cached_property
    def _coordinates(self) -> pd.DataFrame:
        return pd.DataFrame(self.values, self.labels, axis_labels(self.values.shape[1]), copy=False)

    @property
    def standard_coordinates(self) -> pd.DataFrame:
        """Principal coordinates over the square root of the eigenvalue."""
        return self._frame(self.values / np.sqrt(self.eigenvalues))

    @property
    def contributions(self) -> pd.DataFrame:
        """The share of each axis that a point makes: mass x coordinate² / eigenvalue."""
        if "contributions" in self.given:
            return self._frame(self.given["contributions"])
        masses = _defined(self.masses, "contributions")[:, None]
        return self._frame(np.where(masses > 0, masses * self.values**2 / self.eigenvalues, 0.0))

    @property
    def cos2(self) -> pd.DataFrame:
        """The share of a point's squared distance to the origin that an axis shows; NaN at the origin."""
        if "cos2" in self.given:
            return self._frame(self.given["cos2"])
        return self._frame(ratio(self.values**2, _defined(self.squared_distances, "cos2")[:, None]))

    @property
    def v_test(self) -> pd.DataFrame:
        """How many standard errors a category's respondents lie from the centre."""
        return self._frame(_defined(self.given.get("v_test"), "v_test"))

    @property
    def correlations(self) -> pd.DataFrame:
        """The correlation of each number with each axis."""
        return self._frame(_defined(self.given.get("correlations"), "correlations"))

    def distances(self, squared: bool = False) -> pd.DataFrame:
        """Distances between the points, over the axes kept. With all axes they are those of the full space."""
        return pairwise_distances(self.values, self.labels, squared)

    def take(self, points: ArrayLike) -> "Cloud":
        """Keep some points, given as positions or as booleans."""
        points = np.asarray(points)
        return replace(
            self,
            labels=self.labels[points],
            values=self.values[points],
            masses=None if self.masses is None else self.masses[points],
            weights=None if self.weights is None else self.weights[points],
            squared_distances=None if self.squared_distances is None else self.squared_distances[points],
            given={name: table[points] for name, table in self.given.items()},
        )

    def flipped(self, signs: Floats) -> "Cloud":
        """The same points, with each axis multiplied by its sign."""
        if not self.signed:
            return self
        given = {name: table * signs if name in SIGNED_TABLES else table for name, table in self.given.items()}
        return replace(self, values=self.values * signs, given=given)

    def positions(self, axes: tuple[int, ...]) -> list[int]:
        """The columns of `values` that hold some axes, which count from 1."""
        n_axes = len(self.eigenvalues)
        if unknown := [axis for axis in axes if axis not in range(1, n_axes + 1)]:
            raise ChimapError(f"There is no axis {listing(unknown)}: choose among the axes 1 to {n_axes}.")
        return [int(axis) - 1 for axis in axes]

    def __len__(self) -> int:
        return len(self.labels)

    def __repr__(self) -> str:
        return f"Cloud of {len(self):,} points; principal coordinates:\n{self.coordinates!r}"

    def _repr_html_(self) -> str:
        return self.coordinates.to_html(max_rows=20, float_format="{:.3f}".format)

    def _frame(self, values: Floats) -> pd.DataFrame:
        return pd.DataFrame(values, self.labels, axis_labels(values.shape[1]), copy=True)


class Fitted(Protocol):
    """A fitted model, as far as its results are read."""

    default_clouds: ClassVar[tuple[str, ...]]
    anchor_cloud: ClassVar[str]
    eigenvalues_: Floats
    total_inertia_: float
    warnings_: list[Note]

    @property
    def clouds_(self) -> dict[str, Cloud]: ...


def pairwise_distances(points: Floats, labels: pd.Index, squared: bool) -> pd.DataFrame:
    """Euclidean distances between the rows of an array."""
    from scipy.spatial.distance import cdist

    check_dense((len(labels), len(labels)), "The table of distances", "Select fewer points.")
    return pd.DataFrame(cdist(points, points, "sqeuclidean" if squared else "euclidean"), labels, labels)


def concatenate(clouds: list[Cloud]) -> Cloud:
    """Supplementary clouds as one. Beside (question, category) pairs, a plain label becomes (label, "")."""
    if len(clouds) == 1:
        return clouds[0]
    pairs = [label if isinstance(label, tuple) else (str(label), "") for cloud in clouds for label in cloud.labels]
    given = {
        name: np.vstack([cloud.given.get(name, np.full(cloud.values.shape, np.nan)) for cloud in clouds])
        for name in {name for cloud in clouds for name in cloud.given}
    }
    distances = np.concatenate([_defined(cloud.squared_distances, "cos2") for cloud in clouds])
    values = np.vstack([cloud.values for cloud in clouds])
    return Cloud(pd.MultiIndex.from_tuples(pairs), values, clouds[0].eigenvalues, None, distances, given)


def _defined(values: Floats | None, name: str) -> Floats:
    if values is None:
        raise AttributeError(f"These points have no {name}: it is not defined for them.")
    return values
