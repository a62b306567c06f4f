"""The rows of a first input, and how further inputs (weights, context, more columns) are matched to them."""

from collections.abc import Hashable, Mapping, Sized
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from chimap.algebra.arrays import Floats, Integers, Selection
from chimap.errors import ChimapError, label_text, listing
from chimap.tables.inputs import Data, as_frame, has_column_names
from chimap.tables.table import Table


def _labels_of(data: Data) -> pd.Index | None:
    return data.index if isinstance(data, pd.DataFrame | pd.Series | Table) else None


@dataclass(frozen=True, eq=False)
class Rows:
    """The rows that were given, and which of them are kept.

    Two inputs are matched by label if both have labels. Arrays, Polars and Arrow have none, and go by position.
    """

    given: pd.Index
    labelled: bool
    kept: Integers | None = None

    @classmethod
    def of(cls, data: Data, index: pd.Index) -> "Rows":
        """The rows of an input, once it has been read into something with this index."""
        return cls(index, _labels_of(data) is not None)

    @cached_property
    def index(self) -> pd.Index:
        """The labels of the rows kept."""
        return self.given if self.kept is None else self.given[self.kept]

    def take(self, rows: Selection) -> "Rows":
        """Keep some of the rows kept so far."""
        kept = np.arange(len(self.given)) if self.kept is None else self.kept
        return Rows(self.given, self.labelled, kept[rows])

    def frame(self, other: Data, name: str) -> pd.DataFrame:
        """More columns on the rows given, cut down to the rows kept."""
        is_vector = not has_column_names(other) and not sparse.issparse(other) and np.asarray(other, object).ndim == 1
        frame = as_frame(pd.Series(other if isinstance(other, Sized) else np.asarray(other)) if is_vector else other)
        return frame.iloc[self.positions(other, len(frame), name)].set_axis(self.index)

    def vector(self, other: Data, name: str) -> Floats:
        """One number for each row given, cut down to the rows kept."""
        try:
            vector = other.to_numpy(float) if isinstance(other, pd.Series) else np.asarray(other, dtype=float)
        except (TypeError, ValueError) as error:
            raise ChimapError(f"{name} must hold one number for each row: {error}.") from None
        if vector.ndim != 1:
            raise ChimapError(f"{name} must hold one number for each row, but has {vector.ndim} dimension(s).")
        return vector[self.positions(other, len(vector), name)]

    def weights(self, sample_weight: Data) -> Floats | None:
        """Checked survey weights of the rows kept, or None for equal ones."""
        if sample_weight is None:
            return None
        weights = self.vector(sample_weight, "sample_weight")
        if not (weights.min(initial=0) >= 0 and weights.max(initial=0) < np.inf):
            row = int((~(np.isfinite(weights) & (weights >= 0))).argmax())
            raise ChimapError(
                f"Row {label_text(self.index[row])!r} has the weight {weights[row]:g}. A weight cannot be negative, "
                "infinite or missing: correct it, or give 0 to make the respondent passive."
            )
        return weights.copy()

    def weights_or_ones(self, sample_weight: Data) -> Floats:
        weights = self.weights(sample_weight)
        return np.ones(len(self.index)) if weights is None else weights

    def positions(self, other: Data, n_other: int, name: str) -> Integers | slice:
        """Where the rows kept are in another input, which has `n_other` rows."""
        theirs = _labels_of(other)
        if not self.labelled or theirs is None or self.given.equals(theirs):
            if n_other != len(self.given):
                raise ChimapError(
                    f"{name} has {n_other:,} rows, but the data have {len(self.given):,}. Give one for each."
                )
            return slice(None) if self.kept is None else self.kept
        if not (self.given.is_unique and theirs.is_unique):
            raise ChimapError(
                f"The row labels of {name} differ from those of the data, and some occur twice, so the rows cannot "
                "be matched. Give both the same index."
            )
        positions = theirs.get_indexer(self.given)
        if (positions < 0).any() or n_other != len(self.given):
            raise ChimapError(
                f"The row labels of {name} differ from those of the data: only one of them has "
                f"{listing(self.given.symmetric_difference(theirs, sort=False), 5)}. Give both the same rows."
            )
        return positions if self.kept is None else positions[self.kept]


RowsBySample = Mapping[Hashable, Rows]
"""A single sample is named None."""
