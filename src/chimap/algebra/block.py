"""Respondents as arrays. The indicator matrix of their answers is never built whole."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

import numpy as np
from scipy import sparse

from chimap.algebra.arrays import Floats, Integers, Selection
from chimap.algebra.parallel import row_blocks, thread_map
from chimap.algebra.sparse_products import Matrix

JOINT_LEVELS = 256
CELLS_IN_CACHE = 100_000


@dataclass(frozen=True, eq=False)
class Pack:
    """Neighbouring questions as one mixed-radix code, so that one pass over respondents serves them all."""

    codes: Integers
    levels: tuple[int, ...]
    columns: slice

    @cached_property
    def size(self) -> int:
        return math.prod(self.levels)

    def to_categories(self, by_code: Floats) -> Floats:
        """Add up a table whose rows are joint codes into one whose rows are categories."""
        return by_code if len(self.levels) == 1 else _indicators(self.levels).T @ by_code

    def to_codes(self, by_category: Floats) -> Floats:
        """For each joint code, the sum of its categories' rows."""
        return by_category.copy() if len(self.levels) == 1 else _indicators(self.levels) @ by_category


@lru_cache(maxsize=256)
def _indicators(levels: tuple[int, ...]) -> Floats:
    digits = np.unravel_index(np.arange(math.prod(levels)), levels)
    return np.hstack([np.eye(n_levels)[digit] for n_levels, digit in zip(levels, digits, strict=True)])


@dataclass(frozen=True, eq=False)
class Block:
    """The table X of some respondents: an indicator column per category of each question, then the numbers.

    Parameters
    ----------
    codes : one array of shape (n_rows,) per question
        Unsigned, each below its number of levels; bytes up to 256 levels.
    levels : the number of levels of each question
    numbers : array of shape (n_rows, n_numbers)
    """

    codes: tuple[Integers, ...]
    levels: tuple[int, ...]
    numbers: Floats

    @property
    def n_rows(self) -> int:
        return len(self.numbers)

    @property
    def n_indicators(self) -> int:
        return sum(self.levels)

    @property
    def width(self) -> int:
        return self.n_indicators + self.numbers.shape[1]

    @cached_property
    def packs(self) -> list[Pack]:
        packs: list[Pack] = []
        start = 0
        for codes, n_levels in zip(self.codes, self.levels, strict=True):
            # With 32 questions NumPy would run out of dimensions; only one-level questions get that far.
            if packs and packs[-1].size * n_levels <= JOINT_LEVELS and n_levels < 256 and len(packs[-1].levels) < 16:
                last = packs.pop()
                joint = last.codes * np.uint8(n_levels)
                joint += codes
                packs.append(Pack(joint, (*last.levels, n_levels), slice(last.columns.start, start + n_levels)))
            else:
                packs.append(Pack(codes, (n_levels,), slice(start, start + n_levels)))
            start += n_levels
        return packs

    def take(self, rows: Selection) -> "Block":
        """Keep some respondents, given as a slice, positions or booleans."""
        return Block(tuple(codes[rows] for codes in self.codes), self.levels, self.numbers[rows])

    def dense(self, rows: slice = slice(None), shift: Floats | float = 0.0, order: Literal["K", "C"] = "K") -> Floats:
        """Some rows of X, with `shift` taken off the numbers."""
        numbers = np.subtract(self.numbers[rows], shift, order=order)
        if not self.codes:
            return numbers
        table = np.zeros((len(numbers), self.width))
        starts = np.cumsum((0, *self.levels[:-1]))[:, None]
        table[np.arange(len(table)), np.array([codes[rows] for codes in self.codes]) + starts] = 1
        table[:, self.n_indicators :] = numbers
        return table

    def category_sums(self, values: Matrix, weights: Floats) -> Floats:
        """Weighted sums of the columns of `values` (n_rows, k) in each category: (n_indicators, k)."""
        values = values if sparse.issparse(values) else np.ascontiguousarray(values)
        pointers = np.arange(self.n_rows + 1)

        def add_up(pack: Pack) -> Floats:
            members = sparse.csc_array((weights, pack.codes, pointers), shape=(pack.size, self.n_rows))
            by_code = members @ values
            return pack.to_categories(by_code.toarray() if sparse.issparse(by_code) else by_code)

        sums = thread_map(add_up, self.packs, values.size > CELLS_IN_CACHE)
        return np.vstack([*sums, np.empty((0, values.shape[1]))])

    def project(self, centre: Floats, loadings: Floats, metric: Floats) -> tuple[Floats, Floats]:
        """Coordinates (X - centre) @ loadings, and squared distances Σ metric (X - centre)²."""
        split, n_axes = self.n_indicators, loadings.shape[1]
        # An indicator is its own square, so the distance is one more column to look up.
        per_category = np.column_stack([loadings[:split], (metric * (1 - 2 * centre))[:split]])
        lookups = [pack.to_codes(per_category[pack.columns]) for pack in self.packs]
        if lookups:
            lookups[0] += np.append(-centre[:split] @ loadings[:split], metric[:split] @ centre[:split] ** 2)
        placed = np.zeros((self.n_rows, n_axes + 1))

        def place(rows: slice) -> None:
            target = placed[rows]
            found = np.empty_like(target)
            for pack, lookup in zip(self.packs, lookups, strict=True):
                target += lookup.take(pack.codes[rows], axis=0, out=found, mode="clip")
            if split < self.width:
                centred = self.numbers[rows] - centre[split:]
                target[:, :n_axes] += centred @ loadings[split:]
                target[:, n_axes] += np.square(centred, out=centred) @ metric[split:]

        thread_map(place, row_blocks(self.n_rows, max(256, CELLS_IN_CACHE // max(n_axes + 1, self.width - split))))
        return placed[:, :n_axes], placed[:, n_axes]
