"""When the interviews were done, and the signs that a survey has waves of which the user has not said."""

import shlex
from typing import NamedTuple

import numpy as np

from chimap.errors import Note, Topic, listing
from chimap.lexicon import plain
from chimap.lexicon.vocabulary import words
from chimap.survey.dates import Order, days_by_file
from chimap.survey.periods import FEWEST_IN_A_WAVE, MOST_WAVES, rounds_in, spans_of
from chimap.survey.sheet import Codes, Floats
from chimap.survey.survey import Survey
from chimap.survey.waves.files import Days, are_successive, with_translations
from chimap.variables import Kind, Question, Role

_ROWS_READ = 2_000
# In days. Fieldwork that never pauses is a tracker if it lasts a year; beyond 40 years the dates are of births.
_TRACKER, _LONGEST_FIELDWORK = 365, 40 * 365
# Rounds that start closer together than this may be one wave and its reminder.
_LEAST_APART = 80


class Dated(NamedTuple):
    """The column that dates the interviews; some respondents' days since 1970, and their files; and whether day and
    month may be swapped.
    """

    question: Question
    days: Floats
    files: Codes
    is_unsure: bool


def interview_days(survey: Survey) -> Dated | None:
    """From enough respondents of every file to tell when the survey was done."""
    files = survey.samples.cat.codes.to_numpy(np.intp)
    by_file = (np.flatnonzero(files == file) for file in range(len(survey.sample_names)))
    rows = np.concatenate([each[:: len(each) // _ROWS_READ + 1] for each in by_file])
    for question in survey.select(Kind.IGNORED):
        if question.role is Role.METADATA and len(question.columns) == 1:
            column = survey.columns_of(question)[0].take(rows)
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


def fieldwork_by_file(survey: Survey, dated: Dated | None) -> list[Days]:
    """When nearly all of each file's interviews were done; nothing unless every file is dated."""
    days = [dated.days[dated.files == file] for file in range(len(survey.sample_names))] if dated else []
    if not all(map(len, days)):
        return []
    return [(float(a), float(b)) for a, b in (np.quantile(part, [0.02, 0.98], method="nearest") for part in days)]


def unstated_waves(survey: Survey) -> list[Note]:
    """A note that names the option to give, if a survey plainly has waves."""
    if survey.wave:
        return []
    found = _named_column(survey) or _dates_or_files(survey)
    return [Note(f"{found[0]} To compare them, add --wave {shlex.quote(found[1])}.", Topic.WAVES)] if found else []


def _named_column(survey: Survey) -> tuple[str, str] | None:
    for question in (question for question in survey.questions if len(question.columns) == 1):
        (column,) = survey.columns_of(question)
        names = [plain(name.replace("_", " ")) for name in (column.header, column.title)]
        # A year of study is no wave, though a column of calendar years is.
        is_year = any(map(words("roles.year").fullmatch, names)) and all(
            len(a) == 4 and a.isdecimal() for a in column.tally
        )
        if is_year or any(map(words("roles.wave").fullmatch, names)):
            waves = [answer for answer, size in column.tally.items() if size >= FEWEST_IN_A_WAVE]
            if len(waves) > 1 and len(column.tally) <= MOST_WAVES:
                return f"{question.name!r} seems to hold {len(waves)} waves.", question.name
    return None


def _dates_or_files(survey: Survey) -> tuple[str, str] | None:
    dated = interview_days(survey)
    if len(survey.sample_names) > 1:
        fieldwork = fieldwork_by_file(survey, dated)
        waves = with_translations(survey.file_languages, fieldwork)
        names = [plain(survey.sample_names[wave[0]].replace("_", " ")) for wave in waves]
        are_named = len(names) > 1 and all(map(words("roles.wave_file").search, names))
        if are_named or are_successive([fieldwork[wave[0]] for wave in waves] if fieldwork else []):
            return f"The files seem to be {len(waves)} waves.", "(file)"
    if not dated:
        return None
    days = dated.days
    starts = [first for first, _ in rounds_in(*np.unique(days, return_counts=True))]
    if np.diff(starts).max(initial=0) < _LEAST_APART and np.ptp(np.quantile(days, [0.05, 0.95])) < _TRACKER:
        return None
    spans = listing((span.name for span in spans_of(days)), 4)
    return f"The dates in {dated.question.name!r} fall into waves: {spans}.", dated.question.name
