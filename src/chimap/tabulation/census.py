"""Everyone in a file that is read in batches, as the population of any table.

A table is built on the subsample, whose answers carry the rules that find them in a batch. One that has not been summed
yet is ordered, and is the subsample's for the time being. Whoever tabulates does so again after `complete`.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from chimap.algebra.arrays import Booleans, Floats, ratio
from chimap.survey import Survey
from chimap.tabulation.measures import Answer, Score
from chimap.tabulation.pair_sums import Crosstab, Pair, PairSums
from chimap.tabulation.roster import MOST_CELLS, Cells, Roster
from chimap.tabulation.rules import EVERYONE, Coding, Rule, Within
from chimap.tabulation.sums import Sums
from chimap.variables import SampleDesign

AddUp = Callable[[Callable[[Survey], Any]], Any]
"""Sums a function over the batches of a file."""
# How many totals of clusters or strata are kept, unless that leaves too few cells for a variance.
_MOST_TOTALS, _FEWEST_CELLS = 8_000_000, 64


class Totals(NamedTuple):
    """An answer's base, then its givers, in each group: their weights, those who have one, and all. (2, n_groups)."""

    weights: Floats
    counted: Floats
    people: Floats


class Census:
    """Keeps the crosstab of each pair of codings that a table has needed. Any sum of their slots is then free.

    `subgroups` holds the coding of each subgroup, beside its members in the `survey` at hand.
    """

    def __init__(self, survey: Survey, roster: Roster, add_up: AddUp, batch_rows: int) -> None:
        self.survey = survey
        self.subgroups: dict[Coding, Booleans] = {}
        self.ordered: dict[Pair, None] = {}
        self._roster, self._add_up, self._batch_rows = roster, add_up, batch_rows
        self._tables: dict[Pair, Crosstab] = {}
        self._cells: Cells | None = None
        self._everyone = Answer.everyone(survey.respondents)

    def complete(self) -> None:
        """Sum all that was ordered, in one pass over the file."""
        if self._cells is None:
            size = sum(rows.size * columns.size for rows, columns in self.ordered)
            self._cells = self._roster.cells(min(max(_MOST_TOTALS // size, _FEWEST_CELLS), MOST_CELLS))
        sums = PairSums(self.ordered, self._cells, self.survey.questions, self._batch_rows)
        self._tables.update(sums.of_pairs(self._add_up(sums)))
        self.ordered = {}

    @property
    def is_exact(self) -> bool:
        """Whether each stratum and each cluster was kept apart."""
        return not self._cells or self._cells.is_exact

    @property
    def n_cells(self) -> int:
        """0 until the first pass."""
        return len(self._cells or ())

    def sums(self, rows: Sequence[Answer | Score], groups: Sequence[Answer], shared: Sequence[Answer]) -> Sums | None:
        """On the sides that are the groups, the rest of their bases, then those whom two groups share."""
        if (found := self._crossed(rows, [*groups, *shared])) is None or self._cells is None:
            return None
        size = len(groups)
        totals = np.zeros((8, len(rows), 2 * size + len(shared)))
        by_cell = np.zeros((2, self.n_cells, len(rows), 2 * size)) if self.n_cells > 1 else None
        for places, (base, values, squares), table, (bases, members, _) in found:
            sides = np.vstack([members[:size], (bases - members)[:size], members[size:]]).T
            sums = table.totals[:4] @ sides
            totals[:, places] = np.concatenate([base @ sums, values @ sums[:2], squares @ sums[:2]])
            if by_cell is not None:
                by_cell[:, :, places] = np.array([values, base])[:, None] @ table.by_cell @ sides[:, : 2 * size]
        return Sums(totals, by_cell, self._cells.units)

    def totals(self, answer: Answer, groups: Sequence[Answer] = ()) -> Totals | None:
        """Of each group, or else of everyone."""
        if not (found := self._crossed([answer], groups or [self._everyone])):
            return None
        ((_, lookups, table, (_, members, _)),) = found
        weights, _, _, counted, people = lookups[:2, 0] @ table.totals @ members.T
        return Totals(weights, counted, people)

    def _crossed(
        self, rows: Sequence[Answer | Score], groups: Sequence[Answer]
    ) -> list[tuple[list[int], Floats, Crosstab, Floats]] | None:
        """For each coding of the rows: their places and lookups, its table by all the groups' slots, and theirs."""
        ours, theirs = self._by_coding(rows), self._by_coding(groups)
        pairs = ((row, column) for row in ours for column in (*theirs, EVERYONE.coding))
        if lacking := dict.fromkeys(pair for pair in pairs if pair not in self._tables):
            self.ordered |= lacking
            return None
        members, start = np.zeros((3, len(groups), sum(coding.size for coding in theirs))), 0
        for coding, rules in theirs.items():
            members[:, list(rules), start : (start := start + coding.size)] = _lookups(rules)
        found: list[tuple[list[int], Floats, Crosstab, Floats]] = []
        for coding, rules in ours.items():
            arrays = zip(*(self._tables[coding, column] for column in theirs), strict=True)
            table = Crosstab(*(np.concatenate(parts, axis=2) for parts in arrays))
            found.append((list(rules), _lookups(rules), table, members))
        return found

    def _by_coding(self, measures: Sequence[Answer | Score]) -> dict[Coding, dict[int, Rule]]:
        found: dict[Coding, dict[int, Rule]] = {}
        for place, measure in enumerate(measures):
            assert measure.rule, f"{measure.key} can be tabulated on the subsample only."
            rule = measure.rule.simplified()
            for subgroup in dict.fromkeys(map(self._subgroup, measure.within)):
                is_all = rule == EVERYONE
                rule = Rule(subgroup, (1,)) if is_all else rule._replace(coding=Within(rule.coding, subgroup))
            found.setdefault(rule.coding, {})[place] = rule
        return found

    def _subgroup(self, rows: Booleans) -> Coding:
        coding, *_ = (coding for coding, members in self.subgroups.items() if np.array_equal(rows, members))
        return coding


def _lookups(rules: dict[int, Rule]) -> Floats:
    return np.stack([rule.lookups() for rule in rules.values()], axis=1)


Population = SampleDesign | Census
"""Whom a table is of: the respondents in memory, under their design, or everyone in a large file."""


def at_hand(population: Population) -> SampleDesign:
    """The design of the respondents in memory."""
    return population.survey.design if isinstance(population, Census) else population


def count(answer: Answer, population: Population, weighted: bool = False) -> int:
    """How many gave an answer; if `weighted`, of those who have a weight."""
    if isinstance(population, Census) and (totals := population.totals(answer)):
        return round((totals.counted if weighted else totals.people)[1, 0])
    return int(np.count_nonzero(answer.has & (at_hand(population).weights > 0) if weighted else answer.has))


def share_of(answer: Answer, population: Population) -> tuple[float, int]:
    """An answer's weighted share of its base, and the people in that who have a weight."""
    if isinstance(population, Census) and (totals := population.totals(answer)):
        return float(ratio(totals.weights[1, 0], totals.weights[0, 0])), round(totals.counted[0, 0])
    weights = at_hand(population).weights
    # Picking the rows out would take most of the time of a large survey's map.
    having, total = (np.einsum("i,i", weights, rows) for rows in (answer.has, answer.base))
    return float(having / total) if total else np.nan, int(np.count_nonzero(answer.base & (weights > 0)))
