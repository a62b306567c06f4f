"""SurveyMonkey: the question heads its first column, and a second header row names each option or item."""

import re
from dataclasses import replace

from chimap.lexicon.words import is_other
from chimap.survey.layouts.plain import count_added, has_wording_row, key, mark_added
from chimap.survey.sheet import Column, Hint, Platform, Sheet
from chimap.variables.question import Role

PLATFORM = Platform.SURVEYMONKEY
_ADDED = {
    Role.IDENTIFIER: r"respondentid|collectorid|customdata\d*|custom\d+",
    Role.PERSONAL: "ipaddress|emailaddress|firstname|lastname",
    Role.METADATA: "startdate|enddate|datecreated|datemodified|collector(name|typesource)",
}
_RESPONSE = re.compile("response|respuesta|reponse|antwort|resposta|risposta|reactie")
_OPEN = re.compile("openendedresponse|respuestaabierta|reponseouverte|offeneantwort|respostaaberta|openreactie")
_UNNAMED = re.compile(r"(Unnamed: \d+|X\.?\d*|\.\.\.\d+)?")


def _has_second_row(sheet: Sheet) -> bool:
    second = sheet.row(0)
    if any(_OPEN.fullmatch(key(cell)) for cell in second) or sum(bool(_RESPONSE.fullmatch(key(c))) for c in second) > 1:
        return True
    under_blanks = [cell for header, cell in zip(sheet.headers, second, strict=True) if _UNNAMED.fullmatch(header)]
    continued = len(under_blanks) > 1 and all(under_blanks[1:]) and not any(c.isdecimal() for c in under_blanks[:1])
    return continued and (not second[0] or has_wording_row(sheet) or any(_RESPONSE.fullmatch(key(c)) for c in second))


def recognises(sheet: Sheet) -> bool:
    """Its second header row, or its own columns."""
    return _has_second_row(sheet) or (
        "collectorid" in map(key, sheet.headers) and count_added(sheet.headers, _ADDED) > 1
    )


def read(sheet: Sheet) -> Sheet:
    """Carry each question over its columns, and take off the second header row."""
    second = sheet.row(0)
    two_rows = _has_second_row(sheet) or not (second[0] or sheet.labelled)
    sheet = sheet.below(two_rows)
    columns, first = [], sheet.columns[0]
    for column, item in zip(sheet.columns, second, strict=True):
        if not _UNNAMED.fullmatch(column.header) and column.header != first.header:
            first = column
        column = mark_added(column, _ADDED, PLATFORM)
        columns.append(column if column.role or not two_rows else _column(column, first, item))
    return replace(sheet, columns=columns, coded=True, write_ins=False)


def _column(column: Column, first: Column, item: str) -> Column:
    column = replace(column, wording=first.header)
    if _OPEN.fullmatch(key(item)):
        return replace(column, kind=Hint.OPEN)
    if _RESPONSE.fullmatch(key(item)):
        return replace(column, kind=Hint.CLOSED)
    column = replace(column, item=item, group=f"column {first.number}", sure=True)
    if is_other(item) and (len(column.tally) > 1 or (not column.tally and ("(" in item or item.endswith(":")))):
        return replace(column, kind=Hint.OPEN, role=Role.OTHER_SPECIFY) if _typed(column) else column
    row, dash, option = item.rpartition(" - ")
    if dash and set(column.tally) <= {option, item}:
        # A grid exported with one column for each answer to each row.
        return replace(column, wording=f"{first.header} - {row}", item=option, group=f"{column.group} {row}")
    return column


def _typed(column: Column) -> bool:
    """Whether an "Other" column holds what people typed, and is not a row of a grid."""
    return 2 * len(column.tally) >= column.tally.total()
