"""The codebook as a workbook."""

import io
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from chimap.errors import ChimapError
from chimap.survey.codebook import lines
from chimap.survey.codebook.layout import BLANK, Head, Line, Table, flat, tidy
from chimap.survey.codebook.themes import theme_lines
from chimap.survey.survey import Survey
from chimap.variables import Kind, Role

_LONGEST_CELL = 32_767
_SPARE_ROWS = 500
_WIDEST, _MOST_LINES = 36, 5
_SCORES = {Head.EXAMPLES, Head.PRECISION, Head.RECALL}
_NARROW = {*_SCORES, Head.LANGUAGE, Head.COUNT, Head.ORDER, Head.KIND, Head.RECIPE, Head.NON_ANSWER, Head.ROLE}
_SKIMMED = {Head.COLUMNS, Head.COLUMN, Head.REASON, *_NARROW}
_IN_LINES = {Head.ASKED_IF, Head.ANSWERED, Head.WHOLE_ANSWERS}
_FIXED = {Head.QUESTION, Head.CHECK, Head.REASON, Head.ANSWER, Head.COUNT, Head.COLUMN, Head.ITEM, Head.SETTING}
_FIXED |= _SCORES
_CHOICES: dict[Head, Sequence[str]] = {
    Head.KIND: list(Kind),
    Head.ROLE: list(Role),
    Head.NON_ANSWER: ["yes"],
    Head.RECIPE: ["merge", "net", "bands", "cross"],
}
_HELP = [
    ("How to use it", "Change the white cells, save, and run: chimap analyze DATA --codebook THIS_FILE. The grey cells "
     "say which question or answer a row is about. You may sort rows, and delete those that you do not change."),
    ("Questions", "Those with a doubt come first. Short name is what maps and tables show. Asked if names an earlier "
     "question, and Was answered its answers that lead here, as in: Yes | Maybe"),
    ("Answers", "Label renames an answer. Order sorts the answers; a scale runs from low to high. A non-answer, such "
     f"as Don't know, never enters a mean. Merge into names another answer, or {BLANK}. Add a row for an answer that "
     "is not listed: typed answers that fewer than five people gave are left out, to keep them private."),
    ("Items", "The short name of each row of a grid."),
    ("Derived: merge, net", "One row for each new answer, with the old ones under From, as in: Agree | Strongly agree. "
     "A merge keeps the other answers. The groups of a net may overlap."),
    ("Derived: bands", "From holds the numbers at which the bands start, as in: 30 | 45 | 65"),
    ("Derived: cross", "From names the second question."),
    ("Themes", "One row for each theme and language. Rename a theme in all its rows; rows with the same name are "
     "merged. To split one, move some words to a new row. Words are found in any inflection, as in: price | too dear. "
     "Whole answers, one a line, get exactly the themes that list them; list one under (no theme) to give it none. "
     "The words of (seen before) tell what is new in a later wave."),
    ("Survey", "The columns that hold the weight, language, strata and PSU; blank for none. With several files, each "
     "row Same question joins columns that were kept apart: one header for each file, as in: Q13 | Q9. "
     "A row Same question? is a pair that may be one. To confirm it, delete the question mark."),
]  # fmt: skip


def write_codebook(survey: Survey, path: str | os.PathLike[str], *, overwrite: bool = False) -> Path:
    """Write a survey's reading as a workbook, to be corrected and given back as `codebook=`.

    Parameters
    ----------
    survey : Survey
    path : path
        The name of an .xlsx file.
    overwrite : bool
        Whether to replace a file of that name, with any corrections in it.

    Returns
    -------
    Path
    """
    import xlsxwriter

    path = Path(path)
    if path.suffix.lower() != ".xlsx":
        raise ChimapError(
            f"A codebook is a workbook: name it {path.with_suffix('.xlsx').name if path.name else 'codebook.xlsx'}."
        )
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        for table, rows in _tables(survey).items():
            _write_table(book, table, rows)
        _write_help(book)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb" if overwrite else "xb") as file:
            file.write(content.getvalue())
    except OSError as error:
        kept = f"{path} exists, and may hold your corrections. Give another name, or remove it."
        raise ChimapError(kept if path.is_file() and not overwrite else f"Cannot write {path}. {error}") from error
    return path


def _tables(survey: Survey) -> dict[Table, list[Line]]:
    names = lines.column_names(survey)
    read = (question for question in survey.questions if not question.recipe)
    questions = sorted(read, key=lambda question: (not question.doubt, question.kind is Kind.IGNORED))
    return {
        Table.QUESTIONS: [lines.question_line(survey, question, names) for question in questions],
        Table.ANSWERS: [line for question in questions for line in lines.answer_lines(survey, question, names)],
        Table.ITEMS: [line for question in questions for line in lines.item_lines(question, names)],
        Table.DERIVED: [line for question in survey.questions for line in lines.derived_lines(question)],
        Table.THEMES: [line for question in survey.questions for line in theme_lines(survey, question)],
        Table.SURVEY: list(lines.setting_lines(survey)),
    }


def _write_table(book: Any, table: Table, rows: list[Line]) -> None:
    sheet = book.add_worksheet(table.title)
    texts = [{head: (tidy if head in _IN_LINES else flat)(line.get(head, "")) for head in table.value} for line in rows]
    widths = {}
    for place, head in enumerate(table.value):
        longest = max((len(line[head]) for line in texts), default=0)
        widths[head] = 14 if head in _NARROW else min(max(longest + 3, 20), 24 if head is Head.COLUMNS else _WIDEST)
        widths[head] *= 2 if head is Head.WORDS else 1
        _write_column(book, sheet, table, head, texts, widths[head])
        if head in _CHOICES:
            choices = {"validate": "list", "source": list(map(str, _CHOICES[head]))}
            sheet.data_validation(1, place, len(rows) + _SPARE_ROWS, place, choices)
    for row, line in enumerate(texts, 1):
        # Words wrap before the column is full, hence the margin.
        needed = (
            len(text) // (widths[head] - 2) + 1 + text.count("\n")
            for head, text in line.items()
            if head not in _SKIMMED
        )
        sheet.set_row(row, 15 * min(max(needed), _MOST_LINES))
    sheet.set_row(0, 22)
    sheet.freeze_panes(1, 1)
    sheet.ignore_errors({"number_stored_as_text": "A1:Z1048576"})
    if Head.QUESTION in table.value:
        sheet.autofilter(0, 0, len(rows), len(table.value) - 1)


def _write_column(book: Any, sheet: Any, table: Table, head: Head, rows: list[Line], width: int) -> None:
    place, is_number = table.value.index(head), head in (Head.COUNT, Head.ORDER)
    # Text cells, so that a spreadsheet makes no date of "1-2" and no formula of "=".
    style = {"num_format": "General" if is_number else "@", "align": "center" if is_number else "left"}
    look = style | {"valign": "top", "text_wrap": True, "right": 1, "border_color": "#c8ccd0"}
    look |= {"bg_color": "#f0f2f4"} if head in _FIXED or (table is Table.ANSWERS and head is Head.WORDING) else {}
    plain, ruled, doubtful = (
        book.add_format(look | more) for more in ({}, {"top": 1}, {"top": 1, "bg_color": "#fff2cc"})
    )
    sheet.set_column(place, place, width, book.add_format(style))
    sheet.write_string(0, place, head, book.add_format({"bold": True, "font_color": "white", "bg_color": "#33475b"}))
    for row, line in enumerate(rows):
        text, opens = line[head], not row or line.get(Head.QUESTION) != rows[row - 1].get(Head.QUESTION)
        cell = doubtful if head is Head.CHECK and text else ruled if opens else plain
        if is_number and text:
            sheet.write_number(row + 1, place, int(text), cell)
        elif text and len(text) <= _LONGEST_CELL:
            sheet.write_string(row + 1, place, text, cell)
        else:
            sheet.write_blank(row + 1, place, None, cell)


def _write_help(book: Any) -> None:
    sheet = book.add_worksheet("Help")
    sheet.set_column(0, 0, 22, book.add_format({"bold": True, "valign": "top"}))
    sheet.set_column(1, 1, 100, book.add_format({"text_wrap": True, "valign": "top"}))
    for row, cells in enumerate(_HELP):
        sheet.write_row(row, 0, cells)
