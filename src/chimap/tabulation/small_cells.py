"""Which figures are withheld: those of a handful of people, and those from which theirs would follow by subtraction."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from chimap.algebra.arrays import Booleans, Floats
from chimap.tabulation.census import Population, count
from chimap.tabulation.disclosure import FEWEST_NAMED
from chimap.tabulation.measures import Answer, Score, none_given
from chimap.variables import WRITE_IN, Key

_TRIED_FIRST, _LONE = 32, 2
_MOST_POOLED, _MANY_TABLES = 15, 0.25


@dataclass(frozen=True, eq=False)
class Partition:
    """The places of groups that exclude each other, smallest first; and who is in a group that is not listed."""

    places: list[int]
    unlisted: Answer


class Nest(NamedTuple):
    """Groups that exclude each other, smallest first, within a group of another question, as towns lie in a region.

    `has_known_rest` if some others of that group gave another answer, and did not merely skip the question.
    """

    places: list[int]
    total: int
    has_known_rest: bool


class Sum(NamedTuple):
    """For each row of a table, the people of whom some groups are part, and whether their rest could be known.

    `total` is their column, unless they are everyone.
    """

    places: list[int]
    people: Floats
    has_known_rest: Booleans | bool
    total: int | None = None


def withheld(counts: Floats, sums: Sequence[Sum]) -> Booleans:
    """The cells to withhold, from the people in each (n_rows, n_groups). Give the innermost sums first."""
    hidden = (counts > 0) & (counts < FEWEST_NAMED)
    while True:
        before = np.count_nonzero(hidden)
        for each in sums:
            _protect(hidden, counts, each)
        if np.count_nonzero(hidden) == before:
            return hidden


def _protect(hidden: Booleans, counts: Floats, each: Sum) -> None:
    """What is not shown can be had from a sum. If that is a handful, or one withheld cell, another is withheld."""
    parts, are_hidden = counts[:, each.places], hidden[:, each.places]
    shown = (parts > 0) & ~are_hidden
    left = each.people - (parts * shown).sum(axis=1)
    is_one_cell = (parts * are_hidden).max(axis=1) == left
    is_exposed = (left > 0) & (is_one_cell | ((left < FEWEST_NAMED) & (are_hidden.any(axis=1) | each.has_known_rest)))
    if each.total is not None:
        is_exposed = np.where(hidden[:, each.total], left == 0, is_exposed)
        hidden[:, each.total] |= is_exposed & ~shown.any(axis=1)
    hidden[:, each.places] |= is_exposed[:, None] & shown & (shown.cumsum(axis=1) == 1)


def by_question(groups: Sequence[Answer]) -> list[list[int]]:
    """The places of the groups of each question, or of each of its items."""
    places: dict[tuple[str, ...], list[int]] = {}
    for place, group in enumerate(groups):
        places.setdefault(group.key[:2], []).append(place)
    return list(places.values())


def partitions(groups: Sequence[Answer], population: Population) -> list[Partition]:
    """A question's groups are one partition. Tick boxes overlap, so each is its own."""
    found, sizes = [], [count(group, population) for group in groups]
    for places in by_question(groups):
        members = [groups[place].has for place in places]
        are_apart = np.count_nonzero(np.logical_or.reduce(members)) == sum(map(np.count_nonzero, members))
        for part in [places] if are_apart else [[place] for place in places]:
            first, *others = (groups[place] for place in part)
            unlisted = first.combined(none_given, *others, *filter(None, [first.unnamed]))
            found.append(Partition(sorted(part, key=sizes.__getitem__), unlisted))
    return found


def nests(groups: Sequence[Answer], found: Sequence[Partition]) -> list[Nest]:
    """Those of the smallest totals first."""
    if len(found) < 2:
        return []
    members, nested = np.array([group.has for group in groups]), []
    for each in found:
        within: dict[int, list[int]] = {}
        for place in each.places:
            rows = np.flatnonzero(members[place])
            # A few members rule out nearly every other group.
            for total in np.flatnonzero(members[:, rows[:_TRIED_FIRST]].all(axis=1)).tolist() if len(rows) else ():
                if total not in each.places and members[total, rows].all():
                    within.setdefault(total, []).append(place)
        if not within:
            continue
        known = members[each.places].any(axis=0) | each.unlisted.has
        for total, places in within.items():
            nested.append(Nest(places, total, bool((members[total] & known & ~members[places].any(axis=0)).any())))
    return sorted(nested, key=lambda nest: np.count_nonzero(members[nest.total]))


def handfuls(
    groups: Sequence[Answer], population: Population, bases: Sequence[Booleans] = ()
) -> Iterator[tuple[int, Answer]]:
    """Where a question's groups leave out only a handful: the group that would be withheld for them, and who they are.

    Counted with that group, they cost a table no column. A few more are a handful if they are one in many `bases`.
    """
    for each in (each for each in partitions(groups, population) if each.places[1:]):
        first, *others = (groups[place] for place in sorted(each.places))
        left = first.combined(none_given, *others)
        unlisted, n_left = (count(people, population, weighted=True) for people in (each.unlisted, left))
        few = (0 < np.count_nonzero(left.has & base) < FEWEST_NAMED for base in bases if n_left < _MOST_POOLED)
        if unlisted and (n_left < FEWEST_NAMED or sum(few) > _MANY_TABLES * len(bases)):
            yield each.places[0], left


def singled_out(rows: Sequence[Answer | Score], parts: Sequence[Key], population: Population) -> Booleans:
    """The rows not to break down by several questions, which would draw the profile of one or two who gave an answer.

    The answers of one of `parts` add up, so the next rarest goes with such a row, and every sum that holds either.
    """
    found, by_part = np.zeros(len(rows), bool), dict[Key, dict[int, Answer]]()
    for place, (row, part) in enumerate(zip(rows, parts, strict=True)):
        if isinstance(row, Answer):
            by_part.setdefault(part, {})[place] = row
    for answers in by_part.values():
        sizes = {place: np.count_nonzero(answer.has) for place, answer in answers.items()}
        lone = [
            answer.has
            for place, answer in answers.items()
            if 0 < sizes[place] <= _LONE and _is_lone(answer, population)
        ]
        if not lone:
            continue
        people = np.logical_or.reduce(lone)
        for place in sorted(sizes, key=sizes.__getitem__):
            people = people | answers[place].has if np.count_nonzero(people) <= _LONE else people
        found[list(answers)] = [(answer.has & people).any() for answer in answers.values()]
    return found


def _is_lone(answer: Answer, population: Population) -> bool:
    """That somebody did not know, would not say or had some other answer tells nothing of them."""
    is_named = answer.unnamed is None or not (answer.has & answer.unnamed.has).any()
    return is_named and answer.key.option != WRITE_IN and count(answer, population) <= _LONE
