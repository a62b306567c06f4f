"""WordCounter: open answers to a table of respondents by words."""

from collections.abc import Collection, Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from sklearn import get_config
from sklearn.base import BaseEstimator, clone
from sklearn.utils import Tags, TransformerTags
from sklearn.utils.validation import check_is_fitted

from chimap.errors import check_choice, warn
from chimap.tables.inputs import Data
from chimap.tables.limits import check_count
from chimap.tables.partitions import is_partitioned, map_rows, partitions, sum_partitions
from chimap.tables.table import Table
from chimap.text.answers import read_boxes
from chimap.text.counts import Counts, count_stream
from chimap.text.dictionary import Dictionary
from chimap.text.grammars import GRAMMARS
from chimap.text.languages import language_code
from chimap.text.rules import Rules
from chimap.text.stream import Stream, read_stream
from chimap.text.vocabulary import Vocabulary


class WordCounter(BaseEstimator):
    """Count the words of open answers, as they were typed.

    Function words and non-answers are dropped. Inflections, missing accents and rare slips join their word, which
    is shown as it was most often written. A frequent phrase is one term, and a negated word is a term of its own.

    Parameters
    ----------
    language : str or None
        A code, tag or name: "es", "es-MX", "Spanish". docs/text.md names the languages that have lists of function
        words; any other language, or None, works without one and warns.
    min_count : int, optional
        Keep the terms used at least so many times. By default it follows the size of the sample: 5 for 900
        occurrences, 10 for 3,000.
    stop_words : list of str, optional
        More words or expressions to drop, with their inflections.
    corrections : dict, optional
        Forms to read as others: ``{"wiffi": "wifi"}``. A form mapped to itself is never respelled or dropped as a
        function word.
    synonyms : dict, optional
        Words to count, with their inflections, under another: ``{"loo": "toilet"}`` or ``{"toilet": ["loo", "wc"]}``.

    Attributes
    ----------
    vocabulary_ : Series
        The uses of each term, in the order of the table's columns.
    phrases_ : dict
        For each word, the set phrases that hold it. In the table, those uses count only for the phrase.
    min_count_ : int
        The threshold that was applied.
    merges_ : DataFrame
        Each ``form`` that was merged, corrected or dropped: the ``action``, the spelling it was ``read_as``, the
        ``term`` that counts it ("" if none) and its ``count``.

    Examples
    --------
    >>> WordCounter(min_count=1).fit_transform(["Clean beds!", "The bed wasn't clean", "n/a"]).to_frame()
    word  bed  clean  not clean
    0       1      1          0
    1       1      0          1
    2       0      0          0
    """

    def __init__(
        self,
        language: str | None = "en",
        min_count: int | None = None,
        stop_words: Collection[str] | None = None,
        corrections: Mapping[str, str] | None = None,
        synonyms: Mapping[str, str | Collection[str]] | None = None,
    ) -> None:
        self.language = language
        self.min_count = min_count
        self.stop_words = stop_words
        self.corrections = corrections
        self.synonyms = synonyms

    def fit(self, X: Data, y: Data = None) -> Self:
        """Learn the vocabulary from a column of answers, or from a frame of the boxes of one question."""
        return self.fit_counts(sum_partitions(clone(self).count, partitions(X)) if is_partitioned(X) else self.count(X))

    def partial_fit(self, X: Data, y: Data = None) -> Self:
        """Add a batch of answers. The vocabulary is that of all the batches fitted at once."""
        counts = self.count(X)
        self.counts_: Counts = self.counts_ + counts if hasattr(self, "counts_") else counts
        self._learned: Vocabulary | None = None
        return self

    def count(self, X: Data) -> Counts:
        """The sums over one block of answers. It needs no fit, and blocks add up with `+`, in any order."""
        rules = self._rules()
        return count_stream(_read(X, rules)[0], rules)

    def fit_counts(self, counts: Counts) -> Self:
        """Learn the vocabulary from the sums over all the answers."""
        self._learned = self._learn(counts)
        self.counts_ = counts
        return self

    def transform(self, X: Data) -> Any:
        """A sparse Table of respondents by terms. An answer with no term is a row of zeros.

        A Dask input gives a lazy Dask DataFrame of sparse columns.
        """
        if is_partitioned(X):
            return map_rows(self._sparse_frame, X, self._sparse_frame(pd.Series([], dtype="str")))
        return self._output(self._tabulate(*_read(X, self._vocabulary.rules)))

    def fit_transform(self, X: Data, y: Data = None) -> Any:
        """Fit and transform, reading the answers once."""
        if is_partitioned(X):
            return self.fit(X).transform(X)
        rules = self._rules()
        stream, labels = _read(X, rules)
        return self._output(self.fit_counts(count_stream(stream, rules))._tabulate(stream, labels))

    @property
    def vocabulary_(self) -> pd.Series:
        return self._vocabulary.terms.copy()

    @property
    def min_count_(self) -> int:
        return self._vocabulary.min_count

    @property
    def merges_(self) -> pd.DataFrame:
        return self._vocabulary.merges()

    @property
    def phrases_(self) -> dict[str, list[str]]:
        return self._vocabulary.phrases()

    def get_feature_names_out(self, input_features: Data = None) -> NDArray[np.object_]:
        """The terms, in the order of the table's columns."""
        return np.asarray(self._vocabulary.terms.index, dtype=object)

    def set_output(self, *, transform: str | None = None) -> Self:
        """Have `transform` return a dense "pandas" or "polars" frame, or by "default" a sparse Table."""
        if transform is not None:
            check_choice("transform", transform, ["default", "pandas", "polars"])
            # scikit-learn's own wrapper cannot convert a Table, but `clone` copies the setting under this name.
            self._sklearn_output_config = {"transform": transform}
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags = TransformerTags(preserves_dtype=[])
        tags.input_tags.string = tags.input_tags.one_d_array = tags.input_tags.allow_nan = True
        return tags

    @property
    def _vocabulary(self) -> Vocabulary:
        """Learned when first needed, so that a batch of `partial_fit` costs only its sums."""
        check_is_fitted(self, "counts_")
        if self._learned is None:
            self._learned = self._learn(self.counts_)
        return self._learned

    def _rules(self) -> Rules:
        if self.min_count is not None:
            check_count("min_count", self.min_count)
        language = language_code(self.language) or str(self.language).lower()
        return Rules(language, self.stop_words, self.corrections, self.synonyms)

    def _learn(self, counts: Counts) -> Vocabulary:
        rules = self._rules()
        if rules.language not in GRAMMARS:
            name = "an unknown language" if self.language is None else f"the language {self.language!r}"
            lemmas = "" if Dictionary(rules.language) else " Nor is there a dictionary, so inflections stay apart."
            warn(
                f"There is no list of function words for {name}: they are counted like other words, unless given "
                f"as stop_words.{lemmas}"
            )
        return Vocabulary(counts, rules, self.min_count)

    def _tabulate(self, stream: Stream, labels: pd.Index) -> Table:
        boxes, size = self._vocabulary.tabulate(stream), len(labels)
        if boxes.shape[0] > size:
            boxes = sum(boxes[start : start + size] for start in range(0, boxes.shape[0], size))
        return Table(boxes, labels, self._vocabulary.terms.index)

    def _sparse_frame(self, answers: Data) -> pd.DataFrame:
        table = self._tabulate(*_read(answers, self._vocabulary.rules))
        # With integers, pandas takes the cells that are not stored for zeros.
        return pd.DataFrame.sparse.from_spmatrix(table.values.astype(np.int32), table.index, table.columns)  # type: ignore[attr-defined]

    def _output(self, table: Table) -> Any:
        output = getattr(self, "_sklearn_output_config", {}).get("transform", get_config()["transform_output"])
        if output == "polars":
            import polars

            return polars.from_pandas(table.to_frame())
        return table.to_frame() if output == "pandas" else table


def _read(answers: Data, rules: Rules) -> tuple[Stream, pd.Index]:
    """The boxes are read one after the other, so that no phrase or negation runs from one into the next."""
    boxes, labels = read_boxes(answers)
    return read_stream(boxes[0] if len(boxes) == 1 else pa.concat_arrays(boxes), rules), labels
