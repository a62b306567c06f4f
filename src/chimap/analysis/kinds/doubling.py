"""Each rating or rank as two poles. Rank 1 is best."""

from collections.abc import Hashable
from dataclasses import replace

import pandas as pd

from chimap.analysis.base import Base, Inputs
from chimap.analysis.kinds.ca import Crossed
from chimap.analysis.model import MapKind
from chimap.analysis.scores import Scored
from chimap.errors import ChimapError
from chimap.lexicon import is_catch_all, is_none_of_these
from chimap.methods.ca import CA
from chimap.survey import Survey
from chimap.tables.counts import POLES
from chimap.tables.ratings import double
from chimap.translation import mark
from chimap.variables import Key, Kind

_READINGS = {
    MapKind.RATINGS: mark("Items whose lines point the same way are rated alike by the same people."),
    MapKind.RANKING: mark("Items whose lines point the same way are preferred by the same people."),
}


class Doubled(Scored):
    accepts = (Kind.SCALE,)
    takes_categories = False

    def learn(self, survey: Survey) -> None:
        if self.recipe.optional:  # "Other" may be ranked too
            self.active = [v.only({key for key in v.keys if not _is_aside(key.option)}) for v in self.active]
        super().learn(survey)
        ranked = {variables.question.kind is Kind.RANKING for variables in self.active}
        if len(ranked) > 1:
            raise ChimapError("Rankings and ratings run opposite ways. Double them in separate analyses.")
        self.kind = MapKind.RANKING if ranked.pop() else MapKind.RATINGS
        self.guide = replace(Crossed.guide, reading=_READINGS[self.kind])
        self.low, self.high = self.known.min(), self.known.max()
        for variables in (variables for variables in self.active if variables.is_numeric):
            self.low[list(variables.labels)], self.high[list(variables.labels)] = survey.bounds(variables.question)

    def estimator(self, axes: int) -> CA:
        return CA(axes)

    def prepare(self, base: Base) -> Inputs:
        inputs = super().prepare(base)
        (scores,), best = inputs.data, "low" if self.kind is MapKind.RANKING else "high"
        return replace(inputs, data=(double(scores, self.low, self.high.combine(scores.max(), max), best=best),))

    def suspects(self, inputs: Inputs) -> dict[str, pd.DataFrame]:
        return {}

    def keys(self, survey: Survey) -> dict[Hashable, Key]:
        return {(label, pole): key for variables in self.active for key, label in variables.labelled for pole in POLES}

    def opposites(self) -> set[Hashable]:
        return {(label, POLES[1]) for variables in self.active for label in variables.labels}


def _is_aside(option: str) -> bool:
    return bool(option) and (is_catch_all(option) or is_none_of_these(option))


METHOD = Doubled
