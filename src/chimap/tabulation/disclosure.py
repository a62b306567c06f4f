"""What a report must not repeat: who a respondent is, and answers in their own words."""

import re
from collections.abc import Iterable
from typing import Any

from chimap.errors import listing
from chimap.lexicon import is_stock_non_answer
from chimap.survey import Question, Survey
from chimap.variables.question import WRITE_IN, Kind, Role

# An answer that fewer gave could point to a person, and says nothing of a group.
FEWEST_NAMED = 5
_CODE = re.compile(r"-?\d{1,2}")
_UNQUOTED = "a rare answer"


def identifies(question: Question) -> bool:
    """Whether a column holds identifiers or personal details."""
    return question.kind is Kind.IGNORED and question.role in (Role.IDENTIFIER, Role.PERSONAL)


def own_words(survey: Survey, question: Question) -> set[str]:
    """The answers that only a handful gave, and that they may have typed themselves."""
    return {
        answer
        for answer, count in survey.typed(question).items()
        if count < FEWEST_NAMED and answer != WRITE_IN and not (is_stock_non_answer(answer) or _CODE.fullmatch(answer))
    }


def quoted(survey: Survey, question: Question, answers: Iterable[str]) -> list[str]:
    """Some of a question's answers in quotation marks, but for those that only a handful gave."""
    rare = own_words(survey, question)
    return list(dict.fromkeys(_UNQUOTED if answer in rare else f"“{answer}”" for answer in answers))


def holds(value: Any, answers: set[str]) -> bool:
    """Whether any of some answers is in a setting, at any depth."""
    if isinstance(value, dict | list):
        return any(holds(part, answers) for part in ([*value, *value.values()] if isinstance(value, dict) else value))
    return value in answers


def masked(message: str, answers: set[str]) -> str:
    """A message without the answers that it quotes."""
    for answer in sorted(answers):
        message = message.replace(listing([answer]), _UNQUOTED)
    return message
