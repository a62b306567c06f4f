"""The questions of a long file's rows, as questions about each object."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from chimap.algebra.arrays import Booleans
from chimap.lexicon import is_non_answer
from chimap.lexicon.unique import distinct
from chimap.survey import grids
from chimap.survey.detect import cues
from chimap.survey.detect.boxes import is_box
from chimap.survey.detect.columns import read_values
from chimap.survey.detect.long_form import FEWEST_ATTRIBUTES, LongForm
from chimap.survey.sheet import Column, Sheet
from chimap.variables import WRITE_IN, Kind, Question, Role

FEWEST_STEPS = 5
SAME_RANGE = 2.5
"""Numbers are on one scale if none reaches more than so many times as far as the usual one, or as much less."""


def by_object(
    questions: Sequence[Question], long: Sheet, form: LongForm, objects: Sequence[str], numbers: Mapping[int, list[int]]
) -> list[Question]:
    """`numbers` holds, for each column of the long sheet, its folded column for each object."""
    found, read = [], [_as_rating(_unless_order(q, long, form)) for q in questions if q.kind is not Kind.IGNORED]
    for question in (*_gathered(read, long, form.object), *(q for q in questions if q.kind is Kind.IGNORED)):
        spread = [tuple(numbers[number][place] for number in question.columns) for place in range(len(objects))]
        whole = replace(question, columns=sum(spread, ()), item_labels=(), option_labels=())
        whole = replace(whole, reason=f"{question.reason}, for each {form.object.header!r}")
        is_alone = len(question.columns) == 1
        if question.kind is Kind.IGNORED:
            found.append(replace(whole, items=()))
        elif question.is_battery:
            found.append(grids.of_ratings(whole, objects, question.items))
        elif question.is_spread and all(question.items):
            found.append(grids.of_ticks(whole, objects, question.items))
        elif is_alone and is_box(long.columns[question.columns[0] - 1]):
            found.append(replace(whole, kind=Kind.MULTIPLE, items=tuple(objects), options=tuple(objects)))
        elif is_alone and question.kind in (Kind.SINGLE, Kind.MULTIPLE):
            found.append(grids.of_ticks(whole, objects, [*question.options, *[WRITE_IN] * question.write_ins]))
        elif is_alone and question.kind is not Kind.RANKING:
            found.append(replace(whole, items=tuple(objects)))
        else:
            found += (
                replace(question, name=f"{question.name} [{name}]", wording=f"{name}: {question.wording}", columns=own)
                for name, own in zip(objects, spread, strict=True)
            )
    return found


def _as_rating(question: Question) -> Question:
    """The numbers from 1 up, given to each product in turn, are a rating of it."""
    steps = question.valid_options
    is_counted = len(steps) >= FEWEST_STEPS and steps == tuple(map(str, range(1, len(steps) + 1)))
    if question.kind is not Kind.SINGLE or not is_counted:
        return question
    return replace(question, kind=Kind.SCALE, reason=f"numbers from 1 to {len(steps)}", doubt=None, alternative=None)


def _unless_order(question: Question, long: Sheet, form: LongForm) -> Question:
    """A column that counts each person's rows is the order in which the products were served."""
    column = long.columns[question.columns[0] - 1]
    if len(question.columns) > 1 or not column.filled.all():
        return question
    values = column.numbers[column.cells.codes]
    order = np.lexsort((values, form.respondents))
    places = np.arange(len(order)) - np.searchsorted(form.respondents[order], form.respondents[order])
    if np.array_equal(values[order], places + 1):
        return replace(question, role=Role.PARADATA, reason="each person's products in an order")
    return question


def _gathered(questions: Sequence[Question], long: Sheet, about: Column) -> Iterator[Question]:
    """Lone boxes that stand together are one list, and lone ratings on one scale are one battery."""

    def column(question: Question) -> Column:
        return long.columns[question.columns[0] - 1]

    def shape(question: Question) -> Hashable:
        if len(question.columns) > 1 or question.role is Role.PARADATA:
            return question.name
        if is_box(column(question)):
            return Kind.MULTIPLE
        if not column(question).labels and all(map(np.isfinite, _numbers(column(question), question))):
            return Kind.NUMBER
        return (Kind.SCALE, tuple(column(question).labels.values())) if question.kind is Kind.SCALE else question.name

    for key, members in groupby(questions, shape):
        run = list(members)
        if key is Kind.NUMBER:
            is_like = _on_one_scale([_numbers(column(question), question) for question in run])
            yield from (question for question, like in zip(run, is_like, strict=True) if not like)
            run = [question for question, like in zip(run, is_like, strict=True) if like]
        together = _together(key is Kind.MULTIPLE, list(map(column, run)), long, about)
        yield from [together] if together else run


def _on_one_scale(numbers: Sequence[list[float]]) -> Booleans:
    """The columns that reach about as far as most. If most end at one number, none goes beyond it."""
    tops, reach = np.array([max(some) for some in numbers]), np.array([np.ptp(some) or 1.0 for some in numbers])
    usual = np.median(tops)
    is_within = tops <= usual if 2 * np.count_nonzero(tops == usual) > len(tops) + 1 else True
    return is_within & (np.abs(np.log(reach / np.median(reach))) <= np.log(SAME_RANGE))


def _numbers(column: Column, question: Question) -> list[float]:
    """The distinct real answers as numbers; NaN for a word."""
    pairs = zip(column.answers, column.numbers, strict=True)
    return [number for answer, number in pairs if answer and answer not in question.non_answers] or [np.nan]


def _together(are_boxes: bool, columns: Sequence[Column], long: Sheet, about: Column) -> Question | None:
    if len(columns) < FEWEST_ATTRIBUTES:
        return None
    items = tuple(distinct([column.item or column.title.replace("_", " ") for column in columns]))
    numbers, each = tuple(column.number for column in columns), cues.words_of(about.header)
    if are_boxes:
        wording, reason = f"What is said of each {each}", f"{len(items)} tick boxes"
        silent = tuple(filter(is_non_answer, items))
        return Question("Attributes", numbers, Kind.MULTIPLE, wording, "", items, silent, items, reason=reason)
    base = Question("Ratings", numbers, Kind.SCALE, f"How each {each} is rated", items=items)
    question = read_values(base, columns, long)
    return question if question.kind in (Kind.SCALE, Kind.NUMBER) else None
