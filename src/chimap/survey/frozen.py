"""How some questions were read, as data that holds nothing personal, to read another file in just the same way.

Nothing is detected again: a few rows, or other people, could be read otherwise.
"""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pyarrow as pa

from chimap.errors import ChimapError
from chimap.lexicon import fold, plain
from chimap.survey.coding import Coder, split
from chimap.survey.derived import with_derived
from chimap.survey.detect.letters import without_letter_codes
from chimap.survey.rare import SHORT_CODE, own_words
from chimap.survey.samples.by_name import same_labels
from chimap.survey.samples.following import followed
from chimap.survey.sheet import Cells, Column, Sheet
from chimap.survey.stated import Reading
from chimap.survey.survey import Survey
from chimap.variables import Kind, Question
from chimap.variables.recipes import NO_ANSWER


@dataclass(frozen=True)
class FrozenColumn:
    """What finds a column again, and what its codes stood for. `codes` are the bare ones that a tick box held."""

    header: str
    wording: str
    item: str
    labels: Mapping[str, str]
    missing: tuple[str, ...]
    codes: tuple[str, ...] = ()

    @classmethod
    def of(cls, column: Column, is_box: bool = False) -> Self:
        codes = sorted(filter(SHORT_CODE.fullmatch, column.tally)) if is_box else []
        described = column.header, column.wording, column.item
        return cls(*described, dict(column.labels), tuple(sorted(column.missing)), tuple(codes))

    def empty(self, rows: int = 0) -> Column:
        cells = Cells(np.full(rows, -1, np.int8), pa.array([], pa.large_string()))
        return Column(
            0, self.header, cells, self.wording, self.item, labels=self.labels, missing=frozenset(self.missing)
        )


@dataclass(frozen=True)
class FrozenQuestion:
    """A `Question`'s reading. A spelling that only a handful typed is in `rare_spellings`, under its digest."""

    name: str
    kind: Kind
    columns: tuple[FrozenColumn, ...]
    options: tuple[str, ...]
    non_answers: tuple[str, ...]
    items: tuple[str, ...]
    separator: str
    write_ins: bool
    recode: Mapping[str, str]
    rare_spellings: Mapping[str, str]

    @classmethod
    def of(cls, question: Question, survey: Survey) -> Self:
        private = own_words(survey, question)
        silent = {answer: NO_ANSWER for answer in question.non_answers if answer in private}
        recode = {cell: silent.get(answer, answer) for cell, answer in question.recode} | silent
        recode = {cell: answer for cell, answer in recode.items() if answer not in private}
        return cls(
            question.name,
            question.kind,
            tuple(FrozenColumn.of(column, question.is_spread) for column in survey.columns_of(question)),
            tuple(option for option in question.options if option not in private),
            tuple(dict.fromkeys(silent.get(answer, answer) for answer in question.non_answers)),
            question.items,
            question.separator,
            question.write_ins,
            {cell: answer for cell, answer in recode.items() if cell not in private},
            {_digest(cell): answer for cell, answer in recode.items() if cell in private},
        )

    def question(self, first: int, cells: Iterable[str]) -> Question:
        """The question, in the columns from `first` on, which hold these cells."""
        pieces = {piece for cell in cells for piece in (cell, *split(cell, self.separator)) if self.rare_spellings}
        rare = {
            piece: self.rare_spellings[digest] for piece in pieces if (digest := _digest(piece)) in self.rare_spellings
        }
        return Question(
            self.name,
            tuple(range(first, first + len(self.columns))),
            self.kind,
            options=self.options,
            non_answers=self.non_answers,
            items=self.items,
            separator=self.separator,
            recode=(*self.recode.items(), *rare.items()),
            write_ins=self.write_ins,
        )


@dataclass(frozen=True, eq=False)
class Reread:
    """Another file, as the frozen questions.

    `absent` holds the numbers, in `survey`, of the columns that the file lacks, and `borrowed` the headers of those
    whose bare codes were given the earlier labels. `unseen` counts, by question, the answers that are not known.
    """

    survey: Survey
    absent: frozenset[int]
    borrowed: tuple[str, ...]
    unseen: Mapping[str, Counter[str]]


@dataclass(frozen=True)
class FrozenReading:
    """Some questions, those `derived` from them, and the other columns of their file that have the same wording."""

    questions: tuple[FrozenQuestion, ...]
    derived: tuple[Mapping[str, Any], ...] = ()
    lookalikes: tuple[FrozenColumn, ...] = ()

    @classmethod
    def of(cls, survey: Survey, names: Iterable[str]) -> Self:
        stated = {
            each.name: each for each in Reading.read({"derived": survey.reading().get("derived", ())}).derivations()
        }
        needed = {question for name in names for question in _with_sources(survey, survey[name])}
        derived = []
        for question in (question for question in survey.questions if question in needed and question.recipe):
            if question.name not in stated or not question.recipe:
                raise ChimapError(f"{question.name!r} cannot be made again from another file. Choose other questions.")
            sources = dict(zip(("of", "cross"), map(str, question.recipe.sources), strict=False))
            derived.append(stated[question.name].model_dump(mode="json", exclude_defaults=True) | sources)
        own = [question for question in survey.questions if question in needed and not question.recipe]
        wordings = {(column.wording, column.item) for q in own for column in survey.columns_of(q) if column.wording}
        others = (column for q in survey.questions if q not in needed for column in survey.columns_of(q))
        lookalikes = tuple(FrozenColumn.of(column) for column in others if (column.wording, column.item) in wordings)
        return cls(tuple(FrozenQuestion.of(question, survey) for question in own), tuple(derived), lookalikes)

    def read(self, sheet: Sheet) -> Reread:
        """Find the columns by name or wording, and their answers by label."""
        frozen = [column for question in self.questions for column in question.columns]
        found = _found([*frozen, *self.lookalikes], without_letter_codes(sheet).columns)
        leanings = {place: _leaning(frozen[place], found[place]) for place in range(len(frozen)) if place in found}
        columns, questions, borrowed, unseen = list[Column](), [], [], {}
        for each in self.questions:
            first, blank = len(columns), each.question(1, ())
            for place, earlier in enumerate(each.columns, first):
                column = found.get(place) or earlier.empty(len(sheet))
                if not column.labels and earlier.labels and (leanings[place] or sum(leanings.values())) > 0:
                    column = replace(column, labels=earlier.labels, missing=frozenset(earlier.missing))
                    borrowed.append(column.header)
                columns.append(replace(_relabelled(earlier, column, blank), number=place + 1, absent=None))
            question = each.question(first + 1, (cell for column in columns[first:] for cell in column.tally))
            questions.append(question)
            unseen[question.name] = Counter[str]()
            for place, earlier in enumerate(each.columns, first):
                strangers = _unseen(question, earlier, columns[place])
                unseen[question.name] += strangers
                if question.is_spread and strangers:  # whatever stands in a box would pass for a tick
                    columns[place] = replace(columns[place], blanks=columns[place].blanks.union(strangers))
        survey = Survey(
            tuple(questions),
            columns,
            np.zeros(len(sheet), np.int8),
            (sheet.name,),
            sheets=(sheet,),
            origins=(sheet.origin,),
        )
        absent = frozenset(place + 1 for place in range(len(frozen)) if place not in found)
        derivations = Reading.read({"derived": self.derived}).derivations()
        return Reread(
            with_derived(survey, derivations), absent, tuple(borrowed), {q: n for q, n in unseen.items() if n}
        )


def _digest(spelling: str) -> str:
    return hashlib.sha256(fold(spelling).encode(errors="replace")).hexdigest()[:12]


def _with_sources(survey: Survey, question: Question) -> Iterator[Question]:
    yield question
    for key in question.recipe.sources if question.recipe else ():
        yield from _with_sources(survey, survey[key.variable])


def _found(frozen: Sequence[FrozenColumn], columns: Sequence[Column]) -> dict[int, Column]:
    """The column of each place. SPSS and Stata allow only letters, digits and "_" in a name."""

    def letters(header: str) -> str:
        return "".join(filter(str.isalnum, plain(header)))

    ours, theirs = {each.header for each in frozen}, {column.header for column in columns}
    spelled = {letters(header): header for header in ours - theirs}
    named = [c if c.header in ours else replace(c, header=spelled.get(letters(c.header), c.header)) for c in columns]
    return {old: columns[new] for new, old in followed([each.empty() for each in frozen], named).items()}


def _leaning(earlier: FrozenColumn, column: Column) -> int:
    """How many more of a column's cells are the earlier codes than the earlier labels."""
    labels = set(map(fold, earlier.labels.values()))
    return sum(count * ((cell in earlier.labels) - (fold(cell) in labels)) for cell, count in column.tally.items())


def _relabelled(earlier: FrozenColumn, column: Column, question: Question) -> Column:
    """A label that says the same is spelled as it was. Codes that were bare stay so, if their labels are unknown."""
    if earlier.labels:
        same = same_labels(earlier.empty(), column)
        return replace(column, labels={**column.labels, **{new: earlier.labels[old] for new, old in same.items()}})
    if not column.labels or question.is_spread or not question.options:
        return column
    bare = replace(column, labels={})
    return min(column, bare, key=lambda read: _unseen(question, earlier, read).total())


def _unseen(question: Question, earlier: FrozenColumn, column: Column) -> Counter[str]:
    if question.is_spread:
        known = {"0", "1", *earlier.codes, *column.labels.values()}
        return Counter(
            {cell: n for cell, n in column.tally.items() if SHORT_CODE.fullmatch(cell) and cell not in known}
        )
    coder, known = Coder(replace(question, write_ins=False)), {*question.options, *question.non_answers}
    takes_numbers, counts = (
        question.kind is Kind.NUMBER or (question.kind is Kind.RANKING and question.items),
        Counter[str](),
    )
    for cell, count in column.tally.items():
        if not (takes_numbers and cell in column.codes):
            counts.update({name: count for name in coder.names(cell) if name not in known})
    return counts
