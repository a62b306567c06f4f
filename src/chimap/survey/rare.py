"""The answers that no written file may quote."""

import re

from chimap.errors import listing
from chimap.lexicon import is_stock_non_answer
from chimap.survey.survey import Survey
from chimap.tables.limits import FEWEST_NAMED
from chimap.translation import mark
from chimap.variables import WRITE_IN, Question

SHORT_CODE = re.compile(r"-?\d{1,2}")
UNQUOTED = mark("a rare answer")


def own_words(survey: Survey, question: Question) -> set[str]:
    """The answers that only a handful gave, and that they may have typed themselves."""
    rare = (answer for answer, count in survey.typed(question).items() if count < FEWEST_NAMED and answer != WRITE_IN)
    return {answer for answer in rare if not (is_stock_non_answer(answer) or SHORT_CODE.fullmatch(answer))}


def masked(message: str, answers: set[str]) -> str:
    """A message without the answers that it quotes."""
    for answer in sorted(answers):
        message = message.replace(listing([answer]), UNQUOTED)
    return message
