"""Columns of numbers: quantities, ratings, or the codes of options."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from chimap.lexicon import is_missing_code, is_reserved_code, spelled_number
from chimap.survey.detect import cues
from chimap.survey.sheet import Column, Hint, Platform, Sheet
from chimap.survey.spelling import ambiguous_number
from chimap.variables.question import Kind, Question


def numbers_of(columns: Sequence[Column]) -> dict[str, float]:
    """Each answer that is, or is coded by, a number."""
    return {
        answer: float(number)
        for column in columns
        for answer, number in zip(column.answers, column.numbers, strict=True)
        if answer in column.tally and np.isfinite(number)
    }


def sentinels(numbers: dict[str, float]) -> list[str]:
    """Codes such as -9 and 99 that lie far from all other values."""
    suspects = {answer: value for answer, value in numbers.items() if is_missing_code(f"{value:g}")}
    rest = [value for answer, value in numbers.items() if answer not in suspects]
    if not rest:
        return []
    reach = max(rest)
    two_sided = min(rest) < 0 or (reach <= 5 and -reach in numbers.values() and 0 in rest)

    def is_far(value: float) -> bool:
        if value > 0:
            return value > 3 * reach
        return value < 3 * min(*rest, -reach) if two_sided else True

    return sorted((answer for answer, value in suspects.items() if is_far(value)), key=numbers.__getitem__)


def worded_numbers(answers: Iterable[str]) -> dict[str, str]:
    """The number that each answer such as "None" or "More than 50 years" stands for among numbers."""
    return {answer: number for answer in answers if (number := spelled_number(answer))}


def with_worded_numbers(question: Question, answers: Iterable[str]) -> Question:
    """Count some non-answers of a quantity as the numbers that they spell: left out, they would bias its mean."""
    worded = worded_numbers(answers) if question.kind == Kind.NUMBER else {}
    if not worded:
        return question
    doubt = ", ".join(f"{answer!r} is read as {number}" for answer, number in sorted(worded.items())) + "."
    non_answers = tuple(answer for answer in question.non_answers if answer not in worded)
    return replace(question, non_answers=non_answers, recode=tuple(sorted(worded.items())), doubt=doubt)


def read_numbers(base: Question, columns: Sequence[Column], sheet: Sheet) -> Question:
    """The reading of one column of numbers, or of a grid of them. `base` holds the non-answers known by label."""
    numbers = {answer: value for answer, value in numbers_of(columns).items() if answer not in base.non_answers}
    if codes := sentinels(numbers):
        doubt = f"{', '.join(codes)}: read as non-answers, since they lie far from the other values."
        base = replace(base, non_answers=base.non_answers + tuple(codes), doubt=doubt)
    values = sorted({value for answer, value in numbers.items() if answer not in codes})
    if not values:
        return replace(base, kind=Kind.SINGLE, options=base.non_answers, reason="only non-answers")
    low, high = values[0], values[-1]
    if columns[0].kind != Kind.NUMBER and all(value.is_integer() for value in values):
        if steps := _steps(values, columns, sheet):
            plain_to_see = (not sheet.coded and " " in columns[0].title) or (low == 0 and high == 10)
            unsure = "The numbers are read as ratings; they could be the codes of options."
            question = _closed(base, Kind.SCALE, steps, numbers, f"whole numbers from {steps[0]} to {steps[-1]}")
            return replace(question, doubt=base.doubt or (None if plain_to_see else unsure))
        if _are_codes(values, columns[0], sheet):
            question = _closed(base, Kind.SINGLE, [int(value) for value in values], numbers, "codes without labels")
            # Among codes, 88 is "other" as often as "don't know".
            kept = [code for code in codes if numbers[code] > 0 and not is_reserved_code(code)]
            unsure = "The codes have no labels. Give the form, or name them in 'recode'."
            non_answers = tuple(answer for answer in base.non_answers if answer not in kept)
            return replace(question, non_answers=non_answers, doubt=unsure if len(values) > 2 else base.doubt)
    if unclear := ambiguous_number(columns[0]):
        base = replace(
            base, doubt=f"{unclear!r} is read as {numbers.get(unclear, 0):g}; check that its mark means that."
        )
    return replace(base, kind=Kind.NUMBER, reason="numbers")


def _steps(values: list[float], columns: Sequence[Column], sheet: Sheet) -> list[int]:
    """Every step of the scale, if these whole numbers are ratings."""
    first = columns[0]
    # Steps that nobody chose are known if they are labelled with their own numbers.
    span = [*values, *(int(code) for code, label in first.labels.items() if code == label and code.isdecimal())]
    low, high = int(min(span)), int(max(span))
    in_grid = len(columns) > 1
    counted = cues.says(cues.COUNT, first) and not re.search("(?i)how (?:likely|often)", first.title)
    rated = cues.says(cues.RATING, first) and not (sheet.coded and cues.says(cues.CHOICE, first))
    if not in_grid and first.kind not in (Kind.SCALE, Hint.ORDINAL) and cues.says(cues.NOMINAL, first):
        return []
    if low < -5 or high > 11:
        # A platform numbers options as they are added, so an edited scale can have codes such as 11 to 15.
        edited = (
            sheet.platform is Platform.QUALTRICS
            and first.kind is not Hint.OPEN
            and 3 < len(values) < 8
            and high - low < 12
        )
        return [int(value) for value in values] if edited and (rated or len(columns) > 2) and not counted else []
    named_ends = re.search(r"\b([01]) ?(?:-|–|to|a|al|à|bis) ?(4|5|6|7|9|10)\b", first.title)
    if named_ends and int(named_ends[1]) <= low and high <= int(named_ends[2]):
        return list(range(int(named_ends[1]), int(named_ends[2]) + 1))
    if in_grid:
        usual = (len(values) > 2 and high != 11) or (rated and len(values) > 2)
    elif sheet.coded:
        # Where a file labels its codes, bare numbers are none.
        usual = ((low, high) == (0, 10) and len(values) > 7) or (sheet.labelled and low == 1 and high in (5, 7, 10))
    elif " " in first.title or sheet.platform is Platform.GOOGLE_FORMS:
        usual = high in (3, 4, 5, 6, 7, 10) and first.kind is not Hint.OPEN and (low > 0 or high == 10)
    else:
        usual = high in (5, 7, 10) and len(values) > 3 and (low > 0 or high == 10)
    graded = rated and high > 2 and (len(values) > 2 or not sheet.coded)
    if first.kind not in (Kind.SCALE, Hint.ORDINAL) and not (
        (usual or graded or low < 0 < high) and (not counted or (graded and in_grid))
    ):
        return []
    if low < 0:
        return list(range(-max(-low, high), max(-low, high) + 1))
    return list(range(min(low, 1), (10 if high in (8, 9) and low == 0 else high) + 1))


def _are_codes(values: list[float], column: Column, sheet: Sheet) -> bool:
    if values == [0, 1] or (column.kind in (Hint.CLOSED, Kind.SINGLE) and len(values) <= 300):
        return True
    if column.kind in (Hint.OPEN, Kind.SCALE) or cues.says(cues.COUNT, column):
        return False
    if cues.says(cues.NOMINAL, column) and len(values) <= 300:
        return True
    # Where a file labels its codes, numbers without labels are quantities.
    if sheet.labelled:
        return len(values) <= 3 and values[-1] <= 3
    dense = len(values) <= 30 and values[0] >= 0 and values[-1] <= max(12 if sheet.coded else 3, 1.5 * len(values) + 1)
    return dense and (sheet.coded or values[-1] <= 9)


def _closed(base: Question, kind: str, options: list[int], numbers: dict[str, float], reason: str) -> Question:
    spelled = {answer: f"{value:.15g}" for answer, value in numbers.items() if answer not in base.non_answers}
    recode = tuple(sorted((answer, option) for answer, option in spelled.items() if answer != option))
    return replace(base, kind=kind, options=(*map(str, options), *base.non_answers), recode=recode, reason=reason)
