"""What sets each segment apart: among the answers that made it, and among those that did not."""

from collections.abc import Iterable, Iterator

import numpy as np

from chimap.analysis.segmented import Segmented
from chimap.analysis.wording import percent
from chimap.narrative.banner import Banner
from chimap.narrative.contrasts import LEAST_GAP, PICKED_Z
from chimap.narrative.document import Fact
from chimap.narrative.obvious import is_recode
from chimap.narrative.traits import Form, Trait, Traits
from chimap.tabulation import SMALL_BASE, compare
from chimap.translation import mark, phrase, tr
from chimap.variables import Key, Kind, Question, Role

_MOST_DEFINING, _MOST_DESCRIBING, _SAME_QUESTION = 4, 2, 0.8
# What a segment has says more than what it lacks.
_LACKING = 0.85
_MORE, _LESS = mark("{share} {verb} (others: {rest})"), mark("Only {share} {verb} (others: {rest})")
_DEFINING = phrase("Defined by")
_NOTHING = mark("No answer clearly sets them apart.")


def portraits(segments: Segmented, banner: Banner) -> Iterator[list[Fact]]:
    """For each of the banner's groups, which are the segments."""
    source, own = banner.source, Key(segments.name)
    others = [q for q in source.survey.select() if q.kind is not Kind.TEXT and not source.depend(Key(q.name), own)]

    def described(questions: Iterable[Question]) -> list[list[str]]:
        parts = ([trait for key in question.keys for trait in traits_of(source, key)] for question in questions)
        return _largest(parts, banner, _MOST_DESCRIBING, is_tested=True)

    said = {
        _DEFINING: _largest((traits_of(source, key) for key in segments.keys), banner, _MOST_DEFINING, is_tested=False),
        phrase("Who they are"): described(question for question in others if question.role is Role.DEMOGRAPHIC),
        phrase("Other answers"): described(question for question in others if question.role is None),
    }
    for column in range(len(banner.groups)):
        facts = [Fact(term, texts[column] or [tr(_NOTHING)] * (term is _DEFINING)) for term, texts in said.items()]
        yield [fact for fact in facts if fact.texts]


def traits_of(source: Traits, key: Key) -> list[Trait]:
    """A score's two ends, or else the answers."""
    is_score = source.survey[key.variable].kind in (Kind.SCALE, Kind.NUMBER, Kind.RANKING)
    return source.ends(key) if is_score else source.answers(key)


def _largest(parts: Iterable[list[Trait]], banner: Banner, most: int, is_tested: bool) -> list[list[str]]:
    """Each group's largest gaps from the others, one at most from each part."""
    found: list[list[tuple[float, str]]] = [[] for _ in banner.groups]
    for traits in filter(None, parts):
        table = compare(traits, banner.groups, banner.source.population)
        if is_tested and len({trait.part for trait in traits}) == 1 and is_recode(table):
            continue
        gaps = np.nan_to_num(table.value - table.rest) * [[trait.telling] for trait in traits]
        lacking = [[_LACKING * (trait.form in (Form.TICK, Form.HIGH))] for trait in traits]
        sizes = np.abs(gaps) * (np.abs(gaps) >= LEAST_GAP) * np.where(gaps > 0, 1, lacking)
        if is_tested:
            sizes *= (np.abs(table.z) >= PICKED_Z) & (table.base >= SMALL_BASE) & (sizes < _SAME_QUESTION)
        for column, row in enumerate(sizes.argmax(axis=0)):
            if sizes[row, column]:
                share, rest = percent(table.value[row, column]), percent(table.rest[row, column])
                text = tr(_MORE if gaps[row, column] > 0 else _LESS, share=share, verb=traits[row].verb, rest=rest)
                found[column].append((sizes[row, column], text))
    return [[text for _, text in sorted(marks, reverse=True)[:most]] for marks in found]
