"""The question that a user means."""

import difflib
from collections.abc import Sequence

from chimap.errors import ChimapError, listing
from chimap.lexicon import fold
from chimap.survey.sheet import Column
from chimap.variables.question import Kind, Question


def find_question(key: str | int, questions: Sequence[Question], columns: Sequence[Column]) -> Question:
    """By a column's header or number, or else by its name, wording or label, in any case."""
    text = fold(str(key))
    numbers = [column.number for column in columns if fold(column.header) == text]
    if text.isdecimal() and not (numbers and isinstance(key, str)):
        if not 1 <= int(text) <= len(columns):
            raise ChimapError(f"There is no column {text}: columns run from 1 to {len(columns)}.")
        numbers = [int(text)]
    found = [q for q in questions if set(numbers) & set(q.columns)]
    found = found or [q for q in questions if text in map(fold, (q.name, q.wording, q.label, q.caption))]
    if len(found) > 1:
        raise ChimapError(f"{key!r} names columns {listing(q.columns[0] for q in found)}. Give the number.")
    if not found:
        asked = [question for question in questions if question.kind is not Kind.IGNORED]
        names = {spelling: q.name for q in asked for spelling in (fold(q.label), fold(q.name))}
        near = [q.name for q in asked if text in fold(f"{q.name} {q.wording}")]
        near = near or list(dict.fromkeys(names[close] for close in difflib.get_close_matches(text, names)))
        listed = listing(question.name for question in asked)
        hint = f"Did you mean {listing(near, 3)}?" if near else f"The questions are {listed}."
        raise ChimapError(f"There is no question {key!r}. {hint} `chimap inspect` lists them.")
    return found[0]
