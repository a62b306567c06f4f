"""From files and options to a report on disk."""

import os
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from chimap.analysis.crosstabs import table_report
from chimap.analysis.doubts import doubts
from chimap.analysis.migration import adapted
from chimap.analysis.model import Report
from chimap.analysis.streaming import Progress
from chimap.analysis.study.file import split_study, study_text
from chimap.analysis.study.model import Study
from chimap.analysis.study.options import Options
from chimap.analysis.study.reading import by_name
from chimap.analysis.workspace import Workspace
from chimap.errors import ChimapError, collect_warnings, listing, warn
from chimap.export.data import Field, check_target, derived_fields, map_fields, write_data
from chimap.export.output import RESPONDENTS, WORKBOOK, staging, write_report
from chimap.survey import Survey, is_crosstab

_MOST_DOUBTS = 20
_TABLE_OPTIONS = {"tables", "banners", "distances", "supplementary_rows", "supplementary_columns"}
_ANY_FILE_OPTIONS = {"method", "title", "synthetic", "sheet", "encoding", "axes", "permutations", "replicates"}
_ANY_FILE_OPTIONS |= {"slides", "template", "figures", "report_language"}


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
    given = {key: value for key, value in given.items() if value is not None}
    # Like the folder, it says where to write, which a study from elsewhere must not.
    data_file = Path(given.pop("save_data")) if "save_data" in given else None
    options = Options.read(given)
    study_path, stated, data = split_study(sources)
    workspace = Workspace(*data, scheduler=scheduler, progress=progress)
    paths, attachments = workspace.data.paths, attachments or {}
    inputs = [*paths, *map(Path, [*stated.codebook, *(options.codebook or ())]), *filter(None, [study_path])]
    inputs += _checked_template(options.applied_to(stated))
    inputs += [Path(options.coded)] if options.coded else []
    if data_file:
        check_target(data_file, [*inputs, *(folder / name for name in (WORKBOOK, RESPONDENTS) if folder)])
    with staging(folder) if folder else nullcontext() as stage:
        if not study_path and len(paths) == len(data) == 1 and _is_table(paths[0], options):
            study = options.applied_to(Study(title=workspace.data.title))
            report = table_report(paths[0], study, options, progress)
        else:
            with collect_warnings() as changes:
                study = options.applied_to(adapted(stated, workspace.data))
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
            is_rerun = len(sources) == 1 and not options.stated
            text = None
            if report.survey and not (is_rerun and study_path and study_path.resolve().parent == folder.resolve()):
                files = tuple(map(str, [folder / name for name in attachments] or paths))
                reading = by_name(study.reading or report.survey.stated, report.survey)
                text = study_text(study.replace(files=files, reading=reading), folder, doubts(report, _MOST_DOUBTS))
            write_report(report, stage, text, inputs, attachments)
    return report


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


def _checked_template(study: Study) -> list[Path]:
    """The study's template, if any. A bad one stops the run before any work is done."""
    if not (study.slides and study.slides.template):
        return []
    from chimap.export.slides import open_template

    open_template(study.slides.template, {})
    return [Path(study.slides.template)]


def _is_table(path: Path, options: Options) -> bool:
    given = set(options.stated)
    for_surveys = given - _TABLE_OPTIONS - _ANY_FILE_OPTIONS
    if given & _TABLE_OPTIONS and for_surveys:
        raise ChimapError(f"{listing(sorted(for_surveys))} need one row per respondent, not a table.")
    if options.method == "ca" or given & _TABLE_OPTIONS:
        return not for_surveys
    return not for_surveys and not options.method and is_crosstab(path)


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
