"""Letters that stand among numeric codes for a missing value, as in files that came from SAS."""

from collections import Counter
from dataclasses import replace

import numpy as np

from chimap.survey.sheet import Column, Sheet

FEWEST_COLUMNS = 3
"""A letter is the file's own missing value if so many labelled columns hold it, with no label for it."""


def without_letter_codes(sheet: Sheet) -> Sheet:
    """The sheet, with those cells blank in every column of numbers."""
    uses = Counter(letter for column in sheet.columns if column.labels for letter in _letters(column))
    codes = {letter for letter, count in uses.items() if count >= FEWEST_COLUMNS}
    if not codes:
        return sheet
    columns = [c.without(c.holds(found.__contains__)) if (found := codes & _letters(c)) else c for c in sheet.columns]
    return replace(sheet, columns=columns)


def _letters(column: Column) -> set[str]:
    """The lone capitals without a label, in a column that otherwise holds numbers."""
    words = {column.answers[index] for index in np.flatnonzero(np.isnan(column.numbers))} - {""}
    are_letters = all(len(word) == 1 and word.isupper() for word in words)
    has_numbers = np.isfinite(column.numbers).any()
    return words.difference(column.labels.values()) if are_letters and has_numbers else set()
