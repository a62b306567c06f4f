"""Samples of open answers with their context, and their sums by label."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import reduce

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Floats
from chimap.algebra.galt import WordSums, word_sums
from chimap.errors import ChimapError, listing
from chimap.tables.answers import MISSING
from chimap.tables.coding import Coded, code, numeric_columns, select
from chimap.tables.counts import on_columns, row_sums, warn_empty
from chimap.tables.inputs import Data, as_counts
from chimap.tables.layout import Columns, Layout
from chimap.tables.rows import Rows
from chimap.tables.table import Table


@dataclass(frozen=True, eq=False)
class SampleSums:
    """One sample's sums, with the names of its words and of its context's columns."""

    words: pd.Index
    layout: Layout
    sums: WordSums

    def spread(self, words: pd.Index, layout: Layout) -> WordSums:
        """The sums on more words and more levels."""
        if words is self.words and layout is self.layout:
            return self.sums
        places = np.arange(len(words)) if words.equals(self.words) else words.get_indexer(self.words)
        return self.sums.spread(places, len(words), layout.columns.find(self.layout.columns), len(layout.columns.keys))

    def __add__(self, other: "SampleSums") -> "SampleSums":
        words, layout = self.words.union(other.words, sort=False), self.layout | other.layout
        return SampleSums(words, layout, self.spread(words, layout) + other.spread(words, layout))


@dataclass(frozen=True, eq=False)
class LexicalSums:
    """The sums of each sample. Two add up even if each lacks some samples, words or levels."""

    samples: dict[Hashable, SampleSums]

    @property
    def layout(self) -> Layout:
        return reduce(Layout.__or__, (sample.layout for sample in self.samples.values()))

    @property
    def count(self) -> int:
        return int(sum(sample.sums.context.count for sample in self.samples.values()))

    def __add__(self, other: "LexicalSums") -> "LexicalSums":
        both = {name: sums + other.samples[name] for name, sums in self.samples.items() if name in other.samples}
        return LexicalSums(self.samples | other.samples | both)


@dataclass(frozen=True, eq=False)
class Sample:
    """The respondents of one sample who used a word: their counts (CSR), their coded context and their totals."""

    words: Table
    context: Coded
    lengths: Floats

    def sums(self) -> SampleSums:
        summed = word_sums(self.words.values, self.context.block, self.context.weights_or_ones(), self.lengths)
        return SampleSums(self.words.columns, self.context.layout, summed)

    def on(self, vocabulary: pd.Index) -> "Sample":
        """The same respondents, counted on other words."""
        counts, _, left_out = on_columns(self.words, vocabulary)
        lengths = row_sums(counts) if len(left_out) else self.lengths
        return Sample(Table(counts, self.words.index, vocabulary), self.context, lengths)

    def occurrences(self) -> Floats:
        """Each respondent's weighted number of words."""
        return self.context.weights_or_ones() * self.lengths


@dataclass(frozen=True, eq=False)
class Samples:
    """The coded input of a GALT method."""

    samples: dict[Hashable, Sample]

    def sums(self) -> LexicalSums:
        return LexicalSums({name: sample.sums() for name, sample in self.samples.items()})


def code_sample(words: Data, context: Data, sample_weight: Data, known: Layout | None, where: str = "") -> Sample:
    """Match a sample's words, context and weights by row, and set aside the answers with no words."""
    if context is None:
        raise ChimapError("This method requires y to be passed, but the target y is None: give the context there.")
    table = as_counts(words, as_sparse=True)
    rows = Rows.of(words, table.index)
    if not rows.labelled and isinstance(context, pd.DataFrame | pd.Series) and len(context) == len(table):
        # The context's labels then stand for the rows, so that weights are still aligned with it.
        rows, table = Rows.of(context, context.index), Table(table.values, context.index, table.columns)
    lengths = row_sums(table.values)
    if (empty := lengths == 0).any():
        warn_empty(table.index[empty], "answer", f"with no words{where}")
        table, rows, lengths = table.take(~empty), rows.take(~empty), lengths[~empty]
    frame = rows.frame(context, f"the context{where}")
    if known is not None:
        frame = select(frame, list(known.levels), f"The context{where} needs the same columns as the first one.")
    numbers = numeric_columns(frame) if known is None else known.numbers
    coded = code(frame, numbers, rows=rows, weights=rows.weights(sample_weight), choosing=known is None)
    return Sample(table, coded.require_finite(), lengths)


def check_shared_answers(columns: Columns, samples: dict[Hashable, WordSums]) -> None:
    """Refuse a question whose answers look translated: in two samples, each has common answers that the other lacks."""
    shares = np.array([sums.context.mean for sums in samples.values()])
    counts = np.array([sums.context.count for sums in samples.values()])
    # only[a, b, k]: category k is so common in sample a that sample b should have it, yet b does not.
    only = (shares[:, None] * counts[None, :, None] >= 7) & (shares[None] == 0) & ~columns.is_number
    only &= ~columns.has_level(MISSING)
    in_question = columns.sum_by_variable(np.moveaxis(only, -1, 0)) > 0
    names = list(samples)
    for question, a, b in np.argwhere(in_question & in_question.swapaxes(1, 2))[:1]:
        levels = columns.variable == question
        first, second = (
            [level for _, level in columns.take(levels & marks).keys] for marks in (only[a, b], only[b, a])
        )
        raise ChimapError(
            f"The answers to {listing([columns.names[question]])} differ between samples: only {names[a]!r} has "
            f"{listing(first, 3)}, and only {names[b]!r} has {listing(second, 3)}. If they are translations, recode "
            "them to the same labels; otherwise leave the question out."
        )
