"""The closed questions of one class, the recipe's `among`, with the distances of everyone."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Booleans
from chimap.analysis.base import Base, Inputs
from chimap.analysis.categories import PASSIVE, SAME_DIRECTION, Categorical
from chimap.analysis.model import Guide
from chimap.errors import ChimapError
from chimap.methods.class_specific import ClassSpecificMCA
from chimap.survey import Survey
from chimap.tables.answers import MISSING
from chimap.translation import mark


class ClassSpecific(Categorical):
    guide = Guide(
        mark("Class-specific multiple correspondence analysis"),
        mark("Maps one group's answers, with distances as they are in the whole sample."),
        SAME_DIRECTION,
    )

    def learn(self, survey: Survey) -> None:
        if not self.recipe.among:
            raise ChimapError("class-specific needs its class: give among, as a question and its answers.")
        super().learn(survey)
        self.note_off_topic(survey, self.active, PASSIVE)
        self.passive: list[tuple[Hashable, str]] = [*self.chosen]
        for label, column in self.answered(self.base(survey)).items():
            shares = column.value_counts() / len(column)
            self.passive += [(label, name) for name in (*shares.index[(shares > 0) & (shares < self.rare)], MISSING)]

    def estimator(self, axes: int) -> ClassSpecificMCA:
        return ClassSpecificMCA(axes, self.passive)

    def subgroup(self, survey: Survey) -> Booleans:
        return np.ones(survey.respondents, dtype=bool)

    def prepare(self, base: Base) -> Inputs:
        members = pd.Series(self.among(base.survey))
        everyone = base.inputs(self.answered(base), base.of(members))
        base.keep(members)
        return replace(base.inputs(*everyone.data), sample_weight=everyone.sample_weight)


METHOD = ClassSpecific
