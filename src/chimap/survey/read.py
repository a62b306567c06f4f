"""From files or frames to a Survey."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from chimap.errors import ChimapError, listing, warn
from chimap.survey import files, spelling
from chimap.survey.detect import detect
from chimap.survey.detect.design import choose_language, choose_weight
from chimap.survey.detect.naming import distinct
from chimap.survey.layouts import apply_layout, xlsform
from chimap.survey.overrides import FILE_SETTINGS, check_overrides, correct, find_column
from chimap.survey.samples import stack
from chimap.survey.sheet import Column, Sheet
from chimap.survey.survey import Survey
from chimap.variables.question import Kind, Question, Role


def read_survey(
    *sources: Any, form: str | Path | None = None, sheet: str | None = None, overrides: Mapping[str, Any] | None = None
) -> Survey:
    """Read a survey as it was exported, and work out its questions.

    Parameters
    ----------
    *sources : path, or pandas, Polars or Arrow frame
        CSV, TSV, Excel, SPSS, Stata or Parquet files. Several are samples of one questionnaire, matched by
        header or, if the headers are translated, by position. An XLSForm among them is taken as `form`.
    form : path, optional
        The XLSForm of a KoBo or ODK survey.
    sheet : str, optional
        A workbook's sheet; by default the first large one.
    overrides : mapping, optional
        Corrections, in the shape of `Survey.reading()` or any part of it: "encoding", "separator", "sheet";
        "weight" and "language" (a header or column number, or "" for none); "languages" (one code per file);
        and "questions", a list of dicts with a "name", or a dict by name, that hold the fields of `Question`
        to change.

    Returns
    -------
    Survey

    Examples
    --------
    >>> import pandas as pd
    >>> frame = pd.DataFrame({"Service": ["Good", "Very good", "Poor", "good", "Don't know"]})
    >>> survey = read_survey(frame)
    >>> survey["Service"].kind, survey["Service"].options
    ('scale', ('Poor', 'Good', 'Very good', "Don't know"))
    """
    overrides = {**(overrides or {}), **({"sheet": sheet} if sheet else {})}
    check_overrides(overrides)
    data = []
    for source in sources:
        if files.is_path(source) and xlsform.is_form(Path(source)):
            form = form or source
        else:
            data.append(source)
    if not data:
        raise ChimapError(
            f"{form} is a form. Give the exported answers with it." if form else "Give a file or a frame."
        )
    settings = {key: overrides[key] for key in FILE_SETTINGS if overrides.get(key)}
    return assemble([interpret(files.load(source, settings), form) for source in data], overrides)


def interpret(sheet: Sheet, form: str | Path | None) -> Sheet:
    """Apply a sheet's layout and form."""
    sheet = apply_layout(sheet) if len(sheet) else sheet
    if not len(sheet):
        raise ChimapError(f"{sheet.name!r} has a header but no respondent. Export it again with the answers.")
    sheet = spelling.settle(sheet)
    return xlsform.apply_form(sheet, xlsform.read_form(Path(form))) if form else sheet


def assemble(sheets: Sequence[Sheet], overrides: Mapping[str, Any]) -> Survey:
    """Detect the questions of one or more samples, and apply the corrections."""
    whole, comparable = stack(sheets)
    columns = whole.columns
    # A question that some sample lacks, or words differently, would seem filtered by whatever tells samples apart.
    questions = detect(comparable, len(sheets[0]))
    weights, spoken = choose_weight(questions, columns), choose_language(questions, columns)
    if len(weights) > 1:
        doubt = (
            f"There are several weights: {listing(c.header for c in weights)}. The first is used unless one is stated."
        )
        questions = [replace(q, doubt=doubt) if q.columns == (weights[0].number,) else q for q in questions]
    if overrides.get("questions"):
        questions = correct(questions, overrides["questions"], columns)
    chosen: dict[str, Column | None] = {}
    for role, candidates in (("weight", weights), ("language", spoken)):
        still = [c for c in candidates if any(q.kind == Kind.IGNORED and c.number in q.columns for q in questions)]
        chosen[role] = find_column(role, overrides[role], columns) if role in overrides else next(iter(still), None)
    weight, language = chosen["weight"], chosen["language"]
    settings: dict[str, Any] = dict(whole.settings)
    if languages := list(overrides.get("languages", ())):
        if len(languages) not in (1, len(sheets)):
            raise ChimapError(f"languages: give one for each of the {len(sheets)} file(s), not {len(languages)}.")
        settings["languages"] = languages * (len(sheets) // len(languages))
    notes = list(whole.notes)
    if weight:
        questions = [_as_weight(q) if q.columns == (weight.number,) and q.role != Role.WEIGHT else q for q in questions]
        if blank := len(whole) - int(weight.cells.counts[weight.valid].sum()):
            notes.append(
                f"{blank:,} respondent(s) have no {weight.header!r}, and count for nothing in weighted results."
            )
            warn(notes[-1])
    survey = Survey(
        tuple(questions),
        columns,
        np.repeat(np.arange(len(sheets), dtype=np.int16), [len(sheet) for sheet in sheets]),
        tuple(distinct([sheet.name for sheet in sheets])),
        weight.header if weight else None,
        language.header if language else None,
        tuple(notes),
        whole.platform.value,
        settings,
        *((column := find_column(role, overrides.get(role), columns)) and column.header for role in ("strata", "psu")),
    )
    return replace(survey, questions=tuple(_with_match(question, survey) for question in survey.questions))


def _as_weight(question: Question) -> Question:
    return Question(
        question.name,
        question.columns,
        Kind.IGNORED,
        question.wording,
        question.label,
        role=Role.WEIGHT,
        reason="the stated weight",
    )


def _with_match(question: Question, survey: Survey) -> Question:
    """Say in a question's doubt whether its answers match across samples."""
    ending = "are not among the options. Map them in 'recode'."
    for sample, answers in survey.unmatched(question).items():
        return replace(question, doubt=f"In {sample}, {listing(answers, 12)} {ending}")
    return replace(question, doubt=None) if (question.doubt or "").endswith(ending) else question
