"""The XLSForm of a KoBo or ODK survey, with the spellings that pyxform accepts."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from chimap.errors import ChimapError
from chimap.survey.files import workbook
from chimap.survey.forms.fields import Choice, Field, Form
from chimap.survey.sheet import Sheet
from chimap.variables import Kind, Role

Record = Mapping[str, str]

_HEADER_ROWS = 10
_HEADERS = {"relevance": "relevant", "bind::relevant": "relevant", "command": "type", "tag": "name", "value": "name"}
_SELECTS = {
    Kind.SINGLE: "select[ _]one(?:[ _]from[ _]file|_external| from)?|select1|add select one prompt using",
    Kind.MULTIPLE: "select[ _]multiple(?:[ _]from[ _]file)?|select all that apply(?: from)?"
    "|add select multiple prompt using",
    Kind.RANKING: "rank",
}
_TYPES = {
    Kind.NUMBER: "int|integer|decimal|percentage|number of days .*",
    Kind.TEXT: "text|string",
    Kind.SINGLE: "acknowledge|trigger",
    Kind.SCALE: "range",
    None: "calculate|hidden|score__row|rank__level",
}
_PERSONAL = r".*(geo(point|trace|shape)|phone ?number|email|audio)|gps|location|image|photo|picture|video|file"
_BOUND = re.compile(r"(begin|end)[ _](group|lgroup|looped group|repeat|loop|score|rank|kobomatrix)\b.*")


def _titles(path: Path) -> dict[str, str]:
    return {title.lower(): title for title in workbook.sheet_names(path)}


def _header(cell: str) -> str:
    """A header as "label::language" or in snake case."""
    name, _, language = (part.strip(" :") for part in cell.partition(":"))
    name = "_".join(name.lower().split()).replace("caption", "label")
    header = f"{name}::{language}" if language else name
    return _HEADERS.get(header, header)


def _records(sheet: Sheet | None, *needed: str) -> list[Record]:
    """The rows below the first that has some headers."""
    if sheet is None:
        return []
    rows = map(sheet.row, range(len(sheet)))
    headers = next((names for row in rows if set(needed) <= set(names := [*map(_header, row)])), [])
    return [{header: cell for header, cell in zip(headers, row, strict=True) if cell} for row in rows]


def recognises(path: Path) -> bool:
    """Whether a workbook has a sheet "survey" with the columns "type" and "name"."""
    if not (title := _titles(path).get("survey")):
        return False
    (sheet,) = workbook.read(path, title)
    return any({"type", "name"} <= set(map(_header, sheet.row(row))) for row in range(_HEADER_ROWS))


def _labels(record: Record) -> dict[str, str]:
    parts = ((header.partition("::"), text) for header, text in record.items())
    return {language: text for (name, _, language), text in parts if name == "label"}


def read(path: Path) -> Form:
    """The form's fields."""
    sheets = {sheet.settings["sheet"].lower(): sheet for sheet in workbook.read(path, hidden=True)}
    rows = _records(sheets["survey"], "type", "name")
    lists: dict[str, list[Choice]] = {}
    choices = [r for title in ("choices", "external_choices") for r in _records(sheets.get(title), "list_name", "name")]
    if "choices" in sheets and len(sheets["choices"]) > 1 and not choices:
        raise ChimapError("Its sheet 'choices' needs the columns 'list_name' and 'name'.")
    for record in choices:
        if "name" in record:
            lists.setdefault(record.get("list_name", ""), []).append(Choice(record["name"], _labels(record), record))
    fields, groups = list[Field](), list[Record]()
    for row in rows:
        if row.get("disabled", "").lower() in ("yes", "true", "true()"):
            continue
        if bound := _BOUND.fullmatch(row.get("type", "")):
            if bound[1] == "end" and groups:
                fields = _with_heading(fields, groups)
            groups = [*groups, row] if bound[1] == "begin" else groups[:-1]
        elif "type" in row and "name" in row:
            fields.append(_field(row, groups, lists))
    default = [
        record["default_language"]
        for record in _records(sheets.get("settings"), "default_language")
        if "default_language" in record
    ]
    return Form(path.name, fields, tuple(dict.fromkeys([*default, *(name for f in fields for name in f.labels), ""])))


def _with_heading(fields: list[Field], groups: list[Record]) -> list[Field]:
    """A group that only asks one list of choices several times is a table, and its label is their question."""
    path = tuple(group.get("name", "") for group in groups)
    rows = [field for field in fields if field.path[:-1] == path and field.kind is not Kind.IGNORED]
    if len(rows) < 2 or not all(row.choices and row.choices == rows[0].choices for row in rows):
        return fields
    return [replace(field, heading=_labels(groups[-1])) if field in rows else field for field in fields]


def _field(row: Record, groups: list[Record], lists: Mapping[str, list[Choice]]) -> Field:
    written = " ".join(row["type"].split())
    choices: list[Choice] = []
    for select, spellings in _SELECTS.items():
        if found := re.fullmatch(rf"({spellings}) (\S+)( or[ _](?:specify )?other)?", written):
            kind: Kind | None = select
            written, choices = found[1], lists.get(found[2], [])
            if found[3] and all(choice.code != "other" for choice in choices):
                choices = [*choices, Choice("other", {"": "Other"})]
            break
    else:
        written = re.sub(r"^(?:q|add) | prompt$", "", written)
        kind = next((kind for kind, spellings in _TYPES.items() if re.fullmatch(spellings, written)), Kind.IGNORED)
        # KoBo's rating and ranking questions name their list on the group.
        named = (
            group.get(header, "") for group in groups[-1:] for header in ("kobo--score-choices", "kobo--rank-items")
        )
        choices = lists.get("".join(named), []) if "__" in written else []
    rule = row.get("choice_filter", "")
    return Field(
        tuple(record.get("name", "") for record in (*groups, row)),
        _labels(row),
        kind,
        Role.PERSONAL if re.fullmatch(_PERSONAL, written) else None,
        f"the form gives it the type {written}",
        tuple(choices),
        tuple(record["relevant"] for record in (*groups, row) if "relevant" in record),
        {_header(name): parent for name, parent in re.findall(r"([\w.-]+)\s*=\s*\$\{(.+?)\}", rule)}
        | {_header(name): parent for parent, name in re.findall(r"\$\{([^}]+)\}\s*=\s*([\w.-]+)", rule)},
    )
