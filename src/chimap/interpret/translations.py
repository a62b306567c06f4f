"""Each word's nearest words in the other languages of an MFAGalt, and how sure that is."""

import copy
from collections.abc import Hashable, Iterator
from itertools import permutations

import numpy as np
import pandas as pd
from scipy import special

from chimap.algebra.arrays import Booleans, Floats, Integers
from chimap.algebra.galt import standardise, whitening
from chimap.algebra.parallel import row_blocks, serial_blas
from chimap.errors import ChimapError, collect_warnings
from chimap.methods.galt import GaltEstimator
from chimap.tables.inputs import Data
from chimap.tables.limits import check_count

_SURE = 0.8
_OFF_CENTRE = 0.01
_LEAST_USERS = 3
_CELLS_AT_ONCE = 2_000_000


def nearest_words(
    model: GaltEstimator,
    words: Data,
    contexts: Data,
    *,
    sample_weight: Data = None,
    n_nearest: int = 1,
    n_replicates: int = 200,
    random_state: int | None = 0,
) -> pd.DataFrame:
    """Find each word's nearest words in every other sample, over all the axes, whether kept or not.

    Near words were used by people who answered the closed questions alike. They are often translations, but may
    be any two words of one topic.

    Parameters
    ----------
    model : fitted MFAGalt
    words, contexts, sample_weight : dicts by sample
        What it was fitted on.
    n_nearest : int
        How many neighbours to list in each other sample.
    n_replicates : int
        How many times respondents are reweighted at random (the Bayesian bootstrap).
    random_state : int or None

    Returns
    -------
    DataFrame with a row for each ``sample``, ``word``, ``other_sample`` and ``rank`` from 1
        - ``nearest`` and its ``distance``;
        - ``confidence``, the share of replicates in which it is the nearest;
        - ``mutual``, whether the two are each other's nearest;
        - ``sure``, whether they are so with a confidence of 0.8 both ways, while each has three users or more
          and lies away from the centre (p < 0.01), where words that mean nothing in particular gather.
    """
    if not isinstance(model, GaltEstimator) or "samples" not in model.clouds_:
        raise ChimapError(f"Nearest words come from an MFAGalt, not from a {type(model).__name__}.")
    check_count("n_nearest", n_nearest)
    check_count("n_replicates", n_replicates)
    if len(model.samples_) < 2:
        raise ChimapError("Nearest words need two samples or more.")

    space = _WordSpace(model, words, contexts, sample_weight)
    pairs = list(permutations(space.points, 2))
    neighbours = {(a, b): _nearest(space.points[a], space.points[b], n_nearest) for a, b in pairs}
    wins = {pair: np.zeros(neighbours[pair].shape) for pair in pairs}
    with serial_blas():
        for points in space.replicates(n_replicates, np.random.default_rng(random_state)):
            for a, b in pairs:
                wins[a, b] += _nearest(points[a], points[b], 1) == neighbours[a, b]

    tables = []
    distinctive = {name: space.distinctive(name) for name in space.points}
    for a, b in pairs:
        word, rank = np.indices(neighbours[a, b].shape).reshape(2, -1)
        other, confidence = neighbours[a, b].ravel(), wins[a, b].ravel() / n_replicates
        mutual = (rank == 0) & (neighbours[b, a][other, 0] == word)
        stable = np.minimum(confidence, wins[b, a][other, 0] / n_replicates) >= _SURE
        columns = {
            "sample": [a] * len(word),
            "word": space.vocabulary[a][word],
            "other_sample": [b] * len(word),
            "rank": rank + 1,
            "nearest": space.vocabulary[b][other],
            "distance": np.linalg.norm(space.points[a][word] - space.points[b][other], axis=1),
            "confidence": confidence,
            "mutual": mutual,
            "sure": mutual & stable & distinctive[a][word] & distinctive[b][other],
        }
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables, ignore_index=True)


class _WordSpace:
    """The words of a fit, where its metric is Euclidean. That metric stays fixed when respondents are reweighted."""

    def __init__(self, model: GaltEstimator, words: Data, contexts: Data, sample_weight: Data) -> None:
        with collect_warnings():  # the fit has issued them
            self._fit = fit = copy.copy(model).hold(words, contexts, sample_weight=sample_weight).as_fit()
        self.vocabulary = {name: sample.words.columns for name, sample in fit.samples.items()}
        deviations, covariance = standardise(fit.sums(fit.weights), fit.method.scaled)
        whitener = whitening(covariance)
        self._whitener = whitener[:, whitener.any(axis=0)]
        self.points = {name: words @ self._whitener for name, words in zip(fit.samples, deviations, strict=True)}
        distances = np.concatenate([np.square(points).sum(axis=1) for points in self.points.values()])
        if not np.allclose(distances, np.asarray(model.words_.squared_distances), rtol=1e-5):
            raise ChimapError("These are not the words, contexts and weights of the fit. Pass the same ones.")

    def replicates(self, n_replicates: int, rng: np.random.Generator) -> Iterator[dict[Hashable, Floats]]:
        """The points under random weights. None is zero, so that no word vanishes."""
        fit = self._fit
        cells = max(len(fit.weights), sum(points.size for points in self.points.values()))
        for batch in row_blocks(n_replicates, _CELLS_AT_ONCE // cells):
            drawn = [
                rng.standard_exponential((batch.stop - batch.start, len(rows.index))) for rows in fit.rows.values()
            ]
            deviations, _ = standardise(fit.sums(fit.weights * np.hstack(drawn)), fit.method.scaled)
            for replicate in zip(*(words @ self._whitener for words in deviations), strict=True):
                yield dict(zip(fit.samples, replicate, strict=True))

    def distinctive(self, name: Hashable) -> Booleans:
        """With users drawn by chance, a word's squared distance times their number would be a chi-square."""
        sample, points = self._fit.samples[name], self.points[name]
        counts, weights = sample.words.values.T, sample.context.weights_or_ones()
        users = (counts @ weights) ** 2 / (counts.power(2) @ weights**2)
        p_values = special.chdtrc(points.shape[1], users * np.square(points).sum(axis=1))
        return (users >= _LEAST_USERS) & (p_values < _OFF_CENTRE)


def _nearest(points: Floats, others: Floats, count: int) -> Integers:
    """The positions of each point's nearest others, nearest first."""
    halves = np.square(others).sum(axis=1) / 2
    found = []
    for rows in row_blocks(len(points), _CELLS_AT_ONCE // 20 // len(others)):
        remoteness = halves - points[rows] @ others.T
        found.append(remoteness.argmin(axis=1)[:, None] if count == 1 else remoteness.argsort(axis=1)[:, :count])
    return np.vstack(found)
