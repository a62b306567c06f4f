"""Segments as a recipe. A person's segment follows from their own answers alone, so it never moves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import ClassVar

import numpy as np

from chimap.algebra.arrays import Booleans, Floats, Integers, ratio
from chimap.variables.answers import OUTSIDE, Multiple, Ranking, Single, Status, Variable
from chimap.variables.question import Key, Kind, Question
from chimap.variables.recipes import Recipe, single_of

Numbers = tuple[float, ...]
LEAST_ANSWERED, LEAST_OF_SHORT_FORM = 0.5, 0.75
_ROWS_AT_ONCE = 20_000


@dataclass(frozen=True)
class Item:
    """A question, an item of a grid or a tick box, as numbers: each less its mean, over the `unit`.

    A scale's `answers` give their `scores`; a single question's each give a 0 or a 1; so does a box. A number is held
    within its `bounds`. Any other answer is a blank, and with `needs_tick` so is a list in which nothing is ticked.
    """

    key: Key
    answers: tuple[str, ...] = ()
    scores: Numbers = ()
    bounds: tuple[float, float] | None = None
    needs_tick: bool = False
    means: Numbers = (0.0,)
    unit: float = 1.0

    @property
    def is_choice(self) -> bool:
        return bool(self.answers and not self.scores)

    def read(self, variable: Variable) -> Floats:
        """Each respondent's score, tick, or place in `answers`; NaN for a blank."""
        if isinstance(variable, Single):
            chosen = variable.choices[self.key]
            values = dict(zip(self.answers, self.scores or range(len(self.answers)), strict=True))
            return np.array([*map(values.get, chosen.categories), None], dtype=float)[chosen.codes]
        if isinstance(variable, Multiple):
            boxes = (ticks for key, ticks in variable.ticks.items() if key.option not in variable.question.non_answers)
            replied = np.logical_or.reduce(list(boxes)) if self.needs_tick else variable.answered
            return np.where(replied, variable.ticks[self.key], np.nan)
        numbers = variable.scores[self.key]
        if isinstance(variable, Ranking):  # what is left unranked ties for the last places
            ranked = np.isfinite(list(variable.scores.values())).sum(axis=0)
            numbers = np.where(np.isnan(numbers) & (ranked > 0), (ranked + 1 + len(variable.scores)) / 2, numbers)
        return numbers.clip(*self.bounds) if self.bounds else numbers

    def columns(self, read: Floats) -> Floats:
        """What `read` gave, as centred and scaled columns."""
        values = read[:, None]
        if self.is_choice:
            values = np.where(np.isnan(values), np.nan, values == np.arange(len(self.answers)))
        return (values - self.means) / self.unit


@dataclass(frozen=True)
class Space:
    """The columns in which people are compared. If `relative`, ratings count from each person's own mean rating."""

    items: tuple[Item, ...]
    relative: bool = False

    @cached_property
    def blocks(self) -> list[slice]:
        """Each item's columns."""
        return [slice(*ends) for ends in pairwise(accumulate((len(item.means) for item in self.items), initial=0))]

    def read(self, variables: Mapping[str, Variable]) -> Floats:
        """Respondents by items."""
        return np.column_stack([item.read(variables[item.key.variable]) for item in self.items])

    def answers(self, read: Floats) -> Floats:
        """Respondents by columns."""
        return np.hstack([item.columns(values) for item, values in zip(self.items, read.T, strict=True)])

    def points(self, answers: Floats) -> Floats:
        if not self.relative:
            return answers
        is_rating = np.array([bool(item.scores) for item in self.items for _ in item.means])
        ratings = np.where(is_rating, answers, np.nan)
        levels = ratio(np.nansum(ratings, axis=1), np.isfinite(ratings).sum(axis=1), 0.0)
        return answers - levels[:, None] * is_rating


@dataclass(frozen=True)
class ShortForm:
    """Some items, by their places. Each segment scores its constant, plus its slopes times those items' columns."""

    items: tuple[int, ...]
    slopes: tuple[Numbers, ...]
    constants: Numbers


@dataclass(frozen=True)
class Segmentation(Recipe):
    """Each person is in the segment whose centre is nearest on the items that they answered.

    Only those who gave one of the answers of each group in `among` are placed.
    """

    quotes_sources: ClassVar[bool] = False
    space: Space
    names: tuple[str, ...]
    centres: tuple[Numbers, ...]
    short_form: ShortForm | None = None
    among: tuple[tuple[Key, ...], ...] = ()

    def describe(self, blank: Question, *sources: Question) -> Question:
        return replace(blank, kind=Kind.SINGLE, options=self.names)

    def apply(self, question: Question, *sources: Variable) -> Variable:
        variables = {source.question.name: source for source in sources}
        members = np.where(eligible(self.among, variables), self.place(self.space.read(variables)), OUTSIDE)
        return single_of(question, members, list(self.names), np.full(len(members), Status.NOT_ASKED))

    def takes_short_form(self, read: Floats) -> Booleans:
        """Who answered the short form, and either nothing else or too little for the whole rule."""
        if self.short_form is None:
            return np.zeros(len(read), bool)
        answered, short = np.isfinite(read).sum(axis=1), np.isfinite(read[:, self.short_form.items]).sum(axis=1)
        is_all = (answered == short) | (answered < LEAST_ANSWERED * read.shape[1])
        takes: Booleans = is_all & (short >= LEAST_OF_SHORT_FORM * len(self.short_form.items))
        return takes

    def place(self, read: Floats) -> Integers:
        """Each respondent's segment, or -1 for whoever answered too little."""
        parts = (read[start : start + _ROWS_AT_ONCE] for start in range(0, max(len(read), 1), _ROWS_AT_ONCE))
        return np.concatenate([self._place(part) for part in parts])

    def _place(self, read: Floats) -> Integers:
        # Sums along rows, and no product of matrices: its last digits, and so a tie, would depend on the other rows.
        answers = np.ascontiguousarray(self.space.answers(read))
        points = self.space.points(answers)
        nearest = np.argmin([np.nansum(np.square(points - centre), axis=1) for centre in self.centres], axis=0)
        members = np.where(np.isfinite(read).mean(axis=1) >= LEAST_ANSWERED, nearest, OUTSIDE)
        if (form := self.short_form) and (takes := self.takes_short_form(read)).any():
            short = np.ascontiguousarray(np.hstack([answers[takes, self.space.blocks[item]] for item in form.items]))
            scores = np.transpose([np.nansum(short * slopes, axis=1) for slopes in form.slopes]) + form.constants
            members[takes] = scores.argmax(axis=1)
        return members


def eligible(among: Sequence[Sequence[Key]], variables: Mapping[str, Variable]) -> Booleans:
    """Who gave one of the answers of each group."""
    rows = np.ones(len(next(iter(variables.values())).status), bool)
    for answers in among:
        breakdowns = variables[answers[0].variable].breakdowns.values()
        rows &= np.any([breakdown.gave(*answers) for breakdown in breakdowns], axis=0)
    return rows
