"""How a file spells blanks and numbers."""

import html
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chimap.lexicon import is_no, is_yes
from chimap.survey.sheet import Column, Sheet
from chimap.variables.question import Kind

# What R, SQL, SPSS, Stata and spreadsheets write for an empty cell.
_BLANKS = ("NA", "NaN", "nan", "NULL", "null", "<NA>", "#N/A", "#NULL!", "__NA__", "n/a", ".", "\\N")
_MOST_READ, _MOST_BESIDE_ZEROS = 200, 12
_ERRORS = ("#DIV/0!", "#VALUE!", "#REF!", "#NUM!")
_SIGNS = pa.array(["-", "+"], pa.large_string())


def _counts(column: Column, values: pa.Array) -> list[int]:
    """How many cells hold each of some texts."""
    if not column.cells.is_text or column.labels:
        return [0] * len(values)
    places = pc.index_in(values, column.cells.distinct).to_pylist()
    return [0 if place is None else int(column.cells.counts[place]) for place in places]


def points_mark_thousands(columns: Sequence[Column]) -> bool:
    """Whether "1.204" is a thousand: all points come before three digits, beside whole numbers in the hundreds."""

    def some(pattern: str) -> bool:
        return any(column.cells.matches(pattern) for column in columns)

    return (
        some(r"^[1-9]\d{0,2}\.\d{3}$")
        and some(r"^[1-9]\d\d$")
        and not some(r"^-?\d*\.(\d{1,2}|\d{4,}) ?%?$|^-?(0?|\d{4,})\.\d+$")
    )


def _unescaped(column: Column) -> Column:
    """Some platforms leave "&nbsp;" and "&amp;" in the wording."""
    wording = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), column.title)
    return column if wording == column.title else replace(column, wording=wording.strip())


def _with_commas(column: Column, separator: str) -> Column:
    """Whether "1,5" and "1.234" are written with a decimal comma."""
    if column.kind is Kind.MULTIPLE or not column.cells.matches(r"\d[.,]\d"):
        return column
    proofs = column.cells.matches(
        r"^\D{0,2}[\d. ]*\d,(\d{1,2}|\d{4,})\D{0,2}$|^-?0,\d+$|^\d+(\.\d{3})+,\d+$|^\d+(\.\d{3}){2,}$"
    )
    against = column.cells.matches(r"^-?[\d,]*\.(\d{1,2}|\d{4,})$|^-?0\.\d+$|^\d+(,\d{3}){2,}$")
    # People type both "2,4" and "2.4", and only a comma before three digits could then mean anything else.
    against = against and (not proofs or column.cells.matches(r",\d{3}(\D|$)"))
    unproven = separator == ";" and column.cells.matches(r"^-?\d+,\d{3}$")
    grouped = bool(separator) and not against and points_mark_thousands([column])
    return replace(column, decimal_comma=True) if (proofs or unproven or grouped) and not against else column


def ambiguous_number(column: Column) -> str | None:
    """A cell such as "1,234", if nothing in its column tells thousands from decimals."""
    if not column.cells.is_text:
        return None
    marked = [value for value in column.tally if re.search(r"\d[.,]\d", value)]
    return marked[0] if marked and all(re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", value) for value in marked) else None


def settle(sheet: Sheet) -> Sheet:
    """Mark decimal commas and spelled-out blanks.

    "NA" can be a real answer. It is a blank only among numbers, or where the file writes it in place of empty cells.
    """
    columns = [_with_commas(_unescaped(column), sheet.settings.get("separator", "")) for column in sheet.columns]
    empty = sum(np.count_nonzero(column.cells.codes < 0) for column in columns)
    spellings = pa.array(_BLANKS + _ERRORS, pa.large_string())
    held = zip(*(_counts(column, spellings) for column in columns), strict=True)
    for spelling, counts in zip(_BLANKS + _ERRORS, held, strict=False):
        if not any(counts):
            continue
        among_numbers = [
            bool(count) and len(column.numbers) > 2 and np.isnan(column.numbers).sum() == 1
            for column, count in zip(columns, counts, strict=True)
        ]
        holders = np.count_nonzero(counts)
        # R writes NA for what is missing, and leaves a box empty in which nobody typed.
        is_usual = sum(counts) > empty / 2 or 2 * holders > len(columns)
        everywhere = is_usual and (holders > 2 or (holders == 2 and any(among_numbers)))
        for index, column in enumerate(columns):
            if everywhere or among_numbers[index] or (counts[index] and spelling.startswith(("#", "<", "\\", "_"))):
                columns[index] = replace(column, blanks=column.blanks | {spelling})
        if everywhere:
            sheet = sheet.noting(f"{spelling!r} stands for an empty cell.")
    for filler, is_filled in (("-", _has_dashes), ("0", _has_zeros)):
        columns = [replace(c, blanks=c.blanks | {filler}) if is_filled(c) else c for c in columns]
    return replace(sheet, columns=columns)


def _has_zeros(column: Column) -> bool:
    """Whether a 0 stands beside a yes and a no, as a spreadsheet's formula writes it for an empty cell."""
    if not column.cells.is_text or column.labels or len(column.cells.distinct) > _MOST_BESIDE_ZEROS:
        return False
    values = column.cells.values
    worded = [value for value in values if value.isalpha()]
    return "0" in values and "1" not in values and any(map(is_yes, worded)) and any(map(is_no, worded))


def _has_dashes(column: Column) -> bool:
    """Whether a dash stands among typed words, for nothing. Beside "+" it is a step, and beside one mark no tick."""
    dashes, pluses = _counts(column, _SIGNS)
    if not dashes or pluses:
        return False
    return sum(any(map(str.isalpha, value)) for value in column.cells.values[:_MOST_READ]) > 2
