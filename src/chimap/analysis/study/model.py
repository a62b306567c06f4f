"""A study and its analyses as plain data. The manual's page on files describes each setting."""

from collections.abc import Mapping
from os import PathLike, fspath
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, StrictBool, field_validator

from chimap.analysis.method_names import METHODS
from chimap.errors import listing
from chimap.settings import Settings, Several, Words
from chimap.survey.stated import BY_FILE as BY_FILE

FORMAT = 2
ANY_LANGUAGE = "all"


def _known_method(name: str) -> str:
    if name.lower() not in METHODS:
        raise ValueError(f"must be one of {listing(METHODS, len(METHODS))}, not {name!r}.")
    return name.lower()


def _not_true_or_false(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError(f"must be a number, not {value!r}.")
    return value


def _share(value: float) -> float:
    if not 0 <= value < 1:
        raise ValueError(f"must be a share from 0 to below 1 (0.05 for 5%), not {value!r}.")
    return value


MethodName = Annotated[str, AfterValidator(_known_method)]
Names = Several[Words]
Paths = Several[Annotated[str, BeforeValidator(lambda value: fspath(value) if isinstance(value, PathLike) else value)]]
Share = Annotated[float, BeforeValidator(_not_true_or_false), AfterValidator(_share)]
_Whole = Annotated[int, BeforeValidator(_not_true_or_false)]
Axes = Annotated[_Whole, Field(ge=1, le=100)]
Clusters = Annotated[_Whole, Field(ge=0, le=100), BeforeValidator(lambda value: 0 if value == "auto" else value)]
Draws = Annotated[_Whole, Field(ge=0, le=100_000)]
MinCount = Annotated[_Whole, Field(ge=1, le=10**9)]


class Section(Settings):
    """Settings that the program also builds and changes."""

    def replace(self, **changes: object) -> Self:
        """A copy with some values changed. They are not checked again."""
        return self.model_copy(update=changes)

    @property
    def stated(self) -> dict[str, Any]:
        """The settings that differ from their defaults."""
        fields = type(self).model_fields
        return {name: value for name, value in self if value != fields[name].default}


class Recipe(Section):
    """One analysis to run. Questions are given by name."""

    method: MethodName
    title: Words = ""
    reason: Words = ""
    optional: StrictBool = False
    questions: Names = ()
    groups: Mapping[Words, Names] = {}
    text: Words = ""
    context: Names = ()
    supplementary: Names = ()
    factors: Names = ()
    passive: Mapping[Words, Names] = {}
    focus: Words = ""
    asked: Words = ""
    among: Mapping[Words, Names] = {}
    first_file: StrictBool = False
    min_share: Share | None = None
    axes: Axes | None = None

    @property
    def active(self) -> tuple[str, ...]:
        """The closed questions and numbers that make the axes."""
        return self.questions + self.context + sum(self.groups.values(), ())


class WordRules(Section):
    """How the words of one language are counted."""

    min_count: MinCount | None = None
    stop_words: Names = ()
    corrections: Mapping[Words, Words] = {}
    synonyms: Mapping[Words, Names] = {}


class Study(Section):
    """All that a report follows from, but the data."""

    format: int = FORMAT
    title: Words = ""
    files: Names = ()
    codebook: Paths = ()
    synthetic: StrictBool = False
    by: Names = ()
    respondents: StrictBool = False
    clusters: Clusters | None = None
    permutations: Draws = 999
    replicates: Draws = 1000
    translate: Mapping[Words, Words] = {}
    analyses: Several[Recipe] = ()
    words: Mapping[Words, WordRules] = {}
    reading: Mapping[Words, Any] = {}

    @field_validator("by", "codebook")
    @classmethod
    def _named(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(filter(None, names))
