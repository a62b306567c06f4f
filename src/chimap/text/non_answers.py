"""Answers that say only that there is no answer, in any language."""

import re
from functools import cache
from typing import TYPE_CHECKING, Any

from chimap.lexicon import typed_phrases, unaccented

if TYPE_CHECKING:
    from chimap.algebra.arrays import Booleans

_MARK = "[ -/:-@\\[-`{-~\t\n\f\r\xa0\u3000’‘´¿¡…–—。、！？।\ufe0f\u200d\u2600-\u27bf\U0001f300-\U0001faff]"
# Arrow compiles the long pattern at each call, in the time that Python takes to match so many answers.
_FEW_ANSWERS = 1_000


def find_non_answers(answers: Any) -> "Booleans":
    """Tell which answers are blank, only punctuation, or a way of saying "don't know" or "no comment".

    The whole answer must be one: "I don't know how to book" is an answer.

    Examples
    --------
    >>> find_non_answers(["N/A", "No sé.", "-", None, "Nothing"]).tolist()
    [True, True, True, True, False]
    """
    import numpy as np
    import pyarrow.compute as pc

    from chimap.text.answers import read_texts

    if len(texts := read_texts(answers)) > _FEW_ANSWERS:
        return pc.match_substring_regex(texts, _pattern(_MARK), ignore_case=True).to_numpy(zero_copy_only=False)
    marks, pattern = re.compile(f"{_MARK}+"), re.compile(_pattern(" "))
    return np.array([bool(pattern.match(marks.sub(" ", text.lower()))) for text in texts.to_pylist()], bool)


def is_non_answer(text: str) -> bool:
    """`find_non_answers` for one text. For many, that function is much faster."""
    return bool(find_non_answers([text])[0])


@cache
def _pattern(mark: str) -> str:
    phrases = "|".join(_phrase(phrase, mark) for phrase in typed_phrases())
    return f"^{mark}*(?:(?:{phrases}){mark}*)?$"


def _phrase(phrase: str, mark: str) -> str:
    first, *others = phrase.split()
    if first.startswith("("):
        return f"(?:{_word(first, mark)}{mark}+)?{_phrase(' '.join(others), mark)}"
    return _word(first, mark) + "".join(f"(?:{mark}+{_word(w, mark)}){'?' * w.startswith('(')}" for w in others)


def _word(word: str, mark: str) -> str:
    """Match a word with or without its accents and inner punctuation."""
    return "".join(f"{mark}*" if character in "'/." else _letter(character) for character in word.strip("()"))


def _letter(letter: str) -> str:
    bare = unaccented(letter)
    return re.escape(letter) if bare == letter else f"(?:{letter}|{bare}[\u0300-\u036f]*)"
