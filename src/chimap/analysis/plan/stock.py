"""The questions that a plan can draw on."""

from collections.abc import Iterable
from functools import cached_property

from chimap.analysis.plan import groups
from chimap.analysis.plan.profile import Part, Profile, profiles
from chimap.analysis.plan.worth import LONG
from chimap.survey import Survey
from chimap.survey.detect.naming import questionnaire_of
from chimap.variables import Kind

SHORT_SCALE = 7
"""The steps of a scale that has no more can be mapped as categories."""


class Stock:
    """A survey's questions, but for some that are `reserved`, sorted by the use that they could have."""

    def __init__(self, survey: Survey, reserved: Iterable[str] = ()) -> None:
        self.survey, self.profiles = survey, {profile.name: profile for profile in profiles(survey)}
        self.questionnaire = questionnaire_of(survey.questions)
        reserved = set(reserved)
        self._open = [profile for profile in self.profiles.values() if profile.name not in reserved]
        self.places = {profile: place for place, profile in enumerate(self._open)}

    @cached_property
    def usable(self) -> list[Profile]:
        return [profile for profile in self._open if not profile.unfit]

    @property
    def is_long(self) -> bool:
        return len(self.profiles) > LONG

    def of_kind(self, *kinds: Kind) -> list[Profile]:
        """The questions that may shape a map: demographics only describe it."""
        chosen = (profile for profile in self.usable if profile.kind in kinds and not profile.is_demographic)
        return [profile for profile in chosen if not profile.question.has_objects]

    @cached_property
    def batteries(self) -> list[list[Part]]:
        return list(groups.batteries(self._open, self.of_kind(Kind.SCALE, Kind.NUMBER), self.questionnaire))

    @cached_property
    def in_batteries(self) -> set[Profile]:
        return {part.profile for battery in self.batteries for part in battery}

    @cached_property
    def closed(self) -> list[Profile]:
        """The single questions and short scales that are in no battery."""
        taken = self.in_batteries | groups.choice_tasks(self.of_kind(Kind.SINGLE))
        return [
            profile
            for profile in self.of_kind(Kind.SINGLE, Kind.SCALE)
            if profile not in taken and (profile.kind is Kind.SINGLE or profile.steps <= SHORT_SCALE)
        ]


def names_of(chosen: Iterable[Profile]) -> tuple[str, ...]:
    return tuple(profile.name for profile in chosen)
