"""Which slides a Document gives, in what order, and what each says."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from chimap.analysis.study.model import SlideChoice, Slides, Subject
from chimap.analysis.wording import counted, quote, series
from chimap.errors import ChimapError, label_text
from chimap.narrative.document import Bar, Document, Fact, Finding, Point, QuestionResult, Section, Table, Trend
from chimap.narrative.figure import Figure

Shown = TypeVar("Shown")
_DOZEN, _FEWEST_MAPS, _MOST_BARS, _MOST_BASES, _FEWEST_SLIDES = 12, 2, 12, 3, 8
_HIGHEST = "The chart has the {shown} highest of {total}."
_HIGHEST_AND_NAMED = "The chart has {shown} of the {total}: the highest, and those named above."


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


def slides_of(document: Document, asked: Slides, name_of: Callable[[str], str] = str) -> list[Slide]:
    """The study's deck, or else about a dozen slides. `name_of` gives a question's name from what was typed."""
    writer, slides = _Writer(document, name_of), []
    for place, choice in enumerate(asked.deck, 1):
        try:
            slides += [replace(slide, title=choice.title or slide.title) for slide in writer.chosen(choice)]
        except ChimapError as error:
            raise ChimapError(f"slides.deck[{place}]: {error}") from None
    always = [document.source, document.notice]
    return [
        slide if slide.body is None else replace(slide, footer=" ".join(filter(None, [slide.footer, *always])))
        for slide in (slides if asked.deck else writer.usual())
    ]


@dataclass
class _Writer:
    document: Document
    name_of: Callable[[str], str]

    def usual(self) -> list[Slide]:
        """Each main finding, and after the last from a map, that map. Questions fill a deck that would be thin."""
        document = self.document
        findings = [finding for finding in document.findings if finding.table or finding.trend]
        cited = [finding.section for finding in findings]
        maps = sorted((s for s in document.sections if s.is_readable), key=lambda section: section.number not in cited)
        first, last = [self.title(), self.summary()], [*self.paths()[:1], self.about()]
        maps = maps[: max(_DOZEN - len(first) - len(findings) - len(last), _FEWEST_MAPS)]
        for place, finding in enumerate(findings, 1):
            first.append(self.finding(finding))
            first += self.segments() if document.segments and finding is document.segments.summary else []
            first += [self.map(s) for s in maps if s.number == finding.section and s.number not in cited[place:]]
        first += [self.map(section) for section in maps if section.number not in cited]
        told = {slide.title for slide in first}
        further = [f for f in [*self.changes, *self.findings] if f.heading not in told and (f.table or f.trend)]
        first += map(self.finding, list(dict.fromkeys(further))[: max(_DOZEN - len(first) - len(last), 0)])
        results = [result for result in document.questions if result.bars]
        first += map(self.question, results[: max(_FEWEST_SLIDES - len(first) - len(last), 0)])
        return first + last

    def chosen(self, choice: SlideChoice) -> Iterator[Slide]:
        document = self.document
        match choice.show:
            case Subject.FINDING:
                yield from map(self.finding, _numbered(self.findings, choice) or document.findings)
            case Subject.MAP:
                readable = [section for section in document.sections if section.is_readable]
                yield from map(self.map, _numbered(document.sections, choice) or readable)
            case Subject.CHANGES:
                yield from map(self.finding, _numbered(self.changes, choice) or self.changes)
            case Subject.PATHS:
                yield from _numbered(self.paths(), choice) or self.paths()
            case Subject.QUESTION:
                yield from map(self.question, self._results(choice))
            case Subject.GROUPS:
                for result in self._results(choice):
                    slide = self.question(result)
                    yield from (replace(slide, body=table, remarks=[table.note]) for table in result.by_group)
            case Subject.SEGMENTS if not choice.of:
                yield from self.segments()
            case _ if choice.of:
                raise ChimapError(f"{quote(choice.show)} takes no “of”.")
            case _:
                yield {Subject.TITLE: self.title, Subject.SUMMARY: self.summary, Subject.ABOUT: self.about}[
                    choice.show
                ]()

    @property
    def findings(self) -> list[Finding]:
        """In the order of the workbook's list: the main ones first."""
        document = self.document
        later = (finding for section in document.sections for finding in section.findings)
        return list(dict.fromkeys([*document.findings, *document.differences, *later]))

    @property
    def changes(self) -> list[Finding]:
        return [*waves.main, *waves.more] if (waves := self.document.waves) else []

    def paths(self) -> list[Slide]:
        return [
            Slide(figure.title, "", figure, figure.picture.subtitle, figure.views[0].cautions, [figure.caption])
            for figure in (self.document.waves.paths if self.document.waves else ())
        ]

    def title(self) -> Slide:
        return Slide(self.document.title, self.document.sample, None, cautions=[self.document.notice])

    def summary(self) -> Slide:
        findings = self.document.findings
        biases = dict.fromkeys(bias.heading + "." for finding in findings for bias in self._biases(finding.section))
        said = [Fact(finding.heading, [finding.text]) for finding in findings]
        return Slide("Main findings", "", said, self.document.footnote, list(biases), notes=self.document.warnings)

    def segments(self) -> list[Slide]:
        if not (found := self.document.segments):
            return []
        told = [Fact(f"{each.name} ({each.size})", each.facts[0].texts) for each in found.portraits]
        notes = [f"{each.name}. {term}: {series(texts)}." for each in found.portraits for term, texts in each.facts[1:]]
        cautions = [f"{caution.heading}." for caution in found.cautions]
        return [Slide(found.title, "", told, _base(found.summary.bars), cautions, notes=notes)]

    def about(self) -> Slide:
        return Slide("About the survey", "", self.document.facts, notes=self.document.notes)

    def finding(self, finding: Finding) -> Slide:
        results = self.document.results_of(finding)
        subgroup = self.document.sections[finding.section - 1].subgroup if finding.section else ""
        who = [f"Asked of those who answered {result.condition}." for result in results if result.condition]
        body: Bars | Trend | Table | list[Fact] = finding.table or []
        bars, remarks = list[Bar](), list[str]()
        if trend := finding.trend:
            body, bars = trend, list(map(Bar, trend.waves, trend.lines[0].shares, trend.lines[0].bases))
        elif finding.bars:
            body, remarks = _bars(finding, finding.ranking or _ranking(finding, results))
            bars = list(body.bars)
        footer = " ".join(filter(None, [_base(bars), *([subgroup] if subgroup else dict.fromkeys(who))]))
        cautions = [f"{bias.heading}. {bias.text}" for bias in self._biases(finding.section) if bias is not finding]
        return Slide(finding.heading, finding.text, body, footer, cautions, remarks, _notes(results))

    def map(self, section: Section) -> Slide:
        """Under a finding that the map itself shows, and that has no slide of its own."""
        figure, shown = section.figure, (Point.PATTERN, Point.DIFFERENCE)
        found = [f for f in section.findings if f.point in shown and f not in self.document.findings]
        title, text = (found[0].heading, found[0].text) if found and section.is_readable else (section.title, "")
        cautions = [*(f"{bias.heading}." for bias in self._biases(section.number)), *figure.views[0].cautions]
        notes = [f"{section.verdict.label}. {section.verdict.text}", *section.warnings]
        notes += [f"{finding.heading}. {finding.text}" for finding in section.findings]
        notes += [section.how_to_read, *figure.views[0].notes]
        notes += _notes(self.document.results_of(found[0]) if found else [])
        footer = " ".join(filter(None, [f"Map: {figure.title}." * bool(text), figure.picture.subtitle]))
        figure = figure.stressing(found[0].keys if text else ())
        return Slide(title, text, figure, footer, [*cautions, *section.warnings], [section.how_to_read], notes)

    def question(self, result: QuestionResult) -> Slide:
        body: Table | Bars | list[Fact] = result.matrix or (Bars(result.title, result.bars) if result.bars else [])
        return Slide(result.title, result.wording, body, result.base, (), [result.remark], _notes([result])[1:])

    def _biases(self, number: int) -> list[Finding]:
        findings = self.document.sections[number - 1].findings if number else []
        return [finding for finding in findings if finding.point is Point.BIAS]

    def _results(self, choice: SlideChoice) -> list[QuestionResult]:
        by_name = {result.name: result for result in self.document.questions}
        names = list(map(self.name_of, choice.of))
        for name in (name for name in names if name not in by_name):
            raise ChimapError(f"The report has no result for {name!r}.")
        return [by_name[name] for name in names or by_name]


def _numbered(listed: Sequence[Shown], choice: SlideChoice) -> list[Shown]:
    for number in choice.of:
        if not (number.isdecimal() and 1 <= int(number) <= len(listed)):
            raise ChimapError(f"There is no {choice.show} {number!r}: the report has {len(listed)}, numbered from 1.")
    return [listed[int(number) - 1] for number in choice.of]


def _ranking(finding: Finding, results: Sequence[QuestionResult]) -> Sequence[Bar]:
    """The answers to a finding's question, if its bars are among them."""
    whole = (result.bars for result in results if set(finding.bars) <= set(result.bars))
    return next((sorted(bars, key=lambda bar: -bar.value) for bars in whole), finding.bars)


def _bars(finding: Finding, ranking: Sequence[Bar]) -> tuple[Bars, list[str]]:
    """Its own bars, among the highest of those that they were picked from; and a remark if some are left out."""
    others = [bar for bar in ranking if bar not in finding.bars][: max(_MOST_BARS - len(finding.bars), 0)]
    bars = [bar for bar in ranking if bar in finding.bars or bar in others]
    # A comparison is about its first bar.
    told = finding.bars if others or finding.point is Point.COUNT or not finding.keys else finding.bars[:1]
    remark = _HIGHEST if bars == list(ranking[: len(bars)]) else _HIGHEST_AND_NAMED
    chart = Bars(
        label_text(finding.table.rows[0].label) if finding.table else "",
        bars,
        frozenset(place for place, bar in enumerate(bars) if bar in told),
    )
    return chart, [remark.format(shown=len(bars), total=len(ranking))] * (len(bars) < len(ranking))


def _base(bars: Sequence[Bar]) -> str:
    known = [(bar.label, round(bar.base)) for bar in bars if math.isfinite(bar.base) and math.isfinite(bar.value)]
    sizes = sorted({size for _, size in known})
    if len(sizes) <= 1:
        return f"Base: {counted(sizes[0], 'person', 'people')}." if sizes else ""
    if len(known) > _MOST_BASES:
        return f"Base: {sizes[0]:,} to {sizes[-1]:,} people for each figure."
    return f"Base: {series(f'{size:,} people for {quote(label)}' for label, size in known)}."


def _notes(results: Sequence[QuestionResult]) -> list[str]:
    """The questions as they were put, and what could move their figures."""
    doubts = [f"For the analyst to check: {result.doubt}" for result in results if result.doubt]
    return [*(f"Question: {result.wording or result.title}" for result in results), *doubts]
