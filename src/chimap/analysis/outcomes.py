"""The results that a survey is usually run for: the vote, approval, satisfaction, the brands."""

import re
from enum import StrEnum

from chimap.lexicon import is_catch_all, is_no, is_none_of_these, is_yes, plain
from chimap.lexicon.amounts import is_amount
from chimap.lexicon.vocabulary import words
from chimap.translation import mark
from chimap.variables import Kind, Question

_IN_PARENTHESES = re.compile(r"\([^()]*\)")


class Outcome(StrEnum):
    """A list of the lexicon. They stand in the order in which a client asks for them."""

    VOTE = "vote"
    OVERALL = "overall"
    RECOMMEND = "recommend"
    APPROVAL = "approval"
    LEADER = "leader"
    BRAND = "brand"
    AWARENESS = "awareness"
    ISSUE = "issue"
    PARTY = "party"
    DIRECTION = "direction"
    SATISFACTION = "satisfaction"

    @property
    def cue(self) -> re.Pattern[str]:
        return words(f"outcomes.{self}")

    @property
    def is_opinion(self) -> bool:
        """Whether its answers are for and against, and not things to choose from."""
        return self in (Outcome.OVERALL, Outcome.RECOMMEND, Outcome.APPROVAL, Outcome.DIRECTION)

    def suits(self, question: Question) -> bool:
        """Whether a question's answers could give it, whatever its wording."""
        if question.role or question.recipe:
            return False
        if question.kind is Kind.SCALE:
            return self.is_opinion or self in (Outcome.BRAND, Outcome.SATISFACTION)
        if question.kind is Kind.MULTIPLE:
            return self in (Outcome.BRAND, Outcome.AWARENESS, Outcome.ISSUE)
        is_answered = self.is_opinion or (self is not Outcome.SATISFACTION and _offers_things(question))
        return question.kind is Kind.SINGLE and is_answered

    def is_asked_by(self, question: Question) -> bool:
        """Whether a whole question is about it, and not beside it as a past vote or a second choice is."""
        if not (self.cue.search(plain(question.wording)) and self.suits(question)) or question.has_objects:
            return False
        return not words("outcomes.aside").search(plain(_IN_PARENTHESES.sub("", question.wording)))


CAMPS: dict[Outcome | None, str] = {
    Outcome.VOTE: mark("Vote"),
    Outcome.PARTY: mark("Party"),
    Outcome.BRAND: mark("Brand"),
}
"""The choices that sort people into camps, and what a map calls each."""


def main_choice(question: Question) -> Outcome | None:
    """The vote, the brand or the like, if a question asks for it."""
    return next((outcome for outcome in Outcome if not outcome.is_opinion and outcome.is_asked_by(question)), None)


def is_unprompted_vote(question: Question) -> bool:
    """Such a vote gives way to one from a list of names, which is the figure that a poll is known by."""
    return bool(words("outcomes.unprompted").search(plain(question.wording))) and Outcome.VOTE.is_asked_by(question)


def _offers_things(question: Question) -> bool:
    """Two at least, and no amounts. "Did you change your vote?" is not the vote, and "Issue stated" is no issue."""
    things = [option for option in question.valid_options if not (is_catch_all(option) or is_none_of_these(option))]
    if 2 * sum(map(is_amount, things)) >= len(things):
        return False
    return len(things) > 1 and not (any(map(is_yes, things)) and any(map(is_no, things)))
