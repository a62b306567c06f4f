"""Labels whose meaning depends on their neighbours: "ns" is a province among provinces, and "Declined" an outcome."""

import re
from collections.abc import Collection, Sequence

from chimap.lexicon.amounts import frequencies
from chimap.lexicon.steps import NONE, has, is_balanced, places, stems, strangers, subject
from chimap.lexicon.vocabulary import words
from chimap.lexicon.words import (
    core,
    first_part,
    head,
    is_no,
    is_non_answer,
    is_none_of_these,
    is_nothing,
    is_other,
    is_volunteered,
    is_yes,
    is_yes_or_no,
)

# "Never heard of it" is the lowest step of knowing, and "Does not apply" of applying.
_FAMILIES = ("knowing", "using", "applying", "certainty", "outcome")
_LONGEST_SCALE = 11
# Further into a sentence, "depends" or "have not" is part of a statement.
_OPENING_WORDS = 5


def non_answers_among(answers: Collection[str], apart: Collection[str] = ()) -> list[str]:
    """The non-answers among a question's answers. `apart` are those that a file codes away from the rest.

    Examples
    --------
    >>> non_answers_among(["DK", "SE", "FI", "IS", "Refused"])
    ['Refused']
    """
    suspects = [a for a in answers if is_non_answer(a) or _opens_as("hedged", a) or (a in apart and a == "NA")]
    doubtful = [answer for answer in suspects if answer not in apart and _could_be_real(answer)]
    others = [answer for answer in answers if answer not in suspects] if doubtful else []
    return [answer for answer in suspects if answer not in doubtful or not _is_real(answer, others)]


def _opens_as(kind: str, label: str) -> bool:
    return bool(words(f"answers.{kind}").fullmatch(core(first_part(label))))


def _is_short(label: str) -> bool:
    return len(label) <= 3 and label.isalpha()


def _is_listed(label: str, *kinds: str) -> bool:
    return any(words(f"answers.{kind}").fullmatch(core(label)) for kind in kinds)


def _could_be_real(label: str) -> bool:
    return _is_listed(label, "ambiguous", "lowest", "denied") or _is_short(label) or not is_non_answer(label)


def _is_real(label: str, others: Sequence[str]) -> bool:
    if _is_short(label):
        alike = [a for a in others if _is_short(a) and len(a) > 1 and a.isupper() == label.isupper()]
        return sum(not is_yes_or_no(other) for other in alike) > 1
    if _is_listed(label, "lowest", "denied") and not _is_listed(label, "ambiguous"):
        return _continues(label, others)
    if len(others) == 1 or sum(_continues(label, [other]) for other in others) > 1:
        return True
    # Among ratings, amounts or a yes and no, "Declined" can only be a refusal.
    found = places(others) if len(others) <= _LONGEST_SCALE else [None] * len(others)
    if has("low", core(label)) and None not in found and 0 in found and min(filter(None, found), default=0) > 0:
        return True  # the side that "Improved" and "Stayed the same" lack
    measured = [
        place is not None or is_yes(first_part(other)) or is_no(first_part(other)) or any(map(str.isdigit, other))
        for other, place in zip(others, found, strict=True)
    ]
    return bool(others) and sum(measured) <= len(others) / 2


def _continues(label: str, others: Sequence[str]) -> bool:
    """Whether a label denies the very thing that the others grade."""
    text, neighbours = core(label), [core(other) for other in others]
    if _is_listed(label, "denied") and any(stems(text) & stems(other) for other in neighbours):
        return True
    return any(has(family, text) and any(has(family, other) for other in neighbours) for family in _FAMILIES)


def is_off_scale(answer: str) -> bool:
    """Whether an answer, among ratings or numbers, says that there is nothing to rate."""
    if "/" in answer and is_non_answer(answer.rpartition("/")[2]) and is_denial(answer):
        return not is_nothing(first_part(answer))  # "Not tracked / Unknown"
    found = words("steps.off_scale").search(core(answer))
    return found is not None and found.string.count(" ", 0, found.start()) < _OPENING_WORDS


def is_denial(answer: str) -> bool:
    """Whether an answer holds a word such as "no" or "never"."""
    return has("negation", head(answer)) or has("none", head(answer))


def is_other_ballot(answer: str) -> bool:
    """Whether an answer names a form of a split questionnaire."""
    return _is_listed(answer, "other_ballot")


def is_exemption(answer: str) -> bool:
    """Whether a non-answer says why the question did not apply, as "Didn't take it" does.

    Examples
    --------
    >>> [is_exemption(answer) for answer in ("No car", "Form B", "No idea", "None of these", "No difference")]
    [True, True, False, False, False]
    """
    # Archives write NAP for "not applicable", and NAV for "not available".
    if is_other_ballot(answer) or re.match(r"NA[PV]\b", answer):
        return True
    return is_denial(answer) and not is_reply(answer)


def is_reply(answer: str) -> bool:
    """Whether a non-answer is known as something that people say when they are asked: "No idea", "No difference"."""
    is_stock = is_non_answer(answer) or is_no(answer) or is_none_of_these(answer) or _opens_as("hedged", answer)
    is_stance = any(has(kind, head(answer)) for kind in ("middle", "no_effect", "little"))
    return is_stock or is_stance or bool(words("answers.stance").search(core(answer)))


def is_undecided(answer: str) -> bool:
    """Whether an answer is a step if it is offered in the middle of a scale, and otherwise is none."""
    return bool(words("steps.undecided").fullmatch(head(answer)))


def asides(answers: Sequence[str], in_order: bool = False) -> list[str]:
    """The answers that would be no steps, were the others a scale. `in_order` means that the file gives their order.

    Examples
    --------
    >>> asides(["Poor", "Fair", "Good", "Have not used it"]), asides(["Rarely", "Often", "Have not used it"])
    (['Have not used it'], [])
    """
    ends = {answers[0], *answers[-2:]} if in_order else set(answers)
    suspects = [a for a in answers if is_off_scale(a) or (a in ends and (is_other(a) or is_volunteered(a)))]
    if in_order and is_undecided(answers[-1]):
        suspects.append(answers[-1])
    for suspect in dict.fromkeys(suspects):
        steps = [answer for answer in answers if answer not in suspects]
        is_middle = in_order and 2 * answers.index(suspect) + 1 == len(answers)
        if len(steps) < 3 or is_middle or not _is_aside(suspect, steps, in_order):
            suspects = [answer for answer in suspects if answer != suspect]
    return list(dict.fromkeys(suspects))


def _is_aside(answer: str, steps: Sequence[str], in_order: bool) -> bool:
    found = places(steps)
    has_bottom = NONE in found or NONE + 1 in found
    if is_off_scale(answer):
        is_frequency = any(frequencies(steps)) or any(has("frequency", head(step)) for step in steps)
        # "No experience" lies below "Some experience", and beside "Bad experience".
        if all(stems(core(answer)) & stems(core(step)) for step in steps) and not is_balanced(steps):
            return False
        return not (_continues(answer, steps) or (has("using", core(answer)) and is_frequency and not has_bottom))
    if is_other(answer) or is_undecided(answer):
        return has_bottom or is_balanced(steps)
    # Beside two sides with no middle, an unknown answer may be that middle.
    if is_balanced(steps) and 0 in found:
        return True
    return has_bottom and in_order and not has("middle", head(answer))


def unrelated_denials(answers: Sequence[str]) -> list[str]:
    """The answers that deny something which the scale of the others is not about, as "No pets" does among ratings."""
    texts = [head(answer) for answer in answers]
    denials = [
        answer
        for answer, text, is_stranger in zip(answers, texts, strangers(texts), strict=True)
        if is_stranger and is_denial(answer) and not any(has(kind, text) for kind in ("middle", "no_effect", "lowest"))
    ]
    steps = [answer for answer in answers if answer not in denials]
    if not denials or NONE in places(steps):
        return denials
    # "No attention" is the bottom of "A little, A lot", of "Low, High" and of "Monthly, Weekly".
    rest = [head(step) for step in steps]
    if any(has("frequency", text) for text in rest):
        return [answer for answer in denials if not has("none", head(answer)) and not has("using", head(answer))]
    is_rating = any(subject(text) or has("low", text) or has("high", text) for text in rest)
    return denials if is_rating and not any(frequencies(steps)) and not any(has("small", text) for text in rest) else []
