"""Which columns of two translations hold one question: those in the same place, around any that only one has."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chimap.lexicon import fold, plain
from chimap.survey.cells import Floats
from chimap.survey.samples.by_name import Pairs
from chimap.survey.sheet import Column

# The most that a column may have moved, beyond the difference in the files' lengths.
_SLACK = 3
# What leaving out a column costs, where a pair earns up to about 3.
_GAP = 0.5
# A pair is sure if every alignment without it is worse by this much.
_MARGIN = 0.3
_UNLIKE = -2.0
_MOST_OPTIONS = 30


@dataclass(frozen=True)
class _Outline:
    """What survives translation: how a column was answered, and the look of its header."""

    header: str
    answers: frozenset[str]
    filled: float
    variety: float
    numbers: Floats | None

    @classmethod
    def of(cls, column: Column) -> "_Outline":
        counts = column.cells.counts * column.valid
        numeric = np.isfinite(column.numbers) & (counts > 0)
        numbers = None
        if 2 * counts[numeric].sum() > counts.sum():
            numbers = np.quantile(column.numbers[numeric], [0.02, 0.98], weights=counts[numeric], method="inverted_cdf")
        answers = frozenset(fold(answer) for answer, _ in column.tally.most_common(_MOST_OPTIONS))
        return cls(
            plain(column.title)[-80:], answers, column.filled.mean(), len(column.tally) / max(counts.sum(), 1), numbers
        )

    def likeness(self, other: "_Outline") -> float:
        header = difflib.SequenceMatcher(None, self.header, other.header).ratio()
        if not (self.answers and other.answers):
            return header
        if (self.numbers is None) != (other.numbers is None):
            return _UNLIKE
        shared = len(self.answers & other.answers) / len(self.answers | other.answers)
        sizes = sorted((len(self.answers), len(other.answers)))
        if self.numbers is not None and other.numbers is not None:
            lows, highs = np.sort([self.numbers, other.numbers], axis=0).T
            shared = max(highs[0] - lows[1] + 1, 0) / (highs[1] - lows[0] + 1)
        return (
            header
            + shared
            + sizes[0] / sizes[1]
            - abs(self.variety - other.variety)
            - abs(self.filled - other.filled) / 2
        )


def _best_totals(scores: Floats) -> Floats:
    """The best total of an alignment of the first i rows with the first j columns."""
    gaps = _GAP * np.arange(scores.shape[1] + 1)
    totals = [-gaps]
    for line in scores:
        reached = np.maximum(totals[-1] - _GAP, np.append(-np.inf, totals[-1][:-1] + line))
        totals.append(np.maximum.accumulate(reached + gaps) - gaps)
    return np.array(totals)


def same_places(ours: Sequence[Column], theirs: Sequence[Column]) -> Pairs:
    """The pairs of the best alignment. Where an extra column could be any of several, none of those is paired."""
    old, new = [_Outline.of(column) for column in ours], [_Outline.of(column) for column in theirs]
    extra = len(old) - len(new)
    scores = np.full((len(new), len(old)), -np.inf)
    for i, outline in enumerate(new):
        for j in range(max(i + min(extra, 0) - _SLACK, 0), min(i + max(extra, 0) + _SLACK + 1, len(old))):
            scores[i, j] = outline.likeness(old[j])
    before, after = _best_totals(scores), _best_totals(scores[::-1, ::-1])[::-1, ::-1]
    paired = before[:-1, :-1] + scores + after[1:, 1:]
    unpaired = (before[:-1] + after[1:]).max(axis=1) - _GAP
    best, second = paired.argmax(axis=1), np.sort(np.column_stack([paired, unpaired]), axis=1)[:, -2]
    return {i: int(j) for i, j in enumerate(best) if paired[i, j] - second[i] >= _MARGIN}
