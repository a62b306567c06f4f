"""Fit texts into a given room, marking each cut with an ellipsis."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from chimap.translation import ENGLISH, NO_BREAK, current_language

ELLIPSIS = "…"
# A word and what trails it. In scripts without spaces, each character is one.
_WORD = re.compile(r"[\u2e80-\u9fff]|[^\W_\u2e80-\u9fff][^\s_/\[\u2e80-\u9fff]*[\W_]*|.")
_EDGE = " ,;:-–—_/([.、，"
# Control characters and lone surrogates cannot be written to an SVG file.
_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]+")
_BESIDE_GUILLEMET = re.compile("(?<=«) | (?=»)")
_SHORTEST_STEM, _LONGEST_READ = 8, 1000


@lru_cache(maxsize=4_096)
def tidy(text: str) -> str:
    """One line, with single spaces."""
    return _BLANKS.sub(" ", text).strip()


def one_line(text: str) -> str:
    """The same for a report's own sentences, in which a language other than English has spaces that must not break."""
    if current_language() == ENGLISH:
        return tidy(text)
    return _BESIDE_GUILLEMET.sub(NO_BREAK, NO_BREAK.join(map(tidy, text.split(NO_BREAK))))


def length(text: str) -> int:
    """The room that a text takes, in Latin letters."""
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else unicodedata.category(c) != "Mn" for c in text)


def pieces(text: str) -> list[str]:
    """The words of a text, each with what trails it."""
    return _WORD.findall(text)


def shorten(texts: Iterable[str], limit: int) -> dict[str, str]:
    """A short form of each text, of at most `limit` letters. Texts that differ still do.

    A long text loses the opening that it shares with others, such as the stem of a grid, and then its end.

    Examples
    --------
    >>> list(shorten(["How do you rate the hotel? [Price]", "How do you rate the hotel? [Staff]"], 20).values())
    ['Price', 'Staff']
    """
    full = {text: tidy(text) for text in texts}
    if all(length(text) <= limit for text in full.values()):
        return full
    words = {text: pieces(text[:_LONGEST_READ]) for text in full.values()}
    openings = Counter(tuple(parts[:n]) for parts in words.values() for n in range(1, len(parts) + 1))
    starts = {text: _start(parts, openings, limit) for text, parts in words.items() if length(text) > limit}
    dropped = {tuple(words[text][:start]) for text, start in starts.items() if _ends_stem(words[text][start - 1])}
    short = {}
    for text, parts in words.items():
        # A text that fits loses its stem too when its siblings do, so that they read alike.
        start = starts.get(text, max((n for n in range(len(parts)) if tuple(parts[:n]) in dropped), default=0))
        short[text] = _without_stem(parts, start, limit)
    uses, seen = Counter(short.values()), Counter[str]()
    for text, form in short.items():
        if uses[form] > 1 and form != text:
            seen[form] += 1
            short[text] = f"{clip(form, limit - 4)} ({seen[form]})"
    return {text: short[line] for text, line in full.items()}


def _start(words: list[str], openings: Counter[tuple[str, ...]], limit: int) -> int:
    """The earliest word to start from that still shows where this text parts from the one most like it."""
    sharing = [openings[tuple(words[: n + 1])] for n in range(len(words))]
    stems = [
        n for n in range(1, len(words)) if sharing[n] < sharing[n - 1] and length("".join(words[:n])) >= _SHORTEST_STEM
    ]
    if not stems:
        return 0
    to_fork = {start: length("".join(words[start : stems[-1] + 1])) for start in [0, *stems]}
    start = next((start for start in stems if to_fork[start] < 0.9 * limit), stems[-1])
    if _ends_stem(words[start - 1]):
        return start
    if to_fork[0] < 0.8 * limit:
        return 0
    # In the middle of a sentence, the words just before the fork say what it is about.
    start -= length("".join(words[start - 1 : stems[-1] + 1])) < limit - 2
    while start > 1 and length("".join(words[start - 1 :])) < limit:
        start -= 1
    return start


def _ends_stem(word: str) -> bool:
    """Whether what follows is an item of its own, which needs no sign of a cut."""
    return word.rstrip().endswith(tuple("[(?:-–—/|？："))


def _without_stem(words: list[str], start: int, limit: int) -> str:
    if start == 0:
        return clip("".join(words), limit)
    rest = "".join(words[start:])
    if words[start - 1].rstrip().endswith(("[", "(")) and len(rest) > 1 and rest.endswith(("]", ")")):
        rest = rest[:-1]
    mark = "" if _ends_stem(words[start - 1]) else ELLIPSIS
    return mark + clip(rest, limit - len(mark))


def clip(text: str, limit: int) -> str:
    """A text on one line, cut at a word if it takes more room than `limit`."""
    text = one_line(text)
    if length(text) <= limit:
        return text
    kept = ""
    for word in pieces(text[: 2 * limit]):
        if length((kept + word).rstrip(_EDGE)) >= limit:
            break
        kept += word
    if length(kept) < limit * 0.6:
        kept = text[: 2 * limit]
        while kept and length(kept) >= limit:
            kept = kept[:-1]
    return kept.rstrip(_EDGE + ELLIPSIS + NO_BREAK + "«") + ELLIPSIS
