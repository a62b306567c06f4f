"""The level of tests, and the sizes past which an analysis is refused at once, instead of exhausting the machine."""

import math
from numbers import Integral

from chimap.errors import ChimapError

LEVEL = 0.05
# An answer that fewer gave could point to a person, and says nothing of a group.
FEWEST_NAMED = 5
MAX_DENSE_CELLS = 500_000_000
MAX_LEVELS = 5_000
MAX_CODED_COLUMNS = 10_000


def check_dense(shape: tuple[int, ...], what: str, advice: str = "Select fewer rows or columns.") -> None:
    """Refuse a dense result that would pass the limit."""
    if math.prod(shape) > MAX_DENSE_CELLS:
        size = " x ".join(f"{length:,}" for length in shape)
        raise ChimapError(f"{what} would hold {size} numbers; the limit is {MAX_DENSE_CELLS:,}. {advice}")


def check_count(name: str, value: object, least: int = 1, most: float = math.inf) -> None:
    """Refuse a setting that is not a whole number within bounds."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most:
        raise ChimapError(
            f"{name} must be a whole number from {least}{f' to {most:,}' * (most < math.inf)}, not {value!r}."
        )
