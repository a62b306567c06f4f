"""What the themes of an open question are made of, and what they show."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Booleans
from chimap.analysis.study.model import Study
from chimap.analysis.themes import terms_of
from chimap.analysis.wording import percent, quote, series
from chimap.lexicon import is_nothing
from chimap.lexicon.shortening import clip
from chimap.narrative.contrasts import figures_of_bars
from chimap.narrative.document import Bar, Finding, Label, Listing, Point, QuestionResult
from chimap.narrative.quotes import MOST_TRIED, Quotes
from chimap.narrative.tallies import Tally
from chimap.narrative.traits import Traits
from chimap.survey import Survey
from chimap.tabulation import FEWEST_NAMED, SMALL_BASE
from chimap.text.languages import language_name
from chimap.themes.frame import NO_THEME
from chimap.themes.terms import Terms
from chimap.translation import figure, in_english, later, mark, phrase, spoken, tr, trn
from chimap.variables import Key
from chimap.variables.coded import Coded, Themes

_MOST_WORDS, _MOST_LISTED, _TYPICAL_LENGTH, _MOST_READ, _LONGEST_NAME = 8, 3, 50, 20_000, 60
_LEAST_NEW_SHARE, _FEWEST_NEW = 0.015, 10
_LEAST_TRUSTED, _FEWEST_EXAMPLES = 0.7, 10
_INTEREST, _OF_WHAT_IS_ASKED, _COMMON_THEME = 0.2, 1.0, 0.15
_HOW = mark("An open question, coded into themes by its words. An answer may have several.")
_FROM_TERMS = mark("An open question, coded by its commonest terms. Other words for the same thing are not counted.")
_NOTE = mark(
    "The commonest words of each theme, of those that five people or more used. Answers are as typed, with contact "
    "details masked; none with a rare word that could be a name is quoted."
)
_LEARNT = mark(
    "Precision is the share of the answers given a theme that the coders gave it too, and recall the share of theirs "
    "that were found, both on coded answers that were held out."
)


@dataclass(frozen=True, eq=False)
class ThemeReport:
    """The themes of one question, among the respondents whom the report is about."""

    source: Traits
    themes: Themes
    tally: Tally
    among: Booleans
    is_quoted: bool

    @property
    def survey(self) -> Survey:
        return self.source.survey

    @cached_property
    def _bars(self) -> dict[str, Bar]:
        found = self.tally.comparison
        shares = zip(self.tally.lines, found.overall, found.overall_base, strict=True)
        return {line.part.option: Bar(line.label.name, float(share), float(base)) for line, share, base in shares}

    @cached_property
    def _ranked(self) -> list[str]:
        names = (name for name in self.themes.frame.names if name in self._bars and self._bars[name].value > 0)
        return sorted(names, key=lambda name: -self._bars[name].value)

    @property
    def _recipe(self) -> Coded:
        assert isinstance(self.themes.question.recipe, Coded)
        return self.themes.question.recipe

    @property
    def _subject(self) -> str:
        source = self.survey[self._recipe.sources[0].variable]
        return source.title(Key(source.name))

    def result(self, plain: QuestionResult) -> QuestionResult:
        """The question's result, with every theme from the commonest down, and what each is made of."""
        if not plain.bars:
            return plain
        others = [name for name in self.themes.question.non_answers if name in self._bars]
        remark = tr(_HOW) if self._recipe.is_stated else tr(_FROM_TERMS)
        if len({self._bars[name].base for name in self._ranked}) > 1:
            remark += " " + tr("A theme that has words in only some languages is a share of those who wrote in these.")
        elif self.themes.languages[self._rows].nunique() > 1:
            remark += " " + tr("The shares are of all languages together.")
        written = self.themes.languages[self.themes.answers.notna() & self.among].unique()
        if lacking := [language_name(name) for name in written if not self.themes.frame.covers(name)]:
            remark += " " + tr(
                "No theme has words in {names}, so those answers are outside the base.", names=series(lacking)
            )
        return replace(
            plain,
            bars=[self._bars[name] for name in (*self._ranked, *others)],
            remark=remark,
            doubt=" ".join([*filter(None, [plain.doubt]), *in_english(list, self._doubts())]),
            listing=self._listing(),
        )

    def findings(self) -> Iterator[Finding]:
        """The commonest themes, and the common words that the frame has not met."""
        ranked = [theme for theme in self._ranked if not is_nothing(theme)][:_MOST_LISTED]
        name, bars = self.themes.question.name, [self._bars[theme] for theme in ranked]
        if len(bars) < 2 or bars[0].base < SMALL_BASE:
            return
        errors = dict(zip(self._bars, self.tally.comparison.overall_error, strict=True))
        first = ranked[0]
        tied = [
            quote(theme)
            for theme, bar in zip(ranked, bars, strict=True)
            if theme == first or bars[0].value - bar.value <= 2 * np.hypot(errors[first], errors[theme])
        ]
        heading = trn(
            "{names} is the commonest theme", "{names} are the commonest themes", len(tied), names=series(tied)
        )
        listed = series(f"{quote(bar.label)} ({percent(bar.value)})" for bar in bars)
        text = tr("Of those who wrote an answer, most often mentioned are {listed}.", listed=listed)
        if NO_THEME in self._bars:
            text += " " + tr("{share} wrote something that fits no theme.", share=percent(self._bars[NO_THEME].value))
        keys = tuple(Key(name, option=theme) for theme in ranked)
        reach = (bars[0].base / self.source.respondents) ** 0.5
        interest = (
            _OF_WHAT_IS_ASKED if self._recipe.is_stated else _INTEREST * reach * min(bars[0].value / _COMMON_THEME, 1)
        )
        table = figures_of_bars(Label("", tr("Mention it")), bars)
        yield Finding(Point.COUNT, heading, text, tuple(bars), table, keys, interest=interest).under(self._subject)
        if new := self._new_words()[:_MOST_LISTED]:
            heading = tr(
                "New in answers to {subject}: {names}",
                subject=quote(self._subject),
                names=series(quote(bar.label) for bar in new),
            )
            listed = series(f"{quote(bar.label)} ({percent(bar.value)})" for bar in new)
            text = tr(
                "These words were rare or absent when the themes were made, and belong to none: {listed}.",
                listed=listed,
            )
            table = figures_of_bars(Label("", tr("Mention it")), new)
            yield Finding(Point.CHANGE, heading, text, tuple(new), table, (Key(name),), interest=_OF_WHAT_IS_ASKED)

    @cached_property
    def _rows(self) -> pd.Index:
        """Those who wrote; of very many, some drawn at random."""
        answers = self.themes.answers[self.among & self.themes.asked].dropna()
        return answers.sample(min(len(answers), _MOST_READ), random_state=0).index.sort_values()

    def _outside(self, rows: pd.Index) -> Terms:
        """The common terms of some answers that are in no theme."""
        themes = self.themes
        written = themes.answers[rows], themes.languages[rows]
        terms = terms_of(*written, Study(), self.survey, themes.question, FEWEST_NAMED)
        is_known = terms.holding({language: themes.frame.terms(language) for language in terms.spoken})
        return terms.take(np.flatnonzero(~is_known & ~terms.is_empty))

    @cached_property
    def _uncoded(self) -> Terms:
        return self._outside(self._having(NO_THEME))

    def _having(self, name: str) -> pd.Index:
        return self._rows[self.themes.ticks[Key(self.themes.question.name, option=name)][self._rows]]

    def _new_words(self) -> list[Bar]:
        if not (self._recipe.is_stated and (seen := self.themes.frame.seen)):
            return []
        terms, weights, new = self._outside(self._rows), self.survey.design.weights[self._rows], []
        is_seen = terms.holding({name: list(seen.get(name, ())) for name in terms.spoken})
        for place in np.flatnonzero(~is_seen & (terms.users >= _FEWEST_NEW)):
            language = terms.languages[place]
            wrote = (self.themes.languages[self._rows] == language).to_numpy()
            share = float((weights @ terms.used[:, [place]])[0] / weights[wrote].sum())
            label = (
                tr("{name} (in {language})", name=terms.texts[place], language=language_name(language))
                if terms.spoken.keys() - {language}
                else terms.texts[place]
            )
            if language in seen and terms.users[place] >= _LEAST_NEW_SHARE * wrote.sum():
                new.append(Bar(label, share, int(wrote.sum())))
        return new

    def _doubts(self) -> Iterator[str]:
        frame, themes = self.themes.frame, self.themes
        weak = [
            quote(name)
            for name, theme in frame.themes.items()
            if theme.examples is not None
            and (theme.examples < _FEWEST_EXAMPLES or min(theme.precision or 0, theme.recall or 0) < _LEAST_TRUSTED)
        ]
        if weak:
            yield (
                f"These themes have a precision or recall under {percent(_LEAST_TRUSTED)}, or under {_FEWEST_EXAMPLES} "
                f"examples, so code more answers before relying on their shares: {series(weak)}."
            )
        unread = {
            word for language, users in themes.users.items() for word in frame.terms(language) if word not in users
        }
        if unread and self._recipe.is_stated:
            listed = series(map(quote, sorted(unread)))
            yield f"Function words and numbers are never found, so these count for nothing: {listed}."

    def _listing(self) -> Listing:
        themes, frame, rows = self.themes, self.themes.frame, []
        written = [name for name, size in themes.languages[self._rows].value_counts().items() if size >= FEWEST_NAMED]
        heads = {
            name: phrase("Words in {language}", language=later(language_name, name))
            if len(written) > 1
            else phrase("Words")
            for name in map(str, written)
        }
        for name in [*self._ranked, *([NO_THEME] if NO_THEME in self._bars else [])]:
            row: dict[str, object] = {
                phrase("Theme"): clip(spoken(name), _LONGEST_NAME),
                phrase("Share"): self._bars[name].value,
            }
            row |= {head: ", ".join(self.words(name, language)[:_MOST_WORDS]) for language, head in heads.items()}
            row |= {phrase("Typical answers"): "\n".join(map(quote, self._typical(name)))} if self.is_quoted else {}
            if name != NO_THEME and (theme := frame.themes[name]).examples is not None:
                row |= {
                    phrase("Examples"): theme.examples,
                    phrase("Precision"): theme.precision,
                    phrase("Recall"): theme.recall,
                }
            rows.append(row)
        keys = tuple(dict.fromkeys(key for row in rows for key in row))
        table = pd.DataFrame(rows).set_axis(list(map(spoken, keys)), axis=1)
        if is_learnt := tr("Examples") in table:
            table = table.astype({tr("Precision"): float, tr("Recall"): float})
            table[tr("Examples")] = table[tr("Examples")].map(lambda count: figure(count, ",.0f"), na_action="ignore")
        shares = (tr("Share"), tr("Precision"), tr("Recall")) if is_learnt else (tr("Share"),)
        return Listing(
            tr("What each theme holds"), table, " ".join([tr(_NOTE), *[tr(_LEARNT)] * is_learnt]), shares, keys
        )

    def words(self, name: str, language: str) -> list[str]:
        if name == NO_THEME:
            terms = self._uncoded
            counts = {terms.texts[p]: int(terms.users[p]) for p in range(len(terms)) if terms.languages[p] == language}
        else:
            words, counts = self.themes.frame.themes[name].words_in(language), dict(self.themes.users.get(language, {}))
            counts = {word: counts.get(word, 0) for word, weight in words.items() if weight >= 1}
        return sorted((word for word in counts if counts[word] >= FEWEST_NAMED), key=lambda word: -counts[word])

    def _typical(self, name: str) -> list[str]:
        """Answers of a short sentence's length with the theme's commonest words and few other themes."""
        if len(rows := self._having(name)) < FEWEST_NAMED:
            return []
        answers, languages = self.themes.answers[rows], self.themes.languages
        leading = (word for language in languages[rows].unique() for word in self.words(name, language)[:2])
        lacks = ~answers.str.contains("|".join(map(re.escape, leading)), case=False)
        oddness = (answers.str.len() / _TYPICAL_LENGTH - 1).abs() + self._counts[rows] + 2 * lacks
        ranked = oddness.sort_values(kind="stable").index
        said = [
            self._quotes.choose(ranked[languages[ranked] == language][: MOST_TRIED // 2])
            for language in languages[rows].value_counts().index[:2]
        ]
        return [some[0] for some in said] if len(said) > 1 and all(said) else said[0]

    @cached_property
    def _counts(self) -> Booleans:
        return np.sum(list(self.themes.ticks.values()), axis=0)

    @cached_property
    def _quotes(self) -> Quotes:
        return Quotes(self.themes.answers.dropna(), self.themes.languages, self.survey)


def with_themes(
    traits: Traits, among: Booleans, tallies: Sequence[Tally], results: Sequence[QuestionResult]
) -> tuple[list[QuestionResult], list[Finding]]:
    """The results, in which an open question's themes follow it and take the place of its chart; and their findings."""
    by_name, following, findings = (
        {result.name: result for result in results},
        dict[str, list[QuestionResult]](),
        list[Finding](),
    )
    for tally in tallies:
        if isinstance(recipe := tally.question.recipe, Coded) and (source := by_name.get(recipe.sources[0].variable)):
            themes = traits.survey.variable(tally.question)
            assert isinstance(themes, Themes)
            # Unasked, no answer is quoted but those of a question whose map quotes some already.
            report = ThemeReport(traits, themes, tally, among, recipe.is_stated or bool(source.maps))
            following.setdefault(source.name, []).append(result := report.result(by_name.pop(tally.question.name)))
            if result.bars:
                # Terms alone would repeat the map's commonest words.
                findings += report.findings() if recipe.is_stated or not source.maps else ()
                by_name[source.name] = replace(source, bars=(), remark=tr("An open question. Its themes follow."))
    return [each for name, result in by_name.items() for each in (result, *following.get(name, ()))], findings
