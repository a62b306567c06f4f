"""Finding the table in a sheet as people save it: under a title, among empty rows, above a footnote."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

import numpy as np

from chimap.errors import ChimapError, warn
from chimap.lexicon import is_total
from chimap.survey.cells import Cells, Codes
from chimap.survey.origin import Row
from chimap.survey.sheet import Sheet

_TITLE_ROWS = 30
_TIMESTAMP = re.compile(r"[\d/.-]{8,10}[ T]\d\d?:\d\d:\d\d.{0,12}")


def _filled_per_row(sheet: Sheet) -> Codes:
    filled = np.zeros(len(sheet), dtype=np.int32)
    for column in sheet.columns:
        filled += column.cells.codes >= 0
    return filled


def without_spare_rows(sheet: Sheet) -> Sheet:
    """Less the last rows that came along from a spreadsheet. Where others are empty too, people ticked nothing."""
    filled = _filled_per_row(sheet) > 0
    size = np.count_nonzero(filled)
    return sheet.take(slice(size)) if 0 < size < len(sheet) and filled[:size].all() else sheet


def _rows_and_titles(grid: Sheet) -> tuple[Codes, int]:
    """The rows that hold something, and how many of them are above the header."""
    filled = _filled_per_row(grid)
    rows = np.flatnonzero(filled)
    if not len(rows):
        raise ChimapError("It is empty.")
    top = filled[rows[:_TITLE_ROWS]]
    before_gap = np.diff(rows[: _TITLE_ROWS + 1], append=rows[-1] + 1)[: len(top)] > 1
    before_gap &= before_gap.mean() < 0.8 or len(top) < 5  # unless the whole file is double-spaced
    titles = (top < top.max()) & ((top == 1) | (top <= 2) & (top.max() >= 8) | before_gap & (2 * top <= top.max()))
    return rows, int(np.argmin(titles)) if top.max() > 1 else _titles_of_one_column(grid, rows)


def _titles_of_one_column(grid: Sheet, rows: Codes) -> int:
    """No width sets them apart. But above options that recur, a lone question is the header."""
    cells = max((column.cells for column in grid.columns), key=lambda cells: len(cells.distinct))
    if 2 * len(cells.distinct) > len(rows):
        return 0
    lone = takewhile(lambda row: cells.counts[cells.codes[row]] == 1, rows[:_TITLE_ROWS])
    return next((place for place, row in enumerate(lone) if "?" in cells.text(row)), 0)


def header_rows(grid: Sheet, skipped: int) -> Codes:
    """The rows of the headers, which are the last of the `skipped` non-empty ones."""
    rows, titles = _rows_and_titles(grid)
    return rows[titles:skipped]


def fill_merged(grid: Sheet, ranges: Sequence[tuple[tuple[int, int], tuple[int, int]]]) -> Sheet:
    """Give a cell that is merged down over several respondents to each. Ranges are two corners, as (row, column)."""
    if not ranges:
        return grid
    rows, titles = _rows_and_titles(grid)
    filled: dict[int, Codes] = {}
    for (top, left), (bottom, _) in ranges:
        if rows[titles] < top < min(bottom, len(grid)) and left < len(grid.columns):
            if left not in filled:
                filled[left] = grid.columns[left].cells.codes.copy()
            filled[left][rows[slice(*np.searchsorted(rows, [top, bottom + 1]))]] = filled[left][top]
    grid = grid.changing(
        replace(grid.columns[j], cells=Cells(codes, grid.columns[j].cells.distinct)) for j, codes in filled.items()
    )
    return grid.noting("A cell merged over several rows counts for each of them.") if filled else grid


def under_header(grid: Sheet) -> Sheet:
    """Name the columns from the header row, and keep only the respondents' rows."""
    rows, start = _rows_and_titles(grid)
    headers = grid.row(rows[start])
    if _TIMESTAMP.fullmatch(headers[0]):
        raise ChimapError("Its first row holds a respondent's answers. Add a row that names the questions.")
    notes = [f"Set aside {start} row(s) above the header."] if start else []
    body = respondent_rows(grid, headers, start + 1)
    if not len(body):
        raise ChimapError("It has a header but no respondent. Export it again with the answers.")
    if (left_out := len(rows) - start - 1 - len(body)) > 0:
        notes.append(f"Set aside {left_out} row(s) that repeat the header, or hold a total or a footnote.")
    sheet = grid.take(body, Row.MARGIN)
    if sheet.origin:
        sheet.origin.people[rows[start]] = Row.HEADER
    columns = [replace(column, header=header) for column, header in zip(sheet.columns, headers, strict=True)]
    while not columns[-1].header and not len(columns[-1].cells.distinct):
        columns.pop()
    if "separator" in grid.settings and all(headers[: len(columns) - 1]) and not columns[-1].header:
        longer = body[columns[-1].filled]
        if len(longer) < 0.1 * len(body):
            notes.append(
                f"{len(longer)} row(s), from row {longer[0] + 1}, have more cells than the header. "
                "If an answer holds the separator, quote it: the answers after it are in the wrong columns."
            )
            warn(notes[-1])
    return replace(sheet, columns=columns, skipped=start + 1).noting(*notes)


def respondent_rows(grid: Sheet, headers: list[str], skipped: int, ends: bool = True) -> Codes:
    """The rows after the first `skipped` non-empty ones, less repeated headers and, if the file `ends`, its foot."""
    filled = _filled_per_row(grid)
    rows = np.flatnonzero(filled)[skipped:]
    first = next((column for column in grid.columns if len(column.cells.distinct)), grid.columns[0])
    if len(headers) > 2 and first.number <= len(headers):
        code = first.cells.distinct.index(headers[first.number - 1]).as_py()
        suspects = rows[first.cells.codes[rows] == code][:1000] if code >= 0 else []
        rows = np.setdiff1d(rows, [row for row in suspects if grid.row(row)[: len(headers)] == headers], True)
    if not ends or len(headers) < 2:
        return rows
    end = len(rows)
    while end > 1 and filled[rows[end - 1]] == 1 and first.cells.codes[rows[end - 1]] >= 0:
        end -= 1
    # A lone cell is a respondent who answered nothing, unless a gap sets it apart.
    gaps = np.flatnonzero(np.diff(rows[max(end - 1, 0) :]) > 1)
    rows = rows[: end + gaps[0]] if len(gaps) and rows[end - 1] - rows[0] < 1.5 * end else rows
    if len(rows) and is_total(first.cells.text(rows[-1])) and first.cells.counts[first.cells.codes[rows[-1]]] == 1:
        return rows[:-1]
    return rows
