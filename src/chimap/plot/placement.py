"""Place labels beside their points, clear of each other and of the frame. All in pixels, with y upwards."""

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
_CLEARANCE = np.array([4.0, 1.0])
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
    halves = sizes / 2
    centres = anchors[:, None] + _DIRECTIONS * _REACH[:, None] + _SIDES * halves[:, None]
    low, high = centres - halves[:, None], centres + halves[:, None]
    tips = np.clip(anchors[:, None], low, high)
    # However many small things lie under a box, it may go there. One that is dear counts in full.
    is_dear = costs > _MOST_COST / 2
    cost = _BASE_COST + _covered(low, high, frame, obstacles, costs * ~is_dear).clip(max=_MOST_COST / 2)
    if is_dear.any():
        cost += _covered(low, high, frame, obstacles[is_dear], costs[is_dear])
    cost += _turning_cost(headings)
    cost[((low < 2) | (high > np.subtract(frame, 2))).any(axis=2)] = np.inf
    for label in range(len(anchors)):
        others = np.delete(anchors, label, axis=0)
        gaps = np.hypot(*np.maximum(np.abs(centres[label, :, None] - others) - halves[label], 0).transpose(2, 0, 1))
        cost[label, (gaps < _MARKER_RADIUS).any(axis=1)] = np.inf
        # A box that is as near to other points could be read as theirs, and takes the room that they need.
        cost[label] += (gaps < _LEADER_FROM).sum(axis=1).clip(max=4) * np.where(_IS_LED, 0.3, 1) * _AMBIGUITY_COST
        # A leader line that runs through another point seems to start there.
        apart = others[np.hypot(*(others - anchors[label]).T) > _MARKER_RADIUS]
        crossed = _hits(anchors[label], tips[label, :, None], apart - _MARKER_RADIUS - 2, apart + _MARKER_RADIUS + 2)
        cost[label] += _CROSSING_COST * crossed.sum(axis=1).clip(max=2) * _IS_LED

    board = _Board(anchors, tips, low, high, cost)
    board.settle()
    for label in np.flatnonzero(board.chosen < 0)[:_MOST_RESCUES]:
        board.make_room(label)
    # The first ones chose without knowing of the later ones.
    board.settle()
    return np.where(board.chosen[:, None] >= 0, centres[np.arange(len(anchors)), board.chosen], np.nan)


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


class _Board:
    """Each label's possible spots, as arrays of labels by spots, and the spot that it has: -1 for none."""

    def __init__(self, anchors: Floats, tips: Floats, low: Floats, high: Floats, cost: Floats) -> None:
        self.anchors, self.tips, self.low, self.high, self.cost = anchors, tips, low, high, cost
        self.chosen = np.full(len(anchors), -1)

    def settle(self) -> None:
        """Give each label in turn its best spot, unless it has the best of all."""
        for label in np.flatnonzero(self.chosen != self.cost.argmin(axis=1)).tolist():
            self.place(label)

    def place(self, label: int) -> bool:
        """Move a label to its cheapest free spot, if it has one."""
        _, blocked, cost = self._survey(label)
        cost[blocked.any(axis=1)] = np.inf
        if found := bool(cost.min() < _MOST_COST):
            self.chosen[label] = cost.argmin()
        return found

    def make_room(self, label: int) -> bool:
        """Take a spot from one or two other labels, provided that they find another."""
        others, blocked, cost = self._survey(label)
        cost += _CROSSING_COST * blocked.sum(axis=1)
        spots = np.flatnonzero((cost < _MOST_COST) & (blocked.sum(axis=1) <= 2))
        before = self.chosen.copy()
        by_blockers = {tuple(others[blocked[spot]]): spot for spot in spots[np.argsort(-cost[spots])]}
        for blockers, spot in sorted(by_blockers.items(), key=lambda item: cost[item[1]])[:4]:
            self.chosen[list(blockers)], self.chosen[label] = -1, spot
            if all(self.place(other) for other in blockers):
                return True
            self.chosen = before.copy()
        return False

    def _survey(self, label: int) -> tuple[Integers, Booleans, Floats]:
        """The placed labels within reach, which of them rule out each of this label's spots, and the spots' costs."""
        low, high, anchor, tips = self.low[label], self.high[label], self.anchors[label], self.tips[label, :, None]
        others = np.flatnonzero((self.chosen >= 0) & (np.arange(len(self.chosen)) != label))
        spots = others, self.chosen[others]
        reach_low, reach_high = (
            np.minimum(self.low[spots], self.anchors[others]),
            np.maximum(self.high[spots], self.anchors[others]),
        )
        others = others[((reach_low < high.max(axis=0)) & (reach_high > low.min(axis=0))).all(axis=1)]
        spots = others, self.chosen[others]
        their_low, their_high, starts, ends = self.low[spots], self.high[spots], self.anchors[others], self.tips[spots]

        blocked = (low[:, :1] < their_high[:, 0]) & (high[:, :1] > their_low[:, 0])
        blocked &= (low[:, 1:] < their_high[:, 1]) & (high[:, 1:] > their_low[:, 1])
        blocked |= _hits(anchor, tips, their_low - _CLEARANCE, their_high + _CLEARANCE) & _IS_LED[:, None]
        blocked |= _hits(starts, ends, low[:, None] - _CLEARANCE, high[:, None] + _CLEARANCE) & _IS_LED[spots[1]]
        crossed = _turn(anchor, tips, starts) * _turn(anchor, tips, ends) < 0
        crossed &= _turn(starts, ends, anchor) * _turn(starts, ends, tips) < 0
        return others, blocked, self.cost[label] + _CROSSING_COST * crossed.sum(axis=1)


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
    left, bottom = np.clip((low - 2) / _CELL, 0, shape - 1).astype(int).transpose(2, 0, 1)
    right, top = np.clip((high + 2) / _CELL + 1, 0, shape - 1).astype(int).transpose(2, 0, 1)
    return table[right, top] - table[left, top] - table[right, bottom] + table[left, bottom]


def _hits(start: Floats, end: Floats, low: Floats, high: Floats) -> Booleans:
    """Whether segments pass through boxes: they do unless x, y or the segment's normal separates them."""
    half, step = (high - low) / 2 - 1, (end - start) / 2
    apart = (start + end - low - high) / 2
    x, y, dx, dy, width, height = apart[..., 0], apart[..., 1], step[..., 0], step[..., 1], half[..., 0], half[..., 1]
    return (
        (np.abs(x) < width + np.abs(dx))
        & (np.abs(y) < height + np.abs(dy))
        & (np.abs(x * dy - y * dx) < width * np.abs(dy) + height * np.abs(dx))
    )


def _turn(start: Floats, end: Floats, point: Floats) -> Floats:
    """Positive where a point is to the left of a line."""
    along, towards = end - start, point - start
    return along[..., 0] * towards[..., 1] - along[..., 1] * towards[..., 0]
