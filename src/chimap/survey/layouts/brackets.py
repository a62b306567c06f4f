"""Headers that hold more than one pair of brackets: in an item, after it, or as a tag before all else."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import replace

from chimap.survey.sheet import Column, Sheet

_TWO_PAIRS = re.compile(r"\[([^\[\]]+)\] ?\[([^\[\]]+)\]")
_TAGGED = re.compile(r"\[\w+\] (?:\[(\w+)(?:\.([^\[\]]+))?\] ?)?(.*)", re.DOTALL)


def without_tags(sheet: Sheet) -> Sheet:
    """Where a few tags open every header, as in "[question] [name.item] wording", take out its parts."""
    tags = {column.title.partition("]")[0] for column in sheet.columns}
    parsed = [found for column in sheet.columns if (found := _TAGGED.fullmatch(column.title))]
    if len(parsed) < len(sheet.columns) or 2 * len(tags) > len(parsed):
        return sheet
    return sheet.changing(
        replace(column, wording=wording or name, item=item, group=name if item else "", sure=bool(item))
        for column, (name, item, wording) in zip(sheet.columns, (found.groups("") for found in parsed), strict=True)
    )


def _stem(title: str) -> str | None:
    """What comes before the brackets that end a title."""
    depth = 0
    for place in range(len(title) - 1, -1, -1) if title.endswith("]") else ():
        depth += {"]": 1, "[": -1}.get(title[place], 0)
        if not depth and not title[:place].endswith("]"):
            return title[:place]
    return None


def _marked(run: list[Column], stem: str) -> Iterator[Column]:
    tails = [column.title.removeprefix(stem) for column in run]
    pairs = [found for tail in tails if (found := _TWO_PAIRS.fullmatch(tail))]
    group = f"column {run[0].number}"
    if len(pairs) == len(run):
        # Each item is rated on several scales: one grid for each.
        for column, (item, scale) in zip(run, (pair.groups() for pair in pairs), strict=True):
            yield replace(column, wording=f"{stem.strip()} ({scale})", item=item, group=f"{group} {scale}", sure=True)
    elif any("[" in tail[1:] or "]" in tail[:-1] for tail in tails):
        for column, tail in zip(run, tails, strict=True):
            yield replace(column, wording=stem.strip(), item=tail[1:-1].strip(), group=group, sure=True)


def mark_items(sheet: Sheet) -> Sheet:
    """State the question and item of such columns. One plain pair of brackets needs no help."""
    free = [column for column in sheet.columns if not (column.role or column.group)]
    stems = {column.number: _stem(column.title) for column in free}
    # An item's own bracket may have no partner. Its neighbour then shows where the question ends.
    for neighbour, column in (*itertools.pairwise(free), *itertools.pairwise(free[::-1])):
        stem, title = stems[neighbour.number], column.title
        if (
            stem is not None
            and title.count("[") != title.count("]")
            and title.startswith(f"{stem}[")
            and title[-1] == "]"
        ):
            stems[column.number] = stem
    runs = ((stem, list(run)) for stem, run in itertools.groupby(free, lambda column: stems[column.number]))
    return sheet.changing(c for stem, run in runs if stem is not None and len(run) > 1 for c in _marked(run, stem))
