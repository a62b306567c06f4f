"""Which words, arrows and groups have room on a map."""

from collections.abc import Collection, Sequence

import numpy as np

from chimap.algebra.arrays import Booleans
from chimap.narrative.evidence import Evidence
from chimap.narrative.map_groups import groups_shown
from chimap.narrative.map_layers import Named
from chimap.narrative.map_points import Point, Points
from chimap.plot.layers import are_numbers
from chimap.tabulation import SMALL_BASE
from chimap.text.finder import Finder
from chimap.themes.empty import are_empty
from chimap.variables import Key

ACTIVE = ("words", "points", "rows", "columns")
_MOST_USED, _MOST_ANSWERS = 3, 5
_MOST_ARROWS, _FEW_ARROWS, _SHORTEST_ARROW = 5, 4, 0.5
# A group or a word needs this many people for a steady place. Yet the most used words always set the frame.
_SMALLEST_GROUP, _RAREST_WORD, _FEWEST_FRAMING = SMALL_BASE, 10, 20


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
            answers = _sizeable(Named(centroids, points.of(centroids)))
            clouds["category_centroids"] = (
                _furthest(evidence, answers, cited) if evidence.analysis.optional else answers
            )
        clouds["noise"] = words.take(noisy)
    if (cloud := every.get("supplementary")) is not None:
        added = Named(cloud, points.of(cloud))
        labels = {text for named in clouds.values() for point in named.points for text in (point.subject, point.answer)}
        letters = sum(map(len, labels))
        clouds["supplementary"] = (
            added if evidence.is_table else groups_shown(evidence, _sizeable(added), letters, cited)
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
    most = _FEW_ARROWS if evidence.analysis.optional else _MOST_ARROWS
    if len(scores.points) <= most + (not evidence.analysis.optional):
        return scores
    lengths = np.square(scores.cloud.given["correlations"][:, _columns(evidence)]).sum(axis=1)
    parts = {key[:2] for key in cited}
    is_cited = np.array([point.detail.key[:2] in parts for point in scores.points])
    # The long name of a short arrow would bury the centre.
    shortest = max(np.sort(lengths)[-most:][0], _SHORTEST_ARROW**2 * lengths.max())
    return scores.take(lengths >= np.where(is_cited, shortest / 2, shortest))


def _furthest(evidence: Evidence, answers: Named, cited: Collection[Key]) -> Named:
    """Of many closed answers among words, those that hold most of the plane. The others would bury its centre."""
    people = np.array([point.people for point in answers.points])
    held = people * np.square(answers.cloud.values[:, _columns(evidence)]).sum(axis=1)
    is_cited = np.array([point.detail.key in cited for point in answers.points], bool)
    return answers.take(is_cited | (held >= np.sort(held)[-_MOST_ANSWERS:].min(initial=np.inf)))


def _columns(evidence: Evidence) -> list[int]:
    return [axis - 1 for axis in evidence.plane if axis <= evidence.n_axes]


def _sizeable(named: Named) -> Named:
    return named.take(
        np.array([bool(point.opposite) or point.people >= _SMALLEST_GROUP for point in named.points], bool)
    )
