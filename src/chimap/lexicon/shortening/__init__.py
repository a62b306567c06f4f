"""All shortening of wording."""

from chimap.lexicon.shortening.abbreviations import LONGEST_NAME, abbreviations
from chimap.lexicon.shortening.cuts import clip, length, one_line, pieces, shorten, tidy
from chimap.lexicon.shortening.grammar import SMALL, Clause
from chimap.lexicon.shortening.names import Subject, shared_stem, short_names
from chimap.lexicon.shortening.questionnaire import LONGEST_LABEL, LONGEST_TITLE, Questionnaire, Wording
from chimap.lexicon.shortening.sentences import asking, brief, unnumbered, without_markup
from chimap.lexicon.shortening.stems import split_questions
from chimap.lexicon.shortening.subjects import shared_opening, shared_phrase, topic_words

__all__ = [
    "LONGEST_LABEL",
    "LONGEST_NAME",
    "LONGEST_TITLE",
    "SMALL",
    "Clause",
    "Questionnaire",
    "Subject",
    "Wording",
    "abbreviations",
    "asking",
    "brief",
    "clip",
    "length",
    "one_line",
    "pieces",
    "shared_opening",
    "shared_phrase",
    "shared_stem",
    "short_names",
    "shorten",
    "split_questions",
    "tidy",
    "topic_words",
    "unnumbered",
    "without_markup",
]
