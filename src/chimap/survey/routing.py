"""Who was asked what: filters, drop-outs, and blocks that some never received."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from itertools import islice

import numpy as np
import pandas as pd

from chimap.lexicon import (
    is_non_answer,
    is_not_asked,
    is_stock_non_answer,
    is_unanswered,
)
from chimap.survey import coding, grids
from chimap.survey.cells import Codes, Mask, look_up
from chimap.survey.precedents import Precedents
from chimap.survey.sheet import Column
from chimap.variables import Status
from chimap.variables.answers import MOST_SKIPPED
from chimap.variables.question import WRITE_IN, Filter, Kind, Question, Role

# Someone dropped out who, after their last answer, missed this many questions that most others answered.
_MISSED, _MOST = 3, 0.7
# Two questions are in one block if, of those who lack one, this many would have answered the other, and hardly any did.
_FEWEST_ABSENT, _HARDLY_ANY = 8, 0.05
_NEIGHBOURS = 3
# A code is what a file writes for "not asked" if this share of those whom a filter stops have it.
_MOST_FILLED = 0.9


class Routing:
    """Each respondent's way through the questionnaire."""

    def __init__(
        self, questions: Sequence[Question], columns: Sequence[Column], precedents: Precedents | None = None
    ) -> None:
        self.precedents = precedents or Precedents()
        self._decide = self.precedents.decide
        self.questions = {question.name: question for question in questions}
        self._columns = columns
        self._asked = [question for question in questions if question.kind is not Kind.IGNORED]
        self._closed = [question for question in self._asked if question.kind is not Kind.TEXT]
        self._given: dict[str, Codes] = {}
        self._status: dict[str, Codes] = {}
        self._routed: dict[tuple[str, Filter | None], Mask] = {}
        self._passing: dict[tuple[str, tuple[str, ...]], tuple[Mask, Codes | None]] = {}

    def columns(self, question: Question) -> list[Column]:
        """A question's columns."""
        return [self._columns[number - 1] for number in question.columns]

    def as_list(self, question: Question) -> tuple[Question, list[Column]]:
        """A grid as one long list, with a column for each box; any other question as it is."""
        columns = self.columns(question)
        if question.kind is not Kind.GRID:
            return question, columns
        return grids.as_one_list(question), grids.box_columns(question, columns) if question.joins_boxes else columns

    def given(self, question: Question) -> Codes:
        """What each respondent gave, as `coding.given` grades it."""
        if question.name not in self._given:
            self._given[question.name] = coding.given(*self.as_list(question))
        return self._given[question.name]

    def boxes(self, question: Question) -> pd.DataFrame:
        """Respondents by answers to any closed question, True where given. A grid's are named "item: answer"."""
        if not question.is_battery:
            return coding.ticks(question, self.columns(question))
        parts = zip(question.items, coding.choices(question, self.columns(question)), strict=True)
        return pd.concat([pd.get_dummies(chosen, prefix=item, prefix_sep=": ") for item, chosen in parts], axis=1)

    @cached_property
    def last_answered(self) -> Codes:
        """The first column of the last question that each respondent answered."""
        last = np.zeros(len(self._columns[0].cells.codes), dtype=np.int32)
        for question in self._asked:
            np.maximum(last, (self.given(question) > coding.NOTHING) * np.int32(min(question.columns)), out=last)
        return last

    @cached_property
    def _common(self) -> list[int]:
        """The first column of each question that most people answered."""
        least = _MOST * np.count_nonzero(self.last_answered)
        common = sorted(min(q.columns) for q in self._asked if np.count_nonzero(self.given(q)) >= least)
        return self._decide("common", common)

    @cached_property
    def _left_after(self) -> Codes:
        """The column after which each respondent left; past the last one for those who stayed."""
        missed = len(self._common) - np.searchsorted(self._common, self.last_answered, side="right")
        for question in self._asked:
            # Whoever is sent past the last questions has finished.
            if (rule := question.asked_if) and min(question.columns) in self._common:
                stopped = ~self.passes(rule, self.given(question) == coding.ANSWER)
                stopped &= self.given(self.questions[rule.question]) > coding.NOTHING
                missed -= stopped & (self.last_answered < min(question.columns))
        return np.where(missed >= _MISSED, self.last_answered, len(self._columns))

    def present(self, question: Question) -> Mask:
        """Who had not dropped out before a question."""
        return self._left_after >= min(question.columns)

    def passes(self, rule: Filter, responded: Mask) -> Mask:
        """Whom a filter lets through. The result is not to be changed."""
        if (key := (rule.question, rule.answers)) not in self._passing:
            self._passing[key] = self._find_passing(rule)
        passes, unlisted = self._passing[key]
        if unlisted is not None:
            # The reading cannot speak for an answer that it does not list, such as a translation: its givers do.
            went_on = np.bincount(unlisted.astype(np.intp) + 1, responded - 0.25)[1:] > 0
            passes = passes | look_up(went_on, unlisted, False)
        for other in rule.also:
            passes = passes & self.passes(other, responded)
        return passes

    def _find_passing(self, rule: Filter) -> tuple[Mask, Codes | None]:
        """Who gave one of a filter's answers; and the codes of those that the reading does not list, if any."""
        source = self.questions[rule.question]
        if source.kind is Kind.MULTIPLE or source.is_battery:
            boxes = self.boxes(source)
            return np.asarray(boxes.to_numpy(bool)[:, boxes.columns.isin(rule.answers)].any(axis=1)), None
        chosen = coding.choices(source, self.columns(source))[0]
        answers, listed = chosen.categories.tolist(), {*source.options, *source.non_answers, WRITE_IN}
        passing, unlisted = np.array([[a in rule.answers for a in answers], [a not in listed for a in answers]], bool)
        others = np.where(look_up(unlisted, chosen.codes, False), chosen.codes, -1) if unlisted.any() else None
        return look_up(passing, chosen.codes, False), others

    def status(self, question: Question) -> Codes:
        """Each respondent's Status. Whoever answered was asked, even if a filter leaked."""
        if question.name not in self._status:
            self._status[question.name] = self._find_status(question)
        return self._status[question.name]

    def _find_status(self, question: Question) -> Codes:
        given = self.given(question)
        nothing = Status.ANSWERED if _writes_no(question) else Status.NOT_ASKED
        status = look_up(np.array([Status.BLANK, nothing, Status.NON_ANSWER, Status.ANSWERED], np.int8), given, 0)
        if coded_blanks := self._coded_blanks(question):
            parts = coding.choices(question, self.columns(question))
            status[np.logical_and.reduce([part.isin(coded_blanks) | part.isna() for part in parts])] = Status.BLANK
        status[self._ticked_inapplicable(question)] = Status.NOT_ASKED
        # Some platforms write "No" in every box for those who had left.
        if (silent := (status == Status.BLANK.value) | (given == coding.NOTHING) & _writes_no(question)).any():
            status[silent & ~self.present(question)] = Status.DROPPED_OUT
        status[self.routed_past(question)] = Status.NOT_ASKED
        absent = [column.absent for column in self.columns(question) if column.absent is not None]
        if len(absent) == len(question.columns):
            status[np.logical_and.reduce(absent)] = Status.NOT_ASKED
        # A form that states who is asked leaves nothing to infer.
        if (blank := status == Status.BLANK.value).any() and self.columns(question)[0].rule is None:
            status[blank & self._never_received(question, status)] = Status.NOT_ASKED
        return status

    def _ticked_inapplicable(self, question: Question) -> Mask:
        """Who ticked only a box "Not applicable"."""
        silent = self.given(question) < coding.ANSWER
        if not (boxes := _inapplicable_boxes(question)):
            return np.zeros_like(silent)
        return silent & np.asarray(self.boxes(question)[boxes].any(axis=1))

    def _coded_blanks(self, question: Question) -> list[str]:
        """The non-answers that stand for a blank: "Skipped", or a bare code that nothing shows to be a reply."""
        if question.kind not in (Kind.SINGLE, Kind.SCALE) or (question.is_spread and not question.is_battery):
            return []

        def is_blank(code: str, column: Column) -> bool:
            is_filler = not is_non_answer(code) and code in column.labels.values() and code in self._fillers
            return is_filler or coding.is_blank_code(code, column)

        columns = self.columns(question)
        return [a for a in question.non_answers if is_unanswered(a) or any(is_blank(a, column) for column in columns)]

    @cached_property
    def _fillers(self) -> set[str]:
        """The labels that the file writes for those whom some filter stops. They mean the same in any question."""
        found = set()
        for question in self._closed:
            unknown = [answer for answer in question.non_answers if not is_non_answer(answer)]
            if unknown and question.asked_if and question.columns:
                silent, column = self.given(question) < coding.ANSWER, self.columns(question)[0]
                if (stopped := silent & ~self.passes(question.asked_if, ~silent)).any():
                    found |= {a for a in unknown if column.holds(a.__eq__)[stopped].mean() >= _MOST_FILLED}
        return self._decide("fillers", found)

    def routed_past(self, question: Question) -> Mask:
        """Who gave no answer, and was stopped by the question's filter."""
        if (key := (question.name, question.asked_if)) not in self._routed:
            self._routed[key] = self._find_routed(question)
        return self._routed[key]

    def _find_routed(self, question: Question) -> Mask:
        silent = self.given(question) < coding.ANSWER
        if not (rule := question.asked_if) or not silent.any():
            return np.zeros(len(silent), dtype=bool)
        source = self.questions[rule.question]
        reached = self.status(source) != Status.DROPPED_OUT if source.columns < question.columns else True
        stopped = silent & reached & ~self.passes(rule, ~silent)
        # A non-answer is a reply, unless the file writes it for those who were stopped, and mostly for them.
        replied, is_single = np.zeros(len(stopped), dtype=bool), question.kind in (Kind.SINGLE, Kind.SCALE)
        replies = set(question.non_answers) - self.uncounted(question) if is_single and not question.is_spread else ()
        for column in self.columns(question):
            declined = stopped & (column.holds(replies.__contains__) if replies else coding.declined(column))
            held = np.bincount(column.cells.codes[declined], minlength=len(column.cells.counts))
            least = max(_MOST_FILLED * (stopped & column.filled).sum(), MOST_SKIPPED * stopped.sum())
            if self._decide(("filled", column.number), ((held >= least) & (2 * held > column.cells.counts)).any()):
                return stopped
            replied |= declined
        return stopped & ~replied

    def bears_out_filter(self, question: Question) -> bool:
        """Whether a filter describes a base: hardly anyone replied against it, and it explains the blanks."""
        if not question.asked_if or not question.columns or self.columns(question)[0].rule is not None:
            return True
        answered = self.given(question) == coding.ANSWER
        passes = self.passes(question.asked_if, answered)
        lacking = (self.given(question) < coding.NON_ANSWER) & self.present(question) | self.routed_past(question)
        explains = self._may_be_silent(question) or (lacking & ~passes).sum() >= (lacking & passes).sum()
        return bool(explains and (answered & ~passes).sum() <= _HARDLY_ANY * answered.sum())

    def exempted(self, question: Question) -> list[str]:
        """The answers that put people outside the base, unless they plainly stand for a blank."""
        if self._ticked_inapplicable(question).any():
            return _inapplicable_boxes(question)
        columns = self.columns(question)
        given = {a for c in columns for a in (*question.non_answers, *c.non_answers) if a in c.tally}
        if question.kind is Kind.MULTIPLE and question.items:
            given.update(*map(coding.reserved_codes, columns))
        # "Does not apply" may have been offered, unless the file declares it missing.
        given -= {answer for column in columns for answer in column.missing if is_not_asked(answer)}
        unsure = sorted(answer for answer in given if not is_unanswered(answer) and question.kind is not Kind.TEXT)
        if not unsure or question.kind is Kind.NUMBER:
            return unsure
        if question.kind in (Kind.SINGLE, Kind.SCALE):
            uncounted = self.uncounted(question)
            if question.is_battery or not question.asked_if:
                return [answer for answer in unsure if answer in uncounted]
        outside = self.status(question) >= Status.BLANK.value
        if question.asked_if and self.bears_out_filter(question):
            outside &= ~self.routed_past(question)
        return [answer for answer in unsure if any((outside & column.holds(answer.__eq__)).any() for column in columns)]

    def uncounted(self, question: Question) -> frozenset[str]:
        """The answers to a single question, or a scale, that are in no base."""
        return _inapplicable(question, self.columns(question)).union(self._coded_blanks(question))

    def _replied(self, question: Question) -> Mask:
        return self.given(question) > (coding.BLANK if _writes_no(question) else coding.NOTHING)

    def _never_received(self, question: Question, status: Codes) -> Mask:
        """Who missed the whole block, ballot or wave that a question is in."""
        asked, replied = status < Status.NOT_ASKED, status < Status.BLANK
        may_be_silent = self._may_be_silent(question)
        is_sparse = self._decide(("sparse", question.name), replied.sum() < (1 - MOST_SKIPPED) * asked.sum())
        if is_sparse and not may_be_silent:
            return ~replied
        absent = np.zeros(len(status), dtype=bool)
        replies = [(place, other, self._replied(other)) for place, other in enumerate(self._neighbours(question))]
        # The widest come first, so that those who left are no evidence against those who only skipped a neighbour.
        for place, other, there in sorted(replies, key=lambda reply: -np.count_nonzero(reply[2])):
            lacking = asked & ~there & ~absent
            expected = lacking.sum() * (replied & there).sum() / max((asked & there).sum(), 1)
            # What follows from having ticked something says nothing of those who ticked nothing.
            follows = may_be_silent and other.columns > question.columns and not (there & asked & ~replied).any()
            is_block = expected >= _FEWEST_ABSENT and (lacking & replied).sum() <= _HARDLY_ANY * expected
            # Among a few groups, two lists are often left empty together by chance.
            is_chance = question.role is Role.COPIED and self._may_be_silent(other)
            if self._decide(("block", question.name, place), is_block and not (follows or is_chance)):
                absent |= lacking
        return absent

    def _may_be_silent(self, question: Question) -> bool:
        """To a tick list or an open question, silence can be a reply: unless the file has a code for saying nothing."""
        is_coded = question.holds_mentions or self._decide(
            ("coded", question.name), coding.NOTHING in self.given(question)
        )
        return question.kind in (Kind.MULTIPLE, Kind.GRID, Kind.TEXT) and not is_coded

    def _place(self, question: Question) -> int:
        return bisect_left(self._closed, question.columns, key=lambda other: other.columns)

    def beside(self, question: Question, reach: int) -> list[Question]:
        """So many closed questions on each side of one."""
        place = self._place(question)
        return [
            other for other in self._closed[max(place - reach, 0) : place + reach + 1] if other.name != question.name
        ]

    def _neighbours(self, question: Question) -> list[Question]:
        # Filtered questions hide who was there, so the last one that everybody got is a neighbour too.
        earlier = (other for other in reversed(self._closed[: self._place(question)]) if not other.asked_if)
        return [*self.beside(question, _NEIGHBOURS), *islice(earlier, 1)]


def _inapplicable(question: Question, columns: Sequence[Column]) -> frozenset[str]:
    """The answers that say that the question did not apply, under any name that the user gave them."""

    def is_inapplicable(answer: str) -> bool:
        return any(column.is_inapplicable(answer) for column in columns)

    renamed = {new for old, new in question.recode if is_inapplicable(old) and not is_stock_non_answer(new)}
    return frozenset(answer for answer in question.non_answers if is_inapplicable(answer) or answer in renamed)


def _inapplicable_boxes(question: Question) -> list[str]:
    """With a reason after it, such a box is the list's "none of these"."""
    boxes = question.items if question.kind is Kind.MULTIPLE else ()
    return [box for box in question.non_answers if box in boxes and is_not_asked(box) and is_stock_non_answer(box)]


def _writes_no(question: Question) -> bool:
    """Whether the least that a cell can hold is an unticked box, and not a way of saying "not asked"."""
    return question.kind in (Kind.MULTIPLE, Kind.GRID) and bool(question.items)
