"""The parts of a wording that can go whole: its markup, number, asides and instructions."""

import html
import re
from collections.abc import Iterable

from chimap.lexicon.shortening.cuts import clip, tidy

_LONGEST_ANSWER = 70
_ASIDE = re.compile(r"\s*\([^()]{12,}\)|\s+(?:--|—)\s.*")
_NUMBERING = re.compile(r"^[A-Z]{0,2}\d{1,3}[a-z]?[.)](?:\s+|(?=[A-Z]))")
_TAG = re.compile(r"</?(?:p|br|b|i|u|em|strong|span|div|font)\b[^<>]*>")


def without_markup(wording: str) -> str:
    """A wording without the formatting tags that platforms leave in it."""
    return " ".join(html.unescape(_TAG.sub(" ", wording)).split())


def asking(wording: str) -> str:
    """The sentence that asks, or else the first, without what is in brackets."""
    sentences = re.split(r"(?<=[.?!])\s+(?=[A-Z¿(])", re.sub(r"\s*\([^()]*\)", "", wording))
    return next((sentence for sentence in sentences if sentence.endswith("?")), sentences[0])


def brief(answers: Iterable[str]) -> dict[str, str]:
    """Answers as a sentence quotes them: without a heading that all share, and long ones without their asides."""
    full = {answer: tidy(answer) for answer in answers}
    stems, _, rests = zip(*(text.partition(": ") for text in full.values()), strict=True) if full else ((), (), ())
    if len(full) > 2 and len(set(stems)) == 1 and all(rests):
        full = dict(zip(full, rests, strict=True))
    short = {
        answer: clip(_ASIDE.sub("", text) or text, _LONGEST_ANSWER) if len(text) > 40 else text
        for answer, text in full.items()
    }
    return short if len(set(short.values())) == len(short) else full


def unnumbered(wording: str) -> str:
    """A question without its number in the questionnaire."""
    return _NUMBERING.sub("", tidy(wording))
