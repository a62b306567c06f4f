"""REDCap: tick boxes are "name___code", or "question (choice=option)" when labels are exported."""

import re
from dataclasses import replace

from chimap.survey.layouts.plain import mark_added
from chimap.survey.sheet import Column, Platform, Sheet
from chimap.variables.question import Kind, Role

PLATFORM = Platform.REDCAP
_ADDED = {Role.IDENTIFIER: "recordid|(redcap)?surveyidentifier", Role.METADATA: "redcap.*|.*timestamp"}
_BOX = re.compile(r"(\w+?)___(\w+)|(.*) \(choice=(.*)\)", re.DOTALL)


def recognises(sheet: Sheet) -> bool:
    """Its tick boxes, or its own columns."""
    return any(_BOX.fullmatch(header) or header.startswith("redcap_") for header in sheet.headers)


def read(sheet: Sheet) -> Sheet:
    """Group the tick boxes."""
    coded = not any(" " in header for header in sheet.headers)
    return replace(
        sheet, columns=[_column(column) for column in sheet.columns], coded=coded, write_ins=False, marks_lists=True
    )


def _column(column: Column) -> Column:
    if box := _BOX.fullmatch(column.title) or _BOX.fullmatch(column.header):
        stem, item = box[1] or box[3], box[2] or box[4]
        return replace(column, kind=Kind.MULTIPLE, group=stem, sure=True, wording=stem, item=item)
    if re.fullmatch(r"\w+_complete|Complete\?(\.\d+)?", column.header):
        return column.ignored("REDCap adds this column")
    return mark_added(column, _ADDED, PLATFORM)
