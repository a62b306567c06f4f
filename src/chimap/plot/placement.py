"""Place labels beside their points, clear of each other and of the frame. All in pixels, with y upwards."""

from typing import NamedTuple

import numpy as np

from chimap.algebra.arrays import Booleans, Floats, Integers

# A box touches a circle of one of these radii around its point, on one of 16 sides.
_GAPS = np.array([6.5, 14, 23, 34, 48, 66, 88, 114])
_ANGLES = np.arange(16) * np.pi / 8
_DIRECTIONS = np.tile(np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]), (len(_GAPS), 1))
_REACH = np.repeat(_GAPS, len(_ANGLES))
_SIDES = np.clip(_DIRECTIONS * 1.8, -1, 1)
# Costs are in pixels of leader line. Beside, above or below reads better than at a slant.
_BASE_COST = _REACH + 5 * (_GAPS[0] < _REACH) + 3 * np.abs(_DIRECTIONS.prod(axis=1)) + 0.5 * (1 - _DIRECTIONS[:, 0])
_CROSSING_COST, _AMBIGUITY_COST, _MOST_COST = 25.0, 14.0, 190.0
_MARKER_RADIUS, _CELL = 5.0, 2.0
_LEADER_FROM, _MOST_RESCUES = 10.0, 16
_IS_LED = _REACH > _LEADER_FROM
# Around a box, across and up, for leader lines: on a slide they start at the marker's edge.
_CLEARANCE = np.reshape([4.0, 1.0], (2, 1, 1))
# On a zoomed map, a label tries the spots at three of the gaps, against its nearest neighbours.
_ZOOMED_SPOTS = np.flatnonzero(np.isin(_REACH, _GAPS[[0, 2, 4]]))
_NEIGHBOURS, _DOUBLING_COST = 16, 30.0


def place_labels(
    anchors: Floats, sizes: Floats, headings: Floats, frame: tuple[float, float], obstacles: Floats, costs: Floats
) -> Floats:
    """Find each label a box that overlaps no other box, no leader line and no labelled point.

    Labels are placed in order, each in its cheapest free spot. Others then move aside for those left out.

    Parameters
    ----------
    anchors : array of shape (n_labels, 2)
        The points to label, the most important first.
    sizes : array of shape (n_labels, 2)
        The width and height of each box.
    headings : array of shape (n_labels, 2)
        The side on which a label belongs, such as beyond the tip of an arrow, as a unit vector; or zeros.
    frame : (float, float)
        The width and height that boxes must stay within, from the origin.
    obstacles : array of shape (n_obstacles, 2)
        Other things that are better left uncovered.
    costs : array of shape (n_obstacles,)
        What covering each is worth, in pixels of leader line.

    Returns
    -------
    array of shape (n_labels, 2)
        The centre of each box; NaN where there is no room.
    """
    # From here on x and y lie along the first axis, where NumPy is several times as fast.
    points, halves = anchors.T[..., None].copy(), sizes.T[..., None].copy() / 2
    centres = np.ascontiguousarray(points + _DIRECTIONS.T[:, None] * _REACH + _SIDES.T[:, None] * halves)
    low, high = centres - halves, centres + halves
    tips = np.clip(points, low, high)
    # However many small things lie under a box, it may go there. One that is dear counts in full.
    is_dear = costs > _MOST_COST / 2
    cost = _BASE_COST + _covered(low, high, frame, obstacles, costs * ~is_dear).clip(max=_MOST_COST / 2)
    if is_dear.any():
        cost += _covered(low, high, frame, obstacles[is_dear], costs[is_dear])
    cost += _turning_cost(headings)
    cost[((low < 2) | (high > np.reshape(frame, (2, 1, 1)) - 2)).any(axis=0)] = np.inf
    for label in range(len(anchors)):
        point = points[:, label, None]
        others = np.delete(points, label, axis=1)
        others = others[:, (np.abs(others - point) < _GAPS[-1] + 2 * halves[:, label, None] + _LEADER_FROM).all((0, 2))]
        across, up = np.maximum(np.abs(centres[:, label, None] - others) - halves[:, label, None], 0)
        gaps = np.sqrt(across**2 + up**2)
        cost[label, (gaps < _MARKER_RADIUS).any(axis=0)] = np.inf
        # A box that is as near to other points could be read as theirs, and takes the room that they need.
        cost[label] += (gaps < _LEADER_FROM).sum(axis=0).clip(max=4) * np.where(_IS_LED, 0.3, 1) * _AMBIGUITY_COST
        # A leader line that runs through another point seems to start there.
        apart = others[:, np.hypot(*(others - point))[:, 0] > _MARKER_RADIUS]
        crossed = _hits(point, tips[:, label, None], apart - _MARKER_RADIUS - 2, apart + _MARKER_RADIUS + 2)
        cost[label] += _CROSSING_COST * crossed.sum(axis=0).clip(max=2) * _IS_LED

    board = _Board(points, tips, low, high, cost)
    board.settle()
    for label in np.flatnonzero(board.chosen < 0)[:_MOST_RESCUES]:
        board.make_room(label)
    # The first ones chose without knowing of the later ones.
    board.settle()
    return np.where(board.chosen[:, None] >= 0, centres[:, np.arange(len(anchors)), board.chosen].T, np.nan)


def reveal_labels(points: Floats, sizes: Floats, headings: Floats, least_scale: float) -> tuple[Floats, Floats]:
    """Give each label one spot for every zoom, and the scale from which on it is clear of all that came before it.

    Points part as the scale grows while boxes keep their size, so two boxes overlap over one range of scales.

    Parameters
    ----------
    points : array of shape (n_labels, 2)
        In the map's units, the most important first.
    sizes, headings
        As in `place_labels`.
    least_scale : float
        The fewest pixels per unit at which the labels will be shown.

    Returns
    -------
    offsets : array of shape (n_labels, 2)
        Of each box's centre from its point.
    scales : array of shape (n_labels,)
    """
    directions, tips = _DIRECTIONS[_ZOOMED_SPOTS], (_DIRECTIONS * _REACH[:, None])[_ZOOMED_SPOTS]
    starts, halves = directions * _GAPS[0], sizes[:, None] / 2
    # Each spot is three boxes, as (centre, half size): the text, its leader line and the point's marker.
    boxes = np.zeros((len(points), len(tips), 3, 2, 2))
    boxes[:, :, 0, 0], boxes[:, :, 0, 1] = tips + _SIDES[_ZOOMED_SPOTS] * halves, halves
    boxes[:, :, 1, 0], boxes[:, :, 1, 1] = (starts + tips) / 2, np.abs(tips - starts) / 2 - 1
    boxes[:, :, 2, 1] = _MARKER_RADIUS - 1
    costs = (_BASE_COST + _turning_cost(headings))[:, _ZOOMED_SPOTS]
    placed, scales = np.zeros((len(points), 3, 2, 2)), np.zeros(len(points))
    for label, spots in enumerate(boxes):
        apart = points[label] - points[:label]
        near = np.argsort(np.hypot(*(apart * (1, 3)).T), kind="stable")[:_NEIGHBOURS]
        needed = _clear_from(spots, apart[near], placed[near], scales[near]).clip(least_scale)
        placed[label] = spots[(costs[label] + _DOUBLING_COST * np.log2(needed)).argmin()]
        scales[label] = max(_clear_from(placed[None, label], apart, placed[:label], scales[:label])[0], least_scale)
    return placed[:, 0, 0], scales


def _clear_from(spots: Floats, apart: Floats, others: Floats, shown_from: Floats) -> Floats:
    """For each spot, the last scale at which it overlaps another label that is shown. Only text must stay clear."""
    mine, theirs = spots[:, None, [0, 0, 0, 1, 2]], others[:, [0, 1, 2, 0, 0]]
    apart = np.where(np.abs(apart) < 1e-12, 1e-12, apart)[:, None]
    middle = (theirs[..., 0, :] - mine[..., 0, :]) / apart
    reach = (theirs[..., 1, :] + mine[..., 1, :]) / np.abs(apart)
    starts, ends = middle - reach, middle + reach
    first, last = np.maximum(starts[..., 0], starts[..., 1]), np.minimum(ends[..., 0], ends[..., 1])
    return np.where(last > np.maximum(first, shown_from[:, None]), last, 0).max(axis=(1, 2), initial=0)


def _turning_cost(headings: Floats) -> Floats:
    """What each spot costs a label for lying off the side where it belongs."""
    return _AMBIGUITY_COST * (np.hypot(*headings.T)[:, None] - headings @ _DIRECTIONS.T)


class _Effect(NamedTuple):
    """The labels within reach of a placed one, and which of their spots it rules out, or crosses with its line."""

    labels: Integers
    blocked: Booleans
    crossed: Booleans


class _Board:
    """Each label's possible spots, as arrays of labels by spots, and the spot that it has: -1 for none."""

    def __init__(self, anchors: Floats, tips: Floats, low: Floats, high: Floats, cost: Floats) -> None:
        self.anchors, self.tips, self.low, self.high, self.cost = anchors, tips, low, high, cost
        self.chosen = np.full(len(cost), -1)
        self._reach = low.min(axis=2, keepdims=True), high.max(axis=2, keepdims=True)
        self._blockers, self._crossings = np.zeros((2, *cost.shape), np.int16)
        self._effects: dict[tuple[int, int], _Effect] = {}

    def settle(self) -> None:
        """Give each label in turn its best spot, unless it has the best of all."""
        for label in np.flatnonzero(self.chosen != self.cost.argmin(axis=1)).tolist():
            self.place(label)

    def place(self, label: int) -> bool:
        """Move a label to its cheapest free spot, if it has one."""
        cost = np.where(self._blockers[label], np.inf, self.cost[label] + _CROSSING_COST * self._crossings[label])
        if found := bool(cost.min() < _MOST_COST):
            self._move(label, int(cost.argmin()))
        return found

    def make_room(self, label: int) -> bool:
        """Take a spot from one or two other labels, provided that they find another."""
        cost = self.cost[label] + _CROSSING_COST * self._crossings[label] + _CROSSING_COST * self._blockers[label]
        spots = np.flatnonzero((cost < _MOST_COST) & (self._blockers[label] <= 2))
        if not len(spots):
            return False
        before = self.chosen.copy()
        blocked = np.zeros(self.cost.shape, bool)
        for other in np.flatnonzero(before >= 0).tolist():
            effect = self._effects[other, before[other]]
            blocked[other] = effect.blocked[effect.labels == label].any(axis=0)
        dearest_first = spots[np.argsort(-cost[spots])].tolist()
        by_blockers = {tuple(np.flatnonzero(blocked[:, spot]).tolist()): spot for spot in dearest_first}
        for blockers, spot in sorted(by_blockers.items(), key=lambda item: cost[item[1]])[:4]:
            for other in blockers:
                self._move(other, -1)
            self._move(label, spot)
            if all(self.place(other) for other in blockers):
                return True
            for moved in (label, *blockers):
                self._move(moved, before[moved])
        return False

    def _move(self, label: int, spot: int) -> None:
        if spot == self.chosen[label]:
            return
        for count, at in ((np.subtract, self.chosen[label]), (np.add, spot)):
            if at >= 0:
                if (label, at) not in self._effects:
                    self._effects[label, at] = self._effect(label, at)
                labels, blocked, crossed = self._effects[label, at]
                self._blockers[labels] = count(self._blockers[labels], blocked)
                self._crossings[labels] = count(self._crossings[labels], crossed)
        self.chosen[label] = spot

    def _effect(self, label: int, spot: int) -> _Effect:
        anchor = self.anchors[:, label, None]
        tip, low, high = (each[:, label, spot, None, None] for each in (self.tips, self.low, self.high))
        is_near = ((np.minimum(low, anchor) < self._reach[1]) & (np.maximum(high, anchor) > self._reach[0])).all((0, 2))
        is_near[label] = False
        others = np.flatnonzero(is_near)
        starts, ends, their_low, their_high = (
            each.take(others, axis=1) for each in (self.anchors, self.tips, self.low, self.high)
        )
        blocked = ((their_low < high) & (their_high > low)).all(axis=0)
        blocked |= _hits(starts, ends, low - _CLEARANCE, high + _CLEARANCE) & _IS_LED
        if _IS_LED[spot]:
            blocked |= _hits(anchor, tip, their_low - _CLEARANCE, their_high + _CLEARANCE)
        crossed = _turn(starts, ends, anchor) * _turn(starts, ends, tip) < 0
        crossed &= _turn(anchor, tip, starts) * _turn(anchor, tip, ends) < 0
        return _Effect(others, blocked, crossed)


def leader_tip(offset: Floats, size: Floats) -> Floats | None:
    """Where a leader line meets a box centred at `offset` from its point; None if the box is too near to need one.

    It takes the shortest way, as it does in the viewer and in an office program, which draw their own.
    """
    tip = np.clip(0, offset - size / 2, offset + size / 2)
    return tip if np.hypot(*tip) > _LEADER_FROM else None


def _covered(low: Floats, high: Floats, frame: tuple[float, float], obstacles: Floats, costs: Floats) -> Floats:
    """The cost of the obstacles under each box, from a summed-area table."""
    shape = (np.divide(frame, _CELL)).astype(int) + 2
    cells = np.clip(obstacles / _CELL + 1, 1, shape - 1).astype(int)
    table = np.bincount(cells[:, 0] * shape[1] + cells[:, 1], costs, shape.prod()).reshape(shape).cumsum(0).cumsum(1)
    left, bottom = np.clip((low - 2) / _CELL, 0, shape[:, None, None] - 1).astype(int)
    right, top = np.clip((high + 2) / _CELL + 1, 0, shape[:, None, None] - 1).astype(int)
    return table[right, top] - table[left, top] - table[right, bottom] + table[left, bottom]


def _hits(start: Floats, end: Floats, low: Floats, high: Floats) -> Booleans:
    """Whether segments pass through boxes: they do unless x, y or the segment's normal separates them."""
    (width, height), (dx, dy) = (high - low) / 2 - 1, (end - start) / 2
    x, y = (start + end - low - high) / 2
    return (
        (np.abs(x) < width + np.abs(dx))
        & (np.abs(y) < height + np.abs(dy))
        & (np.abs(x * dy - y * dx) < width * np.abs(dy) + height * np.abs(dx))
    )


def _turn(start: Floats, end: Floats, point: Floats) -> Floats:
    """Positive where a point is to the left of a line."""
    along, towards = end - start, point - start
    return along[0] * towards[1] - along[1] * towards[0]
