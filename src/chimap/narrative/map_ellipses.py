"""Which of a map's points get an ellipse."""

import numpy as np

from chimap.narrative.evidence import Evidence
from chimap.narrative.map_layers import Named
from chimap.plot import Ellipses, Layer, LayerKind
from chimap.plot.layers import are_numbers
from chimap.results.cloud import Cloud
from chimap.translation import mark, tr

_MOST_ELLIPSES = 14
# As a fraction of the width of the map.
_WIDEST_ELLIPSE = 0.2
_ELLIPSES = mark("An ellipse shows how far a main point might move in another sample (95% confidence).")


def ellipses_of(evidence: Evidence, name: str, named: Named, layer: Layer, anchor: Cloud) -> list[Ellipses]:
    """Around the points of a cloud that matter most, and only on axes that beat chance."""
    bootstrap = evidence.analysis.bootstrap
    if bootstrap is None or evidence.n_passing < 2 or name not in bootstrap.covariances:
        return []
    if layer.kind is LayerKind.ARROWS or layer.paths or (evidence.analysis.text and name != "words"):
        return []
    if name == "supplementary" and evidence.analysis.optional and not evidence.analysis.by:
        return []  # they would veil the centre, for groups that nobody asked to compare
    if evidence.stacked and name == "columns" and len(named.points) > _MOST_ELLIPSES:
        return []  # they would bury the brands
    every = bootstrap.ellipses(name, test=evidence.analysis.test)
    rows, scales = every.labels.get_indexer(named.cloud.labels), np.broadcast_to(every.scale, len(every.labels))
    radii = scales * np.sqrt(every.covariances[:, [0, 1], [0, 1]].max(axis=1))
    span = np.ptp(np.nan_to_num(anchor.values[:, :2]), axis=0).max(initial=0)
    # A few vast ellipses would hide the map, and a heap of them says nothing.
    small = (rows >= 0) & (radii[rows] < _WIDEST_ELLIPSE * span / (1 + (name in ("supplementary", "words"))))
    small &= ~are_numbers(named.cloud)
    may_overlap = bool(evidence.analysis.by) if name == "supplementary" else len(rows) <= _MOST_ELLIPSES
    kept: list[int] = []
    for point in np.argsort(-named.inertia)[: 2 * _MOST_ELLIPSES]:
        gaps = np.hypot(*(named.cloud.values[kept, :2] - named.cloud.values[point, :2]).T)
        is_clear = may_overlap or (gaps > radii[rows[kept]] + radii[rows[point]] / 2).all()
        if small[point] and len(kept) < _MOST_ELLIPSES // (1 + (name == "words")) and is_clear:
            kept.append(int(point))
    if evidence.analysis.optional and evidence.analysis.has_banner and len(kept) < len(rows):
        return []  # among a few answers, those without one would look the surest
    rows = rows[kept]
    shapes = every.centres[rows], every.covariances[rows], scales[rows]
    return [Ellipses(named.labels[kept], *shapes, layer.name, tr(_ELLIPSES), every.axes)] if kept else []
