"""Correspondence analysis on a generalised aggregated lexical table."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Floats
from chimap.algebra.galt import GaltTable, WordSums
from chimap.methods.galt import GaltEstimator
from chimap.tables.blocks import warn_if_disconnected
from chimap.tables.inputs import Data, has_column_names
from chimap.tables.layout import Layout
from chimap.tables.lexical import LexicalSums, Samples, code_sample
from chimap.tables.partitions import partitions


class CAGalt(GaltEstimator):
    """CA-GALT: the words of an open question, mapped by the closed answers of those who used them.

    `fit(words, context)` takes respondents by word counts, and the same respondents' context, whose numeric
    columns are quantities and whose others are questions. Words lie together when their users are alike.

    Parameters
    ----------
    n_components : int or None, default 5
        The number of axes; None keeps all.
    scale : bool, default True
        Bring numbers to unit variance. It changes only the variables' coordinates.
    handle_unknown : {"error", "ignore"}
        What to do with an unseen word in new data.

    Attributes
    ----------
    eigenvalues_, explained_inertia_ : arrays of shape (n_axes,)
    total_inertia_ : float
    words_, respondents_ : Cloud
    variables_ : Cloud
        Net effects: each variable with the others held fixed.
    category_centroids_ : Cloud
        Where each category's respondents lie on average, whatever the other variables.

    Examples
    --------
    >>> words = {"noisy": [2, 1, 0, 0], "cold": [0, 1, 1, 2]}
    >>> CAGalt().fit(words, {"class": ["seat", "seat", "bed", "bed"]}).eigenvalues_.round(4)
    array([0.5625])
    """

    def _code(self, X: Data, y: Data, sample_weight: Data, known: Layout | None = None) -> Samples:
        sample = code_sample(X, y, sample_weight, known)
        if known is None:
            self._set_features(sample.words.columns)
        elif not has_column_names(X):
            sample.words.columns = self._feature_names(X, sample.words.columns)
        return Samples({None: sample})

    def _partitions(self, X: Data, y: Data, sample_weight: Data) -> list[tuple[Data, ...]]:
        return partitions(X, y, sample_weight)

    def _by_sample(self, X: Data) -> dict[Hashable, Data]:
        return {None: X}

    def _stack_labels(self, labels: dict[Hashable, pd.Index]) -> pd.Index:
        return labels[None]

    def _balance(self, table: GaltTable) -> Floats:
        return np.ones((*table.to_variables.shape[:-2], 1))

    def _coefficients(self, table: GaltTable, samples: list[WordSums]) -> Floats:
        coefficients = super()._coefficients(table, samples)
        if len(self._active.names) > 1 or self._active.is_number.any():
            return coefficients
        # With one question, effects are measured from the average respondent: the result is then exactly a CA.
        return coefficients - coefficients @ samples[0].context.mean[..., None]

    def _solve(self, sums: LexicalSums) -> None:
        super()._solve(sums)
        if self.eigenvalues_[0] > 1 - 1e-9 and not self._active.is_number.any():
            sample = sums.samples[None]
            used = sample.sums.take(sample.sums.occurrences > 0, sample.layout.columns.find(self._active))
            together = used.deviations + used.context.mean > 1e-9
            warn_if_disconnected(together, self._active.labels(), self.words_.labels)
