"""Whole numbers with no labels, in a file that labels others. They get a mean only if something shows amounts."""

from collections import Counter
from collections.abc import Mapping
from math import sqrt
from statistics import median

from chimap.lexicon.vocabulary import words
from chimap.survey.detect import cues
from chimap.survey.detect.profile import MOST_STEPS, Profile

ROUND_SHARE = 0.4
"""People round amounts: twice as many of them end in 0 or 5 as codes do."""
PEAK = 3
"""A value stands out if it is commoner than both its neighbours by so many standard errors."""
THINNING = 5
"""A count that starts at 1 is ever rarer up to here. Fewer codes may be so by chance."""
MOST_BANDS = 4
"""So few values under a name such as "size" may be bands. Only "how many" shows that they are not."""
_YEARS = range(1900, 2050)


def are_amounts(counted: Mapping[str, float], profile: Profile) -> bool:
    """Whether the wording, a label or the shape of the counts shows that some whole numbers are quantities."""
    counts = Counter[float]()
    for answer, value in counted.items():
        counts[value] += profile.tally[answer]
    named = (cues.COUNT, words("roles.age")) if len(counts) > MOST_BANDS else (words("cues.how_many"),)
    if any(map(profile.says, named)) or counted.keys() & profile.first.labels.values():
        return True
    if min(counts) < 0 or all(value in _YEARS for value in counts):
        return True
    rounded = sum(count for value, count in counts.items() if value and not value % 5)
    is_heaped = max(counts) > MOST_STEPS and rounded > ROUND_SHARE * (counts.total() - counts[0])
    # A count thins out, step by step. Among a few values nothing else tells, and their table says more than a mean.
    is_count = counts[0] > counts[1] > counts[2] > 0 or all(counts[n] > counts[n + 1] > 0 for n in range(1, THINNING))
    # Districts are numbered from 1 to the last, and the last is as full as any.
    is_numbered = sorted(counts) == list(range(1, len(counts) + 1)) and 2 * counts[len(counts)] > median(
        counts.values()
    )
    return is_heaped or is_count or (len(counts) > MOST_STEPS and not is_numbered and _peaks(counts) <= 1)


def _peaks(counts: Counter[float]) -> int:
    """How many values stand out, of those that nobody rounds to. Neighbouring codes have nothing in common."""
    beside = {value: max(counts[value - 1], counts[value + 1]) for value in counts if value % 5 and value % 6}
    return sum(counts[value] - other > PEAK * sqrt(counts[value] + other) for value, other in beside.items())
