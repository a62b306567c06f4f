"""Learn a frame from coded answers.

Two models are averaged: one in which each term may bring a theme by itself, and one of whole answers. They code the
other answers too, and a few weights of terms are then fitted to all these codes. So the frame needs no model.
"""

import warnings
from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import optimize, sparse, special
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from chimap.algebra.arrays import Booleans, Floats, Integers, ratio
from chimap.errors import ChimapError
from chimap.themes.frame import Frame
from chimap.themes.meaning import Meaning, unit_rows
from chimap.themes.terms import Terms

FEWEST_EXAMPLES = 20
_MOST_OTHERS, _MOST_TERMS, _MOST_PIECES, _FOLDS, _STEPS = 3000, 3000, 5000, 5, 80
# A term's log odds of bringing a theme: where they start, and how far its meaning and the term itself may move them.
_START, _BY_MEANING, _BY_ITSELF = -4.0, 3.5, 2.0
_WITH_NO_TERM = 0.004
_BY_ANSWER = 5.5
_FIT_OF_WEIGHTS, _LEAST_WEIGHT = 2.0, 0.05


def learn(answers: "pd.Series[str]", terms: Terms, given: pd.DataFrame, meaning: Meaning | None) -> Frame:
    """`given` has booleans, with a column for each theme, under the places in `answers` of those that are coded."""
    coded, rows = given.to_numpy(bool), given.index.to_numpy()
    if len(rows) < FEWEST_EXAMPLES or not len(terms):
        raise ChimapError(
            f"{len(rows)} coded answer(s) are too few to learn from. Give at least {FEWEST_EXAMPLES}, with words in "
            "common; a few hundred do much better."
        )
    seen, terms = terms.common, terms.take(np.arange(min(len(terms), _MOST_TERMS)))
    random = np.random.default_rng(0)
    others = random.permutation(np.setdiff1d(np.flatnonzero(answers.notna()), rows))[:_MOST_OTHERS]
    read = np.concatenate([rows, others])
    used = sparse.csr_array(terms.used)[read].astype(float)
    of_terms, of_answers = _features(terms.texts, meaning), _features(answers.iloc[read].tolist(), meaning)

    def weights(taught: Integers, among: Integers) -> Floats:
        chances = _by_terms(used, of_terms, coded, taught) + _by_answers(of_answers, coded, taught)
        codes = _decided(chances / 2)
        codes[taught] = coded[taught]
        return _weights(used[among], codes[among])

    # Held-out answers are hidden altogether, as next year's will be.
    held_out, everyone, examples = np.zeros(coded.shape, bool), np.arange(len(read)), np.arange(len(rows))
    for fold in np.array_split(random.permutation(examples), _FOLDS):
        held_out[fold] = used[fold] @ weights(np.setdiff1d(examples, fold), np.setdiff1d(everyone, fold)) >= 1
    hits, final = (held_out & coded).sum(axis=0), weights(examples, everyone)
    precision, recall = ratio(hits, held_out.sum(axis=0)), ratio(hits, coded.sum(axis=0))

    themes: dict[str, dict[str, object]] = {}
    for place, name in enumerate(map(str, given.columns)):
        words: dict[str, dict[str, float]] = {language: {} for language in terms.spoken}
        for term in sorted(np.flatnonzero(final[:, place]), key=lambda term: -final[term, place]):
            words[terms.languages[term]][terms.texts[term]] = float(final[term, place])
        scores = {"precision": precision[place], "recall": recall[place]}
        themes[name] = {"words": words, "examples": int(coded[:, place].sum())}
        themes[name] |= {key: round(float(score), 2) for key, score in scores.items() if np.isfinite(score)}
    themes |= terms.shields(np.flatnonzero(final.any(axis=1)))
    return Frame.read({"model": meaning.name if meaning else "", "themes": themes, "seen": seen})


def _features(texts: list[str], meaning: Meaning | None) -> Floats | sparse.csr_array:
    """Each text's meaning or, without a model, its runs of letters."""
    places, distinct = pd.factorize(pd.Series(texts))
    if meaning is None:
        pieces = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), max_features=_MOST_PIECES, sublinear_tf=True)
        return sparse.csr_array(pieces.fit_transform(distinct))[places]
    vectors = meaning.vectors(list(distinct))[places]
    return unit_rows(vectors - vectors.mean(axis=0))


def _by_terms(used: sparse.csr_array, features: Floats, coded: Booleans, taught: Integers) -> Floats:
    """A noisy OR: P(theme) = 1 - Π(1 - p_term), where terms of like meaning have like p."""
    met = np.unique(used[taught].indices)
    itself = sparse.eye_array(used.shape[1], format="csr")[:, met]
    table, given, size = used[taught][:, met], coded[taught], features.shape[1]

    def log_odds(shared: Floats, own: Floats, coefficients: Floats) -> Floats:
        by_meaning, by_itself = shared @ coefficients[:size], own @ coefficients[size:-1]
        return _START + coefficients[-1] + _BY_MEANING * by_meaning + _BY_ITSELF * by_itself

    shared, own = features[met], itself[met]

    def loss(coefficients: Floats) -> tuple[float, Floats]:
        odds = log_odds(shared, own, coefficients)
        rate = table @ np.logaddexp(0, odds) + _WITH_NO_TERM
        chance = -np.expm1(-rate)
        slope = (table.T @ (1 - given / chance)) * special.expit(odds)
        gradient = np.vstack([_BY_MEANING * (shared.T @ slope), _BY_ITSELF * slope, slope.sum(axis=0)])
        return float(np.where(given, -np.log(chance), rate).sum()), gradient

    fitted = _minimised(loss, (size + len(met) + 1, coded.shape[1]))
    return -np.expm1(-(used @ np.logaddexp(0, log_odds(features, itself, fitted))))


def _by_answers(features: Floats, coded: Booleans, taught: Integers) -> Floats:
    """A logistic regression."""
    known, given = features[taught], coded[taught]

    def loss(coefficients: Floats) -> tuple[float, Floats]:
        odds = _BY_ANSWER * (known @ coefficients[:-1] + coefficients[-1])
        slope = _BY_ANSWER * (special.expit(odds) - given)
        return float((np.logaddexp(0, odds) - given * odds).sum()), np.vstack([known.T @ slope, slope.sum(axis=0)])

    fitted = _minimised(loss, (features.shape[1] + 1, coded.shape[1]))
    return special.expit(_BY_ANSWER * (features @ fitted[:-1] + fitted[-1]))


def _minimised(loss: Callable[[Floats], tuple[float, Floats]], shape: tuple[int, int]) -> Floats:
    """The coefficients of all the themes at once, under a standard normal prior."""

    def penalised(flat: Floats) -> tuple[float, Floats]:
        value, gradient = loss(flat.reshape(shape))
        return value + float(flat @ flat) / 2, gradient.ravel() + flat

    start = np.zeros(shape).ravel()
    return optimize.minimize(penalised, start, jac=True, method="L-BFGS-B", options={"maxiter": _STEPS}).x.reshape(
        shape
    )


def _decided(chances: Floats) -> Booleans:
    """The cut with the best expected F1, which is half of that F1."""
    ranked = -np.sort(-chances, axis=0)
    expected = 2 * ranked.cumsum(axis=0) / (np.arange(1, len(ranked) + 1)[:, None] + ranked.sum(axis=0))
    return chances > expected.max(axis=0) / 2


def _weights(used: sparse.csr_array, codes: Booleans) -> Floats:
    """Terms by themes: few weights that add up to 1 in the answers that have the theme."""
    # The last row is an answer with no term, which must have no theme.
    table = sparse.csr_matrix(sparse.vstack([used, sparse.csr_array((1, used.shape[1]))]))
    table.indices, table.indptr = table.indices.astype(np.int32), table.indptr.astype(np.int32)
    counts, weights = np.append(np.ones(len(codes)), len(codes)), np.zeros((used.shape[1], codes.shape[1]))
    for theme in np.flatnonzero(codes.any(axis=0)):
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            line = LinearSVC("l1", C=_FIT_OF_WEIGHTS, tol=1e-3, max_iter=_STEPS, random_state=0)
            line.fit(table, np.append(codes[:, theme], False), counts)
        weights[:, theme] = line.coef_[0] / max(-line.intercept_[0], _LEAST_WEIGHT)
    return np.where(np.abs(weights) < _LEAST_WEIGHT, 0, weights.round(2))
