"""The maps of an analysis, chosen and worded for a client."""

import copy
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from chimap.analysis.model import MapKind, Shortfall
from chimap.analysis.wording import percent, series
from chimap.narrative.evidence import Evidence
from chimap.narrative.figure import WIDE, Figure
from chimap.narrative.guide import axis_notes, axis_title
from chimap.narrative.map_clouds import ACTIVE, shown_clouds
from chimap.narrative.map_ellipses import ellipses_of
from chimap.narrative.map_groups import magnification
from chimap.narrative.map_layers import Named, axis_ends, line_notes
from chimap.narrative.map_points import Points
from chimap.narrative.theme_places import ThemePlaces
from chimap.plot import Ellipses, Layer, LayerKind, Map, cloud_layers
from chimap.plot.layers import are_numbers
from chimap.text.languages import language_name
from chimap.translation import mark, tr
from chimap.variables import Key

_MOST_POINTS, _MOST_DOTS, _MOST_JOINED = 300, 1000, 3
_MOST_ON_A_LINE, _MOST_WITH_BOTH_ENDS, _MOST_UNASKED = 24, 14, 6
_MOST_LETTERS_TWICE, _LONGEST_TWICE, _MOST_WITH_ENDS = 180, 60, 220
_LINE = mark("No further axis beats chance, so the points are shown in their order along this one.")
_RARER = mark("Where only one of two answers is shown, the commoner one lies opposite it, close to the centre.")
_HIGH_ENDS = mark(
    "Each point is one end of an item, and the other end lies opposite it, across the centre. Items in the same "
    "direction from the centre are rated alike by the same people."
)
_ANSWERS_BY_GROUPS = mark(
    "A group that lies in the same direction from the centre as an answer gives that answer more often than average. "
    "The distance between the two means nothing."
)
_PAST_THE_LEVEL = mark(
    "Axis 1 is left out: it only sets those who answer high on every item against the rest. So a group lies towards "
    "what it puts above its other answers."
)
_LEGEND = {
    "columns": mark("answers"),
    "category_centroids": mark("other answers"),
    "supplementary": mark("groups of respondents"),
}


def main_figure(evidence: Evidence, cited: Collection[Key] = ()) -> Figure:
    """The map of an analysis. It holds the groups that its findings cite, so that these can lead to them."""
    clouds = shown_clouds(evidence, cited)
    joins, anchor = _joins(list(clouds.values())), next(iter(clouds.values())).cloud
    legend = legend_of(evidence)
    layers, ellipses, notes = [], [], []
    hidden = evidence.mirrored.difference(cited)
    drawn = {name: _one_side(named, _is_long_battery(evidence), hidden) for name, named in clouds.items()}
    notes += [tr(_RARER)] if hidden else []
    for name, named in drawn.items():
        kind = LayerKind.SUPPLEMENTARY if name == "supplementary" else LayerKind.POINTS
        if name == "noise":
            (faint,) = named.layers("words")
            languages = series(map(language_name, evidence.noisy_samples))
            layers.append(
                replace(
                    faint,
                    name=name,
                    groups=[tr("{languages} (no pattern)", languages=languages)] * len(named.points),
                    faint=True,
                )
            )
            notes.append(
                tr("The {languages} words, in grey, do not beat chance: do not read their places.", languages=languages)
            )
        elif name == "columns" and evidence.analysis.has_banner:
            # The groups recede, so that the answers stand out.
            layers += [replace(layer, in_ink=True) for layer in named.layers(legend[name], kind, joins)]
        elif name == "supplementary" and (times := magnification(evidence, named.cloud, anchor)) > 1:
            found = named.layers(legend[name], kind, joins)
            layers += [replace(layer, positions=times * layer.cloud.values) for layer in found]
            notes.append(tr("Groups are drawn {times} times as far from the centre as they lie.", times=times))
        else:
            layers += (found := named.layers(legend.get(name, name), kind, joins))
            ellipses += ellipses_of(evidence, name, named, found[0], anchor)
    notes += line_notes(layers, [point for named in drawn.values() for point in named.points])
    if (total := getattr(evidence.analysis.model, "explained_total_", None)) is not None:
        notes.append(tr("This method's axes show {share} of the pattern between them.", share=percent(total)))
    # An item's undrawn end in a caption would seem to be the point of that name on the other side.
    captioned = drawn if _is_long_battery(evidence) else clouds
    # A picture cannot be zoomed, so a nameless word or arrow would only be clutter there.
    whole = replace(_map(evidence, layers, captioned), ellipses=ellipses, notes=notes, only_labelled="words" in drawn)
    is_short = sum(len(named.points) for named in drawn.values()) <= _MOST_ON_A_LINE
    if (
        evidence.analysis.optional
        and is_short
        and not evidence.is_table
        and evidence.sound_axes == [evidence.n_passing]
    ):
        line = _view(replace(whole, is_line=True, ellipses=()), (evidence.n_passing, evidence.n_passing + 1), evidence)
        return Figure("", "", [replace(_with_moves(line, evidence), notes=[tr(_LINE), *line.notes], warning="")])
    return Figure("", "", [_with_moves(_view(whole, axes, evidence), evidence) for axes in _axis_pairs(evidence)])


def _with_moves(view: Map, evidence: Evidence) -> Map:
    labels = (label for label in evidence.analysis.labels if label.axes == view.shown_axes)
    return replace(view, moved={label.point: (label.right, label.up) for label in labels})


def legend_of(evidence: Evidence) -> dict[str, str]:
    """What the legend calls each cloud."""
    if evidence.stacked:
        return {"rows": mark("what is judged"), "columns": mark("what is said of it")}
    if evidence.analysis.kind is MapKind.GRID:
        return {"rows": mark("groups"), "columns": "answers"}
    return (
        {"rows": "answers", "columns": "groups", "supplementary": mark("added points")}
        if evidence.is_table
        else _LEGEND
    )


def how_to_read(evidence: Evidence) -> str:
    """A line on how to read the main map."""
    if evidence.analysis.has_banner:
        return tr(_ANSWERS_BY_GROUPS)
    return tr(_HIGH_ENDS) if _is_long_battery(evidence) else tr(evidence.analysis.guide.reading)


def _is_long_battery(evidence: Evidence) -> bool:
    """Whether both ends of every item would leave no room for their names."""
    lengths = list(map(len, evidence.items[1].values()))
    end = max((len(step) for q in evidence.analysis.questions if q.steps for step in q.valid_options[-1:]), default=0)
    is_crowded = (
        len(lengths) > (_MOST_UNASKED if evidence.analysis.optional else _MOST_WITH_BOTH_ENDS)
        or sum(lengths) > _MOST_LETTERS_TWICE
        or max(lengths, default=0) > _LONGEST_TWICE
        or sum(lengths) + len(lengths) * end > _MOST_WITH_ENDS
    )
    is_line = evidence.analysis.optional and evidence.n_passing == 1
    return evidence.analysis.kind in (MapKind.RATINGS, MapKind.RANKING) and (is_crowded or is_line)


def _one_side(named: Named, only_high: bool, hidden: Collection[Key]) -> Named:
    is_left_out = [(only_high and point.is_low) or point.detail.key in hidden for point in named.points]
    return named.take(~np.array(is_left_out)) if any(is_left_out) else named


def _map(evidence: Evidence, layers: Sequence[Layer], clouds: dict[str, Named]) -> Map:
    """An axis's ends are named only if it can be read."""
    model = evidence.analysis.model
    adjusted = getattr(model, "adjusted_inertia_", None)
    shares = getattr(model, "explained_inertia_", None) if adjusted is None else adjusted
    spelt = {
        axis: " ({})".format(tr("{share} of the pattern", share=percent(share)))
        for axis, share in enumerate([] if shares is None else shares, 1)
    }
    axes, unnamed = range(1, evidence.n_axes + 1), {note.axis for note in axis_notes(evidence) if not note.ends}
    titles = [axis_title(evidence, axis) + spelt.get(axis, "") for axis in axes]
    active = [named for name, named in clouds.items() if name in ACTIVE]
    ends = [([], []) if axis > _last_axis(evidence) or axis in unnamed else axis_ends(active, axis) for axis in axes]
    for place, names in enumerate(evidence.analysis.axis_names[: len(ends)]):
        ends[place] = ([names[0]], [names[1]]) if len(names) == 2 else ends[place]
    circle = all(layer.kind is LayerKind.ARROWS for layer in layers)
    return Map(layers, titles, circle=circle, n_points=_MOST_POINTS, ends=ends)


def _last_axis(evidence: Evidence) -> int:
    """The last that is worth a look: of those that beat chance or, with no test of axes, of the first three."""
    last = 0 if evidence.is_chance else 3 if evidence.analysis.test is None else min(evidence.n_passing, 4)
    return min(last, evidence.n_axes)


def _joins(clouds: list[Named]) -> dict[str, list[str]]:
    """The ordered questions whose steps spread furthest. More than a few lines make a tangle."""
    steps = {name: answers for named in clouds for name, answers in named.steps().items() if len(answers) > 2}
    reach: Counter[str] = Counter()
    for named in clouds:
        for point, inertia in zip(named.points, named.inertia, strict=True):
            reach[point.subject] += inertia
    return {name: steps[name] for name in sorted(steps, key=lambda name: -reach[name])[:_MOST_JOINED]}


def _axis_pairs(evidence: Evidence) -> list[tuple[int, int]]:
    """The planes on offer."""
    last = _last_axis(evidence) if evidence.is_readable else 2
    return list(dict.fromkeys([evidence.plane, *combinations(range(1, min(last, 3) + 1), 2), *[(3, 4)] * (last > 3)]))


def _why_skipped(evidence: Evidence) -> str:
    if evidence.skipped is Shortfall.LEVEL:
        return tr(_PAST_THE_LEVEL)
    answers = evidence.analysis.clouds["rows"]
    lone = Points(evidence).of(answers)[answers.contributions[1].argmax()]
    return tr("Axis 1 is left out: it only sets “{answer}” apart.", answer=lone.answer or lone.subject)


def _view(whole: Map, axes: tuple[int, int], evidence: Evidence) -> Map:
    failing, notes = [str(axis) for axis in axes if evidence.n_passing < axis <= evidence.n_axes], []
    warning = ""
    if evidence.is_chance:
        warning = tr("This map does not beat chance: do not read a pattern into it.")
    elif failing and evidence.analysis.test is not None:
        if len(failing) > 1:
            warning = tr("Axes {names} do not beat chance.", names=series(failing))
        elif failing == [str(axes[1])]:
            warning = tr("Axis {axes} does not beat chance: read only left and right.", axes=axes[1])
        else:
            warning = tr("Axis {axes} does not beat chance.", axes=axes[0])
    if axes[0] > 1 and evidence.sound_axes[:1] == [axes[0]]:
        notes.append(
            tr(
                "The map starts at axis {axes}, since what comes before says little of most people's answers.",
                axes=axes[0],
            )
        )
    notes += [_why_skipped(evidence)] if evidence.skipped and 1 not in axes else []
    cautions = [
        tr("Axis {axis}: {text}", axis=note.axis, text=text)
        for note in axis_notes(evidence)
        if note.axis in axes
        for text in note.cautions
    ]
    return replace(whole, axes=axes, notes=[*notes, *whole.notes], cautions=cautions, warning=warning)


def figure_of(
    evidence: Evidence, name: str, caption: str, layers: Sequence[Layer], ellipses: Sequence[Ellipses] = ()
) -> Figure:
    """Other points on the first plane of the main map."""
    whole = replace(_map(evidence, layers, shown_clouds(evidence)), ellipses=ellipses, n_points=_MOST_DOTS)
    return Figure(name, caption, [_view(whole, evidence.plane, evidence)])


def more_figures(evidence: Evidence) -> list[Figure]:
    """For the specialist: the correlation circle, partial points, and the map of samples or blocks."""
    analysis, figures = evidence.analysis, []
    if not evidence.is_readable or evidence.n_axes < 2 or analysis.kind not in (MapKind.TEXT, MapKind.MIXED):
        return []

    def add(name: str, caption: str, description: Map, width: int) -> None:
        figures.append(Figure(name, caption, [_view(description, (1, 2), evidence)], width))

    every, clouds = analysis.clouds, shown_clouds(evidence)
    variables = Named(cloud := every["variables" if analysis.text else "columns"], Points(evidence).of(cloud))
    if len((scores := variables.take(are_numbers(cloud))).points) > 1:
        caption = tr("The correlation circle. Scores whose arrows point the same way go with the same answers.")
        layers = scores.layers("scores")
        add(
            mark("circle"),
            caption,
            replace(_map(evidence, layers, clouds), notes=line_notes(layers, scores.points)),
            620,
        )
    if partials := getattr(analysis.model, "partial_variables_", None):
        caption = tr("Each question as each language sees it.")
        stars = {language_name(str(sample)): part.values for sample, part in partials.items()}
        layers = variables.layers(mark("all languages"), partials=stars)
        add(
            mark("stars"),
            caption,
            replace(_map(evidence, layers, clouds), notes=line_notes(layers, scores.points)),
            WIDE,
        )
    if analysis.text and (themes := ThemePlaces.of(evidence)):
        caption = tr("Each theme at the centre of its words. The map was made without the themes.")
        caption += (" " + tr("A language in which too few used them has no branch.")) * (len(analysis.text.words) > 1)
        layers = themes.layers()
        add(mark("themes"), caption, replace(_map(evidence, layers, clouds), notes=line_notes(layers, [])), WIDE)
    captions = {
        "samples": tr("How strongly each language shows each axis, from 0 to 1."),
        "groups": tr("How strongly each block of questions shows each axis, from 0 to 1."),
    }
    for name, caption in captions.items():
        # Two points make no map.
        if name in every and len(cloud := every[name]) > 2:
            layers = cloud_layers(name, replace(cloud, labels=cloud.labels.map(language_name)))
            add(name, caption, replace(_map(evidence, layers, {}), ends=()), 520)
    return figures


def cluster_figure(evidence: Evidence, groups: pd.Series) -> Figure:
    """The respondents by cluster."""
    model = copy.copy(evidence.analysis.model)
    setattr(model, f"{model.row_cloud}_", evidence.analysis.respondent_cloud)
    crowd = model.map(groups=groups)
    whole = replace(_map(evidence, crowd.layers, shown_clouds(evidence)), ellipses=crowd.ellipses, n_points=_MOST_DOTS)
    return Figure(mark("clusters"), tr("Each dot is a respondent."), [_view(whole, (1, 2), evidence)])
