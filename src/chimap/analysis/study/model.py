"""A study and its analyses as plain data. The manual's page on files describes each setting."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from chimap.analysis.study.settings import (
    flag,
    list_of,
    one_of,
    section,
    setting,
    share,
    string,
    table,
    table_of,
    texts,
    whole,
)

METHODS = ("mca", "jca", "imposed-margin", "galt", "ca", "doubling", "class-specific", "pca", "famd", "mfa")
ANY_LANGUAGE = "all"


@dataclass(frozen=True)
class Recipe:
    """One analysis to run. Questions are given by name."""

    method: str = setting(one_of(*METHODS))
    title: str = setting(string, "")
    reason: str = setting(string, "")
    questions: tuple[str, ...] = setting(texts, ())
    groups: Mapping[str, tuple[str, ...]] = setting(table_of(texts), {})
    text: str = setting(string, "")
    context: tuple[str, ...] = setting(texts, ())
    supplementary: tuple[str, ...] = setting(texts, ())
    asked: str = setting(string, "")
    among: Mapping[str, tuple[str, ...]] = setting(table_of(texts), {})
    first_file: bool = setting(flag, False)
    min_share: float | None = setting(share, None)
    axes: int | None = setting(whole(1, 100), None)

    @property
    def active(self) -> tuple[str, ...]:
        """The closed questions and numbers that make the axes."""
        return self.questions + self.context + sum(self.groups.values(), ())


@dataclass(frozen=True)
class Words:
    """How the words of one language are counted."""

    min_count: int | None = setting(whole(1, 10**9), None)
    stop_words: tuple[str, ...] = setting(texts, ())
    corrections: Mapping[str, str] = setting(table_of(string), {})
    synonyms: Mapping[str, tuple[str, ...]] = setting(table_of(texts), {})


@dataclass(frozen=True)
class Study:
    """All that a report follows from, but the data."""

    title: str = setting(string, "")
    files: tuple[str, ...] = setting(texts, ())
    synthetic: bool = setting(flag, False)
    by: str = setting(string, "")
    respondents: bool = setting(flag, False)
    clusters: int | None = setting(whole(0, 100), None)
    permutations: int = setting(whole(0, 100_000), 999)
    replicates: int = setting(whole(0, 100_000), 1000)
    analyses: tuple[Recipe, ...] = setting(list_of(section(Recipe)), ())
    words: Mapping[str, Words] = setting(table_of(section(Words)), {})
    reading: Mapping[str, Any] = setting(table, {})
