"""Which products differ from which."""

from itertools import combinations

import numpy as np
import pandas as pd

from chimap.algebra.parallel import serial_blas
from chimap.errors import ChimapError
from chimap.interpret.resampling import inputs
from chimap.interpret.resampling.chance import Draws
from chimap.interpret.resampling.chance_groups import GroupsByChance
from chimap.interpret.resampling.design import Design
from chimap.interpret.resampling.flips import tail
from chimap.methods.base import Estimator
from chimap.methods.fits.base import UnrelatedGroups
from chimap.tables.inputs import Data
from chimap.tables.limits import check_count

MOST_PRODUCTS = 100


def pairwise_test(
    model: Estimator,
    *data: Data,
    sample_weight: Data = None,
    strata: Data = None,
    clusters: Data = None,
    n_permutations: int = 999,
    random_state: int | np.random.Generator | None = 0,
) -> pd.DataFrame:
    """Test whether each two products of a MultiResponseCA have different profiles, on all the axes at once.

    The signs of people's scores are flipped, the same for every pair. The p-values allow for the number of pairs by
    Westfall and Young's step-down maximum: if those below 5% are called different, one study in twenty has a false
    pair among them.

    Parameters
    ----------
    model : MultiResponseCA
    *data, sample_weight, strata, clusters, n_permutations, random_state
        As for `permutation_test`. Give the person behind each row as `clusters`.

    Returns
    -------
    DataFrame
        One row for each pair, the nearest first: "first", "second", their chi-square "distance", and "p_value".

    Examples
    --------
    >>> from chimap import MultiResponseCA
    >>> ticks = [[1, 0], [1, 1], [1, 1], [1, 0], [0, 1], [0, 1]] * 20
    >>> pairs = pairwise_test(MultiResponseCA(), ticks, list("aabbcc") * 20)
    >>> pairs[["first", "second", "p_value"]].to_numpy().tolist()
    [['a', 'b', 1.0], ['a', 'c', 0.001], ['b', 'c', 0.001]]
    """
    check_count("n_permutations", n_permutations)
    null = inputs.refit(model, data, sample_weight).as_fit().null_model()
    if not isinstance(null, UnrelatedGroups):
        raise ChimapError(f"pairwise_test compares the products of a MultiResponseCA, not a {type(model).__name__}.")
    if len(names := null.evaluations.names) > MOST_PRODUCTS:
        raise ChimapError(f"There are {len(names):,} products to compare; the limit is {MOST_PRODUCTS}.")
    draws = Draws(n_permutations, np.random.default_rng(random_state))
    chance = GroupsByChance(null, Design.read(null.rows, strata, clusters), draws)
    firsts, seconds = np.array(list(combinations(range(len(names)), 2))).T
    with serial_blas():
        found = [chance.between(first, second) for first, second in zip(firsts, seconds, strict=True)]
    distances, observed, flipped = map(np.array, zip(*found, strict=True))
    order, p_values = np.argsort(observed), np.empty(len(observed))
    # Each pair is set against the largest, by chance, of itself and the weaker ones.
    largest = np.maximum.accumulate(flipped[order])
    steps = [tail(observed[pair], by_chance) for pair, by_chance in zip(order, largest, strict=True)]
    p_values[order[::-1]] = np.maximum.accumulate(steps[::-1])
    pairs = pd.DataFrame({"first": names[firsts], "second": names[seconds], "distance": distances, "p_value": p_values})
    return pairs.sort_values("distance", kind="stable", ignore_index=True)
