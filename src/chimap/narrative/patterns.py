"""Findings on the answers that go together on a map."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from chimap.analysis.model import Shortfall
from chimap.analysis.wording import percent, quote, series
from chimap.methods.artefacts import Cause
from chimap.narrative.contrasts import LEAST_GAP, PICKED_Z, contrast
from chimap.narrative.document import Finding, Point
from chimap.narrative.evidence import Evidence
from chimap.narrative.obvious import worth
from chimap.narrative.traits import Form, Trait
from chimap.tabulation import Comparison
from chimap.translation import mark, tr
from chimap.variables import Key

_LEAST_SHARE, _MOST_PATTERNS, _MOST_ROWS, _LONGEST_HEADING = 0.2, 3, 100, 100
# The items of one scale or list nearly always go together, which is no news to open a report with.
_ACROSS, _WITHIN, _WITHIN_AS_USUAL = 0.7, 0.35, 0.08
# Headings for items that go opposite ways, and for items that go together.
_RANKED = (
    mark("People who rank {first} high tend to rank {others} low"),
    mark("People tend to rank {first} and {others} alike"),
)
_TICKED = (
    mark("People who choose {first} are less likely to choose {second}"),
    mark("{first} and {second} tend to be chosen together"),
)
_ANSWERED = (
    mark("Answers to {first} and {others} tend to go opposite ways"),
    mark("Answers to {first} go together with those to {others}"),
)


def patterns(evidence: Evidence) -> list[Finding]:
    """What goes together at the ends of the sound axes; or, if those hold no pair, among any of the map's answers."""
    axes = [axis for axis in evidence.sound_axes if evidence.lack(axis) is not Shortfall.LEVEL]
    ends = [evidence.ends(axis) for axis in axes]
    if axes != evidence.sound_axes:
        ends += [(alike, []) for alike in _by_quarter(evidence, axes)]
    found = list(_among(evidence, ends))
    return found or list(_among(evidence, [(evidence.rows[:_MOST_ROWS], [])] if evidence.sound_axes else []))[:1]


def _by_quarter(evidence: Evidence, axes: Sequence[int]) -> list[list[Trait]]:
    """The items on the same sides of some axes. On a common level all go together, even those mapped far apart."""
    cloud, found = evidence.analysis.anchor, dict[tuple[bool, ...], list[Trait]]()
    for label, place in zip(cloud.labels, cloud.values, strict=True):
        if label not in evidence.analysis.opposites and (trait := evidence.trait_at(label)):
            found.setdefault(tuple(place[axis - 1] > 0 for axis in axes), []).append(trait)
    return [alike[:_MOST_ROWS] for alike in found.values()]


def _among(evidence: Evidence, axes: Sequence[tuple[list[Trait], list[Trait]]]) -> Iterator[Finding]:
    """The answers that most go together at each end of some axes, and the two that the first most opposes."""
    said: list[set[Key]] = []
    usual = _usual_gap(evidence)
    for place, ends in enumerate(axes):
        negative, positive = ([trait for trait in end if trait.telling] for end in ends)
        traits, side = negative + positive, np.arange(len(negative) + len(positive)) < len(negative)
        if len(traits) < 2 or evidence.source is None:
            continue
        table = evidence.compare(traits, map(evidence.source.against_real_answers, traits))
        gap = np.nan_to_num(table.value - table.rest)
        large = ((gap >= LEAST_GAP + usual) & (table.value >= _LEAST_SHARE)) | (gap <= -LEAST_GAP)
        weights = worth(evidence.source, traits, traits, table, (np.abs(table.z) > PICKED_Z) & large)
        score = gap * np.abs(table.z) * weights
        for end in sorted((side, ~side), key=lambda end: -score[np.ix_(end, end)].max(initial=0)):
            within = score * np.outer(end, end)
            for parts in said:
                told = np.array([trait.part in parts for trait in traits])
                within[told] = within[:, told] = 0
            if within.max() > 0 and len(said) < _MOST_PATTERNS:
                row, column = map(int, np.unravel_index(within.argmax(), within.shape))
                family = [column, row]
                for other in np.argsort(-within[:, column]):
                    family += [other] if other not in family and (within[other, family] > 0).all() else []
                said.append({traits[member].part for member in family})
                members = [traits[member] for member in family]
                yield _pair(members, table.take([row], [column]), weights[row, column], evidence.stem_with_scale)
        # The opposite ends of closed questions are only their other answers.
        across = score * np.not_equal.outer(side, side)
        if place == 0 and across.min() < 0 and all(trait.form is not Form.ANSWER for trait in traits):
            row, column = map(int, np.unravel_index(across.argmin(), across.shape))
            members = [traits[column], traits[row]]
            yield _pair(members, table.take([row], [column]), weights[row, column], evidence.stem_with_scale)


def _usual_gap(evidence: Evidence) -> float:
    """When some people tick everything, any two boxes go together: a pair must then do better than most."""
    if not any(flaw.kind == Cause.TICKS for flaw in evidence.meanings.findings):
        return 0.0
    table = evidence.compare(evidence.rows[:_MOST_ROWS], evidence.rows[:_MOST_ROWS])
    gaps = (table.value - table.rest)[table.z != 0]
    return max(float(np.median(gaps)), 0.0) if len(gaps) else 0.0


def _pair(family: list[Trait], cell: Comparison, weight: float, topic: str) -> Finding:
    """The first two of some traits, all of which go together, as their example."""
    (given, trait), together = family[:2], bool(cell.value[0, 0] > cell.rest[0, 0])
    is_one_scale = all((member.form, member.name) == (Form.HIGH, given.name) for member in family)
    are_numbers = all(t.form is Form.HIGH and not (t.is_step or t.part.option) for t in (given, trait))
    heading, names_more = "", False
    names = [quote(each.label.name if topic else each.subject) for each in family]
    if is_one_scale and not given.statement:
        template = (_RANKED if given.part.option else _ANSWERED)[together]
        headings = {count: tr(template, first=names[0], others=series(names[1:count])) for count in (4, 3, 2)}
        count = next((count for count, heading in headings.items() if len(heading) <= _LONGEST_HEADING), 2)
        heading, names_more = headings[count], min(count, len(names)) > 2
    elif given.form is trait.form is Form.TICK and topic:
        heading = tr(_TICKED[together], first=quote(given.label.name), second=quote(trait.label.name))
    elif are_numbers:
        heading = tr(_ANSWERED[together], first=names[0], others=names[1])
    is_within = is_one_scale or given.part.variable == trait.part.variable or (are_numbers and bool(topic))
    is_within = is_within or (given.is_step and given.name == trait.name)
    is_usual = together or (is_one_scale and bool(given.part.option))  # to rank one higher is to rank another lower
    within = _WITHIN_AS_USUAL if is_usual else _WITHIN
    found = contrast(Point.PATTERN, trait, given, cell, weight * (within if is_within else _ACROSS), heading)
    if not (are_numbers or (is_one_scale and given.is_step)):
        return found
    text = tr(
        mark("Of those who answer {name} to the first, {share} do so to {second}, against {rest} of the others.")
        if names_more
        else mark("Of those who answer {name} to the first, {share} do so to the second, against {rest} of the others.")
        if given.name == trait.name
        else mark(
            "Of those who answer {name} to the first, {share} answer {other} to the second, "
            "against {rest} of the others."
        ),
        other=trait.name,
        second=names[1],
        name=given.name,
        share=percent(cell.value[0, 0]),
        rest=percent(cell.rest[0, 0]),
    )
    return replace(found, text=text).under("" if given.statement else topic)
