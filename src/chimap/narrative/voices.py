"""What each group says in its own words."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np
import pandas as pd

from chimap.errors import ChimapError
from chimap.interpret.words import characteristic_words, typical_answers, words_by_group
from chimap.lexicon.shortening import clip
from chimap.narrative.comparisons import LEVEL, SMALL_BASE
from chimap.narrative.evidence import Evidence
from chimap.survey import Survey
from chimap.text.languages import language_name

_MOST_VARIABLES, _MOST_VOICES, _MOST_WORDS, _QUOTES, _LONGEST_QUOTE = 4, 6, 6, 2, 220
_PRIVATE = ("identifier", "personal", "fieldwork")
_INTRODUCED = re.compile(r"\b((?:Mr|Mrs|Ms|Dr|Sra?|Mme|Herr|Frau)\.? |(?i:my name is|me llamo) )[A-Z]\w+(?: [A-Z]\w+)?")
_CAPITALISED = re.compile(r"(?<=[\w,] )[A-ZÀ-Ý][a-zà-ÿ]{2,}")


@dataclass(frozen=True)
class Voice:
    """A group, the words that it uses more than the others do, and answers that say them."""

    question: str
    group: str
    language: str
    words: list[str]
    quotes: list[str]


def voices(evidence: Evidence, variables: list[str], survey: Survey | None) -> list[Voice]:
    """The groups of the first few variables that have typical words, in the samples that beat chance."""
    text = evidence.analysis.text
    if text is None or evidence.is_chance:
        return []
    weights, found = pd.Series(evidence.weights, text.answers.index), []
    for variable in variables[:_MOST_VARIABLES]:
        groups = [group for group in evidence.groups if group.variable == variable]
        codes = pd.Series(np.select([group.has for group in groups], range(len(groups)), np.nan), weights.index)
        for sample, table in text.words.items():
            members, own = codes.reindex(table.index), weights.reindex(table.index, fill_value=0)
            if groups[0].kind == "tick":
                members = members.fillna(-1)
            if str(sample) in evidence.noisy_samples:
                continue
            try:
                tests = characteristic_words(words_by_group(table, members, sample_weight=own))
                answers = text.answers.reindex(table.index)
                quoted = typical_answers(answers, table, members, sample_weight=own, n_answers=4 * _QUOTES)
            except ChimapError:  # this sample has only one of the groups
                continue
            for code, typical in tests[(tests["q_value"] <= LEVEL) & (tests["v_test"] > 0)].groupby(level="group"):
                if code >= 0 and (members == code).sum() >= SMALL_BASE:
                    words = [str(word) for _, word in typical.index[:_MOST_WORDS]]
                    quotes = _choose(quoted["answer"][quoted["group"] == code], set(table.columns), survey)
                    language = language_name(sample) if len(text.words) > 1 else ""
                    # A score's other half is only the mirror of its first.
                    mirror = groups[0].kind == "high" and code != tests["v_test"].idxmax()[0]
                    rank = (variable != evidence.by, mirror, variables.index(variable), -typical["v_test"].max())
                    found.append((rank, Voice(*groups[int(code)].as_group, language, words, quotes)))
    chosen = sorted(range(len(found)), key=lambda place: found[place][0])[:_MOST_VOICES]
    return [found[place][1] for place in sorted(chosen)]


def _choose(answers: pd.Series, vocabulary: set[str], survey: Survey | None) -> list[str]:
    """Prefer short answers, and those with no capitalised word that few others used, which may be a name."""
    known = {word.casefold() for word in vocabulary}

    def drawbacks(item: tuple[int, str]) -> tuple[bool, bool]:
        return any(word.casefold() not in known for word in _CAPITALISED.findall(item[1])), len(
            item[1]
        ) > _LONGEST_QUOTE

    chosen: list[tuple[int, str]] = []
    for row, answer in sorted(answers.items(), key=drawbacks):
        if len(chosen) < _QUOTES and all(SequenceMatcher(None, answer, said).ratio() < 0.7 for _, said in chosen):
            chosen.append((row, answer[: 4 * _LONGEST_QUOTE]))
    return [clip(_without_names(answer, row, survey), _LONGEST_QUOTE) for row, answer in chosen]


def _without_names(answer: str, row: int, survey: Survey | None) -> str:
    """Hide a name that follows a title, and whatever the file's private columns say of this respondent."""
    answer = _INTRODUCED.sub(r"\1[name]", answer)
    if survey is None:
        return answer
    alone = survey.take([row])
    cells = [cell for q in alone.questions if q.role in _PRIVATE for cell in alone.texts(q).iloc[0].dropna()]
    parts = {part for cell in cells for part in re.findall(r"\w{3,}", cell) if part != part.lower() or cell == part}
    hidden = "|".join(map(re.escape, sorted(parts)))
    return re.sub(rf"\b(?:{hidden})\b", "[name]", answer, flags=re.IGNORECASE) if hidden else answer
