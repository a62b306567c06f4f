"""Questions as the labelled columns that the estimators take, alike in every batch of respondents."""

import re
from collections import Counter
from collections.abc import Container, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Booleans
from chimap.analysis.bands import Banding
from chimap.analysis.study.model import BY_FILE
from chimap.errors import ChimapError, listing, warn
from chimap.lexicon import fold, is_catch_all, is_volunteered
from chimap.survey import Survey
from chimap.survey.rare import masked, own_words
from chimap.survey.survey import CLOSED
from chimap.tables.answers import MISSING
from chimap.tables.limits import FEWEST_NAMED, MAX_LEVELS
from chimap.translation import phrase, placeholder
from chimap.variables import WRITE_IN, Breakdown, Key, Kind, Multiple, Question, Role

OTHER = placeholder("(other or blank)")
_FILE = Question(BY_FILE, (), Kind.SINGLE, phrase("The file that a respondent is in"), phrase("File"))


@dataclass(frozen=True, eq=False)
class Variables:
    """One question, or some of its items.

    Attributes
    ----------
    title : str
        The question's label, or its name if another has that label.
    keys : tuple of Key
        Which of `question.keys`.
    labels : tuple of str
        What each is called in frames.
    bands : dict
        For numbers taken as categories: how each is cut, by label.
    private : set of str
        The answers that count as blank, since a handful may have typed them.
    """

    question: Question
    title: str
    keys: tuple[Key, ...]
    labels: tuple[str, ...]
    bands: Mapping[str, Banding] | None = None
    private: frozenset[str] = frozenset()

    @property
    def names(self) -> list[str]:
        return list(map(str, self.keys))

    @property
    def labelled(self) -> list[tuple[Key, str]]:
        return list(zip(self.keys, self.labels, strict=True))

    @property
    def is_numeric(self) -> bool:
        return self.question.kind in (Kind.SCALE, Kind.NUMBER, Kind.RANKING)

    @property
    def off_topic(self) -> list[str]:
        """The answers that say nothing of the question's subject, or that were not read out beside those that were."""
        options = self.question.valid_options
        unread = [*filter(is_volunteered, options)] if self.question.kind is Kind.SINGLE else []
        unread = unread if len(options) - len(unread) > 1 else []
        return [*self.question.non_answers, *filter(is_catch_all, options), *unread, WRITE_IN]

    @property
    def unticked(self) -> set[Hashable]:
        """The points of those who did not tick a box."""
        boxes = self.labels if self.question.kind is Kind.MULTIPLE else ()
        return {(label, state) for label in boxes for state in ("no", OTHER)}

    def only(self, keys: Container[Key]) -> "Variables":
        """The same, for some of its items."""
        kept = {key: label for key, label in self.labelled if key in keys}
        return replace(self, keys=tuple(kept), labels=tuple(kept.values()))

    def publishable(self, survey: Survey) -> "Variables":
        """The same, without the answers that may be a handful's own words."""
        if self.question is _FILE or self.is_numeric:
            return self
        if self.question.kind in CLOSED:
            # Write-ins that are pooled already are no category.
            private = own_words(survey, self.question)
            private &= {*self.question.options} if self.question.write_ins else private
        else:
            counts = self.categories(survey).iloc[:, 0].value_counts()
            private = set(counts.index[counts < FEWEST_NAMED])
        return replace(self.only({key for key in self.keys if key.option not in private}), private=frozenset(private))

    def points(self, survey: Survey) -> dict[Hashable, Key]:
        """The key of each label under which these can be on a map: as scores, categories or boxes."""
        points: dict[Hashable, Key] = {self.title: Key(self.question.name)}
        points |= {point: key for key, label in self.labelled for point in (label, (label, ""))}
        if self.question.kind is Kind.MULTIPLE:
            points |= {(self.title, key.option): key for key in self.keys}
            points |= {(label, state): key for key, label in self.labelled for state in ("yes", "no", OTHER)}
        elif self.bands or self.question.kind not in (Kind.NUMBER, Kind.RANKING):
            categories = self.categories(survey)
            for key, label in self.labelled:
                points |= {
                    (label, name): _answer(key, name) for name in (*categories[label].cat.categories, OTHER, MISSING)
                }
        return points

    def breakdowns(self, survey: Survey) -> dict[Key, Breakdown]:
        """The categories that the survey's own variable lacks."""
        if self.question is not _FILE and not self.bands and (self.question.kind in CLOSED or self.is_numeric):
            return {}
        columns = (without(answers, self.private).cat for _, answers in self.categories(survey).items())
        # A frame keeps only the English of a band's name.
        phrases = {name: name for banding in (self.bands or {}).values() for name in banding.names}
        return {
            key: Breakdown(
                tuple(_answer(key, phrases.get(name, name)) for name in column.categories),
                column.codes.to_numpy(),
                edges=self.bands[label].edges if self.bands else None,
            )
            for (key, label), column in zip(self.labelled, columns, strict=True)
        }

    def categories(self, survey: Survey) -> pd.DataFrame:
        """Categoricals, non-answers included."""
        if self.question is _FILE:
            return survey.samples.to_frame(self.labels[0])
        if self.bands:
            scores = self.scores(survey)
            return pd.DataFrame({label: self.bands[label].cut(scores[label].to_numpy()) for label in self.labels})
        if self.question.kind in CLOSED:
            answers = survey.answers(self.question)
            return pd.DataFrame({label: answers[str(key)] for key, label in self.labelled}, copy=False)
        cells = survey.texts(self.question).iloc[:, 0].astype("category")
        if (levels := cells.nunique()) > MAX_LEVELS:
            raise ChimapError(
                f"{self.question.label!r} has {levels:,} different answers, and the limit for a closed question "
                f"is {MAX_LEVELS:,}. Choose another."
            )
        return cells.to_frame(self.labels[0])

    def opinions(self, survey: Survey) -> pd.DataFrame:
        """The same categoricals, blank where the answer is off topic or private."""
        categories, off_topic = self.categories(survey), [*self.off_topic, *self.private]
        for label, column in categories.items():
            if (kept := without(column, off_topic)) is not column:
                categories[label] = kept
        return categories

    def scores(self, survey: Survey) -> pd.DataFrame:
        """Floats: steps, numbers, ranks, or the codes of a single question that has nothing else."""
        question, scores = self.question, survey.variable(self.question).scores
        if scores:
            return pd.DataFrame({label: scores[key] for key, label in self.labelled})
        if question.kind is Kind.SINGLE and pd.to_numeric(pd.Series(question.valid_options), "coerce").notna().all():
            return self.opinions(survey).astype("str").apply(pd.to_numeric, errors="coerce")
        return survey.scores(question)

    def ticks(self, survey: Survey) -> pd.DataFrame:
        """Booleans under (label, option), without the answers that are off topic."""
        if self.question.kind is Kind.MULTIPLE and isinstance(boxes := survey.variable(self.question), Multiple):
            off_topic = self.off_topic
            ticks = {key.option: boxes.ticks[key] for key in self.keys if key.option not in off_topic}
            blocks = {self.title: pd.DataFrame(ticks, pd.RangeIndex(survey.respondents))}
        else:
            blocks = {str(label): pd.get_dummies(column) for label, column in self.opinions(survey).items()}
        return pd.concat(blocks, axis=1, names=["question", "category"])


def _answer(part: Key, name: str) -> Key:
    """A thing ranked is the item of its ranks."""
    return Key(part.variable, part.item or part.option, name)


def without(answers: pd.Series, categories: Iterable[str]) -> pd.Series:
    """A categorical in which some categories are blank."""
    present = {category for category in categories if category in answers.cat.categories}
    return answers.cat.remove_categories(list(present)) if present else answers


def side_by_side(frames: Iterable[pd.DataFrame], survey: Survey) -> pd.DataFrame:
    """Frames of one batch as one, even if there are none."""
    return pd.concat(list(frames) or [pd.DataFrame(index=pd.RangeIndex(survey.respondents))], axis=1)


def as_categories(survey: Survey, found: Iterable[Variables]) -> list[Variables]:
    """Band numbers, and name the questions whose answers look translated."""
    banded = []
    for variables in found:
        question = variables.question
        if question.kind in (Kind.NUMBER, Kind.RANKING):
            bands = {str(label): Banding.of(values.to_numpy()) for label, values in variables.scores(survey).items()}
            variables = replace(variables, bands=bands)
        banded.append(variables)
        may_be_translated = (
            survey.languages.nunique() > 1 and question.role is not Role.LANGUAGE and question is not _FILE
        )
        if may_be_translated and any(
            translated_in(column, survey.languages) for _, column in variables.categories(survey).items()
        ):
            warn(
                f"Each language has its own answers to {question.label!r}. If they are translations, "
                "give the mapping: until then they count as different answers."
            )
    return banded


def crosses_a_list(found: Sequence[Variables]) -> bool:
    """Whether these are a tick list and one question that puts each respondent in a group."""
    lists = [part for part in found if part.question.kind is Kind.MULTIPLE]
    groups = [part for part in found if len(part.keys) == 1 and part.question.kind is not Kind.TEXT]
    return len(found) == 2 and len(lists) == 1 and len(groups) == 1 and lists != groups


def object_named(typed: str, names: Iterable[str]) -> str:
    """The name that a user typed, as a grid spells it; or ""."""
    return next((name for name in names if fold(name) == fold(typed)), "")


def _item(survey: Survey, name: str) -> Key | None:
    """The item of a grid that has this name."""
    key = survey.key(name)
    return key if key and key.item else None


def find_variables(survey: Survey, names: Sequence[str], taken: Iterable[str] = ()) -> list[Variables]:
    """What some names stand for. A grid's item is labelled without its question where that is clear."""
    chosen: dict[Question, dict[Key, None]] = {}
    for name in names:
        item = _item(survey, name)
        question = _FILE if name == BY_FILE else survey[item.variable if item else name]
        chosen.setdefault(question, {}).update(dict.fromkeys([item] if item else question.keys))
    taken, labels = list(taken), survey.label_uses
    titles = {q: q.label if labels[q.label] < 2 and q.label not in taken else q.name for q in chosen}
    uses = Counter([*taken, *(key.item or key.option or titles[q] for q, keys in chosen.items() for key in keys)])

    def label(question: Question, part: str) -> str:
        is_clear = question.kind is not Kind.MULTIPLE and uses[part] == 1 and not part.isdecimal()
        return titles[question] if not part else part if is_clear else f"{titles[question]}: {part}"

    return [
        Variables(
            question, titles[question], tuple(keys), tuple(label(question, key.item or key.option) for key in keys)
        )
        for question, keys in chosen.items()
    ]


def canonical_names(survey: Survey, typed: Sequence[str]) -> tuple[str, ...]:
    """The names of the questions that a user typed. A grid's column is that item, but its first alone is the grid."""
    typed = [name for text in typed for name in _unfolded(survey, text)]
    questions = {text: survey[text] for text in typed if not _item(survey, text)}

    def name_of(text: str, question: Question) -> str:
        spellings = [(str(number), fold(survey.headers[number - 1])) for number in question.columns]
        places = [place for place, pair in enumerate(spellings) if fold(text) in pair and text != question.name]
        is_item = question.is_battery and places and (places[0] or list(questions.values()).count(question) > 1)
        return question.variables[places[0]] if is_item else question.name

    return tuple(dict.fromkeys(name_of(text, questions[text]) if text in questions else text for text in typed))


def _unfolded(survey: Survey, text: str) -> list[str]:
    """The questions and items in a range of columns, such as "2-19". Any other text stands for itself."""
    ends = re.fullmatch(r"(\d{1,6})-(\d{1,6})", text)
    if not ends or text in survey.headers or any(text == question.name for question in survey.questions):
        return [text]
    first, last = map(int, ends.groups())
    names = [
        question.variables[place] if question.is_battery else question.name
        for question in survey.select()
        for place, number in enumerate(question.columns)
        if first <= number <= last
    ]
    if not names or last > len(survey.headers):
        raise ChimapError(f"{text} is not a range of questions: columns run from 1 to {len(survey.headers)}.")
    return names


def gave(survey: Survey, name: str, answers: Sequence[str]) -> Booleans:
    """Who gave, or ticked, any of some answers."""
    (variables,) = find_variables(survey, [name])
    question, wanted = variables.question, set(map(fold, answers))
    if question.kind is Kind.MULTIPLE:
        boxes = survey.ticks(question).droplevel(0, axis=1)
    else:
        boxes = pd.get_dummies(variables.categories(survey).iloc[:, 0])
    offered = question.options or list(boxes.columns)
    if unknown := [answer for answer in answers if fold(answer) not in map(fold, offered)]:
        raise ChimapError(f"{name!r} has no answer {listing(unknown)}. It has {listing(offered)}.")
    return boxes[[option for option in boxes.columns if fold(option) in wanted]].any(axis=1).to_numpy()


def gave_all(survey: Survey, among: Mapping[str, Sequence[str]]) -> Booleans:
    """Who gave one of the answers named for each of some questions."""
    return np.logical_and.reduce([np.ones(survey.respondents, bool), *(gave(survey, *pair) for pair in among.items())])


def untranslated(survey: Survey, question: Question) -> str:
    """Why the files' answers to a question cannot be put together, or ""."""
    for sample, answers in survey.unmatched(question).items() if question is not _FILE else ():
        return masked(
            f"In {sample}, the answers to {question.label!r} ({listing(answers, 3)}) are not among its options "
            f"({listing(question.options, 3)}). Match them with --translate FROM=TO, or with recode in the study.",
            own_words(survey, question),
        )
    return ""


def translated_in(answers: pd.Series, languages: pd.Series) -> bool:
    """Whether two languages each have a common answer that the other lacks, as "Yes" and "Sí" would be."""
    (rows, spoken), (columns, given) = pd.factorize(languages), pd.factorize(answers)
    shape = len(spoken) + 1, len(given) + 1
    counts = np.bincount((rows + 1) * shape[1] + columns + 1, minlength=shape[0] * shape[1]).reshape(shape)
    counts = counts[1:, 1:][counts[1:, 1:].any(axis=1)]  # blanks were counted first
    sizes = counts.sum(axis=1)
    lacks = (((counts / sizes[:, None])[:, None] * sizes[None, :, None] >= 7) & (counts[None] == 0)).any(axis=-1)
    return bool((lacks & lacks.T).any())
