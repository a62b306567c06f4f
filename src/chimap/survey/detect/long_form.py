"""Whether a file has one row for each person and product. A panel's waves and a household's members look the same."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from chimap.lexicon import fold
from chimap.lexicon.vocabulary import words
from chimap.survey.cells import Codes, look_up
from chimap.survey.detect import cues
from chimap.survey.detect.boxes import is_box
from chimap.survey.detect.demographics import SUBJECTS
from chimap.survey.detect.roles import role_by_name
from chimap.survey.detect.rules import Strength
from chimap.survey.detect.weighting import weight_evidence
from chimap.survey.sheet import Column
from chimap.variables import Role

FEWEST_PEOPLE = 6
MOST_OBJECTS = 100
FEWEST_ATTRIBUTES = 3
MOST_SESSIONS = 4
"""How often a panel may taste each product."""
MOST_SLIPS = 0.02
"""The share of rows that may repeat a person's product, and of people whose rows may disagree on who they are."""
SAME_COUNT = 0.8
"""Where no name says what the rows are, this share of the people must have the usual number of them."""
FEWEST_UNNAMED = 4
"""Fewer words under an unknown heading may be the stages of a panel."""
NAME_WORDS = 3


@dataclass(frozen=True, eq=False)
class LongForm:
    """The columns that say whose each row is and what it is about; and, for each row, the place of both."""

    person: tuple[Column, ...]
    object: Column
    people: Codes
    objects: Codes

    @classmethod
    def of(cls, person: Sequence[Column], about: Column, samples: Codes) -> Self:
        """A row with no person is a respondent by itself. Each file has its own people."""
        people = _combined(samples, *map(_codes, person)) if person else np.arange(len(samples))
        if person:
            people = pd.factorize(np.where(person[0].filled, people, -1 - np.arange(len(people))))[0]
        return cls(tuple(person), about, people, pd.factorize(_codes(about))[0])

    @cached_property
    def repeats(self) -> Codes:
        """How many earlier rows have the same person and object."""
        return np.asarray(pd.Series(self.people).groupby(_combined(self.people, self.objects)).cumcount(), np.intp)

    @cached_property
    def respondents(self) -> Codes:
        """Each row's respondent. Whoever rates an object again is a further one, so that no row is lost."""
        return _combined(self.people, self.repeats)

    @cached_property
    def firsts(self) -> Codes:
        """The first row of each respondent."""
        return np.unique(self.respondents, return_index=True)[1]

    @property
    def headers(self) -> list[str]:
        """As the setting `long` states it."""
        return [column.header for column in (*self.person, self.object)]

    def personal(self, column: Column) -> Codes | None:
        """Each respondent's row with their answer, if a column is about the person and not about the object."""
        codes, rows, filled = _codes(column), self.firsts.copy(), np.flatnonzero(column.filled)[::-1]
        rows[self.respondents[filled]] = filled
        held = codes[rows]
        disagree = len(np.unique(self.respondents[codes != held[self.respondents]]))
        is_written_once = len(column.tally) > 1 and not np.delete(column.filled, self.firsts).any()
        # A box that few ever tick disagrees as seldom as a slip does.
        are_slips = disagree <= MOST_SLIPS * len(rows) and np.bincount(held + 1).max() < SAME_COUNT * len(rows)
        return rows if not disagree or is_written_once or are_slips else None


def _codes(column: Column) -> Codes:
    """Each row's answer, whatever its spelling; -1 for a blank."""
    return look_up(pd.factorize(np.array([fold(a) or None for a in column.answers], object))[0], column.cells.codes, -1)


def _combined(*codes: Codes) -> Codes:
    """One code for each combination, in the order in which they first occur."""
    combined = np.zeros(len(codes[0]), np.int64)
    for part in codes:
        combined = pd.factorize(combined * (int(part.max(initial=0)) + 2) + part + 1)[0]
    return combined


def _is_named(name: str, column: Column) -> bool:
    """Whether a column's name or wording is little more than a word of a list."""
    texts = map(cues.words_of, {column.header, column.title})
    return any(len(text.split()) <= NAME_WORDS and words(name).search(text) for text in texts)


def _names_people(column: Column) -> bool:
    is_identifier = Role.IDENTIFIER in (column.role, role_by_name(column.header))
    return (is_identifier and not _is_named("long.object", column)) or _is_named("long.assessor", column)


def _is_occasion(column: Column) -> bool:
    return _is_named("long.occasion", column) or any(words("long.occasion").search(fold(a)) for a in column.tally)


def is_weight(column: Column) -> bool:
    return weight_evidence(column) not in (None, Strength.WEAK)


def find_long_form(columns: Sequence[Column], samples: Codes) -> tuple[LongForm, bool] | None:
    """The likeliest person and object, and whether the signs are strong enough to fold the file by them."""
    repeating = [c for c in columns if 1 < len(c.cells.distinct) <= len(samples) * SAME_COUNT]
    few = [column for column in repeating if len(column.cells.distinct) <= MOST_OBJECTS]
    named = [column for column in few if _is_named("long.object", column)]
    many = [column for column in repeating if len(column.cells.distinct) >= FEWEST_PEOPLE]
    people = [column for column in many if _names_people(column)]
    few.sort(key=lambda column: (column not in named, all(map(str.isdecimal, column.tally)) if people else 0))
    doubtful = None
    for person in people + [column for column in many if named and column not in people]:
        for form in _forms(person, few if person in people else named, few, samples):
            if _is_sure(form, person in people, form.object in named, columns):
                return form, True
            doubtful = doubtful or ((form, False) if person in people and not _is_occasion(form.object) else None)
    return doubtful


def _forms(person: Column, objects: Sequence[Column], few: Sequence[Column], samples: Codes) -> Iterator[LongForm]:
    """The objects that each person has once, or once in each session."""
    if person.cells.counts.max() > MOST_OBJECTS * MOST_SESSIONS or person.filled.mean() < 1 - MOST_SLIPS:
        return
    # The rows of the first few people rule out nearly every column at once.
    rows = np.flatnonzero((person.cells.codes < MOST_OBJECTS) & (samples == 0))
    sessions = [c for c in few if len(c.cells.distinct) <= MOST_SESSIONS and _is_named("long.occasion", c)]
    for about in (column for column in objects if column is not person):
        for session in (None, *(column for column in sessions if column is not about)):
            who = [person, session] if session else [person]
            cells = _combined(*(column.cells.codes[rows] for column in (*who, about)))
            if cells.max(initial=0) + 1 >= SAME_COUNT * len(rows) and about.filled.mean() >= 1 - MOST_SLIPS:
                form = LongForm.of(who, about, samples)
                if (form.repeats > 0).mean() <= MOST_SLIPS and len(form.firsts) <= len(samples) * (1 + MOST_SLIPS) / 2:
                    yield form
                    break


def _is_sure(form: LongForm, names_people: bool, names_objects: bool, columns: Sequence[Column]) -> bool:
    about, counts = form.object, np.bincount(form.people)
    is_even = np.bincount(counts).max() >= SAME_COUNT * len(counts)
    if names_objects:
        is_telling = (names_people or is_even) and not _is_named("long.occasion", about)
    else:
        is_crossed = bool((counts == len(about.tally)).mean() >= SAME_COUNT)
        are_names = len(about.tally) >= FEWEST_UNNAMED and not any(map(str.isdigit, "".join(about.tally)))
        is_tasted = _is_named("long.assessor", form.person[0]) and len(about.tally) > 2
        is_telling = ((is_even and is_tasted) or (is_crossed and are_names)) and not _is_occasion(about)
    if not is_telling:
        return False
    varying = [column for column in columns if column is not about and form.personal(column) is None]
    # Age and sex differ between the members of a household, and a weight between the waves of a panel.
    if any(
        is_weight(c) or words(f"roles.{s}").fullmatch(cues.words_of(c.header)) for c in varying for s in SUBJECTS[:2]
    ):
        return False
    attributes = [c for c in varying if is_box(c) or c.labels or np.isfinite(c.numbers).any()]
    return len(attributes) >= FEWEST_ATTRIBUTES or (names_people and names_objects and bool(varying))
