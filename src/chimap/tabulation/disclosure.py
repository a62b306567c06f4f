"""What a report must not repeat: who a respondent is, and answers in their own words."""

from collections.abc import Iterable
from typing import Any

from chimap.survey import Question, Survey
from chimap.survey.rare import UNQUOTED
from chimap.survey.rare import masked as masked
from chimap.survey.rare import own_words as own_words
from chimap.tables.limits import FEWEST_NAMED as FEWEST_NAMED
from chimap.translation import spoken, tr
from chimap.variables.question import Kind, Role


def identifies(question: Question) -> bool:
    """Whether a column holds identifiers or personal details."""
    return question.kind is Kind.IGNORED and question.role in (Role.IDENTIFIER, Role.PERSONAL)


def quoted(survey: Survey, question: Question, answers: Iterable[str]) -> list[str]:
    """Some of a question's answers in quotation marks, but for those that only a handful gave."""
    rare = own_words(survey, question)
    return list(
        dict.fromkeys(tr(UNQUOTED) if answer in rare else tr("“{text}”", text=spoken(answer)) for answer in answers)
    )


def holds(value: Any, answers: set[str]) -> bool:
    """Whether any of some answers is in a setting, at any depth."""
    if isinstance(value, dict | list):
        return any(holds(part, answers) for part in ([*value, *value.values()] if isinstance(value, dict) else value))
    return value in answers
