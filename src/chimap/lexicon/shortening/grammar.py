"""A wording as clauses of words, each with the part that it plays. Only a language's small words are known."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from enum import StrEnum
from functools import cache, lru_cache
from itertools import accumulate, combinations, groupby, pairwise
from typing import NamedTuple

from chimap.lexicon.steps import has, is_adverb
from chimap.lexicon.vocabulary import entries, languages, words
from chimap.lexicon.words import plain

_ROOT_LETTERS, _LONGEST_DENIAL = 6, 7
_SMALL_WORDS = 0.07
"""The least share of a questionnaire's words that are the small words of its language."""
_HAN = "\u2e80-\u9fff"
_TOKEN = re.compile(
    rf"((?i:\b(?:[cdjlmnst]|qu|[dns]?[aeu]ll|un)['’](?=\w\w))|[{_HAN}]|[^\s,;{_HAN}，、]+(?:(?<=\d),\d+)*)([\s,;，、]*)"
)
_ASIDE = re.compile(r"(?:\s\(|(?<=\w)\((?=[^()]{6}|[\u2e80-\u9fff]))([^()]*)(?:\)|$)|^\(([^()]*)\)\s(?=\w)")
_BREAK = re.compile(
    r"(?<=[?？。])(?![a-z])\s*|(?<=[^\W\d_]{2}[.!])(?<!\b[Vv]s\.)(?<!\b[UV]d\.)(?<!\bSr\.)\s+(?=[^\sa-zà-ÿ\d])|(?<=\d\.)\s+(?=[A-Z¿])"
    r"|\s*(?:…|\.{3,})[-\s]*|(?<!\d)[:：]\s*|:\s+|\s+[-–—|]+\s+|\s*[\[\]¿]\s*"
    r"|(?<=[^\W\d])>\s*(?=[A-Z])"
)
_QUOTES = str.maketrans("", "", '"“”«»„¡*')


class Part(StrEnum):
    """What a word does. A word in several lists is the first of these."""

    NEGATION = "negation"
    COMPARISON = "comparison"
    VERSUS = "versus"
    ARTICLE = "article"
    OF = "of"
    LINK = "link"
    JOINS = "joins"
    HELPER = "helper"
    ASKS = "asks"
    VAGUE = "vague"
    CONTENT = "content"


SMALL = (Part.ARTICLE, Part.OF, Part.LINK, Part.JOINS, Part.HELPER)


class Word(NamedTuple):
    """A word as typed, what trails it, and its plain form."""

    text: str
    trail: str
    plain: str
    part: Part

    @property
    def root(self) -> str:
        """What its inflections have in common, roughly."""
        return _root(self.plain)


@lru_cache(maxsize=65_536)
def _root(word: str) -> str:
    return re.sub(r"(?<=...)(?:ing|e[sdn]|[aeos])$", "", word)[:_ROOT_LETTERS]


class Clause(NamedTuple):
    """A sentence, or what stands before or after a colon, a dash or an ellipsis."""

    words: tuple[Word, ...]
    asks: bool = False
    is_aside: bool = False

    @property
    def text(self) -> str:
        return spelled(self.words)

    @property
    def plain(self) -> str:
        return " ".join(word.plain for word in self.words)

    @property
    def content(self) -> list[str]:
        """The plain words that say something."""
        return [piece for word in self.words if word.part is Part.CONTENT for piece in word.plain.split()]

    @property
    def roots(self) -> set[str]:
        """Of the words that say something."""
        return {word.root for word in self.words if word.part is Part.CONTENT}


def spelled(run: Sequence[Word]) -> str:
    """Words as one text."""
    return "".join(word.text + word.trail for word in run).rstrip(" ,;，、")


@cache
def _parts(language: str) -> re.Pattern[str]:
    known = [part for part in Part if part is not Part.CONTENT and (language or part is Part.NEGATION)]
    return re.compile("|".join(f"(?P<{part}>{words(f'wording.{part}', language).pattern})" for part in known))


@lru_cache(maxsize=65_536)
def part_of(word: str, language: str) -> Part:
    """The part of a plain word. In a language that is not known, the shortest words are taken for links."""
    if found := _parts(language).fullmatch(word):
        return Part(found.lastgroup or "")
    is_short = not language and len(word) <= 2 and word.isalpha() and word < _HAN[0]
    return Part.LINK if is_short or not word else Part.CONTENT


def language_of(texts: Iterable[str]) -> str:
    """The language whose small words are commonest in some texts, or "" if none's are common."""
    counts = Counter(word for text in texts for word in plain(text).split() if word.isalpha())
    commonest = counts.most_common(150)
    found = {
        code: sum(count for word, count in commonest if part_of(word, code) not in (Part.CONTENT, Part.NEGATION))
        for code in sorted(languages("wording.link"), key=lambda code: code != "en")
    }
    best = max(found, key=found.__getitem__)
    return best if found[best] >= _SMALL_WORDS * sum(count for _, count in commonest) else ""


def share_of_small(found: Sequence[str]) -> float:
    """The share of some words that are the small words of one language, at most."""
    counts = (sum(part_of(plain(word), code) in SMALL for word in found) for code in languages("wording.link"))
    return max(counts) / max(len(found), 1)


@lru_cache(maxsize=8_192)
def clauses(wording: str, language: str) -> tuple[Clause, ...]:
    """The clauses of a wording. Instructions are asides, as is what stood in brackets, which comes last."""
    asides = [text for found in _ASIDE.findall(wording) for text in _BREAK.split("".join(found))]
    texts = [(text, False) for text in _BREAK.split(_ASIDE.sub("", wording))] + [(text, True) for text in asides]
    found: list[Clause] = []
    for text, is_aside in texts:
        tokens = _TOKEN.findall(text.translate(_QUOTES).strip(" .!?？。,;-–/"))
        run = _paired([_word(word, trail, language) for word, trail in tokens])
        if any(word.plain and word.part is not Part.JOINS for word in run):
            clause = Clause(run, text.endswith(("?", "？")), is_aside)
            found += [clause] if any(earlier.asks for earlier in found) and not clause.asks else _parted(clause)
    first_asked = next((place for place, clause in enumerate(found) if clause.asks), len(found))
    marked = [
        clause._replace(is_aside=True) if _is_instruction(clause, place - first_asked) else clause
        for place, clause in enumerate(found)
    ]
    if all(clause.is_aside for clause in marked):
        return (*(clause._replace(is_aside=False) for clause in found[:1]), *marked[1:])
    return tuple(marked)


def _is_instruction(clause: Clause, after_question: int) -> bool:
    is_condition = after_question > 0 and clause.words[0].part is Part.JOINS and "," in clause.text  # "If unsure, …"
    leads_on = "," in clause.words[-1].trail and any(word.part is Part.ASKS for word in clause.words)
    return not (clause.asks or leads_on) and (
        is_condition or bool(words("wording.instruction").fullmatch(clause.plain))
    )


def _word(text: str, trail: str, language: str) -> Word:
    bare = plain(text)
    part = part_of(bare, language)
    if part is Part.JOINS and not text.isascii():
        part = Part.ASKS if len(bare) > 1 else Part.HELPER  # "qué" and "è", not "que" and "e"
    return Word(text, trail, bare, part)


def is_or(word: Word) -> bool:
    """Whether a word stands between alternatives."""
    return word.part is Part.JOINS and word.plain in ("or", "o", "ou", "oder", "of", "oppure")


def _paired(run: list[Word]) -> tuple[Word, ...]:
    """Make "more or less" and "good or bad" one word, since half of it would say something else."""
    for place in reversed(range(1, len(run) - 1)):
        three = run[place - 1 : place + 2]
        if len(three) == 3 and is_or(three[1]) and _are_opposed(three[0], three[2]):
            run[place - 1 : place + 2] = [Word(spelled(three), three[2].trail, plain(spelled(three)), three[0].part)]
    if run[1:] and run[-1].text == "A":
        run[-1] = run[-1]._replace(part=Part.CONTENT)  # "Option A"
    # After a German noun, "der" means "of the".
    is_of = [word.plain == "der" and before.text.istitle() for before, word in pairwise(run)]
    return tuple(word._replace(part=Part.OF) if of else word for word, of in zip(run, [False, *is_of], strict=False))


def _are_opposed(first: Word, second: Word) -> bool:
    low, high = words("steps.low").fullmatch, words("steps.high").fullmatch
    is_polar = (low(first.plain) and high(second.plain)) or (high(first.plain) and low(second.plain))
    return first.part is second.part and (first.part is Part.COMPARISON or bool(is_polar))


def _are_sides(first: Word, second: Word) -> bool:
    is_denied = first.part is Part.CONTENT and second.plain.endswith(first.plain) and second.plain != first.plain
    return is_denied or (first.part is Part.CONTENT and _are_opposed(first, second))


def _parted(clause: Clause) -> list[Clause]:
    """Part what sets the scene from the question after it: "In the past year, did you…"."""
    run = clause.words
    sets_scene = run[0].part not in (Part.HELPER, Part.ASKS, Part.ARTICLE) and not clause.is_aside
    for place in range(1, len(run) - 1) if sets_scene else ():
        opens = Part.ASKS in (run[place].part, run[place + 1].part)
        opens = opens or (clause.asks and run[place].part is Part.JOINS and len(run[place].plain) > len("and"))
        is_helped = run[place].part is Part.HELPER and (clause.asks or run[0].part in (Part.LINK, Part.JOINS))
        is_key = run[place + 1].plain.isdecimal()  # "where 1 is never"
        if "," in run[place - 1].trail and (opens or is_helped) and not is_key:
            return [Clause(run[:place]), *_parted(Clause(run[place:], asks=True))]
    return [clause]


def _matches(pattern: re.Pattern[str], clause: Clause) -> Iterator[range]:
    """The places of the words that each match of a pattern covers whole."""
    starts = list(accumulate((len(word.plain) + 1 for word in clause.words), initial=0))
    for found in pattern.finditer(clause.plain):
        if found.start() in starts and found.end() + 1 in starts:
            yield range(starts.index(found.start()), starts.index(found.end() + 1))


def _without(clause: Clause, places: Container[int]) -> Clause:
    run = (word._replace(trail=" ") if place + 1 in places else word for place, word in enumerate(clause.words))
    return clause._replace(words=tuple(word for place, word in enumerate(run) if place not in places))


@lru_cache(maxsize=8_192)
def without_fillers(clause: Clause, language: str) -> Clause:
    """A clause without "if at all", "would you say" and the like."""
    fillers = _matches(words("wording.filler", language), clause) if language else ()
    return _without(clause, {place for found in (*fillers, *_offered_denials(clause.words)) for place in found})


@lru_cache(maxsize=8_192)
def without_remarks(clause: Clause, language: str) -> Clause:
    """Without the fillers that leave a whole sentence behind: those between commas, and the account of a scale."""
    run = clause.words
    stops = {0, len(run), *(place for place, word in enumerate(run, 1) if "," in word.trail)}
    remarks = (
        found
        for found in (_matches(words("wording.filler", language), clause) if language else ())
        if len(found) < len(run)
        and ({found.start, found.stop} <= stops or any(run[place].plain.isdecimal() for place in found))
    )
    return _without(clause, {place for found in remarks for place in found})


def _offered_denials(run: Sequence[Word]) -> Iterator[range]:
    """The second half of "a reason or not a reason", which alone would say the opposite."""
    for place in range(1, len(run)):
        ahead = run[place + 1 : place + 1 + _LONGEST_DENIAL]
        if is_or(run[place]) and any(word.part is Part.NEGATION for word in ahead[:2]):
            repeats = (end for end, word in enumerate(ahead, place + 2) if word.root == run[place - 1].root)
            yield range(place, next(repeats, place))


@lru_cache(maxsize=8_192)
def reworded(clause: Clause, language: str) -> Clause:
    """A clause in which "How satisfied are you with" is "satisfaction with"."""
    for pattern, noun in _rewordings(language):
        for found in _matches(pattern, clause):
            run = (_word(word, " ", language) for word in noun.split())
            return clause._replace(words=(*run, *clause.words[found.stop :]))
    return clause


@cache
def _rewordings(language: str) -> list[tuple[re.Pattern[str], str]]:
    pairs = (entry.split(" = ") for entry in entries("wording.reworded", language) if language)
    return [(re.compile(f"^(?:{opening})"), noun) for opening, noun in pairs]


def without_opening(clause: Clause, language: str) -> Clause:
    """A clause from its subject on, without "Do you" or "Please tell me"."""
    return _after(clause, language, "opening", "lead_in")


def without_lead_in(clause: Clause, language: str) -> Clause:
    """A clause without "And now" or "Please tell me", which is still a whole question."""
    rest = _after(clause, language, "lead_in")
    if len(rest.words) == len(clause.words) - 1:
        first, asks = clause.words[0], [word.part for word in rest.words[:1]] == [Part.ASKS]
        if not (first.part is Part.JOINS or "," in first.trail or asks or first.plain in ("please", "select")):
            return clause  # "Now I live alone"
    return rest


@lru_cache(maxsize=16_384)
def _after(clause: Clause, language: str, *lists: str) -> Clause:
    for name in lists if language else ():
        if words(f"wording.{name}", language).match(clause.plain):
            found = next(_matches(words(f"wording.{name}", language), clause), range(0))
            if found and not found.start:
                return _after(clause._replace(words=clause.words[found.stop :]), language, *lists)
    return clause


def _is_degree(word: str) -> bool:
    return is_adverb(word) or has("little", word)


def without_recital(clause: Clause, answers: Sequence[str], *, as_sentence: bool = False) -> Clause:
    """A clause that lists its answers, with only the word that they repeat: "very happy, happy, or not happy".

    `as_sentence` keeps a list whose answers differ by more than their degree.
    """
    if not any("," in word.trail for word in clause.words[:-1]):
        return clause
    offered = [set(plain(answer).split()) for answer in answers if plain(answer)]
    known, run = set[str]().union(*offered), clause.words
    is_listed = [
        known.issuperset(word.plain.split() or [""]) or word.part in (Part.JOINS, Part.ARTICLE) for word in run
    ]
    for listed, group in groupby(range(len(run)), is_listed.__getitem__):
        places = list(group) if listed else []
        while places and run[places[-1]].part in SMALL:
            places.pop()
        recital = [run[place] for place in places]
        said = Counter(word.plain for word in recital)
        pieces = {piece for word in said for piece in word.split()}  # "satisfecho(a)" is two
        if any("," in word.trail for word in recital[:-1]) and sum(answer <= pieces for answer in offered) > 1:
            repeated = [place for place in places if said[run[place].plain] > 1 and run[place].part is Part.CONTENT]
            # Of "favourable" and "unfavourable", one alone would take a side.
            if sides := [(a, b) for a, b in combinations(recital, 2) if _are_sides(a, b)]:
                (first, second), joint = sides[0], next(filter(is_or, recital), None)
                text = f"{first.text} {joint.text} {second.text}" if joint else f"{first.text}/{second.text}"
                both = Word(text.lower(), " ", plain(text), Part.CONTENT)
                return clause._replace(words=(*run[: places[0]], both, *run[places[-1] + 1 :]))
            graded = {word.plain for word in recital if word.part is Part.CONTENT and not _is_degree(word.plain)}
            is_graded = repeated and graded == {run[repeated[-1]].plain}
            if as_sentence and not is_graded and len(places) < len(run):
                return clause
            kept = [*repeated[-1:], *(place - 1 for place in repeated[-1:] if run[place - 1].plain in ("a", "an"))]
            return _without(clause, set(places) - set(kept))
    return clause
