"""Ellipses as data: of confidence around points, and of concentration around groups of respondents."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Floats, Integers
from chimap.errors import ChimapError
from chimap.results.cloud import Cloud
from chimap.tables.answers import MISSING, factorize
from chimap.tables.rows import Rows
from chimap.translation import tr


@dataclass(frozen=True, eq=False)
class Ellipses:
    """One ellipse for each label: on any plane, the points at Mahalanobis distance `scale` from its centre.

    Parameters
    ----------
    labels : Index of length n
    centres : array of shape (n, n_axes)
    covariances : array of shape (n, n_axes, n_axes)
        An ellipse with NaN on the plane shown is not drawn.
    scale : float or array of shape (n,)
    layer : str, optional
        The name of the cloud whose points these surround, in principal coordinates. Each ellipse then takes its
        point's colour and scaling, and is drawn only if that point is labelled. Without a layer, the centres are
        drawn and labelled as points of their own.
    note : str
        What the ellipses mean, for the foot of the map.
    axes : tuple of int, optional
        Draw the ellipses only when every axis shown is among these, such as the axes that beat chance.
    """

    labels: pd.Index
    centres: Floats
    covariances: Floats
    scale: float | Floats
    layer: str | None = None
    note: str = ""
    axes: tuple[int, ...] | None = None

    def outlines(self, columns: list[int], rows: Integers, n_vertices: int = 49) -> Floats:
        """Closed outlines of some ellipses on one or two columns of the axes: (len(rows), n_vertices, 2)."""
        shown, plane = len(columns), np.array(columns)
        centres, covariances = np.zeros((len(rows), 2)), np.zeros((len(rows), 2, 2))
        centres[:, :shown] = self.centres[np.ix_(rows, plane)]
        covariances[:, :shown, :shown] = self.covariances[np.ix_(rows, plane, plane)]
        centres[~np.isfinite(covariances).all(axis=(1, 2))] = np.nan
        variances, directions = np.linalg.eigh(np.nan_to_num(covariances, posinf=0, neginf=0))
        radii = np.sqrt(variances.clip(0)) * np.broadcast_to(self.scale, len(self.labels))[rows, None]
        angles = np.linspace(0, 2 * np.pi, n_vertices)
        circle = np.column_stack([np.cos(angles), np.sin(angles)])
        return centres[:, None] + (circle * radii[:, None]) @ directions.transpose(0, 2, 1)


def confidence_ellipses(
    cloud: Cloud, covariances: Floats, layer: str, level: float = 0.95, axes: tuple[int, ...] | None = None
) -> Ellipses:
    """Normal confidence ellipses around the points of a cloud.

    Parameters
    ----------
    cloud : Cloud
    covariances : array of shape (n_points, n_axes, n_axes)
        The sampling covariance of each point's principal coordinates.
    layer : str
        The cloud's name on the map, such as "columns" or "words".
    level : float
    axes : tuple of int, optional
        The only axes on which to draw them.
    """
    if not 0 < level < 1:
        raise ChimapError(f"level must lie between 0 and 1, such as 0.95, not {level!r}.")
    scale = float(np.sqrt(-2 * np.log1p(-level)))
    note = f"Ellipses are {100 * level:g}% confidence regions."
    return Ellipses(cloud.labels, cloud.values, covariances, scale, layer, note, axes)


def concentration_ellipses(cloud: Cloud, groups: Any, scale: float = 2.0) -> Ellipses:
    """The ellipse of each group of respondents, from their weighted mean and covariance.

    It shows how a group spreads, and does not shrink as the sample grows.

    Parameters
    ----------
    cloud : Cloud
        The respondents. Their masses are the weights.
    groups : Series or sequence of length n_points
        Each respondent's group; a blank belongs to none. A Series is matched by its labels.
    scale : float
        In standard deviations. At 2, an ellipse holds 86% of a normally spread group.
    """
    codes, names = group_codes(cloud, groups)
    masses = np.ones(len(cloud)) if cloud.masses is None else cloud.masses
    counted = (masses > 0) & np.isfinite(cloud.values).all(axis=1)
    present = np.unique(codes[counted & (codes >= 0)])
    n_axes = cloud.values.shape[1]
    centres, covariances = np.empty((len(present), n_axes)), np.empty((len(present), n_axes, n_axes))
    for row, code in enumerate(present):
        members = counted & (codes == code)
        centres[row] = np.average(cloud.values[members], axis=0, weights=masses[members])
        covariances[row] = np.cov(cloud.values[members].T, aweights=masses[members], ddof=0)
    note = tr("Each ellipse holds about {share:.0%} of its group.", share=1 - np.exp(-(scale**2) / 2))
    return Ellipses(names[present], centres, covariances, scale, note=note)


def group_codes(cloud: Cloud, groups: Any) -> tuple[Integers, pd.Index]:
    """Each point's group as a position among the groups' names, or -1 for a blank."""
    if np.ndim(groups) != 1:
        raise ChimapError(f"groups must be one column, with a value for each of the {len(cloud):,} points.")
    column = pd.Series(groups).iloc[rows_of(cloud.labels, groups, len(groups), "groups")]
    codes, levels = factorize(column).used().spelled()
    named = np.array(levels, object) != MISSING
    return np.where(named, np.cumsum(named) - 1, -1)[codes], pd.Index(levels)[named]


def rows_of(points: pd.Index, data: Any, n_rows: int, name: str) -> Integers:
    """The row of some data that goes with each point. Labelled data may also hold rows that the fit set aside."""
    labels = getattr(data, "index", None)
    if isinstance(labels, pd.Index) and labels.is_unique and not labels.equals(points):
        # MFAGalt's respondents are (sample, label); one frame of all the samples has the label alone.
        names = points.get_level_values(-1) if points.nlevels > labels.nlevels else points
        if (
            names.is_unique
            and names.nlevels == labels.nlevels
            and ((positions := labels.get_indexer(names)) >= 0).all()
        ):
            return positions
    return np.arange(n_rows)[Rows(points, labelled=True).positions(data, n_rows, name)]
