"""The maps of an analysis, chosen and worded for a client."""

import copy
from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol

import numpy as np
import pandas as pd

from chimap.analysis.model import Analysis, MapKind
from chimap.analysis.wording import series
from chimap.narrative.map_points import Points
from chimap.plot import Ellipses, Layer, LayerKind, Map, axis_titles, cloud_layers
from chimap.plot.layers import are_numbers, are_poles
from chimap.plot.wording import label_pairs
from chimap.results.cloud import Cloud
from chimap.survey import Survey
from chimap.text.languages import language_name

WIDE, NARROW = 780, 358
_MOST_POINTS, _MOST_GROUPS, _MOST_ELLIPSES, _MOST_JOINED, _CLEAR_V_TEST = 300, 8, 14, 3, 3.0
# As fractions of the width of the map.
_WIDEST_ELLIPSE, _LEAST_OFF_CENTRE = 0.2, 0.06
_ELLIPSES = "Ellipses are 95% confidence regions, drawn for the main points where they are small enough."
_GROUPS = "respondent groups"


class Reading(Protocol):
    """What the maps need to know of an analysis: its survey, and what its tests allow to be read."""

    @property
    def analysis(self) -> Analysis: ...
    @property
    def survey(self) -> Survey | None: ...
    @property
    def is_chance(self) -> bool: ...
    @property
    def is_readable(self) -> bool: ...
    @property
    def n_passing(self) -> int: ...
    @property
    def read_axes(self) -> list[int]: ...
    @property
    def sound_axes(self) -> list[int]: ...
    @property
    def noisy_samples(self) -> Collection[str]: ...


@dataclass(frozen=True, eq=False)
class Figure:
    """A map. `main_figure`, `more_figures` and `cluster_figure` make one; a Document adds the last four attributes.

    Attributes
    ----------
    name : str
        Ends the names of its files; empty for the main map.
    caption : str
    views : list of Map
        On each pair of axes that is offered. The first is shown first.
    title, base, notice : str
        What a picture needs when it travels without the page: what it is about, who was analysed, and any warning
        that holds on every plane, such as that the data are synthetic.
    quotes : callable
        From a sample's name and a word to a few answers that use it, already screened for privacy.
    """

    name: str
    caption: str
    views: list[Map]
    width: int = WIDE
    title: str = ""
    base: str = ""
    notice: str = ""
    quotes: Callable[[str, str], Sequence[str]] = lambda sample, word: ()

    @property
    def planes(self) -> list[tuple[int, ...]]:
        """The axes of each view: the horizontal one, then the vertical one unless the map is a line."""
        return [view.shown_axes for view in self.views]

    @property
    def has_arrows(self) -> bool:
        """Whether numbers are drawn as arrows."""
        return any(layer.kind is LayerKind.ARROWS for layer in self.views[0].layers)

    @property
    def picture(self) -> Map:
        """The first view, with all that is needed to read it alone."""
        notes = [*self.views[0].notes, *filter(None, [self.base, self.notice])]
        return replace(self.views[0], title=self.title, notes=notes)

    @cached_property
    def svg(self) -> bytes:
        """The picture, drawn once for both the page and the folder of maps."""
        with TemporaryDirectory() as folder:
            self.picture.save(path := Path(folder) / "map.svg", self.width)
            return path.read_bytes()


def main_figure(reading: Reading) -> Figure:
    """The map of an analysis."""
    analysis, points = reading.analysis, Points(reading.analysis, reading.survey)
    clouds = _clouds(reading, points)
    joins = _joins(points, [cloud for name, cloud in clouds.items() if name != "words"])
    span = _span(next(iter(clouds.values())), slice(2))
    layers, ellipses = [], []
    for name, cloud in clouds.items():
        named = points.named_words(cloud) if name == "words" else points.named(cloud)
        found = _word_layers(reading, named) if name == "words" else _layers(analysis, name, named, joins)
        ellipses += _ellipses(reading, name, cloud, named.labels, found[0], span)
        layers += found
    whole = _map(analysis, sorted(layers, key=lambda layer: layer.faint), ellipses)
    return Figure("", "", [_view(whole, axes, reading) for axes in axis_pairs(reading)])


def _map(analysis: Analysis, layers: list[Layer], ellipses: Sequence[Ellipses] = ()) -> Map:
    model = analysis.model
    shares = [getattr(model, name, None) for name in ("explained_inertia_", "adjusted_inertia_")]
    titles = axis_titles(len(model.eigenvalues_), *shares)
    circle = all(layer.kind is LayerKind.ARROWS for layer in layers)
    return Map(layers, titles, ellipses=ellipses, circle=circle, n_points=_MOST_POINTS)


def _clouds(reading: Reading, points: Points) -> dict[str, Cloud]:
    """The clouds of the main map, under the names that the bootstrap gives them."""
    every = reading.analysis.clouds
    clouds = {name: cloud for name, cloud in every.items() if name in ("words", "points", "rows", "columns")}
    if "words" in every:
        clouds["variables"] = every["variables"].take(are_numbers(every["variables"]))
        if (centroids := every.get("category_centroids")) is not None:
            clouds["category_centroids"] = centroids.take(points.sizeable(centroids))
    if (added := every.get("supplementary")) is not None:
        is_table = reading.analysis.kind is MapKind.CROSSTAB
        anchor = next(iter(clouds.values()))
        clouds["supplementary"] = added if is_table else _groups_shown(reading, points, added, anchor)
    return {name: cloud for name, cloud in clouds.items() if len(cloud)}


def _layers(analysis: Analysis, name: str, cloud: Cloud, joins: dict[str, list[str]]) -> list[Layer]:
    """The layers of a named cloud, with the legend's entries as the reader would call them."""
    is_table = analysis.kind is MapKind.CROSSTAB
    legend = {
        "Variables": "Scores",
        "Category centroids": "Other answers",
        "Numbers": "Scores",
        "Respondent groups numbers": "Other scores",
    }
    legend |= {} if is_table else {"Columns": "Answers"}
    if analysis.kind is MapKind.RANKING:
        legend |= {"High end (+)": "Ranked first (+)", "Low end (−)": "Ranked last (−)"}
    kind = LayerKind.SUPPLEMENTARY if name == "supplementary" else LayerKind.POINTS
    name = {"supplementary": "added points" if is_table else _GROUPS}.get(name, name)
    layers = []
    for layer in cloud_layers(name, cloud, kind, join=joins):
        pairs, wording = label_pairs(layer.cloud.labels), layer.wording
        if layer.kind is LayerKind.POINTS and not are_poles(pairs) and len({subject for subject, _ in pairs}) == 1:
            wording = [("" if any(map(str.isalpha, answer)) else subject, answer) for subject, answer in pairs]
        groups = [legend.get(group, group) for group in layer.groups or ()]
        layers.append(replace(layer, groups=groups, wording=wording))
    return layers


def _word_layers(reading: Reading, words: Cloud) -> list[Layer]:
    """Balancing gives a sample that is noise as much room as the others, so its words must not look like findings."""
    names = [] if reading.is_chance else [language_name(sample) for sample in reading.noisy_samples]
    noisy = words.labels.get_level_values(0).isin(names) if names else np.zeros(len(words), bool)
    layers = [] if noisy.all() else cloud_layers("words", words.take(~noisy))
    for faint in cloud_layers("words", words.take(noisy)) if names else ():
        layers.append(replace(faint, name="noise", groups=[f"{series(names)} (no pattern)"] * noisy.sum(), faint=True))
    return layers


def _joins(points: Points, clouds: list[Cloud]) -> dict[str, list[str]]:
    """The ordered questions whose steps spread furthest. More than a few lines make a tangle."""
    steps: dict[str, list[str]] = {}
    reach: dict[Hashable, float] = {}
    for cloud in clouds:
        inertia = np.square(cloud.values[:, :2]).sum(axis=1) * (0.01 if cloud.masses is None else cloud.masses)
        steps |= {name: answers for name, answers in points.steps(cloud).items() if len(answers) > 2}
        reach |= pd.Series(inertia, points.named(cloud).labels).groupby(level=0).sum().to_dict()
    return {name: steps[name] for name in sorted(steps, key=lambda name: -reach[name])[:_MOST_JOINED]}


def _groups_shown(reading: Reading, points: Points, cloud: Cloud, anchor: Cloud) -> Cloud:
    """The groups asked for, and the other supplementary points that lie clearly off centre."""
    analysis, axes, sizeable = reading.analysis, [axis - 1 for axis in reading.read_axes], points.sizeable(cloud)
    v_tests = cloud.given.get("v_test", np.zeros(cloud.values.shape))
    if "correlations" in cloud.given and analysis.weights is not None:
        v_tests = np.where(np.isnan(v_tests), cloud.given["correlations"] * len(analysis.weights) ** 0.5, v_tests)
    strength = np.abs(np.nan_to_num(v_tests[:, axes])).max(axis=1, initial=0) * sizeable
    off_centre = np.abs(cloud.values[:, axes]).max(axis=1, initial=0) > _LEAST_OFF_CENTRE * _span(anchor, axes)
    strength *= off_centre | are_numbers(cloud)
    most = _MOST_GROUPS if len(anchor) < 40 else _MOST_GROUPS // 2
    compared = {key[:2] for key in analysis.by}
    asked = np.array([label in analysis.keys and analysis.keys[label][:2] in compared for label in cloud.labels], bool)
    chosen = asked & sizeable
    chosen[[point for point in np.argsort(-strength * ~asked)[:most] if strength[point] > _CLEAR_V_TEST]] = True
    return cloud.take(chosen)


def _span(cloud: Cloud, columns: list[int] | slice) -> float:
    return float(np.ptp(np.nan_to_num(cloud.values[:, columns]), axis=0).max(initial=0))


def _ellipses(reading: Reading, name: str, cloud: Cloud, names: pd.Index, layer: Layer, span: float) -> list[Ellipses]:
    """Around the points of a cloud that matter most, and only on axes that beat chance."""
    bootstrap = reading.analysis.bootstrap
    if bootstrap is None or reading.n_passing < 2 or name not in bootstrap.covariances:
        return []
    if layer.kind is LayerKind.ARROWS or layer.paths:
        return []
    every = bootstrap.ellipses(name, test=reading.analysis.test)
    rows, scales = every.labels.get_indexer(cloud.labels), np.broadcast_to(every.scale, len(every.labels))
    radii = scales * np.sqrt(every.covariances[:, [0, 1], [0, 1]].max(axis=1))
    # A few vast ellipses would hide the map.
    small = (rows >= 0) & (radii[rows] < _WIDEST_ELLIPSE * span / (1 + (name in ("supplementary", "words"))))
    inertia = np.square(cloud.values[:, :2]).sum(axis=1) * (1 if cloud.masses is None else cloud.masses)
    kept = [point for point in np.argsort(-inertia) if small[point]][: _MOST_ELLIPSES // (1 + (name == "words"))]
    rows = rows[kept]
    shapes = every.centres[rows], every.covariances[rows], scales[rows]
    return [Ellipses(names[kept], *shapes, layer.name, _ELLIPSES, every.axes)] if kept else []


def axis_pairs(reading: Reading) -> list[tuple[int, int]]:
    """The planes on offer. The first starts at the first axis that is not an artefact."""
    n_axes = len(reading.analysis.model.eigenvalues_)
    pairs = list(combinations(range(1, min(n_axes, 3) + 1), 2)) or [(1, 2)]
    if not reading.is_readable:
        return pairs[:1]
    first = min([*reading.sound_axes, max(n_axes - 1, 1)]) if reading.sound_axes else 1
    return list(dict.fromkeys([(first, first + 1), *pairs, *[(3, 4)] * (min(reading.n_passing, n_axes) >= 4)]))


def _view(whole: Map, axes: tuple[int, int], reading: Reading) -> Map:
    failing, notes = [str(axis) for axis in axes if reading.n_passing < axis <= whole.n_axes], []
    if reading.is_chance:
        notes.append("This map does not beat chance: do not read a pattern into it.")
    elif failing and reading.analysis.test is not None:
        subject = f"Axes {series(failing)} do" if len(failing) > 1 else f"Axis {failing[0]} does"
        notes.append(f"{subject} not beat chance{': read only left and right' * (failing == [str(axes[1])])}.")
    if any(layer.faint for layer in whole.layers):
        names = series(map(language_name, reading.noisy_samples))
        notes.append(f"The {names} words, in grey, do not beat chance: do not read their places.")
    if axes[0] > 1 and reading.sound_axes[:1] == [axes[0]]:
        notes.append(f"The map starts at axis {axes[0]}, since what comes before says little of most people's answers.")
    return replace(whole, axes=axes, notes=notes)


def more_figures(reading: Reading) -> list[Figure]:
    """For the specialist: the correlation circle, partial points, and the map of samples or blocks."""
    analysis, points, figures = reading.analysis, Points(reading.analysis, reading.survey), []
    if not reading.is_readable or len(analysis.model.eigenvalues_) < 2:
        return []

    def add(name: str, caption: str, layers: list[Layer], width: int) -> None:
        figures.append(Figure(name, caption, [_view(_map(analysis, layers), (1, 2), reading)], width))

    clouds = analysis.clouds
    variables = clouds.get("variables" if analysis.kind is MapKind.TEXT else "columns")
    if analysis.kind in (MapKind.TEXT, MapKind.MIXED) and variables and are_numbers(variables).sum() > 1:
        caption = "The correlation circle. Scores whose arrows point the same way go with the same answers."
        add("circle", caption, cloud_layers("scores", points.named(variables.take(are_numbers(variables)))), 620)
    if variables and (partials := getattr(analysis.model, "partial_variables_", None)):
        caption = "Each question as each language sees it. Short branches mean that the languages agree."
        stars = {language_name(str(sample)): cloud.values for sample, cloud in partials.items()}
        add("stars", caption, cloud_layers("scores", points.named(variables), partials=stars), WIDE)
    for name, noun in (("samples", "language"), ("groups", "block of questions")):
        if (cloud := clouds.get(name)) is not None:
            layers = cloud_layers(name, replace(cloud, labels=cloud.labels.map(language_name)))
            add(name, f"How strongly each {noun} shows each axis, from 0 to 1.", layers, 440)
    return figures


def cluster_figure(reading: Reading, groups: pd.Series) -> Figure:
    """The respondents by cluster."""
    model = copy.copy(reading.analysis.model)
    setattr(model, f"{model.row_cloud}_", reading.analysis.respondent_cloud)
    return Figure("clusters", "Each dot is a respondent.", [model.map(groups=groups, n_points=1000)])
