"""The answers that a tracker may have offered for only a part of its time.

A brand that joins a list is exported like one that nobody chose until then. Its share among those interviewed since is
true either way, so long as it is named with that period.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from chimap.survey.cells import Floats, Mask
from chimap.survey.dates import as_dates
from chimap.survey.precedents import Precedents
from chimap.translation import dated, later
from chimap.variables import Key, Kind, Multiple, Single, Variable

LEAST_DAYS = 90
# How seldom chance may leave an answer out of the first or the last waves, or so many days.
BY_CHANCE = 1e-6
# Unless this share gave answers that lasted, a single choice only tells the time, as the month of the interview does.
_LASTING = 1 / 3
# Beside one answer that lasted, a late one tells of an event, as "Yes" to "Interviewed in lockdown" does.
_FEWEST_LASTING = 2
# Shares that would so add up to much over 100% show the fieldwork moving on, as from one country to the next.
_MOST_ADDED = 0.2


class Clock(NamedTuple):
    """When each respondent was interviewed, or NaN; the shortest silence that counts; and what a time is called."""

    times: Floats
    least: float
    name: Callable[[float], str]

    @classmethod
    def of_days(cls, days: Floats) -> "Clock":
        return cls(days, LEAST_DAYS, lambda day: later(dated, as_dates(np.array([day]))[0], "%d %b %Y"))

    @classmethod
    def of_waves(cls, wave: Variable) -> "Clock":
        (breakdown,) = wave.breakdowns.values()
        return cls(
            np.where(breakdown.base, breakdown.codes, np.nan), 1, lambda place: wave.question.options[int(place)]
        )

    def period(self, gave: Mask, base: Mask) -> tuple[float, float]:
        """The first and the last time that an answer was given; infinite where the silence beyond proves nothing."""
        given = self.times[gave & base]
        if not len(given := given[np.isfinite(given)]):
            return -np.inf, np.inf
        first, last, asked = given.min(), given.max(), self.times[base]
        silences = (np.mean(gap >= self.least) for gap in (first - asked, asked - last))
        came, went = ((1 - silent) ** len(given) < BY_CHANCE for silent in silences)
        if came and went and last - first < self.least - 1:  # no list changes for so short a time
            return -np.inf, np.inf
        return first if came else -np.inf, last if went else np.inf


def while_offered(variable: Variable, clock: Clock, precedents: Precedents) -> Variable:
    """The same answers, each among those interviewed while it was being given."""
    periods, unlisted = {}, dict[Key, Mask]()
    for offer, bases, gave in _offers(variable):
        ends = precedents.decide(("period", offer), clock.period(gave, np.any(list(bases.values()), axis=0)))
        if np.isfinite(ends).any():
            first, last = (clock.name(end) if np.isfinite(end) else "" for end in ends)
            periods[offer], outside = (first, last), (clock.times < ends[0]) | (clock.times > ends[1])
            unlisted |= {key: base & outside | unlisted.get(key, False) for key, base in bases.items()}
    if not periods:
        return variable
    if isinstance(variable, Multiple):
        shown = {key: base & ~unlisted[key] if key in unlisted else base for key, base in variable.shown.items()}
        return replace(variable, shown=shown, periods=periods, unlisted=unlisted)
    (breakdown,) = variable.breakdowns.values()
    is_question = breakdown.gave(*periods).sum() < (1 - _LASTING) * breakdown.base.sum()
    is_question &= len(set(variable.question.valid_options) - {key.option for key in periods}) >= _FEWEST_LASTING
    shares = (breakdown.gave(key).sum() / (breakdown.base & ~outside).sum() for key, outside in unlisted.items())
    is_question &= sum(shares) - breakdown.gave(*periods).sum() / breakdown.base.sum() < _MOST_ADDED
    is_question = precedents.decide(("lasting", variable.question.name), is_question)
    return replace(variable, periods=periods, unlisted=unlisted) if is_question else variable


def _offers(variable: Variable) -> Iterator[tuple[Key, dict[Key, Mask], Mask]]:
    """Each option, and each object of a grid: the bases of its answers, and who gave any of them."""
    if isinstance(variable, Multiple):
        boxes: dict[Key, list[Key]] = {}
        for key in variable.ticks:
            for offer in [key._replace(item=""), key._replace(option="")] if key.item else [key]:
                boxes.setdefault(offer, []).append(key)
        for offer, keys in boxes.items():
            yield offer, {key: variable.shown[key] for key in keys}, np.any([variable.ticks[k] for k in keys], axis=0)
    elif isinstance(variable, Single) and variable.question.kind is Kind.SINGLE and variable.question.role is None:
        # Fieldwork moves from one place, group or mode to the next, with no change in what is offered.
        (breakdown,) = variable.breakdowns.values()
        base = breakdown.base
        yield from ((key, {key: base}, breakdown.codes == place) for place, key in enumerate(breakdown.keys))
