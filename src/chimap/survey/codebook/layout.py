"""The codebook's sheets and headers, and how a list is written in a cell."""

import re
from collections.abc import Iterable
from enum import Enum, StrEnum

from chimap.lexicon import fold

FORMAT = 1
BLANK = "(blank)"


class Head(StrEnum):
    """A column's header."""

    QUESTION = "Question"
    CHECK = "To check"
    SHORT_NAME = "Short name"
    WORDING = "Wording"
    KIND = "Kind"
    ROLE = "Role"
    ASKED_IF = "Asked if"
    ANSWERED = "Was answered"
    COLUMNS = "Columns"
    REASON = "Why it is read so"
    ANSWER = "Answer"
    COUNT = "Count"
    LABEL = "Label"
    ORDER = "Order"
    NON_ANSWER = "Non-answer"
    MERGE = "Merge into"
    COLUMN = "Column"
    ITEM = "Item"
    NAME = "New question"
    OF = "Made of"
    RECIPE = "Recipe"
    NEW_ANSWER = "New answer"
    FROM = "From"
    THEME = "Theme"
    LANGUAGE = "Language"
    WORDS = "Words"
    WHOLE_ANSWERS = "Whole answers"
    EXAMPLES = "Examples"
    PRECISION = "Precision"
    RECALL = "Recall"
    SETTING = "Setting"
    VALUE = "Value"


class Table(Enum):
    """A sheet, with its headers."""

    QUESTIONS = (
        Head.QUESTION, Head.CHECK, Head.SHORT_NAME, Head.WORDING, Head.KIND, Head.ROLE, Head.ASKED_IF, Head.ANSWERED,
        Head.COLUMNS, Head.REASON,
    )  # fmt: skip
    ANSWERS = (
        Head.QUESTION, Head.WORDING, Head.ANSWER, Head.COUNT, Head.LABEL, Head.ORDER, Head.NON_ANSWER, Head.MERGE,
        Head.COLUMN,
    )  # fmt: skip
    ITEMS = (Head.QUESTION, Head.ITEM, Head.SHORT_NAME, Head.COLUMN)
    DERIVED = (Head.NAME, Head.OF, Head.RECIPE, Head.NEW_ANSWER, Head.FROM, Head.SHORT_NAME, Head.ROLE)
    THEMES = (
        Head.THEME, Head.COUNT, Head.LANGUAGE, Head.WORDS, Head.WHOLE_ANSWERS, Head.NAME, Head.OF, Head.EXAMPLES,
        Head.PRECISION, Head.RECALL,
    )  # fmt: skip
    SURVEY = (Head.SETTING, Head.VALUE)

    @property
    def title(self) -> str:
        return self.name.title()


class Setting(StrEnum):
    """A row of the sheet Survey."""

    WEIGHT = "Weight"
    LANGUAGE = "Language"
    STRATA = "Strata"
    PSU = "PSU"
    SAME = "Same question"
    MAYBE_SAME = "Same question?"
    FORMAT = "Codebook format"


Line = dict[Head, str]


def tidy(text: str) -> str:
    """A text as it comes back from any spreadsheet: without control characters, stray spaces or a closing ".0"."""
    lines = (" ".join(re.sub(r"[\0-\x1f\x7f]", " ", line).split()) for line in text.splitlines())
    return re.sub(r"^(-?\d+)\.00?$", r"\1", "\n".join(filter(None, lines)))


def flat(text: str) -> str:
    """A text on one line."""
    return tidy(text).replace("\n", " ")


def key(text: str) -> str:
    """The form in which a cell is looked up."""
    return re.sub(r" ?\| ?", "|", fold(flat(text)))


def listed(texts: Iterable[str]) -> str:
    """Several texts in one cell."""
    return " | ".join(map(flat, texts))


def unlisted(cell: str, known: Iterable[str]) -> list[str]:
    """The texts in a cell, spelled as they are known. The longest known one wins, since it may hold a bar."""
    spellings = {key(text): text for text in known}
    longest = max((text.count("|") + 1 for text in spellings), default=1)
    pieces, found = [piece.strip() for piece in re.split(r"[|\n]", cell)], []
    while pieces:
        size = next((n for n in range(longest, 1, -1) if key("|".join(pieces[:n])) in spellings), 1)
        text, pieces = "|".join(pieces[:size]), pieces[size:]
        found.append(spellings.get(key(text), text))
    return [text for text in found if text]
