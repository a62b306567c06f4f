"""Columns that hold the same answers in two languages. Their words show it, or groups who never answer alike."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chimap.lexicon import is_yes, is_yes_or_no
from chimap.lexicon.steps import has_translated_steps
from chimap.survey.cells import Codes, Mask, look_up
from chimap.survey.detect.design import MOST_CELLS
from chimap.survey.sheet import Column
from chimap.variables.question import Kind, Question

FEWEST_SPEAKERS = 10
"""Fewer people may differ from all the others by chance."""
FEWEST_SPLIT = 3
"""So many columns, and most of the file's, must part the same people. Two may be a district and its schools."""
_ROWS_READ, _PAIRS_TRIED = 3_000, 6
_FEWEST_ANSWERS = 3  # two in each language, of which "No" may be in both


def in_two_languages(questions: Sequence[Question], columns: Sequence[Column]) -> set[str]:
    """The closed questions whose options are worded in one way for some people, and another for the rest."""
    closed = (q for q in questions if q.kind in (Kind.SINGLE, Kind.SCALE) or (q.separator and q.kind is Kind.MULTIPLE))
    worded = [(q, c) for q in closed for number in q.columns if _has_words(c := columns[number - 1])]
    found = {q.name for q, _ in worded if q.kind is Kind.SINGLE and has_translated_steps(q.valid_options)}
    speakers = next(filter(None, (_by_their_yes(question, column) for question, column in worded)), None)
    answers = [(question.name, _answers(question, column)) for question, column in worded]
    if speakers and (split := {name for name, codes in answers if _is_split(codes, *speakers)}):
        return found | split
    # A yes and a no that were merged tell nothing.
    answers = [
        each for each, (q, _) in zip(answers, worded, strict=True) if not all(map(is_yes_or_no, q.valid_options))
    ]
    for (_, first), (_, second) in list(pairwise(answers))[:: max(len(answers) // _PAIRS_TRIED, 1)]:
        group = _linked(first, second)
        rest = (first >= 0) & (second >= 0) & ~group
        if min(group.sum(), rest.sum()) < FEWEST_SPEAKERS:
            continue
        parted = [name for name, codes in answers if _is_split(codes, group, rest)]
        if len(parted) >= FEWEST_SPLIT and 2 * len(parted) > len(answers):
            return found.union(parted)
    return found


def _by_their_yes(question: Question, column: Column) -> tuple[Mask, Mask] | None:
    """Those who wrote one word for yes, and those who wrote another. No other sign of two languages is needed."""
    for word, yes in question.recode:
        if is_yes(word) and min(column.tally[word], column.tally[yes]) >= FEWEST_SPEAKERS:
            return _some(column.holds(yes.__eq__)), _some(column.holds(word.__eq__))
    return None


def _some(rows: NDArray[Any]) -> NDArray[Any]:
    return rows[:: max(len(rows) // _ROWS_READ, 1)]


def _has_words(column: Column) -> bool:
    return not column.labels and column.cells.is_text and np.isnan(column.numbers).sum() >= _FEWEST_ANSWERS


def _answers(question: Question, column: Column) -> Codes:
    """Some rows' answers as numbers, after the user's merges. A non-answer is often the same in both languages."""
    recode, numbers = dict(question.recode), dict.fromkeys(("", *question.non_answers), -1)
    table = [numbers.setdefault(recode.get(answer) or answer, len(numbers)) for answer in column.answers]
    return look_up(np.array(table), _some(column.cells.codes), -1)


def _linked(first: Codes, second: Codes) -> Mask:
    """Those who gave the commonest answer, and all whom shared answers to two questions link to them."""
    both = (first >= 0) & (second >= 0)
    group = both & (first == np.bincount(first[both], minlength=1).argmax())
    while True:
        wider = both & (np.isin(first, first[group]) | np.isin(second, second[group]))
        if wider.sum() == group.sum():
            return group
        group = wider


def _is_split(codes: Codes, group: Mask, rest: Mask) -> bool:
    """Whether each side has several answers, and mostly its own: "No" may be in both."""
    ours, theirs = (set(codes[rows].tolist()) - {-1} for rows in (group, rest))
    return min(len(ours - theirs), len(theirs - ours)) > 1 and len(ours ^ theirs) >= MOST_CELLS * len(ours | theirs)
