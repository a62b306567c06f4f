"""What one label says: yes, no, other, total, or that there is no answer."""

import re
import unicodedata
from collections.abc import Collection
from functools import cache, lru_cache
from itertools import product

from chimap.lexicon.vocabulary import entries, words

_ACCENTS = re.compile("[\u0300-\u036f]")
_SAME = str.maketrans("’‘´`–—", "''''--", "\u200b\u200e\u200f\ufeff\u00ad")
_LEADING = re.compile(r"^\(?([-+]?\d+(?:\.\d+)?)(?![\d,])")
_CODE = re.compile(r"^[(\[]?-?\d+\s*[)\].:=-]?\s+|^[(\[]-?\d+[)\]]")


def unaccented(form: str) -> str:
    """The form as it is typed without accents. Vowel marks of Indic scripts are not accents."""
    if form.isascii():
        return form
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", form))
    return unicodedata.normalize("NFC", bare).replace("ß", "ss").replace("œ", "oe").replace("·", "")


@lru_cache(maxsize=65_536)
def fold(text: str) -> str:
    """The form under which spellings of one answer are equal: no case, stray spaces or full stop."""
    folded = " ".join(unicodedata.normalize("NFKC", text.translate(_SAME)).casefold().split())
    return folded.removesuffix(".") or folded


@lru_cache(maxsize=65_536)
def plain(text: str) -> str:
    """The form in which vocabulary is matched: no case, Latin accents, apostrophes or punctuation."""
    return " ".join(re.sub(r"[\W_]+", " ", unaccented(fold(text)).replace("'", "")).split())


def head(answer: str) -> str:
    """An answer as plain text, without the explanation that follows it."""
    return plain(re.split(r"\s[-–—/]+\s|\s\(|: ", answer)[0]) or plain(answer)


def pattern(alternatives: str) -> re.Pattern[str]:
    """Match any of some alternatives as whole words of plain text. Line breaks part them as "|" does."""
    return re.compile(r"\b(?:" + "|".join(line.strip() for line in alternatives.strip().splitlines()) + r")\b")


def is_missing_code(answer: str) -> bool:
    """Whether a number is written as missing-value codes are: -9, 77, 98, 999."""
    return bool(re.fullmatch(r"-(?:[1-9]|([6-9])\1+|9+[6-8])|([789])\2+|9+[6-8]", answer))


def is_reserved_code(answer: str) -> bool:
    """Whether a number is 98, 99, 998 or the like, which even among codes means "don't know" and no option."""
    return bool(re.fullmatch("9+[89]", answer))


def leading_number(text: str) -> float | None:
    """The number that an answer such as "10 - Extremely likely" starts with."""
    found = _LEADING.match(text)
    return float(found[1]) if found else None


@lru_cache(maxsize=65_536)
def _core(answer: str) -> str:
    return plain(_CODE.sub("", _without_instruction(answer)))


def _without_instruction(answer: str) -> str:
    return re.sub(r"\([^()]*\)", lambda aside: "" if _is("instruction", plain(aside[0])) else aside[0], answer)


def _is(kind: str, text: str) -> bool:
    return bool(words(f"answers.{kind}").fullmatch(text))


def typed_phrases() -> list[str]:
    """The non-answers that people type, with optional words in brackets. "Nothing" is none: it can be an answer."""
    return [phrase for line in entries("answers.typed") for phrase in line.split(", ")]


@cache
def _typed_non_answers() -> frozenset[str]:
    choices = ([(word, "") if word[0] == "(" else (word,) for word in phrase.split()] for phrase in typed_phrases())
    # As an option, "trifft nicht zu" is the bottom of a scale.
    return frozenset(plain(" ".join(chosen)) for phrase in choices for chosen in product(*phrase)) - {"trifft nicht zu"}


def _is_silent(core: str) -> bool:
    return core in _typed_non_answers() or _is("withheld", core) or _is("not_asked", core)


def is_yes(answer: str) -> bool:
    """Whether an answer is a plain yes or a tick."""
    return answer in ("✓", "✔", "☑") or _is("yes", _core(answer))


def is_no(answer: str) -> bool:
    """Whether an answer is a plain no or an unticked box."""
    return _is("no", _core(answer)) or answer.startswith("NO TO")


def is_not_asked(answer: str) -> bool:
    """Whether an answer says that the question did not apply."""
    return len(answer) < 120 and _is("not_asked", _core(answer))


@lru_cache(maxsize=65_536)
def is_non_answer(answer: str) -> bool:
    """Whether an answer is a "don't know", a refusal or a "not applicable", alone or among others of its kind."""
    if len(answer) > 120:
        return False
    if _is_silent(_core(answer)) or re.search(r"^N/A\b|\(N/A\)", answer):
        return True
    parts = [part for part in map(_core, re.split(r"[/,;(]| or | - ", _without_instruction(answer))) if part]
    known = list(map(_is_silent, parts))
    # "DK - Denmark" spells out its initials.
    return len(parts) > 1 and known[0] and (known[1] or not re.match(r"[A-Z]{2} - ", answer))


def is_stock_non_answer(answer: str) -> bool:
    """Whether a non-answer is a set phrase, with nothing of the respondent's own after it."""
    return _core(answer) in _typed_non_answers()


def non_answers_among(answers: Collection[str]) -> list[str]:
    """The non-answers among a question's answers. Beside "SE" and "FI", "DK" is a country."""
    initials = [answer for answer in answers if len(answer) <= 3 and answer.isalpha() and answer.isupper()]
    real = initials if sum(not is_non_answer(answer) for answer in initials) > 2 else []
    if any(
        re.match(r"(?i)(?:i have |i.ve |have )?heard\b.*\bbut (?:\w+ )?(?:not|never|\w+n.t) us", a) for a in answers
    ):
        # Below "Heard of it, but never used it", "Never heard of it" is a step.
        real = real + [answer for answer in answers if plain(answer).startswith("never heard")]
    return [answer for answer in answers if answer not in real and is_non_answer(answer)]


def is_nothing(answer: str) -> bool:
    """Whether an answer is a bare "None" or "Never"."""
    return _is("nothing", _core(answer))


def is_none_of_these(option: str) -> bool:
    """Whether a box of a list is there for whoever ticks no other."""
    return is_nothing(option) or bool(words("lists.none").fullmatch(_core(option)))


def is_total(label: str) -> bool:
    """Whether a row or column is labelled as the total."""
    return _is("total", plain(label))


def is_other(label: str) -> bool:
    """Whether an option starts as "Other" does."""
    return bool(words("answers.other").match(_core(label)))


def is_catch_all(label: str) -> bool:
    """Whether an option is a bare "Other", or one with a box to fill: it stands for a different answer each time."""
    to_fill = re.search(r":\W*$", label) or words("answers.specify").search(plain(label))
    return _is("other", _core(label)) or (is_other(label) and bool(to_fill))
