"""How often, and how much: the number that an answer in words stands for."""

import re
from collections.abc import Sequence

from chimap.lexicon.vocabulary import words
from chimap.lexicon.words import fold, head, is_nothing, plain

_DAYS = {
    "hour": 1 / 24,
    "minute": 1 / 1440,
    "year": 365,
    "quarter": 91,
    "month": 30,
    "fortnight": 14,
    "week": 7,
    "day": 1,
}
_COUNTS = {"most": 0.7, "one": 1, "two": 2, "few": 2.5, "three": 3, "several": 3.5, "four": 4, "five": 5, "ten": 10}
_ALWAYS, _OCCASIONALLY, _SELDOM = 1e4, 1e-4, 5e-5
_DIGITS = re.compile(r"(\d{1,3}(?:[,. ]\d{3})+(?!\d)|\d+(?:[.,]\d+)?)\s?(k\b)?", re.IGNORECASE)
_OPEN_END = re.compile(
    r"(?:less than|more than|under|over|[<>]=?) ?(\d+)(?: [a-z]+)?|(\d+)(?: ?\+| (?:or|and) [a-z]+)(?: [a-z]+)?"
)


def _first(section: str, values: dict[str, float], text: str) -> float | None:
    """The value of whichever list's word comes first in a text."""
    hits = [
        (found.start(), value) for name, value in values.items() if (found := words(f"{section}.{name}").search(text))
    ]
    return min(hits)[1] if hits else None


def _period(text: str) -> float | None:
    return _first("periods", _DAYS, text)


def _amount(answer: str) -> float | None:
    """The first number in an answer, nudged by "under" or "over"."""
    text = plain(answer)
    if digits := _DIGITS.search(answer):
        number = float(re.sub(r"[,. ](?=\d{3})", "", digits[1]).replace(",", ".")) * (1000 if digits[2] else 1)
    elif not (number := _first("counts", _COUNTS, text) or bool(_period(text))):
        return None
    less = "<" in answer or words("amounts.less").search(text)
    more = re.search(r"[>+]", answer) or words("amounts.more").search(text)
    return (number + 1e-9) * (0.999 if less else 1.001 if more else 1)


def _times_a_day(text: str) -> float | None:
    period, amount = _period(text), _amount(text)
    if period and amount and words("amounts.rate").search(text):
        spaced = re.search(r"every (?!day|week|month|year)", text)
        return 1 / (period * max(amount, 2)) if spaced else amount / period
    if words("steps.none").search(text) or words("steps.negation").search(text):
        return 0.0
    if words("amounts.always").search(text):
        return _ALWAYS
    if words("steps.little").search(text) or words("amounts.less").search(text):
        return _SELDOM
    return _OCCASIONALLY if re.search("oc+asional", text) else None


def frequencies(answers: Sequence[str]) -> list[float | None]:
    """Times a day, for answers such as "Weekly" and "Several times a month"."""
    found = [_times_a_day(head(answer)) for answer in answers]
    rates = [value for value in found if value and _OCCASIONALLY < value < _ALWAYS]
    return found if len(rates) > 1 else [None] * len(found)


def amounts(answers: Sequence[str]) -> list[float | None]:
    """Where each band starts, for answers such as "18-29", "Over $50,000" and "6 months to 1 year"."""
    timed = sum(bool(_period(plain(answer))) for answer in answers) >= max(2, len(answers) - 1)
    found: list[float | None] = []
    for answer in answers:
        amount = _amount(answer)
        unit = (_period(plain(answer)) or 1) if timed else 1
        found.append(amount * unit if amount else -1.0 if words("steps.none").search(plain(answer)) else None)
    return found


def spelled_number(answer: str) -> str | None:
    """The number that an answer such as "None" or "More than 50 years" stands for among numbers."""
    end = _OPEN_END.fullmatch(fold(answer))
    return end[1] or end[2] if end else "0" if is_nothing(answer) else None
