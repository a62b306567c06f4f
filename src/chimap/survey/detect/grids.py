"""Tick boxes of objects by attributes: one list for each brand, one for each attribute, or one long list of both."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from chimap.lexicon import fold, is_non_answer, is_none_of_these
from chimap.survey.detect.runs import common_start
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
        joined.append(_with_objects_as_items(grid, others) if grid else questions[start])
        start += len(lists) if grid else 1
    return joined


def _like_lists(questions: Sequence[Question], columns: Sequence[Column]) -> Iterator[Question]:
    """The leading tick lists that have as many boxes, and the same number in the questionnaire."""

    def shape(question: Question) -> tuple[int, str]:
        header = columns[question.columns[0] - 1].header
        return len(question.columns), re.split(r"(?<=\d)\D|[\W_]", header.lstrip("0123456789_"))[0]

    for question in questions:
        is_boxes = question.kind is Kind.MULTIPLE and question.items and all(question.items)
        if not is_boxes or shape(question) != shape(questions[0]):
            return
        yield question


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
            return Question(
                "",
                tuple(column.number for column in columns),
                Kind.GRID,
                max(wording, _parted([part.wording for part in lists])[0], key=len),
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

    if likeness(grid.items) >= likeness(grid.options):
        return grid
    turned = tuple(number for start in range(len(grid.options)) for number in grid.columns[start :: len(grid.options)])
    return replace(grid, columns=turned, items=grid.options, options=grid.items)
