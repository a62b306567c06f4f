"""Who was interviewed: in which file, when, in which language, and with what weight."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from chimap.survey.cells import Codes, Floats
from chimap.survey.dates import Order, days_by_file
from chimap.survey.fieldwork import Dated, find_dates
from chimap.survey.sheet import Column
from chimap.survey.weights import first_weights
from chimap.text.languages import language_key
from chimap.variables import SampleDesign
from chimap.variables.question import Question


@dataclass(frozen=True, eq=False, repr=False)
class Respondents:
    """The part of a `Survey` that needs no answer coded. Its attributes are described there."""

    questions: tuple[Question, ...]
    _columns: Sequence[Column]
    _sample_codes: Codes
    sample_names: tuple[str, ...]
    weight: str | None = None
    language: str | None = None
    strata: str | None = None
    psu: str | None = None
    further_weights: Mapping[str, float] = field(default_factory=dict)
    _settings: Mapping[str, Any] = field(default_factory=dict)

    @property
    def respondents(self) -> int:
        """The number of rows, those who answered nothing included."""
        return len(self._sample_codes)

    @property
    def columns(self) -> Sequence[Column]:
        """Every column's cells."""
        return self._columns

    @property
    def headers(self) -> list[str]:
        """Every column's name, as in the first header row."""
        return [column.header for column in self._columns]

    @cached_property
    def weights(self) -> pd.Series:
        """Each respondent's weight: 1 without a weight column, and 0 for whoever has none."""
        factors = {self.weight: 1.0, **self.further_weights} if self.weight else {}
        parts = [(self._column(header), factor) for header, factor in factors.items()]
        return pd.Series(first_weights(parts) if parts else np.ones(self.respondents), name="weight")

    @property
    def is_weighted(self) -> bool:
        """Whether some count for more than others, as they do not under a weight that is the same for all."""
        return bool(self.weight and np.ptp(self.design.weights))

    @cached_property
    def design(self) -> SampleDesign:
        """The weights, strata and primary sampling units. The blanks make one more stratum, and a unit each."""
        strata, psu = (self._column(name).cells.codes + 1 if name else None for name in (self.strata, self.psu))
        if psu is not None:
            psu = np.where(psu > 0, psu, int(psu.max()) + np.cumsum(psu == 0))
        return SampleDesign(self.weights.to_numpy(), strata, psu)

    @property
    def samples(self) -> pd.Series:
        """The source that each respondent comes from, as a categorical."""
        return pd.Series(pd.Categorical.from_codes(self._sample_codes, pd.Index(self.sample_names)), name="sample")

    def days_of(
        self, question: Question, orders: Sequence[Order | None] = ()
    ) -> tuple[Floats, tuple[Order | None, ...]]:
        """A column of dates as days since 1970, and how each file writes them; None for one that has none."""
        return days_by_file(self._columns[question.columns[0] - 1], self._sample_codes, orders)

    @cached_property
    def dated(self) -> Dated | None:
        """The column that dates the interviews, if any does."""
        return find_dates(self.questions, self._columns, self._sample_codes.astype(np.intp))

    @cached_property
    def languages(self) -> pd.Series:
        """Each respondent's language as a categorical of codes such as "en"; NaN where nothing states it."""
        names, codes = self._settings.get("languages", []), self._sample_codes
        if not names and self.language is not None:
            column = self._column(self.language)
            names, codes = column.answers, column.cells.codes
        known = pd.Categorical([language_key(name) or None for name in names or [""] * len(self.sample_names)])
        return pd.Series(known.take(codes, allow_fill=True), name="language").cat.remove_unused_categories()

    def languages_or(self, guessed: Sequence[str]) -> pd.Series:
        """Each respondent's language as text: as stated, or else as `guessed` for their file."""
        of_files = pd.array(list(guessed), dtype="str").take(self._sample_codes)
        return self.languages.astype("str").fillna(pd.Series(of_files)).rename("language")

    def _column(self, header: str) -> Column:
        return self._columns[self.headers.index(header)]
