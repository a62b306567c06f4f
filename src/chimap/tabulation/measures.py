"""The rows and columns of a table: answers to count, and scores to average."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Self, cast

import numpy as np

from chimap.algebra.arrays import Booleans, Floats
from chimap.lexicon import plain
from chimap.lexicon.steps import has
from chimap.lexicon.vocabulary import words
from chimap.survey import Survey
from chimap.survey.cells import Codes, look_up
from chimap.tables.limits import FEWEST_NAMED
from chimap.tabulation.disclosure import own_words
from chimap.tabulation.rules import EVERYONE, Combination, Combined, Cut, Numbers, Options, Rule, Split, Statuses
from chimap.translation import placeholder
from chimap.variables import WRITE_IN, Breakdown, Key, Kind, Question, Status, Variable

RARE = placeholder("(rare answers)")
_WIDEST_BOX, _PROMOTING, _DETRACTING = 3, 2, 7
_FEW_VALUES, _AT_A_CAP = 8, 0.9
# A number is extreme at so many times the upper quartile. A mean is the extremes' if they make this share of the sum,
# or if the largest, too few to name, make such shares of the sum and of the variance.
_EXTREME, _OF_SUM, _FEW_OF_SUM, _FEW_OF_VARIANCE = 10, 1 / 3, 1 / 25, 1 / 2


@dataclass(frozen=True, eq=False)
class _Measure:
    """`rule` finds it again in a batch of a large file, in the subgroups that it is `within`."""

    key: Key
    rule: Rule | None = field(default=None, kw_only=True)
    within: tuple[Booleans, ...] = field(default=(), kw_only=True)

    def _narrowed(self, rows: Booleans) -> tuple[Booleans, ...]:
        return self.within if any(rows is other for other in self.within) else (*self.within, rows)


@dataclass(frozen=True, eq=False)
class Answer(_Measure):
    """Who gave an answer, and who is in its base. It is a row's percentage, or a column's group.

    `unnamed` are those of the base whose reply, such as "refused", puts them in no group that anyone could know.
    Change `has` or `base` only by a method, which changes the `rule` too.
    """

    has: Booleans
    base: Booleans
    unnamed: "Answer | None" = field(default=None, kw_only=True)

    @classmethod
    def everyone(cls, respondents: int) -> Self:
        rows = np.ones(respondents, bool)
        return cls(Key(""), rows, rows, rule=EVERYONE)

    @classmethod
    def of(cls, part: Key, breakdown: Breakdown, *keys: Key) -> Self:
        """Any of some answers to a part of a question, or of its bands, under the key of the first."""
        coding = Options(part, breakdown.keys) if breakdown.edges is None else Cut(part, breakdown.edges)
        slots = tuple(slot for slot, key in enumerate(breakdown.keys, 1) if key in keys)
        return cls(keys[0], breakdown.gave(*keys), breakdown.base, rule=Rule(coding, slots))

    @classmethod
    def in_status(cls, variable: Variable, *statuses: Status) -> Self:
        """Those of everyone who fared so at a question."""
        has, name = np.logical_or.reduce([variable.status == each.value for each in statuses]), variable.question.name
        return cls(Key(name), has, np.ones(len(has), bool), rule=Rule(Statuses(name), tuple(s + 1 for s in statuses)))

    @property
    def values(self) -> Booleans:
        return self.has

    def among(self, rows: Booleans) -> Self:
        """The same answer in a subgroup."""
        if rows.all():
            return self
        return replace(self, has=self.has & rows, base=self.base & rows, within=self._narrowed(rows))

    def combined(self, how: Combination, *others: "Answer | Score") -> Self:
        """What `how` makes of this answer and some others, which are of the same subgroup."""
        measures: list[Answer | Score] = [self, *others]
        has, base = how([(each.values.astype(bool, copy=False), each.base) for each in measures])
        rules = tuple(each.rule for each in measures if each.rule)
        return replace(
            self, has=has, base=base, rule=Rule(Combined(how, rules), (2,)) if rules[len(others) :] else None
        )


def any_given(answers: Sequence[Split]) -> Split:
    """Who gave any of some answers, in the base of the first."""
    return np.logical_or.reduce([has for has, _ in answers]), answers[0][1]


def none_given(answers: Sequence[Split]) -> Split:
    """The rest of that base."""
    return answers[0][1] & ~any_given(answers)[0], answers[0][1]


def both_given(answers: Sequence[Split]) -> Split:
    return answers[0][0] & answers[1][0], answers[0][1]


def without_second(answers: Sequence[Split]) -> Split:
    """The first answer, in a base that lacks those who gave the second."""
    return answers[0][0] & ~answers[1][0], answers[0][1] & ~answers[1][0]


def in_any_base(answers: Sequence[Split]) -> Split:
    """Who is in any of their bases, of those who have the first."""
    return np.logical_or.reduce([base for _, base in answers[1:]]) & answers[0][0], answers[0][0]


@dataclass(frozen=True, eq=False)
class Score(_Measure):
    """A number to average. `values` are 0 outside the base."""

    values: Floats
    base: Booleans

    @classmethod
    def of(cls, variable: Variable, part: Key) -> Self:
        """The steps, numbers or ranks of one part. Steps take a byte for each respondent if they allow it."""
        if variable.question.kind is not Kind.SCALE:
            base = np.isfinite(numbers := variable.scores[part])
            return cls(part, np.where(base, numbers, 0.0), base, rule=Rule(Numbers(part), (1,), (0,), squares=2))
        breakdown = variable.breakdowns[part]
        steps = np.array([*(variable.question.score(key.option) for key in breakdown.keys), None], float)
        values, is_step = np.nan_to_num(steps), np.isfinite(steps)
        slots = tuple((np.flatnonzero(is_step) + 1).tolist())
        rule = Rule(Options(part, breakdown.keys), slots, slots, tuple(steps[is_step].tolist()))
        # Their squares must fit as well.
        values = values.astype(np.int8) if all(value in range(-11, 12) for value in values.tolist()) else values
        codes = cast(Codes, breakdown.codes)
        return cls(part, look_up(values, codes, 0), look_up(is_step, codes, False), rule=rule)

    def among(self, rows: Booleans) -> Self:
        """The same score in a subgroup."""
        if rows.all():
            return self
        return replace(self, values=self.values * rows, base=self.base & rows, within=self._narrowed(rows))


def answers_of(survey: Survey, question: Question, count: Callable[[Answer], int]) -> dict[Key, list[Answer]]:
    """The publishable answers under each of a question's keys, in the questionnaire's order.

    What a handful typed themselves is pooled as `RARE`, and a non-answer whose `count` is 0 is left out.
    """
    private, optional, found = own_words(survey, question), (WRITE_IN, *question.non_answers), {}
    for part, breakdown in survey.variable(question).breakdowns.items():
        base, coding = breakdown.base, Options(part, breakdown.keys)
        timed = {key: (base & ~rows, replace(coding, offered=key)) for key, rows in breakdown.unlisted.items()}
        answers = []
        for slot, key in enumerate(breakdown.keys, 1):
            its_base, its_coding = timed.get(key, (base, coding))
            answers.append(Answer(key, breakdown.codes == slot - 1, its_base, rule=Rule(its_coding, (slot,))))
        found[part] = [
            answer
            for answer in answers
            if answer.key.option not in private and (answer.key.option not in optional or count(answer))
        ]
        if not part.option and (rare := {n: key for n, key in enumerate(breakdown.keys, 1) if key.option in private}):
            # The last slot holds what a large file has too many kinds of to list.
            rule = Rule(coding, (*rare, coding.size - 1))
            found[part].append(Answer(part._replace(option=RARE), breakdown.gave(*rare.values()), base, rule=rule))
    return {part: answers for part, answers in found.items() if answers}


def scores_of(survey: Survey, question: Question) -> list[Score]:
    """The steps, numbers or ranks under each of a question's keys; but for numbers that have no true mean."""
    variable, counted = survey.variable(question), survey.design.weights > 0
    return [
        Score.of(variable, part)
        for part, values in variable.scores.items()
        if question.kind is not Kind.NUMBER
        or not (_is_made_by_extremes(values[counted]) or _is_capped(values[counted]))
    ]


def _is_made_by_extremes(numbers: Floats) -> bool:
    """Whether the mean would tell of a few typed values, and give them away, more than of everyone."""
    numbers = numbers[np.isfinite(numbers)]
    sizes = np.abs(numbers[numbers != 0])
    if not len(sizes) or not (extremes := sizes[sizes > _EXTREME * np.quantile(sizes, 0.75, method="lower")]).any():
        return False
    few = np.sort(extremes)[1 - FEWEST_NAMED :]
    squares = np.sort(np.square((numbers - numbers.mean()) / extremes.max()))
    is_theirs = few.sum() > _FEW_OF_SUM * sizes.sum() and squares[-len(few) :].sum() > _FEW_OF_VARIANCE * squares.sum()
    return bool(is_theirs or extremes.sum() > _OF_SUM * sizes.sum())


def _is_capped(numbers: Floats) -> bool:
    """Whether nearly all have the highest of many values, which then stands for "so many or more"."""
    counts = np.unique(numbers[np.isfinite(numbers)], return_counts=True)[1]
    return len(counts) > _FEW_VALUES and bool(counts[-1] > _AT_A_CAP * counts.sum())


def top_steps(question: Question) -> tuple[str, ...]:
    """The high steps that one percentage may sum, highest first. They never reach the middle of the scale."""
    steps = question.valid_options[::-1]
    return steps[:_PROMOTING] if counts_promoters(question) else _one_side(steps)


def bottom_steps(question: Question) -> tuple[str, ...]:
    """The low ones, lowest first; or the detractors'."""
    steps = question.valid_options
    return steps[:_DETRACTING] if counts_promoters(question) else _one_side(steps)


def _one_side(steps: tuple[str, ...]) -> tuple[str, ...]:
    """A lopsided scale has its "neither" off the middle."""
    half = steps[: min(len(steps) // 2, _WIDEST_BOX)]
    return (*half[:1], *takewhile(lambda step: not has("middle", plain(step)), half[1:]))


def counts_promoters(question: Question) -> bool:
    """Whether it asks, from 0 to 10, how likely a recommendation is. By custom, its ends are 0 to 6, and 9 or 10."""
    is_eleven_point = question.kind is Kind.SCALE and list(question.steps.values()) == list(range(11))
    return is_eleven_point and bool(words("outcomes.recommend").search(plain(question.wording)))
