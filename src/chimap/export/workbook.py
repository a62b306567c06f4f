"""A Document's tables as a formatted workbook."""

import math
import re
from datetime import UTC, datetime
from itertools import zip_longest
from os import PathLike, fspath
from typing import TYPE_CHECKING

import pandas as pd

from chimap.lexicon.shortening import clip
from chimap.narrative.document import SIGNS, Document, Listing, Mark, Table, Unit

if TYPE_CHECKING:
    from xlsxwriter import Workbook
    from xlsxwriter.format import Format
    from xlsxwriter.worksheet import Worksheet

_TOP, _LONGEST_NAME, _LONGEST_CELL, _MOST_ROWS = 3, 31, 32_000, 1_000_000
_STYLES: dict[str, dict[str, object]] = {
    "title": {"bold": True, "font_size": 14, "font_color": "#14527a"},
    "quiet": {"font_color": "#5b6672"},
    "head": {"bold": True, "font_color": "white", "bg_color": "#14527a", "text_wrap": True, "valign": "bottom"},
    "centre": {"align": "center"},
    "wrap": {"text_wrap": True},
    "first": {"top": 1, "top_color": "#b9c1ca"},
    "bold": {"bold": True},
    "link": {"font_color": "#14527a", "underline": 1},
    "real": {"num_format": "0.0000"},
    Unit.SHARE: {"num_format": "0.0%"},
    Unit.SUM: {"num_format": "0.0%", "italic": True},
    Unit.MEAN: {"num_format": "0.00"},
    Unit.PEOPLE: {"num_format": "#,##0"},
    Mark.NONE: {},
    Mark.HIGHER: {"bg_color": "#cfe4f3", "bold": True},
    Mark.LOWER: {"bg_color": "#fbe0cb", "underline": 1},
    Mark.SMALL_BASE: {"italic": True, "font_color": "#6b7480"},
}


def write_workbook(document: Document, path: str | PathLike[str]) -> None:
    """Write every sheet of a Document, after a sheet of contents. No text ever becomes a formula or a link."""
    import xlsxwriter

    with xlsxwriter.Workbook(fspath(path)) as file:
        # A fixed date, so that one report always gives the same bytes.
        file.set_properties({"title": clip(document.title, 200), "created": datetime(2000, 1, 1, tzinfo=UTC)})
        book = _Book(file, document.notice)
        contents, entries = book.sheet("Contents", document.title, ""), []
        for name, about, content in document.sheets:
            sheet = book.sheet(name, f"{about}: {content.title}", content.note)
            if isinstance(content, Table):
                book.table(sheet, content)
            else:
                book.listing(sheet, content)
            entries.append((sheet.name, about))
        book.listing(contents, Listing("", pd.DataFrame(entries, columns=["Sheet", "About"])))
        for row, (name, _) in enumerate(entries, _TOP + 1):
            contents.write_url(row, 0, f"internal:'{name}'!A1", book.style("link"), name)


def cell_text(text: str) -> str:
    """A text as a cell can hold it."""
    text = re.sub("[\ud800-\udfff]", "\ufffd", text[:_LONGEST_CELL])
    # XlsxWriter takes a string that looks like its rich-text markup for XML, unescaped.
    return text + " " * text.endswith("</r>")


class _Book:
    """A workbook whose cells are written by type, so that text stays text."""

    def __init__(self, file: "Workbook", notice: str) -> None:
        self._file, self._notice = file, notice
        self._styles: dict[tuple[str, ...], Format] = {}

    def style(self, *names: str) -> "Format":
        if names not in self._styles:
            settings = {key: value for name in names for key, value in _STYLES[name].items()}
            # A cell's mark is part of its format, so that the cell stays a number.
            if sign := SIGNS.get(names[-1]) if isinstance(names[-1], Mark) else None:
                settings["num_format"] = f'{settings["num_format"]}" {sign}"'
            self._styles[names] = self._file.add_format({"valign": "top"} | settings)
        return self._styles[names]

    def put(self, sheet: "Worksheet", row: int, column: int, value: str | float, *styles: str) -> None:
        if isinstance(value, str):
            sheet.write_string(row, column, cell_text(value), self.style(*styles))
        elif math.isfinite(value):
            sheet.write_number(row, column, value, self.style(*styles))

    def sheet(self, name: str, title: str, note: str) -> "Worksheet":
        sheet = self._file.add_worksheet(name[:_LONGEST_NAME])
        sheet.hide_gridlines(2)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        self.put(sheet, 0, 0, title, "title")
        self.put(sheet, 1, 0, f"{self._notice} {note}".strip(), "quiet")
        return sheet

    def listing(self, sheet: "Worksheet", listing: Listing) -> None:
        for column, (name, values) in enumerate(listing.frame.head(_MOST_ROWS).items()):
            style = Unit.SHARE if name in listing.shares else {"f": "real", "i": Unit.PEOPLE}.get(values.dtype.kind)
            align = "centre" if style else "wrap"
            sheet.set_column(column, column, 15 if style else min(max(map(len, [str(name), *values.dropna()])) + 3, 90))
            self.put(sheet, _TOP, column, str(name), "head", align)
            for row, value in enumerate(values.tolist(), _TOP + 1):
                if not pd.isna(value):
                    self.put(sheet, row, column, value, align, style or align)
        sheet.freeze_panes(_TOP + 1, 0)

    def table(self, sheet: "Worksheet", table: Table) -> None:
        sheet.set_column(0, 1, 34)
        sheet.set_column(2, len(table.columns) + 1, 14)
        for column, (heading, name) in enumerate([("", ""), ("", ""), *table.columns]):
            self.put(sheet, _TOP, column, heading, "head", "centre")
            self.put(sheet, _TOP + 1, column, name, "head", "centre")
        line = _TOP + 2
        for heading, rows in table.blocks:
            self.put(sheet, line, 0, heading, "wrap", "bold", "first")
            for row in rows:
                ink = "first" if row is rows[0] else "quiet" if row.unit is Unit.PEOPLE else "wrap"
                self.put(sheet, line, 1, row.label.name, ink, "wrap")
                for column, (value, mark) in enumerate(zip_longest(row.values, row.marks, fillvalue=Mark.NONE), 2):
                    self.put(sheet, line, column, value, ink, row.unit, "centre", mark)
                line += 1
        sheet.freeze_panes(_TOP + 2, 2)
        sheet.repeat_rows(_TOP, _TOP + 1)
