"""A grid of objects by attributes, such as brands by their image; or the boxes of a tick list by groups of people."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from chimap.analysis.base import Base, Inputs, told
from chimap.analysis.inference import design_frames, with_inference
from chimap.analysis.method import Method
from chimap.analysis.model import Analysis, Guide, MapKind
from chimap.analysis.study.model import Study
from chimap.analysis.variables import as_categories, crosses_a_list, object_named
from chimap.errors import ChimapError, collect_warnings, listing
from chimap.interpret.meaning import describe_axes
from chimap.interpret.pairs import MOST_PRODUCTS, pairwise_test
from chimap.methods.multi_response import MultiResponseCA
from chimap.survey import Survey
from chimap.tabulation import FEWEST_NAMED
from chimap.tabulation.grids import Stacked
from chimap.translation import mark
from chimap.variables import Key, Kind, Question

_NAME = mark("Multiple-response correspondence analysis")
_OF_RATINGS = mark(
    "Maps brands or products by their mean ratings, counted from the low end of the scale and relative to all of "
    "their ratings, so that being rated high on everything makes no axis."
)
_OF_GROUPS = Guide(
    _NAME,
    mark("Maps groups of people by the boxes that they tick, relative to all their ticks."),
    mark(
        "A group ticks more than usual what lies in the same direction from the centre. Groups that lie close "
        "together tick alike."
    ),
)


class ObjectsByAttributes(Method):
    accepts = (Kind.GRID,)
    kind = MapKind.GRID
    guide = Guide(
        _NAME,
        mark(
            "Maps brands or products by what people tick for each, relative to all that each is ticked for, so that "
            "being well known makes no axis."
        ),
        mark(
            "A brand or product goes more than usual with what lies in the same direction from the centre. Those that "
            "lie close together are seen alike."
        ),
    )

    def may_skip(self, question: Question) -> bool:
        return True

    def learn(self, survey: Survey) -> None:
        self.question, self.crosses = self.active[0].question, crosses_a_list(self.active)
        if self.crosses:
            self.active = as_categories(survey, sorted(self.active, key=lambda v: v.question.kind is not Kind.MULTIPLE))
            self.guide = _OF_GROUPS
            self.note_off_topic(survey, self.active, "are left out")
        elif len(self.active) > 1 or not self.question.has_objects:
            raise ChimapError(
                "grid maps one grid of objects by attributes, or a tick list by one question's groups. "
                "To make a grid of several questions, give each with --grid."
            )
        elif self.question.kind is not Kind.GRID:
            self.guide = replace(self.guide, description=_OF_RATINGS)
        if not self.crosses and self.question.known:
            self.notes.append(told(f"Each counts only those who named it at {survey[self.question.known].label!r}."))

    def estimator(self, axes: int) -> MultiResponseCA:
        return MultiResponseCA(axes, relative_to="ticks", blanks="not_asked")

    def keys(self, survey: Survey) -> dict[Hashable, Key]:
        if not self.crosses:
            return {}
        points, (boxes, groups) = super().keys(survey), (list[Any](part.ticks(survey)) for part in self.active)
        return {box[1]: points[box] for box in boxes} | {self._group(g, boxes): points[g] for g in groups}

    @staticmethod
    def _group(group: tuple[str, str], boxes: Sequence[tuple[str, str]]) -> str:
        """A group's name, after its question's if a box has the same."""
        return ": ".join(group) if group[1] in (name for _, name in boxes) else group[1]

    def prepare(self, base: Base) -> Inputs:
        ticks, objects = self._by_group(base) if self.crosses else self._by_object(base)
        base.keep(np.isin(np.arange(len(base.rows)), ticks.index))
        weights = pd.Series(base.survey.design.weights[ticks.index], ticks.index)
        return replace(base.inputs(ticks, pd.Series(objects, ticks.index)), sample_weight=weights)

    def _by_object(self, base: Base) -> "tuple[pd.DataFrame, pd.Categorical[str]]":
        stacked = Stacked.of(base.survey, self.question, base.rows)
        return stacked.frame, pd.Categorical.from_codes(stacked.rated, pd.Index(stacked.objects))

    def _by_group(self, base: Base) -> "tuple[pd.DataFrame, pd.Categorical[str]]":
        boxes, groups = (part.ticks(base.survey) for part in self.active)
        parts = base.survey.variable(question := self.active[0].question).breakdowns
        listed = list[Any](boxes)
        shown = np.column_stack([parts[Key(question.name, option=option)].base for _, option in listed])
        rows = base.rows & shown.any(axis=1)
        fewest = FEWEST_NAMED if self.recipe.min_share is None else self.recipe.min_share * rows.sum()
        is_common = (boxes[rows].sum() >= fewest).to_numpy()
        groups = groups.loc[:, groups[rows].sum() >= max(fewest, 1)]
        if min(is_common.sum(), groups.shape[1]) < 2:
            raise ChimapError("One of these questions has only rare answers. With --min-share 0, they are mapped too.")
        rows &= groups.any(axis=1).to_numpy()
        names = pd.Index([self._group(group, listed) for group in list[Any](groups)], dtype="str")
        ticks = boxes.astype(float).where(shown).droplevel(0, axis=1).loc[rows, is_common]
        return ticks, pd.Categorical.from_codes(groups[rows].to_numpy().argmax(axis=1), names)

    def fit(self, analysis: Analysis, survey: Survey, inputs: Inputs, is_summed: bool) -> Analysis:
        self.model.fit(*inputs.data, sample_weight=inputs.sample_weight)
        names = list(self.model.rows_.labels)
        focus = object_named(self.recipe.focus, names)
        if self.recipe.focus and not focus:
            raise ChimapError(f"focus: {self.recipe.focus!r} is not on this map, which has {listing(names)}.")
        return replace(analysis, meanings=describe_axes(self.model), focus=focus)

    def test(self, analysis: Analysis, survey: Survey, inputs: Inputs, study: Study) -> Analysis:
        design = design_frames(survey.design.of_rows(np.arange(survey.respondents)))
        analysis = with_inference(analysis, study, None, **design)
        if analysis.test is None or len(self.model.rows_) > MOST_PRODUCTS:
            return analysis
        given = {name: analysis.as_fitted(frame) for name, frame in design.items()}
        with collect_warnings():  # the fit has issued them
            pairs = pairwise_test(
                self.model, *inputs.data, sample_weight=inputs.sample_weight, n_permutations=study.permutations, **given
            )
        return replace(analysis, pairs=pairs)


METHOD = ObjectsByAttributes
