"""The question that holds the wave, from what the user states."""

from dataclasses import replace

import numpy as np

from chimap.errors import Audience, ChimapError, Note, Topic, warn
from chimap.lexicon import plain
from chimap.lexicon.vocabulary import words
from chimap.survey.periods import MOST_WAVES, spans_of
from chimap.survey.stated import BY_FILE, Reading
from chimap.survey.survey import Survey
from chimap.survey.wave_recipe import WAVE, Waves
from chimap.survey.waves.files import as_wave, file_waves, numbers_in
from chimap.survey.waves.signs import fieldwork_by_file
from chimap.tables.limits import FEWEST_NAMED
from chimap.translation import phrase
from chimap.variables import Key, Kind, Question, Role

_LABEL = phrase("Wave")


def with_waves(survey: Survey, stated: Reading) -> Survey:
    """The survey with the wave as its last question, if one is stated."""
    if stated.wave_names and not stated.wave:
        stated = stated.model_copy(update={"wave": BY_FILE})
    if stated.wave_names and stated.wave != BY_FILE:
        raise ChimapError('wave_names names the wave of each file, so it needs the wave "(file)".')
    if not stated.wave:
        if stated.period:
            raise ChimapError("period cuts dates into waves. Name the column of the dates as the wave.")
        return survey
    if stated.wave == BY_FILE:
        files = file_waves(survey, stated.wave_names, fieldwork_by_file(survey, survey.dated))
        names, recipe = list(files), Waves((), tuple(files.values()))
    else:
        try:
            source = survey[stated.wave]
        except ChimapError as error:
            raise ChimapError(f"wave: {error}") from None
        names, recipe = _from_column(survey, source, stated)
    if stated.period and not recipe.days:
        raise ChimapError(f"period cuts dates into waves, and {stated.wave!r} holds none.")
    if not 1 < len(names) <= MOST_WAVES:
        remedy = "Choose another period." if recipe.days else "Name a column of waves or of dates."
        raise ChimapError(
            f"wave: {stated.wave!r} gives {len(names):,} wave(s), and 2 to {MOST_WAVES} are needed. {remedy}"
        )
    reason = f"the waves in {stated.wave}"
    wave = Question(
        WAVE, (), Kind.SINGLE, _LABEL, _LABEL, tuple(names), role=Role.PARADATA, reason=reason, recipe=recipe
    )
    # The wave's own column is no opinion to map, and no group to compare as if the questionnaire never changed.
    sources = {key.variable for key in recipe.sources}
    questions = (
        replace(q, role=Role.PARADATA) if q.name in sources and q.kind is not Kind.IGNORED else q
        for q in survey.questions
    )
    survey = replace(survey, questions=(*questions, wave))
    # The comparison of the waves has its own list of what it leaves out.
    notes = [note for note in survey.notes if not isinstance(note, Note) or note.code is not Topic.NOT_COMPARED]
    if outside := int((~survey.variable(wave).answered).sum()):
        text = phrase(
            "{count:,} respondent(s) are in no wave: their {column!r} is blank, or far from the others'.",
            count=outside,
            column=stated.wave,
        )
        notes.append(Note(text, Topic.READING, audience=Audience.CLIENT))
    for order in dict.fromkeys(order for order in recipe.orders if order and order.is_guessed):
        text = (
            f"Day and month could be either way round in {stated.wave!r}, and are read with the "
            f"{'month' if order.is_month_first else 'day'} first. If that is wrong, write the dates as 2024-03-31."
        )
        notes.append(Note(text, Topic.READING))
        warn(notes[-1])
    return replace(survey, notes=tuple(notes))


def _from_column(survey: Survey, source: Question, stated: Reading) -> tuple[list[str], Waves]:
    if len(source.keys) > 1 or (len(source.columns) > 1 and source.kind is not Kind.SINGLE):
        raise ChimapError(f"wave: {source.name!r} holds several answers for each person. Name a single column.")
    keys, is_labelled = (Key(source.name),), bool(source.recipe)
    if len(source.columns) == 1:
        (column,) = survey.columns_of(source)
        is_labelled = bool(column.labels or column.order)
        days, orders = survey.days_of(source)
        if any(orders) and (stated.period or not is_labelled):
            spans = spans_of(days, stated.period)
            return [span.name for span in spans], Waves(keys, (), tuple(span[1:] for span in spans), orders)
    answers = survey.lone_answers(source).dropna()
    sizes = answers.value_counts()
    found = [str(answer) for answer in answers.unique() if answer not in source.non_answers]
    if len(found) <= MOST_WAVES:
        # What a handful have is a slip, and might name them.
        found = [answer for answer in found if sizes[answer] >= FEWEST_NAMED]
    if is_labelled:
        listed = source.options or [*column.labels.values(), *column.order]
        found.sort(key=lambda answer: listed.index(answer) if answer in listed else np.inf)
    elif len({tuple(numbers_in(answer)) for answer in found}) == len(found) and all(map(numbers_in, found)):
        found.sort(key=numbers_in)
    elif any(map(_stage, found)):
        found.sort(key=_stage)
    return [as_wave(answer) for answer in found], Waves(keys, tuple((answer,) for answer in found))


def _stage(name: str) -> int:
    """-1 for "Baseline" and "Before", 1 for "Endline" and "After", and 0 for any other."""
    return bool(words("roles.last_wave").search(plain(name))) - bool(words("roles.first_wave").search(plain(name)))
