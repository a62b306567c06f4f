"""What the methods for closed questions share: passive categories, or pooled ones where a method has none."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from chimap.analysis.base import TO_KEEP, Base, Inputs, Treatment, told
from chimap.analysis.method import Method
from chimap.analysis.model import Analysis, MapKind
from chimap.analysis.variables import OTHER, Variables, as_categories, find_variables, side_by_side
from chimap.errors import ChimapError, Note, label_text, listing
from chimap.lexicon import fold
from chimap.survey import Survey
from chimap.tabulation.disclosure import FEWEST_NAMED
from chimap.translation import mark
from chimap.variables import Question, Status

PASSIVE = "are passive, like blanks: they do not shape the axes"
SAME_DIRECTION = mark(
    "Answers that lie in the same direction tend to be given by the same people; the further from the centre, the "
    "more distinctive."
)


class Categorical(Method):
    """Closed questions, of which the answers that under `rare` of the respondents gave are not mapped."""

    kind = MapKind.CLOSED
    rare: float

    def may_skip(self, question: Question) -> bool:
        """A follow-up may be mapped beside its filter, whose answer then says who was asked."""
        return bool(question.asked_if and any(v.question.name == question.asked_if.question for v in self.active))

    def learn(self, survey: Survey) -> None:
        self.active = as_categories(survey, self.active)
        answered = self.answered(self.base(survey))
        self.rare = self.min_share(len(answered))
        self.chosen = [(label, answer) for label, answer in self._passive(survey) if (answered[label] == answer).any()]
        if self.chosen:
            self.notes.append(told(f"As stated, these answers are passive: {listing(self.chosen, 12)}."))

    def _passive(self, survey: Survey) -> Iterator[tuple[str, str]]:
        """The categories that the recipe keeps from shaping the axes."""
        active = {key: (variables, label) for variables in self.active for key, label in variables.labelled}
        for name, answers in self.recipe.passive.items():
            if not (keys := [key for key in find_variables(survey, [name])[0].keys if key in active]):
                raise ChimapError(f"passive: {name!r} is not among the questions of this analysis.")
            for variables, label in map(active.__getitem__, keys):
                offered = {fold(answer): answer for answer in variables.categories(survey)[label].cat.categories}
                if unknown := [answer for answer in answers if fold(answer) not in offered]:
                    raise ChimapError(
                        f"passive: {name!r} has no answer {listing(unknown)}. It has {listing(offered.values())}."
                    )
                yield from ((label, offered[fold(answer)]) for answer in answers)

    def prepare(self, base: Base) -> Inputs:
        return base.inputs(self.answered(base))

    def answered(self, base: Base) -> pd.DataFrame:
        """The opinions of whoever answered half of what they were asked, or would have been had they stayed."""
        survey = base.survey
        opinions = side_by_side((variables.opinions(survey) for variables in self.active), survey)
        count = opinions.notna().to_numpy().sum(axis=1, dtype=np.int32)
        base.keep(count > 0)
        if (2 * count[base.rows] < opinions.shape[1]).any():
            due = sum((survey.variable(v.question).status != Status.NOT_ASKED) * len(v.keys) for v in self.active)
            base.keep(2 * count >= due, Treatment.INCOMPLETE)
        return base.of(opinions)

    def counts(self, inputs: Inputs) -> pd.Series:
        """How many gave each answer of the fit."""
        return pd.concat({label: column.value_counts(sort=False) for label, column in inputs.data[0].items()})

    def asked(self, survey: Survey, inputs: Inputs) -> pd.DataFrame | None:
        fitted = inputs.data[0]
        asked = {
            label: survey.variable(variables.question).asked[fitted.index]
            for variables in self.active
            for label in (variables.title, *variables.labels)
        }
        frame = pd.DataFrame({label: asked[label] for label in fitted.columns.unique(0)}, fitted.index)
        return None if frame.all(axis=None) else frame

    def suspects(self, inputs: Inputs) -> dict[str, pd.DataFrame]:
        return {"variables": inputs.data[0].loc[inputs.weights.index], "non_answers": inputs.data[0].isna()}

    def fit(self, analysis: Analysis, survey: Survey, inputs: Inputs, is_summed: bool) -> Analysis:
        analysis, counts = super().fit(analysis, survey, inputs, is_summed), self.counts(inputs)
        counts = counts.drop(self.chosen) if self.chosen else counts
        rare = counts[(counts > 0) & ~counts.index.map(label_text).isin(self.model.columns_.labels.map(label_text))]
        if rare.empty:
            return analysis
        # One that a handful gave may be their own words.
        named = rare.index[rare >= FEWEST_NAMED]
        among = f"{', among them' if len(named) < len(rare) else ':'} {listing(named)}" if len(named) else ""
        note = f"{len(rare):,} answer(s) chosen by under {100 * self.rare:g}% are passive, and not on the map{among}."
        return replace(analysis, notes=(*analysis.notes, told(note), TO_KEEP))


class Pooling:
    """Rare answers, non-answers and blanks become one category. If that is rare too, its respondents are set aside."""

    def __init__(self, found: Sequence[Variables], base: Base, min_share: float) -> None:
        self.found, self.kept = found, dict[str, list[str]]()
        for variables in found:
            for label, column in base.of(variables.opinions(base.survey)).items():
                shares = column.value_counts(sort=False) / max(len(column), 1)
                common = shares[(shares >= min_share) & (shares > 0)]
                self.kept[str(label)] = [*common.index, *[OTHER] * int(1 - common.sum() > max(min_share, 1e-9))]

    def categories(self, base: Base) -> pd.DataFrame:
        frame = side_by_side((variables.categories(base.survey) for variables in self.found), base.survey)
        for label, kept in self.kept.items():
            column = frame[label].cat.set_categories(kept)
            frame[label] = column.fillna(OTHER) if OTHER in kept else column
        base.keep(frame.notna().all(axis=1), Treatment.RARE)
        return frame

    def notes(self) -> list[Note]:
        pooled = [label for label, kept in self.kept.items() if OTHER in kept]
        note = told(f"In {listing(pooled)}, rare answers, non-answers and blanks count as one answer.")
        return [note] if pooled else []
