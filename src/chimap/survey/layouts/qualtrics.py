"""Qualtrics: a row of names, a row of wording as "question - item", and often a row of ImportId JSON."""

import re
from dataclasses import replace
from functools import partial

import numpy as np

from chimap.errors import warn
from chimap.survey.cells import Mask
from chimap.survey.layouts.plain import count_added, has_wording_row, key, mark_added, names_and_wordings
from chimap.survey.sheet import Column, Hint, Platform, Sheet
from chimap.variables.question import Kind, Role

PLATFORM = Platform.QUALTRICS
_ADDED = {
    Role.IDENTIFIER: "responseid|external(data)?reference",
    Role.PERSONAL: "ipaddress|recipient(lastname|firstname|email)|location(latitude|longitude|accuracy)"
    "|name|emailaddress",
    Role.LANGUAGE: "userlanguage|qlanguage",
    Role.METADATA: "startdate|enddate|status|responsetype|responseset|progress|durationinseconds|finished|recordeddate"
    "|distributionchannel|q(recaptcha|relevantid|ballotbox|totalduration|url|terminateflag|datapolicy).*",
}
_TIMING = re.compile(r"[-_] ?(First|Last)[ _]Click$|[-_] ?(Page[ _]Submit|Click[ _]Count)$|- Display Order")
_BROWSER = "(Browser|Version|Operating[ _.]System|Resolution|User[ _]Agent)"
# What follows a question's name in the columns that Qualtrics measures or derives. An item's column ends in a number.
_DERIVED = re.compile(rf"\d_DO(_|$)|_A?DO_\d+$|_NPS_GROUP$|_{_BROWSER}$|(- |_)((Parent )?Topics|Sentiment( \w+)?)$")
# The loop, the question, the side of a side-by-side question, and the item.
_IMPORT_ID = re.compile(r"((?:\w+_)?)(QID\d+(?:#\d+)?)([-_][-\w]+)?")
# A question or an item, whatever its author named it. What Qualtrics adds to one has a word in its ImportId.
_ASKED = re.compile(r"QID\d+(#\d+)?(_x?\d+)*(_TEXT)?\"")
# Status adds up flags: 1 a preview, 2 a generated test, 8 spam; 4 (imported), 16 (offline) and 32 are respondents.
_NO_RESPONDENT = 1 | 2 | 8
_TESTED = re.compile(
    "(?i)preview|vorschau|vista previa|aperçu|anteprima|visualiza|voorbeeld|^test|test$|prueba|spam|no deseado"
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
    """Take off the wording and ImportId rows, and the rows that are no respondents."""
    imports, first = _import_row(sheet), sheet.row(0)
    worded = imports == 1 or (imports is None and ("startdate" in map(key, first) or has_wording_row(sheet)))
    nothing = [""] * len(first)
    named, wordings = zip(*names_and_wordings(sheet), strict=True) if worded else (sheet.columns, nothing)
    stated = list(zip(wordings, nothing if imports is None else sheet.row(imports), strict=True))
    sheet = replace(sheet, columns=list(named)).below(worded + (imports is not None))
    columns = [_column(column, *cells) for column, cells in zip(sheet.columns, stated, strict=True)]
    sheet = _without_tests(replace(sheet, columns=columns, coded=True, write_ins=False))
    loops: dict[str, list[int]] = {}
    for column, (_, imported) in zip(columns, stated, strict=True):
        if (identity := _IMPORT_ID.search(imported)) and identity[1]:
            loops.setdefault(identity[1], []).append(column.number)
    return sheet.after(partial(_without_unseen, list(loops.values()))) if loops else sheet


def _is_test(status: str) -> bool:
    return bool(int(status) & _NO_RESPONDENT if status.isdecimal() else _TESTED.search(status))


def _tests(sheet: Sheet) -> Mask:
    """The rows that are previews, generated tests or spam."""
    added = (column for column in sheet.columns if column.role is Role.METADATA)
    telling = (c for c in added if {key(c.header), key(c.wording)} & {"status", "responsetype", "distributionchannel"})
    return np.logical_or.reduce([np.zeros(len(sheet), dtype=bool), *(column.holds(_is_test) for column in telling)])


def _respondents(sheet: Sheet) -> Sheet:
    return sheet.take(~tests) if (tests := _tests(sheet)).any() else sheet


def _without_tests(sheet: Sheet) -> Sheet:
    count = np.count_nonzero(_tests(sheet))
    if count and count == len(sheet):
        warn(note := f"Every row of {sheet.name!r} is a preview, a generated test or spam. They are read all the same.")
        return sheet.noting(note)
    notes = [f"Set aside {count:,} row(s) that Qualtrics marks as previews, generated tests or spam."] if count else []
    return sheet.after(_respondents).noting(*notes)


def _without_unseen(loops: list[list[int]], sheet: Sheet) -> Sheet:
    """Whoever has nothing in a whole loop was not sent through it."""
    for numbers in loops:
        loop = [sheet.columns[number - 1] for number in numbers]
        unseen = np.logical_and.reduce([column.cells.codes < 0 for column in loop])
        sheet = sheet.changing(replace(column, absent=unseen) for column in loop)
    return sheet


def _is_derived(column: Column, imported: str) -> bool:
    if _ASKED.search(imported):
        return False
    if _TIMING.search(column.wording) or _TIMING.search(column.header) or _DERIVED.search(column.header):
        return True
    if re.fullmatch(r"SC\d+", column.header):
        # A score is headed by its short name, and a screener by its question.
        return "QID" not in imported if imported else "?" not in column.wording and len(column.wording.split()) < 4
    return bool(re.search(rf"Meta Info ?- ?{_BROWSER}$", column.wording) or re.search(r"QID\d+_DO\b", imported))


def _column(column: Column, wording: str, imported: str) -> Column:
    wording, identity = wording or column.title, _IMPORT_ID.search(imported)
    column = replace(column, wording=re.sub(r" - Selected Choice\b", "", wording))
    if not identity and (column := mark_added(column, _ADDED, PLATFORM)).role:
        return column
    if _is_derived(column, imported):
        return column.ignored("Qualtrics measures or derives this column")
    # "-99" is what Qualtrics offers to write for a question that was seen and left blank.
    labels = {code: label for code, label in column.labels.items() if code != "-99"}
    if list(labels) == ["1"] and set(column.cells.values) <= {"1", "-99"} and "-99" in column.cells.values:
        # In a tick box it tells who left it empty from who never saw it.
        column = replace(column, labels=labels | {"-99": "Not selected"})
    else:
        column = replace(column, blanks=frozenset({"-99"}), labels=labels)
    part = (identity and identity[3]) or ""
    is_typed = part.endswith("TEXT") or column.header.endswith("_TEXT")
    if re.search(r"_\d+_TEXT$", column.header) or (is_typed and re.search(r"(?i)- ?Text$", wording)):
        return replace(column, kind=Hint.OPEN, role=Role.OTHER_SPECIFY)
    if is_typed:
        return replace(column, kind=Hint.OPEN)
    if identity and "choiceId" in imported:
        return replace(column, group=identity[0], sure=True)
    if identity and part:
        # The boxes of a grid's row end in "-row-box" in the older export.
        return replace(column, group=re.sub(r"(_\w+|-\w+)$", "", identity[0]), sure=True)
    is_choice = bool(identity or "Selected Choice" in wording)
    is_joined = _joins_codes(column, is_choice)
    if column.kind or not (is_choice or is_joined):
        return column
    # An option's own comma has a space after it. One sloppy option does not make three such answers.
    if not column.labels and column.cells.matches(r"\pL,\pL"):
        is_joined = sum(bool(re.search(r"[^\W\d],[^\W\d]", cell)) for cell in column.tally) > 2
    return replace(column, kind=Kind.MULTIPLE if is_joined else Hint.CLOSED)


def _joins_codes(column: Column, is_choice: bool) -> bool:
    """Whether "1,2" and "1,100" are two ticks. Codes are whole, and those that are joined are given alone too."""
    if not column.cells.matches(r"^\d+(,\d+)+$") or column.cells.matches(r"[^-\d,]"):
        return False
    alone = set(filter(str.isdecimal, column.cells.values))
    joined = {code for cell in column.cells.values if "," in cell for code in cell.split(",")}
    return joined <= alone or not column.cells.matches(r",\d{3}") if is_choice else joined == alone
