"""Questions derived from others. A recipe is replayed on any respondents, so batches and waves agree."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from itertools import pairwise, product

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Booleans, Integers
from chimap.errors import ChimapError, listing
from chimap.translation import figure, later, phrase, placeholder
from chimap.variables.answers import OUTSIDE, Multiple, Scale, Single, Status, Variable
from chimap.variables.question import Derivation, Key, Kind, Question

Groups = tuple[tuple[str, tuple[str, ...]], ...]
NO_ANSWER = placeholder("(no answer)")


@dataclass(frozen=True)
class Recipe(Derivation, ABC):
    """How a question is made from its sources."""

    @abstractmethod
    def describe(self, blank: Question, *sources: Question) -> Question:
        """Give a blank question its kind and options, or refuse sources that do not suit."""

    @abstractmethod
    def apply(self, question: Question, *sources: Variable) -> Variable:
        """The answers to the question that `describe` gave."""


@dataclass(frozen=True)
class Merge(Recipe):
    """Some answers become one, in the place of the first. A scale stays one if only neighbouring steps merge."""

    groups: Groups

    def describe(self, blank: Question, *sources: Question) -> Question:
        (source,) = sources
        _check_groups(self.groups, source)
        members = [answer for _, answers in self.groups for answer in answers]
        if len(set(members)) < len(members):
            raise ChimapError("puts an answer in two groups. Groups that overlap are a net.")
        steps = [self._merged(option) for option in source.valid_options]
        options = tuple(dict.fromkeys(map(self._merged, source.options)))
        in_order = sum(one != other for one, other in pairwise(steps)) == len(set(steps)) - 1 > 1
        kind = Kind.SINGLE if source.kind is Kind.SCALE and not in_order else source.kind
        return replace(blank, kind=kind, options=options, non_answers=tuple(o for o in options if o not in steps))

    def apply(self, question: Question, *sources: Variable) -> Variable:
        (source,) = sources
        if isinstance(source, Multiple):
            groups = {
                option: [o for o in source.question.options if self._merged(o) == option] for option in question.options
            }
            return _boxes(question, source, self.sources[0], tuple((o, tuple(group)) for o, group in groups.items()))
        assert isinstance(source, Single)
        chosen = source.choices[self.sources[0]]
        merged = [self._merged(answer) for answer in chosen.categories]
        options = list(dict.fromkeys([*question.options, *merged]))
        codes = np.array([*map(options.index, merged), OUTSIDE])[chosen.codes]
        return single_of(question, codes, options, source.status, source.inapplicable)

    def _merged(self, answer: str) -> str:
        return next((name for name, answers in self.groups if answer in answers), answer)


@dataclass(frozen=True)
class Net(Recipe):
    """One box for each group of answers, ticked by whoever gave any of them. Groups may overlap."""

    groups: Groups

    def describe(self, blank: Question, *sources: Question) -> Question:
        _check_groups(self.groups, sources[0])
        return replace(blank, kind=Kind.MULTIPLE, options=tuple(name for name, _ in self.groups))

    def apply(self, question: Question, *sources: Variable) -> Variable:
        return _boxes(question, sources[0], self.sources[0], self.groups)


@dataclass(frozen=True)
class Bands(Recipe):
    """A number cut into bands. Each edge starts a band."""

    edges: tuple[float, ...]

    def describe(self, blank: Question, *sources: Question) -> Question:
        if sources[0].kind not in (Kind.NUMBER, Kind.SCALE):
            raise ChimapError(f"needs a number or a scale, and {sources[0].name!r} is read as {sources[0].kind}.")
        if not self.edges or not np.isfinite(self.edges).all() or any(np.diff(self.edges) <= 0):
            raise ChimapError("needs the numbers at which its bands start, in rising order.")
        form = ",.15g" if self.edges[-1] >= 10_000 else ".15g"  # a year has no comma
        edges = [later(figure, edge, form) for edge in self.edges]
        between = (phrase("{low} to under {high}", low=low, high=high) for low, high in pairwise(edges))
        return replace(
            blank,
            kind=Kind.SINGLE,
            options=(phrase("Under {number}", number=edges[0]), *between, phrase("{number} or more", number=edges[-1])),
        )

    def apply(self, question: Question, *sources: Variable) -> Variable:
        values = sources[0].scores[self.sources[0]]
        codes = np.where(np.isnan(values), OUTSIDE, np.searchsorted(self.edges, values, side="right"))
        return single_of(question, codes, list(question.options), sources[0].status)


@dataclass(frozen=True)
class Cross(Recipe):
    """Each pair of answers to two questions. Whoever gave a non-answer to either has none."""

    def describe(self, blank: Question, *sources: Question) -> Question:
        for source in sources:
            if source.kind not in (Kind.SINGLE, Kind.SCALE):
                raise ChimapError(f"needs one answer to each question, and {source.name!r} is read as {source.kind}.")
        pairs = tuple(" × ".join(pair) for pair in product(*(source.valid_options for source in sources)))
        return replace(blank, kind=Kind.SINGLE, options=(*pairs, NO_ANSWER), non_answers=(NO_ANSWER,))

    def apply(self, question: Question, *sources: Variable) -> Variable:
        codes = np.zeros(len(sources[0].status), np.intp)
        replied, valid = np.ones((2, len(codes)), bool)
        for key, source in zip(self.sources, sources, strict=True):
            breakdown, options = source.breakdowns[key], pd.Index(source.question.valid_options)
            places = np.append(options.get_indexer(pd.Index([k.option for k in breakdown.keys])), OUTSIDE)[
                breakdown.codes
            ]
            codes, replied, valid = codes * len(options) + places, replied & breakdown.base, valid & (places >= 0)
        codes = np.where(valid, codes, np.where(replied, len(question.options) - 1, OUTSIDE))
        return single_of(question, codes, list(question.options), np.max([source.status for source in sources], axis=0))


def _check_groups(groups: Groups, source: Question) -> None:
    if source.kind not in (Kind.SINGLE, Kind.SCALE, Kind.MULTIPLE):
        raise ChimapError(f"needs a closed question, and {source.name!r} is read as {source.kind}.")
    if not all(name and answers for name, answers in groups):
        raise ChimapError("needs a name and some answers for each group.")
    if unknown := [answer for _, answers in groups for answer in answers if answer not in source.options]:
        raise ChimapError(f"names {listing(unknown)}, but {source.name!r} has {listing(source.options, 20)}.")


def single_of(
    question: Question,
    codes: Integers,
    options: list[str],
    status: Integers,
    inapplicable: frozenset[str] = frozenset(),
) -> Single:
    dtype = pd.CategoricalDtype(pd.Index(options, dtype="str"), ordered=question.kind is Kind.SCALE)
    chosen = pd.Categorical.from_codes(codes, dtype=dtype)
    # An item of a grid can be blank although the grid was answered.
    replied = np.where(chosen.isin(question.non_answers), Status.NON_ANSWER, Status.ANSWERED)
    unreplied = np.maximum(status, Status.BLANK)
    status = np.where((codes == OUTSIDE) | chosen.isin(list(inapplicable)), unreplied, replied).astype(np.int8)
    return (Scale if question.kind is Kind.SCALE else Single)(
        question, status, {Key(question.name): chosen}, inapplicable
    )


def _boxes(question: Question, source: Variable, part: Key, groups: Groups) -> Multiple:
    ticks: dict[Key, Booleans] = {}
    shown: dict[Key, Booleans] = {}
    for name, answers in groups:
        keys = [part._replace(option=answer) for answer in answers]
        breakdowns = [source.breakdowns[key if isinstance(source, Multiple) else part] for key in keys]
        box = Key(question.name, option=name)
        ticks[box] = np.any([breakdown.gave(*keys) for breakdown in breakdowns], axis=0)
        shown[box] = np.any([breakdown.base for breakdown in breakdowns], axis=0)
    replied = np.any(list(shown.values()), axis=0) | (source.status > Status.NON_ANSWER)
    return Multiple(question, np.where(replied, source.status, Status.BLANK).astype(np.int8), ticks, shown)
