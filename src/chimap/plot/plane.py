"""A Map seen on one pair of axes: which points are drawn, where, and in what order they deserve a label."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Booleans, Floats, Integers, ratio
from chimap.errors import ChimapError
from chimap.plot.description import Description, Layer, LayerKind, Measure
from chimap.plot.ellipses import Ellipses
from chimap.plot.layers import legend_name
from chimap.plot.style import GREY, INK, MUTED, OTHERS, Look, Shape, nth_look
from chimap.results.cloud import Cloud
from chimap.translation import tr

_ARROW_REACH, _OUTLIER_RANK, _MINOR_WEIGHT = 0.85, 10, 0.25
# Those that stay distinct when hollow.
_INK_SHAPES = (Shape.SQUARE, Shape.TRIANGLE_UP, Shape.CIRCLE, Shape.DIAMOND, Shape.TRIANGLE_DOWN, Shape.STAR)
_GREY_SHAPES = [shape for shape in Shape if shape is not Shape.ARROW]
_SHADES = ("#000000", "#787878")


@dataclass
class Shown:
    """The points of a layer that are drawn, the most important first: those that are stressed, if any."""

    layer: Layer
    rows: Integers
    xy: Floats
    groups: list[str]
    n_stressed: int = 0
    ellipses: list[Ellipses] = field(default_factory=list)

    @property
    def major(self) -> Booleans:
        """Which of them set the frame."""
        return np.ones(len(self.rows), bool) if self.layer.minor is None else ~self.layer.minor[self.rows]

    def within(self, low: Floats, high: Floats) -> Booleans:
        """Which of them lie in a box."""
        return np.all((self.xy >= low) & (self.xy <= high), axis=1)


@dataclass
class Plane:
    """Everything about a map that depends on its axes but not on its size."""

    columns: list[int]
    layers: list[Shown]
    looks: dict[str, Look]
    notes: list[str]
    greyscale: bool = False

    def flat(self, values: Floats) -> Floats:
        """Points by all axes, as (x, y)."""
        return _flat(values, self.columns)

    def moved(self, shown: Shown, point: int, xy: Floats) -> Floats:
        """Carry a shape given in principal coordinates along with the scaling of the point that it surrounds."""
        principal = self.flat(shown.layer.cloud.values[shown.rows[[point]]])[0]
        return xy * ratio(np.abs(shown.xy[point]), np.abs(principal), 1.0)


def project(description: Description) -> Plane:
    """Select and place the points of a map on its axes."""
    columns = [axis - 1 for axis in description.shown_axes]
    layers = list(description.layers)
    notes = list(description.notes)
    ellipses = []
    for number, group in enumerate(description.ellipses):
        if group.axes is not None and not set(description.shown_axes) <= set(group.axes):
            continue
        if group.layer is None:
            centres = Cloud(group.labels, group.centres, np.ones(group.centres.shape[1]))
            layers.append(Layer(f"centres {number}", centres, groups=[str(label) for label in group.labels]))
        ellipses.append(replace(group, layer=group.layer or layers[-1].name))

    shown = [_select(layer, columns, description, notes) for layer in layers]
    if not any(len(layer.rows) for layer in shown):
        raise ChimapError(f"No point is left to draw with threshold={description.threshold:g}. Lower it.")
    for layer in shown:
        layer.ellipses = [group for group in ellipses if group.layer == layer.layer.name]
        notes += [group.note for group in layer.ellipses if group.note]
    if not description.circle and _stretch_arrows(shown):
        notes.append(tr("Arrows show directions; their lengths compare only with each other."))
    looks = _looks(layers)
    looks |= {
        name: replace(looks[name], colour=colour) for name, colour in description.colours.items() if name in looks
    }
    drawn = [layer for layer in shown if len(layer.rows)]
    looks = _in_greys(looks) if description.greyscale else looks
    return Plane(columns, drawn, looks, list(dict.fromkeys(notes)), description.greyscale)


def _flat(values: Floats, columns: list[int]) -> Floats:
    xy = np.zeros((len(values), 2))
    xy[:, : len(columns)] = values[:, columns]
    return xy


def plane_share(cloud: Cloud, columns: list[int], measure: Measure) -> Floats | None:
    """Each point's contribution to a plane, or its cos2 on it; None for points that have no such measure."""
    if measure is Measure.COS2:
        known = cloud.squared_distances is not None or "cos2" in cloud.given
        return cloud.cos2.to_numpy()[:, columns].sum(axis=1) if known else None
    if cloud.masses is None and "contributions" not in cloud.given:
        return None
    inertias = cloud.eigenvalues[columns]
    return cloud.contributions.to_numpy()[:, columns] @ inertias / inertias.sum()


def _select(layer: Layer, columns: list[int], description: Description, notes: list[str]) -> Shown:
    xy = _flat(layer.cloud.values if layer.positions is None else layer.positions, columns)
    rows: Integers = np.flatnonzero(np.isfinite(xy).all(axis=1))
    total, most, stressed = len(rows), description.n_points, _stressed(layer, description.stressed)
    if layer.kind is LayerKind.CROWD:
        if total > most:
            rows = np.sort(np.random.default_rng(0).choice(rows, most, replace=False))
            notes.append(
                tr("The dots are a random sample of {most:,} of the {total:,} respondents.", most=most, total=total)
            )
    else:
        share = plane_share(layer.cloud, columns, description.select)
        if share is not None and description.threshold:
            rows = rows[share[rows] >= description.threshold]
        if share is None and "v_test" in layer.cloud.given and layer.kind is not LayerKind.ARROWS:
            share = (layer.cloud.given["v_test"][:, columns] ** 2).sum(axis=1)
        importance = (xy**2).sum(axis=1) if share is None else np.nan_to_num(share)
        minor = np.zeros(len(xy), bool) if layer.minor is None else layer.minor
        importance = importance * np.where(minor, _MINOR_WEIGHT, 1)
        rows = rows[np.argsort(-importance[rows], kind="stable")][:most]
        rows = _with_outliers_early(rows, np.where(minor[:, None], 0, xy))
        rows = rows[np.argsort(~stressed[rows], kind="stable")]
        if len(rows) < total:
            noun = tr("points") if layer.name in ("rows", "columns") else legend_name(layer.name).lower()
            notes.append(
                tr(
                    "The {count:,} of {total:,} {noun} that matter most on these axes are drawn.",
                    count=len(rows),
                    total=total,
                    noun=noun,
                )
            )
    groups = (
        [legend_name(layer.name)] * len(rows) if layer.groups is None else [layer.groups[row] for row in rows.tolist()]
    )
    return Shown(layer, rows, xy[rows], groups, int(stressed[rows].sum()))


def _stressed(layer: Layer, keys: Collection[tuple[str, ...]]) -> Booleans:
    if not (keys and layer.details):
        return np.zeros(len(layer.cloud), bool)
    return np.array([label in layer.details and layer.details[label].key in keys for label in layer.cloud.labels], bool)


def _with_outliers_early(rows: Integers, xy: Floats) -> Integers:
    """The eye goes to the outermost points, so they get a label even if they weigh little."""
    ranks = np.arange(len(rows), dtype=float)
    if len(rows):
        outermost = np.unique([*xy[rows].argmin(axis=0), *xy[rows].argmax(axis=0)])
        ranks[outermost] = np.minimum(ranks[outermost], _OUTLIER_RANK - 0.5)
    return rows[np.argsort(ranks, kind="stable")]


def _stretch_arrows(layers: list[Shown]) -> bool:
    """Bring the longest arrow out among the outer points."""
    arrows = [layer for layer in layers if layer.layer.kind is LayerKind.ARROWS and len(layer.rows)]
    points = [
        layer.xy[layer.major] for layer in layers if layer.layer.kind is not LayerKind.ARROWS and layer.major.any()
    ]
    if not arrows or not points:
        return False
    longest = max(np.hypot(*layer.xy.T).max() for layer in arrows)
    reach = max(np.quantile(np.hypot(*xy.T), 0.95) for xy in points)
    if longest > 0 and reach > 0:
        for layer in arrows:
            layer.xy = layer.xy * (_ARROW_REACH * reach / longest)
    return True


def _looks(layers: list[Layer]) -> dict[str, Look]:
    """A look for every group, drawn or not, so that colours stay the same on all axes."""
    looks: dict[str, Look] = {}
    coloured = 0
    for layer in layers:
        names = [legend_name(layer.name)] if layer.groups is None else pd.unique(np.asarray(layer.groups, object))
        if layer.kind is LayerKind.CROWD and len(names) > 1:
            ordered = [name for other in layers if other.name.startswith("centres ") for name in other.groups or []]
            names = [*ordered, *names]
        for name in [*names, *layer.partials]:
            if name in looks:
                continue
            hollow = layer.kind is LayerKind.SUPPLEMENTARY
            if layer.faint or (layer.kind is LayerKind.CROWD and name in (tr("Respondents"), tr("No group"))):
                looks[name] = Look(GREY)
            elif layer.in_ink:
                looks[name] = Look(INK, _INK_SHAPES[list(names).index(name) % len(_INK_SHAPES)], hollow)
            elif name == tr(OTHERS):
                looks[name] = Look(MUTED, hollow=hollow)
            elif len(names) == 1 and name not in layer.partials and _is_backdrop(layer, layers):
                looks[name] = Look(INK, Shape.SQUARE if hollow else Shape.CIRCLE, hollow)
            else:
                looks[name] = nth_look(coloured, hollow)
                coloured += 1
    return dict(sorted(looks.items(), key=lambda item: item[0] == tr(OTHERS)))


def _in_greys(looks: dict[str, Look]) -> dict[str, Look]:
    """Neighbours in the legend differ in both shade and shape, and no two groups share both."""
    turns = {False: count(), True: count()}
    greys = {}
    for name, look in looks.items():
        if look.colour == GREY:
            greys[name] = look
        else:
            turn, shapes = next(turns[look.hollow]), _INK_SHAPES if look.hollow else _GREY_SHAPES
            shade = _SHADES[(turn // len(shapes) if look.hollow else turn) % len(_SHADES)]
            greys[name] = Look(shade, shapes[turn % len(shapes)], look.hollow)
    return greys


def _is_backdrop(layer: Layer, layers: list[Layer]) -> bool:
    """Black goes to the centres of stars, and to the first arrows or supplementary points beside others."""
    first = next(other for other in layers if other.kind == layer.kind)
    return bool(layer.partials) or (
        layer is first and layer is not layers[0] and layer.kind in (LayerKind.ARROWS, LayerKind.SUPPLEMENTARY)
    )
