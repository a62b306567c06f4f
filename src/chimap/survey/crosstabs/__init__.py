"""Crosstabs as they come: titled, stacked, under banners, in percentages, or in long form."""

from pathlib import Path

import numpy as np

from chimap.errors import ChimapError
from chimap.survey import files
from chimap.survey.crosstabs.page import Page
from chimap.survey.crosstabs.table import Crosstab
from chimap.survey.detect.roles import role_by_name
from chimap.survey.files import workbook

__all__ = ["Crosstab", "is_crosstab", "read_crosstabs"]

_LARGEST_RECOGNISED = 3_000_000
_MOST_PLAIN_ROWS = 500


def read_crosstabs(
    path: str | Path, *, sheet: str | None = None, encoding: str | None = None, separator: str | None = None
) -> list[Crosstab]:
    """Every table in a CSV file or workbook, in order.

    Parameters
    ----------
    path : path
        Plain tables, banner tables stacked in sheets, or the long form: row, column, count.
    sheet, encoding, separator : str, optional
        By default every sheet is read, and the others are detected.
    """
    path = Path(path)
    with files.reading(path):
        pages = _pages(path, sheet, {"encoding": encoding or "", "separator": separator or ""})
        tables, problems = [], []
        for page in pages:
            try:
                tables += page.tables()
            except ChimapError as error:
                # A contents or notes sheet holds no table; a fault in a sheet of numbers must be told.
                if page.numeric_share() > 0.8:
                    raise
                problems.append(error)
        if not tables:
            raise next(iter(problems), ChimapError("It holds no table of labelled rows and columns of counts."))
    return tables


def _pages(path: Path, sheet: str | None, settings: dict[str, str]) -> list[Page]:
    match files.format_of(path):
        case files.Format.TEXT:
            return [Page(files.text_grid(path, settings))]
        case files.Format.WORKBOOK:
            return [Page(grid) for grid in workbook.read(path, sheet)]
    raise ChimapError("A crosstab is read from CSV or a workbook. For one row per respondent, use `analyze`.")


def is_crosstab(path: str | Path) -> bool:
    """Whether a file holds tables of counts or percentages, and not one row per respondent."""
    path = Path(path)
    try:
        with files.reading(path):
            if path.stat().st_size > _LARGEST_RECOGNISED:
                return False
            page = max(_pages(path, None, {}), key=lambda page: page.filled.sum())
            if page.long_form():
                return True
            if page.numeric_share() <= 0.8 or page.may_be_respondents or page.first_table_rows > _MOST_PLAIN_ROWS:
                return False
            tables = page.tables()
    except ChimapError:
        return False
    if not tables or role_by_name((table := tables[0]).title):
        return False
    if table.percentages or len(table.banners) > 1 or (table.has_margins and table.base is not None):
        return True
    cells = table.counts.to_numpy()
    # Respondents are numbered, and their ratings and codes are small.
    numbered, few = len({label.strip("0123456789") for label in table.counts.index}) == 1, len(cells) <= 12
    large = bool(np.mean(cells.max(axis=0) > 11) > 0.33)
    if (cells % 1).any():
        return few and not numbered
    return few and large if numbered else few or large
