"""Which slides a Document gives, and in what order."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from chimap.analysis.study.model import SlideChoice, Slides, Subject
from chimap.analysis.wording import quote
from chimap.errors import ChimapError, listing
from chimap.narrative import slides
from chimap.narrative.document import Document, Finding, QuestionResult
from chimap.narrative.slides import Slide
from chimap.translation import speaking

Shown = TypeVar("Shown")
_DOZEN, _FEWEST_MAPS, _FEWEST_SLIDES = 12, 2, 8


def slides_of(document: Document, asked: Slides, name_of: Callable[[str], str] = str) -> list[Slide]:
    """The study's deck, or else about a dozen slides. `name_of` gives a question's name from what was typed."""
    with speaking(document.language):
        return _deck(document, asked, name_of)


def _deck(document: Document, asked: Slides, name_of: Callable[[str], str]) -> list[Slide]:
    deck = [] if asked.deck else _usual(document)
    for place, choice in enumerate(asked.deck, 1):
        try:
            deck += [replace(slide, title=choice.title or slide.title) for slide in _chosen(document, choice, name_of)]
        except ChimapError as error:
            raise ChimapError(f"slides.deck[{place}]: {error}") from None
    if not deck:
        raise ChimapError("slides.deck: the report has none of these slides.")
    return [slides.signed(document, slide) for slide in deck]


def _usual(document: Document) -> list[Slide]:
    """Each main finding, and after the last from a map, that map. Other findings, then questions, fill a thin deck."""
    findings = [finding for finding in document.findings if finding.table]
    cited, segments = [finding.section for finding in findings], slides.segments(document)
    first = [slides.cover(document), slides.summary(document)]
    last = slides.paths(document)[:1] + [slides.about(document)] * bool(document.questions)
    maps = sorted((s for s in document.sections if s.is_readable), key=lambda section: section.number not in cited)
    maps = maps[: max(_DOZEN - len(first + segments + last) - len(findings), _FEWEST_MAPS)]
    for place, finding in enumerate(findings, 1):
        first.append(slides.of_finding(document, finding))
        first += segments if document.segments and finding is document.segments.summary else []
        if finding.section not in cited[place:]:
            first += [slides.of_map(document, section) for section in maps if section.number == finding.section]
    first += [slides.of_map(document, section) for section in maps if section.number not in cited]
    told = {slide.title for slide in first}
    further = {f.heading: f for f in [*_changes(document), *_findings(document)] if f.table and f.heading not in told}
    first += [slides.of_finding(document, f) for f in list(further.values())[: max(_DOZEN - len(first + last), 0)]]
    shown = {name for finding in document.finding_numbers for name in finding.questions}
    results = [result for result in document.questions if result.bars and result.name not in shown]
    first += map(slides.of_question, results[: max(_FEWEST_SLIDES - len(first + last), 0)])
    return first + last


def _chosen(document: Document, choice: SlideChoice, name_of: Callable[[str], str]) -> list[Slide]:
    match choice.show:
        case Subject.FINDING:
            found = _numbered(_findings(document), choice) or document.findings
            return [slides.of_finding(document, finding) for finding in found]
        case Subject.CHANGES:
            found = _numbered(_changes(document), choice) or _changes(document)
            return [slides.of_finding(document, finding) for finding in found]
        case Subject.MAP:
            sections = _numbered(document.sections, choice) or [s for s in document.sections if s.is_readable]
            return [slides.of_map(document, section) for section in sections]
        case Subject.PATHS:
            return _numbered(slides.paths(document), choice) or slides.paths(document)
        case Subject.QUESTION:
            return list(map(slides.of_question, _results(document, map(name_of, choice.of))))
        case Subject.GROUPS:
            results = _results(document, map(name_of, choice.of))
            return [slide for result in results for slide in slides.by_group(result)]
        case _ if choice.of:
            raise ChimapError(f"{quote(choice.show)} takes no “of”.")
        case Subject.SEGMENTS:
            return slides.segments(document)
        case _:
            lone = {Subject.TITLE: slides.cover, Subject.SUMMARY: slides.summary, Subject.ABOUT: slides.about}
            return [lone[choice.show](document)]


def _findings(document: Document) -> list[Finding]:
    """In the order of the workbook's list: the main ones first."""
    later = (finding for section in document.sections for finding in section.findings)
    return list(dict.fromkeys([*document.findings, *document.differences, *later]))


def _changes(document: Document) -> list[Finding]:
    return [*document.waves.main, *document.waves.more] if document.waves else []


def _results(document: Document, names: Iterable[str]) -> list[QuestionResult]:
    by_name = {result.name: result for result in document.questions}
    names = list(names) or list(by_name)
    if unknown := [name for name in names if name not in by_name]:
        raise ChimapError(f"The report has no result for {listing(unknown)}.")
    return [by_name[name] for name in names]


def _numbered(listed: Sequence[Shown], choice: SlideChoice) -> list[Shown]:
    for number in choice.of:
        if not (number.isdecimal() and 1 <= int(number) <= len(listed)):
            raise ChimapError(f"There is no {choice.show} {number!r}: the report has {len(listed)}, numbered from 1.")
    return [listed[int(number) - 1] for number in choice.of]
