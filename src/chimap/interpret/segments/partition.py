"""Many runs of k-means at once. Comparing solutions takes hundreds, each too small to repay a call of its own."""

from typing import NamedTuple

import numpy as np

from chimap.algebra.arrays import Floats, Integers, ratio

_MOST_ROUNDS = 100


class Partitions(NamedTuple):
    """For each run: its centres, each row's group, and the weighted sum of squares within the groups."""

    centres: Floats
    members: Integers
    within: Floats


def partition(
    points: Floats, weights: Floats, count: int, starts: int, draw: np.random.Generator, tolerance: float = 1e-3
) -> Partitions:
    """The best of some starts, for each run. A blank counts in no distance and in no centre.

    `points` has the shape (rows, columns), or one such table for each run; `weights` has the shape (runs, rows).
    """
    runs, rows = weights.shape
    tables = points.reshape(-1, rows, points.shape[-1]).astype(np.float32)
    seen = np.isfinite(tables)
    tables = np.where(seen, tables, np.float32(0))
    # Beside the values stands what counts them, so that one product gives the distances and another the centres.
    both = np.concatenate([tables, seen[..., :1] if seen.all() else seen], axis=-1)
    across, width = np.ascontiguousarray(both.transpose(0, 2, 1)), tables.shape[-1]
    masses, squares = weights.astype(np.float32)[:, None, :], np.square(tables).sum(axis=-1)[:, None, :]

    def distances(centres: Floats) -> Floats:
        """Of the shape (runs, starts, centres, rows), less each row's own square."""
        lengths = np.square(centres) if both.shape[-1] > width + 1 else np.square(centres).sum(-1, keepdims=True)
        terms = np.concatenate([-2 * centres, lengths], axis=-1)
        return (terms.reshape(len(across), -1, both.shape[-1]) @ across).reshape(runs, starts, -1, rows)

    # k-means++: each further start is drawn in proportion to its squared distance from the nearest so far.
    centres, apart = np.empty((runs, starts, count, width), np.float32), np.ones((runs, starts, rows), np.float32)
    for group in range(count):
        chances = np.cumsum(masses * apart.clip(0), axis=-1)
        picked = (chances < draw.random((runs, starts, 1)) * chances[..., -1:]).sum(axis=-1).clip(max=rows - 1)
        centres[:, :, group] = tables[np.arange(runs)[:, None] % len(tables), picked]
        new = distances(centres[:, :, group : group + 1])[:, :, 0] + squares
        apart = np.minimum(apart, new) if group else new

    within = np.full((runs, starts), np.inf)
    for _ in range(_MOST_ROUNDS):
        found = distances(centres)
        least = found.min(axis=2)
        before, within = within, ((least + squares) * masses).sum(axis=-1, dtype=float).clip(0)
        if (before - within <= tolerance * within).all():
            break
        inside = (found == least[:, :, None]) * masses[:, :, None]
        sums = (inside.reshape(len(both), -1, rows) @ both).reshape(runs, starts, count, -1)
        centres = ratio(sums[..., :width], sums[..., width:], 0.0).astype(np.float32)
    best = np.arange(runs), within.argmin(axis=1)
    return Partitions(centres[best].astype(float), found[best].argmin(axis=1), within[best])


def staying(members: Integers, others: Integers, weights: Floats, count: int) -> Floats:
    """The share of each group that other partitions keep together, on average, once their groups are paired off."""
    from scipy.optimize import linear_sum_assignment

    kept = np.zeros(count)
    for other in others:
        shared = np.bincount(members * count + other, weights, count * count).reshape(count, count)
        kept += shared[linear_sum_assignment(shared, maximize=True)]
    return ratio(kept / len(others), np.bincount(members, weights, count), 0.0)
