"""A survey at work: each study gives its report, and only the stages that it changes are done again."""

from collections.abc import Iterator, Sequence
from contextvars import copy_context
from dataclasses import replace
from typing import Any

import pandas as pd

from chimap.algebra.parallel import serial_blas, thread_map
from chimap.analysis.base import all_of, told
from chimap.analysis.doubts import bare_codes
from chimap.analysis.job import Job
from chimap.analysis.large_file import LargeFile
from chimap.analysis.model import Analysis, LeftOut, Report, Shortfall
from chimap.analysis.plan.choose import plan
from chimap.analysis.segmented import Segmented
from chimap.analysis.segments.stage import Segmenter, with_segments
from chimap.analysis.selection import shortfalls
from chimap.analysis.source import Data, Source
from chimap.analysis.stage import Stage
from chimap.analysis.streaming import Passes, Progress
from chimap.analysis.study.model import Recipe, Study
from chimap.analysis.study.options import Options
from chimap.analysis.themes import term_themes, with_frames
from chimap.errors import ChimapError, Note, Topic, collect_warnings, listing, warn
from chimap.survey import Survey
from chimap.survey.waves.signs import unstated_waves
from chimap.tabulation import LEVEL
from chimap.translation import mark, speaking, tr
from chimap.variables import Question


class Workspace:
    """Keeps the loaded files, the survey and each analysis, from one study to the next.

    | A change of                          | does again                        |
    |--------------------------------------|-----------------------------------|
    | a title or a reason                  | nothing                           |
    | `permutations`, `replicates`         | the tests and the ellipses        |
    | `clusters`                           | the clusters and the segments     |
    | `segments`, but for their names      | the segments, and fits that use them |
    | `report_language`                    | the segments, and all fits        |
    | one analysis; `words`; `by`          | that fit; those of text; all fits |
    | the reading                          | the questions, and all fits       |
    | a file, its encoding or its sheet    | everything                        |

    Parameters
    ----------
    *sources : paths, frames, one Survey, or Data
    scheduler : str, optional
        The address of a Dask scheduler, on which to sum a large file.
    progress : callable, optional
        Called with a line of text at each step.
    """

    def __init__(self, *sources: Any, scheduler: str | None = None, progress: Progress | None = None) -> None:
        self.data = sources[0] if sources and isinstance(sources[0], Data) else Data(sources, scheduler is not None)
        self._scheduler = scheduler
        self._progress: Progress = progress or (lambda _: None)
        self._fitted, self._segmenter = Stage[dict[str, Job]](), Segmenter()
        self._themes, self._large = Stage[list[Question]](), Stage[LargeFile]()

    def analyze(self, study: Study, options: Options | None = None) -> tuple[Study, Report]:
        """The study with its analyses in full, as `options` or the plan choose them, and its report."""
        with speaking(study.report_language), serial_blas():
            return self._analyze(study, options)

    def _analyze(self, study: Study, options: Options | None) -> tuple[Study, Report]:
        self._progress(f"Reading {', '.join(path.name for path in self.data.paths) or 'the frame'}")
        with collect_warnings() as said:
            source = read = self.data.source(study)
        with collect_warnings() as of_themes:
            framed = with_frames(study, options or Options(), read.survey, self._progress)
        if framed is not study:
            with collect_warnings():  # they are in `said`
                source = read = self.data.source(study := framed)
        survey = source.survey
        if study.respondents and source.respondents > survey.respondents:
            raise ChimapError(
                "respondents: this file is too large to hold them. Place them in batches with the model's transform."
            )
        self._progress("Choosing the analyses")
        with collect_warnings() as unmet:
            study, source, segments = self._segmenter.apply(study, options or Options(), read)
            survey = source.survey
            study, left_out = plan(study, options or Options(), survey)
        for note in (unmet := of_themes + unmet):
            warn(note)
        analyses, failed = self._results(study, self._jobs(study, source, read))
        if segments and study.segments and study.segments.count is None:
            analyses = [with_segments(analysis, segments, survey) for analysis in analyses]
        if study.term_themes and (added := self._themes.get((read, study.words), lambda: term_themes(survey, study))):
            survey = survey.with_questions(*added)
        notes = [*bare_codes(survey), *survey.notes, *said, *unmet, *_design_notes(source), *unstated_waves(survey)]
        passes = self._passes(source)
        census = self._large_file(read).census(survey, study, passes) if passes else None
        return study, Report(
            study.title or self.data.title,
            tuple(analyses),
            tuple(path.name for path in self.data.paths),
            census.survey if census else survey,
            source.respondents,
            study.synthetic,
            (*failed, *left_out),
            tuple(note for note in dict.fromkeys(map(_as_note, notes)) if not note.private),
            study.respondents,
            study.by,
            figures=study.figures,
            slides=study.slides,
            segments=segments,
            language=study.report_language,
            findings=study.findings,
            census=census,
        )

    def respondents(self, study: Study) -> tuple[Study, Source, Segmented | None]:
        """The study with its segments in full, its respondents, and their segments. Nothing is mapped."""
        self._progress(f"Reading {', '.join(path.name for path in self.data.paths) or 'the frame'}")
        with speaking(study.report_language):
            return self._segmenter.apply(study, Options(), self.data.source(study))

    def job(self, study: Study, source: Source, place: int) -> Job:
        """The fit of one analysis of a planned study, on its `respondents`. The others wait."""
        with speaking(study.report_language):
            return self._jobs(study, source, self.data.source(study), slice(place, place + 1))[0]

    def at_hand(self, source: Source, read: Source) -> Survey:
        """The survey that the fits of a source describe. A large file's is known once anything has been fitted."""
        return self._large_file(read).at_hand(source.survey) if source.batches else source.survey

    def placed(self, study: Study, analysis: Analysis, batch: Survey) -> pd.DataFrame:
        """The coordinates of a batch of a large file, in an analysis of a study's report."""
        jobs = (job for job in self._fitted.get(self.data.source(study), dict).values() if not job.failure)
        return next(job for job in jobs if job.method.model is analysis.model).placed(batch)

    def _results(self, study: Study, jobs: Sequence[Job]) -> tuple[list[Analysis], list[LeftOut]]:
        """Test all, select among the optional ones, and spend the time of ellipses only on what is shown."""
        work, failed = list(zip(study.analyses, jobs, strict=True)), list[LeftOut]()

        def results(step: str, places: Sequence[int], asked: Study) -> dict[int, Analysis]:
            context = copy_context()

            def result(place: int) -> Analysis | LeftOut:
                recipe, job = work[place]
                self._progress(f"{step} {place + 1} of {len(work)}: {recipe.title}")
                return job.result(recipe, asked)

            # Clustering changes the warning filters, which all threads share.
            found = thread_map(lambda place: context.copy().run(result, place), places, asked.clusters is None)
            failed.extend(each for each in found if isinstance(each, LeftOut))
            return {place: each for place, each in zip(places, found, strict=True) if isinstance(each, Analysis)}

        tested = results("Testing", range(len(work)), study.replace(replicates=0))
        lacking = shortfalls(tested)
        # Too few permutations cannot give a p-value small enough to stand among several.
        if Shortfall.UNSURE in lacking.values() and 0 < study.permutations < (enough := round(len(tested) / LEVEL)):
            study = study.replace(permutations=enough)
            lacking = shortfalls(tested := results("Testing", list(tested), study.replace(replicates=0)))
        shown = {place: analysis for place, analysis in tested.items() if place not in lacking}
        shown = results("Resampling", list(shown), study) if study.replicates else shown
        return [*shown.values(), *(replace(tested[place], shortfall=why) for place, why in lacking.items())], failed

    def _jobs(self, study: Study, source: Source, read: Source, only: slice = slice(None)) -> list[Job]:
        """The fit of each recipe. Those that the study no longer has are let go. `read` is without the segments."""
        kept = self._fitted.get(read, dict)
        added = source.survey.questions[len(read.survey.questions) :]
        wanted = [(_fit_inputs(recipe, study, added), recipe) for recipe in study.analyses]
        new = {}
        for inputs, recipe in wanted[only]:
            if inputs not in kept:
                self._progress(f"Preparing: {recipe.title}")
                new[inputs] = Job(recipe, study, source.survey)
        self._fit(list(new.values()), source, read)
        current = {inputs: kept.get(inputs) or new[inputs] for inputs, _ in wanted if inputs in kept or inputs in new}
        kept.clear()
        kept |= current
        return [current[inputs] for inputs, _ in wanted[only]]

    def _fit(self, jobs: Sequence[Job], source: Source, read: Source) -> None:
        if passes := self._passes(source):
            self._large_file(read).fit([job for job in jobs if not job.failure and job.method.can_sum], passes)
        at_hand = self.at_hand(source, read)
        for job in (job for job in jobs if not job.failure):
            self._progress(f"Fitting: {job.recipe.title}")
            with job.guarded():
                job.fit(source.respondents, at_hand)

    def _passes(self, source: Source) -> Passes | None:
        return Passes(source.batches, self._scheduler, self._progress) if source.batches else None

    def _large_file(self, read: Source) -> LargeFile:
        return self._large.get(read, lambda: LargeFile(read.survey))


def _fit_inputs(recipe: Recipe, study: Study, added: Sequence[Question]) -> str:
    """All of a study that one fit follows from."""
    bare = recipe.replace(title="", reason="", keep=False, axis_names=(), labels=())
    inputs = repr((bare, study.by, recipe.text and study.words))
    inputs += study.report_language
    return inputs + repr(added) if any(question.name in inputs for question in added) else inputs


def _as_note(text: str) -> Note:
    return text if isinstance(text, Note) else Note(text, Topic.READING)


def _design_notes(source: Source) -> Iterator[Note]:
    survey = source.survey
    if survey.is_weighted:
        yield told(
            tr("Respondents are weighted by {columns}.", columns=listing([survey.weight, *survey.further_weights]))
        )
    stated = {mark("the strata in {column!r}"): survey.strata, mark("the clusters in {column!r}"): survey.psu}
    if parts := [tr(part, column=column) for part, column in stated.items() if column]:
        yield told(tr("The tests and the ellipses allow for {design}.", design=all_of(parts)))
    if source.respondents > survey.respondents:
        yield told(
            tr("The file was read in batches, and its questions from {count:,} respondents.", count=survey.respondents)
        )
