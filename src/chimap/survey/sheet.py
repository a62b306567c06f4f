"""A file's columns, with what it states about them."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from pathlib import Path

import numpy as np

from chimap.errors import Note, Topic
from chimap.lexicon import fold, is_exemption, is_non_answer, is_not_asked, labelled_non_answers, leading_number
from chimap.lexicon.neighbours import is_other_ballot, is_reply
from chimap.survey.cells import Cells, Codes, Floats, Mask, Rows, look_up
from chimap.survey.origin import Origin, Row
from chimap.variables.answers import MOST_SKIPPED
from chimap.variables.question import Kind, Role


class Hint(StrEnum):
    """What a file states of a column when it does not state its Kind."""

    OPEN = "open"  # typed in
    CLOSED = "closed"  # chosen from options
    ORDINAL = "ordinal"


class Platform(StrEnum):
    """The program whose conventions a sheet follows."""

    NONE = ""
    SPSS = "SPSS"
    STATA = "Stata"
    QUALTRICS = "Qualtrics"
    SURVEYMONKEY = "SurveyMonkey"
    KOBO = "KoBoToolbox"
    LIMESURVEY = "LimeSurvey"
    REDCAP = "REDCap"
    GOOGLE_FORMS = "Google Forms"
    MICROSOFT_FORMS = "Microsoft Forms"


@dataclass(frozen=True, eq=False)
class Column:
    """A column, with what its file, platform or form states about it."""

    number: int
    header: str
    cells: Cells
    wording: str = ""
    item: str = ""
    # Neighbours with the same group may be one question. A group that is `sure` is stated, not guessed.
    group: str = ""
    sure: bool = False
    # Whether the group is an SPSS set, whose name is its question's.
    is_in_set: bool = False
    kind: Kind | Hint | None = None
    role: Role | None = None
    reason: str = ""
    doubt: str | None = None
    # Codes and their labels in the stated order; codes declared missing; and the order of a categorical.
    labels: Mapping[str, str] = field(default_factory=dict)
    missing: frozenset[str] = frozenset()
    order: tuple[str, ...] = ()
    # The labels that the file's other columns show to mean "not asked".
    skips: frozenset[str] = frozenset()
    # Spellings of an empty cell, such as R's NA.
    blanks: frozenset[str] = frozenset()
    decimal_comma: bool = False
    # The stated skip rule, as (filter column, answers) that must all hold; None if nothing is stated.
    rule: tuple[tuple[int, tuple[str, ...]], ...] | None = None
    # The rows that never received the column: those of a file that lacks it, of a form or a loop that was not opened.
    absent: Mask | None = None
    # In a batch of a large file, the `tally` of the subsample.
    precedent: Counter[str] | None = None

    @property
    def title(self) -> str:
        """The fullest wording known."""
        return self.wording or self.header

    @cached_property
    def answers(self) -> list[str]:
        """What each distinct value says: its label if it has one, and "" if it stands for a blank."""
        if not self.labels and not self.blanks:
            return self.cells.values
        return ["" if value in self.blanks else self.labels.get(value, value) for value in self.cells.values]

    @cached_property
    def numbers(self) -> Floats:
        """Each distinct value, or its code, as a number. One that stands for a blank, as -99 may, is NaN."""
        numbers = self.cells.numbers(self.decimal_comma)
        return (
            np.where([value in self.blanks for value in self.cells.values], np.nan, numbers) if self.blanks else numbers
        )

    @cached_property
    def tally(self) -> Counter[str]:
        """The count of each answer under its commonest spelling, commonest first."""
        spellings: dict[str, str] = {}
        tally: Counter[str] = Counter()
        for count, answer in sorted(zip((-self.cells.counts).tolist(), self.answers, strict=True)):
            if count and answer:
                tally[spellings.setdefault(fold(answer), answer)] -= count
        return Counter(dict(tally.most_common()))

    @property
    def usual(self) -> Counter[str]:
        """The tally from which to judge what a code means."""
        return self.tally if self.precedent is None else self.precedent

    @cached_property
    def codes(self) -> dict[str, float]:
        """The number that codes each label, and each value that has none."""
        held = {answer: code for answer, code in zip(self.answers, self.numbers.tolist(), strict=True) if answer}
        coded = {label: leading_number(code) for code, label in self.labels.items()}
        return {answer: code for answer, code in (held | coded).items() if code is not None and math.isfinite(code)}

    @cached_property
    def non_answers(self) -> frozenset[str]:
        """The answers declared missing, and the labels that say beside their neighbours that they are none."""
        labels = self.order or list(self.labels.values())
        found = frozenset(labelled_non_answers(labels, self.codes, self.missing)) if labels else self.missing
        if labels and found.issuperset(labels):
            # Among numbers, most may have said "Only me", coded -5. Without them, no figure would be true.
            unknown = (a for a in found - self.missing if not (is_non_answer(a) or is_not_asked(a) or is_exemption(a)))
            return found.difference(answer for answer in unknown if 2 * self.usual[answer] > self.usual.total())
        return found

    @cached_property
    def valid(self) -> Mask:
        """Which distinct values are neither blank nor among `non_answers`."""
        return np.array([bool(answer) and answer not in self.non_answers for answer in self.answers], dtype=bool)

    @cached_property
    def filled(self) -> Mask:
        """Which rows hold something."""
        if not self.blanks:
            return self.cells.codes >= 0
        return look_up(np.array([bool(answer) for answer in self.answers], dtype=bool), self.cells.codes, False)

    def is_inapplicable(self, answer: str) -> bool:
        """Whether an answer says that the question was not put, or did not apply. Its people are in no base."""
        if is_not_asked(answer) or answer in self.skips:
            return True
        # What so many were given, and is no known reply, says why the question did not apply: "Parents deceased".
        is_common = answer in self.missing and self.usual[answer] > MOST_SKIPPED * self.usual.total()
        if is_common and answer in self.labels.values() and not is_reply(answer):
            return True
        # Unless it is declared missing, "Never had one" may be a reply, and as a row it misleads nobody.
        return (
            answer in self.non_answers and is_exemption(answer) and (answer in self.missing or is_other_ballot(answer))
        )

    def ignored(self, reason: str, role: Role | None = Role.METADATA) -> "Column":
        """The column, marked as no question."""
        return replace(self, kind=Kind.IGNORED, role=role, reason=reason)

    def take(self, rows: Rows) -> "Column":
        """The column in some rows."""
        return replace(self, cells=self.cells.take(rows), absent=None if self.absent is None else self.absent[rows])

    def without(self, rows: Mask) -> "Column":
        """The column, with some rows blank because they never received it."""
        cells = Cells(np.where(rows, -1, self.cells.codes), self.cells.distinct).take(slice(None))
        return replace(self, cells=cells, absent=rows if self.absent is None else rows | self.absent)

    def holds(self, test: Callable[[str], object]) -> Mask:
        """The rows whose answer passes a test. A blank never does."""
        passing = np.array([bool(answer and test(answer)) for answer in self.answers], dtype=bool)
        return look_up(passing, self.cells.codes, False)


@dataclass(frozen=True, eq=False)
class Sheet:
    """One source's columns, under their headers."""

    name: str
    columns: list[Column]
    platform: Platform = Platform.NONE
    # Whether small whole numbers are the codes of options, and whether a cell may hold a write-in.
    coded: bool = False
    write_ins: bool = True
    # Whether the layout marks every multiple question, so that other yes/no columns are questions of their own.
    marks_lists: bool = False
    settings: Mapping[str, str] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()
    # Non-empty rows of the source above the first respondent.
    skipped: int = 0
    steps: tuple["Step", ...] = ()
    # Whether several rows of the source make one respondent.
    folded: bool = False
    # The codebooks that correct its questions, once those are detected.
    codebooks: tuple[Path, ...] = ()
    origin: Origin | None = None
    # Every file that describes it: its forms, dictionaries and codebooks.
    described_by: tuple[Path, ...] = ()

    def __len__(self) -> int:
        return len(self.columns[0].cells.codes)

    @cached_property
    def labelled(self) -> bool:
        """Whether the file or its form labels codes. Such a file has no header row among its data."""
        return any(column.labels for column in self.columns)

    def take(self, rows: Rows, others: Row = Row.SET_ASIDE) -> "Sheet":
        """The sheet in some rows."""
        origin = self.origin and self.origin.keeping(rows, len(self), others)
        return replace(self, columns=[column.take(rows) for column in self.columns], origin=origin)

    def read_from(self, source: object) -> "Sheet":
        """The sheet, known to hold the rows of a file or a frame one for one."""
        return replace(self, origin=Origin.of(source, len(self)))

    def folding(self, long: "Sheet", respondents: Codes) -> "Sheet":
        """The sheet, known to be made from a longer one, each of whose rows went to one of its `respondents`."""
        return replace(self, folded=True, origin=long.origin and long.origin.moved(respondents))

    @property
    def headers(self) -> list[str]:
        """The first header row."""
        return [column.header for column in self.columns]

    def row(self, index: int) -> list[str]:
        """One row's cells; blanks past the end."""
        return [column.cells.text(index) if index < len(self) else "" for column in self.columns]

    def below(self, count: int) -> "Sheet":
        """The sheet without its first rows, which turned out to be headers."""
        return replace(self.take(slice(count, None), Row.HEADER), skipped=self.skipped + count) if count else self

    def changing(self, columns: Iterable[Column]) -> "Sheet":
        """The sheet with some columns in place of those of the same number."""
        changed = {column.number: column for column in columns}
        return replace(self, columns=[changed.get(column.number, column) for column in self.columns])

    def after(self, step: "Step") -> "Sheet":
        """The sheet after a step that changes rows one by one, and that every batch of the file must take too."""
        return replace(step(self), steps=(*self.steps, step))

    def noting(self, *notes: str) -> "Sheet":
        """The sheet with more notes on how it was read."""
        return replace(
            self, notes=(*self.notes, *(n if isinstance(n, Note) else Note(n, Topic.READING) for n in notes))
        )


Step = Callable[[Sheet], Sheet]
