"""Columns of numbers: quantities, ratings, or the codes of options."""

import itertools
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf

from chimap.errors import listing
from chimap.lexicon import is_missing_code, is_reserved_code, spelled_number
from chimap.survey.detect import cues
from chimap.survey.detect.profile import MOST_STEPS, MOST_TYPED, OFFERED_SHARE, USUAL_TOPS, Profile
from chimap.survey.detect.rules import Proposal, Strength, resolve
from chimap.survey.sheet import Column, Hint, Platform
from chimap.survey.spelling import ambiguous_number
from chimap.variables.question import Kind, Question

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
MOST_CODES = 300
"""The most options that a question without labels is taken to have."""
MISTYPED = 40
"""A value just off a battery's usual steps is a slip if the step beside it is this many times as common."""
_RARER_CODE = re.compile(r"([56])\1{2,}|-?99+\.9+|-100")
_NAMED_ENDS = re.compile(r"\b([01]) ?(?:-|–|to|a|al|à|bis) ?(4|5|6|7|9|10)\b")


def sentinels(numbers: Mapping[str, float], profile: Profile) -> list[str]:
    """Codes such as -9 and 99 that lie far from all other values, or are heaped beyond them."""
    suspects = {
        answer: value
        for answer, value in numbers.items()
        if is_missing_code(code := f"{value:.15g}") or _RARER_CODE.fullmatch(code)
    }
    rest = [value for answer, value in numbers.items() if answer not in suspects]
    if not rest or not suspects:
        return []
    reach, tally = max(rest), profile.tally
    two_sided = min(rest) < 0 or (2 * reach < MOST_STEPS and 0 in rest and _has_lower_half(numbers, profile, reach))
    least = FAR * min(*rest, -reach) if two_sided else 0
    # Real values thin out towards their top, so 98 and 99 are not commoner than the whole stretch below them.
    top = sorted((answer for answer, value in suspects.items() if value > reach), key=suspects.__getitem__)
    while top:
        start = suspects[top[0]]
        below = sum(tally[answer] for answer, value in numbers.items() if (1 - TOP_STRETCH) * start <= value < start)
        if sum(tally[answer] for answer in top) > FAR * max(below, 1) and tally[top[0]] > 1:
            break
        top.pop(0)
    far = (answer for answer, value in suspects.items() if not least <= value <= max(FAR * reach, 0))
    return sorted({*far, *top, *_far_below(suspects, numbers, profile)}, key=numbers.__getitem__)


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
    is_rated = profile.is_grid or profile.says(cues.RATING) or _is_in_battery(1, top, profile)
    return beyond if is_rated and strays < OFFERED_SHARE * size else []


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


def with_spelled_numbers(question: Question, answers: Iterable[str]) -> Question:
    """Count some non-answers of a quantity as the numbers that they spell: left out, they would bias its mean."""
    spelled = sorted((answer, number) for answer in answers if (number := spelled_number(answer)))
    if not spelled or question.kind is not Kind.NUMBER:
        return question
    doubt = ", ".join(f"{answer!r} is read as {number}" for answer, number in spelled) + "."
    non_answers = tuple(answer for answer in question.non_answers if answer not in dict(spelled))
    return replace(question, non_answers=non_answers, recode=tuple(spelled), doubt=doubt)


@dataclass(frozen=True, eq=False)
class _Numbers:
    """The numbers that count, by cell. `question` holds the non-answers, of which `far` are known by distance."""

    profile: Profile
    question: Question
    counted: dict[str, float]
    far: list[str]

    @cached_property
    def whole(self) -> list[int]:
        """The distinct values in order, if all are whole and the file does not call them quantities."""
        values = set(self.counted.values())
        is_whole = self.profile.first.kind is not Kind.NUMBER and all(map(float.is_integer, values))
        return sorted(map(int, values)) if is_whole else []

    def closed(self, kind: Kind, options: Iterable[int], reason: str) -> Question:
        """The question with numbers as its options."""
        spelled = ((answer, f"{value:.15g}") for answer, value in self.counted.items())
        recode = tuple(sorted((answer, option) for answer, option in spelled if answer != option))
        named = (*map(str, options), *self.question.non_answers)
        return replace(self.question, kind=kind, options=named, recode=recode, reason=reason)


def unlabelled_numbers(profile: Profile) -> Proposal | None:
    """The cells are numbers, but for a few."""
    if not profile.is_numeric:
        return None
    left_out = (*profile.question.non_answers, *profile.words, *profile.spelled)
    question = read_numbers(profile, replace(profile.question, non_answers=left_out), profile.numbers)
    question = with_spelled_numbers(question, profile.spelled)
    doubt = f"Not numbers, and left out: {listing(profile.words, 4)}." if profile.words else question.doubt
    return Proposal(replace(question, doubt=doubt), Strength.LIKELY)


def read_numbers(profile: Profile, question: Question, numbers: dict[str, float]) -> Question:
    """The reading of answers that stand for `numbers`. `question` holds the non-answers that are known by label."""
    counted = {answer: value for answer, value in numbers.items() if answer not in question.non_answers}
    far = sentinels(counted, profile)
    for strays in (_beside_ratings, _mistyped, _beside_years):
        far += strays({answer: value for answer, value in counted.items() if answer not in far}, profile)
    # A label such as "99 or older" vouches for its number.
    if far := [
        answer for answer in far if answer.lstrip("-").isdecimal() or answer not in profile.first.labels.values()
    ]:
        # What one person typed may be their date of birth.
        named = [answer for answer in far if profile.tally[answer] > 1 or len(answer) <= len("-999")] or ["Some values"]
        doubt = f"{', '.join(named)}: read as non-answers, since they lie far from the other values."
        question = replace(question, non_answers=(*question.non_answers, *far), doubt=doubt)
        counted = {answer: value for answer, value in counted.items() if answer not in far}
    if not counted:
        return replace(question, kind=Kind.SINGLE, options=question.non_answers, reason="only non-answers")
    return resolve((_ratings, _place_codes, _codes, _quantity), _Numbers(profile, question, counted, far)) or question


def _ratings(numbers: _Numbers) -> Proposal | None:
    profile = numbers.profile
    if not numbers.whole or not (steps := _steps(numbers.whole, profile)):
        return None
    question = numbers.closed(Kind.SCALE, steps, f"whole numbers from {steps[0]} to {steps[-1]}")
    is_worded = not profile.sheet.coded and " " in profile.first.title
    ends = numbers.whole[0], numbers.whole[-1]
    if question.doubt or is_worded or ends == (0, 10) or _is_in_battery(*ends, profile):
        return Proposal(question, Strength.SURE)
    doubt = "The numbers are read as ratings; they could be the codes of options."
    return Proposal(replace(question, doubt=doubt, alternative=Kind.SINGLE), Strength.LIKELY)


def _place_codes(numbers: _Numbers) -> Proposal | None:
    """Postcodes and the like, known by their name or by zeros that pad them to one width."""
    profile, cells = numbers.profile, numbers.counted
    if profile.is_grid or not all(value.is_integer() and value >= 0 for value in cells.values()):
        return None
    is_padded = len(set(map(len, cells))) == 1 and any(re.fullmatch(r"0\d{3,}", cell) for cell in cells)
    if not (is_padded or (profile.says(cues.CODE) and max(cells.values()) > MOST_STEPS)):
        return None
    if len(cells) > MOST_CODES:
        return Proposal(replace(profile.base, reason="codes, too many to count"), Strength.SURE)
    options = (*sorted(cells, key=cells.__getitem__), *numbers.question.non_answers)
    return Proposal(replace(numbers.question, kind=Kind.SINGLE, options=options, reason="codes"), Strength.SURE)


def _codes(numbers: _Numbers) -> Proposal | None:
    if not numbers.whole or not _are_codes(numbers.whole, numbers.profile):
        return None
    question = numbers.closed(Kind.SINGLE, numbers.whole, "codes without labels")
    # Among codes, 88 is "other" as often as "don't know".
    kept = [code for code in numbers.far if not code.startswith("-") and not is_reserved_code(code)]
    non_answers = tuple(answer for answer in question.non_answers if answer not in kept)
    unlabelled = "The codes have no labels. Give the form, or name them in 'recode'."
    doubt = unlabelled if len(numbers.whole) > 2 else question.doubt
    return Proposal(replace(question, non_answers=non_answers, doubt=doubt), Strength.HARMLESS)


def _quantity(numbers: _Numbers) -> Proposal:
    question = replace(numbers.question, kind=Kind.NUMBER, reason="numbers")
    if unclear := ambiguous_number(numbers.profile.first):
        doubt = f"{unclear!r} is read as {numbers.counted.get(unclear, 0):g}; check that its mark means that."
        question = replace(question, doubt=doubt)
    return Proposal(question, Strength.HARMLESS)


def _steps(values: list[int], profile: Profile) -> list[int]:
    """Every step of the scale, if these whole numbers are ratings."""
    first, sheet = profile.first, profile.sheet
    # Steps that nobody chose are known if they are labelled with their own numbers.
    span = [*values, *(int(code) for code, label in first.labels.items() if code == label and code.isdecimal())]
    low, high = min(span), max(span)
    is_stated = first.kind in (Kind.SCALE, Hint.ORDINAL)
    if high - low >= MOST_STEPS + (profile.sheet.platform is Platform.QUALTRICS):
        return []
    if _is_in_battery(low, high, profile):
        return list(range(low, high + 1))
    if not (is_stated or profile.is_grid) and (profile.says(cues.NOMINAL) or profile.says(cues.CODE)):
        return []
    is_count = profile.says(cues.COUNT) and not re.search("(?i)how (?:likely|often)", first.title)
    is_rated = profile.says(cues.RATING) and not (sheet.coded and profile.says(cues.CHOICE))
    if high > MOST_STEPS or -2 * low > MOST_STEPS:
        # Qualtrics numbers options as they are added, so an edited scale can have codes such as 11 to 15.
        is_edited = sheet.platform is Platform.QUALTRICS and first.kind is not Hint.OPEN and len(values) in (4, 5, 6, 7)
        return values if is_edited and (is_rated or len(profile.columns) > 2) and not is_count else []
    if (ends := _NAMED_ENDS.search(first.title)) and int(ends[1]) <= low and high <= int(ends[2]):
        return list(range(int(ends[1]), int(ends[2]) + 1))
    is_graded = is_rated and high > 2 and (len(values) > 2 or not sheet.coded)
    looks_rated = is_graded or low < 0 < high or _is_usual_range(low, high, len(values), profile)
    if not (is_stated or (looks_rated and (not is_count or (is_graded and profile.is_grid)))):
        return []
    if low < 0:
        return list(range(-max(-low, high), max(-low, high) + 1))
    return list(range(min(low, 1), (10 if high in (8, 9) and low == 0 else high) + 1))


def _is_in_battery(low: int, high: int, profile: Profile) -> bool:
    """Whether a column stands in a run of unlabelled ones that all go from 1 to the same usual top."""
    if low != 1 or high not in USUAL_TOPS or profile.is_grid:
        return False

    def is_alike(column: Column) -> bool:
        return (
            not column.labels and len(column.numbers) > 3 and (column.numbers.min(), column.numbers.max()) == (1, high)
        )

    columns, at = profile.sheet.columns, profile.first.number - 1
    sides = (columns[max(at - BATTERY, 0) : at][::-1], columns[at + 1 : at + BATTERY])
    return 1 + sum(len(list(itertools.takewhile(is_alike, side))) for side in sides) >= BATTERY


def _is_usual_range(low: int, high: int, distinct: int, profile: Profile) -> bool:
    """Whether the ends are those that scales have in this sort of file."""
    first, sheet = profile.first, profile.sheet
    if profile.is_grid:
        return distinct > 2 and high != MOST_STEPS
    if sheet.coded:
        # Where a file labels its codes, bare numbers are none.
        is_eleven_point = (low, high) == (0, 10) and distinct >= MOST_STEPS - 3
        return is_eleven_point or (sheet.labelled and low == 1 and high in USUAL_TOPS)
    if low <= 0 and high != 10:
        return False
    if " " in first.title or sheet.platform is Platform.GOOGLE_FORMS:
        return high in (3, 4, 6, *USUAL_TOPS) and first.kind is not Hint.OPEN
    return high in USUAL_TOPS and distinct > 3


def _are_codes(values: list[int], profile: Profile) -> bool:
    kind, sheet, is_listable = profile.first.kind, profile.sheet, len(values) <= MOST_CODES
    if values == [0, 1] or (kind in (Hint.CLOSED, Kind.SINGLE) and is_listable):
        return True
    if kind in (Hint.OPEN, Kind.SCALE) or profile.says(cues.COUNT):
        return False
    if (profile.says(cues.NOMINAL) or profile.says(cues.CODE)) and is_listable:
        return True
    # Where a file labels its codes, numbers without labels are quantities.
    if sheet.labelled:
        return len(values) <= 3 and values[-1] <= 3
    # Options are numbered from 0 or 1, with few gaps but for the one before a "don't know".
    if values[:-1] in ([0, 1], [1, 2]) and values[-1] in (7, 8, 9):
        return True
    highest = min(max(2 * len(values), MOST_STEPS), 3 * MOST_STEPS) if sheet.coded else min(2 * len(values), 9)
    return values[0] >= 0 and values[-1] <= max(highest, 3)
