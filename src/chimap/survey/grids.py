"""Grids of objects by attributes, whatever their layout: how they are built, turned round, and read as boxes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from chimap.lexicon import is_non_answer, is_none_of_these, plain
from chimap.lexicon.vocabulary import words
from chimap.survey.cells import Cells, Mask
from chimap.survey.coding import Coder, ticks, was_shown
from chimap.survey.precedents import Precedents
from chimap.survey.sheet import Column
from chimap.variables import WRITE_IN, Grid, Key, Kind, Question


def of_ticks(like: Question, objects: Sequence[str], attributes: Sequence[str]) -> Question:
    """A question's columns as a grid of ticks. "None of these" is neither an object nor an attribute."""
    names = dict.fromkeys((*objects, *attributes))
    silent = [name for name in names if name == WRITE_IN or is_none_of_these(name) or _says_unknown(name)]
    return replace(like, kind=Kind.GRID, items=tuple(objects), options=tuple(attributes), non_answers=tuple(silent))


def _says_unknown(name: str) -> bool:
    return is_non_answer(name) or bool(words("grids.unknown").match(plain(name)))


def of_ratings(like: Question, objects: Sequence[str], attributes: Sequence[str]) -> Question:
    """A question's columns as a grid of ratings, with an item for each object and attribute."""
    items = tuple(str(Key("", name, attribute)) for name in objects for attribute in attributes)
    return replace(like, items=items, objects=tuple(objects), attributes=tuple(attributes))


def swapped(grid: Question) -> Question:
    """The same grid, with its objects as the attributes."""
    objects, attributes = grid.sides
    order = [place for start in range(len(attributes)) for place in range(start, len(grid.columns), len(attributes))]
    columns = grid.columns if grid.joins_boxes else tuple(grid.columns[place] for place in order)
    if grid.kind is not Kind.GRID:
        labels = tuple(grid.item_labels[place] for place in order if grid.item_labels)
        return of_ratings(replace(grid, columns=columns, item_labels=labels), attributes, objects)
    return replace(
        grid,
        columns=columns,
        items=attributes,
        options=objects,
        item_labels=tuple(dict(grid.option_labels).get(option, option) for option in attributes),
        option_labels=tuple(pair for pair in zip(objects, grid.item_labels, strict=False) if pair[0] != pair[1]),
        lists_items=grid.joins_boxes and not grid.lists_items,
    )


def as_one_list(grid: Question) -> Question:
    """A grid as one long list of boxes."""
    recode = () if grid.joins_boxes else grid.recode
    boxes = grid.variables
    return replace(grid, kind=Kind.MULTIPLE, items=boxes, options=boxes, non_answers=(), separator="", recode=recode)


def in_each_cell(grid: Question) -> Question:
    """The list that each column of a grid holds, if its cells join the boxes."""
    listed = grid.items if grid.lists_items else grid.options
    return replace(grid, kind=Kind.MULTIPLE, items=(), options=listed, non_answers=(), write_ins=WRITE_IN in listed)


def box_columns(grid: Question, columns: Sequence[Column]) -> list[Column]:
    """A column for each box, from cells that name the boxes. Where a cell names just one, a blank is no reply."""
    listing = in_each_cell(grid)
    coder, unticked = Coder(listing), None if grid.separator else "0"

    def box(column: Column, named: list[list[str]], name: str) -> Column:
        marks = pa.array(["1" if name in some else unticked if some else None for some in named], pa.large_string())
        return Column(column.number, column.header, column.cells.renamed(marks), rule=column.rule, absent=column.absent)

    if grid.mentions > 1:
        lists = (columns[start : start + grid.mentions] for start in range(0, len(columns), grid.mentions))
        boxes = [_mentioned(listing, mentions) for mentions in lists]
    else:
        cells = ((column, list(map(coder.names, column.answers))) for column in columns)
        boxes = [[box(column, named, name) for name in listing.options] for column, named in cells]
    return [column for row in (zip(*boxes, strict=True) if grid.lists_items else boxes) for column in row]


def _mentioned(listing: Question, mentions: Sequence[Column]) -> list[Column]:
    """A box for each option. Where "None" is on offer, whoever mentioned nothing gave no reply."""
    first, ticked = mentions[0], ticks(listing, mentions)
    shown, has_none = was_shown(first), any(map(is_none_of_these, listing.options))
    unticked = np.where(shown & has_none, 0, -1)
    cells = (np.where(ticked[name] & shown, 1, unticked).astype(np.int8) for name in listing.options)
    marks = pa.array(["0", "1"], pa.large_string())
    return [
        Column(first.number, first.header, Cells(codes, marks).take(slice(None)), rule=first.rule, absent=first.absent)
        for codes in cells
    ]


def namesakes(objects: Sequence[str], options: Sequence[str]) -> dict[str, str]:
    """The option of another question that names each object, where one does."""
    spelt = {plain(option): option for option in options}
    return {name: spelt[plain(name)] for name in objects if plain(name) in spelt}


def with_blanks_unticked(grid: Grid, precedents: Precedents) -> Grid:
    """Where some write a "no" and others leave the box empty, as typists do, the blanks beside ticks alone are noes."""
    keys, (objects, attributes) = grid.question.keys, grid.question.sides
    shape = len(objects), len(attributes), -1
    ticks, shown = (np.reshape([boxes[key] for key in keys], shape) for boxes in (grid.ticks, grid.shown))
    has_blanks = shown.any(axis=1, keepdims=True) & ~shown.all(axis=1, keepdims=True)
    only_ticks = has_blanks & ~(shown & ~ticks).any(axis=1, keepdims=True)
    # If most who have blanks also have a "no", they were shown only some of the boxes.
    if precedents.decide(("partly shown", grid.question.name), 2 * only_ticks.sum() <= has_blanks.sum()):
        return grid
    return replace(grid, shown=dict(zip(keys, (shown | only_ticks).reshape(len(keys), -1), strict=True)))


def among_those_who_know(grid: Grid, awareness: pd.DataFrame) -> Grid:
    """Without, for each object, those whom `awareness` shows not to know it, or who tick only "Don't know" for it."""
    question, ticks, shown = grid.question, dict(grid.ticks), dict(grid.shown)
    boxes = namesakes(question.items, list(awareness.columns))
    unsure = [o for o in question.options if o in question.non_answers and _says_unknown(o) and not is_none_of_these(o)]

    def ticked(name: str, options: Sequence[str]) -> Mask:
        return np.any([grid.ticks[Key(question.name, name, option)] for option in options], axis=0)

    real = [option for option in question.options if option not in unsure]
    for name in (name for name in question.items if name not in question.non_answers):
        aware = awareness[boxes[name]].to_numpy(bool) if name in boxes else np.True_
        sure = ~ticked(name, unsure) | ticked(name, real)
        for option in question.options:
            key, base = Key(question.name, name, option), aware if option in unsure else aware & sure
            ticks[key], shown[key] = ticks[key] & base, shown[key] & base
    return replace(grid, ticks=ticks, shown=shown)
