"""CSV, TSV and the like."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Literal

import pandas as pd
import pyarrow as pa

from chimap.errors import ChimapError, listing, warn
from chimap.survey.cells import Cells
from chimap.survey.limits import LARGE_CSV_BYTES, check_width
from chimap.survey.sheet import Column, Sheet

Quoting = Literal[0, 3]

# What survey platforms and spreadsheets write. Rarer code pages, if allowed, win by chance on short files.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp1250", "cp1251")
_ENCODINGS_BEYOND_EUROPE = ("cp1253", "cp1254", "cp1255", "cp1256", "cp874", "cp932", "cp949", "gb18030", "big5")
_TEXT = pd.ArrowDtype(pa.large_string())
# The detector reads up to so many bytes beyond ASCII. More tell no better, and may hold a stray that rules out UTF-8.
_TELLING_BYTES = 16
_HEAD = 1_000_000
_SEPARATOR_SAMPLE = 200_000
# The rarer in answers comes first, and wins a tie.
_SEPARATORS = "\t;|,"


def read(path: Path, settings: Mapping[str, str], rows: int | None = None, verbatim: bool = False) -> Iterator[Sheet]:
    """Every row of the file, headers and titles included: in one part, or in parts of so many rows.

    `verbatim` cells are not tidied, and an empty one is no blank.
    """
    encoding = settings.get("encoding") or _encoding(path)
    try:
        with path.open(encoding=_without_mark(encoding), errors="replace", newline="") as file:
            head = file.read(_HEAD)
            if "\0" in head:
                raise ChimapError("It is not text: it holds NUL bytes. If it is a workbook, give it its own extension.")
            separator = settings.get("separator") or _separator(head[:_SEPARATOR_SAMPLE])
            if len(separator) != 1 or separator in '\r\n"':
                raise ChimapError(f"separator must be one character, such as ',' or ';', not {separator!r}.")
            quoting = _quoting(head, separator)
            widths = _widths(head, separator, quoting) or [1]
            check_width(max(widths))
            notes = [f"Read as {encoding} text, separated by {separator!r}."]
            if not codecs.lookup(encoding).name.startswith("utf"):
                notes.append(_specimen(path, encoding, head))
                if not settings.get("encoding"):
                    warn(notes[-1])
            file.seek(0)
            frames = pd.read_csv(
                file, sep=separator, header=None, names=range(max(widths)), index_col=False, iterator=True,
                chunksize=rows, dtype=_TEXT, na_filter=False, skip_blank_lines=False, quoting=quoting,
                skipinitialspace=not verbatim or f'{separator} "' in head,
            )  # fmt: skip
            for frame in frames:
                columns = [Column(j, "", Cells.of(pa.array(frame[key]), verbatim)) for j, key in enumerate(frame, 1)]
                if any(column.cells.matches("\ufffd") for column in columns):
                    warn(f"{path.name} holds bytes that are not {encoding} text. Each is read as '\ufffd'.")
                yield Sheet(path.stem, columns, settings={"encoding": encoding, "separator": separator}).noting(*notes)
        _check_end(path, encoding, separator, widths)
    except UnicodeError as error:
        raise ChimapError(f"It is not {encoding} text. Save it as UTF-8, or state its encoding.") from error
    except (pd.errors.ParserError, pd.errors.EmptyDataError) as error:
        cause = str(error).rpartition("error: ")[2].strip()
        raise ChimapError(f"It is cut short or is not a table ({cause}). Export it again.") from error


def text_of(path: Path) -> str:
    """A small text file, whole."""
    return path.read_text(_without_mark(_encoding(path)), errors="replace")


def _encoding(path: Path) -> str:
    import chardet

    with path.open("rb") as file:
        data = file.read(LARGE_CSV_BYTES // 10)
    telling = re.match(rb"(?:[\0-\x7f]*+[\x80-\xff]){%d}" % _TELLING_BYTES, data)
    # Long stretches of codes would drown the few words that tell the language.
    sample = re.sub(rb"([\t-~]{100})[\t-~]+([\t-~]{100})", rb"\1 \2", telling[0]) if telling else data
    found = chardet.detect(sample, max_bytes=len(sample), include_encodings=_ENCODINGS + _ENCODINGS_BEYOND_EUROPE)
    if not found["encoding"]:
        raise ChimapError("It is not text. If it is a workbook or a data file, give it its own extension.")
    return found["encoding"].lower().replace("ascii", "utf-8")


def _specimen(path: Path, encoding: str, head: str) -> str:
    """Show some letters as they were decoded, since only a reader can tell whether a code page is the right one."""
    letters = list(dict.fromkeys(re.findall(r"[^\0-\x7f]{1,4}", head)))
    shown = f", which gives {listing(letters[:6])}" if letters else ""
    return f"{path.name} is read as {encoding}{shown}. If that is garbled, state its encoding."


def _without_mark(encoding: str) -> str:
    try:
        "".encode(encoding)
    except LookupError:
        raise ChimapError(f"encoding: {encoding!r} is not known. Try 'utf-8' or 'windows-1252'.") from None
    return "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding


def _separator(head: str) -> str:
    """The one that gives most rows the same width. Answers may hold another more often, but the header does not."""
    if announced := re.match(r"sep=(.)\r?\n", head):
        return announced[1]
    widths = {mark: _widths(head, mark, _quoting(head, mark)) for mark in _SEPARATORS if mark in head}
    tables = [mark for mark, found in widths.items() if found and (found[0] > 1 or _is_titled(head, mark, found))]
    # A file of one column has none.
    return max(tables, key=lambda mark: _regular(widths[mark]), default="\x1f")


def _is_titled(head: str, mark: str, widths: list[int]) -> bool:
    """Whether a table lies below a title. In one column of joined answers, the pieces of its "header" come again."""
    rows = [[cell.strip() for cell in line.split(mark)] for line in dict.fromkeys(head.splitlines())]
    header = next(row for row in rows if len(row) > 1)
    others = {cell for row in rows if row is not header for cell in row if cell}
    # One of them may be a write-in. In a table, nearly all rows below the title are as wide as each other.
    is_ragged = 5 * (len(widths[rows.index(header) :]) - _regular(widths)) > len(widths)
    is_answer = others.issuperset(header[:-1]) or (is_ragged and not others.isdisjoint(header))
    return 3 * _regular(widths) >= len(widths) and not is_answer


def _quoting(head: str, separator: str) -> Quoting:
    """Google Sheets quotes nothing in a TSV, so an answer that opens a quote must not swallow the rows below."""
    if separator != "\t" or '"' not in head:
        return csv.QUOTE_MINIMAL
    quoted, bare = (_regular(_widths(head, separator, mode)) for mode in (csv.QUOTE_MINIMAL, csv.QUOTE_NONE))
    # A strict reader stops at a quote that no program would have written; or at the last row, if the head cuts it.
    is_typed = len(_widths(head, separator, strict=True)) + (len(head) >= _SEPARATOR_SAMPLE) < len(
        _widths(head, separator)
    )
    return csv.QUOTE_NONE if bare > quoted or (bare == quoted and is_typed) else csv.QUOTE_MINIMAL


def _regular(widths: list[int]) -> int:
    """How many rows have the commonest width of two cells or more."""
    return max(Counter(width for width in widths if width > 1).values(), default=0)


def _widths(text: str, separator: str, quoting: Quoting = csv.QUOTE_MINIMAL, strict: bool = False) -> list[int]:
    """The number of cells in each row."""
    widths = []
    try:
        for row in csv.reader(
            io.StringIO(text, newline=""), delimiter=separator, quoting=quoting, strict=strict, skipinitialspace=True
        ):
            widths.append(len(row))
    except csv.Error:
        pass  # The reader of the whole file names the fault, if it is one.
    return [width for width in widths if width]


def _check_end(path: Path, encoding: str, separator: str, widths: list[int]) -> None:
    """Refuse a file that stops in the middle of a row, where every other row is whole."""
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - _HEAD) // 4 * 4)
        tail = file.read().decode(encoding, errors="ignore")
    last = re.split(r"[\r\n]", tail)[-1]
    if last.strip("\x1a ") and last.count('"') % 2 == 0 and len(set(widths[:-1])) == 1:
        cells = sum(_widths(last, separator))
        if cells < widths[0] and (cells > 1 or " " not in last):
            raise ChimapError(
                f"It is cut short: its last row has {cells} of {widths[0]} cells. Export it again or, "
                "if that row is whole, end it with a line break."
            )
