"""An open question against its context, in one sample for each language."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from chimap.analysis.base import Base, Inputs, Treatment, told
from chimap.analysis.model import Analysis, Guide, MapKind, OpenAnswers
from chimap.analysis.scores import Scored
from chimap.analysis.study.model import Recipe, Study, WordRules
from chimap.errors import ChimapError, collect_warnings
from chimap.interpret.translations import nearest_words
from chimap.methods.ca_galt import CAGalt
from chimap.methods.mfa_galt import MFAGalt
from chimap.survey import Survey
from chimap.survey.open_answers import guess_languages, interviewers_names
from chimap.tables.counts import row_sums
from chimap.tables.table import Table
from chimap.text import WordCounter
from chimap.text.answers import joined_boxes
from chimap.text.languages import ANY_LANGUAGE, UNKNOWN
from chimap.translation import mark
from chimap.variables.question import Kind

FEWEST_ANSWERS, _FEWEST_WORDS = 30, 3
_READING = mark("Words lie together when the people who used them answered the other questions alike.")
_WITH_ARROWS = mark(
    "Words lie together when the people who used them answered the other questions alike. An arrow points towards the "
    "words of those who gave high scores."
)
_ONE_LANGUAGE = "CA-GALT", mark("Maps the words of an open question by the closed answers of those who used them.")
_SEVERAL_LANGUAGES = (
    "MFA-GALT",
    mark(
        "Maps the words of several languages together, untranslated, by the closed answers of those who used them. "
        "The languages are balanced, and each is also tested alone."
    ),
)


@dataclass(frozen=True, eq=False)
class WordCounts:
    """What each language's counter has summed. Those of two batches add up."""

    by_language: dict[str, Any]

    def __add__(self, other: "WordCounts") -> "WordCounts":
        return WordCounts({name: counts + other.by_language[name] for name, counts in self.by_language.items()})


class OpenQuestion(Scored):
    """CAGalt for one language, and MFAGalt for several. A large file's words take a pass of their own."""

    accepts = (Kind.TEXT,)
    fewest_columns = 1
    needs_first_pass = True
    kind = MapKind.TEXT

    def __init__(self, recipe: Recipe, study: Study, survey: Survey) -> None:
        if not recipe.text:
            raise ChimapError("galt needs an open question. Name it as text.")
        self.question = survey[recipe.text]
        super().__init__(recipe, study, survey)

    def learn(self, survey: Survey) -> None:
        super().learn(survey)
        self.guessed = guess_languages(survey, self.question)
        for name, language in zip(survey.sample_names, self.guessed, strict=True):
            if language != UNKNOWN:
                where = f" of {name}" if len(survey.sample_names) > 1 else ""
                self.notes.append(told(f"The language{where} was not stated; from the text, it is {language!r}."))
        base = self.base(survey)
        self.answered(base)
        sizes = Counter(base.of(self._languages(survey)))
        if not sizes:
            raise ChimapError(f"Nobody answered both {self.question.label!r} and its context. Choose other context.")
        names = interviewers_names(survey)
        self.counters = {language: word_counter(self.study, language, names) for language in sizes}
        largest = sizes.most_common(1)[0][0]
        fewest = max(FEWEST_ANSWERS, 2 * len(self.known.columns))
        for language in [name for name, size in sizes.items() if size < fewest and name != largest]:
            self._set_aside(language, f"{sizes[language]:,} answer(s) are too few")
        self.learn_counts(self.count(survey))
        for language, counter in list(self.counters.items()):
            if len(counter.vocabulary_) < _FEWEST_WORDS and language != largest:
                self._set_aside(language, f"only {len(counter.vocabulary_)} word(s) are frequent enough")
        is_multilingual = len(self.counters) > 1
        self.imputed = Treatment.IMPUTED_BY_LANGUAGE if is_multilingual else Treatment.IMPUTED
        reading = _WITH_ARROWS if self.numeric else _READING
        self.guide = Guide(*(_SEVERAL_LANGUAGES if is_multilingual else _ONE_LANGUAGE), reading)
        words, languages = self._words(base), self._languages(survey)
        self.known = base.of(self.known)
        self.known_in = {language: self.known[languages[self.known.index] == language] for language in words}

    def count(self, batch: Survey) -> WordCounts:
        self.answered(base := self.base(batch))
        return WordCounts({name: self.counters[name].count(texts) for name, texts in self._texts(base).items()})

    def learn_counts(self, counts: WordCounts) -> None:
        for language, counter in self.counters.items():
            counter.fit_counts(counts.by_language[language])

    def eligible(self, survey: Survey) -> Base:
        base = super().eligible(survey)
        base.keep(survey.texts(self.question).notna().any(axis=1))
        return base

    def estimator(self, axes: int) -> CAGalt | MFAGalt:
        return (MFAGalt if len(self.counters) > 1 else CAGalt)(axes)

    def prepare(self, base: Base) -> Inputs:
        answers, words = self.answered(base), self._words(base)
        contexts = {
            language: self.completed(answers.loc[table.index], base, self.known_in[language])
            for language, table in words.items()
        }
        if len(words) == 1:
            return base.inputs(*words.values(), *contexts.values())
        inputs = base.inputs(words, contexts)
        weights = {language: inputs.weights[table.index] for language, table in words.items()}
        return replace(inputs, sample_weight=None if inputs.sample_weight is None else weights)

    def suspects(self, inputs: Inputs) -> dict[str, pd.DataFrame]:
        return {"variables": pd.concat(self._by_language(inputs.data[1]).values()).loc[inputs.weights.index]}

    def fit(self, analysis: Analysis, survey: Survey, inputs: Inputs, is_summed: bool) -> Analysis:
        analysis, nearest = super().fit(analysis, survey, inputs, is_summed), None
        if len(self.counters) > 1:
            # How sure a match is takes the respondents themselves, so a large file's are those of its subsample.
            with collect_warnings():
                model = (
                    clone(self.model).fit(*inputs.data, sample_weight=inputs.sample_weight) if is_summed else self.model
                )
            nearest = nearest_words(model, *inputs.data, sample_weight=inputs.sample_weight)
        typed = joined_boxes(survey.texts(self.question).loc[analysis.rows])
        languages, words = self._languages(survey), self._by_language(inputs.data[0])
        return replace(
            analysis,
            text=OpenAnswers(self.question, typed, languages, languages[analysis.rows], self.counters, words, nearest),
        )

    def _by_language(self, given: Any) -> dict[str, Any]:
        return dict(given) if len(self.counters) > 1 else dict.fromkeys(self.counters, given)

    def _texts(self, base: Base) -> dict[str, pd.DataFrame]:
        texts, languages = base.of(base.survey.texts(self.question)), base.of(self._languages(base.survey))
        return {name: texts[languages == name] for name in self.counters}

    def _words(self, base: Base) -> dict[str, Table]:
        """Each language's respondents by words, for those who used any."""
        base.keep(self._languages(base.survey).isin(self.counters))
        tables = {name: self.counters[name].transform(texts) for name, texts in self._texts(base).items()}
        tables = {name: table.take(row_sums(table.values) > 0) for name, table in tables.items()}
        worded = np.zeros(len(base.rows), dtype=bool)
        worded[np.concatenate([table.index for table in tables.values()])] = True
        base.keep(worded, Treatment.WORDLESS)
        return tables

    def _set_aside(self, language: str, why: str) -> None:
        self.notes.append(told(f"The sample {language!r} is set aside: {why} to analyse."))
        del self.counters[language]

    def _languages(self, survey: Survey) -> pd.Series:
        return survey.languages_or(self.guessed)


def word_counter(study: Study, language: str, names: Sequence[str]) -> WordCounter:
    """A language's counter under the study's rules. It drops `names` too."""
    shared, specific = (study.words.get(name, WordRules()) for name in (ANY_LANGUAGE, language))
    return WordCounter(
        None if language in (UNKNOWN, ANY_LANGUAGE) else language,
        specific.min_count or shared.min_count,
        [*shared.stop_words, *specific.stop_words, *names],
        {**shared.corrections, **specific.corrections},
        {**shared.synonyms, **specific.synonyms},
    )


METHOD = OpenQuestion
