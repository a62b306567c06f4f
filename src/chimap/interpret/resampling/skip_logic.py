"""What the questionnaire forces on the answers: filters, exclusive ticks, fixed sums.

What the caller states is taken as it is. Only the rest is read from the columns' names and the answers' pattern.
"""

from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass, field
from functools import reduce
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from chimap.algebra.arrays import Booleans, Floats, ratio
from chimap.algebra.sparse_products import membership
from chimap.errors import ChimapError, listing, set_aside
from chimap.tables.answers import MISSING
from chimap.tables.coding import Coded
from chimap.tables.inputs import Data, is_given
from chimap.tables.layout import NUMBER, Columns
from chimap.tables.ticks import NOT_ASKED, tick_of

BLANKS = {MISSING, NOT_ASKED, f"({NOT_ASKED})"}
# A combination that nobody gave is a rule of the questionnaire if chance would have brought this many.
EXPECTED_IF_FREE = 8
EXPECTED_BEHIND_A_FILTER = 2

TickLists = Mapping[Any, Collection[Hashable]]


class Stated(NamedTuple):
    """Who was `asked` some questions, and the boxes of each multiple-response question, if the caller knows."""

    asked: Data = None
    tick_lists: TickLists | None = None


@dataclass(eq=False)
class Item:
    """A question, a tick box or a number.

    Parameters
    ----------
    name : its label
    members : every column of the table that codes it
    answers : the columns that are its answers, with their levels. A box has only its tick.
    asked : who could answer it
    family : the question that a box belongs to
    is_stated : whether the caller said who was asked
    """

    name: Hashable
    members: list[int]
    answers: dict[int, str]
    asked: Booleans
    is_box: bool = False
    is_number: bool = False
    family: Hashable = None
    is_stated: bool = False

    @property
    def column(self) -> int:
        return next(iter(self.answers))


@dataclass(eq=False)
class Questionnaire:
    """Items, the sets of them whose sum is constrained (with each one's part in it), and the pairs that never agree."""

    items: list[Item]
    sums: list[dict[Item, float]] = field(default_factory=list)
    exclusive: list[tuple[Item, Item]] = field(default_factory=list)


def read_questionnaire(table: Floats, coded: Coded, stated: Stated, ticks: bool) -> Questionnaire:
    """Find the rules behind a coded table. With `ticks`, boxes that name no question are taken to share one."""
    columns, items = coded.layout.columns, []
    families = _families(columns.names, stated.tick_lists)
    for place, name in enumerate(columns.names):
        members = np.flatnonzero(columns.variable == place).tolist()
        items.append(_item(table, name, members, {member: columns.keys[member][1] for member in members}))
        items[-1].family = families.get(name)
    if is_given(stated.asked):
        _apply_stated(items, coded.rows.frame(stated.asked, "asked"))
    items = _join_dummies(table, [item for item in items if item.answers])
    if any(len(item.answers) > 2 for item in items):
        _drop_filler_levels(table, columns, items)
    if not columns.is_number.all():
        _apply_gates(table, columns, items)
    sums = _constant_sums(table, [item for item in items if item.is_number or (item.is_box and not item.family)])
    summed = {item for members in sums for item in members}
    sums += _tick_lists(table, [item for item in items if item.is_box and item not in summed], ticks)
    return Questionnaire(items, sums, _never_agreeing(table, [item for item in items if not item.is_number]))


def _item(table: Floats, name: Hashable, members: list[int], levels: dict[int, str]) -> Item:
    everyone = np.ones(len(table), dtype=bool)
    if list(levels.values()) == [NUMBER]:
        return Item(name, members, levels, everyone, is_number=True)
    folded = {column: level.casefold() for column, level in levels.items() if table[:, column].any()}
    answers = {column: level for column, level in folded.items() if level not in BLANKS}
    tick = tick_of(answers.values())
    ticked = {column: level for column, level in answers.items() if tick in (level, None)}
    if len(answers) == 1:
        # A lone answer beside blanks is how many exports write a tick.
        return Item(name, members, ticked, everyone, is_box=True)
    return Item(name, members, ticked, table[:, list(answers)].sum(axis=1) > 0, is_box=tick is not None)


def _families(names: list[Hashable], tick_lists: TickLists | None) -> dict[Hashable, Hashable]:
    """The question of each box: as stated, or else from the names (question, option) and "question: option"."""
    if tick_lists is not None:
        return {box: question for question, boxes in tick_lists.items() for box in boxes}
    parts = {name: name.split(": ", 1) if isinstance(name, str) else name for name in names}
    return {name: part[0] for name, part in parts.items() if isinstance(part, list | tuple) and len(part) > 1}


def _apply_stated(items: list[Item], asked: pd.DataFrame) -> None:
    if odd := [name for name, column in asked.items() if not column.isin((True, False)).all()]:
        raise ChimapError(f"asked must be True or False for every respondent, but {listing(odd)} is not.")
    stated = {name: column.to_numpy(bool) for name, column in asked.items()}
    unused = dict.fromkeys(stated)
    for item in items:
        for name in {item.name, item.family} & stated.keys():
            item.asked, item.is_stated = item.asked & stated[name], True
            unused.pop(name, None)
    if unused:
        set_aside(f"{listing(unused)} in asked: the analysis has no such variable.")


def _join_dummies(table: Floats, items: list[Item]) -> list[Item]:
    """Boxes of which nobody ticked two are the answers of one question."""
    families: dict[Hashable, list[Item]] = {}
    for item in items:
        if item.is_box and item.family:
            families.setdefault(item.family, []).append(item)
    runs = [boxes for boxes in families.values() if len(boxes) > 1 and _ticks(table, boxes).sum(axis=1).max() <= 1]
    for is_loose, neighbours in groupby(items, lambda item: item.is_box and not item.family):
        if is_loose:
            runs += _exclusive_runs(table, list(neighbours))
    replaced: dict[Item, Item | None] = {}
    for run in runs:
        levels = {box.column: str(box.name[-1] if isinstance(box.name, tuple) else box.name) for box in run}
        joined = _item(table, run[0].family or run[0].name, [member for box in run for member in box.members], levels)
        joined.asked, joined.is_stated = joined.asked & run[0].asked, run[0].is_stated
        replaced |= dict.fromkeys(run) | {run[0]: joined}
    return [kept for item in items if (kept := replaced.get(item, item)) and kept.answers]


def _exclusive_runs(table: Floats, boxes: list[Item]) -> list[list[Item]]:
    runs: list[list[Item]] = []
    taken = np.ones(len(table))
    for box in boxes:
        if taken @ table[:, box.column]:
            runs.append([])
            taken = np.zeros(len(table))
        runs[-1].append(box)
        taken += table[:, box.column]

    def is_question(run: list[Item]) -> bool:
        counts = _ticks(table, run).sum(axis=0)
        expected = (counts.sum() ** 2 - counts @ counts) / 2 / len(table)
        return bool(expected >= EXPECTED_IF_FREE and (len(run) > 2 or counts.sum() == len(table)))

    return [run for run in runs if is_question(run)]


def _drop_filler_levels(table: Floats, columns: Columns, items: list[Item]) -> None:
    """A level that another question decides, while it leaves the others free, means "not asked" whatever its name."""
    counts = table.sum(axis=0)
    together = table.T @ table
    is_mixed = ((together > 0) & (together < counts[:, None])) | columns.is_number[:, None]
    decides = columns.sum_by_variable(is_mixed) == 0
    decides &= counts * (1 - counts / len(table)) >= EXPECTED_IF_FREE
    is_binary = columns.sum_by_variable(counts > 0) == 2
    for item in items:
        if len(item.answers) > 2 and not item.is_stated:
            answers, places = np.array(list(item.answers)), columns.variable[item.members]
            # A filter comes first, or else "never" in a filter would pass for "not asked".
            filters = (np.arange(len(decides)) < places.min()) | is_binary
            filters[places] = False
            filters &= decides[:, answers].sum(axis=1) == 1
            fillers = answers[decides[filters][:, answers].any(axis=0)]
            if 0 < len(fillers) <= len(answers) - 2:
                item.asked = item.asked & ~table[:, fillers].any(axis=1)


def _apply_gates(table: Floats, columns: Columns, items: list[Item]) -> None:
    """A box was not shown after an answer, a blank or an unticked box with which nobody ticked it."""
    boxes = [item for item in items if item.is_box]
    if not boxes:
        return
    is_gate = ~columns.is_number
    is_gate[[box.column for box in boxes]] = False
    owner = {member: item for item in items for member in item.members}
    questions = [item for item in items if not item.is_box and not item.asked.all()]
    owners = [owner.get(int(column)) for column in np.flatnonzero(is_gate)] + questions
    gates = np.column_stack([table[:, is_gate], *(~item.asked for item in questions)])
    asked = np.column_stack([box.asked for box in boxes])
    ticked = _ticks(table, boxes) * asked
    behind = gates.T @ asked
    expected = behind * ratio(ticked.sum(axis=0), asked.sum(axis=0), 0.0) * (gates.T @ ticked == 0)
    expected *= np.array([[gate is not box for box in boxes] for gate in owners], dtype=bool).reshape(expected.shape)
    # Two yes-or-no questions that always agree are a finding, not a filter.
    stands_alone = np.array([not box.family and table[:, box.members].any(axis=0).sum() > 1 for box in boxes])
    stands_alone &= [tick_of(box.answers.values()) is not None for box in boxes]
    expected *= ~(stands_alone & (asked.sum(axis=0) - behind == ticked.sum(axis=0)))
    closes = (expected >= EXPECTED_BEHIND_A_FILTER) & (expected >= EXPECTED_IF_FREE).any(axis=1, keepdims=True)
    for box, closed in zip(boxes, (gates @ closes).T, strict=True):
        box.asked = box.asked & ((closed == 0) | box.is_stated)


def _constant_sums(table: Floats, items: list[Item]) -> list[dict[Item, float]]:
    """Sets whose positive combination is the same for all: ranks, shares of 100, exactly k ticks."""
    items = [item for item in items if np.ptp(table[:, item.column]) > 0]
    if len(items) < 2:
        return []
    values = _ticks(table, items)
    spectrum, vectors = np.linalg.eigh(np.corrcoef(values.T))
    null = vectors[:, spectrum < 1e-10]
    if not null.size:
        return []
    projector = null @ null.T
    labels = connected_components(np.abs(projector) > 1e-7)[1]
    sums = []
    for label in np.unique(labels):
        places = np.flatnonzero(labels == label)
        block = projector[np.ix_(places, places)]
        if np.isclose(block.trace(), 1) and (block > 0).all():
            parts = block[0] / values[:, places].std(axis=0)
            sums.append({items[place]: float(part) for place, part in zip(places, parts, strict=True)})
    return sums


def _tick_lists(table: Floats, boxes: list[Item], ticks: bool) -> list[dict[Item, float]]:
    """The boxes of one question. Whoever ticked none may not have seen it, and the number of ticks may be bounded."""
    lists: dict[Hashable, list[Item]] = {}
    for box in boxes:
        lists.setdefault(box.family or box.asked.tobytes(), []).append(box)
    sums = []
    for members in lists.values():
        if len(members) < 2 or not (members[0].family or (ticks and len(members) > 3) or _is_bounded(table, members)):
            continue
        ticked = _ticks(table, members)
        counts = ticked.sum(axis=1)
        # "None of these" is a filter on the other boxes.
        expected = ticked.sum(axis=0) * (counts > 0).mean()
        is_alone = ((counts - 1) @ ticked == 0) & (expected >= EXPECTED_BEHIND_A_FILTER)
        ticked_others = ticked[:, ~is_alone].any(axis=1)
        for box, alone in zip(members, is_alone, strict=True):
            box.asked = box.asked & (counts > 0 if alone else ticked_others)
        sums.append({box: 1.0 for box, alone in zip(members, is_alone, strict=True) if not alone})
    return [members for members in sums if len(members) > 1]


def _is_bounded(table: Floats, boxes: list[Item]) -> bool:
    """Whether independent boxes would have given fewer or more ticks than anyone did."""
    return sum(unseen_totals(_ticks(table, boxes)[boxes[0].asked])) >= EXPECTED_IF_FREE


def unseen_totals(ticked: Floats) -> tuple[float, float]:
    """How many respondents would have ticked fewer boxes than anyone did, and more, were the boxes independent."""
    if not len(ticked):
        return 0.0, 0.0
    counts = ticked.sum(axis=1).astype(int)
    chances = reduce(np.convolve, ([1 - share, share] for share in ticked.mean(axis=0)), np.ones(1))
    return float(chances[: counts.min()].sum() * len(ticked)), float(chances[counts.max() + 1 :].sum() * len(ticked))


def _never_agreeing(table: Floats, items: list[Item]) -> list[tuple[Item, Item]]:
    """Boxes never ticked together, and questions never given the same answer, such as first and second choices."""
    if len(items) < 2:
        return []
    owner = np.repeat(np.arange(len(items)), [len(item.answers) for item in items])
    levels = [NUMBER if item.is_box else level for item in items for level in item.answers.values()]
    codes = np.unique(levels, return_inverse=True)[1]
    asked = np.column_stack([item.asked for item in items]).astype(float)[:, owner]
    chosen = table[:, [column for item in items for column in item.answers]] * asked
    among_both, to_items = chosen.T @ asked, membership(owner, None, len(items))
    agreed, expected = (
        to_items @ (pairs * (codes[:, None] == codes)) @ to_items.T
        for pairs in (chosen.T @ chosen, ratio(among_both * among_both.T, asked.T @ asked, 0.0))
    )
    pairs = np.argwhere(np.triu((agreed == 0) & (expected >= EXPECTED_IF_FREE), 1))
    return [(items[first], items[second]) for first, second in pairs]


def _ticks(table: Floats, items: list[Item]) -> Floats:
    return table[:, [item.column for item in items]]
