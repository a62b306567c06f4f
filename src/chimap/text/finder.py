"""Find listed words and phrases in answers. What is found in one answer never depends on the others."""

from collections.abc import Collection, Container, Mapping, Sequence
from functools import cache, cached_property, lru_cache, partial
from itertools import compress, pairwise

import numpy as np
import pandas as pd
from scipy import sparse

from chimap.algebra.arrays import Booleans, Floats, Integers
from chimap.lexicon import unaccented
from chimap.text.answers import read_texts
from chimap.text.dictionary import Dictionary
from chimap.text.lexicon import Lexicon
from chimap.text.rules import Role, Rules
from chimap.text.spelling import respelled_as
from chimap.text.stream import Piece, Stream, read_stream

_SHORTEST_PLURAL = 5
_COMPOUNDING = {"de", "nl", "sv", "da", "nb", "fi"}
# A shorter rest may deny the word, as "un-" and "-los" do.
_SHORTEST_PART, _SHORTEST_REST = 6, 5
_MARKS = str.maketrans("", "", "-' ")
_Runs = tuple[Integers, Integers, Booleans]


class Finder:
    """Finds terms under any inflection, without their accents, written solid or apart, or with one slip.

    A negated word is found only by a negated term. Of terms that overlap the longest is found, and then the first.

    Attributes
    ----------
    keys, texts : list of str
        What the terms are looked up by, each once, and the first term that has it: "tax" and "taxes" are one. A
        negated key starts with "-". A term of function words alone has none, and is never found.
    """

    def __init__(self, terms: Sequence[str], language: str | None) -> None:
        (self._rules, self._dictionary, _), self._key = _language(language), partial(_key, language)
        stream = read_stream(read_texts([*terms, ""]), self._rules)
        self._forms = list(compress(stream.forms, stream.roles == Role.CONTENT.value))
        words, keys = _joined(stream), np.array([self._key(form) for form in stream.forms], object)
        spelled = [
            "-" * bool(words.negations[start:end].any()) + "".join(keys[words.forms[start:end]])
            for start, end in pairwise(words.starts[:-1])
        ]
        self.key_of = {term: key for term, key in zip(terms, spelled, strict=True) if key}
        self.keys = list(dict.fromkeys(self.key_of.values()))
        first = {key: term for term, key in reversed(self.key_of.items())}
        self.texts = [first[key] for key in self.keys]
        self._longest = max(int(np.diff(words.starts).max(initial=0)), 2)
        # "War in Iraq" may be found across other words than "of", and "health care" may not.
        loose = np.append(0, np.cumsum(words.links < 0))
        is_loose = loose[np.maximum(words.starts[1:] - 1, words.starts[:-1])] > loose[words.starts[:-1]]
        self._is_loose = pd.Index(self.keys, dtype=object).isin(list(compress(spelled, is_loose)))

    def spread(self, weights: Mapping[str, float]) -> Floats:
        """The weights of some terms, under `keys`."""
        by_key = {self.key_of.get(term): weight for term, weight in weights.items()}
        return np.array([by_key.get(key, 0) for key in self.keys], float)

    def holds_only(self, term: str, keys: Container[str]) -> bool:
        """Whether a term, or else each of its words, has one of some keys. Its negation is passed over."""
        words = filter(None, map(self._key, term.split()))
        return self.key_of[term].removeprefix("-") in keys or all(key in keys for key in words)

    def find(self, answers: Collection[str]) -> sparse.csr_array:
        """Answers by keys, as booleans."""
        if not len(answers) or not self.keys:
            return sparse.csr_array((len(answers), len(self.keys)), dtype=bool)
        stream = read_stream(read_texts(answers), self._rules)
        words, slips = _joined(stream), self._slips(stream)
        keys = np.array([self._within(self._key(slips.get(form, form))) for form in stream.forms], object)
        rows = np.repeat(np.arange(len(answers)), np.diff(words.starts))
        known = pd.Index(self.keys, dtype=object)
        is_free, found = np.ones(len(rows), bool), []
        for length, (at, spelled, is_tight) in reversed(list(enumerate(self._runs(words, keys, rows, known), 1))):
            places = known.get_indexer(pd.Index(spelled, dtype=object))
            kept = (places >= 0) & (is_tight | self._is_loose[places])
            at, places = at[kept], places[kept]
            kept = _claim(at, length, is_free)
            found.append((rows[at[kept]], places[kept]))
        cells = tuple(np.concatenate(side) for side in zip(*found, strict=True))
        return sparse.csr_array((np.ones(len(cells[0]), bool), cells), shape=(len(answers), len(known)))

    def _within(self, key: str) -> str:
        """The longest listed word that an unlisted compound begins or ends with; or else its own key."""
        parts = () if key in self._listed else compound_parts(key, self._rules.language)
        return next((part for part in parts if part in self._listed), key)

    @cached_property
    def _listed(self) -> set[str]:
        return {*map(self._key, self._forms), *self.keys}

    def _runs(self, words: Piece, keys: Integers, rows: Integers, known: pd.Index) -> list[_Runs]:
        """For each length, the runs of words that begin some term: their start, their key, and if they are linked."""
        beginnings = {key[:end] for key in known for end in range(1, len(key))}
        opens = pd.Index(keys, dtype=object).isin([key.removeprefix("-") for key in (*beginnings, *known)])
        at: Integers = np.flatnonzero(opens[words.forms])
        keys = keys[words.forms]
        signs = np.where(words.negations[at] > 0, "-", "").astype(object)
        runs: list[_Runs] = [(at, signs + keys[at], np.ones(len(at), bool))]
        for step in range(1, self._longest):
            at, spelled, is_tight = runs[-1]
            following = np.minimum(at + step, len(keys) - 1)
            kept = (following == at + step) & (rows[following] == rows[at]) & (words.negations[following] == 0)
            kept &= pd.Index(spelled, dtype=object).isin(beginnings)
            following = following[kept]
            runs.append((at[kept], spelled[kept] + keys[following], is_tight[kept] & (words.links[following - 1] >= 0)))
        return runs

    def _slips(self, stream: Stream) -> dict[str, str]:
        """The forms that no dictionary has, and that are a listed word mistyped."""
        if not self._dictionary:
            return {}
        unknown = [form for form in stream.forms if form.isalpha() and not self._dictionary.lemma(form)]
        return respelled_as([f for f in unknown if self._key(f) not in self._listed], self._forms, self._rules.elided)


def compound_parts(word: str, language: str | None) -> list[str]:
    """What a word could begin or end with, longest first, in a language that writes its compounds solid."""
    sizes = range(len(word) - _SHORTEST_REST, _SHORTEST_PART - 1, -1) if language in _COMPOUNDING else ()
    return [part for size in sizes for part in (word[:size], word[-size:])]


@cache
def _language(language: str | None) -> tuple[Rules, Dictionary, Lexicon]:
    """A lexicon that has read no answer, and so treats every form alike in any survey."""
    rules = Rules(language, None, None, None)
    return rules, Dictionary(language), Lexicon({}, {}, rules)


@lru_cache(maxsize=50_000)
def _key(language: str | None, form: str) -> str:
    rules, dictionary, lexicon = _language(language)
    if not form or rules.role(form) != Role.CONTENT:
        return ""
    word = lexicon.word(form, dictionary)
    if word == form and len(word) >= _SHORTEST_PLURAL and dictionary and not dictionary.lemma(word):
        word = word.removesuffix("s")
    return unaccented(word).translate(_MARKS)


def _joined(stream: Stream) -> Piece:
    """All the pieces as one."""
    forms, negations, links, starts = zip(*stream.pieces, strict=True)
    ends = np.concatenate([np.diff(each) for each in starts]).cumsum()
    return Piece(np.concatenate(forms), np.concatenate(negations), np.concatenate(links), np.append(0, ends))


def _claim(starts: Integers, length: int, is_free: Booleans) -> Booleans:
    """Which runs of words overlap no earlier claim. Their words are then taken."""
    if length == 1:
        return is_free[starts]
    claimed = np.zeros(len(starts), bool)
    for place, start in enumerate(starts.tolist()):
        if is_free[start : start + length].all():
            claimed[place], is_free[start : start + length] = True, False
    return claimed
