"""From a finished Report to its Document."""

from importlib.metadata import version
from platform import python_version

import pandas as pd

from chimap.analysis.model import Report
from chimap.analysis.wording import counted, quote, series
from chimap.errors import Note, Topic, collect_warnings
from chimap.narrative import listings
from chimap.narrative.document import Document, Listing, Sheet
from chimap.narrative.evidence import Evidence
from chimap.narrative.glossary import GLOSSARY
from chimap.narrative.sections import section_of
from chimap.narrative.traits import Traits

_FOOTNOTE = (
    "Percentages are of those who were asked; the note under each table gives its exact base. That two answers go "
    "together does not mean that one causes the other."
)


def compose(report: Report) -> Document:
    """Tabulate and word a report."""
    survey = report.survey
    notice = "Synthetic data: no real person gave these answers." if report.synthetic else ""
    source = Traits(survey) if survey else None
    # A reader cannot act on what the tests of the wording set aside.
    with collect_warnings():
        built = [section_of(n, Evidence(analysis, source), notice) for n, analysis in enumerate(report.analyses, 1)]
    sections = [section for section, _ in built]
    rows = [(s.number, s.title, s.verdict.label, f"{f.heading} {f.text}") for s in sections for f in s.findings]
    findings = Listing("Findings", pd.DataFrame(rows, columns=["Map", "Title", "Reliability", "Finding"]))
    appendix = {"Set aside": listings.left_out_listing(report)} if report.left_out else {}
    appendix |= {"Questions": listings.questions_listing(survey)} if survey else {}
    sheets = [Sheet("Findings", report.title, findings), *(sheet for _, sheets in built for sheet in sheets)]
    reading = [f"From {series(report.sources)}."] if report.sources else []
    if survey:
        reading.append(f"Answers are weighted by {quote(survey.weight)}." if survey.weight else "No weight is used.")
    libraries = [f"{name} {version(name)}" for name in ("NumPy", "SciPy", "pandas", "matplotlib")]
    return Document(
        report.title,
        _standfirst(report),
        notice,
        [note for note in report.notes if isinstance(note, Note) and note.code is Topic.BARE_CODES],
        sections,
        _FOOTNOTE if survey else "",
        [*reading, *report.notes],
        list(appendix.values()),
        [*{analysis.guide.name: analysis.guide.description for analysis in report.analyses}.items(), *GLOSSARY],
        f"Made by chimap {version('chimap')} on Python {python_version()}, with {series(libraries)}.",
        sheets + [Sheet(name, report.title, listing) for name, listing in appendix.items()],
    )


def _standfirst(report: Report) -> str:
    parts = [counted(len(report.analyses), "map")]
    if report.respondents:
        parts.insert(
            0, counted(report.respondents, "respondent") + ", weighted" * bool(report.survey and report.survey.weight)
        )
    if failed := sum(entry.failed for entry in report.left_out):
        parts.append(f"{counted(failed, 'analysis', 'analyses')} could not be done")
    return " · ".join(parts)
