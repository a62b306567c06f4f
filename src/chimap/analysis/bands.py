"""A number as categories. No edge is one respondent's own value."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Floats
from chimap.tabulation.disclosure import FEWEST_NAMED
from chimap.variables import Key, Kind, Question
from chimap.variables.recipes import Bands

_MOST_UNBANDED, _STEPS_IN_THE_SPREAD = 7, 10


@dataclass(frozen=True)
class Banding:
    """The names of some bands, and the numbers at which all but the first start."""

    names: tuple[str, ...]
    edges: tuple[float, ...]

    @classmethod
    def of(cls, values: Floats) -> Self:
        """Each value on its own if they are few and common, or else about thirds, cut at round numbers."""
        known = values[np.isfinite(values)]
        distinct, counts = np.unique(known, return_counts=True)
        if len(distinct) <= _MOST_UNBANDED and (counts >= FEWEST_NAMED).all():
            return cls(tuple(f"{value:.15g}" for value in distinct), tuple(distinct[1:]))
        if not (edges := _round_thirds(known)):
            return cls(("Any",), ())
        as_number = Question("", (), Kind.NUMBER)
        return cls(Bands((Key(""),), edges).describe(as_number, as_number).options, edges)

    def cut(self, values: Floats) -> pd.Categorical:
        codes = np.where(np.isnan(values), -1, np.searchsorted(self.edges, values, side="right"))
        return pd.Categorical.from_codes(codes, pd.Index(self.names, dtype="str"), ordered=True)


def _round_thirds(values: Floats) -> tuple[float, ...]:
    """The round numbers that come nearest to cutting thirds, with more than a handful in each band."""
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
    first, second = (int(np.abs(below - share * len(values)).argmin()) for share in (1 / 3, 2 / 3))
    chosen = [first, second] if below[second] - below[first] >= FEWEST_NAMED else [first]
    return tuple(map(float, candidates[chosen]))
