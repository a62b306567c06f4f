"""Each brand's or group's path from wave to wave, on the axes that all the waves make together."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from chimap.analysis.illustration import projected
from chimap.analysis.model import MapKind
from chimap.analysis.wording import counted
from chimap.methods.multi_response import MultiResponseCA
from chimap.narrative import maps
from chimap.narrative.banner import Banner
from chimap.narrative.document import Section
from chimap.narrative.evidence import Evidence
from chimap.narrative.figure import Figure
from chimap.narrative.tables import OF_SUBSAMPLE
from chimap.narrative.tracking import Tracker
from chimap.plot import Detail, Layer, LayerKind
from chimap.plot.style import COLOURS
from chimap.results.cloud import Cloud
from chimap.tabulation import SMALL_BASE
from chimap.tabulation.comparability import Obstacle
from chimap.translation import mark, tr

_MOST_FIGURES, _MOST_STOPS_NAMED = 3, 24
_EVERYONE = mark("Everyone")
_CAPTION = mark(
    "The axes are fixed: they are those of map {number}. Each line joins the waves in their order, up to the name. A "
    "short move may be chance: the list of changes tells which are not."
)


def path_figures(
    tracker: Tracker, banner: Banner, evidence: Sequence[Evidence], sections: Sequence[Section]
) -> list[Figure]:
    """For the maps of brands, and for those of the questions that changed most."""
    changed = {series.answer.key.variable: series.size for series in reversed(tracker.found.changes)}
    moving = {
        section.number: max((changed.get(key.variable, 0) for key in found.analysis.active), default=0)
        + bool(found.stacked)
        for found, section in zip(evidence, sections, strict=False)
        if section.is_readable and found.n_axes > 1 and not found.analysis.text
    }
    figures: list[Figure] = []
    for number in sorted(filter(moving.get, moving), key=lambda number: -moving[number]):
        found, section = evidence[number - 1], sections[number - 1]
        if len(figures) < _MOST_FIGURES and (layer := _paths(found, tracker, banner)):
            fixed = [each for each in section.figure.views[0].layers if each.kind is not LayerKind.SUPPLEMENTARY]
            objects = set(found.stacked.objects if found.stacked else ())
            fixed = [each for each in fixed if objects.isdisjoint(answer for _, answer in each.wording or ())]
            grey = [replace(each, faint=True, paths=()) for each in fixed]
            is_sampled = bool(found.analysis.subsample or found.analysis.is_sampled)
            caption = tr(_CAPTION, number=number) + f" {tr(OF_SUBSAMPLE)}" * is_sampled
            figure = maps.figure_of(found, f"waves-{number}", caption, [layer, *grey])
            main = section.figure
            titled = replace(
                figure, title=tr("Wave by wave: {title}", title=main.title), base=main.base, notice=main.notice
            )
            figures.append(titled.styled(main.settings))
    return figures


def _paths(evidence: Evidence, tracker: Tracker, banner: Banner) -> Layer | None:
    """The longest paths, as many as there are colours."""
    analysis, names = evidence.analysis, tracker.names
    waves = tracker.source.survey.lone_answers(tracker.wave).cat.codes.to_numpy()
    # A wave with another questionnaire would move for that reason alone.
    mapped = {key.variable for key in analysis.active}
    unlike = (Obstacle.OTHER_OPTIONS, Obstacle.OTHER_PEOPLE, Obstacle.NOT_OFFERED, Obstacle.NOT_ASKED)
    skipped = [skip for skip in tracker.found.skipped if skip.part.variable in mapped and skip.obstacle in unlike]
    if evidence.stacked and isinstance(analysis.model, MultiResponseCA):
        stacked = evidence.stacked
        movers, rows, who = stacked.objects, waves[stacked.people], stacked.rated.copy()
        owners = {key: mover for mover, keys in enumerate(stacked.keys) for key in keys}
        # An attribute that a wave did not ask about moves nothing: there it is as usual for its object.
        for skip in (skip for skip in skipped if skip.part in owners and skip.obstacle is not Obstacle.NOT_ASKED):
            who[(who == owners[skip.part]) & np.isin(rows, skip.waves)] = -1
    elif analysis.respondent_cloud is not None and analysis.kind is not MapKind.CROSSTAB:
        columns = next((run for part, run in banner.parts.items() if part.variable != tracker.wave.name), [])
        groups = [banner.groups[column] for column in columns]
        movers = [group.title for group in groups] or [tr(_EVERYONE)]
        members = np.array([group.has for group in groups] or [np.ones(len(waves), bool)])[:, analysis.rows]
        rows, who = waves[analysis.rows], np.where(members.any(axis=0), members.argmax(axis=0), -1)
        who[np.isin(rows, [wave for skip in skipped for wave in skip.waves])] = -1
    else:
        return None
    stops = np.where((who >= 0) & (rows >= 0), who * len(names) + rows, -1)
    found, sizes = np.unique(stops[stops >= 0], return_counts=True)
    found, sizes = found[sizes >= SMALL_BASE], sizes[sizes >= SMALL_BASE]
    runs = [run for mover in range(len(movers)) if len(run := np.flatnonzero(found // len(names) == mover)) > 1]
    if not runs:
        return None
    cloud = _placed(evidence, pd.Categorical.from_codes(pd.Index(found).get_indexer(stops), pd.RangeIndex(len(found))))
    runs.sort(key=lambda run: -np.linalg.norm(cloud.values[run[-1], :2] - cloud.values[run[0], :2]))
    runs = sorted(runs[: len(COLOURS)], key=lambda run: run[0])
    kept, ends = np.concatenate(runs), np.cumsum([len(run) for run in runs])
    labels = [(movers[stop // len(names)], names[stop % len(names)]) for stop in found[kept]]
    details = {
        label: Detail(label[1], label[0], [tr("Base: {base}", base=counted(int(size), "person", "people"))])
        for label, size in zip(labels, sizes[kept], strict=True)
    }
    return Layer(
        "waves",
        replace(cloud.take(kept), labels=pd.MultiIndex.from_tuples(labels)),
        groups=[mover for mover, _ in labels],
        wording=[label if place + 1 in ends else ("", label[1]) for place, label in enumerate(labels)],
        paths=[list(range(end - len(run), end)) for end, run in zip(ends, runs, strict=True)],
        minor=~np.isin(np.arange(len(kept)) + 1, ends) if len(kept) > _MOST_STOPS_NAMED else None,
        details=dict(details.items()),
    )


def _placed(evidence: Evidence, stops: "pd.Categorical[int]") -> Cloud:
    """One point for each category of `stops`, in their order."""
    analysis = evidence.analysis
    if stacked := evidence.stacked:
        cloud: Cloud = analysis.model.project_rows(stacked.means(stops))
        return cloud
    cloud = projected(pd.DataFrame({"wave": stops}, analysis.rows), analysis)
    return cloud.take(np.argsort([int(label[-1]) for label in cloud.labels]))
