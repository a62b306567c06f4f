"""What the plan knows of each question."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Booleans, Floats, Integers
from chimap.analysis.kinds.imposed_margin import MOST_BOXES
from chimap.analysis.variables import find_variables, translated_in
from chimap.lexicon.shortening import Wording
from chimap.survey import Question, Survey
from chimap.variables import Key, Kind, Role, Status

_FEWEST_ANSWERS, _ENOUGH_ANSWERS, _ROWS_COMPARED = 30, 100, 5_000
_COMMON, _MOST_CATEGORIES = 0.03, 15
_MOST, _AT_ONE_STEP, _NEARLY_ALL = 0.85, 0.9, 0.95
_MOST_AT_ONE_NUMBER, _FEWEST_WITH_A_VIEW, _FEWEST_TICKING = 0.7, 0.6, 0.05
_HIGHEST_CAP, _AT_THE_CAP, _FEWEST_IN_A_LIST = 5, 0.3, 3
_FEWEST_WORDS, _FEWEST_WORDS_AN_ANSWER = 300, 3
# Text piped from an earlier answer, as LimeSurvey and Qualtrics leave it in an export.
_PIPED = re.compile(r"\{[^{}\s]+\}|\[QID\d+[^\]]*\]")
_STANDING_INSERT = 8
"""What is piped into so many questions is the survey's setting, such as the respondent's city."""
_SPACES_IN_A_LONG_NAME, _MOST_ALIKE = 2, 0.3


@dataclass(frozen=True, eq=False)
class Profile:
    """One question, with who answered it and how."""

    question: Question
    whole: Survey
    survey: Survey
    """The respondents whose answers can be read: those of the first file, if the others' are translated."""
    is_piped: bool

    @property
    def name(self) -> str:
        return self.question.name

    @property
    def kind(self) -> Kind:
        return self.question.kind

    @property
    def width(self) -> int:
        """How many items, boxes or things ranked it has."""
        return len(self.question.keys)

    @property
    def wording(self) -> Wording:
        return Wording(self.question.wording, self.name)

    @property
    def steps(self) -> int:
        return len(self.question.valid_options)

    @property
    def offered(self) -> frozenset[str]:
        """Its real answers, in no order: a file without labels has them by frequency."""
        return frozenset(self.question.valid_options)

    @property
    def is_demographic(self) -> bool:
        return self.question.role is Role.DEMOGRAPHIC

    @property
    def first_file(self) -> bool:
        return self.survey is not self.whole

    @cached_property
    def answered(self) -> Booleans:
        """Who gave a real answer, in the whole survey."""
        return self.whole.variable(self.question).answered

    @cached_property
    def size(self) -> int:
        return int(self.answered.sum())

    @cached_property
    def shares(self) -> Floats:
        """The share of each answer on the subject, among those who gave one."""
        silent = find_variables(self.survey, [self.name])[0].off_topic
        parts = self.survey.variable(self.question).breakdowns.values()
        given = [part.codes == n for part in parts for n, key in enumerate(part.keys) if key.option not in silent]
        return np.sum(given, axis=1) / max(np.any(given, axis=0).sum(), 1) if given else np.zeros(1)

    @property
    def common(self) -> int:
        """How many answers are frequent enough to map."""
        return int((self.shares >= _COMMON).sum())

    @cached_property
    def _texts(self) -> "pd.Series[str]":
        return pd.Series(self.whole.texts(self.question).to_numpy().ravel(), dtype="str").dropna()

    @cached_property
    def parts(self) -> list["Part"]:
        """Each item of a grid, or else the question as a whole."""
        variable = self.whole.variable(self.question)
        rows = slice(None, None, -(-self.whole.respondents // _ROWS_COMPARED))
        if not self.question.is_battery:
            replied = variable.asked if self.kind is Kind.MULTIPLE else variable.status <= Status.NON_ANSWER
            codes = [part.codes[rows] for part in variable.breakdowns.values()]
            return [Part(self, Key(self.name), replied[rows], codes[0] if len(codes) == 1 else None)]
        if self.kind is Kind.SCALE:
            return [Part(self, key, part.base[rows], part.codes[rows]) for key, part in variable.breakdowns.items()]
        return [Part(self, key, np.isfinite(scores[rows]), None) for key, scores in variable.scores.items()]

    @cached_property
    def words(self) -> float:
        """About how many words were written."""
        return _count_words(self._texts)

    @cached_property
    def distinct_words(self) -> float:
        """The same, if each answer counts once: a few stock phrases are a closed question."""
        return _count_words(self._texts.drop_duplicates())

    @cached_property
    def _ticks(self) -> Booleans:
        """The boxes on the subject, for those asked."""
        ticks: Booleans = find_variables(self.whole, [self.name])[0].ticks(self.whole).to_numpy()
        return ticks[self.whole.variable(self.question).asked]

    @cached_property
    def ticked(self) -> Floats:
        """The share who ticked each box."""
        shares: Floats = self._ticks.mean(axis=0)
        return shares

    @property
    def is_capped(self) -> bool:
        """Whether respondents were told how many boxes to tick, at most: many stop at that number."""
        people = np.bincount(self._ticks.sum(axis=1))[1:]
        return bool(len(people) <= _HIGHEST_CAP < self.common and people[-1] >= _AT_THE_CAP * people.sum())

    @cached_property
    def proper_names(self) -> set[str]:
        """The surnames and the like among its answers, if most have one."""
        options = self.question.valid_options if self.kind is Kind.SINGLE else ()
        found = [{word for word in re.findall(r"\w+", option)[1:] if word.istitle()} for option in options]
        return set().union(*found) if 2 * sum(map(bool, found)) > len(found) else set()

    @property
    def is_lopsided(self) -> bool:
        """Whether few differ from the rest."""
        return bool(self.shares.max() > _MOST)

    def covers(self, rows: Booleans) -> float:
        """The share of some respondents who answered."""
        return float(self.answered[rows].mean()) if rows.any() else 0.0

    @cached_property
    def unfit(self) -> str:
        """Why the question cannot shape a map, or ""."""
        question = self.question
        if question.role is Role.PARADATA:
            return "It records how the interview went."
        if question.role is Role.COPIED:
            return "It was answered once for a whole group."
        if question.role is Role.RECODE:
            return "It is computed from other questions."
        if question.name in self.whole.bilingual:
            return "Its answers are in two languages. Merge them in the codebook."
        everyone = self.whole.respondents
        if self.size < max(min(_FEWEST_ANSWERS, max(everyone / 2, 5)), min(everyone / 10, _ENOUGH_ANSWERS)):
            return "Too few answered."
        if self.is_piped:
            return "The wording repeats an earlier answer, so it differs between respondents."
        if self.kind is Kind.TEXT:
            is_enough = self.words >= max(_FEWEST_WORDS, _FEWEST_WORDS_AN_ANSWER * self.size)
            if is_enough and self.holds_names():
                return "The answers are names, not people's own words."
            return "" if is_enough else "The answers hold too few words to map."
        if question.kind in (Kind.NUMBER, Kind.RANKING, Kind.GRID) or question.is_battery:
            return ""
        if self._is_translated():
            return "Each language has its own answers. Give the mapping of their translations."
        if self.kind is Kind.MULTIPLE and self._is_several_lists():
            return "Different people were shown different boxes. If they are translations, give the mapping."
        if self.kind is Kind.MULTIPLE:
            return "" if self.common > 1 else "Nearly everyone gave the same answer."
        if sum(bool(re.fullmatch(r"\d\d?(?: \d\d?)+", option)) for option in question.options) > 1:
            return "Its answers are lists of codes. Read it as a multiple-response question."
        if self.shares.max() > _NEARLY_ALL:
            return "Nearly everyone gave the same answer."
        if self.common > _MOST_CATEGORIES or self.shares[self.shares >= _COMMON].sum() < 0.6:
            return "There are too many different answers."
        return ""

    def holds_names(self) -> bool:
        """Places and the like: most words have a capital, or long answers in capitals come again and again."""
        texts = self._texts.iloc[:_ROWS_COMPARED]
        are_long = texts.str.count(" ") >= _SPACES_IN_A_LONG_NAME
        if (texts.duplicated() & are_long & texts.str.isupper()).mean() > _MOST_ALIKE:
            return True
        words = [
            word for text in texts if not text.isupper() for word in re.findall(r"[^\W\d]{4,}|\b[A-Z]{2}\b", text)[1:]
        ]
        return sum(word[0].isupper() for word in words) > _MOST * len(words) > 0

    def _is_several_lists(self) -> bool:
        """Whether its common boxes form sets across which nobody ticked, as one list in two languages does."""
        ticks = self._ticks[:_ROWS_COMPARED, self.ticked >= _FEWEST_TICKING].astype(np.float32)
        linked = ticks.T @ ticks > 0
        for _ in range(len(linked).bit_length()):
            linked = linked @ linked
        return len({row.tobytes() for row in linked if row.sum() >= _FEWEST_IN_A_LIST}) > 1

    def _is_translated(self) -> bool:
        if len(self.survey.languages.cat.categories) < 2:
            return False
        if self.kind is not Kind.MULTIPLE:
            (part,) = self.survey.variable(self.question).breakdowns.values()
            return translated_in(pd.Series(part.codes).where(part.codes >= 0), self.survey.languages)
        ticks = self.survey.answers(self.question).eq("yes")
        return translated_in(ticks.idxmax(axis=1).where(ticks.any(axis=1)), self.survey.languages)


@dataclass(frozen=True, eq=False)
class Part:
    """What can be taken into an analysis or left out, with who replied to it among some rows, and their answers."""

    profile: Profile
    key: Key
    replied: Booleans
    codes: Integers | None

    @property
    def keys(self) -> tuple[Key, ...]:
        """Its own, or those of its boxes."""
        return (self.key,) if self.key.item else self.profile.question.keys

    @property
    def points(self) -> int:
        """How many things it puts on a map."""
        return min(self.profile.common, MOST_BOXES) if self.profile.kind is Kind.MULTIPLE else len(self.keys)

    @property
    def is_unanimous(self) -> bool:
        """Whether nearly all gave one answer, as they do to an attention check."""
        counts = np.bincount(self.codes[self.codes >= 0], minlength=1) if self.codes is not None else np.zeros(1)
        return bool(counts.max() > _AT_ONE_STEP * counts.sum())

    @cached_property
    def telling(self) -> int:
        """How many of them tell people apart: most had a view, and not nearly all the same one."""
        profile = self.profile
        if profile.kind is Kind.MULTIPLE:
            is_telling = (profile.ticked >= _FEWEST_TICKING) & (profile.ticked <= 1 - _FEWEST_TICKING)
            return min(int(is_telling.sum()), MOST_BOXES)
        if profile.kind not in (Kind.SCALE, Kind.NUMBER):
            return self.points if profile.kind is Kind.RANKING else int(not profile.is_lopsided)
        scores = profile.whole.variable(profile.question).scores[self.key]
        counts = np.unique(scores[np.isfinite(scores)], return_counts=True)[1]
        most = _MOST if profile.kind is Kind.SCALE else _MOST_AT_ONE_NUMBER
        has_views = counts.sum() >= _FEWEST_WITH_A_VIEW * self.replied.mean() * len(scores)
        return int(has_views and counts.max(initial=0) < most * counts.sum())


def _count_words(texts: "pd.Series[str]") -> float:
    """Also in scripts without spaces."""
    return float(np.maximum(texts.str.count(r"\S+"), texts.str.count("[\u0e00-\u0e7f\u3040-\u9fff]") / 2).sum())


def profiles(survey: Survey) -> list[Profile]:
    """Every question that respondents were asked, but the boxes to specify "other"."""
    first = survey.take(survey.samples.cat.codes == 0) if len(survey.sample_names) > 1 else survey
    piped = {q: set(_PIPED.findall(" ".join((q.wording, *q.items)))) for q in survey.select()}
    uses = Counter(insert for inserts in piped.values() for insert in inserts)
    return [
        Profile(
            question,
            survey,
            first if survey.unmatched(question) else survey,
            any(uses[insert] < _STANDING_INSERT for insert in inserts),
        )
        for question, inserts in piped.items()
        if question.role is not Role.OTHER_SPECIFY
    ]
