"""Findings on the answers that go together on a map."""

from collections.abc import Iterator

import numpy as np

from chimap.analysis.wording import percent, quote, series
from chimap.narrative.comparisons import compare
from chimap.narrative.evidence import Evidence
from chimap.narrative.statements import LEAST_GAP, PICKED_Z, Statement, against, fitting
from chimap.narrative.traits import Trait

_LEAST_SHARE, _MOST_PATTERNS = 0.2, 3


def patterns(evidence: Evidence) -> Iterator[Statement]:
    """The answers that most go together at each end of the sound axes, and the two that the first most opposes."""
    said: list[set[str]] = []
    usual = _usual_gap(evidence)
    for axis in evidence.sound_axes:
        negative, positive = ([trait for trait in end if trait.telling] for end in evidence.ends(axis))
        traits, side = negative + positive, np.arange(len(negative) + len(positive)) < len(negative)
        if len(traits) < 2:
            continue
        table = compare(traits, traits, evidence.weights)
        gap = np.nan_to_num(table.value - table.rest)
        large = ((gap >= LEAST_GAP + usual) & (table.value >= _LEAST_SHARE)) | (gap <= -LEAST_GAP)
        score = np.where((np.abs(table.z) > PICKED_Z) & large, gap * np.abs(table.z), 0)
        for end in sorted((side, ~side), key=lambda end: -score[np.ix_(end, end)].max(initial=0)):
            own = score * np.outer(end, end)
            for variables in said:
                told = np.array([trait.variable in variables for trait in traits])
                own[np.outer(told, told)] = 0
            if own.max() > 0 and len(said) < _MOST_PATTERNS:
                row, column = map(int, np.unravel_index(own.argmax(), own.shape))
                family = [column, row]
                for other in np.argsort(-own[:, column]):
                    family += [other] if other not in family and (own[other, family] > 0).all() else []
                said.append({traits[member].variable for member in family})
                shares = table.value[row, column], table.rest[row, column]
                yield _pair([traits[member] for member in family], shares, len(said) == 1)
        # The opposite ends of closed questions are only their other answers.
        across = score * np.not_equal.outer(side, side)
        if axis == evidence.sound_axes[0] and across.min() < 0 and all(trait.kind != "answer" for trait in traits):
            row, column = map(int, np.unravel_index(across.argmin(), across.shape))
            yield _pair([traits[column], traits[row]], (table.value[row, column], table.rest[row, column]))


def _usual_gap(evidence: Evidence) -> float:
    """When some people tick everything, any two boxes go together: a pair must then do better than most."""
    if not any(flaw.kind == "ticks" for flaw in evidence.meanings.findings):
        return 0.0
    table = compare(evidence.rows, evidence.rows, evidence.weights)
    gaps = (table.value - table.rest)[table.z != 0]
    return max(float(np.median(gaps)), 0.0) if len(gaps) else 0.0


def _pair(family: list[Trait], shares: tuple[float, float], is_first: bool = False) -> Statement:
    """The first two of some traits, all of which go together, as their example."""
    (given, trait), together = family[:2], bool(shares[0] > shares[1])
    verb, leads = "go together" if together else "pull apart", []
    if not any(own.long_question and own.kind != "tick" for own in family[:2]):
        names = list(dict.fromkeys(quote(own.title) for own in family if own.kind == "tick" or not own.long_question))
        lists = [names if len(names) < 5 else [*names[:3], f"{len(names) - 3} more"], names[:3], names[:2]]
        leads = [f"{series(own)} {verb}." for own in lists]
    plain = "The main pattern." if is_first else "Another pattern." if together else "The main divide."
    does = trait.verb.removesuffix(f" for {quote(given.heading)}")
    text = f"Of those who {given.verb}, {percent(shares[0])} {'also ' * together}{does}, {against(shares)}."
    return Statement(fitting(*leads, plain), text, shares)
