"""What each slide says. Its findings and figures are the Document's."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from chimap.analysis.wording import counted, percent, quote, sentence, series
from chimap.errors import label_text
from chimap.narrative.document import Bar, Document, Fact, Finding, Point, QuestionResult, Section, Table, Trend
from chimap.narrative.figure import Figure
from chimap.translation import labelled, mark, spoken, tr

_MOST_BARS, _MOST_BASES = 12, 3
_SIZEABLE = 0.03
_OF_EACH_GROUP = mark("The bars show {counted}, as a share of each group.")
_HIGHEST = mark("The chart has the {shown} highest of {total}.")
_HIGHEST_AND_NAMED = mark("The chart has {shown} of the {total}: the highest, and those named above.")


@dataclass(frozen=True)
class Bars:
    """A bar chart of what is `counted`. If some places are `stressed`, the others are drawn quietly."""

    counted: str
    bars: Sequence[Bar]
    stressed: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Slide:
    """One slide, worded in full. A list or a table that it cannot hold runs on to another.

    Attributes
    ----------
    title, text : str
    body : Bars, Trend, Table, Figure, list of Fact, or None for the title slide
    footer : str
        The base and the source.
    cautions, remarks : sequences of str
        What the reader must know, and what helps to read the body.
    notes : sequence of str
        For the speaker.
    """

    title: str
    text: str
    body: Bars | Trend | Table | Figure | list[Fact] | None
    footer: str = ""
    cautions: Sequence[str] = ()
    remarks: Sequence[str] = ()
    notes: Sequence[str] = ()


def paths(document: Document) -> list[Slide]:
    return [
        Slide(figure.title, "", figure, figure.picture.subtitle, figure.views[0].cautions, [figure.caption])
        for figure in (document.waves.paths if document.waves else ())
    ]


def cover(document: Document) -> Slide:
    return Slide(document.title, document.sample, None, cautions=[document.notice])


def summary(document: Document) -> Slide:
    findings = document.findings
    biases = dict.fromkeys(bias.heading + "." for finding in findings for bias in _biases(document, finding.section))
    said = [
        Fact(finding.heading, [*filter(None, [finding.text, document.subgroup_of(finding)])]) for finding in findings
    ]
    return Slide(tr("Main findings"), "", said, document.footnote, list(biases), notes=document.warnings)


def segments(document: Document) -> list[Slide]:
    """What defines each, and their map."""
    if not (found := document.segments):
        return []
    told = [Fact(f"{each.name} ({each.size})", list(map(sentence, each.facts[0].texts))) for each in found.portraits]
    notes = [
        f"{each.name}. {labelled(spoken(term), series(texts))}."
        for each in found.portraits
        for term, texts in each.facts[1:]
    ]
    cautions, base = [f"{caution.heading}." for caution in found.cautions], _base(found.summary.bars)
    portraits = Slide(tr("What sets each segment apart"), "", told, base, cautions, notes=notes)
    if not (figure := found.figure):
        return [portraits]
    return [
        portraits,
        Slide(tr("Where the segments lie"), "", figure, base, figure.views[0].cautions, [figure.caption]),
    ]


def about(document: Document) -> Slide:
    return Slide(
        tr("About the survey"), "", [Fact(spoken(term), texts) for term, texts in document.facts], notes=document.notes
    )


def of_finding(document: Document, finding: Finding) -> Slide:
    results = document.results_of(finding)
    subgroup = document.subgroup_of(finding)
    who = [
        tr("Asked of those who answered {condition}.", condition=result.condition)
        for result in results
        if result.condition
    ]
    body: Bars | Trend | Table | list[Fact] = finding.table or []
    bars, remarks = list[Bar](), list[str]()
    if trend := finding.trend:
        body, bars = trend, list(map(Bar, trend.waves, trend.lines[0].shares, trend.lines[0].bases))
    elif finding.bars:
        body, remarks = _bars(finding, finding.ranking or _ranking(finding, results))
        bars, remarks = list(body.bars), remarks or _left_out(body.bars, results)
    footer = " ".join(filter(None, [_base(bars), *([subgroup] if subgroup else dict.fromkeys(who))]))
    cautions = [f"{bias.heading}. {bias.text}" for bias in _biases(document, finding.section) if bias is not finding]
    return Slide(finding.heading, finding.text, body, footer, cautions, remarks, _notes(results))


def of_map(document: Document, section: Section) -> Slide:
    """Under a finding that the map itself shows, and that has no slide of its own."""
    figure, shown = section.figure, (Point.PATTERN, Point.DIFFERENCE)
    found = [f for f in section.findings if f.point in shown and f not in document.findings]
    title, text = (found[0].heading, found[0].text) if found and section.is_readable else (section.title, "")
    cautions = [*(f"{bias.heading}." for bias in _biases(document, section.number)), *figure.views[0].cautions]
    notes = [f"{section.verdict.label}. {section.verdict.text}", *section.warnings]
    notes += [f"{finding.heading}. {finding.text}" for finding in section.findings]
    notes += [section.how_to_read, *figure.views[0].notes]
    notes += _notes(document.results_of(found[0]) if found else [])
    footer = " ".join(filter(None, [tr("Map: {title}.", title=figure.title) * bool(text), figure.picture.subtitle]))
    figure = figure.stressing(found[0].keys if text else ())
    return Slide(title, text, figure, footer, [*cautions, *section.warnings], [section.how_to_read], notes)


def of_question(result: QuestionResult) -> Slide:
    body: Table | Bars | list[Fact] = result.matrix or (Bars(result.title, result.bars) if result.bars else [])
    return Slide(result.title, result.wording, body, result.base, (), [result.remark], _notes([result])[1:])


def by_group(result: QuestionResult) -> list[Slide]:
    return [replace(of_question(result), body=table, remarks=[result.how, table.note]) for table in result.by_group]


def signed(document: Document, slide: Slide) -> Slide:
    """With the source in its footer, and what every output must say."""
    return replace(slide, footer=" ".join(filter(None, [slide.footer, document.source, document.notice])))


def _biases(document: Document, number: int) -> list[Finding]:
    findings = document.sections[number - 1].findings if number else []
    return [finding for finding in findings if finding.point is Point.BIAS]


def _ranking(finding: Finding, results: Sequence[QuestionResult]) -> Sequence[Bar]:
    """The answers to a finding's question, if its bars are among them. A higher one, such as "none", stays out."""
    whole = (result.bars for result in results if set(finding.bars) <= set(result.bars))
    most = max(bar.value for bar in finding.bars)
    lower = ([bar for bar in bars if bar.value <= most] for bars in whole)
    return next((sorted(bars, key=lambda bar: -bar.value) for bars in lower), finding.bars)


def _left_out(shown: Sequence[Bar], results: Sequence[QuestionResult]) -> list[str]:
    """A chart of a question's answers names the sizeable ones that it lacks, such as "don't know"."""
    whole = (result.bars for result in results if set(shown) <= set(result.bars))
    others = [bar for bar in next(whole, ()) if bar not in shown and bar.value >= _SIZEABLE]
    listed = series(f"{quote(bar.label)} ({percent(bar.value)})" for bar in others[:_MOST_BASES])
    return [tr("The chart leaves out {answers}.", answers=listed)] if others else []


def _bars(finding: Finding, ranking: Sequence[Bar]) -> tuple[Bars, list[str]]:
    """Its own bars, among the highest of those that they were picked from; and a remark if some are left out."""
    others = [bar for bar in ranking if bar not in finding.bars][: max(_MOST_BARS - len(finding.bars), 0)]
    bars = [bar for bar in ranking if bar in finding.bars or bar in others]
    # A comparison is about its first bar.
    told = finding.bars if others or finding.point is Point.COUNT or not finding.keys else finding.bars[:1]
    remark = tr(_HIGHEST) if bars == list(ranking[: len(bars)]) else tr(_HIGHEST_AND_NAMED)
    chart = Bars(
        label_text(finding.table.rows[0].label) if finding.table else "",
        bars,
        frozenset(place for place, bar in enumerate(bars) if bar in told),
    )
    if finding.by and not others:
        return chart, [tr(_OF_EACH_GROUP, counted=quote(chart.counted))]
    return chart, [remark.format(shown=len(bars), total=len(ranking))] * (len(bars) < len(ranking))


def _base(bars: Sequence[Bar]) -> str:
    known = [(bar.label, round(bar.base)) for bar in bars if math.isfinite(bar.base) and math.isfinite(bar.value)]
    sizes = sorted({size for _, size in known})
    if len(sizes) <= 1:
        return tr("Base: {people}.", people=counted(sizes[0], "person", "people")) if sizes else ""
    if len(known) > _MOST_BASES:
        return tr("Base: {least:,} to {most:,} people for each figure.", least=sizes[0], most=sizes[-1])
    return tr(
        "Base: {names}.",
        names=series((tr("{size:,} people for {label}", size=size, label=quote(label)) for label, size in known)),
    )


def _notes(results: Sequence[QuestionResult]) -> list[str]:
    """The questions as they were put, and what could move their figures."""
    doubts = [tr("For the analyst to check: {doubt}", doubt=result.doubt) for result in results if result.doubt]
    return [*(tr("Question: {wording}", wording=result.wording or result.title) for result in results), *doubts]
