"""Questions as the labelled columns that the estimators take, alike in every batch of respondents."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from chimap.errors import ChimapError, listing
from chimap.lexicon.words import fold, is_catch_all
from chimap.survey import WRITE_IN, Question, Survey
from chimap.survey.survey import CLOSED
from chimap.tables.answers import MISSING
from chimap.tables.limits import MAX_LEVELS
from chimap.tables.ratings import classes
from chimap.tabulation.disclosure import masked, own_words
from chimap.variables import Breakdown, Key, Kind

OTHER = "(other or blank)"
_MOST_UNBANDED = 7


@dataclass(frozen=True, eq=False)
class Variables:
    """One question, or some items of a grid.

    Attributes
    ----------
    places : tuple of int
        Which of `question.variables`.
    labels : tuple of str
        What each is called on a map.
    bands : dict
        For numbers taken as categories: by label, the highest value of each band.
    """

    question: Question
    places: tuple[int, ...]
    labels: tuple[str, ...]
    bands: dict[str, pd.Series] | None = None

    @property
    def keys(self) -> list[Key]:
        return [self.question.keys[place] for place in self.places]

    @property
    def names(self) -> list[str]:
        return list(map(str, self.keys))

    @property
    def named(self) -> list[tuple[str, str]]:
        """Each column's name in the survey, and its label."""
        return list(zip(self.names, self.labels, strict=True))

    @property
    def items(self) -> list[str]:
        """The item or option that each column stands for."""
        return [key.item or key.option for key in self.keys]

    @property
    def is_numeric(self) -> bool:
        return self.question.kind in (Kind.SCALE, Kind.NUMBER, Kind.RANKING)

    @property
    def off_topic(self) -> list[str]:
        """The answers that say nothing of the question's subject."""
        return [*self.question.non_answers, *filter(is_catch_all, self.question.valid_options), WRITE_IN]

    def points(self, survey: Survey) -> dict[Hashable, Key]:
        """The key of each label under which these can be on a map: as scores, categories or boxes."""
        keys = dict(zip(self.labels, self.keys, strict=True))
        points: dict[Hashable, Key] = {self.question.label: Key(self.question.name)}
        points |= {point: key for label, key in keys.items() for point in (label, (label, ""))}
        if self.question.kind is Kind.MULTIPLE:
            points |= {(self.question.label, key.option): key for key in self.keys}
            return points | {(label, state): key for label, key in keys.items() for state in ("yes", "no", OTHER)}
        if self.bands is None and self.question.kind in (Kind.NUMBER, Kind.RANKING):
            return points
        for label, answers in self.categories(survey).items():
            options = (*answers.cat.categories, OTHER, MISSING)
            points |= {(label, option): self.answer_key(keys[label], option) for option in options}
        return points

    def answer_key(self, part: Key, answer: str) -> Key:
        """A thing ranked is the item of its ranks."""
        return Key(part.variable, part.item or part.option, answer)

    def breakdowns(self, survey: Survey) -> dict[Key, Breakdown]:
        """The categories that the survey's own variable lacks."""
        if self.question.kind in CLOSED or (self.bands is None and self.is_numeric):
            return {}
        columns = (answers.cat for _, answers in self.categories(survey).items())
        return {
            key: Breakdown(tuple(self.answer_key(key, name) for name in column.categories), column.codes.to_numpy())
            for key, column in zip(self.keys, columns, strict=True)
        }

    def banded(self, survey: Survey) -> "Variables":
        """The same, ready to give numbers as categories: the thirds of this survey, unless they have few values."""
        if self.question.kind not in (Kind.NUMBER, Kind.RANKING):
            return self
        bands = {}
        for label, values in self.scores(survey).items():
            few = values.nunique() <= _MOST_UNBANDED
            names = values.map("{:g}".format) if few else classes(values.to_frame())[label]
            bands[label] = tops = values.groupby(names, observed=True).max().dropna().sort_values()
            if not few and len(tops) > 1:
                # The outer ends are often mistyped, and another batch may pass them.
                tops.index = [f"up to {tops.iloc[0]:g}", *tops.index[1:-1], f"over {tops.iloc[-2]:g}"]
        return replace(self, bands=bands)

    def categories(self, survey: Survey) -> pd.DataFrame:
        """Categoricals, non-answers included."""
        if self.bands is not None:
            scores = self.scores(survey)
            return pd.DataFrame({label: _cut(scores[label], tops) for label, tops in self.bands.items()})
        if self.question.kind not in CLOSED:
            cells = survey.texts(self.question).iloc[:, 0].astype("category")
            if (levels := cells.nunique()) > MAX_LEVELS:
                raise ChimapError(
                    f"{self.question.label!r} has {levels:,} different answers, and the limit for a closed question "
                    f"is {MAX_LEVELS:,}. Choose another."
                )
            return cells.to_frame(self.labels[0])
        return survey.answers(self.question)[self.names].set_axis(self.labels, axis=1)

    def opinions(self, categories: pd.DataFrame) -> pd.DataFrame:
        """The same categoricals, blank where the answer is off topic."""
        return pd.DataFrame({label: without(categories[label], self.off_topic) for label in self.labels}, copy=False)

    def scores(self, survey: Survey) -> pd.DataFrame:
        """Floats: steps, numbers, ranks, or the codes of a single question that has nothing else."""
        question = self.question
        if question.kind == Kind.RANKING:
            return survey.ranks(question)[self.items].set_axis(self.labels, axis=1)
        if question.kind == Kind.SINGLE and pd.to_numeric(pd.Series(question.valid_options), "coerce").notna().all():
            return self.opinions(self.categories(survey)).astype("str").apply(pd.to_numeric, errors="coerce")
        return survey.scores(question)[self.names].set_axis(self.labels, axis=1)

    def ticks(self, survey: Survey) -> pd.DataFrame:
        """Booleans under (label, option), without the answers that are off topic."""
        if self.question.kind == Kind.MULTIPLE:
            boxes = survey.ticks(self.question)[self.question.name]
            blocks = {self.question.label: boxes[[item for item in self.items if item not in self.off_topic]]}
        else:
            blocks = {label: pd.get_dummies(own) for label, own in self.opinions(self.categories(survey)).items()}
        return pd.concat(blocks, axis=1, names=["question", "category"])


def without(answers: pd.Series, categories: Iterable[str]) -> pd.Series:
    """A categorical in which some categories are blank."""
    present = answers.cat.categories.intersection(list(categories))
    return answers.cat.remove_categories(present) if len(present) else answers


def _cut(values: pd.Series, tops: pd.Series) -> pd.Categorical:
    codes = np.where(values.isna(), -1, np.searchsorted(tops.to_numpy()[:-1], values))
    return pd.Categorical.from_codes(codes, tops.index.astype("str"), ordered=True)


def find_variables(survey: Survey, names: Sequence[str], taken: Iterable[str] = ()) -> list[Variables]:
    """What some names stand for. A grid's item is labelled without its question where that is clear."""
    items = {name: (q, place) for q in survey.questions if q.is_grid for place, name in enumerate(q.variables)}
    chosen: dict[Question, dict[int, None]] = {}
    for name in names:
        question = items[name][0] if name in items else survey[name]
        places = [items[name][1]] if name in items else range(len(question.variables))
        chosen.setdefault(question, {}).update(dict.fromkeys(places))
    found = [Variables(question, tuple(places), ()) for question, places in chosen.items()]
    uses = Counter([*taken, *(item or own.question.label for own in found for item in own.items)])

    def label(question: Question, item: str) -> str:
        alone = question.kind != Kind.MULTIPLE and uses[item] == 1 and not item.isdecimal()
        return question.label if not item else item if alone else f"{question.label}: {item}"

    return [replace(own, labels=tuple(label(own.question, item) for item in own.items)) for own in found]


def canonical_names(survey: Survey, keys: Sequence[str]) -> tuple[str, ...]:
    """The names of the questions that a user typed. A grid's column is that item, but its first alone is the grid."""
    items = {name for question in survey.questions if question.is_grid for name in question.variables}
    keys = [own for key in keys for own in _unfolded(survey, key)]
    questions = {key: survey[key] for key in keys if key not in items}
    names = []
    for key in keys:
        if (question := questions.get(key)) is None:
            names.append(key)
            continue
        spellings = [(str(number), fold(survey.headers[number - 1])) for number in question.columns]
        places = [place for place, own in enumerate(spellings) if fold(key) in own and key != question.name]
        is_item = question.is_grid and places and (places[0] or list(questions.values()).count(question) > 1)
        names.append(question.variables[places[0]] if is_item else question.name)
    return tuple(dict.fromkeys(names))


def _unfolded(survey: Survey, key: str) -> list[str]:
    """The questions and items in a range of columns, such as "2-19". Any other key stands for itself."""
    ends = re.fullmatch(r"(\d{1,6})-(\d{1,6})", key)
    if not ends or key in survey.headers or any(key == question.name for question in survey.questions):
        return [key]
    first, last = map(int, ends.groups())
    names = [
        question.variables[place] if question.is_grid else question.name
        for question in survey.select()
        for place, number in enumerate(question.columns)
        if first <= number <= last
    ]
    if not names or last > len(survey.headers):
        raise ChimapError(f"{key} is not a range of questions: columns run from 1 to {len(survey.headers)}.")
    return names


def gave(survey: Survey, name: str, answers: Sequence[str]) -> pd.Series:
    """Who gave, or ticked, any of some answers."""
    (variables,) = find_variables(survey, [name])
    question, wanted = variables.question, set(map(fold, answers))
    if question.kind == Kind.MULTIPLE:
        boxes = survey.ticks(question)[question.name]
    else:
        boxes = pd.get_dummies(variables.categories(survey).iloc[:, 0])
    if unknown := [answer for answer in answers if fold(answer) not in map(fold, question.options or boxes)]:
        raise ChimapError(f"{name!r} has no answer {listing(unknown)}. It has {listing(question.options or boxes)}.")
    return boxes[[option for option in boxes if fold(option) in wanted]].any(axis=1)


def untranslated(survey: Survey, question: Question) -> str:
    """Why the files' answers to a question cannot be put together, or ""."""
    for sample, answers in survey.unmatched(question).items():
        return masked(
            f"In {sample}, the answers to {question.label!r} ({listing(answers, 3)}) are not among its options "
            f"({listing(question.options, 3)}). Match them with --translate FROM=TO, or with recode in the study.",
            own_words(survey, question),
        )
    return ""


def translated_in(answers: pd.Series, languages: pd.Series) -> bool:
    """Whether two languages each have a common answer that the other lacks, as "Yes" and "Sí" would be."""
    counts = pd.crosstab(languages, answers).to_numpy()
    sizes = counts.sum(axis=1)
    lacks = (((counts / sizes[:, None])[:, None] * sizes[None, :, None] >= 7) & (counts[None] == 0)).any(axis=-1)
    return bool((lacks & lacks.T).any())
