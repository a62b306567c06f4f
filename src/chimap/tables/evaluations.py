"""Evaluations: each row holds one person's ticks for one product, brand or group."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Floats, Integers, ratio
from chimap.algebra.sparse_products import membership
from chimap.errors import ChimapError, label_text, listing, set_aside
from chimap.tables.inputs import Data, as_counts, as_frame, as_numbers
from chimap.tables.rows import Rows


class Profiles(NamedTuple):
    """The groups' masses (..., n_groups), their `profiles` (..., n_groups, n_boxes) and the mean profile."""

    masses: Floats
    profiles: Floats
    mean: Floats

    @classmethod
    def of(cls, sums: Floats) -> "Profiles":
        """From each group's total, followed by its ticks."""
        totals, whole = sums[..., :1], sums.sum(axis=-2)
        return cls(totals[..., 0] / whole[..., :1], ratio(sums[..., 1:], totals), whole[..., 1:] / whole[..., :1])

    @property
    def deviations(self) -> Floats:
        """Each profile less the mean; 0 for a group that is absent."""
        return np.nan_to_num(self.profiles - self.mean[..., None, :])

    @property
    def standardised(self) -> Floats:
        """The residuals whose singular vectors are the axes."""
        return self.deviations * np.sqrt(self.masses[..., None] * ratio(1.0, self.mean, 0.0)[..., None, :])


def as_ticks(ticks: Data, has_blanks: bool) -> pd.DataFrame:
    """Numbers from 0 to 1, and blanks if those are allowed."""
    if has_blanks:
        table = as_frame(ticks)
        table = pd.DataFrame(as_numbers(table, "Ticks are 0 or 1."), table.index, table.columns)
    else:
        table = as_counts(ticks).to_frame()
    if (odd := (np.abs(table.to_numpy(float) - 0.5) > 0.5).any(axis=0)).any():
        raise ChimapError(
            f"Ticks are 0 or 1, or a degree between, but {listing(table.columns[odd])} holds other numbers. "
            "For counts, use CA."
        )
    return table


def completed(values: Floats, groups: Integers, weights: Floats) -> Floats:
    """Rows without blanks whose mean in each group, and its error, are those of the cells that are filled.

    A blank takes the group's mean, and the others depart from it by as much more as they are fewer. What a group
    lacks altogether stays blank.
    """
    if (filled := np.isfinite(values)).all():
        return values
    by_group = membership(groups, weights)
    sizes = by_group @ filled.astype(float)
    means = ratio(by_group @ np.nan_to_num(values), sizes)[groups]
    return means + np.nan_to_num(values - means) * ratio(by_group.sum(axis=1)[:, None], sizes, 0.0)[groups]


@dataclass(frozen=True, eq=False)
class Evaluations:
    """`sizes` is what each row adds to its group's total: 1, or its number of ticks."""

    rows: Rows
    ticks: Floats
    boxes: pd.Index
    groups: Integers
    names: pd.Index
    weights: Floats
    sizes: Floats

    @classmethod
    def read(cls, ticks: Data, groups: Data, sample_weight: Data, by_ticks: bool, has_blanks: bool = False) -> Self:
        """Check the input, and set aside the boxes and the groups that hold nothing."""
        if groups is None:
            raise ChimapError("Give the group of each row after the ticks, such as the product that it is about.")
        table = as_ticks(ticks, has_blanks)
        rows = Rows.of(ticks, table.index)
        labels, weights = rows.frame(groups, "groups").iloc[:, 0], rows.weights_or_ones(sample_weight)
        if (blank := labels.isna()).any():
            raise ChimapError(f"groups is blank in row {listing(labels.index[blank], 5)}. Give every row one.")
        codes, names = pd.factorize(labels, sort=True)
        values = completed(table.to_numpy(float), codes, weights)
        if has_blanks and (unasked := np.flatnonzero(np.isnan(values[weights > 0]).any(axis=0))).size:
            set_aside(f"{listing(table.columns[unasked])}: not asked about every one.")
            table, values = table.drop(columns=table.columns[unasked]), np.delete(values, unasked, axis=1)
        values = np.nan_to_num(values) if has_blanks else values
        used, sizes = weights @ values > 0, values.sum(axis=1) if by_ticks else np.ones(len(values))
        filled = np.bincount(codes, weights * sizes) > 0
        for unused, why in ((table.columns[~used], "ticked by"), (names[~filled], "described by")):
            if len(unused):
                set_aside(f"{listing(unused)}: {why} no active respondent.")
        if min(used.sum(), filled.sum()) < 2:
            raise ChimapError("A map needs two groups and two boxes or more. Check the ticks and the groups.")
        kept, shown = filled[codes], pd.Index([label_text(name) for name in names[filled]])
        places = (np.cumsum(filled) - 1)[codes[kept]]
        return cls(
            rows.take(kept), values[kept][:, used], table.columns[used], places, shown, weights[kept], sizes[kept]
        )

    @cached_property
    def _by_group(self) -> list[tuple[Integers, Floats]]:
        weighted = np.column_stack([self.sizes, self.ticks]) * self.weights[:, None]
        members = (np.flatnonzero(self.groups == group) for group in range(len(self.names)))
        return [(rows, weighted[rows]) for rows in members]

    def profiles(self, factors: Floats | None = None) -> Profiles:
        """Under the weights, or under each row of `factors` on them."""
        factors = np.ones(len(self.weights)) if factors is None else factors
        return Profiles.of(np.stack([factors[..., rows] @ weighted for rows, weighted in self._by_group], axis=-2))

    def sums_by(self, units: Integers, n_units: int) -> Floats:
        """Each unit's weighted total and ticks in each group: (n_units, n_groups, 1 + n_boxes)."""
        cells = membership(units * len(self.names) + self.groups, self.weights, n_units * len(self.names))
        return (cells @ np.column_stack([self.sizes, self.ticks])).reshape(n_units, len(self.names), -1)
