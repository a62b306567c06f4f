"""Which respondent each row of a source became, so that values can be written back beside it."""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Self

import numpy as np

from chimap.algebra.arrays import Booleans, Integers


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
