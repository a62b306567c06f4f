"""One recipe on its way to an Analysis."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import pandas as pd
from sklearn.base import clone

from chimap.analysis.illustration import as_fitted, illustrations, without_blanks
from chimap.analysis.inference import with_inference, with_meanings
from chimap.analysis.kinds.base import Inputs
from chimap.analysis.kinds.closed import ClassSpecific, Closed, Crossed, Ticks, passive_note
from chimap.analysis.kinds.scores import Doubled, Mixed
from chimap.analysis.kinds.words import OpenQuestion
from chimap.analysis.model import Analysis
from chimap.analysis.study.model import Recipe, Study
from chimap.errors import ChimapError, Note, Topic, collect_warnings, listing, warn
from chimap.interpret.clusters import cluster
from chimap.interpret.translations import nearest_words
from chimap.results.cloud import Cloud
from chimap.survey import Crosstab, Survey

_FEWEST_RESPONDENTS = 3
PREPARATIONS = {
    "mca": Closed,
    "jca": Closed,
    "class-specific": ClassSpecific,
    "imposed-margin": Ticks,
    "ca": Crossed,
    "doubling": Doubled,
    "pca": Mixed,
    "famd": Mixed,
    "mfa": Mixed,
    "galt": OpenQuestion,
}


class Job:
    """Keeps its own warnings and its own failure, so that it stops no other analysis.

    After `start`, a large file's batches may be added to `model` or `counts`, and to `tally`. If none is, `finish`
    fits the survey in memory.
    """

    def __init__(self, recipe: Recipe, study: Study) -> None:
        self.recipe, self.study = recipe, study
        self.failure = ""
        self.said: list[Note] = []
        self.tally: Counter[str] = Counter()
        self.counts: Any = None

    @contextmanager
    def guarded(self) -> Iterator[None]:
        with collect_warnings() as said:
            try:
                yield
            except ChimapError as error:
                self.failure = str(error)
            except (ArithmeticError, LookupError, TypeError, ValueError) as error:
                self.failure = f"chimap met a fault of its own ({type(error).__name__}: {error}). Please report it."
        self.said += said

    def start(self, survey: Survey) -> None:
        self.preparation = PREPARATIONS[self.recipe.method](self.recipe, self.study, survey)
        self.model = self.preparation.model()

    def finish(self, survey: Survey, whole: int) -> Analysis:
        """The analysis of `survey`, which is a subsample if it has fewer than `whole` respondents."""
        preparation, inputs = self.preparation, self.preparation.inputs(survey)
        streamed, rows = bool(self.tally), inputs.answers.index
        tally = self.tally or inputs.tally
        if len(rows) < _FEWEST_RESPONDENTS:
            raise ChimapError(f"Only {len(rows)} respondent(s) answered these questions. Choose others.")
        analysis = Analysis(
            self.recipe.title,
            preparation.kind,
            self.model,
            inputs.data,
            inputs.sample_weight,
            self.recipe.reason,
            tuple(own.question for own in preparation.active),
            base=preparation.described_base(survey),
            respondents=int(tally["respondents"]),
            effective_size=float(tally["weights"] ** 2 / tally["squares"]),
            weights=inputs.weights,
            answers=inputs.answers,
            subsample=len(rows) if tally["respondents"] > len(rows) else None,
            notes=tuple(preparation.told(tally)),
            **illustrations(preparation, survey, rows),
        )
        if isinstance(preparation, Crossed):
            analysis = self._crossed(analysis, preparation.counts_respondents)
        else:
            analysis = self._fitted(analysis, inputs, survey, streamed)
        if whole > survey.respondents:
            part = "The tables, the supplementary points and the quotes are" if streamed else "This analysis is"
            note = f"{part} of a random subsample: {len(rows):,} respondents of a file of {whole:,}."
            analysis = replace(analysis, notes=(*analysis.notes, note))
        return analysis

    def _fitted(self, analysis: Analysis, inputs: Inputs, survey: Survey, streamed: bool) -> Analysis:
        model, data, weights = self.model, inputs.data, inputs.sample_weight
        if streamed:
            model.hold(*data, sample_weight=weights)
        else:
            model.fit(*data, sample_weight=weights)
        respondents = _by_row(getattr(model, f"{model.row_cloud}_"), inputs.answers.index)
        analysis = replace(analysis, respondent_cloud=respondents)
        if isinstance(self.preparation, Closed | Ticks):
            rare = passive_note(data[0], model.columns_.labels, self.preparation.rare)
            analysis = replace(analysis, notes=(*analysis.notes, *rare))
        if analysis.supplementary is not None:
            with collect_warnings():  # a group that these respondents lack is of no interest
                cloud = model.project_columns(as_fitted(analysis.supplementary, data))
            analysis = replace(analysis, supplementary_cloud=without_blanks(cloud))
        if isinstance(self.preparation, OpenQuestion):
            nearest = _nearest(model, inputs, streamed) if analysis.method == "MFAGalt" else None
            analysis = replace(analysis, text=replace(self.preparation.open_answers(survey, inputs), nearest=nearest))
        if self.study.clusters is not None:
            analysis = replace(analysis, clusters=cluster(respondents, self.study.clusters or None))
        asked = self._asked(survey, inputs)
        return with_meanings(with_inference(analysis, self.study, asked), asked)

    def _crossed(self, analysis: Analysis, testable: bool) -> Analysis:
        counts = analysis.data[0] if self.counts is None else self.counts
        size = analysis.effective_size if testable else None
        self.model.set_params(n=size).fit(counts)
        bases = None if size is None else counts.sum() * size / counts.to_numpy().sum()
        table = Crosstab(analysis.title, counts, {"": tuple(counts)}, bases, False, not testable, ())
        if analysis.supplementary is not None:
            warn(f"A crosstab has no place for {listing(analysis.supplementary)}. Use mca, or cross it as a question.")
        analysis = replace(analysis, data=(counts,), crosstab=table, supplementary=None, groups=None)
        return with_meanings(with_inference(analysis, self.study) if testable else analysis)

    def _asked(self, survey: Survey, inputs: Inputs) -> pd.DataFrame | None:
        """Who was asked each question of the fit, where some were not."""
        if self.preparation.kind not in ("closed", "ticks"):
            return None
        survey, fitted = self.preparation.sample_of(survey), inputs.data[0]
        asked = {
            label: survey.asked(own.question)[fitted.index]
            for own in self.preparation.active
            for label in (own.question.label, *own.labels)
        }
        frame = pd.DataFrame({label: asked[label] for label in fitted.columns.unique(0)})
        return None if frame.all(axis=None) else frame


def _nearest(model: Any, inputs: Inputs, streamed: bool) -> pd.DataFrame:
    """How sure a match is takes the respondents themselves, so a large file's are those of its subsample."""
    with collect_warnings():
        model = clone(model).fit(*inputs.data, sample_weight=inputs.sample_weight) if streamed else model
    return nearest_words(model, *inputs.data, sample_weight=inputs.sample_weight)


def _by_row(cloud: Cloud, rows: pd.Index) -> Cloud:
    """The respondents under their row numbers, in the survey's order."""
    cloud = replace(cloud, labels=pd.Index(cloud.labels.get_level_values(-1)))
    return cloud if cloud.labels.equals(rows) else cloud.take(cloud.labels.get_indexer(rows))


def with_warnings(analysis: Analysis, said: list[Note]) -> Analysis:
    """Sort what was said into notes and warnings. What is wrong with an axis is among the `meanings` already."""
    told = [note for note in dict.fromkeys(said) if not note.private and note.code is not Topic.ARTEFACT]
    notes = tuple(note for note in told if note.code is Topic.SET_ASIDE)
    warnings = tuple(note for note in told if note.code is not Topic.SET_ASIDE)
    return replace(analysis, notes=analysis.notes + notes, warnings=analysis.warnings + warnings)
