"""results.json, and respondents.csv."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic_core import to_json

from chimap.analysis.model import Analysis, Factor, Report
from chimap.analysis.segmented import Segmented
from chimap.errors import collect_warnings
from chimap.export.data.added import map_fields
from chimap.export.data.plain import inert
from chimap.narrative.document import Change, Document, Finding, Mark, QuestionResult, Section, SegmentSection, Table
from chimap.narrative.notes import publishable
from chimap.narrative.withheld import REASONS
from chimap.results.cloud import Cloud
from chimap.translation import tr
from chimap.variables.question import Role

FORMAT = 1
_TABLES = ("mass", "coordinates", "contributions", "cos2")
_TABLES_IF_DEFINED = ("v_test", "correlations")
_MEASURES = ("adjusted_inertia", "explained_total", "first_eigenvalues", "lg", "rv")


def results_text(report: Report, document: Document, files: Sequence[str]) -> str:
    """The report's numbers as strict JSON, with null for what is undefined. `files` are those written with it."""
    results = {
        "format": FORMAT,
        "title": report.title,
        "synthetic": report.synthetic,
        "sources": report.sources,
        "respondents": report.respondents,
        "weight": report.survey and report.survey.weight,
        "about": dict(document.facts),
        "findings": [_finding(finding) for finding in document.findings],
        "differences": [_finding(finding) for finding in document.differences],
        "waves": document.waves.names if document.waves else [],
        "changes": [_change(change) for change in document.waves.changes] if document.waves else [],
        "unconfirmed_changes": [_change(change) for change in document.waves.unconfirmed] if document.waves else [],
        "not_compared": document.waves.not_compared.frame.to_numpy() if document.waves else [],
        "questions": [_question(result) for result in document.questions],
        "analyses": [
            _analysis(analysis) | _section(section)
            for analysis, section in zip(report.analyses, [*document.sections, *document.withheld], strict=True)
        ],
        **(
            {"segments": _segments(report.segments, document.segments)} if report.segments and document.segments else {}
        ),
        "left_out": [asdict(each) for each in report.left_out],
        "notes": publishable(report.notes),
        "files": files,
    }
    # The standard library indents in Python, many times as slowly.
    return to_json(plain(results), indent=1).decode() + "\n"


def _analysis(analysis: Analysis) -> dict[str, Any]:
    model, findings = analysis.model, analysis.meanings.findings if analysis.meanings else []
    errors = analysis.bootstrap.standard_errors if analysis.bootstrap else {}
    with collect_warnings():  # the analysis has issued them
        clouds = {name: _cloud(cloud, errors.get(name)) for name, cloud in analysis.clouds.items()}
    entry = {
        "title": analysis.title,
        "method": analysis.method,
        "kind": analysis.kind,
        "reason": analysis.reason,
        "shown": not analysis.shortfall,
        "shortfall": analysis.shortfall and {"kind": analysis.shortfall, "text": tr(REASONS[analysis.shortfall])},
        "text": analysis.text and analysis.text.question.name,
        "questions": [question.name for question in analysis.questions],
        "base": analysis.base,
        "respondents": analysis.respondents,
        "effective_size": analysis.effective_size,
        "subsample": analysis.subsample,
        "eigenvalues": model.eigenvalues_,
        "explained_inertia": getattr(model, "explained_inertia_", None),
        "total_inertia": model.total_inertia_,
        **{name: getattr(model, f"{name}_") for name in _MEASURES if hasattr(model, f"{name}_")},
        "warnings": [*analysis.warnings, *(finding.message for finding in findings), *analysis.notes],
        "test": analysis.test and _test(analysis.test),
        "clouds": clouds,
    }
    if analysis.crosstab and analysis.crosstab.testable:
        entry["chi_squared"] = {
            "statistic": model.chi2_,
            "p_value": analysis.rao_scott.p_value if analysis.rao_scott else model.p_value_,
        }
    if analysis.pairs is not None:
        entry["pairs"] = analysis.pairs.to_dict("records")
    if partial := getattr(model, "partial_variables_", None):
        entry["partial_variables"] = {name: _cloud(cloud) for name, cloud in partial.items()}
    if analysis.factors:
        entry["factors"] = [_factor(factor) for factor in analysis.factors]
    if analysis.text:
        entry["min_count"] = {name: counter.min_count_ for name, counter in analysis.text.counters.items()}
    if analysis.text and (nearest := analysis.text.nearest) is not None:
        entry["nearest_words"] = nearest.to_dict("records")
    if clusters := analysis.clusters:
        entry["clusters"] = {"shares": clusters.sizes["share"].to_numpy(), "centres": clusters.centres.to_numpy()}
    return entry


def _factor(factor: Factor) -> dict[str, object]:
    tests = {"typicality": factor.typicality, "homogeneity": factor.homogeneity}
    found = {name: test and asdict(test) for name, test in tests.items()}
    return {"key": factor.key, "groups": list(factor.groups.cat.categories), **found}


def _segments(segments: Segmented, section: SegmentSection) -> dict[str, object]:
    measures = "count", "nature", "shares", "stability", "stays", "explained", "gain", "z", "between"
    form = segments.rule.short_form
    return {
        "question": segments.name,
        "made_from": segments.keys,
        "names": segments.rule.names,
        "shares": [bar.value for bar in section.summary.bars],
        "placed": section.summary.bars[0].base,
        "nature": segments.solution.nature,
        "suggested": segments.suggested.count,
        "common_level": segments.level,
        "arch": segments.is_arch,
        "findings": [_finding(finding) for finding in (section.summary, *section.cautions)],
        "portraits": [dict(portrait.facts) for portrait in section.portraits],
        "table": _table(section.table),
        "solutions": [{name: getattr(each, name) for name in measures} for each in segments.solutions],
        "short_form": {"items": segments.best_items, "accuracy": segments.accuracy, "size": form and len(form.items)},
    }


def _section(section: Section) -> dict[str, object]:
    """What the page shows of an analysis."""
    return {
        "verdict": section.verdict._asdict(),
        "findings": [_finding(finding) for finding in section.findings],
        "axes": [asdict(note) for note in section.axes],
        "voices": [asdict(voice) for voice in section.voices],
        "tables": [
            _table(table) for table in [*section.tables, *([section.segments.table] if section.segments else [])]
        ],
    }


def _finding(finding: Finding) -> dict[str, object]:
    return {
        "kind": finding.point,
        "heading": finding.heading,
        "text": finding.text,
        "keys": finding.keys,
        "bars": [bar._asdict() for bar in finding.bars],
        "map": finding.section or None,
    }


def _change(change: Change) -> dict[str, object]:
    named = {"question": change.key.variable, "item": change.key.item, "answer": change.key.option}
    return named | {name: getattr(change, name) for name in ("label", "waves", "shares", "bases", "p_value")}


def _question(result: QuestionResult) -> dict[str, object]:
    entry = {name: getattr(result, name) for name in ("name", "title", "wording", "base", "doubt", "maps")}
    if themes := result.listing:
        entry["themes"] = themes.frame.set_axis(list(themes.keys), axis=1).to_dict("records")
    return entry | {"table": result.table and _table(result.table)}


def _table(table: Table) -> dict[str, object]:
    rows = [
        {"label": row.label, "key": row.key, "unit": row.unit, "values": row.values}
        | {
            mark.value: [n for n, found in enumerate(row.marks) if found is mark]
            for mark in Mark
            if mark and mark in row.marks
        }
        | {name: cells for name, cells in (("letters", row.letters), ("effective", row.effective)) if cells}
        for row in table.rows
    ]
    letters = {"letters": table.letters} if table.letters else {}
    return {"title": table.title, "columns": table.columns, **letters, "rows": rows, "note": table.note}


def _test(test: Any) -> dict[str, Any]:
    parts = {name: getattr(test, name)["p_value"] for name in ("variables", "samples") if len(getattr(test, name))}
    return {
        "p_value": test.p_value,
        "axes": test.axes["p_value"].to_numpy(),
        "permutations": test.n_permutations,
        **parts,
    }


def _cloud(cloud: Cloud, errors: pd.DataFrame | None = None) -> dict[str, Any]:
    tables = {name: getattr(cloud, name, None) for name in _TABLES}
    tables |= {name: getattr(cloud, name) for name in _TABLES_IF_DEFINED if hasattr(cloud, name)}
    if errors is not None:
        tables["standard_errors"] = errors.reindex(cloud.labels)
    return {"labels": list(cloud.labels)} | {
        name: None if table is None else table.to_numpy() for name, table in tables.items()
    }


def plain(value: Any) -> Any:
    """Lists, dicts, text and finite numbers. The last digits are dropped, as they vary with the threads of BLAS."""
    if isinstance(value, float):
        return float(f"{value:.12g}") + 0.0 if math.isfinite(value) else None
    if isinstance(value, str):  # a lone surrogate is no text
        return value if value.isascii() else value.encode(errors="replace").decode()
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, (list, tuple)):
        return list(map(plain, value))
    if isinstance(value, Mapping):
        return {plain(str(key)): plain(item) for key, item in value.items()}
    if isinstance(value, pd.Series | pd.DataFrame):
        return plain({"labels": list(value.index), "values": value.to_numpy()})
    return plain(value.tolist()) if isinstance(value, np.ndarray | np.generic) else value


def write_respondents(report: Report, path: Path) -> None:
    """Each respondent's identifier, coordinates and cluster in each analysis; blank where they were not analysed."""
    survey = report.survey
    assert survey is not None
    columns: dict[str, pd.Series] = {
        "file": survey.samples.cat.codes + 1,
        "row": survey.samples.groupby(survey.samples).cumcount() + 1,
    }
    for question in [question for question in survey.questions if question.role == Role.IDENTIFIER][:1]:
        columns["identifier"] = inert(survey.texts(question).iloc[:, 0].astype("str"))
    columns |= {field.name: field.values for field in map_fields(report)}
    if report.segments:
        columns["segment"] = inert(survey.texts(report.segments.name).iloc[:, 0])
    pd.DataFrame(columns).to_csv(path, index=False, float_format="%.8g", lineterminator="\n")
