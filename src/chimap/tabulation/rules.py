"""How the rows and the groups of a table are found again in any batch of a large file."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from chimap.algebra.arrays import Booleans, Floats
from chimap.survey import Survey
from chimap.survey.cells import look_up
from chimap.variables import Key, Status

if TYPE_CHECKING:  # reading a file must not wait for scikit-learn
    from chimap.text import WordCounter

Split = tuple[Booleans, Booleans]
"""Who gave an answer, and who is in its base."""
Combination = Callable[[Sequence[Split]], Split]


class Batch:
    """Some respondents, with what several codings share."""

    def __init__(self, survey: Survey) -> None:
        self.survey, self._kept = survey, dict[Hashable, Any]()

    def kept(self, name: Hashable, make: Callable[[], Any]) -> Any:
        if name not in self._kept:
            self._kept[name] = make()
        return self._kept[name]


class Coding(ABC):
    """Puts each respondent in one of `size` slots, of which 0 is outside every base. Equal codings are summed once.

    One that `is_matrix` gives a table of respondents by slots instead, whose slot 0 is the base.
    """

    @property
    def is_matrix(self) -> bool:
        return False

    @property
    @abstractmethod
    def size(self) -> int: ...

    @abstractmethod
    def __call__(self, batch: Batch) -> Any: ...


class Rule(NamedTuple):
    """The slots that count, with their scores unless those are 1; and the slots of the base, unless it is all but 0.

    A matrix of numbers has a slot for their `squares`.
    """

    coding: Coding
    slots: tuple[int, ...]
    base: tuple[int, ...] | None = None
    scores: tuple[float, ...] | None = None
    squares: int | None = None

    def lookups(self) -> Floats:
        """What each slot adds to the base, to the sum and to the sum of squares: (3, size)."""
        found = np.zeros((3, self.coding.size))
        found[0, slice(1, None) if self.base is None else list(self.base)] = 1
        found[1, list(self.slots)] = self.scores or 1
        found[2] = found[1] ** 2 if self.squares is None else np.arange(self.coding.size) == self.squares
        return found

    def split(self, coded: Any) -> Split:
        """Of those in some slots, or of the rows of a matrix."""
        base, has, _ = self.lookups() != 0
        return (coded @ has != 0, coded @ base != 0) if self.coding.is_matrix else (has[coded], base[coded])

    def simplified(self) -> "Rule":
        """A combination of answers to one question needs no coding of its own."""
        if not isinstance(combined := self.coding, Combined):
            return self
        rules = tuple(rule.simplified() for rule in combined.rules)
        if any(rule.coding != rules[0].coding or rule.coding.is_matrix for rule in rules):
            return self._replace(coding=Combined(combined.how, rules))
        has, base = combined.how([rule.split(slice(None)) for rule in rules])
        given, counted = (tuple(np.flatnonzero(slots).tolist()) for slots in (has & base, base))
        return Rule(rules[0].coding, given, counted)


@dataclass(frozen=True)
class Everyone(Coding):
    size = 1

    def __call__(self, batch: Batch) -> Any:
        return np.zeros(batch.survey.respondents, np.uint8)


EVERYONE = Rule(Everyone(), (0,), (0,))


@dataclass(frozen=True)
class Options(Coding):
    """A slot for each of a breakdown's `keys`, and a last one for the rest of its base.

    Those who were interviewed while the answer `offered` was not are outside.
    """

    part: Key
    keys: tuple[Key, ...]
    offered: Key | None = None

    @property
    def size(self) -> int:
        return len(self.keys) + 2

    def __call__(self, batch: Batch) -> Any:
        parts, rest = batch.survey.variable(self.part.variable).breakdowns, self.size - 1
        # A box that is only named where it is ticked may be in no cell of a batch.
        found = parts.get(self.part) or next(iter(parts.values()))
        slots = {key: slot for slot, key in enumerate(self.keys, 1)}
        table = np.array([*(slots.get(key, rest) for key in found.keys), rest], np.min_scalar_type(rest))
        coded = look_up(table, np.ascontiguousarray(found.codes), 0)
        return coded * ~found.unlisted[self.offered] if self.offered and self.offered in found.unlisted else coded


@dataclass(frozen=True)
class Labels(Coding):
    """A slot for each of some `names`: the texts of a column, or the "languages" or "samples" of a survey."""

    source: Key | str
    names: tuple[str, ...]

    @property
    def size(self) -> int:
        return len(self.names) + 1

    def __call__(self, batch: Batch) -> Any:
        survey, source = batch.survey, self.source
        labels = survey.texts(source.variable).iloc[:, 0] if isinstance(source, Key) else getattr(survey, source)
        return pd.Index(self.names).get_indexer(pd.Index(labels)) + 1


@dataclass(frozen=True)
class Statuses(Coding):
    """A slot for each Status at a question."""

    question: str
    size = len(Status) + 1

    def __call__(self, batch: Batch) -> Any:
        return batch.survey.variable(self.question).status + 1


@dataclass(frozen=True)
class Cut(Coding):
    """A slot for each band of a number. Each edge starts one."""

    part: Key
    edges: tuple[float, ...]

    @property
    def size(self) -> int:
        return len(self.edges) + 2

    def __call__(self, batch: Batch) -> Any:
        numbers = _scores(batch, self.part)
        slots = np.isfinite(numbers).astype(np.min_scalar_type(self.size))
        for edge in self.edges:
            slots += numbers >= edge
        return slots


@dataclass(frozen=True)
class Numbers(Coding):
    """The base, the number and its square."""

    part: Key
    size = 3
    is_matrix = True

    def __call__(self, batch: Batch) -> Any:
        base = np.isfinite(numbers := _scores(batch, self.part))
        numbers = np.where(base, numbers, 0.0)
        return np.column_stack([base, numbers, numbers**2])


@dataclass(frozen=True)
class Words(Coding):
    """Who wrote an answer in a language, and who used any word of each of some `families`.

    `is_default` if those whose language is not stated wrote in it. Counters of one `identity` count alike.
    """

    question: str
    language: str
    is_default: bool
    identity: Hashable
    counter: "WordCounter" = field(compare=False)
    families: tuple[tuple[str, ...], ...]
    is_matrix = True

    @property
    def size(self) -> int:
        return len(self.families) + 1

    def __call__(self, batch: Batch) -> Any:
        base, words, used = batch.kept((self.question, self.language, self.identity), lambda: self._count(batch.survey))
        mentions = used @ members_of(self.families, words) > 0
        return sparse.hstack([sparse.csr_array(base[:, None]), mentions], "csr", float)

    def _count(self, survey: Survey) -> tuple[Booleans, pd.Index, sparse.csr_array]:
        speak = (survey.languages == self.language) | (survey.languages.isna() & self.is_default)
        base = speak.to_numpy() & (survey.variable(self.question).status <= Status.NON_ANSWER.value)
        table = self.counter.transform(survey.texts(self.question)[base])
        return base, table.columns, sparse.eye_array(len(base), format="csc")[:, base] @ table.values


def members_of(families: Sequence[Sequence[str]], words: pd.Index) -> sparse.csr_array:
    """Words by families of them, as 0 and 1."""
    named = words.get_indexer(pd.Index([word for family in families for word in family]))
    places = np.repeat(np.arange(len(families)), list(map(len, families)))
    return sparse.csr_array((np.ones(len(named)), (named, places)), (len(words), len(families)))


@dataclass(frozen=True)
class Combined(Coding):
    """Slot 2 for those who have what `how` makes of some answers, and 1 for the rest of its base."""

    how: Combination
    rules: tuple[Rule, ...]
    size = 3

    def __call__(self, batch: Batch) -> Any:
        has, base = self.how([rule.split(rule.coding(batch)) for rule in self.rules])
        return base.astype(np.uint8) + (has & base)


@dataclass(frozen=True)
class Within(Coding):
    """A coding that leaves outside whoever is in slot 0 of a `subgroup`."""

    coding: Coding
    subgroup: Coding

    @property
    def size(self) -> int:
        return self.coding.size

    @property
    def is_matrix(self) -> bool:
        return self.coding.is_matrix

    def __call__(self, batch: Batch) -> Any:
        inside, coded = batch.kept(self.subgroup, lambda: self.subgroup(batch) > 0), self.coding(batch)
        return coded * (inside[:, None] if self.is_matrix else inside)


def _scores(batch: Batch, part: Key) -> Floats:
    """A thing that nobody in a batch ranked has none."""
    scores = batch.survey.variable(part.variable).scores
    return scores[part] if part in scores else np.full(batch.survey.respondents, np.nan)
