"""The table book: every question under one frozen banner, in pages that cut no question."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, NamedTuple

from chimap.export.sheets import LINE, TALLEST, Sheets, lines
from chimap.narrative.document import Book, QuestionResult, Row, Table, Unit

if TYPE_CHECKING:
    from xlsxwriter.worksheet import Worksheet

# Widths are in digits, of 7 pixels with 5 more for each column. Heights are in points, of 4/3 pixel.
_NUMBER, _LABEL, _FIGURE, _MOST_ACROSS = 5, 42, 10, 17
_TITLE, _LETTERS, _GAP = 19, 11, 12
# What A4 and US Letter both hold within the margins, less 4% for fonts that differ.
_PAGE_WIDTH, _PAGE_HEIGHT = 705, 502
_HEAD, _LARGEST, _FEWEST_ALONE = 2, 85, 3


class _Line(NamedTuple):
    """A row of the sheet: a text that may run across the page, or a label and its figures or letters."""

    height: float
    text: str
    style: str
    row: Row | None = None
    values: Sequence[float] = ()


def write_book(sheets: Sheets, sheet: "Worksheet", book: Book) -> list[range]:
    """Lay the questions out, and give the rows of each."""
    table = next(result.table for result in book.questions if result.table)
    pages = _pages_across(table)
    widest = max(map(len, pages))
    width = _LABEL + _FIGURE * len(pages[0])
    scale = min(
        _LARGEST, int(100 * _PAGE_WIDTH / (0.75 * (7 * (_NUMBER + _LABEL + _FIGURE * widest) + 5 * (widest + 2))))
    )
    sheet.set_column(0, 0, _NUMBER)
    sheet.set_column(1, 1, _LABEL)
    sheet.set_column(2, len(table.columns) + 1, _FIGURE)
    sheet.set_row(0, _TITLE)
    top = _TITLE + sheets.note(sheet, book.note, [_NUMBER, _LABEL, *[_FIGURE] * len(pages[0])]) + LINE
    room = _PAGE_HEIGHT * 100 / scale - sheets.heads(sheet, table, _FIGURE, _HEAD) - top
    for column, letter in enumerate(["", "", *(table.letters or [""])]):
        sheets.text(sheet, _HEAD + 2, column, letter, "head", "centre")
    sheet.set_row(_HEAD + 2, LINE)

    def write(line: _Line, at: int) -> None:
        sheet.set_row(at, line.height)
        if line.row and line.values:
            sheets.text(sheet, at, 1, line.text, line.style, "wrap", *[Unit.SUM] * (line.row.unit is Unit.SUM))
            sheets.figures(sheet, at, line.row, line.values, line.style)
        elif line.row:
            for column, letters in enumerate(line.row.letters, 2):
                if letters:
                    sheets.text(sheet, at, column, letters, "letters", "centre")
        elif line.height > _TITLE:
            sheets.across(sheet, at, range(1, 2 + len(pages[0])), line.text, line.style, "wrap")
        elif line.text:
            sheets.text(sheet, at, 1, line.text, line.style)

    write(key := _text(book.key, "quiet", width), at := _HEAD + 3)
    at, used, breaks, places = at + 1, key.height, [], []
    for number, result in enumerate(book.questions, 1):
        start, again = at + 1, _text(book.continued.format(title=result.title), "question", width)
        for run in _runs(list(_blocks(result, book, width)), room, again.height):
            if used + _height(run) > room and used > key.height:
                breaks.append(at)
                used, run = 0, [again, *run] if at > start else run
            for line in run:
                write(line, at)
                at, used = at + 1, used + line.height
        sheet.write_number(start, 0, number, sheets.style("question", "left"))
        places.append(range(start, at))
    sheet.freeze_panes(_HEAD + 3, 2)
    sheet.repeat_rows(0, _HEAD + 2)
    sheet.repeat_columns(0, 1)
    # Fitted to the page, a sheet would lose its breaks.
    sheet.set_print_scale(scale)
    sheet.set_h_pagebreaks(breaks)
    sheet.set_v_pagebreaks([2 + page.start for page in pages[1:]])
    return places


def _pages_across(table: Table) -> list[range]:
    """The columns of each page. A question's groups stay together if they can."""
    pages, start = [], 0
    ends = list(accumulate(size for _, size in table.banners))
    while start < ends[-1]:
        end = max((end for end in ends if start + 1 < end <= start + _MOST_ACROSS), default=start + _MOST_ACROSS)
        pages.append(range(start, start := min(end, ends[-1])))
    return pages


def _runs(blocks: list[list[_Line]], room: float, title: float) -> Iterator[list[_Line]]:
    """The lines that stay on one page: a whole question, or else each of its items, or else each of their answers."""
    if _height(whole := [line for block in blocks for line in block]) <= room:
        yield whole
        return
    for block in blocks:
        answers = [n for n, line in enumerate(block) if line.values and line.row and line.row.unit is not Unit.PEOPLE]
        cuts = answers[_FEWEST_ALONE : 1 - _FEWEST_ALONE] if _height(block) + title > room else []
        yield from (block[start:end] for start, end in pairwise([0, *cuts, len(block)]))


def _height(run: list[_Line]) -> float:
    return sum(line.height for line in run)


def _text(text: str, style: str, width: float) -> _Line:
    count = lines(text, width * (0.9 if style == "question" else 1.05))
    return _Line(min(count * (LINE + 2 * (style == "question")), TALLEST), text, style)


def _blocks(result: QuestionResult, book: Book, width: float) -> Iterator[list[_Line]]:
    """A question's lines, item by item. The first has its title."""
    block = [_Line(_GAP, "", "quiet"), _text(result.title, "question", width)]
    said = result.wording, f"{result.base} {result.how if result.table else result.remark}".strip()
    block += [_text(text, "quiet", width) for text in said if text]
    parts = result.table.blocks if result.table else []
    for heading, rows in parts:
        block += [_text(heading, "bold", width)] if heading and heading != result.title else []
        for row in rows:
            ink = "quiet" if row.unit is Unit.PEOPLE else "first" if row is rows[0] else "wrap"
            block.append(
                _Line(min(LINE * lines(row.label.name, 1.1 * _LABEL), TALLEST), row.label.name, ink, row, row.values)
            )
            if row.letters:
                block.append(_Line(_LETTERS * lines(max(row.letters, key=len), _FIGURE + 2), "", ink, row))
            if row.effective:
                block.append(_Line(LINE, book.effective, ink, row, row.effective))
        yield block
        block = []
    yield from [] if parts else [block]
