"""Findings on what is most often said."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from chimap.analysis.wording import percent, quote, series
from chimap.lexicon import is_nothing, plain
from chimap.narrative.contrasts import LEAST_GAP, figures_of_bars
from chimap.narrative.document import Bar, Finding, Label, Point
from chimap.narrative.evidence import Evidence
from chimap.narrative.traits import Form, Trait
from chimap.survey.detect.naming import has_wording
from chimap.survey.open_answers import frames_of
from chimap.tabulation import SMALL_BASE
from chimap.translation import tr, trn
from chimap.variables import Question

_MOST_LISTED, _MOST_LANGUAGES, _CLEAR_Z, _STEM = 3, 3, 2, 5
_INTEREST, _EXPECTED, _WIDE_GAP, _COMMON_WORD = 0.34, 0.3, 0.25, 0.15


class _Count(NamedTuple):
    trait: Trait
    share: float
    base: float
    error: float

    def is_above(self, other: "_Count") -> bool:
        return bool(self.share - other.share > _CLEAR_Z * np.hypot(self.error, other.error))

    def __str__(self) -> str:
        return f"{quote(self.trait.label.name)} ({percent(self.share)})"


def toplines(evidence: Evidence) -> Iterator[Finding]:
    """The most used words, the most ticked boxes, or the two items of a scale that lie furthest apart."""
    table, rows = evidence.comparison, evidence.rows
    if table is None or not rows or evidence.is_table:
        return
    counts = list(map(_Count, rows, table.overall, table.overall_base, table.overall_error))
    counts = sorted(
        (c for c in counts if c.trait.telling and 0 < c.share < 1 and c.base >= SMALL_BASE),
        key=lambda count: -count.share,
    )
    if rows[0].form is Form.WORD and counts:
        # Themes that were asked for count the same answers better.
        if not any(recipe.is_stated for recipe in frames_of(evidence.survey, rows[0].key.variable).values()):
            yield _words(counts, evidence.analysis.text.question.wording if evidence.analysis.text else "")
    elif rows[0].form is Form.TICK:
        boxes = [count for count in counts if count.trait.part.variable == rows[0].part.variable]
        yield from [_boxes(boxes, evidence.analysis.questions)] if len(boxes) > 2 else []
    elif len(counts) > 2 and {(row.form, row.name) for row in rows} == {(Form.HIGH, rows[0].name)}:
        most, *_, least = counts
        if most.share - least.share >= LEAST_GAP and most.is_above(least):
            yield _items(counts, evidence.items[0])


def _leaders(counts: list[_Count]) -> tuple[str, bool]:
    """Those that cannot be told from the first, and whether there are several."""
    tied = [count for count in counts[:_MOST_LISTED] if not counts[0].is_above(count)] or counts[:1]
    return series(quote(count.trait.label.name) for count in tied), len(tied) > 1


def _boxes(counts: list[_Count], questions: Sequence[Question]) -> Finding:
    (names, several), shown = _leaders(counts), counts[:_MOST_LISTED]
    text = tr("People could choose several. The three most chosen are {names}.", names=series(map(str, shown)))
    # A list on which nothing stands out says little.
    weight = min((counts[0].share - counts[-1].share) / _WIDE_GAP, 1)
    first = counts[0].trait
    is_worded = all(has_wording(question) for question in questions if question.name == first.part.variable)
    question = quote(first.label.heading)
    if is_worded:
        heading = (
            tr("{names} are the most common answers to {question}", names=names, question=question)
            if several
            else tr("{names} is the most common answer to {question}", names=names, question=question)
        )
    elif several:
        heading = tr("{names} are the most common answers in a list of {count}", names=names, count=len(counts))
    else:
        heading = tr("{names} is the most common answer in a list of {count}", names=names, count=len(counts))
    return _finding(heading, text, shown, counts, weight)


def _words(counts: list[_Count], wording: str) -> Finding:
    by_language: dict[str, list[_Count]] = {}
    for count in sorted(counts, key=lambda count: -count.base):
        by_language.setdefault(count.trait.label.heading, []).append(count)
    (language, main), *_ = by_language.items()
    names, several = _leaders(main)
    question = quote(main[0].trait.subject)
    heading = (
        tr("{names} come up most often in answers to {question}", names=names, question=question)
        if several
        else tr("{names} comes up most often in answers to {question}", names=names, question=question)
    )
    text = " ".join(
        trn(
            "Among {writers}, the commonest word is {words}.",
            "Among {writers}, the commonest words are {words}.",
            len(words),
            writers=tr("those who wrote in {language}", language=name) if name else tr("those who wrote an answer"),
            words=series(map(str, words[:_MOST_LISTED])),
        )
        for name, words in list(by_language.items())[:_MOST_LANGUAGES]
    )
    in_phrases = {word for count in main if " " in count.trait.name for word in count.trait.name.split()}
    if in_phrases.intersection(count.trait.name for count in main[:_MOST_LISTED]):
        text += " " + tr("A word in a set phrase counts only for that phrase.")
    # Of course people repeat the question's words, and many have nothing to add.
    leader = plain(main[0].trait.name)
    is_expected = is_nothing(leader) or any(word.startswith(leader[:_STEM]) for word in plain(wording).split())
    weight = _EXPECTED**is_expected * min(main[0].share / _COMMON_WORD, 1)
    return _finding(
        tr("{heading}, in {language}", heading=heading, language=language) if language else heading,
        text,
        main[:_MOST_LISTED],
        main,
        weight,
    )


def _items(counts: list[_Count], topic: str) -> Finding:
    most, least, n_items = counts[0], counts[-1], len(counts)
    first, counted = quote(most.trait.label.name), most.trait.name
    if most.trait.statement or not most.trait.is_step:
        heading = tr("People most often {verb}", verb=most.trait.gist.verb)
    elif topic:
        heading = tr(
            "Under {topic}, {first} gets the most answers of {counted}",
            topic=quote(topic),
            first=first,
            counted=counted,
        )
    else:
        heading = tr("{first} gets the most answers of {counted}", first=first, counted=counted)
    text = tr(
        "It reaches {share}. Last of the {n_items} items comes {least}.",
        share=percent(most.share),
        n_items=n_items,
        least=least,
    )
    if most.trait.statement:
        text = tr(
            "{share} answer {counted}. Last of the {n_items} items comes {least}.",
            share=percent(most.share),
            counted=counted,
            n_items=n_items,
            least=least,
        )
    return _finding(heading, text, [most, least], counts, min((most.share - least.share) / _WIDE_GAP, 1))


def _finding(heading: str, text: str, counts: list[_Count], every: list[_Count], weight: float) -> Finding:
    first = counts[0].trait
    bars, ranking = (tuple(Bar(c.trait.label.name, c.share, c.base) for c in some) for some in (counts, every))
    counted = Label("", {Form.WORD: tr("Mention it"), Form.TICK: tr("Tick it")}.get(first.form, first.name))
    table = figures_of_bars(counted, bars)
    interest = weight * _INTEREST * (counts[0].base / len(first.has)) ** 0.5
    keys = tuple(count.trait.point for count in counts)
    return Finding(Point.COUNT, heading, text, bars, table, keys, None, interest, ranking=ranking)
