"""The groups by which every question is broken down: those that were asked for, or else the demographics."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from chimap.algebra.arrays import Booleans
from chimap.analysis.variables import as_categories, find_variables
from chimap.narrative.obvious import is_recode
from chimap.narrative.traits import Form, Trait, Traits
from chimap.survey.detect.demographics import demographic_subject, is_of_another
from chimap.tabulation import FEWEST_NAMED, RARE, SMALL_BASE, Columns, Population, compare
from chimap.tabulation.measures import any_given
from chimap.tabulation.small_cells import handfuls
from chimap.translation import spoken
from chimap.variables import Key, Kind, Role
from chimap.variables.segments import Segmentation

MOST_COLUMNS = 16
POOLED = f" + {RARE}"
_MOST_DEMOGRAPHICS, _FEW_GROUPS, _MOST_GROUPS = 4, 7, 11
_LEAST_SHARE, _MOST_IN_ONE, _LEAST_COVERED = 0.02, 0.8, 0.7
_LEAST_REACH = 0.25
_ASKED_ONCE = ("age", "gender", "education")
_SAME_GROUPS = 0.9
"""Bands of age and of year of birth agree on this many people, though their edges differ."""


@dataclass(frozen=True, eq=False)
class Banner:
    """`by` names the questions that were asked for, and `among` marks the respondents whom the report is about.

    Unless it `chooses`, it adds no groups of its own.
    """

    source: Traits
    by: tuple[str, ...]
    among: Booleans
    chooses: bool = True

    @cached_property
    def groups(self) -> list[Trait]:
        """The waves, if there are any, come first."""
        wave = self.source.survey.wave if self.chooses else None
        waves = self._groups_of(wave.name, FEWEST_NAMED) if wave and wave.name not in self.by else []
        return waves + self._chosen()

    @cached_property
    def size(self) -> int:
        return self.source.count(self.source.everyone.among(self.among))

    def _chosen(self) -> list[Trait]:
        if self.by or not self.chooses:
            return [group for name in self.by for group in self._groups_of(name, FEWEST_NAMED)]
        survey, chosen = self.source.survey, list[list[Trait]]()
        segments = [
            self._groups_of(q.name, FEWEST_NAMED) for q in survey.questions if isinstance(q.recipe, Segmentation)
        ]
        suited = [*segments, *self._demographics()]
        # The file's own age groups are those of the maps too.
        ages = [groups for groups in suited if groups[0].is_age]
        banded = [groups for groups in ages if survey[groups[0].part.variable].kind is not Kind.NUMBER]
        suited = [groups for groups in suited if groups in banded or not (banded and groups in ages)]
        subjects = {groups[0].part: _subject(self.source, groups[0]) for groups in suited}
        # A long list, such as the regions, must leave room for the short ones.
        short = [groups for groups in suited if len(groups) <= _FEW_GROUPS]
        for groups in [*segments, *short[: _MOST_DEMOGRAPHICS - 1], *suited]:
            fits = len(chosen) < _MOST_DEMOGRAPHICS and len(groups) + sum(map(len, chosen)) <= MOST_COLUMNS
            subject = subjects[groups[0].part]
            if fits and not any(
                groups is other
                or (subject in _ASKED_ONCE and subject == subjects[other[0].part])
                or is_recode(compare(groups, other, self.source.population), _SAME_GROUPS)
                for other in chosen
            ):
                chosen.append(groups)
        return [group for groups in suited if groups in chosen for group in groups]

    def _demographics(self) -> Iterator[list[Trait]]:
        """The groups of each demographic that sorts nearly everyone, and not nearly all into one."""
        survey, size = self.source.survey, self.size
        for question in survey.select(Kind.SINGLE, Kind.SCALE, Kind.NUMBER):
            if question.role is Role.DEMOGRAPHIC and len(question.keys) == 1 and not is_of_another(question):
                groups = self._groups_of(question.name, max(SMALL_BASE, _LEAST_SHARE * size))
                sizes = list(map(self.source.count, groups))
                if (
                    1 < len(sizes) <= _MOST_GROUPS
                    and max(sizes) <= _MOST_IN_ONE * size
                    and sum(sizes) >= _LEAST_COVERED * size
                ):
                    yield groups

    @cached_property
    def columns(self) -> Columns:
        return Columns(self.groups, self.source.population, lettered=True)

    @cached_property
    def parts(self) -> dict[Key, list[int]]:
        """The places in `groups` of each question's groups."""
        places: dict[Key, list[int]] = {}
        for place, group in enumerate(self.groups):
            places.setdefault(group.part, []).append(place)
        return places

    def _groups_of(self, name: str, fewest: float) -> list[Trait]:
        source = self.source
        (variables,) = as_categories(source.survey, find_variables(source.survey, [name]))
        recoded = variables.breakdowns(source.survey)
        groups = [
            group.among(self.among)
            for part in variables.keys
            for group in (source.recoded(part, recoded[part]) if part in recoded else source.answers(part))
        ]
        kept = [group for group in groups if group.telling and source.count(group) >= fewest]
        return with_handfuls(kept, source.population, self._bases)

    @cached_property
    def _bases(self) -> list[Booleans]:
        """Who answered each closed question that is worth breaking down."""
        survey = self.source.survey
        answered = (survey.variable(question).answered for question in survey.select(Kind.SINGLE, Kind.SCALE))
        return [rows for rows in answered if rows.mean() > _LEAST_REACH]


def _subject(source: Traits, group: Trait) -> str:
    question = source.survey[group.part.variable]
    return demographic_subject(question, source.names.questionnaire) if question.role is Role.DEMOGRAPHIC else ""


def with_handfuls(groups: Sequence[Trait], population: Population, bases: Sequence[Booleans] = ()) -> list[Trait]:
    """The groups, where a handful of people that a question's groups leave out are counted with one, and named."""
    pooled = list(groups)
    for place, people in handfuls(groups, population, bases):
        if (host := groups[place]).form is Form.ANSWER:
            name, deed = f"{host.name} + {spoken(RARE)}", host.deed._replace(is_pooled=True)
            label = host.label._replace(name=name)
            pooled[place] = replace(host.combined(any_given, people), name=name, deed=deed, label=label, is_pooled=True)
    return pooled
