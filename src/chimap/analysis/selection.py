"""Which of the analyses that chimap chose by itself are worth a client's time, now that their results are known."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Floats
from chimap.analysis.model import Analysis, MapKind, Shortfall
from chimap.analysis.outcomes import main_choice
from chimap.analysis.standing import FEWEST_ITEMS, LEAST_TIE, ONE_BOX, SCORED, Standing
from chimap.lexicon import fold
from chimap.lexicon.shortening import share_of_small, unnumbered
from chimap.methods.artefacts import MOST_OF_AN_AXIS, Cause
from chimap.results.cloud import Cloud
from chimap.tabulation import LEVEL
from chimap.variables import Kind

_FEWEST_PEOPLE, _FEWEST_CHOOSING = 50, 100
_FORCED_EIGENVALUE, _OF_A_CIRCUMSTANCE, _SAME_AXIS = 0.75, 0.25, 0.6
# Distinct answers for each point, at most, and how far they may then gather: less, where all questions share them.
_GATHERED = ((0.3, 0.35), (0.6, 0.75))
# The most that a common level may hold; and the least for the next axis, beside an average one.
_ALL_LEVEL, _BEYOND_LEVEL = 0.7, 0.75
_MOST_WORDS_ON_A_LINE, _STRAY_STOP_WORDS, _MOSTLY_SCALES = 24, 0.1, 0.7
# A rare box has this share of an average one's ticks.
_RARE_BOX, _FEWEST_COMMON, _TWO_BOXES, _THREE_BOXES, _SHORT_LIST, _ALL_RARE = 0.4, 6, 0.7, 0.85, 10, 0.8
# So many of a map's points, within such a share of its width around one of them, are a knot.
_MOST_POINTS, _KNOT_OF_ITEMS, _KNOT_OF_BOXES, _FEWEST_KNOTTED = 0.6, 0.21, 0.18, 5
# The least that two axes past a common level may hold; and the least first eigenvalues, by groups and of words.
_BEYOND_ALL_LEVEL, _LEAST_BY_GROUPS, _LEAST_OF_WORDS = 0.15, 0.01, 0.08
_LEAST_SECOND, _ALL_ON_A_LINE = 0.03, 0.88
# With fewer items, and no group that goes with them, those two axes must hold more.
_ENOUGH_WITHOUT_GROUPS, _IF_BARE = 9, 0.25
_ARTEFACTS = {
    Cause.TICKS: Shortfall.TICKS,
    Cause.FILTER: Shortfall.FILTER,
    Cause.BLANKS: Shortfall.BLANKS,
    Cause.RARE: Shortfall.RARE,
}


def shortfalls(analyses: Mapping[int, Analysis]) -> dict[int, Shortfall]:
    """What each optional analysis lacks, if anything, under its place in the study."""
    standings = {place: Standing(analysis) for place, analysis in analyses.items() if analysis.optional}
    judged = {place: _judged(standing) for place, standing in standings.items()}
    if not judged:
        return {}
    from scipy.stats import false_discovery_control

    # Every analysis that was tried counts, so that showing the best of many passes no chance off as a finding.
    rates = false_discovery_control([1.0 if isinstance(each, Shortfall) else each for each in judged.values()])
    found = {}
    for (place, judgement), rate in zip(judged.items(), rates, strict=True):
        if isinstance(judgement, Shortfall):
            found[place] = judgement
        elif round(rate, 12) > LEVEL:
            found[place] = Shortfall.UNSURE
        elif dullness := _dullness(standings[place]):
            found[place] = dullness
    # One axis makes a poor map, which is worth showing only for want of a better.
    sound = [place for place in judged if place not in found]
    lines = [place for place in sound if _is_line(standings[place])]
    found |= dict.fromkeys(lines if len(lines) < len(sound) else (), Shortfall.LINE)
    for place in (place for place in sound if place not in found):
        earlier = (analysis for other, analysis in analyses.items() if other < place and other not in found)
        if any(_repeats(analyses[place], other) for other in earlier):
            found[place] = Shortfall.REPEAT
    return {place: found[place] for place in sorted(found) if not analyses[place].is_kept}


def _dullness(standing: Standing) -> Shortfall | None:
    """Why a pattern that is surely there would still make a picture from which nothing can be read."""
    analysis, axes = standing.analysis, [axis - 1 for axis in standing.plane]
    if analysis.has_banner:
        is_weak = analysis.model.eigenvalues_[0] < _LEAST_BY_GROUPS
        is_line = _is_line(standing) or np.asarray(analysis.model.explained_inertia_)[0] > _ALL_ON_A_LINE
        return Shortfall.LINE if is_line else Shortfall.WEAK if is_weak else None
    # Balancing several languages takes this meaning from the eigenvalue.
    if analysis.text and len(analysis.text.words) == 1 and analysis.model.eigenvalues_[0] < _LEAST_OF_WORDS:
        return Shortfall.WEAK
    if analysis.kind not in (*SCORED, MapKind.RANKING, MapKind.TICKS) or len(standing.sound_axes) < 2:
        return None
    if standing.skipped:
        is_bare = len(analysis.active) < _ENOUGH_WITHOUT_GROUPS and not _has_groups(standing)
        if np.asarray(analysis.model.explained_inertia_)[axes].sum() < (_IF_BARE if is_bare else _BEYOND_ALL_LEVEL):
            return Shortfall.LEVEL
    if analysis.kind is MapKind.NUMBERS:  # they are arrows within a circle, so none lies far out
        return None
    reach = _KNOT_OF_BOXES if analysis.kind is MapKind.TICKS else _KNOT_OF_ITEMS
    return Shortfall.KNOT if _is_knot(standing.item_places[:, axes], reach) else None


def _has_groups(standing: Standing) -> bool:
    """Whether the map can say who answers how."""
    groups = standing.analysis.supplementary_cloud
    return groups is not None and bool(standing.ties(groups).max() >= LEAST_TIE)


def _is_knot(places: Floats, reach: float) -> bool:
    """Whether most points lie together and the others are strewn about. Two camps are a finding."""
    width = np.ptp(np.vstack([places, [0, 0]]), axis=0).max()
    are_near = np.linalg.norm(places[:, None] - places, axis=2) < reach * width
    knot = are_near[are_near.sum(axis=1).argmax()]
    is_camp = (~knot).sum() > 1 and are_near[~knot][:, ~knot].all(axis=1).any()
    return len(places) >= _FEWEST_KNOTTED and bool(knot.mean() >= _MOST_POINTS and not is_camp)


def _is_line(standing: Standing) -> bool:
    analysis = standing.analysis
    if analysis.test is None:
        return False
    if len(standing.sound_axes) > 1:
        shares = getattr(analysis.model, "adjusted_inertia_", [1, 1])  # of an MCA
        return bool(np.append(shares, 0)[1] < _LEAST_SECOND)
    if analysis.text:
        return len(analysis.clouds["words"]) > _MOST_WORDS_ON_A_LINE
    is_closed = analysis.kind is MapKind.CLOSED and len(analysis.active) > FEWEST_ITEMS
    return is_closed or analysis.has_banner or analysis.kind in (*SCORED, MapKind.RANKING, MapKind.TICKS)


def _judged(standing: Standing) -> Shortfall | float:
    """What an analysis lacks; or else the p-value of the first axis that tells something, which is 0 without a test."""
    analysis = standing.analysis
    # A panel of a dozen tasters gives many evaluations, and its test allows for their being a dozen.
    fewest = _FEWEST_CHOOSING if analysis.kind in (MapKind.CLOSED, MapKind.TICKS) else _FEWEST_PEOPLE
    if (analysis.effective_size or fewest) < fewest and analysis.kind is not MapKind.GRID:
        return Shortfall.FEW
    if not standing.read_axes:
        return Shortfall.CHANCE
    artefact = next((_ARTEFACTS[flaw.kind] for flaw in standing.flaws(1) if flaw.kind in _ARTEFACTS), None)
    if not standing.sound_axes or (artefact and analysis.kind is MapKind.CLOSED):
        return artefact or Shortfall.CHANCE
    plane = [axis for axis in standing.sound_axes if axis <= standing.sound_axes[0] + 1]
    if any(flaw.kind is Cause.METADATA and flaw.strength > MOST_OF_AN_AXIS for flaw in standing.flaws(plane[0])):
        return Shortfall.FIELDWORK
    if analysis.kind in SCORED and len(analysis.active) < FEWEST_ITEMS:
        return Shortfall.SMALL
    if _is_forced(analysis):
        return Shortfall.FORCED
    if analysis.kind is MapKind.CLOSED and _gathers(analysis, plane):
        return Shortfall.STYLE
    if analysis.kind is MapKind.CLOSED and _is_one_scale(analysis):
        return Shortfall.LEVEL
    # Stop words are left out, so those that are on a map are of a language that nothing stated.
    if analysis.text and len(analysis.text.words) == 1 and share_of_small(_words(analysis)) > _STRAY_STOP_WORDS:
        return Shortfall.LANGUAGE
    if analysis.kind is MapKind.TICKS and (few_boxes := _of_few_boxes(analysis.anchor, plane)):
        return few_boxes
    # The axes of a list are of much the same size, so what follows one box alone is no better.
    lacks = {axis: standing.lack(axis) for axis in plane[: 1 if analysis.kind is MapKind.TICKS else 2]}
    if lacks.get(1) is Shortfall.LEVEL and _is_all_level(analysis):
        return Shortfall.LEVEL
    is_short = analysis.kind is MapKind.CLOSED and len(analysis.active) < FEWEST_ITEMS
    for axis, lack in lacks.items():
        if lack is None and len(standing.sound_axes) == 1 and analysis.test and is_short:
            return Shortfall.LINE
        if lack is None:
            return float(analysis.test.axes["p_value"].iloc[axis - 1]) if analysis.test else standing.p_value or 0.0
    return next(filter(None, lacks.values()))


def _words(analysis: Analysis) -> list[str]:
    return list(map(str, analysis.clouds["words"].labels.get_level_values(-1)))


def _is_one_scale(analysis: Analysis) -> bool:
    """Whether closed questions are mostly scales, whose steps line up along one axis."""
    scales = np.mean([question.kind is Kind.SCALE for question in analysis.questions])
    shares = getattr(analysis.model, "adjusted_inertia_", [0])  # of an MCA
    return bool(scales > _MOSTLY_SCALES and np.asarray(shares)[0] > _ALL_LEVEL)


def _is_all_level(analysis: Analysis) -> bool:
    (first, second), count = np.append(analysis.model.explained_inertia_, 1)[:2], len(analysis.active)
    return bool(first > _ALL_LEVEL or second * count < _BEYOND_LEVEL or count <= FEWEST_ITEMS)


def _of_few_boxes(boxes: Cloud, axes: Sequence[int]) -> Shortfall | None:
    """Whether rare boxes leave only a few common ones at the centre of a map, or one to three boxes make it."""
    shares = boxes.contributions[list(axes)].to_numpy().mean(axis=1)
    is_rare = boxes.mass.to_numpy() < _RARE_BOX / len(boxes)
    if shares[is_rare].sum() > (MOST_OF_AN_AXIS if (~is_rare).sum() < _FEWEST_COMMON else _ALL_RARE):
        return Shortfall.RARE
    two, three = np.sort(np.append(shares, 0))[::-1].cumsum()[1:3]
    is_triangle = len(axes) > 1 and len(boxes) >= _FEWEST_COMMON and (two > _TWO_BOXES or three > _THREE_BOXES)
    is_lone = len(boxes) <= _SHORT_LIST and boxes.contributions[list(axes)].to_numpy().max() > ONE_BOX
    return Shortfall.ONE_POINT if is_triangle or is_lone else None


def _is_forced(analysis: Analysis) -> bool:
    """In the CA of a table, an eigenvalue near 1 means that it falls into blocks with next to nothing in common."""
    is_plain = analysis.kind is MapKind.CLOSED or (analysis.text is not None and len(analysis.text.words) == 1)
    if analysis.has_banner:
        # That of a stack of tables is their mean. Opinions never follow demographics as closely as a trade does.
        most = _FORCED_EIGENVALUE if main_choice(analysis.questions[0]) else _OF_A_CIRCUMSTANCE
        return bool((len(analysis.questions) - 1) * analysis.model.eigenvalues_[0] > most)
    return is_plain and bool(analysis.model.eigenvalues_[0] > _FORCED_EIGENVALUE)


def _gathers(analysis: Analysis, axes: Sequence[int]) -> bool:
    """Whether questions that offer the same answers put each answer in one place, whatever was asked."""
    points = analysis.anchor
    keys = (analysis.keys.get(label) for label in points.labels)
    answers = pd.factorize(pd.Series([fold(unnumbered(key.option)) if key else "" for key in keys]))[0]
    masses, places = points.mass.to_numpy(), points.values[:, [axis - 1 for axis in axes]].T
    between = sum((np.bincount(answers, masses * place) ** 2 / np.bincount(answers, masses)).sum() for place in places)
    # So much would lie between the answers if the points were scattered at random.
    expected = (answers.max() + 1) / len(answers)
    share = between / (masses * places**2).sum()
    return any(expected <= shared and share - expected > most * (1 - expected) for shared, most in _GATHERED)


def _repeats(analysis: Analysis, other: Analysis) -> bool:
    """Whether two maps are of one list, or of one kind and put the same people in much the same places."""
    if (analysis.has_banner or other.has_banner) and analysis.questions[:1] == other.questions[:1]:
        return {analysis.kind, other.kind} == {MapKind.CROSSTAB, MapKind.TICKS}
    ours, theirs = analysis.respondent_cloud, other.respondent_cloud
    is_alike = analysis.kind is other.kind or {analysis.kind, other.kind} == set(SCORED)
    if ours is None or theirs is None or analysis.text or not is_alike:
        return False
    first, second = (cloud.coordinates.iloc[:, :2] for cloud in (ours, theirs))
    is_shared = len(first.index.intersection(second.index)) > len(first) / 2
    return is_shared and bool((first.corrwith(second).abs() > _SAME_AXIS).all())
