"""The options of `analyze`, and what they change in a study."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from chimap.analysis.study.file import full_reading
from chimap.analysis.study.model import ANY_LANGUAGE, METHODS, Study, Words
from chimap.analysis.study.settings import flag, list_of, one_of, setting, share, string, table_of, texts, whole
from chimap.errors import ChimapError, listing
from chimap.lexicon.words import fold
from chimap.survey import Survey
from chimap.tabulation.disclosure import own_words
from chimap.text import language_code

_SHARED = ("title", "synthetic", "by", "respondents", "clusters", "permutations", "replicates")


def _min_counts(value: Any, key: str) -> Any:
    return (table_of if isinstance(value, Mapping) else list_of)(whole(1, 10**9))(value, key)


def _clusters(value: Any, key: str) -> Any:
    return 0 if value == "auto" else whole(0, 100)(value, key)


@dataclass(frozen=True)
class Options:
    """What the caller asked for. None or empty leaves it to the study or the plan."""

    method: str = setting(one_of(*METHODS), "")
    questions: tuple[str, ...] = setting(texts, ())
    groups: Mapping[str, tuple[str, ...]] = setting(table_of(texts), {})
    text: tuple[str, ...] = setting(texts, ())
    context: tuple[str, ...] = setting(texts, ())
    supplementary: tuple[str, ...] = setting(texts, ())
    among: Mapping[str, tuple[str, ...]] = setting(table_of(texts), {})
    min_share: float | None = setting(share, None)
    axes: int | None = setting(whole(1, 100), None)
    by: str | None = setting(string, None)
    weight: str | None = setting(string, None)
    language: tuple[str, ...] = setting(texts, ())
    sheet: str | None = setting(string, None)
    encoding: str | None = setting(string, None)
    translate: Mapping[str, str] = setting(table_of(string), {})
    min_count: Mapping[str, int] | tuple[int, ...] = setting(_min_counts, ())
    title: str | None = setting(string, None)
    synthetic: bool | None = setting(flag, None)
    respondents: bool | None = setting(flag, None)
    clusters: int | None = setting(_clusters, None)
    permutations: int | None = setting(whole(0, 100_000), None)
    replicates: int | None = setting(whole(0, 100_000), None)
    tables: tuple[str, ...] = setting(texts, ())
    banners: tuple[str, ...] = setting(texts, ())
    distances: str = setting(one_of("plain", "squared"), "")

    @property
    def names_questions(self) -> bool:
        """Whether the active questions were given."""
        return bool(self.questions or self.groups or self.text or self.context)

    def applied_to(self, study: Study) -> Study:
        """The study with the options that need no survey."""
        reading = {**study.reading, **language_settings(self.language)}
        reading |= {key: value for key in ("weight", "sheet", "encoding") if (value := getattr(self, key)) is not None}
        if "language" in language_settings(self.language):
            reading.pop("languages", None)
        words = {_language(name): rules for name, rules in study.words.items()}
        for language, count in self._min_count_by_language().items():
            words[language] = replace(words.get(language, Words()), min_count=count)
        shared = {key: value for key in _SHARED if (value := getattr(self, key)) is not None}
        return replace(study, reading=reading, words=words, **shared)

    def _min_count_by_language(self) -> dict[str, int]:
        if isinstance(self.min_count, Mapping):
            return {_language(name): count for name, count in self.min_count.items()}
        if len(self.min_count) < 2:
            return dict(zip([ANY_LANGUAGE], self.min_count, strict=False))
        if len(self.min_count) != len(self.language):
            raise ChimapError("min_count: give one for all, one for each language given, or name each: en=10.")
        return dict(zip(map(_language, self.language), self.min_count, strict=True))


def _language(name: str) -> str:
    return language_code(name) or fold(name)


def language_settings(given: tuple[str, ...]) -> dict[str, Any]:
    """The reading's settings for languages given as one code a file, or as the column that holds them."""
    if len(given) == 1 and not (language_code(given[0]) or re.fullmatch(r"[a-z]{2}(-\w+)?", given[0])):
        return {"language": given[0]}
    return {"languages": list(given)} if given else {}


def translated_reading(survey: Survey, stated: Mapping[str, Any], pairs: Mapping[str, str]) -> dict[str, Any]:
    """The reading in which each answer of `pairs` stands for its translation, wherever that is an option."""
    reading, unused = full_reading(survey, stated), dict(pairs)
    for question, entry in zip(survey.questions, reading["questions"], strict=True):
        options = {fold(option): option for option in question.options}
        recode = {cell: options[fold(answer)] for cell, answer in pairs.items() if fold(answer) in options}
        for cell in recode:
            unused.pop(cell, None)
        merged = {fold(cell) for cell, answer in recode.items() if fold(cell) != fold(answer)} & options.keys()
        if recode and not question.is_spread and (merged or survey.unmatched(question) or question.write_ins):
            earlier = {cell: recode.get(answer, answer) for cell, answer in question.recode}
            entry["recode"] = earlier | recode
            if merged:
                rare = own_words(survey, question)
                entry["options"] = [own for key, own in options.items() if key not in merged and own not in rare]
    if unused:
        raise ChimapError(f"translate: no question has the option {listing(unused.values())}. Check the spelling.")
    return reading
