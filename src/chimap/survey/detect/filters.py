"""Conditioned questions: from the form's skip rules, or from who answered."""

import bisect
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from chimap.algebra.arrays import as_bits
from chimap.lexicon import is_not_asked, is_other, is_unanswered, leading_number
from chimap.survey import coding
from chimap.survey.cells import Floats, Mask
from chimap.survey.routing import Routing
from chimap.survey.sheet import Sheet
from chimap.variables.question import Filter, Kind, Question, Role

# The share of a question's answers that may come from people whom its filter should have stopped. A question that
# states its own condition was often shown to everyone, and leaks more.
LEAK = 0.1
LEAK_AFTER_IF = 0.25
# The same, for a distant filter that many pass without replying.
FAR_LEAK = 0.01
# An answer stops people if they reply at under this share of the usual rate.
STOPPED = 0.25
# The likelihood-ratio statistic that a filter must reach: right before its question, and anywhere.
EVIDENCE_NEAR = 8
EVIDENCE_FAR = 24
NEAR = 2
# Among more answers than this, one that fewer people gave may happen to be that of the few who skipped a question.
FEWEST_STOPPED = 3
MOST_LEVELS = 40
# The most answers that a distant filter may pick out, if many pass it without replying.
MOST_LOOSE_PICKS = 3
# How many answers back a filter is sought, so that very wide files take linear time.
LOOK_BACK = 3_000
_IF = re.compile(r"(?i)[\w.]{0,5}?\W*\b(if|si|se|wenn|falls|indien|caso|en caso)\b")


@dataclass(frozen=True)
class _Source:
    """A possible filter question or item of a grid, and where its levels are in the table of all levels."""

    question: Question
    prefix: str
    levels: list[str]
    start: int
    place: int
    skips: frozenset[str]

    @cached_property
    def blanks(self) -> Mask:
        """The levels that stand for "not asked" or a blank."""
        coded = {a for a in self.question.non_answers if is_not_asked(a) or is_unanswered(a) or a in self.skips}
        return np.array([level in coded for level in self.levels], dtype=bool)

    @cached_property
    def numbers(self) -> Floats:
        """The number that each level starts with, or NaN."""
        return np.array([leading_number(level) for level in self.levels], dtype=float)


def add_filters(questions: Sequence[Question], sheet: Sheet, stated: Collection[str]) -> list[Question]:
    """Give each conditioned question its filter, but those whose filter the user has `stated`."""
    routing = Routing(questions, sheet.columns)
    asked = [question for question in questions if question.kind != Kind.IGNORED]
    owners = {number: question for question in asked for number in question.columns}
    finder = _Finder(asked, routing)
    found = {}
    for place, question in enumerate(asked):
        rule = sheet.columns[question.columns[0] - 1].rule
        if question.name in stated:
            found[question.name] = question.asked_if
        elif rule is not None and all(number in owners and number < question.columns[0] for number, _ in rule):
            filters = [_stated(owners[number], number, answers) for number, answers in rule]
            found[question.name] = replace(filters[0], also=tuple(filters[1:])) if filters else None
        elif question.role is not Role.COPIED:  # the blanks of a few groups fit many a filter by chance
            found[question.name] = finder.find(question, place, found)
    return [replace(question, asked_if=found.get(question.name)) for question in questions]


def _stated(source: Question, number: int, answers: Sequence[str]) -> Filter:
    """The filter on some answers in one column of a question."""
    item = f"{source.items[source.columns.index(number)]}: " if source.is_battery else ""
    return Filter(source.name, tuple(item + name for name in map(coding.Coder(source).name, answers)))


def _levels(question: Question, routing: Routing) -> Iterator[tuple[str, list[str], Mask, Mask]]:
    """For a closed question, or each item of a grid: its name's prefix, its levels, who gave each, and who gave any."""
    columns = routing.columns(question)
    # Ages and places are many, and do filter.
    most = MOST_LEVELS * (3 if question.role is Role.DEMOGRAPHIC else 1)
    few = max(len(column.cells.distinct) for column in columns) <= most
    if question.is_battery and few:
        for item, chosen in zip(question.items, coding.choices(question, columns), strict=True):
            boxes = chosen.codes == np.arange(len(chosen.categories))[:, None]
            yield f"{item}: ", list(chosen.categories), boxes, chosen.codes >= 0
    elif question.kind is Kind.MULTIPLE or (question.kind in (Kind.SINGLE, Kind.SCALE, Kind.NUMBER) and few):
        ticks = coding.ticked(question, columns)
        given = routing.given(question) > coding.BLANK
        yield "", list(ticks), np.array([*ticks.values()], dtype=bool).reshape(-1, len(given)), given


def _fit(answered: Floats, size: Floats) -> Floats:
    """The log-likelihood of so many answers among so many people, at their own rate."""
    rate = answered / np.maximum(size, 1)
    with np.errstate(divide="ignore", invalid="ignore"):
        yes, no = answered * np.log(rate), (size - answered) * np.log(1 - rate)
    return np.where(answered == 0, 0, yes) + np.where(answered == size, 0, no)


class _Finder:
    """Compares who answered each question with every level of every earlier closed question."""

    def __init__(self, questions: Sequence[Question], routing: Routing) -> None:
        self._routing = routing
        self._sources: list[_Source] = []
        rows: list[np.ndarray] = []
        for place, question in enumerate(questions):
            for prefix, levels, boxes, given in _levels(question, routing):
                skips = routing.columns(question)[0].skips
                self._sources.append(_Source(question, prefix, levels, len(rows), place, skips))
                rows += [*as_bits(boxes), as_bits(given)]
        self._bits = np.array(rows)
        sizes = [len(source.levels) + 1 for source in self._sources]
        self._owner = np.repeat(np.arange(len(sizes)), sizes)
        self._is_total = np.zeros(len(rows), dtype=bool)
        self._is_total[np.cumsum(sizes, dtype=int) - 1] = True
        self._is_tick = np.array([s.question.kind is Kind.MULTIPLE for s in self._sources], dtype=bool)[self._owner]
        self._is_worded = np.zeros(len(rows), dtype=bool)
        for source in (source for source in self._sources if source.question.kind is Kind.NUMBER):
            self._is_worded[source.start + np.flatnonzero(np.isnan(source.numbers))] = True

    def find(self, question: Question, place: int, known: dict[str, Filter | None]) -> Filter | None:
        """The filter that best explains who answered, if any does."""
        given = self._routing.given(question)
        present = self._routing.present(question)
        shown = given > (coding.BLANK if question.is_spread else coding.NOTHING)
        found = self._search(
            question, place, shown, present, known, LEAK_AFTER_IF if _IF.match(question.wording) else LEAK
        )
        # Some files write a non-answer, or unticked boxes, for those who were not asked.
        answered = given == coding.ANSWER
        # Where a whole class or village gives one answer, any box is ticked by just those of some places.
        if found and len(found.answers) > MOST_LOOSE_PICKS and self._is_computed(question, found):
            return None
        if question.kind is Kind.TEXT or (shown & ~answered).sum() <= LEAK / 2 * shown.sum():
            return found
        among, replied = shown if found else present, shown & (given != coding.NON_ANSWER)
        further = self._search(question, place, answered, among, known, 0)
        if not further and question.is_spread:  # its noes are replies, and its "don't know" may be none
            further = self._search(question, place, replied, among, known, 0)
        if not further or (found and further.question == found.question) or self._is_computed(question, further):
            return found
        stopped = shown & self._routing.routed_past(replace(question, asked_if=further))
        if not (stopped.any() and (question.is_spread or self._is_their_code(question, stopped))):
            return found
        return replace(found, also=(further,)) if found else further

    def _is_their_code(self, question: Question, stopped: Mask) -> bool:
        """Whether most who have the usual code of those stopped were stopped. Otherwise it is an answer."""
        cells = self._routing.columns(question)[0].cells
        held = np.bincount(cells.codes[stopped & (cells.codes >= 0)], minlength=len(cells.counts))
        return bool(2 * held.max() > cells.counts[held.argmax()])

    def _is_computed(self, question: Question, rule: Filter) -> bool:
        """Whether each box is ticked by just those who gave some answers to the filter. Then its noes are real."""
        if not question.is_spread or question.kind is Kind.GRID:
            return False
        source = next(source.question for source in self._sources if source.question.name == rule.question)
        boxes, levels = (self._routing.boxes(each).to_numpy() for each in (question, source))
        return bool((levels @ ~(levels.T @ ~boxes) == boxes).all())

    def _search(
        self,
        question: Question,
        place: int,
        answered: Mask,
        present: Mask,
        known: dict[str, Filter | None],
        leak: float,
    ) -> Filter | None:
        present = present | answered
        size, total = float(present.sum()), float(answered.sum())
        later = bisect.bisect_left(self._sources, place, key=lambda source: source.place)
        stop = self._sources[later].start if later < len(self._sources) else len(self._bits)
        if not stop or total in (0, size):
            return None
        start = self._sources[self._owner[max(stop - LOOK_BACK, 0)]].start
        n, a = (np.pad(_shared(self._bits[start:stop], rows), (start, 0)) for rows in (present, answered))
        # A filter needs a level that stops nearly everyone, or a box that many of those who answered ticked.
        telling = (
            np.where(self._is_tick[:stop], a > STOPPED * total, (n > 0) & (a <= STOPPED * n)) & ~self._is_total[:stop]
        )
        leading = self._leading(n, a)
        # Most questions let everyone through, which is told of all at once. Among numbers, no word leads on.
        stopped = self._by_source(n * (~leading | self._is_worded[:stop] | self._is_tick[:stop]))
        telling &= ((stopped > 0) | (self._by_source(n) != n[self._is_total[:stop]]))[self._owner[:stop]]
        previous = known.get(next(reversed(known), ""))
        best, best_score = None, -np.inf
        for source in map(self._sources.__getitem__, np.unique(self._owner[:stop][telling])):
            span = slice(source.start, source.start + len(source.levels))
            if source.question.kind is Kind.MULTIPLE:
                passing, n_in, a_in = self._passing_boxes(source, n[span], a[span], answered, present, leak)
            else:
                passing = _passing_levels(source, leading[span], n[span], leak)
                n_in, a_in = float(n[span] @ passing), float(a[span] @ passing)
            n_out, a_out = n[span.stop] - n_in, a[span.stop] - a_in
            allowed = leak * total + (total >= 8) if leak else 0.005 * total
            # Those who skipped the filter question itself may have been let through.
            strays = a_out + 0.5 * (total - a[span.stop])
            # Whoever missed two questions of one ballot or block was not stopped by the first of them.
            if (absent := source.blanks & ~passing).any() and source.question.kind is not Kind.MULTIPLE:
                n_out, a_out = n_out - n[span][absent].sum(), a_out - a[span][absent].sum()
            if not a_in or not n_out or strays > allowed or a_out / n_out > STOPPED * a_in / n_in:
                continue
            if n_out < FEWEST_STOPPED and len(source.levels) > FEWEST_STOPPED and leak == LEAK:
                continue
            levels = tuple(level for level, passes in zip(source.levels, passing, strict=True) if passes)
            if source.blanks[passing].any() and set(levels).isdisjoint(source.question.valid_options):
                continue  # the other half of a split ballot: no answer leads here
            # Who refuses one question often skips the next. A follow-up is skipped by hardly anyone else.
            only_silence_stops = set(levels).issuperset(source.question.valid_options)
            if only_silence_stops and n_out - a_out < n_in - a_in:
                continue
            inside, outside, both = _fit(np.array([a_in, a_out, a_in + a_out]), np.array([n_in, n_out, n_in + n_out]))
            near = place - source.place <= NEAR or (previous is not None and previous.question == source.question.name)
            # Among all earlier answers, some have only people who did not reply: refusals cluster by place.
            if not near and n_out - a_out < (LEAK if leak else 1 / 2) * (n[span.stop] - a[span.stop]):
                continue
            # A distant answer that lets some through, and leaves blanks unexplained, only goes with the real filter.
            # So does a near one before a list, whose base it would cut: there, to tick nothing is a reply.
            is_loose = not near or (question.kind is Kind.MULTIPLE and 2 * a_in < n_in)
            if is_loose and a_out > FAR_LEAK * total + 1 and n_in - a_in > LEAK * n_in and leak == LEAK:
                continue
            # Picking several levels out of many can fit by chance; each further pick must earn its place.
            picks = min(len(levels), int(np.count_nonzero(n[span])) - len(levels))
            picks = min(picks, 1) if source.question.kind is Kind.NUMBER else picks
            # Blanks cluster by interviewer and place. Where a list of places does filter, all who pass reply.
            if not near and picks > MOST_LOOSE_PICKS and n_in - a_in > LEAK * n_in:
                continue
            price = picks * np.log(max(len(passing) - 1, 1))
            needed = EVIDENCE_NEAR + 2 * price - 2 * np.log(len(passing)) if near and leak else EVIDENCE_FAR + 2 * price
            needed += EVIDENCE_NEAR / 2 * (source.question.kind is Kind.MULTIPLE and not all(map(is_other, levels)))
            needed += EVIDENCE_NEAR * source.question.is_battery
            if 2 * (inside + outside - both) < needed or (total < 2 and not all(map(is_other, levels))):
                continue
            score = inside + _fit(np.array(total - a_in), np.array(size - n_in)) - price + 2 * near
            # Where only non-answers stop people, the source's own filter is the better name for the same people.
            score -= 3 * only_silence_stops
            if score >= best_score:
                best, best_score = Filter(source.question.name, tuple(source.prefix + a for a in levels)), score
        return best

    def _by_source(self, values: Floats) -> Floats:
        """The sum over each source's levels."""
        return np.bincount(self._owner[: len(values)], values * ~self._is_total[: len(values)]).astype(float)

    def _leading(self, n: Floats, a: Floats) -> Mask:
        """The levels after which people answer at a good part of the rate that is usual for their source."""
        rate, owner = a / np.maximum(n, 1), self._owner[: len(n)]
        answers = self._by_source(a)
        usual = self._by_source(a * rate) / np.maximum(answers, 1)
        # A level that few gave, and none of them answered, is not shown to stop anyone when most levels lead on.
        most_lead = (answers > 0.5 * usual * self._by_source(n)) & (usual < 1 - LEAK)
        return (rate > STOPPED * usual[owner]) | most_lead[owner] & (n * usual[owner] < 1) & (n > 0)

    def _passing_boxes(
        self, source: _Source, n: Floats, a: Floats, answered: Mask, present: Mask, leak: float
    ) -> tuple[Mask, float, float]:
        """The boxes that lead on, how many people ticked one of them, and how many of those answered."""
        rate, total, size = a / np.maximum(n, 1), np.count_nonzero(answered), np.count_nonzero(present)
        passing = np.zeros(len(n), dtype=bool)
        fits = _fit(a, n) + _fit(total - a, size - n)
        passing[np.argmax(np.where(rate * size > total, fits, -np.inf))] = True
        boxes = self._bits[source.start : source.start + len(n)]
        # Beside a box that nearly all who answered ticked, only those count that bring in the rest of them.
        is_needed = _shared(boxes & ~boxes[passing], answered) > 0
        is_needed |= a[passing].sum() < (1 - leak) * total
        passing |= is_needed & (rate >= max((1 - LEAK / 2) * rate[passing].max(), 1 - LEAK))
        union = np.bitwise_or.reduce(boxes[passing])
        return passing, float(_shared(union, present)), float(_shared(union, answered))


def _passing_levels(source: _Source, passing: Mask, n: Floats, leak: float) -> Mask:
    """The levels that a filter would let through, given those that seem to lead on."""
    if source.question.kind is Kind.NUMBER and passing.any():
        # A number filters by a threshold.
        values = source.numbers
        low, high = np.fmin.reduce(values[passing]), np.fmax.reduce(values[passing])
        passing = values >= low if n @ (values < low) >= n @ (values > high) else values <= high
    if not leak:
        # Who has no opinion on one question often has none on the next; that is no filter.
        silent = np.array([level in source.question.non_answers for level in source.levels])
        if n @ (~passing & ~silent) < n @ (~passing & silent):
            return np.ones(len(n), dtype=bool)
    return passing


def _shared(bits: np.ndarray, rows: Mask) -> Floats:
    """How many of some rows each packed mask holds."""
    return np.bitwise_count(bits & as_bits(rows)).sum(axis=-1, dtype=float)
