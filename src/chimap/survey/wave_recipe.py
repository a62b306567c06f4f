"""Who is in which wave. Like any recipe it can be replayed on other respondents, but it may read cells and files."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from chimap.survey.cells import Codes, Floats
from chimap.survey.dates import Order
from chimap.variables import Question, Single, Status
from chimap.variables.answers import OUTSIDE
from chimap.variables.question import Derivation
from chimap.variables.recipes import single_of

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

    def of_days(self, question: Question, days: Floats) -> Single:
        firsts, lasts = np.array(self.days).T
        codes = np.searchsorted(firsts, days, side="right") - 1
        return _single(question, np.where(days <= lasts[codes], codes, OUTSIDE))


def _single(question: Question, codes: Codes) -> Single:
    return single_of(question, codes, list(question.options), np.full(len(codes), Status.BLANK, np.int8))
