"""The finding that one group gives an answer more, or less, than the others do."""

from chimap.analysis.wording import percent
from chimap.narrative.document import Bar
from chimap.tabulation import Comparison

LEAST_GAP = 0.08
# What is picked from the map because it stands out must clear more than the usual bar.
PICKED_Z = 3.3
_LONGEST_HEADING = 110


def fitting(*headings: str) -> str:
    """The first heading that is short enough."""
    return next((heading for heading in headings if len(heading) <= _LONGEST_HEADING), headings[-1])


def bars_of(table: Comparison, row: int, column: int, group: str) -> tuple[Bar, Bar]:
    """A cell, and the same figure among the others."""
    cell = row, column
    return Bar(group, table.value[cell], table.base[cell]), Bar("Others", table.rest[cell], table.rest_base[cell])


def against(bars: tuple[Bar, Bar]) -> str:
    """The second half of a comparison."""
    return f"against {percent(bars[1].share)} of the others"
