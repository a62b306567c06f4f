"""From a frame of answers to a Block of arrays, and to sums that remember their labels."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Booleans, Floats, Integers, Selection
from chimap.algebra.block import Block
from chimap.algebra.moments import Moments, moments
from chimap.algebra.parallel import thread_map
from chimap.errors import ChimapError, label_text, listing, set_aside
from chimap.tables.answers import MISSING, factorize, is_identifier
from chimap.tables.inputs import as_numbers, is_number, refuse_cell
from chimap.tables.layout import NUMBER, Columns, Layout
from chimap.tables.limits import MAX_LEVELS
from chimap.tables.rows import Rows
from chimap.tables.table import Table

ROWS_FOR_THREADS = 20_000


@dataclass(frozen=True, eq=False)
class Sums:
    """Moments with the names of their columns. Two add up even if each lacks some levels."""

    layout: Layout
    moments: Moments

    @property
    def count(self) -> int:
        return int(self.moments.count)

    def __add__(self, other: "Sums") -> "Sums":
        layout = self.layout | other.layout
        first, second = (
            part.moments.spread(layout.columns.find(part.layout.columns), len(layout.columns.keys))
            for part in (self, other)
        )
        return Sums(layout, first + second)


@dataclass(frozen=True, eq=False)
class Coded:
    """Respondents ready for the algebra. `weights` is None when all are equal.

    The numbers may be a view of `source`. While it is held, pandas copies the user's frame before changing it.
    """

    rows: Rows
    layout: Layout
    block: Block
    weights: Floats | None = None
    source: pd.DataFrame | None = None

    def sums(self) -> Sums:
        return Sums(self.layout, moments(self.block, self.weights))

    def weights_or_ones(self) -> Floats:
        return np.ones(self.block.n_rows) if self.weights is None else self.weights

    def take(self, rows: Selection) -> "Coded":
        """Keep some respondents."""
        weights = None if self.weights is None else self.weights[rows]
        return Coded(self.rows.take(rows), self.layout, self.block.take(rows), weights, self.source)

    def chosen(self) -> Columns:
        """The categories that anyone chose, whatever their weight."""
        ones = np.ones(self.block.n_rows)
        return self.layout.columns.take(np.flatnonzero(self.block.category_sums(ones[:, None], ones)))

    def has_blank(self) -> Booleans:
        """Who left a question blank."""
        blank = np.zeros(self.block.n_rows, dtype=bool)
        for name, codes in zip(self.layout.questions, self.block.codes, strict=True):
            if MISSING in self.layout.levels[name]:
                blank |= codes == self.layout.levels[name].index(MISSING)
        return blank

    def require_finite(self) -> "Coded":
        """Refuse a number that is missing or infinite."""
        numbers = self.block.numbers
        if numbers.size and not np.isfinite(np.einsum("ij->", numbers)):
            row, column = np.unravel_index((~np.isfinite(numbers)).argmax(), numbers.shape)
            advice = "Fill blanks with chimap.impute, or leave these rows out."
            raise refuse_cell(Table(numbers, self.rows.index, self.layout.numbers), int(row), int(column), advice)
        return self


def numeric_columns(frame: pd.DataFrame) -> list[Hashable]:
    """The columns whose type says that they are quantities."""
    typed = zip(frame.columns.tolist(), frame.dtypes.to_numpy(), strict=True)
    # Parquet's and Polars' decimals arrive as objects.
    return [name for name, dtype in typed if is_number(dtype) or (dtype.kind == "O" and _holds_decimals(frame[name]))]


def _holds_decimals(column: pd.Series) -> bool:
    return pd.api.types.infer_dtype(column) == "decimal"


def code(
    frame: pd.DataFrame,
    numbers: Collection[Hashable] = (),
    *,
    rows: Rows | None = None,
    weights: Floats | None = None,
    ticks: bool = False,
    choosing: bool = True,
) -> Coded:
    """Code the columns named in `numbers` as quantities, and the others as questions.

    Identifiers are set aside when `choosing` the variables. With `ticks`, True is the answer 1.
    """
    names = frame.columns.tolist()
    numeric = set(numbers)
    is_numeric = np.array([name in numeric for name in names], dtype=bool)

    def code_question(item: tuple[Hashable, pd.Series]) -> tuple[Integers, tuple[str, ...]] | None:
        answers = factorize(item[1])
        if choosing and answers.is_large_identifier():
            return None
        if len(answers.values) > MAX_LEVELS and len((answers := answers.used()).values) > MAX_LEVELS:
            raise ChimapError(
                f"{label_text(item[0])!r} has {len(answers.values):,} different answers; the limit is "
                f"{MAX_LEVELS:,}. Group them, or leave the column out."
            )
        return answers.spelled(ticks)

    columns = [] if is_numeric.all() else list((frame.loc[:, ~is_numeric] if numeric else frame).items())
    needs_hashing = not all(isinstance(column.dtype, pd.CategoricalDtype) for _, column in columns)
    coded = thread_map(code_question, columns, needs_hashing and len(frame) >= ROWS_FOR_THREADS)
    questions = {name: answers for (name, _), answers in zip(columns, coded, strict=True) if answers is not None}
    identifiers = [name for name, _ in columns if name not in questions]
    _set_aside_identifiers(identifiers, len(names))

    levels: dict[Hashable, tuple[str, ...]]
    levels = {name: (NUMBER,) if name in numeric else questions[name][1] for name in names if name not in identifiers}
    values: Floats = np.empty((len(frame), 0))
    source = None
    if is_numeric.any():
        source = frame.copy(deep=False) if is_numeric.all() else frame.loc[:, is_numeric]
        advice = "Correct it, or use a method that takes questions, such as MCA or FAMD."
        values = as_numbers(source, advice)
    block = Block(
        tuple(codes for codes, _ in questions.values()),
        tuple(len(spelled) for _, spelled in questions.values()),
        values,
    )
    return Coded(rows or Rows(frame.index, True), Layout(levels), block, weights, source)


def usable_columns(layout: Layout, shares: Floats, count: int | np.integer) -> Booleans:
    """All columns but identifiers and levels that nobody chose, which are named. `shares` are the columns' means."""
    columns = layout.columns
    used = columns.is_number | (shares > 0)
    answered = used & ~columns.is_number & ~columns.has_level(MISSING)
    distinct, answering = columns.sum_by_variable(np.column_stack([answered, shares * answered])).T
    identifier = np.array([is_identifier(*pair) for pair in zip(distinct, answering * count, strict=True)], dtype=bool)
    _set_aside_identifiers([columns.names[place] for place in np.flatnonzero(identifier)], len(identifier))
    kept = ~identifier[columns.variable]
    if (unused := kept & ~used & ~columns.has_level(MISSING)).any():
        set_aside(f"{listing(columns.take(unused).keys)}: chosen by no active respondent.", private=True)
    return kept & used


def _set_aside_identifiers(identifiers: list[Hashable], n_variables: int) -> None:
    if identifiers and len(identifiers) == n_variables:
        raise ChimapError(
            f"Nearly every row has its own value in {listing(identifiers)}: these are identifiers or "
            "measurements, not questions. Cut measurements into classes, or analyse them as numbers."
        )
    if identifiers:
        set_aside(f"{listing(identifiers)}: nearly every row has its own value, as in an identifier.")


def select(frame: pd.DataFrame, names: list[Hashable], advice: str) -> pd.DataFrame:
    """Some columns of a frame, in the order given. One that is absent is refused."""
    if frame.columns.tolist() == names:
        return frame
    place: dict[Hashable, int] = {name: position for position, name in enumerate(frame.columns)}
    if absent := [name for name in names if name not in place]:
        raise ChimapError(f"The data have no column {listing(absent)}. {advice}")
    return frame.iloc[:, [place[name] for name in names]]
