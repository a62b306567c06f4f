"""From files and options to a report on disk."""

import os
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from chimap.analysis.crosstabs import table_report
from chimap.analysis.doubts import doubts
from chimap.analysis.model import Report
from chimap.analysis.request import Request
from chimap.analysis.streaming import Progress
from chimap.analysis.study.file import study_text
from chimap.analysis.study.model import Study
from chimap.analysis.study.reading import by_name
from chimap.analysis.workspace import Workspace
from chimap.errors import ChimapError, listing, warn
from chimap.export.data import Field, check_target, derived_fields, map_fields, write_data
from chimap.export.output import RESPONDENTS, WORKBOOK, staging, write_report
from chimap.survey import Survey

_MOST_DOUBTS = 20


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
    *sources : paths; pandas, Polars or Arrow frames; or a Survey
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
        `by`, `wave`, `wave_names`, `period`, `weight`, `strata`, `psu`, `codebook`, `long`, `grid`, `swap`, `focus`,
        `language`, `translate`, `min_count`, `min_share`, `axes`, `respondents`, `clusters`, `save_data`,
        `segments`, `segment_on`, `relative`, `themes`, `n_themes`, `coded`, `theme_model`,
        `permutations`, `replicates`, `sheet`, `encoding`, `title` and `synthetic`; for tables, `tables`, `banners`,
        `supplementary_rows`, `supplementary_columns` and `distances`.
        A question is a name or a column's number; give several as a list. `groups`, `among` and `translate` are dicts.
        `slides=True` and `template` write slides; `figures` is a dict of the study's settings for print.
        `report_language` is that of the report: "en", "fr" or "es".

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
    folder = None if output is None else Path(output)
    return run(Request(sources, options, scheduler), folder, progress or (lambda _: None))


def run(
    request: Request, folder: Path | None, progress: Progress, attachments: Mapping[str, Path] | None = None
) -> Report:
    """`analyze`, which can also copy data files into the folder, under the names of `attachments`."""
    options, data_file, attachments = request.options, request.data_file, attachments or {}
    _check_template(options.applied_to(request.stated))
    if data_file:
        check_target(data_file, [*request.inputs, *(folder / name for name in (WORKBOOK, RESPONDENTS) if folder)])
    with staging(folder) if folder else nullcontext() as stage:
        progress(f"Reading {', '.join(path.name for path in request.paths) or 'the frame'}")
        data, study, is_table, changes, _ = request.opened.result()
        workspace = Workspace(data, scheduler=request.scheduler, progress=progress)
        if is_table:
            report = table_report(data.paths[0], study, options, progress)
        else:
            for change in changes:
                warn(change)
            study, report = workspace.analyze(study, options)
            report = replace(report, notes=(*report.notes, *changes))
        _check_failures(report, study)
        if data_file:
            progress(f"Saving {data_file.name}")
            save_with_results(workspace, study, report, data_file)
        if folder and stage:
            progress("Drawing the maps and writing the report")
            text = _study_to_keep(request, study, report, folder, attachments)
            write_report(report, stage, text, request.inputs, attachments)
    return report


def _study_to_keep(
    request: Request, study: Study, report: Report, folder: Path, attachments: Mapping[str, Path]
) -> str | None:
    """Its text; but none for a table, or if the folder's own study is run again as it is."""
    is_own = request.study_path and request.study_path.resolve().parent == folder.resolve()
    if not report.survey or (request.is_rerun and is_own):
        return None
    files = tuple(map(str, [folder / name for name in attachments] or request.paths))
    reading = by_name(study.reading or report.survey.stated, report.survey)
    return study_text(study.replace(files=files, reading=reading), folder, doubts(report, _MOST_DOUBTS))


def save_with_results(workspace: Workspace, study: Study, report: Report, path: Path) -> None:
    """Save the data with the derived questions and the coordinates of a study's report."""
    if not (survey := report.survey):
        raise ChimapError("save_data needs one row per respondent, not a table.")

    def of_batch(batch: Survey) -> list[Field]:
        batch = batch.with_questions(*survey.questions[len(batch.questions) :])
        return [*derived_fields(batch), *map_fields(report, lambda analysis: workspace.placed(study, analysis, batch))]

    if batches := workspace.data.source(study).batches:
        write_data(batches, path, of_batch)
    else:
        write_data(survey, path, lambda _: [*derived_fields(survey), *map_fields(report)])


def _check_template(study: Study) -> None:
    """A bad one stops the run before any work is done."""
    if study.slides and study.slides.template:
        from chimap.export.slides import open_template

        open_template(study.slides.template, {})


def _check_failures(report: Report, study: Study) -> None:
    failed: dict[str, list[str]] = {}
    for each in report.left_out:
        if each.failed:
            failed.setdefault(each.reason, []).append(each.what)
    failures = [f"{listing(titles, 3)} could not be analysed. {reason}" for reason, titles in failed.items()]
    needs_map = not report.survey or any(recipe.among or not recipe.optional for recipe in study.analyses)
    if failures and needs_map and not report.analyses:
        raise ChimapError(" ".join(failures[:3]))
    for failure in failures:
        warn(failure)
