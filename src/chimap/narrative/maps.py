"""The maps of an analysis, chosen and worded for a client."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from chimap.analysis.wording import question_name, series
from chimap.errors import label_text
from chimap.lexicon.shortening import brief
from chimap.narrative.comparisons import SMALL_BASE, banners_of
from chimap.narrative.evidence import Evidence
from chimap.plot import Ellipses, Layer, LayerKind, Map, cloud_layers
from chimap.plot.layers import are_numbers, are_poles
from chimap.plot.wording import label_pairs
from chimap.results.cloud import Cloud
from chimap.text.languages import language_name

WIDE, NARROW = 780, 358
_MOST_POINTS, _MOST_GROUPS, _MOST_ELLIPSES, _MOST_JOINED, _CLEAR_V_TEST = 300, 8, 14, 3, 3.0
_FEW_POINTS = 20
# As fractions of the width of the map.
_WIDEST_ELLIPSE, _LEAST_OFF_CENTRE = 0.2, 0.06
_ELLIPSES = "Ellipses are 95% confidence regions, drawn for the main points where they are small enough."
_GROUPS = "respondent groups"
_LEGEND = {
    "Variables": "Scores",
    "Category centroids": "Other answers",
    "Numbers": "Scores",
    "Respondent groups numbers": "Other scores",
}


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
    key: tuple[tuple[str, str], ...] = ()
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
        notes = [*self.views[0].notes, *filter(None, [self.notice])]
        return replace(self.views[0], title=self.title, notes=notes, key=[": ".join(entry) for entry in self.key])

    @cached_property
    def svg(self) -> bytes:
        """The picture, drawn once for both the page and the folder of maps."""
        with TemporaryDirectory() as folder:
            self.picture.save(path := Path(folder) / "map.svg", self.width)
            return path.read_bytes()


def main_figure(evidence: Evidence) -> Figure:
    """The map of an analysis."""
    analysis, model = evidence.analysis, copy.copy(evidence.analysis.model)
    show = ["rows", "columns"] if analysis.kind == "crosstab" else ["columns"]
    if analysis.kind == "distances":
        model.columns_ = analysis.clouds["points"]
    if analysis.text:
        model.variables_ = model.variables_.take(are_numbers(model.variables_))
        model.category_centroids_ = model.category_centroids_.take(_sizeable(evidence, model.category_centroids_))
        show = [name for name in ("words", "variables", "category_centroids") if name in model.clouds_]
    groups = _groups_shown(evidence)
    join = _joins(evidence, [model.clouds_[name] for name in show if name != "words"] + list(groups.values()))
    whole = model.map(show=show, supplementary=groups, join=join, n_points=_MOST_POINTS)
    whole = _with_noise_faint(whole, evidence)
    return _figure("", "", replace(whole, ellipses=_ellipses(evidence, whole)), evidence, axis_pairs(evidence), WIDE)


def _figure(
    name: str, caption: str, whole: Map, evidence: Evidence, pairs: list[tuple[int, int]], width: int
) -> Figure:
    letters = {
        label_text(column): question_name(question)
        for column, (question, item) in evidence.analysis.origins.items()
        if not item and question_name(question) in evidence.letters
    }
    # A question that can be spelt out needs no letter if its colour names it, or if the map has room to spare.
    drawn = {question or label for layer in whole.layers for question, label in label_pairs(layer.cloud.labels)}
    spelt = {question for layer in whole.layers for question, _ in layer.wording or ()}
    if sum(len(layer.cloud) for layer in whole.layers) <= _FEW_POINTS:
        spelt = set()
    letters = {label: wording for label, wording in letters.items() if label in (drawn if "…" in label else spelt)}
    key = tuple((letter, wording) for wording, letter in evidence.letters.items() if wording in letters.values())
    short = {label: evidence.letters[wording] for label, wording in letters.items()}
    whole = replace(whole, layers=[_worded(layer, evidence, short) for layer in whole.layers])
    return Figure(name, caption, [_view(whole, axes, evidence) for axes in pairs], width, key)


def _joins(evidence: Evidence, clouds: list[Cloud]) -> dict[str, tuple[str, ...]]:
    """The ordered questions whose steps spread furthest. More than a few lines make a tangle."""
    reach = {
        label: float(np.square(values[:2]).sum() * (0.01 if cloud.masses is None else cloud.masses[place]))
        for cloud in clouds
        for place, (label, values) in enumerate(zip(cloud.labels, cloud.values, strict=True))
    }
    ordered = evidence.analysis.ordered
    drawn = {name: [reach[name, step] for step in steps if (name, step) in reach] for name, steps in ordered.items()}
    names = sorted((name for name in ordered if len(drawn[name]) > 2), key=lambda name: -sum(drawn[name]))
    return {name: ordered[name] for name in names[:_MOST_JOINED]}


def _with_noise_faint(whole: Map, evidence: Evidence) -> Map:
    """Balancing gives a sample that is noise as much room as the others, so its words must not look like findings."""
    words, *others = whole.layers
    if not evidence.noisy_samples or evidence.is_chance:
        return whole
    noisy = words.cloud.labels.get_level_values(0).astype(str).isin(evidence.noisy_samples)
    names = series(map(language_name, evidence.noisy_samples))
    sound = [] if noisy.all() else cloud_layers("words", words.cloud.take(~noisy))
    (faint,) = cloud_layers("words", words.cloud.take(noisy))
    faint = replace(faint, name="noise", groups=[f"{names} (no pattern)"] * noisy.sum(), faint=True)
    note = f"The {names} words, in grey, do not beat chance: do not read their places."
    return replace(whole, layers=[*sound, *others, faint], notes=[*whole.notes, note])


def _sizeable(evidence: Evidence, cloud: Cloud) -> Any:
    """Which points are numbers, or groups with enough respondents to be placed."""
    sizeable = {group.point for group in evidence.groups if group.has.sum() >= SMALL_BASE / 2}
    return are_numbers(cloud) | np.array([label_text(label) in sizeable for label in cloud.labels], bool)


def _groups_shown(evidence: Evidence) -> dict[str, Cloud]:
    """The groups asked for, and the other supplementary points that lie clearly off centre."""
    cloud = evidence.analysis.supplementary_cloud
    if cloud is None or evidence.is_table:
        return {} if cloud is None else {"added points": cloud}
    axes = [axis - 1 for axis in evidence.read_axes]
    v_tests = cloud.given.get("v_test", np.zeros(cloud.values.shape))
    if "correlations" in cloud.given:
        v_tests = np.where(np.isnan(v_tests), cloud.given["correlations"] * len(evidence.weights) ** 0.5, v_tests)
    strength = np.abs(np.nan_to_num(v_tests[:, axes])).max(axis=1, initial=0) * _sizeable(evidence, cloud)
    anchor = evidence.analysis.model.clouds_[evidence.analysis.model.anchor_cloud]
    off_centre = np.abs(cloud.values[:, axes]).max(axis=1, initial=0) > _LEAST_OFF_CENTRE * _span(anchor, axes)
    strength *= off_centre | are_numbers(cloud)
    most = _MOST_GROUPS if len(anchor) < 40 else _MOST_GROUPS // 2
    asked = np.array([isinstance(label, tuple) and label[0] == evidence.by for label in cloud.labels], bool)
    chosen = asked & _sizeable(evidence, cloud)
    chosen[[point for point in np.argsort(-strength * ~asked)[:most] if strength[point] > _CLEAR_V_TEST]] = True
    return {_GROUPS: cloud.take(chosen)} if chosen.any() else {}


def _worded(layer: Layer, evidence: Evidence, letters: dict[str, str]) -> Layer:
    """Name the legend's entries as the reader would, and long questions by their letters."""
    names = _LEGEND | {label: f"Question {letter}" for label, letter in letters.items()}
    names |= {} if evidence.analysis.kind == "crosstab" else {"Columns": "Answers"}
    if evidence.analysis.text:
        names |= {str(sample): language_name(sample) for sample in evidence.analysis.text.words}
    if evidence.analysis.kind == "ranking":
        names |= {"High end (+)": "Ranked first (+)", "Low end (−)": "Ranked last (−)"}
    groups = None if layer.groups is None else [names.get(group, group) for group in layer.groups]
    partials = {names.get(part, part): values for part, values in layer.partials.items()}
    wording, pairs = [], label_pairs(layer.cloud.labels)
    banners = banners_of(evidence.analysis)
    poles = are_poles(pairs)
    items = brief(question if poles else answer for question, answer in pairs)
    one_question = not poles and layer.kind is LayerKind.POINTS and len({question for question, _ in pairs}) == 1
    for (question, answer), given in zip(pairs, layer.wording or pairs, strict=True):
        if layer.name not in ("words", "noise") and (letter := letters.get(question or answer)):
            pole = {"+": " +", "-": " −"}.get(answer, f": {brief([answer])[answer]}")
            given = "", letter + pole if question else f"{letter}: {answer}"
        elif layer.name == "columns" and banners.get(answer):
            given = banners[answer], answer.removeprefix(f"{banners[answer]}: ")
        elif one_question and question and any(map(str.isalpha, answer)):
            given = "", items[answer]
        elif poles:
            given = items[question], answer
        wording.append(given)
    return replace(layer, groups=groups, partials=partials, wording=wording)


def _span(cloud: Cloud, columns: list[int]) -> float:
    return float(np.ptp(np.nan_to_num(cloud.values[:, columns]), axis=0).max(initial=0))


def _ellipses(evidence: Evidence, whole: Map) -> list[Ellipses]:
    """Around the points that matter most, and only on axes that beat chance."""
    analysis, found = evidence.analysis, []
    if analysis.bootstrap is None or evidence.n_passing < 2:
        return []
    span = _span(whole.layers[0].cloud, [0, 1])
    for layer in whole.layers:
        name = "supplementary" if layer.name == _GROUPS else layer.name
        if layer.kind is not LayerKind.ARROWS and not layer.paths and name in analysis.bootstrap.covariances:
            every, cloud = analysis.bootstrap.ellipses(name, test=analysis.test), layer.cloud
            inertia = np.square(cloud.values[:, :2]).sum(axis=1) * (1 if cloud.masses is None else cloud.masses)
            # A few vast ellipses would hide the map.
            radii = every.scale * np.sqrt(every.covariances[:, [0, 1], [0, 1]].max(axis=1))
            leading = cloud.labels[np.argsort(-inertia)]
            leading = leading[
                leading.isin(every.labels[radii < _WIDEST_ELLIPSE * span / (1 + (layer.name in (_GROUPS, "words")))])
            ]
            kept = every.labels.isin(leading[: _MOST_ELLIPSES // (2 if layer.name == "words" else 1)])
            if not kept.any():
                continue
            found.append(
                replace(
                    every,
                    labels=every.labels[kept],
                    centres=every.centres[kept],
                    covariances=every.covariances[kept],
                    scale=np.broadcast_to(every.scale, len(kept))[kept],
                    layer=layer.name,
                    note=_ELLIPSES,
                )
            )
    return found


def axis_pairs(evidence: Evidence) -> list[tuple[int, int]]:
    """The planes on offer. The first starts at the first axis that is not an artefact."""
    pairs = list(combinations(range(1, min(evidence.n_axes, 3) + 1), 2)) or [(1, 2)]
    if not evidence.is_readable:
        return pairs[:1]
    first = min([*evidence.sound_axes, max(evidence.n_axes - 1, 1)]) if evidence.sound_axes else 1
    return list(
        dict.fromkeys([(first, first + 1), *pairs, *[(3, 4)] * (min(evidence.n_passing, evidence.n_axes) >= 4)])
    )


def _view(whole: Map, axes: tuple[int, int], evidence: Evidence) -> Map:
    failing = [str(axis) for axis in axes if evidence.n_passing < axis <= evidence.n_axes]
    notes = list(whole.notes)
    if evidence.is_chance:
        notes.insert(0, "This map does not beat chance: do not read a pattern into it.")
    elif failing and evidence.analysis.test is not None:
        subject = f"Axes {series(failing)} do" if len(failing) > 1 else f"Axis {failing[0]} does"
        notes.insert(0, f"{subject} not beat chance{': read only left and right' * (failing == [str(axes[1])])}.")
    if axes[0] > 1 and evidence.sound_axes[:1] == [axes[0]]:
        notes.append(f"The map starts at axis {axes[0]}, since what comes before says little of most people's answers.")
    return replace(whole, axes=axes, notes=notes)


def more_figures(evidence: Evidence) -> list[Figure]:
    """For the specialist: the correlation circle, partial points, and the map of samples or blocks."""
    model, figures = evidence.analysis.model, []
    if not evidence.is_readable or evidence.n_axes < 2:
        return []

    def add(name: str, caption: str, description: Map, width: int = 620) -> None:
        figures.append(_figure(name, caption, description, evidence, [(1, 2)], width))

    if evidence.analysis.kind in ("text", "mixed") and sum(are_numbers(c).sum() for c in model.clouds_.values()) > 1:
        caption = "The correlation circle. Scores whose arrows point the same way go with the same answers."
        add("circle", caption, model.map(circle=True))
    if hasattr(model, "partial_variables_"):
        caption = "Each question as each language sees it. Short branches mean that the languages agree."
        add("stars", caption, model.map(partial=True), WIDE)
    for name, noun in (("samples", "language"), ("groups", "block of questions")):
        if (cloud := model.clouds_.get(name)) is not None:
            named = copy.copy(model)
            setattr(named, f"{name}_", replace(cloud, labels=cloud.labels.map(language_name)))
            add(name, f"How strongly each {noun} shows each axis, from 0 to 1.", named.map(show=name), 440)
    return figures


def cluster_figure(evidence: Evidence, groups: Any) -> Figure:
    """The respondents by cluster."""
    model = copy.copy(evidence.analysis.model)
    setattr(model, f"{model.row_cloud}_", evidence.analysis.respondent_cloud)
    return Figure("clusters", "Each dot is a respondent.", [model.map(groups=groups, n_points=1000)])
