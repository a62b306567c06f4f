"""Crosstabs of percentages, in which each cell is tested against everyone else."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import special, stats

from chimap.algebra.arrays import Booleans, Floats, ratio
from chimap.algebra.parallel import row_blocks
from chimap.analysis.model import Analysis
from chimap.errors import label_text
from chimap.narrative.traits import Trait
from chimap.tables.inputs import as_counts
from chimap.tabulation.disclosure import FEWEST_NAMED

SMALL_BASE = 30
LEVEL = 0.05
_ROWS_AT_ONCE = 20_000


@dataclass(frozen=True, eq=False)
class Comparison:
    """Answers by groups. Every array but `overall` and `overall_base` has the shape (rows, columns).

    Attributes
    ----------
    rows, columns : lists of (heading, name)
    value, rest : arrays
        The weighted share, or mean, in the group and among the others who answered; NaN where it is withheld.
    base : array
        The number of respondents behind each cell; NaN if a table does not tell.
    z : array
        The difference in standard errors; 0 where it was not tested.
    notable : array of booleans
        The differences that stand at a false-discovery rate of 5% over the table, small bases apart.
    """

    rows: list[tuple[str, str]]
    columns: list[tuple[str, str]]
    value: Floats
    rest: Floats
    base: Floats
    z: Floats
    notable: Booleans
    overall: Floats
    overall_base: Floats
    are_means: bool = False

    @property
    def has_overall(self) -> bool:
        """Whether the figures for everyone together are known."""
        return bool(np.isfinite(self.overall).any())

    def take(self, rows: Any = slice(None), columns: Any = slice(None)) -> "Comparison":
        """Some rows and columns, as positions or booleans."""
        rows, columns = np.arange(len(self.rows))[rows], np.arange(len(self.columns))[columns]
        cells = {name: getattr(self, name)[np.ix_(rows, columns)] for name in ("value", "rest", "base", "z", "notable")}
        return replace(
            self,
            rows=[self.rows[row] for row in rows],
            columns=[self.columns[column] for column in columns],
            overall=self.overall[rows],
            overall_base=self.overall_base[rows],
            **cells,
        )


def compare(rows: Sequence[Trait], groups: Sequence[Trait], weights: Floats, means: bool = False) -> Comparison:
    """The share of each group that has each trait or, with `means`, its mean score."""
    sides = [np.ones(len(weights), bool), *(g.has for g in groups), *(g.base & ~g.has for g in groups)]
    totals, mass, squares, count = np.zeros((4, len(rows), len(sides)))
    second_moment = np.zeros(len(rows))
    for block in row_blocks(len(weights), _ROWS_AT_ONCE):
        w, members = weights[block, None], np.column_stack([side[block] for side in sides]).astype(float)
        base = np.array([row.base[block] for row in rows], float).reshape(len(rows), len(w))
        values = [row.scores if means and row.scores is not None else row.has for row in rows]
        value = np.nan_to_num(np.array([own[block] for own in values], float).reshape(base.shape))
        totals += value @ (w * members)
        mass += base @ (w * members)
        squares += base @ (w**2 * members)
        count += base @ ((w > 0) * members)
        second_moment += value**2 @ w[:, 0]
    mean, size = ratio(totals, mass), ratio(mass**2, squares, 0.0)
    inside, outside = slice(1, 1 + len(groups)), slice(1 + len(groups), None)
    own, rest = mean[:, inside], mean[:, outside]
    if means:
        variance = np.maximum(ratio(second_moment, mass[:, 0]) - mean[:, 0] ** 2, 0)[:, None]
        z = ratio(own - rest, np.sqrt(variance * (ratio(1.0, size[:, inside]) + ratio(1.0, size[:, outside]))), 0.0)
    else:
        z = share_test(own, size[:, inside], rest, size[:, outside])
    itself = np.equal.outer(*(np.array([trait.variable for trait in side], object) for side in (rows, groups)))
    own[itself | (count[:, inside] < FEWEST_NAMED)] = np.nan
    z, notable = _notable(z, np.isfinite(own) & (np.minimum(count[:, inside], count[:, outside]) >= SMALL_BASE))
    labels = [("" if means else row.heading, row.name) for row in rows], [group.as_group for group in groups]
    return Comparison(*labels, own, rest, count[:, inside], z, notable, mean[:, 0], count[:, 0], means)


def share_test(share: Floats, size: Floats, rest: Floats, rest_size: Floats) -> Floats:
    """The signed root of the likelihood-ratio statistic of a 2 x 2 table, with Yates's correction."""
    pooled = ratio(share * size + rest * rest_size, size + rest_size)
    excess = (share - pooled) * size
    shift = np.sign(excess) * np.maximum(np.abs(excess) - 0.5, 0)
    expected = np.array([size * pooled, size * (1 - pooled), rest_size * pooled, rest_size * (1 - pooled)])
    observed = np.maximum(expected + np.array([shift, -shift, -shift, shift]), 0)
    return np.nan_to_num(
        np.sign(excess) * np.sqrt(2 * special.kl_div(observed, expected).sum(axis=0).clip(0)), posinf=0
    )


def _notable(z: Floats, tested: Booleans) -> tuple[Floats, Booleans]:
    z, notable = np.where(tested, np.nan_to_num(z), 0.0), np.zeros(z.shape, bool)
    if tested.any():
        notable[tested] = stats.false_discovery_control(2 * special.ndtr(-np.abs(z[tested]))) <= LEVEL
    return z, notable


def compare_table(analysis: Analysis) -> Comparison:
    """A crosstab as column percentages, each column tested against the others of its banner group."""
    table = analysis.crosstab
    counts = as_counts(analysis.data[0]).to_frame() if table is None else table.counts
    counts = counts.loc[
        counts.index.isin(analysis.model.rows_.labels), counts.columns.isin(analysis.model.columns_.labels)
    ]
    bases = None if table is None else table.bases
    banners = banners_of(analysis)
    given_as_shares = table is not None and table.percentages
    if given_as_shares and _runs_across(counts, bases):
        counts, banners = counts.T, {}
    totals = counts.sum().to_numpy(float)
    if bases is not None and counts.columns.isin(bases.index).all():
        sizes = bases[counts.columns].to_numpy(float)
        whole = sizes if given_as_shares or (table is not None and table.multiple_response) else totals
    else:
        sizes, whole = totals / totals.sum() * (analysis.effective_size or np.nan), totals
        if table is not None and table.multiple_response and given_as_shares:
            whole = np.full(len(totals), 100.0 if counts.to_numpy().max() > 1 else 1.0)
    headings = np.array([banners.get(column, "") for column in counts.columns], object)
    others = np.equal.outer(headings, headings) & ~np.eye(len(headings), dtype=bool)
    cells = counts.to_numpy(float)
    value, rest = ratio(cells, whole), ratio(cells @ others, whole @ others)
    base, rest_base = (np.broadcast_to(own, cells.shape) for own in (sizes, sizes @ others))
    z, notable = _notable(share_test(value, base, rest, rest_base), np.minimum(base, rest_base) >= SMALL_BASE)
    fullest = headings == max(headings, key=lambda heading: whole[headings == heading].sum())
    columns = [
        (str(heading), label_text(column).removeprefix(f"{heading}: "))
        for heading, column in zip(headings, counts.columns, strict=True)
    ]
    # The bases of a table of percentages are seldom weighted as its cells are, so they cannot give its total.
    overall = cells[:, fullest].sum(axis=1) / (np.nan if given_as_shares else whole[fullest].sum())
    rows = [("", label_text(row)) for row in counts.index]
    return Comparison(rows, columns, value, rest, base, z, notable, overall, np.full(len(rows), sizes[fullest].sum()))


def banners_of(analysis: Analysis) -> dict[str, str]:
    """The banner over each column of a table."""
    banners = {} if analysis.crosstab is None else analysis.crosstab.banners
    return {column: name for name, columns in banners.items() for column in columns}


def _runs_across(percentages: pd.DataFrame, bases: pd.Series | None) -> bool:
    """Whether the file's percentages are of each row."""
    if bases is not None:
        return not percentages.columns.isin(bases.index).all()
    return bool(percentages.sum(axis=1).std() < percentages.sum().std())
