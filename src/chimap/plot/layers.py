"""From a Cloud to the layers that show it: arrows or points, colours, wording and paths."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Booleans, Floats
from chimap.errors import ChimapError, check_choice, listing
from chimap.plot.description import Layer, LayerKind
from chimap.plot.style import COLOURS, OTHERS
from chimap.plot.wording import label_pairs
from chimap.results.cloud import Cloud
from chimap.tables.answers import MISSING
from chimap.translation import mark, tr

ColourBy = str | Mapping[Any, str]
Join = bool | Sequence[str] | Mapping[str, Sequence[str]]
_POLES = {"+": mark("High end (+)"), "-": mark("Low end (−)")}
# The names of clouds that a report's legend may show.
_CLOUDS = mark("points"), mark("words"), mark("variables"), mark("numbers"), mark("scores"), mark("samples")
_MOST_QUESTIONS, _SENTENCE = len(COLOURS), 20


def axis_titles(n_axes: int, explained: Floats | None = None, adjusted: Floats | None = None) -> list[str]:
    """Titles such as "Axis 1 (11.4% of inertia; 44.9% adjusted)", from fractions."""
    titles = []
    for axis in range(n_axes):
        shares = [] if explained is None else [f"{explained[axis]:.1%} of inertia"]
        if adjusted is not None and axis < len(adjusted) and np.isfinite(adjusted[axis]):
            shares.append(f"{adjusted[axis]:.1%} adjusted")
        titles.append(f"Axis {axis + 1}" + (f" ({'; '.join(shares)})" if shares else ""))
    return titles


def cloud_layers(
    name: str,
    cloud: Cloud,
    kind: LayerKind | str = LayerKind.POINTS,
    *,
    positions: Floats | None = None,
    color_by: ColourBy = "auto",
    join: Join = False,
    partials: Mapping[str, Floats] | None = None,
) -> list[Layer]:
    """The layers of one cloud: its points, then arrows for those of them that are numbers.

    Parameters
    ----------
    name : str
        Under the name "words", two-level labels are (sample, word); otherwise (question, category).
    cloud : Cloud
    kind : {"points", "supplementary"}
    positions : array of shape (n_points, n_axes), optional
        In place of principal coordinates, and of the correlations that arrows show.
    color_by, join
        As in a model's `map`.
    partials : dict of arrays of shape (n_points, n_axes), optional
        Partial points. With them, numbers are drawn as points too.
    """
    check_choice("kind", kind, LayerKind)
    kind = LayerKind(kind)
    numbers = np.zeros(len(cloud), bool) if partials else are_numbers(cloud)
    layers = []
    if not numbers.all():
        points = cloud.take(~numbers) if numbers.any() else cloud
        pairs = label_pairs(points.labels)
        groups = _groups(name, points, pairs, "cloud" if partials and color_by == "auto" else color_by, kind)
        wording = [("", word) for _, word in pairs] if name == "words" else _wording(pairs, groups)
        paths = [] if name == "words" else _paths(pairs, join)
        at = None if positions is None else positions[~numbers]
        layers.append(Layer(name, points, kind, at, groups, wording, paths, partials or {}))
    if numbers.any():
        arrows = cloud.take(numbers)
        at = (cloud.given["correlations"] if positions is None else positions)[numbers]
        title = f"{name} numbers" if kind is LayerKind.SUPPLEMENTARY else name if numbers.all() else "numbers"
        layer = Layer(name, arrows, LayerKind.ARROWS, at, [legend_name(title)] * len(arrows))
        if not isinstance(color_by, str):
            layer = replace(layer, groups=_groups(name, arrows, label_pairs(arrows.labels), color_by, kind))
        layers.append(layer)
    return layers


def are_numbers(cloud: Cloud) -> Booleans:
    """Which points are quantities: those that have a correlation with the axes."""
    if "correlations" not in cloud.given:
        return np.zeros(len(cloud), bool)
    return np.all(np.isfinite(cloud.given["correlations"]), axis=1)


def legend_name(name: str) -> str:
    """Spell a cloud's name for the legend."""
    name = tr(name)
    return name[:1].upper() + name[1:].replace("_", " ")


def are_poles(pairs: list[tuple[str, str]]) -> bool:
    """Whether (question, answer) pairs are the two ends of doubled ratings."""
    return all(question and answer in _POLES for question, answer in pairs)


def _groups(name: str, cloud: Cloud, pairs: list[tuple[str, str]], color_by: ColourBy, kind: LayerKind) -> list[str]:
    # A crosstab's margins are named after their questions.
    whole = cloud.labels.name if name in ("rows", "columns") and isinstance(cloud.labels.name, str) else ""
    whole = whole or legend_name(name)
    if not isinstance(color_by, str):
        return [
            str(color_by.get(label, color_by.get(question or answer, whole)))
            for label, (question, answer) in zip(cloud.labels, pairs, strict=True)
        ]
    check_choice("color_by", color_by, ["auto", "question", "sample", "cloud"])
    questions = [question or whole for question, _ in pairs]
    if color_by == "cloud" or (color_by == "auto" and kind is LayerKind.SUPPLEMENTARY):
        return [whole] * len(pairs)
    if color_by != "auto":
        return questions
    if are_poles(pairs):
        return [tr(_POLES[answer]) for _, answer in pairs]
    if len(set(questions)) <= _MOST_QUESTIONS or name == "words":
        return questions
    # More colours than can be told apart say nothing: keep them for the questions that make the first plane.
    inertia = np.nansum(cloud.values[:, :2] ** 2, axis=1) * (1 if cloud.masses is None else cloud.masses)
    leading = set(pd.Series(inertia).groupby(questions).sum().nlargest(_MOST_QUESTIONS - 1).index)
    return [question if question in leading else tr(OTHERS) for question in questions]


def _wording(pairs: list[tuple[str, str]], groups: list[str]) -> list[tuple[str, str]]:
    """Drop the question where the answer repeats it, or where the colour gives it and its answers stand alone."""
    uses = Counter(answer for _, answer in pairs)
    unclear = {
        question
        for question, answer in pairs
        if (uses[answer] > 1 and answer != MISSING) or sum(map(str.isalpha, answer)) < (4 if answer.isascii() else 3)
    }
    wording = []
    for (question, answer), group in zip(pairs, groups, strict=True):
        repeated = len(question) > 2 and _words(question) in _words(answer)
        alone = uses[answer] == 1 and (
            repeated or (group == question and (question not in unclear or len(answer) >= _SENTENCE))
        )
        wording.append(("" if alone else question, answer))
    return wording


def _words(text: str) -> str:
    return re.sub(r"[\W_]+", " ", f" {text.casefold()} ")


def _paths(pairs: list[tuple[str, str]], join: Join) -> list[list[int]]:
    answers: dict[str, dict[str, int]] = {}
    for position, (question, answer) in enumerate(pairs):
        if question and answer != MISSING:
            answers.setdefault(question, {})[answer] = position
    if join is True or are_poles(pairs):
        join = list(answers)
    paths = []
    for question in [join] if isinstance(join, str) else join or []:
        if found := answers.get(str(question)):
            order = [str(answer) for answer in join[question]] if isinstance(join, Mapping) else list(found)
            if not found.keys() & order:
                raise ChimapError(f"{question!r} has none of the categories {listing(order)}: it has {listing(found)}.")
            paths.append([found[answer] for answer in order if answer in found])
    return paths
