"""A Document's tables as a formatted workbook."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from io import BytesIO
from os import PathLike
from pathlib import Path

import pandas as pd
from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from chimap.export.sheets import FONT, LINE, TALLEST, TOP, Sheets, cell_text, lines
from chimap.export.table_book import write_book
from chimap.lexicon.shortening import clip
from chimap.narrative.document import Book, Document, Listing, Sheet, Table, Unit
from chimap.translation import labelled, speaking, tr, trc

_MOST_ROWS, _WIDE, _WIDEST, _ROWS_IN_VIEW = 1_000_000, 45, 70, 18
_LABEL = 34


def write_workbook(document: Document, path: str | PathLike[str]) -> None:
    """Write every sheet of a Document, after a sheet of contents. No text ever becomes a formula or a link."""
    Path(path).write_bytes(workbook_maker(document)())


def workbook_maker(document: Document) -> Callable[[], bytes]:
    """What makes that file. It holds no more of the Document than it needs, so that a worker can be handed it."""
    return partial(_workbook, document.title, document.notice, document.language, document.sheets)


def _workbook(title: str, notice: str, language: str, held: Sequence[Sheet]) -> bytes:
    with (
        speaking(language),
        _uncollected(),
        Workbook(made := BytesIO(), {"in_memory": True, "default_format_properties": FONT}) as file,
    ):
        # A fixed date, so that one report always gives the same bytes.
        file.set_properties({"title": clip(title, 200), "created": datetime(2000, 1, 1, tzinfo=UTC)})
        sheets = Sheets(file, notice)
        contents = sheets.add(tr("Contents"), title)
        entries, questions = [], []
        for name, about, content in held:
            sheet = sheets.add(name, labelled(about, content.title))
            entries.append((f"'{sheet.name}'!A1", sheet.name, about))
            if isinstance(content, Book):
                places = zip(content.questions, write_book(sheets, sheet, content), strict=True)
                for number, (result, rows) in enumerate(places, 1):
                    # A link to one cell would leave it at the foot of the window, with its table out of sight.
                    cells = f"A{rows.start + 1}:A{min(rows.stop, rows.start + _ROWS_IN_VIEW)}"
                    questions.append((f"'{sheet.name}'!{cells}", content.entry.format(number=number), result.title))
            elif isinstance(content, Table):
                _table(sheets, sheet, content)
            else:
                _listing(sheets, sheet, content)
        entries += questions
        _listing(
            sheets,
            contents,
            Listing(
                "",
                pd.DataFrame([entry[1:] for entry in entries], columns=[tr("Sheet"), trc("what a sheet is", "About")]),
            ),
        )
        for row, (target, name, _) in enumerate(entries, TOP + 1):
            contents.write_url(row, 0, f"internal:{target}", sheets.style("link"), name)
    return made.getvalue()


@contextmanager
def _uncollected() -> Iterator[None]:
    """Every cell is an object that lives to the end, and so many would set off a search of the whole report."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _listing(sheets: Sheets, sheet: Worksheet, listing: Listing) -> None:
    needed, widths = dict[int, int](), []
    for column, (name, values) in enumerate(listing.frame.head(_MOST_ROWS).items()):
        style = Unit.SHARE if name in listing.shares else {"f": "real", "i": Unit.PEOPLE}.get(values.dtype.kind)
        align, cells = "centre" if style else "wrap", values.tolist()
        longest = max(len(cell) for cell in [str(name), *cells] if isinstance(cell, str))
        has_room = longest > 2 * _WIDEST or listing.frame.shape[1] <= 2
        sheet.set_column(column, column, width := 12 if style else min(longest + 3, _WIDEST if has_room else _WIDE))
        widths.append(width)
        needed[TOP] = max(needed.get(TOP, 1), lines(str(name), width - 1))
        sheets.text(sheet, TOP, column, str(name), "head", align)
        shown = sheets.style(align, style or align)
        for row, cell in enumerate(cells, TOP + 1):
            if isinstance(cell, str):
                sheet.write_string(row, column, cell_text(cell), shown)
                if len(cell) > width:
                    needed[row] = max(needed.get(row, 1), lines(cell, width))
            elif isinstance(cell, int | float) and cell - cell == 0:
                sheet.write_number(row, column, cell, shown)
    sheets.note(sheet, listing.note, widths)
    for row, count in needed.items():
        sheet.set_row(row, min(LINE * count, TALLEST))
    sheet.freeze_panes(TOP + 1, 0)
    sheet.repeat_rows(TOP)


def _table(sheets: Sheets, sheet: Worksheet, table: Table) -> None:
    sheet.set_column(0, 1, _LABEL)
    sheet.set_column(2, len(table.columns) + 1, width := 14)
    sheets.note(sheet, table.note, [_LABEL, _LABEL, *[width] * len(table.columns)])
    sheets.heads(sheet, table, width)
    line = TOP + 2
    for heading, rows in table.blocks:
        # A long heading runs down beside its rows.
        if (needed := lines(heading, 0.9 * _LABEL)) > 1 and rows[1:]:
            sheet.merge_range(line, 0, line + len(rows) - 1, 0, None, sheets.style("wrap", "bold", "first"))
        sheets.text(sheet, line, 0, heading, "wrap", "bold", "first")
        for row in rows:
            ink = "first" if row is rows[0] else "quiet" if row.unit is Unit.PEOPLE else "wrap"
            sheets.text(sheet, line, 1, row.label.name, ink, "wrap")
            sheets.figures(sheet, line, row, row.values, ink)
            sheet.set_row(line, min(LINE * max(lines(row.label.name, _LABEL), -(-needed // len(rows))), TALLEST))
            line += 1
    sheet.freeze_panes(TOP + 2, 2)
    sheet.repeat_rows(TOP, TOP + 1)
