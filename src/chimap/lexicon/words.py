"""What one label says: yes, no, other, total, or that there is no answer."""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import product

from chimap.lexicon.vocabulary import entries, words

_LONGEST = 120
_ACCENTS = re.compile("[\u0300-\u036f]")
_SAME = str.maketrans("’‘´`–—", "''''--", "\u200b\u200e\u200f\ufeff\u00ad")
_LEADING = re.compile(r"^\(?([-+]?\d+(?:\.\d+)?)(?![\d,])")
_CODE = re.compile(r"^[(\[]?-?\d+\s*[)\].:=–-]-?\s*(?=[^\W\d])|^[(\[]-?\d+[)\]]|(?<=\S) ?\(-?\d+\)$")
_BRACKETED = re.compile(r"[(\[][^()\[\]]*[)\]]")
_GENDER = re.compile(r"(?<=[^\W\d]{4})(?:\([aeo]\)|[/.·][aeo]\b)")
_JOINED = re.compile(r"[/\\,;:(]| o[ru] |(?<=\w\w) ?- | -")
_SIGNED_LETTER = re.compile(r"[A-Za-z][#+]+")  # a language or a grade, such as F#
_GLUED = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")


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


@lru_cache(maxsize=65_536)
def _spoken(label: str) -> str:
    """A label as it was read out: without its code, the interviewer's instructions, or its second gender."""
    label = _BRACKETED.sub(lambda aside: "" if _is_instruction(aside[0]) else aside[0], label)
    if (opening := _BRACKETED.match(label)) and opening[0].isupper() and not label.isupper():
        label = label[opening.end() :]  # capitals address the interviewer, in any language
    return _GLUED.sub(" ", _GENDER.sub("", _CODE.sub("", label.strip())))


def without_script(label: str) -> str:
    """An answer without what only the interviewer is told: "(DO NOT READ)", "[OR]", "[PRONOUNCED: …]"."""

    def spoken(aside: re.Match[str]) -> str:
        is_shouted = bool(re.match(r"\[[A-Z]{4,}\b[ :]", aside[0])) and not label.isupper()
        return "" if is_shouted or (plain(aside[0]) and _is_instruction(aside[0])) else aside[0]

    bare = _BRACKETED.sub(spoken, label)
    return label if bare == label else " ".join(bare.split()) or label


def _is_instruction(aside: str) -> bool:
    return not words("answers.instruction").sub("", plain(aside)).strip()


@lru_cache(maxsize=65_536)
def core(label: str) -> str:
    """All that a label says, as plain text."""
    return words("answers.volunteered").sub("", plain(_spoken(label))).strip()


@lru_cache(maxsize=65_536)
def head(label: str) -> str:
    """The same, without the explanation or reservation that follows."""
    first = re.split(r"(?<![\dxX])\s[-–—/]+\s|\s\(|: ", _spoken(label))[0]
    return words("steps.but").split(core(first))[0].strip() or core(label)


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
def _says(kind: str, label: str) -> bool:
    """Whether a label is an entry of a list, with or without a code before it."""
    return bool(words(f"answers.{kind}").fullmatch(_uncoded(label))) and not _SIGNED_LETTER.fullmatch(label)


@lru_cache(maxsize=65_536)
def _uncoded(label: str) -> str:
    return re.sub(r"^\d+ (?=\D)", "", core(label))


def typed_phrases() -> list[str]:
    """The non-answers that people type, with optional words in brackets. "Nothing" is none: it can be an answer."""
    return [phrase for line in entries("answers.typed") for phrase in line.split(", ")]


@cache
def _typed_non_answers() -> frozenset[str]:
    choices = ([(word, "") if word[0] == "(" else (word,) for word in phrase.split()] for phrase in typed_phrases())
    return frozenset(plain(" ".join(chosen)) for phrase in choices for chosen in product(*phrase))


@lru_cache(maxsize=65_536)
def is_yes(answer: str) -> bool:
    """Whether an answer is a plain yes or a tick."""
    return answer in ("✓", "✔", "☑") or _says("yes", answer) or _says("ticked", answer)


@lru_cache(maxsize=65_536)
def is_no(answer: str) -> bool:
    """Whether an answer is a plain no or an unticked box."""
    return _says("no", answer) or _says("unticked", answer) or answer.startswith("NO TO")


def is_yes_or_no(answer: str) -> bool:
    """Whether an answer is either, and so says nothing without its question."""
    return is_yes(answer) or is_no(answer)


def is_box_mark(answer: str) -> bool:
    """Whether a yes or a no is worded as only a tick box's is: "Selected", "Not mentioned"."""
    return _says("ticked", answer) or _says("unticked", answer) or plain(answer).startswith("no to ")


@lru_cache(maxsize=65_536)
def first_part(label: str) -> str:
    """The first of the answers that a label joins, as in "Don't know / Agnostic"."""
    first, *others = [part for part in _JOINED.split(_spoken(label)) if plain(part)] or [label]
    # "DK - Denmark" spells out its initials.
    return label if len(first) < 4 and others and "/" not in label and not is_non_answer(others[0]) else first


def is_volunteered(label: str) -> bool:
    """Whether interviewers were told not to read an option out."""
    marks = [plain(aside) for aside in _BRACKETED.findall(label) if _is_instruction(aside)]
    return bool(set(marks) - {"", "or"}) or bool(words("answers.volunteered").match(plain(label)))


@lru_cache(maxsize=65_536)
def is_not_asked(answer: str) -> bool:
    """Whether an answer says that the question was never put, or did not apply. Its people are in no base."""
    # A codebook may go on to recite the whole filter.
    answer = answer[:_LONGEST]
    if _says("emphatic", answer):
        return False
    return any(_says("not_asked", part) for part in {answer, first_part(answer)}) or bool(
        re.search(r"^N/A\b|\(N/A\)", answer)
    )


def is_unanswered(answer: str) -> bool:
    """Whether a non-answer stands for a blank, as "Skipped" does, and is no reply such as a refusal."""
    return _says("unanswered", answer)


@lru_cache(maxsize=65_536)
def is_non_answer(answer: str) -> bool:
    """Whether a label, by itself, is a "don't know", a refusal or a "not asked". See also `non_answers_among`."""
    if not _opens_as_non_answer(answer[:_LONGEST]):
        return False
    if len(answer) > _LONGEST or _says("emphatic", answer):
        return is_not_asked(answer)
    return is_not_asked(answer) or any(
        is_stock_non_answer(part) or _says("withheld", part) for part in {answer, first_part(answer)}
    )


def _opens_as_non_answer(answer: str) -> bool:
    """A quick look at the start, which most of a survey's open answers fail."""
    text = _uncoded(answer)
    is_listed = words("answers.withheld").match(text) or words("answers.not_asked").match(text)
    return bool(is_listed) or text.startswith(_typed_openings()) or "(N/A)" in answer


@cache
def _typed_openings() -> tuple[str, ...]:
    return tuple({" ".join(phrase.split()[:2]) for phrase in _typed_non_answers()})


def is_stock_non_answer(answer: str) -> bool:
    """Whether a non-answer is a set phrase, with nothing of the respondent's own after it."""
    return _uncoded(answer) in _typed_non_answers()


def is_nothing(answer: str) -> bool:
    """Whether an answer is a bare "None" or "Never"."""
    return _says("nothing", answer) or is_never(answer)


def is_never(answer: str) -> bool:
    """Whether an answer is a bare "Never"."""
    return _says("never", answer)


def is_none_of_these(option: str) -> bool:
    """Whether a box of a list is there for whoever ticks no other."""
    return is_nothing(option) or bool(words("lists.none").fullmatch(_uncoded(option)))


def is_total(label: str) -> bool:
    """Whether a row or column is labelled as the total."""
    return bool(words("answers.total").fullmatch(plain(label)))


def is_other(label: str) -> bool:
    """Whether an option starts as "Other" does."""
    return bool(words("answers.other").match(_uncoded(label)))


@lru_cache(maxsize=65_536)
def is_catch_all(label: str) -> bool:
    """Whether an option is a bare "Other", or one with a box to fill: it stands for a different answer each time."""
    to_fill = re.search(r":\W*$", label) or words("answers.specify").search(plain(label))
    return _says("other", label) or (is_other(label) and bool(to_fill))
