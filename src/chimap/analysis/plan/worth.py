"""What a set of questions is worth as a map: about 1 for a full one, on a topic, that everyone answered."""

import math
import re
from collections.abc import Iterable, Sequence
from statistics import fmean

import numpy as np

from chimap.analysis.plan.profile import Part, Profile
from chimap.analysis.wording import LONGEST_BEFORE
from chimap.lexicon import is_catch_all, is_non_answer, plain
from chimap.lexicon.shortening import Questionnaire, shared_stem
from chimap.lexicon.vocabulary import words
from chimap.survey import Survey
from chimap.survey.detect.naming import has_wording, is_code, is_coded
from chimap.variables import Key, Kind, Question, Role

LONG = 40
"""A questionnaire of more questions has sections, and more candidates than a report has room for."""
_FULL_MAP, _CROWDED_MAP, _FULL_SIDE, _FULL_TEXT = 8, 20, 4, 3_000
_FULL_TICKS, _ENOUGH_BOXES, _FULL_RANKS, _ENOUGH_AXES, _FEWEST_ALIKE = 2.5, 6, 4, 5, 6
_REACH, _UNNAMED, _ENOUGH_WRITERS = 0.2, 0.3, 250
_PEOPLE_A_POINT, _PEOPLE_A_BOX, _PEOPLE_A_CAPPED_BOX = 10, 30, 120
"""A tick says less than a rating, and one of "the three most important" says least."""
_CLOSING, _AROUND, _FEWEST_AROUND = 2 / 3, 20, 3
_LETTERS = 1200
_PLACEMENTS = 0.4
"""A map of who places each party further right is taken for a map of where the parties stand, and read backwards."""
_CODED_OBJECTS, _ONE_ANSWER = 0.9, 0.6
_BACKGROUND, _BACKGROUND_RATINGS = 0.55, 0.75


class Appraiser:
    """Weighs questions by their wording, their place, and how many gave each answer. Never by what goes with what."""

    def __init__(self, survey: Survey, profiles: Iterable[Profile]) -> None:
        asked = [profile.question for profile in profiles if profile.question.role is not Role.RECODE]
        self._respondents, weights = survey.respondents, survey.design.weights
        self._effective = float(weights.sum() ** 2 / np.square(weights).sum())
        self._places = {question.name: place for place, question in enumerate(asked)}
        self._is_background = [question.role in (Role.DEMOGRAPHIC, Role.PARADATA) for question in asked]

    def of_closed(self, parts: Sequence[Part]) -> float:
        """Grows with the points that tell people apart, and with the people."""
        points, telling = sum(part.points for part in parts), sum(part.telling for part in parts)
        size = min(telling / _FULL_MAP, _CROWDED_MAP / max(telling, 1), 1) ** 0.5
        reach, first = float(np.mean([part.replied.mean() for part in parts])), parts[0].profile
        if first.kind is Kind.MULTIPLE:
            varied, needed = 1, _PEOPLE_A_CAPPED_BOX if first.is_capped else _PEOPLE_A_BOX
        else:
            # A list may end in boxes that few tick, but counts that are mostly zero make a map of a few people.
            varied, needed = (telling / points) ** 0.5, _PEOPLE_A_POINT
        people = min(reach * self._effective / (needed * max(points, 1)), 1) ** 0.5
        place = self._place([part.profile for part in parts])
        return float(size * _depth(parts) * varied * reach**_REACH * people * _legibility(names(parts)) * place)

    def of_text(self, profile: Profile) -> float:
        """Grows with its writers, and with the words of the answers that differ."""
        reach, length = profile.size / self._respondents, min(profile.distinct_words / _FULL_TEXT, 1)
        people = min(reach * self._effective / _ENOUGH_WRITERS, 1)
        return float(reach**_REACH * (length * people) ** 0.5 * self._place([profile]))

    def is_among_demographics(self, profile: Profile) -> bool:
        """Whether the questions around one say who people are, so that it probably does too."""
        at = self._places[profile.name]
        is_between = any(self._is_background[max(at - 2, 0) : at]) and any(self._is_background[at + 1 : at + 3])
        return is_between or self._place([profile]) < 1

    def _place(self, profiles: Sequence[Profile]) -> float:
        """Less among demographics and records, where possessions and the interviewer's notes stand."""
        if profiles[0].kind is not Kind.SCALE and is_of_household(profiles[0].question):
            return _BACKGROUND
        if len(self._places) <= LONG:
            return 1
        first, *_, last = (self._places[profile.name] for profile in (*profiles, profiles[-1]))
        before = sum(self._is_background[max(first - _AROUND, 0) : first])
        after = sum(self._is_background[last + 1 : last + 1 + _AROUND])
        is_closing = first >= _CLOSING * len(self._places) and before and after and before + after >= _FEWEST_AROUND
        if is_closing or (before >= _FEWEST_AROUND and any(self._is_background[first:last])):
            return _BACKGROUND_RATINGS if profiles[0].kind is Kind.SCALE else _BACKGROUND
        return 1


def is_of_household(question: Question) -> bool:
    """Whether it asks who lives there or what they have, which is no opinion."""
    return bool(words("wording.household").search(plain(question.wording)))


def _depth(parts: Sequence[Part]) -> float:
    """Less where the answers leave little to map beyond one obvious axis."""
    first = parts[0].profile
    if first.kind is Kind.MULTIPLE:
        # The number of ticks takes an axis.
        return float(min(first.ticked.sum() / _FULL_TICKS, 1) * min(first.common / _ENOUGH_BOXES, 1))
    if first.kind is Kind.RANKING:
        return float(min(first.whole.ranks(first.question).count().sum() / first.size / _FULL_RANKS, 1))
    if all(part.profile.kind is not Kind.SINGLE for part in parts):
        ends = " ".join((*first.question.valid_options[:1], *first.question.valid_options[-1:]))
        is_placement = any(words("cues.left_right").search(plain(text)) for text in (ends, first.question.wording))
        return _PLACEMENTS if is_placement else 1
    axes = sum(max(part.profile.common - 1, 1) for part in parts)
    # The points of a few questions with the same answers only gather by the answer.
    is_alike = first.steps > 2 and len({part.profile.offered for part in parts}) == 1
    return min(axes / _ENOUGH_AXES, len(parts) / _FEWEST_ALIKE if is_alike else 1, 1)


def room_for(parts: Sequence[Part], questionnaire: Questionnaire) -> float:
    """The share of some closed questions' names that a map could print, where each answer follows its question."""
    titles, letters = [part.profile.question.title(part.key) for part in parts], 0.0
    for part, name in zip(parts, shared_stem(questionnaire, titles).labels if parts else (), strict=True):
        # Of two answers, one is drawn.
        points = part.profile.common if part.profile.common > 2 else 1
        letters += points * (len(name) + fmean(map(len, part.profile.offered or [""])))
    return min(_LETTERS / max(letters, 1), 1)


def named_whole(parts: Sequence[Part], questionnaire: Questionnaire) -> float:
    """The share of some questions whose names need no cut, where each is followed by an answer of its own."""
    if len({part.profile.question.valid_options[-1:] for part in parts}) == 1 and parts[0].profile.kind is Kind.SCALE:
        return 1
    titles = [part.profile.question.title(part.key) for part in parts]
    return fmean(len(name) <= LONGEST_BEFORE for name in shared_stem(questionnaire, titles).labels)


def of_grid(grid: Question) -> float:
    """Both its sides need a few points with names. Steps such as "2-3" make it a battery of counts."""
    sides = [
        [
            _name(label)
            for label in side
            if not (label in grid.non_answers or is_non_answer(label) or is_catch_all(label))
        ]
        for side in grid.sides
    ]
    # Products that are tested blind have only their codes.
    legibility = max(_legibility(sides[0] or [""]), _CODED_OBJECTS) * _legibility(sides[1] or [""])
    is_one_answer = grid.joins_boxes and not grid.separator and grid.mentions == 1
    size = math.prod(min(max(len(side) - 1, 0) / (_FULL_SIDE - 1), 1) for side in sides)
    return size * legibility * (_ONE_ANSWER if is_one_answer else 1)


def names(parts: Sequence[Part]) -> list[str]:
    """What each point is called."""
    return [_point_name(part.profile.question, key) for part in parts for key in part.keys]


def _point_name(question: Question, key: Key) -> str:
    """Under a worded question, "EU" and "PSOE" are names."""
    label = question.short_name(key)
    if (key.item or key.option) and len(label) > 1 and label.isalpha() and has_wording(question):
        return plain(label)
    # "Transport: 3" says nothing, while two codes are at least one answer against another.
    return "" if is_coded(question) and len(question.valid_options) > 2 else _name(label)


def _name(label: str) -> str:
    """Without the codes, numbers and letters that tell a reader nothing."""
    label = re.sub(r" \(\S+\)$", "", label)
    return "" if is_code(label) else " ".join(filter(_is_word, plain(label).split()))


def _is_word(word: str) -> bool:
    return not any(map(str.isdecimal, word)) and (len(word) > 2 or not word.isascii())


def _legibility(called: Sequence[str]) -> float:
    """A map of "q7_1" and "q7_2", or of "Mood T1" and "Mood T2", says less than one of named points."""
    return _UNNAMED + (1 - _UNNAMED) * len(set(called) - {""}) / len(called)
