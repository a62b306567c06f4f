"""Balancing groups of variables or samples of words, and comparing them: shared by MFA and MFAGalt."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Floats, ratio
from chimap.errors import ChimapError, listing
from chimap.results.cloud import Cloud

GLOBAL = "(global)"
NO_INERTIA = 1e-20


def first_eigenvalues(cross_products: list[Floats]) -> Floats:
    """The largest inertia of each group along any axis; the groups are the last dimension of a batch."""
    return np.stack([np.linalg.eigvalsh(matrix).max(axis=-1, initial=0) for matrix in cross_products], axis=-1)


def balance(first: Floats) -> Floats:
    """The weight that brings each group's largest axial inertia to 1, so that none makes the first axis alone."""
    return ratio(1.0, first * (first > NO_INERTIA), 0.0)


def name_first_eigenvalues(names: list[Hashable], first: Floats) -> pd.Series:
    """Label the first eigenvalues, and refuse a group that has none."""
    if flat := [name for name, value in zip(names, first, strict=True) if value <= NO_INERTIA]:
        raise ChimapError(f"{listing(flat)} has no axis of its own, so it cannot be balanced. Leave it out.")
    return pd.Series(first, pd.Index(names, tupleize_cols=False), name="first eigenvalue")


def compare_groups(
    names: list[Hashable], links: Floats, inertias: Floats, eigenvalues: Floats
) -> tuple[Cloud, pd.DataFrame, pd.DataFrame]:
    """The cloud of groups, Lg and RV.

    `links` holds Lg between the balanced groups, and `inertias` each group's inertia along each axis.
    """
    labels = pd.Index(names, tupleize_cols=False)
    given: dict[str, Floats] = {"contributions": inertias / eigenvalues}
    cloud = Cloud(labels, inertias, eigenvalues, None, links.diagonal().copy(), given, signed=False)
    with_global = np.vstack([np.eye(len(names)), np.full(len(names), 1 / eigenvalues[0])])
    lg = with_global @ links @ with_global.T
    rv = lg / np.sqrt(np.outer(lg.diagonal(), lg.diagonal()))
    both = pd.Index([*names, GLOBAL], tupleize_cols=False)
    return cloud, pd.DataFrame(lg, both, both), pd.DataFrame(rv, both, both)
