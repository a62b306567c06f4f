"""Words so rare among some answers that they could name somebody."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice

import regex

from chimap.tables.limits import FEWEST_NAMED

WORD = regex.compile(r"[\pL\pM\pN]+")
_MOST_READ = 20_000
"""A large survey's first answers are read, which errs towards caution."""
_SENTENCE_END = (".", "!", "?", "/", "¡", "¿")
_LONGEST_COUNT = 2


class Rarity:
    """How many wrote each word of some answers."""

    def __init__(self, answers: Iterable[str]) -> None:
        read = islice(answers, _MOST_READ)
        self._users = Counter(word for answer in read for word in set(WORD.findall(answer.casefold())))

    def is_rare(self, word: str) -> bool:
        return self._users[word.casefold()] < FEWEST_NAMED and not (word.isdecimal() and len(word) <= _LONGEST_COUNT)

    def masked(self, answer: str) -> str:
        """With "[name]" for each rare word that looks like a name or a code."""
        return WORD.sub(lambda found: "[name]" if self.is_rare(found[0]) and is_name_like(found) else found[0], answer)


def is_name_like(found: regex.Match[str]) -> bool:
    """Whether a word has a digit, or a capital that does not open its sentence. "I" is no name."""
    word, before = found[0], found.string[: found.start()].rstrip()
    is_inside = bool(before) and not before.endswith(_SENTENCE_END)
    return any(map(str.isdecimal, word)) or (word[0].isupper() and is_inside and word != "I")
