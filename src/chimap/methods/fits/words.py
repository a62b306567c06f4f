"""The fit of the GALT methods."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from chimap.algebra.arrays import Booleans, Floats, ratio
from chimap.algebra.galt import GaltTable, WordSums, word_sums
from chimap.methods.fits.base import SUPPLEMENTARY, Fit, Measure, UnrelatedWords
from chimap.methods.fits.points import ColumnPoints, column_supports
from chimap.results.cloud import Cloud
from chimap.tables.coding import Coded

WORD_PLACED = ("variables", "category_centroids")


class WordMethod(NamedTuple):
    """What tells one GALT method from another: the columns that it scales, its samples' weights, and its Z."""

    scaled: Booleans
    balance: Callable[[GaltTable], Floats]
    coefficients: Callable[[GaltTable, list[WordSums]], Floats]


class WordsFit(Fit):
    """On fixed axes, a word follows the context of its users, and all else follows the fitted words."""

    def __init__(
        self,
        data: UnrelatedWords,
        method: WordMethod,
        clouds: dict[str, Cloud],
        supplementary: tuple[Cloud, Coded] | None,
    ) -> None:
        self.samples, self.active, self.method = data.samples, data.active, method
        self.rows = data.rows
        self.clouds = {name: cloud for name, cloud in clouds.items() if name in ("words", *WORD_PLACED)}
        self.placed_by = {name: "words" for name in WORD_PLACED if name in clouds}
        self.lengths = np.concatenate([sample.lengths for sample in self.samples.values()])
        if supplementary:
            self.clouds[SUPPLEMENTARY] = supplementary[0]
            self.more = ColumnPoints.of(supplementary[1], supplementary[0])

    @cached_property
    def weights(self) -> Floats:
        return np.concatenate([sample.context.weights_or_ones() for sample in self.samples.values()])

    @property
    def cells_per_replicate(self) -> int:
        return max(self._words.shape) * (len(self.active.keys) + self.n_axes)

    def null_model(self) -> UnrelatedWords:
        return UnrelatedWords(self.samples, self.active)

    def sums(self, weights: Floats) -> list[WordSums]:
        """Each sample's sums on the active columns, which are zero for a level that it lacks."""
        summed = []
        for sample, part in zip(self.samples.values(), self._by_sample(weights), strict=True):
            places = sample.context.layout.columns.find(self.active)
            sums = word_sums(sample.words.values, sample.context.block, part, sample.lengths).take(slice(None), places)
            for values in (sums.deviations, sums.context.mean, sums.context.covariance):
                values[..., places < 0] = 0
            sums.context.covariance[..., places < 0, :] = 0
            summed.append(sums)
        return summed

    def place(self, factors: Floats, refit: bool) -> dict[str, Floats]:
        weights = factors * self.weights
        samples = self.sums(weights)
        table = GaltTable.of(samples, self.method.scaled)
        balance = self.method.balance(table) if refit else self._fitted[0]
        masses = np.hstack([mass * balance[..., place, None] for place, mass in enumerate(table.masses)])[..., None]
        if refit:
            words, standard = self._refit(table, masses)
        else:
            standard = self.clouds["words"].standard_coordinates.to_numpy()
            words = np.hstack([sums.deviations @ by for sums, by in zip(samples, self._fitted[1], strict=True)])

        varies = np.sum([sums.context.variance for sums in samples], axis=0)[..., None] > 0
        variables = self.method.coefficients(table, samples).mT @ (masses * standard)
        placed = {"words": np.where(masses > 0, words, np.nan), "variables": np.where(varies, variables, np.nan)}
        if (categories := ~self.active.is_number).any():
            shares = np.hstack([(sums.deviations + sums.context.mean[:, None])[..., categories] for sums in samples])
            occurrences = np.hstack([sums.occurrences for sums in samples])[:, None]
            counts = shares.mT * occurrences
            centre = occurrences @ standard / occurrences.sum(axis=2, keepdims=True)
            totals = counts.sum(axis=2, keepdims=True)
            placed["category_centroids"] = ratio(counts @ standard, totals * (totals > 1e-12 * totals.max())) - centre
        if SUPPLEMENTARY in self.clouds:
            scores = np.array([self._words @ each for each in standard]) if refit else self._words @ standard
            scores *= ratio(1.0, self.lengths, 0.0)[:, None]
            placed[SUPPLEMENTARY] = self.more.place(weights * self.lengths, scores)
        return placed

    def measure(self, summary: Measure) -> dict[str, Floats]:
        occurrences, supports = self.weights * self.lengths, []
        for sample, weights in zip(self.samples.values(), self._by_sample(occurrences), strict=True):
            # The last column is for the levels that this sample lacks.
            columns = [*column_supports(sample.context.block, weights), sparse.csr_array((len(weights), 1))]
            supports.append(sparse.hstack(columns, format="csc")[:, sample.context.layout.columns.find(self.active)])
        variables = summary(sparse.vstack(supports))
        words = summary(sparse.diags_array(self.weights) @ self._words)
        found = {"words": words, "variables": variables, "category_centroids": variables[~self.active.is_number]}
        if SUPPLEMENTARY in self.clouds:
            found[SUPPLEMENTARY] = self.more.measure(summary, occurrences)
        return found

    def _by_sample(self, weights: Floats) -> list[Floats]:
        return np.split(weights, np.cumsum([len(sample.words) for sample in self.samples.values()])[:-1], axis=-1)

    @cached_property
    def _words(self) -> sparse.csr_array:
        return sparse.csr_array(sparse.block_diag([sample.words.values for sample in self.samples.values()]))

    @cached_property
    def _fitted(self) -> tuple[Floats, list[Floats]]:
        """The samples' balance, and their loadings: a word's coordinates are linear in its users' mean context."""
        samples, loadings = self.sums(self.weights), []
        words = np.split(self.clouds["words"].values, np.cumsum([len(sums.occurrences) for sums in samples])[:-1])
        for sums, coordinates in zip(samples, words, strict=True):
            scale = ratio(1.0, np.sqrt(sums.context.variance), 0.0)
            loadings.append(scale[:, None] * np.linalg.lstsq(sums.deviations * scale, coordinates, rcond=1e-8)[0])
        return self.method.balance(GaltTable.of(samples, self.method.scaled)), loadings

    def _refit(self, table: GaltTable, masses: Floats) -> tuple[Floats, Floats]:
        """The words' principal and standard coordinates on each replicate's own axes."""
        profiles, leading = np.hstack(table.profiles), slice(None, -self.n_axes - 1, -1)
        values, vectors = (part[..., leading] for part in np.linalg.eigh((profiles * masses).mT @ profiles))
        words = profiles @ vectors
        return words, words * np.sqrt(ratio(1.0, values * (values > 1e-12 * values[:, :1]), 0.0))[:, None]
