"""Microsoft Forms: a number, two times, the e-mail and the name, headed in the owner's language."""

import re
from dataclasses import replace

from chimap.survey.layouts.plain import key, mark_added
from chimap.survey.sheet import Column, Platform, Sheet
from chimap.variables.question import Role

PLATFORM = Platform.MICROSOFT_FORMS
_LEADING = (Role.IDENTIFIER, Role.METADATA, Role.METADATA, Role.PERSONAL, Role.PERSONAL)
_ADDED = {Role.METADATA: "totalpoints|quizfeedback|lastmodifiedtime|gradepostedtime"}
_MARK = re.compile(r"(\w+(?: \w+)?) ?[-–—:] (.+)", re.DOTALL)


def _has_contact(sheet: Sheet) -> bool:
    if len(sheet.columns) <= 4:
        return False
    is_named = re.search("mail|correo|courriel|epost", key(sheet.headers[3]))
    return bool(is_named) or sheet.columns[3].cells.matches(r"^(anonymous|\S+@\S+\.\w+)$")


def recognises(sheet: Sheet) -> bool:
    """Its first columns."""
    if len(sheet.columns) < 4 or key(sheet.headers[0]) != "id":
        return False
    timed = all(column.cells.matches(r"\d:\d\d") for column in sheet.columns[1:3])
    return key(sheet.headers[2]) == "completiontime" or (timed and (_has_contact(sheet) or bool(_quiz_marks(sheet))))


def _quiz_marks(sheet: Sheet) -> list[Column]:
    """The columns such as "Points - question" and "Feedback - question" that follow each question of a quiz."""
    marks, question = [], ""
    for column in sheet.columns:
        if (found := _MARK.fullmatch(column.header)) and found[2] == question:
            marks.append(column.ignored("the quiz's marks"))
        else:
            question = column.header
    return marks


def read(sheet: Sheet) -> Sheet:
    """Mark the columns that come before the questions, and a quiz's marks."""
    marks, roles = _quiz_marks(sheet), list(_LEADING[:3])
    if _has_contact(sheet):
        # In a quiz, the total and its feedback follow the name.
        totals = min(2, marks[0].number - 2 - len(_LEADING)) if marks else 0
        named = len(sheet.headers[4].split()) == 1 and "?" not in sheet.headers[4]
        # The anonymous have no name, so that column may have been deleted.
        named &= sheet.columns[3].cells.values != ["anonymous"] or not sheet.columns[4].tally
        roles = [*_LEADING, *[Role.METADATA] * totals] if named else list(_LEADING[:4])
    leading = [c.ignored(f"{PLATFORM} adds this column", role) for c, role in zip(sheet.columns, roles, strict=False)]
    sheet = sheet.changing(mark_added(column, _ADDED, PLATFORM) for column in sheet.columns[:9])
    return replace(sheet.changing([*leading, *marks]), marks_lists=not sheet.labelled)
