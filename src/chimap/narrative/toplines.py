"""Findings on what is most often said."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile, takewhile
from typing import NamedTuple

import numpy as np

from chimap.algebra.arrays import Booleans
from chimap.analysis.wording import percent, quote, series
from chimap.lexicon import is_nothing, plain
from chimap.lexicon.vocabulary import words
from chimap.narrative.contrasts import LEAST_GAP, figures_of_bars
from chimap.narrative.document import Bar, Finding, Label, Point
from chimap.narrative.evidence import Evidence
from chimap.narrative.traits import Form, Trait, Traits
from chimap.survey.detect.naming import has_wording
from chimap.survey.open_answers import frames_of
from chimap.tabulation import SMALL_BASE, Comparison
from chimap.translation import tr, trn
from chimap.variables import Question

MOST_LISTED, _MOST_LANGUAGES, _CLEAR_Z, _STEM = 3, 3, 2, 5
_INTEREST, _EXPECTED, _WIDE_GAP, _COMMON_WORD = 0.34, 0.3, 0.25, 0.25
_MANY_UNDECIDED, _MANY_UNRATED, _FAR_MORE = 0.05, 0.15, 1.5
_FEW_DISSENT, _OF_WORDS, _TINY = 0.15, 0.6, 1e-12


class Count(NamedTuple):
    """The share of everyone who has a trait."""

    trait: Trait
    share: float
    base: float
    error: float

    def is_above(self, other: "Count") -> bool:
        # Answers to one question exclude each other, so their gap varies more than that of two unrelated shares.
        are_rivals = self.trait.part == other.trait.part and self.trait.form is not Form.WORD
        odds = self.share * other.share / max((1 - self.share) * (1 - other.share), _TINY)
        opposed = 2 * self.error * other.error * odds**0.5 * are_rivals
        return bool(self.share - other.share > _CLEAR_Z * np.sqrt(self.error**2 + other.error**2 + opposed))

    def __str__(self) -> str:
        return f"{quote(self.trait.label.name)} ({percent(self.share)})"


def counts_of(traits: Sequence[Trait], table: Comparison) -> list[Count]:
    """Those of a comparison's rows that can be told, the highest first."""
    counts = map(Count, traits, table.overall, table.overall_base, table.overall_error)
    # An item that nobody rates high is the lowest of its battery.
    told = (c for c in counts if c.base >= SMALL_BASE and (c.share > 0 or (c.share == 0 and c.trait.form is Form.HIGH)))
    return sorted(told, key=lambda count: -count.share)


def toplines(evidence: Evidence) -> Iterator[Finding]:
    """The most used words, the most ticked boxes, or the two items of a scale that lie furthest apart."""
    table, rows, source = evidence.comparison, evidence.rows, evidence.source
    if table is None or source is None or not rows or (evidence.is_table and not evidence.analysis.has_banner):
        return
    survey = source.survey
    counts = [count for count in counts_of(rows, table) if count.trait.telling]
    if rows[0].form is Form.WORD and counts:
        # Themes that were asked for count the same answers better.
        if not any(recipe.is_stated for recipe in frames_of(survey, rows[0].key.variable).values()):
            yield _words(counts, evidence.analysis.text.question.wording if evidence.analysis.text else "")
    elif rows[0].form is Form.TICK:
        # A box that is not on the map may still lead the list.
        question, among = survey[rows[0].part.variable], evidence.analysis.among
        boxes = [box.among(among) for part in question.keys for box in source.answers(part) if box.telling]
        counts = counts_of(boxes, evidence.compare(boxes, []))
        yield from [commonest(counts, question, source.undecided(question, among))] if len(counts) > 2 else []
    elif {(row.form, row.name) for row in rows} == {(Form.HIGH, rows[0].name)}:
        counts = _falls(counts, evidence) or _with_unmapped(counts, evidence)
        yield from extremes(counts, evidence.stem, source, evidence.analysis.among)


def _falls(rises: list[Count], evidence: Evidence) -> list[Count]:
    """Those who answer "less" or "worse", if they far outnumber those who answer "more" or "better"."""
    lows = [trait for trait in evidence.traits if trait.form is Form.LOW and trait.telling]
    are_changes = (
        rises and lows and all(words("wording.comparison").search(plain(t.name)) for t in (lows[0], rises[0].trait))
    )
    falls = counts_of(lows, evidence.compare(lows, [])) if are_changes else []
    return falls if falls and falls[0].share > _FAR_MORE * rises[0].share else []


def _with_unmapped(counts: list[Count], evidence: Evidence) -> list[Count]:
    """An item that nearly all answer alike is on no map, and may well be the highest or the lowest of its battery."""
    source, analysis = evidence.source, evidence.analysis
    parts = (part for question in analysis.questions for part in question.keys if part not in analysis.active)
    ends = (end for part in parts if source and part.item for end in source.ends(part))
    highs = [end.among(analysis.among) for end in ends if end.form is Form.HIGH and end.telling]
    further = counts_of(highs, evidence.compare(highs, [])) if highs else []
    return sorted(counts + further, key=lambda count: -count.share)


def _tied(counts: list[Count]) -> list[Count]:
    """The first, and those that cannot be told from it."""
    return counts[:1] + list(takewhile(lambda count: not counts[0].is_above(count), counts[1:MOST_LISTED]))


def commonest(counts: list[Count], question: Question, undecided: float) -> Finding:
    """The answers, or the boxes, that lead a question."""
    tied, (first, share, *_) = _tied(counts), counts[0]
    # The last that is named may be no higher than the next.
    is_level = len({percent(count.share) for count in counts[MOST_LISTED - 1 : MOST_LISTED + 1]}) == 1
    shown = counts[: MOST_LISTED + (is_level or len(tied) == MOST_LISTED)]
    if len(tied) > 1:
        heading = tr("{names} lead", names=series(map(str, tied)))
        said = [tr("They are too close to say which is first.")]
    else:
        heading, said = tr("{name} leads, with {share}", name=quote(first.label.name), share=percent(share)), []
    if rest := shown[len(tied) :]:
        said.append(trn("Next comes {names}.", "Next come {names}.", len(rest), names=series(map(str, rest))))
    said += [tr("Several answers were possible.")] * (first.form is Form.TICK)
    said += of_undecided(undecided)
    # A list on which nothing stands out says little.
    found = _finding(heading, " ".join(said), shown, counts, min((share - counts[-1].share) / _WIDE_GAP, 1))
    is_worded = has_wording(question) or first.form is not Form.TICK
    return found.under(first.label.heading if is_worded else tr("A list of {count} answers", count=len(counts)))


def of_undecided(share: float) -> list[str]:
    """They tick no box, and so lower every share of a list."""
    return [tr("{share} did not know, or would not say.", share=percent(share))] if share >= _MANY_UNDECIDED else []


def sides(counts: list[Count]) -> Finding:
    """The two ends of a scale, or the two commonest answers to a question of opinion."""
    heading, text = (
        tr("{share} answer {answer}", share=percent(share), answer=quote(t.name) if t.form is Form.ANSWER else t.name)
        for t, share, *_ in counts
    )
    named = [count._replace(trait=replace(count.trait, label=Label("", count.trait.name))) for count in counts]
    return _finding(heading, f"{text}.", named, named, 1)


def _words(counts: list[Count], wording: str) -> Finding:
    by_language: dict[str, list[Count]] = {}
    for count in sorted(counts, key=lambda count: -count.base):
        by_language.setdefault(count.trait.label.heading, []).append(count)
    (language, every), *_ = by_language.items()
    main = list(dropwhile(lambda count: _echoes(count.trait.name, wording), every)) or every
    tied = [quote(count.trait.label.name) for count in _tied(main)]
    heading = trn("{names} comes up most often", "{names} come up most often", len(tied), names=series(tied))
    heading = heading if main[0] is every[0] else tr("{heading}, after the question's own words", heading=heading)
    text = " ".join(
        trn(
            "Among {writers}, the commonest word is {words}.",
            "Among {writers}, the commonest words are {words}.",
            len(used),
            writers=tr("those who wrote in {language}", language=name) if name else tr("those who wrote an answer"),
            words=series(map(str, used[:MOST_LISTED])),
        )
        for name, used in list(by_language.items())[:_MOST_LANGUAGES]
    )
    weight = _OF_WORDS * _EXPECTED ** is_nothing(plain(main[0].trait.name)) * min(main[0].share / _COMMON_WORD, 1)
    return _finding(
        tr("{heading}, in {language}", heading=heading, language=language) if language else heading,
        text,
        main[:MOST_LISTED],
        main,
        weight,
    ).under(main[0].trait.subject)


def _echoes(word: str, wording: str) -> bool:
    """Of course people repeat the question's words."""
    return any(asked.startswith(plain(word)[:_STEM]) for asked in plain(wording).split())


def extremes(counts: list[Count], topic: str, source: Traits, among: Booleans) -> Iterator[Finding]:
    """The first and the last of several items of one scale, if they lie clearly apart."""
    if (
        len(counts) < MOST_LISTED
        or counts[0].share - counts[-1].share < LEAST_GAP
        or not counts[0].is_above(counts[-1])
    ):
        return
    (most, *_, least), first = counts, counts[0].trait
    share = percent(most.share)
    text = tr(
        "That is the highest share among the {count} items. The lowest is for {least}.", count=len(counts), least=least
    )
    if (unrated := source.unrated(least.trait.part, among)) >= _MANY_UNRATED:
        text += " " + tr("But {share} did not rate that one.", share=percent(unrated))
    if first.statement or not first.is_step:
        heading, topic = tr("{share} {verb}", share=share, verb=first.gist.verb), topic * bool(first.part.option)
        text = f"{tr('They answer {answer}.', answer=first.name)} {text}" if first.statement else text
    else:
        heading = tr("{share} answer {answer} for {item}", share=share, answer=first.name, item=quote(first.label.name))
    yield _finding(heading, text, [most, least], counts, min((most.share - least.share) / _WIDE_GAP, 1)).under(topic)


def _finding(heading: str, text: str, counts: list[Count], every: list[Count], weight: float) -> Finding:
    first = counts[0].trait
    bars, ranking = (tuple(Bar(c.trait.label.name, c.share, c.base) for c in some) for some in (counts, every))
    names = {Form.WORD: tr("Mention it"), Form.TICK: tr("Tick it")}
    is_one_part = first.part == counts[-1].trait.part
    counted = Label("", names.get(first.form, tr("Give this answer") if is_one_part else first.name))
    table = figures_of_bars(counted, bars)
    interest = weight * _INTEREST * (counts[0].base / first.respondents) ** 0.5
    interest *= min(max(1 - counts[0].share, 0) / _FEW_DISSENT, 1)  # what nearly everyone says is seldom news
    keys = tuple(count.trait.point for count in counts)
    return Finding(Point.COUNT, heading, text, bars, table, keys, None, interest, ranking=ranking)
