"""Columns that a program made, known by their values: random orders, saved scores and the totals of ratings."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from chimap.lexicon.vocabulary import words
from chimap.survey import coding
from chimap.survey.cells import Floats, look_up
from chimap.survey.detect import cues
from chimap.survey.detect.design import MOST_CELLS
from chimap.survey.sheet import Column
from chimap.variables.question import Kind, Question

EVEN_WITHIN = 4
"""Counts that were drawn at random lie within so many standard deviations of their mean."""
MOST_SUMMED = 30
"""The most neighbouring ratings that a total is looked for in."""
FEWEST_TOTALS = 4
"""With fewer different values, a column may equal a sum by chance."""
FEWEST_DRAWN_FROM = 5
_ROWS_READ, _FIRST_ROWS = 60, 3
_ROUNDING = 0.0051  # a mean may be stored with two decimals
# The names under which SPSS saves clusters, and scores.
_SAVED_CLUSTER = re.compile(r"(?:QCL|TSC|CLU\d+)_\d+")
_SAVED_SCORE = re.compile(r"(?:(?:FAC|Dis)\d+|PRE|RES|ZRE|ZPR|MAH|COO)_\d+")


def is_display_order(question: Question, columns: Sequence[Column]) -> bool:
    """Whether it is named as the order of a numbered question, and its answers are as even as a random draw's."""
    name = cues.words_of(question.name)
    if " " in question.name or not (words("roles.order").search(name) and re.search(r"\d", name)):
        return False
    if "?" in question.wording and not words("roles.order").match(cues.words_of(question.wording)):
        return False  # "How do you order?"
    column = columns[question.columns[0] - 1]
    counts = column.cells.counts[column.valid & (column.cells.counts > 0)]
    return len(counts) > 1 and bool(np.abs(counts - counts.mean()).max() < EVEN_WITHIN * np.sqrt(counts.mean()))


def is_random_draw(question: Question, columns: Sequence[Column]) -> bool:
    """Whether a list records which items each person got: about as many for all, and each leads to its question."""
    if question.kind is not Kind.MULTIPLE or len(question.options) < FEWEST_DRAWN_FROM:
        return False
    ticks = coding.ticked(question, [columns[number - 1] for number in question.columns])
    boxes = np.array([rows for rows in ticks.values() if rows.any()])
    sizes = boxes.sum(axis=0)[boxes.any(axis=0)] if len(boxes) else np.zeros(1)
    if sizes.min() < 2 or np.ptp(sizes) > 1:
        return False
    asked = {coding.was_shown(column).tobytes() for column in columns if column.number not in question.columns}
    return all(box.tobytes() in asked for box in boxes if not box.all())


def computed_scores(questions: Sequence[Question], columns: Sequence[Column]) -> Iterator[str]:
    """The questions that hold what SPSS saved of an analysis, or the sum or mean of neighbouring ratings."""
    quantities = []
    for question in questions:
        column = columns[question.columns[0] - 1]
        is_score = _SAVED_SCORE.fullmatch(column.header) and np.nansum(column.numbers % 1)
        if is_score or _SAVED_CLUSTER.fullmatch(column.header):
            yield question.name
        elif Kind.NUMBER in (question.kind, question.alternative) and "?" not in question.wording:
            quantities += [(question.name, column)] * (len(question.columns) == 1)
    ratings = [columns[number - 1] for q in questions if q.kind is Kind.SCALE for number in q.columns]
    if quantities and len(ratings) > 1:
        totals = _totals(np.column_stack([_some_numbers(column) for column in ratings]))
        yield from (name for name, column in quantities if _is_among(_some_numbers(column), totals))


def _some_numbers(column: Column) -> Floats:
    codes = column.cells.codes[:: max(len(column.cells.codes) // _ROWS_READ, 1)]
    return look_up(np.where(column.valid, column.numbers, np.nan), codes, np.nan)


def _totals(ratings: Floats) -> Floats:
    """A column for the sum, and one for the mean, of each stretch of ratings."""
    sums, given = (
        np.pad(values, ((0, 0), (1, 0))).cumsum(axis=1, dtype=np.float32)
        for values in (np.nan_to_num(ratings), np.isfinite(ratings))
    )
    found = []
    for size in range(2, min(MOST_SUMMED, ratings.shape[1]) + 1):
        total = sums[:, size:] - sums[:, :-size]
        found += [total, total / np.maximum(given[:, size:] - given[:, :-size], 1)]
    return np.hstack(found)


def _is_among(values: Floats, totals: Floats) -> bool:
    rows = np.flatnonzero(np.isfinite(values))
    if len(set(values[rows])) < FEWEST_TOTALS:
        return False
    first = rows[:_FIRST_ROWS]
    likely = totals[:, (np.abs(totals[first] - values[first, None]) < _ROUNDING).all(axis=0)]
    equal = np.abs(likely[rows] - values[rows, None]) < _ROUNDING
    # Mostly zeros would equal any other run of zeros.
    return any(len(set(values[rows][same])) >= FEWEST_TOTALS for same in equal.T[equal.mean(axis=0) > MOST_CELLS])
