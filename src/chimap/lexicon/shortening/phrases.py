"""The words of some clauses that say most in a given room, and still read as a phrase."""

import math
import re
from collections.abc import Sequence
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
_STARTING_AFTER = {Part.ARTICLE: 0.1, Part.HELPER: 0.15, Part.LINK: 0.3, Part.OF: 0.4, Part.JOINS: 0.4, Part.ASKS: 0.6}
_RESUMING_AT = {Part.LINK: 1.1, Part.OF: 1.8, Part.JOINS: 2.5}
_NO_MODIFIER, _NO_HEAD = 0.8, 2.0
_WITHIN_A_CLAUSE, _NEW_CLAUSE, _AT_A_COMMA = 1.8, 0.55, 0.1
_NO_ARTICLE, _A_LETTER, _DANGLING = 0.1, 0.008, 6.0
_MOST_WORDS, _ROOM_OF_A_PHRASE = 60, 50
_ADJECTIVE = re.compile(r"\w{3,}(?:[cnirt]al|ic|ive|ous|lich\w*|isch\w*)")
HEAD_FIRST = ("es", "fr", "pt", "it", "ca")


class Phrase(NamedTuple):
    score: float
    text: str


def best_phrase(
    clauses: Sequence[Clause], worth: Sequence[Sequence[float]], room: int, language: str, *, in_parts: bool
) -> Phrase:
    """Runs of words, in their order, of the greatest total `worth` less the cost of each cut.

    A cut is cheap where a phrase ends, and dear within a name or after a small word. For each length, the best text
    that ends at each word is found from those that end at earlier words. Unless it may be `in_parts`,
    a phrase is one run, less its articles.
    """
    no_first, no_last = (_NO_HEAD, _NO_MODIFIER) if language in HEAD_FIRST else (_NO_MODIFIER, _NO_HEAD)
    # Where there is room for a sentence, gaps in it are not worth the few words that they gain.
    gap = max(room / _ROOM_OF_A_PHRASE, 1) ** 2
    finished: dict[int, Phrase] = {}
    for clause, values in zip(clauses, worth, strict=True):
        run, earlier = clause.words[:_MOST_WORDS], _worthwhile(finished)
        within: dict[int, Phrase] = {}
        ends = [
            _end_cost(run, at, _NO_MODIFIER if _is_noun(word, language) else no_last) for at, word in enumerate(run)
        ]
        ending: list[dict[int, Phrase]] = []
        for place, word in enumerate(run):
            start = _start_cost(run, place, no_first)
            # The phrases that this word can follow, what joins it to them, and the cost.
            ways = [({0: Phrase(0, "")}, "", start), (earlier if in_parts else {}, ": ", start + _NEW_CLAUSE)]
            if word.part in _RESUMING_AT and in_parts and run[place - 1].part is not Part.JOINS:
                ways.append((within, " ", gap * _RESUMING_AT[word.part] + _DANGLING * _is_negated(run, place)))
            elif in_parts:
                ways.append((within, ": ", start + gap * _RESUMING_AT[Part.JOINS]))
            if place:
                ways.append((ending[-1], run[place - 1].trail, 0))
            if place > 1 and run[place - 1].part is Part.ARTICLE and word.part is not Part.OF and run[place - 2].trail:
                ways.append((ending[-2], run[place - 2].trail, gap * _NO_ARTICLE))
            if (
                place > 2
                and in_parts
                and language not in HEAD_FIRST
                and _is_modified(language, *run[place - 2 : place + 1])
            ):
                ways.append((ending[-2], " ", no_first))
                if run[place - 2].part is Part.ARTICLE:
                    ways.append((ending[-3], run[place - 3].trail, no_first + _NO_ARTICLE))
            if word.part is Part.LINK and (helped := _helpers_before(run, place)):
                ways.append((ending[helped - 1], " ", _NO_ARTICLE))
            if (link := _link_before_of(run, place)) is not None:
                ways.append((ending[link], " ", _NO_MODIFIER))
            here: dict[int, Phrase] = {}
            for phrases, joint, cost in ways:
                _extend(here, phrases, joint + word.text, values[place] - cost - _A_LETTER * len(word.text), room)
            if place:
                _extend(within, ending[-1], "", -ends[place - 1], room)
            ending.append(_worthwhile(here))
            _extend(finished, ending[-1], "", -ends[place], room)
            within = _worthwhile(within)
    return max(finished.values(), default=Phrase(-math.inf, ""))


def _extend(best: dict[int, Phrase], phrases: dict[int, Phrase], more: str, gain: float, room: int) -> None:
    """Keep, for each length, the best of what is there and of the phrases with something added."""
    for length, (score, text) in phrases.items():
        length += len(more)
        if length <= room and (length not in best or best[length].score < score + gain):
            best[length] = Phrase(score + gain, text + more)


def _worthwhile(phrases: dict[int, Phrase]) -> dict[int, Phrase]:
    """Those that say more than every shorter one."""
    kept, best = {}, -math.inf
    for length in sorted(phrases):
        if phrases[length].score > best:
            kept[length], best = phrases[length], phrases[length].score
    return kept


def _start_cost(run: Sequence[Word], place: int, no_first: float) -> float:
    word = run[place]
    if not place:
        return _WITHIN_A_CLAUSE * (word.part in (Part.OF, Part.JOINS))
    before = run[place - 1]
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
        return _DANGLING
    if is_inverted(run, place + 1):
        return _AT_A_COMMA
    return _ENDING_BEFORE.get(after.part, no_last) + _is_name(word, after)


def is_inverted(run: Sequence[Word], place: int) -> bool:
    """Whether a word is the "do" of "which brand do you buy", which reads badly without its "which"."""
    is_pair = [word.part for word in run[place : place + 2]] == [Part.HELPER, Part.HELPER]
    return is_pair and place > 1 and run[place - 1].part is not Part.HELPER and Part.ASKS in (run[0].part, run[1].part)


def _helpers_before(run: Sequence[Word], place: int) -> int:
    """Where "have you been" starts, in "how many years have you been in this job"; or 0."""
    start = place
    while start and run[start - 1].part is Part.HELPER:
        start -= 1
    return start if is_inverted(run, start) else 0


def _link_before_of(run: Sequence[Word], place: int) -> int | None:
    """Where "about" is, if a word follows "about the interests of" and could follow "about"."""
    parts = [word.part for word in run[max(place - 4, 0) : place]]
    return place - 4 if parts == [Part.LINK, Part.ARTICLE, Part.CONTENT, Part.OF] else None


def _is_negated(run: Sequence[Word], place: int) -> bool:
    """Whether a word would say the opposite without those just before it."""
    return any(word.part is Part.NEGATION for word in run[max(place - 2, 0) : place])


def _is_modified(language: str, article: Word, modifier: Word, head: Word) -> bool:
    is_pair = modifier.part is head.part is Part.CONTENT and not modifier.trail.strip()
    is_adjective = article.part is Part.ARTICLE or bool(_ADJECTIVE.fullmatch(modifier.plain))
    return (
        is_pair
        and is_adjective
        and not (head.text.istitle() or _is_noun(modifier, language))
        and not head.plain.endswith("ed")
    )


def _is_noun(word: Word, language: str) -> bool:
    return language == "de" and word.text.istitle()


def _is_name(first: Word, second: Word) -> bool:
    return first.text.istitle() and second.text.istitle() and first.part is second.part is Part.CONTENT
