"""Replicates of a sample, each a factor on every respondent's weight."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from chimap.algebra.arrays import Floats, Integers, ratio
from chimap.algebra.sparse_products import membership
from chimap.errors import ChimapError, check_choice, label_text, warn
from chimap.interpret.resampling.design import Design
from chimap.tables.inputs import as_numbers

SAME_SCALE = 1.2  # as a ratio


@dataclass(frozen=True, eq=False)
class Replicates:
    """A variance is Σ scale x (replicate - estimate)².

    Parameters
    ----------
    factors : gives the factors of consecutive replicates, (n_replicates, n_rows). Call it once for each, in order.
    scales : array of shape (n_replicates,)
    units : the independent unit of each row
    degrees : the design's degrees of freedom
    counts : the number of respondents in each unit, if units are the cells of a crosstab
    of_units : in place of `factors`, gives those of the units
    """

    factors: Callable[[slice], Floats]
    scales: Floats
    units: Integers
    degrees: float
    counts: Floats | float = 1.0
    notes: tuple[str, ...] = ()
    of_units: Callable[[slice], Floats] | None = None

    def degrees_of(self, support: sparse.sparray) -> Floats:
        """The degrees of freedom of points, from each row's weight in them: a sparse (n_rows, n_points)."""

        def effective_size(table: sparse.sparray) -> Floats:
            ones = np.ones(table.shape[0])
            return ratio(np.square(ones @ table), (ones / self.counts) @ table.power(2), 0.0)

        # Answers are skewed, so a variance over respondents is about half as precise as one over normal values.
        degrees = np.minimum(effective_size(membership(self.units) @ support) - 1, effective_size(support) / 2)
        return np.clip(degrees, 0, self.degrees)


def rescaled_bootstrap(design: Design, weights: Floats, n_replicates: int, rng: np.random.Generator) -> Replicates:
    """Rao and Wu's bootstrap: draw n - 1 of a stratum's n units, and multiply their weights by n / (n - 1)."""
    active = design.take(weights > 0)
    if active.n_units < 2:
        raise ChimapError("Every respondent is in the same cluster, so there is nothing to resample. Check clusters.")
    units = np.zeros(len(weights), np.intp)
    units[weights > 0] = active.units
    strata, notes = _without_lonely_strata(active.unit_strata)
    sizes, order = np.bincount(strata), np.argsort(strata, kind="stable")
    starts, choices = (np.repeat(values, sizes - 1) for values in (np.cumsum(sizes) - sizes, sizes))
    rescaling = (sizes / (sizes - 1))[strata]

    def of_units(batch: slice) -> Floats:
        n_rows = batch.stop - batch.start
        lots = rng.random((n_rows, len(starts)))
        drawn = np.multiply(lots, choices, out=lots).astype(np.intp)
        drawn = order[starts + drawn] if len(sizes) > 1 else drawn
        drawn += np.arange(n_rows)[:, None] * len(order)
        times = np.bincount(drawn.ravel(), minlength=n_rows * len(order)).reshape(n_rows, -1)
        return times * rescaling

    scales = np.full(n_replicates, 1 / n_replicates)
    return Replicates(lambda batch: of_units(batch)[:, units], scales, units, len(starts), 1.0, notes, of_units)


def _without_lonely_strata(strata: Integers) -> tuple[Integers, tuple[str, ...]]:
    sizes = np.bincount(strata)
    lonely = sizes == 1
    if not (n_lonely := int(lonely.sum())):
        return strata, ()
    note = f"{n_lonely:,} strata have a single cluster or respondent. They are resampled as one stratum"
    if n_lonely == 1:
        lonely[np.where(lonely, np.inf, sizes).argmin()] = True
        note = "One stratum has a single cluster or respondent. It is resampled with the next smallest"
    warn(note := f"{note}, which errs towards larger errors.")
    return pd.factorize(np.where(lonely[strata], -1, strata))[0], (note,)


def multinomial(counts: Floats, n_replicates: int, rng: np.random.Generator) -> Replicates:
    """Draw the respondents of a crosstab again. `counts` are its filled cells, in respondents."""
    total, shares = max(1, round(counts.sum())), counts / counts.sum()

    def factors(batch: slice) -> Floats:
        return rng.multinomial(total, shares, batch.stop - batch.start) / counts

    return Replicates(factors, np.full(n_replicates, 1 / n_replicates), np.arange(len(counts)), total - 1, counts)


def given_replicates(frame: pd.DataFrame, weights: Floats, scale: ArrayLike | None) -> Replicates:
    """A survey's own replicate weights, which are full weights like `weights`."""
    values, n_replicates = as_numbers(frame, "Replicate weights are numbers."), frame.shape[1]
    if n_replicates < 2:
        raise ChimapError("replicate_weights needs a column for each replicate, and two replicates or more.")
    if (bad := ~(np.isfinite(values) & (values >= 0)) & (weights[:, None] > 0)).any():
        row, column = np.argwhere(bad)[0]
        raise ChimapError(
            f"Row {label_text(frame.index[row])!r} has {values[row, column]:g} in the replicate weight "
            f"{label_text(frame.columns[column])!r}. A weight cannot be negative, infinite or missing: correct it."
        )
    factors = ratio(values.T, weights, 0.0)
    if not factors.any(axis=1).all():
        raise ChimapError(
            f"The replicate weight {frame.columns[int(factors.any(axis=1).argmin())]!r} is zero for everyone."
        )
    moves = factors[:, weights > 0] / factors[:, weights > 0].mean() - 1
    spread = np.square(moves).mean()
    if spread < 1e-20:
        raise ChimapError("The replicate weights are all the same as sample_weight. Give the survey's replicates.")
    if n_replicates > 4 and np.square(moves.mean(axis=0)).mean() > spread * min(0.5, 0.02 + 4 / n_replicates):
        raise ChimapError(
            "The replicate weights do not average to sample_weight. Give the main weight as sample_weight, and "
            "full replicate weights: if the file holds factors, multiply them by the main weight."
        )
    scales, notes = _scales(scale, n_replicates, 1 / (spread * n_replicates))
    return Replicates(factors.__getitem__, scales, _moving_together(factors), n_replicates - 1, notes=notes)


def _scales(scale: ArrayLike | None, n_replicates: int, implied: float) -> tuple[Floats, tuple[str, ...]]:
    """In every scheme, scale x Σ (factor - 1)² is 1 for each respondent. That is the scale `implied`."""
    named = {"bootstrap": 1 / n_replicates, "brr": 1 / n_replicates, "jackknife": 1 - 1 / n_replicates}
    if scale is None:
        nearest = min(named.values(), key=lambda value: abs(np.log(value / implied)))
        chosen = nearest if 1 / SAME_SCALE < nearest / implied < SAME_SCALE else implied
        note = f"The spread of the replicate weights gives them the scale {chosen:.4g}; replicate_scale sets another."
        return np.full(n_replicates, chosen), (note,)
    if isinstance(scale, str):
        check_choice("replicate_scale", scale, named)
        scale = named[scale]
    scales = np.asarray(scale, dtype=float)
    if scales.shape not in ((), (n_replicates,)) or not (np.isfinite(scales) & (scales > 0)).all():
        raise ChimapError(f"replicate_scale is a positive number, or one for each of the {n_replicates} replicates.")
    return np.broadcast_to(scales, n_replicates), ()


def _moving_together(factors: Floats) -> Integers:
    """Respondents whose weights fall in the same replicates belong to one cluster."""
    falls = np.packbits(factors < (factors.min(axis=0) + factors.max(axis=0)) / 2, axis=0)
    return np.unique(falls, axis=1, return_inverse=True)[1].ravel()
