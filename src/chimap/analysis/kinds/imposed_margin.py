"""Tick boxes and filtered questions, among those who were asked any of them."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Booleans
from chimap.analysis.base import Base, Inputs, Treatment, told
from chimap.analysis.categories import Categorical
from chimap.analysis.model import Guide, MapKind
from chimap.analysis.variables import Variables, side_by_side
from chimap.errors import listing
from chimap.lexicon import is_none_of_these
from chimap.methods.imposed_margin import ImposedMarginCA
from chimap.survey import Survey
from chimap.tables.ticks import TICKED, UNTICKED
from chimap.translation import mark
from chimap.variables import Key, Kind, Question, Status

_FEWEST_EXPECTED = 8
MOST_BOXES = 30
"""The most that a map which nobody asked for has room to name."""
_FEW_TICKS, _RARE_BOX = 5, 0.5
"""Where nobody ticks more than a few, a box with half an average one's ticks takes an axis, and the rest are a heap."""


class Ticks(Categorical):
    kind = MapKind.TICKS
    guide = Guide(
        mark("Correspondence analysis with an imposed margin"),
        mark("Maps tick boxes and filtered questions. Each respondent counts alike, however many boxes they ticked."),
        mark(
            "Options that lie in the same direction tend to be ticked by the same people. Those that nearly everyone "
            "ticks stay near the centre."
        ),
    )

    def may_skip(self, question: Question) -> bool:
        """The imposed margin is made for questions under different filters."""
        return bool(question.asked_if) and len({variables.question.asked_if for variables in self.active}) > 1

    def learn(self, survey: Survey) -> None:
        if len(self.active) == 1 and (alone := _exclusive(self.active[0], survey)):
            self.active = [self.active[0].only({key for key in self.active[0].keys if key.option not in alone})]
            self.notes.append(told(f"{listing(alone)}, which excludes the other boxes, counts as no tick."))
        super().learn(survey)
        if self.recipe.optional and self.recipe.min_share is None:
            self.rare = max(self.rare, self._least_share(survey))
        self.columns = side_by_side((_boxes(variables, survey) for variables in self.active), survey).columns
        self.note_off_topic(survey, self.active, "count as no tick")

    def _least_share(self, survey: Survey) -> float:
        """What a box needs to be among the commonest, and not to be rare beside them."""
        ticks = self.answered(self.base(survey))
        weights = survey.design.weights[ticks.index]
        shares = np.sort(weights @ ticks.to_numpy() / weights.sum())[-MOST_BOXES:]
        least = shares[0] if ticks.shape[1] > MOST_BOXES else 0
        if shares[-1] >= self.rare and ticks.sum(axis=1).max() <= _FEW_TICKS:
            least = max(least, _RARE_BOX * shares[shares >= self.rare].mean())
        return float(np.floor(1000 * least) / 1000)

    def estimator(self, axes: int) -> ImposedMarginCA:
        return ImposedMarginCA(axes, min_share=self.rare)

    def answered(self, base: Base) -> pd.DataFrame:
        survey = base.survey
        base.keep(np.any([survey.variable(variables.question).asked for variables in self.active], axis=0))
        ticks = side_by_side((_boxes(variables, survey) for variables in self.active), survey)
        if (silent := base.rows & ~ticks.to_numpy().any(axis=1)).any():
            base.keep(~silent | self._stayed(survey), Treatment.GONE)
        return base.of(ticks)

    def prepare(self, base: Base) -> Inputs:
        return base.inputs(self.answered(base).reindex(columns=self.columns, fill_value=False))

    def counts(self, inputs: Inputs) -> pd.Series:
        return pd.Series(inputs.data[0].sum())

    def suspects(self, inputs: Inputs) -> dict[str, pd.DataFrame]:
        return {"ticks": inputs.data[0]}

    def keys(self, survey: Survey) -> dict[Hashable, Key]:
        keys = super().keys(survey)
        lone = (label for variables in self.active if _is_box(variables) for label in variables.labels)
        return keys | {(label, ""): keys[label, TICKED] for label in lone}

    def _stayed(self, survey: Survey) -> Booleans | bool:
        """Who went on. No tick is an answer from them, while the others may never have seen the question."""
        first = min(variables.question.columns for variables in self.active)
        onward = [question for question in survey.select() if question.columns >= first]
        if len(onward) < len(self.active) + 2:
            return True
        return np.logical_or.reduce([survey.variable(question).status <= Status.NON_ANSWER for question in onward])


def _exclusive(variables: Variables, survey: Survey) -> list[str]:
    """The boxes, such as "None of these", that exclude all others. Each would take an axis to say so."""
    if variables.question.kind is not Kind.MULTIPLE:
        return []
    ticks = variables.ticks(survey).droplevel(0, axis=1)
    counts = ticks.sum(axis=1)
    expected = ticks.sum() * (counts > 1).sum() / max((counts > 0).sum(), 1)
    is_alone = ~ticks[counts > 1].any() & (expected >= _FEWEST_EXPECTED)
    return [box for box in ticks.columns if is_alone[box] or is_none_of_these(box)]


def _is_box(variables: Variables) -> bool:
    """A column of 0 and 1 is one tick box, as it is for the estimator."""
    return variables.question.kind is not Kind.MULTIPLE and set(variables.question.valid_options) == {UNTICKED, TICKED}


def _boxes(variables: Variables, survey: Survey) -> pd.DataFrame:
    ticks = variables.ticks(survey)
    return ticks.drop(columns=UNTICKED, level=1).rename(columns={TICKED: ""}, level=1) if _is_box(variables) else ticks


METHOD = Ticks
