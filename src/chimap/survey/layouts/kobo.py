"""KoBoToolbox and ODK: a multiple question comes joined in one column, then as one "question/option" column each."""

import re
from dataclasses import replace

import numpy as np

from chimap.survey.layouts.plain import key, mark_added
from chimap.survey.sheet import Column, Hint, Platform, Sheet
from chimap.variables.question import Kind, Role

PLATFORM = Platform.KOBO
_ADDED = {
    Role.IDENTIFIER: "instance(id|name)|meta(instanceid|instancename|rootuuid)|key|uuid",
    Role.PERSONAL: "phonenumber|simserial|subscriberid|imei",
    Role.FIELDWORK: "deviceid|devicephonenum|username|submitter(id|name)",
    Role.METADATA: "start|end|today|starttime|endtime|audit(url)?|submissiondate|formversion|formdefversion|reviewstate"
    "|attachments(present|expected)|edits",
}
_UNDERSCORED = {**dict.fromkeys(("_id", "_uuid", "_index"), Role.IDENTIFIER), "_submitted_by": Role.FIELDWORK}
_AGREEING = 0.9
_TELLING = {"_uuid", "_submission_time", "__version__", "_index", "meta/instanceID", "meta-instanceID", "instanceID"}


def recognises(sheet: Sheet) -> bool:
    """Its own columns, or a question followed by its options."""
    headers = sheet.headers
    triples = zip(headers, headers[1:], headers[2:], strict=False)
    return bool(_TELLING & set(headers)) or any(b.startswith(f"{a}/") and c.startswith(f"{a}/") for a, b, c in triples)


def read(sheet: Sheet) -> Sheet:
    """Group each multiple question, and mark the platform's own columns."""
    columns: list[Column] = []
    parent = -1
    for column in sheet.columns:
        stem = columns[parent].header if parent >= 0 else ""
        option = re.fullmatch(rf"{re.escape(stem)}[/.](.+)", column.header, re.DOTALL) if stem else None
        if option and _is_box(column, columns[parent], option[1]):
            columns[parent] = replace(columns[parent], kind=Kind.MULTIPLE, group=stem, sure=True)
            columns.append(replace(column, kind=Kind.MULTIPLE, group=stem, sure=True, wording=stem, item=option[1]))
        else:
            parent = len(columns)
            columns.append(_column(column))
    named = sum(" " not in header for header in sheet.headers) > 0.8 * len(columns)
    if not named:
        # Options are exported as labels along with the headers, so any number was typed.
        columns = [replace(c, kind=Hint.OPEN) if not c.kind and np.isfinite(c.numbers).all() else c for c in columns]
    # An export can leave out the joined columns, and then only the 0s and 1s tell options from questions.
    marked = any(column.sure for column in columns) or not any(set(c.cells.values) == {"0", "1"} for c in columns)
    return replace(sheet, columns=columns, coded=named, write_ins=False, marks_lists=marked)


def _is_box(column: Column, parent: Column, option: str) -> bool:
    """Whether a column is an option of the one before. R writes "q.a" for "q/a", but a form may name a question so."""
    if not {value.lower() for value in column.cells.values} <= {"0", "1", "true", "false", "n/a", "na"}:
        return False
    if column.header[len(parent.header)] == "/":
        return True
    ticked = column.holds(lambda cell: cell.lower() in ("1", "true"))
    return bool(np.sum(ticked & parent.holds(lambda cell: key(option) in key(cell))) >= _AGREEING * ticked.sum())


def _column(column: Column) -> Column:
    if re.search(r"[_-](latitude|longitude|altitude|precision|accuracy)$", column.header, re.IGNORECASE):
        return column.ignored("a place on the map", Role.PERSONAL)
    if (column.header.startswith("_") and not re.match(r"_\d", column.header)) or column.header.endswith("_URL"):
        return column.ignored(f"{PLATFORM} adds this column", _UNDERSCORED.get(column.header, Role.METADATA))
    return mark_added(column, _ADDED, PLATFORM)
