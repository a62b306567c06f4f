"""Ratings, rankings and paired comparisons, recoded so that correspondence analysis suits them."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from chimap.algebra.arrays import Floats
from chimap.errors import ChimapError, check_choice, label_text, listing
from chimap.tables.counts import POLES
from chimap.tables.inputs import Data, as_frame, as_numbers
from chimap.tables.limits import check_count, check_dense

End = ArrayLike | pd.Series | dict[Hashable, float]
"""An end of a scale: one number, or one for each column."""


def double(ratings: Data, low: End, high: End, axis: str = "columns", *, best: str = "high") -> pd.DataFrame:
    """Give each rating two poles, "+" and "-", whose sum is constant. Analyse the result with CA.

    Parameters
    ----------
    ratings : frame of shape (n_subjects, n_objects)
        Ratings, ranks, or the wins from `paired_wins`. Blanks are refused: see `impute`.
    low, high : number, or one for each column
        The ends of the scale: 1 and the number of objects for a ranking.
    axis : {"columns", "rows"}
        Double each object, or each subject.
    best : {"high", "low"}
        The end that "+" stands for. Use "low" for ranks in which 1 is best.

    Returns
    -------
    DataFrame
        With (name, "+") and (name, "-") for each column or row.

    Examples
    --------
    >>> double({"bed": [1, 4]}, 1, 5).to_numpy()
    array([[0., 4.],
           [3., 1.]])
    """
    check_choice("axis", axis, ("columns", "rows"))
    check_choice("best", best, ("high", "low"))
    frame, values, low, high = _on_scale(ratings, low, high)
    if np.isnan(values).any():
        row, column = np.argwhere(np.isnan(values))[0]
        raise ChimapError(
            f"Row {label_text(frame.index[row])!r} has no rating of {label_text(frame.columns[column])!r}. "
            "Fill blanks with chimap.impute, or leave these rows out."
        )
    poles = [values - low, high - values][:: 1 if best == "high" else -1]
    if axis == "rows":
        return pd.DataFrame(np.stack(poles, axis=1).reshape(-1, values.shape[1]), _poles(frame.index), frame.columns)
    return pd.DataFrame(np.stack(poles, axis=2).reshape(len(values), -1), frame.index, _poles(frame.columns))


def _poles(labels: pd.Index) -> pd.MultiIndex:
    return pd.MultiIndex.from_product([labels.map(label_text), POLES], names=["name", "pole"])


def reverse(ratings: Data, low: End, high: End) -> Any:
    """Turn a scale round, so that `low` becomes `high`. Blanks stay blank, and a Series stays a Series."""
    frame, values, low, high = _on_scale(ratings, low, high)
    if isinstance(ratings, pd.Series):
        return pd.Series((low + high - values)[:, 0], frame.index, name=ratings.name)
    return pd.DataFrame(low + high - values, frame.index, frame.columns)


def _on_scale(ratings: Data, low: End, high: End) -> tuple[pd.DataFrame, Floats, Floats, Floats]:
    frame = as_frame(ratings)
    values = as_numbers(frame, "Give each step of the scale its number.")

    def per_column(end: End) -> Floats:
        ends = np.asarray(pd.Series(end).reindex(frame.columns) if isinstance(end, dict | pd.Series) else end, float)
        if ends.shape not in ((), (frame.shape[1],)) or not np.isfinite(ends).all():
            raise ChimapError("low and high must each be one number, or one number for each column.")
        return np.broadcast_to(ends, frame.shape[1])

    low, high = per_column(low), per_column(high)
    if (low >= high).any():
        raise ChimapError(f"low must be below high, and is not for {listing(frame.columns[low >= high])}.")
    if (outside := (values < low) | (values > high)).any():
        row, column = np.argwhere(outside)[0]
        raise ChimapError(
            f"Row {label_text(frame.index[row])!r} rates {label_text(frame.columns[column])!r} "
            f"{values[row, column]:g}, outside the scale {low[column]:g} to {high[column]:g}. "
            "Correct low and high, or make a non-answer blank."
        )
    return frame, values, low, high


def paired_wins(choices: Data) -> pd.DataFrame:
    """Count each subject's wins for each object in paired comparisons; then `double(wins, 0, n_objects - 1)`.

    Parameters
    ----------
    choices : frame
        A column for every pair, named (first, second), that holds the object preferred. A blank is a tie.
    """
    frame = as_frame(choices)
    pairs: list[Any] = list(frame.columns)
    if odd := [pair for pair in pairs if not isinstance(pair, tuple) or len(set(pair)) != 2]:
        raise ChimapError(f"Name each column by its pair of objects, as in ('tea', 'coffee'), not {odd[0]!r}.")
    objects = list(dict.fromkeys(item for pair in pairs for item in pair))
    n_pairs = len(objects) * (len(objects) - 1) // 2
    if not len(pairs) == len(set(map(frozenset, pairs))) == n_pairs:
        raise ChimapError(f"{len(objects)} objects make {n_pairs} pairs. Give one column for each, and no more.")
    wins = pd.DataFrame(0.0, frame.index, objects)
    for pair, (_, column) in zip(pairs, frame.items(), strict=True):
        if strange := set(column.dropna()) - set(pair):
            raise ChimapError(f"The pair {pair!r} holds {listing(strange)}. Give one of its two objects, or a blank.")
        for item in pair:
            wins[item] += column.isin([item]).to_numpy() + column.isna().to_numpy() / 2
    return wins


def ranks(measurements: Data) -> pd.DataFrame:
    """Each column as ranks from 1 to the number of rows, ties averaged; then `double(ranks, 1, n_rows)`."""
    frame = as_frame(measurements)
    return pd.DataFrame(as_numbers(frame, "Only numbers can be ranked."), frame.index, frame.columns).rank()


def classes(measurements: Data, n_classes: int = 3, *, fuzzy: bool = False) -> pd.DataFrame:
    """Cut measurements into classes at their quantiles.

    Parameters
    ----------
    measurements : frame of numbers
    n_classes : int, default 3
        Fewer come out where quantiles coincide.
    fuzzy : bool, default False
        Crisp classes are questions, for MCA. Fuzzy ones are triangular memberships around hinges that run from
        the minimum to the maximum, as (name, hinge) columns that sum to 1, for CA.

    Examples
    --------
    >>> classes({"age": [20, 30, 40, 80]}, 2)["age"].tolist()
    ['20 to 30', '20 to 30', '40 to 80', '40 to 80']
    """
    check_count("n_classes", n_classes, 2)
    frame = as_frame(measurements)
    values = as_numbers(frame, "Only numbers can be cut into classes.")
    if flat := [
        name for name, column in zip(frame, values.T, strict=True) if len(pd.unique(column[np.isfinite(column)])) < 2
    ]:
        raise ChimapError(f"{listing(flat)} has fewer than two values, so it cannot be cut. Leave it out.")
    if not fuzzy:
        return pd.DataFrame(
            {name: _crisp(column, n_classes) for name, column in zip(frame, values.T, strict=True)}, frame.index
        )
    check_dense((len(frame), frame.shape[1] * n_classes), "The fuzzy coding")
    memberships = {}
    for name, column in zip(frame, values.T, strict=True):
        hinges = np.unique(np.nanquantile(column, np.linspace(0, 1, n_classes)))
        for text, peak in zip(_distinct_texts(hinges), np.eye(len(hinges)), strict=True):
            memberships[label_text(name), f"about {text}"] = np.interp(column, hinges, peak)
    return pd.DataFrame(memberships, frame.index)


def _crisp(values: Floats, n_classes: int) -> "pd.Categorical[str]":
    known = np.sort(values[~np.isnan(values)])
    tops = np.unique(np.quantile(known, np.linspace(0, 1, n_classes + 1)[1:], method="inverted_cdf"))
    if len(tops) == 1:
        tops = np.array([known[known < tops[0]][-1], tops[0]])
    bottoms = known[np.append(0, np.searchsorted(known, tops[:-1], side="right"))]
    ends = np.unique([*bottoms, *tops])
    text = dict(zip(ends, _distinct_texts(ends), strict=True))
    labels = [
        text[top] if bottom == top else f"{text[bottom]} to {text[top]}"
        for bottom, top in zip(bottoms, tops, strict=True)
    ]
    return pd.Categorical.from_codes(
        np.where(np.isnan(values), -1, np.searchsorted(tops, values)), pd.Index(labels), ordered=True
    )


def _distinct_texts(values: Floats) -> list[str]:
    """Distinct numbers, with as few digits as keep them apart."""
    spellings = ([f"{value:.{digits}g}" for value in values] for digits in range(6, 18))
    return next(texts for texts in spellings if len(set(texts)) == len(texts))
