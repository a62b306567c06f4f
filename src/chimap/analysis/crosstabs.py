"""The report of a file of tables: crosstabs, or a matrix of distances."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from chimap.analysis.base import told
from chimap.analysis.inference import with_inference
from chimap.analysis.job import with_warnings
from chimap.analysis.kinds.ca import Crossed
from chimap.analysis.model import Analysis, LeftOut, MapKind, Report
from chimap.analysis.streaming import Progress
from chimap.analysis.study.model import Study
from chimap.analysis.study.options import Options
from chimap.errors import ChimapError, Note, Topic, collect_warnings, listing, warn
from chimap.interpret.meaning import describe_axes
from chimap.lexicon import fold, is_non_answer
from chimap.lexicon.unique import distinct
from chimap.methods.artefacts import MOST_OF_AN_AXIS, RARE_CATEGORY
from chimap.methods.ca import CA
from chimap.results.cloud import Cloud, concatenate
from chimap.survey import Crosstab, is_crosstab, read_crosstabs
from chimap.tables.distances import distance_table
from chimap.translation import mark, speaking, tr

_MOST_TABLES = 5
_CROSS_TWO = " With one row per respondent, name two questions: chimap analyze FILE --question Q --question Q"
_NOT_TESTED = "No test is claimed: "


def table_report(path: Path, study: Study, options: Options, progress: Progress) -> Report:
    """The tables that the options name, or else the first few that make a map."""
    with speaking(study.report_language):
        return _table_report(path, study, options, progress)


def _table_report(path: Path, study: Study, options: Options, progress: Progress) -> Report:
    try:
        tables = read_crosstabs(path, sheet=options.sheet, encoding=options.encoding)
    except ChimapError as error:
        hint = "" if is_crosstab(path) else _CROSS_TWO
        raise ChimapError(f"{error}{hint}") from None
    chosen = [_find(tables, key) for key in options.tables]
    # A table named after one of its banners only sums up the table before it.
    mappable = [table for table in tables if min(table.counts.shape) > 2 and table.title not in table.banners]
    chosen = chosen or (mappable or tables)[:_MOST_TABLES]
    analyses, left_out = [], []
    for table in chosen:
        # A lone table's corner names only its rows.
        title = table.title if " " in table.title or (table.title and len(tables) > 1) else study.title
        progress(f"Analysing: {title}")
        try:
            with collect_warnings() as said:
                analysis = _distances(table, options) if options.distances else _crosstab(table, study, options)
            analyses.append(with_warnings(replace(analysis, title=title), said))
        except ChimapError as error:
            left_out.append(LeftOut(title, str(error), failed=True))
    if others := [f"{number}. {table.title}" for number, table in enumerate(tables, 1) if table not in chosen]:
        left_out.append(LeftOut(listing(others, 40), "Not among the tables chosen. Ask for one by its number."))
    notes = [tr("The file holds {count} tables.", count=len(tables))] if len(tables) > 1 else []
    # The total of a plain table may as well count letters or plants.
    polled = ((analysis.respondents, analysis.crosstab) for analysis in analyses)
    sizes = [size for size, table in polled if size and table and (table.percentages or len(table.banners) > 1)]
    return Report(
        study.title,
        tuple(analyses),
        (path.name,),
        None,
        max(sizes, default=None),
        study.synthetic,
        tuple(left_out),
        tuple(map(told, notes)),
        figures=study.figures,
        slides=study.slides,
        language=study.report_language,
    )


def _find(tables: Sequence[Crosstab], key: str) -> Crosstab:
    if key.isdecimal() and 1 <= int(key) <= len(tables):
        return tables[int(key) - 1]
    found = [table for table in tables if fold(key) == fold(table.title)]
    found = found or [table for table in tables if fold(key) in fold(table.title) and not key.isdecimal()]
    if len(found) != 1:
        problem = f"{len(found)} tables match" if found else "There is no table"
        raise ChimapError(f"{problem} {key!r}. Give a number from 1 to {len(tables)}: `chimap inspect` lists them.")
    return found[0]


def _crosstab(table: Crosstab, study: Study, options: Options) -> Analysis:
    notes = [f"How the table was read: {' '.join(table.set_aside)}"] if table.set_aside else []
    table = table.with_supplementary(options.supplementary_rows, options.supplementary_columns)
    if options.banners:
        table = table.select(*options.banners)
    elif 0 < len(repeats := [name for name in table.banners if _repeats_rows(table, name)]) < len(table.banners):
        table = table.select(*(name for name in table.banners if name not in repeats))
        notes.append(f"Set aside the banner {listing(repeats)}, which repeats the question.")
    if not table.testable:
        notes.append(_NOT_TESTED + _why_untestable(table))
        if table.base is not None and not table.multiple_response:
            warn(Note("To test it, choose one banner with --banner.", Topic.SET_ASIDE))
    counts = table.counts
    if counts.index.equals(counts.columns) and counts.equals(counts.T) and not counts.to_numpy().diagonal().any():
        raise ChimapError("This is symmetric with an empty diagonal, like distances. If it is, ask for distances.")
    if len(table.banners) > 1 and (distorting := _distorting_non_answers(counts)):
        table = replace(table, counts=(counts := counts.drop(index=distorting)))
        notes.append(f"Set aside {listing(distorting)}: a rare non-answer that would make an axis by itself.")
    added = counts[counts.index.isin(table.supplementary_rows)]
    counts = counts.drop(index=added.index)
    people = table.base
    if people and not (added.empty or table.multiple_response):
        people *= counts.to_numpy().sum() / table.counts.to_numpy().sum()
    size = people if table.testable else None
    model = CA(options.axes or 5, n=size).fit(counts)
    analysis = Analysis(
        table.title,
        MapKind.CROSSTAB,
        Crossed.guide,
        model,
        (counts,),
        reason="It was asked for." if options.tables else "The file holds this table.",
        base=tr("Everyone counted in the table")
        if added.empty
        else tr("Everyone counted in the rows that make the map"),
        respondents=None if people is None else round(people),
        effective_size=size,
        crosstab=table,
        supplementary_cloud=_supplementary(model, added, table.supplementary_columns, counts.index),
        meanings=describe_axes(model),
        notes=tuple(map(told, notes)),
    )
    return with_inference(analysis, study) if table.testable else analysis


def _supplementary(model: CA, rows: pd.DataFrame, columns: pd.DataFrame | None, active: pd.Index) -> Cloud | None:
    clouds = [] if rows.empty else [model.project_rows(rows)]
    clouds += [] if columns is None else [model.project_columns(columns.loc[active])]
    labels = distinct([str(label) for cloud in clouds for label in cloud.labels])
    return replace(concatenate(clouds), labels=pd.Index(labels)) if clouds else None


def _distorting_non_answers(counts: pd.DataFrame) -> list[str]:
    with collect_warnings():
        rows = CA(2).fit(counts).rows_
    distorting = (rows.mass < RARE_CATEGORY) & (rows.contributions.max(axis=1) > MOST_OF_AN_AXIS)
    return [label for label in rows.labels[distorting] if is_non_answer(label) and len(rows) > 3]


def _why_untestable(table: Crosstab) -> str:
    if table.base is None:
        return "the file does not say how many respondents are behind the table."
    if table.multiple_response:
        return "a respondent can count in several rows."
    return "each respondent counts once in every banner."


def _repeats_rows(table: Crosstab, banner: str) -> bool:
    """Whether a banner's columns share no row, as when it is the question itself or a net of it."""
    counts = table.counts[list(table.banners[banner])]
    return bool(counts.max(axis=1).sum() > 0.99 * counts.to_numpy().sum()) and counts.shape[1] > 1


def _distances(table: Crosstab, options: Options) -> Analysis:
    # Distances that are all below 1 were taken for shares.
    distances = table.counts / 100 if table.percentages else table.counts
    counts = distance_table(distances, squared=options.distances == "squared")
    guide = replace(Crossed.guide, reading=mark("The closer two points are, the more alike they are."))
    model = CA(options.axes or 5).fit(counts)
    analysis = Analysis(table.title, MapKind.DISTANCES, guide, model, (counts,), reason="It was asked for.")
    analysis.clouds  # noqa: B018  (it warns of distances that are not Euclidean)
    return analysis
