"""The analyses that a survey's questions could give, and what each is worth."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from chimap.analysis.plan import groups
from chimap.analysis.plan.choices import banner, worth_of_choice
from chimap.analysis.plan.describers import LEAST_COVERED, Describers
from chimap.analysis.plan.groups import FEWEST_QUESTIONS, MOST_QUESTIONS, Sign, same_people
from chimap.analysis.plan.profile import Part, Profile
from chimap.analysis.plan.stock import SHORT_SCALE, Stock, names_of
from chimap.analysis.plan.subjects import subject_of
from chimap.analysis.plan.worth import Appraiser, named_whole, names, of_grid, room_for
from chimap.analysis.study.model import Recipe
from chimap.analysis.variables import find_variables
from chimap.lexicon import plain
from chimap.survey import Survey
from chimap.variables import Kind

_FEWEST_BOXES = 4
_MOST_OF_THEM, _SEVERAL_TICKS = 0.6, 1.1
_GRID_WORTH = 1.2
_UNTITLED = 0.85
_ROOM_FOR_ALL = 0.8
_UNLIKE = 0.4
"""What numbers with different ranges are worth, beside those on one."""
_FIRST_FILE = " Not every file is analysed, since some answer in other words: map those to add theirs."
_TIES = {
    Sign.STEM: "are asked in the same words",
    Sign.FILTER: "follow one filter, and are mapped among those asked",
    Sign.NAME: "are parts of one question",
    Sign.WORD: "stand together and share their subject",
    Sign.ANSWERS: "stand together and offer the same answers",
    Sign.SECTION: "form one section of the questionnaire",
}


class Candidate(NamedTuple):
    """A recipe without its title and supplementary questions. `points` has the words of each point's name."""

    recipe: Recipe
    worth: float
    points: tuple[set[str], ...] = ()


class Candidates:
    """What could be analysed, family by family."""

    def __init__(self, survey: Survey, reserved: Iterable[str] = ()) -> None:
        self.survey, self.stock = survey, Stock(survey, reserved)
        self.questionnaire, self.describers = self.stock.questionnaire, Describers(self.stock)
        self._appraiser = Appraiser(survey, self.stock.profiles.values())

    @cached_property
    def closed(self) -> list[Candidate]:
        """A short questionnaire's closed questions together, and a long one's topic by topic."""
        is_short = not self.stock.is_long and sum(profile.width for profile in self.stock.closed) <= MOST_QUESTIONS
        # What several batteries leave over has nothing in common.
        is_left_over = len(self.stock.batteries) > 1
        main = self._main(self.stock.closed) if is_short and not is_left_over else []
        main = main if room_for(main, self.questionnaire) >= _ROOM_FOR_ALL else []
        rest = [profile for profile in self.stock.closed if profile not in {part.profile for part in main}]
        found = []
        for topic in groups.topics(rest, self.stock.places, self.questionnaire):
            # A short questionnaire routes people to a block, where a long one also splits its sample.
            tie = 1 if is_short and topic.sign is Sign.FILTER else topic.tie
            rated = [part for part in topic.parts if part.profile.kind is Kind.SCALE]
            # The steps of several scales would only line up in an arch.
            if len(rated) > max(FEWEST_QUESTIONS, _MOST_OF_THEM * len(topic.parts)):
                reason = f"These ratings {_TIES[topic.sign]}."
                tie *= (1 + named_whole(rated, self.questionnaire)) / 2
                found.append(self._unless_untitled(self.candidate("doubling", rated, reason, tie)))
            elif len(rated) < len(topic.parts):
                reason = f"These closed questions {_TIES[topic.sign]}."
                found.append(
                    self.candidate("mca", topic.parts, reason, tie * room_for(topic.parts, self.questionnaire))
                )
        if not (found or main or is_left_over):
            main = self._main(self.stock.closed)
        reason = f"These {len(main)} closed questions were put to the same respondents."
        tie = (1 if is_short else Sign.SECTION.value) * room_for(main, self.questionnaire)
        return [self.candidate("mca", main, reason, tie), *found] if main else found

    def _main(self, among: Sequence[Profile]) -> list[Part]:
        varied = sorted(among, key=lambda profile: profile.is_lopsided)
        chosen = same_people([part for profile in varied for part in profile.parts], MOST_QUESTIONS)
        # A filter and its follow-up go together by construction.
        gates = {part.profile.name for part in chosen}
        chosen = [part for part in chosen if not (rule := part.profile.question.asked_if) or rule.question not in gates]
        return (
            sorted(chosen, key=lambda part: self.stock.places[part.profile]) if len(chosen) >= FEWEST_QUESTIONS else []
        )

    @property
    def ratings(self) -> list[Candidate]:
        reason = "These items are rated on one scale, so each is mapped by its two ends."
        return [
            self._unless_untitled(self.candidate("doubling", parts, reason))
            for parts in self.stock.batteries
            if parts[0].profile.kind is Kind.SCALE
        ]

    def _unless_untitled(self, found: Candidate) -> Candidate:
        """Items that share only their answers may be about anything."""
        subject = subject_of(find_variables(self.survey, found.recipe.questions), self.questionnaire)
        has_one_subject = subject.heading and subject.topics < 2
        return found if has_one_subject else found._replace(worth=found.worth * _UNTITLED)

    @property
    def rankings(self) -> list[Candidate]:
        reason = "A ranking: each item is mapped by its two ends, ranked first and ranked last."
        ranked = (profile for profile in self.stock.of_kind(Kind.RANKING) if profile.width >= FEWEST_QUESTIONS)
        return [self.candidate("doubling", profile.parts, reason) for profile in ranked]

    @property
    def numbers(self) -> list[Candidate]:
        blocks = [parts for parts in self.stock.batteries if parts[0].profile.kind is Kind.NUMBER]
        apart = [profile for profile in self.stock.of_kind(Kind.NUMBER) if not profile.question.is_battery]
        # A few counts and years among closed questions describe respondents, and are no battery of measures.
        if not blocks and len(apart) > max(FEWEST_QUESTIONS, len(self.stock.closed)):
            scored = (
                p
                for p in self.stock.of_kind(Kind.NUMBER, Kind.SCALE)
                if not p.question.is_battery and p not in self.stock.in_batteries
            )
            blocks = [same_people([part for profile in scored for part in profile.parts])]
        reason = "These questions are all answered by a number."
        return [
            self._unless_untitled(self.candidate("pca", parts, reason, 1 if self._share_a_range(parts) else _UNLIKE))
            for parts in blocks
            if len(parts) >= FEWEST_QUESTIONS
        ]

    def _share_a_range(self, parts: Sequence[Part]) -> bool:
        """Whether most numbers go up to the same, as marks out of 100 do, and hours beside minutes do not."""
        tops = Counter(self.survey.bounds(part.profile.question)[1] for part in parts)
        return max(tops.values()) >= _MOST_OF_THEM * len(parts)

    @property
    def tick_lists(self) -> list[Candidate]:
        found = []
        for profile in self.stock.of_kind(Kind.MULTIPLE):
            if profile.common >= _FEWEST_BOXES and profile.shares.sum() > _SEVERAL_TICKS:
                reason = f"A multiple-response question with {profile.common} common answers"
                reason += ", mapped among those asked." if profile.question.asked_if else "."
                found.append(self._unless_untitled(self.candidate("imposed-margin", profile.parts, reason)))
        return found

    @property
    def grids(self) -> list[Candidate]:
        """Where there is one, it is what the survey was run for."""
        reason = "The same is asked about several brands or products."
        return [
            Candidate(
                Recipe(method="grid", reason=reason, questions=(grid.name,), first_file=grid.first_file),
                _GRID_WORTH * worth,
            )
            for grid in self.stock.usable
            if grid.question.has_objects and (worth := of_grid(grid.question))
        ]

    @property
    def choices(self) -> list[Candidate]:
        reason = "A choice among named answers, by demographic groups that were chosen without a look at it."
        everyone, found = np.ones(self.survey.respondents, bool), []
        demographics = self.describers.one_a_subject(lambda profile: profile.covers(everyone) >= LEAST_COVERED)
        for profile in self.stock.of_kind(Kind.SINGLE, Kind.MULTIPLE) if demographics else ():
            if (worth := worth_of_choice(profile, self._appraiser)) and (by := banner(demographics, profile.common)):
                recipe = Recipe(method="ca", reason=reason, questions=names_of([profile, *by]))
                points = tuple(set(plain(option).split()) for option in profile.question.valid_options)
                found.append(Candidate(recipe, worth, points))
        return found

    @property
    def texts(self) -> list[Candidate]:
        found = []
        for profile in sorted(self.stock.of_kind(Kind.TEXT), key=lambda profile: -profile.words):
            if context := self.describers.context(profile.name):
                against = "closed answers" if any(each.kind is Kind.SINGLE for each in context) else "scores"
                reason = (
                    f"An open question with {profile.size:,} answers, mapped by the {against} of those who wrote them."
                )
                recipe = Recipe(method="galt", reason=reason, text=profile.name, context=names_of(context))
                found.append(Candidate(recipe, self._appraiser.of_text(profile)))
        return found

    def fallback(self) -> list[Recipe]:
        """For a survey too small for any family: whatever it has, demographics included."""
        closed = [
            part
            for profile in self.stock.usable
            if profile.kind not in (Kind.TEXT, Kind.GRID)
            for part in profile.parts
        ]
        parts = same_people(closed, MOST_QUESTIONS)
        if len(rated := [p for p in parts if p.profile.kind is Kind.SCALE and p.profile.steps > SHORT_SCALE]) > 2:
            return [self.candidate("doubling", rated, "These are all the ratings that can be mapped.").recipe]
        kinds = {part.profile.kind is Kind.NUMBER for part in parts}
        if len(parts) < 2 and not any(part.profile.kind is Kind.MULTIPLE for part in parts):
            return []
        method = (
            "famd"
            if len(kinds) > 1
            else "pca"
            if True in kinds
            else ("imposed-margin", "ca", "mca")[min(len(parts), 3) - 1]
        )
        return [self.candidate(method, parts, "These are all the questions that can be mapped.").recipe]

    def candidate(self, method: str, parts: Sequence[Part], reason: str, tie: float = 1) -> Candidate:
        """An analysis of some parts. A grid that is there whole goes by its own name."""
        counts = Counter(part.profile for part in parts)
        questions = (
            part.profile.name if counts[part.profile] == len(part.profile.parts) else str(part.key) for part in parts
        )
        first_file = any(profile.first_file for profile in counts)
        recipe = Recipe(
            method=method,
            reason=reason + _FIRST_FILE * first_file,
            questions=tuple(dict.fromkeys(questions)),
            first_file=first_file,
        )
        # The same people or parties on another scale are other points.
        scale = {" ".join(profile.question.valid_options) for profile in counts if profile.kind is Kind.SCALE}
        points = tuple({*name.split(), *scale} for name in names(parts) if name)
        return Candidate(recipe, tie * self._appraiser.of_closed(parts), points)
