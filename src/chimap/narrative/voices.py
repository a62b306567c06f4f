"""What each group says in its own words."""

import re
from difflib import SequenceMatcher

import numpy as np
import pandas as pd

from chimap.errors import ChimapError
from chimap.interpret.words import characteristic_words, typical_answers, words_by_group
from chimap.lexicon.shortening import clip
from chimap.narrative.document import Voice
from chimap.narrative.evidence import Evidence
from chimap.narrative.traits import Form
from chimap.survey import Survey
from chimap.tabulation import LEVEL, SMALL_BASE
from chimap.text.languages import language_name
from chimap.variables import Key, Role

_MOST_QUESTIONS, _MOST_VOICES, _MOST_WORDS, _QUOTES, _LONGEST_QUOTE = 4, 6, 6, 2, 220
VOICES_NOTE = (
    "The words that each group uses clearly more than the others, and answers typical of it, as typed. Contact "
    "details are masked."
)
_PRIVATE = (Role.IDENTIFIER, Role.PERSONAL, Role.FIELDWORK)
_INTRODUCED = re.compile(r"\b((?:Mr|Mrs|Ms|Dr|Sra?|Mme|Herr|Frau)\.? |(?i:my name is|me llamo) )[A-Z]\w+(?: [A-Z]\w+)?")
_CAPITALISED = re.compile(r"(?<=[\w,] )[A-ZÀ-Ý][a-zà-ÿ]{2,}")


def voices(evidence: Evidence, parts: list[Key]) -> list[Voice]:
    """The groups of the first few questions that have typical words, in the samples that beat chance."""
    text, source = evidence.analysis.text, evidence.source
    if text is None or source is None or evidence.is_chance:
        return []
    found = []
    for place, part in enumerate(parts[:_MOST_QUESTIONS]):
        groups = [group for group in evidence.groups if group.part == part]
        # Those who are in none of the groups, but could be, are the others.
        codes = pd.Series(np.select([*(g.has for g in groups), groups[0].base], [*range(len(groups)), -1], np.nan))
        for sample, table in text.words.items():
            members, weights = codes[table.index], source.survey.weights[table.index]
            if str(sample) in evidence.noisy_samples:
                continue
            try:
                tests = characteristic_words(words_by_group(table, members, sample_weight=weights))
                answers = text.answers.reindex(table.index)
                quoted = typical_answers(answers, table, members, sample_weight=weights, n_answers=4 * _QUOTES)
            except ChimapError:  # this sample has only one of the groups
                continue
            tests = tests[(tests["q_value"] <= LEVEL) & (tests["v_test"] > 0)].reset_index()
            for code, group in enumerate(groups):
                typical = tests[tests["group"] == code]
                if len(typical) and (members == code).sum() >= SMALL_BASE:
                    words = [str(word) for word in typical["word"][:_MOST_WORDS]]
                    quotes = _choose(quoted["answer"][quoted["group"] == code], set(table.columns), source.survey)
                    language = language_name(sample) if len(text.words) > 1 else ""
                    # A score's other end is only the mirror of its first.
                    mirror = group.form is not Form.ANSWER and typical["v_test"].max() < tests["v_test"].max()
                    rank = (part not in evidence.analysis.by, mirror, place, -typical["v_test"].max())
                    found.append((rank, Voice(group.as_group, language, words, quotes)))
    chosen = sorted(range(len(found)), key=lambda place: found[place][0])[:_MOST_VOICES]
    return [found[place][1] for place in sorted(chosen)]


def _choose(answers: pd.Series, vocabulary: set[str], survey: Survey) -> list[str]:
    """Prefer short answers, and those with no capitalised word that few others used, which may be a name."""
    known = {word.casefold() for word in vocabulary}

    def drawbacks(item: tuple[int, str]) -> tuple[bool, bool]:
        return any(word.casefold() not in known for word in _CAPITALISED.findall(item[1])), len(
            item[1]
        ) > _LONGEST_QUOTE

    chosen: list[tuple[int, str]] = []
    for row, answer in sorted(zip(answers.index, answers, strict=True), key=drawbacks):
        if len(chosen) < _QUOTES and all(SequenceMatcher(None, answer, said).ratio() < 0.7 for _, said in chosen):
            chosen.append((row, answer[: 4 * _LONGEST_QUOTE]))
    return [clip(_without_names(answer, row, survey), _LONGEST_QUOTE) for row, answer in chosen]


def _without_names(answer: str, row: int, survey: Survey) -> str:
    """Hide a name that follows a title, and whatever the file's private columns say of this respondent."""
    answer = _INTRODUCED.sub(r"\1[name]", answer)
    alone = survey.take([row])
    cells = [cell for q in alone.questions if q.role in _PRIVATE for cell in alone.texts(q).iloc[0].dropna()]
    parts = {part for cell in cells for part in re.findall(r"\w{3,}", cell) if part != part.lower() or cell == part}
    hidden = "|".join(map(re.escape, sorted(parts)))
    return re.sub(rf"\b(?:{hidden})\b", "[name]", answer, flags=re.IGNORECASE) if hidden else answer
