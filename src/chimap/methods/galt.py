"""What CAGalt and MFAGalt share: the analysis of words through their users' context, in one or more samples."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from chimap.algebra.arrays import Booleans, Floats, effective_size, ratio
from chimap.algebra.block import CELLS_IN_CACHE
from chimap.algebra.decomposition import WeightedTable, decompose
from chimap.algebra.galt import GaltTable, WordSums, redundant_variables, standardise
from chimap.algebra.moments import Moments
from chimap.algebra.parallel import row_blocks
from chimap.algebra.sparse_products import sparse_rows
from chimap.errors import ChimapError, listing, set_aside
from chimap.methods import artefacts
from chimap.methods.fits.base import UnrelatedWords
from chimap.methods.fits.words import WordMethod, WordsFit
from chimap.methods.summed import SummedEstimator
from chimap.results.cloud import Cloud
from chimap.results.groups import NO_INERTIA
from chimap.results.relations import associate
from chimap.results.signs import orientation
from chimap.tables.coding import usable_columns
from chimap.tables.counts import on_columns, row_sums, warn_empty
from chimap.tables.inputs import Data, as_counts, check_enough_rows
from chimap.tables.lexical import LexicalSums, Samples, check_shared_answers
from chimap.tables.table import Table


@dataclass(eq=False, repr=False)
class GaltEstimator(SummedEstimator[Samples, LexicalSums]):
    """The PCA of Z = M⁻¹PᵀXC⁺ with the metric C, stacked over samples. A method gives each sample's weight."""

    default_clouds = ("words", "variables")
    anchor_cloud = "words"
    row_cloud = "respondents"
    _scaled_clouds = ("words", "variables")

    scale: bool = True

    def _balance(self, table: GaltTable) -> Floats:
        """What each sample's word masses are multiplied by."""
        raise NotImplementedError

    def _stack_labels(self, labels: dict[Hashable, pd.Index]) -> pd.Index:
        """The labels of all samples' words or respondents."""
        raise NotImplementedError

    def _by_sample(self, X: Data) -> dict[Hashable, Data]:
        """An input, by sample."""
        raise NotImplementedError

    def _coefficients(self, table: GaltTable, samples: list[WordSums]) -> Floats:
        """Z, the words of all samples by the variables."""
        return np.concatenate(table.profiles, axis=-2) @ table.to_variables

    def _compare_samples(self, table: GaltTable, coefficients: Floats) -> None:
        """Set what only several samples have."""

    @property
    def _scaled(self) -> Booleans:
        return self._active.is_number & self.scale

    def _choose(self, summed: LexicalSums) -> list[WordSums]:
        """Set aside unused words and levels, and variables that add nothing."""
        layout = summed.layout
        samples = {name: sample.spread(sample.words, layout) for name, sample in summed.samples.items()}
        self._vocabulary: dict[Hashable, pd.Index] = {}  # the active words, in the order of `words_`
        for name, sums in samples.items():
            where = f" in {name!r}" if len(samples) > 1 else ""
            check_enough_rows(sums.context.count, f"answers with words{where},")
            warn_empty(summed.samples[name].words[sums.occurrences == 0], "word", f"that nobody used{where}")
            if np.count_nonzero(sums.occurrences) < 2:
                raise ChimapError(f"A map needs two words{where}, but there is 1 feature(s). Lower the threshold.")
            self._vocabulary[name] = summed.samples[name].words[sums.occurrences > 0]
        pooled = reduce(Moments.__add__, (sums.context for sums in samples.values()))
        active = layout.input_order(usable_columns(layout, pooled.mean, summed.count))
        self._active = layout.columns.take(active)
        chosen = [sums.take(sums.occurrences > 0, active) for sums in samples.values()]
        redundant = redundant_variables(standardise(chosen, self._scaled)[1], self._active.variable)
        if len(redundant) == len(self._active.names):
            raise ChimapError(f"There is no axis: the context ({listing(self._active.names)}) does not vary. Add some.")
        if len(samples) > 1:
            check_shared_answers(self._active, dict(zip(samples, chosen, strict=True)))
        if not redundant:
            return chosen
        names = listing(self._active.names[place] for place in redundant)
        set_aside(f"{names}: constant, or a duplicate or combination of the rest of the context.")
        kept = np.flatnonzero(~np.isin(self._active.variable, redundant))
        self._active = self._active.take(kept)
        return [sums.take(slice(None), kept) for sums in chosen]

    def _solve(self, sums: LexicalSums) -> None:
        samples = self._choose(sums)
        table = GaltTable.of(samples, self._scaled)
        weights = np.concatenate([m * b for m, b in zip(table.masses, self._balance(table), strict=True)])
        stacked = WeightedTable(np.vstack(table.profiles), weights + (weights == 0), np.ones(len(self._active.keys)))
        found = decompose(stacked, None)
        every_axis = found.axes.leading(None, NO_INERTIA)
        self._set_axes(every_axis.leading(self.n_components), every_axis.values.sum())
        self._every_axis = found.rows[:, : len(every_axis.values)] / np.sqrt(every_axis.values)

        labels, values = self._stack_labels(self._vocabulary), found.rows[:, : len(self.eigenvalues_)]
        values = values * orientation(values * np.sqrt(weights)[:, None], labels, self.sides)
        self.words_ = Cloud(labels, values, self.eigenvalues_, weights, found.row_distances)
        coefficients = self._coefficients(table, samples)
        self.variables_ = self._place_variables(coefficients)
        self.category_centroids_ = self._place_centroids(samples)
        self._compare_samples(table, coefficients)
        self.artefacts_ += artefacts.made_by_rare_counts(self.words_, np.concatenate(table.masses))

    def _standard_words(self) -> Floats:
        return self.words_.values / np.sqrt(self.eigenvalues_)

    def _sample_slices(self) -> dict[Hashable, slice]:
        """Where each sample's words are in `words_`."""
        ends = np.cumsum([len(words) for words in self._vocabulary.values()])
        return {
            name: slice(end - len(words), end)
            for (name, words), end in zip(self._vocabulary.items(), ends, strict=True)
        }

    def _place_variables(self, coefficients: Floats) -> Cloud:
        weights, is_number = self.words_.mass.to_numpy(), self._active.is_number[:, None]
        values, variances = (coefficients.T * weights) @ self._standard_words(), weights @ coefficients**2
        correlations = np.where(is_number, ratio(values, np.sqrt(variances)[:, None]), np.nan)
        given = {"correlations": correlations} if is_number.any() else {}
        return Cloud(self._active.labels(), values, self.eigenvalues_, None, variances, given)

    def _place_centroids(self, samples: list[WordSums]) -> Cloud:
        """A category's respondents, weighted by word count, are centred on the profile of its words."""
        categories = ~self._active.is_number
        counts = np.vstack([sums.occurrences[:, None] * (sums.deviations + sums.context.mean) for sums in samples])
        values, distances = self._centroids(counts[:, categories].T)
        return Cloud(self._active.take(categories).labels(), values, self.eigenvalues_, None, distances)

    def _centroids(self, counts: Floats) -> tuple[Floats, Floats]:
        """The coordinates and squared distances of groups, from their counts of the words."""
        profiles = counts / counts.sum(axis=1, keepdims=True)
        return profiles @ self._standard_words(), np.square(profiles @ self._every_axis).sum(axis=1)

    def _project(self, tables: dict[Hashable, tuple[Table, Floats]]) -> Cloud:
        """Place answers, on their sample's vocabulary and with their lengths, at their words' mean standard place."""
        labels = self._stack_labels({name: table.index for name, (table, _) in tables.items()})
        standard, done = self._standard_words(), 0
        signs = np.ones(self._every_axis.shape[1])
        signs[: standard.shape[1]] = np.sign(np.einsum("js,js->s", standard, self._every_axis[:, : standard.shape[1]]))
        values, distances = np.empty((standard.shape[1], len(labels))), np.empty(len(labels))
        for name, (table, lengths) in tables.items():
            words = self._every_axis[self._sample_slices()[name]] * signs
            per_word = ratio(1.0, lengths)
            for rows in row_blocks(len(table), CELLS_IN_CACHE // len(signs)):
                full, placed = sparse_rows(table.values, rows) @ words, slice(done + rows.start, done + rows.stop)
                np.multiply(full.T[: len(values)], per_word[rows], out=values[:, placed])
                distances[placed] = np.einsum("ij,ij->i", full, full) * per_word[rows] ** 2
            done += len(table)
        return Cloud(labels, values.T, self.eigenvalues_, None, distances)

    def _place(self, coded: Samples) -> None:
        samples = coded.samples
        if odd := samples.keys() ^ self._vocabulary.keys():
            raise ChimapError(f"The samples are not those of the fit: {listing(odd)}. Give the same ones.")
        samples = {name: samples[name] for name in self._vocabulary}
        self._rows = next(iter(samples.values())).context.rows
        # The caller may change the counts after the fit.
        self._held = {name: replace(sample, words=sample.words.copy()) for name, sample in samples.items()}
        active = {name: sample.on(self._vocabulary[name]) for name, sample in samples.items()}
        cloud = self._project({name: (sample.words, sample.lengths) for name, sample in active.items()})
        masses = np.concatenate([sample.occurrences() for sample in samples.values()])
        masses /= masses.sum()
        variances = np.where(masses > 0, cloud.values.T, 0) ** 2 @ masses
        weights = np.concatenate([sample.context.weights_or_ones() for sample in samples.values()])
        self.respondents_ = replace(cloud, masses=masses, eigenvalues=variances, weights=weights)
        self.effective_size_ = effective_size(weights)

    def project_rows(self, X: Data) -> Cloud:
        """Place new answers by their words, as a Cloud. One with no words has undefined coordinates.

        `X` is laid out as the words were for `fit`. A word that the fit did not see is refused unless
        `handle_unknown="ignore"`.
        """
        check_is_fitted(self)
        tables = {}
        for name, words in self._by_sample(X).items():
            if name not in self._vocabulary:
                raise ChimapError(f"There is no sample {name!r}. The samples are {listing(self._vocabulary)}.")
            given = as_counts(words, as_sparse=True)
            columns = self._feature_names(words, given.columns, self._sums.samples[name].words)
            values, _, unseen = on_columns(Table(given.values, None, columns), self._vocabulary[name])
            if len(unseen) and name in getattr(self, "_held", ()):
                held = self._held[name].words
                unseen = unseen.difference(held.columns[row_sums(held.values.T) > 0])
            self._unknown("have a word that the fit did not see", unseen)
            lengths = row_sums(values)
            warn_empty(given.index[lengths == 0], "answer", "with no words, whose coordinates are undefined")
            tables[name] = Table(values, given.index), lengths
        return self._project(tables)

    def on_rows(self, X: Data) -> pd.DataFrame:
        self.row_points()
        by_sample = self._by_sample(X)
        if absent := [name for name in self._held if name not in by_sample]:
            raise ChimapError(f"X lacks the sample {listing(absent)}. Give the columns for every sample.")
        return pd.concat([sample.context.rows.frame(by_sample[name], "X") for name, sample in self._held.items()])

    def project_columns(self, X: Data) -> Cloud:
        """Place more context, on the rows given to `fit`, as a Cloud of supplementary points.

        A category lies at the centroid of its respondents, as in `category_centroids_`, and a number at its
        correlations with the respondents' coordinates.
        """
        more, respondents = self._code_more(X), self.row_points()
        association = associate(more, respondents)
        is_number = association.columns.is_number
        held = self._held.items()
        words = sparse.block_diag([sample.on(self._vocabulary[name]).words.values for name, sample in held], "csr")
        counts = more.block.category_sums(
            words, np.concatenate([sample.context.weights_or_ones() for _, sample in held])
        )
        values, distances = association.correlation, np.ones(len(is_number))
        categories = more.layout.columns.find(association.columns.take(~is_number))
        values[~is_number], distances[~is_number] = self._centroids(counts[categories])
        return Cloud(association.columns.labels(), values, self.eigenvalues_, None, distances, association.tests())

    def as_fit(self, supplementary: Data = None, *, by_row: bool = False) -> WordsFit:
        samples = {name: self._held[name].on(words) for name, words in self._vocabulary.items()}
        method = WordMethod(self._scaled, self._balance, self._coefficients)
        return WordsFit(UnrelatedWords(samples, self._active), method, self.clouds_, self._supplement(supplementary))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = tags.target_tags.required = True
        return tags
