"""A number as categories. No edge is one respondent's own value."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Floats, Integers
from chimap.analysis.wording import spelled
from chimap.tables.limits import FEWEST_NAMED
from chimap.translation import later, mark, phrase

_VALUES_A_BAND, _STEPS_IN_THE_SPREAD = 2.5, 10
_FIRST_YEAR, _LAST_YEAR = 1880, 2100
_OF_AMOUNTS = mark("Under {number}"), mark("{number} or more")
_OF_YEARS = mark("Before {number}"), mark("{number} or later")


@dataclass(frozen=True)
class Banding:
    """The names of some bands, and the numbers at which all but the first start."""

    names: tuple[str, ...]
    edges: tuple[float, ...]

    @classmethod
    def of(cls, values: Floats, count: int = 3) -> Self:
        """Each value on its own if they are few and common, or else about `count` equal bands, cut at round numbers."""
        known = values[np.isfinite(values)]
        distinct, counts = np.unique(known, return_counts=True)
        if len(distinct) <= _VALUES_A_BAND * count and (counts >= FEWEST_NAMED).all():
            return cls(tuple(map(_number, distinct)), tuple(distinct[1:]))
        if not (edges := _round_edges(known, count)):
            return cls((phrase("Any"),), ())
        is_whole = bool((distinct % 1 == 0).all())
        below, above = (
            _OF_YEARS if is_whole and _FIRST_YEAR <= distinct[0] <= distinct[-1] <= _LAST_YEAR else _OF_AMOUNTS
        )
        lowest = _number(distinct[0]) if distinct[1] >= edges[0] else phrase(below, number=_number(edges[0]))
        inner = (_between(low, high, is_whole) for low, high in pairwise(edges))
        highest = _number(distinct[-1]) if distinct[-2] < edges[-1] else phrase(above, number=_number(edges[-1]))
        return cls((lowest, *inner, highest), edges)

    def codes(self, values: Floats) -> Integers:
        """The place of each value's band, or -1."""
        places = np.where(np.isnan(values), -1, np.searchsorted(self.edges, values, side="right"))
        return places.astype(np.min_scalar_type(-len(self.names) - 2))

    def cut(self, values: Floats) -> pd.Categorical:
        return pd.Categorical.from_codes(self.codes(values), pd.Index(self.names, dtype="str"), ordered=True)


def _number(value: float) -> str:
    return later(spelled, value)


def _between(low: float, high: float, is_whole: bool) -> str:
    if not is_whole:
        return phrase("{low} to under {high}", low=_number(low), high=_number(high))
    return _number(low) if high - low == 1 else phrase("{low} to {high}", low=_number(low), high=_number(high - 1))


def _round_edges(values: Floats, count: int) -> tuple[float, ...]:
    """The round numbers that come nearest to cutting equal parts, with more than a handful in each."""
    values = np.sort(values)
    inner = values[FEWEST_NAMED - 1 : len(values) - FEWEST_NAMED + 1]
    if len(inner) < 2 or inner[0] == inner[-1]:
        return ()
    varying = np.quantile(inner, [0.1, 0.9])
    rough = (np.ptp(varying) or np.ptp(np.unique(inner)[:2])) / _STEPS_IN_THE_SPREAD
    power = 10.0 ** np.floor(np.log10(rough))
    step = max(
        power * max(digit for digit in (1, 2, 5) if digit == 1 or digit * power <= rough), (values % 1 == 0).all()
    )
    candidates = np.unique(np.round(np.floor(inner / step + 1e-9) * step, 12))
    candidates = candidates[candidates > inner[0]]
    if not len(candidates):
        return ()
    below = np.searchsorted(values, candidates)
    chosen: list[int] = []
    for part in range(1, count):
        nearest = int(np.abs(below - part / count * len(values)).argmin())
        if not chosen or below[nearest] - below[chosen[-1]] >= FEWEST_NAMED:
            chosen.append(nearest)
    return tuple(map(float, candidates[chosen]))
