"""From a finished Report to its Document."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib.metadata import version
from platform import python_version

from chimap.algebra.parallel import serial_blas
from chimap.analysis.doubts import doubt_on
from chimap.analysis.model import Report
from chimap.analysis.study.model import BY_FILE
from chimap.analysis.wording import quote, series
from chimap.errors import Audience, Topic, collect_warnings
from chimap.narrative import about, listings
from chimap.narrative.choice import Choice
from chimap.narrative.document import (
    Document,
    Finding,
    Point,
    Section,
)
from chimap.narrative.evidence import Evidence
from chimap.narrative.findings import MOST_MAIN, main_findings
from chimap.narrative.glossary import glossary
from chimap.narrative.notes import for_audience, on_topic
from chimap.narrative.sections import section_of
from chimap.narrative.segments import segment_section
from chimap.narrative.sheets import sheets_of
from chimap.narrative.survey_results import SurveyResults, banner_of, survey_results
from chimap.narrative.traits import Traits
from chimap.narrative.uncompared import some
from chimap.narrative.withheld import tried
from chimap.survey import Survey
from chimap.translation import in_english, mark, speaking, spoken, tr, trn
from chimap.variables import Kind

OnSection = Callable[[Section, bool], None]
SYNTHETIC = mark("Synthetic data: no real person gave these answers.")
_CAUSES = mark("That two answers go together does not mean that one causes the other.")
_POOLED = mark("A finding that names no wave takes all the waves together.")
_ASKED = mark("Percentages are of those who were asked and replied.")
_REMEDY = "To correct a reading, edit the workbook that “chimap codebook” writes, and give it back with --codebook."
_BARE_CODES = mark("The file gives many answers as bare codes, so this report shows numbers in place of their names.")


def compose(report: Report, on_section: OnSection = lambda section, is_shown: None) -> Document:
    """Tabulate and word a report. Each section goes to `on_section` at once, so that its maps can be begun."""
    # A reader cannot act on what the counting of words or the tests of the wording set aside.
    with collect_warnings(), speaking(report.language), serial_blas():
        census = report.census

        def on_final(section: Section, is_shown: bool) -> None:
            if not (census and census.ordered):
                on_section(section, is_shown)

        document = _compose(report, on_final)
        # A draft on a large file's subsample finds out which sums are needed, so that one pass can make them all.
        while census and census.ordered:
            census.complete()
            document = _compose(report, on_final)
        return document


def _compose(report: Report, on_section: OnSection) -> Document:
    survey = report.survey
    notice = tr(SYNTHETIC) if report.synthetic else ""
    source = Traits(survey, report.census) if survey else None
    evidence = [Evidence(analysis, source) for analysis in report.analyses]
    built = []
    for number, found in enumerate(evidence, 1):
        built.append(section_of(number, found, notice, report.figures, report.segments))
        on_section(built[-1][0], number <= len(report.shown))
    built, withheld = built[: len(report.shown)], [section for section, _ in built[len(report.shown) :]]
    sections = [section for section, _ in built]
    banner = banner_of(report, source) if source else None
    results = survey_results(banner, evidence, sections) if banner else SurveyResults()
    questions, differences, waves = list(results.questions), results.differences, results.waves
    # What most people said needs no map.
    counts = [replace(f, section=0) for section in withheld for f in section.findings if f.point is Point.COUNT]
    counts += results.further
    findings = _opening(report, results, sections, counts, source)
    segments = (
        segment_section(report.segments, source, evidence, notice, report.figures)
        if report.segments and source
        else None
    )
    findings = [segments.summary, *findings] if segments else findings
    offered = [*findings, *differences, *(waves.more if waves else ()), *(f for s in sections for f in s.findings)]
    choice = Choice([*offered, *counts], report.findings)
    findings, differences = choice.main or findings, choice.reworded(differences)
    sections = [replace(section, findings=choice.reworded(section.findings)) for section in sections]
    segments = segments and replace(segments, summary=choice.reworded([segments.summary])[0])
    when = about.fieldwork(survey) if survey else ("", "")
    sample = about.sample(report, source, when[0])
    left_out = about.left_out(report, source, sum(not (result.maps or result.listing) for result in questions))

    warnings = [tr(_BARE_CODES)] if on_topic(Topic.BARE_CODES, report.notes) else []
    subgroup = (
        tr("The figures are for one group. {base}.", base=report.analyses[0].base)
        if banner and not banner.among.all()
        else ""
    )
    subgroup = " ".join(filter(None, [subgroup, about.only_weighted(source) if source else ""]))
    technical = {"Set aside": in_english(listings.set_aside_listing, report)} if report.left_out else {}
    technical |= {"Questions": in_english(listings.questions_listing, survey)} if survey else {}
    libraries = [f"{name} {version(name)}" for name in ("NumPy", "SciPy", "pandas", "matplotlib")]
    document = Document(
        title=report.title,
        standfirst=about.standfirst(report, sample, sum(not result.listing for result in questions)),
        sample=sample,
        source=about.source(report, when[0], subgroup),
        notice=notice,
        warnings=[*warnings, *filter(None, [subgroup])],
        findings=findings,
        footnote=" ".join([tr(_ASKED), *[tr(_POOLED)] * bool(waves), tr(_CAUSES)]) if survey else tr(_CAUSES),
        differences=[finding for finding in differences if finding not in findings],
        sections=sections,
        withheld=withheld,
        tried=tried(report),
        questions=questions,
        facts=about.facts(report, banner, when),
        notes=for_audience(Audience.CLIENT, report.notes),
        left_out=left_out,
        methods=[*{tr(each.guide.name): tr(each.guide.description) for each in report.shown}.items(), *glossary()],
        advice=[*choice.advice, *for_audience(Audience.ANALYST, report.notes), *(_doubts(survey) if survey else [])],
        remedy=_REMEDY,
        listings=list(technical.values()),
        colophon=tr(
            "Made by chimap {version} on Python {python_version}, with {names}.",
            version=version("chimap"),
            python_version=python_version(),
            names=series(libraries),
        ),
        sheets=(),
        waves=waves,
        segments=segments,
        offered=list(choice.offered.values()),
    )
    return replace(document, sheets=sheets_of(document, [sheet for _, found in built for sheet in found], technical))


def _opening(
    report: Report, results: SurveyResults, sections: Sequence[Section], counts: list[Finding], source: Traits | None
) -> list[Finding]:
    """The main findings. What qualifies a comparison stands beside it."""
    waves, differences = results.waves, results.differences
    asked_for = [*(waves.main if waves else ()), *(differences if report.by else ())]
    unmapped = counts if report.by else [*counts, *differences]
    findings = main_findings(asked_for, results.outcomes, sections, unmapped, source) or [
        Finding(Point.CAUTION, tr("No difference is large and sure enough to state"), tr("The results follow."))
    ]
    if waves:
        others = [finding for finding in findings if finding not in waves.main]
        return [*waves.main, *waves.cautions, *others[: MOST_MAIN - len(waves.main)]]
    return _not_compared(report) + findings if BY_FILE in report.by else findings + _not_compared(report)


def _not_compared(report: Report) -> list[Finding]:
    """The questions that the files do not share, or whose answers they word differently."""
    notes, asked = on_topic(Topic.NOT_COMPARED, report.notes), report.survey.select() if report.survey else []
    subjects = {name for note in notes for name in note.subjects}
    apart = [q for q in asked if q.name in subjects or (report.survey and report.survey.unmatched(q))]
    if not apart:
        return [
            Finding(Point.CAUTION, tr("Some questions could not be compared between the files"), spoken(n.worded))
            for n in notes
        ]
    names = [quote(question.caption) for question in apart]
    heading = trn(
        "{count:,} question could not be compared between the files",
        "{count:,} questions could not be compared between the files",
        len(names),
    )
    return [
        Finding(
            Point.CAUTION,
            heading,
            tr("Not every file has them, or the files word them differently: {listed}.", listed=some(names)),
        )
    ]


def _doubts(survey: Survey) -> list[str]:
    """Those that no question's result shows, such as on the weight."""
    doubtful = (question for question in survey.select(Kind.IGNORED) if question.doubt)
    return [f"{question.name}: {doubt_on(survey, question)}" for question in doubtful]
