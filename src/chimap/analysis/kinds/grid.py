"""A grid of objects by attributes, such as brands by their image."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np
import pandas as pd

from chimap.analysis.base import Base, Inputs
from chimap.analysis.inference import design_frames, with_inference
from chimap.analysis.method import Method
from chimap.analysis.model import Analysis, Guide, MapKind
from chimap.analysis.study.model import Study
from chimap.errors import ChimapError
from chimap.interpret.meaning import describe_axes
from chimap.methods.multi_response import MultiResponseCA
from chimap.survey import Survey
from chimap.tabulation.grids import Stacked
from chimap.variables import Key, Kind, Question


class ObjectsByAttributes(Method):
    accepts = (Kind.GRID,)
    kind = MapKind.GRID
    guide = Guide(
        "Multiple-response correspondence analysis",
        "Maps brands or products by what people tick for each, relative to all that each is ticked for, so that "
        "being well known makes no axis.",
        "A brand or product goes more than usual with what lies in the same direction from the centre. Those that lie "
        "close together are seen alike.",
    )

    def may_skip(self, question: Question) -> bool:
        return True

    def learn(self, survey: Survey) -> None:
        self.question = self.active[0].question
        if len(self.active) > 1 or self.question.kind is not Kind.GRID:
            raise ChimapError("grid maps one question of the kind 'grid'. See `chimap inspect`, and name that alone.")

    def estimator(self, axes: int) -> MultiResponseCA:
        return MultiResponseCA(axes, relative_to="ticks")

    def keys(self, survey: Survey) -> dict[Hashable, Key]:
        return {}

    def prepare(self, base: Base) -> Inputs:
        stacked = Stacked.of(base.survey, self.question, base.rows)
        base.keep(np.isin(np.arange(len(base.rows)), stacked.people))
        ticks = pd.DataFrame(stacked.ticks, stacked.people, stacked.attributes)
        objects = pd.Series(pd.Categorical.from_codes(stacked.rated, pd.Index(stacked.objects)), stacked.people)
        return replace(base.inputs(ticks, objects), sample_weight=pd.Series(stacked.design.weights, stacked.people))

    def fit(self, analysis: Analysis, survey: Survey, inputs: Inputs, is_summed: bool) -> Analysis:
        self.model.fit(*inputs.data, sample_weight=inputs.sample_weight)
        return replace(analysis, meanings=describe_axes(self.model))

    def test(self, analysis: Analysis, survey: Survey, inputs: Inputs, study: Study) -> Analysis:
        design = survey.design.of_rows(np.arange(survey.respondents))
        return with_inference(analysis, study, None, **design_frames(design))


METHOD = ObjectsByAttributes
