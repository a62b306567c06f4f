"""From files and options to a report on disk."""

import os
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from itertools import takewhile
from pathlib import Path
from typing import Any

from chimap.analysis.crosstabs import table_report
from chimap.analysis.job import Job, with_warnings
from chimap.analysis.model import Analysis, LeftOut, Report
from chimap.analysis.plan.choose import plan
from chimap.analysis.source import Source, open_source, split_study
from chimap.analysis.streaming import Progress, can_stream, connected, distribute, stream
from chimap.analysis.study.file import full_reading, study_text
from chimap.analysis.study.model import Study
from chimap.analysis.study.options import Options, translated_reading
from chimap.errors import ChimapError, Note, Topic, collect_warnings, listing, warn
from chimap.export.output import staging, write_report
from chimap.survey import is_crosstab
from chimap.survey.files import is_path
from chimap.variables.question import Kind

_CODES = "The answers are codes with no labels. Give the form (XLSForm) beside the data, or name them in the study."
_TABLE_OPTIONS = {"tables", "banners", "distances"}
_ANY_FILE_OPTIONS = {"method", "title", "synthetic", "sheet", "encoding", "axes", "permutations", "replicates"}


def analyze(
    *sources: Any,
    output: str | os.PathLike[str] | None = "chimap-report",
    scheduler: str | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Report:
    """Read a survey or a crosstab, choose and run its analyses, and write the report.

    Parameters
    ----------
    *sources : paths, or pandas, Polars or Arrow frames
        The samples of one survey, with its XLSForm if it has one; a file of crosstabs; or a study.toml.
        Data given beside a study take the place of its files.
    output : path or None
        The folder that receives the report. With None, nothing is written.
    scheduler : str, optional
        The address of a Dask scheduler, on which to sum a large file.
    progress : callable, optional
        Called with a line of text at each step.
    **options
        Those of the command line: `method`, `questions`, `groups`, `text`, `context`, `supplementary`, `among`,
        `by`, `weight`, `language`, `translate`, `min_count`, `min_share`, `axes`, `respondents`, `clusters`,
        `permutations`, `replicates`, `sheet`, `encoding`, `title` and `synthetic`; for tables, `tables`, `banners` and
        `distances`. A question is a name or a column's number; give several as a list.
        `groups`, `among` and `translate` are dicts.

    Returns
    -------
    Report
        Its `analyses` hold the fitted models.

    Examples
    --------
    >>> from chimap import demo_survey
    >>> report = analyze(demo_survey(), output=None, questions=["Purpose", "Class"])
    >>> report.analyses[0].title, report.analyses[0].method
    ('Purpose by Class', 'CA')
    """
    return run(sources, options, None if output is None else Path(output), scheduler, progress or (lambda _: None))


def run(
    sources: Sequence[Any],
    given: Mapping[str, Any],
    folder: Path | None,
    scheduler: str | None,
    progress: Progress,
    attachments: Mapping[str, Path] | None = None,
) -> Report:
    """`analyze`, which can also copy data files into the folder, under the names of `attachments`."""
    options = Options.read({key: value for key, value in given.items() if value is not None})
    study_path, stated, data = split_study(sources)
    paths = [Path(source) for source in data if is_path(source)]
    title = stated.title or _title(paths)
    study = options.applied_to(stated.replace(title=title, files=tuple(map(str, paths))))
    with ExitStack() as stack:
        stage = stack.enter_context(staging(folder)) if folder else None
        progress(f"Reading {', '.join(path.name for path in paths) or 'the frame'}")
        if is_table := not study_path and len(paths) == len(data) == 1 and _is_table(paths[0], options):
            report = table_report(paths[0], study, options, progress)
        else:
            client = stack.enter_context(connected(scheduler)) if scheduler else None
            study, report = _survey_report(data, study, options, client, progress)
        _check_failures(report)
        if folder and stage:
            progress("Drawing the maps and writing the report")
            attachments = attachments or {}
            study = study.replace(files=tuple(str(folder / name) for name in attachments) or study.files)
            is_rerun = study_path and len(sources) == 1 and not options.stated
            in_place = study_path and is_rerun and study_path.resolve().parent == folder.resolve()
            text = None if is_table or in_place else study_text(study, folder, report.left_out)
            write_report(report, stage, text, [*paths, *filter(None, [study_path])], attachments)
    return report


def _title(paths: Sequence[Path]) -> str:
    """What the files' names have in common."""
    names = [path.stem.replace("_", " ").split() for path in paths]
    shared = takewhile(lambda words: len(set(words)) == 1, zip(*names, strict=False))
    title = " ".join(words[0] for words in shared) or " ".join(names[0] if names else ["survey"])
    return title[:1].upper() + title[1:]


def _is_table(path: Path, options: Options) -> bool:
    given = set(options.stated)
    for_surveys = given - _TABLE_OPTIONS - _ANY_FILE_OPTIONS
    if given & _TABLE_OPTIONS and for_surveys:
        raise ChimapError(f"{listing(sorted(for_surveys))} need one row per respondent, not a table.")
    if options.method == "ca" or given & _TABLE_OPTIONS:
        return not for_surveys
    return not for_surveys and not options.method and is_crosstab(path)


def _survey_report(
    data: Sequence[Any], study: Study, options: Options, client: Any, progress: Progress
) -> tuple[Study, Report]:
    with collect_warnings() as said:
        source = open_source(data, study.reading, client is not None)
        if options.translate:
            study = study.replace(reading=translated_reading(source.survey, study.reading, options.translate))
            source = open_source(data, study.reading, client is not None)
        survey = source.survey
        if study.respondents and source.respondents > survey.respondents:
            raise ChimapError(
                "respondents: this file is too large to hold them. Place them in batches with the model's transform."
            )
    progress("Choosing the analyses")
    with collect_warnings() as unmet:
        study, left_out = plan(study.replace(reading=full_reading(survey, study.reading)), options, survey)
    for message in unmet:
        warn(message)
    jobs = [Job(recipe, study) for recipe in study.analyses]
    analyses = _run_jobs(jobs, source, client, progress)
    failed = [LeftOut(job.recipe.title, job.failure, failed=True) for job in jobs if job.failure]
    notes = [
        *([Note(_CODES, Topic.BARE_CODES)] if any(map(_maps_codes, analyses)) else []),
        *survey.notes,
        *said,
        *unmet,
    ]
    if survey.weight:
        notes.append(f"Respondents are weighted by {survey.weight!r}.")
    if source.respondents > survey.respondents:
        notes.append(f"The file was read in batches, and its questions from {survey.respondents:,} respondents.")
    names = tuple(Path(name).name for name in study.files)
    return study, Report(
        study.title,
        analyses,
        names,
        survey,
        source.respondents,
        study.synthetic,
        (*failed, *left_out),
        tuple(dict.fromkeys(notes)),
        study.respondents,
    )


def _maps_codes(analysis: Analysis) -> bool:
    """Whether most of a map's categories are bare numbers that stand for answers."""
    closed = [question for question in analysis.questions if question.kind in (Kind.SINGLE, Kind.MULTIPLE)]
    coded = [own for own in closed if len(own.options) > 2 and all(map(str.isdecimal, own.valid_options))]
    return 2 * len(coded) > len(analysis.questions)


def _run_jobs(jobs: Sequence[Job], source: Source, client: Any, progress: Progress) -> tuple[Analysis, ...]:
    for job in jobs:
        progress(f"Preparing: {job.recipe.title}")
        with job.guarded():
            job.start(source.survey)
    summed = [job for job in jobs if not job.failure and can_stream(job)]
    if source.batches and client:
        distribute(summed, source.batches, client, progress)
    elif source.batches:
        stream(summed, source.batches, progress)
    finished = []
    for number, job in enumerate(jobs, 1):
        if not job.failure:
            progress(f"Analysing {number} of {len(jobs)}: {job.recipe.title}")
            with job.guarded():
                finished.append((job.finish(source.survey, source.respondents), job))
    return tuple(with_warnings(analysis, job.said) for analysis, job in finished)


def _check_failures(report: Report) -> None:
    failed: dict[str, list[str]] = {}
    for each in report.left_out:
        if each.failed:
            failed.setdefault(each.reason, []).append(each.what)
    failures = [f"{listing(titles, 3)} could not be analysed. {reason}" for reason, titles in failed.items()]
    if not report.analyses:
        raise ChimapError(" ".join(failures[:3]))
    for failure in failures:
        warn(failure)
