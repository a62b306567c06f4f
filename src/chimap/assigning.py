"""From a report's segments and a file of new people to each one's segment."""

import os
from pathlib import Path

import pandas as pd

from chimap.analysis.model import Report
from chimap.analysis.segments.assignment import assigned
from chimap.analysis.segments.file import frozen, read_segments
from chimap.errors import ChimapError, warn
from chimap.export.data import Field, check_target, write_data
from chimap.survey.files import is_path
from chimap.survey.loading import load_sheets


def assign(
    report: Report | str | os.PathLike[str],
    source: object,
    output: str | os.PathLike[str] | None = None,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
) -> pd.Series:
    """Place people in the segments of a report. Nothing is fitted again, so the same answers give the same segment.

    Warnings name the questions that are absent and the answers that are unseen.

    Parameters
    ----------
    report : Report or path
        A report that has segments, its folder, or its segments.json.
    source : path, or pandas, Polars or Arrow frame
        The answers, in any format that `read_survey` reads.
    output : path, optional
        A .csv, .sav, .dta, .xlsx or .parquet file in which to save the source, with a column "segment" added.
    sheet, encoding : str, optional

    Returns
    -------
    Series
        Each respondent's segment, as a categorical; NaN for whoever answered too little.
    """
    if not isinstance(report, Report):
        rule = read_segments(Path(report))
    elif report.segments:
        rule = frozen(report.segments)
    else:
        raise ChimapError("This report has no segments. Ask for some with segments=N.")
    if output is not None:
        check_target(Path(output), [Path(source)] if is_path(source) else [])
    (loaded,) = load_sheets([source], [], {k: v for k, v in {"sheet": sheet, "encoding": encoding}.items() if v})
    found = assigned(rule, loaded)
    for note in found.notes:
        warn(note)
    if output is not None:
        write_data(found.survey, Path(output), lambda _: [Field.of("segment", found.segments, "Segment")])
    return found.segments
