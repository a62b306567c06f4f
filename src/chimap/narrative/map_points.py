"""What each point of an analysis stands for, and what a map calls it."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Booleans
from chimap.analysis.model import Analysis, MapKind
from chimap.lexicon.shortening import brief
from chimap.plot.layers import are_numbers
from chimap.plot.wording import label_pairs
from chimap.results.cloud import Cloud
from chimap.survey import Survey
from chimap.tabulation import SMALL_BASE
from chimap.text.languages import language_name
from chimap.variables import Breakdown, Key, Kind, Question


@dataclass(frozen=True, eq=False)
class Points:
    """Looks up the labels of an analysis's clouds by their keys. A table file has neither keys nor a survey."""

    analysis: Analysis
    survey: Survey | None

    def named(self, cloud: Cloud) -> Cloud:
        """The same points under (short name, answer). A score has no answer, and a pole keeps its sign."""
        keys = [self.analysis.keys.get(label) for label in cloud.labels]
        unticked = {key for key, label in zip(keys, cloud.labels, strict=True) if label in self.analysis.opposites}
        pairs = [
            self._pair(label, key, key in unticked) or self._in_table(*given)
            for label, key, given in zip(cloud.labels, keys, label_pairs(cloud.labels), strict=True)
        ]
        return replace(cloud, labels=pd.MultiIndex.from_tuples(pairs)) if pairs else cloud

    def named_words(self, cloud: Cloud) -> Cloud:
        """Words under the names of their languages."""
        labels = cloud.labels
        if isinstance(labels, pd.MultiIndex):
            labels = labels.set_levels(list(map(language_name, labels.levels[0])), level=0)
        return replace(cloud, labels=labels)

    def sizeable(self, cloud: Cloud) -> Booleans:
        """Which points are numbers, or groups with enough respondents to be placed."""
        return are_numbers(cloud) | np.array([self._size(label) >= SMALL_BASE / 2 for label in cloud.labels], bool)

    def steps(self, cloud: Cloud) -> dict[str, list[str]]:
        """The answers of each ordered question in a cloud, from low to high, as `named` calls them."""
        found: dict[str, list[tuple[int, str]]] = {}
        for label, (name, answer) in zip(cloud.labels, self.named(cloud).labels, strict=True):
            key = self.analysis.keys.get(label)
            question, breakdown = self._question(key), self._breakdowns.get(key)
            if key and question and breakdown and question.kind in (Kind.SCALE, Kind.NUMBER, Kind.RANKING):
                is_step = key.option not in question.non_answers and not self._is_pole(key)
                found.setdefault(name, []).extend([(breakdown.keys.index(key), answer)] * is_step)
        return {name: [answer for _, answer in sorted(steps)] for name, steps in found.items()}

    def _pair(self, label: Hashable, key: Key | None, has_opposite: bool) -> tuple[str, str] | None:
        if not key or not (question := self._question(key)):
            return None
        name, is_opposite = self._names[_part(question, key)], label in self.analysis.opposites
        if self._is_pole(key):
            return name, "-" if is_opposite else "+"
        if question.kind is not Kind.MULTIPLE:
            return name, "" if key in question.keys else brief(question.options).get(key.option, key.option)
        if has_opposite:
            return name, "not ticked" if is_opposite else "ticked"
        return question.label, name

    def _in_table(self, heading: str, name: str) -> tuple[str, str]:
        banners = {} if self.analysis.crosstab is None else self.analysis.crosstab.banners
        banner = next((banner for banner, columns in banners.items() if name in columns), heading)
        return (banner, name.removeprefix(f"{banner}: ")) if banner else (name, "")

    def _is_pole(self, key: Key) -> bool:
        return self.analysis.kind in (MapKind.RATINGS, MapKind.RANKING) and key in self.analysis.active

    def _question(self, key: Key | None) -> Question | None:
        return self._questions.get(key.variable) if key else None

    def _size(self, label: Hashable) -> int:
        key = self.analysis.keys.get(label)
        if not key or key not in self._breakdowns or self.analysis.weights is None:
            return 0
        breakdown = self._breakdowns[key]
        has = breakdown.gave(key) ^ (breakdown.base & (label in self.analysis.opposites))
        return int(has[self.analysis.weights.index].sum())

    @cached_property
    def _questions(self) -> dict[str, Question]:
        used = {key.variable for key in self.analysis.keys.values()}
        return {q.name: q for q in (self.survey.questions if self.survey else ()) if q.name in used}

    @cached_property
    def _breakdowns(self) -> dict[Key | None, Breakdown]:
        """The breakdown that counts each answer."""
        variables = map(self.survey.variable, self._questions.values()) if self.survey else ()
        every = [*(found for variable in variables for found in variable.breakdowns.values())]
        return {key: found for found in (*every, *self.analysis.recoded.values()) for key in found.keys}

    @cached_property
    def _names(self) -> dict[Key, str]:
        """Short names. An item whose name says nothing alone, or recurs, follows its question's."""
        asked = [(self._questions.get(key.variable), key) for key in self.analysis.keys.values()]
        names = {_part(question, key): question.short_name(key) for question, key in asked if question}
        uses = Counter(names.values())
        for part, name in names.items():
            if part.item and (uses[name] > 1 or not any(map(str.isalpha, name))):
                names[part] = f"{self._questions[part.variable].label}: {name}"
        return names


def _part(question: Question, key: Key) -> Key:
    """The question, item or box that a key belongs to."""
    return key if key in question.keys else key._replace(option="")
