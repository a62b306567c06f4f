"""A survey's wordings together, which tell its language and how much each word says."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import dropwhile
from typing import NamedTuple

from chimap.lexicon.shortening import grammar
from chimap.lexicon.shortening.grammar import Clause, Part, Word
from chimap.lexicon.shortening.phrases import Phrase, best_phrase, is_inverted
from chimap.lexicon.shortening.sentences import unnumbered
from chimap.lexicon.vocabulary import words
from chimap.lexicon.words import plain

LONGEST_LABEL, LONGEST_TITLE = 40, 120
"""The room for a name on a map, and in a sentence or a table."""
NEEDED = 6.0
"""The stress on a word that must be kept."""
_LONGEST_READ = 600
_WHOLE_WORD = 4
_LIMITS = (60, 80, 120, 255, 256)  # of a label in Stata and SPSS
_SHORT_INITIALS, _LONGEST_INITIALS = 3, 5
# What a word is worth, beside an ordinary one, and what multiplies that.
_WORTH = {Part.NEGATION: 12.0, Part.COMPARISON: 4.0, Part.VAGUE: 0.25, Part.ASKS: 0.7}
_SMALL_WORD, _PREAMBLE, _ASIDE, _NAMED, _FIRST, _PERIOD = 0.03, 0.4, 0.08, 1.3, 2.3, 0.45
_JOINS_WORDS, _FEWEST_JOINED = re.compile(r"[_.]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})"), 5
_BRACKETS = str.maketrans("（）", "()")
_CAPITALS = re.compile(r"\b[A-ZÀ-ÖØ-ÞΑ-ΩЀ-Я]{2,}(?: [A-ZÀ-ÖØ-ÞΑ-ΩЀ-Я]{2,})*\b")
# An aside that a file cut, an address, and the key to a scale after its question: "1 - never, 5 - always".
_NO_WORDING = re.compile(
    r"(?<=\w) \([^\W\d][^()]*$| \(https?:[^()]*\)"
    r"|(?<=[?.]) ?(?:\d\d? ?[-=–] ?[^\W\d][^-=–?.,;\[\d]*[,;.]? ?){2,}(?=$|[-\[])"
)
_LAST_SENTENCE = re.compile(r"((?:\S+ ){4,}\S*\w{3}(?: ?\?|\.))\s*([¿A-Z][^?.]*)")
_QUOTED = re.compile(r'^["“«] ?([^"“”«»]+?) ?["”»]\.?$')
_BOLD = re.compile(r"\*\*(\w[^*]*)\*\*")
# A hyphen ends a stem, as in "Do you trust-Banks", if several different words follow it.
_HYPHENED, _FEWEST_ITEMS = re.compile(r"([^-]*[^\W\d]{4})-([A-Z]\w+)"), 4
BLANK = "___"
"""Stands where the interviewer reads an item, or a program puts an earlier answer."""
_FILLED_IN = re.compile(r"(?<=\s)(?:\[(?i:insert|pipe)[^\]]*\]+|\$\{[^{}]*\}|_{2,})(?=,? [^\W\d])")
# Other piped text, routing and the interviewer's instructions; and the second of two statements to choose from.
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
        texts = [_spaced(text[:_LONGEST_READ]) for text in dict.fromkeys(texts)]
        self.language = grammar.language_of(texts)
        self._size = len(texts)
        self._uses = Counter(word for text in texts for word in set(plain(text).split()))
        typed = Counter(word for text in texts if not text.isupper() for word in re.findall(r"\w{3,}", text))
        # Initials are mostly in capitals, and a stressed word mostly is not.
        usual = (word for word in sorted(typed) if not word.isupper() and typed[word] >= typed[word.upper()] / 2)
        self._typed = set(typed)
        self._spellings = {word.upper(): word for word in usual}
        self.whole_words = {word for text in texts for word in plain(text).split()[:-1] if len(word) > 1}
        self._cut = cut_labels(texts)
        self._fragments = _fragments(texts, self._cut, self.whole_words)
        hyphened = {found.groups() for found in map(_HYPHENED.match, texts) if found}
        self._stems = {stem for stem, count in Counter(stem for stem, _ in hyphened).items() if count >= _FEWEST_ITEMS}
        self._cleaned: dict[Wording, str] = {}

    def cleaned(self, wording: Wording) -> str:
        """A wording without its number, its placeholders, a last word that was cut, and capitals for emphasis."""
        if wording not in self._cleaned:
            self._cleaned[wording] = self._clean(wording)
        return self._cleaned[wording]

    def _clean(self, wording: Wording) -> str:
        text = _spaced(wording.text[:_LONGEST_READ])
        if text in self._cut and (found := _LAST_SENTENCE.fullmatch(text)):
            # What is left of a last sentence mostly starts to ask, or to recite.
            stump = grammar.clauses(found[2].rpartition(" ")[0], self.language)
            said = (grammar.without_opening(grammar.without_fillers(c, self.language), self.language) for c in stump)
            text = found[1] if sum(len(clause.roots) for clause in said) <= found[1].endswith("?") else text
        if (found := _HYPHENED.match(text)) and found[1] in self._stems:
            text = f"{found[1]}: {text[found.start(2) :]}"
        text = _NO_WORDING.sub(" ", unnumbered(text, wording.code).translate(_BRACKETS))
        text = _QUOTED.sub(r"\1", _BOLD.sub(r"\1", " ".join(text.split())))
        text = re.sub(r" _+ ?(?=[?:.]|$)", "", _FILLED_IN.sub(BLANK, text))
        if len(text) > LONGEST_LABEL or "[" in text:
            rest, _, last = re.sub(r"^\(([^()]*)\)$|^\[([^][]*)]$", r"\1\2", text).rpartition(" ")
            text = (
                " ".join(_PLACEHOLDER.sub(" ", rest if rest and last in self._fragments else f"{rest} {last}").split())
                or text
            )
        return text if text.isupper() or " " not in text else _CAPITALS.sub(self._unstressed, text)

    def clauses(self, wording: Wording) -> tuple[Clause, ...]:
        """The clauses of a cleaned wording."""
        return grammar.clauses(self.cleaned(wording), self.language)

    def said(self, wording: Wording) -> list[Clause]:
        """The same, without asides and fillers."""
        return [
            grammar.without_fillers(clause, self.language) for clause in self.clauses(wording) if not clause.is_aside
        ]

    def uncapitalised(self, text: str) -> str:
        """A text as it stands within a sentence, if its first word is small or is typed so elsewhere."""
        first, _, rest = text.partition(" ")
        is_small = grammar.part_of(plain(first), self.language) in grammar.SMALL and first != "I"
        is_common = first.lower() in self._typed and rest == rest.lower() and self.language != "de"
        return first.lower() + text[len(first) :] if first.istitle() and (is_small or is_common) else text

    def uses(self, word: str) -> int:
        """How many wordings have a word."""
        return self._uses[plain(word)]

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
        full = [grammar.without_fillers(clause, self.language) for clause in dict.fromkeys(parsed)]
        full = [grammar.reworded(clause, self.language) for clause in full]
        bare = [grammar.without_recital(clause, wording.answers) for clause in full]
        bare = bare if any(clause.roots for clause in bare) else full
        opened = [grammar.without_opening(clause, self.language) for clause in bare]
        # An English wording may end on a preposition, as "broken into" does.
        ending = wording.text.rstrip(" .?]") if self.language == "en" and in_parts else ""
        for reading in (bare, opened) if NEEDED not in stress.values() else ():
            main = [clause for clause in reading if clause.roots and not clause.is_aside]
            if len(main) == 1 and len(whole := _trimmed(main[0], ending).text) <= room:
                return capitalised(whole)
        said = (
            [_trimmed(clause) for clause in opened if clause.roots]
            or [clause for clause in bare if clause.words]
            or parsed
        )
        if opposed := next(filter(None, (self._opposed(clause, room) for clause in said if not clause.is_aside)), ""):
            return opposed
        # What follows the question, even as a question, mostly recites its answers.
        asked = next((clause for clause in said if clause.asks), None)
        seen: set[str] = set()
        worth = {}
        for clause in sorted(dict.fromkeys(said), key=lambda clause: not clause.asks):
            weight = _ASIDE if clause.is_aside else _PREAMBLE if asked and clause != asked else 1
            worth[clause] = list(self._worth(clause, weight, wording.code.lower(), stress, seen))
        best = best_phrase(said, [worth[clause] for clause in said], room, self.language, in_parts=in_parts)
        return capitalised(best.text)

    def _opposed(self, clause: Clause, room: int) -> str:
        """Both sides of "this vs that", each shortened alone to what the other does not say; or ""."""
        at = next((place for place, word in enumerate(clause.words) if word.part is Part.VERSUS), 0)
        first, second = Clause(clause.words[:at]), Clause(clause.words[at + 1 :])
        if not (first.roots and second.roots):
            return ""
        room -= len(" vs ")
        stress = {second.words[0].root: _FIRST} | dict.fromkeys(first.roots & second.roots, _ASIDE)

        def side(said: Clause, room: int) -> Phrase:
            worth = list(self._worth(said, 1, "", stress, set(), is_side=True))
            return best_phrase([said], [worth], room, self.language, in_parts=False)

        lefts = {side(first, size) for size in range(room // 3, 3 * room // 4, 2)}
        pairs = [(left, side(second, room - len(left.text))) for left in sorted(lefts)]
        # The weaker side counts twice, so that neither is reduced to a stump.
        left, right = max(pairs, key=lambda pair: pair[0].score + pair[1].score + min(pair).score, default=(None, None))
        return capitalised(f"{left.text} vs {right.text}") if left and right and left.text and right.text else ""

    def _worth(
        self,
        clause: Clause,
        weight: float,
        code: str,
        stress: Mapping[str, float],
        seen: set[str],
        is_side: bool = False,
    ) -> Iterator[float]:
        """Each word's worth. A root counts once, and the first says what the clause is about."""
        lead = 1 if is_side else _FIRST
        for place, word in enumerate(clause.words):
            # In "was or was not", the negation is an answer on offer.
            is_offered = any(map(grammar.is_or, clause.words[max(place - 4, 0) : place]))
            worth = weight * _WORTH.get(word.part, _SMALL_WORD)
            if word.part is Part.CONTENT:
                is_named = (len(word.root) > 3 and word.root in code) or (place > 0 and word.text[0].isupper())
                worth = (
                    weight
                    * self._rarity(word)
                    * lead
                    * (_NAMED if is_named or (word is clause.words[-1] and not is_side) else 1)
                )
                worth, lead = worth * (_SMALL_WORD if word.root in seen else 1), 1
                worth *= _PERIOD if place > 2 and _is_period(word) else 1
                seen.add(word.root)
            elif is_inverted(clause.words, place):
                worth = -_WORTH[Part.ASKS]
            elif word.part in (Part.NEGATION, Part.COMPARISON) and (
                (is_offered and word.part is Part.NEGATION) or weight < 1
            ):
                worth = weight * _WORTH[Part.VAGUE]
            if stress.get(word.root) == NEEDED and word.part not in (Part.OF, Part.LINK, Part.JOINS, Part.HELPER):
                yield max(worth, 1) * NEEDED * (1 + (word.part is Part.NEGATION))
            else:
                yield worth * stress.get(word.root, 1)

    def _unstressed(self, found: re.Match[str]) -> str:
        """Words in capitals as they are typed elsewhere, or in small letters. Initials stay; several are a name."""
        run, calm = found[0].split(), []
        for word in run:
            # Two capitals alone are more often initials, as "US" and "IT" are, than a stressed word.
            part = grammar.part_of(word.lower(), self.language)
            is_initials = len(word) == 2 and part not in (Part.NEGATION, Part.JOINS) and len(run) == 1
            is_small = part is not Part.CONTENT and not is_initials and word not in ("US", "IT")
            is_name = len(run) > 1 and len(word) > _SHORT_INITIALS and not is_small
            is_word = word.isupper() and (is_small or len(word) > _LONGEST_INITIALS)
            calm.append(self._spellings.get(word, word.title() if is_name else word.lower() if is_word else word))
        opens_sentence = f". {found.string[: found.start()]}".endswith(". ")
        return capitalised(" ".join(calm)) if opens_sentence else " ".join(calm)

    def _rarity(self, word: Word) -> float:
        """About 1. Words that are long, or that few questions use, say more."""
        rarity = 1 - math.log(max(self._uses[word.plain], 1)) / math.log(self._size + 10)
        return (0.5 + 0.6 * rarity) * min(0.55 + len(word.plain) / 14 + word.text[1:].isupper() / 2, 1.3)


def _spaced(text: str) -> str:
    """A sentence that was made a variable's name, with spaces again: "HowOftenDoYouCook" or "How.often.do.you.cook"."""
    found = [] if " " in text else [word for word in _JOINS_WORDS.split(text) if word]
    if sum(word.isalpha() for word in found) < _FEWEST_JOINED:
        return text
    found = list(dropwhile(lambda word: any(map(str.isdigit, word)), found))
    return capitalised(" ".join(word.lower() if word.istitle() and word != "I" else word for word in found))


def _is_period(word: Word) -> bool:
    """Whether a word may be of "in the last 12 months", which says less than what happened in them."""
    units = ("year", "month", "week")
    return word.plain.isdecimal() or any(words(f"periods.{unit}").fullmatch(word.plain) for unit in units)


def cut_labels(texts: Collection[str]) -> set[str]:
    """The labels that fill a format's limit, in letters or in bytes, where several do and fewer exceed it."""
    cut = set()
    for sizes in ([len(text) for text in texts], [len(text.encode()) for text in texts]):
        limits = [
            most for most in _LIMITS if sizes.count(most) > 2 + sizes.count(most - 2) + sum(s > most + 1 for s in sizes)
        ]
        cut |= {text for text, size in zip(texts, sizes, strict=True) if size in limits}
    return cut


def _fragments(texts: Sequence[str], cut: set[str], inner: set[str]) -> set[str]:
    """The last words of labels that a file's limit on their length cut in mid-word."""
    if not cut:
        return set()
    # In a label that does not fill the limit, "Arbeit" is a word though "Arbeitsblatt" is one too.
    starts = {word[:end] for word in inner for end in range(1, min(len(word) - 1, _WHOLE_WORD))}
    ends = [(text.rpartition(" ")[2], text in cut) for text in texts]
    return {
        end for end, is_full in ends if end.isalpha() and plain(end) not in inner and (is_full or plain(end) in starts)
    }


def _trimmed(clause: Clause, whole: str = "") -> Clause:
    """A clause without the small words that a cut left at its end. One that ends a `whole` wording keeps a link."""
    if (
        clause.words[-1].part is Part.LINK
        and whole.endswith(clause.text)
        and not {len(whole), len(whole) + 1} & set(_LIMITS)
    ):
        return clause
    run = list(clause.words)
    is_asked = run[0].part is Part.ASKS  # "Who did you vote for"
    while run and (
        run[-1].part in (Part.ARTICLE, Part.JOINS) or (run[-1].part in (Part.OF, Part.LINK) and not is_asked)
    ):
        run.pop()
    return clause._replace(words=tuple(run))


def capitalised(text: str) -> str:
    """With a capital, unless the first word has its own case, as "iPhone" has."""
    return (
        text[0].upper() + text[1:]
        if text[:1].islower() and not text[1:2].isupper() and len(text[0].upper()) == 1
        else text
    )
