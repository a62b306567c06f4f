"""Which field each column holds. An export is headed by names, with or without their groups, or by labels."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from chimap.lexicon import fold
from chimap.survey.forms.fields import Field
from chimap.survey.sheet import Column
from chimap.variables import Kind

# Between a group and its field: KoBo, ODK Central, R, and others. Before an option, REDCap's comes first.
_JOINTS = "/-.:_"
_BEFORE_OPTION = re.compile(r"___|[/._]| \(choice=")


class Match(NamedTuple):
    """A column's field and, if it is one tick box of that field, its option as the header spells it."""

    field: Field
    option: str = ""


class _Index:
    """Fields by each spelling. Where several share one, columns take them in the form's order."""

    def __init__(self, fields: Sequence[Field]) -> None:
        self._spellings: list[dict[str, list[Field]]] = [{}, {}, {}]
        self.taken: set[Field] = set()
        for field in fields:
            names = {joint.join(field.path[start:]) for joint in _JOINTS for start in range(len(field.path))}
            spellings = names, set(map(fold, field.labels.values())) - {""}, set(map(fold, names))
            for table, texts in zip(self._spellings, spellings, strict=True):
                for text in texts:
                    table.setdefault(text, []).append(field)

    def find(self, header: str) -> Field | None:
        texts = header, fold(header), fold(header)
        found = next(filter(None, map(dict.get, self._spellings, texts)), [])
        # A header with no group names the field that has none.
        ranked = sorted(found, key=lambda field: (field in self.taken, len(field.path) > 1 or field.name != header))
        return next(iter(ranked), None)


def _tails(header: str) -> Iterator[str]:
    """The header, then what is left without each leading group, which may be spelled as a label."""
    yield header
    yield from (header[joint.end() :] for joint in re.finditer("/" if " " in header else "[/-]", header))


def spelled(code: str) -> str:
    """A code as the header of its tick box has it. REDCap writes "-1" as "_1", and R as ".1"."""
    return re.sub(r"\W", "_", fold(code))


def _offers(field: Field, option: str) -> bool:
    return any(spelled(option) in map(spelled, (choice.code, *choice.labels.values())) for choice in field.choices)


def _match(header: str, index: _Index, before: Match | None) -> Match | None:
    for tail in _tails(header):
        if (field := index.find(tail)) and (tail == header or len(field.path) > 1):
            return Match(field)
        for joint in _BEFORE_OPTION.finditer(tail):
            stem, option = tail[: joint.start()], tail[joint.end() :]
            option = option.removesuffix(")") if "choice" in joint[0] else option
            field = index.find(stem)
            if before and field and (field.name == before.field.name or field.labels == before.field.labels):
                field = field if before.option == option or "/".join(field.path) == stem else before.field
            if field and field.kind is Kind.MULTIPLE and (joint[0] in ("/", "___") or _offers(field, option)):
                return Match(field, option)
    return None


def match(columns: Sequence[Column], fields: Sequence[Field]) -> dict[int, Match]:
    """The match of each column that has one, by its number."""
    index, matches = _Index(fields), dict[int, Match]()
    for column in columns:
        if found := _match(column.header, index, matches.get(column.number - 1)):
            matches[column.number] = found
            index.taken.add(found.field)
    return matches
