"""Lay labels out in lines."""

import textwrap
from collections.abc import Collection, Sequence
from functools import lru_cache

import pandas as pd

from chimap.errors import label_text
from chimap.lexicon.shortening import length, one_line, pieces, shorten
from chimap.translation import labelled

_TIGHT, _LONGEST_PART, _LONGEST_ALONE = 27, 72, 120


def label_pairs(labels: pd.Index) -> list[tuple[str, str]]:
    """Each label as (question, answer); a label in one part has no question."""
    two_parts = labels.nlevels == 2
    return [
        (str(label[0]), str(label[1])) if two_parts and label[1] != "" else ("", label_text(label)) for label in labels
    ]


def short_names(names: Collection[str], limit: int) -> dict[str, str]:
    """Names within a limit. A stem that they all share goes even if they would fit with it."""
    tight = shorten(names, _TIGHT)
    is_stem = all(form != name and form in name and any(map(str.isalpha, form)) for name, form in tight.items())
    return tight if is_stem else shorten(names, limit)


def short_labels(wording: Sequence[tuple[str, str]], line: int) -> list[str]:
    """Spell (question, answer) pairs in lines of about `line` letters. The two are shortened apart."""
    questions, answers = _shortened(frozenset(wording))
    labels = []
    for question, answer in wording:
        start, end = questions[question], answers[question][answer]
        if start and answer in ("+", "-"):
            start, end = "", f"{start} {answer.replace('-', '−')}"
        elif start and not start.endswith((":", "?", "…")):
            start = labelled(start, "").rstrip()
        joined = _wrapped(f"{start} {end}".strip(), line)
        # The answer is easier to find on a line of its own.
        apart = [*_wrapped(start, line), *_wrapped(end, line)]
        labels.append("\n".join(apart if start and len(apart) == len(joined) else joined))
    return labels


@lru_cache(maxsize=16)
def _shortened(wording: frozenset[tuple[str, str]]) -> tuple[dict[str, str], dict[str, dict[str, str]]]:
    """Kept, since every plane and every width of a map asks for the same."""
    after: dict[str, list[str]] = {}
    for question, answer in sorted(wording):
        after.setdefault(question, []).append(answer)
    answers = {name: shorten(texts, _LONGEST_PART if name else _LONGEST_ALONE) for name, texts in after.items()}
    return short_names([name for name in after if name], _LONGEST_PART) | {"": ""}, answers


@lru_cache(maxsize=4096)
def _wrapped(text: str, line: int) -> tuple[str, ...]:
    """Lines of about equal length."""
    if (count := -(-length(text) // line)) < 2:
        return (text,)
    words = pieces(text)
    halves = [("".join(words[:n]).rstrip(), "".join(words[n:])) for n in range(1, len(words))]
    # An opening bracket or quote goes with what it opens.
    halves = [(a[:-1].rstrip(), a[-1] + b) if a.endswith(("(", "[", "“", "¿")) else (a, b) for a, b in halves]
    halves = [(first, rest) for first, rest in halves if first and length(rest) > 1]
    if not halves:
        return (text,)
    first, rest = min(halves, key=lambda half: max(length(half[0]), length(half[1]) / (count - 1)))
    return first, *(_wrapped(rest, line) if count > 2 else [rest])


def hover_lines(text: str, line: int) -> str:
    """A label in full, on as many lines as it takes."""
    text = one_line(text)
    return text if length(text) <= line else textwrap.fill(text, line * len(text) // length(text))
