"""New people placed in frozen segments, and what stood in the way."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from chimap.analysis.segments.file import Frozen
from chimap.analysis.wording import percent
from chimap.errors import ChimapError, Note, Topic, listing
from chimap.survey import Survey
from chimap.survey.frozen import Reread
from chimap.survey.sheet import Sheet
from chimap.variables import Key, Kind
from chimap.variables.answers import OUTSIDE
from chimap.variables.segments import eligible

_MOST_TOLD = 12


@dataclass(frozen=True, eq=False)
class Assignment:
    """Each respondent's segment, as a categorical that is blank for the unplaced, and what the analyst should know."""

    survey: Survey
    segments: pd.Series
    notes: tuple[Note, ...]


def assigned(frozen: Frozen, sheet: Sheet) -> Assignment:
    rule, reread = frozen.rule, frozen.reading.read(sheet)
    survey = reread.survey
    variables = {key.variable: survey.variable(key.variable) for key in rule.sources}
    read, lacking = rule.space.read(variables), [_is_absent(item.key, reread) for item in rule.space.items]
    read[:, lacking] = np.nan
    absent = [str(item.key) for item, is_lacking in zip(rule.space.items, lacking, strict=True) if is_lacking]
    unscreened = [keys for keys in rule.among if _is_absent(keys[0], reread)]
    inside = eligible([keys for keys in rule.among if keys not in unscreened], variables)
    members, is_short = np.where(inside, rule.place(read), OUTSIDE), rule.takes_short_form(read) & inside

    notes = list(_reading_notes(reread))
    if absent:
        notes.insert(0, f"The file lacks {len(absent)} of the {len(lacking)} questions: {listing(absent, _MOST_TOLD)}.")
    if (members == OUTSIDE).all() and inside.any():
        short = [str(rule.space.items[place].key) for place in rule.short_form.items] if rule.short_form else []
        needed = f"A person needs half of the {len(lacking)} questions, or these: {listing(short, _MOST_TOLD)}."
        raise ChimapError(" ".join([f"Nobody in {sheet.name} can be placed.", *notes[:3], needed]))
    for keys in unscreened:
        notes.append(f"The segments are of those with {listing(map(str, keys))}. The file does not say who they are.")
    if count := int(is_short.sum()):
        accuracy = percent(frozen.short_form_accuracy)
        notes.append(f"{count:,} were placed from the short form alone, which finds the segment of {accuracy}.")
    if count := int((inside & (members == OUTSIDE)).sum()):
        notes.append(f"{count:,} answered under half of the questions, and have no segment.")
    if count := int((~inside).sum()):
        notes.append(f"{count:,} are outside the group that was segmented, and have no segment.")
    segments = pd.Series(pd.Categorical.from_codes(members, pd.Index(rule.names)), name="segment")
    return Assignment(survey, segments, tuple(Note(note, Topic.READING, private=True) for note in notes))


def _reading_notes(reread: Reread) -> Iterator[str]:
    for name, counts in list(reread.unseen.items())[:_MOST_TOLD]:
        answers = listing((answer for answer, _ in counts.most_common()), 5)
        yield f"{name!r} has unseen answers, which count as blank: {answers} ({counts.total():,} in all)."
    if others := list(reread.unseen)[_MOST_TOLD:]:
        yield f"So have {listing(others)}."
    if reread.borrowed:
        yield f"Bare codes were read by the labels of the segmented file, in {listing(reread.borrowed, 3)}."


def _is_absent(key: Key, reread: Reread) -> bool:
    return reread.absent.issuperset(columns_behind(key, reread.survey))


def columns_behind(key: Key, survey: Survey) -> tuple[int, ...]:
    """An item's own column, or else those of its question, or of what that is derived from."""
    question = survey[key.variable]
    if question.recipe:
        return tuple(number for source in question.recipe.sources for number in columns_behind(source, survey))
    parts = question.keys if question.is_battery or question.kind is Kind.GRID else question.items
    own = next((part for part in (key, key._replace(option=""), key.option) if part in parts), None)
    return (
        question.columns
        if own is None or len(parts) != len(question.columns)
        else (question.columns[parts.index(own)],)
    )
