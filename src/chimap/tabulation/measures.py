"""The rows and columns of a table: answers to count, and scores to average."""

from dataclasses import dataclass, field, replace
from typing import Self, cast

import numpy as np

from chimap.algebra.arrays import Booleans, Floats
from chimap.survey import Survey
from chimap.survey.sheet import Codes, look_up
from chimap.tabulation.disclosure import own_words
from chimap.translation import placeholder
from chimap.variables import WRITE_IN, Breakdown, Key, Kind, Question

RARE = placeholder("(rare answers)")
_WIDEST_BOX = 3
# A number is extreme at so many times the upper quartile. A mean is the extremes' if they make this share of the sum,
# or if one alone makes such shares of the sum and of the variance.
_EXTREME, _OF_SUM, _ONE_OF_SUM, _ONE_OF_VARIANCE = 10, 1 / 3, 1 / 25, 1 / 2


@dataclass(frozen=True, eq=False)
class Answer:
    """Who gave an answer, and who is in its base. It is a row's percentage, or a column's group.

    `unnamed` are those of the base whose reply, such as "refused", puts them in no group that anyone could know.
    """

    key: Key
    has: Booleans
    base: Booleans
    unnamed: Booleans | None = field(default=None, kw_only=True)

    @classmethod
    def of(cls, breakdown: Breakdown, *keys: Key) -> Self:
        """Any of some answers, under the key of the first."""
        return cls(keys[0], breakdown.gave(*keys), breakdown.base)

    @property
    def values(self) -> Booleans:
        return self.has

    def among(self, rows: Booleans) -> Self:
        """The same answer in a subgroup."""
        return replace(self, has=self.has & rows, base=self.base & rows)


@dataclass(frozen=True, eq=False)
class Score:
    """A number to average. `values` are 0 outside the base."""

    key: Key
    values: Floats
    base: Booleans

    def among(self, rows: Booleans) -> Self:
        """The same score in a subgroup."""
        return replace(self, values=self.values * rows, base=self.base & rows)


def answers_of(survey: Survey, question: Question) -> dict[Key, list[Answer]]:
    """The publishable answers under each of a question's keys, in the questionnaire's order.

    What a handful typed themselves is pooled as `RARE`, and a non-answer that nobody gave is left out.
    """
    private, found = own_words(survey, question), {}
    for part, breakdown in survey.variable(question).breakdowns.items():
        base = breakdown.base
        bases = {key: base & ~rows for key, rows in breakdown.unlisted.items()}
        answers = [Answer(key, breakdown.codes == n, bases.get(key, base)) for n, key in enumerate(breakdown.keys)]
        optional = (WRITE_IN, *question.non_answers)
        found[part] = [
            answer
            for answer in answers
            if answer.key.option not in private and (answer.key.option not in optional or answer.has.any())
        ]
        if not part.option and (rare := [key for key in breakdown.keys if key.option in private]):
            found[part].append(Answer(part._replace(option=RARE), breakdown.gave(*rare), base))
    return {part: answers for part, answers in found.items() if answers}


def scores_of(survey: Survey, question: Question) -> list[Score]:
    """The steps, numbers or ranks under each of a question's keys; but for numbers that have no true mean."""
    scores = survey.variable(question).scores
    if question.kind is Kind.NUMBER:
        counted = survey.design.weights > 0
        scores = {key: values for key, values in scores.items() if not _is_made_by_extremes(values[counted])}
    return [Score(key, np.where(base := np.isfinite(values), values, 0.0), base) for key, values in scores.items()]


def _is_made_by_extremes(numbers: Floats) -> bool:
    """Whether the mean would tell of a few typed values, and give them away, more than of everyone."""
    numbers = numbers[np.isfinite(numbers)]
    sizes = np.abs(numbers[numbers != 0])
    if not len(sizes) or not (extremes := sizes[sizes > _EXTREME * np.quantile(sizes, 0.75, method="lower")]).any():
        return False
    squares = np.square((numbers - numbers.mean()) / extremes.max())
    is_ones = extremes.max() > _ONE_OF_SUM * sizes.sum() and squares.max() > _ONE_OF_VARIANCE * squares.sum()
    return bool(is_ones or extremes.sum() > _OF_SUM * sizes.sum())


def step_score(question: Question, part: Key, breakdown: Breakdown) -> Score:
    """The same for one item of a scale, in a byte for each respondent if the steps allow it."""
    steps = np.array([*(question.score(key.option) for key in breakdown.keys), None], float)
    values = np.nan_to_num(steps)
    # Their squares must fit as well.
    values = values.astype(np.int8) if all(value in range(-11, 12) for value in values.tolist()) else values
    codes = cast(Codes, breakdown.codes)
    return Score(part, look_up(values, codes, 0), look_up(np.isfinite(steps), codes, False))


def top_steps(question: Question) -> tuple[str, ...]:
    """The high steps that one percentage may sum, highest first. They never reach the middle of the scale."""
    steps = question.valid_options
    return steps[::-1][: min(len(steps) // 2, _WIDEST_BOX)]


def bottom_steps(question: Question) -> tuple[str, ...]:
    """As many low steps, lowest first."""
    return question.valid_options[: len(top_steps(question))]
