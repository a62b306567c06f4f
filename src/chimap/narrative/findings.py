"""The findings of one analysis, in order: cautions, plain counts, patterns, then differences between groups."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from chimap.analysis.wording import percent, quote, series
from chimap.narrative.contrasts import LEAST_GAP
from chimap.narrative.differences import group_differences, table_differences, word_families
from chimap.narrative.document import Bar, Finding
from chimap.narrative.evidence import Evidence
from chimap.narrative.patterns import patterns
from chimap.narrative.traits import Form
from chimap.text.languages import language_name

_ONLY = {
    "ticks": "People differ in how many boxes they tick. Beyond that, the map shows no more than chance would.",
    "filter": "The map shows only who was asked which questions.",
    "blanks": "The map shows only who gave no real answer.",
    "rare": "The map shows only a few rare answers, which say little about most people.",
}


def find(evidence: Evidence) -> list[Finding]:
    """All that an analysis supports, the most important first."""
    if evidence.is_chance:
        text = "What the map shows could have arisen by chance, so no pattern is drawn from it."
        return [Finding("No pattern beyond chance.", text, caution=True, is_main=True), *topline(evidence)]
    if evidence.is_table:
        return _first_are_main(group_differences(evidence, 3) if evidence.source else table_differences(evidence), 2)
    found = [*_cautions(evidence), *_first_are_main(topline(evidence), 1)]
    if evidence.analysis.text:
        words = list(group_differences(evidence, 4))
        words += word_families(evidence) if sum(bool(finding.bars) for finding in words) < 2 else []
        text = "Taken together the words go with the other answers, but no single word sets a group clearly apart."
        return found + _first_are_main(words or [Finding("A faint pattern.", text)] * (evidence.p_value is not None), 2)
    differences = _first_are_main(group_differences(evidence, 2), 1)
    return found + _first_are_main(patterns(evidence), 1 if found and differences else 2) + differences


def _first_are_main(findings: Iterable[Finding], count: int) -> list[Finding]:
    return [replace(finding, is_main=finding.is_main or place < count) for place, finding in enumerate(findings)]


def _cautions(evidence: Evidence) -> Iterator[Finding]:
    flaws = [flaw for axis in evidence.read_axes[:2] for flaw in evidence.flaws(axis)]
    for flaw in [flaw for flaw in flaws if flaw.kind in ("metadata", "language")][:1]:
        cause = quote(flaw.subject) if flaw.kind == "metadata" else "The language of the questionnaire"
        counting = any(other.kind == "ticks" for other in evidence.flaws(flaw.axis))
        text = (
            f"{cause} accounts for {percent(flaw.strength)} of the {'main' if flaw.axis == 1 else 'second'} contrast "
            f"here{', which is mostly how many boxes were ticked' * counting}. Differences may come from how, where "
            "or by whom people were asked."
        )
        yield Finding("Read with care.", text, caution=True, is_main=True)
    if evidence.n_passing == 1 and (kinds := [flaw.kind for flaw in flaws if flaw.kind in _ONLY]):
        yield Finding("No pattern in the answers themselves.", _ONLY[kinds[0]], caution=True)
    if noisy := [language_name(sample) for sample in evidence.noisy_samples]:
        text = "Their words are tied to the other answers no more than chance would give. They are grey on the map."
        yield Finding(f"No pattern in the {series(noisy)} answers.", text, caution=True, is_main=True)


def topline(evidence: Evidence) -> Iterator[Finding]:
    """What is most often said, as a setting for the patterns."""
    table, rows = evidence.comparison, evidence.rows
    if table is None or not rows or rows[0].form is Form.ANSWER:
        return
    ranked = [
        (rows[row], Bar(rows[row].label.name, table.overall[row], table.overall_base[row]))
        for row in np.argsort(-table.overall, kind="stable")
        if rows[row].telling
    ]

    def listed(heading: str, most: int) -> str:
        bars = [bar for row, bar in ranked if row.label.heading == heading]
        return series(f"{quote(bar.label)} ({percent(bar.share)})" for bar in bars[:most])

    headings = list(dict.fromkeys(row.label.heading for row in rows))
    if rows[0].form is Form.WORD:
        by_language = [f"In {language}: {listed(language, 3)}." for language in headings[:3]]
        yield Finding("Most mentioned.", " ".join(by_language) if headings[0] else f"{listed('', 5)}.")
    elif rows[0].form is Form.TICK:
        yield Finding("Most often ticked.", f"{listed(headings[0], 3)} for {quote(headings[0])}.")
    elif len(ranked) > 2 and len({row.name for row in rows}) == 1:
        (best, high), (_, low) = ranked[0], ranked[-1]
        if high.share - low.share >= LEAST_GAP:
            text = f"{percent(high.share)} {best.verb}; {percent(low.share)} do so for {quote(low.label)}."
            yield Finding(f"{quote(high.label)} comes first and {quote(low.label)} last.", text, (high, low))
