"""Tick boxes of objects by attributes: one list for each brand, one for each attribute, or one long list of both."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from chimap.lexicon import fold, is_non_answer, is_none_of_these
from chimap.survey.detect.runs import common_start, is_wording
from chimap.survey.sheet import Column
from chimap.variables import Kind, Question

# Fewer lists than this are more often separate questions, such as which brands one knows, has tried and would buy.
FEWEST_LISTS = 4
_EDGE = " -–|:/.,_[]()?"


def join_grids(questions: Sequence[Question], columns: Sequence[Column]) -> list[Question]:
    """The questions, with each block of tick lists that repeat one another as one grid."""
    joined, start = [], 0
    while start < len(questions):
        lists = list(_like_lists(questions[start:], columns))
        grid = _grid(lists, [columns[number - 1] for part in lists for number in part.columns]) if lists else None
        others = [question for question in questions if question not in lists] if grid else []
        joined.append(_unless_escapes(_with_objects_as_items(grid, others) if grid else questions[start]))
        start += len(lists) if grid else 1
    return joined


def _unless_escapes(question: Question) -> Question:
    """Set aside the "None" and "Don't know" boxes beside a number: whoever gave the number is in none of them."""
    is_boxes = question.is_spread and question.non_answers
    sides = (question.options, question.items) if is_boxes else ()
    if any(all(is_non_answer(name) or is_none_of_these(name) for name in side) for side in sides):
        return replace(question, kind=Kind.IGNORED, reason="only the boxes for giving no answer to another question")
    return question


def _like_lists(questions: Sequence[Question], columns: Sequence[Column]) -> Iterator[Question]:
    """The leading tick lists that have as many boxes, and the same number in the questionnaire."""
    for question in questions:
        is_boxes = question.kind is Kind.MULTIPLE and question.items and all(question.items)
        is_alike = _number(columns[question.columns[0] - 1]) == _number(columns[questions[0].columns[0] - 1])
        if not (is_boxes and is_alike and len(question.columns) == len(questions[0].columns)):
            return
        yield question


def _number(column: Column) -> str:
    """ "Q5" for "Q5_7_1" and "Q5b1". A loop's number comes before it."""
    return re.split(r"(?<=\d)\D|[\W_]", column.header.lstrip("0123456789_"))[0]


def _grid(lists: Sequence[Question], columns: Sequence[Column]) -> Question | None:
    """Cut the boxes into stretches that each say one thing throughout, and the same things in turn."""
    texts = [item for question in lists for item in question.items]
    lengths = [len(lists[0].items)] if len(lists) > 1 else range(3, len(texts) // FEWEST_LISTS + 1)
    for length in (length for length in lengths if length > 2 and not len(texts) % length):
        parts = [_parted(texts[start : start + length]) for start in range(0, len(texts), length)]
        inner = parts[0][1]
        if len(parts) < FEWEST_LISTS or any(list(map(fold, rest)) != list(map(fold, inner)) for _, rest in parts):
            continue
        shared = [text for text, _ in parts]
        wording, outer = _parted(shared if len(set(shared)) == len(parts) else [part.wording for part in lists])
        if all(len(set(map(fold, side)) - {""}) == len(side) for side in (inner, outer)) and len(outer) == len(parts):
            stem = common_start([f"{part.wording}:" for part in lists]).rpartition(":")[0]
            return Question(
                _number(columns[0]) if " " not in columns[0].header else "",
                tuple(column.number for column in columns),
                Kind.GRID,
                max(wording, stem, _parted([part.wording for part in lists])[0], key=len),
                options=tuple(inner),
                non_answers=tuple(name for name in (*outer, *inner) if is_non_answer(name) or is_none_of_these(name)),
                items=tuple(outer),
                recode=tuple(dict.fromkeys(pair for part in lists for pair in part.recode)),
                reason=f"{len(outer)} lists of the same {len(inner)} tick boxes",
            )
    return None


def _parted(texts: Sequence[str]) -> tuple[str, list[str]]:
    """What some texts share before and after punctuation, and what is left of each."""
    if len(texts) == 1:
        return texts[0], [""]
    start = re.sub(
        r"(?s)(?:(?<=[:\]\[._|?])|(?<= [-–])|^)(?:(?![:\]\[._|?]| [-–] ).)*$", "", common_start(texts), count=1
    )
    end = common_start([text[len(start) :][::-1] for text in texts])[::-1]
    end = found[0] if (found := re.search(r"(?s)(?: [-–|] |[:\]\[_]| \().*", end)) else ""
    rests = [text[len(start) : len(text) - len(end)].strip(_EDGE.replace("()", "")) for text in texts]
    return f"{start.strip(_EDGE)} {end.strip(_EDGE)}".strip(), rests


def _with_objects_as_items(grid: Question, others: Sequence[Question]) -> Question:
    """Brands come up in other questions too; failing that, there are fewer of them than attributes."""
    elsewhere = {fold(name) for question in others for name in (*question.options, *question.items)}

    def likeness(names: Sequence[str]) -> tuple[bool, int]:
        return 2 * sum(fold(name) in elsewhere for name in names) > len(names), -len(names)

    if likeness(grid.items) < likeness(grid.options):
        width = len(grid.options)
        turned = tuple(number for start in range(width) for number in grid.columns[start::width])
        grid = replace(grid, columns=turned, items=grid.options, options=grid.items)
    return grid if is_wording(grid.wording) else replace(grid, wording=f"Image of {grid.items[0]} and the others")
