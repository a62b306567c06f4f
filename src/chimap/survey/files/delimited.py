"""CSV, TSV and the like."""

import codecs
import csv
import io
import itertools
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

import pandas as pd
import pyarrow as pa

from chimap.errors import ChimapError, listing, warn
from chimap.survey.limits import LARGE_CSV_BYTES, MAX_CELL_LENGTH, check_width
from chimap.survey.sheet import Cells, Column, Sheet

# What survey platforms and spreadsheets write. Rarer code pages, if allowed, win by chance on short files.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp1250", "cp1251")
_ENCODINGS_BEYOND_EUROPE = ("cp1253", "cp1254", "cp1255", "cp1256", "cp874", "cp932", "cp949", "gb18030", "big5")
_TEXT = pd.ArrowDtype(pa.large_string())
_HEAD = 1_000_000
_DIALECT_SAMPLE = 60_000


def read(path: Path, settings: Mapping[str, str], rows: int | None = None) -> Iterator[Sheet]:
    """Every row of the file, headers and titles included: in one part, or in parts of so many rows."""
    encoding = settings.get("encoding") or _encoding(path)
    errors = "replace" if settings.get("encoding") else "strict"
    try:
        with path.open(encoding=_without_mark(encoding), errors=errors, newline="") as file:
            head = file.read(_HEAD)
            if "\0" in head:
                raise ChimapError("It is not text: it holds NUL bytes. If it is a workbook, give it its own extension.")
            announced = re.match(r"sep=(.)\r?\n", head)
            separator = settings.get("separator") or (announced[1] if announced else _separator(head))
            widths = _widths(head, separator)
            check_width(max(widths))
            notes = [f"Read as {encoding} text, separated by {separator!r}."]
            if not codecs.lookup(encoding).name.startswith("utf"):
                notes.append(_specimen(path, encoding, head))
                if not settings.get("encoding"):
                    warn(notes[-1])
            file.seek(0)
            frames = pd.read_csv(
                file, sep=separator, header=None, names=range(max(widths)), index_col=False, iterator=True,
                chunksize=rows, dtype=_TEXT, na_filter=False, skip_blank_lines=False, skipinitialspace=True,
            )  # fmt: skip
            for frame in frames:
                columns = [Column(j, "", Cells.of(pa.array(frame[key]))) for j, key in enumerate(frame, 1)]
                if errors == "replace" and any(column.cells.matches("\ufffd") for column in columns):
                    warn(f"{path.name} holds bytes that are not {encoding} text. Each is read as '\ufffd'.")
                used = {"encoding": encoding, "separator": separator}
                yield Sheet(path.stem, columns, settings=used).noting(*notes)
        _check_end(path, encoding, separator, widths)
    except UnicodeError as error:
        raise ChimapError(f"It is not {encoding} text throughout. Save it as UTF-8, or state its encoding.") from error
    except (pd.errors.ParserError, pd.errors.EmptyDataError, csv.Error) as error:
        cause = str(error).rpartition("error: ")[2].strip()
        raise ChimapError(f"It is cut short or is not a table ({cause}). Export it again.") from error


def _encoding(path: Path) -> str:
    import chardet

    with path.open("rb") as file:
        data = file.read(LARGE_CSV_BYTES // 10)
    found = chardet.detect(data, max_bytes=len(data), include_encodings=_ENCODINGS + _ENCODINGS_BEYOND_EUROPE)
    if not found["encoding"]:
        raise ChimapError("It is not text. If it is a workbook or a data file, give it its own extension.")
    return found["encoding"].lower().replace("ascii", "utf-8")


def _specimen(path: Path, encoding: str, head: str) -> str:
    """Show some letters as they were decoded, since only a reader can tell whether a code page is the right one."""
    letters = list(dict.fromkeys(re.findall(r"[^\0-\x7f]{1,4}", head)))
    shown = f", which gives {listing(letters[:6])}" if letters else ""
    return (
        f"{path.name} is read as {encoding}{shown}. If that is garbled, state its encoding: "
        "--encoding utf-8 mends a UTF-8 file that holds stray bytes."
    )


def _without_mark(encoding: str) -> str:
    try:
        "".encode(encoding)
    except LookupError:
        raise ChimapError(f"encoding: {encoding!r} is not known. Try 'utf-8' or 'windows-1252'.") from None
    return "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding


def _separator(head: str) -> str:
    import clevercsv

    dialect = clevercsv.Detector().detect(head[:_DIALECT_SAMPLE], delimiters=[",", ";", "\t", "|"])
    if dialect is None:
        raise ChimapError("Its separator is unclear. State it.")
    # A file of one column has none.
    return dialect.delimiter or "\x1f"


def _widths(head: str, separator: str) -> list[int]:
    """The number of cells in each of the first rows."""
    if len(separator) != 1 or separator in '\r\n"':
        raise ChimapError(f"separator must be one character, such as ',' or ';', not {separator!r}.")
    try:
        reader = csv.reader(io.StringIO(head, newline=""), delimiter=separator, skipinitialspace=True)
        rows = list(itertools.islice(reader, 1000))
    except csv.Error as error:
        raise ChimapError(
            f"A cell is over the limit of {MAX_CELL_LENGTH:,} characters. Look for an unclosed quote."
        ) from error
    return [len(row) for row in rows if row] or [1]


def _check_end(path: Path, encoding: str, separator: str, widths: list[int]) -> None:
    """Refuse a file that stops in the middle of a row, where every other row is whole."""
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - _HEAD) // 4 * 4)
        tail = file.read().decode(encoding, errors="ignore")
    last = re.split(r"[\r\n]", tail)[-1]
    if last.strip("\x1a ") and last.count('"') % 2 == 0 and len(set(widths[:-1])) == 1:
        cells = _widths(last, separator)[0]
        if cells < widths[0] and (cells > 1 or " " not in last):
            raise ChimapError(f"It is cut short: its last row has {cells} of {widths[0]} cells. Export it again.")
