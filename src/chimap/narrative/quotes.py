"""Open answers that may be quoted: those that name nobody."""

import re
from collections.abc import Iterable, Mapping
from difflib import SequenceMatcher
from functools import cached_property

import numpy as np
import pandas as pd

from chimap.lexicon import plain
from chimap.lexicon.shortening import tidy
from chimap.lexicon.vocabulary import words
from chimap.survey import Survey
from chimap.survey.open_answers import interviewers_names
from chimap.tables.table import Table
from chimap.text import mask
from chimap.text.dictionary import Dictionary
from chimap.text.names import WORD, Rarity, is_name_like
from chimap.variables import Role

QUOTES, MOST_TRIED = 2, 40
_LONGEST_QUOTE, _TOO_ALIKE = 240, 0.7
_MASK = re.compile(r"\[(?:e-mail|phone|link|name)\]")
_INTRODUCED = re.compile(r"\b((?:Mr|Mrs|Ms|Dr|Sra?|Mme|Herr|Frau)\.? |(?i:my name is|me llamo) )[A-Z]\w+(?: [A-Z]\w+)?")


class Quotes:
    """Chooses among the answers to one open question. `words` has each language's table of respondents by words."""

    def __init__(
        self, answers: pd.Series, languages: pd.Series, survey: Survey, words: Mapping[str, Table] | None = None
    ) -> None:
        self._answers, self._languages, self._survey, self._words = answers, languages, survey, words or {}
        self._screened: dict[int, str] = {}

    def choose(self, rows: Iterable[int]) -> list[str]:
        """The first few of some respondents' answers that are safe and unlike each other."""
        chosen: list[str] = []
        for row in rows:
            if row not in self._screened:
                self._screened[row] = self._screen(row)
            answer = self._screened[row]
            if answer and all(SequenceMatcher(None, answer, said).ratio() < _TOO_ALIKE for said in chosen):
                chosen.append(answer)
            if len(chosen) == QUOTES:
                break
        return chosen

    def using(self, sample: str, word: str) -> list[str]:
        """Answers that use a word, those of a short sentence's length first."""
        table = self._words.get(sample)
        if table is None or word not in table.columns:
            return []
        rows = table.index[table.values[:, [table.columns.get_loc(word)]].nonzero()[0]]
        distance = np.abs(self._lengths[rows].to_numpy() - _LONGEST_QUOTE / 4)
        return self.choose(rows[np.argsort(distance, kind="stable")[: MOST_TRIED // 4]])

    def _screen(self, row: int) -> str:
        """An answer with its contact details and known names masked; or "" if a rare word is a name or is sensitive."""
        if self._lengths[row] > _LONGEST_QUOTE:
            return ""
        private = self._staff | _name_like(str(column[row]) for column in self._personal if pd.notna(column[row]))
        answer = _INTRODUCED.sub(r"\1[name]", mask(tidy(self._answers[row])))
        pieces = [WORD.sub(lambda w: "[name]" if w[0].casefold() in private else w[0], p) for p in _MASK.split(answer)]
        answer = "".join(piece + masked for piece, masked in zip(pieces, [*_MASK.findall(answer), ""], strict=True))
        bare, dictionary = _MASK.sub(" ", answer), self._dictionaries[self._languages[row]]
        for found in WORD.finditer(bare):
            if self._rarity.is_rare(word := found[0]) and (
                is_name_like(found)
                or not dictionary.is_common_word(word.lower())
                or words("wording.sensitive").fullmatch(plain(word))
            ):
                return ""
        return answer

    @cached_property
    def _lengths(self) -> pd.Series:
        return self._answers.str.len()

    @cached_property
    def _rarity(self) -> Rarity:
        return Rarity(self._answers)

    @cached_property
    def _dictionaries(self) -> dict[str, Dictionary]:
        return {sample: Dictionary(sample) for sample in self._languages.unique()}

    @cached_property
    def _personal(self) -> list[pd.Series]:
        private = (question for question in self._survey.questions if question.role in (Role.IDENTIFIER, Role.PERSONAL))
        return [column for question in private for _, column in self._survey.texts(question).items()]

    @cached_property
    def _staff(self) -> set[str]:
        return {name.casefold() for name in interviewers_names(self._survey)}


def _name_like(cells: Iterable[str]) -> set[str]:
    """The words of private cells that could be a name: those with a capital or a digit, or alone in their cell."""
    found = ((cell, word) for cell in cells for word in WORD.findall(cell) if len(word) > 2)
    return {word.casefold() for cell, word in found if not word.islower() or word == cell}
