"""The two sides of a number."""

import numpy as np

from chimap.algebra.arrays import Floats
from chimap.analysis.wording import spelled
from chimap.tabulation import (
    FEWEST_NAMED,
    Answer,
)
from chimap.tabulation.measures import none_given
from chimap.tabulation.rules import Cut, Rule
from chimap.translation import later, phrase
from chimap.variables import Key

_ROUND = 5


def at_least(part: Key, numbers: Floats, edge: float) -> Answer:
    return Answer(part, numbers >= edge, np.isfinite(numbers), rule=Rule(Cut(part, (edge,)), (2,)))


def halves(part: Key, numbers: Floats) -> list[tuple[str, Answer]]:
    """Cut where the answers fall most nearly in half, unless that would single out a handful."""
    values, counts = np.unique(numbers[np.isfinite(numbers)], return_counts=True)
    below = counts.cumsum()
    last = int(np.abs(below - counts.sum() / 2).argmin()) if len(values) else 0
    if len(values) < 2 or min(below[last], counts.sum() - below[last]) < FEWEST_NAMED:
        return []
    # People think of "50 or more", not of "more than 49".
    if values[last] % _ROUND and not values[last + 1] % _ROUND:
        cut, high = later(spelled, values[last + 1]), at_least(part, numbers, values[last + 1])
        names = phrase("{number} or more", number=cut), phrase("less than {number}", number=cut)
    else:
        cut, high = later(spelled, round(values[last], 6)), at_least(part, numbers, np.nextafter(values[last], np.inf))
        names = phrase("more than {number}", number=cut), phrase("{number} or less", number=cut)
    return list(zip(names, (high, high.combined(none_given)), strict=True))
