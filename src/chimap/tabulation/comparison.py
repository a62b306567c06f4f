"""Tables in which each cell is tested against the others of its question."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy import special

from chimap.algebra.arrays import Booleans, Floats, Integers, ratio
from chimap.errors import label_text
from chimap.survey import Crosstab
from chimap.tables.limits import LEVEL
from chimap.tabulation.disclosure import FEWEST_NAMED
from chimap.tabulation.estimates import Estimates
from chimap.tabulation.measures import Answer, Score
from chimap.variables import Key, SampleDesign

SMALL_BASE = 30
_FEWEST_DEGREES = 3


@dataclass(frozen=True, eq=False)
class Comparison:
    """Answers or scores by groups. The arrays have the shape (rows, columns), but for the last three: (rows,).

    Attributes
    ----------
    rows, columns : tuples of Key
    value, rest : arrays
        The weighted share, or mean, in the group and among the rest of its base; NaN where it is withheld.
    base, rest_base : arrays
        The respondents behind each; NaN if a table does not tell.
    z : array
        The difference as a normal deviate; 0 where it was not tested.
    notable : array of booleans
        The differences that stand at a false-discovery rate of 5% over the table, small bases apart.
    overall, overall_base, overall_error : arrays
        For everyone: the figure, the respondents, and the standard error.
    """

    rows: tuple[Key, ...]
    columns: tuple[Key, ...]
    value: Floats
    rest: Floats
    base: Floats
    rest_base: Floats
    z: Floats
    notable: Booleans
    overall: Floats
    overall_base: Floats
    overall_error: Floats

    def take(
        self, rows: Sequence[int] | Integers | Booleans | slice, columns: Sequence[int] | Integers | slice = slice(None)
    ) -> Self:
        """Some rows and columns, as positions or booleans."""
        rows, columns = np.arange(len(self.rows))[rows], np.arange(len(self.columns))[columns]
        arrays = {field.name: getattr(self, field.name)[rows] for field in fields(self)[2:]}
        return replace(
            self,
            rows=tuple(self.rows[row] for row in rows),
            columns=tuple(self.columns[column] for column in columns),
            **{name: array[:, columns] if array.ndim == 2 else array for name, array in arrays.items()},
        )


def compare(rows: Sequence[Answer | Score], groups: Sequence[Answer], design: SampleDesign) -> Comparison:
    """The share of each answer, or the mean of each score, in each group. No answer is compared with itself."""
    everyone = np.ones(len(design.weights), bool)
    found = Estimates.of(rows, [Answer(Key(""), everyone, everyone), *groups], design)
    value, rest = found.mean[:, 0], found.mean[:, 1]
    size, rest_size = (ratio(found.effective[:, side], found.design_effect, 0.0) for side in (0, 1))
    spread = ratio(found.spread[:, 0] * size + found.spread[:, 1] * rest_size, size + rest_size)
    mean_z = ratio(value - rest, np.sqrt(spread * (ratio(1.0, size) + ratio(1.0, rest_size))), 0.0)
    is_share = np.array([isinstance(row, Answer) for row in rows], bool)[:, None]
    z = np.where(is_share, share_test(value * is_share, size, rest * is_share, rest_size), mean_z)
    z = as_normal(z, found.degrees)

    itself = np.zeros(value.shape, bool)
    for column, group in enumerate(groups, 1):
        itself[:, column] = [_same_part(row, group) for row in rows]
    value = np.where(itself | (found.count[:, 0] < FEWEST_NAMED), np.nan, value)
    rest = np.where(found.count[:, 1] < FEWEST_NAMED, np.nan, rest)
    tested = np.isfinite(value) & (found.count.min(axis=1) >= SMALL_BASE) & (found.degrees >= _FEWEST_DEGREES)
    return Comparison(
        tuple(row.key for row in rows),
        tuple(group.key for group in groups),
        value[:, 1:],
        rest[:, 1:],
        found.count[:, 0, 1:],
        found.count[:, 1, 1:],
        *notable_among(z[:, 1:], tested[:, 1:]),
        value[:, 0],
        found.count[:, 0, 0],
        found.error[:, 0, 0],
    )


def as_normal(t: Floats, degrees: Floats | float) -> Floats:
    """Student's t as the normal deviate that is as rare."""
    return np.sign(t) * -special.ndtri(special.stdtr(np.maximum(degrees, _FEWEST_DEGREES), -np.abs(t)).clip(1e-300))


def _same_part(row: Answer | Score, group: Answer) -> bool:
    """Whether a group is made from the row's own answers. Two boxes of one list overlap, and are not."""
    if row.key[:2] != group.key[:2]:
        return False
    return row.key == group.key or isinstance(row, Score) or not (row.has & group.has).any()


def share_test(share: Floats, size: Floats, rest: Floats, rest_size: Floats) -> Floats:
    """The signed root of the likelihood-ratio statistic of a 2 x 2 table."""
    pooled = ratio(share * size + rest * rest_size, size + rest_size)
    excess = (share - pooled) * size
    expected = np.array([size * pooled, size * (1 - pooled), rest_size * pooled, rest_size * (1 - pooled)])
    observed = np.maximum(expected + np.array([excess, -excess, -excess, excess]), 0)
    statistic = 2 * special.kl_div(observed, expected).sum(axis=0).clip(0)
    return np.nan_to_num(np.sign(excess) * np.sqrt(np.nan_to_num(statistic, posinf=0)))


def notable_among(z: Floats, tested: Booleans) -> tuple[Floats, Booleans]:
    """The deviates that were tested, and those of them that stand at the false-discovery rate."""
    from scipy.stats import false_discovery_control

    z, notable = np.where(tested, np.nan_to_num(z), 0.0), np.zeros(z.shape, bool)
    if tested.any():
        notable[tested] = false_discovery_control(2 * special.ndtr(-np.abs(z[tested]))) <= LEVEL
    return z, notable


def compare_counts(table: Crosstab, effective_size: float | None = None) -> Comparison:
    """A crosstab as column percentages, each column tested against the others of its banner.

    A row's key holds its label as the option; a column's also holds its banner as the variable.
    """
    counts, bases = table.counts, table.bases
    banners = {column: name for name, columns in table.banners.items() for column in columns}
    if table.percentages and _runs_across(counts, bases):
        counts, banners = counts.T, {}
    cells = counts.to_numpy(float)
    totals = cells.sum(axis=0)
    if bases is not None and counts.columns.isin(bases.index).all():
        sizes = bases.reindex(counts.columns).to_numpy(float)
        whole = sizes if table.percentages or table.multiple_response else totals
    else:
        sizes, whole = totals / totals.sum() * (effective_size or np.nan), totals
        if table.multiple_response and table.percentages:
            whole = np.full(len(totals), 100.0 if cells.max() > 1 else 1.0)
    headings = np.array([banners.get(column, "") for column in counts.columns], object)
    others = np.equal.outer(headings, headings) & ~np.eye(len(headings), dtype=bool)
    value, rest = ratio(cells, whole), ratio(cells @ others, whole @ others)
    base, rest_base = (np.broadcast_to(side, cells.shape) for side in (sizes, sizes @ others))
    z, notable = notable_among(share_test(value, base, rest, rest_base), np.minimum(base, rest_base) >= SMALL_BASE)
    fullest = headings == max(headings, key=lambda heading: whole[headings == heading].sum())
    # The bases of a table of percentages are seldom weighted as its cells are, so they cannot give its total.
    overall = cells[:, fullest].sum(axis=1) / (np.nan if table.percentages else whole[fullest].sum())
    overall_base = np.full(len(cells), sizes[fullest].sum())
    rows = tuple(Key("", option=label_text(row)) for row in counts.index)
    columns = tuple(
        Key(heading, option=label_text(column).removeprefix(f"{heading}: "))
        for heading, column in zip(headings, counts.columns, strict=True)
    )
    error = np.sqrt(ratio(overall * (1 - overall), overall_base).clip(0))
    return Comparison(rows, columns, value, rest, base, rest_base, z, notable, overall, overall_base, error)


def _runs_across(percentages: pd.DataFrame, bases: pd.Series | None) -> bool:
    """Whether the file's percentages are of each row."""
    if bases is not None:
        return not percentages.columns.isin(bases.index).all()
    return bool(percentages.sum(axis=1).std() < percentages.sum().std())
