"""Who is in which wave. Like any recipe it can be replayed on other respondents, but it may read cells and files."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from chimap.survey.dates import Order, days_in
from chimap.survey.sheet import Codes, Column, Floats, Mask
from chimap.variables import Key, Question, Single, Status
from chimap.variables.answers import OUTSIDE
from chimap.variables.question import Derivation

WAVE = "(wave)"
"""The name of the question that holds the wave."""


@dataclass(frozen=True)
class Waves(Derivation):
    """Each wave's `members`, which are files or else the answers to its source; or its first and last day.

    `orders` tells how each file writes its dates.
    """

    members: tuple[tuple[str, ...], ...] = ()
    days: tuple[tuple[float, float], ...] = ()
    orders: tuple[Order | None, ...] = ()

    @property
    def is_continuous(self) -> bool:
        """Whether some wave begins on the day after another ends."""
        return any(earlier[1] + 1 == later[0] for earlier, later in pairwise(self.days))

    def of_answers(self, question: Question, answers: pd.Series) -> Single:
        places = {member: place for place, members in enumerate(self.members) for member in members}
        codes, distinct = pd.factorize(answers)
        return _single(question, np.array([*(places.get(answer, OUTSIDE) for answer in distinct), OUTSIDE])[codes])

    def of_dates(self, question: Question, column: Column, samples: Codes) -> Single:
        days, (firsts, lasts) = days_by_file(column, samples, self.orders)[0], np.array(self.days).T
        codes = np.searchsorted(firsts, days, side="right") - 1
        return _single(question, np.where(days <= lasts[codes], codes, OUTSIDE))


def days_by_file(
    column: Column, samples: Codes, orders: Sequence[Order | None] = ()
) -> tuple[Floats, tuple[Order | None, ...]]:
    """Each row's day, and how each file writes them. A file that has none has no order."""
    days, found = np.full(len(samples), np.nan), []
    for sample, rows in enumerate(_files(samples)):
        read = days_in(column.take(rows), orders[sample] if orders else None) if rows.any() else None
        if read:
            days[rows] = read[0]
        found.append(read[1] if read else None)
    return days, tuple(found)


def _files(samples: Codes) -> Iterator[Mask]:
    return (samples == sample for sample in range(int(samples.max(initial=0)) + 1))


def _single(question: Question, codes: Codes) -> Single:
    chosen = pd.Categorical.from_codes(codes, pd.Index(question.options, dtype="str"))
    status = np.where(codes == OUTSIDE, Status.BLANK, Status.ANSWERED).astype(np.int8)
    return Single(question, status, {Key(question.name): chosen})
