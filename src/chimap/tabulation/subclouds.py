"""Le Roux and Rouanet's tests of groups on the axes of a cloud of respondents, under the sample design."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np
from scipy import special

from chimap.algebra.arrays import Floats, Integers, ratio
from chimap.tabulation.estimates import Estimates
from chimap.tabulation.measures import Answer, Score
from chimap.variables import Key, SampleDesign


@dataclass(frozen=True, eq=False)
class Contrasts:
    """Differences between mean points. The arrays have the shape (n_contrasts, n_axes).

    Attributes
    ----------
    groups : list of tuple of int
        The group, or the two, of each contrast.
    deviation : array
        The group's mean less the whole cloud's, or less the other group's, in standard deviations of the axis.
    z, p_value : arrays
        z = (m₁ − m₂) / √(V N/(N − 1) · d · (1/n₁ + 1/n₂)), where V and N are the variance and the size of the whole
        cloud, n is a side's effective size, and d is the effect of strata and clusters. The p-value is two-sided.
    """

    groups: list[tuple[int, ...]]
    deviation: Floats
    z: Floats
    p_value: Floats

    @classmethod
    def typicality(cls, places: Floats, codes: Integers, design: SampleDesign) -> Self:
        """Whether each group lies off the centre, which is the same as lying apart from everyone else."""
        return cls._of([(group,) for group in range(codes.max() + 1)], places, codes, design)

    @classmethod
    def homogeneity(cls, places: Floats, codes: Integers, design: SampleDesign) -> Self:
        """Whether each two groups lie apart."""
        return cls._of(list(combinations(range(codes.max() + 1), 2)), places, codes, design)

    @classmethod
    def _of(cls, groups: Sequence[tuple[int, ...]], places: Floats, codes: Integers, design: SampleDesign) -> Self:
        """`places` has a row for each respondent of the design, which is NaN for those outside the cloud."""
        inside = np.isfinite(places).all(axis=1) & (design.weights > 0)
        axes = [Score(Key(""), np.where(inside, axis, 0.0), inside) for axis in places.T]
        sides = [Answer(Key(""), codes == pair[0], np.isin(codes, pair) | (len(pair) == 1)) for pair in groups]
        found = Estimates.of(axes, [Answer(Key(""), inside, inside), *sides], design)
        centre, variance, size = found.mean[:, 0, :1], found.spread[:, 0, :1], found.effective[:, 0, :1]
        first, second = found.mean[:, 0, 1:], found.mean[:, 1, 1:]
        chance = variance * size / (size - 1) * (found.design_effect * ratio(1.0, found.effective).sum(axis=1))[:, 1:]
        z = ratio(first - second, np.sqrt(chance))
        deviation = ratio(first - np.where([len(pair) == 1 for pair in groups], centre, second), np.sqrt(variance))
        return cls(list(groups), deviation.T, z.T, 2 * special.stdtr(found.degrees[:, 1:], -np.abs(z)).T)
