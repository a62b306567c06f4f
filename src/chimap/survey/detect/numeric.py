"""Columns of numbers: quantities, ratings, or the codes of options."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from chimap.errors import listing
from chimap.lexicon import is_reserved_code, spelled_number
from chimap.lexicon.vocabulary import words
from chimap.survey.detect import cues
from chimap.survey.detect.profile import MOST_STEPS, USUAL_TOPS, Profile
from chimap.survey.detect.quantities import are_amounts, peters_out
from chimap.survey.detect.rules import Proposal, Strength, resolve
from chimap.survey.detect.strays import FEWEST_RATINGS, is_in_battery, strays
from chimap.survey.sheet import Hint, Platform
from chimap.survey.spelling import ambiguous_number
from chimap.variables.question import Kind, Question

MOST_CODES = 300
"""The most options that a question without labels is taken to have."""
CLASSIFIED_DIGITS = 5
"""Shorter numbers of one width may be years."""
FEWEST_BESIDE_A_GAP = 10
"""A code that nobody gave was not on offer, if so many gave the one on each side."""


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
    far = strays(counted, profile)
    # A label such as "99 or older" vouches for its number.
    vouched = {label for code, label in profile.first.labels.items() if code != label and not label.isdecimal()}
    if far := [answer for answer in far if answer not in vouched]:
        # What one person typed may be their date of birth.
        named = [answer for answer in far if profile.tally[answer] > 1 or len(answer) <= len("-999")] or ["Some values"]
        doubt = f"{', '.join(named)}: read as non-answers, since they lie far from the other values."
        question = replace(question, non_answers=(*question.non_answers, *far), doubt=doubt)
        counted = {answer: value for answer, value in counted.items() if answer not in far}
    if not counted:
        return replace(question, kind=Kind.SINGLE, options=question.non_answers, reason="only non-answers")
    rules = (_ratings, _place_codes, _codes, _unshown, _quantity)
    return resolve(rules, _Numbers(profile, question, counted, far)) or question


def _ratings(numbers: _Numbers) -> Proposal | None:
    profile = numbers.profile
    if not numbers.whole or not (steps := _steps(numbers.whole, profile)):
        return None
    question = numbers.closed(Kind.SCALE, steps, f"whole numbers from {steps[0]} to {steps[-1]}")
    is_worded = not profile.sheet.coded and " " in profile.first.title
    ends = numbers.whole[0], numbers.whole[-1]
    if question.doubt or is_worded or ends == (0, 10) or is_in_battery(*ends, profile):
        return Proposal(question, Strength.SURE)
    first = profile.first
    is_labelled = not all(map(first.is_inapplicable, first.labels.values()))
    has_cue = profile.is_grid or is_labelled or first.kind is Kind.SCALE or ends[0] < 0 or profile.says(cues.RATING)
    if profile.sheet.labelled and not has_cue:
        # Its range alone does not tell a rating from a saved segment, whose mean would be nonsense.
        codes = numbers.closed(Kind.SINGLE, numbers.whole, "codes without labels")
        return Proposal(replace(codes, alternative=Kind.SCALE), Strength.LIKELY)
    doubt = "The numbers are read as ratings; they could be the codes of options."
    return Proposal(replace(question, doubt=doubt, alternative=Kind.SINGLE), Strength.LIKELY)


def _place_codes(numbers: _Numbers) -> Proposal | None:
    """Postcodes and the like, known by their name or by zeros that pad them to one width."""
    profile, cells = numbers.profile, numbers.counted
    if profile.is_grid or not all(value.is_integer() and value >= 0 for value in cells.values()):
        return None
    is_padded = len(set(map(len, cells))) == 1 and any(re.fullmatch(r"0\d{3,}", cell) for cell in cells)
    is_place = words("roles.place").fullmatch(cues.words_of(profile.first.title))  # "Village" is no amount
    if not (
        is_padded
        or _are_classified(cells, profile)
        or ((is_place or profile.says(cues.CODE)) and max(cells.values()) > MOST_STEPS)
    ):
        return None
    if len(cells) > MOST_CODES:
        return Proposal(replace(profile.base, reason="codes, too many to count"), Strength.SURE)
    options = (*sorted(cells, key=cells.__getitem__), *numbers.question.non_answers)
    return Proposal(replace(numbers.question, kind=Kind.SINGLE, options=options, reason="codes"), Strength.SURE)


def _are_classified(cells: Collection[str], profile: Profile) -> bool:
    """Whether long numbers of one width recur and are not round, as those of a classification do."""
    if len(set(map(len, cells))) != 1 or len(min(cells)) < CLASSIFIED_DIGITS or profile.says(cues.COUNT):
        return False
    half = profile.tally.total() / 2
    return MOST_STEPS < len(cells) < half and sum(profile.tally[cell] for cell in cells if cell.endswith("0")) < half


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


def _unshown(numbers: _Numbers) -> Proposal | None:
    """A table of the values is right whether they are codes or amounts. A mean is not."""
    profile = numbers.profile
    is_open = profile.first.kind in (Hint.OPEN, Kind.SCALE) or not 0 < len(numbers.whole) <= MOST_CODES
    if is_open or not profile.sheet.labelled or are_amounts(numbers.counted, profile):
        return None
    question = numbers.closed(Kind.SINGLE, numbers.whole, "numbers without labels")
    doubt = "Nothing shows that its numbers are quantities and not codes, so they have no mean."
    return Proposal(replace(question, doubt=doubt, alternative=Kind.NUMBER), Strength.HARMLESS)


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
    if not is_stated and (_are_choices(values, profile) or _were_edited(values, profile)):
        return []
    if is_in_battery(low, high, profile):
        return list(range(1, high + 1))
    if not (is_stated or profile.is_grid) and (profile.says(cues.NOMINAL) or profile.says(cues.CODE)):
        return []
    is_rated = profile.says(cues.RATING) and not (sheet.coded and profile.says(cues.CHOICE))
    is_count = profile.says(cues.COUNT) and not re.search("(?i)how (?:likely|often)", first.title)
    is_count = is_count or (not is_rated and peters_out(profile))
    if high > MOST_STEPS or -2 * low > MOST_STEPS:
        # Qualtrics numbers options as they are added, so an edited scale can have codes such as 11 to 15.
        is_edited = sheet.platform is Platform.QUALTRICS and first.kind is not Hint.OPEN and len(values) in (4, 5, 6, 7)
        return values if is_edited and (is_rated or len(profile.columns) > 2) and not is_count else []
    if (ends := cues.NAMED_ENDS.search(first.title)) and int(ends[1]) <= low and high <= int(ends[2]):
        return list(range(int(ends[1]), int(ends[2]) + 1))
    is_graded = is_rated and high > 2 and (len(values) > 2 or not sheet.coded)
    looks_rated = is_graded or low < 0 < high or _is_usual_range(low, high, len(values), profile)
    if not (is_stated or (looks_rated and (not is_count or (is_graded and profile.is_grid)))):
        return []
    if low < 0:
        return list(range(-max(-low, high), max(-low, high) + 1))
    return list(range(min(low, 1), (10 if high in (8, 9) and low == 0 else high) + 1))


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


def _were_edited(values: list[int], profile: Profile) -> bool:
    """Whether Qualtrics' codes skip one. A step that is put in later gets the next code, so their order is unknown."""
    common = [value for value in values if profile.tally[str(value)] >= FEWEST_BESIDE_A_GAP]
    is_coded = profile.sheet.platform is Platform.QUALTRICS and not profile.first.labels
    return is_coded and any(value + 1 not in values and value + 2 in common for value in common)


def _are_choices(values: list[int], profile: Profile) -> bool:
    """Whether the numbers count up from 1, in answer to "which would you choose?"."""
    is_counted = values == list(range(1, len(values) + 1)) and len(values) < MOST_STEPS - 1
    return is_counted and cues.asks_which(profile.first) and not cues.NAMED_ENDS.search(profile.first.title)


def _are_codes(values: list[int], profile: Profile) -> bool:
    kind, sheet, is_listable = profile.first.kind, profile.sheet, len(values) <= MOST_CODES
    if values == [0, 1] or _are_choices(values, profile) or (kind in (Hint.CLOSED, Kind.SINGLE) and is_listable):
        return True
    *prefix, last = cues.words_of(profile.first.title).split() or [""]
    is_place = len(prefix) == 1 and words("roles.place").fullmatch(last)  # "dem_district"
    is_nominal = is_place or profile.says(cues.NOMINAL) or profile.says(cues.CODE)
    if kind in (Hint.OPEN, Kind.SCALE) or (profile.says(cues.COUNT) and not is_nominal):
        return False
    is_two_valued = len(values) <= 2 and profile.tally.total() >= FEWEST_RATINGS
    if (is_nominal and is_listable) or is_two_valued:
        return True
    if sheet.labelled:
        return len(values) <= 3 and values[-1] <= 3
    # Options are numbered from 0 or 1, with few gaps but for the one before a "don't know".
    if values[:-1] in ([0, 1], [1, 2]) and values[-1] in (7, 8, 9):
        return True
    highest = min(max(2 * len(values), MOST_STEPS), 3 * MOST_STEPS) if sheet.coded else min(2 * len(values), 9)
    return values[0] >= 0 and values[-1] <= max(highest, 3)
