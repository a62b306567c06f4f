"""Cut text into forms: words as they were typed, in lower case, and the marks between them."""

import re
import unicodedata

import regex

#: The form that stands for any number.
NUMBER = "0"

#: What an elided word stands before.
VOWELS = "aeiouhyàáâéèêíìîïóòôúùœ"

_LOOK_ALIKES = {
    "'": "’‘ʼ´`′",
    "-": "‐‑",
    " ": "\u200b",
    "": "\u00ad\ufeff\u200e\u200f",
    "l·": ["ŀ"],
    "i": ["i\u0307"],  # what the Turkish İ becomes in lower case
}
# Full NFKC would take Thai vowels apart, so it is kept for wide letters and ligatures.
_WIDE = regex.compile("[\uff01-\uffef\ufb00-\ufb06]+")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]+")
_BEYOND_ALPHABETS = re.compile("[^\x00-\u0dff]")  # a quick test: no unspaced script lies below Thai
_LOOSE = regex.compile(r"[.-](?:(?!\w)|(?<!\w.))")
_LETTERS = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*+"
_PREFIX = r"(?:\p{L}|re|co|un|pre|multi|semi|anti|inter)"
_CLITIC = r"'(?:s|re|ve|ll|d|m|l|n)\b"
_FORM = regex.compile(
    r"[\n,!]|[a-zß-öø-ÿ]++(?=[\n ,!])"  # the commonest cases, ahead of the general ones
    rf"|(?:[cdjlmnst]|\p{{L}}*qu|(?:d[ae]|ne|su|a|que)ll|un|quest|anch)'(?=[{VOWELS}])"  # an elided word
    r"|\p{L}(?:\.\p{L}\b)+"  # initials
    rf"|(?:{_PREFIX}-(?=\p{{L}}))?{_LETTERS}(?:(?:[_·&\u200c\u200d]|(?!{_CLITIC})'){_LETTERS})*+"
    r"(?:(?<=\b\p{L})(?:\+\+|#))?"  # C++ and C#
    rf"|(?<=\w){_CLITIC}"
    r"|[^\s\p{L}\p{N}\"'“”«»*_]"
)


def normalise(text: str) -> str:
    """One spelling for what differs only by case, Unicode composition or the shape of an apostrophe."""
    if text.isascii():
        return text.lower().replace("`", "'")
    text = _WIDE.sub(lambda wide: unicodedata.normalize("NFKC", wide[0]), text)
    text = unicodedata.normalize("NFC", text).lower()
    for plain, marks in _LOOK_ALIKES.items():
        for mark in marks:
            text = text.replace(mark, plain)
    return unicodedata.normalize("NFC", text)


def tokenise(text: str) -> list[str]:
    """Words, clitics, line ends and punctuation. A dot or hyphen that joins no words becomes a comma."""
    text = normalise(text)
    if _BEYOND_ALPHABETS.search(text):
        text = _UNSPACED.sub(_space_words, text)
    return _FORM.findall(_LOOSE.sub(",", text))


def _space_words(run: regex.Match[str]) -> str:
    from icu4py.breakers import WordBreaker

    return f" {' '.join(WordBreaker(run[0], 'und'))} "
