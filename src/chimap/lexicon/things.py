"""The word for a list of things, such as "institutions", which a title can give in their place."""

import re
from collections.abc import Sequence

from chimap.lexicon.vocabulary import entries, languages
from chimap.lexicon.words import plain

_MOST_OF_THEM, _FEWEST = 0.75, 5


def kind_of(names: Sequence[str], language: str) -> str:
    """What most of some names are, in their language; or "".

    Examples
    --------
    >>> kind_of(["The police", "Parliament", "The courts", "The army", "Scientists"], "en")
    'institutions'
    """
    if len(names) < _FEWEST or language not in languages("wording.things"):
        return ""
    for members, _, kind in (entry.rpartition(" = ") for entry in entries("wording.things", language)):
        if sum(bool(re.search(rf"\b(?:{members})\b", plain(name))) for name in names) >= _MOST_OF_THEM * len(names):
            return kind
    return ""
