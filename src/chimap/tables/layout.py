"""The names of the columns of a coded table."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Booleans, Floats, Integers, Selection
from chimap.errors import ChimapError, label_text, listing
from chimap.tables.answers import natural_order
from chimap.tables.limits import MAX_CODED_COLUMNS

NUMBER = ""
Key = tuple[Hashable, str]


@dataclass(frozen=True, eq=False)
class Columns:
    """Coded columns: (variable, level) for a category, and (variable, "") for a number."""

    keys: tuple[Key, ...]

    @cached_property
    def names(self) -> list[Hashable]:
        """The variables, in order."""
        return list(dict.fromkeys(name for name, _ in self.keys))

    @cached_property
    def variable(self) -> Integers:
        """Each column's place in `names`."""
        place = {name: position for position, name in enumerate(self.names)}
        return np.array([place[name] for name, _ in self.keys], dtype=np.intp)

    @cached_property
    def is_number(self) -> Booleans:
        return self.has_level(NUMBER)

    @property
    def same_variable(self) -> Booleans:
        """For each pair of columns, whether they code the same variable."""
        return self.variable[:, None] == self.variable

    def has_level(self, level: str) -> Booleans:
        return np.array([spelled == level for _, spelled in self.keys], dtype=bool)

    def take(self, columns: Selection) -> "Columns":
        """Keep some columns, given as positions or as booleans."""
        return Columns(tuple(self.keys[position] for position in np.arange(len(self.keys))[columns]))

    def find(self, others: "Columns") -> Integers:
        """The place here of each of the others, or -1."""
        place = {key: position for position, key in enumerate(self.keys)}
        return np.array([place.get(key, -1) for key in others.keys], dtype=np.intp)

    def sum_by_variable(self, values: Floats) -> Floats:
        """Add up the rows of `values` that belong to each variable."""
        sums = np.zeros((len(self.names), *values.shape[1:]))
        np.add.at(sums, self.variable, values)
        return sums

    def labels(self) -> pd.Index:
        """(question, category) pairs of text; plain names if there is no category."""
        pairs = [text_pair(name, level) for name, level in self.keys]
        if not any(level for _, level in pairs):
            return pd.Index([name for name, _ in pairs], dtype=object)
        # Sorted levels, made here, are much faster than from_tuples on small tables.
        levels = [sorted({pair[side] for pair in pairs}) for side in (0, 1)]
        places = [{text: code for code, text in enumerate(level)} for level in levels]
        codes = [[places[side][pair[side]] for pair in pairs] for side in (0, 1)]
        indexes = [pd.Index(level, dtype=object) for level in levels]
        return pd.MultiIndex(indexes, codes, names=["question", "category"], verify_integrity=False)  # type: ignore[arg-type]


def text_pair(name: Hashable, level: str) -> tuple[str, str]:
    """A column's label. A number or box whose own name is a (question, category) pair keeps it."""
    if level == NUMBER and isinstance(name, tuple) and len(name) == 2:
        return str(name[0]), str(name[1])
    return label_text(name), level


@dataclass(frozen=True, eq=False)
class Layout:
    """The levels of each variable, in input order. A number has the one level ""."""

    levels: dict[Hashable, tuple[str, ...]]

    def __post_init__(self) -> None:
        width = sum(map(len, self.levels.values()))
        if width > MAX_CODED_COLUMNS:
            largest = sorted(self.levels, key=lambda name: -len(self.levels[name]))
            advice = f", or group the levels of {listing(largest[:3])}" if len(self.levels[largest[0]]) > 10 else ""
            raise ChimapError(
                f"The variables make {width:,} categories and numbers; the limit is {MAX_CODED_COLUMNS:,}. "
                f"Analyse fewer at once{advice}."
            )

    @property
    def numbers(self) -> list[Hashable]:
        return [name for name, levels in self.levels.items() if levels == (NUMBER,)]

    @property
    def questions(self) -> list[Hashable]:
        return [name for name, levels in self.levels.items() if levels != (NUMBER,)]

    @cached_property
    def columns(self) -> Columns:
        """The columns as a Block holds them: categories, then numbers."""
        return Columns(tuple((name, level) for name in self.questions + self.numbers for level in self.levels[name]))

    def input_order(self, kept: Booleans) -> Integers:
        """The positions of some of `columns`, with the variables in the order of the input."""
        place = {name: position for position, name in enumerate(self.levels)}
        order = np.argsort([place[name] for name, _ in self.columns.keys], kind="stable").astype(np.intp)
        return order[kept[order]]

    def __or__(self, other: "Layout") -> "Layout":
        """The same variables, with the levels of both."""
        return Layout({name: _union(levels, other.levels[name]) for name, levels in self.levels.items()})


def _union(first: tuple[str, ...], second: tuple[str, ...]) -> tuple[str, ...]:
    both = {*first, *second}
    # A declared order survives when one side has every level.
    complete = [levels for levels in (first, second) if len(levels) == len(both)]
    return complete[0] if complete else tuple(sorted(both, key=natural_order))
