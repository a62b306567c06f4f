"""Which way an axis points."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Floats

TIE = 1e-8


def orientation(loadings: Floats, labels: pd.Index) -> Floats:
    """The signs that make the point that contributes most positive. Ties go to the first label in sorted order.

    `loadings` are coordinates times the root of the mass.
    """
    sizes = np.abs(loadings)
    leading = sizes >= sizes.max(axis=0) * (1 - TIE)
    chosen = leading.argmax(axis=0)
    for axis in np.flatnonzero(leading.sum(axis=0) > 1):
        chosen[axis] = min(np.flatnonzero(leading[:, axis]).tolist(), key=lambda point: _sort_key(labels[point]))
    return np.where(loadings[chosen, np.arange(len(chosen))] < 0, -1.0, 1.0)


def _sort_key(label: Hashable) -> list[tuple[float, str]]:
    parts = label if isinstance(label, tuple) else (label,)
    return [(float(part), "") if isinstance(part, int | float | np.number) else (np.inf, str(part)) for part in parts]
