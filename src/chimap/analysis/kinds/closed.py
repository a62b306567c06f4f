"""Closed questions: as categories, as ticks, or two of them crossed."""

from collections.abc import Hashable
from dataclasses import replace
from math import ceil
from typing import Any

import numpy as np
import pandas as pd

from chimap.analysis.kinds.base import Base, Inputs, Pooling, Preparation, side_by_side
from chimap.analysis.model import MapKind
from chimap.analysis.variables import Variables
from chimap.errors import ChimapError, label_text, listing
from chimap.methods.ca import CA
from chimap.methods.class_specific import ClassSpecificMCA
from chimap.methods.imposed_margin import ImposedMarginCA
from chimap.methods.jca import JCA
from chimap.methods.mca import MCA
from chimap.survey import Survey
from chimap.tables.answers import MISSING
from chimap.tables.ticks import TICKED, UNTICKED
from chimap.tabulation.disclosure import FEWEST_NAMED
from chimap.variables.question import Key, Kind

_TO_KEEP = "With --min-share 0, rare answers are mapped too."


def passive_note(answers: pd.DataFrame, mapped: pd.Index, min_share: float) -> list[str]:
    """Tell which categories or boxes were too rare to map. One that a handful gave may be their own words."""
    if answers.columns.nlevels == 2:
        counts = answers.sum()
    else:
        counts = pd.concat({label: column.value_counts(sort=False) for label, column in answers.items()})
    rare = counts[(counts > 0) & ~counts.index.map(label_text).isin(mapped.map(label_text))]
    named = rare.index[rare >= FEWEST_NAMED]
    among = f"{', among them' if len(named) < len(rare) else ':'} {listing(named)}" if len(named) else ""
    note = f"{len(rare):,} answer(s) chosen by under {100 * min_share:g}% are passive, and not on the map{among}."
    return [f"{note} {_TO_KEEP}"] if len(rare) else []


class Closed(Preparation):
    """MCA with passive non-answers and rare categories; JCA, which has none, with those pooled."""

    kind = MapKind.CLOSED

    def learn(self, survey: Survey) -> None:
        self.active = self.as_categories(survey, self.active)
        base = self.base(survey)
        self._categories(base)
        self.rare = self.min_share(int(base.rows.sum()))
        self.pooling = Pooling(self.active, base, self.rare) if self.recipe.method == "jca" else None
        if self.pooling:
            self.notes += self.pooling.notes()
        else:
            self.note_off_topic(survey, self.active, "are passive, like blanks: they do not shape the axes")

    def model(self) -> Any:
        return JCA(self.recipe.axes or 2) if self.pooling else MCA(self.axes, missing="passive", min_share=self.rare)

    def prepare(self, base: Base) -> Inputs:
        answers, opinions = self._categories(base)
        fitted = self.pooling.categories(base) if self.pooling else opinions
        return base.inputs((base.of(fitted),), answers)

    def _categories(self, base: Base) -> tuple[pd.DataFrame, pd.DataFrame]:
        answers = side_by_side((own.categories(base.survey) for own in self.active), base.survey)
        opinions = side_by_side((own.opinions(answers) for own in self.active), base.survey)
        self.keep_those_who_answered(base, opinions.notna())
        return answers, opinions

    def _rare_categories(self, base: Base) -> list[tuple[str, str]]:
        shares = {
            label: own.value_counts() / len(own) for label, own in self._categories(base)[1].pipe(base.of).items()
        }
        return [(label, name) for label, own in shares.items() for name in own.index[(own > 0) & (own < self.rare)]]


class ClassSpecific(Closed):
    """The class is the recipe's `among`. Its distances are those of everyone."""

    def learn(self, survey: Survey) -> None:
        if not self.recipe.among:
            raise ChimapError("class-specific needs its class: give among, as a question and its answers.")
        super().learn(survey)
        self.passive = self._rare_categories(self.base(survey)) + [
            (label, MISSING) for own in self.active for label in own.labels
        ]

    def model(self) -> Any:
        return ClassSpecificMCA(self.axes, self.passive)

    def prepare(self, base: Base) -> Inputs:
        answers, opinions = self._categories(base)
        members = pd.Series(self.among(base.survey))
        data, weights = (base.of(opinions), base.of(members)), base.of(base.survey.weights)
        base.keep(members)
        return replace(base.inputs(data, answers), sample_weight=weights if base.survey.weight else None)


class Ticks(Preparation):
    """Multiple-response and conditioned questions, among those who were asked any of them."""

    kind = MapKind.TICKS

    def learn(self, survey: Survey) -> None:
        self.active = self.as_categories(survey, self.active)
        self.columns = side_by_side((_boxes(own, survey) for own in self.active), survey).columns
        self.rare = self.min_share(len(self.prepare(self.base(survey)).answers))
        self.note_off_topic(survey, self.active, "count as no tick")

    def model(self) -> Any:
        return ImposedMarginCA(self.axes, min_share=self.rare)

    def prepare(self, base: Base) -> Inputs:
        survey = base.survey
        asked = [survey.asked(own.question) for own in self.active]
        base.keep(pd.concat(asked, axis=1).any(axis=1))
        blocks = [_boxes(own, survey) for own in self.active]
        if (silent := base.rows & ~np.any([block.to_numpy().any(axis=1) for block in blocks], axis=0)).any():
            base.keep(~silent | self._stayed(survey), "gone")
        blocks = list(map(base.of, blocks))
        ticks = pd.concat(blocks, axis=1).reindex(columns=self.columns, fill_value=False)
        shown = [block.astype("boolean").where(base.of(own), axis=0) for block, own in zip(blocks, asked, strict=True)]
        return base.inputs((ticks,), pd.concat(shown, axis=1))

    def keys(self, survey: Survey) -> dict[Hashable, Key]:
        keys = super().keys(survey)
        return keys | {
            (label, ""): keys[label, TICKED] for part in self.active if _is_box(part) for label in part.labels
        }

    def _stayed(self, survey: Survey) -> Any:
        """Who went on. No tick is an answer from them, while the others may never have seen the question."""
        first = min(own.question.columns for own in self.active)
        onward = [question for question in survey.select() if question.columns >= first]
        if len(onward) < len(self.active) + 2:
            return True
        return np.any([survey.status(question).isin(["answered", "non-answer"]) for question in onward], axis=0)


def _is_box(variables: Variables) -> bool:
    """A column of 0 and 1 is one tick box, as it is for the estimator."""
    return variables.question.kind != Kind.MULTIPLE and set(variables.question.valid_options) == {UNTICKED, TICKED}


def _boxes(variables: Variables, survey: Survey) -> pd.DataFrame:
    ticks, is_box = variables.ticks(survey), _is_box(variables)
    return ticks.drop(columns=UNTICKED, level=1).rename(columns={TICKED: ""}, level=1) if is_box else ticks


class Crossed(Preparation):
    """The weighted crosstab of the first question by the others."""

    kind = MapKind.CROSSTAB

    def learn(self, survey: Survey) -> None:
        if len(self.active) < 2:
            raise ChimapError("ca crosses two questions. Name one for the rows, and one for the columns.")
        self.active = self.as_categories(survey, self.active)
        self.note_off_topic(survey, self.active, "are left out")
        base = self.base(survey)
        counts = base.of(side_by_side((own.ticks(survey) for own in self.active), survey)).sum()
        fewest = FEWEST_NAMED if self.recipe.min_share is None else self.recipe.min_share * base.rows.sum()
        self.rare = counts.index[(counts > 0) & (counts < fewest)]
        self.is_named = counts.index.unique(0).size == 2 and any(counts.index.get_level_values(1).duplicated())
        if len(self.rare):
            self.notes.append(f"Set aside {len(self.rare):,} answer(s) that under {ceil(fewest):,} gave. {_TO_KEEP}")

    @property
    def counts_respondents(self) -> bool:
        """Whether each respondent is in exactly one cell, as a test needs."""
        return sum(len(own.labels) for own in self.active) == 2 and all(
            own.question.kind != Kind.MULTIPLE for own in self.active
        )

    def model(self) -> Any:
        return CA(self.axes)

    def keys(self, survey: Survey) -> dict[Hashable, Key]:
        keys = super().keys(survey)
        lone = self.active if len(self.active) == 2 else self.active[:1]
        sides = [side.columns for part in lone if (side := part.ticks(survey)).columns.unique(0).size == 1]
        boxes = (box for side in sides for box in side)
        return keys if self.is_named else keys | {option: keys[label, option] for label, option in boxes}

    def prepare(self, base: Base) -> Inputs:
        first, *others = (own.ticks(base.survey).drop(columns=self.rare, errors="ignore") for own in self.active)
        sides = [first, pd.concat(others, axis=1)]
        if any(side.columns.empty for side in sides):
            raise ChimapError(f"One of these questions has only rare answers. {_TO_KEEP}")
        base.keep(sides[0].any(axis=1) & sides[1].any(axis=1))
        rows, columns = (
            base.of(side if self.is_named or len(side.columns.unique(0)) > 1 else side.droplevel(0, axis=1))
            for side in sides
        )
        counts = rows.mul(base.of(base.survey.weights), axis=0).T @ columns.astype(float)
        answers = side_by_side((own.categories(base.survey) for own in self.active), base.survey)
        return replace(base.inputs((counts,), answers), sample_weight=None)
