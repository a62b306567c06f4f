"""What a form or a dictionary states of its fields, whatever its format."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from chimap.variables import Kind, Role

Translations = Mapping[str, str]
"""A text by language. A form in one language calls it ""."""


def in_language(texts: Translations, language: str) -> str:
    """The text in a language or, failing that, in the first that has one."""
    return texts.get(language) or next(iter(texts.values()), "")


@dataclass(frozen=True)
class Choice:
    """One option. Its `attributes` are what a cascading list is filtered by."""

    code: str
    labels: Translations
    attributes: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Field:
    """One field. What the form leaves unsaid is None or empty.

    Attributes
    ----------
    path : tuple of str
        The names of the groups that hold it, then its own.
    relevant : tuple of str or None
        Its skip rule and those of its groups, in XLSForm's notation.
    cascade : mapping
        For each attribute of its choices, the field whose answer it must equal.
    grid : str
        The name of the grid that it is an item of.
    heading : mapping
        The wording of that grid.
    missing, missing_spans
        The codes, and the ranges of codes, that are declared missing.
    """

    path: tuple[str, ...]
    labels: Translations
    kind: Kind | None = None
    role: Role | None = None
    reason: str = ""
    choices: tuple[Choice, ...] = ()
    relevant: tuple[str, ...] | None = None
    cascade: Mapping[str, str] = field(default_factory=dict)
    grid: str = ""
    heading: Translations = field(default_factory=dict)
    missing: tuple[str, ...] = ()
    missing_spans: tuple[tuple[float, float], ...] = ()

    @property
    def name(self) -> str:
        return self.path[-1]


@dataclass(frozen=True)
class Form:
    """A file's name, its fields, and its languages with the default first."""

    name: str
    fields: list[Field]
    languages: tuple[str, ...] = ("",)
