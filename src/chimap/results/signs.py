"""Which way an axis points."""

from collections.abc import Hashable, Mapping, Sequence

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Floats
from chimap.errors import label_text

TIE = 1e-8
Sides = Sequence[Mapping[str, int]]
"""For each of the first axes, some points by name, and the side that each is to lie on: 1 or -1."""


def orientation(loadings: Floats, labels: pd.Index, sides: Sides = ()) -> Floats:
    """The signs that make the point that contributes most positive. Ties go to the first label in sorted order.

    `loadings` are coordinates times the root of the mass. An axis that has any of the points of `sides` follows them.
    """
    sizes = np.abs(loadings)
    leading = sizes >= sizes.max(axis=0) * (1 - TIE)
    chosen = leading.argmax(axis=0)
    for axis in np.flatnonzero(leading.sum(axis=0) > 1):
        chosen[axis] = min(np.flatnonzero(leading[:, axis]).tolist(), key=lambda point: _sort_key(labels[point]))
    votes = loadings[chosen, np.arange(len(chosen))]
    for place, wanted in enumerate(sides[: len(votes)]):
        votes[place] = loadings[:, place] @ [wanted.get(point_name(label), 0) for label in labels] or votes[place]
    return np.where(votes < 0, -1.0, 1.0)


def point_name(label: Hashable) -> str:
    """The high pole of a doubled item goes by the name of its score, since both point the same way."""
    return label_text(label[:-1] if isinstance(label, tuple) and label[-1] == "+" else label)


def _sort_key(label: Hashable) -> list[tuple[float, str]]:
    parts = label if isinstance(label, tuple) else (label,)
    return [(float(part), "") if isinstance(part, int | float | np.number) else (np.inf, str(part)) for part in parts]
