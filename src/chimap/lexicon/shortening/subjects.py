"""What several wordings are about, in their own words."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, product, takewhile

from chimap.lexicon.shortening.grammar import SMALL, Clause, Part, Word, part_of, spelled
from chimap.lexicon.shortening.phrases import HEAD_FIRST
from chimap.lexicon.vocabulary import words
from chimap.lexicon.words import plain

_MOST_WORDS, _SHORTEST_NOUN, _MOST_PHRASES = 4, 3, 3
_MOST_WORDINGS = 0.55
_AFTER_A_VERB = ([Part.LINK], [Part.ARTICLE])
_INFINITIVES = ("ar", "er", "ir", "are", "ere", "ire")
_AS_A_NOUN = 0.4
"""The least share of a word's uses in which it stands as a noun does."""


def topic_words(parsed: Sequence[Sequence[Clause]], language: str) -> list[set[str]]:
    """For each of some wordings, the roots of its words that could name a topic."""
    named = _nouns((clause for wording in parsed for clause in wording), language)
    return [{word.root for clause in wording for word in _topical(clause, language)} & named for wording in parsed]


def _nouns(parsed: Iterable[Clause], language: str) -> set[str]:
    """The roots that mostly head a phrase."""
    uses, heads = Counter[str](), Counter[str]()
    for clause in parsed:
        before: Word | None = None
        for is_content, group in groupby(clause.words, lambda word: word.part is Part.CONTENT):
            run = list(group)
            if is_content:
                uses.update(word.root for word in run)
                is_phrase = before is None or (
                    before.part in (Part.ARTICLE, Part.OF, Part.LINK) and before.plain != "to"
                )
                head = run[0] if language in HEAD_FIRST else next((w for w in run if "," in w.trail), run[-1])
                # "Pray in public" opens with a verb.
                is_phrase = is_phrase and not (before is None and [w.part for w in clause.words[1:2]] in _AFTER_A_VERB)
                if language in HEAD_FIRST and head.plain.endswith(_INFINITIVES):
                    is_phrase = before is not None and before.part is Part.ARTICLE
                nouns = [word for word in run if word.text.istitle()] if language == "de" else [head] * is_phrase
                heads.update(word.root for word in nouns)
            before = run[-1]
    return {root for root, count in heads.items() if count >= _AS_A_NOUN * uses[root]}


def _topical(clause: Clause, language: str) -> Iterator[Word]:
    """The words of a clause that say something of its subject."""
    no_topic = words("wording.no_topic", language or "en")
    for word in () if clause.is_aside else clause.words:
        is_word = len(word.plain) >= _SHORTEST_NOUN and not any(map(str.isdigit, word.plain))
        if word.part is Part.CONTENT and is_word and not no_topic.fullmatch(word.plain):
            yield word


def shared_opening(texts: Sequence[str], language: str) -> str:
    """The words with which all of several texts start, if they say something and each text goes on."""
    columns = zip(*(text.split()[:-1] for text in texts), strict=False)
    opening = [found[0] for found in takewhile(lambda found: len(set(found)) == 1, columns)]
    parts = [part_of(plain(word), language) for word in opening]
    if len(texts) < 2 or Part.CONTENT not in parts:
        return ""
    return " ".join(opening[:-1] if parts[-1] is Part.ARTICLE else opening)


def shared_phrases(parsed: Sequence[Sequence[Clause]], language: str, is_telling: Callable[[str], bool]) -> list[str]:
    """The fullest phrase around a noun that most of some wordings have; or a few that most have between them."""
    found: dict[tuple[str, ...], dict[int, str]] = defaultdict(dict)
    for place, (wording, roots) in enumerate(zip(parsed, topic_words(parsed, language), strict=True)):
        for clause in wording:
            for start, size in product(range(len(clause.words)), range(1, _MOST_WORDS + 1)):
                run = clause.words[start : start + size]
                head, other = (run[0], run[-1]) if language in HEAD_FIRST else (run[-1], run[0])
                if head.root in roots and other.part is Part.CONTENT and "," not in spelled(run):
                    found[tuple(word.root for word in run if word.part not in SMALL)].setdefault(place, spelled(run))
    spelt = {roots: Counter(texts.values()).most_common(1)[0][0] for roots, texts in found.items() if len(texts) > 1}
    left = {roots: set(found[roots]) for roots, text in spelt.items() if is_telling(text)}
    phrases, wanted = list[str](), _MOST_WORDINGS * len(parsed)
    while left and wanted > 0 and len(phrases) < _MOST_PHRASES:
        enough = [roots for roots in left if len(left[roots]) >= wanted and not phrases]
        best = max(enough or left, key=lambda roots: len(left[roots]) * (len(roots) + (1 if enough else 9)))
        phrases.append(spelt[best])
        wanted -= len(left[best])
        left = {roots: rest for roots, places in left.items() if len(rest := places - left[best]) > 1}
    return phrases if wanted <= 0 else []
