"""How some questions were read, as data that holds nothing personal, to read another file in just the same way.

Nothing is detected again: a few rows, or other people, could be read otherwise.
"""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from chimap.errors import ChimapError
from chimap.lexicon import fold
from chimap.survey.coding import Coder, numbers, split
from chimap.survey.derived import with_derived
from chimap.survey.detect.letters import without_letter_codes
from chimap.survey.folding import folded_by
from chimap.survey.frozen_columns import FrozenColumn, find_columns
from chimap.survey.grids import in_each_cell
from chimap.survey.rare import own_words
from chimap.survey.sheet import Column, Sheet
from chimap.survey.stated import Reading
from chimap.survey.survey import Survey
from chimap.variables import Kind, Question
from chimap.variables.recipes import NO_ANSWER

_SHORT_DIGEST = 4


@dataclass(frozen=True)
class FrozenQuestion:
    """A `Question`'s reading. What only a handful typed is held as a digest: in `rare_spellings` if it stands for an
    answer, and else in `unlisted`, whose digests are too short to give any text away."""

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
    lists_items: bool = False
    known: str | None = None
    unlisted: tuple[str, ...] = ()
    mentions: int = 1

    @classmethod
    def of(cls, question: Question, survey: Survey) -> Self:
        private, columns = own_words(survey, question), survey.columns_of(question)
        # Labels that nobody has given yet, such as "Refused", are no quantities either.
        unused = [a for column in columns for a in sorted(column.non_answers) if not any(c.tally[a] for c in columns)]
        silent = {answer: NO_ANSWER for answer in question.non_answers if answer in private}
        recode = {cell: silent.get(answer, answer) for cell, answer in question.recode} | silent
        recode = {cell: answer for cell, answer in recode.items() if answer not in private}
        frozen = cls(
            question.name,
            question.kind,
            tuple(FrozenColumn.of(column, question, _extremes(question, column)) for column in columns),
            tuple(option for option in question.options if option not in private),
            tuple(dict.fromkeys(silent.get(answer, answer) for answer in (*question.non_answers, *unused))),
            question.items,
            question.separator,
            question.write_ins,
            {cell: answer for cell, answer in recode.items() if cell not in private},
            {_digest(cell): answer for cell, answer in recode.items() if cell in private},
            question.lists_items,
            question.known,
            mentions=question.mentions,
        )
        unlisted = (answer for column in columns for answer in _unlisted(frozen.question(1, columns), column))
        return replace(frozen, unlisted=tuple(sorted({_digest(answer)[:_SHORT_DIGEST] for answer in unlisted})))

    def question(self, first: int, columns: Sequence[Column]) -> Question:
        """The question, in some columns that are numbered from `first`."""
        cells = (cell for column in columns if self.rare_spellings for cell in column.tally)
        pieces = {piece for cell in cells for piece in (cell, *split(cell, self.separator))}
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
            recode=(*self._respelled(columns), *self.recode.items(), *rare.items()),
            write_ins=self.write_ins,
            lists_items=self.lists_items,
            mentions=self.mentions,
            known=self.known,
        )

    def _respelled(self, columns: Sequence[Column]) -> Iterator[tuple[str, str]]:
        """Another program may write the step 9 as "9,0"."""
        for column in (column for column in columns if not (column.labels or self.separator)):
            for cell, number in zip(column.answers, column.numbers.tolist(), strict=True):
                if cell not in self.options and (option := f"{number:.15g}") in self.options and np.isfinite(number):
                    yield cell, option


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
    """Some questions, those `derived` from them, and the other columns that have their name or wording."""

    questions: tuple[FrozenQuestion, ...]
    derived: tuple[Mapping[str, Any], ...] = ()
    lookalikes: tuple[FrozenColumn, ...] = ()
    long: tuple[str, ...] = ()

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
        signs = {sign for question in own for column in survey.columns_of(question) for sign in _signs(column)}
        others = (column for q in survey.questions if q not in needed for column in survey.columns_of(q))
        lookalikes = tuple(
            FrozenColumn(c.number, c.header, c.wording, c.item, {}, ()) for c in others if signs & _signs(c)
        )
        frozen = tuple(FrozenQuestion.of(question, survey) for question in own)
        return cls(frozen, tuple(derived), lookalikes, tuple(survey.reading().get("long", ())))

    def read(self, sheet: Sheet) -> Reread:
        """Find the columns by name or wording, and their answers by label."""
        source, sheet = sheet, folded_by(self.long, sheet) if self.long else sheet
        frozen = [column for question in self.questions for column in question.columns]
        found = find_columns([*frozen, *self.lookalikes], without_letter_codes(sheet).columns)
        # A column of numerals may hold codes or labels. It holds what the file's other columns do.
        leanings = {place: earlier.leaning(found[place]) for place, earlier in enumerate(frozen) if place in found}
        coded = [place for place, leaning in leanings.items() if (leaning or sum(leanings.values())) > 0]
        columns, questions, unseen = list[Column](), [], dict[str, Counter[str]]()
        for each in self.questions:
            places, blank = range(len(columns), len(columns) + len(each.columns)), each.question(1, ())
            for place in places:
                column = found.get(place) or frozen[place].empty(len(sheet))
                columns.append(replace(frozen[place].alike(column, blank, place in coded), number=place + 1))
            questions.append(question := each.question(places[0] + 1, columns[places[0] :]))
            met = set(each.unlisted)
            for place in places:
                strangers = frozen[place].strangers(column := columns[place], question)
                new = {a: n for a, n in _unlisted(question, column).items() if _digest(a)[:_SHORT_DIGEST] not in met}
                if counts := strangers + Counter(new):
                    unseen[question.name] = unseen.get(question.name, Counter()) + counts
                columns[place] = column.without(column.holds(strangers.__contains__)) if strangers else column
        samples = np.zeros(len(sheet), np.int8), (sheet.name,)
        survey = Survey(tuple(questions), columns, *samples, sheets=(source,), origins=(sheet.origin,))
        return Reread(
            with_derived(survey, Reading.read({"derived": self.derived}).derivations()),
            frozenset(place + 1 for place in range(len(frozen)) if place not in found),
            tuple(found[place].header for place in coded if frozen[place].labels and not found[place].labels),
            unseen,
        )


def _signs(column: Column) -> set[tuple[str, ...]]:
    """What a column may be found by."""
    return {(column.header,), (column.title, column.item)}


def _extremes(question: Question, column: Column) -> list[float]:
    given = numbers(question, column) if question.kind is Kind.NUMBER else np.empty(0)
    return [np.nanmin(given), np.nanmax(given)] if np.isfinite(given).any() else []


def _digest(spelling: str) -> str:
    return hashlib.sha256(fold(spelling).encode(errors="replace")).hexdigest()[:12]


def _with_sources(survey: Survey, question: Question) -> Iterator[Question]:
    yield question
    yield from [survey[question.known]] if question.known else []
    for key in question.recipe.sources if question.recipe else ():
        yield from _with_sources(survey, survey[key.variable])


def _unlisted(question: Question, column: Column) -> Counter[str]:
    """The answers that are not among a question's options."""
    if (question.items and question.kind is Kind.RANKING) or question.is_spread or question.kind is Kind.NUMBER:
        return Counter()
    question = in_each_cell(question) if question.joins_boxes else question
    coder, known = Coder(replace(question, write_ins=False)), {*question.options, *question.non_answers}
    found = (Counter(dict.fromkeys(set(coder.names(cell)) - known, count)) for cell, count in column.tally.items())
    return sum(found, Counter())
