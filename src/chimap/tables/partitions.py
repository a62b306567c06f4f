"""Dask collections: the same sums, mapped over partitions and added up as a tree."""

import operator
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import pandas as pd

from chimap.errors import ChimapError, Note, collect_warnings, warn
from chimap.tables.inputs import Data

BRANCHES = 8


def is_partitioned(data: Data) -> bool:
    """Whether an input, or a dict of inputs by sample, is a Dask collection."""
    if isinstance(data, Mapping):
        return any(map(is_partitioned, data.values()))
    return hasattr(data, "__dask_graph__")


def partitions(*collections: Any) -> list[tuple[Data, ...]]:
    """The delayed partitions of collections that are cut alike, side by side. None stays None."""
    given = [collection for collection in collections if collection is not None]
    if not all(map(is_partitioned, given)) or len({collection.npartitions for collection in given}) > 1:
        raise ChimapError(
            "With Dask, every input must be a Dask collection with the same partitions. "
            "Take the answers, their context and their weights from one Dask DataFrame."
        )
    n_parts = given[0].npartitions
    return list(zip(*([None] * n_parts if each is None else each.to_delayed() for each in collections), strict=True))


def sum_partitions(function: Callable[..., Any], parts: list[tuple[Data, ...]]) -> Any:
    """Add up `function(*part)` over the parts, on the current scheduler. The workers' warnings are issued here."""
    from dask.delayed import delayed

    shared = delayed(_Opaque(function), pure=False)
    sums = [delayed(_with_notes)(shared, *part) for part in parts]
    while len(sums) > 1:
        sums = [delayed(_add)(*sums[start : start + BRANCHES]) for start in range(0, len(sums), BRANCHES)]
    total, notes = sums[0].compute()
    for note in notes:
        warn(note)
    return total


def map_rows(function: Callable[[Any], pd.DataFrame], collection: Any, empty: pd.DataFrame) -> Any:
    """A lazy Dask DataFrame of `function` on each partition. It keeps the rows, and gives the columns of `empty`."""
    import dask.dataframe as dd
    from dask.delayed import delayed

    shared = delayed(_Opaque(function), pure=False)
    parts = [delayed(_call)(shared, part) for part in collection.to_delayed()]
    meta = empty.set_axis(collection._meta.index)
    return dd.from_delayed(parts, meta, divisions=collection.divisions, verify_meta=False)


def _call(opaque: "_Opaque", part: Any) -> Any:
    return opaque.function(part)


class _Opaque:
    """Keeps Dask from searching a function's arguments for tasks."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function


def _with_notes(opaque: _Opaque, *part: Any) -> tuple[Any, list[Note]]:
    with collect_warnings() as notes:
        return opaque.function(*part), notes


def _add(*parts: tuple[Any, list[Note]]) -> tuple[Any, list[Note]]:
    notes = dict.fromkeys(note for _, issued in parts for note in issued)
    return reduce(operator.add, (total for total, _ in parts)), list(notes)
