"""Whether two questions are related, under the sample design."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

from chimap.algebra.arrays import Integers, ratio
from chimap.errors import ChimapError
from chimap.tabulation.variance import Units
from chimap.variables import SampleDesign


@dataclass(frozen=True)
class RaoScott:
    """Pearson's statistic with Rao and Scott's (1984) second-order correction, as an F test.

    `effective_size` is that of a simple random sample in which the same table would be as telling.
    """

    statistic: float
    degrees: tuple[float, float]
    p_value: float
    effective_size: float


def rao_scott(first: Integers, second: Integers, design: SampleDesign) -> RaoScott:
    """Test two questions, given as each respondent's code. A negative code is outside the table."""
    kept = np.flatnonzero((first >= 0) & (second >= 0) & (design.weights > 0))
    (rows, row), (columns, column) = (np.unique(codes[kept], return_inverse=True) for codes in (first, second))
    if min(len(rows), len(columns)) < 2:
        raise ChimapError("One of the two questions has a single answer among those who answered both.")
    units, weights = Units.of(design), design.weights[kept] / design.weights[kept].sum()
    shape = len(units.strata), len(rows) * len(columns)
    totals = sparse.csr_array((weights, (units.of_row[kept], row * len(columns) + column)), shape=shape)
    shares = totals.sum(axis=0)
    covariance = units.covariance(totals, shares, totals.sum(axis=1))

    table = shares.reshape(len(rows), len(columns))
    expected = np.outer(table.sum(axis=1), table.sum(axis=0))
    inertia = float((np.square(table - expected) / expected).sum())
    # The design effects of the interactions, each over the number of respondents.
    contrasts = np.kron(*(np.diff(np.eye(len(side)), axis=1) for side in (rows, columns)))
    scaled = contrasts * ratio(1.0, shares, 0.0)[:, None]
    effects = np.linalg.pinv(contrasts.T @ scaled, hermitian=True) @ scaled.T @ covariance @ scaled
    total = float(effects.trace())
    degrees = total**2 / float((effects * effects.T).sum())
    present = np.unique(units.of_row[kept])
    denominator = degrees * max(len(present) - len(np.unique(units.strata[present])), 1)
    p_value = float(special.fdtrc(degrees, denominator, inertia / total))
    return RaoScott(inertia / total, (degrees, denominator), p_value, contrasts.shape[1] / total)
