"""Qualtrics: a row of names, a row of wording as "question - item", and often a row of ImportId JSON."""

import re
from dataclasses import replace

from chimap.survey.layouts.plain import count_added, has_wording_row, key, mark_added
from chimap.survey.sheet import Column, Hint, Platform, Sheet
from chimap.variables.question import Role

PLATFORM = Platform.QUALTRICS
_ADDED = {
    Role.IDENTIFIER: "responseid|external(data)?reference",
    Role.PERSONAL: "ipaddress|recipient(lastname|firstname|email)|location(latitude|longitude|accuracy)"
    "|name|emailaddress",
    Role.LANGUAGE: "userlanguage|qlanguage",
    Role.METADATA: "startdate|enddate|status|responsetype|responseset|progress|durationinseconds|finished|recordeddate"
    "|distributionchannel|q(recaptcha|relevantid|ballotbox|totalduration|url|terminateflag|datapolicy).*",
}
_MEASURED = re.compile(
    r"- ?(First Click|Last Click|Page Submit|Click Count|Browser|Version|Operating System|Resolution|User Agent)$"
    r"|- Display Order|- (Parent )?Topics$|- Sentiment( \w+)?$"
)


def recognises(sheet: Sheet) -> bool:
    """Its ImportId row, its own columns or, where those were taken out, its way of naming questions."""
    if any(" - Selected Choice" in c.wording or re.search(r"\w_\d+_TEXT$", c.header) for c in sheet.columns):
        return True
    names = {key(cell) for cell in sheet.headers + sheet.row(0)}
    telling = {"responseset", "recordeddate", "distributionchannel", "durationinseconds", "userlanguage"}
    return _import_row(sheet) is not None or (
        bool(names & telling) and (count_added(sheet.headers, _ADDED) > 2 or "v1" in names)
    )


def _import_row(sheet: Sheet) -> int | None:
    return next((row for row in (0, 1) if any(re.match(r"\{.ImportId", cell) for cell in sheet.row(row))), None)


def read(sheet: Sheet) -> Sheet:
    """Take off the wording and ImportId rows."""
    imports, first = _import_row(sheet), sheet.row(0)
    worded = imports == 1 or (imports is None and ("startdate" in map(key, first) or has_wording_row(sheet)))
    nothing = [""] * len(first)
    stated = zip(first if worded else nothing, nothing if imports is None else sheet.row(imports), strict=True)
    sheet = sheet.below(worded + (imports is not None))
    columns = [_column(column, *cells) for column, cells in zip(sheet.columns, stated, strict=True)]
    return replace(sheet, columns=columns, coded=True, write_ins=False)


def _column(column: Column, wording: str, imported: str) -> Column:
    wording = wording or column.title
    column = mark_added(replace(column, wording=re.sub(r" - Selected Choice\b", "", wording)), _ADDED, PLATFORM)
    if column.role:
        return column
    if _MEASURED.search(wording) or re.search(r"_DO(_|$)|_NPS_GROUP$|^SC\d+$|_(First|Last)_Click$", column.header):
        return column.ignored("Qualtrics measures or derives this column")
    # "-99" is what Qualtrics offers to write for a question that was seen and left blank.
    column = replace(column, blanks=frozenset({"-99"}), labels={c: a for c, a in column.labels.items() if c != "-99"})
    identity = re.search(r"QID\d+(#\d+)?([-_]\w+)?", imported)
    if re.search(r"_\d+_TEXT$", column.header) or re.search(r"- ?Text$", wording, re.IGNORECASE):
        return replace(column, kind=Hint.OPEN, role=Role.OTHER_SPECIFY)
    if identity and identity[0].endswith("TEXT"):
        return replace(column, kind=Hint.OPEN)
    if identity and "choiceId" in imported:
        return replace(column, group=identity[0], sure=True)
    if identity and identity[2]:
        return replace(column, group=identity[0].removesuffix(identity[2]), sure=True)
    chosen = (identity and "QID" in imported and imported.startswith('{"')) or "Selected Choice" in wording
    return replace(column, kind=Hint.CLOSED) if chosen and not column.kind else column
