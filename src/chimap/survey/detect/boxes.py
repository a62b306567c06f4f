"""Tick boxes: one column for each option of a question."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from chimap.errors import listing
from chimap.lexicon import fold, is_denial, is_no, is_non_answer, is_not_asked, is_reserved_code, is_yes
from chimap.lexicon.unique import distinct
from chimap.survey import coding
from chimap.survey.detect import cues
from chimap.survey.detect.rules import Proposal, Strength
from chimap.survey.detect.runs import Run, are_numbered, common_start, is_wording
from chimap.survey.detect.scales import order_stated
from chimap.survey.sheet import Column
from chimap.variables import Kind, Question

# Boxes are one single choice if nobody ticked two, where this many would have by chance.
FEWEST_CHANCE_DOUBLES = 5
# Nor are they, if more than this share said no to them all: a single choice would leave those out of its base.
MOST_UNTICKED = 0.2
# An item of more words than this is a question of its own, unless some wording leads up to it.
MOST_WORDS_IN_AN_OPTION = 8
# More than this share have a bare 99 in a box because they passed it by, and not because they do not know.
MOST_UNSURE = 0.15


def real_answers(column: Column, among: Iterable[str] | None = None) -> Iterator[str]:
    """The answers labelled or given, or those `among` some, less the non-answers."""
    answers = chain(column.labels.values(), (a for a in column.tally if a not in column.labels.values()))
    return (answer for answer in (answers if among is None else among) if not coding.says_nothing(answer, column))


def _marks(column: Column, most: int, given: bool = False) -> list[str]:
    """Up to `most` + 1 of the answers that are no plain no."""
    answers = real_answers(column, column.tally if given else None)
    return list(islice((answer for answer in answers if not is_no(answer)), most + 1))


def is_box(column: Column) -> bool:
    """Whether a column holds one mark, and otherwise blanks or a plain no."""
    marks = _marks(column, 1)
    # Where only the non-answers have labels, the one year or amount that somebody gave is no tick.
    is_value = bool(column.labels) and any(m.isdecimal() and m != "1" and m not in column.labels for m in marks)
    return column.kind is not Kind.NUMBER and len(marks) <= 1 and not is_value


def is_coded_yes_no(column: Column) -> bool:
    """Whether "no" is coded 2, as in a question of its own."""
    return is_no(column.labels.get("2", ""))


def are_boxes(columns: Sequence[Column]) -> bool:
    """Whether each of some columns can only be ticked or not."""
    if all(map(is_box, columns)) or _unticked(columns):
        return True
    # Columns that share all the options' labels may each hold only an option of their own.
    held = [_marks(column, 1, given=True) for column in columns]
    marks = list(chain(*held))
    are_all = len(marks) > 1 and all(set(column.labels.values()) == set(marks) for column in columns)
    return max(map(len, held)) == 1 and len(marks) == len(set(marks)) and (len(marks) > 2 or are_all)


def _unticked(columns: Sequence[Column]) -> list[str]:
    """What stands for no tick in boxes coded 1 and 2, or coded 0 and 1 with labels in unknown words."""
    if filler := _shared_filler(columns):
        return [filler]
    answers = [list(islice(real_answers(column), 3)) for column in columns]
    if len(columns) < 3 or max(map(len, answers)) > 2 or all(map(is_box, columns)):
        return []
    pairs = ({column.labels.get("0", ""), column.labels.get("1", "")} for column in columns)
    if all("" not in pair and pair.issuperset(held) for pair, held in zip(pairs, answers, strict=True)):
        zeros = sorted({column.labels["0"] for column in columns})
        # One denial for all, or each option's own. Beside "Men", "Women" is no tick: its share would go unnamed.
        are_denied = all(_denies(fold(c.labels["0"]), fold(c.labels["1"])) for c in columns)
        return zeros if are_denied or (len(zeros) == 1 and is_denial(zeros[0])) else []
    # Where nobody has more than two, 1 and 2 are a first and a second choice.
    filled = np.array([column.filled for column in columns])
    return ["2"] if set(chain(*answers)) == {"1", "2"} and filled.sum(axis=0).max() > 2 else []


def _denies(zero: str, one: str) -> bool:
    """As "No car" does "Car". "Dislike" is an answer of its own, whose share would go unnamed."""
    return bool(re.search(rf"(?<![a-z]){re.escape(one)}", zero))


def _shared_filler(columns: Sequence[Column]) -> str:
    """Where each column holds an option of its own or else one code that all share, that code is no tick."""
    if len(columns) < 3 or any(len(column.tally) != 2 or not column.labels for column in columns):
        return ""
    shared = set.intersection(*(set(column.tally) for column in columns))
    are_own = len({answer for column in columns for answer in column.tally}) == len(columns) + 1
    return min(shared) if shared and are_own and not all(map(is_box, columns)) else ""


def joined_beside_boxes(run: Run) -> Proposal | None:
    """A column of all the ticks joined, then a box for each, as KoBoToolbox writes them."""
    joined, *boxes = run.columns
    if joined.kind is not Kind.MULTIPLE or joined.item or not all(column.item for column in boxes):
        return None
    question = _stated(replace(run, columns=boxes))
    ticked = coding.given(question, boxes) > coding.NOTHING
    if question.kind is Kind.MULTIPLE and (odd := np.count_nonzero(joined.filled != ticked)):
        doubt = f"The joined column and the tick boxes disagree in {odd} row(s); the boxes are used."
        question = replace(question, doubt=doubt)
    question = replace(question, columns=(joined.number, *question.columns), items=("", *question.items))
    return Proposal(question, Strength.STATED)


def tick_boxes(run: Run) -> Proposal | None:
    """The multiple question, or the single choice, that some boxes make."""
    if (run.sheet.marks_lists and not run.sure) or any(column.kind is Kind.SINGLE for column in run.columns):
        return None
    # Yes/no questions beside a list are coded otherwise than its boxes.
    is_mixed = len({is_coded_yes_no(column) for column in run.columns if len(column.labels) > 1}) > 1
    if not are_boxes(run.columns) or (is_mixed and not run.sure):
        return None
    if run.columns[0].kind is Kind.MULTIPLE:
        return Proposal(_stated(run), Strength.STATED)
    if run.has_plain_no:
        # Where unticked boxes say so, an empty column is an "other" that nobody filled in.
        run = replace(run, columns=[column for column in run.columns if column.tally or column.labels])
    if len(run) < 2 or not run.used:
        return None
    question, is_invited = _as_list(run), run.says(cues.MULTIPLE)
    ticks = coding.ticks(question, run.columns).to_numpy()
    if (
        ticks.all()
        or not ticks.any()
        or not question.valid_options
        or not (run.sure or is_invited or _belong_together(run, question))
    ):
        return None
    per_row = ticks.sum(axis=1)
    shares = ticks[per_row > 0].mean(axis=0)
    doubles_by_chance = np.count_nonzero(per_row) * (1 - shares @ shares)
    unticked = coding.given(question, run.columns)[per_row == 0]
    said_no = np.count_nonzero(unticked == coding.NOTHING)
    # A single choice would have no row for a "don't know" that is written in every box.
    is_exhaustive = (
        said_no <= MOST_UNTICKED * (said_no + np.count_nonzero(per_row)) and coding.NON_ANSWER not in unticked
    )
    order = order_stated(question.valid_options) if per_row.max() == 1 and is_exhaustive and not is_invited else None
    if order and (order.is_scale or doubles_by_chance >= FEWEST_CHANCE_DOUBLES):
        non_answers = tuple(option for option in question.options if option not in order.options)
        kind, reason = Kind.SCALE if order.is_scale else Kind.SINGLE, "one column per option, and nobody ticked two"
        options = order.options + non_answers
        question = replace(question, kind=kind, options=options, non_answers=non_answers, reason=reason)
    return Proposal(question, Strength.SURE)


def _stated(run: Run) -> Question:
    question = _as_list(run)
    offered = [option for option in run.columns[0].order if option in question.items]
    question = replace(question, options=tuple(dict.fromkeys((*offered, *question.items))))
    return question if run.used else replace(question, kind=Kind.IGNORED, reason="empty")


def _as_list(run: Run) -> Question:
    columns, unticked = run.columns, _unticked(run.columns)
    question = run.question(Kind.MULTIPLE, columns[0].reason or f"{len(run)} tick boxes, one column each")
    marks = [
        max((a for a in real_answers(c) if not is_no(a) and a not in unticked), key=c.tally.__getitem__, default="")
        for c in columns
    ]
    named, items = [mark for mark in marks if mark and not is_yes(mark) and not mark.isdecimal()], question.items
    if 1 < len(set(named)) == len(named) and not all(column.item for column in columns):
        # The cells name their options better than the headers do.
        found = (mark or _silent_mark(column) or item for mark, column, item in zip(marks, columns, items, strict=True))
        items = tuple(distinct(list(found), fold))
        if are_numbered(question.items) and (subject := common_start(question.items).rstrip(" _0123456789")):
            question = replace(question, wording=f"{question.wording} - {subject}".removeprefix(" - "))
    reserved = ((a, c) for c in columns for a in coding.reserved_codes(c))
    rare = ((a, c) for a, c in reserved if c.usual[a] <= MOST_UNSURE * c.usual.total())
    codes = sorted({answer for answer, column in rare if not coding.is_blank_code(answer, column)})
    return replace(
        question,
        items=items,
        options=items,
        non_answers=tuple(item for item in items if is_non_answer(item) or is_reserved_code(item)),
        recode=(*((code, "Don't know") for code in codes), *((label, "No") for label in unticked)),
        doubt=f"Read as not ticked: {listing(unticked, 3)}." if unticked else None,
    )


def _silent_mark(column: Column) -> str:
    """The mark in a box such as "Don't know", which is a non-answer itself."""
    return column.labels.get("1") or min((a for a in column.tally if not is_no(a)), key=is_not_asked, default="")


def _belong_together(run: Run, question: Question) -> bool:
    """Whether yes/no columns with like names are one list, and not separate questions."""
    same_people = len(run.by_audience()) == 1
    if not question.recode and not run.has_plain_no:
        # Columns that each have their own "don't know", from different people, are the questions of a split ballot.
        return same_people or not all(coding.declined(column).any() for column in run.used)
    if is_wording(question.wording):
        # A list may show each person only the options that they ticked in an earlier one.
        return same_people or (len(run) > 3 and all("0" in column.labels for column in run.columns))
    one_by_one = all(is_coded_yes_no(column) and not column.header[-1:].isdigit() for column in run.columns)
    sentences = sum(item.endswith("?") or len(item.split()) > MOST_WORDS_IN_AN_OPTION for item in question.items)
    return same_people and not one_by_one and 2 * sentences <= len(run) and len(run) > 2
