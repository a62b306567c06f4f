"""The sheets of a workbook: their look, and cells that are written by type, so that text stays text."""

import re
from collections.abc import Sequence
from itertools import repeat

from xlsxwriter import Workbook
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

from chimap.narrative.document import SIGNS, Mark, Row, Table, Unit

TOP, LINE, TALLEST = 3, 14, 400
"""The row of a sheet's first header; the height of a line, and of the tallest row, in points."""
# Widths are in its digits. Every system has this font, or one of the same widths, so pages end where they should.
FONT = {"font_name": "Arial", "font_size": 10}

_LONGEST_NAME, _LONGEST_CELL, _A4 = 31, 32_000, 9
_NOT_IN_A_NAME = re.compile(r"[\[\]:*?/\\]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_STYLES: dict[str, dict[str, object]] = {
    "title": {"bold": True, "font_size": 14, "font_color": "#14527a"},
    "question": {"bold": True, "font_size": 11, "font_color": "#14527a"},
    "quiet": {"font_color": "#5b6672"},
    "head": {"bold": True, "font_color": "white", "bg_color": "#14527a", "text_wrap": True, "valign": "bottom"},
    "banner": {"left": 1, "right": 1, "bottom": 1, "border_color": "white"},
    "column": {"left": 1, "right": 1, "border_color": "white", "font_size": 9},
    "centre": {"align": "center"},
    "left": {"align": "left"},
    "wrap": {"text_wrap": True},
    "first": {"top": 1, "top_color": "#b9c1ca"},
    "bold": {"bold": True},
    "link": {"font_color": "#14527a", "underline": 1},
    "letters": {"bold": True, "font_size": 8, "font_color": "#a8420a", "text_wrap": True},
    "real": {"num_format": "0.0000"},
    Unit.SHARE: {"num_format": "0.0%"},
    Unit.SUM: {"num_format": "0.0%", "italic": True},
    Unit.MEAN: {"num_format": "0.00"},
    Unit.PEOPLE: {"num_format": "#,##0"},
    Mark.NONE: {},
    Mark.HIGHER: {"bg_color": "#cfe4f3", "bold": True},
    Mark.LOWER: {"bg_color": "#fbe0cb"},
    Mark.SMALL_BASE: {"italic": True, "font_color": "#6b7480"},
    Mark.WITHHELD: {"font_color": "#6b7480"},
}


def cell_text(text: str) -> str:
    """A text as a cell can hold it."""
    text = text[:_LONGEST_CELL] if text.isascii() else _SURROGATE.sub("\ufffd", text[:_LONGEST_CELL])
    # XlsxWriter takes a string that looks like its rich-text markup for XML, unescaped.
    return text + " " * text.endswith("</r>")


def lines(text: str, width: float) -> int:
    """How many lines a text takes in a cell that is so many digits wide."""
    count, used = 1, -1
    for size in map(len, text.split(" ")) if len(text) > width else ():
        count, used = (count, used + 1 + size) if used < 0 or used + 1 + size <= width else (count + 1, size)
        count, used = count + max(used - 1, 0) // int(width), (used - 1) % int(width) + 1 if used else 0
    return count + text.count("\n")


class Sheets:
    """A workbook that is being written. Every sheet carries the `notice`."""

    def __init__(self, file: Workbook, notice: str) -> None:
        self._file, self._notice = file, notice
        self._styles: dict[tuple[str, ...], Format] = {}
        self._marked: dict[tuple[str, ...], dict[Mark, Format]] = {}

    def style(self, *names: str) -> Format:
        if names not in self._styles:
            settings = {key: value for name in names for key, value in _STYLES[name].items()}
            # A cell's mark is part of its format, so that the cell stays a number.
            if sign := SIGNS.get(names[-1]) if isinstance(names[-1], Mark) else None:
                settings["num_format"] = f'{settings["num_format"]}" {sign}"'
            self._styles[names] = self._file.add_format({"valign": "top"} | settings)
        return self._styles[names]

    def add(self, name: str, title: str) -> Worksheet:
        # A translation may be too long, have signs that a name cannot, or be cut to another's name.
        name = _NOT_IN_A_NAME.sub("-", name.replace("'", "’"))[:_LONGEST_NAME].rstrip()
        if name.casefold() in (sheet.name.casefold() for sheet in self._file.worksheets()):
            name = f"{name[: _LONGEST_NAME - 5]} {len(self._file.worksheets())}"
        sheet = self._file.add_worksheet(name)
        sheet.hide_gridlines(2)
        sheet.set_landscape()
        sheet.set_paper(_A4)
        sheet.set_margins(0.4, 0.4, 0.4, 0.6)
        sheet.set_footer("&L&A&R&P / &N")
        sheet.fit_to_pages(1, 0)
        self.text(sheet, 0, 0, title, "title")
        return sheet

    def note(self, sheet: Worksheet, note: str, widths: Sequence[float]) -> float:
        """The second row. It wraps within columns of some widths, so as not to widen the page. Gives its height."""
        text = f"{self._notice} {note}".strip()
        count = lines(text, 1.05 * sum(widths)) if widths else 1
        self.across(sheet, 1, range(len(widths) if count > 1 else 1), text, "quiet", *["wrap"] * (count > 1))
        sheet.set_row(1, height := min(LINE * count, TALLEST))
        return height

    def text(self, sheet: Worksheet, row: int, column: int, text: str, *styles: str) -> None:
        sheet.write_string(row, column, cell_text(text), self.style(*styles))

    def across(self, sheet: Worksheet, row: int, columns: range, text: str, *styles: str) -> None:
        """A text in one cell that spans some columns."""
        if len(columns) > 1:
            sheet.merge_range(row, columns[0], row, columns[-1], None, self.style(*styles))
        self.text(sheet, row, columns[0], text, *styles)

    def heads(self, sheet: Worksheet, table: Table, width: float, top: int = TOP) -> float:
        """The two rows that name a table's columns, from the third. Gives their height."""
        start, needed = 2, [1]
        for heading, size in table.banners:
            self.across(sheet, top, range(start, start := start + size), heading, "head", "centre", "banner")
            needed.append(lines(heading, size * width - 1))
        for column, label in enumerate(table.columns, 2):
            self.text(sheet, top + 1, column, label.name, "head", "centre", "column")
        heights = LINE * max(needed), LINE * max((lines(label.name, width) for label in table.columns), default=1)
        for row, height in enumerate(heights, top):
            sheet.set_row(row, height)
            sheet.write_row(row, 0, [None, None], self.style("head"))
        return sum(heights)

    def figures(self, sheet: Worksheet, line: int, row: Row, values: Sequence[float], ink: str) -> None:
        """A row's numbers, from the third column, each in the format of its mark."""
        if (formats := self._marked.get((ink, row.unit))) is None:
            formats = self._marked[ink, row.unit] = {mark: self.style(ink, row.unit, "centre", mark) for mark in Mark}
        for column, (value, mark) in enumerate(zip(values, row.marks or repeat(Mark.NONE), strict=False), 2):
            if value - value == 0:
                sheet.write_number(line, column, value, formats[mark])
            elif mark is Mark.WITHHELD:
                sheet.write_string(line, column, row.unit.spell(value), formats[mark])
