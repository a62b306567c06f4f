"""Excel and OpenDocument workbooks."""

import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from chimap.errors import ChimapError, listing
from chimap.survey.cells import Cells
from chimap.survey.files.grid import fill_merged
from chimap.survey.limits import MAX_SHEET_CELLS, MAX_UNPACKED_BYTES, check_width
from chimap.survey.sheet import Column, Sheet

_STRAY = "Delete any stray cell far from the table, or save it as CSV."


@contextmanager
def _opened(path: Path) -> Iterator[CalamineWorkbook]:
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                size = sum(member.file_size for member in archive.infolist())
            if size > MAX_UNPACKED_BYTES:
                raise ChimapError(f"It unpacks to {size:,} bytes; the limit is {MAX_UNPACKED_BYTES:,}. Save it as CSV.")
        with CalamineWorkbook.from_path(path) as book:
            yield book
    except (CalamineError, zipfile.BadZipFile, NotImplementedError) as error:
        if "Cell limit exceeded" in str(error):
            raise ChimapError(f"A sheet spans more than the limit of {MAX_SHEET_CELLS:,} cells. {_STRAY}") from error
        raise ChimapError(f"It is damaged, or is not a workbook ({error}). Save it again.") from error


def sheet_names(path: Path) -> list[str]:
    """The names of a workbook's sheets."""
    with _opened(path) as book:
        return book.sheet_names


def read(path: Path, name: str | None = None, hidden: bool = False) -> list[Sheet]:
    """The named sheet, or every visible sheet that holds something; headers and titles included."""
    with _opened(path) as book:
        return _grids(book, path, name, hidden)


def _grids(book: CalamineWorkbook, path: Path, name: str | None, hidden: bool = False) -> list[Sheet]:
    if name and name not in book.sheet_names:
        raise ChimapError(f"It has no sheet {name!r}, only {listing(book.sheet_names)}.")
    shown = [sheet.name for sheet in book.sheets_metadata if hidden or sheet.visible == SheetVisibleEnum.Visible]
    grids = []
    for title in [name] if name else shown:
        sheet = book.get_sheet_by_name(title, load_merged_cells=False)
        height, width = (last + 1 for last in sheet.end or (-1, -1))
        check_width(width)
        if height * width > MAX_SHEET_CELLS:
            raise ChimapError(f"Sheet {title!r} spans more than the limit of {MAX_SHEET_CELLS:,} cells. {_STRAY}")
        cells = zip(*sheet.to_python(skip_empty_area=False), strict=True)
        if columns := [Column(number, "", _cells(column)) for number, column in enumerate(cells, 1)]:
            grids.append(Sheet(path.stem, columns, settings={"sheet": title}))
    if not grids:
        unseen = [title for title in book.sheet_names if title not in shown and not name]
        raise ChimapError(
            f"It is empty but for hidden sheets. State one: {listing(unseen)}." if unseen else "It is empty."
        )
    return grids


def read_largest(path: Path, name: str | None) -> Sheet:
    """The named sheet, or else the first visible one that holds at least a fifth as many cells as the fullest."""
    with _opened(path) as book:
        grids = _grids(book, path, name)
        # KoBo gives each repeated group a sheet, whose rows are no respondents.
        grids = [grid for grid in grids if "_parent_index" not in grid.row(0)] or grids
        sizes = [sum(int(column.cells.counts.sum()) for column in grid.columns) for grid in grids]
        chosen = next(grid for grid, size in zip(grids, sizes, strict=True) if 5 * size >= max(sizes))
        title = chosen.settings["sheet"]
        others = [other for other in book.sheet_names if other != title]
        merged = book.get_sheet_by_name(title, load_merged_cells=True).merged_cell_ranges if _may_merge(path) else []
    note = f"Read sheet {title!r}" + (f", and not {listing(others)}." if others else ".")
    return fill_merged(chosen.noting(note), merged)


def values(path: Path, filled: str) -> dict[str, list[list[Any]]]:
    """Every sheet's cells, typed. In the sheet `filled`, a cell that is merged down is in each of its rows."""
    with _opened(path) as book:
        loaded = ((name, book.get_sheet_by_name(name, load_merged_cells=False)) for name in book.sheet_names)
        sheets = {name: sheet.to_python(skip_empty_area=False) for name, sheet in loaded}
        merged = book.get_sheet_by_name(filled, load_merged_cells=True).merged_cell_ranges if _may_merge(path) else []
    for (top, left), (bottom, _) in merged or []:
        for row in sheets[filled][top + 1 : bottom + 1]:
            row[left : left + 1] = sheets[filled][top][left : left + 1]
    return sheets


def _may_merge(path: Path) -> bool:
    """Whether to ask for merged cells, which takes a second pass. The reader does not know those of OpenDocument."""
    if path.suffix.lower() not in (".xlsx", ".xlsm") or not zipfile.is_zipfile(path):
        return path.suffix.lower() != ".ods"
    with zipfile.ZipFile(path) as archive:
        return any(b"mergeCell" in archive.read(name) for name in archive.namelist() if "worksheets/" in name)


def _cells(column: Sequence[Any]) -> Cells:
    # Fifteen digits are all that a spreadsheet keeps; more would show the noise of binary fractions.
    text = [cell if type(cell) is str else f"{cell:.15g}" if type(cell) is float else str(cell) for cell in column]
    return Cells.of(pa.array(text, pa.large_string()))
