"""Missing answers filled by regularised iterative PCA and MCA."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Booleans, Floats, ratio
from chimap.algebra.block import Block
from chimap.algebra.fixed_point import fixed_point
from chimap.algebra.moments import Moments, moments
from chimap.algebra.parallel import serial_blas
from chimap.errors import ChimapError, label_text, listing, warn
from chimap.tables.answers import MISSING
from chimap.tables.coding import code, numeric_columns, usable_columns
from chimap.tables.inputs import Data, as_frame, check_enough_rows, refuse_cell
from chimap.tables.layout import Columns
from chimap.tables.limits import check_count, check_dense
from chimap.tables.rows import Rows
from chimap.tables.table import Table

Bounds = tuple[float, float] | Mapping[Any, tuple[float, float]]


def impute(
    frame: Data, n_components: int = 2, scale: bool = True, sample_weight: Data = None, *, bounds: Bounds | None = None
) -> pd.DataFrame:
    """Fill blanks with the values that the first axes predict, shrunk to allow for noise (Josse and Husson).

    Impute only what was asked: leave out the respondents whom a filter sent past a question.

    Parameters
    ----------
    frame : frame of shape (n_respondents, n_variables)
        Numeric columns are numbers, and the others are questions.
    n_components : int, default 2
        The axes used to predict; at most one fewer than the table has. With 0, blanks get the mean.
    scale : bool, default True
        Give every number the same variance.
    sample_weight : array or Series, optional
    bounds : (low, high), or a dict of them by column, optional
        Keep imputed numbers within a scale's ends.

    Returns
    -------
    DataFrame
        Numbers as floats. Each question becomes (question, category) memberships that sum to 1.

    Examples
    --------
    >>> scores = {"bed": [1, 2, 3, 4, 5], "seat": [2, 4, None, 8, 10]}
    >>> impute(scores, n_components=1)["seat"].round(6).tolist()
    [2.0, 4.0, 6.0, 8.0, 10.0]
    """
    check_count("n_components", n_components, 0)
    given = as_frame(frame)
    weights = Rows.of(frame, given.index).weights_or_ones(sample_weight)
    check_enough_rows(np.count_nonzero(weights))
    columns, table = _with_blanks(given, weights)
    blank = np.isnan(table)
    if unanswered := columns.take(weights @ ~blank == 0).names:
        raise ChimapError(f"Nobody answered {listing(unanswered)}, so there is nothing to impute from. Leave it out.")
    if blank.any():
        with serial_blas(table.shape[1] < 200):
            _fill(table, blank, weights, columns, n_components, scale, _limits(columns, bounds))
    labels = pd.Index(columns.names, tupleize_cols=given.columns.nlevels > 1) if columns.is_number.all() else None
    return pd.DataFrame(table, given.index, columns.labels() if labels is None else labels, copy=False)


def _with_blanks(frame: pd.DataFrame, weights: Floats) -> tuple[Columns, Floats]:
    """Numbers and indicators, with NaN across a question that was left blank."""
    coded = code(frame, numeric_columns(frame))
    columns, block = coded.layout.columns, coded.block
    if np.isinf(block.numbers).any():
        row, column = np.argwhere(np.isinf(block.numbers))[0]
        raise refuse_cell(Table(block.numbers, frame.index, coded.layout.numbers), row, column, "Correct it.")
    check_dense((block.n_rows, block.width), "The imputed table")
    table = block.dense()
    usable = usable_columns(coded.layout, weights @ table / weights.sum(), np.count_nonzero(weights))
    is_blank = columns.has_level(MISSING)
    for column in np.flatnonzero(is_blank):
        question = columns.variable == columns.variable[column]
        table[np.ix_(table[:, column] == 1, question)] = np.nan
        is_blank[column] = question.sum() > 1
    kept = coded.layout.input_order(usable & ~is_blank)
    return columns.take(kept), table[:, kept]


def _limits(columns: Columns, bounds: Bounds | None) -> Floats:
    by_name = bounds if isinstance(bounds, Mapping) else dict.fromkeys(columns.take(columns.is_number).names, bounds)
    for name, pair in by_name.items():
        if name not in columns.take(columns.is_number).names or not (pair is None or pair[0] <= pair[1]):
            raise ChimapError(f"bounds has {pair!r} for {label_text(name)!r}: give (low, high), for numeric columns.")
    return np.array([by_name.get(name) or (-np.inf, np.inf) for name, _ in columns.keys], dtype=float).T


def _fill(
    table: Floats, blank: Booleans, weights: Floats, columns: Columns, n_axes: int, scale: bool, limits: Floats
) -> None:
    incomplete = blank.any(axis=1)
    # Complete rows never change, so they are summed once.
    complete = moments(Block((), (), table[~incomplete]), weights[~incomplete])
    part, part_weights = table[incomplete], weights[incomplete]
    cells = np.flatnonzero(blank[incomplete])
    column_of = cells % table.shape[1]
    answered = weights @ ~blank
    mean = weights @ np.nan_to_num(table) / answered
    spread = np.sqrt(weights @ np.nan_to_num(table - mean) ** 2 / answered)
    # Steps are measured in standard deviations, so that the tolerance suits any unit.
    origin, unit = mean[column_of], np.where(columns.is_number & (spread > 0), spread, 1)[column_of]
    low, high = limits[:, column_of]

    def refill(standardised: Floats) -> Floats:
        part.put(cells, origin + unit * standardised)
        summed = complete + moments(Block((), (), part), part_weights)
        predicted = ((part - summed.mean) @ _smoother(summed, columns, n_axes, scale)).take(cells)
        return (np.clip(predicted + summed.mean[column_of], low, high) - origin) / unit

    filled, settled = fixed_point(refill, np.zeros(len(cells)))
    if not settled:
        warn(f"The imputation did not converge with {n_axes} axes. Lower n_components, or leave out sparse columns.")
    part.put(cells, np.clip(origin + unit * filled, low, high))
    table[incomplete] = part


def _smoother(summed: Moments, columns: Columns, n_axes: int, scale: bool) -> Floats:
    """The matrix that takes centred rows to their prediction by the first axes, each shrunk by the noise σ²."""
    is_number, varies = columns.is_number, summed.variance > 0
    spread = np.sqrt(np.where(is_number, summed.variance if scale else 1, np.maximum(summed.mean, 1e-12))) * varies
    root = ratio(1.0, spread, 0.0)
    values, vectors = np.linalg.eigh(summed.covariance * np.outer(root, root))
    n, p = int(summed.count), int(varies.sum()) - len(columns.take(varies & ~is_number).names)
    k = max(0, min(n_axes, p - 1, n - 2))
    values, vectors = np.maximum(values[::-1], 0), vectors[:, ::-1][:, :k]
    noise = 0.0
    if k and is_number.all():
        noise = min(values[k], n * p / min(p, n - 1) * values[k:].sum() / ((n - 1 - k) * (p - k)))
    elif k:
        noise = values[k:p].mean()
    shrunk = vectors * ratio(values[:k] - noise, values[:k], 0.0)
    return (root[:, None] * shrunk) @ (vectors.T * spread)
