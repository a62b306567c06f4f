"""The words and phrases of some answers that a frame may hold: those that several people used."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from chimap.algebra.arrays import Booleans, Integers
from chimap.errors import ChimapError
from chimap.text import WordCounter
from chimap.text.dictionary import Dictionary
from chimap.text.finder import Finder
from chimap.text.languages import stray_function_words
from chimap.themes.empty import are_empty
from chimap.themes.frame import NO_THEME

FEWEST_FOR_ANY_WORD, FEWEST_FOR_A_COMMON_WORD = 5, 2
"""A word that fewer than five people used could be a name, so the dictionary must know it as an ordinary one."""
_LEAST_SHARE_SEEN = 0.005

Counter = Callable[[str], WordCounter]
"""Gives a language's counter, with the user's own stop words."""


@dataclass(frozen=True, eq=False)
class Terms:
    """Each term's text and language, from the most used down, and `used`: answers by terms.

    `spoken` has every language that was written in, the commonest first.
    """

    texts: list[str]
    languages: list[str]
    used: sparse.csc_array
    is_empty: Booleans
    is_negated: Booleans
    spoken: dict[str, int]

    @classmethod
    def of(
        cls,
        answers: "pd.Series[str]",
        languages: "pd.Series[str]",
        counter: Counter,
        fewest: int = FEWEST_FOR_A_COMMON_WORD,
        empty_words: Sequence[str] = (),
    ) -> "Terms":
        written = answers.notna().to_numpy()
        spoken = {str(name): int(size) for name, size in languages[written].value_counts().items()}
        texts, names, empty, negated = list[str](), list[str](), list[bool](), list[bool]()
        tables = [sparse.csr_array((len(answers), 0), dtype=bool)]
        for language in spoken:
            own = answers.where(languages == language)
            finder = Finder(_candidates(own, language, counter(language), fewest), language)
            strays = sorted(stray_function_words(own.dropna(), language))
            texts, names = texts + finder.texts, names + [language] * len(finder.keys)
            empty += map(are_empty(finder, language, [*empty_words, *strays]).__getitem__, finder.texts)
            negated += [key.startswith("-") for key in finder.keys]
            places, distinct = pd.factorize(own.fillna(""))
            tables.append(finder.find(distinct)[places])
        used = sparse.csc_array(sparse.hstack(tables))
        every = cls(texts, names, used, np.array(empty, bool), np.array(negated, bool), spoken)
        order = np.argsort(-every.users, kind="stable")
        return every.take(order[every.users[order] >= fewest])

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def users(self) -> Integers:
        return self.used.sum(axis=0)

    def take(self, places: Integers) -> "Terms":
        texts, languages = ([listed[place] for place in places] for listed in (self.texts, self.languages))
        flags = self.is_empty[places], self.is_negated[places]
        return Terms(texts, languages, self.used[:, places], *flags, self.spoken)

    def holding(self, words: Mapping[str, Sequence[str]]) -> Booleans:
        """Which terms are, or hold, one of some words of their language."""
        texts, languages, found = np.array(self.texts, object), np.array(self.languages), np.zeros(len(self), bool)
        for language, listed in words.items():
            found[languages == language] = Finder(listed, language).find(texts[languages == language]).sum(axis=1) > 0
        return found

    def by_language(self, places: Integers) -> dict[str, list[str]]:
        """Some of them, under every language that was written in."""
        return {name: [self.texts[p] for p in places if self.languages[p] == name] for name in self.spoken}

    def with_phrases(self, places: Integers) -> Integers:
        """Some terms, then the phrases that hold one of them."""
        phrases = np.flatnonzero([" " in text for text in self.texts])
        words = {language: listed for language, listed in self.by_language(places).items() if listed}
        return np.append(places, np.setdiff1d(phrases[self.take(phrases).holding(words)], places))

    def shields(self, kept: Integers) -> dict[str, dict[str, object]]:
        """The entry of a frame of the `kept` terms by which "middle class" still does not count as "class"."""
        words = self.by_language(self.with_phrases(kept)[len(kept) :])
        return {NO_THEME: {"words": words}} if any(words.values()) else {}

    @property
    def common(self) -> dict[str, list[str]]:
        """Those against which a later wave's words are new."""
        least = np.array([self.spoken[name] for name in self.languages]) * _LEAST_SHARE_SEEN
        return self.by_language(np.flatnonzero((self.users >= np.maximum(least, FEWEST_FOR_ANY_WORD)) & ~self.is_empty))


def _candidates(answers: "pd.Series[str]", language: str, counter: WordCounter, fewest: int) -> list[str]:
    try:
        table = counter.set_params(min_count=fewest).set_output(transform="default").fit_transform(answers.dropna())
    except ChimapError:  # no word is that common
        return []
    users, dictionary = (table.values > 0).sum(axis=0), Dictionary(language)

    def is_ordinary(term: str) -> bool:
        return all(map(dictionary.is_common_word, term.split()))

    ranked = sorted(zip(users.tolist(), map(str, table.columns), strict=True), key=lambda pair: -pair[0])
    return [term for count, term in ranked if count >= FEWEST_FOR_ANY_WORD or (count >= fewest and is_ordinary(term))]
