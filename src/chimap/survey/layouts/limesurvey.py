"""LimeSurvey: headers are "question [item]", in full, as codes, or as both."""

import re
from dataclasses import replace

from chimap.lexicon import is_other
from chimap.survey.layouts.plain import count_added, mark_added
from chimap.survey.sheet import Column, Hint, Platform, Sheet
from chimap.variables.question import Role

PLATFORM = Platform.LIMESURVEY
_TELLING = {
    Role.LANGUAGE: "startlanguage|startsprache|languededepart|(lenguaje|idioma)inicial"
    "|linguainiziale|(begin|start)taal",
    Role.METADATA: "submitdate|datesubmitted|lastpage|seed|datestamp|datelastaction|datumabgeschickt|letzteseite"
    "|zufallsgeneratorstartwert|datumletzteaktivitat|datedesoumission|dernierepage|tetedeserie|datedeladerniereaction"
    "|fechadeenvio|ultimapagina|semilla|fechadelaultimaaccion|datadeenvio|semente|datadaultimaacao|laatstepagina",
}
_ADDED = {
    Role.IDENTIFIER: "id|responseid|token|accesscode|antwortid|iddelareponse|idderespuesta|iddaresposta",
    Role.PERSONAL: "ipaddr|ipaddress|ipadresse|adresseip|direccionip",
    Role.LANGUAGE: _TELLING[Role.LANGUAGE],
    Role.METADATA: _TELLING[Role.METADATA]
    + "|startdate|datestarted|datumgestartet|datedelancement|fechadeinicio|refurl"
    r"|referrerurl|interviewtime|totaltime|gesamtzeit|tempstotal|tiempototal|(group|question)time.*|(gruppen|fragen)zeit.*"
    "|urlreferente|dureepour(legroupe|laquestion).*",
}
_CODE_FIRST = re.compile(r"(\w+(?:\[\w+\])*)\. (.+)", re.DOTALL)


def recognises(sheet: Sheet) -> bool:
    """Two of its own columns."""
    return count_added((_named(column).header for column in sheet.columns[:12]), _TELLING) >= 2


def _named(column: Column) -> Column:
    both = _CODE_FIRST.fullmatch(column.header)
    return replace(column, header=both[1], wording=both[2]) if both else column


def read(sheet: Sheet) -> Sheet:
    """Mark its own, timing, calculated and comment columns."""
    columns = [replace(_column(_named(column)), header=column.header) for column in sheet.columns]
    coded = sum(" " not in header for header in sheet.headers) > len(columns) / 2
    return replace(sheet, columns=columns, coded=coded, write_ins=False, marks_lists="[" in "".join(sheet.headers))


def _column(column: Column) -> Column:
    column = mark_added(column, _ADDED, PLATFORM)
    if column.role:
        return column
    if re.fullmatch(r"\{.*\}(\.\d+)?", column.title, re.DOTALL) or re.fullmatch(r"\w*\dTime", column.header):
        return column.ignored("LimeSurvey calculates this column")
    item = re.search(r"\[([^\[\]]*)\](\.\d+)?$", column.header)
    typed = 2 * len(column.tally) >= column.tally.total()
    if item and typed and ((is_other(item[1]) and " " not in item[1]) or re.search("(?i)[ck]omment(ar)?$", item[1])):
        return replace(column, kind=Hint.OPEN, role=Role.OTHER_SPECIFY)
    return (
        replace(column, labels={"-oth-": "Other"}) if "-oth-" in column.cells.values and not column.labels else column
    )
