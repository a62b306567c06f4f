"""Scores: doubled for CA, or beside categories in PCA, FAMD, MFA and the context of an open question."""

from collections.abc import Hashable
from typing import Any

import pandas as pd

from chimap.analysis.kinds.base import Base, Inputs, Pooling, Preparation, filled, side_by_side
from chimap.analysis.model import MapKind
from chimap.analysis.variables import find_variables
from chimap.errors import ChimapError
from chimap.methods.ca import CA
from chimap.methods.famd import FAMD
from chimap.methods.mfa import MFA
from chimap.methods.pca import PCA
from chimap.survey import Survey
from chimap.tables.counts import POLES
from chimap.tables.ratings import double
from chimap.variables.question import Key, Kind


class Mixed(Preparation):
    """Scales and numbers as scores, whose blanks are imputed; other questions as categories."""

    imputed = "imputed"

    def learn(self, survey: Survey) -> None:
        only_scores = self.recipe.method in ("pca", "doubling")
        self.kind = MapKind.NUMBERS if only_scores else MapKind.MIXED
        self.numeric = [own for own in self.active if own.is_numeric or only_scores]
        closed = self.as_categories(survey, [own for own in self.active if own not in self.numeric])
        self.note_off_topic(survey, self.numeric, "count as missing scores")
        base = self.base(survey)
        self.known = base.of(self._scores(base))
        self.pooling = Pooling(closed, base, self.min_share(len(self.known)))
        self.notes += self.pooling.notes()
        self.known = base.of(self.variables(base)[self.known.columns])
        self.groups = self._groups(survey)

    def model(self) -> Any:
        if self.recipe.method == "mfa":
            return MFA(self.axes, groups=self.groups)
        return (PCA if self.recipe.method == "pca" else FAMD)(self.axes)

    def prepare(self, base: Base) -> Inputs:
        answers = base.of(self.variables(base))
        return base.inputs((self.completed(answers, base),), answers)

    def variables(self, base: Base) -> pd.DataFrame:
        """The scores and the categories, for those who were asked and gave enough of them."""
        frame = pd.concat([self._scores(base), self.pooling.categories(base)], axis=1)
        return frame[[label for own in self.active for label in own.labels]]

    def completed(self, answers: pd.DataFrame, base: Base, known: pd.DataFrame | None = None) -> pd.DataFrame:
        """The same with no blank score."""
        scores = filled(answers[self.known.columns], base, self.known if known is None else known, self.imputed)
        return pd.concat([scores, answers.drop(columns=scores.columns)], axis=1)[answers.columns]

    def _scores(self, base: Base) -> pd.DataFrame:
        survey = base.survey
        blocks = [own.scores(survey) for own in self.numeric]
        for place, own in enumerate(self.numeric):
            if own.question.kind == Kind.RANKING:
                blocks[place] = _with_last_ranks(blocks[place], base)
        scores = side_by_side(blocks, survey)
        if self.recipe.method != "galt" and self.numeric:
            base.keep(scores.notna().any(axis=1))
        for own in self.active if scores.isna().any(axis=None) or len(self.numeric) < len(self.active) else ():
            base.keep(survey.asked(own.question), "not asked")
        if self.numeric:
            base.keep(2 * scores.notna().sum(axis=1) >= max(scores.shape[1] - 1, 1), "incomplete")
        return scores

    def _groups(self, survey: Survey) -> dict[str, list[str]]:
        """MFA's groups of columns: as stated, or else one for each question."""
        label_of = {name: label for own in self.active for name, label in own.named}
        stated = {group: find_variables(survey, names) for group, names in self.recipe.groups.items()}
        stated |= {own.question.label: [own] for own in find_variables(survey, self.recipe.questions)}
        return {group: [label_of[name] for own in parts for name in own.names] for group, parts in stated.items()}


def _with_last_ranks(ranks: pd.DataFrame, base: Base) -> pd.DataFrame:
    """Whatever a respondent left unranked ties for the last places."""
    unranked = ranks.isna().mul(ranks.notna().any(axis=1), axis=0)
    base.tally["unranked"] += int(base.of(unranked).to_numpy().sum())
    return ranks.mask(unranked, (ranks.count(axis=1) + 1 + ranks.shape[1]) / 2, axis=0)


class Doubled(Mixed):
    """Each rating or rank as two poles. Rank 1 is best."""

    def learn(self, survey: Survey) -> None:
        super().learn(survey)
        ranked = {own.question.kind == Kind.RANKING for own in self.active}
        if len(ranked) > 1:
            raise ChimapError("Rankings and ratings run opposite ways. Double them in separate analyses.")
        self.kind = MapKind.RANKING if ranked.pop() else MapKind.RATINGS
        ends = {
            label: survey.bounds(own.question) if own.is_numeric else self.known[label].agg(["min", "max"]).tolist()
            for own in self.active
            for label in own.labels
        }
        self.low, self.high = (pd.Series({label: own[end] for label, own in ends.items()}) for end in (0, 1))

    def model(self) -> Any:
        return CA(self.axes)

    def keys(self, survey: Survey) -> dict[Hashable, Key]:
        parts = (pair for part in self.active for pair in zip(part.labels, part.keys, strict=True))
        return {(label, pole): key for label, key in parts for pole in POLES}

    def prepare(self, base: Base) -> Inputs:
        answers = base.of(self.variables(base))
        scores = self.completed(answers, base)
        high = self.high.combine(scores.max(), max)
        return base.inputs(
            (double(scores, self.low, high, best="low" if self.kind is MapKind.RANKING else "high"),), answers
        )
