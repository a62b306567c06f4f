"""Array types, and arithmetic that keeps "undefined" apart from zero."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Booleans = NDArray[np.bool_]
Selection = Integers | Booleans | slice

EPSILON = float(np.finfo(float).eps)


def ratio(numerator: ArrayLike, denominator: ArrayLike, undefined: float = np.nan) -> Floats:
    """Divide, giving `undefined` where the denominator is not positive."""
    out = np.full(np.broadcast(numerator, denominator).shape, undefined)
    return np.divide(numerator, denominator, out=out, where=np.greater(denominator, 0))


def effective_size(weights: Floats) -> float:
    """Kish's effective sample size, (Σw)² / Σw²."""
    return float(weights.sum() ** 2 / (weights @ weights))


def as_bits(masks: Booleans) -> NDArray[np.uint64]:
    """Along the last axis, so that counting the rows that two masks share is 64 times less work."""
    packed = np.packbits(masks, axis=-1)
    return np.concatenate([packed, np.zeros((*packed.shape[:-1], -packed.shape[-1] % 8), np.uint8)], -1).view(np.uint64)
