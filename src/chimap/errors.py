"""What chimap refuses, and what it sets aside."""

import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import StrEnum
from typing import Self

_NOT_THE_USERS = ("chimap", "contextlib", "functools", "sklearn")
_notes: "ContextVar[list[Note] | None]" = ContextVar("notes", default=None)


class Topic(StrEnum):
    """What a note is about."""

    CAUTION = "caution"
    SET_ASIDE = "set aside"
    ARTEFACT = "artefact"
    READING = "reading"
    BARE_CODES = "bare codes"
    NOT_COMPARED = "not compared"
    WAVES = "waves"


class Audience(StrEnum):
    """A client reads what was found; an analyst also reads what to check or change."""

    CLIENT = "client"
    ANALYST = "analyst"


class Note(str):
    """A message, with all that decides where it goes. Nothing is decided from its words.

    Attributes
    ----------
    code : Topic
    subjects : tuple of str
        The names of the questions that it is about.
    audience : Audience
    private : bool
        Whether it may quote what only a handful answered, and so must stay out of every written file.
    worded : str
        The text as it was given, which may be a phrase that a report can translate.
    """

    code: Topic
    subjects: tuple[str, ...]
    audience: Audience
    private: bool
    worded: str

    def __new__(
        cls,
        text: str,
        code: Topic = Topic.CAUTION,
        subjects: Iterable[str] = (),
        audience: Audience = Audience.ANALYST,
        private: bool = False,
    ) -> Self:
        note = super().__new__(cls, text)
        note.code, note.subjects, note.audience, note.private = code, tuple(subjects), audience, private
        note.worded = text
        return note


class ChimapError(ValueError):
    """Input that cannot be analysed. The message names the cause and what to do."""


class ChimapWarning(UserWarning):
    """Something was set aside, or deserves a look before the result is trusted."""


def warn(message: str) -> None:
    """Issue a ChimapWarning at the user's line, or add it to the notes that are being collected."""
    notes = _notes.get()
    if notes is not None:
        if message not in notes:
            notes.append(message if isinstance(message, Note) else Note(message))
        return
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] in _NOT_THE_USERS:
        level, frame = level + 1, frame.f_back
    warnings.warn(message, ChimapWarning, stacklevel=level)


def set_aside(what: str, private: bool = False) -> None:
    """Warn that something is left out of an analysis, and why."""
    warn(Note(f"Set aside {what}", Topic.SET_ASIDE, private=private))


@contextmanager
def collect_warnings() -> Iterator[list[Note]]:
    """Gather this thread's warnings in a list instead of issuing them."""
    notes: list[Note] = []
    token = _notes.set(notes)
    try:
        yield notes
    finally:
        _notes.reset(token)


def label_text(label: object) -> str:
    """Spell a label for people: ("age", "18-24") is "age: 18-24", and ("age", "") is "age"."""
    parts = label if isinstance(label, tuple) else (label,)
    return ": ".join(str(part) for part in parts if part != "")


def listing(labels: Iterable[object], most: int = 8) -> str:
    """Quote some labels for a message, and count the rest."""
    labels = list(labels)
    shown = ", ".join(repr(label_text(label)) for label in labels[:most])
    return shown if len(labels) <= most else f"{shown} and {len(labels) - most:,} more"


def check_choice(name: str, value: object, choices: Iterable[str]) -> None:
    """Refuse a setting that is not one of its choices."""
    choices = list(choices)
    if value not in choices:
        raise ChimapError(f"{name} must be one of {listing(choices, len(choices))}, not {value!r}.")


def own_fault(error: BaseException) -> str:
    """What to tell the user of an error that is not theirs."""
    return f"chimap met a fault of its own ({type(error).__name__}: {error}). Please report it."
