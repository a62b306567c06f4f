"""One version of a study, and all that the Workspace makes of it. Each part is made when first asked for."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from chimap.algebra.arrays import Booleans
from chimap.analysis.job import Job
from chimap.analysis.model import Analysis, Report
from chimap.analysis.plan.choose import plan
from chimap.analysis.plan.requests import checked
from chimap.analysis.segmented import Segmented
from chimap.analysis.source import Source
from chimap.analysis.study.model import Recipe, Study
from chimap.analysis.study.options import Options
from chimap.analysis.variables import gave_all
from chimap.analysis.workspace import Workspace
from chimap.app.work import progress
from chimap.errors import ChimapError
from chimap.narrative.banner import Banner
from chimap.narrative.compose import compose
from chimap.narrative.document import Document, QuestionResult, Section
from chimap.narrative.evidence import Evidence
from chimap.narrative.questions import result_of
from chimap.narrative.tallies import Tally, tallies
from chimap.narrative.traits import Traits
from chimap.results.signs import Sides
from chimap.survey import Survey
from chimap.survey.open_answers import frames_of
from chimap.variables import Question


@dataclass(eq=False)
class State:
    """`read` is `source` without the segments, and `tested` holds the maps' sections by their place.

    `seen` lasts from state to state: by title, how each map's axes pointed when it was last shown.
    """

    workspace: Workspace
    study: Study
    read: Source
    source: Source
    segments: Segmented | None
    traits: Traits
    seen: dict[str, Sides]
    tested: dict[int, Section] = field(default_factory=dict)

    @property
    def survey(self) -> Survey:
        return self.source.survey

    @cached_property
    def recipes(self) -> tuple[Recipe, ...]:
        """The study's analyses or, while it has none, the plan's."""
        if self.study.analyses and all(recipe.title and recipe.active for recipe in self.study.analyses):
            return self.study.analyses
        progress("Choosing the maps")
        return plan(self.study, Options(), self.survey)[0].analyses

    def recipe(self, place: int) -> Recipe:
        if not 0 <= place < len(self.recipes):
            raise ChimapError("The study no longer has this map.")
        return checked(self.recipes[place], self.survey)

    def job(self, place: int) -> Job:
        recipes = (*self.recipes[:place], self.recipe(place), *self.recipes[place + 1 :])
        return self.workspace.job(self.study.replace(analyses=recipes), self.source, place)

    def untested(self, place: int) -> Analysis:
        bare = self.study.replace(permutations=0, replicates=0, clusters=None)
        return self.result(self.job(place), place, bare)

    def result(self, job: Job, place: int, study: Study) -> Analysis:
        """It leaves the Workspace alone, so it may run beside other work."""
        found = job.result(self.recipes[place], study)
        if not isinstance(found, Analysis):
            raise ChimapError(found.reason)
        return found

    def evidence(self, analysis: Analysis) -> Evidence:
        """A large file's analyses are over its subsample and some further rows."""
        survey = self.workspace.at_hand(self.source, self.read)
        return Evidence(analysis, self.traits if survey is self.survey else Traits(survey))

    @cached_property
    def among(self) -> Booleans:
        """As in the report, a subgroup that every map has is that of the tables too."""
        everyone = np.ones(self.survey.respondents, bool)
        rows = [
            gave_all(self.survey, recipe.among)
            for recipe in self.study.analyses
            if all(other.among for other in self.study.analyses)
        ]
        return rows[0] if rows and all(np.array_equal(rows[0], other) for other in rows) else everyone

    def table(self, question: Question, by: Sequence[str] | None = ()) -> tuple[Tally, QuestionResult]:
        """A question by some others; with None, by the report's own groups."""
        banner = self._banner if by is None else Banner(self.traits, tuple(by), self.among, chooses=False)
        (tally,) = tallies(banner, {}, [question])
        return tally, result_of(tally, banner, ())

    @cached_property
    def _banner(self) -> Banner:
        return Banner(self.traits, self.study.by, self.among)

    @cached_property
    def report(self) -> Report:
        """Before the study's choice of findings."""
        return self.workspace.analyze(self.study.replace(findings=()))[1]

    @cached_property
    def draft(self) -> Document:
        """For its findings. Only those that compare a theme's languages wait for the bootstrap."""
        report = self.workspace.analyze(self.study.replace(findings=(), replicates=0))[1]
        texts = (analysis.text for analysis in report.shown if analysis.text)
        is_compared = any(len(text.words) > 1 and frames_of(self.survey, text.question.name) for text in texts)
        return self._composed(self.report if is_compared else report)

    @property
    def is_drafted(self) -> bool:
        return "draft" in vars(self)

    def document(self) -> Document:
        return self._composed(replace(self.report, findings=self.study.findings))

    @staticmethod
    def _composed(report: Report) -> Document:
        progress("Tabulating, and wording the findings")
        return compose(report)
