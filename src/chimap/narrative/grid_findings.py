"""Findings on what sets each object of a grid apart, and on which objects differ."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from chimap.algebra.arrays import Floats
from chimap.analysis.wording import joined, percent, quote, series
from chimap.narrative.contrasts import LEAST_GAP, PICKED_Z, figures_of_bars
from chimap.narrative.document import Bar, Finding, Label, Point, Row, Table, Unit
from chimap.narrative.evidence import Evidence
from chimap.narrative.tables import PEOPLE
from chimap.tabulation import LEVEL, Comparison
from chimap.tabulation.grids import Stacked
from chimap.translation import tr, trn

_MOST_LEADERS, _MOST_OBJECTS, _MOST_PAIRS = 4, 5, 4
# A lead of a few points counts if it is over a small share, as a small brand's are.
_LEAST_EXCESS, _OF_THE_FOCUS, _OF_PAIRS = LEAST_GAP / 2, 1.0, 0.03


def grid_findings(evidence: Evidence) -> list[Finding]:
    """What the object in focus stands out for, what some others do, and which of them differ."""
    if evidence.stacked is None or evidence.comparison is None:
        return []
    objects, attributes = evidence.sides
    named = replace(evidence.stacked, objects=objects, attributes=attributes)
    cells, found, told = _Cells(named, evidence.comparison), [], set[int]()
    if focus := evidence.analysis.focus:
        told.add(column := evidence.stacked.objects.index(focus))
        sides = (next(cells.departures(sign, {column}), None) for sign in (1, -1))
        found += [replace(cells.departure(*cell), interest=_OF_THE_FOCUS) for cell in sides if cell]
    for row, first, second in cells.leads():
        if first not in told and len(found) < _MOST_LEADERS:
            told.add(first)
            found.append(cells.lead(row, first, second))
    for row, column in cells.departures(1, set(range(len(cells.stacked.objects))) - told):
        finding = cells.departure(row, column) if column not in told and len(found) < _MOST_OBJECTS else None
        told.add(column)
        if finding and not any(cells.stacked.keys[n][row] == other.keys[0] for other in found for n in told):
            found.append(finding)
    return [*found, *pair_findings(evidence)]


@dataclass(frozen=True)
class _Cells:
    stacked: Stacked
    table: Comparison

    @property
    def _range(self) -> float:
        return float(np.ptp(self.stacked.scale or (0, 1)))

    @property
    def _excess(self) -> Floats:
        return np.nan_to_num(self.table.value - self.stacked.expected) / self._range

    def leads(self) -> Iterator[tuple[int, int, int]]:
        """The attributes on which one object leads the next, and by more than its fame would give."""
        values = np.nan_to_num(self.table.value, nan=float(np.nanmin(self.table.value, initial=0))) / self._range
        second, first = np.argsort(values, axis=1)[:, -2:].T
        rows = np.arange(len(values))
        gaps, excess = values[rows, first] - values[rows, second], self._excess[rows, first]
        for row in np.argsort(-gaps * excess):
            if gaps[row] >= LEAST_GAP and excess[row] > 0 and self.stacked.z(row, first[row], second[row]) > PICKED_Z:
                yield row, first[row], second[row]

    def departures(self, sign: int, columns: set[int]) -> Iterator[tuple[int, int]]:
        """The marked cells of some objects, the furthest above (or below) what is expected first."""
        excess = sign * self._excess * self.table.notable * (sign * self.table.z > 0)
        for row, column in zip(*np.unravel_index(np.argsort(-excess, axis=None), excess.shape), strict=True):
            if excess[row, column] >= _LEAST_EXCESS and column in columns:
                yield int(row), int(column)

    def lead(self, row: int, first: int, second: int) -> Finding:
        leader, rival = (quote(self.stacked.objects[column]) for column in (first, second))
        attribute, (most, next_most) = quote(self.stacked.attributes[row]), self.table.value[row, [first, second]]
        if self.stacked.scale:
            heading = tr("{leader} is rated highest on {attribute}", leader=leader, attribute=attribute)
            text = tr(
                "Its mean is {mean}. Next comes {rival}, with {mean2}.",
                mean=Unit.MEAN.spell(most),
                rival=rival,
                mean2=Unit.MEAN.spell(next_most),
            )
        else:
            heading = tr("{leader} is the one most often linked with {attribute}", leader=leader, attribute=attribute)
            text = tr(
                "Of those asked about it, {share} make that link. Next comes {rival}, with {share2}.",
                share=percent(most),
                rival=rival,
                share2=percent(next_most),
            )
        return self._finding(heading, text, row, [first, second], (most - next_most) / self._range)

    def departure(self, row: int, column: int) -> Finding:
        name, attribute = quote(self.stacked.objects[column]), quote(self.stacked.attributes[row])
        value, expected = self.table.value[row, column], self.stacked.expected[row, column]
        heading = (
            tr("{name} stands out most for {attribute}", name=name, attribute=attribute)
            if value > expected
            else tr("{name} lags most on {attribute}", name=name, attribute=attribute)
        )
        if self.stacked.scale:
            mean, usual = Unit.MEAN.spell(value), Unit.MEAN.spell(expected)
            text = tr(
                "Its mean is {mean}. For one that is rated as high overall, {usual} would be usual.",
                mean=mean,
                usual=usual,
            )
        else:
            text = tr(
                "Of those asked about it, {share} make that link. For one that gets as many ticks overall, {share2} "
                "would be usual.",
                share=percent(value),
                share2=percent(expected),
            )
        found = self._finding(heading, text, row, [column], abs(value - expected) / self._range / 2)
        return replace(found, bars=(*found.bars, Bar(tr("Usual"), float(expected), np.nan))) if found.bars else found

    def _finding(self, heading: str, text: str, row: int, columns: list[int], interest: float) -> Finding:
        stacked, counted = self.stacked, Label("", self.stacked.attributes[row])
        every = list(map(Bar, stacked.objects, self.table.value[row], self.table.base[row]))
        bars = tuple(every[column] for column in columns)
        keys = tuple(stacked.keys[column][row] for column in columns)
        if stacked.scale is None:
            shown = figures_of_bars(counted, bars)
            ranking = tuple(sorted((bar for bar in every if np.isfinite(bar.value)), key=lambda bar: -bar.value))
            return Finding(
                Point.DIFFERENCE, heading, text, bars, shown, keys, interest=float(interest), ranking=ranking
            )
        means = Row(counted, Unit.MEAN, [float(bar.value) for bar in bars])
        people = Row(Label("", tr(PEOPLE)), Unit.PEOPLE, [float(bar.base) for bar in bars])
        shown = Table(tr("Figures"), [Label("", bar.label) for bar in bars], [means, people])
        return Finding(Point.DIFFERENCE, heading, text, (), shown, keys, interest=float(interest))


def pair_findings(evidence: Evidence) -> Iterator[Finding]:
    """Which objects, or groups, the answers tell apart."""
    pairs = evidence.analysis.pairs
    if pairs is None or len(pairs) < 2:
        return
    alike, total = pairs[pairs["p_value"] > LEVEL], len(pairs)
    apart = pairs[pairs["p_value"] <= LEVEL][::-1]
    few = alike if len(alike) <= len(apart) else apart
    named = [series([quote(first), quote(second)]) for first, second in zip(few["first"], few["second"], strict=True)]
    listed = joined([*islice(named, _MOST_PAIRS), *["…"] * (len(named) > _MOST_PAIRS)])
    if alike.empty:
        heading = tr("All {count:,} differ from one another", count=len(evidence.analysis.model.rows_))
        nearest = quote(pairs["first"].iloc[0]), quote(pairs["second"].iloc[0])
        text = tr(
            "Each pair differs by more than chance would give. The most alike are {nearest} and {nearest2}.",
            nearest=nearest[0],
            nearest2=nearest[1],
        )
    elif apart.empty:
        heading = tr("No two differ clearly from each other")
        text = tr("Taken together they differ, but the sample is too small to say which.")
    elif few is alike:
        heading = trn(
            "{count:,} of the {total:,} pairs differs clearly",
            "{count:,} of the {total:,} pairs differ clearly",
            len(apart),
            total=total,
        )
        text = tr("These answers do not tell apart: {listed}.", listed=listed)
    else:
        heading = tr("Of the {total:,} pairs, most are not told apart", total=total)
        text = tr("These differ by more than chance would give: {listed}.", listed=listed)
    yield Finding(Point.PATTERN, heading, text.replace("….", "…"), interest=_OF_PAIRS if evidence.stacked else 0)
