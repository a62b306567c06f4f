"""Clusters of the points of a map: Ward's method with masses, consolidated by k-means."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Floats, Integers, ratio
from chimap.errors import ChimapError
from chimap.interpret.cluster_tree import centroids, cut, k_means, nearest_centres, reduce, ward
from chimap.results.cloud import Cloud, axis_labels
from chimap.tables.inputs import Data
from chimap.tables.limits import check_count

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from chimap.interpret.cluster_description import ClusterDescription
    from chimap.plot.charts import Chart

MAX_TREE_POINTS = 5_000
_REDUCED_POINTS, _MOST_SUGGESTED = 1_000, 10


@dataclass(frozen=True)
class _Tree:
    merges: Integers
    gains: Floats
    leaves: pd.Series
    clusters: Integers


@dataclass(frozen=True, eq=False, repr=False)
class Clusters:
    """A partition of a cloud. Clusters are numbered from 1, from left to right along the first axis.

    Attributes
    ----------
    labels : Series
        Each point's cluster. A point that has no coordinates is left out.
    inertia_gains : array
        The inertia lost at each merge of the tree, largest first: the first is gained by going from one cluster to two.
    suggested : int
        The number of clusters, from 2 to 10, after which the gain falls by the largest factor.
    centres : DataFrame of clusters by axes
    sizes : DataFrame
        For each cluster, its number of `points` and its `share` of the weight.
    explained : float
        The share of the inertia on the cloud's axes that lies between the clusters.
    mass : Series
        The mass of each point in `labels`.
    """

    labels: pd.Series
    inertia_gains: Floats
    suggested: int
    centres: pd.DataFrame
    sizes: pd.DataFrame
    explained: float
    mass: pd.Series
    _tree: _Tree
    _weights: Floats

    @property
    def n_clusters(self) -> int:
        """How many clusters there are."""
        return len(self.centres)

    def regrouped(self, cloud: Cloud, members: Integers) -> "Clusters":
        """The same tree, beside another partition of its cloud: clusters from 0, and -1 for a point in none."""
        placed = (members >= 0) & np.isfinite(cloud.values).all(axis=1)
        return _clusters(cloud.take(placed), members[placed], self.inertia_gains, self.suggested, self._tree)

    def dendrogram(self) -> "Chart":
        """The top of Ward's tree, to `draw` or `save`. Its colours are the clusters before consolidation."""
        from chimap.plot.charts import dendrogram

        tree = self._tree
        return dendrogram(tree.merges, tree.gains, int(tree.clusters.max()), tree.leaves, tree.clusters)

    def plot_dendrogram(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the top of Ward's tree."""
        return self.dendrogram().draw(ax)

    def describe(
        self, answers: Data = None, words: Data = None, *, sample_weight: Data = None, min_v_test: float = 2.0
    ) -> "ClusterDescription":
        """Find the categories, numbers and words that are typical of each cluster.

        Parameters
        ----------
        answers : DataFrame, optional
            Questions and numbers, with a row for each point clustered. Numeric columns are numbers.
        words : Table or DataFrame, optional
            Word counts, with a row for each point clustered.
        sample_weight : array, optional
            The weight of each row. By default those of the fit.
        min_v_test : float
            Keep what is over- or under-represented by at least this many standard errors.
        """
        from chimap.interpret.cluster_description import describe_clusters

        return describe_clusters(self.labels, self._weights, answers, words, sample_weight, min_v_test)

    def __repr__(self) -> str:
        return f"{self.n_clusters} clusters, with {self.explained:.1%} of the inertia between them:\n{self.sizes!r}"


def cluster(
    cloud: Cloud, n_clusters: int | None = None, consolidate: bool = True, *, random_state: int = 0
) -> Clusters:
    """Cluster the points of a cloud by Ward's method, on all of its axes and with its masses.

    Parameters
    ----------
    cloud : Cloud
        Such as `model.rows_`. Points of zero mass take no part, and join their nearest cluster. Supplementary
        points, which have no masses, count equally.
    n_clusters : int, optional
        By default, the number suggested by the tree.
    consolidate : bool
        Improve the tree's partition by k-means, started from its centres.
    random_state : int
        Seeds the k-means that first reduces a cloud of more than 5,000 distinct points to 1,000.

    Returns
    -------
    Clusters

    Examples
    --------
    >>> points = np.array([[0.0], [0.1], [0.2], [5.0], [5.1]])
    >>> cluster(Cloud(pd.Index(list("abcde")), points, np.ones(1))).labels.tolist()
    [1, 1, 1, 2, 2]
    """
    if not isinstance(cloud, Cloud):
        raise ChimapError(f"cluster takes a Cloud, such as model.rows_, not {type(cloud).__name__}.")
    if not (placed := np.isfinite(cloud.values).all(axis=1)).all():
        cloud = cloud.take(placed)
    all_masses = np.ones(len(cloud)) if cloud.masses is None else cloud.masses
    active = all_masses > 0
    shares = all_masses[active] / all_masses.sum()
    point_of, points = _distinct(cloud.values[active])
    if len(points) < 2:
        raise ChimapError("There is nothing to cluster: the cloud needs two points at different places.")
    masses = np.bincount(point_of, shares).astype(float)

    large = len(points) > MAX_TREE_POINTS
    leaf_of = reduce(points, masses, _REDUCED_POINTS, random_state) if large else np.arange(len(points))
    leaves, leaf_masses = centroids(points, masses, leaf_of)
    merges, gains = ward(leaves, leaf_masses)
    # Points at the same place merge at no cost.
    ranked = np.pad(gains[::-1], (0, max(0, min(_MOST_SUGGESTED, len(shares) - 1) - len(gains))))
    suggested = _suggest(gains[::-1], len(shares))
    n_clusters = suggested if n_clusters is None else n_clusters
    check_count("n_clusters", n_clusters, most=len(leaves))

    branches = cut(merges, int(n_clusters))
    members = branches[leaf_of]
    if consolidate:
        members, _ = k_means(points, masses, centroids(points, masses, members)[0], 300, 1e-4 if large else 0.0)
    numbers = _left_to_right(points, masses, members, int(n_clusters))
    members = numbers[members]
    labels = np.empty(len(cloud), int)
    labels[active] = members[point_of]
    if not active.all():
        labels[~active] = nearest_centres(cloud.values[~active], centroids(points, masses, members)[0])
    leaf_sizes = np.bincount(leaf_of[point_of])
    examples = np.empty(len(leaves), int)
    examples[leaf_of[point_of]] = np.flatnonzero(active)
    tree = _Tree(merges, gains, pd.Series(leaf_sizes, cloud.labels[examples]), numbers[branches] + 1)
    return _clusters(cloud, labels, ranked, suggested, tree)


def _clusters(cloud: Cloud, labels: Integers, gains: Floats, suggested: int, tree: _Tree) -> Clusters:
    masses = np.ones(len(cloud)) if cloud.masses is None else cloud.masses
    weights = masses if cloud.weights is None else cloud.weights
    centres, cluster_masses = centroids(cloud.values, masses, labels)
    index, mean = pd.RangeIndex(1, len(centres) + 1, name="cluster"), masses @ cloud.values / masses.sum()
    between, total = (
        m @ np.square(at - mean).sum(axis=1) for m, at in ((cluster_masses, centres), (masses, cloud.values))
    )
    return Clusters(
        pd.Series(labels + 1, cloud.labels, name="cluster"),
        gains,
        suggested,
        pd.DataFrame(centres, index, axis_labels(centres.shape[1])),
        pd.DataFrame({"points": np.bincount(labels), "share": np.bincount(labels, weights) / weights.sum()}, index),
        float(between / total),
        pd.Series(masses, cloud.labels, name="mass"),
        tree,
        weights,
    )


def _distinct(values: Floats) -> tuple[Integers, Floats]:
    """Each row's position among the distinct rows, and those rows in an order that does not depend on the input's."""
    # The same answers may give coordinates that differ in their last digits.
    grid = np.rint(values * (2.0**32 / (np.abs(values).max(initial=0) or 1))).astype(np.int64)
    codes, keys = pd.factorize(pd.util.hash_pandas_object(pd.DataFrame(grid), index=False).to_numpy(), sort=True)
    examples = np.empty(len(keys), int)
    examples[codes] = np.arange(len(values))
    return codes, values[examples]


def _suggest(gains: Floats, n_points: int) -> int:
    most = min(_MOST_SUGGESTED, len(gains) + 1, max(2, n_points // 2))
    gains = np.append(gains, 0.0)
    return int(ratio(gains[: most - 1], gains[1:most], np.inf).argmax()) + 2


def _left_to_right(points: Floats, masses: Floats, members: Integers, n_clusters: int) -> Integers:
    """Each cluster's rank along the first axis. One that k-means emptied comes last."""
    means = ratio(np.bincount(members, masses * points[:, 0], n_clusters), np.bincount(members, masses, n_clusters))
    return np.argsort(np.argsort(means, kind="stable"))
