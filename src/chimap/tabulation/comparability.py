"""The waves in which a question was put in the same way. What differs otherwise is no change in the people."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np

from chimap.algebra.arrays import Booleans, Floats, Integers, as_bits, ratio
from chimap.survey import Survey
from chimap.survey.offers import BY_CHANCE
from chimap.survey.wave_recipe import Waves
from chimap.tabulation.census import Census, Population
from chimap.tabulation.comparison import SMALL_BASE, share_test
from chimap.tabulation.measures import Answer
from chimap.tabulation.rules import Options, Rule
from chimap.variables import Key, Question, Status

# An answer was not on offer in a wave in which nobody gave it, where this many would be expected to.
_EXPECTED = 5
# Nor was it if people could write it in, and under this share did, while so many times more gave it in another wave.
_WRITTEN_IN, _TIMES_MORE = 0.02, 8
# An answer that only one wave offered upsets its rivals if this share of that wave gave it.
_UPSETS = 0.05
# Two waves asked different people if one reached this much less of those eligible, or that much more of the others.
_FEWER_REACHED, _MORE_STRAYS, _SURE_Z = 0.15, 0.1, 3.3
_MOST_FILTERS_TRIED = 5


class Obstacle(Enum):
    """Why a wave is not compared."""

    NOT_ASKED = auto()
    FEW = auto()
    OTHER_WORDS = auto()
    OTHER_PEOPLE = auto()
    OTHER_OPTIONS = auto()
    NOT_OFFERED = auto()


class Skipped(NamedTuple):
    """The waves in which a question or an item, or only some `answers` to it, are not compared."""

    part: Key
    obstacle: Obstacle
    waves: tuple[int, ...]
    answers: tuple[Key, ...] = ()


@dataclass(frozen=True, eq=False)
class Part:
    """A question, an item or a box: its `answers`, which exclude each other, and `sums` of several."""

    question: Question
    key: Key
    answers: Sequence[Answer]
    sums: Sequence[Answer] = ()


class Comparable(NamedTuple):
    """An answer among the people who are compared, and in which waves.

    `doubt` holds, for each pair of waves, how much of a gap the questionnaire alone could have made.
    """

    part: Part
    answer: Answer
    waves: Booleans
    doubt: Floats


class Questionnaires:
    """Goes through the parts in the questionnaire's order, and keeps what it has `skipped`."""

    def __init__(self, survey: Survey, among: Booleans, population: Population) -> None:
        assert survey.wave is not None
        ((part, breakdown),) = survey.variable(survey.wave).breakdowns.items()
        self._coding, self._within = Options(part, breakdown.keys), () if among.all() else (among,)
        self._census = population if isinstance(population, Census) else None
        self._survey, self._n_waves = survey, len(breakdown.keys)
        self._counted = among & breakdown.base & (survey.design.weights > 0)
        self.codes = np.where(self._counted, breakdown.codes, -1).astype(np.intp)
        self._members = as_bits(self.codes == np.arange(self._n_waves)[:, None])
        self._files = survey.samples.cat.codes.to_numpy()
        self.skipped: list[Skipped] = []
        self._possible_filters: list[tuple[str, np.ndarray]] = []
        self._asked_alike: dict[Key, Booleans] = {}
        self._timelines = _timelines(survey, self.codes)

    def counts(self, rows: Booleans) -> Floats:
        """How many of some respondents are in each wave."""
        return np.bitwise_count(self._members & as_bits(rows)).sum(axis=1, dtype=float)

    def in_waves(self, waves: Sequence[int], base: Sequence[int]) -> Answer:
        """Those in some waves, out of those in some more."""
        rule = Rule(self._coding, tuple(wave + 1 for wave in waves), tuple(wave + 1 for wave in base))
        rows = np.isin(self.codes, waves), np.isin(self.codes, base)
        return Answer(Key("", option=str(base)), *rows, rule=rule, within=self._within)

    @cached_property
    def _each_wave(self) -> list[Answer]:
        return [self.in_waves([wave], [wave]) for wave in range(self._n_waves)]

    def _sizes_and_counts(self, part: Part, base: Booleans, answers: Sequence[Answer]) -> tuple[Floats, Floats]:
        """How many of each wave were asked, and gave each answer. Periods are judged on a large file's subsample."""
        if self._census and not self._survey.variable(part.question).periods:
            found = [self._census.totals(answer, self._each_wave) for answer in answers]
            if len(known := np.array([totals.counted for totals in found if totals])) == len(found):
                return known[0, 0], known[:, 1]
        return self.counts(base), np.array([self.counts(answer.has) for answer in answers])

    def comparable(self, part: Part) -> Iterator[Comparable]:
        """A part's answers and sums, each with the waves that can be compared on it."""
        # The unlisted were asked the question: it is the list that changed.
        first = part.answers[0]
        base = first.base | self._survey.variable(part.question).unlisted.get(first.key, False)
        reached = self._files_in_common(base)
        base = base & reached
        answers, sums = ([row.among(reached) for row in rows] for rows in (part.answers, part.sums))
        sizes, counts = self._sizes_and_counts(part, base, answers)
        waves = self._with_enough(part, sizes)
        if waves.sum() > 1:
            waves = self._asked_of_the_same_people(part, base, reached, waves)
        if waves.sum() < 2:
            return
        lacks = _lacks(counts, sizes, part.question.write_ins)
        for wave, timeline in enumerate(self._timelines):
            asked = timeline[base[timeline]]
            lacks[:, wave] |= np.array([_came_or_went(answer.has[asked]) for answer in answers])[:, None]
        lacks &= np.outer(waves, waves) & ~np.eye(len(waves), dtype=bool)
        doubt = (lacks * ratio(counts, sizes, 0.0)[:, None, :]).sum(axis=0)
        doubt = np.maximum(doubt, doubt.T)
        if len(answers) > 1 and (doubt >= _UPSETS).any():
            kept = _largest_class(doubt < _UPSETS, waves)
            lone = tuple(answer.key for answer, lack in zip(answers, lacks, strict=True) if lack.any())
            self._skip(part, Obstacle.OTHER_OPTIONS, waves & ~kept if kept.sum() > 1 else waves, lone)
            waves = kept
        for answer, count, lack in zip(answers, counts, lacks, strict=True) if waves.sum() > 1 else ():
            self._skip(part, Obstacle.NOT_OFFERED, lacking := waves & lack[:, waves].any(axis=1), (answer.key,))
            # Nothing tells a true zero from an answer that was not offered.
            if (given := waves & ~lacking & (count > 0)).sum() > 1:
                yield Comparable(part, answer, given, doubt * (len(answers) > 1))
            if part.key not in self._asked_alike:
                self._possible_filters.append((part.key.variable, as_bits(answer.has)))
        yield from (Comparable(part, each, waves, doubt) for each in sums if waves.sum() > 1)

    def _skip(self, part: Part, obstacle: Obstacle, waves: Booleans, answers: tuple[Key, ...] = ()) -> None:
        if waves.any():
            self.skipped.append(Skipped(part.key, obstacle, tuple(np.flatnonzero(waves).tolist()), answers))

    def _files_in_common(self, base: Booleans) -> Booleans:
        """The people whose file has a question, in the languages in which every wave that has it does."""
        languages = np.array(self._survey.file_languages)
        if len(languages) < 2:
            return np.ones(len(base), bool)
        having = np.zeros((self._n_waves, len(languages)), bool)
        having[self.codes[base & self._counted], self._files[base & self._counted]] = True
        spoken = [set(languages[files]) for files in having if files.any()]
        shared = set.intersection(*spoken) if spoken else set()
        return np.asarray((having.any(axis=0) & np.isin(languages, list(shared or languages)))[self._files])

    def _with_enough(self, part: Part, sizes: Floats) -> Booleans:
        waves, survey = sizes >= SMALL_BASE, self._survey
        if not waves.all():
            unmatched = list(survey.unmatched(part.question))
            worded = (sizes == 0) & (self.counts(survey.samples.isin(unmatched).to_numpy()) > 0 if unmatched else False)
            # Where few were asked at all, a wave may have none by chance.
            people = self.counts(self._counted)
            unasked = (sizes == 0) & ~worded & (sizes.sum() * ratio(people, people.sum()) >= _EXPECTED)
            self._skip(part, Obstacle.OTHER_WORDS, worded)
            self._skip(part, Obstacle.NOT_ASKED, unasked)
            self._skip(part, Obstacle.FEW, ~waves & ~worded & ~unasked)
        return waves

    def _asked_of_the_same_people(self, part: Part, base: Booleans, reached: Booleans, waves: Booleans) -> Booleans:
        """More may be asked because more pass a filter. Any other shift is a change of the filter itself."""
        question = part.question
        reached = reached & (self._survey.variable(question).status != Status.DROPPED_OUT.value)
        alike = self._alike(base, reached & self._survey.passes_filter(question))
        if not alike[np.ix_(waves, waves)].all():
            tried = (self._alike(base, reached & rows) for rows in self._filters_of(base, question))
            alike = next((other for other in tried if other[np.ix_(waves, waves)].all()), alike)
        rule = question.asked_if
        filters = [Key(rule.question, option=option) for option in ("", *rule.answers)] if rule else []
        kept = _largest_class(alike, np.all([waves, *(self._asked_alike.get(key, waves) for key in filters)], axis=0))
        if not np.array_equal(kept, waves):
            self._skip(part, Obstacle.OTHER_PEOPLE, waves & ~kept if kept.sum() > 1 else waves)
            self._asked_alike[part.key] = kept
        return kept

    def _filters_of(self, base: Booleans, question: Question) -> Iterator[Booleans]:
        """The earlier answers that nearly all of a base gave, the narrowest first."""
        rows = [bits for name, bits in self._possible_filters if name != question.name]
        bits = np.array(rows, np.uint64).reshape(len(rows), self._members.shape[1])
        inside, sizes = (np.bitwise_count(each).sum(axis=1) for each in (bits & as_bits(base), bits))
        fitting = np.flatnonzero(inside >= (1 - _MORE_STRAYS) * base.sum())
        for row in fitting[np.argsort(sizes[fitting])][:_MOST_FILTERS_TRIED]:
            yield np.unpackbits(bits[row].view(np.uint8), count=len(base)).astype(bool)

    def _alike(self, base: Booleans, eligible: Booleans) -> Booleans:
        """For each pair of waves, whether a base is much the same part of those eligible."""
        asked, inside, people = self.counts(base), self.counts(base & eligible), self.counts(eligible)
        reach, strays = ratio(inside, people, 0.0), ratio(asked - inside, asked, 0.0)
        fewer = (reach[:, None] < (1 - _FEWER_REACHED) * reach) & _surely_below(reach, people)
        more = (strays[:, None] < strays - _MORE_STRAYS) & _surely_below(strays, asked)
        return ~(fewer | more | fewer.T | more.T)


def _surely_below(shares: Floats, sizes: Floats) -> Booleans:
    return share_test(*np.broadcast_arrays(shares[:, None], sizes[:, None], shares, sizes)) < -_SURE_Z


def _lacks(counts: Floats, sizes: Floats, has_write_ins: bool) -> Booleans:
    """For each answer and pair of waves: whether the first seems not to have offered it, though the second did."""
    ours, theirs = counts[:, :, None], counts[:, None, :]
    is_expected = ratio(ours + theirs, sizes[:, None] + sizes, 0.0) * sizes[:, None] >= _EXPECTED
    share, other = ratio(ours, sizes[:, None], 0.0), ratio(theirs, sizes, 0.0)
    return is_expected & ((ours == 0) | has_write_ins & (share < _WRITTEN_IN) & (share * _TIMES_MORE < other))


def _timelines(survey: Survey, codes: Integers) -> list[Integers]:
    """Where the calendar cuts fieldwork that never paused, each wave's respondents in the order of their interviews."""
    recipe = survey.wave and survey.wave.recipe
    if not isinstance(recipe, Waves) or not recipe.is_continuous:
        return []
    days, _ = survey.days_of(survey[recipe.sources[0].variable], recipe.orders)
    # Within a day, the order of the file might follow the answers.
    order = np.lexsort((np.random.default_rng(0).random(len(days)), days))
    return [order[codes[order] == wave] for wave in range(len(recipe.days))]


def _came_or_went(gave: Booleans) -> bool:
    """Whether an answer is absent from the start or the end of a wave, as when a brand joins a list in April."""
    if not (givers := int(gave.sum())):
        return False
    silent = max(gave.argmax(), gave[::-1].argmax()) / len(gave)
    return bool((1 - silent) ** givers < BY_CHANCE)


def _largest_class(alike: Booleans, waves: Booleans) -> Booleans:
    """The most waves that are all alike; of as many, the latest."""
    best = np.zeros(len(waves), bool)
    for start in np.flatnonzero(waves)[::-1]:
        chosen = np.arange(len(waves)) == start
        for wave in np.flatnonzero(waves)[::-1]:
            chosen[wave] |= alike[wave, chosen].all()
        best = chosen if chosen.sum() > best.sum() else best
        if best.sum() == waves.sum():
            break
    return best
