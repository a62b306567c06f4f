"""What a question's wording or name hints at, where its values leave the kind open."""

import re
from functools import lru_cache

from chimap.lexicon import plain
from chimap.lexicon.shortening import unnumbered
from chimap.lexicon.vocabulary import words
from chimap.survey.sheet import Column
from chimap.variables.question import Question

BRIEF_WORDS = 6
"""A wording of up to so many words is a label, in which one word is a cue."""
MULTIPLE = words("cues.multiple")
RANKING = words("cues.ranking")
RATING = words("cues.rating")
DEGREE = words("cues.degree")
NOMINAL = words("cues.nominal")
CODE = words("cues.code")
COUNT = words("cues.count")
OPEN = words("cues.open")
SPECIFY = words("cues.specify")
CHOICE = re.compile(rf"^(?:\w*\d\w* )*{words('cues.choice').pattern} (?!.*\b(?:scale|rat[ei]|satisf|agree|extent))")
NAMED_ENDS = re.compile(r"\b([01]) ?(?:-|–|to|a|al|à|bis) ?(4|5|6|7|9|10)\b")
_GLUED = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z]{2})(?=\d)|(?<=\d)(?=[A-Z][a-z]{2})")


@lru_cache(maxsize=65_536)
def words_of(*texts: str) -> str:
    """Names and wording as plain words: "hhSize_2" gives "hh size 2"."""
    return plain(_GLUED.sub(" ", " ".join(dict.fromkeys(texts))))


def texts_of(question: Question) -> tuple[str, str]:
    """Its name and its wording, as plain words. A name that is cut out of the wording says nothing more."""
    name = "" if " " in question.name.partition(" (")[0] else question.name
    return words_of(name), words_of(unnumbered(question.wording, question.name))


def asks_which(column: Column) -> bool:
    """Whether the wording ends by asking "which...?", whatever leads up to it, and speaks of no rating or count."""
    clauses = re.findall(r"[^.,:;?¿]+(?=\?)", column.title)
    return bool(clauses and CHOICE.search(plain(clauses[-1]))) and not (says(RATING, column) or says(COUNT, column))


def says(cue: re.Pattern[str], column: Column) -> bool:
    """Whether a column's name, wording or item holds a cue."""
    texts = [words_of(text) for text in {column.header, column.wording, column.item} if text]
    if cue is COUNT:
        # "Age" or "days" marks a count in a short name, but can be any part of a sentence.
        brief = [text for text in texts if len(text.split()) <= 6 and not re.search(r" (is|are|was|were) \w+$", text)]
        return any(map(words("cues.how_many").search, texts)) or any(map(COUNT.search, brief))
    return any(map(cue.search, texts))
