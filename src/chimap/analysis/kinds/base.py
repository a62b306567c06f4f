"""What every method's preparation shares: who is analysed, and what is said of it."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Booleans
from chimap.analysis.model import MapKind
from chimap.analysis.study.model import Recipe, Study
from chimap.analysis.variables import OTHER, Variables, find_variables, gave, translated_in, untranslated
from chimap.analysis.wording import question_name, quote
from chimap.errors import ChimapError, listing, warn
from chimap.survey import WRITE_IN, Filter, Survey
from chimap.tables.imputation import impute
from chimap.tabulation.disclosure import masked, own_words, quoted
from chimap.text.languages import language_name
from chimap.variables.question import Key, Kind, Role

_LONGEST_BASE = 220
# How each count of a tally is told.
_TALLIED = {
    "incomplete": "Set aside {:,} respondent(s) who answered too few of these questions.",
    "not asked": "Set aside {:,} respondent(s) who were not asked all of the scores or the context.",
    "gone": "Set aside {:,} respondent(s) who had left the survey: they answered nothing from here on.",
    "rare": "Set aside {:,} respondent(s) whose answer to a question was blank, or too rare to map.",
    "wordless": "Set aside {:,} answer(s) with no word frequent enough to map.",
    "weightless": "Set aside {:,} respondent(s) with no weight.",
    "imputed": "{:,} missing score(s) were imputed from the respondent's other scores.",
    "imputed by language": "{:,} missing score(s) were imputed from the respondent's other scores, in each language.",
    "unranked": "{:,} unranked item(s) share their respondent's remaining ranks.",
}


@dataclass(frozen=True, eq=False)
class Inputs:
    """One batch, ready to fit. The frames are indexed by its row numbers, and hold the analysed respondents.

    `tally` counts what was done to them, and adds up over batches.
    """

    data: tuple[Any, ...]
    sample_weight: Any
    answers: pd.DataFrame
    weights: pd.Series
    tally: Counter[str]
    more: dict[str, Any] = field(default_factory=dict)


class Base:
    """The respondents of a batch who are analysed. It narrows as the preparation goes, and counts who is lost."""

    def __init__(self, survey: Survey, rows: Booleans) -> None:
        self.survey, self.rows = survey, rows
        self.tally: Counter[str] = Counter()

    def keep(self, rows: Any, why: str = "") -> None:
        """Narrow to some rows: booleans for the whole batch, or a Series for some of its rows."""
        if isinstance(rows, pd.Series) and len(rows) < len(self.rows):
            rows = rows.reindex(pd.RangeIndex(len(self.rows)), fill_value=False)
        narrowed = self.rows & np.asarray(rows)
        self.tally[why] += int(self.rows.sum() - narrowed.sum())
        self.rows = narrowed

    def of(self, frame: Any) -> Any:
        """A frame or series of the batch, or of some of its rows, on the rows kept."""
        rows = self.rows if len(frame) == len(self.rows) else self.rows[frame.index]
        return frame if rows.all() else frame[rows]

    def inputs(self, data: tuple[Any, ...], answers: pd.DataFrame, **more: Any) -> Inputs:
        weights = self.of(self.survey.weights)
        self.tally.update(respondents=len(weights), weights=weights.sum(), squares=np.square(weights).sum())
        return Inputs(data, weights if self.survey.weight else None, self.of(answers), weights, self.tally, more)


class Preparation:
    """Learns from the survey, or from a large file's subsample, how to prepare any batch in the same way."""

    kind: MapKind
    fewest_columns = 2

    def __init__(self, recipe: Recipe, study: Study, survey: Survey) -> None:
        self.recipe, self.study, self.notes = recipe, study, list[str]()
        survey = self.sample_of(survey)
        self.active = find_variables(survey, recipe.active)
        if sum(len(own.labels) for own in self.active) < self.fewest_columns:
            raise ChimapError(f"{recipe.method} needs {self.fewest_columns} question(s) or more. Name some more.")
        for own in self.active:
            if problem := untranslated(survey, own.question):
                raise ChimapError(problem)
        self.learn(survey)

    def learn(self, survey: Survey) -> None:
        """Settle what must not differ between batches."""

    def model(self) -> Any:
        """The estimator, unfitted."""
        raise NotImplementedError

    def prepare(self, base: Base) -> Inputs:
        raise NotImplementedError

    def keys(self, survey: Survey) -> dict[Hashable, Key]:
        """What each label of the map stands for."""
        return {label: key for part in self.active for label, key in part.points(survey).items()}

    def inputs(self, survey: Survey) -> Inputs:
        """What to fit, from a batch."""
        return self.prepare(self.base(self.sample_of(survey)))

    def sample_of(self, survey: Survey) -> Survey:
        """The respondents whose answers can be read together. The first file's keep their row numbers."""
        return survey.take(survey.samples.cat.codes == 0) if self.recipe.first_file else survey

    def base(self, survey: Survey) -> Base:
        """Those whom the recipe is about."""
        base = Base(survey, np.ones(survey.respondents, dtype=bool))
        if self.recipe.asked:
            base.keep(survey.asked(self.recipe.asked))
        if self.recipe.method != "class-specific":
            base.keep(self.among(survey))
        base.keep(survey.weights > 0, "weightless")
        return base

    def among(self, survey: Survey) -> Booleans:
        rows = np.ones(survey.respondents, dtype=bool)
        for name, answers in self.recipe.among.items():
            rows &= gave(survey, name, answers).to_numpy()
        return rows

    @property
    def axes(self) -> int:
        return self.recipe.axes or 5

    def min_share(self, respondents: int) -> float:
        """Below this, a category is rare: 5% of a small sample, 50 respondents, or 2% of a large one."""
        default = round(float(np.clip(50 / max(respondents, 1), 0.02, 0.05)), 2)
        return default if self.recipe.min_share is None else self.recipe.min_share

    def as_categories(self, survey: Survey, variables: Sequence[Variables]) -> list[Variables]:
        """Band numbers, and name the questions whose answers look translated."""
        banded = [own.banded(survey) for own in variables]
        if survey.languages.nunique() > 1:
            for own in (own for own in banded if own.question.role != Role.LANGUAGE):
                if any(translated_in(column, survey.languages) for _, column in own.categories(survey).items()):
                    warn(
                        f"Each language has its own answers to {own.question.label!r}. If they are translations, "
                        "give the mapping: until then they count as different answers."
                    )
        return banded

    def keep_those_who_answered(self, base: Base, answered: pd.DataFrame) -> None:
        """Keep whoever answered half of what they were asked, or would have been had they stayed."""
        count = answered.to_numpy().sum(axis=1, dtype=np.int32)
        base.keep(count > 0)
        if (base.of(count) * 2 < answered.shape[1]).any():
            due = sum((base.survey.status(own.question) != "not asked") * len(own.labels) for own in self.active)
            base.keep(2 * count >= due, "incomplete")

    def described_base(self, survey: Survey) -> str:
        """Who is analysed, in words."""
        questions = [survey[self.recipe.asked]] if self.recipe.asked else [own.question for own in self.active]
        rules = {question.asked_if for question in ([survey[self.recipe.text]] if self.recipe.text else questions)}
        filters = [rule for rule in rules if rule] if len(rules) == 1 else []
        conditions = [_condition(survey, rule) for first in filters for rule in (first, *first.also)]
        is_long = len(" and ".join(conditions)) > _LONGEST_BASE or any(own.count("” or “") > 3 for own in conditions)
        who = "Those who were asked" if is_long else "Those"
        conditions = [] if is_long else conditions
        conditions += [_condition(survey, Filter(name, answers)) for name, answers in self.recipe.among.items()]
        if conditions:
            who += f" {'and' if is_long else 'who'} answered {' and '.join(conditions)}"
        elif not is_long:
            who = "All who answered"
        if not self.recipe.first_file:
            return who
        is_first = survey.samples.cat.codes == 0
        own, others = (set(survey.languages[rows].dropna()) for rows in (is_first, ~is_first))
        return f"{who}, in {language_name(own.pop()) if len(own) == 1 and not own & others else 'the first file'}"

    def told(self, tally: Counter[str]) -> Iterator[str]:
        """What was done to the data, in sentences."""
        yield from self.notes
        yield from (sentence.format(tally[key]) for key, sentence in _TALLIED.items() if tally[key])

    def note_off_topic(self, survey: Survey, variables: Sequence[Variables], fate: str) -> None:
        if non_answers := dict.fromkeys(answer for own in variables for answer in own.off_topic if answer != WRITE_IN):
            rare = {answer for own in variables if len(own.off_topic) > 1 for answer in own_words(survey, own.question)}
            self.notes.append(masked(f"Non-answers ({listing(non_answers, 4)}) {fate}.", rare))


def _condition(survey: Survey, rule: Filter) -> str:
    question = survey[rule.question]
    others = [option for option in question.valid_options if option not in rule.answers]
    is_shorter = 0 < len(others) < len(rule.answers) - 1 and question.kind != Kind.MULTIPLE
    answers = " or ".join(quoted(survey, question, others if is_shorter else rule.answers))
    return f"{'anything but ' if is_shorter else ''}{answers} to {quote(question_name(question))}"


def side_by_side(frames: Any, survey: Survey) -> pd.DataFrame:
    """Frames of one batch as one, even if there are none."""
    return pd.concat(list(frames) or [pd.DataFrame(index=pd.RangeIndex(survey.respondents))], axis=1)


def filled(scores: pd.DataFrame, base: Base, known: pd.DataFrame, told_as: str) -> pd.DataFrame:
    """Scores with their blanks imputed and counted. A batch leans on the subsample's `known` scores."""
    if not (blanks := int(scores.isna().to_numpy().sum())):
        return scores
    base.tally[told_as] += blanks
    both = scores if known.index.equals(scores.index) else pd.concat([scores, known])
    weights = base.survey.weights[scores.index].to_numpy() if both is scores else None
    bounds = {name: (column.min(), column.max()) for name, column in both.items() if column.nunique() > 1}
    whole = impute(both.reset_index(drop=True), min(2, both.shape[1] // 3 or 1), sample_weight=weights, bounds=bounds)
    return whole.iloc[: len(scores)].set_axis(scores.index)


class Pooling:
    """For methods with no passive categories: rare answers, non-answers and blanks become one category.

    If that is rare too, its respondents are set aside.
    """

    def __init__(self, variables: Sequence[Variables], base: Base, min_share: float) -> None:
        self.variables, self.kept = variables, dict[str, list[str]]()
        for own in variables:
            for label, column in base.of(own.opinions(own.categories(base.survey))).items():
                shares = column.value_counts(sort=False) / max(len(column), 1)
                common = shares[(shares >= min_share) & (shares > 0)]
                self.kept[label] = [*common.index, *[OTHER] * int(1 - common.sum() > max(min_share, 1e-9))]

    def categories(self, base: Base) -> pd.DataFrame:
        frame = side_by_side((own.categories(base.survey) for own in self.variables), base.survey)
        for label, kept in self.kept.items():
            column = frame[label].cat.set_categories(kept)
            frame[label] = column.fillna(OTHER) if OTHER in kept else column
        base.keep(frame.notna().all(axis=1), "rare")
        return frame

    def notes(self) -> list[str]:
        pooled = [label for label, kept in self.kept.items() if OTHER in kept]
        return [f"In {listing(pooled)}, rare answers, non-answers and blanks count as one answer."] if pooled else []
