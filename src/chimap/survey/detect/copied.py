"""Answers that were given once for a group and copied to each of its members, as a teacher's are to every pupil."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from chimap.algebra.arrays import Booleans, Integers
from chimap.lexicon.vocabulary import words
from chimap.survey.detect import cues
from chimap.survey.detect.design import FEWEST_UNITS
from chimap.survey.detect.parts import ROWS_FOR_AN_ANSWER, follows_from
from chimap.survey.sheet import Column
from chimap.variables.question import Kind, Question, Role

FEWEST_COPIED = 10
"""Fewer ratings than this may all follow from a column because they are its recodes."""
FEWEST_GROUPS, _ROWS_TRIED = 10, 200


def with_copies_marked(questions: Sequence[Question], columns: Sequence[Column]) -> tuple[list[Question], int | None]:
    """The questions with their roles, and the number of the groups' column if they can serve as sampling units."""
    if (grouping := _grouping(questions, columns)) is None:
        return list(questions), None
    group = columns[grouping.columns[0] - 1]
    doubt = (
        f"Everyone with the same {group.header!r} has the same answer, so it seems to be the group's. "
        "To map it, analyse a file with one row for each group."
    )

    def is_copied(question: Question) -> bool:
        held = [columns[number - 1] for number in question.columns]
        # A group's place is that of its members too.
        is_place = question.role is Role.DEMOGRAPHIC and cues.says(words("roles.place"), held[0])
        if question is grouping or question.kind is Kind.IGNORED or is_place:
            return False
        # A blank counts as an answer, since it may be all that a tick box has beside its tick.
        follows = [follows_from(c.cells.codes.astype(np.intp) + 1, group.cells.codes) for c in held if c.tally]
        return 2 * sum(follows) > len(follows)

    marked = [replace(q, role=Role.COPIED, doubt=q.doubt or doubt) if is_copied(q) else q for q in questions]
    is_unit = grouping.role is not Role.DEMOGRAPHIC and group.filled.all() and len(group.tally) >= FEWEST_UNITS
    return marked, group.number if is_unit else None


def _grouping(questions: Sequence[Question], columns: Sequence[Column]) -> Question | None:
    """The question that many ratings follow from. Of several, the fullest; and a name before a group's average."""
    rated = [columns[number - 1].cells.codes for q in questions if q.kind is Kind.SCALE for number in q.columns]
    if len(rated) < FEWEST_COPIED:
        return None
    ratings, size, ranks = np.array(rated), len(rated[0]), {}
    for place, question in enumerate(questions):
        cells = columns[question.columns[0] - 1].cells
        if len(question.columns) > 1 or not FEWEST_GROUPS <= len(cells.distinct) <= size / ROWS_FOR_AN_ANSWER:
            continue
        if 2 * (filled := np.count_nonzero(cells.codes >= 0)) > size:
            count = sum(follows_from(rating, cells.codes) for rating in ratings[_agree(ratings, cells.codes)])
            if count >= FEWEST_COPIED:
                ranks[place] = filled, count, question.kind is not Kind.NUMBER
    return questions[max(ranks, key=ranks.__getitem__)] if ranks else None


def _agree(ratings: Integers, groups: Integers) -> Booleans:
    """Which ratings are, in some rows, those of the last of their group. It rules out most at little cost."""
    last = np.zeros(groups.max() + 2, dtype=np.intp)
    last[groups] = np.arange(len(groups))
    rows = np.flatnonzero(groups >= 0)[:: len(groups) // _ROWS_TRIED + 1]
    return (ratings[:, rows] == ratings[:, last[groups[rows]]]).all(axis=1)
