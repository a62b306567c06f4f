"""How the report spells names, shares and lists."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Literal

from chimap.lexicon.shortening import one_line, tidy
from chimap.survey import Question
from chimap.translation import NO_BREAK, current_language, figure, spoken, tr, trc, trn

# Spanish has another "and" before the sound of an i, and another "or" before that of an o.
_I_SOUND, _O_SOUND = re.compile("h?i(?![aeou])", re.IGNORECASE), re.compile(r"h?o|8|11\b", re.IGNORECASE)


def question_name(question: Question) -> str:
    """What to call a question."""
    return tidy(spoken(question.label) or question.name)


def quote(text: object) -> str:
    """In the language's quotation marks, with its second kind inside."""
    opening, closing, inner = _quotation_marks(current_language())
    text = one_line(str(text))
    for outer, other in inner:
        text = text.replace(outer, other)
    return opening + text + closing


@cache
def _quotation_marks(language: str) -> tuple[str, str, list[tuple[str, str]]]:
    outer, inner = (marks.split("{text}") for marks in (tr("“{text}”"), tr("‘{text}’")))
    pairs = list(zip(outer, inner, strict=True))
    return outer[0], outer[1], pairs + [(a.replace(NO_BREAK, " "), b) for a, b in pairs if NO_BREAK in a]


def percent(share: float) -> str:
    """A whole percentage, which reaches 0% or 100% only when that is exact."""
    if 1e-9 < share < 0.005:
        return "<" + figure(0.01, ".0%")
    return ">" + figure(0.99, ".0%") if 0.995 <= share < 1 - 1e-9 else figure(share + 1e-9, ".0%")


def series(parts: Iterable[str], last: Literal["and", "or"] = "and") -> str:
    """A, B and C."""
    *first, final = list(parts) or [""]
    if not first:
        return final
    if last == "and":
        word = trc("before the sound of an i", "and") if _I_SOUND.match(final) else tr("and")
    else:
        word = trc("before the sound of an o", "or") if _O_SOUND.match(final) else tr("or")
    return f"{', '.join(first)} {word} {final}"


def joined(parts: Iterable[str]) -> str:
    """A; B; C."""
    return tr("; ").join(parts)


def counted(count: int, noun: str, plural: str = "") -> str:
    """1 map, 2 maps."""
    return trn("{count:,} " + noun, "{count:,} " + (plural or noun + "s"), count)


def p_text(p_value: float) -> str:
    """A p-value with no more digits than it deserves."""
    return (
        "p < " + figure(0.001, ".3f")
        if p_value < 0.0009
        else "p = " + figure(p_value, ".3f" if p_value < 0.1 else ".2f")
    )


def sentence(text: str) -> str:
    """With a capital and a full stop."""
    text = one_line(text)
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!", "…")) or not text else ".")


def spelled(number: float) -> str:
    """A number as it would be typed. Four digits may be a year."""
    return figure(number, ",.15g" if abs(number) >= 10_000 else ".12g")
