"""The sheets of the workbook, in their order."""

from collections.abc import Mapping, Sequence

import pandas as pd

from chimap.narrative.document import (
    Book,
    Document,
    Finding,
    Listing,
    QuestionResult,
    Section,
    Sheet,
)
from chimap.narrative.segments import segment_sheets
from chimap.narrative.tables import key_to_marks
from chimap.translation import tr


def sheets_of(document: Document, of_maps: Sequence[Sheet], technical: Mapping[str, Listing]) -> list[Sheet]:
    title, waves, questions = document.title, document.waves, document.questions
    findings = _findings_listing([*document.findings, *document.differences], document.sections)
    changes = (waves.listing, waves.not_compared) if waves else ()
    themes = [(result.title, result.listing) for result in questions if result.listing]
    return [
        Sheet(tr("Findings"), title, findings),
        *(Sheet(each.title, title, each) for each in changes if not each.frame.empty),
        *(segment_sheets(document.segments) if document.segments else ()),
        *_question_sheets(title, questions),
        *(Sheet(tr("Themes {number}", number=number), *held) for number, held in enumerate(themes, 1)),
        *of_maps,
        *(Sheet(name, title, listed) for name, listed in {tr("Left out"): document.left_out, **technical}.items()),
    ]


def _findings_listing(first: list[Finding], sections: Sequence[Section]) -> Listing:
    """Each finding with the two percentages that it compares, and their bases."""
    rows = []
    heads = [
        (tr("First"), tr("First share"), tr("First base (people)")),
        (tr("Second"), tr("Second share"), tr("Second base (people)")),
    ]
    for finding in dict.fromkeys([*first, *(finding for section in sections for finding in section.findings)]):
        section = sections[finding.section - 1] if finding.section else None
        row: dict[str, object] = {tr("Map"): str(finding.section or ""), tr("Title"): section.title if section else ""}
        row |= {
            tr("Reliability"): section.verdict.label if section else "",
            tr("Finding"): f"{finding.heading}. {finding.text} {section.subgroup if section else ''}".rstrip(),
        }
        for names, bar in zip(heads, finding.bars, strict=False):
            row |= dict(zip(names, bar, strict=True))
        rows.append(row)
    frame = pd.DataFrame(rows)
    people = {name: frame[name].round().astype("Int64") for *_, name in heads if name in frame}
    return Listing(tr("Findings"), frame.assign(**people), shares=tuple(names[1] for names in heads))


def _question_sheets(title: str, questions: list[QuestionResult]) -> list[Sheet]:
    """Every question's table on one sheet, and what is to be said of each on another."""
    if not any(result.table for result in questions):
        return []
    whole = Book(tr("All questions"), questions, tr("Percentages of those who were asked and replied."), key_to_marks())
    rows = [(result.title, result.wording, result.base, result.doubt) for result in questions]
    wording = Listing(
        tr("Wording and bases"), pd.DataFrame(rows, columns=[tr("Question"), tr("Wording"), tr("Base"), tr("To check")])
    )
    return [Sheet(whole.title, title, whole), Sheet(wording.title, title, wording)]
