"""What every method of analysis shares. A file of `kinds` overrides what differs."""

from collections.abc import Hashable, Sequence
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Booleans
from chimap.analysis.base import TO_KEEP, Base, Inputs, Treatment, told
from chimap.analysis.coverage import Coverage
from chimap.analysis.illustration import with_illustrations, with_meanings
from chimap.analysis.inference import design_frames, with_inference
from chimap.analysis.model import Analysis, Guide, MapKind
from chimap.analysis.study.model import Recipe, Study
from chimap.analysis.variables import Variables, find_variables, gave_all, untranslated
from chimap.errors import ChimapError, Note, listing
from chimap.interpret.resampling.skip_logic import TickLists
from chimap.survey import Survey
from chimap.tabulation.disclosure import FEWEST_NAMED, masked, own_words
from chimap.variables import WRITE_IN, Key, Kind, Question

_FEWEST_AT_A_POINT = 20


class Method:
    """Learns from the survey, or from a large file's subsample, how to prepare any batch in the same way.

    Attributes
    ----------
    accepts : tuple of Kind
        The questions that suit it, when none is named.
    kind, guide
        What its map shows, and how that is read.
    """

    accepts: ClassVar[tuple[Kind, ...]] = (Kind.SINGLE, Kind.SCALE)
    fewest_columns: ClassVar[int] = 2
    imputes: ClassVar[bool] = False
    needs_first_pass: ClassVar[bool] = False
    kind: MapKind
    guide: Guide

    def __init__(self, recipe: Recipe, study: Study, survey: Survey) -> None:
        self.recipe, self.study, self.notes = recipe, study, list[Note]()
        self.active = find_variables(survey, recipe.active)
        if sum(len(variables.keys) for variables in self.active) < self.fewest_columns:
            raise ChimapError(f"{recipe.method} needs {self.fewest_columns} question(s) or more. Name some more.")
        for variables in self.active:
            if problem := untranslated(survey, variables.question):
                raise ChimapError(problem)
        if recipe.min_share != 0:
            self.active = [variables.publishable(survey) for variables in self.active]
        if private := sum(len(variables.private) for variables in self.active):
            self.notes += [told(f"Set aside {private:,} answer(s) that under {FEWEST_NAMED} gave."), TO_KEEP]
        self._cover(survey)
        self.learn(survey)
        self.model = self.estimator(recipe.axes or 5)
        self.model.sides = recipe.sides

    def may_skip(self, question: Question) -> bool:
        """Whether the method itself provides for those who were not asked a question."""
        return False

    def _cover(self, survey: Survey) -> None:
        """Give up the questions and items that too few were asked together with the others."""
        needed = [variables for variables in self.active if not self.may_skip(variables.question)]
        self.coverage = Coverage(needed, survey, self.eligible(survey).rows, self.imputes)
        if lost := [label for variables in needed for key, label in variables.labelled if key in self.coverage.lost]:
            self.active = self.coverage.narrowed(self.active)
            if sum(len(variables.keys) for variables in self.active) < self.fewest_columns:
                raise ChimapError(f"Too few were asked both {listing(lost, 3)} and the rest. Analyse them apart.")
            self.notes.append(told(f"Set aside {listing(lost)}: too few were asked these and the other questions too."))

    def learn(self, survey: Survey) -> None:
        """Settle what must not differ between batches."""

    def estimator(self, axes: int) -> Any:
        """The estimator, unfitted."""
        raise NotImplementedError

    def prepare(self, base: Base) -> Inputs:
        """What to fit, from the respondents of a batch."""
        raise NotImplementedError

    def keys(self, survey: Survey) -> dict[Hashable, Key]:
        """What each label of the map stands for."""
        return {label: key for variables in self.active for label, key in variables.points(survey).items()}

    def opposites(self) -> set[Hashable]:
        """The labels that stand for the opposite of their key."""
        return {label for variables in self.active for label in variables.unticked}

    def asked(self, survey: Survey, inputs: Inputs) -> pd.DataFrame | None:
        """Who was asked each question of the fit, if it keeps some who were not."""
        return None

    def observed(self, survey: Survey, inputs: Inputs) -> pd.DataFrame | None:
        """Whose answer to each question the test may use."""
        return self.asked(survey, inputs)

    def tick_lists(self, inputs: Inputs) -> TickLists | None:
        """The boxes of each multiple question, unless the columns are named by question already."""
        lists = {part.title: part.labels for part in self.active if part.question.kind is Kind.MULTIPLE}
        return None if isinstance(getattr(inputs.data[0], "columns", None), pd.MultiIndex) else lists

    def suspects(self, inputs: Inputs) -> dict[str, pd.DataFrame]:
        """What may explain an axis, as `describe_axes` takes it."""
        return {}

    def fit(self, analysis: Analysis, survey: Survey, inputs: Inputs, is_summed: bool) -> Analysis:
        """Fit the model, unless batches were added to it, and place on its axes all that describes them."""
        (self.model.hold if is_summed else self.model.fit)(*inputs.data, sample_weight=inputs.sample_weight)
        names = [*self.study.by, *self.recipe.supplementary]
        analysis = with_illustrations(analysis, survey, self.active, names, self.study.by)
        return with_meanings(analysis, survey, self.asked(survey, inputs), **self.suspects(inputs))

    def test(self, analysis: Analysis, survey: Survey, inputs: Inputs, study: Study) -> Analysis:
        """Add the test and the ellipses."""
        return with_inference(
            analysis,
            study,
            self.tick_lists(inputs),
            asked=self.observed(survey, inputs),
            supplementary=analysis.supplementary,
            **design_frames(survey.design),
        )

    @property
    def can_sum(self) -> bool:
        """Whether it needs only sums over respondents. Otherwise a large file's subsample is fitted."""
        return hasattr(self.model, "partial_fit")

    def count(self, batch: Survey) -> Any:
        """A first pass over a batch of a large file. Its results add up."""
        raise NotImplementedError

    def learn_counts(self, counts: Any) -> None:
        """Learn from the first pass."""

    def add(self, *data: Any, sample_weight: Any) -> None:
        """Add the inputs of one batch."""
        self.model.partial_fit(*data, sample_weight=sample_weight)

    def add_partitions(self, *data: Any, sample_weight: Any) -> None:
        """Add the inputs of every batch, as Dask collections."""
        self.model.fit(*data, sample_weight=sample_weight)

    def inputs(self, survey: Survey) -> Inputs:
        return self.prepare(self.base(survey))

    def base(self, survey: Survey) -> Base:
        """Those of the eligible who were asked every question."""
        base = self.eligible(survey)
        if asked := self.coverage.asked(survey):
            base.keep(np.logical_or.reduce(asked))
            base.keep(np.logical_and.reduce(asked), Treatment.NOT_ASKED)
        return base

    def eligible(self, survey: Survey) -> Base:
        """Those whom the recipe is about."""
        base = Base(survey)
        if self.recipe.asked:
            base.keep(survey.variable(self.recipe.asked).asked)
        base.keep(self.subgroup(survey))
        base.keep(survey.design.weights > 0, Treatment.WEIGHTLESS)
        return base

    def subgroup(self, survey: Survey) -> Booleans:
        """Those to whom the fit is restricted."""
        return self.among(survey)

    def among(self, survey: Survey) -> Booleans:
        """Those who gave the answers that the recipe names."""
        return gave_all(survey, self.recipe.among)

    def min_share(self, respondents: int) -> float:
        """Below this, a category is rare: 5% of a small sample, 50 respondents, or 2% of a large one."""
        default = round(float(np.clip(50 / max(respondents, 1), 0.02, 0.05)), 2)
        if self.recipe.optional:  # a map that nobody asked for shows no point that rests on a handful
            default = max(default, round(min(_FEWEST_AT_A_POINT / max(respondents, 1), 0.1), 2))
        return default if self.recipe.min_share is None else self.recipe.min_share

    def note_off_topic(self, survey: Survey, found: Sequence[Variables], fate: str) -> None:
        questions = {variables.question: variables.off_topic for variables in found if len(variables.off_topic) > 1}
        if answers := dict.fromkeys(answer for listed in questions.values() for answer in listed if answer != WRITE_IN):
            rare = {answer for question in questions for answer in own_words(survey, question)}
            self.notes.append(told(masked(f"Non-answers ({listing(answers, 4)}) {fate}.", rare)))
