"""Tick boxes: one column for each option of a question."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from chimap.errors import listing
from chimap.lexicon.words import fold, is_no, is_non_answer, is_not_asked, is_yes
from chimap.survey import coding
from chimap.survey.detect import cues
from chimap.survey.detect.naming import distinct
from chimap.survey.detect.runs import wording_and_items
from chimap.survey.detect.scales import order_stated
from chimap.survey.sheet import Column, Mask, look_up
from chimap.variables.question import Kind, Question


def block_of(run: Sequence[Column], kind: str, reason: str) -> Question:
    """A run of columns as one question, with an item for each."""
    wording, items = wording_and_items(run)
    items = distinct([item or f"{place}" for place, item in enumerate(items, 1)], fold)
    return Question("", tuple(column.number for column in run), kind, wording, items=tuple(items), reason=reason)


def valid_answers(column: Column) -> list[str]:
    """The answers labelled or given, less the non-answers."""
    offered = dict.fromkeys((*column.labels.values(), *column.tally))
    return [a for a in offered if not (a in column.missing or is_non_answer(a) or re.fullmatch(r"-\d+|9+[89]", a))]


def was_shown(column: Column) -> Mask:
    """The rows that are neither blank nor coded as not asked."""
    shown = np.array([bool(answer) and not is_not_asked(answer) for answer in column.answers], dtype=bool)
    return look_up(shown, column.cells.codes, False)


def is_box(column: Column) -> bool:
    """Whether a column holds one mark, and otherwise blanks or a plain no."""
    return (
        len(column.tally) < 12
        and sum(not is_no(answer) for answer in valid_answers(column)) <= 1
        and column.kind != Kind.NUMBER
    )


def _own_codes(run: Sequence[Column]) -> bool:
    """Whether columns that share all the options' labels each hold only an option of their own."""
    held = [[a for a in valid_answers(column) if a in column.tally and not is_no(a)] for column in run]
    marks = [mark for found in held for mark in found]
    return max(map(len, held)) == 1 and 2 < len(marks) == len(set(marks))


def _unticked(run: Sequence[Column]) -> list[str]:
    """What stands for no tick in boxes coded 1 and 2, or coded 0 and 1 with labels in unknown words."""
    if (
        len(run) < 3
        or all(map(is_box, run))
        or any(len(column.tally) > 12 or len(valid_answers(column)) > 2 for column in run)
    ):
        return []
    if all({"0", "1"} <= column.labels.keys() for column in run):
        zeros = sorted({column.labels["0"] for column in run})
        # One word for all, or each option's own denial.
        return zeros if len(zeros) == 1 or all(c.labels["0"].endswith(c.labels["1"]) for c in run) else []
    return ["2"] if {answer for column in run for answer in valid_answers(column)} == {"1", "2"} else []


def read_ticks(run: list[Column], sure: bool) -> Question | None:
    """The multiple question, or the single choice, that some boxes make; None if they are separate questions."""
    stated = run[0].kind == Kind.MULTIPLE
    if any(column.kind == Kind.SINGLE for column in run):
        return None
    if not stated and any(is_no(answer) for column in run for answer in column.tally):
        # Where unticked boxes say so, an empty column is an "other" that nobody filled in.
        run = [column for column in run if column.tally or column.labels]
        if len(run) < 2:
            return None
    base = block_of(run, Kind.MULTIPLE, run[0].reason or f"{len(run)} tick boxes, one column each")
    unticked = _unticked(run)
    marks = [
        max(
            (a for a in valid_answers(column) if not is_no(a) and a not in unticked),
            key=column.tally.__getitem__,
            default="",
        )
        for column in run
    ]
    if not stated and not any(column.tally for column in run):
        return None
    named = [mark for mark in marks if mark and not is_yes(mark) and not mark.isdecimal()]
    if len(set(named)) > 1 and len(set(named)) == len(named) and not all(column.item for column in run):
        # The cells name their options better than the headers do.
        marks = [mark or _silent_mark(column) for mark, column in zip(marks, run, strict=True)]
        items = [mark or item for mark, item in zip(marks, base.items, strict=True)]
        base = replace(base, items=tuple(distinct(items, fold)))
    codes = sorted({a for column in run for a in column.tally if re.fullmatch("9+[89]", a) and len(column.tally) > 1})
    base = replace(
        base,
        options=base.items,
        non_answers=tuple(i for i in base.items if is_non_answer(i) or re.fullmatch("9+[89]", i)),
    )
    base = replace(base, recode=tuple((code, "Don't know") for code in codes))
    if unticked:
        base = replace(base, recode=(*base.recode, *((label, "No") for label in unticked)))
        base = replace(base, doubt=f"Read as not ticked: {listing(unticked, 3)}.")
    if stated:
        offered = [option for option in run[0].order if option in base.items]
        base = replace(base, options=tuple(dict.fromkeys((*offered, *base.items))))
        return base if any(column.tally for column in run) else replace(base, kind=Kind.IGNORED, reason="empty")
    ticks = coding.ticks(base, run).to_numpy()
    per_row = ticks.sum(axis=1)
    invited = any(cues.says(cues.MULTIPLE, column) for column in run)
    if ticks.all() or not ticks.any() or not (sure or invited or _belong_together(run, base)):
        return None
    # Were boxes ticked freely, this many respondents would have ticked two.
    shares = ticks[per_row > 0].mean(axis=0)
    if per_row.max() == 1 and not invited and np.count_nonzero(per_row) * (1 - shares @ shares) >= 5:
        order = order_stated(base.valid_options)
        kind, reason = Kind.SCALE if order.is_scale else Kind.SINGLE, "one column per option, and nobody ticked two"
        non_answers = tuple(option for option in base.options if option not in order.options)
        return replace(base, kind=kind, options=order.options + non_answers, non_answers=non_answers, reason=reason)
    return base


def _silent_mark(column: Column) -> str:
    """The mark in a box such as "Don't know", which is a non-answer itself."""
    return column.labels.get("1") or min((a for a in column.tally if not is_no(a)), key=is_not_asked, default="")


def _belong_together(run: list[Column], base: Question) -> bool:
    """Whether yes/no columns with like names are one list, and not separate questions."""
    if not base.recode and not any(is_no(answer) for column in run for answer in column.tally):
        return True
    if len(base.wording) < 15 and all(is_no(c.labels.get("2", "")) and not c.header[-1:].isdigit() for c in run):
        return False  # answered one by one, with nothing but the start of a name in common
    filled = np.array([was_shown(column) for column in run if column.tally])
    same_people = filled.all(axis=0).sum() >= 0.75 * filled.any(axis=0).sum()
    # A list may show each person only the options that they ticked in an earlier one.
    carried = len(run) > 3 and len(base.wording) > 15 and all("0" in column.labels for column in run)
    sentences = sum(item.endswith("?") or len(item.split()) > 8 for item in base.items)
    own_questions = sentences > len(run) / 2 and len(base.wording) < 15
    return bool(same_people or carried) and not own_questions and (len(run) > 2 or len(base.wording) > 15)


def are_boxes(run: Sequence[Column]) -> bool:
    """Whether each column of a run can only be ticked or not."""
    return all(map(is_box, run)) or bool(_unticked(run)) or _own_codes(run)
