"""The names of countries, as the Unicode CLDR has them."""

from functools import cache

from chimap.lexicon.vocabulary import languages
from chimap.lexicon.words import plain


def is_country(text: str) -> bool:
    """Whether a text is a country's name or its code of two letters.

    Examples
    --------
    >>> [is_country(text) for text in ("France", "Österreich", "UK", "de", "Texas", "North")]
    [True, True, True, True, False, False]
    """
    return plain(text) in _names()


@cache
def _names() -> frozenset[str]:
    from babel import Locale

    named = (pair for language in languages("roles.country") for pair in Locale(language).territories.items())
    # Numbers are continents. Surveys seldom spell these three as the standard does.
    return frozenset(plain(text) for pair in named if pair[0].isalpha() for text in pair) | {"uk", "usa", "britain"}
