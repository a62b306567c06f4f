"""A column as it was, without its cells: enough to find it in another file, and to read that file's codes alike."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa

from chimap.lexicon import fold, is_yes_or_no, plain
from chimap.survey.cells import Cells
from chimap.survey.files.labelled import clean_labels
from chimap.survey.rare import SHORT_CODE
from chimap.survey.samples.by_name import same_labels, same_questions, terms
from chimap.survey.sheet import Column
from chimap.variables import Kind, Question

# Under one name, two wordings are of one question if the shorter has this share of its words in the other.
_SHARED_WORDS = 0.6
# A number this many times the largest that was met is a code or a slip.
_BEYOND = 2


@dataclass(frozen=True)
class FrozenColumn:
    """`codes` are the bare ones that a tick box held, and `limits` those within which a number is believed."""

    number: int
    header: str
    wording: str
    item: str
    labels: Mapping[str, str]
    missing: tuple[str, ...]
    codes: tuple[str, ...] = ()
    limits: tuple[float, float] | None = None

    @classmethod
    def of(cls, column: Column, question: Question, numbers: Sequence[float] = ()) -> Self:
        codes = sorted(filter(SHORT_CODE.fullmatch, column.tally)) if question.is_spread else []
        # One digit, since the extremes are somebody's.
        low, high = (float(f"{_BEYOND * end:.0e}") for end in (min([0, *numbers]), max([0, *numbers])))
        described = column.header, column.wording, column.item, dict(column.labels), tuple(sorted(column.missing))
        return cls(column.number, *described, tuple(codes), (low, high) if numbers else None)

    def empty(self, rows: int = 0) -> Column:
        cells = Cells(np.full(rows, -1, np.int8), pa.array([], pa.large_string()))
        return self.labelled(Column(0, self.header, cells, self.wording, self.item))

    def labelled(self, column: Column) -> Column:
        return replace(column, labels=self.labels, missing=frozenset(self.missing))

    def code_of(self, cell: str) -> str | None:
        """The code whose label a cell spells out, perhaps with the code beside it."""
        spelled = (code for code, label in self.labels.items() if fold(label) == fold(cell))
        beside = (c for c, label in self.labels.items() if c in cell and clean_labels({c: cell})[c] == label)
        return next(spelled, None) or next(beside, None)

    def leaning(self, column: Column) -> int:
        """How many more of a column's cells are these codes than these labels."""
        tally = column.tally.items() if self.labels and not column.labels else ()
        return sum(count * ((cell in self.labels) - (self.code_of(cell) is not None)) for cell, count in tally)

    def alike(self, column: Column, question: Question, holds_codes: bool) -> Column:
        """A column whose answers are spelled as they were here."""
        if self.labels and not column.labels and not holds_codes:
            codes = [self.code_of(cell) or cell for cell in column.cells.values]
            column = replace(column, cells=column.cells.renamed(pa.array(codes, pa.large_string())))
        if self.labels and not column.labels:
            return self.labelled(column)
        if self.labels:
            same = {new: self.labels[old] for new, old in same_labels(self.empty(), column).items()}
            # An SPSS set says which code is a tick, whatever its label. A copy of the file may have lost the set.
            unclear = (code for code, label in column.labels.items() if not is_yes_or_no(label))
            ticks = {code: self.labels[code] for code in unclear if question.is_spread and code in self.labels}
            return replace(column, labels={**column.labels, **ticks, **same})
        known = {*map(fold, question.options), *(fold(cell) for cell, _ in question.recode)}
        bare = replace(column, labels={})
        is_bare = sum(fold(cell) in known for cell in bare.tally) > sum(fold(cell) in known for cell in column.tally)
        return bare if is_bare and not question.is_spread else column

    def strangers(self, column: Column, question: Question) -> Counter[str]:
        """The cells of a box or a number that would pass for a tick or a quantity, but are neither."""
        if question.is_spread:
            known = {"0", "1", *self.codes, *column.labels.values()}
            cells = [cell for cell in column.tally if SHORT_CODE.fullmatch(cell) and cell not in known]
        elif question.kind is Kind.NUMBER and self.limits:
            known, (low, high) = {*question.non_answers, *dict(question.recode)}, self.limits
            numbers = ((cell, column.codes.get(cell, np.nan)) for cell in column.tally if cell not in known)
            cells = [cell for cell, number in numbers if not low <= number <= high]
        else:
            cells = []
        return Counter({cell: column.tally[cell] for cell in cells})


def find_columns(frozen: Sequence[FrozenColumn], columns: Sequence[Column]) -> dict[int, Column]:
    """The column for each place: that of its name, unless it asks something else; or else that of its wording."""
    # Columns that share both are told apart by their order.
    places, pairs = sorted(range(len(frozen)), key=lambda place: frozen[place].number), dict[int, int]()
    earlier = [frozen[place].empty() for place in places]
    for spelled in (str, _letters):
        ours, theirs = ([spelled(column.header) for column in side] for side in (earlier, columns))
        uses = Counter(theirs)
        for old, name in enumerate(ours):
            if uses[name] == ours.count(name) == 1 and _may_agree(earlier[old], columns[new := theirs.index(name)]):
                pairs.setdefault(new, old)
    return {places[old]: columns[new] for new, old in same_questions(earlier, columns, pairs).items()}


def _letters(header: str) -> str:
    """SPSS and Stata allow only letters, digits and "_" in a name."""
    return " ".join(plain(header.replace("_", " ")).split())


def _may_agree(earlier: Column, column: Column) -> bool:
    ours, theirs = ({*terms(each.wording), *terms(each.item)} for each in (earlier, column))
    return len(ours & theirs) >= _SHARED_WORDS * min(len(ours), len(theirs))
