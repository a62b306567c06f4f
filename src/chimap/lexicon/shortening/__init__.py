"""All shortening of wording."""

from chimap.lexicon.shortening.abbreviations import LONGEST_NAME, abbreviations
from chimap.lexicon.shortening.cuts import clip, length, pieces, shorten, tidy
from chimap.lexicon.shortening.sentences import asking, brief, unnumbered, without_markup

__all__ = [
    "LONGEST_NAME",
    "abbreviations",
    "asking",
    "brief",
    "clip",
    "length",
    "pieces",
    "shorten",
    "tidy",
    "unnumbered",
    "without_markup",
]
