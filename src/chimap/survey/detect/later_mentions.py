"""Later mentions whose file labels the options only on the first."""

from dataclasses import replace

import numpy as np

from chimap.survey.cells import Floats, look_up
from chimap.survey.detect.runs import name_stem
from chimap.survey.sheet import Column, Sheet


def with_later_mentions_labelled(sheet: Sheet) -> Sheet:
    """The sheet, in which the bare columns that go on from a list's first mention have its wording and labels."""
    changed = []
    for place, first in enumerate(sheet.columns):
        if len(first.labels) < 3 or not first.wording or not (stem := name_stem(first.header)):
            continue
        earlier = [first]
        for column in sheet.columns[place + 1 : place + len(first.labels)]:
            if name_stem(column.header) != stem or not _goes_on(column, earlier):
                break
            earlier.append(column)
            changed.append(replace(column, wording=first.wording, labels=first.labels, missing=first.missing))
    return sheet.changing(changed) if changed else sheet


def _goes_on(column: Column, earlier: list[Column]) -> bool:
    """Whether a bare column holds the first one's codes, only after another mention, and never one said before."""
    if column.labels or column.title != column.header or not column.tally:
        return False
    if not column.tally.keys() <= earlier[0].labels.keys() or (column.filled & ~earlier[-1].filled).any():
        return False
    return not any((_codes(column) == _codes(other)).any() for other in earlier)


def _codes(column: Column) -> Floats:
    return look_up(column.numbers, column.cells.codes, np.nan)
