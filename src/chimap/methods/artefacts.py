"""Axes that are made by the form of the data, not by what respondents think."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Booleans, Floats, ratio
from chimap.algebra.moments import Moments
from chimap.errors import label_text, listing
from chimap.results.cloud import Cloud
from chimap.tables.answers import MISSING
from chimap.tables.layout import Columns

AXES_CHECKED = 2
MOST_OF_AN_AXIS = 0.5
NEARLY_THE_SAME = 0.8  # a correlation
RARE_CATEGORY = 0.05  # of respondents
RARE_POINT = 0.01  # of the mass


class Cause(StrEnum):
    """What makes an axis, other than what respondents think. A fit notices the first four itself."""

    BLANKS = "blanks"
    RARE = "rare"
    FILTER = "filter"
    TICKS = "ticks"
    METADATA = "metadata"
    LANGUAGE = "language"
    ARCH = "arch"


@dataclass(frozen=True)
class Artefact:
    """A reason to distrust an axis. `strength` is a share of the axis, or a correlation for filters and ticks."""

    axis: int
    kind: Cause
    strength: float
    message: str

    @property
    def share(self) -> float:
        """The share of the axis that the cause accounts for."""
        return float(self.strength) ** (2 if self.kind in (Cause.FILTER, Cause.TICKS) else 1)


def made_by_blanks(contributions: Floats, blank: Booleans) -> list[Artefact]:
    """Axes that the "(missing)" categories make."""
    advice = "Make them passive with missing='passive', or use ImposedMarginCA if the questions were not asked of all."
    return [
        Artefact(axis, Cause.BLANKS, share, f"Blank answers, {MISSING}, make {share:.0%} of axis {axis}. {advice}")
        for axis, share in enumerate(contributions[blank, :AXES_CHECKED].sum(axis=0), 1)
        if share > MOST_OF_AN_AXIS
    ]


def made_by_rare_points(contributions: Floats, rare: Booleans, labels: pd.Index) -> list[Artefact]:
    """Axes that a few rare points make, each a tenth or more."""
    found = []
    for axis, shares in enumerate(contributions[:, :AXES_CHECKED].T, 1):
        leading = np.flatnonzero((shares > MOST_OF_AN_AXIS / 5) & rare)
        if (share := shares[leading].sum()) > MOST_OF_AN_AXIS:
            points = listing(labels[leading[np.argsort(-shares[leading])]])
            message = f"Rare points make {share:.0%} of axis {axis}: {points}. Merge them, or make them passive."
            found.append(Artefact(axis, Cause.RARE, share, message))
    return found


def made_by_rare_counts(cloud: Cloud, shares: Floats) -> list[Artefact]:
    """The same for rows, columns or words, from their `shares` of the counts."""
    plane = cloud.values[:, :AXES_CHECKED].T ** 2 * cloud.mass.to_numpy() / cloud.eigenvalues[:AXES_CHECKED, None]
    return made_by_rare_points(plane.T, shares < RARE_POINT, cloud.labels)


def made_by_ticks(summed: Moments, covariance: Floats) -> list[Artefact]:
    """Axes that count the boxes ticked. `covariance` is that of the columns with the standard row coordinates."""
    variance = summed.covariance.sum()
    if variance < 1e-9:
        return []
    advice = "It shows how much people ticked, not what: read the next axes."
    return [
        Artefact(axis, Cause.TICKS, r, f"Axis {axis} is mostly the number of boxes ticked (r = {r:.2f}). {advice}")
        for axis, r in enumerate(np.abs(covariance[:, :AXES_CHECKED].sum(axis=0)) / np.sqrt(variance), 1)
        if r > NEARLY_THE_SAME
    ]


def made_by_filter(columns: Columns, summed: Moments, covariance: Floats, labels: pd.Index) -> list[Artefact]:
    """Axes that follow a filter: an answer without which two other questions or boxes are never answered.

    `columns` are those that count as an answer, and `covariance` is theirs with the standard row coordinates.
    """
    correlations = np.abs(ratio(covariance[:, :AXES_CHECKED], np.sqrt(summed.variance)[:, None], 0.0))
    found = []
    for axis, r in enumerate(correlations.T, 1):
        for gate in sorted(np.flatnonzero(r > NEARLY_THE_SAME).tolist(), key=lambda column: -r[column]):
            joint = summed.covariance[gate] + summed.mean[gate] * summed.mean
            inside, answered = columns.sum_by_variable(np.column_stack([joint, summed.mean])).T
            conditioned = (inside > 0.99 * answered) & (answered < 0.99)
            conditioned[columns.variable[gate]] = False
            if conditioned.sum() >= 2:
                message = (
                    f"Axis {axis} is mostly the filter {label_text(labels[gate])!r} (r = {r[gate]:.2f}), which "
                    "decides who was asked. Map the questions that follow it among those asked."
                )
                found.append(Artefact(axis, Cause.FILTER, r[gate], message))
                break
    return found
