"""A table of no known platform, and what several platforms' layouts share."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from chimap.lexicon import is_non_answer, leading_number, plain
from chimap.survey.sheet import Column, Platform, Sheet
from chimap.variables.question import Role


def key(header: str) -> str:
    """A header without case, accents, spaces or punctuation, which programs that save a file again all change."""
    return plain(header).replace(" ", "")


def added_role(header: str, roles: Mapping[Role, str]) -> Role | None:
    """The role of a column that a platform adds. `roles` gives the pattern of each role's headers."""
    return next((role for role, names in roles.items() if re.fullmatch(names, key(header))), None)


def count_added(headers: Iterable[str], roles: Mapping[Role, str]) -> int:
    """How many of some headers a platform adds."""
    return sum(bool(added_role(header, roles)) for header in headers)


def mark_added(column: Column, roles: Mapping[Role, str], platform: Platform) -> Column:
    """The column, marked as no question if the platform adds it."""
    role = added_role(column.header, roles) or added_role(column.wording, roles)
    return column.ignored(f"{platform} adds this column", role) if role else column


def has_wording_row(sheet: Sheet) -> bool:
    """Whether the first row is a second header: words found nowhere else in columns that otherwise repeat or count."""
    if len(sheet) < 5 or sheet.labelled:
        return False
    votes = []
    for column, cell in zip(sheet.columns, sheet.row(0), strict=True):
        counts = column.cells.counts
        # A tick box's cells repeat its name, so it shows nothing.
        if (
            cell
            and len(counts) > 1
            and (len(counts) <= max(2, counts.sum() / 3) or np.isnan(column.numbers).sum() <= 1)
        ):
            alone = counts[column.cells.codes[0]] == 1
            worded = np.isnan(column.numbers[column.cells.codes[0]])
            votes.append(alone and worded and (leading_number(cell) is None or len(cell) > 12))
    return bool(sum(votes) >= max(3, 0.85 * len(votes)))


def names_and_wordings(sheet: Sheet) -> list[tuple[Column, str]]:
    """Each column with its wording, from two header rows. Whoever edits an export may put the names second."""
    second = sheet.row(0)
    pairs = list(zip(sheet.columns, second, strict=True))
    spaced = [np.mean([" " in cell for cell in row]) for row in (sheet.headers, second)]
    is_turned = spaced[0] > 0.5 + spaced[1] and all(second) and len(set(second)) == len(second)
    return [(replace(column, header=name), column.header) for column, name in pairs] if is_turned else pairs


def has_sections(sheet: Sheet) -> bool:
    """Whether the header only names some sections, above a row that gives every column a name of its own."""
    names = sheet.row(0)
    is_sparse = 2 * sheet.headers.count("") >= len(names) and all(names) and len(set(names)) == len(names)
    return is_sparse and has_wording_row(sheet)


def _has_units_row(sheet: Sheet) -> bool:
    """Whether the first row holds nothing but the only word of each of several columns of numbers."""
    filled = [(column, cell) for column, cell in zip(sheet.columns, sheet.row(0), strict=True) if cell]
    return len(filled) > 1 and all(
        len(column.numbers) > 2
        and column.cells.counts[np.isnan(column.numbers)].sum() == 1
        and np.isnan(column.numbers[column.cells.codes[0]])
        and not is_non_answer(cell)
        for column, cell in filled
    )


def read(sheet: Sheet) -> Sheet:
    """Take a second header row as the names or the wording, or set it aside if it holds units."""
    if has_sections(sheet):
        sections = pd.Series([header or None for header in sheet.headers], dtype="str").ffill().fillna("")
        named = zip(sheet.columns, sections, sheet.row(0), strict=True)
        columns = [
            replace(c, header=name, wording=f"{section} - {name}" if section else "") for c, section, name in named
        ]
        return replace(sheet, columns=columns).below(1).noting("The first header row names sections.")
    if not has_wording_row(sheet):
        return sheet.below(1).noting("The second header row holds units.") if _has_units_row(sheet) else sheet
    columns = [replace(column, wording=cell) for column, cell in names_and_wordings(sheet)]
    return replace(sheet, columns=columns).below(1).noting("The two header rows hold names and wording.")
