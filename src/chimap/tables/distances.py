"""Correspondence analysis of a matrix of distances."""

from typing import Any

import numpy as np
import pandas as pd

from chimap.errors import ChimapError, label_text, set_aside
from chimap.tables.inputs import Data, as_counts

# The map's error falls as 1/κ while rounding grows as κ. They balance near here, at about 1e-8.
CONSTANT_OVER_LARGEST = 1e7


def distance_table(distances: Data, *, squared: bool = False, constant: float | None = None) -> pd.DataFrame:
    """The table κ - d², whose CA is the classical scaling of the distances d (Carroll, Kumbasar and Romney).

    Parameters
    ----------
    distances : square, symmetric frame or array, with zeros on its diagonal
    squared : bool, default False
        True if the distances are already squared.
    constant : float, optional
        κ. By default, ten million times the largest squared distance.

    Examples
    --------
    >>> from chimap import CA
    >>> table = distance_table([[0, 1, 3], [1, 0, 2], [3, 2, 0]])
    >>> classical_coordinates(CA(1).fit(table), table)[1].round(4).tolist()
    [-1.3333, -0.3333, 1.6667]
    """
    frame = as_counts(distances).to_frame()
    if frame.shape[0] != frame.shape[1]:
        raise ChimapError(f"A matrix of distances is square, not {frame.shape[0]} x {frame.shape[1]}.")
    if frame.index.is_unique and set(frame.index) == set(frame.columns):
        frame = frame[frame.index]
    values = frame.to_numpy()
    if (odd := np.abs(values - values.T + np.diag(values.diagonal())) > 1e-7 * values.max()).any():
        row, column = np.argwhere(odd)[0]
        raise ChimapError(
            f"Distances are symmetric, with zeros on the diagonal, but row {label_text(frame.index[row])!r}, "
            f"column {label_text(frame.columns[column])!r} holds {values[row, column]:g}. Correct it."
        )
    squares = (values + values.T) / 2 if squared else ((values + values.T) / 2) ** 2
    constant = CONSTANT_OVER_LARGEST * squares.max() if constant is None else constant
    if not constant > squares.max():
        raise ChimapError(f"constant must be above the largest squared distance, {squares.max():g}, and that above 0.")
    return pd.DataFrame(constant - squares, frame.index, frame.columns)


def classical_coordinates(model: Any, table: pd.DataFrame) -> pd.DataFrame:
    """The points of a CA fitted on `distance_table`, in the units of the distances.

    An axis on which rows and columns point opposite ways comes from distances that are not Euclidean, and is
    left out.
    """
    rows, columns = model.rows_.standard_coordinates, model.columns_.standard_coordinates
    real = (rows.to_numpy() * columns.to_numpy()).sum(axis=0) > 0
    if not real.all():
        set_aside(f"axis {', '.join(map(str, rows.columns[~real]))}: the distances are not Euclidean there.")
    return (rows * np.sqrt(np.sqrt(model.eigenvalues_) * np.asarray(table).mean() / 2)).loc[:, real]
