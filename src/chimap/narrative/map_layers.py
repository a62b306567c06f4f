"""Clouds as layers that a client can read: worded labels, a legend, and names for the ends of the axes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Booleans, Floats
from chimap.analysis.wording import quote
from chimap.narrative.map_points import Point
from chimap.plot import Layer, LayerKind, cloud_layers
from chimap.plot.layers import are_numbers
from chimap.results.cloud import Cloud
from chimap.survey.detect.naming import is_code
from chimap.translation import labelled, tr

_NAMES_AT_AN_END, _FEWEST_ON_A_LEVEL, _SHORT_QUESTION = 3, 5, 14
# A name must have this share of the contribution of the first at its end.
_LEAST_BESIDE_FIRST = 0.25


@dataclass(frozen=True, eq=False)
class Named:
    """A cloud, and what each of its points stands for. `minor` points are too unsure to set the frame."""

    cloud: Cloud
    points: list[Point]
    minor: Booleans | None = None

    def take(self, chosen: Booleans) -> Self:
        points = [point for point, is_chosen in zip(self.points, chosen, strict=True) if is_chosen]
        return replace(
            self, cloud=self.cloud.take(chosen), points=points, minor=None if self.minor is None else self.minor[chosen]
        )

    @cached_property
    def labels(self) -> pd.MultiIndex:
        """As `cloud_layers` takes them: a pole is a sign. Points that would share a label are numbered."""
        seen, pairs = Counter[tuple[str, str]](), []
        for point, is_number in zip(self.points, are_numbers(self.cloud), strict=True):
            subject, answer = point.subject, "+-"[point.is_low] if point.opposite and not is_number else point.answer
            seen[subject, answer] += 1
            pairs.append((subject + f" ({seen[subject, answer]})" * (seen[subject, answer] > 1), answer))
        return pd.MultiIndex.from_tuples(pairs)

    @property
    def inertia(self) -> Floats:
        """Of each point on the first plane."""
        return np.square(self.cloud.values[:, :2]).sum(axis=1) * (
            0.01 if self.cloud.masses is None else self.cloud.masses
        )

    def steps(self) -> dict[str, list[str]]:
        """The answers of each ordered question, from low to high."""
        found: dict[str, list[str]] = {}
        for point in sorted((point for point in self.points if point.step is not None), key=lambda p: p.step or 0):
            found.setdefault(point.subject, []).append(point.answer)
        return found

    def layers(
        self,
        name: str,
        kind: LayerKind = LayerKind.POINTS,
        joins: Mapping[str, Sequence[str]] | None = None,
        partials: Mapping[str, Floats] | None = None,
    ) -> list[Layer]:
        """Its points, then arrows for its numbers. `name` stands in the legend for points without a question."""
        labels = self.labels
        by_label = dict(zip(labels, self.points, strict=True))
        details = {label: point.detail for label, point in by_label.items()}
        cloud, colours = replace(self.cloud, labels=labels), "question" if kind is LayerKind.SUPPLEMENTARY else "auto"
        found = cloud_layers(name, cloud, kind, color_by=colours, join=joins or {}, partials=partials)
        return [
            replace(
                _worded(layer, [by_label[label] for label in layer.cloud.labels]), details=details, minor=self.minor
            )
            for layer in found
        ]


def _worded(layer: Layer, points: list[Point]) -> Layer:
    subjects, answers = {point.subject for point in points}, {point.answer for point in points}
    wording = [(point.subject, point.answer) for point in points]
    is_end_implied = len(answers) == 1 and not any(point.needs_end for point in points)
    if layer.kind is LayerKind.ARROWS or (layer.partials and all(point.opposite for point in points)):
        # One end that all share is named once, by `line_notes`.
        wording = [("", point.subject) for point in points] if is_end_implied else wording
        group = tr("Towards {answer}", answer=quote(points[0].answer)) if len(answers) == 1 else tr("Scores")
        return replace(layer, wording=wording, groups=layer.groups if layer.partials else [group] * len(points))
    if all(point.opposite for point in points):
        ends = [{point.answer for point in points if point.is_low is is_low} for is_low in (False, True)]
        names = [
            min(end) if len(end) == 1 else side for end, side in zip(ends, (tr("High end"), tr("Low end")), strict=True)
        ]
        # An end that all the points share is named once too.
        if is_end_implied and len(subjects) == len(points):
            wording = [("", point.subject) for point in points]
        return replace(layer, wording=wording, groups=[_capital(names[point.is_low]) for point in points])
    is_added = layer.kind is LayerKind.SUPPLEMENTARY
    if len(subjects) == 1 and not is_added:
        return replace(layer, wording=[("" if point.stands_alone else point.subject, point.answer) for point in points])
    # The legend gives a long question; a short one costs little room.
    given = zip(points, wording, layer.wording or wording, strict=True)
    short_ones = {name for name in subjects if is_added and len(name) <= _SHORT_QUESTION and not is_code(name)}
    wording = [
        full if point.is_bare or (point.subject in short_ones and len(point.answer) <= _SHORT_QUESTION) else short
        for point, full, short in given
    ]
    return replace(layer, wording=wording, in_ink=is_added or layer.in_ink)


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def line_notes(layers: Sequence[Layer], points: Sequence[Point]) -> list[str]:
    """What the lines and the arrows of a map mean."""
    scores, notes = [point for point in points if point.opposite], []
    ends = {point.answer for point in scores}
    end = quote(min(ends)) if len(ends) == 1 else tr("the end of its scale that its label names")
    if any(layer.kind is LayerKind.ARROWS for layer in layers):
        notes.append(tr("Each arrow points towards {end}.", end=end))
    if any(layer.partials for layer in layers):
        notes += [tr("A score lies towards {end}.", end=end)] if scores else []
        notes.append(
            tr("Each branch ends where one language alone would put the point: short ones mean that they agree.")
        )
    if any(point.is_low for point in scores):
        notes.append(
            tr("A line through the centre joins the two ends of one question; the centre is the average answer.")
        )
    elif scores and not any(layer.kind is LayerKind.ARROWS or layer.partials for layer in layers):
        notes.append(tr("Each item is shown at {end}; the centre is the average answer.", end=end))
    if any(layer.kind is LayerKind.SUPPLEMENTARY for layer in layers):
        notes.append(tr("Hollow points, in italics, are placed on the map without shaping it."))
    if any(len(path) > 2 for layer in layers for path in layer.paths):
        notes.append(tr("A bent line joins the answers to one question, in the order of its scale."))
    return notes


def axis_ends(clouds: Sequence[Named], axis: int) -> tuple[list[str], list[str]]:
    """The points that contribute most to the negative and to the positive end of an axis, as their labels call them."""
    if len(clouds) == 1 and (level := _level(clouds[0], axis)):
        return level
    sides: tuple[dict[tuple[str, str], float], ...] = {}, {}
    for named in clouds:
        cloud, is_one_question = named.cloud, len({point.subject for point in named.points}) == 1
        shares = np.nan_to_num(cloud.contributions[axis].to_numpy()) * (1 if named.minor is None else ~named.minor)
        for point, share, place, is_number in zip(
            named.points, shares, cloud.values[:, axis - 1], are_numbers(cloud), strict=True
        ):
            is_clear = is_one_question or (len(clouds) > 1 and not (point.is_bare or point.opposite))
            is_alone = point.detail.word or point.is_statement or (is_clear and point.stands_alone)
            sides[int(place > 0)]["" if is_alone else point.subject, point.answer] = share
            if is_number:
                sides[int(place <= 0)][point.subject, point.opposite] = share
    return _names(sides[0]), _names(sides[1])


def _level(named: Named, axis: int) -> tuple[list[str], list[str]] | None:
    """The ends of an axis that sets each item's high pole against its low one. To name a few would single them out."""
    count = sum(not point.is_low for point in named.points)
    if count < _FEWEST_ON_A_LEVEL or any(are_numbers(named.cloud)) or not all(p.opposite for p in named.points):
        return None
    sides, answers = np.sign(named.cloud.values[:, axis - 1]), [point.answer for point in named.points]
    poles = set(zip(sides, answers, strict=True))
    if not len(poles) == len(set(sides)) == len(set(answers)):  # one answer to a side, and one side to an answer
        return None
    shares = named.cloud.contributions[axis].groupby([point.subject for point in named.points]).sum()
    if shares.median() < _LEAST_BESIDE_FIRST * shares.max():  # the axis is one item's
        return None
    if len(poles) == 1 and len(lows := {point.opposite for point in named.points}) == 1:
        poles.add((-sides[0], lows.pop()))
    name = {side: [labelled(_capital(answer), tr("all {count} items", count=count))] for side, answer in poles}
    return name.get(-1, []), name.get(1, [])


def _names(shares: dict[tuple[str, str], float]) -> list[str]:
    leading = sorted(shares, key=lambda pair: -shares[pair])[:_NAMES_AT_AN_END]
    pairs = [pair for pair in leading if shares[pair] > _LEAST_BESIDE_FIRST * shares[leading[0]]]
    if len(pairs) > 1 and len({answer for _, answer in pairs}) == 1:
        (first, answer), *others = pairs
        return [labelled(_capital(answer), first), *(subject for subject, _ in others)]
    return [
        " ".join(pair) if pair[0].endswith("?") else labelled(*pair) if all(pair) else "".join(pair) for pair in pairs
    ]
