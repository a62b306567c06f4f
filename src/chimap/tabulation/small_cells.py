"""Which figures are withheld: those of a handful of people, and those from which theirs would follow by subtraction."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from chimap.algebra.arrays import Booleans, Floats
from chimap.tabulation.census import Population, count
from chimap.tabulation.disclosure import FEWEST_NAMED
from chimap.tabulation.measures import Answer, none_given


@dataclass(frozen=True, eq=False)
class Partition:
    """The places of groups that exclude each other, smallest first; and who is in a group that is not listed."""

    places: list[int]
    unlisted: Answer

    def withheld(self, counts: Floats, everyone: Floats, unlisted: Floats) -> Booleans:
        """The cells to withhold, from the people in each group (n_rows, n_places), in all, and unlisted (n_rows,).

        What is not shown can be had from the total. So if it is a handful, the smallest group shown is withheld too.
        """
        small = (counts > 0) & (counts < FEWEST_NAMED)
        shown = counts >= FEWEST_NAMED
        is_exposed = (small.any(axis=1) | (unlisted > 0)) & (everyone - (counts * shown).sum(axis=1) < FEWEST_NAMED)
        return small | (is_exposed[:, None] & shown & (shown.cumsum(axis=1) == 1))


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


def handfuls(groups: Sequence[Answer], population: Population) -> Iterator[tuple[int, Answer]]:
    """Where a question's groups leave out only a handful: the group that would be withheld for them, and who they are.

    Counted with that group, they cost a table no column.
    """
    for each in (each for each in partitions(groups, population) if each.places[1:]):
        first, *others = (groups[place] for place in sorted(each.places))
        left = first.combined(none_given, *others)
        unlisted, n_left = (count(people, population, weighted=True) for people in (each.unlisted, left))
        if unlisted and n_left < FEWEST_NAMED:
            yield each.places[0], left
