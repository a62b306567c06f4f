"""The charts that go with a map: scree, contributions, eta², and the tree of a clustering."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from os import PathLike

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.ticker import PercentFormatter

from chimap.algebra.arrays import Floats, Integers
from chimap.errors import ChimapError, label_text
from chimap.lexicon.shortening import shorten
from chimap.plot.canvas import check_fonts, dress, font, new_axes, save_figure
from chimap.plot.description import MOST_NAMED_ROWS, Layer
from chimap.plot.map import Map
from chimap.plot.style import COLOURS, GREY, GRID, MUTED, POINTS_PER_PIXEL, SMALL_TEXT, nth_look
from chimap.plot.wording import label_pairs, short_labels
from chimap.results.cloud import Cloud

_MOST_BARS, _MOST_LEAVES = 20, 30


@dataclass(frozen=True)
class Chart:
    """A matplotlib drawing, and its size in pixels."""

    paint: Callable[[Axes], None]
    size: tuple[float, float]

    def draw(self, ax: Axes | None = None) -> Axes:
        """Draw in `ax`, or in a new pyplot figure."""
        ax = ax or new_axes(self.size, "constrained")
        self.paint(ax)
        return ax

    def save(self, path: str | PathLike[str]) -> None:
        """Write an SVG, PDF or PNG file, by its suffix."""
        save_figure(path, self.size, self.paint, "constrained")


def scree(eigenvalues: Floats, explained: Floats | None = None, adjusted: Floats | None = None) -> Chart:
    """Bars of the first 20 axes' shares of the inertia, or of their eigenvalues where there are no shares."""
    series = {"Eigenvalue": eigenvalues} if explained is None else {"Raw": explained}
    if adjusted is not None:
        series["Adjusted"] = adjusted

    def paint(ax: Axes) -> None:
        _plain(ax, "Axis", "Eigenvalue" if explained is None else "Share of inertia", "y")
        width, n_axes = 0.76 / len(series), min(len(eigenvalues), _MOST_BARS)
        spell = "{:.3g}" if explained is None else "{:.1%}" if n_axes * len(series) <= 12 else "{:.0%}"
        for turn, (name, values) in enumerate(series.items()):
            heights = np.asarray(values)[:n_axes]
            at = np.arange(1, len(heights) + 1) + width * (turn - (len(series) - 1) / 2)
            bars = ax.bar(at, heights, width, color=COLOURS[turn], label=name)
            if n_axes * len(series) <= _MOST_BARS:
                ax.bar_label(bars, fmt=spell, padding=2, **font("", SMALL_TEXT))
        ax.set_xticks(range(1, n_axes + 1))
        ax.margins(y=0.08)
        if explained is not None:
            ax.yaxis.set_major_formatter(PercentFormatter(1))
        if len(series) > 1:
            ax.legend(frameon=False, prop={"family": font("", 1)["fontfamily"], "size": SMALL_TEXT * POINTS_PER_PIXEL})

    return Chart(paint, (640, 360))


def contributions(cloud: Cloud, axis: int = 1, n_points: int = 20) -> Chart:
    """Bars of the points that contribute most to an axis, to the left for those on its negative side."""
    (column,) = cloud.positions((axis,))
    if cloud.masses is None and "contributions" not in cloud.given:
        raise ChimapError("These points are supplementary: they contribute nothing to the axes.")
    if n_points < 1:
        raise ChimapError(f"n_points must be at least 1, not {n_points!r}.")
    shares = np.nan_to_num(cloud.contributions.to_numpy()[:, column])
    top = np.argsort(-shares, kind="stable")[:n_points]
    signed = shares * np.where(cloud.values[:, column] < 0, -1, 1)
    top = top[np.argsort(signed[top], kind="stable")]
    names = [label.replace("\n", " ") for label in short_labels(label_pairs(cloud.labels[top]), 52)]

    def paint(ax: Axes) -> None:
        rest = f"; these {len(top)} of {len(cloud):,} points make {shares[top].sum():.0%}" * (len(top) < len(cloud))
        _plain(ax, f"Contribution to axis {axis}, by side{rest}\nDashed: the average contribution", "", "x")
        bars = ax.barh(range(len(top)), signed[top], 0.72, color=[COLOURS[int(value < 0)] for value in signed[top]])
        ax.bar_label(bars, [f"{share:.1%}" for share in shares[top]], padding=3, **font("", SMALL_TEXT, MUTED))
        for side in np.unique(np.sign(signed[top])):
            ax.axvline(side / len(cloud), color=GREY, linewidth=0.7, linestyle="--", zorder=0.9)
        ax.axvline(0, color=GREY, linewidth=0.7)
        ax.xaxis.set_major_formatter(lambda value, _: f"{100 * abs(value):.3g}%")
        ax.margins(x=0.14, y=0.02)
        _name_rows(ax, names)

    return Chart(paint, (720, 90 + 21 * len(top)))


def eta2_map(eta2: pd.DataFrame, correlations: pd.DataFrame, axes: tuple[int, int] = (1, 2)) -> Map:
    """Questions at their eta² on each axis, and numbers at their squared correlation."""
    layers = [
        Layer(name, Cloud(table.index, table.to_numpy(float), np.ones(table.shape[1]), signed=False))
        for name, table in [("questions", eta2), ("numbers", correlations**2)]
        if len(table)
    ]
    n_axes = max(eta2.shape[1], correlations.shape[1])
    return Map(layers, [f"Share of axis {axis + 1} explained (η²)" for axis in range(n_axes)], axes)


def dendrogram(merges: Integers, gains: Floats, n_clusters: int, leaves: pd.Series, clusters: Integers) -> Chart:
    """A tree, or its top 30 branches if it has more than 60, coloured below the cut.

    Parameters
    ----------
    merges : array of shape (n_leaves - 1, 2)
        The nodes joined at each step. The leaves are numbered from 0, and step i makes node n_leaves + i.
    gains : array of shape (n_leaves - 1,)
        The height of each step, ascending.
    n_clusters : int
    leaves : Series of length n_leaves
        How many points each leaf holds, indexed by the label of one of them.
    clusters : array of shape (n_leaves,)
        Each leaf's cluster at the cut, from 1.
    """
    n_leaves = len(leaves)
    sizes, cluster_of, first_of = leaves.tolist(), clusters.tolist(), clusters.tolist()
    for step, (one, other) in enumerate(merges.tolist()):
        sizes.append(sizes[one] + sizes[other])
        cluster_of.append(cluster_of[one] if step < n_leaves - n_clusters else 0)
        first_of.append(min(first_of[one], first_of[other]))
    first_drawn = n_leaves if n_leaves <= MOST_NAMED_ROWS else 2 * n_leaves - _MOST_LEAVES
    tips: list[int] = []
    lines, colours = [], []

    def colour(node: int) -> str:
        return nth_look(cluster_of[node] - 1).colour if cluster_of[node] else GREY

    def grow(node: int) -> tuple[float, float]:
        if node < first_drawn:
            tips.append(node)
            return 0.0, len(tips) - 1.0
        children = sorted(merges[node - n_leaves].tolist(), key=first_of.__getitem__)
        ends, height = [grow(child) for child in children], float(gains[node - n_leaves])
        middle = (ends[0][1] + ends[1][1]) / 2
        for child, (x, y) in zip(children, ends, strict=True):
            lines.extend([[(x, y), (height, y)], [(height, y), (height, middle)]])
            colours.extend([colour(child), colour(node)])
        return height, middle

    grow(2 * n_leaves - 2)
    # In a large cloud, a point that stands alone is a respondent, whose name is not for a figure.
    named = sizes[-1] <= MOST_NAMED_ROWS
    full = [
        f"{sizes[tip]:,} points" if sizes[tip] > 1 else label_text(leaves.index[tip]) if named else "1 point"
        for tip in tips
    ]
    cut = gains[-n_clusters : len(gains) - n_clusters + 2].mean() if 1 < n_clusters < n_leaves else None
    short = shorten(full, 40)
    paint = partial(_paint_tree, lines, colours, [short[name] for name in full], [cluster_of[tip] for tip in tips], cut)
    return Chart(paint, (720, 80 + 16 * max(len(tips), 8)))


def _paint_tree(
    lines: list[list[tuple[float, float]]],
    colours: list[str],
    names: list[str],
    clusters: list[int],
    cut: float | None,
    ax: Axes,
) -> None:
    _plain(ax, "Inertia lost by merging", "", "x")
    ax.add_collection(LineCollection(lines, colors=colours, linewidths=1.2, capstyle="projecting"))
    ax.set_xlim(left=0)
    ax.set_ylim(len(names) - 0.4, -0.6)
    _name_rows(ax, names)
    if cut is not None:
        ax.axvline(cut, color=MUTED, linewidth=0.7, linestyle="--")
    for number in sorted(set(clusters) - {0}):
        row, look = np.flatnonzero(np.equal(clusters, number)).mean(), nth_look(number - 1)
        settings = font("", SMALL_TEXT, look.text_colour)
        ax.text(1.01, row, f"Cluster {number}", transform=ax.get_yaxis_transform(), va="center", **settings)


def _plain(ax: Axes, horizontal: str, vertical: str, grid: str) -> None:
    dress(ax, horizontal, vertical)
    ax.spines[["top", "right", "left"]].set_visible(False)
    (ax.xaxis if grid == "x" else ax.yaxis).grid(color=GRID, linewidth=POINTS_PER_PIXEL)


def _name_rows(ax: Axes, names: list[str]) -> None:
    ax.set_yticks(range(len(names)), names, **font("".join(names), SMALL_TEXT))
    check_fonts(names)
