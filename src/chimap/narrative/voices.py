"""What each group says in its own words."""

import numpy as np
import pandas as pd

from chimap.errors import ChimapError
from chimap.interpret.words import characteristic_words, typical_respondents, words_by_group
from chimap.narrative.document import Voice
from chimap.narrative.evidence import Evidence
from chimap.narrative.quotes import MOST_TRIED, Quotes
from chimap.narrative.traits import Form
from chimap.tabulation import LEVEL, SMALL_BASE
from chimap.text.languages import language_name
from chimap.translation import mark
from chimap.variables import Key

_MOST_QUESTIONS, _MOST_VOICES, _MOST_WORDS = 4, 6, 6
VOICES_NOTE = mark(
    "The words that each group uses clearly more than the others, and answers typical of it, as typed. Contact "
    "details are masked, and no answer with a rare word that could be a name is quoted."
)


def voices(evidence: Evidence, parts: list[Key], quotes: Quotes) -> list[Voice]:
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
                quoted = typical_respondents(table, members, weights, MOST_TRIED)
            except ChimapError:  # this sample has only one of the groups
                continue
            tests = tests[(tests["q_value"] <= LEVEL) & (tests["v_test"] > 0)].reset_index()
            for code, group in enumerate(groups):
                typical = tests[tests["group"] == code]
                # An end of a score whose words are far fainter than the other's only mirrors it.
                is_mirror = group.form in (Form.HIGH, Form.LOW) and typical["v_test"].max() < tests["v_test"].max() / 2
                if len(typical) and (members == code).sum() >= SMALL_BASE and not is_mirror:
                    words = [str(word) for word in typical["word"][:_MOST_WORDS]]
                    said = quotes.choose(quoted.index[quoted == code])
                    language = language_name(sample) if len(text.words) > 1 else ""
                    rank = (part not in evidence.analysis.by, place, -typical["v_test"].max())
                    found.append((rank, Voice(group.as_group, language, words, said)))
    chosen = sorted(range(len(found)), key=lambda place: found[place][0])[:_MOST_VOICES]
    return [found[place][1] for place in sorted(chosen)]
