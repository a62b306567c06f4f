"""Which of the study's colours find a use."""

from collections.abc import Collection

from chimap.narrative.document import Document


def unknown_groups(document: Document, names: Collection[str]) -> list[str]:
    """Those of some names that no legend, bar or line of the report has."""
    if not names:
        return []
    known = {group for figure in document.figures for group in figure.groups}
    known |= {bar.label for result in document.questions for bar in result.bars}
    for finding in document.finding_numbers:
        known |= {bar.label for bar in (*finding.bars, *finding.ranking)}
        known |= {line.name for line in (finding.trend.lines if finding.trend else ())}
    return [name for name in names if name not in known]
