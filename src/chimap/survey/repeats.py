"""People who sent the form again and again."""

from collections.abc import Iterator, Sequence

import numpy as np

from chimap.survey.detect.roles import role_by_name
from chimap.survey.sheet import Column
from chimap.tables.limits import FEWEST_NAMED
from chimap.variables import Kind, Question, Role

OWN_BYTES = 30
"""Nobody types so long an answer just as another did."""
FEWEST_RETURNS = 5
"""An identifier that comes less often may only start again in each wave."""


def returning_people(questions: Sequence[Question], columns: Sequence[Column]) -> list[Column]:
    """The identifier that some have in many rows, if most rows have their own. One person's rows are a cluster."""
    marked = (columns[question.columns[0] - 1] for question in questions if question.role is Role.IDENTIFIER)
    # Times of interview rise from row to row too, and some coincide.
    identifiers = (column for column in marked if role_by_name(column.header) is Role.IDENTIFIER)
    return [
        column
        for column in identifiers
        if column.filled.all() and column.cells.counts.max() >= FEWEST_RETURNS and np.median(column.cells.counts) == 1
    ][:1]


def repeated_forms(questions: Sequence[Question], columns: Sequence[Column]) -> Iterator[str]:
    """A note on the most rows that share a long typed answer and all others, if they could pass for a group."""
    asked = [(q, columns[number - 1]) for q in questions if q.kind is not Kind.IGNORED for number in q.columns]
    most = np.empty(0, int)
    for column in (column for question, column in asked if question.kind is Kind.TEXT):
        cells = column.cells
        # In a file that was stacked or resampled, most answers come again.
        repeated = np.flatnonzero(cells.counts >= FEWEST_NAMED)
        for code in repeated if 2 * len(repeated) < len(cells.counts) else ():
            if cells.counts[code] > len(most) and len(str(cells.values[code]).encode()) >= OWN_BYTES:
                rows = np.flatnonzero(cells.codes == code)
                most = rows if all(np.ptp(other.cells.codes[rows]) == 0 for _, other in asked) else most
    if len(most):
        yield (
            f"{len(most):,} respondents, from number {most[0] + 1:,} on, give the same answers throughout, typed ones "
            "included. If one person sent them all, delete the copies: each is counted."
        )
