"""The groups of a structuring factor: their map, and the tests of their places."""

from dataclasses import replace

import numpy as np
import pandas as pd

from chimap.analysis.model import Factor
from chimap.analysis.wording import quote
from chimap.narrative.document import Listing
from chimap.narrative.evidence import Evidence
from chimap.narrative.figure import Figure
from chimap.narrative.maps import figure_of
from chimap.plot import Ellipses, Layer, LayerKind, concentration_ellipses
from chimap.results.cloud import Cloud
from chimap.tabulation.subclouds import Contrasts
from chimap.translation import mark, tr

_MOST_ELLIPSES = 8
_SPREAD = mark("The groups of {question}. Each dot is a respondent. Where ellipses overlap, so do the groups' answers.")
_MEANS = mark("The average respondent of each group of {question}.")
_GRID = mark(
    "The average respondent of each group of {question}. Lines join the groups that share an answer. Where they run "
    "parallel, each question makes the same difference whatever the answer to the other."
)
_SIZE = mark("A deviation is in standard deviations of the axis; from 0.4 it is notable. Each p-value is of one test.")
_TYPICALITY = mark("Whether a group lies off the centre of all the respondents.")
_HOMOGENEITY = mark("Whether two groups lie apart.")


def factor_figures(evidence: Evidence) -> list[Figure]:
    """Concentration ellipses among the respondents or, for a crossed question, the grid of its mean points."""
    cloud, figures = evidence.analysis.respondent_cloud, []
    for number, factor in enumerate(evidence.analysis.factors, 1):
        assert cloud is not None
        people = replace(cloud, masses=evidence.weights / evidence.weights.sum())
        spread = concentration_ellipses(people, factor.groups)
        if factor.cells or len(spread.labels) > _MOST_ELLIPSES:
            caption, layers, ellipses = tr(_GRID) if factor.cells else tr(_MEANS), [_means(factor, spread, people)], []
        else:
            members = factor.groups.astype("str").fillna(tr("No group")).tolist()
            caption, layers, ellipses = tr(_SPREAD), [Layer("rows", people, LayerKind.CROWD, groups=members)], [spread]
        name = _name(factor, evidence)
        figure = figure_of(evidence, f"factor-{number}", caption.format(question=quote(name)), layers, ellipses)
        figures.append(replace(figure, title=name))
    return figures


def _means(factor: Factor, spread: Ellipses, people: Cloud) -> Layer:
    centres = Cloud(spread.labels, spread.centres, people.eigenvalues)
    if not factor.cells:
        return Layer("groups", centres, groups=[tr("Groups")] * len(centres))
    cells = pd.DataFrame(factor.cells)
    paths = [list(line.index) for side in cells.columns for _, line in cells.groupby(side, sort=False)]
    # The question with fewer answers gives the colours, so that each label needs only the other's answer.
    coloured = int(cells.nunique().argmin())
    wording = [("", answer) for answer in cells[1 - coloured]]
    return Layer("groups", centres, groups=cells[coloured].tolist(), wording=wording, paths=paths)


def factor_listings(evidence: Evidence) -> list[Listing]:
    """The tests of every factor that does not shape the axes."""
    factors = evidence.analysis.factors
    typicality = [_rows(factor, factor.typicality, evidence) for factor in factors if factor.typicality]
    homogeneity = [_rows(factor, factor.homogeneity, evidence) for factor in factors if factor.homogeneity]
    tables = (
        (tr("Typicality tests"), typicality, tr(_TYPICALITY)),
        (tr("Homogeneity tests"), homogeneity, tr(_HOMOGENEITY)),
    )
    return [
        Listing(title, pd.concat(parts, ignore_index=True), " ".join([note, tr(_SIZE)]))
        for title, parts, note in tables
        if parts
    ]


def _rows(factor: Factor, found: Contrasts, evidence: Evidence) -> pd.DataFrame:
    places, names = np.array(found.groups), factor.groups.cat.categories
    columns: dict[str, object] = {tr("Question"): _name(factor, evidence), tr("Group"): names[places[:, 0]]}
    if places.shape[1] > 1:
        columns[tr("Against")] = names[places[:, 1]]
    else:
        columns[tr("People")] = factor.groups.value_counts(sort=False).to_numpy()
    measures = {tr("Deviation"): found.deviation, "Z": found.z, tr("p-value"): found.p_value}
    axes = range(found.z.shape[1])
    return pd.DataFrame(columns | {f"{name} {n + 1}": values[:, n] for n in axes for name, values in measures.items()})


def _name(factor: Factor, evidence: Evidence) -> str:
    assert evidence.source is not None
    return evidence.source.names.subject(factor.key)
