"""The sizes past which a file is refused at once, or read in batches; and below which an answer is not quoted."""

from chimap.errors import ChimapError

MAX_COLUMNS = 20_000
MAX_CELL_LENGTH = 100_000
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_SHEET_CELLS = 50_000_000
LARGE_CSV_BYTES = 200_000_000
LARGE_PARQUET_CELLS = 20_000_000


def check_width(width: int) -> None:
    """Refuse more columns than the limit."""
    if width > MAX_COLUMNS:
        raise ChimapError(f"There are {width:,} columns; the limit is {MAX_COLUMNS:,}. Keep only those needed.")
