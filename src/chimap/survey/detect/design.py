"""The columns that hold the strata, the sampling units and the language of the interview."""

from collections.abc import Sequence

import numpy as np

from chimap.lexicon import is_non_answer
from chimap.lexicon.vocabulary import words
from chimap.survey.cells import Codes
from chimap.survey.detect import cues
from chimap.survey.sheet import Column
from chimap.text.languages import language_code
from chimap.variables.question import Question, Role

MOST_CELLS = 0.8
"""The share of a column's cells that must be of a sort, for the column to be of that sort."""
FEWEST_UNITS = 12
"""Fewer sampling units than this cannot estimate a variance."""
LANGUAGE_WORDS = 3


def is_language(column: Column, names: Sequence[str]) -> bool:
    """Whether a column, with these names in plain words, holds the language of the interview."""
    text = " ".join(names)
    if not words("roles.language").search(text):
        return False
    of_interview = words("roles.interview").search(text) or words("roles.to_answer").search(text)
    is_asked = "?" in column.title or max(len(name.split()) for name in names) > LANGUAGE_WORDS
    if not of_interview and (words("roles.spoken").search(text) or is_asked):
        return False
    valid = {answer: count for answer, count in column.tally.items() if not is_non_answer(answer)}
    if not valid or (len(valid) == 1 and column.filled.mean() < MOST_CELLS):
        return False  # one box of "Languages"
    known = sum(count for answer, count in valid.items() if language_code(answer))
    is_coded = names[0] in ("language", "lang") and all(len(answer) == 1 and answer.isdecimal() for answer in valid)
    return bool(words("roles.interview_language").search(text)) or is_coded or known > MOST_CELLS * sum(valid.values())


def with_role(role: Role, questions: Sequence[Question], columns: Sequence[Column]) -> list[Column]:
    """The column of each question that has a role."""
    return [columns[question.columns[0] - 1] for question in questions if question.role is role]


def is_named_as(column: Column, name: str) -> bool:
    """Whether its whole name or wording is in a list of the lexicon."""
    names = (
        words("roles.design_qualifier").sub("", text) for text in map(cues.words_of, (column.header, column.wording))
    )
    whole = (*map(cues.words_of, (column.header, column.wording)), *map(str.strip, names))
    return any(map(words(name).fullmatch, whole))


def is_design(column: Column) -> bool:
    """Whether a column is named as the strata or the sampling units."""
    return _is_unit(column) or is_named_as(column, "roles.strata")


def _is_unit(column: Column) -> bool:
    """A few "clusters" are segments. "EA" may be a score, but then those who share one do not sit together."""
    is_many = len(column.cells.distinct) >= FEWEST_UNITS
    if is_named_as(column, "roles.psu"):
        return is_many or "cluster" not in column.title.lower()
    codes = column.cells.codes
    return is_many and is_named_as(column, "roles.perhaps_psu") and 2 * len(np.flatnonzero(np.diff(codes))) < len(codes)


def choose_design(questions: Sequence[Question], columns: Sequence[Column]) -> tuple[list[Column], list[Column]]:
    """The strata and the primary sampling units that can be used: at most one column of each."""
    whole = [columns[q.columns[0] - 1] for q in questions if len(q.columns) == 1]
    strata = [c for c in whole if is_named_as(c, "roles.strata") and _makes_groups(c.cells.codes)]
    perhaps = [c for c in whole if is_named_as(c, "roles.perhaps_strata") and _makes_groups(c.cells.codes)]
    named = sorted(filter(_is_unit, whole), key=lambda unit: not cues.says(words("roles.primary"), unit))
    for unit in named:
        codes = unit.cells.codes
        for stratum in strata + perhaps:
            nested = np.where(codes < 0, -1, stratum.cells.codes.astype(np.int64) * len(unit.cells.distinct) + codes)
            units, layers = len(np.unique(nested)), len(stratum.tally)
            # Units are numbered through the file, or from 1 in each stratum. Anything else would split them.
            is_nested = MOST_CELLS * units <= len(unit.tally) or (stratum in strata and len(unit.tally) < FEWEST_UNITS)
            if is_nested and units >= max(FEWEST_UNITS, 2 * layers * MOST_CELLS) and _makes_groups(nested):
                return [stratum], [unit]
    usable = [unit for unit in named if len(unit.tally) >= FEWEST_UNITS and _makes_groups(unit.cells.codes)]
    return ([], usable[:1]) if usable else (strata[:1], [])


def _makes_groups(codes: Codes) -> bool:
    """Whether everyone has a code, and shares it with others, but not with all."""
    return bool(codes.min() >= 0 and 1 < len(np.unique(codes)) < MOST_CELLS * len(codes))


def choose_language(questions: Sequence[Question], columns: Sequence[Column]) -> list[Column]:
    """The columns that hold a language, likeliest first: varying, and said to be the interview's."""
    return sorted(
        (column for column in with_role(Role.LANGUAGE, questions, columns) if column.tally),
        key=lambda column: (len(column.tally) == 1, not words("roles.interview").search(cues.words_of(column.title))),
    )
