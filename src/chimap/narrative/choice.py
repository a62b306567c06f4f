"""The main findings that a study chooses, in its order and under its headings."""

from collections.abc import Sequence
from dataclasses import replace

from chimap.analysis.study.model import FindingChoice
from chimap.analysis.wording import quote
from chimap.narrative.document import Finding

_LAPSED = "The study chooses the finding {heading}, which this report no longer has."


class Choice:
    """A choice holds only while chimap's own heading does, so that the user's never stands over another finding."""

    def __init__(self, offered: Sequence[Finding], choices: Sequence[FindingChoice]) -> None:
        self.offered: dict[str, Finding] = {}
        for finding in offered:
            self.offered.setdefault(finding.heading, finding)
        self.held = [choice for choice in choices if choice.of in self.offered]
        self._shown = {
            finding: replace(finding, heading=choice.heading, lines=()) if choice.heading else finding
            for choice in self.held
            for finding in [self.offered[choice.of]]
        }
        self.main = list(self._shown.values())
        self.advice = [_LAPSED.format(heading=quote(choice.of)) for choice in choices if choice not in self.held]

    def reworded(self, findings: Sequence[Finding]) -> list[Finding]:
        return [self._shown.get(finding, finding) for finding in findings]
