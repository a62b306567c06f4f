"""What one analysis can support: its tests, its axes and its percentages, before any of it is put into words."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from string import ascii_uppercase
from typing import Any

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Floats
from chimap.analysis.model import Analysis
from chimap.errors import collect_warnings, label_text
from chimap.interpret.meaning import AxisMeanings, Finding, describe_axes
from chimap.narrative.comparisons import LEVEL, Comparison, compare, compare_table
from chimap.narrative.traits import Trait, traits_of, word_traits
from chimap.survey import Survey

_MOST_READ, _MOST_AT_AN_END, _LONGEST_ON_A_MAP, _LONGEST_IN_A_SENTENCE = 3, 7, 22, 60
# An axis of these kinds says nothing of what people think. Fieldwork and language only cast doubt on one.
_HOLLOW = ("filter", "ticks", "blanks", "rare", "arch")


@dataclass(frozen=True, eq=False)
class Evidence:
    """The numbers behind the section of one analysis."""

    analysis: Analysis
    survey: Survey | None

    @property
    def is_table(self) -> bool:
        """Whether the map is of a table's rows and columns, and not of respondents' answers."""
        return self.analysis.kind in ("crosstab", "distances")

    @cached_property
    def p_value(self) -> float | None:
        """Of the whole map; None if it cannot be tested."""
        if self.analysis.test is not None:
            return float(self.analysis.test.p_value)
        table = self.analysis.crosstab
        if self.analysis.kind != "crosstab" or (table is not None and not table.testable):
            return None
        with collect_warnings():
            p_value = float(self.analysis.model.p_value_)
        return p_value if np.isfinite(p_value) else None

    @property
    def is_chance(self) -> bool:
        """Whether the map was tested, and failed."""
        return self.p_value is not None and self.p_value > LEVEL

    @cached_property
    def n_passing(self) -> int:
        """How many leading axes beat chance."""
        return 0 if self.analysis.test is None or self.is_chance else int(self.analysis.test.n_axes)

    @property
    def n_axes(self) -> int:
        """How many axes were kept."""
        return len(self.analysis.model.eigenvalues_)

    @cached_property
    def read_axes(self) -> list[int]:
        """The axes that are described: those that pass or, with no test of axes, the first two."""
        last = 0 if self.is_chance else 2 if self.analysis.test is None else self.n_passing
        return list(range(1, min(last, self.n_axes, _MOST_READ) + 1))

    @cached_property
    def sound_axes(self) -> list[int]:
        """Those of them that are not an artefact."""
        return [axis for axis in self.read_axes if not any(flaw.kind in _HOLLOW for flaw in self.flaws(axis))]

    @property
    def is_readable(self) -> bool:
        """Whether the map shows anything beyond chance and artefacts."""
        return bool(self.sound_axes) or (not self.is_chance and self.is_table)

    @cached_property
    def meanings(self) -> AxisMeanings:
        """The ends of each axis, and what goes with it."""
        return self.analysis.meanings or describe_axes(self.analysis.model)

    def flaws(self, axis: int) -> list[Finding]:
        """The reasons not to read an axis at face value."""
        return [finding for finding in self.meanings.findings if finding.axis == axis]

    @cached_property
    def noisy_samples(self) -> dict[str, float]:
        """The samples whose own words do not beat chance, with their p-values."""
        if self.analysis.test is None or len(samples := self.analysis.test.samples) < 2:
            return {}
        return {str(name): float(p_value) for name, p_value in samples["p_value"].items() if p_value > LEVEL}

    @cached_property
    def weights(self) -> Floats:
        """Of the respondents in the traits."""
        return np.empty(0) if self.analysis.weights is None else self.analysis.weights.to_numpy(float)

    @cached_property
    def traits(self) -> list[Trait]:
        """What is mapped."""
        if self.is_table:
            return []
        return word_traits(self.analysis) if self.analysis.text else traits_of(self.analysis, self.analysis.answers)

    @cached_property
    def rows(self) -> list[Trait]:
        """The rows of the crosstab: items from the highest down. A score's low half only repeats its high one."""
        rows: list[Trait] = []
        shown = (trait for trait in self.traits if trait.kind != "low")
        for (_, kind), run in groupby(shown, lambda trait: (trait.heading, trait.kind)):
            own = list(run)
            rows += own if kind == "answer" else sorted(own, key=lambda trait: -self._share(trait))
        return rows

    def _share(self, trait: Trait) -> float:
        return float(self.weights @ trait.has / (self.weights @ trait.base or 1))

    @cached_property
    def groups(self) -> list[Trait]:
        """Its columns: the groups asked for, the context of a text, the supplementary answers; else the map's own."""
        analysis = self.analysis
        frames = [None if analysis.groups is None else analysis.groups.to_frame()]
        frames += [analysis.answers if analysis.text else None, analysis.supplementary]
        found: dict[str, list[Trait]] = {}
        for frame in frames:
            earlier = set(found)
            for trait in traits_of(analysis, frame):
                if trait.variable not in earlier and trait.telling:
                    found.setdefault(trait.variable, []).append(trait)
        leading = {trait.variable for axis in self.read_axes or [1] for end in self.ends(axis) for trait in end[:2]}
        own = [trait for trait in self.traits if trait.variable in leading and trait.telling and not analysis.text]
        return [trait for traits in found.values() for trait in traits] or own

    @property
    def by(self) -> str | None:
        """The variable whose groups the user asked to compare."""
        return None if self.analysis.groups is None else label_text(self.analysis.groups.name)

    @cached_property
    def comparison(self) -> Comparison | None:
        """`rows` by `groups`, or the table itself."""
        if self.analysis.kind == "crosstab":
            return compare_table(self.analysis)
        return compare(self.rows, self.groups, self.weights) if self.rows else None

    @cached_property
    def means(self) -> Comparison | None:
        """The mean of each score, by `groups`."""
        scored = [trait for trait in self.rows if trait.scores is not None]
        return compare(scored, self.groups, self.weights, means=True) if scored else None

    @cached_property
    def leading_variables(self) -> list[str]:
        """The variables of `groups`: the one asked for, then those whose groups differ most."""
        strength = {group.variable: 0.0 for group in self.groups}
        if self.comparison is not None:
            for group, z in zip(self.groups, self.comparison.z.T, strict=False):
                strength[group.variable] = max(strength[group.variable], float(np.square(z).sum()))
        return sorted(strength, key=lambda variable: (variable != self.by, -strength[variable]))

    @cached_property
    def letters(self) -> dict[str, str]:
        """A letter for each question whose wording is too long for a label."""
        groups = sorted(self.groups, key=lambda group: self.leading_variables.index(group.variable))
        wordings = dict.fromkeys(
            trait.long_question or trait.heading
            for trait in self.traits + groups
            if trait.long_question or (trait.kind == "answer" and len(trait.heading) > _LONGEST_ON_A_MAP)
        )
        return {wording: ascii_uppercase[place % 26] * (place // 26 + 1) for place, wording in enumerate(wordings)}

    @cached_property
    def long_questions(self) -> dict[str, str]:
        """The letters of the questions that are too long for a sentence too."""
        return {wording: letter for wording, letter in self.letters.items() if len(wording) > _LONGEST_IN_A_SENTENCE}

    def ends(self, axis: int) -> tuple[list[Trait], list[Trait]]:
        """The traits at the negative and the positive end of an axis. A score is where it is high."""
        sides: tuple[dict[str, Trait], dict[str, Trait]] = {}, {}
        for point in self._ends[self._ends["axis"] == axis].itertuples():
            trait, side = self._trait_at(point.label), point.end == "positive"
            if trait is not None and trait.kind == "low":
                trait, side = self._by_point[f"{trait.variable}: +"], not side
            if trait is not None and trait.sample not in self.noisy_samples:
                sides[side].setdefault(trait.point, trait)
        return list(sides[0].values())[:_MOST_AT_AN_END], list(sides[1].values())[:_MOST_AT_AN_END]

    @cached_property
    def _ends(self) -> pd.DataFrame:
        """Far down each end, since the first points may be noise, or two poles of one score."""
        return describe_axes(self.analysis.model, n_points=8 * _MOST_AT_AN_END).ends

    def _trait_at(self, label: Any) -> Trait | None:
        return self._by_point.get(label_text(label)) or self._by_point.get(f"{label_text(label)}: +")

    @cached_property
    def _by_point(self) -> dict[str, Trait]:
        return {trait.point: trait for trait in self.traits}
