"""One map laid over another, such as two waves of a study."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Floats
from chimap.errors import ChimapError
from chimap.results.cloud import SIGNED_TABLES, Cloud, Fitted, axis_labels


def procrustes_rotation(points: Floats, target: Floats, masses: Floats) -> Floats:
    """The rotation or reflection R that brings `points @ R` closest to `target`. `points` may be a batch."""
    left, _, right = np.linalg.svd(points.swapaxes(-1, -2) @ (target * masses[..., None]), full_matrices=False)
    return left @ right


@dataclass(frozen=True, eq=False)
class Alignment:
    """A map turned to match a reference.

    Parameters
    ----------
    clouds : dict of Cloud
        The model's clouds on the reference's axes. Distances between points are unchanged.
    rotation : DataFrame
        The model's axes by the reference's.
    congruence : Series
        For each axis, the weighted cosine between the two maps' shared points after turning: 1 is the same axis.
    """

    clouds: dict[str, Cloud]
    rotation: pd.DataFrame
    congruence: pd.Series


def align(model: Fitted, reference: Fitted, *, rotate: bool = True) -> Alignment:
    """Turn a fitted model's map to match another's, on the columns or words that they share.

    Parameters
    ----------
    model, reference : fitted estimators
        The axes that both keep are used.
    rotate : bool
        By default axes may be mixed (a Procrustes rotation), which also handles two that changed places.
        If False, axes are only flipped.

    Returns
    -------
    Alignment
    """
    ours, theirs = (each.clouds_[each.anchor_cloud] for each in (model, reference))
    n_axes = min(len(ours.eigenvalues), len(theirs.eigenvalues))
    places = theirs.labels.get_indexer(ours.labels) if ours.labels.nlevels == theirs.labels.nlevels else np.array([-1])
    shared = places >= 0
    if shared.sum() < max(2, n_axes if rotate else 0):
        raise ChimapError(
            f"The two maps share {shared.sum()} point(s), too few to align {n_axes} axes. "
            "Give the same columns and categories the same labels in both."
        )
    points, target = ours.values[shared, :n_axes], theirs.values[places[shared], :n_axes]
    masses = theirs.mass.to_numpy()[places[shared]]
    if rotate:
        rotation = procrustes_rotation(points, target, masses)
    else:
        rotation = np.diag(np.where(masses @ (points * target) < 0, -1.0, 1.0))
    turned = points @ rotation
    congruence = masses @ (turned * target) / np.sqrt((masses @ turned**2) * (masses @ target**2))
    axes = axis_labels(n_axes)
    clouds = {name: _turned(cloud, rotation) for name, cloud in model.clouds_.items() if cloud.signed}
    return Alignment(clouds, pd.DataFrame(rotation, axes, axes), pd.Series(congruence, axes, name="congruence"))


def _turned(cloud: Cloud, rotation: Floats) -> Cloud:
    before = cloud.eigenvalues[: len(rotation)]
    after = before @ rotation**2
    # Correlations and v-tests are linear in the standard coordinates.
    standard = np.sqrt(before)[:, None] * rotation / np.sqrt(after)
    linear = {name: table for name, table in cloud.given.items() if name in SIGNED_TABLES}
    return replace(
        cloud,
        values=cloud.values[:, : len(rotation)] @ rotation,
        eigenvalues=after,
        masses=None if "contributions" in cloud.given else cloud.masses,
        given={name: table[:, : len(rotation)] @ standard for name, table in linear.items()},
    )
