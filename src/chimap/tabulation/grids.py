"""A grid of objects by attributes, with one row for each person and each object that they were shown."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from chimap.algebra.arrays import Booleans, Integers
from chimap.lexicon import is_catch_all
from chimap.survey import Survey
from chimap.tabulation.comparison import Comparison, compare
from chimap.tabulation.measures import Answer
from chimap.variables import Key, Question, SampleDesign


@dataclass(frozen=True, eq=False)
class Stacked:
    """For each row: its person, the place of the object `rated`, and for each attribute its tick and whether it was
    `shown`. "None of these" and "Other" are neither objects nor attributes.
    """

    objects: list[str]
    attributes: list[str]
    people: Integers
    rated: Integers
    ticks: Booleans
    shown: Booleans
    design: SampleDesign

    @classmethod
    def of(cls, survey: Survey, question: Question, among: Booleans) -> Self:
        boxes = survey.variable(question).breakdowns
        objects, attributes = (
            [name for name in names if name not in question.non_answers and not is_catch_all(name)]
            for names in (question.items, question.options)
        )
        codes = np.array([[boxes[Key(question.name, item, box)].codes for box in attributes] for item in objects])
        rated, people = np.nonzero((codes >= 0).any(axis=1) & among)
        cells = codes[rated, :, people]
        return cls(objects, attributes, people, rated, cells == 0, cells >= 0, survey.design.of_rows(people))

    def compare(self) -> Comparison:
        """Each attribute's share for each object, against that for the other objects."""
        every = np.ones(len(self.rated), bool)
        groups = [Answer(Key("", option=name), self.rated == n, every) for n, name in enumerate(self.objects)]
        table = compare(self._rows(), groups, self.design)
        # Over all the objects a share would be of pairs, and no share of people.
        unknown = np.full(len(self.attributes), np.nan)
        rows = tuple(Key("", option=name) for name in self.attributes)
        return replace(table, rows=rows, overall=unknown, overall_base=unknown, overall_error=unknown)

    def z(self, attribute: int, first: int, second: int) -> float:
        """How far one object's share of an attribute is above another's, as a normal deviate."""
        pair = Answer(Key(""), self.rated == first, np.isin(self.rated, (first, second)))
        return float(compare([self._rows()[attribute]], [pair], self.design).z[0, 0])

    def _rows(self) -> list[Answer]:
        return [Answer(Key(name), self.ticks[:, n], self.shown[:, n]) for n, name in enumerate(self.attributes)]
