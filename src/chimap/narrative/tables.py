"""Comparisons as tables: their labels, marks, bases and notes."""

from collections.abc import Sequence

import numpy as np

from chimap.narrative.document import Label, Mark, Row, Table, Unit
from chimap.tabulation import FEWEST_NAMED, SMALL_BASE, Comparison, Letters, letter
from chimap.tabulation.comparison import is_small
from chimap.translation import mark, tr

PEOPLE, AT_LEAST = mark("Base (people)"), mark("Base (people), at least")
OF_SUBSAMPLE = mark("The file is large, so this is of a random subsample.")
_MARKED = mark("▲ ▼ Clearly above or below the other groups under the same heading.")
_SMALL = mark("* Fewer than {count} people, or as few after weighting: only indicative.")
_WITHHELD = mark("– Withheld: it is of fewer than {count} people, or would give theirs away by subtraction.")
_LETTERS = mark(
    "The letters under a figure name the columns of its heading that it is significantly above, allowing for the "
    "sample design and for the many tests of a table."
)
_MARKS = np.array([Mark.NONE, Mark.HIGHER, Mark.LOWER, Mark.SMALL_BASE, Mark.WITHHELD], dtype=object)


def everyone() -> Label:
    """The head of the first column."""
    return Label("", tr("All"))


def key_to_marks() -> str:
    return " ".join([tr(_LETTERS), tr(_MARKED), tr(_SMALL, count=SMALL_BASE), tr(_WITHHELD, count=FEWEST_NAMED)])


def table_of(
    title: str,
    found: Comparison,
    rows: Sequence[Label],
    columns: Sequence[Label],
    units: Sequence[Unit] | None = None,
    note: str = "",
    every_base: bool = True,
    marked: str = "",
    letters: Letters | None = None,
    with_effective: bool = False,
) -> Table:
    """A comparison under its labels, after a column for everyone if that is known.

    Without `every_base`, rows of one heading whose bases differ are followed by the least of them.
    """
    first = 0 if np.isfinite(found.overall).any() or not columns else 1
    values = np.column_stack([found.overall, found.value])[:, first:]
    bases = np.column_stack([found.overall_base, found.base])[:, first:]
    effective = np.column_stack([found.overall_effective, found.effective])[:, first:]
    are_small = is_small(effective)
    sides = np.column_stack([np.zeros(len(values), int), found.notable * np.where(found.z > 0, 1, 2)])[:, first:]
    withheld = np.isnan(bases) & np.isnan(values) & np.isfinite(found.overall_base)[:, None]
    dashes = withheld | (found.is_private[:, None] & np.isnan(values) & (bases > 0))
    marks = _MARKS[np.where(are_small, 3, sides) * np.isfinite(values) + 4 * dashes].tolist()
    cells = [["", *row][first:] if any(row) else [] for row in letters.cells()] if letters else [[]] * len(rows)
    known = np.where(np.isnan(bases), -1, bases)
    repeats = (known[1:] == known[:-1]).all(axis=1).tolist()
    lines: list[Row] = []
    start = 0
    for place, (label, key, row) in enumerate(zip(rows, found.rows, values.tolist(), strict=True)):
        lines.append(Row(label, units[place] if units else Unit.SHARE, row, marks[place], key, letters=cells[place]))
        if place + 1 < len(rows):
            is_within = rows[place + 1].heading == label.heading
            # A whole table gives each item its base. Another waits until it changes.
            is_same = all(repeats[start : place + 1]) and (is_within or not letters)
            if is_same or (is_within and not every_base and (not units or units[place] is units[place + 1])):
                continue
        # A cell without a base shows no figure.
        block = bases[start : place + 1]
        least = np.where(block > 0, block, block.max(axis=0)).min(axis=0)
        if np.isfinite(least).any():
            name = tr(PEOPLE) if all(repeats[start:place]) else tr(AT_LEAST)
            is_slight = (least < SMALL_BASE) | (are_small[start : place + 1] & (block > 0)).any(axis=0)
            small = _MARKS[np.where(withheld[start : place + 1].any(axis=0), 4, 3 * is_slight)].tolist()
            sizes = effective[place].tolist() if with_effective else []
            lines.append(Row(Label(label.heading, name), Unit.PEOPLE, least.tolist(), small, effective=sizes))
        start = place + 1
    keys = [note]
    if (found.notable & (found.base >= SMALL_BASE)).any():
        keys.append(marked or tr(_MARKED))
    elif found.z.any() and not found.notable.any():
        keys.append(tr("No group differs clearly from the others."))
    if are_small.any():
        keys.append(tr(_SMALL, count=SMALL_BASE))
    if dashes.any():
        keys.append(tr(_WITHHELD, count=FEWEST_NAMED))
    names = ["", *map(letter, range(len(columns)))][first:] if letters and columns else []
    return Table(title, [everyone(), *columns][first:], lines, " ".join(filter(None, keys)), names)
