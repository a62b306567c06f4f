"""What a report must not repeat: who a respondent is, and answers in their own words."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from chimap.errors import listing
from chimap.lexicon.words import fold, is_stock_non_answer
from chimap.survey import Question, Survey
from chimap.variables.question import Kind, Role

# An answer that fewer gave could point to a person, and says nothing of a group.
FEWEST_NAMED = 5
_UNQUOTED = "a rare answer"


def identifies(question: Question) -> bool:
    """Whether a column holds identifiers or personal details."""
    return question.kind == Kind.IGNORED and question.role in (Role.IDENTIFIER, Role.PERSONAL)


def own_words(survey: Survey, question: Question) -> set[str]:
    """The answers in a question's reading that only a handful gave, and that they may have typed themselves."""
    offered = question.is_spread or question.kind in (Kind.SCALE, Kind.RANKING)
    unmatched = [answer for answers in survey.unmatched(question).values() for answer in answers]
    answers = {*(() if offered else question.options), *question.non_answers, *unmatched}
    answers |= {cell for cell, _ in question.recode}
    answers = {
        answer for answer in answers if not (is_stock_non_answer(answer) or (answer.isdecimal() and len(answer) < 5))
    }
    if not answers or question.is_spread:
        return set()
    if question.kind == Kind.SINGLE and not (unmatched or question.recode):
        counts = [survey.answers(question).iloc[:, 0].value_counts()]  # many times faster than counting text
    else:
        counts = [cells.value_counts() for _, cells in survey.texts(question).items()]
    cells = pd.concat(counts).groupby(fold).sum()

    def count(answer: str) -> int:
        if question.separator:
            return int(cells[cells.index.str.contains(fold(answer), regex=False)].sum())
        return int(cells.get(fold(answer), 0))

    return {answer for answer in answers if 0 < count(answer) < FEWEST_NAMED}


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
