"""From files or frames to a Survey."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from chimap.errors import ChimapError, listing
from chimap.lexicon.unique import distinct
from chimap.survey.codebook import with_codebooks
from chimap.survey.derived import with_derived
from chimap.survey.detect import detection_sample
from chimap.survey.detect.conventions import with_conventions
from chimap.survey.detect.copied import with_copies_marked
from chimap.survey.detect.design import choose_design, choose_language
from chimap.survey.detect.filters import add_filters
from chimap.survey.detect.weighting import choose_weight, further_weights, with_weight_doubts
from chimap.survey.folding import one_row_each
from chimap.survey.loading import load_sheets
from chimap.survey.overrides import correct, find_column
from chimap.survey.repeats import repeated_forms, returning_people
from chimap.survey.samples import not_compared, stack
from chimap.survey.sheet import Column, Sheet
from chimap.survey.stated import FILE_SETTINGS, Reading
from chimap.survey.stated_grids import with_awareness, with_stated_grids
from chimap.survey.survey import Survey
from chimap.survey.waves.stated import with_waves
from chimap.survey.weights import factors_of, with_every_weight
from chimap.variables.question import Kind, Question, Role

_TWO_LANGUAGES = (
    "Its answers seem to be in two languages, so each is counted in two parts. "
    "Merge them in the codebook, or give each language as a file of its own."
)


def read_survey(
    *sources: Any,
    form: str | Path | None = None,
    codebook: str | Path | None = None,
    sheet: str | None = None,
    overrides: Mapping[str, Any] | None = None,
) -> Survey:
    """Read a survey as it was exported, and work out its questions.

    Parameters
    ----------
    *sources : path, or pandas, Polars or Arrow frame
        CSV, TSV, Excel, SPSS, Stata or Parquet files. Several are samples of one questionnaire, matched by
        name and wording or, if translated, by position. A form or codebook among them is taken as such.
    form : path, optional
        The XLSForm of a KoBo or ODK survey.
    codebook : path, optional
        A workbook from `write_codebook`, corrected; a REDCap dictionary; SPSS syntax; or a sheet of the columns'
        names and their wording.
    sheet : str, optional
        A workbook's sheet; by default the first large one.
    overrides : mapping, optional
        Corrections, in the shape of `Survey.reading()` or any part of it: "encoding", "separator", "sheet";
        "weight" and "language" (a header or column number, or "" for none); "languages" (one code per file);
        "strata" and "psu" (likewise); "further_weights", for those who lack the stated weight;
        "long", the columns of the person and of the product where a person has a row for each ([] for none);
        "grids", lists of questions that are one grid; "swap", the grids to turn round;
        "derived", the questions to make from others; "same", lists of one header
        for each file, whose columns are one question; "wave" (a column, or "(file)"), with "wave_names" or "period";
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
    Reading.read(overrides)
    settings = {key: overrides[key] for key in FILE_SETTINGS if overrides.get(key)}
    return assemble(load_sheets(sources, [form, codebook], settings), overrides)


def assemble(sheets: Sequence[Sheet], overrides: Mapping[str, Any]) -> Survey:
    """Detect the questions of one or more samples, and apply the corrections: a codebook's, then the overrides."""
    codebooks = sheets[0].codebooks
    return with_codebooks(codebooks, overrides, partial(_read, sheets)) if codebooks else _read(sheets, overrides)


def _read(sheets: Sequence[Sheet], overrides: Mapping[str, Any]) -> Survey:
    stated = Reading.read(overrides)
    stacked = stack([with_conventions(sheet) for sheet in sheets], stated.same)
    whole, comparable = stacked.whole, stacked.comparable
    samples = np.repeat(np.arange(len(sheets), dtype=np.int16), [len(sheet) for sheet in sheets])
    rows = one_row_each(whole, comparable, samples, stated.long)
    whole, comparable, samples = rows.whole, rows.comparable, rows.samples
    columns, names = list(whole.columns), tuple(distinct([sheet.name for sheet in sheets]))
    detected = with_stated_grids(rows.questions, stated.grids, stated.swap, columns)
    sample, clusters = detection_sample(whole), rows.clusters
    if not clusters:  # the rows of one person are clusters already
        detected, group = with_copies_marked(detected, sample.columns)
        clusters = [columns[group - 1]] if group else returning_people(detected, columns)
    questions, filtered = correct(detected, stated.corrections(), columns)
    # A question that some sample lacks, or words differently, would seem filtered by whatever tells samples apart.
    first = comparable if len(sheets) == 1 else comparable.take(samples == 0)
    first = sample if first is whole else detection_sample(first)
    questions = with_awareness(add_filters(questions, first, filtered), first)

    ignored = [question for question in questions if question.kind is Kind.IGNORED]
    weights = choose_weight(ignored, columns, samples)
    weight = _chosen("weight", stated.weight, weights, columns)
    language = _chosen("language", stated.language, choose_language(ignored, columns), columns)
    layers, units = choose_design(questions, columns)
    strata, psu = (
        _chosen("strata", stated.strata, layers, columns),
        _chosen("psu", stated.psu, units or clusters, columns),
    )
    if stated.weight is None:
        questions = with_weight_doubts(questions, columns, weights)
    notes = [*whole.notes, *not_compared(questions, columns, samples, names), *repeated_forms(questions, columns)]
    factors: dict[str, float] = {}
    if weight:
        further = [c for name in stated.further_weights if (c := find_column("further_weights", name, columns))]
        weight, remarks = with_every_weight(weight, weights, columns, samples, names)
        columns[weight.number - 1] = weight
        if stated.weight is None and not further:
            further = further_weights(weight, ignored, columns)
        factors, more = factors_of(weight, further)
        notes += remarks + more
        used = [(column.number,) for column in (weight, *further)]
        questions = [_as_weight(q) if q.columns in used else q for q in questions]
    if len(stated.languages) not in (0, 1, len(sheets)):
        raise ChimapError(f"languages: give one for each of the {len(sheets)} file(s), not {len(stated.languages)}.")
    languages = list(stated.languages) * (len(sheets) // max(len(stated.languages), 1))
    kept = {"languages": languages, "same": [list(headers) for headers in stated.same], "derived": stated.derived}
    kept |= {
        "wave": stated.wave,
        "wave_names": list(stated.wave_names),
        "period": stated.period and stated.period.value,
    }
    survey = Survey(
        tuple(questions),
        columns,
        samples,
        names,
        weight=weight.header if weight else None,
        language=language.header if language else None,
        strata=strata.header if strata else None,
        psu=psu.header if psu else None,
        notes=tuple(notes),
        platform=whole.platform.value,
        stated=overrides,
        further_weights=factors,
        sheets=tuple(sheets),
        origins=rows.origins(sheets),
        file_languages=stacked.languages,
        rewordings=stacked.rewordings if len(whole) == len(stacked.whole) else (),
        _settings={**whole.settings, **rows.settings, **{key: value for key, value in kept.items() if value}},
    )
    survey = replace(survey, questions=tuple(_with_match(question, survey) for question in survey.questions))
    return with_waves(with_derived(survey, stated.derivations()), stated)


def _chosen(setting: str, stated: str | None, found: Sequence[Column], columns: Sequence[Column]) -> Column | None:
    """The column that the user states, or else the likeliest of those found."""
    return next(iter(found), None) if stated is None else find_column(setting, stated, columns)


def _as_weight(question: Question) -> Question:
    if question.role is Role.WEIGHT:
        return question
    names = question.name, question.columns, Kind.IGNORED, question.wording, question.label
    return Question(*names, role=Role.WEIGHT, reason="the stated weight")


def _with_match(question: Question, survey: Survey) -> Question:
    """Say in a question's doubt if its answers do not match across samples, or across languages."""
    if question.name in survey.bilingual:
        return replace(question, doubt=_TWO_LANGUAGES)
    for sample, answers in survey.unmatched(question).items():
        doubt = f"In {sample}, {listing(answers, 12)} are not among the options. Map them in 'recode'."
        return replace(question, doubt=doubt)
    return question
