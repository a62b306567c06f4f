"""Multiple factor analysis on generalised aggregated lexical tables."""

from collections.abc import Hashable, Mapping

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Floats
from chimap.algebra.galt import GaltTable
from chimap.errors import ChimapError, listing
from chimap.methods.galt import GaltEstimator
from chimap.results.cloud import Cloud
from chimap.results.groups import balance, compare_groups, first_eigenvalues, name_first_eigenvalues
from chimap.tables.coding import numeric_columns
from chimap.tables.inputs import Data, as_frame
from chimap.tables.layout import Layout
from chimap.tables.lexical import Sample, Samples, code_sample
from chimap.tables.partitions import partitions


class MFAGalt(GaltEstimator):
    """MFA-GALT: open answers in several languages on one map, without translating them.

    `fit({sample: words}, {sample: context})` takes each sample as CAGalt does, and `sample_weight` is a dict too.
    The samples share their context variables, not their words. Words of different languages lie together when
    their users answered the closed questions alike. Each sample is weighted so that its largest axial inertia is 1,
    even if it is mere noise: `permutation_test` tests each.

    Parameters
    ----------
    n_components : int or None, default 5
        The number of axes; None keeps all.
    scale : bool, default True
        Bring numbers to unit variance within each sample.
    handle_unknown : {"error", "ignore"}
        What to do with an unseen word in new data.

    Attributes
    ----------
    eigenvalues_, explained_inertia_ : arrays of shape (n_axes,)
    total_inertia_ : float
    words_, respondents_ : Cloud
        Indexed by (sample, label).
    variables_, category_centroids_, samples_ : Cloud
    partial_variables_ : dict of Cloud
        The variables as each sample sees them. Their mean is `variables_`.
    first_eigenvalues_ : Series
    lg_, rv_ : DataFrame
        How much structure two samples share, and the same from 0 to 1. The global analysis is last.
    """

    def _by_sample(self, X: Data) -> dict[Hashable, Data]:
        if not isinstance(X, Mapping) or not X:
            raise ChimapError("MFAGalt takes each input as a dict by sample, such as {'en': ..., 'es': ...}.")
        return dict(X)

    def _side_by_side(self, X: Data, y: Data, sample_weight: Data) -> dict[Hashable, tuple[Data, Data, Data]]:
        words, contexts = self._by_sample(X), self._by_sample(y)
        weights = dict.fromkeys(words) if sample_weight is None else self._by_sample(sample_weight)
        if odd := (words.keys() ^ contexts.keys()) | (words.keys() ^ weights.keys()):
            raise ChimapError(f"The sample {listing(odd)} is not in every input. Give each the same samples.")
        return {name: (words[name], contexts[name], weights[name]) for name in words}

    def _code(self, X: Data, y: Data, sample_weight: Data, known: Layout | None = None) -> Samples:
        samples: dict[Hashable, Sample] = {}
        inputs = self._side_by_side(X, y, sample_weight)
        _check_same_columns({name: context for name, (_, context, _) in inputs.items()})
        for name, given in inputs.items():
            samples[name] = code_sample(*given, known, f" in {name!r}")
            known = known or samples[name].context.layout
        return Samples(samples)

    def _partitions(self, X: Data, y: Data, sample_weight: Data) -> list[tuple[Data, ...]]:
        return [
            tuple({name: part} for part in parts)
            for name, given in self._side_by_side(X, y, sample_weight).items()
            for parts in partitions(*given)
        ]

    def _stack_labels(self, labels: dict[Hashable, pd.Index]) -> pd.Index:
        flat = [index.to_flat_index() for index in labels.values()]
        codes, level = flat[0].append(flat[1:]).factorize()
        samples = np.arange(len(flat)).repeat([len(index) for index in flat])
        names = pd.Index(list(labels), tupleize_cols=False)
        return pd.MultiIndex([names, level], [samples, codes], names=["sample", "label"], verify_integrity=False)  # type: ignore[list-item]

    def _balance(self, table: GaltTable) -> Floats:
        return balance(first_eigenvalues(table.cross_products()))

    def _compare_samples(self, table: GaltTable, coefficients: Floats) -> None:
        slices, products = self._sample_slices(), table.cross_products()
        names, first = list(slices), first_eigenvalues(products)
        self.first_eigenvalues_ = name_first_eigenvalues(names, first)
        balanced = np.array(products).reshape(len(names), -1) / first[:, None]
        weighted = self._standard_words() * self.words_.mass.to_numpy()[:, None]
        inertias = np.array([(weighted * self._standard_words())[words].sum(axis=0) for words in slices.values()])
        self.samples_, self.lg_, self.rv_ = compare_groups(
            names, balanced @ balanced.T, inertias * self.eigenvalues_, self.eigenvalues_
        )
        self.partial_variables_ = {
            name: Cloud(self.variables_.labels, len(names) * coefficients[words].T @ weighted[words], self.eigenvalues_)
            for name, words in slices.items()
        }


def _check_same_columns(contexts: dict[Hashable, Data]) -> None:
    columns = {name: set(context.columns) for name, context in contexts.items() if isinstance(context, pd.DataFrame)}
    for name, present in columns.items():
        if lacking := set().union(*columns.values()) - present:
            raise ChimapError(f"The context of {name!r} lacks {listing(lacking)}. Give every sample the same columns.")
    numbers = {name: set(numeric_columns(as_frame(contexts[name]))) for name in columns}
    for name, numeric in numbers.items():
        if as_text := set().union(*numbers.values()) - numeric:
            raise ChimapError(
                f"{listing(as_text)} holds answers in {name!r} but numbers in another sample. Give it one type in all."
            )
