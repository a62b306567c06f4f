"""The labels and missing values that SPSS syntax declares. Nothing in it is run."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from chimap.errors import ChimapError
from chimap.survey.files.delimited import text_of
from chimap.survey.forms.fields import Choice, Field, Form

# A command may be cut to the first three letters of each word.
_COMMAND = re.compile(
    r"(?i)\s*(?:(?P<wording>var\w*\s+lab\w*)|(?P<add>add\s+)?(?P<labels>val\w*\s+lab\w*)|mis\w*\s+val\w*)\s"
)
_STRING = r"""'(?:[^'\n]|'')*'|"(?:[^"\n]|"")*\""""
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)"
_TOKEN = re.compile(
    rf"/\*.*?(?:\*/|$)|((?:{_STRING})(?:\s*\+\s*(?:{_STRING}))*|{_NUMBER}|[\w@#$][\w@#$.]*|[/()])", re.MULTILINE
)
_ENDS = {"lo": -math.inf, "lowest": -math.inf, "hi": math.inf, "highest": math.inf}


def _is_value(token: str) -> bool:
    return token[0] in "'\"" or bool(re.fullmatch(_NUMBER, token))


def _value(token: str) -> str:
    if token[0] not in "'\"":
        return f"{float(token):.15g}"
    return "".join(part[1:-1].replace(2 * part[0], part[0]) for part in re.findall(_STRING, token)).strip()


def _clauses(tokens: list[str], headers: Sequence[str]) -> Iterator[tuple[list[str], list[str]]]:
    """Each list of variables, in lower case and with "a TO b" spelled out, and the tokens that follow it."""
    order, place = [header.lower() for header in headers], 0
    while place < len(tokens):
        start = place
        while place < len(tokens) and not (_is_value(tokens[place]) or tokens[place] in "(/"):
            place += 1
        names = [token.lower() for token in tokens[start:place]]
        for first, word, last in zip(names.copy(), names[1:], names[2:], strict=False):
            if word == "to" and first in order and last in order:
                names += order[order.index(first) : order.index(last)]
        start, is_bracketed = place, tokens[place : place + 1] == ["("]
        while place < len(tokens) and (tokens[place] != ")" if is_bracketed else _is_value(tokens[place])):
            place += 1
        yield order if names == ["all"] else names, tokens[start + is_bracketed : place]
        place += place < len(tokens) and tokens[place] in ")/"


def _missing(tokens: list[str]) -> tuple[tuple[str, ...], tuple[tuple[float, float], ...]]:
    """The single codes and the range in "LO THRU -1, 99"."""
    words = [token.lower() for token in tokens]
    if "thru" not in words[1:-1]:
        return tuple(map(_value, filter(_is_value, tokens))), ()
    place = words.index("thru", 1)
    low, high = (_ENDS.get(word) or float(word) for word in (words[place - 1], words[place + 1]))
    return _missing(tokens[: place - 1] + tokens[place + 2 :])[0], ((low, high),)


def read(path: Path, headers: Sequence[str]) -> Form:
    """The fields that VARIABLE LABELS, VALUE LABELS, ADD VALUE LABELS and MISSING VALUES describe."""
    wording: dict[str, str] = {}
    labels: dict[str, dict[str, str]] = {}
    missing: dict[str, list[str]] = {}
    # A full stop at the end of a line ends a command. In batch syntax, so does the start of the next.
    text = re.sub(r"(?m)^[ \t]*/\*.*$|^\*.*$", "", text_of(path))
    for command in re.split(r"(?mi)\.[ \t]*(?:/\*.*)?$|^(?=(?:add |va[lr]\w* )(?:val\w* )?lab|mis\w* val)", text):
        if not (found := _COMMAND.match(command)):
            continue
        tokens = list(filter(None, _TOKEN.findall(command, found.end())))
        for names, values in _clauses(tokens, headers):
            for name in names:
                texts = values[:1] if found["wording"] else values[1::2] if found["labels"] else []
                if any(text[0] not in "'\"" for text in texts) or (found["labels"] and len(values) % 2):
                    raise ChimapError(f"A label of {name} is missing, or is not in straight quotes.")
                if found["wording"]:
                    wording[name] = "".join(map(_value, values[:1]))
                elif found["labels"]:
                    pairs = dict(zip(map(_value, values[::2]), map(_value, values[1::2]), strict=True))
                    labels[name] = labels.get(name, {}) | pairs if found["add"] else pairs
                else:
                    missing[name] = values
    if not (wording or labels):
        raise ChimapError("It holds no VARIABLE LABELS or VALUE LABELS.")
    fields = []
    for name in {**wording, **labels, **missing}:
        try:
            codes, spans = _missing(missing.get(name, []))
        except ValueError:
            raise ChimapError(f"The range in the MISSING VALUES of {name} is not one of numbers.") from None
        stated = labels.get(name, {})
        ordered = sorted(stated, key=lambda code: float(code) if re.fullmatch(_NUMBER, code) else math.inf)
        choices = tuple(Choice(code, {"": stated[code]}) for code in ordered)
        fields.append(Field((name,), {"": wording.get(name, "")}, choices=choices, missing=codes, missing_spans=spans))
    return Form(path.name, fields)
