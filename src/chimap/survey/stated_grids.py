"""What is settled of a grid after detection: the questions that the user joins into one, its sides, and its base."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from chimap.errors import ChimapError, listing
from chimap.survey import grids
from chimap.survey.detect.grids import grid_of, own_words, repeats, shape, with_objects_first
from chimap.survey.detect.naming import add_labels, questionnaire_of
from chimap.survey.overrides import find_column
from chimap.survey.routing import Routing
from chimap.survey.sheet import Column, Sheet
from chimap.survey.typed_answers import variable_of
from chimap.variables import Grid, Key, Kind, Question

# A list led to a grid if, of those who did not name a brand in it, this many would have ticked it and hardly any did.
_FEWEST_UNAWARE, _HARDLY_ANY = 20, 0.05


def with_stated_grids(
    questions: Sequence[Question], joined: Sequence[Sequence[str]], swap: Sequence[str], columns: Sequence[Column]
) -> list[Question]:
    """The questions with each list of `joined` as one grid, under the first one's name; and some grids turned round."""
    questions = list(questions)
    for names in joined:
        parts = list(dict.fromkeys(part for name in names for part in _named("grids", name, questions, columns)))
        if len(parts) < 2:
            raise ChimapError(f"grids: name a question for each object or each attribute, not only {listing(names)}.")
        if odd := [p.name for p in parts if not shape(p) or shape(p) != shape(parts[0]) or not repeats(p, parts[0])]:
            raise ChimapError(
                f"grids: {listing(odd)} cannot be in a grid with {parts[0].name!r}. Join tick lists or single "
                "questions that have the same answers, or batteries that have the same items and steps."
            )
        wording, own = own_words(parts)
        own = own if len(set(own) - {""}) == len(parts) else [part.label for part in parts]
        others = [question for question in questions if question not in parts]
        grid = replace(with_objects_first(grid_of(parts, wording, own, columns), others), name=parts[0].name)
        grid = add_labels([grid], columns, questionnaire_of(questions))[0]
        questions = sorted([*others, replace(grid, reason="as stated")], key=lambda question: question.columns)
    for grid in dict.fromkeys(found for name in swap for found in _named("swap", name, questions, columns)):
        if not grid.has_objects:
            known = listing(question.name for question in questions if question.has_objects) or "none"
            raise ChimapError(f"swap: {grid.name!r} is no grid of objects by attributes. The grids are: {known}.")
        questions[questions.index(grid)] = grids.swapped(grid)
    return questions


def _named(setting: str, name: str, questions: Sequence[Question], columns: Sequence[Column]) -> list[Question]:
    """The question with this name or column, or those in a range of columns."""
    if found := [question for question in questions if question.name == name]:
        return found
    if (ends := re.fullmatch(r"(\d{1,6})-(\d{1,6})", name)) and all(column.header != name for column in columns):
        return [q for q in questions if q.kind is not Kind.IGNORED and int(ends[1]) <= q.columns[0] <= int(ends[2])]
    column = find_column(setting, name, columns)
    return [question for question in questions if column and column.number in question.columns]


def with_awareness(questions: Sequence[Question], sheet: Sheet) -> list[Question]:
    """Give each grid of ticks the list that says who knows its objects, and check one that is stated."""
    routing, lists = Routing(questions, sheet.columns), {q.name: q for q in questions if q.kind is Kind.MULTIPLE}
    found = []
    for question in questions:
        if question.known and question.kind is Kind.GRID:
            source = lists.get(question.known)
            if source is None or not grids.namesakes(question.items, source.options):
                raise ChimapError(
                    f"questions.{question.name}.known must name a multiple question whose options are the grid's "
                    f"items ({listing(question.items, 3)}), not {question.known!r}."
                )
        elif question.known is None and question.kind is Kind.GRID:
            leading = _leading_lists(question, list(lists.values()), routing)
            question = replace(question, known=max(leading, default=(0, None))[1])
        found.append(question)
    return found


def _leading_lists(question: Question, lists: Sequence[Question], routing: Routing) -> Iterator[tuple[float, str]]:
    """The earlier lists without which nobody ticks an object, and how many ticks each explains away."""
    named = [(other, grids.namesakes(question.items, other.options)) for other in lists]
    for other, boxes in named:
        if other.columns > question.columns or 2 * len(boxes) <= len(question.items):
            continue
        grid, aware, expected, seen = variable_of(question, routing), routing.boxes(other), 0.0, 0
        assert isinstance(grid, Grid)
        for name in (name for name in boxes if name not in question.non_answers):
            keys = [Key(question.name, name, option) for option in question.valid_options]
            shown, ticked = (np.any([part[key] for key in keys], axis=0) for part in (grid.shown, grid.ticks))
            knows = aware[boxes[name]].to_numpy(bool)
            expected += (shown & ~knows).sum() * (ticked & knows).sum() / max((shown & knows).sum(), 1)
            seen += int((ticked & ~knows).sum())
        if expected >= _FEWEST_UNAWARE and seen <= _HARDLY_ANY * expected:
            yield expected, other.name
