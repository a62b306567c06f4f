"""Where an answer in words stands on a scale: its direction times its strength."""

import re
from collections.abc import Sequence

from chimap.lexicon.vocabulary import words
from chimap.lexicon.words import head, is_other, plain

# The first list that matches counts, so phrases come before the words in them.
_STRENGTHS = {
    "nearly_always": 3.5,
    "once": 0.3,
    "slightly": 0.5,
    "occasionally": 0.7,
    "somewhat": 1.0,
    "moderately": 1.3,
    "fairly": 1.6,
    "quite": 2.4,
    "extremely": 4.0,
    "very": 3.0,
    "often": 2.0,
}


def _has(kind: str, text: str) -> bool:
    return bool(words(f"steps.{kind}").search(text))


def _strengths() -> list[tuple[float, re.Pattern[str]]]:
    return [(strength, words(f"strengths.{name}")) for name, strength in _STRENGTHS.items()]


def is_off_scale(answer: str) -> bool:
    """Whether an answer, among ratings, says that there is nothing to rate."""
    return _has("off_scale", plain(answer))


def is_aside(answer: str) -> bool:
    """Whether an answer is worded as those beside a scale are: "No basis to judge", "Heard of, no opinion"."""
    text = plain(answer)
    return len(text.split()) > 2 and not _has("middle", text) and (_place(text) is None or _has("negation", text))


def _place(text: str) -> float | None:
    strength = next((value for value, adverbs in _strengths() if adverbs.search(text)), None)
    stronger = words("steps.stronger").match(text)
    if strength and stronger:
        # "Far too much" is beyond "Too much".
        strength += 0.1 * any(adverbs.search(text[stronger.end() :]) for _, adverbs in _strengths())
    if _has("middle", text) and not (re.search("average|medi[ao]", text) and len(text.split()) > 1):
        return 0.0
    if _has("none", text):
        return -4.5 if _has("almost", text) else -5.0
    bad = _has("low", text)
    if _has("little", text) and not bad:
        return -1.5 if stronger else -1.0
    negated = _has("negation", text)
    if strength is None and not bad and re.fullmatch(r"(?:no|not an?) \w+", text):
        return -4.0
    if strength is None and not (bad or negated or _has("high", text)):
        return None
    return (strength or 2.0) * (-1 if bad != negated else 1)


def places(answers: Sequence[str]) -> list[float | None]:
    """Each answer's place on a scale of agreement, quality, amount or frequency; None if it has none."""
    heads = [head(answer) for answer in answers]
    # "No effect" is the bottom of "low, high", and the middle of "negative, positive".
    if any(re.search("negativ|decreas|wors", text) for text in heads):
        heads = ["neutral" if re.fullmatch(r"no \w+", text) else text for text in heads]
    heads = _without_shared_pole(heads)
    found = [_place(text) if len(text.split()) <= 12 else None for text in heads]
    vocabulary = {word for text, place in zip(heads, found, strict=True) if place is not None for word in text.split()}
    for index, text in enumerate(heads):
        # A bare "Relevant" takes its place from "Very relevant", and "Irrelevant" is its opposite.
        opposite = any(re.sub("^(?:dis|des|in|im|ir|il|on|mis|nie)", "", w) in vocabulary - {w} for w in text.split())
        place = found[index]
        if place is None and (opposite or (text and set(text.split()) <= vocabulary)):
            place = 2.0
        found[index] = -abs(place) if place and opposite and not _has("negation", text) else place
    return _two_sided(heads, found)


def _without_shared_pole(heads: list[str]) -> list[str]:
    """From "Not at all harmful" to "Very harmful", a scale measures how much, and harm is not its low end."""
    shared = set.intersection(*(set(text.split()) for text in heads)) if len(heads) > 2 else set()
    poles = set(filter(words("steps.low").fullmatch, shared))
    return [" ".join("important" if word in poles else word for word in text.split()) for text in heads]


def _two_sided(heads: Sequence[str], found: list[float | None]) -> list[float | None]:
    """Set apart two poles that are known only by their shared strengths: "Very quiet, Quiet, Noisy, Very noisy"."""
    poles: dict[str, dict[float, int]] = {}
    for index, text in enumerate(heads):
        strengths = ((value, adverbs.sub("", text).strip()) for value, adverbs in _strengths() if adverbs.match(text))
        strength, pole = next(strengths, (2.0, text))
        poles.setdefault(pole, {})[strength] = index
    # The pole that is known to be good is the high one; else the order is that of the alphabet.
    sides = sorted((pole for pole in poles if pole and len(poles[pole]) > 1), key=lambda p: (_has("high", p), p))
    if len(sides) != 2 or poles[sides[0]].keys() != poles[sides[1]].keys() or any((place or 0) < 0 for place in found):
        return found
    if len(heads) > 2 * len(poles[sides[0]]) + 1:
        return found
    signed = {
        index: sign * value for sign, pole in zip((-1, 1), sides, strict=True) for value, index in poles[pole].items()
    }
    return [signed.get(index, 0.0 if not is_other(text) else None) for index, text in enumerate(heads)]
