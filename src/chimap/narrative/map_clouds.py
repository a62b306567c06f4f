"""Which words, arrows and groups have room on a map."""

from collections.abc import Collection, Sequence

import numpy as np

from chimap.algebra.arrays import Booleans
from chimap.narrative.evidence import Evidence
from chimap.narrative.map_layers import Named
from chimap.narrative.map_points import Point, Points
from chimap.plot.layers import are_numbers
from chimap.results.cloud import Cloud
from chimap.tabulation import SMALL_BASE
from chimap.text.finder import Finder
from chimap.themes.empty import are_empty
from chimap.variables import Key

ACTIVE = ("words", "points", "rows", "columns")
_MOST_GROUPS, _CLEAR_V_TEST, _LEAST_SHARE, _MOST_USED = 6, 3.0, 0.02, 3
_MOST_ARROWS, _FEW_ARROWS, _SHORTEST_ARROW = 5, 4, 0.5
# A group or a word needs this many people for a steady place. Yet the most used words always set the frame.
_SMALLEST_GROUP, _RAREST_WORD, _FEWEST_FRAMING = SMALL_BASE, 10, 20
# As a fraction of the width of the map.
_LEAST_OFF_CENTRE = 0.1


def shown_clouds(evidence: Evidence, cited: Collection[Key] = ()) -> dict[str, Named]:
    """The clouds of the main map, under the names that the bootstrap gives them."""
    every, points = evidence.analysis.clouds, Points(evidence)
    clouds = {name: Named(c, points.of(c)) for name, c in every.items() if name in ACTIVE and name != "words"}
    if "words" in every:
        found = points.words(every["words"])
        words = Named(every["words"], found, _are_minor(found, cited))
        # Balancing gives a sample that is noise as much room as the others, so its words must not look like findings.
        noisy = np.array([not evidence.is_chance and p.detail.key[1] in evidence.noisy_samples for p in found])
        scores = every["variables"].take(are_numbers(every["variables"]))
        clouds = {"words": words.take(~noisy), "variables": _longest(evidence, Named(scores, points.of(scores)), cited)}
        if (centroids := every.get("category_centroids")) is not None:
            clouds["category_centroids"] = _sizeable(Named(centroids, points.of(centroids)))
        clouds["noise"] = words.take(noisy)
    if (cloud := every.get("supplementary")) is not None:
        added = Named(cloud, points.of(cloud))
        anchor = next(named.cloud for named in clouds.values() if named.points)
        clouds["supplementary"] = (
            added if evidence.is_table else _groups_shown(evidence, _sizeable(added), anchor, cited)
        )
    return {name: named for name, named in clouds.items() if named.points}


def _are_minor(words: Sequence[Point], cited: Collection[Key]) -> Booleans:
    """The words that few used; and those, such as "make" and "thing", that say nothing unless very many did."""
    keys, people = [Key(*word.detail.key) for word in words], np.array([word.people for word in words])
    empty: set[Key] = set()
    for language in {key.item for key in keys}:
        found = are_empty(Finder([key.option for key in keys if key.item == language], language), language)
        empty.update(key for key in keys if key.item == language and found.get(key.option) and key not in cited)
    most_used = np.sort(people)[::-1]
    is_filler = np.array([key in empty for key in keys]) & (people < most_used[:_MOST_USED].min())
    return is_filler | (people < min(_RAREST_WORD, most_used[:_FEWEST_FRAMING].min()))


def _longest(evidence: Evidence, scores: Named, cited: Collection[Key]) -> Named:
    """Of many arrows only the longest, since their labels hide the words. The correlation circle has them all."""
    if len(scores.points) <= (_FEW_ARROWS if evidence.analysis.optional else _MOST_ARROWS + 1):
        return scores
    lengths = np.square(
        scores.cloud.given["correlations"][:, [axis - 1 for axis in evidence.plane if axis <= evidence.n_axes]]
    ).sum(axis=1)
    parts = {key[:2] for key in cited}
    is_cited = np.array([point.detail.key[:2] in parts for point in scores.points])
    # The long name of a short arrow would bury the centre.
    shortest = max(np.sort(lengths)[-_MOST_ARROWS:][0], _SHORTEST_ARROW**2 * lengths.max())
    return scores.take(lengths >= np.where(is_cited, shortest / 2, shortest))


def _sizeable(named: Named) -> Named:
    return named.take(
        np.array([bool(point.opposite) or point.people >= _SMALLEST_GROUP for point in named.points], bool)
    )


def _groups_shown(evidence: Evidence, groups: Named, anchor: Cloud, cited: Collection[Key]) -> Named:
    """The groups asked for; and of the others, those that lie clearly off centre, where they hide no answer."""
    cloud, axes = groups.cloud, [axis - 1 for axis in evidence.plane if axis in evidence.read_axes]
    v_tests = cloud.given.get("v_test", np.zeros(cloud.values.shape))
    if "correlations" in cloud.given:
        v_tests = np.where(np.isnan(v_tests), cloud.given["correlations"] * len(evidence.weights) ** 0.5, v_tests)
    strength = np.abs(np.nan_to_num(v_tests[:, axes])).max(axis=1, initial=0)
    off_centre = np.abs(cloud.values[:, axes]).max(axis=1, initial=0) > _LEAST_OFF_CENTRE * span_of(anchor, axes)
    is_sizeable = np.array([point.people for point in groups.points]) >= _LEAST_SHARE * len(evidence.weights)
    is_clear = (strength > _CLEAR_V_TEST) & is_sizeable
    strength *= (off_centre & is_sizeable) | are_numbers(cloud)
    most = _MOST_GROUPS if len(anchor) < 30 else _MOST_GROUPS // 2
    compared = {key[:2] for key in evidence.analysis.by}
    chosen = np.array([point.detail.key[:2] in compared for point in groups.points], bool)
    chosen |= off_centre & np.array([point.detail.key in cited for point in groups.points], bool)
    chosen[[point for point in np.argsort(-strength * ~chosen)[:most] if strength[point] > _CLEAR_V_TEST]] = True
    return groups.take(_with_contrasts(groups, chosen, is_clear, axes))


def _with_contrasts(groups: Named, chosen: Booleans, is_clear: Booleans, axes: list[int]) -> Booleans:
    """A question that has a group on the map also shows its largest, and a lone group the one most opposed to it."""
    subjects, places = np.array([point.subject for point in groups.points]), groups.cloud.values[:, axes]
    found, people = chosen.copy(), np.array([point.people for point in groups.points])
    for point in np.flatnonzero(chosen):
        siblings = subjects == subjects[point]
        opposed = np.where(siblings & is_clear, np.nan_to_num(places @ places[point]), 0)
        found[opposed.argmin()] |= (siblings & chosen).sum() == 1 and opposed.min() < 0
        largest = (people * siblings).argmax()
        found[largest] |= is_clear[largest]
    return found


def span_of(cloud: Cloud, columns: list[int] | slice) -> float:
    return float(np.ptp(np.nan_to_num(cloud.values[:, columns]), axis=0).max(initial=0))
