"""An open question against its context, in one sample for each language."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from chimap.analysis.kinds.base import Base, Inputs
from chimap.analysis.kinds.scores import Mixed
from chimap.analysis.model import MapKind, OpenAnswers
from chimap.analysis.study.model import ANY_LANGUAGE, WordRules
from chimap.errors import ChimapError
from chimap.methods.ca_galt import CAGalt
from chimap.methods.mfa_galt import MFAGalt
from chimap.survey import Survey
from chimap.survey.detect.roles import holds_interviewers
from chimap.tables.counts import row_sums
from chimap.text import WordCounter, guess_language
from chimap.variables.question import Kind

UNKNOWN = "unknown"
FEWEST_ANSWERS, _FEWEST_WORDS = 30, 3


@dataclass(frozen=True, eq=False)
class WordCounts:
    """What each language's counter has summed. Those of two batches add up."""

    by_language: dict[str, Any]

    def __add__(self, other: "WordCounts") -> "WordCounts":
        return WordCounts({name: counts + other.by_language[name] for name, counts in self.by_language.items()})


class OpenQuestion(Mixed):
    """CAGalt for one language, and MFAGalt for several. A large file's words take a pass of their own."""

    fewest_columns = 1

    def learn(self, survey: Survey) -> None:
        if not self.recipe.text:
            raise ChimapError("galt needs an open question. Name it as text.")
        self.question = survey[self.recipe.text]
        super().learn(survey)
        self.kind = MapKind.TEXT
        self.guessed = self._guess_languages(survey)
        base = self.base(survey)
        self.variables(base)
        sizes = Counter(base.of(self._languages(survey)))
        if not sizes:
            raise ChimapError(f"Nobody answered both {self.question.label!r} and its context. Choose other context.")
        names = _interviewers_names(survey)
        self.counters = {language: self._counter(language, names) for language in sizes}
        largest = sizes.most_common(1)[0][0]
        fewest = max(FEWEST_ANSWERS, 2 * len(self.known.columns))
        for language in [name for name, size in sizes.items() if size < fewest and name != largest]:
            self._set_aside(language, f"{sizes[language]:,} answer(s) are too few")
        self.learn_words(self.count_words(survey))
        for language, counter in list(self.counters.items()):
            if len(counter.vocabulary_) < _FEWEST_WORDS and language != largest:
                self._set_aside(language, f"only {len(counter.vocabulary_)} word(s) are frequent enough")
        if len(self.counters) > 1:
            self.imputed = "imputed by language"
        words, languages = self._words(base), self._languages(survey)
        self.known = base.of(self.known)
        self.known_in = {language: self.known[languages[self.known.index] == language] for language in words}

    def count_words(self, survey: Survey) -> WordCounts:
        """The first pass over a batch."""
        base = self.base(survey)
        self.variables(base)
        texts, languages = base.of(survey.texts(self.question)), base.of(self._languages(survey))
        return WordCounts({name: own.count(texts[languages == name]) for name, own in self.counters.items()})

    def learn_words(self, counts: WordCounts) -> None:
        for language, counter in self.counters.items():
            counter.fit_counts(counts.by_language[language])

    def base(self, survey: Survey) -> Base:
        base = super().base(survey)
        base.keep(survey.texts(self.question).notna().any(axis=1))
        return base

    def model(self) -> Any:
        return (MFAGalt if len(self.counters) > 1 else CAGalt)(self.axes)

    def prepare(self, base: Base) -> Inputs:
        answers = self.variables(base)
        words = self._words(base)
        contexts = {
            language: self.completed(answers.loc[own.index], base, self.known_in[language])
            for language, own in words.items()
        }
        inputs = base.inputs((words, contexts), answers, words=words, contexts=contexts)
        if len(words) == 1:
            return replace(inputs, data=(*words.values(), *contexts.values()))
        weights = {language: inputs.weights[own.index] for language, own in words.items()}
        return replace(inputs, sample_weight=None if inputs.sample_weight is None else weights)

    def open_answers(self, survey: Survey, inputs: Inputs) -> OpenAnswers:
        """The text behind the analysis of these inputs."""
        rows = inputs.answers.index
        boxes = survey.texts(self.question).loc[rows]
        typed = boxes.iloc[:, 0]
        for _, box in boxes.iloc[:, 1:].items():
            typed = (typed + " / " + box).fillna(typed).fillna(box)
        context = pd.concat(inputs.more["contexts"].values()).loc[rows]
        languages = self._languages(survey)
        return OpenAnswers(
            self.question, typed, languages, languages[rows], self.counters, inputs.more["words"], context
        )

    def _words(self, base: Base) -> dict[str, Any]:
        """Each language's respondents by words, for those who used any."""
        languages = self._languages(base.survey)
        base.keep(languages.isin(self.counters))
        texts, languages = base.of(base.survey.texts(self.question)), base.of(languages)
        tables = {name: own.transform(texts[languages == name]) for name, own in self.counters.items()}
        tables = {name: table.take(row_sums(table.values) > 0) for name, table in tables.items()}
        worded = np.zeros(len(base.rows), dtype=bool)
        worded[np.concatenate([table.index for table in tables.values()])] = True
        base.keep(worded, "wordless")
        return tables

    def _set_aside(self, language: str, why: str) -> None:
        self.notes.append(f"The sample {language!r} is set aside: {why} to analyse.")
        del self.counters[language]

    def _guess_languages(self, survey: Survey) -> list[str]:
        """For each file, the language of the answers of which nothing states it."""
        guessed, files = [], survey.samples.cat.codes
        for place, name in enumerate(survey.sample_names):
            unstated = survey.languages.isna() & (files == place)
            answers = survey.texts(self.question)[unstated].stack().dropna()
            # Terse answers have few function words, so the other open questions and the wording may tell more.
            others = (survey.texts(other)[unstated].stack().dropna() for other in survey.select(Kind.TEXT))
            wordings = [question.wording for question in survey.questions] if place == 0 else []
            found = guess_language(answers) or next(filter(None, map(guess_language, others)), None)
            guessed.append(found or guess_language(wordings) or UNKNOWN)
            if len(answers) and guessed[-1] != UNKNOWN:
                where = f" of {name}" if len(survey.sample_names) > 1 else ""
                self.notes.append(f"The language{where} was not stated; from the text, it is {guessed[-1]!r}.")
        return guessed

    def _languages(self, survey: Survey) -> pd.Series:
        guessed = pd.array(self.guessed, dtype="str").take(survey.samples.cat.codes.to_numpy())
        return survey.languages.astype("str").fillna(pd.Series(guessed)).rename("language")

    def _counter(self, language: str, names: list[str]) -> WordCounter:
        shared, own = (self.study.words.get(name, WordRules()) for name in (ANY_LANGUAGE, language))
        return WordCounter(
            None if language == UNKNOWN else language,
            own.min_count or shared.min_count,
            [*shared.stop_words, *own.stop_words, *names],
            {**shared.corrections, **own.corrections},
            {**shared.synonyms, **own.synonyms},
        )


def _interviewers_names(survey: Survey) -> list[str]:
    """Respondents often name their interviewer, who would then be a word on the map."""
    columns = (survey.texts(question).iloc[:, 0] for question in survey.questions if holds_interviewers(question))
    cells = {cell for column in columns for cell in column.dropna().unique()}
    return sorted({part for cell in cells for part in re.findall(r"[^\W\d_]{3,}", cell)})
