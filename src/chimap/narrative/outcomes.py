"""The results that a survey is usually run for: the vote, approval, satisfaction, the brands."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from chimap.analysis.wording import series
from chimap.lexicon import is_yes, plain
from chimap.lexicon.shortening import as_stem
from chimap.lexicon.steps import has
from chimap.lexicon.vocabulary import words
from chimap.narrative.banner import Banner
from chimap.narrative.document import Finding
from chimap.narrative.group_findings import differences_by
from chimap.narrative.tallies import Tally
from chimap.narrative.toplines import MOST_LISTED, Count, commonest, counts_of, extremes, sides
from chimap.narrative.traits import Form, Trait
from chimap.survey.detect.naming import has_wording
from chimap.tabulation import RARE, compare
from chimap.translation import tr
from chimap.variables import Key, Kind, Question

_CHOICES, _RATINGS, _ANY_SCALE = (Kind.SINGLE, Kind.MULTIPLE), (Kind.SINGLE, Kind.SCALE), (Kind.SCALE,)
# Lists of the lexicon, in the order in which a client asks for them, and the kinds of question that each can be.
_OUTCOMES = {
    "vote": (Kind.SINGLE,),
    "overall": _RATINGS,
    "recommend": _RATINGS,
    "approval": _RATINGS,
    "leader": (Kind.SINGLE,),
    "brand": (*_CHOICES, Kind.SCALE),
    "awareness": _CHOICES,
    "issue": _CHOICES,
    "direction": _RATINGS,
    "satisfaction": _ANY_SCALE,
}
_MOST, _MOST_UNMAPPED, _LEAST_ASKED = 3, 5, 0.5
# Who differs on an outcome matters more than who differs on another question.
_OF_AN_OUTCOME = 2


def outcomes(banner: Banner, tallies: Sequence[Tally]) -> tuple[list[Finding], list[Finding]]:
    """The first question on each outcome that most people were asked; and the groups that differ most on them.

    The wording only decides what is told first, so a wrong guess changes no number.
    """
    asked = {t: plain(t.question.wording) for t in tallies if not (t.question.role or t.question.recipe)}
    found: dict[Tally, Finding] = {}
    for outcome, kinds in _OUTCOMES.items():
        told = (
            (tally, finding)
            for tally, wording in asked.items()
            if tally.question.kind in kinds and tally not in found
            for parts in _parts_on(outcome, tally.question, wording)
            for finding in _told(banner, tally.question, parts, is_opinion=kinds is _RATINGS)
        )
        # Satisfaction with one thing among many only stands in for a rating of the whole.
        is_spare = kinds is _ANY_SCALE and any(tally.question.kind is Kind.SCALE for tally in found)
        if len(found) < _MOST and not is_spare and (first := next(told, None)):
            found[first[0]] = first[1]
    differences = [] if banner.by else differences_by(banner, list(found))[:_MOST]
    return list(found.values()), [replace(f, interest=f.interest * _OF_AN_OUTCOME) for f in differences]


def unmapped_counts(banner: Banner, questions: Iterable[Question]) -> list[Finding]:
    """What leads the first few lists and grids of ratings that are on no map."""
    lists = (q for q in questions if q.kind in (Kind.MULTIPLE, Kind.SCALE) and len(q.keys) > 2 and not q.has_objects)
    told = (_told(banner, q, q.keys, is_opinion=False) for q in lists if not (q.role or q.recipe) and has_wording(q))
    return list(islice(chain.from_iterable(told), _MOST_UNMAPPED))


def _parts_on(outcome: str, question: Question, wording: str) -> Iterator[Sequence[Key]]:
    """A whole question that is about an outcome; or the item of a battery that sums up the others."""
    cue = words(f"outcomes.{outcome}")
    if question.is_battery and outcome == "overall":
        yield from ([part] for part in question.keys if cue.search(plain(part.item)))
    elif cue.search(wording) and not words("outcomes.aside").search(wording) and not question.has_objects:
        is_measured = outcome != "satisfaction" or _is_rated(question, cue)
        if is_measured:
            yield question.keys


def _is_rated(question: Question, cue: re.Pattern[str]) -> bool:
    """Whether the steps measure what a cue names, as "Very like me" does not."""
    steps = [plain(step) for step in question.valid_options]
    return question.wording.rstrip().endswith("?") or any(
        step.isdecimal() or cue.search(step) or has("agreement", step) for step in steps
    )


def _told(banner: Banner, question: Question, parts: Sequence[Key], is_opinion: bool) -> Iterator[Finding]:
    source = banner.source

    def count(traits: Iterable[Trait]) -> list[Count]:
        rows = [trait.among(banner.among) for trait in traits]
        counts = counts_of(rows, compare(rows, [], source.population)) if rows else []
        return [count for count in counts if count.base >= _LEAST_ASKED * banner.size]

    if question.kind is Kind.SCALE and len(parts) > 1:
        highs = (end for part in parts for end in source.ends(part) if end.form is Form.HIGH)
        named = (replace(end, label=end.label._replace(name=question.title(end.part))) for end in highs)
        yield from extremes(count(named), as_stem(source.questionnaire, source.title(question)))
        return
    if question.kind is Kind.SCALE:
        counts = count(source.ends(parts[0]))
        if len(counts) > 1:
            finding, (low, *_, high) = sides(counts), question.valid_options
            if low.isdecimal() and high.isdecimal():
                heading = tr("{answers}, on a scale from {low} to {high}", answers=finding.heading, low=low, high=high)
                finding = replace(finding, heading=heading)
            yield finding.under(source.subject(parts[0]))
        return
    every = count(answer for part in parts for answer in source.answers(part))
    counts = [count for count in every if count.trait.telling and any(map(str.isalpha, count.trait.label.name))]
    # "Did you change your vote?" is not the vote.
    is_aside = question.kind is Kind.SINGLE and not is_opinion and any(map(is_yes, question.valid_options))
    if len(counts) > 1 and not is_aside and not any(part.item for part in parts):
        finding = sides(counts[:2]).under(source.title(question)) if is_opinion else commonest(counts, question)
        # A lead means less beside a crowd of the undecided.
        others = (count for count in every if count not in counts and count.trait.key.option != RARE)
        if undecided := [str(count) for count in others if count.share > counts[:MOST_LISTED][-1].share]:
            said = tr("Others answer {answers}.", answers=series(undecided, "or"))
            finding = replace(finding, text=f"{finding.text} {said}")
        yield finding
