"""A file with one row for each person and product, as one row a person. Nothing later needs to know."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from chimap.errors import ChimapError, Note, Topic, listing, warn
from chimap.lexicon.unique import distinct
from chimap.survey.cells import Codes
from chimap.survey.detect import detect, detection_sample
from chimap.survey.detect.long_form import MOST_OBJECTS, LongForm, find_long_form, is_weight
from chimap.survey.detect.long_questions import by_object
from chimap.survey.detect.naming import add_labels, questionnaire_of
from chimap.survey.limits import check_width
from chimap.survey.origin import Origin
from chimap.survey.overrides import find_column
from chimap.survey.sheet import Column, Sheet
from chimap.variables import Question, Role

_UNNAMED = "(blank)"


@dataclass(frozen=True, eq=False)
class Respondents:
    """The samples with one row a respondent, and their questions as detected.

    `of_row` is the respondent of each row of a long file, and `clusters` its person's column if some are several.
    """

    whole: Sheet
    comparable: Sheet
    samples: Codes
    questions: list[Question]
    settings: Mapping[str, list[str]]
    of_row: Codes | None = None
    clusters: Sequence[Column] = ()

    def origins(self, sheets: Sequence[Sheet]) -> tuple[Origin | None, ...]:
        """The way from each source's rows to its own respondents."""
        if self.of_row is None:
            return tuple(sheet.origin for sheet in sheets)
        parts = np.split(self.of_row, np.cumsum([len(sheet) for sheet in sheets])[:-1])
        return tuple(s.origin and s.origin.moved(part - part.min()) for s, part in zip(sheets, parts, strict=True))


def one_row_each(whole: Sheet, comparable: Sheet, samples: Codes, stated: Sequence[str] | None) -> Respondents:
    """Fold the samples by the columns that the user states, or else by those that are sure."""
    names = [name for name in stated or () if name]
    found = (_stated_form(names, whole, samples), True) if names else find_long_form(whole.columns, samples)
    form, is_sure = found or (None, False)
    if form and is_sure and (names or stated is None):
        folding = Folding.of(form, whole)
        folded = folding.folded(whole).noting(*folding.notes())
        alike = folded if comparable is whole else folding.folded(comparable)
        clusters = [folded.columns[folding.cluster.number - 1]] if folding.cluster else []
        questions, settings = folding.questions(comparable, alike), {"long": form.headers}
        return Respondents(folded, alike, samples[form.firsts], questions, settings, form.respondents, clusters)
    if form and stated is None:
        whole = whole.noting(
            f"Several rows have the same {form.person[0].header!r}, and each counts as a respondent. If they are one "
            f"person's answers about several products, name the person's and the product's column with --long."
        )
    return Respondents(
        whole, comparable, samples, detect(detection_sample(comparable)), {"long": []} if is_sure else {}
    )


def folded_by(names: Sequence[str], long: Sheet) -> Sheet:
    """A further file of a survey that was folded by these columns."""
    form = _stated_form(names, long, np.zeros(len(long), np.int8))
    return Folding.of(form, long).folded(long).folding(long, form.respondents)


def _stated_form(names: Sequence[str], whole: Sheet, samples: Codes) -> LongForm:
    *person, about = (column for name in names if (column := find_column("long", name, whole.columns)))
    if about in person or not 1 < len(about.tally) <= MOST_OBJECTS:
        raise ChimapError(
            f"long: name the person's column, then the product's. {about.header!r} has {len(about.tally):,} "
            f"different value(s), and a product's column has 2 to {MOST_OBJECTS}."
        )
    form = LongForm.of(person, about, samples)
    for column in whole.columns:
        if is_weight(column) and form.personal(column) is None:
            raise ChimapError(f"long: the weight {column.header!r} differs between one person's rows. Give them one.")
    return form


@dataclass(frozen=True, eq=False)
class Folding:
    """`personal` has the rows of each column that is about the person. The others get a column for each object: the
    first object's keeps its number, and the rest follow the file's last.
    """

    form: LongForm
    long: Sheet
    personal: dict[int, Codes]

    @classmethod
    def of(cls, form: LongForm, long: Sheet) -> Self:
        rows = {c.number: form.firsts if c is form.object else form.personal(c) for c in long.columns}
        folding = cls(form, long, {number: found for number, found in rows.items() if found is not None})
        check_width(len(long.columns) + len(folding.numbers) * (len(folding.objects) - 1))
        return folding

    @cached_property
    def objects(self) -> dict[str, Codes]:
        """For each object, each respondent's row about it, or -1. Codes are in their order, and names in the file's."""
        form, about, found = self.form, self.form.object, []
        for code, row in enumerate(np.unique(form.objects, return_index=True)[1]):
            value, rows = about.cells.codes[row], np.full(len(form.firsts), -1)
            rows[form.respondents[form.objects == code]] = np.flatnonzero(form.objects == code)
            name = (about.answers[value] if value >= 0 else "") or _UNNAMED
            is_bare = name != _UNNAMED and not any(map(str.isalpha, name))
            place = np.nan_to_num(about.numbers[value], nan=np.inf) if name != _UNNAMED else np.inf
            found.append((place, f"{about.header} {name}" if is_bare else name, rows))
        return {name: rows for _, name, rows in sorted(found, key=lambda each: each[0])}

    @cached_property
    def numbers(self) -> dict[int, list[int]]:
        """For each column that is about the object, the numbers that it has for each."""
        varying = [column.number for column in self.long.columns if column.number not in self.personal]
        further = range(len(self.long.columns) + 1, len(self.long.columns) + 1 + len(varying) * (len(self.objects) - 1))
        return {number: [number, *further[place :: len(varying)]] for place, number in enumerate(varying)}

    def folded(self, sheet: Sheet) -> Sheet:
        """A sheet with the rows and the columns of the long one, as one row a respondent."""
        columns = []
        for column in sheet.columns:
            if column.number in self.personal:
                columns.append(column.take(self.personal[column.number]))
                continue
            for (name, rows), number in zip(self.objects.items(), self.numbers[column.number], strict=True):
                header = f"{column.header} [{name}]"
                columns.append(replace(column.take(rows).without(rows < 0), number=number, header=header, rule=None))
        return replace(sheet, columns=sorted(columns, key=lambda column: column.number), origin=None)

    def questions(self, long: Sheet, folded: Sheet) -> list[Question]:
        """What is about the person is detected among the people, and what is about the object among all the rows."""
        form, width = self.form, len(long.columns)
        keys = {column.number: column.ignored("the person of each row", Role.IDENTIFIER) for column in form.person[:1]}
        keys[form.object.number] = form.object.ignored("what each row is about")

        def among(sheet: Sheet, are_personal: bool) -> list[Question]:
            def wanted(number: int) -> bool:
                return (number in self.personal) is are_personal

            def marked(column: Column) -> Column:
                reading = keys.get(column.number) or (column if wanted(column.number) else column.ignored(""))
                return replace(column, kind=reading.kind, role=reading.role, reason=reading.reason)

            found = detect(detection_sample(replace(sheet, columns=list(map(marked, sheet.columns[:width])))))
            return [question for question in found if wanted(question.columns[0])]

        made = by_object(among(long, False), long, form, list(self.objects), self.numbers)
        questions = sorted([*among(folded, True), *made], key=lambda question: question.columns)
        names = distinct([question.name for question in questions])
        questions = [replace(question, name=name) for question, name in zip(questions, names, strict=True)]
        fresh = add_labels([q for q in questions if not q.label], folded.columns, questionnaire_of(questions))
        return sorted([*fresh, *(q for q in questions if q.label)], key=lambda question: question.columns)

    @property
    def cluster(self) -> Column | None:
        """The person's column, if some are more than one respondent."""
        form = self.form
        return form.person[0] if len(form.person) > 1 or form.repeats.any() else None

    def notes(self) -> list[str]:
        form = self.form
        told = [
            f"The {len(self.long):,} rows are the answers of {len(form.firsts):,} respondents about each "
            f"{form.object.header!r}, and each respondent counts once."
        ]
        if self.cluster:
            told.append(f"A {self.cluster.header!r} who answered again is a further respondent, in the same cluster.")
        differing = [
            column.header
            for column in self.long.columns
            if (rows := self.personal.get(column.number)) is not None
            and column is not form.object
            and (column.filled & (column.cells.codes != column.cells.codes[rows][form.respondents])).any()
        ]
        if differing:
            told.append(f"A few people's rows disagree on {listing(differing)}. Their first answer is used.")
            warn(Note(told[-1], Topic.READING))
        return told
