"""Each question's answers, counted for everyone and for the groups of the banner."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from chimap.algebra.arrays import Floats
from chimap.narrative.banner import Banner
from chimap.narrative.document import Label, Unit
from chimap.narrative.mentions import unmapped_words
from chimap.narrative.traits import Trait, Traits, spelled
from chimap.tabulation import FEWEST_NAMED, Answer, Comparison, Score, compare, scores_of, top_steps
from chimap.variables import Breakdown, Key, Kind, Question, Role

_BANDS, _MOST_VALUES = 5, 12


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
    """Each value if they are few and common; else bands at round numbers, open-ended so that no extreme shows."""
    known = np.isfinite(numbers)
    values, counts = np.unique(numbers[known], return_counts=True)
    if known.sum() < 2 * FEWEST_NAMED:
        return Breakdown((), np.full(len(numbers), -1))
    if len(values) <= _MOST_VALUES and counts.min() >= FEWEST_NAMED:
        edges, names = values[1:], [spelled(value) for value in values]
    else:
        edges = _edges(numbers[known])
        is_whole = bool((values % 1 == 0).all())
        inner = [
            f"{spelled(low)} to under {spelled(high)}"
            if not is_whole
            else spelled(low) + f" to {spelled(high - 1)}" * bool(high - low > 1)
            for low, high in pairwise(edges)
        ]
        if not len(edges):
            return Breakdown((), np.full(len(numbers), -1))
        lowest = spelled(values[0]) if values[1] >= edges[0] else f"Under {spelled(edges[0])}"
        names = [lowest, *inner, f"{spelled(edges[-1])} or more"]
    codes = np.where(known, np.searchsorted(edges, numbers, side="right"), -1)
    return Breakdown(tuple(part._replace(option=name) for name in names), codes)


def _edges(numbers: Floats) -> Floats:
    """Round numbers near the quantiles, each band holding more than a handful."""
    cuts = np.quantile(numbers, np.arange(1, _BANDS) / _BANDS, method="higher")
    spread = np.ptp(cuts) or np.abs(cuts).max() or 1
    step = 10 ** np.floor(np.log10(spread / _BANDS))
    step = max(step, 1) if (numbers % 1 == 0).all() else step
    rounded = np.round(cuts / step) * step
    # A value that many share, such as 0, gets a band to itself.
    common = rounded[[(numbers == cut).mean() > 1 / _BANDS for cut in rounded]]
    edges: list[float] = []
    for edge in np.unique([*rounded, *(common + step)]):
        within = (numbers < edge) & (numbers >= (edges[-1] if edges else -np.inf))
        if min(within.sum(), (numbers >= edge).sum()) >= FEWEST_NAMED:
            edges.append(edge)
    return np.array(edges)
