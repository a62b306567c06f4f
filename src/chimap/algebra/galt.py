"""The sums and the metric of the GALT methods, which see words through the context of those who used them."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from chimap.algebra.arrays import Booleans, Floats, Integers, Selection, ratio
from chimap.algebra.block import Block
from chimap.algebra.moments import Moments, moments, provisional_mean
from chimap.algebra.parallel import row_blocks
from chimap.algebra.sparse_products import sparse_rows

CELLS_PER_BLOCK = 2_000_000
COLLINEAR = 1e-10


@dataclass(frozen=True, eq=False)
class WordSums:
    """Sums over the respondents of one sample, each weighted by the length of the answer.

    With a batch of weights, every field has a leading dimension of replicates.

    Parameters
    ----------
    context : Moments
    occurrences : array of shape (n_words,)
    deviations : array of shape (n_words, n_variables)
        The mean context of each word's users, less that of the sample. Zero for a word that nobody used.
    """

    context: Moments
    occurrences: Floats
    deviations: Floats

    def spread(self, words: Integers, n_words: int, columns: Integers, width: int) -> "WordSums":
        """Move words and variables to their places in larger tables, which are zero elsewhere."""
        occurrences, deviations = np.zeros(n_words), np.zeros((n_words, width))
        occurrences[words] = self.occurrences
        deviations[np.ix_(words, columns)] = self.deviations
        return WordSums(self.context.spread(columns, width), occurrences, deviations)

    def take(self, words: Selection, columns: Integers) -> "WordSums":
        """Keep some words and some variables."""
        deviations = self.deviations[..., words, :][..., columns]
        return WordSums(self.context.take(columns), self.occurrences[..., words], deviations)

    def __add__(self, other: "WordSums") -> "WordSums":
        context = self.context + other.context
        occurrences = self.occurrences + other.occurrences
        sums = sum(
            part.occurrences[:, None] * (part.deviations + (part.context.mean - context.mean)) for part in (self, other)
        )
        return WordSums(context, occurrences, ratio(sums, occurrences[:, None], 0.0))


def word_sums(words: sparse.csr_array, context: Block, weights: Floats, lengths: Floats | None = None) -> WordSums:
    """Sum a CSR table of words and its context under weights (n_rows,), or a batch (n_replicates, n_rows).

    `lengths` are the table's row sums, if they are at hand.
    """
    by_length = weights * (words @ np.ones(words.shape[1]) if lengths is None else lengths)
    summed = moments(context, by_length)
    shift = provisional_mean(context, by_length)
    batch = np.atleast_2d(weights).T
    is_weighted = batch.shape[1] > 1 or (batch != 1).any()
    sums = np.zeros((words.shape[1], batch.shape[1] * context.width))
    for rows in row_blocks(context.n_rows, CELLS_PER_BLOCK // max(1, sums.shape[1])):
        table = context.dense(rows, shift, order="C")
        if is_weighted:
            table = (batch[rows, :, None] * table[:, None, :]).reshape(len(table), sums.shape[1])
        sums += sparse_rows(words, rows, transposed=True) @ table
    sums = sums.reshape(words.shape[1], batch.shape[1], context.width).swapaxes(0, 1)
    sums = sums.reshape(*weights.shape[:-1], words.shape[1], context.width)
    occurrences = (words.T @ weights.T).T
    centre = summed.mean - np.append(np.zeros(context.n_indicators), shift)
    deviations = ratio(sums - occurrences[..., None] * centre[..., None, :], occurrences[..., None], 0.0)
    return WordSums(summed, occurrences, deviations * (summed.variance > 0)[..., None, :])


@dataclass(frozen=True, eq=False)
class GaltTable:
    """Words by context, sample by sample, in a space where the metric C is the identity. It may be a batch.

    Parameters
    ----------
    profiles : one array of shape (n_words, n_variables) per sample
    masses : one array of shape (n_words,) per sample, which sums to 1
    to_variables : array of shape (n_variables, n_variables)
        `profiles @ to_variables` is Z, the words' regression coefficients on the context.
    """

    profiles: list[Floats]
    masses: list[Floats]
    to_variables: Floats

    @classmethod
    def of(cls, samples: list[WordSums], scaled: Booleans) -> "GaltTable":
        """From sums on the active words and variables."""
        deviations, covariance = standardise(samples, scaled)
        whitener = whitening(covariance)
        masses = [ratio(sums.occurrences, sums.occurrences.sum(axis=-1, keepdims=True), 0.0) for sums in samples]
        return cls([words @ whitener for words in deviations], masses, minimum_norm(covariance, whitener).mT)

    def cross_products(self) -> list[Floats]:
        """Each sample's own inertia matrix."""
        return [(words * mass[..., None]).mT @ words for words, mass in zip(self.profiles, self.masses, strict=True)]


def standardise(samples: list[WordSums], scaled: Booleans) -> tuple[list[Floats], Floats]:
    """The words' deviations, and the pooled covariance C, with some variables `scaled` within each sample."""
    total = sum(sums.context.total for sums in samples)
    deviations, covariance = [], []
    for sums in samples:
        context = sums.context
        scale = np.sqrt(ratio(1.0, np.where(scaled, context.variance, 1), 0.0))
        deviations.append(sums.deviations * scale[..., None, :])
        share = np.asarray(context.total / total)[..., None, None]
        covariance.append(share * context.covariance * scale[..., None, :] * scale[..., :, None])
    return deviations, np.sum(covariance, axis=0)


def whitening(covariance: Floats) -> Floats:
    """H with HᵀCH the identity on the range of C, and zero columns for the rest. C may be a batch.

    The rank is read from the correlations, so that units do not matter.
    """
    per_deviation = np.sqrt(ratio(1.0, np.diagonal(covariance, axis1=-2, axis2=-1), 0.0))[..., None]
    values, vectors = np.linalg.eigh(covariance * per_deviation * per_deviation.swapaxes(-1, -2))
    return per_deviation * vectors * np.sqrt(ratio(1.0, values * (values > COLLINEAR), 0.0))[..., None, :]


def minimum_norm(covariance: Floats, whitener: Floats) -> Floats:
    """The K for which H Kᵀ acts on the range of C as the Moore-Penrose inverse does: H projected on that range."""
    used = np.asarray(whitener.any(axis=-2))
    if used.all():
        return whitener
    # The zero columns come first, so after reversal the leading columns of Q span the range.
    basis = np.linalg.qr((covariance @ whitener)[..., ::-1])[0] * used[..., None, ::-1]
    return basis @ (basis.swapaxes(-1, -2) @ whitener)


def redundant_variables(covariance: Floats, variable: Integers) -> list[int]:
    """The variables whose columns add nothing to those before them. The widest questions go first, so that a
    recoding of a question is what goes, wherever it stands."""
    per_deviation = np.sqrt(ratio(1.0, covariance.diagonal(), 0.0))
    residual = covariance * np.outer(per_deviation, per_deviation)
    if np.linalg.eigvalsh(residual).min(initial=1) > COLLINEAR:
        return []
    redundant = []
    for name in np.argsort(-np.bincount(variable), kind="stable").tolist():
        columns = np.flatnonzero(variable == name)
        values, vectors = np.linalg.eigh(residual[np.ix_(columns, columns)])
        new = values > COLLINEAR
        if not new.any():
            redundant.append(name)
        explained = residual[:, columns] @ (vectors[:, new] / np.sqrt(values[new]))
        residual -= explained @ explained.T
    return redundant
