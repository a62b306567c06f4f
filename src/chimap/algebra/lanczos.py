"""The largest eigenvalues of a symmetric operator, in as few products as they need."""

from collections.abc import Callable

import numpy as np

from chimap.algebra.arrays import EPSILON, Floats
from chimap.errors import ChimapError

SAME_EIGENVALUE = 1e-9
# One Krylov sequence sees one copy of a repeated eigenvalue. So rows and columns are scaled at random by a tiny share,
# which parts the copies, and a residual must fall well below that share: it cannot, until a second copy shows.
JITTER, TOLERANCE = 1e-12, 1e-15
LEAST_STEPS = 24


def lanczos(
    multiply: Callable[[Floats], Floats], size: int, count: int, magnitude: float, seed: int
) -> tuple[Floats, Floats]:
    """Eigenvalues, largest first, and their vectors, by Lanczos's method with thick restarts.

    A repeated value comes twice at least. SciPy's `eigsh` can miss the second, and takes half as many products again,
    as it tests for convergence only when it restarts. `magnitude` is the size of the terms that cancel in a product.
    """
    rng, most = np.random.default_rng(seed), min(size, max(3 * count, 2 * LEAST_STEPS))
    least = min(size, max(2 * count + 1, LEAST_STEPS))
    basis, projected = np.empty((most, size)), np.zeros((most, most))
    scale, used = 1 + JITTER * rng.standard_normal(size), 0
    vector: Floats = rng.standard_normal(size)
    for step in range(1, 100 * size):
        basis[used] = vector / np.linalg.norm(vector)
        used += 1
        vector, projected[used - 1, :used] = _orthogonal(scale * multiply(scale * basis[used - 1]), basis[:used])
        length = np.linalg.norm(vector)
        if used == most or (step >= least and step % (1 + count // 8) == 0):
            values, rotation = np.linalg.eigh(projected[:used, :used])
            values, rotation = values[::-1], rotation[:, ::-1]
            if (length * np.abs(rotation[-1, :count]) <= _allowed(values[:count], magnitude)).all():
                vectors = basis[:used].T @ rotation[:, :count]
                values = values[:count] / (scale**2 @ vectors**2)
                order = np.argsort(-values)
                return values[order], vectors[:, order]
            if used == most:
                used = (count + most) // 2
                basis[:used], projected[:used, :used] = rotation[:, :used].T @ basis, np.diag(values[:used])
        if not length:
            vector, _ = _orthogonal(rng.standard_normal(size), basis[:used])
    raise ChimapError("The axes do not settle, as their inertias are nearly equal. Ask for all of them, or for fewer.")


def _allowed(values: Floats, magnitude: float) -> Floats:
    """The largest residuals. No copy is sought of the last value, nor of one that has a copy already."""
    sizes = np.abs(values)
    is_tied = -np.diff(values) <= SAME_EIGENVALUE * sizes[1:]
    is_exempt = np.append(is_tied, True) | np.append(False, is_tied)
    return np.where(is_exempt, 5 * JITTER, TOLERANCE) * sizes + EPSILON * max(magnitude, sizes.max())


def _orthogonal(vector: Floats, basis: Floats) -> tuple[Floats, Floats]:
    """What is left of a vector outside the rows of `basis` (zeros, if only rounding is), and its parts along them."""
    along = basis @ vector
    rest = vector - along @ basis
    again = rest - (basis @ rest) @ basis
    return again * (2 * (again @ again) > rest @ rest), along
