"""An answer with the words that sentences and tables use for it."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto

from chimap.analysis.study.model import BY_FILE
from chimap.analysis.wording import quote
from chimap.lexicon import is_catch_all, is_no, is_nothing, is_yes, plain
from chimap.lexicon.vocabulary import words
from chimap.narrative.deeds import Act, Deed
from chimap.narrative.document import Label
from chimap.tabulation import (
    Answer,
)
from chimap.translation import labelled
from chimap.variables import Key


class Form(Enum):
    """An answer given, a box ticked, the two ends of a score, or a word used."""

    ANSWER = auto()
    TICK = auto()
    HIGH = auto()
    LOW = auto()
    WORD = auto()


@dataclass(frozen=True, eq=False)
class Trait(Answer):
    """An Answer, with its words.

    Attributes
    ----------
    part : Key
        The question, item or box that it comes from. The traits of one part exclude each other.
    subject, name : str
        What a sentence calls the part, and the answers that are counted.
    deed : Deed
        What those who have it do.
    label : Label
        Its place among a table's rows.
    telling : bool
        False for "don't know", "other" and the like, which make no finding.
    is_group, is_step : bool
        Whether it is a demographic group, and whether it is a step of a scale.
    short_subject : str
        What the head of a column calls the part, if that is not `subject`.
    is_pooled : bool
        Whether a handful who gave other answers are counted with it.
    statement : str
        What is agreed with, where the answers that are counted all agree, or all disagree.
    respondents : int
        In the whole survey.
    """

    form: Form
    part: Key
    subject: str
    name: str
    deed: Deed
    label: Label
    telling: bool = True
    is_group: bool = False
    is_step: bool = False
    short_subject: str = ""
    is_pooled: bool = False
    statement: str = ""
    respondents: int = field(kw_only=True)

    @property
    def verb(self) -> str:
        """Completes "those who ..."."""
        return self.deed.verb

    @property
    def gist(self) -> Deed:
        """`deed` for a heading, which need not name every step of agreement."""
        act = Act.AGREE if self.form is Form.HIGH else Act.DISAGREE
        return Deed(act, question=quote(self.statement)) if self.statement else self.deed

    @property
    def title(self) -> str:
        """A name that stands on its own. "Women" does; "Yes", "None" and "Under 30" need their question."""
        if self.form in (Form.TICK, Form.WORD):
            return self.label.name
        is_bare = any(says(self.name) for says in (is_yes, is_no, is_nothing, is_catch_all))
        is_clear = self.is_group and not (is_bare or any(map(str.isdecimal, self.name)))
        return self.name if is_clear else labelled(self.as_group.heading.rstrip("?:"), self.name)

    @property
    def topic(self) -> str:
        """The question that `gist.alone` leaves unsaid, if any."""
        if self.form is Form.WORD:
            return self.subject
        return "" if self.gist.alone == self.gist else self.label.heading if self.form is Form.TICK else self.subject

    @property
    def is_age(self) -> bool:
        """Whether it is an age group. Four digits are a year of birth."""
        return self.is_about("age") and bool(re.fullmatch(r"\D*(?:\d{1,2}(?:[^\d.,]+|$)){1,2}", self.name))

    @property
    def is_gender(self) -> bool:
        return self.is_about("gender")

    def is_about(self, subject: str) -> bool:
        return self.is_group and bool(words(f"roles.{subject}").search(plain(self.subject)))

    @property
    def is_file(self) -> bool:
        return self.part.variable == BY_FILE

    @property
    def point(self) -> Key:
        """The key of its point on a map."""
        return self.part if self.form in (Form.HIGH, Form.LOW) else self.key

    @property
    def as_group(self) -> Label:
        """Its place among a table's columns."""
        return Label(self.short_subject or self.subject, self.name)

    @property
    def sample(self) -> str:
        """The language of a word."""
        return self.key.item if self.form is Form.WORD else ""
