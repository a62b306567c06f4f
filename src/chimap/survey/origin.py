"""Which respondent each row of a source became, so that values can be written back beside it."""

from dataclasses import dataclass, replace
from enum import IntEnum
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Booleans, Integers
from chimap.errors import ChimapError


class Row(IntEnum):
    """A row that is no respondent's."""

    SET_ASIDE = -1  # a record all the same, such as a preview
    HEADER = -2
    MARGIN = -3  # an empty row, a title, a total, a footnote, or the header again


@dataclass(frozen=True, eq=False)
class Origin:
    """A file's path or a frame, and for each of its rows the respondent's place in the sheet, or a `Row`."""

    source: object
    people: Integers
    version: tuple[int, int] | None = None

    @classmethod
    def of(cls, source: object, size: int) -> Self:
        """The origin of rows that are each a respondent."""
        people = np.arange(size, dtype=np.int32)
        if isinstance(source, Path):
            return cls(source.absolute(), people, _version(source))
        # A shallow copy takes no room, and stays as it is if the user sorts their frame.
        return cls(source.copy(deep=False) if isinstance(source, pd.DataFrame) else source, people)

    def check_unchanged(self) -> None:
        """Refuse a file whose rows may no longer be those that were read."""
        if isinstance(self.source, Path) and _version(self.source) != self.version:
            raise ChimapError(f"{self.source.name} has changed since it was read. Read it again.")

    def moved(self, places: Integers) -> Self:
        """The origin once each respondent has gone to a new place. Several may go to one."""
        people = self.people.copy()
        people[self.people >= 0] = places[self.people[self.people >= 0]]
        return replace(self, people=people)

    def keeping(self, rows: Integers | Booleans | slice, size: int, others: Row) -> Self:
        """The origin of some of a sheet's `size` rows."""
        places, kept = np.full(size, others.value, np.int32), np.arange(size)[rows]
        places[kept] = np.arange(len(kept))
        return self.moved(places)


def _version(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_mtime_ns, path.stat().st_size) if path.is_file() else None
