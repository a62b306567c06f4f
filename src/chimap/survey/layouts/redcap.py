"""REDCap: tick boxes are "name___code", or "question (choice=option)" when labels are exported."""

import re
from dataclasses import replace
from functools import partial

import numpy as np

from chimap.errors import Note, Topic, listing, warn
from chimap.survey.cells import Codes, Mask
from chimap.survey.layouts.plain import key, mark_added
from chimap.survey.sheet import Column, Platform, Sheet
from chimap.variables.question import Kind, Role

PLATFORM = Platform.REDCAP
_EVENT, _INSTRUMENT, _INSTANCE = "eventname", "repeatinstrument", "repeatinstance"
_ADDED = {
    Role.IDENTIFIER: "recordid|(redcap)?surveyidentifier",
    Role.METADATA: f"redcap.*|.*timestamp|dataaccessgroup|{_EVENT}|{_INSTRUMENT}|{_INSTANCE}",
}
_BOX = re.compile(r"(\w+?)___(\w+)|(.*) \(choice=(.*)\)", re.DOTALL)
_EMBEDDED = re.compile(r"(?<=\S) ?\{\w+\}")  # where another field is shown
_STATUS = re.compile(r"\w+_complete|Complete\?(\.\d+)?")


def recognises(sheet: Sheet) -> bool:
    """Its tick boxes, or its own columns."""
    if sheet.headers[0] == "record_id" and sheet.headers[-1].endswith("_complete"):
        return True
    return any(
        _BOX.fullmatch(h) or h.startswith("redcap_") or h in ("Repeat Instance", "Complete?") for h in sheet.headers
    )


def read(sheet: Sheet) -> Sheet:
    """Group the tick boxes, and blank those of forms that were never opened."""
    coded = not any(" " in header for header in sheet.headers)
    columns = [_column(column) for column in sheet.columns]
    sheet = replace(sheet, columns=columns, coded=coded, write_ins=False, marks_lists=True)
    closed = [[column.number for column in form] for form in _forms(sheet) if _is_status(form[-1])]
    return sheet.after(partial(_without_unopened, closed))


def _is_status(column: Column) -> bool:
    """A question may be named "task_complete" too."""
    return bool(_STATUS.fullmatch(column.header)) and not column.cells.matches(r"(?i)^(yes|no|[3-9]|\d\d+)$")


def _column(column: Column) -> Column:
    if box := _BOX.fullmatch(column.title) or _BOX.fullmatch(column.header):
        stem, item = box[1] or box[3], _EMBEDDED.sub("", box[2] or box[4])
        return replace(column, kind=Kind.MULTIPLE, group=stem, sure=True, wording=stem, item=item)
    if _is_status(column):
        return column.ignored("REDCap adds this column")
    return mark_added(column, _ADDED, PLATFORM)


def _forms(sheet: Sheet) -> list[list[Column]]:
    """The fields of each form, which ends with its status. Where no status follows, each field stands alone."""
    forms: list[list[Column]] = [[]]
    for column in sheet.columns[1:]:
        if _is_status(column):
            forms[-1].append(column)
            forms.append([])
        elif column.role is not Role.METADATA and column.role is not Role.IDENTIFIER:
            forms[-1].append(column)
    fields: dict[str | int, list[Column]] = {}
    for column in forms.pop():
        fields.setdefault(column.group or column.number, []).append(column)
    return [*forms, *fields.values()]


def _opened(form: list[Column]) -> Mask:
    """The rows with an entry in a form. REDCap writes 0 for its status and every box, even if nobody opened it."""
    zeros = ("0", "Incomplete", "Unchecked", "NA")
    entries = (
        c.holds(lambda cell: cell not in zeros) if c.kind is Kind.MULTIPLE or _is_status(c) else c.filled for c in form
    )
    return np.logical_or.reduce(list(entries))


def _without_unopened(forms: list[list[int]], sheet: Sheet) -> Sheet:
    for numbers in forms:
        form = [sheet.columns[number - 1] for number in numbers]
        if not (opened := _opened(form)).all():
            sheet = sheet.changing(column.without(~opened) for column in form)
    return sheet


def _named(sheet: Sheet, name: str) -> Column | None:
    return next((column for column in sheet.columns[:6] if key(column.header).removeprefix("redcap") == name), None)


def fold_records(sheet: Sheet) -> Sheet:
    """One row for each record. A form gives its first instance, and further columns for each further event."""
    records, event = sheet.columns[0].cells.codes, _named(sheet, _EVENT)
    repeating = _named(sheet, _INSTANCE) or _named(sheet, _INSTRUMENT)
    _, firsts, record = np.unique(records, return_index=True, return_inverse=True)
    if not (event or repeating) or sheet.columns[0] in (event, repeating) or len(firsts) == len(sheet):
        return sheet
    events = event.cells.codes if event else np.zeros(len(sheet), dtype=np.int8)
    folded, later, repeated = sheet.take(firsts), list[Column](), []
    for form in _forms(sheet):
        filled = np.flatnonzero(np.logical_or.reduce([column.filled for column in form]))
        for place, code in enumerate(dict.fromkeys(events[filled].tolist())):
            rows = filled[events[filled] == code]
            source = np.full(len(firsts), -1)
            source[record[rows[::-1]]] = rows[::-1]
            repeated += [form[0].header] if np.count_nonzero(source >= 0) < len(rows) else []
            columns = [_from_rows(column, source) for column in form]
            if event and place:
                later += _at_event(columns, event.answers[code], len(sheet.columns) + len(later))
            else:
                folded = folded.changing(columns)
    note = f"The {len(sheet):,} rows belong to {len(firsts):,} records, and each record counts once."
    if repeated:
        note += f" Of the repeated forms that start at {listing(dict.fromkeys(repeated))}, the first instance is used."
        warn(Note(note, Topic.SET_ASIDE))
    return replace(folded, columns=folded.columns + later).folding(sheet, record).noting(note)


def _from_rows(column: Column, source: Codes) -> Column:
    """A column with each record's cell from its row in `source`; -1 is a record that has none."""
    return column.take(source).without(source < 0)


def _at_event(form: list[Column], event: str, before: int) -> list[Column]:
    """A form's columns as they are named at a further event, numbered after the first `before` columns."""
    numbers = {column.number: number for number, column in enumerate(form, before + 1)}
    return [
        replace(
            column,
            number=numbers[column.number],
            header=f"{event}_{column.header}",
            wording=f"{column.title} ({event})",
            group=column.group and f"{event}_{column.group}",
            rule=column.rule and tuple((numbers.get(number, number), answers) for number, answers in column.rule),
        )
        for column in form
    ]
