"""The columns that hold the weight and the language of the interview."""

import re
from collections.abc import Sequence

import numpy as np

from chimap.lexicon.words import is_non_answer, pattern
from chimap.survey.detect import cues
from chimap.survey.sheet import Column
from chimap.text.languages import language_code
from chimap.variables.question import Question, Role

_WEIGHT = re.compile(
    r"weight|wei?ght|wgh?t|(?:\b|_)wt|wt(?:\b|\d)|ponder|\bpond|\bpeso|poids|gewicht|weging|\bfexp|\bfactor\b|\bvikt|\bwaga"
    r"|^w8?$"
)
_BODY = pattern("kg|kgs|kilo\\w*|lbs?|pounds|grams?|body|birth|your|you|height|bmi|lose|loss|corporal")
_LANGUAGE = pattern("lang\\w*|\\w*lang|idioma|l?lengua|lingua|\\w*sprache|taal|locale|lng|version")
_INTERVIEW = re.compile("interview|survey|questionnaire|entrevista|encuesta|enquesta|cuestionario|fragebogen")
_STATED_LANGUAGE = re.compile(
    rf"(?:language|idioma|l?lengua|langue) (?:of the|of|del|de la|de|du) ({_INTERVIEW.pattern})$"
    rf"|({_INTERVIEW.pattern}) language$"
)
_TO_ANSWER = pattern("to (?:answer|respond|continue|proceed)")
_SPOKEN = pattern("""
    home|speak\\w*|spoken|native|mother|first|primary|main|programming|learn\\w*|you|your|habla\\w*|materna|maternelle
    mutter\\w*
""")


def is_weight(column: Column) -> bool:
    """Whether a column holds sampling weights."""
    header, wording = cues.words_of(column.header), cues.words_of(column.wording)
    named = any(_WEIGHT.search(text) and len(text.split()) <= most for text, most in ((header, 5), (wording, 12)))
    if not named or "?" in column.title or _BODY.search(f"{header} {wording}"):
        return False
    if sum(label not in column.missing and not is_non_answer(label) for label in column.labels.values()) > 1:
        return False
    # A stray word does not make it any less the weight; `Survey.weights` names that cell.
    held = np.isfinite(column.numbers) & (column.cells.counts > 0) & column.valid
    numbers, counts = column.numbers[held], column.cells.counts[held]
    if counts.sum() <= 0.9 * column.cells.counts[column.valid].sum() or not (numbers >= 0).all() or not numbers.any():
        return False
    mean, fractional = np.average(numbers, weights=counts), bool((numbers % 1).any())
    even = np.sqrt(np.average((numbers - mean) ** 2, weights=counts)) < 0.35 * mean
    if 30 < mean < 250 and even and " " not in f"{header} {wording}".strip():
        return False  # people's own weight, in kilos or pounds
    if mean > 300 and header in ("weight", "wgt", "wt") and not wording:
        return True
    if fractional and not np.allclose(numbers, numbers.round(1)):
        # Scores from a factor analysis can be negative; prices and kilos stop at two decimals.
        return bool(0.2 < mean < 5 or not np.allclose(numbers, numbers.round(2)) or mean > 300 or not even)
    stated = re.search(r"sampl|survey|design|final|strat|expan|ponder|person|household", f"{header} {wording}")
    return bool(
        (stated and (len(numbers) > 7 or fractional)) or (abs(mean - 1) < 0.5 and (fractional or len(numbers) == 1))
    )


def is_language(column: Column, names: list[str]) -> bool:
    """Whether a column, with these names in plain words, holds the language of the interview."""
    text = " ".join(names)
    of_interview = _INTERVIEW.search(text) or _TO_ANSWER.search(text)
    if not _LANGUAGE.search(text) or (not of_interview and (_SPOKEN.search(text) or "?" in column.title)):
        return False
    valid = {answer: count for answer, count in column.tally.items() if not is_non_answer(answer)}
    if of_interview and 0 < len(valid) < 60 and _STATED_LANGUAGE.search(text):
        return True
    if len(valid) == 1 and column.filled.mean() < 0.5:
        return False  # one box of "Languages"
    known = sum(count for answer, count in valid.items() if language_code(answer))
    return known > 0.8 * sum(valid.values()) or (
        names[0] in ("language", "lang") and 0 < len(valid) < 6 and all(map(str.isdecimal, valid))
    )


def choose_weight(questions: Sequence[Question], columns: Sequence[Column]) -> list[Column]:
    """The columns that hold weights, likeliest first: complete, varying, final, and not a replicate."""

    def rank(column: Column) -> tuple[bool, ...]:
        text = cues.words_of(column.header, column.wording)
        partial = re.search(r"\brep|base|design|household|\bhh|\bpop|\bpre", text)
        final = re.search(r"final|post|\bpsp|rak|calib|analy|overall|total|main", text)
        unfinished = bool(partial) or "final" not in text
        weighted = column.cells.counts[(column.numbers > 0) & column.valid].sum() / len(column.filled)
        return len(column.tally) < 2, weighted < 0.95, bool(partial and not final), not final, unfinished

    return sorted((columns[q.columns[0] - 1] for q in questions if q.role == Role.WEIGHT), key=rank)


def choose_language(questions: Sequence[Question], columns: Sequence[Column]) -> list[Column]:
    """The columns that hold a language, likeliest first: varying, and said to be the interview's."""
    found = (columns[q.columns[0] - 1] for q in questions if q.role == Role.LANGUAGE)
    return sorted(
        (column for column in found if column.tally),
        key=lambda column: (len(column.tally) < 2, not _INTERVIEW.search(column.title.lower())),
    )
