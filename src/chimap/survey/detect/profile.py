"""What the rules need to know of one column, or of a grid whose columns share their answers. Each is found once."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from chimap.lexicon import amounts, fold, is_missing_code, is_off_scale, non_answers_among, places, spelled_number
from chimap.lexicon.steps import BARE, is_statement
from chimap.survey.detect import cues
from chimap.survey.sheet import Column, Sheet
from chimap.variables.question import Kind, Question

MOST_STEPS = 11
"""The longest scale, from 0 to 10."""
USUAL_TOPS = (5, 7, 10)
MANY_ANSWERS = 15
"""More different answers than a short list of options has."""
OFFERED_SHARE = 0.02
"""An answer that so many gave was offered, not typed."""
MOST_TYPED = 0.2
"""The largest share of answers that people type beside the options."""


def pooled(columns: Sequence[Column]) -> Counter[str]:
    """The count of each answer over several columns, commonest first."""
    if len(columns) == 1:
        return columns[0].tally
    spellings: dict[str, str] = {}
    tally: Counter[str] = Counter()
    for column in columns:
        for answer, count in column.tally.items():
            tally[spellings.setdefault(fold(answer), answer)] += count
    return Counter(dict(tally.most_common()))


def offered(tally: Counter[str]) -> list[str]:
    """The answers that too many gave for them to have been typed."""
    least = max(2, OFFERED_SHARE * tally.total())
    return [answer for answer, count in tally.items() if count >= least]


@dataclass(frozen=True, eq=False)
class Profile:
    """Columns that hold the same sort of answer. `base` is their question, with no kind or options yet."""

    base: Question
    columns: Sequence[Column]
    sheet: Sheet

    @property
    def first(self) -> Column:
        return self.columns[0]

    @property
    def is_grid(self) -> bool:
        return len(self.columns) > 1

    def says(self, cue: re.Pattern[str]) -> bool:
        """Whether the name or wording holds a cue."""
        return cues.says(cue, self.first)

    @cached_property
    def tally(self) -> Counter[str]:
        return pooled(self.columns)

    @cached_property
    def numbers(self) -> dict[str, float]:
        """Each answer that is, or is coded by, a number."""
        return {
            answer: number
            for column in self.columns
            for answer, number, is_number in zip(
                column.answers, column.numbers.tolist(), np.isfinite(column.numbers).tolist(), strict=True
            )
            if is_number and answer in column.tally
        }

    @cached_property
    def is_labelled(self) -> bool:
        """Whether the file lists the options. A few labelled codes among typed answers are no such list."""
        labels, distinct = self.first.labels, len(self.tally)
        is_typed = bool(labels) and distinct > MANY_ANSWERS and max(len(self.numbers), len(labels)) < distinct / 2
        lists_options = len(labels) > 1 or (labels and (self.first.non_answers or len(self.numbers) > 1))
        return bool(self.first.order or lists_options) and not is_typed

    @cached_property
    def stock_words(self) -> list[str]:
        """The answers in words, less the sentences that make up open answers: none of those is a set phrase."""
        is_short_list = len(self.tally) <= MANY_ANSWERS
        worded = ((answer, count) for answer, count in self.tally.items() if answer not in self.numbers)
        return [answer for answer, count in worded if is_short_list or count > 1 or answer.count(" ") < 3]

    @cached_property
    def question(self) -> Question:
        """`base`, with the non-answers of unlabelled cells."""
        found = {*non_answers_among(self.stock_words), *self.first.non_answers.intersection(self.tally)}
        if len(self.numbers) < len(self.tally) / 2:
            # Among words, a negative number or a 99 is a missing-value code.
            found |= {answer for answer, number in self.numbers.items() if number < 0 or is_missing_code(answer)}
        return replace(self.base, non_answers=tuple(sorted(found)))

    @cached_property
    def valid(self) -> Counter[str]:
        """The tally without the non-answers."""
        non_answers = set(self.question.non_answers)
        return Counter({answer: count for answer, count in self.tally.items() if answer not in non_answers})

    @cached_property
    def spelled(self) -> list[str]:
        """Among many numbers, "None" and "50 or more" are numbers too."""
        candidates = self.stock_words if len(self.numbers) >= MOST_STEPS else ()
        return [answer for answer in candidates if answer in self.valid and spelled_number(answer)]

    @cached_property
    def words(self) -> list[str]:
        """The real answers that are no numbers."""
        return [answer for answer in self.valid if answer not in self.numbers and answer not in self.spelled]

    def _words_are_ungraded(self) -> bool:
        return set(places(self.words)) <= {None, -BARE} and not any(amounts(self.words))

    def _is_whole_range(self) -> bool:
        """Whether the numbers need no words to complete them: they are many, or a whole scale such as 0 to 10."""
        values = set(self.numbers.values()) - {0}
        return len(values) > MANY_ANSWERS or (len(values) in USUAL_TOPS and values == set(range(1, len(values) + 1)))

    @cached_property
    def is_numeric(self) -> bool:
        """Whether the answers are numbers, but for a few words that people typed."""
        if not self.numbers or not self.words or self.first.kind is Kind.NUMBER:
            return bool(self.numbers)
        typed = [self.valid[word] for word in self.words if not is_off_scale(word)]
        if not typed:
            return len(self.numbers) > 2
        are_remarks = max(typed) == 1 and any(map(is_statement, self.words))
        if len(typed) < 3 and self._is_whole_range() and (are_remarks or self._words_are_ungraded()):
            return True
        size = self.valid.total()
        if sum(typed) > MOST_TYPED * size or max(typed) > max(3, OFFERED_SHARE * size):
            return False
        # Words beside a few numbers may be the ends of a scale.
        return len(self.numbers) > MOST_STEPS - 3 or (typed == [1] and not places(self.words)[0])
