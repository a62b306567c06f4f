"""A column's cells, dictionary-encoded, so that all work on values is done once per distinct value."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from chimap.errors import ChimapError
from chimap.survey.limits import MAX_CELL_LENGTH

Codes = NDArray[np.signedinteger[Any]]
Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]
Rows = Codes | Mask | slice
_NUMBER = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?$"
_WORDLESS = r"^[^a-df-z]*\d[^a-df-z]*$"
_GROUPED = r"^[-+]?[1-9]\d{{0,2}}([{group} '’\x{{a0}}\x{{202f}}]\d{{3}})+([{point}]\d+)?$"


@dataclass(frozen=True, eq=False)
class Cells:
    """One column's cells: `codes` index the `distinct` values, and -1 is a blank."""

    codes: Codes
    distinct: pa.Array

    @classmethod
    def of(cls, array: pa.Array | pa.ChunkedArray, verbatim: bool = False) -> "Cells":
        """Encode any Arrow column. Unless it is kept `verbatim`, text is trimmed, and "3.0" is "3"."""
        if isinstance(array, pa.ChunkedArray):
            if pa.types.is_dictionary(array.type) and sum(len(part.dictionary) for part in array.chunks) > 127:
                array = array.cast(pa.dictionary(pa.int32(), array.type.value_type, array.type.ordered))
            array = array.combine_chunks()
        if pa.types.is_nested(array.type):
            cells = array.to_pylist()
            array = pa.array([";".join(map(str, c)) if isinstance(c, list) else c and str(c) for c in cells], "string")
        if pa.types.is_null(array.type) or pa.types.is_string_view(array.type):
            array = array.cast(pa.large_string())
        if pa.types.is_float16(array.type) or pa.types.is_decimal(array.type):
            array = array.cast(pa.float64())
        encoded = array if pa.types.is_dictionary(array.type) else array.dictionary_encode()
        indices = encoded.indices if pa.types.is_signed_integer(encoded.indices.type) else encoded.indices.cast("int32")
        codes = (indices.fill_null(-1) if indices.null_count else indices).to_numpy()
        cells = cls(codes, encoded.dictionary)
        return cells if verbatim else cells.renamed(_tidy(encoded.dictionary))

    @classmethod
    def joined(cls, parts: Sequence["Cells"]) -> "Cells":
        """The cells of one column, one part below the other."""
        starts = np.cumsum([0, *(len(part.distinct) for part in parts)])
        codes = [np.where(part.codes < 0, -1, part.codes + start) for part, start in zip(parts, starts, strict=False)]
        distinct = pa.concat_arrays([part.distinct for part in parts])
        return cls(np.concatenate(codes), distinct).renamed(distinct)

    def renamed(self, values: pa.Array) -> "Cells":
        """Give each distinct value a new one; equal ones merge, and null is a blank."""
        encoded = values.dictionary_encode()
        if len(encoded.dictionary) == len(values):
            return Cells(self.codes, values)
        return Cells(look_up(encoded.indices.fill_null(-1).to_numpy(), self.codes, -1), encoded.dictionary)

    def take(self, rows: Rows) -> "Cells":
        """Some rows, without the values that only other rows hold."""
        part = Cells(self.codes[rows], self.distinct)
        return part.renamed(pc.if_else(pa.array(part.counts > 0), self.distinct, None))

    @cached_property
    def values(self) -> list[str]:
        """The distinct values, as text."""
        texts: list[str] = self.distinct.cast(pa.large_string()).to_pylist()
        # Arrow writes a code of eleven digits with an exponent, and its label has none.
        return texts if self.is_text else [f"{float(text):.15g}" if "e+" in text else text for text in texts]

    @cached_property
    def counts(self) -> Codes:
        """How many cells hold each value."""
        return np.bincount(self.codes.astype(np.intp) + 1, minlength=len(self.distinct) + 1)[1:]

    @property
    def is_text(self) -> bool:
        """Whether the values are stored as text, and not as numbers."""
        return bool(pa.types.is_large_string(self.distinct.type))

    def matches(self, pattern: str) -> bool:
        """Whether any text matches a pattern."""
        return self.is_text and bool(pc.any(pc.match_substring_regex(self.distinct, pattern)).as_py())

    def text(self, row: int) -> str:
        """One cell."""
        if self.codes[row] < 0:
            return ""
        value = self.distinct[self.codes[row]]
        return str(value if self.is_text else value.cast(pa.large_string()))

    def numbers(self, decimal_comma: bool) -> Floats:
        """Each distinct value as a number, or NaN."""
        if not self.is_text:
            return np.asarray(self.distinct.to_numpy(zero_copy_only=False), dtype=float)
        group, point = ".," if decimal_comma else ",."
        text = pc.utf8_normalize(self.distinct, "NFKC")
        # Arrow compiles each pattern at each call, so words are told apart first.
        if not (is_wordless := pc.match_substring_regex(text, _WORDLESS)).true_count:
            return np.full(len(text), np.nan)
        text = pc.replace_substring_regex(pc.if_else(is_wordless, text, None), r"^[$€£¥]\s?|\s?[%$€£]$", "")
        text = pc.replace_substring(text, "−", "-")
        grouped = pc.match_substring_regex(text, _GROUPED.format(group=group, point=point))
        if grouped.true_count:
            text = pc.if_else(grouped, pc.replace_substring_regex(text, rf"[^-\d{point}]", ""), text)
        text = pc.replace_substring(text, point, ".")
        return pc.if_else(pc.match_substring_regex(text, _NUMBER), text, None).cast("float64").to_numpy(False)


def look_up(table: NDArray[Any], codes: Codes, blank: Any) -> NDArray[Any]:
    """Each cell's entry in a table over the distinct values."""
    if codes.dtype == np.int8 and table.itemsize == 1:
        # Byte for byte, as NumPy would first widen every code. As a byte, -1 is the last entry.
        entries = table[:128].tobytes().ljust(256, np.array(blank, table.dtype).tobytes())
        return np.frombuffer(bytearray(codes.data).translate(entries), table.dtype).reshape(codes.shape)
    return np.append(table, np.array(blank, dtype=table.dtype)).take(codes)


def _tidy(values: pa.Array) -> pa.Array:
    if pa.types.is_integer(values.type) or pa.types.is_floating(values.type):
        return pc.if_else(pc.is_nan(values), None, values)
    text = pc.utf8_trim_whitespace(values.cast(pa.large_string()))
    longest = pc.max(pc.utf8_length(text)).as_py() or 0
    if longest > MAX_CELL_LENGTH:
        # A form's label may hold a styled table or a picture, and markup is no text.
        text = pc.replace_substring_regex(text, r"</?[a-z][^<>]*>", "")
        longest = pc.max(pc.utf8_length(text)).as_py()
    if longest > MAX_CELL_LENGTH:
        raise ChimapError(
            f"A cell holds {longest:,} characters; the limit is {MAX_CELL_LENGTH:,}. Look for an unclosed quote."
        )
    text = pc.replace_substring_regex(text, r"^(-?\d+)\.00?$", r"\1")
    return pc.if_else(pc.equal(text, ""), None, text)
