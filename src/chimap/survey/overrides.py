"""Corrections to a reading, as from an edited study.toml."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, StrictBool, StrictInt

from chimap.errors import ChimapError, listing
from chimap.lexicon.words import fold, is_non_answer
from chimap.settings import Settings, Several, Words
from chimap.survey.coding import Coder
from chimap.survey.detect.columns import pooled
from chimap.survey.detect.joined import find_joined
from chimap.survey.detect.naming import distinct
from chimap.survey.detect.runs import wording_and_items
from chimap.survey.detect.scales import order_words
from chimap.survey.sheet import Column
from chimap.tables.limits import MAX_LEVELS
from chimap.variables import Role
from chimap.variables.question import Filter, Kind, Question

FILE_SETTINGS = ("encoding", "separator", "sheet")
_NoneIfEmpty = BeforeValidator(lambda value: value or None)


class StatedFilter(Settings):
    """A `Filter`, as typed."""

    question: Words
    answers: Several[Words]
    also: Several["StatedFilter"] = ()

    def built(self) -> Filter:
        return Filter(self.question, self.answers, tuple(other.built() for other in self.also))


class Correction(Settings):
    """What is stated of one question, under the names of `Question`'s fields. The rest is detected."""

    name: Words
    columns: Annotated[Several[StrictInt], Field(min_length=1)] = ()
    kind: Kind = Kind.IGNORED
    wording: Words = ""
    label: Words = ""
    options: Several[Words] = ()
    non_answers: Several[Words] = ()
    items: Several[Words] = ()
    item_labels: Several[Words] = ()
    separator: Words = ""
    recode: Mapping[Words, Words] = {}
    write_ins: StrictBool = False
    asked_if: Annotated[StatedFilter | None, _NoneIfEmpty] = None
    role: Annotated[Role | None, _NoneIfEmpty] = None
    reason: Words = ""
    doubt: Annotated[Words | None, _NoneIfEmpty] = None
    alternative: Annotated[Kind | None, _NoneIfEmpty] = None

    def applied_to(self, question: Question) -> Question:
        built = {"recode": tuple(self.recode.items()), "asked_if": self.asked_if and self.asked_if.built()}
        stated: dict[str, Any] = {name: built.get(name, getattr(self, name)) for name in self.model_fields_set}
        return replace(question, **stated)


class Reading(Settings):
    """What is stated of a survey. None leaves a setting to detection, and "" says that there is no such column."""

    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    weight: Words | None = None
    language: Words | None = None
    strata: Words | None = None
    psu: Words | None = None
    languages: Several[Words] = ()
    questions: Any = ()


def check_overrides(overrides: Mapping[str, Any]) -> None:
    """Refuse an unknown key, or a setting of the wrong type."""
    Reading.read(overrides)


def find_column(key: str, value: Any, columns: Sequence[Column]) -> Column | None:
    """The column that a setting names by header or number; None for an empty value."""
    if value is None or value == "":
        return None
    found = [column for column in columns if column.header == value]
    found = found or [c for c in columns if fold(c.header) == fold(str(value)) or str(c.number) == str(value)]
    if not found:
        raise ChimapError(f"{key}: there is no column {value!r}. Give its header, or its number from 1.")
    return found[0]


def _entries(edits: Any) -> list[tuple[Any, Mapping[str, Any]]]:
    """Each edit, after what names its question."""
    if isinstance(edits, Mapping) and all(isinstance(entry, Mapping) for entry in edits.values()):
        return list(edits.items())
    if isinstance(edits, list | tuple) and all(isinstance(entry, Mapping) and "name" in entry for entry in edits):
        return [(entry["name"], entry) for entry in edits]
    raise ChimapError("questions must be a list of tables that each have a name, or a table of tables.")


def correct(detected: Sequence[Question], edits: Any, columns: Sequence[Column]) -> list[Question]:
    """The detected questions with the edits applied. A column that an edit gives up is ignored."""
    edited, renamed = [], {}
    for key, entry in _entries(edits):
        old = _edited_question(key, entry, detected, columns)
        entry = _moved(entry, old, columns)
        correction = Correction.read({"name": old.name if old else key, **entry}, f"questions.{key}")
        if not old and "kind" not in entry:
            raise ChimapError(f"questions.{key}.columns are no question yet, so it needs 'kind'.")
        new = correction.applied_to(old or Question(key, (), Kind.IGNORED, key, key))
        if outside := [number for number in new.columns if not 1 <= number <= len(columns)]:
            raise ChimapError(f"questions.{new.name}.columns: {outside[0]} is not from 1 to {len(columns)}.")
        edited.append(_refitted(new, old, [columns[number - 1] for number in new.columns]))
        if old:
            renamed[old.name] = new.name
    claimed = Counter(number for question in edited if question.kind != Kind.IGNORED for number in question.columns)
    if twice := [number for number, count in claimed.items() if count > 1]:
        names = [question.name for question in edited if twice[0] in question.columns]
        raise ChimapError(f"questions: column {twice[0]} is in {listing(names)}. Keep it in one.")
    questions = [q for q in edited if q.kind != Kind.IGNORED or not claimed.keys() & set(q.columns)]
    taken = {number for question in questions for number in question.columns}
    questions += [q for q in detected if q.name not in renamed and not taken.intersection(q.columns)]
    if twice_named := [name for name, count in Counter(q.name for q in questions).items() if count > 1]:
        raise ChimapError(f"questions.{twice_named[0]}: two questions have this name.")
    taken = {number for question in questions for number in question.columns}
    left = [column for column in columns if column.number not in taken]
    names = distinct([q.name for q in questions] + [c.header or f"Column {c.number}" for c in left])[len(questions) :]
    for column, name in zip(left, names, strict=True):
        questions.append(Question(name, (column.number,), Kind.IGNORED, column.title, name, reason="in no question"))
    by_name = {question.name: question for question in questions}
    as_detected = {question.asked_if for question in detected}
    return sorted((_relinked(q, by_name, renamed, as_detected) for q in questions), key=lambda q: q.columns)


def _moved(entry: Mapping[str, Any], old: Question | None, columns: Sequence[Column]) -> Mapping[str, Any]:
    """An edit whose column numbers are those of another file follows its question's name and items in this one."""
    numbers = entry.get("columns")
    if old is None or not isinstance(numbers, list) or len(numbers) != len(old.columns):
        return entry
    items = entry.get("items") or ()
    if items and sorted(items) == sorted(old.items) and len(set(items)) == len(items):
        return {**entry, "columns": [old.columns[old.items.index(item)] for item in items]}
    is_named = len(old.columns) == 1 and columns[old.columns[0] - 1].header == old.name
    return {**entry, "columns": list(old.columns)} if is_named else entry


def _edited_question(
    key: Any, entry: Mapping[str, Any], detected: Sequence[Question], columns: Sequence[Column]
) -> Question | None:
    """The detected question that an edit changes, found by name, columns, header or number; None for a new one."""
    if found := next((question for question in detected if question.name == key), None):
        return found
    if "columns" in entry:
        return next((question for question in detected if list(question.columns) == entry["columns"]), None)
    column = find_column(f"questions.{key}", key, columns)
    return next((question for question in detected if column and column.number in question.columns), None)


def _refitted(new: Question, old: Question | None, columns: Sequence[Column]) -> Question:
    """Fill in what a change of kind or columns leaves stale, unless the edit states it."""
    where = f"questions.{new.name}"
    if old is None or (new.kind, new.columns) != (old.kind, old.columns):
        stale = old or Question("", (), Kind.IGNORED)
        if new.reason == stale.reason:
            new = replace(new, reason="as stated", doubt=None)
        if new.items == stale.items and new.columns != stale.columns:
            kept = dict(zip(stale.columns, stale.items, strict=False))
            items = [kept.get(c.number, item) for c, item in zip(columns, wording_and_items(columns)[1], strict=True)]
            new = replace(new, items=tuple(distinct(items, fold)) if len(columns) > 1 else ())
        if new.options == stale.options:
            new = _with_options(new, stale, columns)
    if (new.items and len(new.items) != len(new.columns)) or (new.is_grid and not new.items):
        raise ChimapError(f"{where}.items must have one entry for each of its {len(new.columns)} columns.")
    if len(set(new.options)) < len(new.options) or "" in new.options:
        raise ChimapError(f"{where}.options must be different from one another, and none empty.")
    if new.is_grid and len(set(new.items)) < len(new.items):
        raise ChimapError(f"{where}.items must be different from one another.")
    return new


def _with_options(new: Question, old: Question, columns: Sequence[Column]) -> Question:
    if new.kind in (Kind.TEXT, Kind.NUMBER, Kind.IGNORED):
        return replace(
            new, options=(), write_ins=False, separator="" if new.separator == old.separator else new.separator
        )
    if new.items and new.kind != Kind.SCALE:
        return replace(new, options=tuple(filter(None, new.items)))
    if {new.kind, old.kind} <= {Kind.SINGLE, Kind.SCALE} and new.columns == old.columns:
        return new
    tally = pooled(columns)
    if new.kind in (Kind.SINGLE, Kind.SCALE) and new.separator == old.separator:
        new = replace(new, separator="")
    elif not new.separator and (joined := find_joined(tally, write_ins=False, expected=True)):
        return replace(new, separator=joined.separator, options=joined.options, write_ins=False)
    coder = Coder(replace(new, options=(), write_ins=False))
    answers = list(dict.fromkeys(name for cell in tally for name in coder.names(cell)))
    if len(answers) > MAX_LEVELS:
        raise ChimapError(f"questions.{new.name} would have {len(answers):,} options; the limit is {MAX_LEVELS:,}.")
    non_answers = new.non_answers or tuple(filter(is_non_answer, answers))
    order = order_words([answer for answer in answers if answer not in non_answers])
    if new.kind == Kind.SCALE and not order.reason:
        raise ChimapError(f"questions.{new.name}.options must list the steps from low to high: {listing(answers)}.")
    return replace(new, options=order.options + non_answers, non_answers=non_answers, write_ins=False)


def _relinked(
    question: Question, by_name: Mapping[str, Question], renamed: Mapping[str, str], as_detected: set[Filter | None]
) -> Question:
    """Follow a filter to its renamed question, and check it."""

    def linked(rule: Filter) -> Filter | None:
        where = f"questions.{question.name}.asked_if"
        source = by_name.get(rule.question) or by_name.get(renamed.get(rule.question, ""))
        if source is None and question.asked_if in as_detected:
            return None
        if source is None or source is question:
            raise ChimapError(f"{where}.question: there is no other question {rule.question!r}.")
        recode = dict(source.recode)
        answers = tuple(a if a in source.options else recode.get(a, a) for a in rule.answers)
        offered = (
            [f"{item}: {o}" for item in source.items for o in source.options] if source.is_grid else source.options
        )
        unknown = set(answers).difference(offered, source.non_answers)
        if unknown and source.options and question.asked_if not in as_detected:
            raise ChimapError(f"{where}.answers: {listing(sorted(unknown))} not among {listing(offered)}.")
        return Filter(source.name, answers, tuple(filter(None, map(linked, rule.also))))

    return replace(question, asked_if=linked(question.asked_if)) if question.asked_if else question
