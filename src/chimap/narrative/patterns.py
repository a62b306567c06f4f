"""Findings on the answers that go together on a map."""

from collections.abc import Iterator

import numpy as np

from chimap.analysis.wording import percent, quote, series
from chimap.narrative.contrasts import LEAST_GAP, PICKED_Z, against, bars_of, fitting
from chimap.narrative.document import Bar, Finding
from chimap.narrative.evidence import Evidence
from chimap.narrative.traits import Form, Trait
from chimap.variables import Key

_LEAST_SHARE, _MOST_PATTERNS = 0.2, 3


def patterns(evidence: Evidence) -> Iterator[Finding]:
    """The answers that most go together at each end of the sound axes, and the two that the first most opposes."""
    said: list[set[Key]] = []
    usual = _usual_gap(evidence)
    for axis in evidence.sound_axes:
        negative, positive = ([trait for trait in end if trait.telling] for end in evidence.ends(axis))
        traits, side = negative + positive, np.arange(len(negative) + len(positive)) < len(negative)
        if len(traits) < 2:
            continue
        table = evidence.compare(traits, traits)
        gap = np.nan_to_num(table.value - table.rest)
        large = ((gap >= LEAST_GAP + usual) & (table.value >= _LEAST_SHARE)) | (gap <= -LEAST_GAP)
        score = np.where((np.abs(table.z) > PICKED_Z) & large, gap * np.abs(table.z), 0)
        for end in sorted((side, ~side), key=lambda end: -score[np.ix_(end, end)].max(initial=0)):
            within = score * np.outer(end, end)
            for parts in said:
                told = np.array([trait.part in parts for trait in traits])
                within[np.outer(told, told)] = 0
            if within.max() > 0 and len(said) < _MOST_PATTERNS:
                row, column = map(int, np.unravel_index(within.argmax(), within.shape))
                family = [column, row]
                for other in np.argsort(-within[:, column]):
                    family += [other] if other not in family and (within[other, family] > 0).all() else []
                said.append({traits[member].part for member in family})
                yield _pair([traits[member] for member in family], bars_of(table, row, column, traits[column].name))
        # The opposite ends of closed questions are only their other answers.
        across = score * np.not_equal.outer(side, side)
        if axis == evidence.sound_axes[0] and across.min() < 0 and all(t.form is not Form.ANSWER for t in traits):
            row, column = map(int, np.unravel_index(across.argmin(), across.shape))
            yield _pair([traits[column], traits[row]], bars_of(table, row, column, traits[column].name))


def _usual_gap(evidence: Evidence) -> float:
    """When some people tick everything, any two boxes go together: a pair must then do better than most."""
    if not any(flaw.kind == "ticks" for flaw in evidence.meanings.findings):
        return 0.0
    table = evidence.compare(evidence.rows, evidence.rows)
    gaps = (table.value - table.rest)[table.z != 0]
    return max(float(np.median(gaps)), 0.0) if len(gaps) else 0.0


def _pair(family: list[Trait], bars: tuple[Bar, Bar]) -> Finding:
    """The first two of some traits, all of which go together, as their example."""
    (given, trait), together = family[:2], bool(bars[0].share > bars[1].share)
    names = list(dict.fromkeys(quote(member.title) for member in family))
    lists = [names if len(names) < 5 else [*names[:3], f"{len(names) - 3} more"], names[:3], names[:2]]
    headings = [f"{series(listed)} {'go together' if together else 'pull apart'}." for listed in lists]
    text = f"Of those who {given.verb}, {percent(bars[0].share)} {'also ' * together}{trait.verb}, {against(bars)}."
    return Finding(fitting(*headings), text, bars)
