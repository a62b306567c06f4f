"""Solutions with different numbers of segments, compared by size, by stability and against a continuum."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations

import numpy as np

from chimap.algebra.arrays import Floats, Integers, ratio
from chimap.interpret.segments.continuum import Continuum
from chimap.interpret.segments.partition import partition, staying

RESAMPLES, NULL_SURVEYS = 30, 20
STABLE, LEAST_SHARE = 0.75, 0.05
# Real segments are tighter than a continuum's slices by this share, and by so many standard deviations.
LEAST_GAIN, LEAST_Z = 0.1, 3.0
# So are the slices of a flat or a skewed continuum. But there, people do not thin out from one slice to the next.
MOST_IN_A_GAP, MOST_BETWEEN, _BANDWIDTH = 0.8, 1.1, 0.125
_MOST_COMPARED, _MOST_FITTED = 2_000, 20_000
_STARTS, _STARTS_A_RESAMPLE, _FEWEST_PREFERRED = 20, 6, 3
_NO_SPREAD, _HOLDS_TOGETHER = 1e-3, 0.85


class Nature(StrEnum):
    """What a solution's segments are."""

    DISTINCT = "distinct"
    OVERLAPPING = "overlapping"
    SLICES = "slices"
    ARBITRARY = "arbitrary"


@dataclass(frozen=True, eq=False)
class Solution:
    """One number of segments, the largest first.

    Attributes
    ----------
    centres : array of segments by columns
    shares, stays : arrays
        Each segment's share of the weight, and how much of it stays together when a resample is segmented afresh.
    explained : float
        The share of the variance that lies between segments.
    gain, z : float
        How much less variance is left within segments than within a continuum's slices: as a share of the latter, and
        in its standard deviations.
    between : float
        For the two segments that are least apart: the density of people halfway, over that at the thinner centre.
    """

    centres: Floats
    shares: Floats
    stays: Floats
    explained: float
    gain: float
    z: float
    between: float

    @property
    def count(self) -> int:
        return len(self.shares)

    @property
    def stability(self) -> float:
        return float(self.shares @ self.stays)

    @property
    def is_tight(self) -> bool:
        """Whether it is stable, clearly tighter than a continuum's slices, and cuts through no crowd."""
        beats_continuum = self.gain >= LEAST_GAIN and self.z >= LEAST_Z
        return beats_continuum and self.stability >= STABLE and self.between <= MOST_BETWEEN

    @property
    def nature(self) -> Nature:
        if self.is_tight:
            return Nature.DISTINCT if self.between <= MOST_IN_A_GAP else Nature.OVERLAPPING
        return Nature.SLICES if self.stability >= STABLE else Nature.ARBITRARY


def compare_solutions(
    points: Floats,
    answers: Floats,
    choices: Sequence[slice],
    weights: Floats,
    counts: Sequence[int],
    rankings: Sequence[slice] = (),
) -> list[Solution]:
    """Segment `points` into each of `counts`. `answers` are the same before any person's own level is taken out."""
    # Sorted first, so that the order of the file's rows does not matter.
    order = np.lexsort([weights, np.nan_to_num(points) @ np.sqrt(np.arange(2, points.shape[1] + 2))])
    order = order[np.random.default_rng(0).permutation(len(order))[:_MOST_FITTED]]
    points, weights, few = points[order], weights[order] / weights[order].mean(), slice(_MOST_COMPARED)
    observed, null = _beside_continua(points[few], answers[order[few]], choices, rankings, max(counts) - 1)
    size, total, solutions = len(observed), weights @ np.nansum(np.square(points), axis=1), []
    for count in counts:
        draw = np.random.default_rng(count)
        (centres,), (members,), (within,) = partition(points, weights[None], count, _STARTS, draw, 1e-5)
        drawn = draw.multinomial(size, np.full(size, 1 / size), RESAMPLES) * weights[few]
        again = partition(points[few], drawn, count, _STARTS_A_RESAMPLE, draw).members
        stays = staying(members[few], again, weights[few], count)
        shares = np.bincount(members, weights, count) / len(weights)
        largest = np.argsort(-shares, kind="stable")
        gain, z = _gain(np.concatenate([observed[None], null])[..., : count - 1], count, draw)
        measures = 1 - within / total, gain, z, _between(points, centres, members)
        solutions.append(Solution(centres[largest], shares[largest], stays[largest], *measures))
    return solutions


def suggested(solutions: Sequence[Solution]) -> Solution:
    """The finest tight solution whose every segment holds together, as half of a real segment does not.

    If none is tight: the most stable of a usable size, with two segments only as a last resort.
    """
    if tight := [solution for solution in solutions if solution.is_tight]:
        return max(tight, key=lambda s: (s.count * (s.stays.min() >= _HOLDS_TOGETHER), s.gain))
    usable = [solution for solution in solutions if solution.shares.min() >= LEAST_SHARE] or solutions
    return max(usable, key=lambda s: (s.stability >= STABLE and s.count >= _FEWEST_PREFERRED, s.stability))


def _beside_continua(
    points: Floats, answers: Floats, choices: Sequence[slice], rankings: Sequence[slice], n_axes: int
) -> tuple[Floats, Floats]:
    """The people on their leading axes, and the same for continua that are given exactly their spread."""
    varies = np.nanmax(answers, axis=0, initial=-np.inf) > np.nanmin(answers, axis=0, initial=np.inf)
    answers = np.where(varies, answers, 0)
    filled = np.nan_to_num(answers - np.nanmean(answers, axis=0))
    variances, axes = np.linalg.eigh(np.cov(np.nan_to_num(points).T))
    axes = axes[:, variances > _NO_SPREAD * variances[-1]][:, ::-1][:, :n_axes]
    continuum = Continuum(np.where(np.isfinite(answers), filled, np.nan), choices, np.random.default_rng(0), rankings)
    observed, null = (
        filled @ axes,
        np.stack([np.nan_to_num(continuum.sample(1)[0]) @ axes for _ in range(NULL_SURVEYS)]),
    )
    # Gram-Schmidt, so that each axis depends only on those before it.
    units = np.linalg.qr(null - null.mean(axis=1, keepdims=True)).Q
    return observed, units * np.linalg.norm(observed, axis=0)


def _gain(surveys: Floats, count: int, draw: np.random.Generator) -> tuple[float, float]:
    """The gap statistic of the first survey against the others. So many centres span `count` - 1 axes."""
    within = partition(surveys, np.ones(surveys.shape[:2]), count, _STARTS_A_RESAMPLE, draw).within
    logs = np.log(within + _NO_SPREAD * np.square(surveys[0]).sum())
    gap = logs[1:].mean() - logs[0]
    return float(-np.expm1(-gap)), float(ratio(gap, logs[1:].std(ddof=1), 0.0))


def _between(points: Floats, centres: Floats, members: Integers) -> float:
    found = []
    for first, second in combinations(range(len(centres)), 2):
        line, pair = centres[second] - centres[first], points[(members == first) | (members == second)]
        along = ratio(np.nan_to_num(pair - centres[first]) @ line, np.isfinite(pair) @ np.square(line), 0.5)
        start, halfway, end = np.exp(-np.square(np.subtract.outer([0, 0.5, 1], along) / _BANDWIDTH) / 2).sum(axis=1)
        found.append(float(ratio(halfway, min(start, end), 1.0)))
    return max(found)


def common_level(centres: Floats, shares: Floats, families: Integers) -> float:
    """The share of the spread of some centres that is one shift in all the columns of a family; -1 is in none.

    It is what would remain if people only rated everything higher, ticked more, or kept to one answer.
    """
    level = np.zeros(len(shares))
    for family in np.unique(families[families >= 0]):
        level += np.square(centres[:, families == family].sum(axis=1)) / (families == family).sum()
    return float(ratio(shares @ level, shares @ np.square(centres).sum(axis=1), 0.0))
