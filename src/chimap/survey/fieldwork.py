"""When the interviews were done."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from chimap.lexicon import plain
from chimap.lexicon.vocabulary import words
from chimap.survey.cells import Codes, Floats
from chimap.survey.dates import Order, days_by_file
from chimap.survey.sheet import Column
from chimap.variables import Kind, Question, Role

_ROWS_READ = 2_000
# In days. Beyond 40 years the dates are of births.
_LONGEST_FIELDWORK = 40 * 365


class Dated(NamedTuple):
    """The column that dates the interviews; some respondents' days since 1970, and their files; and whether day and
    month may be swapped.
    """

    question: Question
    days: Floats
    files: Codes
    is_unsure: bool


def find_dates(questions: Sequence[Question], columns: Sequence[Column], files: Codes) -> Dated | None:
    """From enough respondents of every file to tell when the survey was done."""
    by_file = (np.flatnonzero(files == file) for file in range(int(files.max(initial=0)) + 1))
    rows = np.concatenate([each[:: len(each) // _ROWS_READ + 1] for each in by_file])
    for question in questions:
        if question.kind is Kind.IGNORED and question.role is Role.METADATA and len(question.columns) == 1:
            column = columns[question.columns[0] - 1].take(rows)
            # One date for everyone is the file's own.
            if words("roles.file_date").search(plain(column.title)) or np.count_nonzero(column.cells.counts) < 2:
                continue
            # A bare number is a date only if its name says so.
            if column.cells.matches(r"\d[-/. ]\w+[-/. ,]+\d") or words("roles.date").search(plain(column.title)):
                days, orders = days_by_file(column, files[rows], ())
                known = np.isfinite(days)
                if known.mean() > 1 / 2 and np.ptp(days[known]) <= _LONGEST_FIELDWORK:
                    return Dated(question, days[known], files[rows][known], Order.UNSURE in orders)
    return None
