"""Where an answer in words stands on a scale: its direction times its strength."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations

from chimap.lexicon.vocabulary import languages, words
from chimap.lexicon.words import head

NONE, BARE = -5.0, 2.0
"""The places of "Not at all", and of a pole with no adverb."""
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
    "often": 2.2,
}
_STEPS_IN_TWO_LANGUAGES = 14
_OPPOSITE = re.compile(r"^(?:dis|des|in|im|ir|il|on|un|mis|nie|me|o)(?=\w{4})")
_WORD_OR_SIGN = re.compile(r"[\u3400-\u9fff]|[\uac00-\ud7af]{2}|[^\W\d\u2e80-\ud7af]{4,}")
_GRADING = ("middle", "none", "little", "negation", "low", "small", "high", "almost", "filler")


@lru_cache(maxsize=65_536)
def has(kind: str, text: str) -> bool:
    """Whether plain text holds a word of one of the lists about steps."""
    return bool(words(f"steps.{kind}").search(text))


def _adverbs() -> list[tuple[float, re.Pattern[str]]]:
    return [(strength, words(f"strengths.{name}")) for name, strength in _STRENGTHS.items()]


def is_adverb(word: str) -> bool:
    """Whether a plain word only says how much."""
    return _strength(word) is not None


def _strength(text: str) -> float | None:
    strength = next((value for value, adverbs in _adverbs() if adverbs.search(text)), None)
    if strength and (stronger := words("steps.stronger").match(text)) and _strength(text[stronger.end() :]):
        # "Far too much" is beyond "Too much", and "Very mild" below "Mild".
        return strength + (0.1 if strength >= 1 else -0.1)
    return strength - 0.5 if strength == _STRENGTHS["extremely"] and has("almost", text) else strength


@lru_cache(maxsize=4096)
def _place(text: str) -> float | None:
    is_small = has("small", text)
    is_low, is_high, is_negated = is_small or has("low", text), has("high", text), has("negation", text)
    # "Above average" is not the middle.
    if has("middle", text) or (has("average", text) and not (is_low or is_high)):
        return 0.0
    if has("none", text):
        return NONE + 0.5 * has("almost", text)
    if has("little", text):
        return 1.0 if is_low else -1.5 if words("steps.stronger").match(text) else -1.0
    strength = _strength(text)
    if strength is None and not is_low and words("steps.lack").fullmatch(text):
        return NONE + 1
    if strength is None and not (is_low or is_high or is_negated):
        return None
    return (strength or BARE) * (-1 if is_low != is_negated else 1)


@lru_cache(maxsize=4096)
def subject(text: str) -> frozenset[str]:
    """The stems of the words that do not grade: what a label is about."""
    return stems(ungraded(text))


def ungraded(text: str) -> str:
    """Plain text without the words that grade."""
    for grading in (*(words(f"steps.{kind}") for kind in _GRADING), *(adverbs for _, adverbs in _adverbs())):
        text = grading.sub(" ", text)
    return text


def stems(text: str) -> frozenset[str]:
    """The starts of the longer words, by which "satisfied", "dissatisfied" and "satisfaction" are one."""
    long = [word for word in text.split() if len(word) > 3 and not word.isdecimal() and not has("negation", word)]
    return frozenset(form[:4] for word in long for form in (word, _OPPOSITE.sub("", word)))


def _unshared(texts: Sequence[str]) -> list[set[str]]:
    """What each label is about that no other mentions."""
    uses = Counter(stem for text in texts for stem in stems(text))
    return [{stem for stem in subject(text) if uses[stem] == 1} for text in texts]


def strangers(texts: Sequence[str]) -> list[bool]:
    """Which labels have a subject of their own, and share no long word with another, as "Certain not to" does."""
    uses = Counter(word for text in texts for word in set(text.split()) if len(word) > 6)
    return [
        bool(unshared) and unshared == subject(text) and all(uses[word] < 2 for word in text.split())
        for text, unshared in zip(texts, _unshared(texts), strict=True)
    ]


def places(answers: Sequence[str]) -> list[float | None]:
    """Each answer's place on a scale of agreement, quality, amount or frequency; None if it has none.

    Examples
    --------
    >>> places(["Very dissatisfied", "Neutral", "Blue", "Somewhat satisfied"])
    [-3.0, 0.0, None, 1.0]
    """
    return list(_places(tuple(answers)))


@lru_cache(maxsize=4_096)
def _places(answers: tuple[str, ...]) -> list[float | None]:
    texts = _without_shared_pole(list(map(_grade, answers)))
    # "Low cost, Good quality, Very fast delivery" are options that happen to hold graded words.
    subjects = [min(len(unshared), 2) for unshared in _unshared(texts)]
    if len(texts) > 2 and (sum(subjects) >= len(texts) or 2 * subjects.count(0) < len(texts)):
        return [None] * len(texts)
    found = [_place(text) for text in texts]
    has_bad_side = any(has("low", text) and not has("frequency", text) for text in texts)
    used = {word for text in texts for word in text.split()}
    denied = {_OPPOSITE.sub("", word) for word in used if _OPPOSITE.match(word)}
    graded = {word for text, place in zip(texts, found, strict=True) if place is not None for word in text.split()}
    for index, text in enumerate(texts):
        # A bare "Relevant" takes its place from "Very relevant", and "Irrelevant" is its opposite.
        is_opposite = any(_OPPOSITE.sub("", word) in used - {word} for word in text.split())
        is_pole = is_opposite or text in denied or (text and graded >= set(text.split()))
        place = BARE if found[index] is None and is_pole and len(text.split()) < 4 else found[index]
        found[index] = -abs(place) if place and is_opposite and not has("negation", text) else place
        # "No effect" is the bottom of "low, high", and the middle of "negative, positive".
        if has_bad_side and has("no_effect", text):
            found[index] = 0.0
        elif has_bad_side and place and _is_neither_side(text, texts):
            found[index] = None
    signed, is_known = _two_sided(texts)
    return signed if is_known and all((place or 0) >= 0 for place in found) else found


def _is_neither_side(text: str, texts: Sequence[str]) -> bool:
    """Whether a label beside "Better" and "Worse" only happens to be graded: "Not at all", "Much as it was"."""
    if any(has(kind, text) for kind in ("low", "high", "little", "lowest")):
        return False
    is_related = any(stems(text) & stems(other) - {"much", "very"} for other in texts if other != text)
    return has("none", text) or has("negation", text) or (len(text.split()) > 3 and not is_related)


@lru_cache(maxsize=4096)
def _grade(answer: str) -> str:
    """The part of an answer that grades: "Rarely" of "Rarely, when I travel"."""
    opening = head(answer.partition(", ")[0])
    return opening if has("frequency", opening) and not subject(opening) else head(answer)


def _without_shared_pole(texts: list[str]) -> list[str]:
    """From "Not at all harmful" to "Very harmful", a scale measures how much, and harm is not its low end."""
    is_compared = any(has("compared", text) for text in texts)
    without_pole = ("none", "little", "middle") if is_compared else ("none", "little")
    named = [text for text in texts if has("low", text) or not any(has(kind, text) for kind in without_pole)]
    shared = set.intersection(*(set(text.split()) for text in named)) if len(named) > 1 else set()
    shared.update(word for text in texts if has("none", text) and not has("high", text) for word in text.split())
    poles = {word for word in shared if has("low", word) or (len(texts) > 2 and has("small", word))}
    return [" ".join("important" if word in poles else word for word in text.split()) for text in texts]


def _two_sided(texts: Sequence[str]) -> tuple[list[float | None], bool]:
    """Places between two poles that share their strengths, and whether it is known which pole is the high one."""
    poles: dict[str, dict[float, int]] = {}
    for index, text in enumerate(texts):
        strengths = ((value, adverbs.sub("", text).strip()) for value, adverbs in _adverbs() if adverbs.match(text))
        strength, pole = next(strengths, (BARE, text))
        poles.setdefault(pole, {})[strength] = index
    sides = sorted(
        (pole for pole in poles if pole and len(poles[pole]) > 1), key=lambda pole: (has("high", pole), pole)
    )
    if len(sides) != 2 or poles[sides[0]].keys() != poles[sides[1]].keys() or len(poles) > 3:
        return [], False
    signed = {i: sign * value for sign, pole in zip((-1, 1), sides, strict=True) for value, i in poles[pole].items()}
    found = [signed.get(index, 0.0 if _place(text) == 0 else None) for index, text in enumerate(texts)]
    return found, has("high", sides[0]) != has("high", sides[1])


def between_poles(answers: Sequence[str]) -> list[str]:
    """Answers such as "Very sweet, Sweet, Sour, Very sour" from one end to the other; none if they are not such."""
    found, _ = _two_sided([head(answer) for answer in answers])
    return sorted(answers, key=lambda answer: found[answers.index(answer)] or 0) if found else []


def is_balanced(answers: Sequence[str]) -> bool:
    """Whether a scale has two sides with as many steps each, such as those of agreement."""
    found = [place for place in places(answers) if place is not None]
    below, above = sum(place < 0 for place in found), sum(place > 0 for place in found)
    is_amount = any(has("small", head(answer)) for answer in answers)
    return len(found) == len(answers) <= 2 * below + 1 and below == above > 0 and not is_amount


def is_agreement(high: Sequence[str], low: Sequence[str]) -> bool:
    """Whether the steps at one end of a scale all agree, and those at the other all disagree."""
    found = places([*high, *low])
    signs = [(place or 0) * sign for place, sign in zip(found, [1] * len(high) + [-1] * len(low), strict=True)]
    return bool(signs) and min(signs) > 0 and all(has("agreement", head(step)) for step in (*high, *low))


def is_mirrored(answers: Sequence[str]) -> bool:
    """Whether the two sides also have the same strengths, so that no step is lacking."""
    found = [place or 0 for place in places(answers)]
    return found.count(0) < 2 and sorted(found) == sorted(-place for place in found)


def are_worded_alike(steps: Sequence[str]) -> bool:
    """Whether labels vary one wording as the steps of a scale do, in any language: "velmi dobrá, spíše dobrá, …".

    Half of them share a word with the next, and the last, which might say "don't know", shares one with another.
    Names share words too, as "Green Party" and "Labour Party" do, but have capitals.
    """
    if any(word.istitle() for step in steps for word in step.split()[1:]):
        return False
    said = [set(_WORD_OR_SIGN.findall(head(step))) for step in steps]
    return 2 * sum(map(bool, map(set.intersection, said, said[1:]))) >= len(steps) - 1 and any(
        said[-1] & other for other in said[:-1]
    )


def is_statement(answer: str) -> bool:
    """Whether a label takes a position, and is more than a grade of one thing."""
    text = head(answer)
    return len({word for word in text.split() if word[:4] in subject(text)}) > 1 or has("lowest", text)


def has_translated_steps(answers: Sequence[str]) -> bool:
    """Whether two steps or more are each there twice, in the words of different languages.

    Examples
    --------
    >>> has_translated_steps(["Good", "Bueno", "Bad", "Malo"]), has_translated_steps(["Good", "Easy", "Bad", "Hard"])
    (True, False)
    """
    texts = [head(answer) for answer in answers] if 3 < len(answers) <= _STEPS_IN_TWO_LANGUAGES else []
    alike = [(a, b) for a, b in combinations(texts, 2) if _place(a) == _place(b) and _place(a)]
    if len({_place(text) for text, _ in alike}) < 2:
        return False
    return (
        len({_place(a) for a, b in alike if not _languages(a) & _languages(b) and _languages(a) and _languages(b)}) > 1
    )


@lru_cache(maxsize=4096)
def _languages(text: str) -> frozenset[str]:
    """The languages whose lists grade a text. Those of the others leave to English what it already matches."""
    names = ("steps.none", "steps.little", "steps.low", "steps.high", *(f"strengths.{name}" for name in _STRENGTHS))
    found = frozenset(code for name in names for code in languages(name) if words(name, code).search(text))
    return found - {"en"} or found
