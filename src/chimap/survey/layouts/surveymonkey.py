"""SurveyMonkey: the question heads its first column, and a second header row names each option or item."""

import re
from dataclasses import replace

from chimap.lexicon import is_other
from chimap.survey.layouts.plain import count_added, has_sections, has_wording_row, key, mark_added
from chimap.survey.sheet import Column, Hint, Platform, Sheet
from chimap.variables.question import Role

PLATFORM = Platform.SURVEYMONKEY
_ADDED = {
    Role.IDENTIFIER: r"respondentid|collectorid|customdata\d*|custom\d+",
    Role.PERSONAL: "ipaddress|emailaddress|firstname|lastname",
    Role.METADATA: "startdate|enddate|datecreated|datemodified|collector(name|typesource)",
}
# Excel and pandas number the headers that repeat.
_RESPONSE = re.compile(r"(response|respuesta|reponse|antwort|resposta|risposta|reactie)\d*")
_OPEN = re.compile(
    r"(openendedresponse|respuestaabierta|reponseouverte|offeneantwort|r[ei]spostaa[bp]erta|openreactie)\d*"
)
_UNNAMED = re.compile(r"(Unnamed: \d+|X\.?\d*|\.\.\.\d+)?")


def _has_second_row(sheet: Sheet) -> bool:
    second = sheet.row(0)
    if any(_OPEN.fullmatch(key(cell)) for cell in second) or sum(bool(_RESPONSE.fullmatch(key(c))) for c in second) > 1:
        return True
    under_blanks = [cell for header, cell in zip(sheet.headers, second, strict=True) if _UNNAMED.fullmatch(header)]
    if len(under_blanks) == 1:
        return _names_a_pair(sheet)
    continued = len(under_blanks) > 1 and all(under_blanks[1:]) and not any(c.isdecimal() for c in under_blanks[:1])
    return continued and (not second[0] or has_wording_row(sheet) or any(_RESPONSE.fullmatch(key(c)) for c in second))


def _names_a_pair(sheet: Sheet) -> bool:
    """Whether the first row only names two items under one header, in words that no respondent repeats."""
    named = [
        column for column, cell in zip(sheet.columns, sheet.row(0), strict=True) if cell not in ("", column.header)
    ]
    is_pair = len(named) == 2 and named[1].number == named[0].number + 1 and _UNNAMED.fullmatch(named[1].header)
    return bool(is_pair) and all(
        c.cells.counts[c.cells.codes[0]] == 1 and not c.cells.text(0).isdecimal() for c in named
    )


def _under_numbers(sheet: Sheet) -> Sheet:
    """The sheet without a row that somebody added above the two headers, to number the questions."""
    if sheet.headers.count("") < 2 or not all(re.fullmatch(r"(?i)(q\d\w*)?", header) for header in sheet.headers):
        return sheet
    pairs = list(zip(sheet.columns, sheet.row(0), strict=True))
    if not all(cell for column, cell in pairs if column.header) or sheet.row(0).count("") < 2:
        return sheet
    return sheet.changing(replace(column, header=cell) for column, cell in pairs).below(1)


def recognises(sheet: Sheet) -> bool:
    """Its second header row, or its own columns."""
    sheet = _under_numbers(sheet)
    if has_sections(sheet) and not any(_RESPONSE.fullmatch(key(c)) or _OPEN.fullmatch(key(c)) for c in sheet.row(0)):
        return False
    return _has_second_row(sheet) or (
        "collectorid" in map(key, sheet.headers) and count_added(sheet.headers, _ADDED) > 1
    )


def read(sheet: Sheet) -> Sheet:
    """Carry each question over its columns, and take off the second header row."""
    sheet = _under_numbers(sheet)
    second = sheet.row(0)
    two_rows = _has_second_row(sheet) or not (second[0] or sheet.labelled)
    sheet = sheet.below(two_rows)
    marked = (mark_added(column, _ADDED, PLATFORM) for column in sheet.columns)
    sheet = replace(sheet.changing(marked), coded=True, write_ins=False)
    questions = _questions(sheet, second) if two_rows else []
    return sheet.changing(column for question in questions for column in _by_row([*map(_column, question)]))


def _questions(sheet: Sheet, items: list[str]) -> list[list[Column]]:
    """The columns of each question. Its wording heads the first or, in a file that was tidied, all of them."""
    questions: list[list[Column]] = [[]]
    for column, item in zip(sheet.columns, items, strict=True):
        last = questions[-1]
        if "?" in item and _UNNAMED.fullmatch(column.header) and not (last and "?" in last[0].item):
            # Where the first row heads only lists and grids, the second holds the other questions.
            questions += [[replace(column, wording=item)], []]
            continue
        repeats = last and last[-1].header == column.header and all(item != other.item for other in last)
        if not (_UNNAMED.fullmatch(column.header) or repeats):
            questions.append(last := [])
        first = last[0] if last else column
        last += (
            [] if column.role else [replace(column, wording=first.header, item=item, group=f"column {first.number}")]
        )
    return questions


def _column(column: Column) -> Column:
    item = column.item
    if _OPEN.fullmatch(key(item)) or _RESPONSE.fullmatch(key(item)):
        return replace(column, kind=Hint.OPEN if _OPEN.fullmatch(key(item)) else Hint.CLOSED, item="", group="")
    is_box = len(column.tally) > 1 or (not column.tally and ("(" in item or item.endswith(":")))
    if is_other(item) and is_box and _typed(column):
        return replace(column, kind=Hint.OPEN, role=Role.OTHER_SPECIFY, sure=True)
    said = next(iter(column.tally), "")
    is_numbered = len(column.tally) == 1 and re.fullmatch(rf"{re.escape(said)}\.?\d+", item) and not said.isdecimal()
    return replace(column, item=said if is_numbered else item, sure=True)


def _by_row(question: list[Column]) -> list[Column]:
    """Part a grid exported with a column for each "row - answer". An option may hold " - " too, as "18 - 24" does."""
    boxes = [column for column in question if not column.role and " - " in column.item and len(column.tally) < 2]
    answers = {cell for column in boxes for cell in column.tally if column.item.endswith(f" - {cell}")}
    parts = {}
    for column in boxes:
        last = column.item.rpartition(" - ")[2]
        answer = max((a for a in answers if column.item.endswith(f" - {a}")), key=len, default=last)
        parts[column.number] = (column.item.removesuffix(f" - {answer}"), answer)
    rows, options = ({part[side] for part in parts.values()} for side in (0, 1))
    is_full = min(len(rows), len(options)) > 1 and len(rows) * len(options) == len(boxes)
    # As codes, a grid's rows repeat each other, and a list's options do not.
    is_full &= len({cell for column in boxes for cell in column.tally}) < len(boxes)
    # The cells of a grid hold the answer alone, and those of a list the whole option.
    if not (answers or is_full) or any(column.item in column.tally for column in boxes):
        return question
    for place, column in enumerate(question):
        if column.number in parts:
            row, answer = parts[column.number]
            question[place] = replace(
                column, wording=f"{column.wording} - {row}", item=answer, group=f"{column.group} {row}"
            )
    return question


def _typed(column: Column) -> bool:
    """Whether an "Other" column holds what people typed, and is not a row of a grid."""
    return 2 * len(column.tally) >= column.tally.total()
