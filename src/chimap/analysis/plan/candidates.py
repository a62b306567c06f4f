"""The analyses that a survey's questions could give, family by family, best first."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import groupby

import numpy as np

from chimap.algebra.arrays import Booleans
from chimap.analysis.plan.profile import Profile, profiles
from chimap.analysis.study.model import Recipe
from chimap.analysis.wording import question_name, quote
from chimap.survey import Survey
from chimap.variables.question import Filter, Kind

_MOST_QUESTIONS, _MOST_STEPS, _FEWEST_QUESTIONS, _FEWEST_BOXES = 12, 7, 3, 4
_MOST_SCORES, _MOST_CONTEXT, _ANSWERS_A_TERM = 20, 6, 6
_MOST_DEMOGRAPHICS, _MOST_PROFILING, _FEWEST_FOR_STEPS = 5, 2, 200
_MOST_OF_THEM, _NEARLY_ALL_OF_THEM = 0.6, 0.8
_FIRST_FILE = " Only the first file is analysed, since the others' answers are in other words: map them to add theirs."


class Candidates:
    """Recipes without titles or supplementary questions."""

    def __init__(self, survey: Survey, reserved: Iterable[str] = ()) -> None:
        self.survey, self.profiles = survey, {profile.name: profile for profile in profiles(survey)}
        reserved = set(reserved)
        self._open = [profile for profile in self.profiles.values() if profile.name not in reserved]

    @cached_property
    def usable(self) -> list[Profile]:
        return [profile for profile in self._open if not profile.unfit]

    def of_kind(self, *kinds: Kind) -> list[Profile]:
        """The questions that may shape a map: demographics only describe it."""
        return [profile for profile in self.usable if profile.kind in kinds and not profile.is_demographic]

    @cached_property
    def batteries(self) -> list[list[Profile]]:
        """Grids, and runs of questions on one scale under one filter."""

        def scale(profile: Profile) -> object:
            question = profile.question
            if (
                question.kind is not Kind.SCALE
                or question.is_grid
                or profile not in self.usable
                or profile.is_demographic
            ):
                return profile.name
            numbered = all(option.isdecimal() for option in question.valid_options)
            steps = self.survey.bounds(question)[1] if numbered and not profile.first_file else question.valid_options
            return steps, question.asked_if

        runs = [list(run) for _, run in groupby(self._open, scale)]
        grids = [[profile] for profile in self.of_kind(Kind.SCALE) if profile.width >= _FEWEST_QUESTIONS]
        return _by_size([run for run in runs if len(run) > _FEWEST_QUESTIONS] + grids)

    @cached_property
    def closed(self) -> list[Profile]:
        """The single questions and short scales that are in no battery."""
        rated = {profile for battery in self.batteries for profile in battery}
        return [
            profile
            for profile in self.of_kind(Kind.SINGLE, Kind.SCALE)
            if profile not in rated
            and (profile.kind is Kind.SINGLE or len(profile.question.valid_options) <= _MOST_STEPS)
        ]

    def main_questions(self, among: Sequence[Profile]) -> tuple[list[Profile], str]:
        """The questions that most respondents answered, and the one whose filter defines them, if any.

        The base is everyone, or those who passed a filter, whichever gives the most answers.
        """
        if not among:
            return [], ""
        started = np.any([profile.answered for profile in among], axis=0)
        gates = {profile.question.asked_if: profile for profile in reversed(among) if profile.question.asked_if}
        choices = []
        for gate in [None, *gates.values()]:
            rows = started if gate is None else started & gate.due
            chosen = [profile for profile in among if profile.due[rows].mean() > 0.9 and profile.covers(rows) >= 0.5]
            if gate and (rule := gate.question.asked_if) and len(rule.answers) == 1:
                chosen = [profile for profile in chosen if profile.name != rule.question]
            if 2 * rows.sum() >= started.sum():
                choices.append((len(chosen) ** 2 * rows.sum(), chosen, gate.name if gate else ""))
        return max(choices, key=lambda choice: choice[0])[1:]

    @cached_property
    def main(self) -> list[Recipe]:
        chosen, asked = self.main_questions(self.closed)
        if len(chosen) < _FEWEST_QUESTIONS and self.survey.respondents >= _FEWEST_FOR_STEPS:
            # With little else, short scales are worth seeing step by step too.
            steps = [
                profile for profile in self.of_kind(Kind.SCALE) if len(profile.question.valid_options) <= _MOST_STEPS
            ]
            chosen, asked = self.main_questions(
                [profile for profile in self.usable if profile in self.closed or profile in steps]
            )
        fullest = sorted(
            chosen, key=lambda profile: (profile.is_lopsided, -round(profile.size / self.survey.respondents, 1))
        )
        chosen = [profile for profile in chosen if profile in fullest[:_MOST_QUESTIONS]]
        columns = sum(profile.width for profile in chosen)
        reason = f"These {columns} closed questions were answered by most respondents."
        is_short = sum(len(profile.question.label) for profile in chosen) <= 36 and len(chosen) < 4
        title = "" if is_short else "The main closed questions"
        recipe = self._recipe("mca", chosen, reason, title, asked)
        return [recipe] if columns >= _FEWEST_QUESTIONS else []

    @property
    def ratings(self) -> list[Recipe]:
        reason = "These items are rated on one scale, so each is mapped by its two ends."
        return [self._recipe("doubling", battery, reason) for battery in self.batteries]

    @property
    def rankings(self) -> list[Recipe]:
        reason = "A ranking: each item is mapped by its two ends, ranked first and ranked last."
        ranked = [
            [profile] for profile in self.of_kind(Kind.RANKING) if len(profile.question.options) >= _FEWEST_QUESTIONS
        ]
        return [self._recipe("doubling", ranking, reason) for ranking in _by_size(ranked)]

    @property
    def numbers(self) -> list[Recipe]:
        numbers = self.of_kind(Kind.NUMBER)
        blocks = [[profile] for profile in numbers if profile.width >= _FEWEST_QUESTIONS]
        apart = self.main_questions([profile for profile in numbers if [profile] not in blocks])[0]
        # A few counts and years among closed questions describe respondents, and are no battery of measures.
        if len(apart) > max(_FEWEST_QUESTIONS, len(self.closed)):
            blocks.append(
                self.main_questions(
                    [profile for profile in self.of_kind(Kind.NUMBER, Kind.SCALE) if not profile.question.is_grid]
                )[0]
            )
        return [
            self._recipe("pca", block, "These questions are all answered by a number.") for block in _by_size(blocks)
        ]

    @cached_property
    def _blocks(self) -> list[tuple[bool, Recipe]]:
        """Multiple-response questions and what follows a filter, each marked True if it is conditioned."""
        main = {name for recipe in self.main for name in recipe.questions}
        by_filter: dict[Filter | None, list[Profile]] = {}
        for profile in self.usable:
            if profile in self.of_kind(Kind.MULTIPLE) or (profile in self.closed and profile.name not in main):
                # A filter that nearly everyone passes makes no block.
                by_filter.setdefault(profile.question.asked_if if profile.due.mean() < 0.95 else None, []).append(
                    profile
                )
        found: list[tuple[bool, list[Profile]]] = []
        for rule, block in by_filter.items():
            ticked = [profile for profile in block if profile.kind is Kind.MULTIPLE]
            together = rule and len(block) > 1 and len(ticked) <= 3 and (ticked or len(block) >= _FEWEST_QUESTIONS)
            if together and sum(profile.common for profile in block) <= 40:
                found.append((True, block))
            else:
                sizeable = [
                    profile for profile in ticked if profile.common >= _FEWEST_BOXES and profile.shares.sum() > 1.1
                ]
                found += [(bool(rule), [profile]) for profile in sizeable]
        found.sort(key=lambda each: -_richness(each[1]))
        return [(conditioned, self._block(block, conditioned)) for conditioned, block in found]

    def blocks(self, conditioned: bool) -> list[Recipe]:
        return [recipe for is_filtered, recipe in self._blocks if is_filtered == conditioned]

    def _block(self, block: list[Profile], conditioned: bool) -> Recipe:
        method = "imposed-margin" if any(profile.kind is Kind.MULTIPLE for profile in block) else "mca"
        if len(block) > 1 and (rule := block[0].question.asked_if):
            title = f"The questions that follow {quote(question_name(self.survey[rule.question]))}"
            return self._recipe(method, block, "These follow one filter, and are mapped among those asked.", title)
        reason = f"A multiple-response question with {block[0].common} common answers"
        return self._recipe(method, block, reason + (", mapped among those asked." if conditioned else "."))

    @property
    def texts(self) -> list[Recipe]:
        recipes = []
        for profile in sorted(self.of_kind(Kind.TEXT), key=lambda profile: -profile.words):
            if context := self.context(profile.answered):
                against = "scores" if all(each.kind is not Kind.SINGLE for each in context) else "closed answers"
                reason = (
                    f"An open question with {profile.size:,} answers, mapped by the {against} of those who wrote them."
                )
                recipes.append(Recipe(method="galt", reason=reason, text=profile.name, context=_names(context)))
        return recipes

    def context(self, rows: Booleans) -> list[Profile]:
        """What to map an open question by: its writers' scores or, with too few, closed answers too."""
        known = [
            profile for profile in self.usable if not profile.first_file and profile.covers(rows) >= _NEARLY_ALL_OF_THEM
        ]
        room = max(int(rows.sum()) // _ANSWERS_A_TERM, 2)
        scales = [profile for profile in known if profile.kind is Kind.SCALE and not profile.is_demographic]
        chosen = _within(scales, [profile.width for profile in scales], min(room, _MOST_SCORES))
        scores = sum(profile.width for profile in chosen)
        if scores < _FEWEST_QUESTIONS:
            singles = sorted(
                (profile for profile in known if profile.kind is Kind.SINGLE),
                key=lambda profile: profile.is_demographic,
            )
            chosen += _within(singles, [profile.common - 1 for profile in singles], room - scores)[
                : _MOST_CONTEXT - len(chosen)
            ]
        return chosen or scales[:1]

    def fallback(self) -> list[Recipe]:
        """For a survey too small for any family: whatever it has, demographics included."""
        chosen = self.main_questions([profile for profile in self.usable if profile.kind is not Kind.TEXT])[0]
        kinds = {profile.kind is Kind.NUMBER for profile in chosen}
        if sum(profile.width for profile in chosen) < 2:
            return []
        closed = "imposed-margin" if len(chosen) == 1 else "ca" if len(chosen) == 2 else "mca"
        method = "famd" if len(kinds) > 1 else "pca" if True in kinds else closed
        return [self._recipe(method, chosen[:_MOST_QUESTIONS], "These are all the questions that can be mapped.")]

    def supplementary(self, recipe: Recipe, active: Sequence[str]) -> tuple[str, ...]:
        """The demographics of an analysis's respondents, and the first closed questions, which tell who they are."""
        asked = [
            self.profiles[name].answered for name in ([recipe.text] if recipe.text else active) if name in self.profiles
        ]
        rows = np.any(asked, axis=0) if asked else np.ones(self.survey.respondents, dtype=bool)
        known = [
            profile
            for profile in self.usable
            if profile.name not in active
            and profile.kind in (Kind.SINGLE, Kind.SCALE, Kind.NUMBER)
            and not profile.question.is_grid
            and (recipe.first_file or not profile.first_file)
            and profile.covers(rows) >= _MOST_OF_THEM
        ]
        gates = {rule.question for name in (*active, recipe.text) if name and (rule := self.survey[name].asked_if)}
        others = [
            profile
            for profile in known
            if profile in self.closed and profile.common <= _MOST_STEPS and profile.name not in gates
        ]
        others = sorted(
            (profile for profile in others if not profile.is_lopsided),
            key=lambda profile: profile.kind is not Kind.SINGLE,
        )
        return _names(
            [profile for profile in known if profile.is_demographic][:_MOST_DEMOGRAPHICS] + others[:_MOST_PROFILING]
        )

    def _recipe(self, method: str, chosen: Sequence[Profile], reason: str, title: str = "", asked: str = "") -> Recipe:
        first_file = any(profile.first_file for profile in chosen)
        reason += _FIRST_FILE if first_file else ""
        return Recipe(
            method=method, title=title, reason=reason, questions=_names(chosen), asked=asked, first_file=first_file
        )


def _names(chosen: Iterable[Profile]) -> tuple[str, ...]:
    return tuple(profile.name for profile in chosen)


def _by_size(blocks: list[list[Profile]]) -> list[list[Profile]]:
    return sorted(blocks, key=lambda block: -sum(profile.size * profile.width for profile in block))


def _richness(block: Sequence[Profile]) -> float:
    """Respondents, common answers and ticks per respondent all give a map more to show, up to a point."""
    answers, ticks = sum(profile.common for profile in block), sum(profile.shares.sum() for profile in block)
    return float(max(profile.size for profile in block) * min(answers, 8) * min(ticks, 2))


def _within(chosen: Sequence[Profile], costs: Sequence[int], room: int) -> list[Profile]:
    """In order, those that still fit."""
    kept = []
    for profile, cost in zip(chosen, costs, strict=True):
        if cost <= room:
            kept.append(profile)
            room -= cost
    return kept
