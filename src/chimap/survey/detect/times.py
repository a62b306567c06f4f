"""Dates and times of day that are stored as numbers, and would pass for quantities."""

import numpy as np

from chimap.survey.cells import Floats
from chimap.survey.detect.design import MOST_CELLS
from chimap.survey.sheet import Column

EARLIEST_DATE = 20_000
"""As spreadsheets count days."""
FEWEST_MINUTES = 16
"""Round amounts, such as 105 and 250, have fewer endings than this below 60."""
_NO_TIME, _YEAR = (9997, 9998, 9999, 999999), 366


def are_moments(column: Column) -> bool:
    """Whether most have a fraction, within a year's worth of days as a spreadsheet counts them."""
    numbers = column.numbers[column.cells.counts > 0]
    are_days = numbers.min() > EARLIEST_DATE and numbers.max() < 3 * EARLIEST_DATE and np.ptp(numbers) < _YEAR
    return bool(are_days and (numbers % 1 > 0).mean() > MOST_CELLS)


def are_times_of_day(column: Column) -> bool:
    """Whether they read as 830, 8.30 or 83015. Among so many quantities, some would have 60 minutes or more."""
    numbers = column.numbers[column.valid & (column.cells.counts > 0) & (column.numbers >= 0)]
    numbers = numbers[~np.isin(numbers, _NO_TIME)]
    forms = (numbers * 100, numbers) + (numbers // 100,) * bool((numbers % 100 < 60).all() and not (numbers % 1).any())
    return any(map(_are_times, forms))


def _are_times(numbers: Floats) -> bool:
    hours, minutes = np.divmod(numbers.round(), 100)
    if (hours > 24).any() or (minutes >= 60).any() or not np.allclose(numbers, numbers.round()):
        return False
    # Districts that are numbered 101, 102, 201 seldom reach the fifties.
    return len(set(hours)) > 2 and len(set(minutes[hours > 0])) >= FEWEST_MINUTES and 5 in minutes // 10
