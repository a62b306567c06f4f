"""Lay labels out in lines."""

import textwrap
from collections.abc import Sequence

import pandas as pd

from chimap.errors import label_text
from chimap.lexicon.shortening import length, pieces, shorten, tidy


def label_pairs(labels: pd.Index) -> list[tuple[str, str]]:
    """Each label as (question, answer); a label in one part has no question."""
    two_parts = labels.nlevels == 2
    return [
        (str(label[0]), str(label[1])) if two_parts and label[1] != "" else ("", label_text(label)) for label in labels
    ]


def short_labels(wording: Sequence[tuple[str, str]], line: int, lines: int = 2) -> list[str]:
    """Spell (question, answer) pairs in one or two lines of about `line` letters."""
    limit = line * lines - 4 * (lines - 1)
    longest: dict[str, int] = {}
    for question, answer in wording:
        longest[question] = max(longest.get(question, 0), length(answer))
    # A question whose answers are very short, such as a rating's poles, may take their room.
    brief = shorten(longest, limit // 2 + 1)
    roomy = shorten(longest, limit - 5)
    alone = shorten((answer for question, answer in wording if not question), limit)
    after: dict[str, list[str]] = {}
    for question, answer in wording:
        if question:
            after.setdefault(question, []).append(answer)
    answers = {question: shorten(texts, limit // 2 + 1) for question, texts in after.items()}

    labels = []
    for question, answer in wording:
        if not question:
            label = alone[answer]
        else:
            start = (roomy if longest[question] <= 3 else brief)[question]
            pole = answer in ("+", "-")
            start += "" if pole or start.endswith((":", "?", "…")) else ":"
            end = answer.replace("-", "−") if pole else answers[question][answer]
            fits = length(start) + length(end) < line or longest[question] <= 3 or lines == 1
            label = f"{start} {end}" if fits else f"{start}\n{end}"
        labels.append(label if "\n" in label or lines == 1 else _in_two_lines(label, line))
    return labels


def _in_two_lines(text: str, line: int) -> str:
    if length(text) <= line:
        return text
    words = pieces(text)
    halves = [("".join(words[:n]).rstrip(), "".join(words[n:])) for n in range(1, len(words))]
    # An opening bracket or quote goes with what it opens.
    halves = [(a[:-1].rstrip(), a[-1] + b) if a.endswith(("(", "[", "“", "¿")) else (a, b) for a, b in halves]
    return "\n".join(min(halves, key=lambda half: max(map(length, half)), default=[text]))


def hover_lines(text: str, line: int) -> str:
    """A label in full, on as many lines as it takes."""
    text = tidy(text)
    return text if length(text) <= line else textwrap.fill(text, line * len(text) // length(text))
