"""The weighted crosstab of the first question by the others."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from math import ceil
from typing import Any

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Floats, effective_size
from chimap.analysis.base import TO_KEEP, Base, Inputs, told
from chimap.analysis.inference import around, design_frames, tested_rows, with_inference
from chimap.analysis.method import Method
from chimap.analysis.model import Analysis, Guide, MapKind
from chimap.analysis.study.model import Study
from chimap.analysis.variables import as_categories, find_variables, side_by_side
from chimap.errors import ChimapError, collect_warnings, listing, warn
from chimap.interpret.bootstrap import Bootstrap, bootstrap_parts
from chimap.interpret.meaning import describe_axes
from chimap.interpret.resampling.design import Design
from chimap.methods.ca import CA
from chimap.methods.fits.crossed import CrossedFit
from chimap.methods.multi_response import MultiResponseCA
from chimap.survey import Crosstab, Survey
from chimap.tabulation import FEWEST_NAMED, RaoScott, rao_scott
from chimap.tabulation.comparison import is_small
from chimap.tabulation.variance import Units
from chimap.translation import mark
from chimap.variables import Key, Kind, Question

_LEAST_GROUP = 0.04


class Crossed(Method):
    kind = MapKind.CROSSTAB
    guide = Guide(
        mark("Correspondence analysis"),
        mark(
            "Maps how the rows and columns of a table depart from independence. Ratings and ranks are first doubled, "
            "so that each item has a high and a low end."
        ),
        mark(
            "A row and a column in the same direction from the centre go together more than average. The distance "
            "between the two means nothing."
        ),
    )
    can_sum = True

    def may_skip(self, question: Question) -> bool:
        """Each cell counts only those who answered both of its questions."""
        return True

    def learn(self, survey: Survey) -> None:
        if len(self.active) < 2:
            raise ChimapError("ca crosses two questions. Name one for the rows, and one for the columns.")
        self.active, self.summed = as_categories(survey, self.active), pd.DataFrame()
        self.note_off_topic(survey, self.active, "are left out")
        base = self.base(survey)
        ticks = base.of(side_by_side((variables.ticks(survey) for variables in self.active), survey))
        counts, weights = ticks.sum(), base.of(survey.weights)
        keeps_rare = self.recipe.min_share is None and not self.recipe.optional
        fewest = FEWEST_NAMED if keeps_rare else self.min_share(len(base)) * len(base)
        self.rare = counts.index[(counts > 0) & (counts < fewest)]
        if len(self.rare):
            self.notes += [told(f"Set aside {len(self.rare):,} answer(s) that under {ceil(fewest):,} gave."), TO_KEEP]
        if self.recipe.optional and self.recipe.min_share is None and len(self.active) > 2:
            groups = ticks.loc[:, counts >= max(fewest, 1)].drop(columns=counts.index[0][0], level=0, errors="ignore")
            slight = [name for name, has in groups.items() if _is_slight(weights[has].to_numpy(), weights.sum())]
            self.rare = self.rare.union(counts.index[counts.index.isin(slight)], sort=False)
            self.notes += [told(f"Set aside {len(slight):,} small group(s)."), TO_KEEP] if slight else []
        self.share_answers = counts.index.unique(0).size == 2 and counts.index.get_level_values(1).has_duplicates

    def estimator(self, axes: int) -> CA:
        return CA(axes)

    def prepare(self, base: Base) -> Inputs:
        sides = self._labelled_sides(base.survey)
        if any(side.columns.empty for side in sides):
            raise ChimapError(f"One of these questions has only rare answers. {TO_KEEP}")
        base.keep(sides[0].any(axis=1) & sides[1].any(axis=1))
        rows, columns = map(base.of, sides)
        counts = rows.mul(base.of(base.survey.weights), axis=0).T @ columns.astype(float)
        return replace(base.inputs(counts), sample_weight=None)

    def keys(self, survey: Survey) -> dict[Hashable, Key]:
        keys = super().keys(survey)
        return keys | {box[1]: keys[box] for side in self._sides(survey) if self._is_bare(side) for box in side.columns}

    def add(self, *data: Any, sample_weight: Any) -> None:
        (table,) = data
        labels = {
            side: getattr(self.summed, side).union(getattr(table, side), sort=False) for side in ("index", "columns")
        }
        self.summed = (
            table
            if self.summed.empty
            else self.summed.reindex(**labels, fill_value=0) + table.reindex(**labels, fill_value=0)
        )

    def add_partitions(self, *data: Any, sample_weight: Any) -> None:
        for part in data[0].to_delayed():
            self.add(part.compute(), sample_weight=None)

    def fit(self, analysis: Analysis, survey: Survey, inputs: Inputs, is_summed: bool) -> Analysis:
        counts = self.summed if is_summed else inputs.data[0]
        # A test needs each respondent in exactly one cell.
        is_testable = len(analysis.active) == 2 and all(q.kind is not Kind.MULTIPLE for q in analysis.questions)
        if is_testable and survey.psu and len(set(Units.of(survey.design).of_row[analysis.rows])) < 2:
            warn("There is no test, since these respondents are all in one cluster.")
            is_testable = False
        test = self._under_design(survey, analysis.rows, is_summed) if is_testable else None
        size = analysis.effective_size if is_testable else None
        size = min(test.effective_size, analysis.respondents or 0) if test else size
        self.model.set_params(n=size).fit(counts)
        bases = None if size is None else counts.sum() * size / counts.to_numpy().sum()
        table = Crosstab(analysis.title, counts, {"": tuple(counts.columns)}, bases, False, not is_testable, ())
        named = find_variables(survey, [*self.study.by, *self.recipe.supplementary])
        if others := [variables.question.label for variables in named if variables.question not in analysis.questions]:
            warn(f"A crosstab has no place for {listing(others)}. Use mca, or cross it as a question.")
        return replace(analysis, data=(counts,), crosstab=table, rao_scott=test, meanings=describe_axes(self.model))

    def test(self, analysis: Analysis, survey: Survey, inputs: Inputs, study: Study) -> Analysis:
        if self.model.n is None:
            return self._tested_as_stacked(analysis, survey, study) if analysis.has_banner else analysis
        # Of a large file, only a subsample's clusters are known, so its ellipses rest on the effective size.
        if survey.psu and study.replicates and not analysis.subsample:
            errors = self._resampled(survey, analysis.rows, study.replicates)
            analysis = replace(with_inference(analysis, study.replace(replicates=0)), bootstrap=errors)
        else:
            analysis = with_inference(analysis, study)
        if not (analysis.test and analysis.rao_scott):
            return analysis
        # The effective size corrects the statistic's mean. Rao and Scott's test allows for its variance too.
        p_value, axes = analysis.rao_scott.p_value, analysis.test.axes
        by_axis = np.maximum.accumulate([p_value, *axes["p_value"].iloc[1:]])
        return replace(
            analysis,
            test=replace(analysis.test, p_value=p_value, axes=axes.assign(p_value=by_axis), method="Rao-Scott"),
        )

    def _tested_as_stacked(self, analysis: Analysis, survey: Survey, study: Study) -> Analysis:
        """As a brand map is, in which each respondent ticks their answers once for each of their groups."""
        drawn, notes = tested_rows(analysis.rows)
        answers, groups = (side.loc[drawn] for side in self._labelled_sides(survey))
        people, group = np.nonzero(groups.to_numpy())
        rows = drawn[people]
        data = pd.DataFrame(answers.to_numpy(float)[people], rows), pd.Series(group, rows)
        weights = pd.Series(survey.design.weights[rows], rows)
        with collect_warnings():  # the fit has issued them
            model = MultiResponseCA(self.model.n_components, relative_to="ticks").fit(*data, sample_weight=weights)
        ticked = replace(analysis, model=model, data=data, sample_weight=weights, weights=weights[~rows.duplicated()])
        design = design_frames(survey.design.of_rows(np.arange(survey.respondents)))
        ticked = with_inference(replace(ticked, subsample=None), study, None, **design)
        if errors := ticked.bootstrap:
            errors = around(_transposed(errors, answers.columns, groups.columns), analysis)
        return replace(analysis, test=ticked.test, bootstrap=errors, notes=(*ticked.notes, *notes))

    def _resampled(self, survey: Survey, rows: pd.Index, replicates: int) -> Bootstrap:
        """The errors of the points when clusters are drawn again within their strata."""
        first, second = (side.loc[rows] for side in self._labelled_sides(survey))
        fit, units = (
            CrossedFit(self.model.as_fit(), first, second, survey.design.weights[rows]),
            Units.of(survey.design),
        )
        with collect_warnings():
            return bootstrap_parts(
                fit, Design(units.strata[units.of_row], units.of_row).take(rows.to_numpy()), replicates
            )

    def _under_design(self, survey: Survey, rows: pd.Index, is_summed: bool) -> RaoScott | None:
        """The test for a complex sample. A large file's is that of its subsample, and is needed only for clusters."""
        if not (survey.psu or ((survey.weight or survey.strata) and not is_summed)):
            return None
        is_analysed = survey.weights.index.isin(rows)
        first, second = (np.where(is_analysed, side.to_numpy().argmax(axis=1), -1) for side in self._sides(survey))
        return rao_scott(first, second, survey.design)

    def _sides(self, survey: Survey) -> list[pd.DataFrame]:
        first, *others = (variables.ticks(survey).drop(columns=self.rare, errors="ignore") for variables in self.active)
        return [first, pd.concat(others, axis=1)]

    def _labelled_sides(self, survey: Survey) -> list[pd.DataFrame]:
        return [side.droplevel(0, axis=1) if self._is_bare(side) else side for side in self._sides(survey)]

    def _is_bare(self, side: pd.DataFrame) -> bool:
        """Whether a side's answers need no question before them."""
        return side.columns.unique(0).size == 1 and not self.share_answers


def _is_slight(weights: Floats, total: float) -> bool:
    """Whether a group is small, or its weight is mostly a few people's. It would lie far out, and take an axis."""
    return bool(weights.sum() < _LEAST_GROUP * total or is_small(effective_size(weights)))


def _transposed(errors: Bootstrap, rows: pd.Index, columns: pd.Index) -> Bootstrap:
    """The errors of a table that was fitted the other way round, with places for labels."""
    sides = {"rows": ("columns", rows), "columns": ("rows", columns)}

    def turned(by_cloud: Mapping[str, Any]) -> dict[str, Any]:
        return {name: by_cloud[other] for name, (other, _) in sides.items()}

    clouds = {
        name: replace(c, labels=sides[name][1][c.labels.astype(int)]) for name, c in turned(errors.clouds).items()
    }
    covariances, biases, degrees = map(turned, (errors.covariances, errors.biases, errors.degrees_of_freedom))
    return replace(errors, clouds=clouds, covariances=covariances, biases=biases, degrees_of_freedom=degrees)


METHOD = Crossed
