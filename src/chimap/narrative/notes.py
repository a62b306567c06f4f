"""Who reads each note. Its audience, topic and privacy decide, never its words."""

from collections.abc import Iterable

from chimap.errors import Audience, Note, Topic
from chimap.translation import spoken


def publishable(notes: Iterable[str]) -> list[Note]:
    """The notes that may be written to a file, each once. One that does not say whom it is for is the analyst's."""
    typed = (note if isinstance(note, Note) else Note(note) for note in dict.fromkeys(notes))
    return [note for note in typed if not note.private]


def for_audience(audience: Audience, notes: Iterable[str]) -> list[str]:
    return [spoken(note.worded) for note in publishable(notes) if note.audience is audience]


def on_topic(topic: Topic, notes: Iterable[str]) -> list[Note]:
    return [note for note in publishable(notes) if note.code is topic]
