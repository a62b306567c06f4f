"""Which groups of respondents a map shows, and how far out."""

from collections.abc import Collection

import numpy as np

from chimap.analysis.standing import LEAST_TIE
from chimap.narrative.evidence import Evidence
from chimap.narrative.map_layers import Named
from chimap.plot.layers import are_numbers
from chimap.results.cloud import Cloud
from chimap.variables import Key

_MOST_GROUPS, _MOST_IF_CROWDED, _CROWDED_LETTERS = 10, 4, 500
_MOST_PLANNED, _MOST_OF_A_QUESTION = 2, 7
# Shares of the respondents: the least for any group, and for one that is shown only beside the others of its question.
_LEAST_SHARE, _LEAST_IF_UNCLEAR = 0.02, 0.08
# A further question must go with the map this closely, beside the first.
_OF_THE_FIRST = 0.4
_MOST_MAGNIFIED, _OF_THE_REACH = 3, 0.7


def groups_shown(evidence: Evidence, groups: Named, n_letters: int, cited: Collection[Key]) -> Named:
    """The groups asked for; and those of the questions that go most with the map, each with its large groups.

    `n_letters` are those of the map's other labels.
    """
    keys, ties = [Key(*point.detail.key) for point in groups.points], evidence.ties(groups.cloud)
    shares = np.array([point.people for point in groups.points]) / (evidence.analysis.effective_size or 1)
    ties *= (shares >= _LEAST_SHARE) | are_numbers(groups.cloud)
    compared = {key[:2] for key in evidence.analysis.by}
    chosen = np.array([key[:2] in compared for key in keys], bool)
    most = _MOST_GROUPS if n_letters < _CROWDED_LETTERS else _MOST_IF_CROWDED

    questions = [np.array([key[:2] == part for key in keys]) for part in dict.fromkeys(key[:2] for key in keys)]
    # The share of the plane's variance that lies between a question's groups, as a correlation.
    strengths = [np.sqrt(ties[its] ** 2 @ (1 - shares[its].clip(0, 1))) for its in questions]
    for place in np.argsort(strengths)[::-1][: _MOST_PLANNED if evidence.analysis.optional else None]:
        its = questions[place] & ~chosen
        if ties[its].max(initial=0) >= LEAST_TIE and strengths[place] >= _OF_THE_FIRST * max(strengths):
            wanted = np.flatnonzero(its & ((ties > 0) | (shares >= _LEAST_IF_UNCLEAR)))
            wanted = wanted[np.argsort(-(ties + shares)[wanted])][: min(_MOST_OF_A_QUESTION, most)]
            # A further question comes whole or not at all, lest its other groups seem to lie at the centre.
            chosen[wanted] = not chosen.any() or 1 < len(wanted) <= most - chosen.sum()
    return groups.take(chosen | (np.array([key in cited for key in keys], bool) & (ties >= LEAST_TIE)))


def magnification(evidence: Evidence, groups: Cloud, anchor: Cloud) -> int:
    """How many times further out to draw groups that nobody asked to compare. Being averages, they crowd the centre."""
    analysis, axes = evidence.analysis, [axis - 1 for axis in evidence.read_axes]
    if not (analysis.optional and axes) or analysis.by or evidence.is_table or are_numbers(groups).any():
        return 1
    theirs, ours = (np.nanmax(np.abs(cloud.values[:, axes]), axis=0) for cloud in (groups, anchor))
    on_plane = [axis + 1 in evidence.plane for axis in axes]
    most = min(_OF_THE_REACH * ours[on_plane].max() / theirs[on_plane].max(), ours.max() / theirs.max())
    return int(np.clip(most, 1, _MOST_MAGNIFIED))
