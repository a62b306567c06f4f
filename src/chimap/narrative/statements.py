"""A finding as a sentence, and what it takes to be one."""

from dataclasses import dataclass, replace

from chimap.analysis.wording import percent, quote
from chimap.narrative.evidence import Evidence

LEAST_GAP = 0.08
# What is picked from the map because it stands out must clear more than the usual bar.
PICKED_Z = 3.3
_LONGEST_LEAD = 110


@dataclass(frozen=True)
class Statement:
    """A finding.

    Attributes
    ----------
    lead, text : str
    shares : (float, float), optional
        The two percentages that it compares.
    caution, key : bool
        Whether it warns, and whether it also goes in the summary.
    questions : tuple of (str, str)
        The letters that the text uses, and the questions that they stand for.
    variable : str
        The variable, or the banner of a table, whose groups it compares.
    """

    lead: str
    text: str
    shares: tuple[float, float] | None = None
    caution: bool = False
    key: bool = False
    questions: tuple[tuple[str, str], ...] = ()
    variable: str = ""


def lettered(statement: Statement, evidence: Evidence) -> Statement:
    """Put a letter in the place of each long question, and list those questions apart."""
    text = statement.text
    used = [(letter, wording) for wording, letter in evidence.long_questions.items() if quote(wording) in text]
    for letter, wording in used:
        text = text.replace(quote(wording), f"question {letter}")
    return replace(statement, text=text, questions=tuple(sorted(used, key=lambda own: text.find(f"question {own[0]}"))))


def fitting(*leads: str) -> str:
    """The first lead that is short enough."""
    return next((lead for lead in leads if len(lead) <= _LONGEST_LEAD), leads[-1])


def against(shares: tuple[float, float]) -> str:
    """The second half of a comparison."""
    return f"against {percent(shares[1])} of the others"
