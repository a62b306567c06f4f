"""Named rules propose readings, and one resolver ranks them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import TypeVar

from chimap.variables.question import Question

Subject = TypeVar("Subject")


class Strength(IntEnum):
    """How far a proposal is trusted. What the user states never competes: it is settled before any rule runs."""

    WEAK = 1
    """One weak cue. It loses to the harmless reading, and becomes that reading's doubt."""
    HARMLESS = 2
    """The reading that changes no number if it is wrong."""
    LIKELY = 3
    SURE = 4
    STATED = 5
    """By the file or its form."""


@dataclass(frozen=True)
class Proposal:
    """A reading, whose `reason` says why."""

    question: Question
    strength: Strength


def resolve(rules: Iterable[Callable[[Subject], Proposal | None]], subject: Subject) -> Question | None:
    """The strongest reading; of equals, the earlier rule's. A close runner-up of another kind becomes its doubt."""
    proposals = sorted(filter(None, (rule(subject) for rule in rules)), key=lambda proposal: -proposal.strength)
    if not proposals:
        return None
    best, *others = proposals
    rival = next((other for other in others if other.question.kind != best.question.kind), None)
    is_close = rival and rival.strength != Strength.HARMLESS and best.strength - rival.strength <= 1
    if rival and is_close and best.strength < Strength.SURE and not best.question.doubt:
        doubt = f"It could be read as {rival.question.kind} ({rival.question.reason})."
        return replace(best.question, doubt=doubt, alternative=rival.question.kind)
    return best.question
