"""What a tick box is."""

from collections.abc import Hashable, Iterable

import numpy as np

from chimap.algebra.arrays import Booleans
from chimap.tables.answers import MISSING
from chimap.tables.layout import NUMBER, Columns, Layout

TICKED, UNTICKED = "1", "0"
YES, NO, NOT_ASKED = "yes", "no", "not asked"
_SPELLINGS = {TICKED: UNTICKED, "true": "false", YES: NO}


def tick_of(levels: Iterable[str]) -> str | None:
    """The level that means "ticked", in lower case, if these are the levels of a tick box: 0 and 1, booleans, or the
    "no" and "yes" of the complete coding, besides blanks. None if they are a question's."""
    ticks = list(_SPELLINGS)
    for level in levels:
        if level != MISSING and not (ticks := [t for t in ticks if level.casefold() in (t, _SPELLINGS[t])]):
            return None
    return ticks[0]


def tick_boxes(layout: Layout) -> set[Hashable]:
    """The boxes, coded with `ticks=True`, that have no "no" category: those of 0 and 1, or booleans."""
    return {name for name, levels in layout.levels.items() if tick_of(levels) == TICKED}


def given_answers(columns: Columns, boxes: set[Hashable]) -> Booleans:
    """The columns of the partial disjunctive table: all but blanks and unticked boxes."""
    return np.array([level == TICKED if name in boxes else level != MISSING for name, level in columns.keys], bool)


def as_tick_columns(columns: Columns, boxes: set[Hashable]) -> Columns:
    """Name each ticked box after its column alone."""
    return Columns(
        tuple((name, NUMBER if name in boxes and level == TICKED else level) for name, level in columns.keys)
    )
