"""MFA's groups of columns, and the recoding of its groups of frequencies."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Floats, ratio
from chimap.errors import ChimapError, check_choice, listing, set_aside
from chimap.tables.coding import numeric_columns, select
from chimap.tables.inputs import as_counts
from chimap.tables.layout import Columns
from chimap.tables.rows import Rows


class GroupType(StrEnum):
    SCALED = "scaled"
    CENTRED = "centred"
    CATEGORICAL = "categorical"
    FREQUENCY = "frequency"


@dataclass(frozen=True, eq=False)
class Grouping:
    """Each column's group, each group's type (None: as the columns' own types say), and the frequencies' margins."""

    group_of: dict[Hashable, Hashable]
    types: dict[Hashable, GroupType | None]
    numbers: list[Hashable]
    margins: dict[Hashable, float]

    @classmethod
    def read(
        cls,
        frame: pd.DataFrame,
        groups: Mapping[Any, Sequence[Hashable]] | None,
        group_types: Mapping[Any, str] | None,
        weights: Floats | None,
    ) -> "Grouping":
        """Check the groups against a frame."""
        if groups is None and frame.columns.nlevels == 2:
            groups = {group: [name for name in frame.columns if name[0] == group] for group in frame.columns.unique(0)}
        if not (isinstance(groups, Mapping) and groups) or any(isinstance(names, str) for names in groups.values()):
            raise ChimapError("MFA needs groups: a dict that gives the list of columns of each group.")
        listed = Counter(name for members in groups.values() for name in members)
        if twice := [name for name, count in listed.items() if count > 1]:
            raise ChimapError(f"{listing(twice)} is in more than one group. Put each column in one.")
        select(frame, list(listed), "Correct groups.")
        if left_out := [name for name in frame.columns if name not in listed]:
            set_aside(f"{listing(left_out)}: in no group.")
        group_types = group_types or {}
        if not isinstance(group_types, Mapping):
            raise ChimapError(f"group_types is a dict that gives a group's type: {listing(GroupType)}.")
        for group, kind in group_types.items():
            check_choice("A key of group_types", group, groups)
            check_choice(f"The type of the group {group!r}", kind, GroupType)

        types = {group: GroupType(group_types[group]) if group in group_types else None for group in groups}
        group_of = {name: group for group, members in groups.items() for name in members}
        type_of, numeric = {name: types[group] for name, group in group_of.items()}, set(numeric_columns(frame))
        numbers = [
            name for name, kind in type_of.items() if kind is not GroupType.CATEGORICAL and (kind or name in numeric)
        ]
        margins = {}
        if counted := [name for name, kind in type_of.items() if kind is GroupType.FREQUENCY]:
            counts = as_counts(select(frame, counted, "")).values
            totals = (np.ones(len(frame)) if weights is None else weights) @ counts
            margins = dict(zip(counted, ratio(totals, totals.sum(), 0.0), strict=True))
        return cls(group_of, types, numbers, margins)

    def is_scaled(self, name: Hashable) -> bool:
        return self.types[self.group_of[name]] in (GroupType.SCALED, None)

    def weights(self, columns: Columns) -> Floats:
        """A frequency has its margin; the categories of a group of Q questions have 1/Q."""
        sizes = Counter(self.group_of[name] for name in columns.names)
        with_numbers = {self.group_of[name] for name in self.numbers}
        shares = {group: 1 if group in with_numbers else 1 / size for group, size in sizes.items()}
        return np.array([self.margins.get(name, shares[self.group_of[name]]) for name, _ in columns.keys])

    def active_rows(
        self, frame: pd.DataFrame, rows: Rows, weights: Floats | None
    ) -> tuple[pd.DataFrame, Rows, Floats | None]:
        """With frequencies, rows weigh as much as their counts, and those with none are set aside."""
        if not self.margins:
            return frame, rows, weights
        totals = as_counts(select(frame, list(self.margins), "")).values.sum(axis=1)
        if (empty := totals == 0).any():
            set_aside(f"the row {listing(frame.index[empty])}: it has no counts.")
        return frame[~empty], rows.take(~empty), (totals if weights is None else totals * weights)[~empty]

    def recode(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The grouped columns, with each frequency as its departure from independence within its own table."""
        frame = select(frame, [name for name in self.group_of if name in frame.columns], "")
        if not self.margins:
            return frame
        names, margins = list(self.margins), np.array(list(self.margins.values()))
        counts = as_counts(select(frame, names, "A row's profile needs every column of frequencies.")).values
        profiles = ratio(counts, counts.sum(axis=1, keepdims=True), 0.0)
        tables = pd.factorize(pd.Series([self.group_of[name] for name in names]))[0]
        same_table = tables[:, None] == tables
        departures = (ratio(profiles, margins, 0.0) - ratio(profiles @ same_table, margins @ same_table, 0.0)) * (
            margins > 0
        )
        recoded = frame.copy(deep=False)
        for name, column in zip(names, departures.T, strict=True):
            recoded[name] = column
        return recoded
