"""Questions that fill several columns: each run of neighbours is put to the rules, and left apart if none fits."""

import itertools
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

import numpy as np

from chimap.lexicon import fold, is_no
from chimap.survey.detect.batteries import rated_items, steps_of
from chimap.survey.detect.boxes import is_box, is_coded_yes_no, joined_beside_boxes, real_answers, tick_boxes
from chimap.survey.detect.lists import labelled_wording, mentions, ranks_by_thing, small_numbers
from chimap.survey.detect.rules import resolve
from chimap.survey.detect.runs import KEYS, SURE_KEYS, Run, are_numbered, runs
from chimap.survey.sheet import Column, Hint, Platform, Sheet
from chimap.variables import Kind, Question, Role

_RULES = (joined_beside_boxes, tick_boxes, ranks_by_thing, mentions, rated_items)
_APART = (Role.OTHER_SPECIFY, Role.PARADATA)


def find_blocks(sheet: Sheet, alone: Sequence[Question]) -> list[Question]:
    """The questions of several columns, given how each column reads alone."""
    readings = {question.columns[0]: question for question in alone}
    free = [c for c in sheet.columns if c.kind is not Kind.IGNORED and c.role not in _APART]
    typed = [column for column in free if readings[column.number].kind is Kind.TEXT or not column.tally]
    write_ins = {column.number for box, column in itertools.pairwise(sheet.columns) if _is_write_in(column, box)}
    # An "other" box may sit among the tick boxes, and must not part them.
    closed = [
        column
        for column in free
        if column.kind is Kind.MULTIPLE
        or (
            column.kind is not Hint.OPEN
            and (readings[column.number].kind is not Kind.TEXT or _names_itself(column))
            and column.number not in write_ins
        )
    ]
    blocks: list[Question] = []
    taken: set[int] = set()
    for key in (*KEYS, _likert_row(alone)) if sheet.platform is Platform.MICROSOFT_FORMS else KEYS:
        for candidates, read in ((closed, _closed_blocks), (typed, _open_boxes)):
            for columns in runs(candidates, key, taken):
                blocks += read(Run(columns, readings, sheet, key in SURE_KEYS))
            taken.update(number for block in blocks for number in block.columns)
    # Mentions and ranks show themselves, whatever their columns are called.
    for key, rule in ((labelled_wording, mentions), (small_numbers, ranks_by_thing)):
        found = (rule(Run(columns, readings, sheet, False)) for columns in runs(closed, key, taken))
        blocks += [replace(each.question, wording=each.question.wording or "Ranking") for each in found if each]
        taken.update(number for block in blocks for number in block.columns)
    return blocks


def _likert_row(alone: Sequence[Question]) -> Callable[[Column], str | None]:
    """A key shared by statements on one scale. Microsoft Forms exports a grid's rows without their question."""
    steps = {question.columns[0]: frozenset(map(fold, question.valid_options)) for question in alone}
    scales = sorted((steps[q.columns[0]] for q in alone if q.kind is Kind.SCALE), key=len, reverse=True)

    def key(column: Column) -> str | None:
        held = steps[column.number]
        return next(
            (str(n) for n, scale in enumerate(scales) if held and held <= scale and "?" not in column.title), None
        )

    return key


def _names_itself(column: Column) -> bool:
    """A box that one person ticked is no open question."""
    return len(column.tally) == 1 and (column.item or column.title).endswith(next(iter(column.tally)))


def _is_write_in(column: Column, box: Column) -> bool:
    """Whether a column holds words, and is named after the labelled box before it, as "q9_8_text" is."""
    is_named = column.header.startswith(f"{box.header}_") and bool(box.labels) and not column.labels
    return is_named and is_box(box) and not np.isfinite(column.numbers).all()


def _open_boxes(run: Run) -> list[Question]:
    """Several boxes of one open question: they differ by a number at most."""
    columns, question = run.columns, run.question(Kind.TEXT, f"{len(run)} boxes of one open question")
    alone = [run.readings[column.number] for column in run.used]
    question = replace(
        question,
        non_answers=tuple(dict.fromkeys(answer for box in alone for answer in box.non_answers)),
        recode=tuple(dict.fromkeys(pair for box in alone for pair in box.recode)),
    )
    together = columns[-1].number - columns[0].number == len(run) - 1
    return [question] if are_numbered(question.items) and together and len(run.used) > 1 else []


def _closed_blocks(run: Run) -> list[Question]:
    """The run as one question or, failing that, each stretch of like columns in it."""
    if found := resolve(_RULES, run):
        return [found]
    parts = [replace(run, columns=list(part)) for _, part in itertools.groupby(run.columns, lambda c: _shape(c, run))]
    stretches = (
        stretch
        for part in parts
        # Boxes may each be shown to different people, and later mentions come from fewer and fewer.
        for stretch in ([part] if is_box(part.columns[0]) or mentions(part) else part.by_audience())
    )
    return list(filter(None, (resolve(_RULES, stretch) for stretch in stretches if 1 < len(stretch) < len(run))))


def _shape(column: Column, run: Run) -> Hashable:
    reading = run.readings[column.number]
    if is_box(column):
        return is_coded_yes_no(column), any(map(is_no, real_answers(column)))
    return steps_of(column, reading) or reading.kind
