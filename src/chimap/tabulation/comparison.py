"""Tables in which each cell is tested against the others of its question."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import NamedTuple, Self

import numpy as np
from scipy import special

from chimap.algebra.arrays import Booleans, Floats, Integers, ratio
from chimap.tables.limits import LEVEL
from chimap.tabulation.census import Population, at_hand
from chimap.tabulation.disclosure import FEWEST_NAMED
from chimap.tabulation.estimates import Sides
from chimap.tabulation.letters import Letters, pairs_of
from chimap.tabulation.measures import Answer, Score
from chimap.tabulation.respondent_sums import Codes
from chimap.tabulation.small_cells import Sum, by_question, nests, partitions, singled_out, withheld
from chimap.variables import Key

SMALL_BASE = 30
_FEWEST_DEGREES, _FARTHEST = 3, 37


@dataclass(frozen=True, eq=False)
class Comparison:
    """Answers or scores by groups. The arrays have the shape (rows, columns), but for the last five: (rows,).

    Attributes
    ----------
    rows, columns : tuples of Key
    value, rest : arrays
        The weighted share, or mean, in the group and among the rest of its base; NaN where it is withheld.
    base, rest_base : arrays
        The respondents behind each; NaN if it is withheld, or a table does not tell.
    effective : array
        The number of unweighted respondents that would be as precise as `base`.
    z : array
        The difference as a normal deviate; 0 where it was not tested.
    notable : array of booleans
        The differences that stand at a false-discovery rate of 5% over the table, small bases apart.
    overall, overall_base, overall_effective, overall_error : arrays
        For everyone: the figure, the respondents, their effective number, and the standard error.
    is_private : array of booleans
        The rows that are withheld in every group, though their bases are not.
    """

    rows: tuple[Key, ...]
    columns: tuple[Key, ...]
    value: Floats
    rest: Floats
    base: Floats
    rest_base: Floats
    effective: Floats
    z: Floats
    notable: Booleans
    overall: Floats
    overall_base: Floats
    overall_effective: Floats
    overall_error: Floats
    is_private: Booleans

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


class Crossed(NamedTuple):
    """A comparison, and the tests of its pairs of columns."""

    comparison: Comparison
    letters: Letters


class Columns:
    """Some groups, made ready for any number of tables. Only if they are `lettered` are their pairs tested."""

    def __init__(self, groups: Sequence[Answer], population: Population, lettered: bool = False) -> None:
        self.groups, self.population, self.partitions = groups, population, partitions(groups, population)
        self.nests = nests(groups, self.partitions)
        self.pairs = np.array(pairs_of(groups) if lettered else [], int).reshape(-1, 2)
        # A further group is summed only where the rest of a partition's base is not all unlisted.
        self.unlisted = {each: each.unlisted for each in self.partitions if groups[each.places[0]].unnamed is not None}
        summed = [Answer.everyone(len(at_hand(population).weights)), *groups, *self.unlisted.values()]
        self.sides = Sides(summed, population, (self.pairs + 1).tolist())

    def cross(self, rows: Sequence[Answer | Score], codes: Codes | None = None, parts: Sequence[Key] = ()) -> Crossed:
        """The share of each answer, or the mean of each score, in each group. No answer is compared with itself.

        A table that is published gives the `parts` of the questions that its rows answer.
        """
        is_profile = parts and len(by_question(self.groups)) > 1
        is_private = singled_out(rows, parts, self.population) if is_profile else np.zeros(len(rows), bool)
        found, shown, paired = self.sides.estimate(rows, codes), slice(len(self.groups) + 1), self.sides.n_groups
        hidden = np.zeros(found.count.shape, bool)
        hidden[:, :, 1 : shown.stop] = self._withheld(found.count)[:, None]
        mean = np.where(hidden | (found.count < FEWEST_NAMED), np.nan, found.mean)
        mean[:, 0, 1 : shown.stop][self._itself(rows)] = np.nan
        mean[is_private, :, 1:] = np.nan
        count, effective = (np.where(hidden, np.nan, array) for array in (found.count, found.effective))

        # Each of these holds the first and the second side of every difference.
        ends = np.array([self.sides.first, self.sides.second])
        means, spreads, sizes = (
            array.reshape(len(rows), 2 * paired)[:, ends].swapaxes(0, 1)
            for array in (mean, found.spread, found.effective)
        )
        tested = np.isfinite(means).all(axis=0) & ~is_small(sizes.min(axis=0))
        tested &= found.degrees >= _FEWEST_DEGREES
        is_share = np.array([isinstance(row, Answer) for row in rows], bool)
        z = as_normal(_difference(means, spreads, ratio(sizes, found.design_effect, 0.0), is_share), found.degrees)
        groups = slice(1, shown.stop)
        comparison = Comparison(
            tuple(row.key for row in rows),
            tuple(group.key for group in self.groups),
            mean[:, 0, groups],
            mean[:, 1, groups],
            count[:, 0, groups],
            count[:, 1, groups],
            effective[:, 0, groups],
            *notable_among(z[:, groups], tested[:, groups]),
            mean[:, 0, 0],
            count[:, 0, 0],
            effective[:, 0, 0],
            found.error[:, 0, 0],
            is_private,
        )
        z, tested = z[:, paired:], tested[:, paired:]
        letters = Letters(len(self.groups), self.pairs, np.where(tested, z, np.nan), notable_among(z, tested)[1])
        return Crossed(comparison, letters)

    def _withheld(self, counts: Floats) -> Booleans:
        inside, rest = counts[:, 0, 1:], counts[:, 1, 1:]
        sums = [Sum(nest.places, inside[:, nest.total], nest.has_known_rest, nest.total) for nest in self.nests]
        apart = {each: place for place, each in enumerate(self.unlisted, len(self.groups))}
        for each in self.partitions:
            listed, everyone = inside[:, each.places], inside[:, each.places[0]] + rest[:, each.places[0]]
            unlisted = inside[:, apart[each]] if each in apart else everyone - listed.sum(axis=1)
            sums.append(Sum(each.places, everyone, unlisted > 0))
        return withheld(inside[:, : len(self.groups)], sums)

    def _itself(self, rows: Sequence[Answer | Score]) -> Booleans:
        """Where a group is made from the row's own answers. Two boxes of one list overlap, and are not."""
        itself = np.zeros((len(rows), len(self.groups)), bool)
        places: dict[tuple[str, ...], list[int]] = {}
        for place, row in enumerate(rows):
            places.setdefault(row.key[:2], []).append(place)
        for each in self.partitions:
            group = self.groups[each.places[0]]
            for place in places.get(group.key[:2], ()):
                row = rows[place]
                is_box = isinstance(row, Answer) and row.key != group.key and (row.has & group.has).any()
                itself[place, each.places] = len(each.places) > 1 or not is_box
        return itself


def compare(
    rows: Sequence[Answer | Score], groups: Sequence[Answer], population: Population, parts: Sequence[Key] = ()
) -> Comparison:
    """One table of rows by groups."""
    return Columns(groups, population).cross(rows, parts=parts).comparison


def is_small(effective: Floats | float) -> Booleans:
    """Whether a base is too small to test or to tell of. A few heavy weights can make one of many people so."""
    return np.round(effective) < SMALL_BASE


def _difference(means: Floats, spreads: Floats, sizes: Floats, is_share: Booleans) -> Floats:
    """The test of two shares, or Student's of two means, at their effective sizes. Each is (2, n_rows, n_tests)."""
    z, (one, other) = np.empty(means.shape[1:]), means
    z[is_share] = share_test(one[is_share], sizes[0, is_share], other[is_share], sizes[1, is_share])
    if not is_share.all():
        variance = ratio((spreads * sizes).sum(axis=0), sizes.prod(axis=0))
        z[~is_share] = ratio(one - other, np.sqrt(variance), 0.0)[~is_share]
    return z


def as_normal(t: Floats, degrees: Floats | float) -> Floats:
    """Student's t as the normal deviate that is as rare."""
    if np.isinf(degrees).all():
        return t.clip(-_FARTHEST, _FARTHEST)
    return np.sign(t) * -special.ndtri(special.stdtr(np.maximum(degrees, _FEWEST_DEGREES), -np.abs(t)).clip(1e-300))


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
    z = np.where(tested & ~np.isnan(z), z, 0.0)
    # Benjamini and Hochberg's rule. SciPy's takes longer to import than a small survey takes to tabulate.
    sizes = -np.sort(-np.abs(z[tested]))
    passing = sizes[2 * special.ndtr(-sizes) * len(sizes) <= LEVEL * np.arange(1, len(sizes) + 1)]
    return z, tested & (np.abs(z) >= passing.min(initial=np.inf))
