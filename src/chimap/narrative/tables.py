"""Comparisons as tables: their labels, marks, bases and notes."""

from collections.abc import Sequence

import numpy as np

from chimap.narrative.document import Label, Mark, Row, Table, Unit
from chimap.tabulation import SMALL_BASE, Comparison

EVERYONE = Label("", "All")
PEOPLE = "Base (people)"
_MARKED = "▲ ▼ Clearly above or below the other groups under the same heading."
_SMALL = f"* Fewer than {SMALL_BASE} people: only indicative."
KEY = f"{_MARKED} {_SMALL}"
_MARKS = np.array([Mark.NONE, Mark.HIGHER, Mark.LOWER, Mark.SMALL_BASE], dtype=object)


def table_of(
    title: str,
    found: Comparison,
    rows: Sequence[Label],
    columns: Sequence[Label],
    units: Sequence[Unit] | None = None,
    note: str = "",
    every_base: bool = True,
    marked: str = _MARKED,
) -> Table:
    """A comparison under its labels, after a column for everyone if that is known.

    Without `every_base`, rows of one heading whose bases differ are followed by the least of them.
    """
    first = 0 if np.isfinite(found.overall).any() or not columns else 1
    values = np.column_stack([found.overall, found.value])[:, first:]
    bases = np.column_stack([found.overall_base, found.base])[:, first:]
    is_small = bases < SMALL_BASE
    sides = np.pad(found.notable * np.where(found.z > 0, 1, 2), ((0, 0), (1, 0)))[:, first:]
    marks = _MARKS[np.where(is_small, 3, sides) * np.isfinite(values)].tolist()
    lines: list[Row] = []
    start = 0
    for place, (label, key) in enumerate(zip(rows, found.rows, strict=True)):
        lines.append(Row(label, units[place] if units else Unit.SHARE, values[place].tolist(), marks[place], key))
        if place + 1 < len(rows):
            is_within = rows[place + 1].heading == label.heading
            is_within &= not every_base and (not units or units[place] is units[place + 1])
            if is_within or (bases[start : place + 2] == bases[place + 1]).all():
                continue
        least = bases[start : place + 1].min(axis=0)
        if np.isfinite(least).any():
            name = PEOPLE if (bases[start : place + 1] == least).all() else f"{PEOPLE}, at least"
            small = _MARKS[3 * (least < SMALL_BASE)].tolist()
            lines.append(Row(Label(label.heading, name), Unit.PEOPLE, least.tolist(), small))
        start = place + 1
    keys = [note]
    if (found.notable & (found.base >= SMALL_BASE)).any():
        keys.append(marked)
    elif found.z.any() and not found.notable.any():
        keys.append("No group differs clearly from the others.")
    if is_small.any():
        keys.append(_SMALL)
    return Table(title, [EVERYONE, *columns][first:], lines, " ".join(filter(None, keys)))
