"""Answers that say only that there is no answer, in any language."""

import re
from functools import cache
from typing import TYPE_CHECKING, Any

from chimap.lexicon import typed_phrases, unaccented

if TYPE_CHECKING:
    from chimap.algebra.arrays import Booleans

_MARK = r"[[:punct:]\s\x{a0}\x{3000}’‘´¿¡…–—。、！？।\x{fe0f}\x{200d}\x{2600}-\x{27bf}\x{1f300}-\x{1faff}]"


def find_non_answers(answers: Any) -> "Booleans":
    """Tell which answers are blank, only punctuation, or a way of saying "don't know" or "no comment".

    The whole answer must be one: "I don't know how to book" is an answer.

    Examples
    --------
    >>> find_non_answers(["N/A", "No sé.", "-", None, "Nothing"]).tolist()
    [True, True, True, True, False]
    """
    import pyarrow.compute as pc

    from chimap.text.answers import read_texts

    return pc.match_substring_regex(read_texts(answers), _pattern(), ignore_case=True).to_numpy(zero_copy_only=False)


def is_non_answer(text: str) -> bool:
    """`find_non_answers` for one text. For many, that function is much faster."""
    return bool(find_non_answers([text])[0])


@cache
def _pattern() -> str:
    phrases = "|".join(map(_phrase, typed_phrases()))
    return f"^{_MARK}*(?:(?:{phrases}){_MARK}*)?$"


def _phrase(phrase: str) -> str:
    first, *others = phrase.split()
    if first.startswith("("):
        return f"(?:{_word(first)}{_MARK}+)?{_phrase(' '.join(others))}"
    return _word(first) + "".join(f"(?:{_MARK}+{_word(word)}){'?' * word.startswith('(')}" for word in others)


def _word(word: str) -> str:
    """Match a word with or without its accents and inner punctuation."""
    return "".join(_character(character) for character in word.strip("()"))


def _character(character: str) -> str:
    if character in "'/.":
        return f"{_MARK}*"
    bare = unaccented(character)
    return re.escape(character) if bare == character else rf"(?:{character}|{bare}[\x{{300}}-\x{{36f}}]*)"
