"""The kind of one column, or of a grid whose columns share their answers."""

from collections.abc import Sequence
from dataclasses import replace

from chimap.errors import listing
from chimap.lexicon import is_box_mark, is_yes
from chimap.survey.detect.choices import read_choices
from chimap.survey.detect.grids import ESCAPE
from chimap.survey.detect.joined import joined_options, labelled_combinations, stated_list
from chimap.survey.detect.labelled import read_labelled
from chimap.survey.detect.numeric import unlabelled_numbers
from chimap.survey.detect.profile import Profile, pooled
from chimap.survey.detect.rules import resolve
from chimap.survey.detect.typed import numbered_text, stated_text, varied_text
from chimap.survey.sheet import Column, Sheet
from chimap.tables.limits import FEWEST_NAMED
from chimap.text import is_non_answer as is_typed_non_answer
from chimap.variables.question import Kind, Question

__all__ = ["pooled", "read_column", "read_values"]

MOST_BLANK = 0.05
"""A column with one answer and more blanks than this is a tick box, not a constant."""
FEWEST_YESES = 30
"""If so many said yes and nobody said no, the blanks are the noes."""


def read_column(column: Column, sheet: Sheet) -> Question:
    """A column's reading, were it a question by itself."""
    wording = f"{column.title} - {column.item}" if column.item else column.title
    base = Question("", (column.number,), Kind.IGNORED, wording, role=column.role, reason=column.reason)
    if column.kind is Kind.IGNORED:
        return replace(base, doubt=column.doubt, alternative=Kind.TEXT) if column.doubt else base
    tally = column.tally
    if not tally:
        return replace(base, reason="empty")
    if len(tally) == 1 and tally.total() >= max(3, (1 - MOST_BLANK) * len(sheet)):
        return replace(base, reason=f"the same for everyone: {listing(tally)}")
    if len(tally) == 1:
        [(mark, count)] = tally.items()
        is_only_label = list(column.labels.values()) == [mark]
        if is_only_label and (column.non_answers or is_typed_non_answer(mark)):
            return replace(base, reason=ESCAPE)
        is_only_yes = is_yes(mark) and (is_box_mark(mark) or count >= FEWEST_YESES)
        is_only_one = mark == "1" and count >= FEWEST_NAMED and column.kind is not Kind.NUMBER
        if is_only_label or is_only_yes or is_only_one:
            # As a single choice, it would be given by 100%.
            box = (column.item or column.title,)
            return replace(base, kind=Kind.MULTIPLE, items=box, options=box, reason="a tick box by itself")
    question = read_values(base, [column], sheet)
    question = replace(question, doubt=column.doubt, alternative=None) if column.doubt else question
    return replace(question, reason=column.reason) if column.reason else question


def read_values(base: Question, columns: Sequence[Column], sheet: Sheet) -> Question:
    """The kind, options and non-answers of columns that hold the same sort of answer."""
    profile = Profile(base, columns, sheet)
    if profile.is_labelled:
        return resolve([stated_list, labelled_combinations, numbered_text], profile) or read_labelled(profile)
    rules = (stated_list, stated_text, joined_options, unlabelled_numbers, varied_text)
    return resolve(rules, profile) or read_choices(profile)
