"""The few questions that best recover the segments: forward selection for a linear discriminant."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chimap.algebra.arrays import Floats, Integers

FOLDS, FEWEST_ITEMS, MOST_ITEMS, ENOUGH = 10, 3, 10, 0.85
_RIDGE, _SLIGHT = 0.05, 0.01


@dataclass(frozen=True, eq=False)
class Selection:
    """Items in the order in which they were chosen, and the cross-validated accuracy with the first 1, 2, ... of them.

    A person's segment is the highest of `constants` + their columns of the first `size` items @ `slopes`.
    """

    items: list[int]
    accuracy: Floats
    size: int
    slopes: Floats
    constants: Floats


class _Discriminant:
    """Fisher's rule on any columns. The ridge keeps it defined where an answer decides a segment."""

    def __init__(self, points: Floats, members: Integers, weights: Floats, count: int) -> None:
        inside = np.eye(count)[members] * (weights / weights.sum())[:, None]
        self._shares = inside.sum(axis=0).clip(1e-9)
        self._means = points.T @ inside / self._shares
        apart = points - self._means.T[members]
        self._within = (apart.T * inside.sum(axis=1)) @ apart + _RIDGE * np.eye(points.shape[1])

    def rule(self, columns: Integers) -> tuple[Floats, Floats]:
        slopes = np.linalg.solve(self._within[np.ix_(columns, columns)], self._means[columns])
        return slopes, np.log(self._shares) - (slopes * self._means[columns]).sum(axis=0) / 2

    def confusion(self, columns: Integers) -> float:
        """Bhattacharyya's bound on the error. Unlike Wilks's lambda, it gains little from parting a pair further."""
        products = self._means[columns].T @ self.rule(columns)[0]
        distances = np.add.outer(*[products.diagonal()] * 2) - 2 * products
        return float(np.sqrt(self._shares) @ np.exp(-distances / 8) @ np.sqrt(self._shares))

    def select(self, blocks: Sequence[slice], most: int) -> list[int]:
        chosen, own = list[int](), [_columns(blocks, [item]) for item in range(len(blocks))]
        for _ in range(most):
            taken, free = _columns(blocks, chosen), (item for item in range(len(blocks)) if item not in chosen)
            chosen.append(min(free, key=lambda item: self.confusion(np.concatenate([taken, own[item]]))))
        return chosen


def select_items(points: Floats, blocks: Sequence[slice], members: Integers, weights: Floats, count: int) -> Selection:
    """The fewest of the items, whose columns are `blocks`, that place enough people rightly; or else nearly the most.

    Each fold chooses its own items, so that the accuracy owes nothing to the choice.
    """
    points, most = np.nan_to_num(points), min(MOST_ITEMS, len(blocks) - 1)
    folds, right = np.random.default_rng(0).permutation(len(points)) % FOLDS, np.zeros(most)
    for held in (folds == fold for fold in range(FOLDS)):
        fitted = _Discriminant(points[~held], members[~held], weights[~held], count)
        items = fitted.select(blocks, most)
        for size in range(most):
            slopes, constants = fitted.rule(columns := _columns(blocks, items[: size + 1]))
            right[size] += weights[held] @ (
                (points[held][:, columns] @ slopes + constants).argmax(axis=1) == members[held]
            )
    accuracy, fitted = right / weights.sum(), _Discriminant(points, members, weights, count)
    is_enough = accuracy >= min(ENOUGH, accuracy.max() - _SLIGHT)
    items, size = fitted.select(blocks, most), max(int(is_enough.argmax()) + 1, min(FEWEST_ITEMS, most))
    return Selection(items, accuracy, size, *fitted.rule(_columns(blocks, items[:size])))


def _columns(blocks: Sequence[slice], items: Sequence[int]) -> Integers:
    return np.array([column for item in items for column in range(blocks[item].start, blocks[item].stop)], int)
