"""The names of questions whose header is a sentence. Studies and programs hold these names, so they must not change."""

import re
from collections.abc import Sequence
from os.path import commonprefix

from chimap.lexicon.shortening.sentences import asking

LONGEST_NAME = 40
_NUMBERING = re.compile(
    r"^(?!\d+[a-z]\.\S)(?:[A-Za-z]{0,3}\d+[a-z]?(?:[._]\d+)*[.):]|[A-Za-z]{1,3}\d+[a-z]?\s)\s*(?=\D)"
)
_LEAD_IN = re.compile(
    r"^(?:please |in your opinion, |overall, |in general, |roughly |on a scale [^,]*, )*"
    r"(?:what (?:is|was|are) (?:your|the)|how would you (?:rate|describe)(?: your| the)?"
    r"|which of (?:the following|these)(?: best describes(?: your)?)?|to what (?:extent|degree) do you"
    r"|do you consider yourself(?: to be)?"
    r"|(?:rate|indicate|state|select|tell us)(?: your| the| whether you)?|(?:do|did|have|are|would) you(?: currently)?"
    r"|cu[aá]l es (?:su|tu)|quel(?:le)? est votre)?\s*",
    re.IGNORECASE,
)


def abbreviations(wordings: Sequence[str]) -> list[str]:
    """Each wording's opening or, where several open alike, the part in which it differs."""
    gists = [_gist(wording) for wording in wordings]
    alike: dict[str, list[str]] = {}
    for gist in dict.fromkeys(gists):
        alike.setdefault(_cut(gist), []).append(gist)
    return [_telling(gist, alike[_cut(gist)]) for gist in gists]


def _gist(wording: str) -> str:
    """The question itself, without its number, preamble and instructions."""
    text = re.sub(r"(?<=[\]?)])\s?\.\d+$", "", _NUMBERING.sub("", wording))
    if len(text) <= LONGEST_NAME:
        return text.rstrip(" :?").lstrip("¿") or text
    stem, item = (
        (found[1], found[2]) if (found := re.fullmatch(r"(.+?)(?: - | ?\[)([^\[\]]+)\]?", text)) else (text, "")
    )
    text = _LEAD_IN.sub("", asking(stem).lstrip("¿")).rstrip(" .:?") or stem
    text = text[0].upper() + text[1:]
    return f"{_cut(text, max(18, LONGEST_NAME - len(item) - 2))}: {item}" if item else text


def _cut(text: str, length: int = LONGEST_NAME) -> str:
    return (
        text if len(text) <= length else (text[:length].rpartition(" ")[0] or text[: length - 1]).rstrip(",;: …") + "…"
    )


def _telling(text: str, alike: Sequence[str]) -> str:
    """For questions that start alike, the part around the first word in which this one differs."""
    others = [other for other in alike if other != text]
    if not others:
        return _cut(text)
    same = max(len(commonprefix([text, other])) for other in others[:50])  # noqa: RUF071 (no paths)
    start = min(max(same - 12, 0), len(text) - LONGEST_NAME + 2)
    return _cut("…" + text[text.rfind(" ", 0, start + 5) + 1 :]) if start > 0 else _cut(text)
