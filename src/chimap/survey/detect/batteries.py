"""Several items rated on one scale."""

from collections.abc import Sequence
from dataclasses import replace

from chimap.lexicon import fold
from chimap.lexicon.unique import distinct
from chimap.survey.detect.boxes import are_boxes, real_answers
from chimap.survey.detect.columns import pooled, read_values
from chimap.survey.detect.rules import Proposal, Strength
from chimap.survey.detect.runs import Run, is_wording
from chimap.survey.sheet import Column, Platform
from chimap.variables import Kind, Question

# How many answers a grid may have beyond those of its fullest item: if the file marks it as one question, and if not.
SPARE_STEPS_IF_SURE = 3
SPARE_STEPS = 1


def steps_of(column: Column, alone: Question) -> frozenset[str]:
    """The steps that a column's labels state. A stray code, or a label that is off the scale, is none."""
    off_scale = set(alone.non_answers)
    return frozenset(fold(label) for label in real_answers(column, column.labels.values()) if label not in off_scale)


def rated_items(run: Run) -> Proposal | None:
    used = run.used
    alone = [run.readings[column.number] for column in used]
    is_other_kind = any(c.kind is Kind.NUMBER or (c.kind is Kind.MULTIPLE and c.item) for c in used)
    if len(used) < 2 or run.has_lists or are_boxes(run.columns) or is_other_kind:
        return None
    if len({bool(column.labels) for column in used}) > 1 or len(stated := set(map(steps_of, used, alone))) > 1:
        return None
    # The bare 2 of a scale is the 4 of its reversed copy.
    orders = {tuple(label for label in column.labels.values() if fold(label) in min(stated)) for column in used}
    if len({tuple(map(fold, order)) for order in orders}) > 1 and any(map(str.isdecimal, alone[0].valid_options)):
        return None
    spare = SPARE_STEPS_IF_SURE if run.sure else SPARE_STEPS
    if not any(stated) and len(pooled(used)) > max(len(column.tally) for column in used) + spare:
        return None
    if _has_a_flag(used):
        return None
    base = run.question(Kind.SCALE, "")
    if not run.sure and not _look_alike(run, base, alone):
        return None
    question = read_values(base, used, run.sheet)
    if question.kind is not Kind.SCALE:
        return None
    question = with_items_apart(question, run.columns)
    return Proposal(replace(question, reason=f"{question.reason}, for {len(run)} items"), Strength.LIKELY)


def _has_a_flag(columns: Sequence[Column]) -> bool:
    """Whether a column of 0 and 1 stands among ratings that start at 1. Its 0 would become their lowest step."""
    with_zero = [column for column in columns if "0" in column.tally]
    return 0 < 2 * len(with_zero) < len(columns) and all(column.tally.keys() <= {"0", "1"} for column in with_zero)


def _look_alike(run: Run, base: Question, alone: list[Question]) -> bool:
    """Whether columns that only their names or wording tie together may be one grid."""
    is_labelled, kinds = bool(run.used[0].labels), {question.kind for question in alone}
    # Items put to different people have filters of their own.
    if len(run.by_audience()) > 1 or (run.sheet.platform is Platform.KOBO and not is_labelled):
        return False
    # Q2a and Q2b, each with its own wording, are not made ratings by their names.
    are_codes = kinds == {Kind.SINGLE} and not any(question.alternative is Kind.NUMBER for question in alone)
    coded_apart = are_codes and not is_labelled and all(column.wording for column in run.used)
    return not (coded_apart and not is_wording(base.wording)) and (len(run) > 2 or kinds == {Kind.SCALE})


def with_items_apart(question: Question, columns: Sequence[Column]) -> Question:
    """Items 1 to 5, each rated from 1 to 5, go by their headers. They would pass for a box for each step."""
    if (
        question.kind is Kind.SCALE
        and question.is_spread
        and any(len(c.tally.keys() & question.items) > 2 for c in columns)
    ):
        return replace(question, items=tuple(distinct([column.header for column in columns], fold)))
    return question
