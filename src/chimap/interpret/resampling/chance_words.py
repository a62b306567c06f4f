"""Chance in the GALT methods: the words that people use do not depend on their context."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial, reduce
from typing import Any

import numpy as np
from scipy import sparse

from chimap.algebra.arrays import Booleans, Floats, Integers
from chimap.algebra.galt import COLLINEAR, whitening
from chimap.algebra.parallel import row_blocks
from chimap.algebra.sparse_products import membership
from chimap.interpret.resampling.chance import Chance, Draws
from chimap.interpret.resampling.design import Design, by_size
from chimap.interpret.resampling.flips import (
    CELLS_PER_BATCH,
    Evidence,
    group_count,
    inflation,
    loss_per_leverage,
    shuffles,
    tail,
)
from chimap.methods.fits.base import UnrelatedWords
from chimap.tables.counts import row_sums
from chimap.tables.layout import Columns
from chimap.tables.lexical import Sample

PRODUCTS_TO_PERMUTE = 300_000


@dataclass(frozen=True, eq=False)
class Regression:
    """One sample's word profiles regressed on its context. Rows are multiplied by the root of their mass.

    Parameters
    ----------
    profiles : CSR array of shape (n_rows, n_words), in the chi-squared metric
    context : array of shape (n_rows, n_columns), centred within strata
    strata : orthonormal indicators of the strata
    masses, weights : each answer's weighted share of the words, and its respondent's weight
    units, groups : each respondent's cluster, and the group with which it is flipped
    alone : whether each respondent's stratum is flipped whole, so that centring takes nothing from its score
    """

    profiles: sparse.csr_array
    context: Floats
    strata: Floats
    masses: Floats
    weights: Floats
    units: Integers
    groups: Integers
    alone: Booleans
    strata_decide: bool

    @classmethod
    def of(
        cls, sample: Sample, rows: Integers, active: Columns, design: Design, groups: Integers, alone: Booleans
    ) -> "Regression":
        words, coded = sample.words.values[rows], sample.context.take(rows)
        lengths, weights = row_sums(words), coded.weights_or_ones()
        masses = weights * lengths / (weights @ lengths)
        shares = weights @ words / (weights @ lengths)
        # The effective number of words puts samples of any size on the scale of a chi-squared statistic.
        scale = np.sqrt(masses / (masses**2 / lengths).sum()) / lengths
        profiles = sparse.diags_array(scale) @ words[:, shares > 0] @ sparse.diags_array(shares[shares > 0] ** -0.5)
        places = coded.layout.columns.find(active)
        context = coded.block.dense(shift=coded.block.numbers[0])[:, places] * (places >= 0)
        decided = design.n_strata > 1 and design.decides(context - masses @ context, masses)
        context *= np.sqrt(masses)[:, None]
        strata = membership(design.strata, np.sqrt(masses)).T.toarray()
        strata /= np.linalg.norm(strata, axis=0)
        centred = context - strata @ (strata.T @ context)
        spread = np.linalg.norm(centred, axis=0)
        centred *= spread > 1e-9 * np.linalg.norm(context, axis=0)
        return cls(sparse.csr_array(profiles), centred, strata, masses, weights, design.units, groups, alone, decided)

    def evidence(self, held: Floats, n_groups: int, as_axes: bool = False) -> Evidence:
        """For the context beyond some combinations `held` of its columns, which are fitted first.

        If they are axes, the words' own directions on them are left out too, since those were fitted as well.
        """
        basis, coordinates = self._basis
        left, singular, _ = np.linalg.svd(coordinates @ held)
        n_held = int((singular > np.sqrt(COLLINEAR)).sum())
        known, tested = np.hstack([self.strata, basis @ left[:, :n_held]]), basis @ left[:, n_held:]
        if not tested.size:
            return Evidence(0.0, np.zeros((n_groups, n_groups)))
        fitted, total, width = known.T @ self.profiles, tested.T @ self.profiles, tested.shape[1]
        cells = (self.groups[:, None] * width + np.arange(width)).ravel()
        pointers = np.arange(len(tested) + 1) * width
        parts = sparse.csc_array(
            (self._restore(tested, known).ravel(), cells, pointers), (n_groups * width, len(known))
        )
        scores = (parts.tocsr() @ self.profiles).toarray() - (parts @ known) @ fitted
        whole = Evidence.of(total, scores.reshape(n_groups, -1))
        if not (as_axes and n_held):
            return whole
        directions = np.linalg.qr(fitted[-n_held:].T)[0]
        return whole.without(Evidence.of(total @ directions, (scores @ directions).reshape(n_groups, -1)))

    @cached_property
    def _basis(self) -> tuple[Floats, Floats]:
        """An orthonormal basis of the context, and its columns on that basis."""
        whitener = whitening(self.context.T @ self.context)
        basis = self.context @ whitener[:, whitener.any(axis=0)]
        return basis, basis.T @ self.context

    @cached_property
    def _batches(self) -> list[tuple[Integers, Floats]]:
        """Clusters of equal size, and how much variance each loses for its leverage."""
        sizes = membership(self.units) @ self.masses
        sums = membership(self.units, np.sqrt(self.masses)) @ self.profiles
        mean = np.ones(len(sizes)) @ sums
        noise = row_sums(sums.power(2)) - 2 * sizes * (sums @ mean) + sizes**2 * (mean @ mean)
        loss = loss_per_leverage(sizes, noise)
        return [(rows, loss[units, None]) for units, rows in by_size(self.units)]

    def _restore(self, tested: Floats, known: Floats) -> Floats:
        """Make good, cluster by cluster, the variance that fitting `known` takes from the residuals."""
        restored, known = tested.copy(), known.copy()
        known[self.alone, : self.strata.shape[1]] = 0
        for rows, loss in self._batches:
            if rows.shape[1] == 1:
                restored[rows[:, 0]] *= 1 + inflation(np.square(known[rows]).sum(axis=2) * loss)
            else:
                left, singular, _ = np.linalg.svd(known[rows], full_matrices=False)
                restored[rows] += (left * inflation(singular**2 * loss)[:, None]) @ (left.swapaxes(1, 2) @ tested[rows])
        return restored

    def permuted(self, n_draws: int, rng: np.random.Generator) -> Floats:
        """The statistic as observed, then with the contexts dealt anew to the answers, each of which stays whole."""
        roots = np.sqrt(self.masses)
        context, words = self._basis[0] / roots[:, None], sparse.csr_array(self.profiles.T * roots)
        if not context.size:
            return np.zeros(n_draws + 1)
        orders = np.vstack([np.arange(len(roots)), shuffles(len(roots), (n_draws,), rng)])
        statistics = []
        for batch in row_blocks(len(orders), CELLS_PER_BATCH // 4 // (max(words.shape) * context.shape[1])):
            dealt = context[orders[batch].T]
            flat = dealt.reshape(len(roots), -1)
            flat -= self.masses @ flat
            sums = (words @ flat).reshape(-1, *dealt.shape[1:]).swapaxes(0, 1)
            flat *= roots[:, None]
            covariance = dealt.transpose(1, 2, 0) @ dealt.swapaxes(0, 1)
            statistics.append(np.linalg.solve(covariance, sums.swapaxes(1, 2) @ sums).trace(axis1=1, axis2=2))
        return np.concatenate(statistics)


class WordsByChance(Chance):
    """Every sample counts by its evidence, not by its weight in the map: balancing inflates noise."""

    def __init__(self, null: UnrelatedWords, design: Design, draws: Draws) -> None:
        super().__init__(draws)
        samples, active = null.samples, null.active
        chosen = [self.subsample(sample.context.weights_or_ones()) for sample in samples.values()]
        starts = np.cumsum([0, *(len(sample.words) for sample in samples.values())])
        design = design.take(np.concatenate([start + rows for start, rows in zip(starts, chosen, strict=False)]))
        if design.is_clustered:
            self.check_clusters(design.n_units)
        self.active, self.n_respondents = active, len(design.units)
        self.n_groups = group_count(
            design.n_units, max(sample.words.shape[1] for sample in samples.values()) * len(active.keys)
        )
        groups = design.pieces(self.n_groups, self.rng) % self.n_groups
        places = np.split(np.arange(self.n_respondents), np.cumsum([len(rows) for rows in chosen[:-1]], dtype=int))
        self.regressions = {
            name: Regression.of(
                sample, rows, active, design.take(place), groups[place], design.small_strata[design.strata[place]]
            )
            for (name, sample), rows, place in zip(samples.items(), chosen, places, strict=True)
        }
        parts = self.regressions.values()
        self.strata_decide = any(part.strata_decide for part in parts)
        self.covariance = np.sum([part.context.T @ part.context for part in parts], axis=0)
        self.was_permuted = all(design.is_exchangeable(part.weights) for part in parts) and (
            sum(part.profiles.nnz for part in parts) * len(active.keys) <= PRODUCTS_TO_PERMUTE
        )

    def dimensions(self) -> Iterator[float]:
        yield self._overall(list(self.regressions))
        whitener = whitening(self.covariance)
        sums = np.hstack([(part.context @ whitener).T @ part.profiles for part in self.regressions.values()])
        axes = whitener @ np.linalg.eigh(sums @ sums.T)[1][:, ::-1]
        for rank in range(1, len(axes)):
            yield self._beyond(axes[:, :rank], as_axes=True)

    def variables(self) -> dict[Hashable, Callable[[], float]]:
        spread = np.sqrt(self.covariance.diagonal())
        columns = np.diag(1 / (spread + (spread == 0)))
        return {
            name: partial(self._beyond, columns[:, self.active.variable != place])
            for place, name in enumerate(self.active.names)
        }

    def samples(self) -> dict[Hashable, Callable[[], float]]:
        return {name: partial(self._overall, [name]) for name in self.regressions if name is not None}

    def _beyond(self, held: Floats, as_axes: bool = False) -> float:
        parts = (part.evidence(held, self.n_groups, as_axes) for part in self.regressions.values())
        return self.flip(reduce(Evidence.__add__, parts))

    def _overall(self, names: list[Hashable]) -> float:
        together = reduce(lambda first, second: first + second, (self._by_sample[name] for name in names))
        return tail(together[0], together[1:]) if self.was_permuted else self.flip(together)

    @cached_property
    def _by_sample(self) -> dict[Hashable, Any]:
        """Each sample's statistics under permutation, or its Evidence. Both add up over samples."""
        nothing = np.empty((len(self.active.keys), 0))
        return {
            name: part.permuted(self.n_draws, self.rng) if self.was_permuted else part.evidence(nothing, self.n_groups)
            for name, part in self.regressions.items()
        }
