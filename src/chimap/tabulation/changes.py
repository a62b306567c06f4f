"""The answers whose share changed between waves, with the false-discovery rate held over all of them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from chimap.algebra.arrays import Booleans, Floats, Integers, ratio
from chimap.lexicon import is_catch_all, is_none_of_these
from chimap.survey import Survey
from chimap.tables.limits import LEVEL
from chimap.tabulation.census import Population
from chimap.tabulation.comparability import Comparable, Obstacle, Part, Questionnaires, Skipped
from chimap.tabulation.comparison import compare
from chimap.tabulation.measures import RARE, Answer
from chimap.variables import WRITE_IN, Kind

# The change from the first wave to the last is the one to tell, if it is this much of the largest.
_MOST_OF_IT = 0.7
_MANY_WAVES = 5


@dataclass(frozen=True, eq=False)
class Series:
    """An answer's share and base in each wave; NaN where it is not compared.

    `p_value` allows for the several pairs of waves that were tested, and `pair` holds the two to tell of.
    """

    part: Part
    answer: Answer
    shares: Floats
    bases: Floats
    p_value: float
    pair: tuple[int, int]

    @property
    def waves(self) -> Integers:
        """The places of the waves that are compared."""
        return np.flatnonzero(np.isfinite(self.shares))

    @property
    def size(self) -> float:
        """From its lowest share to its highest."""
        return float(np.ptp(self.shares[self.waves]))

    @property
    def gap(self) -> float:
        return float(self.shares[self.pair[1]] - self.shares[self.pair[0]])


@dataclass(frozen=True, eq=False)
class Tracking:
    """Every answer that was `tested`; the `changes` that pass, largest first; and what was `skipped`."""

    tested: list[Series]
    changes: list[Series]
    skipped: list[Skipped]


def track(survey: Survey, parts: Iterable[Part], among: Booleans, population: Population) -> Tracking:
    """Follow some answers through a survey's waves. The parts come in the questionnaire's order."""
    from scipy.stats import false_discovery_control

    questionnaires = Questionnaires(survey, among, population)
    rows = [row for part in parts for row in questionnaires.comparable(part)]
    alike: dict[bytes, list[Comparable]] = {}
    for row in _on_their_own(rows, questionnaires.skipped):
        alike.setdefault(row.waves.tobytes(), []).append(row)
    tested = [series for some in alike.values() for series in _tested(some, questionnaires, population)]
    passes = false_discovery_control([series.p_value for series in tested]) <= LEVEL if tested else []
    changes = [series for series, passed in zip(tested, np.atleast_1d(passes), strict=True) if passed]
    return Tracking(tested, sorted(changes, key=lambda series: -series.size), questionnaires.skipped)


def _on_their_own(rows: Sequence[Comparable], skipped: list[Skipped]) -> Iterator[Comparable]:
    """Without what depends on a list that changed: "other", "none of these", and who ranks a thing first."""
    lacking: dict[str, set[int]] = {}
    for skip in (s for s in skipped if s.obstacle in (Obstacle.NOT_OFFERED, Obstacle.NOT_ASKED) and s.part.option):
        lacking.setdefault(skip.part.variable, set()).update(skip.waves)
    for row in (row for row in rows if row.answer.key.option not in (RARE, WRITE_IN)):
        key, waves = row.answer.key, row.waves.copy()
        if key.variable in lacking and (
            row.part.question.kind is Kind.RANKING
            or any(is_catch_all(name) or is_none_of_these(name) for name in filter(None, key[1:]))
        ):
            lost = tuple(wave for wave in sorted(lacking[key.variable]) if waves[wave])
            skipped += [Skipped(row.part.key, Obstacle.OTHER_OPTIONS, lost)] * bool(lost)
            waves[list(lost)] = False
        if waves.sum() > 1:
            yield row._replace(waves=waves)


def _tested(rows: Sequence[Comparable], questionnaires: Questionnaires, population: Population) -> Iterator[Series]:
    """Each wave against the one before, the first and the last. Simes's rule makes one p-value of those.

    Of many waves, the first third is also set against the last, to find a slow drift. That takes half of the level.
    """
    waves = np.flatnonzero(rows[0].waves).tolist()
    pairs = [(a, b) for n, a in enumerate(waves) for b in waves[n + 1 :] if not n or b in (waves[n + 1], waves[-1])]
    groups = [questionnaires.in_waves(pair[1:], pair) for pair in pairs]
    if third := (len(waves) + 1) // 3 * (len(waves) >= _MANY_WAVES):
        groups.append(questionnaires.in_waves(waves[-third:], waves[:third] + waves[-third:]))
    table, (earlier, later) = compare([row.answer for row in rows], groups, population), np.array(pairs).T
    n_pairs, whole = len(pairs), len(waves) - 2
    for place, row in enumerate(rows):
        shares, bases = np.full((2, len(row.waves)), np.nan)
        shares[earlier], shares[later] = table.rest[place, :n_pairs], table.value[place, :n_pairs]
        bases[earlier], bases[later] = table.rest_base[place, :n_pairs], table.base[place, :n_pairs]
        gaps, doubts = np.abs(table.value[place] - table.rest[place]), row.doubt[earlier, later]
        doubts = np.append(doubts, doubts.max())[: len(groups)]
        p_values = 2 * special.ndtr(-np.abs(table.z[place]) * ratio(gaps - doubts, gaps, 0.0).clip(0))
        p_values, drift = p_values[:n_pairs], p_values[n_pairs:].min(initial=1)
        simes = (np.sort(p_values) * n_pairs / np.arange(1, n_pairs + 1)).min()
        sure = gaps[:n_pairs] * (p_values <= max(LEVEL / n_pairs, p_values.min()))
        told = whole if drift < simes or sure[whole] >= _MOST_OF_IT * sure.max() else int(sure.argmax())
        p_value = min(2 * simes, 2 * drift, 1) if third else simes
        yield Series(row.part, row.answer, shares, bases, float(p_value), pairs[told])
