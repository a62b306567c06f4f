"""Propose themes from the text alone, by grouping its terms."""

import re
from collections import defaultdict
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import squareform

from chimap.algebra.arrays import Booleans, Floats, Integers
from chimap.errors import ChimapError
from chimap.lexicon import unaccented
from chimap.lexicon.unique import distinct
from chimap.text.finder import compound_parts
from chimap.text.grammars import GRAMMARS
from chimap.text.languages import language_name
from chimap.themes.empty import EMPTY_WORDS
from chimap.themes.frame import Frame
from chimap.themes.meaning import Meaning, unit_rows
from chimap.themes.terms import FEWEST_FOR_A_COMMON_WORD, FEWEST_FOR_ANY_WORD, Terms
from chimap.translation import tr

_MOST_TERMS = 1000
_ALIKE = 0.38
"""The mean cosine, about the centre of all the terms, down to which two groups are joined."""
_SPELLED_ALIKE, _OPPOSED, _TRANSLATES = 0.9, -3.0, 0.85
_STEM, _LONGEST_ENDING = 6, 4
_NAMED_BESIDE_FIRST, _MOST_IN_A_NAME = 0.25, 3
_ANSWERS_A_MEMBER, _MANY, _FEW, _STEADY_BASE = 20, 0.25, 0.05, 100


class _Theme(NamedTuple):
    """The places of its terms, the most used first; the languages that it covers, and about how many wrote in them."""

    name: str
    members: Integers
    languages: list[str]
    base: int


def propose(terms: Terms, n_themes: int, meaning: Meaning | None) -> Frame:
    """The groups of terms that most answers use. Without `meaning`, only terms that are spelled alike are grouped."""
    every, places = terms, np.flatnonzero(~terms.is_empty)[:_MOST_TERMS]
    terms = every.take(places)
    spelled = _spelled_alike(terms.texts, terms.languages)
    likeness, is_empty = _SPELLED_ALIKE * spelled, np.zeros(len(terms), bool)
    if meaning and len(terms):
        cosines, is_empty = _alike_in_meaning(terms, meaning)
        likeness = np.where(spelled & (cosines > 0), np.maximum(cosines, _SPELLED_ALIKE), cosines)
    groups = _groups(likeness, np.flatnonzero(~is_empty))
    sizes = np.array([len(np.unique(terms.used[:, group].indices)) for group in groups], int)
    fewest = np.clip(sum(terms.spoken.values()) // _ANSWERS_A_MEMBER, FEWEST_FOR_A_COMMON_WORD, FEWEST_FOR_ANY_WORD)
    # A theme covers only the languages of its words, or its share would be low. A model finds most translations, so
    # a language that few wrote in may well have none.
    few = {name for name, size in terms.spoken.items() if meaning and size < _FEW * sum(terms.spoken.values())}
    covered = [[name for name, words in terms.by_language(group).items() if words or name in few] for group in groups]
    bases = [_STEADY_BASE + sum(map(terms.spoken.__getitem__, languages)) for languages in covered]
    chosen = [place for place in np.argsort(-sizes / bases, kind="stable") if sizes[place] >= fewest][:n_themes]
    if not chosen:
        raise ChimapError("Too few people used the same words to make a theme. Check that these are open answers.")
    found = [_Theme(_name(terms, groups[at], spelled), places[groups[at]], covered[at], bases[at]) for at in chosen]
    found = found if meaning else _with_phrases(found, every)
    names, themes = list[str](), list[dict[str, object]]()
    for name, members, languages, _ in found:
        words, only = every.by_language(members), ", ".join(map(language_name, languages))
        names.append(name if len(languages) == len(words) else tr("{name} (in {language})", name=name, language=only))
        themes.append({"words": {language: words[language] for language in languages}})
    model = meaning.name if meaning else ""
    named = dict(zip(distinct(names), themes, strict=True)) | every.shields(
        np.concatenate([each.members for each in found])
    )
    return Frame.read({"model": model, "themes": named, "seen": every.common})


def _with_phrases(themes: list[_Theme], terms: Terms) -> list[_Theme]:
    """A theme that is only a word has its share: "battery life" counts for "battery", and is no second theme."""
    found = {int(theme.members[0]): theme._replace(members=terms.with_phrases(theme.members)) for theme in themes}
    for first in [first for first in found if " " in terms.texts[first]]:
        hosts = [other for other, theme in found.items() if other != first and first in theme.members]
        if len(hosts) == 1:
            phrase, word = found.pop(first), found[hosts[0]]
            name = f"{phrase.name}, {word.name.lower()}" if first < hosts[0] else word.name
            found[hosts[0]] = word._replace(name=name, members=np.union1d(word.members, phrase.members))
    return sorted(found.values(), key=lambda theme: -len(np.unique(terms.used[:, theme.members].indices)) / theme.base)


def _groups(likeness: Floats, among: Integers) -> list[Integers]:
    if len(among) < 2:
        return [among] if len(among) else []
    distances = squareform(np.maximum(1 - likeness[np.ix_(among, among)], 0), checks=False)
    labels = fcluster(linkage(distances, "average"), 1 - _ALIKE, "distance")
    return [among[labels == label] for label in dict.fromkeys(labels.tolist())]


def _alike_in_meaning(terms: Terms, meaning: Meaning) -> tuple[Floats, Booleans]:
    """The cosines of the terms, and which are empty in a language that has no list of such words."""
    is_unlisted = ~np.isin(terms.languages, list(EMPTY_WORDS))
    english = GRAMMARS["en"]
    empty = EMPTY_WORDS["en"].split()
    empty += f"{english.function_words} {english.clause_words} not".split() if is_unlisted.any() else []
    negated = np.flatnonzero(terms.is_negated)
    affirmed = [terms.texts[place].partition(" ")[2] for place in negated]
    every = meaning.vectors([*terms.texts, *affirmed, *empty])
    is_empty = is_unlisted & ((every[: len(terms)] @ every[-len(empty) :].T).max(axis=1) > _TRANSLATES)
    # Single words all lie near each other. The empty ones steady the centre of a small vocabulary.
    every = unit_rows(every - every.mean(axis=0))
    vectors, opposites = every[: len(terms)], every[len(terms) : -len(empty)]
    cosines = vectors @ vectors.T
    # "Not clean" may join "dirty", but nothing that lies nearer to "clean".
    beside_opposite = opposites @ vectors.T
    is_opposed = np.zeros(cosines.shape, bool)
    is_opposed[negated] = (beside_opposite > np.maximum(cosines[negated], _ALIKE)) & ~terms.is_negated
    return np.where(is_opposed | is_opposed.T, _OPPOSED, cosines), is_empty


def _spelled_alike(texts: list[str], languages: list[str]) -> Booleans:
    """As "economy", "economic" and "économie" are, or "climate change" and "changements climatiques"."""
    bare = [unaccented(text) for text in texts]
    by_stems = defaultdict(list)
    for place, text in enumerate(bare):
        by_stems[frozenset(word[:_STEM] for word in text.split())].append(place)
    alike = np.eye(len(texts), dtype=bool)
    for first, second in (pair for places in by_stems.values() for pair in combinations(places, 2)):
        pair = sorted((bare[first], bare[second]), key=len)
        shared = max(len(pair[0]) - 1, len(pair[1]) - _LONGEST_ENDING)
        is_derived = pair[0][:shared] == pair[1][:shared]
        is_cognate = len({re.sub(r"(.)\1", r"\1", text).replace("e", "") for text in pair}) == 1
        is_derived = is_derived or pair[0] in compound_parts(pair[1], languages[first])
        alike[first, second] = alike[second, first] = is_derived or is_cognate or " " in pair[0]
    families = connected_components(alike)[1]
    return families[:, None] == families


def _name(terms: Terms, group: Integers, spelled: Booleans) -> str:
    """Its most used terms, in English if many wrote in it, or else in the commonest language that it has."""
    english = ["en"] if terms.spoken.get("en", 0) >= _MANY * sum(terms.spoken.values()) else []
    language = next(
        name for name in (*english, *terms.spoken) if any(terms.languages[place] == name for place in group)
    )
    first, *others = (place for place in group if terms.languages[place] == language)
    named, words = [first], {place: set(terms.texts[place].split()) for place in group}
    for place in others:
        is_new = not spelled[place, named].any() and not words[place] & set().union(*(words[p] for p in named))
        if is_new and terms.users[place] >= max(_NAMED_BESIDE_FIRST * terms.users[first], FEWEST_FOR_ANY_WORD):
            named.append(place)
    name = ", ".join(terms.texts[place] for place in named[:_MOST_IN_A_NAME])
    return name[:1].upper() + name[1:]
