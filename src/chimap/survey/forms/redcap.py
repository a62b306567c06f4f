"""REDCap's data dictionary, as it is downloaded or as the API gives it."""

import re
from collections.abc import Mapping

from chimap.survey.forms.fields import Choice, Field, Form
from chimap.survey.layouts.plain import key
from chimap.survey.sheet import Sheet
from chimap.variables import Kind, Role

_HEADERS = {
    "name": "(variable)?fieldname",
    "type": "fieldtype",
    "label": "fieldlabel",
    "choices": "(select)?choices.*",
    "validation": "textvalidationtype.*",
    "identifier": "identifier",
    "logic": "branchinglogic.*",
    "grid": "matrixgroupname",
    "section": "sectionheader",
}
_KINDS = {
    **dict.fromkeys(("radio", "dropdown", "yesno", "truefalse"), Kind.SINGLE),
    **dict.fromkeys(("file", "descriptive"), Kind.IGNORED),
    **{"checkbox": Kind.MULTIPLE, "notes": Kind.TEXT, "slider": Kind.NUMBER},
}
_BUILT_IN = {"yesno": "1, Yes | 0, No", "truefalse": "1, True | 0, False"}


def _names(sheet: Sheet) -> list[str]:
    return [next((n for n, words in _HEADERS.items() if re.fullmatch(words, key(h))), "") for h in sheet.headers]


def recognises(sheet: Sheet) -> bool:
    """Its headers."""
    return len(sheet.columns) < 30 and {"name", "type", "label"} <= set(_names(sheet))


def read(sheet: Sheet) -> Form:
    """The dictionary's fields."""
    names = _names(sheet)
    rows = (zip(names, sheet.row(row), strict=True) for row in range(len(sheet)))
    records = [{name: cell for name, cell in row if cell not in ("", "NA")} for row in rows]
    # A matrix's question is the section header of its first row.
    headings = {record["grid"]: record.get("section", "") for record in reversed(records) if "grid" in record}
    return Form(sheet.name, [_field(record, headings) for record in records if "name" in record and "type" in record])


def _field(record: Mapping[str, str], headings: Mapping[str, str]) -> Field:
    kind, validation = _KINDS.get(record["type"]), record.get("validation", "")
    if record["type"] == "text" and validation:
        kind = Kind.NUMBER if validation.startswith(("int", "number", "float")) else Kind.IGNORED
    listed = _BUILT_IN.get(record["type"]) or record.get("choices", "") if kind in (Kind.SINGLE, Kind.MULTIPLE) else ""
    # A dictionary that was typed may have a choice on each line.
    pairs = (choice.partition(",") for choice in listed.split("|" if "|" in listed else "\n"))
    is_personal = record.get("identifier", "").lower() == "y" or validation.startswith(("email", "phone", "ssn", "mrn"))
    return Field(
        (record["name"],),
        {"": record["label"]} if "label" in record else {},
        Kind.IGNORED if is_personal else kind,
        Role.PERSONAL if is_personal else None,
        "the dictionary marks it as an identifier"
        if is_personal
        else f"the dictionary gives it the type {validation or record['type']}",
        tuple(Choice(code.strip(), {"": label.strip()}) for code, _, label in pairs if code.strip()),
        (_as_xlsform(record["logic"]),) if "logic" in record else (),
        grid=record.get("grid", "") if kind is Kind.SINGLE else "",
        heading={"": headings.get(record.get("grid", ""), "")},
    )


def _as_xlsform(logic: str) -> str:
    """A field of another event, "[event][field]", gets a name that no field has."""
    logic = re.sub(r"(?i)\b(and|or)\b(?=[\s(\[])", lambda word: word[1].lower(), logic.replace("][", " "))
    logic = re.sub(r"\[([^\[\]()]+)\(([^()]+)\)\]", r"selected(${\1}, '\2')", logic)
    return re.sub(r"\[([^\[\]]+)\]", r"${\1}", logic).replace("<>", "!=")
