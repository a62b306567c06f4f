"""The code frame: plain data that gives each answer its themes, with no model."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

import numpy as np
import pandas as pd
from pydantic import AfterValidator, BeforeValidator, Field, FiniteFloat, model_validator

from chimap.lexicon import fold
from chimap.settings import Settings, Several, Words
from chimap.text.languages import ANY_LANGUAGE, language_key
from chimap.translation import placeholder

FORMAT = 1
NO_THEME = placeholder("(no theme)")
# Weights have two decimals, and their sum must not fall short of 1 by rounding.
_ENOUGH = 0.999


def _weighted(words: object) -> object:
    if isinstance(words, Mapping):
        return words
    return dict.fromkeys(map(str, words) if isinstance(words, list | tuple) else [words], 1)


def _by_language(words: object) -> object:
    if not isinstance(words, Mapping):
        return {ANY_LANGUAGE: words}
    return {language_key(name): listed for name, listed in words.items()}


def _known_format(version: int) -> int:
    if version != FORMAT:
        raise ValueError(f"is {version}, and this chimap reads frames of format {FORMAT}. Upgrade it.")
    return version


Weights = Annotated[Mapping[Words, FiniteFloat], BeforeValidator(_weighted)]
_ByLanguage = BeforeValidator(_by_language)
Users = dict[str, dict[str, int]]
Fraction = Annotated[float, Field(ge=0, le=1)]


class Theme(Settings):
    """An answer has the theme if the weights of its words add up to 1. In a plain list each word weighs 1.

    Attributes
    ----------
    words : mapping
        By language, or under "all". Whoever wrote in a language that is not listed is outside the theme's base.
    answers : tuple of str
        Whole answers that have the theme whatever their words, and then only the themes that list them.
    examples, precision, recall
        Of a learnt theme: the coded answers that had it, and how the learning did on those that were held out.
    """

    words: Annotated[Mapping[str, Weights], _ByLanguage] = {}
    answers: Several[Words] = ()
    examples: Annotated[int, Field(ge=0)] | None = None
    precision: Fraction | None = None
    recall: Fraction | None = None

    @model_validator(mode="wrap")
    @classmethod
    def _from_list(cls, given: object, validate: Any) -> Any:
        return validate({"words": given} if isinstance(given, str | list | tuple) else given)

    def words_in(self, language: str) -> dict[str, float]:
        return {**self.words.get(ANY_LANGUAGE, {}), **self.words.get(language, {})}

    def covers(self, language: str) -> bool:
        return not self.words or language in self.words or ANY_LANGUAGE in self.words


class Frame(Settings):
    """Themes by name. The words and answers under "(no theme)" count for none.

    Attributes
    ----------
    model : str
        What grouped the words by their meaning, if anything did. Coding does not need it.
    seen : mapping
        The common words, by language, of the answers that the frame was made from. Others are new.
    """

    format: Annotated[int, AfterValidator(_known_format)] = FORMAT
    model: Words = ""
    themes: Mapping[Annotated[Words, Field(min_length=1)], Theme]
    seen: Annotated[Mapping[str, Weights], _ByLanguage] = {}

    @model_validator(mode="after")
    def _has_themes(self) -> Self:
        if not self.names:
            raise ValueError("needs at least one theme.")
        return self

    @property
    def names(self) -> list[str]:
        return [name for name in self.themes if name != NO_THEME]

    @property
    def languages(self) -> list[str]:
        """Those that it names, the main one first."""
        return list(dict.fromkeys(name for t in self.themes.values() for name in t.words if name != ANY_LANGUAGE))

    def covers(self, language: str) -> bool:
        return any(self.themes[name].covers(language) for name in self.names)

    def terms(self, language: str) -> list[str]:
        """Every word and phrase that is looked for in a language."""
        return list(dict.fromkeys(word for theme in self.themes.values() for word in theme.words_in(language)))

    def code(self, answers: "pd.Series[str]", languages: "pd.Series[str]") -> tuple[pd.DataFrame, Users]:
        """Answers by themes, as booleans; and in each language, how many used each word that can be found."""
        from chimap.text.finder import Finder

        themes = [self.themes[name] for name in self.names]
        coded, written = np.zeros((len(answers), len(themes)), bool), answers.notna().to_numpy()
        users: Users = {}
        for language in languages[written].unique():
            rows, finder = written & (languages == language).to_numpy(), Finder(self.terms(language), language)
            weights = np.array([finder.spread(theme.words_in(language)) for theme in themes]).T
            places, distinct = pd.factorize(answers[rows])
            used = finder.find(distinct)
            coded[rows] = (used @ weights >= _ENOUGH)[places]
            counts = dict(zip(finder.keys, (np.bincount(places) @ used).tolist(), strict=True))
            users[language] = {term: counts[key] for term, key in finder.key_of.items()}
        if any(theme.answers for theme in self.themes.values()):
            typed = answers.fillna("").map(_as_compared)
            listed = {name: typed.isin(list(map(_as_compared, t.answers))) for name, t in self.themes.items()}
            rows = np.any(list(listed.values()), axis=0) & written
            coded[rows] = np.array([listed[name] for name in self.names]).T[rows]
        return pd.DataFrame(coded, answers.index, pd.Index(self.names, name="theme")), users

    def to_dict(self) -> dict[str, Any]:
        """The frame as lists, dicts, text and numbers, fit for TOML or JSON."""
        themes = {
            name: theme.model_dump(mode="json", exclude_defaults=True) | {"words": _plain(theme.words)}
            for name, theme in self.themes.items()
        }
        plain = {"format": self.format, "model": self.model, "themes": themes, "seen": _plain(self.seen)}
        return {key: value for key, value in plain.items() if value}


def _plain(by_language: Mapping[str, Mapping[str, float]]) -> dict[str, object]:
    return {name: list(words) if {*words.values()} <= {1} else dict(words) for name, words in by_language.items()}


def _as_compared(answer: str) -> str:
    return fold(answer).strip(" .!")
