"""The questions that describe a map without shaping it: demographics, camps, and the context of a text."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import groupby, islice

import numpy as np

from chimap.algebra.arrays import Booleans
from chimap.analysis.outcomes import CAMPS, main_choice
from chimap.analysis.plan.choices import has_names, is_legible
from chimap.analysis.plan.groups import FEWEST_QUESTIONS, MOST_QUESTIONS, is_copy
from chimap.analysis.plan.profile import Profile
from chimap.analysis.plan.stock import SHORT_SCALE, Stock, names_of
from chimap.analysis.plan.subjects import beyond_answers
from chimap.analysis.plan.worth import is_of_household
from chimap.analysis.study.model import Recipe
from chimap.lexicon import plain
from chimap.lexicon.shortening import LONGEST_LABEL
from chimap.lexicon.vocabulary import words
from chimap.survey.detect.demographics import SUBJECTS, demographic_subject, is_of_another
from chimap.survey.detect.naming import is_coded
from chimap.variables import Kind

_MOST_SCORES, _MOST_CONTEXT, _ANSWERS_A_TERM = 20, 6, 6
_MOST_DEMOGRAPHICS, _MOST_PROFILING, _MOST_GROUPS = 5, 2, 20
_NEARLY_ALL_OF_THEM = 0.8
LEAST_COVERED = 0.6
"""The share of a map's people who must have answered a question that describes it."""


class Describers:
    """Chooses them by their wording, their place and who answered them."""

    def __init__(self, stock: Stock) -> None:
        self._stock = stock

    def supplementary(self, recipe: Recipe, active: Sequence[str]) -> tuple[str, ...]:
        """One demographic on each subject. A short questionnaire adds its first closed questions."""
        answered = [self._stock.survey.variable(name).answered for name in ([recipe.text] if recipe.text else active)]
        rows: Booleans = (
            np.logical_or.reduce(answered) if answered else np.ones(self._stock.survey.respondents, dtype=bool)
        )

        def describes(profile: Profile) -> bool:
            is_readable = recipe.first_file or not profile.first_file
            return profile.name not in active and is_readable and profile.covers(rows) >= LEAST_COVERED

        chosen, others = self.one_a_subject(describes), []
        if len(self._stock.closed) <= MOST_QUESTIONS and len(chosen) < FEWEST_QUESTIONS:
            gates = {
                rule.question for name in (*active, recipe.text) if name and (rule := self._stock.survey[name].asked_if)
            }
            simple = (p for p in self._stock.closed if p.width == 1 and p.common <= SHORT_SCALE and not p.is_lopsided)
            simple = (p for p in simple if len(p.question.caption) <= LONGEST_LABEL)
            others = sorted(
                (p for p in simple if describes(p) and p.name not in gates), key=lambda p: p.kind is not Kind.SINGLE
            )
        camps = islice(filter(describes, self._camps), 1)
        chosen = sorted(chosen[:_MOST_DEMOGRAPHICS], key=self._stock.places.__getitem__)
        return names_of(dict.fromkeys([*chosen, *camps, *others[:_MOST_PROFILING]]))

    def context(self, text: str) -> list[Profile]:
        """What to map an open question by: its writers' nearest scores or, with too few, closed answers too."""
        rows, column = self._stock.survey.variable(text).answered, self._stock.survey[text].columns[0]
        known = [
            profile
            for profile in self._stock.usable
            if not profile.first_file and profile.covers(rows) >= _NEARLY_ALL_OF_THEM and profile.name != text
            if not profile.question.has_objects
        ]
        known.sort(
            key=lambda profile: (profile.is_demographic, min(abs(column - at) for at in profile.question.columns))
        )
        room = max(int(rows.sum()) // _ANSWERS_A_TERM, 2)
        scales = [p for p in known if p.kind is Kind.SCALE and not (p.is_demographic or is_of_household(p.question))]
        # An arrow called "Do you agree or disagree" explains no word.
        said = [
            p
            for p in scales
            if p.width > 1 or beyond_answers(p.question.wording, p.question, self._stock.questionnaire)
        ]
        scales = said if len(said) >= FEWEST_QUESTIONS else scales
        chosen = list(_within(scales, [profile.width for profile in scales], min(room, _MOST_SCORES)))
        scores = sum(profile.width for profile in chosen)
        if scores < FEWEST_QUESTIONS:
            singles = [profile for profile in known if profile.kind is Kind.SINGLE]
            fitting = list(_within(singles, [profile.common - 1 for profile in singles], room - scores))
            chosen += fitting[: _MOST_CONTEXT - len(chosen)]
        return sorted(chosen, key=self._stock.places.__getitem__) or scales[:1]

    @cached_property
    def _camps(self) -> list[Profile]:
        """The vote, the party or the main brand: whose people hold a view is what a client asks of any map."""
        asked = (p for p in self._stock.of_kind(Kind.SINGLE) if p.width == 1 and has_names(p.question))
        outcomes = {profile: main_choice(profile.question) for profile in asked}
        return [profile for camp in CAMPS for profile, outcome in outcomes.items() if outcome is camp]

    def one_a_subject(self, suits: Callable[[Profile], bool]) -> list[Profile]:
        chosen: list[Profile] = []
        for _, alike in groupby(self._demographics, lambda found: found[0]):
            fresh = (p for _, p in alike if suits(p) and not any(is_copy(p.parts[0], c.parts[0]) for c in chosen))
            chosen += islice(fresh, 1)
        return chosen

    @cached_property
    def _demographics(self) -> list[tuple[int, Profile]]:
        """Each with the rank of its subject, those with a few categories first. One that is stated has its own."""
        found: list[tuple[int, Profile]] = []
        # "Ethnic group: 2" is worth a point only where no group has a name.
        has_named = any(
            p.is_demographic and p.kind is Kind.SINGLE and not is_coded(p.question) for p in self._stock.usable
        )
        for profile in self._stock.usable:
            if (
                profile.is_demographic
                and not is_of_another(profile.question)
                and profile.kind in (Kind.SINGLE, Kind.SCALE, Kind.NUMBER)
                and profile.width == 1
                and profile.steps <= _MOST_GROUPS
            ):
                subject = demographic_subject(profile.question, self._stock.questionnaire)
                is_unnamed = subject == "place" and profile.kind is Kind.SINGLE and not is_legible(profile.question)
                if is_unnamed or (is_coded(profile.question) and subject and has_named):
                    continue
                found.append((SUBJECTS.index(subject) if subject else -1 - len(found), profile))
        return sorted(
            found,
            key=lambda each: (
                each[0],
                each[1].size < _NEARLY_ALL_OF_THEM * self._stock.survey.respondents,
                each[1].kind is Kind.NUMBER or each[1].shares.max() > _NEARLY_ALL_OF_THEM,
                not words("roles.region").search(plain(each[1].question.wording)),
                each[1].steps > SHORT_SCALE,
                len(each[1].question.wording) > LONGEST_LABEL,
            ),
        )


def _within(chosen: Sequence[Profile], costs: Sequence[int], room: int) -> Iterator[Profile]:
    """In order, those that still fit."""
    for profile, cost in zip(chosen, costs, strict=True):
        if cost <= room:
            room -= cost
            yield profile
