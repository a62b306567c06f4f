"""The answers to a question, typed by its kind. Every percentage in chimap is a share of a Breakdown's base."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from itertools import compress

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Booleans, Floats, Integers, ratio
from chimap.variables.question import Key, Question

OUTSIDE = -1
# People skip a closed question now and then. If more than this share leave it blank, it was not put to them.
MOST_SKIPPED = 1 / 3


class Status(IntEnum):
    """What became of a respondent at a question. The first three were asked."""

    ANSWERED = 0
    NON_ANSWER = 1
    BLANK = 2
    NOT_ASKED = 3
    DROPPED_OUT = 4


STATUSES = ("answered", "non-answer", "blank", "not asked", "dropped out")


@dataclass(frozen=True, eq=False)
class Breakdown:
    """Answers that exclude each other, and their base: a single question, an item of a grid, or one tick box.

    `codes` holds each respondent's place in `keys`; one past the last for whoever is in the base but gave none of
    them, as with an unticked box; and -1 outside the base. The `unlisted` are outside that of one answer only.
    The bands of a number start at its `edges`.
    """

    keys: tuple[Key, ...]
    codes: Integers
    unlisted: Mapping[Key, Booleans] = field(default_factory=dict)
    edges: tuple[float, ...] | None = None

    @property
    def base(self) -> Booleans:
        """Who was asked and replied, if only with "don't know"."""
        return self.codes != OUTSIDE

    def gave(self, *keys: Key) -> Booleans:
        """Who gave any of some answers."""
        gave = np.zeros(len(self.codes), bool)
        for place in (place for place, key in enumerate(self.keys) if key in keys):
            gave |= self.codes == place
        return gave

    def shares(self, weights: Floats) -> Floats:
        """The weighted share of the base that gave each answer."""
        sums = np.bincount(self.codes.astype(np.intp) + 1, weights, len(self.keys) + 2)[1:]
        unlisted = [weights[self.unlisted[key]].sum() if key in self.unlisted else 0 for key in self.keys]
        return ratio(sums[:-1], sums.sum() - np.array(unlisted))


@dataclass(frozen=True, eq=False)
class Variable:
    """One question's answers, with each respondent's `Status`.

    `periods` name when an option or an object was first and last chosen, if that was not throughout the fieldwork; ""
    is an open end. `unlisted` are those whom only the time of their interview puts outside an answer's base.
    """

    question: Question
    status: Integers
    periods: Mapping[Key, tuple[str, str]] = field(default_factory=dict, kw_only=True)
    unlisted: Mapping[Key, Booleans] = field(default_factory=dict, kw_only=True)

    @property
    def asked(self) -> Booleans:
        """Who was neither routed past the question, nor gone before it."""
        return self.status < Status.NOT_ASKED.value  # beside the member itself, NumPy would widen every byte

    @property
    def answered(self) -> Booleans:
        """Who gave a real answer."""
        return self.status == Status.ANSWERED.value

    @property
    def breakdowns(self) -> Mapping[Key, Breakdown]:
        """What can be counted, under each of `question.keys`. Numbers and text have nothing until they are recoded."""
        return {}

    @property
    def scores(self) -> Mapping[Key, Floats]:
        """What can be averaged, under each of `question.keys`. NaN is no score."""
        return {}


@dataclass(frozen=True, eq=False)
class Single(Variable):
    """One answer out of several. `choices` are blank for whoever was routed past; `inapplicable` answers say so."""

    choices: Mapping[Key, pd.Categorical]
    inapplicable: frozenset[str] = frozenset()

    @cached_property
    def breakdowns(self) -> Mapping[Key, Breakdown]:
        found = {}
        for key, chosen in self.choices.items():
            counted = np.array([option not in self.inapplicable for option in chosen.categories.tolist()], bool)
            places = np.append(np.where(counted, np.cumsum(counted) - 1, OUTSIDE), OUTSIDE).astype(chosen.codes.dtype)
            keys = tuple(key._replace(option=option) for option in compress(chosen.categories.tolist(), counted))
            found[key] = Breakdown(keys, chosen.codes if counted.all() else places.take(chosen.codes), self.unlisted)
        return found


@dataclass(frozen=True, eq=False)
class Scale(Single):
    """One step of an ordered scale, for the question or for each of its items."""

    @cached_property
    def scores(self) -> Mapping[Key, Floats]:
        return {
            key: np.array([*map(self.question.score, chosen.categories), None], dtype=float)[chosen.codes]
            for key, chosen in self.choices.items()
        }


@dataclass(frozen=True, eq=False)
class Multiple(Variable):
    """Tick boxes. Each has its own base, since a list can show different boxes to different people."""

    ticks: Mapping[Key, Booleans]
    shown: Mapping[Key, Booleans]

    @cached_property
    def breakdowns(self) -> Mapping[Key, Breakdown]:
        return {
            key: Breakdown((key,), np.where(self.shown[key], ~ticked, OUTSIDE).astype(np.int8))
            for key, ticked in self.ticks.items()
        }


@dataclass(frozen=True, eq=False)
class Grid(Multiple):
    """Tick boxes of objects (the items) by attributes (the options)."""


@dataclass(frozen=True, eq=False)
class Number(Variable):
    """A quantity, for the question or for each of its items."""

    values: Mapping[Key, Floats]

    @property
    def scores(self) -> Mapping[Key, Floats]:
        return self.values


@dataclass(frozen=True, eq=False)
class Ranking(Number):
    """Each option's rank, from 1. Its breakdown is who ranked it first, of those who ranked any."""

    @cached_property
    def breakdowns(self) -> Mapping[Key, Breakdown]:
        base = np.isfinite(list(self.values.values())).any(axis=0)
        return {
            key: Breakdown((key,), np.where(base, ranks != 1, OUTSIDE).astype(np.int8))
            for key, ranks in self.values.items()
        }


class Text(Variable):
    """What was typed, which `Survey.texts` reads. Ignored columns are held so too."""
