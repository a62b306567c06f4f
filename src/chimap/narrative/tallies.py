"""Each question's answers, counted for everyone and for the groups of the banner."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from chimap.algebra.arrays import Floats, Integers
from chimap.analysis.bands import Banding
from chimap.analysis.wording import quote
from chimap.lexicon import leading_number
from chimap.lexicon.shortening import brief
from chimap.narrative.banner import Banner
from chimap.narrative.document import Label, Unit
from chimap.narrative.mentions import unmapped_words
from chimap.narrative.traits import Trait, Traits
from chimap.tabulation import Answer, Comparison, Letters, Score, bottom_steps, scores_of, top_steps
from chimap.translation import figure, tr
from chimap.variables import Breakdown, Key, Kind, Question, Role
from chimap.variables.answers import OUTSIDE
from chimap.variables.recipes import Net

_BANDS = 5


@dataclass(frozen=True, eq=False)
class Line:
    """A row of a question's table: an answer, a sum of answers, or a mean.

    Respondents of one of its `codes` are alike in it. An `extra` line is only in the question's whole table.
    """

    part: Key
    measure: Answer | Score
    label: Label
    unit: Unit
    codes: Integers | None = None
    extra: bool = False


@dataclass(frozen=True, eq=False)
class Tally:
    """A question's lines, their comparison across the banner, and its letters."""

    question: Question
    lines: list[Line]
    comparison: Comparison
    letters: Letters

    def places(self, *units: Unit) -> list[int]:
        """Of the lines in some units, or in any; but for the extra ones."""
        return [n for n, line in enumerate(self.lines) if (line.unit in units or not units) and not line.extra]


def tallies(
    banner: Banner, mapped_words: Mapping[str, list[Trait]], questions: Iterable[Question] | None = None
) -> Iterator[Tally]:
    """Some questions; or all, in the questionnaire's order, but for the boxes in which people specify "other"."""
    source, nets = banner.source, dict[Key, list[Question]]()
    for question in source.survey.select(Kind.MULTIPLE):
        if isinstance(question.recipe, Net):
            nets.setdefault(question.recipe.sources[0], []).append(question)
    if questions is None:
        questions = (question for question in source.survey.select() if question.role is not Role.OTHER_SPECIFY)
    is_everyone = banner.among.all()
    for question in questions:
        if question.kind is Kind.TEXT:
            words = mapped_words.get(question.name) or unmapped_words(source, question, banner.among)
            lines = [Line(word.part, word, word.label, Unit.SHARE) for word in words]
        else:
            lines = list(_lines(source, question, nets))
        measures, codes = [line.measure for line in lines], [line.codes for line in lines]
        if not is_everyone or source.survey.unmatched(question.name):
            among = banner.among & source.comparable(question)
            measures = [measure.among(among) for measure in measures]
            kept = {id(each): np.where(among, each, OUTSIDE) for each in codes if each is not None}
            codes = [kept.get(id(each)) for each in codes]
        yield Tally(question, lines, *banner.columns.cross(measures, codes, [line.part for line in lines]))


def _lines(source: Traits, question: Question, nets: Mapping[Key, list[Question]]) -> Iterator[Line]:
    variable = source.survey.variable(question)
    means = {} if question.kind is Kind.SCALE else {score.key: score for score in scores_of(source.survey, question)}
    for part in variable.breakdowns or variable.scores:
        subject, is_number = source.names.subject(part), question.kind is Kind.NUMBER
        breakdown = _bands(part, variable.scores[part]) if is_number else variable.breakdowns[part]
        answers = source.recoded(part, breakdown) if is_number else source.answers(part)
        codes = None if breakdown.unlisted else breakdown.codes
        yield from (Line(part, answer, answer.label, Unit.SHARE, codes) for answer in answers)
        if question.kind is Kind.SCALE:
            yield from _summaries(source, question, part, breakdown)
        elif is_number and part in means:
            yield Line(part, means[part], Label(subject, tr("Average")), Unit.MEAN)
        yield from _nets(source, nets, part, subject)
    if question.kind is Kind.MULTIPLE:
        yield from _nets(source, nets, Key(question.name), source.names.title(question))
    for part, ranks in means.items() if question.kind is Kind.RANKING else ():
        yield Line(part, ranks, Label(tr("Average rank (1 is first)"), question.title(part)), Unit.MEAN)


def _summaries(source: Traits, question: Question, part: Key, breakdown: Breakdown) -> Iterator[Line]:
    """A scale's two ends, and its mean. Unless the steps score their own numbers, its label gives their scores."""
    subject, steps, codes = source.names.subject(part), list(question.steps), breakdown.codes
    if len(top_steps(question) + bottom_steps(question)) > 2:
        yield from (Line(part, end, Label(subject, end.name), Unit.SUM, codes) for end in source.ends(part)[::-1])
    is_numbered = question.has_objects or all(leading_number(s) == question.steps[s] for s in top_steps(question))
    if steps:
        names, scores = brief(question.options), question.steps
        low, high = (f"{quote(names[step])} = {figure(scores[step], 'g')}" for step in (steps[0], steps[-1]))
        label = Label(subject, tr("Average") if is_numbered else tr("Average ({low}, {high})", low=low, high=high))
        yield Line(
            part, Score.of(source.survey.variable(question), part), label, Unit.MEAN, codes, extra=not is_numbered
        )


def _nets(source: Traits, nets: Mapping[Key, list[Question]], part: Key, heading: str) -> Iterator[Line]:
    """The nets that were derived from a question stand under its answers too."""
    for net in nets.get(part, ()):
        for key, box in source.survey.variable(net).breakdowns.items():
            yield Line(
                part,
                Answer.of(key, box, key),
                Label(heading, tr("Net: {option}", option=key.option)),
                Unit.SUM,
                box.codes,
                extra=True,
            )


def _bands(part: Key, numbers: Floats) -> Breakdown:
    banding = Banding.of(numbers, _BANDS)
    if not banding.edges:
        return Breakdown((), np.full(len(numbers), -1))
    return Breakdown(
        tuple(part._replace(option=name) for name in banding.names), banding.codes(numbers), edges=banding.edges
    )
