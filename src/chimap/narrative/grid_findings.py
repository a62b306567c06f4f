"""Findings on what sets each object of a grid apart."""

from collections.abc import Iterator

import numpy as np

from chimap.analysis.wording import percent, quote
from chimap.narrative.contrasts import LEAST_GAP, PICKED_Z, figures_of_bars
from chimap.narrative.document import Bar, Finding, Label, Point
from chimap.narrative.evidence import Evidence
from chimap.variables import Key

_MOST_OBJECTS = 4


def what_each_owns(evidence: Evidence) -> Iterator[Finding]:
    """For a few objects, the attribute on which each leads all others, and by more than its fame would give."""
    stacked, table, name = evidence.stacked, evidence.comparison, evidence.analysis.questions[0].name
    if stacked is None or table is None:
        return
    shares = np.nan_to_num(table.value)
    excess = shares - np.outer(shares.sum(axis=1), shares.sum(axis=0)) / shares.sum()
    second, first = np.argsort(shares, axis=1)[:, -2:].T
    rows = np.arange(len(shares))
    gaps, told = shares[rows, first] - shares[rows, second], set[int]()
    for row in np.argsort(-gaps * excess[rows, first]):
        pair = first[row], second[row]
        is_telling = gaps[row] >= LEAST_GAP and excess[row, pair[0]] > 0 and pair[0] not in told
        if is_telling and len(told) < _MOST_OBJECTS and stacked.z(row, *pair) > PICKED_Z:
            told.add(pair[0])
            attribute = stacked.attributes[row]
            leader, rival = bars = tuple(Bar(stacked.objects[n], shares[row, n], table.base[row, n]) for n in pair)
            heading = f"{quote(leader.label)} is the one most often linked with {quote(attribute)}"
            text = (
                f"Of those asked about it, {percent(leader.value)} make that link. Next comes {quote(rival.label)}, "
                f"with {percent(rival.value)}."
            )
            shown = figures_of_bars(Label("", attribute), bars)
            keys = tuple(Key(name, bar.label, attribute) for bar in bars)
            yield Finding(Point.DIFFERENCE, heading, text, bars, shown, keys, interest=float(gaps[row]))
