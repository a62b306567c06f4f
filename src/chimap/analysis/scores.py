"""What the methods for scores share: imputation, and closed questions beside them."""

from dataclasses import replace
from typing import ClassVar

import numpy as np
import pandas as pd

from chimap.analysis.base import Base, Inputs, Treatment
from chimap.analysis.categories import Pooling
from chimap.analysis.method import Method
from chimap.analysis.model import Analysis, MapKind
from chimap.analysis.study.model import Study
from chimap.analysis.variables import as_categories, side_by_side
from chimap.survey import Survey
from chimap.tables.imputation import impute
from chimap.translation import mark
from chimap.variables import Key, Kind

ANSWERS_AND_ARROWS = mark(
    "Answers that lie in the same direction tend to be given by the same people, and an arrow points towards those "
    "with high values."
)


class Scored(Method):
    """Scales and numbers as scores, whose blanks are imputed; other questions as categories."""

    kind = MapKind.MIXED
    takes_categories: ClassVar[bool] = True
    imputes = True
    imputed = Treatment.IMPUTED

    def learn(self, survey: Survey) -> None:
        self.numeric = [variables for variables in self.active if variables.is_numeric or not self.takes_categories]
        closed = as_categories(survey, [variables for variables in self.active if variables not in self.numeric])
        self.note_off_topic(survey, self.numeric, "count as missing scores")
        base = self.base(survey)
        scores = self._scores(base)
        self.pooling = Pooling(closed, base, self.min_share(len(base)))
        self.notes += self.pooling.notes()
        self.pooling.categories(base)
        self.known = base.of(scores)

    def prepare(self, base: Base) -> Inputs:
        return base.inputs(self.completed(self.answered(base), base, self.known))

    def observed(self, survey: Survey, inputs: Inputs) -> pd.DataFrame | None:
        """An imputed score follows from the others, and would pass for association."""
        rated = [variables.scores(survey) for variables in self.numeric if variables.question.kind is not Kind.RANKING]
        return side_by_side(rated, survey).notna()

    def test(self, analysis: Analysis, survey: Survey, inputs: Inputs, study: Study) -> Analysis:
        """An item's point rests only on those who rated it, so its variance is divided by their share."""
        analysis = super().test(analysis, survey, inputs, study)
        observed = self.observed(survey, inputs)
        if not analysis.bootstrap or "columns" not in analysis.bootstrap.clouds or observed is None:
            return analysis
        shares = observed.loc[analysis.rows].mean()
        of_key = {key: shares.get(label, 1.0) for variables in self.numeric for key, label in variables.labelled}
        points = analysis.bootstrap.clouds["columns"].labels
        rated = np.array([of_key.get(analysis.keys.get(point, Key("")), 1.0) for point in points])
        return replace(analysis, bootstrap=analysis.bootstrap.widened("columns", 1 / rated))

    def suspects(self, inputs: Inputs) -> dict[str, pd.DataFrame]:
        return {"variables": inputs.data[0]}

    def answered(self, base: Base) -> pd.DataFrame:
        """The scores and the categories of those who were asked, and gave enough of them."""
        frame = pd.concat([self._scores(base), self.pooling.categories(base)], axis=1)
        return base.of(frame[[label for variables in self.active for label in variables.labels]])

    def completed(self, answers: pd.DataFrame, base: Base, known: pd.DataFrame) -> pd.DataFrame:
        """The same with the blank scores imputed and counted. A batch leans on the subsample's `known` scores."""
        scores = answers[known.columns]
        if not (blanks := int(scores.isna().to_numpy().sum())):
            return answers
        base.treated[self.imputed] += blanks
        both = scores if known.index.equals(scores.index) else pd.concat([scores, known])
        weights = base.survey.design.weights[scores.index] if both is scores else None
        bounds = {name: (column.min(), column.max()) for name, column in both.items() if column.nunique() > 1}
        axes = min(2, both.shape[1] // 3 or 1)
        whole = impute(both.reset_index(drop=True), axes, sample_weight=weights, bounds=bounds)
        scores = whole.iloc[: len(scores)].set_axis(scores.index)
        return pd.concat([scores, answers.drop(columns=scores.columns)], axis=1)[answers.columns]

    def _scores(self, base: Base) -> pd.DataFrame:
        survey, blocks = base.survey, []
        for variables in self.numeric:
            block = variables.scores(survey)
            blocks.append(_with_last_ranks(block, base) if variables.question.kind is Kind.RANKING else block)
        scores = side_by_side(blocks, survey)
        if self.numeric and not self.recipe.text:
            base.keep(scores.notna().any(axis=1))
        if self.numeric:
            base.keep(2 * scores.notna().sum(axis=1) >= max(scores.shape[1] - 1, 1), Treatment.INCOMPLETE)
        return scores


def _with_last_ranks(ranks: pd.DataFrame, base: Base) -> pd.DataFrame:
    """Whatever a respondent left unranked ties for the last places."""
    unranked = ranks.isna().mul(ranks.notna().any(axis=1), axis=0)
    base.treated[Treatment.UNRANKED] += int(base.of(unranked).to_numpy().sum())
    return ranks.mask(unranked, (ranks.count(axis=1) + 1 + ranks.shape[1]) / 2, axis=0)
