"""From a finished Report to its Document."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib.metadata import version
from platform import python_version

import numpy as np
import pandas as pd

from chimap.analysis.doubts import doubt_on
from chimap.analysis.model import Report
from chimap.analysis.study.model import BY_FILE
from chimap.analysis.wording import quote, series
from chimap.errors import Audience, Topic, collect_warnings
from chimap.narrative import about, listings
from chimap.narrative.banner import Banner
from chimap.narrative.choice import Choice
from chimap.narrative.document import (
    Book,
    Document,
    Finding,
    Listing,
    Point,
    QuestionResult,
    Section,
    Sheet,
    Waves,
)
from chimap.narrative.evidence import Evidence
from chimap.narrative.findings import FEWEST_MAIN, MOST_MAIN, main_findings
from chimap.narrative.glossary import glossary
from chimap.narrative.group_findings import differences_by
from chimap.narrative.notes import for_audience, on_topic
from chimap.narrative.outcomes import outcomes
from chimap.narrative.paths import path_figures
from chimap.narrative.questions import result_of
from chimap.narrative.sections import section_of
from chimap.narrative.segments import segment_section, segment_sheets
from chimap.narrative.tables import key_to_marks
from chimap.narrative.tallies import tallies
from chimap.narrative.themes import with_themes
from chimap.narrative.tracking import Tracker
from chimap.narrative.traits import Traits
from chimap.narrative.trends import waves_of
from chimap.narrative.uncompared import some
from chimap.narrative.withheld import tried
from chimap.survey import Survey
from chimap.translation import in_english, mark, speaking, spoken, tr, trn
from chimap.variables import Key, Kind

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
    with collect_warnings(), speaking(report.language):
        return _compose(report, on_section)


def _compose(report: Report, on_section: OnSection) -> Document:
    survey = report.survey
    notice = tr(SYNTHETIC) if report.synthetic else ""
    source = Traits(survey) if survey else None
    evidence = [Evidence(analysis, source) for analysis in report.analyses]
    built = []
    for number, found in enumerate(evidence, 1):
        built.append(section_of(number, found, notice, report.figures, report.segments))
        on_section(built[-1][0], number <= len(report.shown))
    built, withheld = built[: len(report.shown)], [section for section, _ in built[len(report.shown) :]]
    sections = [section for section, _ in built]
    # What most people said needs no map.
    counts = [replace(f, section=0) for section in withheld for f in section.findings if f.point is Point.COUNT]
    banner = _banner(report, source) if source else None
    questions, differences, waves, first, further = (
        _questions(banner, evidence, sections) if banner else ([], [], None, [], [])
    )
    counts += further
    asked_for = [*(waves.main if waves else ()), *(differences if report.by else ())]
    findings = main_findings(asked_for, first, sections, counts if report.by else [*counts, *differences], source) or [
        Finding(Point.CAUTION, tr("No difference is large and sure enough to state"), tr("The results follow."))
    ]
    # What qualifies a comparison stands beside it.
    if waves:
        others = [finding for finding in findings if finding not in waves.main]
        findings = [*waves.main, *waves.cautions, *others[: MOST_MAIN - len(waves.main)]]
    else:
        findings = _not_compared(report) + findings if BY_FILE in report.by else findings + _not_compared(report)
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
    left_out = about.left_out(report, sum(not (result.maps or result.listing) for result in questions))

    warnings = [tr(_BARE_CODES)] if on_topic(Topic.BARE_CODES, report.notes) else []
    subgroup = (
        tr("The figures are for one group. {base}.", base=report.analyses[0].base)
        if banner and not banner.among.all()
        else ""
    )
    subgroup = " ".join(filter(None, [subgroup, about.only_weighted(survey) if survey else ""]))
    technical = {"Set aside": in_english(listings.set_aside_listing, report)} if report.left_out else {}
    technical |= {"Questions": in_english(listings.questions_listing, survey)} if survey else {}
    sheets = [Sheet(tr("Findings"), report.title, _findings_listing([*findings, *differences], sections))]
    listed = (waves.listing, waves.not_compared) if waves else ()
    sheets += [Sheet(each.title, report.title, each) for each in listed if not each.frame.empty]
    sheets += segment_sheets(segments) if segments else []
    sheets += _question_sheets(report.title, questions)
    held = [(result.title, result.listing) for result in questions if result.listing]
    sheets += [
        Sheet(tr("Themes {number}", number=number), title, listing) for number, (title, listing) in enumerate(held, 1)
    ]
    sheets += [sheet for _, found in built for sheet in found]
    sheets += [Sheet(name, report.title, listed) for name, listed in {tr("Left out"): left_out, **technical}.items()]
    libraries = [f"{name} {version(name)}" for name in ("NumPy", "SciPy", "pandas", "matplotlib")]
    return Document(
        title=report.title,
        standfirst=about.standfirst(report, when[0], sum(not result.listing for result in questions)),
        sample=about.sample(report, when[0]),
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
        sheets=sheets,
        waves=waves,
        segments=segments,
        offered=list(choice.offered.values()),
    )


def _banner(report: Report, source: Traits) -> Banner:
    """A subgroup to which every map is restricted is the subject of the whole report."""
    subgroups = [analysis.among for analysis in report.analyses]
    is_shared = subgroups and all(np.array_equal(subgroups[0], other) for other in subgroups)
    return Banner(source, report.by, subgroups[0] if is_shared else np.ones(source.survey.respondents, bool))


def _questions(
    banner: Banner, evidence: Sequence[Evidence], sections: Sequence[Section]
) -> tuple[list[QuestionResult], list[Finding], Waves | None, list[Finding], list[Finding]]:
    """The results; the differences that were asked for, or that make up for silent maps; the changes; the outcomes;
    and further findings that need no map.
    """
    words, maps = {}, dict[str, list[int]]()
    for number, found in enumerate(evidence, 1):
        text = found.analysis.text
        if text and np.array_equal(found.analysis.among, banner.among):
            words[text.question.name] = found.rows
        for question in [] if found.analysis.shortfall else [text.question] if text else found.analysis.questions:
            maps.setdefault(question.name, []).append(number)
    counts, waves = list(tallies(banner, words)), None
    if banner.source.survey.wave:
        tracker = Tracker(banner.source, counts, banner.among)
        waves = waves_of(tracker, path_figures(tracker, banner, evidence, sections))
        counts = [tracker.with_sure_marks(tally, banner.parts.get(Key(tracker.wave.name), [])) for tally in counts]
    results = [result_of(tally, banner, maps.get(tally.question.name, [])) for tally in counts]
    results, themes = with_themes(banner.source.survey, banner.among, counts, results)
    # Whoever names the maps has said what matters, and an outcome that pools the waves hides how it stands now.
    is_open = not waves and (not evidence or any(found.analysis.optional for found in evidence))
    first, further = outcomes(banner, counts) if is_open else ([], [])
    further += themes
    if banner.by:
        return results, differences_by(banner, counts), waves, first, further
    said = [finding for section in sections for finding in section.findings if finding.bars] + first
    if len(said) >= FEWEST_MAIN:
        return results, [], waves, first, further
    more = [f for f in differences_by(banner, counts) if all(f.questions != other.questions for other in said)]
    return results, more[: FEWEST_MAIN - len(said)], waves, first, further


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
    names = [quote(question.label) for question in apart]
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


def _findings_listing(first: list[Finding], sections: list[Section]) -> Listing:
    """Each finding with the two percentages that it compares, and their bases."""
    rows = []
    heads = [
        (tr("First"), tr("First share"), tr("First base (people)")),
        (tr("Second"), tr("Second share"), tr("Second base (people)")),
    ]
    for finding in dict.fromkeys([*first, *(finding for section in sections for finding in section.findings)]):
        section = sections[finding.section - 1] if finding.section else None
        row: dict[str, object] = {tr("Map"): str(finding.section or ""), tr("Title"): section.title if section else ""}
        row |= {
            tr("Reliability"): section.verdict.label if section else "",
            tr("Finding"): f"{finding.heading}. {finding.text}",
        }
        for names, bar in zip(heads, finding.bars, strict=False):
            row |= dict(zip(names, bar, strict=True))
        rows.append(row)
    frame = pd.DataFrame(rows)
    people = {name: frame[name].round().astype("Int64") for *_, name in heads if name in frame}
    return Listing(tr("Findings"), frame.assign(**people), shares=tuple(names[1] for names in heads))


def _question_sheets(title: str, questions: list[QuestionResult]) -> list[Sheet]:
    """Every question's table on one sheet, and what is to be said of each on another."""
    if not any(result.table for result in questions):
        return []
    whole = Book(tr("All questions"), questions, tr("Percentages of those who were asked and replied."), key_to_marks())
    rows = [(result.title, result.wording, result.base, result.doubt) for result in questions]
    wording = Listing(
        tr("Wording and bases"), pd.DataFrame(rows, columns=[tr("Question"), tr("Wording"), tr("Base"), tr("To check")])
    )
    return [Sheet(whole.title, title, whole), Sheet(wording.title, title, wording)]
