"""A model fitted afresh, and further inputs matched to its respondents."""

from collections.abc import Mapping
from contextlib import nullcontext

import numpy as np
import pandas as pd
from sklearn.base import clone

from chimap.errors import ChimapError, collect_warnings, listing, warn
from chimap.methods.base import Estimator
from chimap.tables.inputs import Data
from chimap.tables.partitions import is_partitioned
from chimap.tables.rows import RowsBySample


def refit(model: Estimator, data: tuple[Data, ...], sample_weight: Data) -> Estimator:
    """A copy of the model fitted to the data. If the model is fitted, the copy's axes point the same way."""
    if not isinstance(model, Estimator):
        raise ChimapError(f"The first argument is a chimap estimator, such as MCA(), not a {type(model).__name__}.")
    if len(data) not in (1, 2):
        raise ChimapError("After the model, give the data as for its fit: the table, and the context if it has one.")
    if any(map(is_partitioned, data[0].values() if isinstance(data[0], Mapping) else data[:1])):
        raise ChimapError("Resampling needs the respondents in memory. Give a sample, as from .sample().compute().")
    was_fitted = model.__sklearn_is_fitted__()
    with collect_warnings() if was_fitted else nullcontext():
        twin = clone(model).fit(*data, sample_weight=sample_weight)
    if not was_fitted:
        return twin
    found, given = (each.clouds_[model.anchor_cloud] for each in (twin, model))
    if found.values.shape != given.values.shape or not np.allclose(found.eigenvalues, given.eigenvalues, 1e-6, 0):
        warn("The model was fitted on other data or weights. These results are for the data and weights given here.")
        return twin
    places = np.arange(len(found)) if found.labels.equals(given.labels) else given.labels.get_indexer(found.labels)
    agreement = np.nansum(found.values * given.values[places], axis=0)
    return twin.flip(*(np.flatnonzero(agreement < 0) + 1))


def matched(rows: RowsBySample, given: Data, name: str) -> pd.DataFrame:
    """Another input on the rows kept, with the samples one after the other."""
    if isinstance(given, str):
        raise ChimapError(f"{name} takes a value for each row, not a column's name. Give data[{given!r}].")
    if list(rows) == [None]:
        return rows[None].frame(given, name)
    if not isinstance(given, Mapping) or set(given) != set(rows):
        raise ChimapError(f"{name} must be a dict with the samples {listing(rows)}, like the other inputs.")
    frames = [kept.frame(given[sample], f"{name} of {sample!r}") for sample, kept in rows.items()]
    if len({frame.shape[1] for frame in frames}) > 1:
        raise ChimapError(f"{name} must have the same number of columns in every sample.")
    return pd.concat([frame.set_axis(frames[0].columns, axis=1) for frame in frames])
