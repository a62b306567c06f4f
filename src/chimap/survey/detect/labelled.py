"""The rules for labelled columns. The harmless reading is a single choice, in the file's order."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from chimap.lexicon import (
    amounts,
    is_balanced,
    is_denial,
    is_missing_code,
    is_never,
    is_nothing,
    is_off_scale,
    is_other,
    leading_number,
    places,
    plain,
    spelled_number,
    unrelated_denials,
)
from chimap.lexicon.amounts import is_amount
from chimap.lexicon.steps import are_worded_alike, stems
from chimap.lexicon.vocabulary import words
from chimap.survey.detect import cues
from chimap.survey.detect.labels import Labels
from chimap.survey.detect.numeric import read_numbers
from chimap.survey.detect.profile import MANY_ANSWERS, MOST_STEPS, MOST_TYPED, OFFERED_SHARE, USUAL_TOPS, Profile
from chimap.survey.detect.rules import Proposal, Strength, resolve
from chimap.survey.detect.scales import is_used_in_order, order_numbered, order_stated, order_words, step_counts
from chimap.survey.sheet import Hint
from chimap.variables.question import Kind, Question

NEAR = 0.25
"""A labelled code is one of a quantity's values if it lies within this share of their range from them."""


def read_labelled(profile: Profile) -> Question:
    """The reading of one labelled column, or of a grid of them."""
    rules = (_stated_scale, _anchored_scale, _numbers, _graded_scale, _shared_scale, _choice)
    return resolve(rules, Labels(profile)) or profile.base


def _stated_scale(labels: Labels) -> Proposal | None:
    """An ordered categorical. SPSS's ordinal level is no such statement: it is often set on everything."""
    column = labels.profile.first
    is_stated = column.kind is Kind.SCALE or (column.kind is Hint.ORDINAL and column.order and not column.labels)
    if not is_stated or not 2 < len(labels.valid) <= MOST_STEPS:
        return None
    order = order_stated(labels.valid)
    left_out = set(labels.valid).difference(order.options)
    return Proposal(labels.question(Kind.SCALE, order.options, "stated to be ordered", left_out), Strength.STATED)


def _share(labels: Labels, answers: list[str]) -> float:
    tally = labels.profile.tally
    return sum(tally[answer] for answer in answers) / max(sum(tally[answer] for answer in labels.valid), 1)


def _are_strays(labels: Labels, answers: list[str]) -> bool:
    """Whether some values have no label, and are so rare that they must be typing errors."""
    return not any(answer in labels.stated for answer in answers) and _share(labels, answers) < OFFERED_SHARE


def _values(labels: Labels) -> dict[str, float]:
    """The number of each answer in words: its code, shifted as the numbered labels are when 1 stands for "0"."""
    shifts = Counter(number - labels.codes[a] for a, number in labels.bare.items() if a in labels.codes)
    shift = max(shifts, key=shifts.__getitem__, default=0)
    values = {a: labels.codes[a] + shift for a in labels.worded if a in labels.codes}
    # An end that names its own number may be coded anywhere, as "0 - Not at all" is by 100.
    numbers = labels.bare.values()
    ends = {min(numbers) - 1, max(numbers) + 1}.difference(values.values()) if numbers else set()
    return values | {a: number for a in values if (number := leading_number(a)) is not None and number in ends}


def _anchored_scale(labels: Labels) -> Proposal | None:
    """Numbered steps between two ends in words."""
    anchors = {value: a for a, value in _values(labels).items() if not (is_off_scale(a) or is_other(a))}
    inner = {a: value for a, value in labels.bare.items() if anchors and min(anchors) < value < max(anchors)}
    halves = [answer for answer, value in inner.items() if value % 1]
    inner = {a: value for a, value in inner.items() if a not in halves} if _are_strays(labels, halves) else inner
    if len(inner) < max(len(anchors) - 1, 1) or _are_strays(labels, list(inner)):
        return None
    low, high = _ends(anchors, min(inner.values()), max(inner.values()))
    steps = inner | {answer: value for value, answer in anchors.items() if low <= value <= high}
    outside = [answer for answer in labels.bare if answer not in inner]
    is_whole = all(map(float.is_integer, steps.values())) and len(set(steps.values())) == len(steps)
    if high - low >= MOST_STEPS or not is_whole or _share(labels, outside) > MOST_TYPED:
        return None
    # An unknown 9 beyond a gap is no end, and "7-9" after "4-6" is not off the scale.
    is_gapped = anchors[high] in labels.apart and places([anchors[high]]) == [None] and high - max(inner.values()) > 2
    beyond = [answer for answer in anchors.values() if answer not in steps and answer not in labels.apart]
    if (
        is_gapped
        or _share(labels, beyond) > MOST_TYPED
        or _follows_counts(labels, anchors[high])
        or (beyond and (high not in USUAL_TOPS or any(map(str.isdigit, "".join(beyond)))))
    ):
        return None
    names = {value: _numbered_name(answer, value, answer in inner) for answer, value in steps.items()}
    options = [names.get(value, str(value)) for value in range(int(low), int(high) + 1)]
    order = order_numbered(options, anchors[low], anchors[high])
    question = labels.question(Kind.SCALE, order.options, order.reason, set(labels.valid).difference(steps))
    recode = tuple((answer, names[value]) for answer, value in steps.items() if names[value] != answer)
    return Proposal(replace(question, recode=recode, doubt=order.doubt or question.doubt), Strength.SURE)


def _follows_counts(labels: Labels, answer: str) -> bool:
    """Whether an answer is a denial beside "1 day" to "7 days". Coded 8, "Never" is no more than they are."""
    are_counts = all(re.match(r"\d+ [^\W\d]", count) for count in labels.bare)
    return are_counts and is_denial(answer)


def _ends(anchors: dict[float, str], least: float, most: float) -> tuple[float, float]:
    """The labels on either side of the bare numbers, and any graded ones that go on from them."""
    unrelated = unrelated_denials(list(anchors.values()))
    graded = {value for value, a in anchors.items() if is_nothing(a) or (places([a]) != [None] and a not in unrelated)}
    low, high = max(value for value in anchors if value < least), min(value for value in anchors if value > most)
    while low - 1 in graded and high - low + 1 < MOST_STEPS:
        low -= 1
    while high + 1 in graded and high - low + 1 < MOST_STEPS and high not in USUAL_TOPS:
        high += 1
    return low, high


def _numbered_name(answer: str, value: float, is_bare: bool) -> str:
    return answer if leading_number(answer) == value else f"{value:g}" if is_bare else f"{value:g} {answer}"


def _numbers(labels: Labels) -> Proposal | None:
    """Numbers, of which a few have words. Each of those is a number too, or is left out."""
    bare, profile = labels.bare, labels.profile
    # More words than a scale has steps are a list of options, though many codes may lack theirs.
    if len(bare) <= len(labels.worded) or len(labels.worded) > MOST_STEPS or _are_strays(labels, list(bare)):
        return None
    in_words = [answer for answer in labels.worded if answer in labels.stated and not spelled_number(answer)]
    if _share(labels, in_words) > 1 / 2 and not (len(bare) > MANY_ANSWERS and len(in_words) <= 3):
        return None
    is_listed = all(answer in labels.stated for answer in bare)
    if is_listed and any(leading_number(answer) is None for answer in bare) and len(bare) != MOST_STEPS:
        return None  # "Group 1", "Group 2"
    counted = [value for answer, value in bare.items() if answer in labels.stated and leading_number(answer) == value]
    if len(counted) - len(set(counted)) > 1:
        return None  # "3 adults" and "3 adults with children" are types
    worded = _worded_numbers(labels)
    bands = [answer for answer in labels.worded if answer not in worded and is_amount(answer)]
    if _share(labels, bands) > OFFERED_SHARE:
        return None  # a mean without those who gave a band would be biased
    # Where every step has its label, a rare value with none is a slip.
    unlisted = [answer for answer in bare if answer not in labels.stated]
    slips = unlisted if len(bare) - len(unlisted) >= min(USUAL_TOPS) and _are_strays(labels, unlisted) else []
    slips = slips if len(labels.stated) <= MOST_STEPS and not profile.says(cues.COUNT) else []
    question = labels.question(Kind.NUMBER, (), "", {*labels.worded, *slips}.difference(worded))
    question = read_numbers(profile, question, bare | worded)
    if question.kind is Kind.SCALE and is_listed and len(question.valid_options) > 2 * len(labels.valid):
        return None  # "1%", "5%" and "10%" are options
    if question.kind is Kind.SCALE:
        return Proposal(_with_worded_steps(question, worded), Strength.SURE)
    is_short_list = len(labels.valid) <= (2 * MOST_STEPS if is_listed else MOST_STEPS)
    has_options = is_listed or (in_words and not profile.says(cues.COUNT))
    if (question.kind is Kind.SINGLE and (labels.worded or is_listed)) or (is_short_list and has_options):
        return None
    if question.kind is Kind.NUMBER:
        changed = ((a, f"{value:.15g}") for a, value in (bare | worded).items() if value != labels.codes.get(a))
        question = replace(question, recode=tuple((label, number) for label, number in changed if label != number))
    return Proposal(question, Strength.SURE)


def _with_worded_steps(question: Question, worded: dict[str, float]) -> Question:
    """A scale of numbers, on which some steps keep their words."""
    names = {f"{value:g}": _numbered_name(answer, value, False) for answer, value in worded.items()}
    recode = dict(question.recode) | {answer: names[f"{value:g}"] for answer, value in worded.items()}
    options = tuple(names.get(option, option) for option in question.options)
    return replace(question, options=options, recode=tuple((old, new) for old, new in recode.items() if old != new))


def _worded_numbers(labels: Labels) -> dict[str, float]:
    """The answers in words that stand for a number: "None", "10 or more", "Really like" at the end of 0 to 100."""
    counts = [labels.profile.tally[answer] + 1 for answer in labels.bare]
    tails = [OFFERED_SHARE, 1 - OFFERED_SHARE]
    low, high = np.quantile(list(labels.bare.values()), tails, weights=counts, method="inverted_cdf")
    reach, largest, values = max(2, NEAR * (high - low)), max(labels.bare.values()), _values(labels)
    ends = {0, 1, 100} if largest < 100 and 100 in values.values() else set()
    found = {}
    for answer, value in values.items():
        spelled = spelled_number(answer) or ("0" if _is_none_counted(answer, labels.profile) else None)
        if spelled and abs(float(spelled) - value) > 1:
            value = float(spelled)
        is_near = value in ends or low - reach <= value <= max(high + reach, largest + 1)
        # Below 0, beyond 10, or coded 97, words are no number unless they say so.
        is_low = ((places([answer])[0] or 0) < 0 and len(values) == 1) or _follows_counts(labels, answer)
        is_beyond = value > largest and (largest <= 10 < value or is_low or is_missing_code(f"{value:.0f}"))
        is_beyond |= value < 0 <= low
        is_number = is_near and not (is_beyond or is_off_scale(answer) or is_other(answer))
        # "Never" is 0 times, but no age.
        if is_number or (spelled and not is_never(answer)):
            found[answer] = value
    return found


def _is_none_counted(answer: str, profile: Profile) -> bool:
    """Whether a label is "No employee", in answer to "how many employees?"."""
    counted = words("cues.how_many").split(cues.words_of(profile.first.title))[1:]
    next_word = counted[0].split()[:1] if counted else ()
    return bool(words("steps.lack").fullmatch(plain(answer)) and stems(plain(answer)) & stems("".join(next_word)))


def _graded_scale(labels: Labels) -> Proposal | None:
    """The labels are graded. A value without a label is no step, unless it is a common one between the ends."""
    codes = [labels.codes[answer] for answer in labels.valid if answer in labels.stated and answer in labels.codes]

    def is_stray(value: str) -> bool:
        code = labels.codes.get(value, 0)
        return not (code and codes and min(codes) - 1 <= code <= max(codes) + 1) or _are_strays(labels, [value])

    steps = [answer for answer in labels.valid if answer in labels.stated or not is_stray(answer)]
    if not labels.stated.keys() >= set(steps):
        steps.sort(key=lambda answer: labels.codes.get(answer, 0))
    order = order_stated(steps)
    if not order.is_scale and len(steps) <= MOST_STEPS and labels.apart.intersection(steps):
        off = _coded_off(labels, steps)
        rest = order_stated([step for step in steps if step not in off])
        order = rest if rest.is_scale else order
    if not order.is_scale and 2 < len(steps) <= MOST_STEPS and all(leading_number(step) is not None for step in steps):
        order = order_words(steps)
    if order.is_scale:
        question = labels.question(Kind.SCALE, order.options, order.reason, set(labels.valid).difference(order.options))
        return Proposal(question, Strength.SURE)
    asks_degree = 3 < len(steps) <= MOST_STEPS and not any(map(is_other, steps)) and labels.profile.says(cues.DEGREE)
    if order.could_be_scale or (asks_degree and None in amounts(steps)):
        reason = "the labels seem graded, but do not show their order or which end is high"
        return Proposal(labels.question(Kind.SCALE, steps, reason), Strength.WEAK)
    return None


def _shared_scale(labels: Labels) -> Proposal | None:
    """Steps in any language, which several items share: they are worded alike, and used in the order of their codes."""
    profile, steps = labels.profile, labels.valid
    is_listed = labels.stated.keys() >= set(steps) and not labels.apart.intersection(steps)
    if not (len(profile.columns) > 2 and 3 < len(steps) <= MOST_STEPS and is_listed and are_worded_alike(steps)):
        return None
    if any(is_other(step) or is_off_scale(step) for step in steps) or order_stated(steps).is_scale:
        return None
    if not is_used_in_order(step_counts(profile.base, steps, profile.columns)):
        return None
    known = [place for place in places(steps) if place is not None]
    steps = steps[::-1] if known and known[0] > known[-1] else steps
    reason = "steps in the order of their codes, whose words do not show both ends"
    return Proposal(labels.question(Kind.SCALE, steps, reason), Strength.LIKELY)


def _coded_off(labels: Labels, answers: list[str]) -> set[str]:
    """The answers that are coded apart, and whose words have no place beside the others either."""
    others = [answer for answer in answers if answer not in labels.apart]
    is_whole = is_balanced(others) and 0 in places(others)
    unplaced = (a for a, place in zip(answers, places(answers), strict=True) if place is None and not is_other(a))
    found = {answer for answer in unplaced if is_whole or labels.codes.get(answer, 0) < 0}
    return labels.apart & found.union(unrelated_denials(answers))


def _choice(labels: Labels) -> Proposal:
    options = labels.valid
    # SPSS numbers the texts of a column by the alphabet, which scatters bands.
    if options == sorted(options, key=plain) and None not in (sizes := amounts(options)):
        options = [option for _, option in sorted(zip(sizes, options, strict=True))]
    question = labels.question(Kind.SINGLE, options, "labelled options")
    is_ordinal = labels.profile.first.kind is Hint.ORDINAL and 2 < len(labels.valid) <= MOST_STEPS
    return Proposal(replace(question, alternative=Kind.SCALE if is_ordinal else None), Strength.HARMLESS)
