"""Names that chimap makes up, and that are keys too. They stay English in the data, and are translated when shown."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from chimap.translation.catalogue import active
from chimap.translation.messages import tr

Result = TypeVar("Result")
_PLACEHOLDERS: set[str] = set()


class Phrase(str):
    """English text that can word itself `again`."""

    again: Callable[[], str]


def in_english(word: Callable[..., Result], *arguments: object) -> Result:
    """Call a function as if the report were in English."""
    token = active.set(None)
    try:
        return word(*arguments)
    finally:
        active.reset(token)


def later(word: Callable[..., str], *arguments: object) -> str:
    """What a function gives in English, for `spoken` to give in the report's language."""
    text = Phrase(in_english(word, *arguments))
    text.again = partial(word, *arguments)
    return text


def phrase(message: str, /, **values: object) -> str:
    """The same for a message, whose values may be phrases too."""
    return later(_filled, message, values)


def _filled(message: str, values: dict[str, object]) -> str:
    return tr(message, **{name: spoken(value) if isinstance(value, str) else value for name, value in values.items()})


def twofold(english: str, translated: str) -> str:
    """A phrase that is worded already."""
    text = Phrase(english)
    text.again = partial(str, translated)
    return text


def placeholder(name: str) -> str:
    """An answer of chimap's own, such as "(rare answers)". It is known by its text, which outlasts any table."""
    _PLACEHOLDERS.add(name)
    return name


def spoken(text: str) -> str:
    """A phrase or a placeholder in the report's language, and any other text as it is."""
    if active.get() is None:
        return text
    return text.again() if isinstance(text, Phrase) else tr(text) if text in _PLACEHOLDERS else text
