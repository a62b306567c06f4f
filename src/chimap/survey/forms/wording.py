"""A sheet of the columns' names beside their wording, in either order, with or without a header."""

from collections.abc import Sequence

from chimap.lexicon import fold
from chimap.survey.forms.fields import Field, Form
from chimap.survey.sheet import Column, Sheet


def _names(sheet: Sheet, headers: Sequence[str]) -> Column | None:
    """The column in which most rows name a different one of the headers."""
    known = set(map(fold, headers))
    listed = [column for column in sheet.columns if 2 * len(column.cells.distinct) > len(sheet)]
    counts = [len(known.intersection(map(fold, column.cells.values))) for column in listed]
    most = max(counts, default=0)
    return listed[counts.index(most)] if len(sheet.columns) > 1 and 2 * most >= min(len(sheet), len(known)) else None


def recognises(sheet: Sheet, headers: Sequence[str]) -> bool:
    """Whether a sheet is a list of some headers, and shares none of them as a file of answers would."""
    is_narrow = len(sheet.columns) < 10 and not set(sheet.headers) <= set(headers)
    return is_narrow and len(sheet) < 20 * len(headers) and _names(sheet, headers) is not None


def read(sheet: Sheet, headers: Sequence[str]) -> Form | None:
    """The fields, worded by the wordiest other column; None if no column holds the names."""
    if (names := _names(sheet, headers)) is None:
        return None
    others = (column for column in sheet.columns if column is not names)
    texts = max(others, key=lambda column: sum(map(len, column.cells.values)))
    rows = [sheet.headers, *map(sheet.row, range(len(sheet)))]
    pairs = ((row[names.number - 1], row[texts.number - 1]) for row in rows)
    return Form(sheet.name, [Field((name,), {"": text}) for name, text in pairs if name and text])
