"""Days cut into waves: at the pauses in the fieldwork or, if it never pauses, by the calendar."""

from datetime import date
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from chimap.survey.cells import Codes, Floats
from chimap.survey.dates import as_dates
from chimap.translation import dated, later, tr

MOST_WAVES, FEWEST_IN_A_WAVE = 40, 30
# A pause parts two waves if it lasts this many days. Beyond so many waves, a longer period reads better.
_PAUSE, _MOST_BY_DEFAULT = 28, 12


class Period(StrEnum):
    """A stretch of the calendar."""

    YEAR = "year"
    QUARTER = "quarter"
    MONTH = "month"
    WEEK = "week"
    DAY = "day"


# Each period's code in pandas, and its length in days.
_CALENDAR = {
    Period.YEAR: ("Y", 365),
    Period.QUARTER: ("Q", 91),
    Period.MONTH: ("M", 30),
    Period.WEEK: ("W", 7),
    Period.DAY: ("D", 1),
}


class Span(NamedTuple):
    """A wave's name, and its first and last day since 1970."""

    name: str
    first: float
    last: float


def spans_of(days: Floats, period: Period | None = None) -> list[Span]:
    """The waves in some respondents' days, in their order."""
    distinct, counts = np.unique(days[np.isfinite(days)], return_counts=True)
    if period:
        return _by_calendar(distinct, period)
    rounds = rounds_in(distinct, counts)
    if 1 < len(rounds) <= _MOST_BY_DEFAULT:
        return [Span(name, *ends) for name, ends in zip(names_of(rounds), rounds, strict=True)]
    # A few stray dates, such as those of test interviews, do not stretch the fieldwork.
    first, last = np.quantile(distinct, [0.01, 0.99], weights=counts, method="inverted_cdf")
    period = next((each for each in Period if last - first >= 2 * _CALENDAR[each][1]), Period.DAY)
    spans = _by_calendar(distinct, period)
    sizes = [counts[(distinct >= span.first) & (distinct <= span.last)].sum() for span in spans]
    return [
        span
        for span, size in zip(spans, sizes, strict=True)
        if size >= FEWEST_IN_A_WAVE or (span.last >= first and span.first <= last)
    ]


def rounds_in(distinct: Floats, counts: Codes) -> list[tuple[float, float]]:
    """The first and last day of each burst of interviews. None is much longer than the pauses beside it."""
    starts = np.flatnonzero(np.diff(distinct, prepend=-np.inf) >= _PAUSE)
    bursts = zip(np.split(distinct, starts[1:]), np.add.reduceat(counts, starts), strict=True)
    rounds = np.array([(days[0], days[-1]) for days, size in bursts if size >= FEWEST_IN_A_WAVE]).reshape(-1, 2)
    lengths, pauses = rounds[:, 1] - rounds[:, 0], rounds[1:, 0] - rounds[:-1, 1]
    is_apart = (np.maximum(lengths[1:], lengths[:-1]) <= 4 * pauses).all()
    holds_most = sum(counts[(distinct >= a) & (distinct <= b)].sum() for a, b in rounds) >= 0.9 * counts.sum()
    return [(float(first), float(last)) for first, last in rounds] if is_apart and holds_most else []


def names_of(rounds: list[tuple[float, float]]) -> list[str]:
    """The month in which each round starts, or its year if it lasts for months; the day if those are not its own."""
    starts, ends = (as_dates(days) for days in np.array(rounds).T)
    are_years = (starts.year == ends.year).all() and (ends - starts).days.max() > _CALENDAR[Period.QUARTER][1]
    forms = [Period.YEAR] * bool(are_years) + [Period.MONTH, Period.DAY]
    names = [[later(_name, day, period) for day in starts] for period in forms]
    return next((each for each in names if len(set(each)) == len(each)), names[-1])


def _name(day: date, period: Period) -> str:
    """Of the period that holds a day or, for a week, that ends on it."""
    if period is Period.YEAR:
        return str(day.year)
    if period is Period.QUARTER:
        return tr("Q{quarter} {year}", quarter=(day.month + 2) // 3, year=day.year)
    name = dated(day, "%b %Y" if period is Period.MONTH else "%d %b %Y")
    return tr("Week to {day}", day=name) if period is Period.WEEK else name


def _by_calendar(distinct: Floats, period: Period) -> list[Span]:
    code, _ = _CALENDAR[period]
    return [
        Span(later(_name, each.end_time, period), each.asfreq("D", "start").ordinal, each.asfreq("D", "end").ordinal)
        for each in as_dates(distinct).to_period(code).unique()
    ]
