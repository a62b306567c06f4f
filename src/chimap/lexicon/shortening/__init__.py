"""All shortening of wording."""

from chimap.lexicon.shortening.abbreviations import LONGEST_NAME, abbreviations
from chimap.lexicon.shortening.cuts import ELLIPSIS, clip, length, one_line, pieces, shorten, tidy
from chimap.lexicon.shortening.excerpts import as_stem, excerpt, is_whole, with_cut_marked
from chimap.lexicon.shortening.grammar import SMALL, Clause, Part, part_of, share_of_small
from chimap.lexicon.shortening.names import short_names
from chimap.lexicon.shortening.questionnaire import (
    BLANK,
    LONGEST_LABEL,
    LONGEST_TITLE,
    Questionnaire,
    Wording,
    capitalised,
    cut_labels,
)
from chimap.lexicon.shortening.sentences import asking, brief, unnumbered, without_markup
from chimap.lexicon.shortening.stems import split_questions
from chimap.lexicon.shortening.subjects import shared_opening, shared_phrases, topic_words
from chimap.lexicon.shortening.whole import GAP, LONGEST_WHOLE, Subject, full_names, heading_of, shared_stem

__all__ = [
    "BLANK",
    "ELLIPSIS",
    "GAP",
    "LONGEST_LABEL",
    "LONGEST_NAME",
    "LONGEST_TITLE",
    "LONGEST_WHOLE",
    "SMALL",
    "Clause",
    "Part",
    "Questionnaire",
    "Subject",
    "Wording",
    "abbreviations",
    "as_stem",
    "asking",
    "brief",
    "capitalised",
    "clip",
    "cut_labels",
    "excerpt",
    "full_names",
    "heading_of",
    "is_whole",
    "length",
    "one_line",
    "part_of",
    "pieces",
    "share_of_small",
    "shared_opening",
    "shared_phrases",
    "shared_stem",
    "short_names",
    "shorten",
    "split_questions",
    "tidy",
    "topic_words",
    "unnumbered",
    "with_cut_marked",
    "without_markup",
]
