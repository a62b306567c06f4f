"""Each question's unique name, and a label short enough for a map."""

import html
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from chimap.survey.detect.runs import common_start, name_stem
from chimap.survey.sheet import Column
from chimap.variables.question import Kind, Question

_LONGEST = 40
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


def distinct(names: Sequence[str], key: Callable[[str], str] = str) -> list[str]:
    """The names, with a number after any whose `key` repeats an earlier one's."""
    taken: set[str] = set()
    repeats: Counter[str] = Counter()
    unique = []
    for name in names:
        candidate = name
        while key(candidate) in taken:
            repeats[name] += 1
            candidate = f"{name} ({repeats[name] + 1})"
        taken.add(key(candidate))
        unique.append(candidate)
    return unique


def _tidy(wording: str) -> str:
    return " ".join(html.unescape(re.sub(r"</?(?:p|br|b|i|u|em|strong|span|div|font)\b[^<>]*>", " ", wording)).split())


def _gist(wording: str) -> str:
    """The question itself, without its number, preamble and instructions."""
    text = re.sub(r"(?<=[\]?)])\s?\.\d+$", "", _NUMBERING.sub("", wording))
    if len(text) <= _LONGEST:
        return text.rstrip(" :?").lstrip("¿") or text
    stem, item = (
        (found[1], found[2]) if (found := re.fullmatch(r"(.+?)(?: - | ?\[)([^\[\]]+)\]?", text)) else (text, "")
    )
    sentences = re.split(r"(?<=[.?!])\s+(?=[A-Z¿(])", re.sub(r"\s*\([^()]*\)", "", stem))
    text = next((sentence for sentence in sentences if sentence.endswith("?")), sentences[0])
    text = _LEAD_IN.sub("", text.lstrip("¿")).rstrip(" .:?") or stem
    text = text[0].upper() + text[1:]
    return f"{_cut(text, max(18, _LONGEST - len(item) - 2))}: {item}" if item else text


def _cut(text: str, length: int = _LONGEST) -> str:
    return (
        text if len(text) <= length else (text[:length].rpartition(" ")[0] or text[: length - 1]).rstrip(",;: …") + "…"
    )


def _telling(text: str, alike: Sequence[str]) -> str:
    """For questions that start alike, the part around the first word in which this one differs."""
    others = [other for other in alike if other != text]
    if not others:
        return _cut(text)
    same = max(len(common_start([text, other])) for other in others[:50])
    start = min(max(same - 12, 0), len(text) - _LONGEST + 2)
    return _cut("…" + text[text.rfind(" ", 0, start + 5) + 1 :]) if start > 0 else _cut(text)


def add_names(questions: Sequence[Question], columns: Sequence[Column]) -> list[Question]:
    """Name each question after its header, or after its label where the header is a sentence."""
    codes = [_code([columns[number - 1] for number in question.columns]) for question in questions]
    wordings = [
        _tidy(question.wording) or code or f"Column {question.columns[0]}"
        for question, code in zip(questions, codes, strict=True)
    ]
    gists = [_gist(wording) for wording in wordings]
    alike: dict[str, list[str]] = {}
    for gist in dict.fromkeys(gists):
        alike.setdefault(_cut(gist), []).append(gist)
    labels = [_telling(gist, alike[_cut(gist)]) for gist in gists]
    names = distinct([code or label for code, label in zip(codes, labels, strict=True)])
    return [
        replace(question, name=name, wording=wording, label=label)
        for question, name, wording, label in zip(questions, names, wordings, distinct(labels), strict=True)
    ]


def _code(columns: Sequence[Column]) -> str:
    """The name that the file gives a question, if it is short."""
    first = columns[0]
    header = first.header
    if len(columns) > 1 and first.kind == Kind.MULTIPLE and first.group:
        header = first.group
    elif len(columns) > 1 and not first.item:
        header = header.partition("[")[0].strip() if "[" in header else name_stem(header) or ""
    elif len(columns) == 1 and first.item:
        return ""
    return " ".join(header.split()) if len(header) <= _LONGEST or " " not in header else ""
