"""One question's answers as small integers and their labels. All work is done once per distinct value."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from chimap.algebra.arrays import Integers
from chimap.errors import ChimapError, label_text
from chimap.translation import placeholder

MISSING = placeholder("(missing)")
# Fewer distinct answers than this could be a question in a small batch, so they are judged on the final sums.
MANY_ANSWERS = 200
_WHOLE_NUMBER = re.compile(r"(-?\d+)\.0+")
_NUMBER = re.compile(r"-?\d+(\.\d+)?")


def spell(value: Any) -> str:
    """The text of an answer, so that 1, 1.0 and "1" are one category. A blank is "(missing)"."""
    if not isinstance(value, str):
        if value is None or pd.isna(value) is True:
            return MISSING
        value = int(value) if isinstance(value, float | np.floating) and float(value).is_integer() else value
    text = unicodedata.normalize("NFC", str(value).strip())
    whole = _WHOLE_NUMBER.fullmatch(text)
    return whole[1] if whole else text or MISSING


def natural_order(level: str) -> tuple[bool, float, str]:
    """Sort numbers by value, then text, with blanks last."""
    return level == MISSING, float(level) if _NUMBER.fullmatch(level) else np.inf, level


def is_identifier(n_distinct: float, n_answers: float) -> bool:
    """Whether nearly everybody gave an answer of their own or, with many answers, most people did."""
    return bool(n_distinct >= max(10, 0.9 * n_answers) or n_distinct >= max(50, 0.6 * n_answers))


@dataclass(frozen=True, eq=False)
class Answers:
    """The answers to one question, before their values are spelled: a code is a place in `values`, or -1."""

    codes: Integers
    values: Any
    declared: bool

    def is_large_identifier(self) -> bool:
        """Whether this is an identifier with too many values to be worth summing."""
        if len(self.values) < MANY_ANSWERS:
            return False
        n_answers = int(np.count_nonzero(self.codes >= 0))
        return is_identifier(len(self.values), n_answers) and is_identifier(len(self.used().values), n_answers)

    def used(self) -> "Answers":
        """Without the declared levels that nobody chose."""
        kept = np.bincount(self.codes[self.codes >= 0], minlength=len(self.values)) > 0
        return Answers(
            np.append(np.cumsum(kept) - 1, -1)[self.codes], self.values.take(np.flatnonzero(kept)), self.declared
        )

    def spelled(self, ticks: bool = False) -> tuple[Integers, tuple[str, ...]]:
        """Unsigned codes and their levels, in the declared or else the natural order.

        With `ticks`, True and False are spelled as 1 and 0.
        """
        values = (
            self.values.to_pylist() if isinstance(self.values, pa.Array | pa.ChunkedArray) else self.values.tolist()
        )
        texts = [spell(int(value) if ticks and isinstance(value, bool) else value) for value in values]
        blanks = [MISSING] * bool(self.codes.min(initial=0) < 0)
        distinct = dict.fromkeys(texts + blanks)
        levels = tuple(distinct if self.declared else sorted(distinct, key=natural_order))
        code_type = np.min_scalar_type(max(len(levels) - 1, 0))
        if levels == (*texts, *blanks):
            codes = self.codes.astype(code_type)
            # -1 wraps to the largest code, and blanks are the last level.
            return np.minimum(codes, code_type.type(len(texts)), out=codes) if blanks else codes, levels
        position = {level: code for code, level in enumerate(levels)}
        return np.array([position[text] for text in texts + blanks], code_type).take(self.codes), levels


def factorize(column: pd.Series) -> Answers:
    """Find the distinct answers of a column, by the fastest way that its type allows."""
    array = column.array
    if isinstance(array, pd.Categorical):
        levels = array.categories.array
        is_arrow = isinstance(levels, pd.arrays.ArrowStringArray)
        return Answers(array.codes, levels.__arrow_array__() if is_arrow else levels, declared=True)
    if isinstance(array, pd.arrays.ArrowStringArray) and len(array):
        encoded = array.__arrow_array__().dictionary_encode().combine_chunks()
        codes = encoded.indices.fill_null(-1) if encoded.null_count else encoded.indices
        return Answers(codes.to_numpy(), encoded.dictionary, declared=False)
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
        values = column.to_numpy()
        if _is_binary(values[:64]) and _is_binary(values) and 0 < np.count_nonzero(values) < len(values):
            return Answers(values.astype(bool, copy=False).view(np.int8), np.array([0, 1], values.dtype), False)
    if column.dtype == np.float32:
        # Through text, so that 0.1 stays 0.1 in double precision.
        codes, values = pd.factorize(column.to_numpy())
        return Answers(codes, values.astype(str).astype(float), declared=False)
    if column.dtype.kind == "c":
        raise ChimapError(f"Complex data not supported: {label_text(column.name)!r} must hold answers.")
    try:
        return Answers(*pd.factorize(column), declared=False)
    except TypeError as error:
        raise ChimapError(
            f"{label_text(column.name)!r} holds more than one answer in a cell ({error}). "
            "Give each option a column of its own."
        ) from None


def _is_binary(values: np.ndarray[Any, Any]) -> bool:
    return values.dtype.kind == "b" or bool(((values == 0) | (values == 1)).all())
