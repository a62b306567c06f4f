"""Findings on the results that a survey is usually run for."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from chimap.analysis.outcomes import Outcome, is_unprompted_vote
from chimap.analysis.wording import series
from chimap.lexicon import plain
from chimap.lexicon.shortening import as_stem
from chimap.lexicon.steps import has
from chimap.narrative.banner import Banner
from chimap.narrative.document import Finding
from chimap.narrative.group_findings import differences_by
from chimap.narrative.tallies import Tally
from chimap.narrative.toplines import MOST_LISTED, Count, commonest, counts_of, extremes, sides
from chimap.narrative.traits import Form, Trait
from chimap.survey.detect.naming import has_wording
from chimap.tabulation import RARE, compare
from chimap.tabulation.measures import counts_promoters
from chimap.translation import figure, tr
from chimap.variables import Key, Kind, Question

_MOST, _MOST_UNMAPPED, _LEAST_ASKED = 3, 5, 0.5
# Who differs on an outcome matters more than who differs on another question.
_OF_AN_OUTCOME = 2


def outcomes(banner: Banner, tallies: Sequence[Tally]) -> tuple[list[Finding], list[Finding]]:
    """The first question on each outcome that most people were asked; and the groups that differ most on them.

    The wording only decides what is told first, so a wrong guess changes no number.
    """
    found: dict[Tally, Finding] = {}
    tallies = sorted(tallies, key=lambda tally: is_unprompted_vote(tally.question))
    for outcome in Outcome:
        told = (
            (tally, finding)
            for tally in tallies
            if tally not in found
            for parts in _parts_on(outcome, tally.question)
            for finding in _told(banner, tally.question, parts, outcome.is_opinion)
        )
        # Satisfaction with one thing among many only stands in for a rating of the whole.
        is_spare = outcome is Outcome.SATISFACTION and any(tally.question.kind is Kind.SCALE for tally in found)
        if len(found) < _MOST and not is_spare and (first := next(told, None)):
            found[first[0]] = first[1]
    differences = [] if banner.by else differences_by(banner, list(found))[:_MOST]
    return list(found.values()), [replace(f, interest=f.interest * _OF_AN_OUTCOME) for f in differences]


def unmapped_counts(banner: Banner, questions: Iterable[Question]) -> list[Finding]:
    """What leads the first few lists and grids of ratings that are on no map."""
    lists = (q for q in questions if q.kind in (Kind.MULTIPLE, Kind.SCALE) and len(q.keys) > 2 and not q.has_objects)
    told = (_told(banner, q, q.keys, is_opinion=False) for q in lists if not (q.role or q.recipe) and has_wording(q))
    return list(islice(chain.from_iterable(told), _MOST_UNMAPPED))


def _parts_on(outcome: Outcome, question: Question) -> Iterator[Sequence[Key]]:
    """A whole question that is about an outcome; or the item of a battery that sums up the others."""
    if question.is_battery and outcome is Outcome.OVERALL and outcome.suits(question):
        yield from ([part] for part in question.keys if outcome.cue.search(plain(part.item)))
    elif outcome.is_asked_by(question) and (outcome is not Outcome.SATISFACTION or _is_rated(question, outcome.cue)):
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
        highs = (end for part in parts for end in source.ends(part) if end.form is Form.HIGH and end.telling)
        named = (replace(end, label=end.label._replace(name=question.title(end.part))) for end in highs)
        yield from extremes(
            count(named), as_stem(source.names.questionnaire, source.names.title(question)), source, banner.among
        )
        return
    if question.kind is Kind.SCALE:
        counts = count(source.ends(parts[0]))
        if len(counts) > 1:
            finding, (low, *_, high) = sides(counts), question.valid_options
            if low.isdecimal() and high.isdecimal():
                heading = tr("{answers}, on a scale from {low} to {high}", answers=finding.heading, low=low, high=high)
                finding = replace(finding, heading=heading)
            if counts_promoters(question):
                net = sum(count.share if count.trait.form is Form.HIGH else -count.share for count in counts)
                said = tr("The Net Promoter Score is {score}.", score=figure(round(100 * net), "+d"))
                finding = replace(finding, text=f"{finding.text} {said}")
            yield finding.under(source.names.subject(parts[0]))
        return
    every = count(answer for part in parts for answer in source.answers(part))
    counts = [count for count in every if count.trait.telling and any(map(str.isalpha, count.trait.label.name))]
    if len(counts) > 1 and not any(part.item for part in parts):
        if is_opinion:
            # "Neither" is no side, however many say it.
            taken = [count for count in counts if not has("middle", plain(count.trait.key.option))]
            finding = sides((taken if len(taken) > 1 else counts)[:2]).under(source.names.title(question))
        else:
            finding = commonest(counts, question, source.undecided(question, banner.among))
        # A lead means less beside a crowd of the undecided.
        others = (count for count in every if count not in counts and count.trait.key.option != RARE)
        if undecided := [str(count) for count in others if count.share > counts[:MOST_LISTED][-1].share]:
            said = tr("Others answer {answers}.", answers=series(undecided, "or"))
            finding = replace(finding, text=f"{finding.text} {said}")
        yield finding
