"""The words of some clauses that say most in a given room, and still read as a phrase."""

import math
import re
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from chimap.lexicon.shortening.grammar import SMALL, Clause, Part, Word

# Costs, in units of an ordinary word's worth. The first two depend on the word that is left out beside the cut.
_ENDING_BEFORE = {
    Part.LINK: 0.15,
    Part.JOINS: 0.2,
    Part.ASKS: 0.3,
    Part.OF: 0.7,
    Part.HELPER: 1.0,
    Part.ARTICLE: 1.5,
}
_STARTING_AFTER = {Part.HELPER: 0.3, Part.LINK: 0.6, Part.OF: 0.6, Part.JOINS: 0.4, Part.ASKS: 0.6}
_NO_MODIFIER, _NO_HEAD = 0.8, 3.0
_WITHIN_A_CLAUSE, _NEW_CLAUSE, _AT_A_COMMA = 1.8, 0.55, 0.1
_NO_ARTICLE, _A_LETTER, _DANGLING = 0.2, 0.008, 6.0
_MOST_WORDS = 60
_ADJECTIVE = re.compile(r"\w{3,}(?:[cnirt]al|ic|ive|ous|lich\w*|isch\w*)")
HEAD_FIRST = ("es", "fr", "pt", "it", "ca")


class Phrase(NamedTuple):
    score: float
    text: str


def best_phrase(
    clauses: Sequence[Clause], worth: Sequence[Sequence[float]], room: int, language: str, *, in_parts: bool
) -> Phrase:
    """A run of words, or if `in_parts` one from each of several clauses, of the greatest `worth` less its cuts.

    A cut is cheap where a phrase ends, and dear within a name or after a small word. Nothing but an English article
    is taken out of the middle of a run, as in a headline: what was left would seldom be a phrase.
    """
    no_first, no_last = (_NO_HEAD, _NO_MODIFIER) if language in HEAD_FIRST else (_NO_MODIFIER, _NO_HEAD)
    found: list[Phrase] = []
    for clause, values in zip(clauses, worth, strict=True):
        run, runs = clause.words[:_MOST_WORDS], []
        ends = [
            _end_cost(run, at, _NO_MODIFIER if _is_noun(word, language) else no_last) for at, word in enumerate(run)
        ]
        spared = {at for at, word in enumerate(run) if word.part is Part.ARTICLE and language == "en"}
        for start, left_out in product(range(len(run)), {frozenset[int](), frozenset(spared)}):
            score, text = -_start_cost(run, start, no_first), ""
            for place, word in enumerate(run[start:], start):
                if place in left_out and text and run[min(place + 1, len(run) - 1)].part is not Part.OF:
                    score -= _NO_ARTICLE
                    continue
                if len(text + word.text) > room:
                    break
                score += values[place] - _A_LETTER * len(word.text)
                runs.append(Phrase(score - ends[place], text + word.text))
                text += word.text + word.trail
        runs = _worthwhile(runs)
        joined = [
            Phrase(first.score + second.score - _NEW_CLAUSE, f"{first.text}: {second.text}")
            for first in (found if in_parts else ())
            for second in runs
            if len(f"{first.text}: {second.text}") <= room
        ]
        found = _worthwhile([*found, *runs, *joined])
    return max(found, default=Phrase(-math.inf, ""))


def _worthwhile(phrases: Sequence[Phrase]) -> list[Phrase]:
    """Those that say more than every shorter one."""
    kept: list[Phrase] = []
    for phrase in sorted(phrases, key=lambda phrase: (len(phrase.text), -phrase.score)):
        if not kept or phrase.score > kept[-1].score:
            kept.append(phrase)
    return kept


def _start_cost(run: Sequence[Word], place: int, no_first: float) -> float:
    word = run[place]
    # Without its "If", a condition would read as a fact.
    if place < 2 and run[0].part is Part.JOINS and any("," in each.trail for each in run):
        return _DANGLING * place
    if not place:
        return _WITHIN_A_CLAUSE * (word.part in (Part.OF, Part.JOINS))
    before = run[place - 1]
    if before.part is Part.ARTICLE and not before.trail.strip():
        return _NO_ARTICLE + _start_cost(run, place - 1, _NO_MODIFIER) + _WITHIN_A_CLAUSE * (word.part in SMALL)
    cost = _AT_A_COMMA if before.trail.strip() else _STARTING_AFTER.get(before.part, no_first) + _is_name(before, word)
    is_loose = word.part in (Part.OF, Part.LINK, Part.JOINS, Part.HELPER, Part.ASKS)
    is_loose = is_loose or (before.part, word.part) == (Part.ASKS, Part.VAGUE)  # "how often"
    is_loose = is_loose and not (before.trail.strip() and word.part in (Part.HELPER, Part.ASKS))
    cost += _NEW_CLAUSE * (place == 1 and before.part is Part.CONTENT)
    # In "trade with China is good", China is not what is good.
    is_false_subject = before.part in (Part.LINK, Part.OF) and any(
        w.part is Part.HELPER for w in run[place + 1 : place + 3]
    )
    is_loose = is_loose or is_false_subject
    return cost + _WITHIN_A_CLAUSE * is_loose + _DANGLING * _is_negated(run, place)


def _end_cost(run: Sequence[Word], place: int, no_last: float) -> float:
    word = run[place]
    if place == len(run) - 1:
        return _DANGLING * (word.part in (Part.ARTICLE, Part.OF, Part.JOINS)) + _NEW_CLAUSE * (word.part in SMALL)
    if _ADJECTIVE.fullmatch(word.plain) and (word.trail.strip() or run[place + 1].part is Part.JOINS):
        return no_last  # "political or religious extremists"
    if word.trail.strip():
        return _AT_A_COMMA + _WITHIN_A_CLAUSE * (word.part in SMALL)
    after = run[place + 1]
    if word.part in (*SMALL, Part.NEGATION, Part.ASKS, Part.VERSUS) or (
        word.part is Part.COMPARISON and (after.part is not Part.LINK or run[place - 1].part is Part.JOINS)
    ):
        return _DANGLING * (1 + 3 * (word.part in SMALL))  # not even to keep a negation
    if is_inverted(run, place + 1):
        return _AT_A_COMMA
    # "En lugar de" is one link.
    is_link = place > 0 and after.part is Part.OF and run[place - 1].plain in ("in", "en", "em", "au")
    return _ENDING_BEFORE.get(after.part, no_last) + _is_name(word, after) + _NO_MODIFIER * is_link


def is_inverted(run: Sequence[Word], place: int) -> bool:
    """Whether a word is the "do" of "which brand do you buy", which reads badly without its "which"."""
    is_pair = [word.part for word in run[place : place + 2]] == [Part.HELPER, Part.HELPER]
    return is_pair and place > 1 and run[place - 1].part is not Part.HELPER and Part.ASKS in (run[0].part, run[1].part)


def _is_negated(run: Sequence[Word], place: int) -> bool:
    """Whether a word would say the opposite without those just before it."""
    return any(word.part is Part.NEGATION for word in run[max(place - 2, 0) : place])


def _is_noun(word: Word, language: str) -> bool:
    return language == "de" and word.text.istitle()


def _is_name(first: Word, second: Word) -> bool:
    return first.text.istitle() and second.text.istitle() and first.part is second.part is Part.CONTENT
