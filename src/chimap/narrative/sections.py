"""Each analysis as a section, worked out once for the page, the maps and the workbook."""

from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from chimap.analysis.model import Analysis, Report
from chimap.analysis.wording import percent, sentence, series
from chimap.lexicon.shortening import clip, unnumbered
from chimap.narrative import guide, listings, maps
from chimap.narrative.comparisons import Comparison, compare
from chimap.narrative.evidence import Evidence
from chimap.narrative.findings import find, topline
from chimap.narrative.statements import Statement, lettered
from chimap.narrative.traits import Trait, traits_of
from chimap.narrative.voices import Voice, voices
from chimap.survey import Survey

_MOST_COLUMNS, _MOST_ROWS, _MOST_WORDS = 8, 60, 24
_built: "WeakKeyDictionary[Report, list[Section]]" = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Segments:
    """The clusters of an analysis: a sentence on each, their crosstab and their map."""

    statements: list[Statement]
    comparison: Comparison
    figure: maps.Figure


class Section:
    """All that is shown of one analysis, whatever its method."""

    def __init__(self, number: int, analysis: Analysis, survey: Survey | None, notice: str) -> None:
        self.number, self.analysis, self._survey, self._notice = number, analysis, survey, notice
        self.evidence = evidence = Evidence(analysis, survey)
        self.findings = find(evidence)
        self.verdict = guide.verdict(evidence)
        self.axes = guide.axis_notes(evidence, maps.axis_pairs(evidence)[0])
        self.counts = [lettered(own, evidence) for own in topline(evidence)] if evidence.is_chance else []
        self.matches = listings.matches_listing(evidence)

    @cached_property
    def figure(self) -> maps.Figure:
        """The map."""
        return self._titled(maps.main_figure(self.evidence))

    @cached_property
    def more_figures(self) -> list[maps.Figure]:
        """The maps for specialists."""
        return [self._titled(figure) for figure in maps.more_figures(self.evidence)]

    def _titled(self, figure: maps.Figure) -> maps.Figure:
        title = clip(self.analysis.title, 160) + (f" ({figure.name})" if figure.name else "")
        return replace(figure, title=title, notice=self._notice)

    @cached_property
    def _variables(self) -> list[str]:
        """Those that are shown first: the one asked for, those of the findings, then those that differ most."""
        evidence = self.evidence
        names = [evidence.by, *(own.variable for own in self.findings), *evidence.leading_variables]
        return [name for name in dict.fromkeys(names) if name in evidence.leading_variables]

    @property
    def figures(self) -> list[maps.Figure]:
        """Every map of the section."""
        return [self.figure, *self.more_figures, *([self.segments.figure] if self.segments else [])]

    @property
    def how_to_read(self) -> str:
        """One line under the map."""
        return guide.how_to_read(self.evidence, self.figure.has_arrows)

    @property
    def wordings(self) -> list[str]:
        """The questions as they were put, the open one first."""
        analysis = self.analysis
        questions = [analysis.text.question, *analysis.questions] if analysis.text else analysis.questions
        return list(dict.fromkeys(clip(unnumbered(question.wording or question.name), 400) for question in questions))

    @cached_property
    def voices(self) -> list[Voice]:
        """Typical words and quotes."""
        return voices(self.evidence, self._variables, self._survey)

    @cached_property
    def details(self) -> list[listings.Listing]:
        """The tables that are folded away."""
        evidence = self.evidence
        return [
            listings.axes_listing(evidence),
            *listings.context_listing(evidence),
            *listings.merges_listing(evidence),
        ]

    @property
    def notes(self) -> list[str]:
        """What was done to the data, and what the test and the bootstrap have to say."""
        results = [own for own in (self.analysis.test, self.analysis.bootstrap) if own is not None]
        return list(dict.fromkeys([*self.analysis.notes, *(note for own in results for note in own.notes)]))

    def abridged(self, table: Comparison) -> Comparison:
        """As much of a crosstab as a page can hold: the groups that differ most, and the rows that show it."""
        evidence = self.evidence
        if evidence.is_table:
            owners = [banner for banner, _ in table.columns]
            strength = pd.Series(np.square(table.z).sum(axis=0)).groupby(owners).max().sort_values(ascending=False)
            variables = list(dict.fromkeys([*(own.variable for own in self.findings if own.shares), *strength.index]))
        else:
            owners, variables = [group.variable for group in evidence.groups], self._variables
        cited = {evidence.by, *(own.variable for own in self.findings if own.shares)}
        columns: list[int] = []
        for variable in variables:
            own = [place for place, owner in enumerate(owners) if owner == variable][: 3 * _MOST_COLUMNS]
            fits = len(columns) + len(own) <= _MOST_COLUMNS + 3 * (variable in cited)
            differs = variable in cited or (table.notable[:, own].any() and not evidence.is_chance)
            if (differs and fits) or (not columns and not (self.analysis.text and evidence.is_chance)):
                columns += own
        table = table.take(columns=np.array(columns, int))
        if len({heading for heading, _ in table.rows}) == 1 and self.analysis.kind == "ticks":
            table = replace(table, rows=[("", name) for _, name in table.rows])
        if not self.analysis.text:
            return table.take(slice(_MOST_ROWS))
        interest = pd.Series(np.abs(table.z * table.notable).max(axis=1, initial=0) + 20 * table.overall)
        samples = [heading for heading, _ in table.rows]
        ranks = interest.groupby(samples).rank(method="first", ascending=False)
        return table.take((ranks <= max(_MOST_WORDS // len(set(samples)), 8)).to_numpy())

    @cached_property
    def segments(self) -> Segments | None:
        """The clusters, if they were asked for."""
        analysis, evidence = self.analysis, self.evidence
        if analysis.clusters is None or analysis.weights is None:
            return None
        labels = analysis.clusters.labels.reindex(analysis.weights.index)
        names = [f"Cluster {number}" for number in range(1, analysis.clusters.n_clusters + 1)]
        members = pd.Series(pd.Categorical.from_codes(labels.fillna(0).astype(int) - 1, names), labels.index)
        clusters = [own for own in traits_of(analysis, members.to_frame("Clusters")) if own.telling]
        rows = evidence.rows + [
            group for group in evidence.groups if group.kind != "low" and group not in evidence.rows
        ]
        table = compare(rows, clusters, evidence.weights)
        statements = [lettered(self._portrait(table, rows, place, own), evidence) for place, own in enumerate(clusters)]
        if evidence.is_chance:
            text = "The map does not beat chance, so these clusters only slice noise."
            statements = [Statement("Not real segments.", text, caution=True)]
        return Segments(statements, table, self._titled(maps.cluster_figure(evidence, members)))

    def _portrait(self, table: Comparison, rows: list[Trait], column: int, cluster: Trait) -> Statement:
        weights, z = self.evidence.weights, table.z[:, column] * table.notable[:, column]
        strength = [
            abs(own) * row.telling if row.kind == "high" else own * row.telling
            for own, row in zip(z, rows, strict=True)
        ]
        parts = [
            f"{'only ' if z[row] < 0 else ''}{percent(table.value[row, column])} {rows[row].verb} "
            f"(others: {percent(table.rest[row, column])})"
            for row in np.argsort(strength)[::-1][:3]
            if strength[row] > 0
        ]
        share = weights[cluster.has].sum() / weights[cluster.base].sum()
        text = sentence(series(parts)) if parts else "No answer is clearly more common here than elsewhere."
        return Statement(f"{cluster.name}: {percent(share)} of respondents.", text)


def notice(report: Report) -> str:
    """What every output of generated data must say."""
    return "Synthetic data: no real person gave these answers." if report.synthetic else ""


def sections_of(report: Report) -> list[Section]:
    """The sections of a report. They are kept as long as it is."""
    if report not in _built:
        _built[report] = [
            Section(number, own, report.survey, notice(report)) for number, own in enumerate(report.analyses, 1)
        ]
    return _built[report]
