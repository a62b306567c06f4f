"""Options in their order, and whether they make a scale."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from chimap.lexicon import amounts, frequencies, is_aside, is_off_scale, places
from chimap.lexicon.words import fold, is_no, is_other, is_yes, leading_number
from chimap.survey.detect.profile import MOST_STEPS
from chimap.survey.sheet import Column, Floats
from chimap.variables.question import Kind, Question


@dataclass(frozen=True)
class Order:
    """Options in order. A scale runs from low to high, and may leave some answers off it."""

    options: tuple[str, ...]
    reason: str = ""
    is_scale: bool = False
    doubt: str | None = None


def order_words(answers: Sequence[str], in_grid: bool = False) -> Order:
    """Order answers that come in no stated order."""
    numbers = [leading_number(answer) for answer in answers]
    if len(answers) > 2 and len(set(numbers) - {None}) == len(answers) and not _are_bands(answers):
        ordered = _sorted(answers, numbers)
        words = [re.sub(r"^\(?[-+]?[\d.]+\)?\W*", "", answer) for answer in ordered]
        anchored = not all(words) and len(answers) <= MOST_STEPS and not any(w.startswith(("or ", "o ")) for w in words)
        anchored = anchored or all(re.fullmatch("(?i)stars?|estrellas?|étoiles?|sterne?", word) for word in words)
        stated = order_stated(words)
        is_scale = (anchored and not any("+" in answer for answer in answers)) or stated.is_scale
        ordered = tuple(answer for answer, word in zip(ordered, words, strict=True) if word in stated.options)
        return Order(ordered, "numbered steps" if is_scale else "numbered options", is_scale)
    if in_grid and 3 < len(answers) <= MOST_STEPS and all(re.fullmatch(r"[A-Z]{1,2}\d{1,3}", a) for a in answers):
        doubt = "The codes have no labels; they are read as steps because a grid shares them."
        return Order(tuple(sorted(answers, key=lambda code: (len(code), code))), "coded steps", True, doubt)
    if 2 < len(answers) <= MOST_STEPS:
        if anchored_ends := _anchored(answers, numbers):
            return Order(anchored_ends, "numbered steps between two labelled ends", True)
        if order := _graded(answers, frequencies(answers), "answers that tell how often", in_grid):
            return order
        steps = _on_scale(answers)
        if order := _graded(steps, places(steps), "answers in graded words", in_grid):
            return order
    starts = amounts(answers)
    banded = [answer for answer, start in zip(answers, starts, strict=True) if start is not None]
    if len(banded) >= max(2, len(answers) - 1):
        return Order(_sorted(answers, starts), "bands, in their order")
    return Order(tuple(sorted(answers, key=lambda answer: (not is_yes(answer), is_other(answer), is_no(answer)))))


def _on_scale(answers: Sequence[str]) -> list[str]:
    """The answers without a "Have not used it", unless that is the bottom of a scale of use."""
    for extra in (answer for answer in answers if is_aside(answer) or is_other(answer)):
        # What is left over beside two mirrored halves is no step.
        if len(rest := [answer for answer in answers if answer != extra]) > 3 and _is_balanced(rest):
            return rest
    steps = [answer for answer in answers if not is_off_scale(answer)]
    of_use = any(re.search(r"(?i)\b(us(e|ed|ing)|heard|often|rarely|sometimes|occasionally)\b", step) for step in steps)
    return steps if len(answers) - len(steps) == 1 and not of_use else list(answers)


def _are_bands(answers: Sequence[str]) -> bool:
    return sum(bool(re.match(r"[\d.,]+\s*(?:-|–|to|a|à|bis)\s*\d", answer)) for answer in answers) > 0


def _sorted(answers: Sequence[str], values: Sequence[float | None]) -> tuple[str, ...]:
    keys = [(value is None, value or 0, fold(answer), answer) for answer, value in zip(answers, values, strict=True)]
    return tuple(key[-1] for key in sorted(keys))


def _anchored(answers: Sequence[str], numbers: Sequence[float | None]) -> tuple[str, ...] | None:
    """Order "Not at all", "2", "3", "4", "Very much"; or the same with "Very much (5)"."""
    inside = [re.findall(r"\d+", answer) for answer in answers]
    bare = sum(answer.isdecimal() for answer in answers)
    if bare < 2 or _are_bands(answers) or any(re.search(r"[+<>]|more|less|than", answer) for answer in answers):
        return None
    if all(len(found) == 1 for found in inside):
        return _sorted(answers, [float(found[0]) for found in inside])
    ends = [answer for answer, number in zip(answers, numbers, strict=True) if number is None]
    low_high = places(ends)
    if len(ends) == 2 and low_high.count(None) == 1 and any(low_high):
        # One known end tells the other.
        low_high = [-sum(filter(None, low_high)) if place is None else place for place in low_high]
    if len(ends) not in (2, 3) or len(set(low_high) - {None}) < len(ends):
        return None
    low, *middle, high = _sorted(ends, low_high)
    steps = [answer for answer in _sorted(answers, numbers) if answer not in ends]
    return (low, *steps[: len(steps) // 2], *middle, *steps[len(steps) // 2 :], high)


def _graded(answers: Sequence[str], values: Sequence[float | None], reason: str, in_grid: bool) -> Order | None:
    placed = {answer: value for answer, value in zip(answers, values, strict=True) if value is not None}
    left_off = [answer for answer in answers if answer not in placed]
    ties = len(placed) - len(set(placed.values()))
    if len(placed) < 3 or len(left_off) > (in_grid and len(placed) > 3) or ties > (len(placed) > 4):
        return None
    if any(map(is_yes, placed)) and any(map(is_no, placed)) and len(placed) == 3:
        return None
    # Statements that happen to hold graded words share no wording and run long.
    words = Counter(word for answer in placed for word in set(fold(answer).split()))
    if max(words.values()) < len(placed) / 2 and min(len(answer.split()) for answer in placed) > 3:
        return None
    doubt = "Two steps seem equally strong; check their order." if ties else None
    doubt = f"{left_off[0]!r} has no place on the scale, and is read as a non-answer." if left_off else doubt
    return Order(_sorted(list(placed), list(placed.values())), reason, True, doubt)


def order_by_use(answers: Sequence[str], counts: Floats) -> Order | None:
    """Order a grid's answers by who gives them, since people give neighbouring steps to most items.

    `counts` holds how often each respondent gave each answer. The words must still tell which end is high.
    """
    together = counts.T @ counts - np.diag(counts.sum(axis=0))
    known = [(index, place) for index, place in enumerate(places(answers)) if place is not None]
    if len(counts) < 30 or not together.sum(axis=0).all() or len({place for _, place in known}) < 2:
        return None
    root = np.sqrt(together.sum(axis=0))
    values, vectors = np.linalg.eigh(together / np.outer(root, root))
    axis = vectors[:, -2] / root
    agreement = np.corrcoef([axis[index] for index, _ in known], [place for _, place in known])[0, 1]
    if values[-2] < 0.1 or not abs(agreement) > 0.7:
        return None
    doubt = "The order of the steps comes from who gave them, not from their words. Check it."
    return Order(_sorted(answers, (axis * agreement).tolist()), "steps shared by a grid", True, doubt)


def order_stated(options: Sequence[str], ordinal: bool = False) -> Order:
    """Keep a stated order, turned round if it is a scale that runs from high to low."""
    if (
        not 2 < len(options) <= MOST_STEPS
        or any(map(is_other, _on_scale(options)))
        or (len(options) == 3 and any(map(is_no, options)))
    ):
        return Order(tuple(options), "labelled options")
    first, *between, last = (re.sub(r"[\W\d]+", "", option) for option in options)
    alike = between.count(between[0]) >= max(3, len(between) - 1) and between[0] not in (first, last)
    lettered = len(between) > 2 and max(map(len, between)) == 1 and min(len(first), len(last)) > 3
    if alike or lettered:
        return Order(tuple(options), "numbered steps between labelled ends", True)
    for rate, steps in ((frequencies, list(options)), (places, _on_scale(options))):
        if len(options) % 2 and options[len(options) // 2] not in steps:
            # Whatever it says, what is offered in the very middle is a step.
            steps = list(options)
        found = rate(steps)
        if rate is places and len(steps) % 2 and found[-1] == 0 and 0 not in found[:-1]:
            # A middle step that interviewers do not read out is listed last.
            steps.insert(len(steps) // 2, steps.pop())
            found = rate(steps)
        values = [value for value in found if value is not None]
        rises = sum((b > a) - (b < a) for a, b in itertools.combinations(values, 2))
        enough = len(values) >= max(3 - ordinal, 0.6 * len(steps) if rate is places else len(steps) - 1)
        enough = enough and len(set(values)) >= 3 - ordinal
        if enough and abs(rises) >= 0.66 * len(values) * (len(values) - 1) / 2:
            return Order(tuple(steps[:: 1 if rises > 0 else -1]), "graded labels, in their stated order", True)
    return Order(tuple(options), "stated to be ordinal" if ordinal else "labelled options", ordinal)


def complete_steps(questions: list[Question], columns: Sequence[Column]) -> list[Question]:
    """Give a scale the steps that nobody chose, where another question shows the same scale in full."""
    scales = {q.valid_options for q in questions if q.kind == Kind.SCALE and not q.is_spread}
    fullest = sorted((steps for steps in scales if not all(map(str.isdecimal, steps))), key=lambda s: (len(s), s))

    def stated(question: Question) -> bool:
        column = columns[question.columns[0] - 1]
        return bool(column.labels or column.order)

    completed = []
    for question in questions:
        own = set(map(fold, question.valid_options))
        guessed = question.kind in (Kind.SCALE, Kind.SINGLE) and not question.is_spread and not stated(question)
        if guessed and len(own) > 1 and not any(map(is_yes, own)):
            wider = [steps for steps in fullest if own < set(map(fold, steps))]
            # Four steps with no middle are a scale of their own, not five with one unchosen.
            balanced = question.kind == Kind.SCALE and _is_balanced(question.valid_options)
            if wider and not balanced and all(set(steps) <= set(wider[-1]) for steps in wider):
                reason = "answers from a scale that another question shows in full"
                question = replace(question, kind=Kind.SCALE, options=wider[-1] + question.non_answers, reason=reason)
        completed.append(question)
    return completed


def _is_balanced(steps: Sequence[str]) -> bool:
    values = [value or 0 for value in places(steps)]
    return values.count(0) < 2 and sorted(values) == sorted(-value for value in values)
