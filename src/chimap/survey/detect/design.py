"""The columns that hold the weight and the language of the interview."""

from collections.abc import Sequence

import numpy as np

from chimap.lexicon.vocabulary import words
from chimap.lexicon.words import is_non_answer
from chimap.survey.detect import cues
from chimap.survey.detect.rules import Strength
from chimap.survey.sheet import Column
from chimap.text.languages import language_code
from chimap.variables.question import Question, Role

MOST_CELLS = 0.8
"""The share of a column's cells that must be of a sort, for the column to be of that sort."""
SCALED_WITHIN = 2
"""Weights that were scaled to average 1 still do within this factor, in any part of the sample."""
EXACTLY_SCALED_WITHIN = 0.05
UNEVEN_SPREAD = 0.35
"""People's own weights vary by less than this share of their mean."""
HEAVIER_THAN_PEOPLE = 300


def weight_evidence(column: Column) -> Strength | None:
    """How surely a column holds sampling weights. The less its name says, the more its values must."""
    names = [name for name in map(cues.words_of, (column.header, column.wording)) if name]
    text = " ".join(names)
    is_stated = any(map(words("roles.sampling_weight").search, names))
    if not (is_stated or words("roles.weight").search(text) or words("roles.in_weight_name").search(text)):
        return None
    if "?" in column.title or words("roles.measure").search(text) or not _holds_amounts(column):
        return None
    held = np.isfinite(column.numbers) & (column.cells.counts > 0) & column.valid
    numbers, counts = column.numbers[held], column.cells.counts[held]
    mean = np.average(numbers, weights=counts)
    is_bare = any(words("roles.weight").fullmatch(words("roles.weight_qualifier").sub("", n).strip()) for n in names)
    is_scaled = 1 / SCALED_WITHIN < mean < SCALED_WITHIN if is_bare else abs(mean - 1) < EXACTLY_SCALED_WITHIN
    are_codes = len(numbers) > 1 and not (numbers % 1).any() and np.ptp(numbers) < 2 * len(numbers)
    if (is_stated or is_scaled) and not are_codes:
        return Strength.SURE
    # Weights that expand to a population are computed, uneven and large. Prices and kilos stop at two decimals.
    signs = [
        not np.allclose(numbers, numbers.round(2), rtol=np.finfo(np.float32).eps),
        np.sqrt(np.average((numbers - mean) ** 2, weights=counts)) > UNEVEN_SPREAD * mean,
        mean > HEAVIER_THAN_PEOPLE or mean < SCALED_WITHIN,
    ]
    return Strength.LIKELY if signs.count(False) <= is_bare else Strength.WEAK


def _holds_amounts(column: Column) -> bool:
    """Unlabelled numbers from 0 up. A stray word does not make it any less the weight; `Survey.weights` names it."""
    labels = [label for label in column.labels.values() if label not in column.non_answers]
    counts, numbers = column.cells.counts * column.valid, column.numbers
    is_numeric = counts[np.isfinite(numbers)].sum() > MOST_CELLS * counts.sum()
    return bool(len(labels) <= 1 and is_numeric and not counts[numbers < 0].any() and counts[numbers > 0].any())


def is_language(column: Column, names: Sequence[str]) -> bool:
    """Whether a column, with these names in plain words, holds the language of the interview."""
    text = " ".join(names)
    if not words("roles.language").search(text):
        return False
    of_interview = words("roles.interview").search(text) or words("roles.to_answer").search(text)
    if not of_interview and (words("roles.spoken").search(text) or "?" in column.title):
        return False
    valid = {answer: count for answer, count in column.tally.items() if not is_non_answer(answer)}
    if not valid or (len(valid) == 1 and column.filled.mean() < MOST_CELLS):
        return False  # one box of "Languages"
    known = sum(count for answer, count in valid.items() if language_code(answer))
    is_coded = names[0] in ("language", "lang") and all(len(answer) == 1 and answer.isdecimal() for answer in valid)
    return bool(words("roles.interview_language").search(text)) or is_coded or known > MOST_CELLS * sum(valid.values())


def _with_role(role: Role, questions: Sequence[Question], columns: Sequence[Column]) -> list[Column]:
    return [columns[question.columns[0] - 1] for question in questions if question.role is role]


def choose_weight(questions: Sequence[Question], columns: Sequence[Column]) -> list[Column]:
    """The columns that hold weights, likeliest first: varying, complete, final, and not a replicate."""

    def rank(column: Column) -> tuple[bool, ...]:
        text = cues.words_of(column.header, column.wording)
        partial, final = (bool(words(name).search(text)) for name in ("roles.partial_weight", "roles.final_weight"))
        weighted = column.cells.counts[(column.numbers > 0) & column.valid].sum() / len(column.filled)
        return len(column.tally) == 1, weighted < MOST_CELLS, not final, partial, "final" not in text

    return sorted(_with_role(Role.WEIGHT, questions, columns), key=rank)


def choose_language(questions: Sequence[Question], columns: Sequence[Column]) -> list[Column]:
    """The columns that hold a language, likeliest first: varying, and said to be the interview's."""
    return sorted(
        (column for column in _with_role(Role.LANGUAGE, questions, columns) if column.tally),
        key=lambda column: (len(column.tally) == 1, not words("roles.interview").search(cues.words_of(column.title))),
    )
