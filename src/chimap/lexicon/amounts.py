"""How often, and how much: the number that an answer in words stands for."""

import re
from collections.abc import Sequence
from functools import lru_cache

from chimap.lexicon.vocabulary import words
from chimap.lexicon.words import fold, head, is_nothing, plain, unaccented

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
_COUNTS = {"most": 0.7, "one": 1, "two": 2, "few": 2.5, "three": 3, "several": 3.5, "four": 4, "five": 5}
_COUNTS |= {"six": 6, "seven": 7, "ten": 10}
_ALWAYS, _OCCASIONALLY, _SELDOM = 1e4, 1e-4, 5e-5
_DIGITS = re.compile(r"(\d{1,3}(?:[,. ]\d{3})+(?!\d)|\d+(?:[.,]\d+)?)\s?([kK]\b|M\b)?")
_UNITS = {None: 1, "k": 1e3, "K": 1e3, "M": 1e6}


def _hits(section: str, values: dict[str, float], text: str) -> list[tuple[int, int, float]]:
    """Where a text first holds a word of each list, and that list's value."""
    found = ((words(f"{section}.{name}").search(text), value) for name, value in values.items())
    return sorted((*hit.span(), value) for hit, value in found if hit)


def _period(text: str) -> float | None:
    """The days that an amount is counted over. In "3 days a week" they are 7, and in "2 hours a day" 24."""
    hits = _hits("periods", _DAYS, text)
    if len(hits) > 1 and hits[0][2] <= 1 and words("amounts.per").fullmatch(text[hits[0][1] : hits[1][0]].strip()):
        return hits[1][2] / hits[0][2]
    return hits[0][2] if hits else None


def _amount(answer: str) -> float | None:
    """The first number in an answer, nudged by "under" or "over"."""
    text = plain(answer)
    if found := list(_DIGITS.finditer(answer)):
        first, last = (float(re.sub(r"[,. ](?=\d{3})", "", found[end][1]).replace(",", ".")) for end in (0, -1))
        # In "10-20k", both are thousands.
        number = first * _UNITS[found[0][2] or (found[-1][2] if first < last else None)]
    elif counts := _hits("counts", _COUNTS, text):
        number = counts[0][2]
    elif not (number := bool(_period(text))):
        return None
    less = "<" in answer or words("amounts.less").search(text)
    more = re.search(r"[>+]", answer) or words("amounts.more").search(text)
    return (number + 1e-9) * (0.999 if less else 1.001 if more else 1)


@lru_cache(maxsize=4096)
def _times_a_day(text: str) -> float | None:
    period, amount = _period(text), _amount(text)
    if period and amount and words("amounts.rate").search(text):
        if spaced := words("amounts.spaced").search(text):
            return 1 / (period * max(_amount(text[spaced.start() :]) or 0, 2))
        return amount / period
    if words("steps.none").search(text) or words("steps.negation").search(text):
        return 0.0
    if words("amounts.always").search(text):
        return _ALWAYS
    if words("steps.little").search(text) or words("amounts.less").search(text):
        return _SELDOM
    return _OCCASIONALLY if words("strengths.occasionally").search(text) else None


def frequencies(answers: Sequence[str]) -> list[float | None]:
    """Times a day, for answers such as "Weekly" and "Several times a month"."""
    found = [_times_a_day(head(answer.replace("<", "under ").replace(">", "over "))) for answer in answers]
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


def is_band(answer: str) -> bool:
    """Whether an answer starts as a range of numbers does: "18-24", "25 a 34"."""
    return bool(re.match(rf"[\d.,]+\s*(?:[-–]|{words('amounts.to').pattern})\s*\d", unaccented(fold(answer))))


def is_amount(answer: str) -> bool:
    """Whether an answer gives a range or a bound: "Between 10 and 20", "More than 20"."""
    is_range = is_band(answer) or re.match(rf"{words('amounts.between').pattern} \d+ \w+ \d", plain(answer))
    return bool(is_range or (_DIGITS.search(answer) and spelled_number(answer)))


def spelled_number(answer: str) -> str | None:
    """The number that an answer such as "None" or "More than 50 years" stands for among numbers."""
    text = plain(answer)
    numbers = [found[0] for found in _DIGITS.finditer(answer)]
    if len(numbers) != 1 or len(text.split()) > 5 or not numbers[0].strip().isdecimal():
        is_under_one = not numbers and len(text.split()) <= 4 and words("amounts.less").match(text) and _period(text)
        return "0" if is_nothing(answer.partition(",")[0]) or is_under_one else None
    is_bound = re.search("[<>+]", answer) or words("amounts.less").search(text) or words("amounts.more").search(text)
    return numbers[0].strip() if is_bound or re.fullmatch(r"\d+ [a-z]+", fold(answer)) else None
