"""Whole numbers with no labels, in a file that labels others. They get a mean only if something shows amounts."""

from collections import Counter
from collections.abc import Mapping
from itertools import pairwise
from math import sqrt
from statistics import median

from chimap.lexicon.vocabulary import words
from chimap.survey.detect import cues
from chimap.survey.detect.profile import MOST_STEPS, Profile

ROUND_SHARE = 0.4
"""People round amounts: twice as many of them end in 0 or 5 as codes do."""
PEAK = 3
"""A value stands out if it is commoner than both its neighbours by so many standard errors."""
THINNING, THINNING_FROM_ZERO = 5, 3
"""So many values of a count are ever rarer. Fewer codes may be so by chance, but codes seldom start at 0."""
MOST_BANDS = 4
"""So few values under a name such as "size" may be bands. Only "how many" shows that they are not."""
IN_A_TAIL = 0.01
"""More people than this give any rating a 7 or more."""
_YEARS = range(1900, 2050)


def are_amounts(counted: Mapping[str, float], profile: Profile) -> bool:
    """Whether the wording, a label or the shape of the counts shows that some whole numbers are quantities."""
    counts = _people_by_value(counted, profile)
    are_many = len(counts) > MOST_BANDS
    if profile.says(words("cues.how_many")):
        return True
    if profile.says(words("roles.age")) and are_many:
        return min(counts) != 1 or max(counts) >= 10  # age groups are numbered from 1
    if all(value in _YEARS for value in counts):
        return len(counts) > MOST_STEPS
    if profile.says(words("roles.date")):
        return False
    if (are_many and profile.says(cues.COUNT)) or counted.keys() & profile.first.labels.values() or min(counts) < 0:
        return True
    rounded = sum(count for value, count in counts.items() if value and not value % 5)
    if max(counts) > MOST_STEPS and rounded > ROUND_SHARE * (counts.total() - counts[0]):
        return True
    # A count thins out from its commonest value. Among a few values nothing else tells, and their table says more.
    commonest = max(counts, key=counts.__getitem__)
    falling = [counts[commonest + step] for step in range(THINNING if commonest else THINNING_FROM_ZERO)]
    if commonest < THINNING and all(more > fewer > 0 for more, fewer in pairwise(falling)):
        return True
    return len(counts) > MOST_STEPS and not _has_no_tail(counts) and _peaks(counts) <= 1


def peters_out(profile: Profile) -> bool:
    """Whether numbers that reach 8 or more thin out long before, as children do. Ratings heap at 5, and at the top."""
    counts = _people_by_value(profile.numbers, profile)
    top = sum(counts[step] for step in range(7, MOST_STEPS))
    is_falling = counts[3] > counts[4] >= counts[5] >= counts[6]
    return max(counts, default=0) > 7 and top < IN_A_TAIL * counts.total() and is_falling


def _people_by_value(numbers: Mapping[str, float], profile: Profile) -> Counter[float]:
    """How many gave each number, however it is spelled."""
    counts = Counter[float]()
    for answer, value in numbers.items():
        counts[value] += profile.tally[answer]
    return counts


def _has_no_tail(counts: Counter[float]) -> bool:
    """Whether the values are numbered from 1 and evenly full, or are far apart and all shared, as places are."""
    last = max(counts)
    if min(counts) == 1 and last == len(counts):
        usual = median(counts.values())
        return counts[last] + counts[last - 1] > usual or 4 * usual > 3 * max(counts.values())
    return 3 * len(counts) < 2 * (last - min(counts)) and min(counts.values()) > 2


def _peaks(counts: Counter[float]) -> int:
    """How many values stand out, of those that nobody rounds to. Neighbouring codes have nothing in common."""
    beside = {value: max(counts[value - 1], counts[value + 1]) for value in counts if value % 5 and value % 6}
    return sum(counts[value] - other > PEAK * sqrt(counts[value] + other) for value, other in beside.items())
