"""Options in their order, and whether they make a scale: they do only if the order and the high end are known."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from chimap.errors import listing
from chimap.lexicon import (
    amounts,
    asides,
    between_poles,
    first_part,
    fold,
    frequencies,
    is_balanced,
    is_band,
    is_mirrored,
    is_no,
    is_off_scale,
    is_other,
    is_statement,
    is_yes,
    is_yes_or_no,
    leading_number,
    places,
    unrelated_denials,
)
from chimap.lexicon.steps import BARE, NONE, strangers
from chimap.lexicon.words import head
from chimap.survey import coding
from chimap.survey.cells import Floats
from chimap.survey.detect.profile import MOST_STEPS
from chimap.survey.sheet import Column
from chimap.variables.question import Kind, Question

SLACK = 1.0
"""How far the words of two steps may disagree with their stated order, as "Fair, Average" do."""
LEAST_INERTIA = 0.1
"""The first axis of who gives which answers must be this strong to order them."""
REVERSED = "Its numbers run from high to low, so the scores are counted from the other end."

Places = Sequence[float | None]


@dataclass(frozen=True)
class Order:
    """Options in order. A scale runs from low to high, and may leave some answers off it.

    `could_be_scale` is for options that seem graded, though their order or direction is not sure.
    """

    options: tuple[str, ...]
    reason: str = ""
    is_scale: bool = False
    doubt: str | None = None
    could_be_scale: bool = False


def order_stated(options: Sequence[str]) -> Order:
    """Keep a stated order, unless the words show a scale: then it runs from low to high."""
    return _order_stated(tuple(options))


@lru_cache(maxsize=1024)
def _order_stated(options: tuple[str, ...]) -> Order:
    steps = _steps_among(options, in_order=True)
    if not steps:
        return Order(options, "labelled options")
    rates, found = _measures(steps)
    if len(steps) in (5, 7, 9) and is_balanced([*steps[: len(steps) // 2], *steps[len(steps) // 2 + 1 :]]):
        # Whatever it says, what is offered between the two sides is the middle.
        found[len(steps) // 2] = 0.0
    if found[-1] == found[-2] == -BARE and strangers([head(step) for step in steps])[-1]:
        found[-1] = None  # "Unaware of the scheme" only happens to hold a word as low as "Poor"
    if sign := direction(rates) or direction(found, SLACK):
        return Order(tuple(steps[::sign]), "graded labels, in their stated order", True, _left_off(options, steps))
    # The middle may be listed last, or the codes follow the alphabet.
    is_middle_last = direction([place for place in found if place != 0], partly=True) and is_mirrored(steps)
    is_alphabetical = steps == sorted(steps, key=fold) and (is_mirrored(steps) or NONE in found)
    if (is_middle_last or is_alphabetical) and len(set(found) - {None}) == len(steps):
        return Order(_sorted(steps, found), "graded labels, put in order", True, _left_off(options, steps))
    return Order(options, "labelled options", could_be_scale=_seem_graded(steps, found))


def _steps_among(answers: Sequence[str], in_order: bool = False) -> list[str]:
    """The answers without those beside the scale; none if they cannot be a scale."""
    off = asides(answers, in_order) if 3 < len(answers) <= 2 * MOST_STEPS else []
    steps = [answer for answer in answers if answer not in off]
    is_yes_or_no = len(steps) == 3 and any(map(is_no, steps))
    return steps if 2 < len(steps) <= MOST_STEPS and not is_yes_or_no and not any(map(is_other, steps)) else []


def _measures(steps: Sequence[str]) -> tuple[list[float | None], list[float | None]]:
    """How often each step says, and where its words place it. An answer about something else has neither."""
    unrelated = unrelated_denials(steps)
    rates, found = (
        [None if step in unrelated else value for step, value in zip(steps, measure(steps), strict=True)]
        for measure in (frequencies, places)
    )
    # "No, retired" and "No, studying" differ in their reasons, not in their strength.
    replies = [(first_part(step), place) for step, place in zip(steps, found, strict=True) if first_part(step) != step]
    if (
        sum(
            (is_yes(reply) and place == BARE) or (is_no(reply) and place in (-BARE, NONE + 1))
            for reply, place in replies
        )
        > 1
    ):
        found = [None] * len(steps)
    return rates, found


def _left_off(answers: Sequence[str], steps: Sequence[str]) -> str | None:
    off = [answer for answer in answers if answer not in steps]
    return f"Read as beside the scale, with no score: {listing(off)}." if off else None


def _seem_graded(steps: Sequence[str], found: Places) -> bool:
    return len(steps) > 3 and found.count(None) <= 1 and len(set(found) - {None}) > 2


def direction(values: Places, slack: float = 0, partly: bool = False) -> int:
    """1 if values rise from the first to the last, -1 if they fall, and 0 if they do neither.

    The ends must be known. Unless `partly`, under a third of the values may be unknown or tied.
    """
    known = [value for value in values if value is not None]
    doubtful = len(values) - len(set(known))
    if not values or values[0] is None or values[-1] is None or (doubtful > (len(values) - 1) // 3 and not partly):
        return 0
    # Two middles, as in "Neither, Mixed, Positive", leave the scale without a low end.
    if known.count(0) > 1 and slack:
        return 0
    sign = 1 if known[-1] > known[0] else -1
    rising = known[::sign]
    is_steady = all(low <= high + slack for low, high in itertools.pairwise(rising))
    is_steady = is_steady and all(low < high for low, high in zip(rising, rising[2:], strict=False))
    return sign if is_steady and rising[0] == min(known) < max(known) == rising[-1] else 0


def order_numbered(steps: Sequence[str], first: str, last: str) -> Order:
    """A scale of numbered steps. It follows its numbers, unless the words at its ends show that 1 is the top."""
    ends = [re.sub(r"^[\W\d]+|[\W\d]+$", "", end) for end in (first, last)]
    start, finish = places(ends)
    if start is not None and finish is not None and start > 0 > finish and not any(map(is_statement, ends)):
        return Order(tuple(steps[::-1]), "numbered steps, with the top first", True, REVERSED)
    return Order(tuple(steps), "numbered steps between labelled ends", True)


def order_words(answers: Sequence[str], in_grid: bool = False) -> Order:
    """Order answers that come in no stated order."""
    numbered = [answer for answer in answers if leading_number(answer) is not None or not is_off_scale(answer)]
    numbers = [leading_number(answer) for answer in numbered]
    if len(numbered) > 2 and len(set(numbers) - {None}) == len(numbered) and not any(map(is_band, numbered)):
        order = _numbered(_sorted(numbered, numbers))
        return order if order.is_scale else replace(order, options=_sorted(answers, list(map(leading_number, answers))))
    if in_grid and 3 < len(answers) <= MOST_STEPS and all(re.fullmatch(r"[A-Z]{1,2}\d{1,3}", a) for a in answers):
        doubt = "The codes have no labels; they are read as steps because a grid shares them."
        return Order(tuple(sorted(answers, key=lambda code: (len(code), code))), "coded steps", True, doubt)
    steps = _steps_among(answers)
    if steps and (scale := _anchored(steps) or _graded(steps)):
        return replace(scale, doubt=scale.doubt or _left_off(answers, steps))
    if steps and (poles := between_poles(answers)):
        return Order(tuple(poles), "two poles, of which neither is known to be the high one", could_be_scale=True)
    if steps and _seem_graded(answers, found := places(answers)):
        return Order(_sorted(answers, found), could_be_scale=True)
    starts = amounts(answers)
    if len(starts) - starts.count(None) >= max(2, len(answers) - 1):
        return Order(_sorted(answers, starts), "bands, in their order")
    return Order(tuple(sorted(answers, key=lambda answer: (not is_yes(answer), is_other(answer), is_no(answer)))))


def _sorted(answers: Sequence[str], values: Places) -> tuple[str, ...]:
    keys = [(value is None, value or 0, fold(answer), answer) for answer, value in zip(answers, values, strict=True)]
    return tuple(key[-1] for key in sorted(keys))


def _numbered(answers: tuple[str, ...]) -> Order:
    """Answers that each start with their number, such as "1 - Poor" or "3 stars"."""
    words = [re.sub(r"^\(?[-+]?[\d.]+\)?\W*", "", answer) for answer in answers]
    if all(words) and len(set(words)) == len(words) and (stated := order_stated(words)).is_scale:
        steps = tuple(answers[words.index(word)] for word in stated.options)
        is_reversed = answers.index(steps[0]) > answers.index(steps[-1])
        return Order(steps, "numbered steps", True, REVERSED if is_reversed else stated.doubt)
    off = asides(answers, in_order=True) if len(answers) <= 2 * MOST_STEPS else []
    steps = tuple(answer for answer in answers if answer not in off)
    is_anchored = not all(words) and not any(re.search(r"\d ?\+|^\d+ or? ", answer) for answer in answers)
    are_stars = all(re.fullmatch("(?i)stars?|estrellas?|étoiles?|sterne?", word) for word in words)
    are_years = all(re.fullmatch(r"(19|20)\d\d", step) for step in steps)
    if len(steps) <= MOST_STEPS and (is_anchored or are_stars) and not are_years:
        return order_numbered(steps, steps[0], steps[-1])
    return Order(answers, "numbered options")


def _anchored(answers: Sequence[str]) -> Order | None:
    """Order "Not at all", "2", "3", "4", "Very much"; or the same with "Very much (5)"."""
    bare = sorted(filter(str.isdecimal, answers), key=int)
    if len(bare) < 2 or any(is_band(answer) or re.search(r"[+<>]|more|less|than", answer) for answer in answers):
        return None
    inside = [re.findall(r"\d+", answer) for answer in answers]
    if all(len(found) == 1 for found in inside):
        steps = _sorted(answers, [float(found[0]) for found in inside])
        return order_numbered(steps, steps[0], steps[-1])
    ends = [answer for answer in answers if answer not in bare]
    # Beside a yes and a no, digits are keys pressed by mistake, unless they count up without a gap.
    if any(map(is_yes_or_no, ends)) and int(bare[-1]) - int(bare[0]) >= len(bare):
        return None
    found = places(ends)
    if len(ends) == 2 and found.count(None) == 1 and any(found):
        # One known end tells the other.
        found = [-sum(filter(None, found)) if place is None else place for place in found]
    if len(ends) not in (2, 3) or len(set(found) - {None}) < len(ends):
        return None
    low, *middle, high = _sorted(ends, found)
    half = len(bare) // 2
    return Order((low, *bare[:half], *middle, *bare[half:], high), "numbered steps between two labelled ends", True)


def _graded(steps: Sequence[str]) -> Order | None:
    """Words that each have a place of their own."""
    for found, reason in zip(_measures(steps), ("answers that tell how often", "answers in graded words"), strict=True):
        if len(set(found) - {None}) == len(steps):
            return Order(_sorted(steps, found), reason, True)
    return None


def order_by_use(answers: Sequence[str], counts: Floats) -> Order | None:
    """Order a grid's answers by who gives them, since people give neighbouring steps to most items.

    `counts` holds how often each respondent gave each answer. The words must still tell both ends.
    """
    steps = _steps_among(answers)
    counts = counts[:, [answers.index(step) for step in steps]]
    together = _together(counts)
    if not steps or not together.sum(axis=0).all():
        return None
    root = np.sqrt(together.sum(axis=0))
    inertias, axes = np.linalg.eigh(together / np.outer(root, root))
    ordered = _sorted(steps, (axes[:, -2] / root).tolist())
    if inertias[-2] < LEAST_INERTIA or not (sign := direction(_measures(ordered)[1], SLACK, partly=True)):
        return None
    doubt = "The order of the steps comes from who gave them, not from their words. Check it."
    return Order(ordered[::sign], "steps shared by a grid", True, doubt)


def is_used_in_order(counts: Floats) -> bool:
    """Whether the later the step that people give to one item, the later the steps that they give to the others."""
    together = _together(counts)
    given = together.sum(axis=0)
    return bool(given.all() and (np.diff(np.arange(len(given)) @ together / given) > 0).all())


def _together(counts: Floats) -> Floats:
    """How often one respondent gave each pair of answers, to two items."""
    return counts.T @ counts - np.diag(counts.sum(axis=0))


def step_counts(question: Question, steps: Sequence[str], columns: Sequence[Column]) -> Floats:
    """How often each respondent gave each step, over the items of a grid."""
    chosen = coding.choices(replace(question, options=tuple(steps), kind=Kind.SCALE), columns)
    return np.asarray(sum(part.codes[:, None] == np.arange(len(steps)) for part in chosen), dtype=float)


def complete_steps(questions: list[Question], columns: Sequence[Column]) -> list[Question]:
    """Give a scale the steps that nobody chose, where another question shows the same scale in full."""
    scales = {q.valid_options for q in questions if q.kind is Kind.SCALE and not q.is_spread}
    in_words = sorted((steps for steps in scales if not all(map(str.isdecimal, steps))), key=lambda s: (len(s), s))
    fullest = {steps: set(map(fold, steps)) for steps in in_words}

    def completed(question: Question) -> Question:
        column, given = columns[question.columns[0] - 1], set(map(fold, question.valid_options))
        is_guessed = question.kind in (Kind.SCALE, Kind.SINGLE) and not (
            question.is_spread or column.labels or column.order
        )
        if not is_guessed or len(given) < 2 or any(map(is_yes, given)):
            return question
        wider = [steps for steps, folded in fullest.items() if given < folded]
        if not wider or not all(set(steps) <= set(wider[-1]) for steps in wider):
            return question
        # Four steps with no middle are a scale of their own, not five with one unchosen.
        if question.kind is Kind.SCALE and is_mirrored(question.valid_options):
            return question
        reason = "answers from a scale that another question shows in full"
        question = replace(question, doubt=None, alternative=None) if question.alternative is Kind.SCALE else question
        return replace(question, kind=Kind.SCALE, options=wider[-1] + question.non_answers, reason=reason)

    return list(map(completed, questions))
