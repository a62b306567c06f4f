"""A survey: its questions, and their answers as frames ready for the estimators."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from operator import or_
from typing import Any

import numpy as np
import pandas as pd

from chimap.errors import ChimapError, listing
from chimap.survey import answer_frames, coding, grids
from chimap.survey.cells import Mask
from chimap.survey.detect.bilingual import in_two_languages
from chimap.survey.lookup import find_question
from chimap.survey.offers import LEAST_DAYS, Clock, while_offered
from chimap.survey.origin import Origin
from chimap.survey.precedents import Precedents
from chimap.survey.respondents import Respondents
from chimap.survey.routing import Routing
from chimap.survey.samples import Rewording, unmatched_answers
from chimap.survey.sheet import Column, Sheet
from chimap.survey.typed_answers import variable_of
from chimap.survey.wave_recipe import WAVE, Waves
from chimap.text.answers import joined_boxes
from chimap.variables import Filter, Key, Single, Variable
from chimap.variables.answers import STATUSES
from chimap.variables.coded import Coded
from chimap.variables.question import Kind, Question, Role
from chimap.variables.recipes import Recipe

Name = Question | str | int
Names = Name | Iterable[Name] | None
CLOSED = (Kind.SINGLE, Kind.MULTIPLE, Kind.GRID, Kind.SCALE)


@dataclass(frozen=True, eq=False, repr=False)
class Survey(Respondents):
    """A survey as `read_survey` read it.

    Wherever a method takes a question, give a Question, its name, the header of one of its columns, or a
    column's number from 1. Every frame and series has one row per respondent, on the same index.

    Attributes
    ----------
    questions : tuple of Question
        In the file's order. Every column belongs to exactly one. Derived questions come last.
    weight, language, strata, psu : str or None
        The headers of the columns that hold the weight, the language of the interview, the strata and the
        primary sampling units.
    further_weights : mapping
        The headers of the weights of those who lack `weight`, each with the factor that puts it on that scale.
    stated : mapping
        The `overrides` that it was read with.
    sheets : tuple of Sheet
        What it was assembled from, to be read otherwise. Empty for a part of a survey.
    origins : tuple of Origin
        For each of `sheets`, which of its respondents each row of the source is about. In a long file, several are
        about one.
    notes : tuple of str
        How the file was read, and what was set aside.
    platform : str
        The platform whose layout was recognised, or "".
    sample_names : tuple of str
        One name per source.
    file_languages : tuple of int
        For each source, the place of the first that is in its language.
    rewordings : tuple of Rewording
        The columns of several files that were kept apart, but may be one question.
    """

    notes: tuple[str, ...] = ()
    platform: str = ""
    stated: Mapping[str, Any] = field(default_factory=dict)
    sheets: tuple[Sheet, ...] = ()
    origins: tuple[Origin | None, ...] = ()
    file_languages: tuple[int, ...] = (0,)
    rewordings: tuple[Rewording, ...] = ()
    _settled: Mapping[Hashable, Any] | None = None

    def __repr__(self) -> str:
        return f"<Survey of {self.respondents:,} respondents and {len(self.select()):,} questions>"

    @cached_property
    def _clock(self) -> Clock | None:
        """Each respondent's wave; or their day, if the fieldwork is long and has no waves that stand apart."""
        waves = self.wave and self.wave.recipe
        # Waves that are derived would wait for the very answers that wait for them.
        if isinstance(waves, Waves) and not (
            waves.is_continuous or any(self[k.variable].recipe for k in waves.sources)
        ):
            return Clock.of_waves(self.variable(WAVE))
        is_long = (dated := self.dated) and not dated.is_unsure and np.ptp(dated.days) >= LEAST_DAYS
        if not (question := self._precedents.decide("dates", dated.question if dated and is_long else None)):
            return None
        days, orders = self.days_of(question, self._precedents.settled.get("orders", ()))
        self._precedents.decide("orders", orders)
        return Clock.of_days(days)

    @property
    def wave(self) -> Question | None:
        """The question that holds each respondent's wave, if waves were stated."""
        return self._by_name.get(WAVE)

    @cached_property
    def bilingual(self) -> set[str]:
        """The questions of a single file whose answers are in two languages, and not yet merged."""
        return in_two_languages(self.questions, self._columns) if len(self.sample_names) == 1 else set()

    @cached_property
    def label_uses(self) -> Counter[str]:
        """How many questions have each short name."""
        return Counter(question.label for question in self.select())

    def __getitem__(self, key: Name) -> Question:
        """The question with this name, header, label or column number."""
        if isinstance(key, Question):
            return key
        if key in self._by_name:
            return self._by_name[str(key)]
        return find_question(key, self.questions, self._columns)

    def select(self, *kinds: str) -> list[Question]:
        """The questions of some kinds; by default, all that are not ignored."""
        return [q for q in self.questions if (q.kind in kinds if kinds else q.kind is not Kind.IGNORED)]

    def take(self, rows: Any) -> "Survey":
        """The same reading for some respondents, given as booleans or positions. The index starts again at 0."""
        rows = np.asarray(rows)
        columns = [column.take(rows) for column in self._columns]
        return replace(self, sheets=(), _columns=columns, _sample_codes=self._sample_codes[rows])

    def without(self, rows: Mask) -> "Survey":
        """The same reading, as if some respondents had been asked nothing."""
        return replace(self, sheets=(), _columns=[column.without(rows) for column in self._columns])

    def with_questions(self, *derived: Question) -> "Survey":
        """The same survey, with some more derived questions. What it has coded so far is not coded again."""
        survey = replace(self, questions=(*self.questions, *derived))
        survey._variables.update(self._variables)
        survey._precedents.made.update(self._precedents.made)
        return survey

    def of_columns(self, columns: Sequence[Column]) -> "Survey":
        """The same reading for another batch of the same file."""
        closed = {number for question in self.select(*CLOSED) for number in question.columns}
        pairs = enumerate(zip(columns, self._columns, strict=True), 1)
        columns = [replace(column, precedent=own.usual) if n in closed else column for n, (column, own) in pairs]
        files = np.zeros(len(columns[0].cells.codes), dtype=np.int8)
        return replace(self, sheets=(), _columns=columns, _sample_codes=files, _settled=self._decisions())

    def _decisions(self) -> Mapping[Hashable, Any]:
        """All that the coding of these respondents infers."""
        if self._settled is None:
            for question in (question for question in self.select() if question.columns):
                self.variable(question)
        return self._settled or dict(self._precedents.made)

    def variable(self, question: Name) -> Variable:
        """A question's typed answers."""
        question = self[question]
        if question not in self._variables and isinstance(recipe := question.recipe, Recipe):
            self._variables[question] = recipe.apply(question, *(self.variable(key.variable) for key in recipe.sources))
        elif question not in self._variables and isinstance(question.recipe, Waves):
            self._variables[question] = self._waves(question, question.recipe)
        elif question not in self._variables and isinstance(coded := question.recipe, Coded):
            source = self.variable(coded.sources[0].variable)
            written = joined_boxes(self.texts(source.question)), self.languages_or(coded.guessed)
            self._variables[question] = coded.apply(question, source, *written)
        elif question not in self._variables:
            found = variable_of(question, self._routing)
            may_be_timed = question.role is not Role.PARADATA and question.kind in CLOSED
            if self._precedents.settled.get(timed := ("timed", question.name), may_be_timed) and self._clock:
                found = while_offered(found, self._clock, self._precedents)
            self._precedents.decide(timed, bool(found.periods))
            self._variables[question] = found
        return self._variables[question]

    def _waves(self, question: Question, recipe: Waves) -> Single:
        source = self[recipe.sources[0].variable] if recipe.sources else None
        if source and recipe.days:
            return recipe.of_days(question, self.days_of(source, recipe.orders)[0])
        return recipe.of_answers(question, self.lone_answers(source) if source else self.samples)

    def columns_of(self, question: Question) -> list[Column]:
        """A question's cells, with what its file states of them."""
        return self._routing.columns(question)

    def lone_answers(self, question: Question) -> pd.Series:
        """The answers to a question of one part, whatever its kind."""
        return (self.answers if question.kind in (Kind.SINGLE, Kind.SCALE) else self.texts)(question).iloc[:, 0]

    def passes_filter(self, question: Question) -> Mask:
        """Whom a question's filter lets through: everyone, if it has none."""
        rule = question.asked_if
        return self._routing.passes(rule, self.variable(question).answered) if rule else np.ones(self.respondents, bool)

    def key(self, name: str) -> Key | None:
        """The part of a question that one of `Question.variables` names, or None."""
        return self._keys.get(name)

    def status(self, question: Name) -> pd.Series:
        """Per respondent: "answered", "non-answer" (don't know, refused), "blank", "not asked" or "dropped out"."""
        variable = self.variable(question)
        return pd.Series(pd.Categorical.from_codes(variable.status, pd.Index(STATUSES)), name=variable.question.name)

    def asked(self, question: Name) -> pd.Series:
        """Who was asked: neither filtered out, nor gone before the question."""
        return pd.Series(self.variable(question).asked, name=self[question].name)

    def sure_filter(self, question: Name) -> Filter | None:
        """A question's filter, if a form states it or the answers bear it out well enough to print it as a fact."""
        return self[question].asked_if if self._routing.bears_out_filter(self[question]) else None

    def exempted(self, question: Name) -> list[str]:
        """The answers that are read as outside a question's base, such as "No car", -9, or 99 among numbers."""
        return self._routing.exempted(self[question]) if self[question].columns else []

    def percentages(self, question: Name) -> pd.DataFrame:
        """Weighted percentages, answers by variables, of those who were asked and replied ("don't know" included)."""
        (variable,) = self._pick(question, CLOSED, "percentages")
        return answer_frames.percentages(variable, self.design.weights)

    def answers(self, questions: Names = None) -> pd.DataFrame:
        """Closed questions as categoricals in option order, under `Question.variables`.

        Non-answers are categories; NaN is blank, not asked or dropped out, which `status` tells apart. A grid
        gives one column per item, and a multiple question one "no"/"yes" column per option. By default, all
        single questions and scales whose answers match across samples.
        """
        variables = self._pick(questions, CLOSED, "answers", default=(Kind.SINGLE, Kind.SCALE))
        return answer_frames.answers(variables, self.respondents)

    def scores(self, questions: Names = None) -> pd.DataFrame:
        """Scales and numbers as floats, under `Question.variables`; `bounds` gives each one's low and high.

        A step in words scores its place from 1, and a numbered step its number. Non-answers are NaN.
        """
        return answer_frames.scores(self._pick(questions, (Kind.SCALE, Kind.NUMBER), "scores"), self.respondents)

    def bounds(self, question: Name) -> tuple[float, float]:
        """The low and high of a scale or ranking, chosen or not; of a number, the least and most given."""
        (variable,) = self._pick(question, (Kind.SCALE, Kind.NUMBER, Kind.RANKING), "bounds")
        return answer_frames.bounds(variable)

    def ticks(self, questions: Names = None) -> pd.DataFrame:
        """The partial disjunctive table: booleans under a (question, category) index, for `ImposedMarginCA`.

        Whoever did not answer a question has none of its boxes ticked. Each item of a grid is a question.
        """
        return answer_frames.ticks(self._pick(questions, CLOSED, "ticks"), self.respondents)

    def ranks(self, question: Name) -> pd.DataFrame:
        """A ranking as floats, one column per thing ranked: 1 is first, and NaN is unranked."""
        (variable,) = self._pick(question, (Kind.RANKING,), "ranks")
        return pd.DataFrame({key.option: ranks for key, ranks in variable.scores.items()})

    def texts(self, question: Name) -> pd.DataFrame:
        """Any question's cells as text, one column per box; NaN where blank."""
        if self[question].recipe:
            return self.answers(question).astype("str")
        return coding.texts(self[question], self._routing.columns(self[question]))

    def unmatched(self, question: Name) -> dict[str, list[str]]:
        """The samples whose answers are not this question's options, as when translated, with those answers.

        Frames refuse such a question until its `recode` maps those answers to its options. Typed answers that fewer
        than five people gave are not quoted: "(write-in)" stands for them.
        """
        question = self[question]
        spread = question.items and not question.is_battery and not question.joins_boxes
        if len(self.sample_names) < 2 or question.kind not in (*CLOSED, Kind.RANKING) or spread or question.recipe:
            return {}
        if question not in self._unmatched:
            listed = grids.in_each_cell(question) if question.joins_boxes else question
            found = unmatched_answers(listed, self._routing.columns(question), self._sample_codes)
            self._unmatched[question] = {self.sample_names[sample]: answers for sample, answers in found.items()}
        return self._unmatched[question]

    def typed(self, question: Name) -> Counter[str]:
        """How many gave each answer, and each spelling of one, that the file does not show to have been offered."""
        question = self[question]
        if isinstance(question.recipe, Waves | Coded):
            return Counter()
        if question.recipe:
            sources = sum((self.typed(key.variable) for key in question.recipe.sources), Counter[str]())
            # A derived answer quotes the answers that it is made of, and is as rare as the rarest.
            quoting = question.options if question.recipe.quotes_sources else ()
            return Counter({o: n for answer, n in sources.most_common() for o in quoting if answer in o})
        if question not in self._typed:
            columns = self.columns_of(question)
            if question.joins_boxes:
                # One person may have typed the same in every column.
                listed = grids.in_each_cell(question)
                self._typed[question] = reduce(or_, (coding.typed(listed, [column]) for column in columns))
            else:
                self._typed[question] = coding.typed(question, columns)
        return self._typed[question].copy()

    def reading(self) -> dict[str, Any]:
        """The whole reading as plain data without None, fit for TOML and to pass back as `overrides`."""
        headers = Counter(self.headers)
        names = [name if name and headers[name] == 1 else number for number, name in enumerate(self.headers, 1)]
        questions = [
            {key: value for key, value in question.to_dict().items() if value is not None}
            | {"columns": [names[number - 1] for number in question.columns]}
            for question in self.questions
            if question.columns
        ]
        design = {role: getattr(self, role) or "" for role in ("weight", "language", "strata", "psu")}
        further = {"further_weights": list(self.further_weights)} if self.further_weights else {}
        return {**self._settings, **design, **further, "questions": questions}

    def to_dict(self) -> dict[str, Any]:
        """The document that `chimap inspect --json` prints."""
        return {
            "respondents": self.respondents,
            "weight": self.weight,
            "language": self.language,
            "strata": self.strata,
            "psu": self.psu,
            "platform": self.platform or None,
            "samples": list(self.sample_names),
            "notes": list(self.notes),
            "questions": [question.to_dict() for question in self.questions],
        }

    @cached_property
    def _by_name(self) -> dict[str, Question]:
        return {question.name: question for question in self.questions}

    @cached_property
    def _keys(self) -> dict[str, Key]:
        return {str(key): key for question in self.questions for key in question.keys}

    @cached_property
    def _variables(self) -> dict[Question, Variable]:
        return {}

    @cached_property
    def _typed(self) -> dict[Question, Counter[str]]:
        return {}

    @cached_property
    def _routing(self) -> Routing:
        return Routing([question for question in self.questions if question.columns], self._columns, self._precedents)

    @cached_property
    def _precedents(self) -> Precedents:
        return Precedents(self._settled)

    @cached_property
    def _unmatched(self) -> dict[Question, dict[str, list[str]]]:
        return {}

    def _pick(self, keys: Names, kinds: tuple[Kind, ...], what: str, default: tuple[Kind, ...] = ()) -> list[Variable]:
        if keys is None:
            return [
                self.variable(question) for question in self.select(*default or kinds) if not self.unmatched(question)
            ]
        several = [keys] if isinstance(keys, Question | str | int | np.integer) else keys
        questions = list(dict.fromkeys(self[key] for key in several))
        for question in questions:
            if question.kind not in kinds:
                raise ChimapError(
                    f"{question.name!r} is read as {question.kind} ({question.reason}), and {what} need one of "
                    f"{listing(kinds)}. Choose another question, or correct its kind."
                )
            for sample, answers in self.unmatched(question).items():
                raise ChimapError(
                    f"The answers to {question.name!r} in {sample!r} ({listing(answers, 4)}) are not among its "
                    f"options ({listing(question.options, 4)}). Map them in the question's 'recode'."
                )
        return [self.variable(question) for question in questions]
