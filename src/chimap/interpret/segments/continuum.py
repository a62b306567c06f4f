"""People who differ only by degrees: the null model against which segments are judged.

Shuffled answers are no fit null, since any correlation beats them. Here the answers come from one normal cloud, cut so
that each question has the shares that it has in the data, and each pair of questions the same covariance.
"""

from collections.abc import Sequence

import numpy as np

from chimap.algebra.arrays import Floats, ratio

_ROUNDS, _ROWS_A_ROUND = 15, 4_000


class Continuum:
    """Fitted to centred `points`, in which each of `choices` is the indicators of one question's answers.

    A score or a box cuts one normal variable. Of a question's answers, the one with the highest variable is given,
    and the things in each of `rankings` are put in the order of theirs.
    """

    def __init__(
        self, points: Floats, choices: Sequence[slice], draw: np.random.Generator, rankings: Sequence[slice] = ()
    ) -> None:
        self._seen, self._choices, self._draw = np.isfinite(points), choices, draw
        self._sorted, self._rankings = np.sort(points, axis=0), rankings
        filled, width = np.nan_to_num(points), points.shape[1]
        spreads = np.outer(*[filled.std(axis=0)] * 2)
        target, shares = ratio(filled.T @ filled / len(points), spreads, 0.0), self._shares(points)
        correlations, self._offsets = target.copy(), np.zeros(width)
        for block in choices:
            correlations[block, block] = np.eye(len(shares[block]))
            self._offsets[block] = np.log(shares[block]) / 2
        # Cutting weakens a correlation by an amount that has no closed form, so it is raised until the result fits.
        for _ in range(_ROUNDS):
            self._root = _root(correlations)
            drawn = self.sample(-(-_ROWS_A_ROUND // len(points))).reshape(-1, width)
            self._offsets += np.log(shares / self._shares(drawn)) / 2
            drawn = np.nan_to_num(drawn)
            drawn -= drawn.mean(axis=0)
            found = ratio(drawn.T @ drawn / len(drawn), np.outer(*[drawn.std(axis=0)] * 2), 0.0)
            correlations = self._root @ self._root.T + target - found

    def sample(self, surveys: int) -> Floats:
        """Some surveys of the same size and with the same blanks, as (surveys, rows, columns)."""
        from scipy.special import ndtr, ndtri

        answered = self._seen.sum(axis=0)
        normal = self._draw.standard_normal((surveys, *self._seen.shape), np.float32) @ self._root.T.astype(np.float32)
        quantiles, low, high = ndtr(normal), self._sorted[0], np.nanmax(self._sorted, axis=0)
        for block in self._rankings:
            # Where the mean lies between the first rank and the last says how well a thing is liked.
            liked = normal[..., block] + ndtri(ratio(-low[block], high[block] - low[block], 0.5))
            ranks = liked.argsort().argsort() + quantiles[..., block] / 2
            quantiles[..., block] = (ranks.argsort(axis=1).argsort(axis=1) + 0.5) / len(self._seen)
        places = (quantiles * answered).astype(np.intp).clip(max=answered - 1)
        drawn: Floats = self._sorted[places, np.arange(len(answered))]
        for block in self._choices:
            liked = normal[..., block] + self._offsets[block]
            drawn[..., block] = np.where(liked == liked.max(axis=-1, keepdims=True), high[block], low[block])
        return np.where(self._seen, drawn, np.nan)

    def _shares(self, points: Floats) -> Floats:
        """How often each column is above its least value, and never quite 0."""
        shares: Floats = ((points > self._sorted[0]).sum(axis=0) + 0.5) / (np.isfinite(points).sum(axis=0) + 1)
        return shares


def _root(correlations: Floats) -> Floats:
    """A square root of the nearby matrix that is a true correlation matrix."""
    values, vectors = np.linalg.eigh(correlations)
    # The symmetric root is unique, so the draws do not depend on the signs that a machine gives the vectors.
    root = vectors * np.sqrt(values.clip(1e-6)) @ vectors.T
    unit: Floats = root / np.linalg.norm(root, axis=1, keepdims=True)
    return unit
