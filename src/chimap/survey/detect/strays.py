"""Numbers that are no values: missing-value codes, and slips of typing."""

import itertools
import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import inf

from chimap.lexicon import coded_apart, is_missing_code, is_non_answer, leading_number
from chimap.lexicon.vocabulary import words
from chimap.survey.detect import cues
from chimap.survey.detect.profile import MANY_ANSWERS, MOST_STEPS, MOST_TYPED, OFFERED_SHARE, USUAL_TOPS, Profile
from chimap.survey.detect.runs import LONGEST_SHARED_START, common_start
from chimap.survey.sheet import Column, Sheet
from chimap.variables.question import Kind

FAR = 3
"""A code such as 99 is no value if it is this many times the largest one."""
FAR_BELOW = 20
"""Nor is it, if most values are this many times the code."""
TOP_STRETCH = 0.1
"""The share of the range, just below such a code, that its count is compared with."""
FEWEST_RATINGS = 30
"""With fewer answers, a gap in the values may be chance."""
BATTERY = 5
"""So many neighbouring columns with the same range are ratings, whatever their names."""
MISTYPED = 40
"""A value just off a battery's usual steps is a slip if the step beside it is this many times as common."""
FEWEST_HEAPED = 5
"""Fewer people, at a value beyond all the others, may have meant it."""
MOST_NEGATIVE_CODES = 4
"""More different values below zero are the low side of a quantity."""
_RARER_CODE = re.compile(r"([56])\1{2,}|-?99+\.9+|-100")


def strays(counted: Mapping[str, float], profile: Profile) -> list[str]:
    """The answers whose numbers are no values."""
    far = sentinels(counted, profile)
    for rule in (
        _beyond_named_ends,
        _beside_ratings,
        _beside_amounts,
        _beside_midpoints,
        _beside_counts,
        _mistyped,
        _beside_years,
    ):
        far += rule({answer: value for answer, value in counted.items() if answer not in far}, profile)
    return far


def sentinels(numbers: Mapping[str, float], profile: Profile) -> list[str]:
    """Codes such as -9 and 99 that lie far from all other values, or are heaped beyond them."""
    suspects = {answer: value for answer, value in numbers.items() if _is_suspect(value)}
    rest = [value for answer, value in numbers.items() if answer not in suspects]
    if not rest or not suspects:
        return []
    reach = max(rest)
    two_sided = min(rest) < 0 or (2 * reach < MOST_STEPS and 0 in rest and _has_lower_half(numbers, profile, reach))
    least = FAR * min(*rest, -reach) if two_sided else 0
    far = {answer for answer, value in suspects.items() if not least <= value <= max(FAR * reach, 0)}
    if any(value > reach and answer not in far for answer, value in suspects.items()):
        far.update(_heaped(suspects, numbers, profile))
    return sorted(far.union(_far_below(suspects, numbers, profile)), key=numbers.__getitem__)


def _is_suspect(value: float) -> bool:
    return is_missing_code(code := f"{value:.15g}") or bool(_RARER_CODE.fullmatch(code))


def _heaped(suspects: Mapping[str, float], numbers: Mapping[str, float], profile: Profile) -> list[str]:
    """Real values thin out towards their top, so 98 and 99 are not commoner than the whole stretch below them."""
    if _numbers_its_non_answers(profile.sheet) and not profile.says(words("roles.age")):
        return []  # 99 is the most that the box would take
    items = replace(profile, columns=_with_siblings(profile))
    values = numbers if items.columns == profile.columns else items.numbers
    tally, reach = items.tally, max(value for value in values.values() if not _is_suspect(value))
    top = sorted((a for a, value in values.items() if value > reach), key=values.__getitem__)
    while top:
        start = values[top[0]]
        below = sum(tally[answer] for answer, value in values.items() if (1 - TOP_STRETCH) * start <= value < start)
        if sum(tally[answer] for answer in top) > FAR * below and tally[top[0]] > 1:
            break
        top.pop(0)
    return [answer for answer in top if answer in suspects]


def _numbers_its_non_answers(sheet: Sheet) -> bool:
    """Whether a file has labelled non-answers, and gives each the next code after the options, never an 8 or a 99."""
    has_any = False
    for column in sheet.columns:
        if found := set(filter(is_non_answer, column.labels.values())):
            has_any = True
            if found & coded_apart({label: leading_number(code) or 0 for code, label in column.labels.items()}):
                return False
    return has_any


def _with_siblings(profile: Profile) -> Sequence[Column]:
    """The items of one question share its codes, though each is read alone."""
    first = profile.first
    siblings = [
        column
        for column in profile.sheet.columns
        if re.sub(r"\d+", "", column.header) == re.sub(r"\d+", "", first.header)
        and len(common_start([column.wording, first.wording])) > LONGEST_SHARED_START
        and column.labels == first.labels
    ]
    return siblings if len(siblings) > 1 and not (profile.is_grid or first.labels) else profile.columns


def _far_below(suspects: Mapping[str, float], numbers: Mapping[str, float], profile: Profile) -> list[str]:
    """Codes such as 99 that are heaped among amounts in the thousands, where nobody gives their neighbours."""
    amounts = {answer: value for answer, value in numbers.items() if value > 0 and answer not in suspects}

    def count(most: float) -> int:
        return sum(profile.tally[answer] for answer, value in amounts.items() if value <= most)

    return [
        answer
        for answer, code in suspects.items()
        if code > 0 and profile.tally[answer] > max(count(FAR * code), 1) and 2 * count(FAR_BELOW * code) < count(inf)
    ]


def _has_lower_half(numbers: Mapping[str, float], profile: Profile, reach: float) -> bool:
    """Whether negative values are steps of a scale such as -2 to 2, and no codes for refusals."""
    counts = {value: profile.tally[answer] for answer, value in numbers.items()}
    if -reach not in counts:
        return False
    if reach > 2 and all(-step in counts for step in range(1, int(reach))):
        return True
    is_rare = counts.get(-1, 0) < OFFERED_SHARE * sum(counts.values()) and counts.get(-1, 0) <= counts[-reach]
    # Beside a 0 and a 1, the file's other columns show what -1 is used for.
    others = (set(column.numbers.tolist()) for column in profile.sheet.columns if len(column.numbers) <= MOST_STEPS)
    return not (is_rare or (reach == 1 and any({-1, 1, 2} <= values and 0 not in values for values in others)))


def _beside_ratings(numbers: Mapping[str, float], profile: Profile) -> list[str]:
    """Beyond a gap after a whole scale such as 1 to 5: the codes 7 to 9, and values so rare that they were mistyped."""
    values, tally = set(numbers.values()), profile.tally
    top = next(step for step in itertools.count(0) if step + 1 not in values)
    beyond = [answer for answer, value in numbers.items() if value > top]
    size = sum(tally[answer] for answer in numbers)
    is_whole_scale = top in (4, *USUAL_TOPS) and all(value.is_integer() and value >= 0 for value in values)
    if not beyond or not is_whole_scale or size < FEWEST_RATINGS or profile.first.kind is Kind.NUMBER:
        return []
    # A count thins out, and may well skip a value.
    if (
        profile.says(cues.COUNT)
        or sum(tally[answer] for answer in numbers if numbers[answer] == top) < OFFERED_SHARE * size
    ):
        return []
    strays = sum(tally[answer] for answer in beyond if numbers[answer] not in (7, 8, 9))
    is_rated = profile.is_grid or profile.says(cues.RATING) or is_in_battery(1, top, profile)
    return beyond if is_rated and strays < OFFERED_SHARE * size else []


def _beyond_named_ends(numbers: Mapping[str, float], profile: Profile) -> list[str]:
    """The codes 8 and 9, where the wording says "from 1 to 7" and no gap sets them apart."""
    if not (ends := cues.NAMED_ENDS.search(profile.first.title)):
        return []
    beyond = [answer for answer, value in numbers.items() if value > int(ends[2])]
    are_codes = {numbers[answer] for answer in beyond} in ({8}, {9}, {8, 9}) and not profile.says(cues.COUNT)
    are_few = sum(profile.tally[answer] for answer in beyond) < MOST_TYPED * profile.tally.total()
    return beyond if are_codes and are_few else []


def _beside_amounts(numbers: Mapping[str, float], profile: Profile) -> list[str]:
    """A heap that is cut off from all other values is a code, whatever its digits: -32, or 6039 for 99 h 99 min."""
    ordered = sorted(numbers, key=numbers.__getitem__)
    values = [numbers[answer] for answer in ordered]
    below = bisect_left(values, 0)
    is_one_sided = 0 < below <= MOST_NEGATIVE_CODES < len(values) - below and values[0] != -values[-1]
    low = ordered[:below] if is_one_sided and values[0] < -MOST_STEPS / 2 else []
    is_cut_off = len(values) > MOST_STEPS and values[0] == 0 and values[1] > MOST_STEPS
    if is_cut_off and any(profile.says(words(f"roles.{never_nil}")) for never_nil in ("age", "height", "weight")):
        low = ordered[:1]
    # A round one may be what people said.
    high = ordered[-1:] if len(values) > MOST_STEPS and values[-1] > FAR * values[-2] > 0 and values[-1] % 100 else []
    return [answer for end in (low, high) if end and profile.tally[end[0]] >= FEWEST_HEAPED for answer in end]


def _beside_midpoints(numbers: Mapping[str, float], profile: Profile) -> list[str]:
    """The 0 that a recode of bands into amounts gave to those who named no band."""
    zeros = [answer for answer, value in numbers.items() if value == 0 and profile.tally[answer] >= FEWEST_HEAPED]
    if profile.is_grid or not (zeros and len(numbers) <= MANY_ANSWERS and max(numbers.values()) > MOST_STEPS):
        return []
    is_zero = profile.first.holds(zeros.__contains__)
    for source in (column for column in profile.sheet.columns if column.labels and column.non_answers):
        silent = source.holds(source.non_answers.__contains__)
        is_theirs = is_zero[silent].all() and silent.sum() > (1 - MOST_TYPED) * is_zero.sum()
        # As many amounts as bands: a follow-up's 0, for those who were not asked it, may be a true one.
        if is_theirs and len(source.tally.keys() - source.non_answers) in (len(numbers) - 1, len(numbers)):
            return zeros
    return []


def _beside_counts(numbers: Mapping[str, float], profile: Profile) -> list[str]:
    """A heap of nines, or of eights and nines, where nobody has six or seven. Eights alone may be a working day."""
    beyond = [answer for answer, value in numbers.items() if value > 5]
    if {numbers[answer] for answer in beyond} not in ({9}, {8, 9}) or not profile.says(cues.COUNT):
        return []
    heaped, size = (sum(map(profile.tally.__getitem__, answers)) for answers in (beyond, numbers))
    return beyond if FEWEST_HEAPED <= heaped < MOST_TYPED * size else []


def _mistyped(numbers: Mapping[str, float], profile: Profile) -> list[str]:
    """A 0 or a 6 that one or two cells hold, in a battery that otherwise runs from 1 to 5."""
    if not profile.is_grid or profile.is_labelled or profile.says(cues.COUNT):
        return []
    counts = {value: profile.tally[answer] for answer, value in numbers.items()}
    lone = {value for value, count in counts.items() if count <= 2}
    top = len(counts) - len(lone)
    if top not in USUAL_TOPS or counts.keys() - lone != set(range(1, top + 1)):
        return []
    slips = {off for off, end in ((0, 1), (top + 1, top)) if off in lone and counts[end] >= MISTYPED * counts[off]}
    return [answer for answer, value in numbers.items() if value in slips]


def _beside_years(numbers: Mapping[str, float], profile: Profile) -> list[str]:
    """What was typed among years and is none: an age, or a whole date."""
    years = {answer for answer, value in numbers.items() if re.fullmatch(r"19\d\d|20[0-4]\d", f"{value:g}")}
    others = [answer for answer in numbers if answer not in years]
    are_few = sum(map(profile.tally.__getitem__, others)) < MOST_TYPED * sum(map(profile.tally.__getitem__, years))
    # "1889" may be a year too, and quantities near 2000 run on past the years.
    far = [answer for answer in others if not 1 / FAR < numbers[answer] / 2000 < FAR]
    return far if len(years) > MOST_STEPS and are_few else []


def is_in_battery(low: int, high: int, profile: Profile) -> bool:
    """Whether a column stands in a run of unlabelled ones that go from 1 to the same usual top.

    An item that nobody rated low belongs to the run, but is no evidence for it.
    """
    if low < 1 or high not in USUAL_TOPS or profile.is_grid:
        return False

    def is_whole(column: Column) -> bool:
        return len(column.numbers) > 3 and bool(column.numbers.min() == 1)

    def is_alike(column: Column) -> bool:
        if column.labels or not len(column.numbers) or column.numbers.max() != high or (column.numbers % 1).any():
            return False
        return is_whole(column) or bool(column.numbers.min() > 1)

    columns, at = profile.sheet.columns, profile.first.number - 1
    sides = (columns[max(at - 2 * BATTERY, 0) : at][::-1], columns[at + 1 : at + 2 * BATTERY])
    run = [column for side in sides for column in itertools.takewhile(is_alike, side)]
    return (low == 1) + sum(map(is_whole, run)) >= BATTERY
