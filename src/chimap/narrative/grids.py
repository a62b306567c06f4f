"""The tables of a grid of objects by attributes, and its map turned to one object."""

import numpy as np
import pandas as pd

from chimap.analysis.wording import percent, quote
from chimap.narrative.document import Label, Listing, Table, Unit
from chimap.narrative.evidence import Evidence
from chimap.narrative.figure import Figure
from chimap.narrative.map_layers import Named
from chimap.narrative.map_points import Points
from chimap.narrative.maps import legend_of
from chimap.narrative.tables import table_of
from chimap.plot import Map
from chimap.results.cloud import Cloud
from chimap.results.turning import turned_to
from chimap.tabulation import LEVEL
from chimap.translation import mark, tr, trc

_OF_TICKS = (
    mark("Percentages of those who were asked about each."),
    mark("▲ ▼ Clearly more or less than is usual for this row, for a column with as many ticks overall."),
)
_OF_RATINGS = (
    mark("Mean ratings. Steps in words count from 1, and “don’t know” is left out."),
    mark("▲ ▼ Clearly higher or lower than is usual for this row, for a column that is rated as high overall."),
)


def grid_tables(evidence: Evidence) -> list[Table]:
    """The attributes by the objects, with the over- and under-indexed cells marked."""
    if evidence.stacked is None or evidence.comparison is None:
        return []
    is_rated = evidence.stacked.scale is not None
    columns, rows = ([Label("", name) for name in side] for side in evidence.sides)
    title, unit = (tr("Averages"), Unit.MEAN) if is_rated else (tr("Percentages"), Unit.SHARE)
    note, key = map(tr, _OF_RATINGS if is_rated else _OF_TICKS)
    if evidence.stacked.everyone:
        key += " " + tr("The figures are of everyone, and the marks are tested on a random subsample.")
    return [table_of(title, evidence.comparison, rows, columns, [unit] * len(rows), note, False, key)]


def grid_listings(evidence: Evidence) -> list[Listing]:
    """Each cell's index, and the test of each pair."""
    listings, stacked, pairs = [], evidence.stacked, evidence.analysis.pairs
    if stacked and evidence.comparison is not None:
        index = np.where(np.isfinite(evidence.comparison.value), stacked.index, np.nan)
        frame = pd.DataFrame(index.round(), pd.Index(stacked.attributes), pd.Index(stacked.objects)).astype("Int64")
        note = tr("100 is what is usual for the row, given the column's total. The map shows these departures.")
        listings.append(Listing(tr("Index"), frame.reset_index(names=tr("Attribute"), allow_duplicates=True), note))
    if pairs is not None:
        frame = pairs.set_axis(
            [trc("of a pair", "First"), trc("of a pair", "Second"), tr("Distance"), tr("p-value")], axis=1
        )
        frame[tr("Differ")] = np.where(pairs["p_value"] <= LEVEL, tr("Yes"), tr("Not clearly"))
        note = tr("The distance is on all the axes. The p-values allow for the number of pairs, and resample people.")
        listings.append(Listing(tr("Which differ"), frame, note))
    return listings


def turned_figures(evidence: Evidence) -> list[Figure]:
    """The map with the object in focus on its horizontal axis."""
    model, focus = evidence.analysis.model, evidence.analysis.focus
    if not focus or evidence.is_chance:
        return []
    masses = model.rows_.mass.to_numpy(), model.columns_.mass.to_numpy()
    rows, columns = turned_to(model.rows_.labels.get_loc(focus), model.row_profiles_.to_numpy(), masses[0])
    inertia, layers = masses[0] @ rows**2, []
    # One factor for both axes keeps the directions, and gives the columns the spread of the rows.
    for name, places, mass in zip(("rows", "columns"), (rows, columns * inertia.mean() ** 0.5), masses, strict=True):
        cloud = Cloud(model.clouds_[name].labels, places, inertia, mass)
        layers += Named(cloud, Points(evidence).of(cloud)).layers(legend_of(evidence)[name])
    shares, name = [percent(share) for share in inertia / model.total_inertia_], quote(focus)
    titles = [
        tr("Towards {name} ({shares} of the pattern)", name=name, shares=shares[0]),
        tr("What parts the others ({shares} of the pattern)", shares=shares[1]),
    ]
    caption = tr(
        "The map turned to {name}, which it shows without distortion. The further right something lies, the more than "
        "usual it goes with {name}.",
        name=name,
    )
    ends = [([tr("Unlike {focus}", focus=focus)], [tr("Like {focus}", focus=focus)]), ([], [])]
    view = Map(layers, titles, ends=ends, n_points=len(rows) + len(columns))
    return [Figure("turned", caption, [view], title=tr("turned to {focus}", focus=focus), is_asked_for=True)]
