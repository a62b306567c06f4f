"""A grid of objects by attributes, with one row for each person and each object that they were shown."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Booleans, Floats, Integers, ratio
from chimap.algebra.sparse_products import membership
from chimap.lexicon import is_catch_all, is_non_answer, plain
from chimap.survey import Survey
from chimap.tables.evaluations import completed
from chimap.tabulation.census import Census, share_of
from chimap.tabulation.comparison import SMALL_BASE, Comparison, as_normal, compare, notable_among
from chimap.tabulation.disclosure import FEWEST_NAMED, own_words
from chimap.tabulation.measures import Answer, Score, in_any_base
from chimap.tabulation.variance import Units
from chimap.variables import Key, Kind, Question, SampleDesign, Variable

_FEWEST_EXPECTED, _FEWEST_RATERS = 5, 10
_LEAST_DEPARTURE = 10


class _Everyone(NamedTuple):
    """A whole file's figures and bases, as attributes by objects; and the share of it that rated each object."""

    value: Floats
    base: Floats
    effective: Floats
    asked: Floats

    @classmethod
    def of(cls, variable: Variable, keys: list[list[Key]], among: Booleans, census: Census) -> Self:
        parts, everyone = variable.breakdowns, Answer.everyone(len(among))
        if variable.question.kind is Kind.GRID:
            cells: list[list[Answer | Score]] = [[Answer.of(key, parts[key], key) for key in row] for row in keys]
        else:
            cells = [[Score.of(variable, key) for key in row] for row in keys]
        table = compare([cell.among(among) for row in cells for cell in row], [], census)
        asked = [share_of(everyone.combined(in_any_base, *row).among(among), census)[0] for row in cells]
        figures = table.overall, table.overall_base, table.overall_effective
        value, base, effective = (each.reshape(len(keys), -1).T for each in figures)
        return cls(value, base, effective, np.array(asked))


@dataclass(frozen=True, eq=False)
class Stacked:
    """For each row: its person, the place of the object `rated`, and for each attribute its tick and whether it was
    `shown`. "None of these" and "Other" are neither objects nor attributes.

    A rating is part of a tick: 0 at the low end of its `scale`, and 1 at the high end. `keys` holds each cell's, by
    object and attribute. For a large file, the rows are of its subsample, on which the cells are tested.
    """

    objects: list[str]
    attributes: list[str]
    people: Integers
    rated: Integers
    ticks: Booleans | Floats
    shown: Booleans
    design: SampleDesign
    keys: list[list[Key]]
    scale: tuple[float, float] | None = None
    everyone: _Everyone | None = None

    @classmethod
    def of(cls, survey: Survey, question: Question, among: Booleans, census: Census | None = None) -> Self:
        variable, (objects, attributes) = survey.variable(question), question.sides
        silent = {*question.non_answers, *own_words(survey, question)} if question.kind is Kind.GRID else set()
        rows, columns = (
            [n for n, name in enumerate(names) if not (name in silent or is_catch_all(name) or is_non_answer(name))]
            for names in (objects, attributes)
        )
        keys = [[question.keys[row * len(attributes) + column] for column in columns] for row in rows]
        shape, scale = (len(rows), len(columns), len(among)), None
        if question.kind is Kind.GRID:
            codes = np.array([[variable.breakdowns[key].codes for key in cells] for cells in keys]).reshape(shape)
            ticks, shown = codes == 0, codes >= 0
        else:
            low, high = scale = survey.bounds(question)
            scores = np.array([[variable.scores[key] for key in cells] for cells in keys]).reshape(shape)
            ticks, shown = ratio(np.nan_to_num(scores, nan=low) - low, high - low, 0.0), np.isfinite(scores)
        asked = np.asarray(shown.any(axis=1))
        # The objects are the same in every subgroup.
        kept = np.flatnonzero(asked.sum(axis=1) >= FEWEST_NAMED)
        rated, people = np.nonzero(asked[kept] & among)
        return cls(
            [called(question, objects[rows[row]]) for row in kept],
            [attributes[column] for column in columns],
            people,
            rated,
            ticks[kept[rated], :, people],
            shown[kept[rated], :, people],
            survey.design.of_rows(people),
            [keys[row] for row in kept],
            scale,
            _Everyone.of(variable, [keys[row] for row in kept], among, census) if census else None,
        )

    @property
    def frame(self) -> pd.DataFrame:
        """The ticks under each row's person, blank where they were not shown."""
        ticks = self.ticks if self.shown.all() else np.where(self.shown, self.ticks, np.nan)
        return pd.DataFrame(ticks, self.people, self.attributes)

    def means(self, groups: "pd.Categorical[Any]") -> pd.DataFrame:
        """The profile of each group of rows, to place on the map. What a group was not asked is as for its object."""
        weights = self.design.weights[:, None]
        usual = ratio(self._sums, np.bincount(self.rated, self.design.weights, len(self.objects))[:, None], 0.0)
        given, asked, filled, everyone = (
            pd.DataFrame(weights * cells, columns=self.attributes).groupby(pd.Series(groups)).sum()
            for cells in (self.ticks, self.shown, usual[self.rated], np.ones(self.shown.shape))
        )
        return (given / asked).fillna(filled / everyone)

    def compare(self) -> Comparison:
        """Each attribute's share, or mean, for each object. A cell is tested against `expected`."""
        every = np.ones(len(self.rated), bool)
        groups = [Answer(Key("", option=name), self.rated == n, every) for n, name in enumerate(self.objects)]
        table = compare(self._rows(), groups, self.design)
        if self.everyone:
            table = replace(
                table, value=self.everyone.value, base=self.everyone.base, effective=self.everyone.effective
            )
        z, fewest = self._departures(), SMALL_BASE if self.scale is None else _FEWEST_RATERS
        z, notable = notable_among(z, (np.minimum(table.base, table.rest_base) >= fewest) & (z != 0))
        # In a large sample nearly every cell departs a little.
        notable &= np.abs(np.nan_to_num(self.index) - 100) >= _LEAST_DEPARTURE / (1 + bool(self.scale))
        # Over all the objects a share would be of pairs, and no share of people.
        unknown = np.full(len(self.attributes), np.nan)
        rows = tuple(Key("", option=name) for name in self.attributes)
        table = replace(table, overall=unknown, overall_base=unknown, overall_effective=unknown, overall_error=unknown)
        return replace(table, rows=rows, z=z, notable=notable)

    @cached_property
    def expected(self) -> Floats:
        """Attributes by objects: the share, or mean, if all that is said of an object were spread as it is overall."""
        sums, weights = self._totals
        shares = np.outer(ratio(sums.sum(axis=0), sums.sum()), ratio(sums.sum(axis=1), weights))
        return shares if self.scale is None else self.scale[0] + shares * np.ptp(self.scale)

    @property
    def index(self) -> Floats:
        """Attributes by objects: what is said, with 100 for what is expected."""
        sums = self._totals[0].T
        return 100 * ratio(sums * sums.sum(), np.outer(sums.sum(axis=1), sums.sum(axis=0)))

    def z(self, attribute: int, first: int, second: int) -> float:
        """How far one object's share of an attribute is above another's, as a normal deviate."""
        pair = Answer(Key(""), self.rated == first, np.isin(self.rated, (first, second)))
        return float(compare([self._rows()[attribute]], [pair], self.design).z[0, 0])

    def _rows(self) -> list[Answer] | list[Score]:
        cells = [(Key(name), self.ticks[:, n], self.shown[:, n]) for n, name in enumerate(self.attributes)]
        if self.scale is None:
            return [Answer(key, ticks.astype(bool), shown) for key, ticks, shown in cells]
        low, high = self.scale
        return [Score(key, (low + (high - low) * ticks) * shown, shown) for key, ticks, shown in cells]

    @cached_property
    def _completed(self) -> Floats:
        ticks = completed(np.where(self.shown, self.ticks, np.nan), self.rated, self.design.weights)
        return np.nan_to_num(ticks)

    @cached_property
    def _sums(self) -> Floats:
        return membership(self.rated, self.design.weights, len(self.objects)) @ self._completed

    @cached_property
    def _totals(self) -> tuple[Floats, Floats]:
        """All that is said of each object, and the weight of those who were asked about it."""
        if not self.everyone:
            return self._sums, np.bincount(self.rated, self.design.weights, len(self.objects)).astype(float)
        (low, high), (value, *_, asked) = self.scale or (0, 1), self.everyone
        return np.nan_to_num(ratio(value - low, high - low) * asked).T, asked

    def _departures(self) -> Floats:
        """Each attribute's part in what is said of an object, less its part for the others, over its standard error."""
        ticks, sums, weights, units = self._completed, self._sums, self.design.weights, Units.of(self.design)
        sizes, whole, z = ticks.sum(axis=1), sums.sum(axis=0), np.zeros(sums.shape)
        mean, by_unit = ratio(whole, whole.sum(), 0.0), membership(units.of_row)
        spread = ratio(weights**2 @ np.square(ticks - np.outer(sizes, mean)), weights**2 @ sizes, 0.0)
        for place, own in enumerate(sums):
            sides, is_other = np.array([own, whole - own]), (self.rated != place).astype(np.intp)
            totals = sides.sum(axis=1)
            profiles, factors = ratio(sides, totals[:, None], 0.0), weights * ratio([1, -1], totals, 0.0)[is_other]
            residuals = factors[:, None] * (ticks - sizes[:, None] * profiles[is_other])
            variance = units.variance(by_unit @ residuals)
            if self.scale is None:
                # A box that few tick seems steady just when it falls short, so its spread is taken over all objects.
                pooled = ratio(spread * (factors**2 @ sizes), np.square(residuals).sum(axis=0), 0.0)
                ticked = np.count_nonzero(self.ticks[is_other == 0])
                variance *= pooled * (ticked * mean >= _FEWEST_EXPECTED)
            degrees = units.degrees_of((by_unit @ (weights * (is_other == 0)))[:, None])
            z[place] = as_normal(ratio(profiles[0] - profiles[1], np.sqrt(variance.clip(0)), 0.0), degrees)
        return z.T


def called(question: Question, name: str) -> str:
    """An object's name in the file, unless the user gave it another."""
    label = dict(zip(question.items, question.item_labels, strict=False)).get(name, name)
    return name if set(plain(label).split()) <= set(plain(name).split()) else label
