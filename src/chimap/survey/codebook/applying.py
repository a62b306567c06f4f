"""A codebook's corrections, beneath those that the user states in the study or in Python."""

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from chimap.errors import ChimapError, Note, Topic, collect_warnings
from chimap.survey.codebook.corrections import Edit, edits_of, settings_of
from chimap.survey.codebook.tables import read_tables
from chimap.survey.stated import Reading, named
from chimap.survey.survey import Survey

Overrides = Mapping[str, Any]


def with_codebooks(paths: Sequence[Path], overrides: Overrides, read: Callable[[Overrides], Survey]) -> Survey:
    """The survey that `read` gives with whatever the codebooks have differently from its detection."""
    tables = read_tables(paths)
    shaping = ("same", "languages", "long", "grids", "swap")
    settings = settings_of(tables) | {key: value for key, value in overrides.items() if key in shaping}
    with collect_warnings():
        detected = read(settings)
    edits = edits_of(tables, detected)

    def read_with(count: int) -> Survey:
        return read(settings | _merged(edits[:count], overrides, detected))

    def fails_so(count: int, message: str) -> bool:
        try:
            with collect_warnings():
                read_with(count)
        except ChimapError as other:
            return str(other) == message
        return False

    try:
        survey = read_with(len(edits))
    except ChimapError as error:
        message = str(error)
        if count := bisect_left(range(len(edits)), True, key=lambda count: fails_so(count, message)):
            raise ChimapError(f"{edits[count - 1].place}: {message}") from None
        raise
    note = Note(f"{', '.join(path.name for path in paths)} makes {len(edits)} correction(s).", Topic.READING)
    return replace(survey, stated=overrides, notes=(*survey.notes, note))


def _merged(edits: Sequence[Edit], overrides: Overrides, detected: Survey) -> dict[str, Any]:
    merged: dict[str, Any] = {"questions": {}, "derived": {}}
    for edit in edits:
        merged |= {edit.section: merged[edit.section] | {edit.name: edit.value} if edit.name else edit.value}
    stated = Reading.read(overrides)
    renamed = {entry["name"]: name for name, entry in merged["questions"].items() if "name" in entry}
    alone = {detected.headers[q.columns[0] - 1]: q.name for q in detected.questions if len(q.columns) == 1}
    for key, entry in named(stated.questions, "questions"):
        name = key if key in merged["questions"] else renamed.get(key) or alone.get(key, key)
        fields = {field: value for field, value in entry.items() if (field, value) != ("name", key)}
        name = name if name in merged["questions"] else key
        merged["questions"][name] = merged["questions"].get(name, {}) | fields
    for name, entry in named(stated.derived, "derived"):
        # A study holds its frame because chimap wrote it there, and the codebook is where it is edited.
        edited = merged["derived"].get(name, {}) if "frame" in entry else {}
        merged["derived"][name] = {**entry, **edited} if "frame" in edited else entry
    return merged | {key: value for key, value in overrides.items() if key not in ("questions", "derived")}
