"""The days in a column, in the forms in which files hold them."""

from collections.abc import Sequence
from enum import Enum, auto

import numpy as np
import pandas as pd

from chimap.survey.cells import Codes, Floats, look_up
from chimap.survey.sheet import Column

_MOSTLY = 0.9
# In days since 1970: from 1955 to 2100. Outside them a number is no date.
_EARLIEST, _LATEST = -5_479, 47_482
_TIME = r"[T ,]+\d\d?:\d\d.*"
_YEAR_FIRST = r"^(\d{4})[-/.](\d\d?)(?:[-/.](\d\d?))?(?![\d.])"
_RUN_TOGETHER = r"^((?:19|20)\d\d)([01]\d)([0-3]\d)?$"
_YEAR_LAST = r"^(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)(?!\d)"
_MONTH_YEAR = r"^(\d\d?)[-/](\d{4})$"
_NAMED_MONTH = r"^(?:[A-Za-z]+,? )?(\d\d?[- ]?[A-Za-z]{3,9}[- ,]*\d{2,4}|[A-Za-z]{3,9}[ -](?:\d\d?,? )?\d{4})(?!\d)"
# The day on which a count starts, and its units in a day: a spreadsheet's, SPSS's, and Unix time in seconds and ms.
_COUNTS = ((-25_569, 1), (-141_428, 86_400), (0, 86_400), (0, 86_400_000))
_LEAST_COUNT = 20_000


class Order(Enum):
    """How 03/04/2020 is read. It is only likely where every cell fits both ways, and unsure if as well."""

    DAY_FIRST = auto()
    MONTH_FIRST = auto()
    LIKELY_DAY_FIRST = auto()
    LIKELY_MONTH_FIRST = auto()
    UNSURE = auto()

    @property
    def is_month_first(self) -> bool:
        return self in (Order.MONTH_FIRST, Order.LIKELY_MONTH_FIRST)

    @property
    def is_guessed(self) -> bool:
        return self not in (Order.DAY_FIRST, Order.MONTH_FIRST)


def days_by_file(
    column: Column, samples: Codes, orders: Sequence[Order | None]
) -> tuple[Floats, tuple[Order | None, ...]]:
    """Each file may write its dates in its own way, which is found unless `orders` states it."""
    days, found = np.full(len(samples), np.nan), []
    for sample in range(int(samples.max(initial=0)) + 1):
        rows = samples == sample
        read = _days_in(column.take(rows), orders[sample] if orders else None) if column.filled[rows].any() else None
        if read:
            days[rows] = read[0]
        found.append(read[1] if read else None)
    return days, tuple(found)


def _days_in(column: Column, order: Order | None) -> tuple[Floats, Order] | None:
    """Each row's day since 1970, NaN where it has none, and how they were read; None if few cells are dates."""
    # Timestamps are all different, but their days are few.
    places, distinct = pd.factorize(pd.Series(column.answers, dtype="str").str.replace(_TIME, "", regex=True))
    texts, counts = pd.Series(distinct), column.cells.counts * column.valid
    first, second, year = _parts(texts, _YEAR_LAST)
    year = np.where(year < 100, year + np.where(year < 70, 2000, 1900), year)
    day_first, month_first = _days(year, second, first), _days(year, first, second)
    order = order or _order(day_first, month_first)
    days = np.fmin(_unambiguous(texts), month_first if order.is_month_first else day_first)[places]
    if counts[np.isfinite(days)].sum() < _MOSTLY * counts.sum() and not column.labels:
        days = np.where(np.isnan(days), _counted(column.numbers), days)
    days = np.where(column.valid, days, np.nan)
    if not counts.any() or counts[np.isfinite(days)].sum() < _MOSTLY * counts.sum():
        return None
    return look_up(days, column.cells.codes, np.nan), order


def _order(day_first: Floats, month_first: Floats) -> Order:
    """The reading that more cells fit; else that in which each is the first of a month; else the shorter fieldwork."""

    def merit(days: Floats) -> tuple[int, bool, float]:
        days = days[np.isfinite(days)]
        return len(days), bool((as_dates(days).day == 1).all()), -float(np.ptp(days)) if len(days) else 0

    ours, theirs = merit(day_first), merit(month_first)
    if ours[0] != theirs[0] or np.array_equal(day_first, month_first, equal_nan=True):
        return Order.DAY_FIRST if ours >= theirs else Order.MONTH_FIRST
    return Order.UNSURE if ours == theirs else Order.LIKELY_DAY_FIRST if ours > theirs else Order.LIKELY_MONTH_FIRST


def _unambiguous(texts: pd.Series) -> Floats:
    month, year = _parts(texts, _MONTH_YEAR)
    days = _days(year, month, np.ones(len(texts)))
    for pattern in (_YEAR_FIRST, _RUN_TOGETHER):
        year, month, day = _parts(texts, pattern)
        days = np.fmin(days, _days(year, month, np.nan_to_num(day, nan=1)))
    named = texts.str.extract(_NAMED_MONTH, expand=False)
    return np.fmin(days, _since_1970(pd.to_datetime(named, format="mixed", errors="coerce")))


def _counted(numbers: Floats) -> Floats:
    days = np.full(len(numbers), np.nan)
    for start, units in _COUNTS:
        found = np.floor(np.where(numbers > _LEAST_COUNT * units / 4, numbers, np.nan) / units) + start
        days = np.where(np.isnan(days) & (found >= _EARLIEST) & (found <= _LATEST), found, days)
    return days


def _parts(texts: pd.Series, pattern: str) -> Floats:
    found = texts[texts.str.match(r"\d")].str.extract(pattern)
    return found.astype(float).reindex(texts.index).to_numpy().T


def _days(year: Floats, month: Floats, day: Floats) -> Floats:
    parts = pd.DataFrame({"year": year, "month": month, "day": day}).dropna()
    return _since_1970(pd.to_datetime(parts, errors="coerce").reindex(range(len(year))))


def _since_1970(dates: pd.Series) -> Floats:
    days = dates.to_numpy().astype("datetime64[D]").astype(float)
    return np.where((days >= _EARLIEST) & (days <= _LATEST), days, np.nan)


def as_dates(days: Floats) -> pd.DatetimeIndex:
    """Days since 1970 as dates."""
    return pd.to_datetime(days, unit="D")
