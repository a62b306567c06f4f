"""Which language is being written, and its messages and number formats."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from gettext import c2py
from pathlib import Path
from string import Formatter

from chimap.errors import check_choice

ENGLISH, NO_BREAK = "en", "\u00a0"
_FOLDER = Path(__file__).parent


class Catalogue(Formatter):
    """A language's messages, by context and English text. It formats numbers with the language's marks."""

    def __init__(self, code: str) -> None:
        from babel import Locale, numbers
        from babel.messages.pofile import read_po

        with (_FOLDER / f"{code}.po").open("rb") as file:
            read = read_po(file)
        self.code, self.locale, self.plural = code, Locale.parse(code), c2py(read.plural_expr)
        self.forms: dict[tuple[str | None, str], tuple[str, ...]] = {}
        for message in read:
            english, forms = (
                (text,) if isinstance(text, str) else tuple(text or ()) for text in (message.id, message.string)
            )
            if english[0] and forms and all(forms) and not message.fuzzy:
                self.forms[message.context, english[0]] = forms
        marks = {
            ".": numbers.get_decimal_symbol(self.locale),
            ",": numbers.get_group_symbol(self.locale),
            "%": self.locale.percent_formats[None].suffix[0] or "%",
        }
        # Many fonts lack the narrow space.
        self._marks = {ord(english): mark.replace("\u202f", NO_BREAK) for english, mark in marks.items()}

    def format_field(self, value: object, format_spec: str) -> str:
        text = format(value, format_spec)
        return text.translate(self._marks) if format_spec else text


active: ContextVar[Catalogue | None] = ContextVar("catalogue", default=None)
"""None for English. Each thread and task has its own."""
_catalogue = cache(Catalogue)


@cache
def languages() -> tuple[str, ...]:
    """The codes of the languages in which a report can be written."""
    return ENGLISH, *sorted(path.stem for path in _FOLDER.glob("*.po"))


def current_language() -> str:
    return catalogue.code if (catalogue := active.get()) else ENGLISH


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Word everything in a language meanwhile."""
    check_choice("report_language", language, languages())
    token = active.set(None if language == ENGLISH else _catalogue(language))
    try:
        yield
    finally:
        active.reset(token)
