"""A step of the work that is done again only when what it follows from has changed."""

from collections.abc import Callable
from typing import Generic, TypeVar

from chimap.errors import Note, collect_warnings, warn

Result = TypeVar("Result")


class Stage(Generic[Result]):
    """Keeps its last result, and repeats that result's warnings each time."""

    _kept: tuple[object, Result, list[Note]] | None = None

    def get(self, inputs: object, work: Callable[[], Result]) -> Result:
        if self._kept is None or self._kept[0] != inputs:
            with collect_warnings() as said:
                self._kept = inputs, work(), said
        for note in self._kept[2]:
            warn(note)
        return self._kept[1]
