"""A survey's wordings together, which tell its language and how much each word says."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from chimap.lexicon.shortening import grammar
from chimap.lexicon.shortening.grammar import Clause, Part, Word
from chimap.lexicon.shortening.phrases import best_phrase, is_inverted
from chimap.lexicon.shortening.sentences import unnumbered
from chimap.lexicon.words import plain

LONGEST_LABEL = 40
NEEDED = 6.0
"""The stress on a word that must be kept."""
_LONGEST_READ = 600
_LIMITS = (80, 120, 255, 256)  # of a label in Stata and SPSS
_LONGEST_INITIALS = 5
# What a word is worth, beside an ordinary one, and what multiplies that.
_WORTH = {Part.NEGATION: 12.0, Part.COMPARISON: 4.0, Part.VERSUS: 2.0, Part.VAGUE: 0.25, Part.ASKS: 0.7}
_SMALL_WORD, _PREAMBLE, _ASIDE, _NAMED, _FIRST = 0.03, 0.4, 0.08, 1.4, 1.6
# Piped text, routing and the interviewer's instructions; and the second of two statements to choose from.
_PLACEHOLDER = re.compile(
    r"\$?\{[^{}]*\}|\s\[OR\]\s.*|\[(?i:insert|pipe|if|skip|qid|field|read|random|do not)[^\]]*\]*"
    r"|\[[^\]]*[=_][^\]]*\]?|<\w+>$"
)


class Wording(NamedTuple):
    """What is to be named: its text, the file's own name for it, and the answers that the text may recite."""

    text: str
    code: str = ""
    answers: tuple[str, ...] = ()


class Questionnaire:
    """Shortens any wording of one survey."""

    def __init__(self, texts: Iterable[str]) -> None:
        texts = [text[:_LONGEST_READ] for text in dict.fromkeys(texts)]
        self.language = grammar.language_of(texts)
        self._size = len(texts)
        self._uses = Counter(word for text in texts for word in set(plain(text).split()))
        typed = sorted({word for text in texts for word in re.findall(r"\w{3,}", text) if not word.isupper()})
        self._spellings = {word.upper(): word for word in typed}
        self._fragments = _fragments(texts)

    def cleaned(self, wording: Wording) -> str:
        """A wording without its number, its placeholders, a last word that was cut, and capitals for emphasis."""
        text = unnumbered(wording.text[:_LONGEST_READ], wording.code)
        if len(text) > LONGEST_LABEL or "[" in text:
            rest, _, last = re.sub(r"^\(([^()]*)\)$|^\[([^][]*)]$", r"\1\2", text).rpartition(" ")
            text = (
                " ".join(_PLACEHOLDER.sub(" ", rest if rest and last in self._fragments else f"{rest} {last}").split())
                or text
            )
        return text if text.isupper() or " " not in text else re.sub(r"\b[^\W\d_]{2,}\b", self._unstressed, text)

    def clauses(self, wording: Wording) -> tuple[Clause, ...]:
        """The clauses of a cleaned wording."""
        return grammar.clauses(self.cleaned(wording), self.language)

    def said(self, wording: Wording) -> list[Clause]:
        """The same, without asides and fillers."""
        return [
            grammar.without_fillers(clause, self.language) for clause in self.clauses(wording) if not clause.is_aside
        ]

    def heading(self, parsed: Sequence[Clause], room: int) -> str:
        """The question that some clauses ask, whole if it fits; or "" if they say nothing."""
        said = [clause for clause in parsed if clause.roots and not clause.is_aside]
        said = said or [clause for clause in parsed if clause.words[0].part is Part.ASKS]
        for reading in (said, [grammar.without_fillers(clause, self.language) for clause in said]):
            asked = [_trimmed(clause) for clause in reading if clause.asks]
            whole = capitalised(asked[-1] + "?" if asked else ": ".join(clause.text for clause in reading))
            if len(whole) < room:
                return "¿" + whole if asked and self.language == "es" else whole
        return self.phrase(said, room * 2 // 3)

    def fitted(self, text: str, room: int) -> str:
        """A text as it is, or shortened to at most `room` characters. Of one long word, the end is kept."""
        return text if len(text) <= room else self.phrase(grammar.clauses(text, self.language), room) or text[-room:]

    def phrase(
        self,
        parsed: Sequence[Clause],
        room: int,
        wording: Wording | None = None,
        stress: Mapping[str, float] | None = None,
        *,
        in_parts: bool = True,
    ) -> str:
        """Some clauses in at most `room` characters. `stress` multiplies the worth of words, by their root."""
        wording, stress = wording or Wording(""), stress or {}
        full = [grammar.reworded(grammar.without_fillers(clause, self.language), self.language) for clause in parsed]
        bare = [grammar.without_recital(clause, wording.answers) for clause in full]
        bare = bare if any(clause.roots for clause in bare) else full
        opened = [grammar.without_opening(clause, self.language) for clause in bare]
        for reading in (bare, opened) if NEEDED not in stress.values() else ():
            main = [clause for clause in reading if clause.roots and not clause.is_aside]
            if len(main) == 1 and len(whole := _trimmed(main[0])) <= room:
                return capitalised(whole)
        said = [clause for clause in opened if clause.roots] or [clause for clause in bare if clause.words] or parsed
        is_asked = any(clause.asks for clause in said)
        seen: set[str] = set()
        worth = {}
        for clause in sorted(dict.fromkeys(said), key=lambda clause: not clause.asks):
            weight = _ASIDE if clause.is_aside else _PREAMBLE if is_asked and not clause.asks else 1
            worth[clause] = list(self._worth(clause, weight, wording.code.lower(), stress, seen))
        best = best_phrase(said, [worth[clause] for clause in said], room, self.language, in_parts=in_parts)
        return capitalised(best)

    def _worth(
        self, clause: Clause, weight: float, code: str, stress: Mapping[str, float], seen: set[str]
    ) -> Iterator[float]:
        """Each word's worth. A root counts once, and the first says what the clause is about."""
        lead = _FIRST
        for place, word in enumerate(clause.words):
            # In "was or was not", the negation is an answer on offer.
            is_offered = any(map(grammar.is_or, clause.words[max(place - 3, 0) : place]))
            worth = weight * _WORTH.get(word.part, _SMALL_WORD)
            if word.part is Part.CONTENT:
                is_named = (len(word.root) > 3 and word.root in code) or (place > 0 and word.text[0].isupper())
                worth = weight * self._rarity(word) * lead * (_NAMED if is_named or word is clause.words[-1] else 1)
                worth, lead = worth * (_SMALL_WORD if word.root in seen else 1), 1
                seen.add(word.root)
            elif is_inverted(clause.words, place):
                worth = -_WORTH[Part.ASKS]
            elif word.part is Part.VERSUS:
                lead = _FIRST
            elif word.part in (Part.NEGATION, Part.COMPARISON) and (
                (is_offered and word.part is Part.NEGATION) or weight < 1
            ):
                worth = weight * _WORTH[Part.VAGUE]
            if stress.get(word.root) == NEEDED and word.part not in (Part.OF, Part.LINK, Part.JOINS, Part.HELPER):
                yield max(worth, 1) * NEEDED * (1 + (word.part is Part.NEGATION))
            else:
                yield worth * stress.get(word.root, 1)

    def _unstressed(self, found: re.Match[str]) -> str:
        """A word in capitals as it is typed elsewhere, or in small letters. Initials stay."""
        word = found[0]
        is_small = word not in ("US", "IT") and grammar.part_of(word.lower(), self.language) is not Part.CONTENT
        is_word = is_small or len(word) > _LONGEST_INITIALS
        return self._spellings.get(word, word.lower() if word.isupper() and is_word else word)

    def _rarity(self, word: Word) -> float:
        """About 1. Words that are long, or that few questions use, say more."""
        rarity = 1 - math.log(max(self._uses[word.plain], 1)) / math.log(self._size + 10)
        return (0.5 + 0.6 * rarity) * min(0.55 + len(word.plain) / 14 + word.text.isupper() / 2, 1.3)


def _fragments(texts: Sequence[str]) -> set[str]:
    """The last words of labels that a file's limit on their length cut in mid-word."""
    lengths = Counter(size for text in texts for size in {len(text), len(text.encode())})
    limits = [limit for limit in _LIMITS if lengths[limit] > 2 + lengths[limit - 2] + lengths[limit + 3]]
    if not limits:
        return set()
    inner = {word for text in texts for word in plain(text).split()[:-1] if len(word) > 1}
    starts = {word[:end] for word in inner for end in range(1, len(word) - 1)}
    ends = [(text.rpartition(" ")[2], len(text) in limits or len(text.encode()) in limits) for text in texts]
    return {
        end for end, is_full in ends if end.isalpha() and plain(end) not in inner and (is_full or plain(end) in starts)
    }


def _trimmed(clause: Clause) -> str:
    """A clause without the small words that a cut left at its end."""
    run = list(clause.words)
    is_asked = run[0].part is Part.ASKS  # "Who did you vote for"
    while run and (
        run[-1].part in (Part.ARTICLE, Part.JOINS) or (run[-1].part in (Part.OF, Part.LINK) and not is_asked)
    ):
        run.pop()
    return clause._replace(words=tuple(run)).text


def capitalised(text: str) -> str:
    """With a capital, unless the first word has its own case, as "iPhone" has."""
    return text[0].upper() + text[1:] if text[:2].islower() and len(text[0].upper()) == 1 else text
