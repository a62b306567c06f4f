"""The groups by which every question is broken down: those that were asked for, or else the demographics."""

from dataclasses import dataclass
from functools import cached_property

from chimap.algebra.arrays import Booleans
from chimap.analysis.variables import as_categories, find_variables
from chimap.narrative.obvious import is_recode
from chimap.narrative.traits import Trait, Traits
from chimap.tabulation import FEWEST_NAMED, SMALL_BASE, compare
from chimap.variables import Key, Kind, Role

MOST_COLUMNS = 16
_MOST_DEMOGRAPHICS, _MOST_GROUPS, _LEAST_COVERED = 4, 8, 0.75


@dataclass(frozen=True, eq=False)
class Banner:
    """`by` names the questions that were asked for, and `among` marks the respondents whom the report is about."""

    source: Traits
    by: tuple[str, ...]
    among: Booleans

    @cached_property
    def groups(self) -> list[Trait]:
        if self.by:
            return [group for name in self.by for group in self._groups_of(name, FEWEST_NAMED)]
        survey, chosen = self.source.survey, list[list[Trait]]()
        for question in survey.select(Kind.SINGLE, Kind.SCALE, Kind.NUMBER):
            if question.role is not Role.DEMOGRAPHIC or len(question.keys) > 1 or survey.unmatched(question):
                continue
            groups = self._groups_of(question.name, SMALL_BASE)
            covered = sum(group.has.sum() for group in groups) >= _LEAST_COVERED * self.among.sum()
            fits = 1 < len(groups) <= min(_MOST_GROUPS, MOST_COLUMNS - sum(map(len, chosen)))
            if covered and fits and not any(is_recode(compare(groups, other, survey.design)) for other in chosen):
                chosen.append(groups)
            if len(chosen) == _MOST_DEMOGRAPHICS:
                break
        return [group for groups in chosen for group in groups]

    @cached_property
    def parts(self) -> dict[Key, list[int]]:
        """The places in `groups` of each question's groups."""
        places: dict[Key, list[int]] = {}
        for place, group in enumerate(self.groups):
            places.setdefault(group.part, []).append(place)
        return places

    def _groups_of(self, name: str, fewest: int) -> list[Trait]:
        source = self.source
        (variables,) = as_categories(source.survey, find_variables(source.survey, [name]))
        recoded = variables.breakdowns(source.survey)
        groups = [
            group.among(self.among)
            for part in variables.keys
            for group in (source.recoded(part, recoded[part]) if part in recoded else source.answers(part))
        ]
        return [group for group in groups if group.telling and group.has.sum() >= fewest]
