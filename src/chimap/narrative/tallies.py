"""Each question's answers, counted for everyone and for the groups of the banner."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from chimap.algebra.arrays import Floats
from chimap.analysis.bands import Banding
from chimap.narrative.banner import Banner
from chimap.narrative.document import Label, Unit
from chimap.narrative.mentions import unmapped_words
from chimap.narrative.traits import Trait, Traits
from chimap.tabulation import Answer, Comparison, Score, compare, scores_of, top_steps
from chimap.variables import Breakdown, Key, Kind, Question, Role

_BANDS = 5


@dataclass(frozen=True, eq=False)
class Line:
    """A row of a question's table: an answer, a sum of answers, or a mean."""

    part: Key
    measure: Answer | Score
    label: Label
    unit: Unit


@dataclass(frozen=True, eq=False)
class Tally:
    """A question's lines, and their comparison across the banner."""

    question: Question
    lines: list[Line]
    comparison: Comparison

    def places(self, *units: Unit) -> list[int]:
        return [place for place, line in enumerate(self.lines) if line.unit in units]


def tallies(banner: Banner, mapped_words: Mapping[str, list[Trait]]) -> Iterator[Tally]:
    """Every question, in the questionnaire's order, but for the boxes in which people specify "other"."""
    source = banner.source
    for question in source.survey.select():
        if question.role is Role.OTHER_SPECIFY:
            continue
        if question.kind is Kind.TEXT:
            words = mapped_words.get(question.name) or unmapped_words(source, question, banner.among)
            lines = [Line(word.part, word, word.label, Unit.SHARE) for word in words]
        else:
            lines = list(_lines(source, question, banner))
        measures = [line.measure if banner.among.all() else line.measure.among(banner.among) for line in lines]
        yield Tally(question, lines, compare(measures, banner.groups, source.survey.design))


def _lines(source: Traits, question: Question, banner: Banner) -> Iterator[Line]:
    variable, comparable = source.survey.variable(question), source.comparable(question)
    is_numbered = question.kind is not Kind.SCALE or all(step[:1].isdecimal() for step in top_steps(question))
    is_numbered |= question.has_objects
    means = {score.key: score.among(comparable) for score in scores_of(source.survey, question)} if is_numbered else {}
    for part in variable.breakdowns or variable.scores:
        subject = source.subject(part)
        if question.kind is Kind.NUMBER:
            answers = source.recoded(part, _bands(part, variable.scores[part]))
        else:
            answers = source.answers(part)
        yield from (Line(part, answer, answer.label, Unit.SHARE) for answer in answers)
        if question.kind is Kind.SCALE and len(top_steps(question)) > 1 and part not in banner.parts:
            yield from (Line(part, end, Label(subject, end.name), Unit.SUM) for end in source.ends(part)[::-1])
        if part in means and question.kind is not Kind.RANKING:
            yield Line(part, means[part], Label(subject, "Average"), Unit.MEAN)
    for part, ranks in means.items() if question.kind is Kind.RANKING else ():
        yield Line(part, ranks, Label("Average rank (1 is first)", question.title(part)), Unit.MEAN)


def _bands(part: Key, numbers: Floats) -> Breakdown:
    banding = Banding.of(numbers, _BANDS)
    if not banding.edges:
        return Breakdown((), np.full(len(numbers), -1))
    return Breakdown(tuple(part._replace(option=name) for name in banding.names), banding.cut(numbers).codes)
