"""When the interviews were done, and the signs that a survey has waves of which the user has not said."""

import shlex

import numpy as np

from chimap.errors import Note, Topic, listing
from chimap.lexicon import plain
from chimap.lexicon.vocabulary import words
from chimap.survey.fieldwork import Dated
from chimap.survey.periods import FEWEST_IN_A_WAVE, MOST_WAVES, rounds_in, spans_of
from chimap.survey.survey import Survey
from chimap.survey.waves.files import Days, are_successive, with_translations

# In days. Fieldwork that never pauses is a tracker if it lasts a year.
_TRACKER = 365
# Rounds that start closer together than this may be one wave and its reminder.
_LEAST_APART = 80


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
    dated = survey.dated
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
