"""The findings of one analysis, in order: cautions, plain counts, patterns, then differences between groups."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from chimap.analysis.wording import percent, quote, series
from chimap.narrative.differences import group_differences, table_differences, word_families
from chimap.narrative.evidence import Evidence
from chimap.narrative.patterns import patterns
from chimap.narrative.statements import LEAST_GAP, Statement, fitting, lettered
from chimap.text.languages import language_name

_ONLY = {
    "ticks": "People differ in how many boxes they tick. Beyond that, the map shows no more than chance would.",
    "filter": "The map shows only who was asked which questions.",
    "blanks": "The map shows only who gave no real answer.",
    "rare": "The map shows only a few rare answers, which say little about most people.",
}


def find(evidence: Evidence) -> list[Statement]:
    """All that an analysis supports, the most important first."""
    if evidence.is_chance:
        text = "What the map shows could have arisen by chance, so no finding is drawn from it."
        return [Statement("No pattern beyond chance.", text, caution=True, key=True)]
    if evidence.is_table:
        return _first_are_key(table_differences(evidence), 2)
    found = [*_cautions(evidence), *_first_are_key(topline(evidence), 1)]
    if evidence.analysis.text:
        words = list(group_differences(evidence, 4))
        words += word_families(evidence) if sum(own.shares is not None for own in words) < 2 else []
        found += _first_are_key(words, 2) or [_diffuse()] * (evidence.p_value is not None)
    else:
        differences = _first_are_key(group_differences(evidence, 2), 1)
        found += _first_are_key(patterns(evidence), 1 if found and differences else 2) + differences
    return [lettered(own, evidence) for own in found]


def _diffuse() -> Statement:
    text = "Taken together the words go with the other answers, but no single word sets a group clearly apart."
    return Statement("A faint pattern.", text, key=True)


def _first_are_key(statements: Iterable[Statement], count: int) -> list[Statement]:
    return [replace(own, key=own.key or place < count) for place, own in enumerate(statements)]


def _cautions(evidence: Evidence) -> Iterator[Statement]:
    flaws = [flaw for axis in evidence.read_axes[:2] for flaw in evidence.flaws(axis)]
    for flaw in [flaw for flaw in flaws if flaw.kind in ("metadata", "language")][:1]:
        cause = quote(flaw.subject) if flaw.kind == "metadata" else "The language of the questionnaire"
        counting = any(other.kind == "ticks" for other in evidence.flaws(flaw.axis))
        text = (
            f"{cause} accounts for {percent(flaw.strength)} of the {'main' if flaw.axis == 1 else 'second'} contrast "
            f"here{', which is mostly how many boxes were ticked' * counting}. Differences may come from how, where "
            "or by whom people were asked."
        )
        yield Statement("Read with care.", text, caution=True, key=True)
    if evidence.n_passing == 1 and (kinds := [flaw.kind for flaw in flaws if flaw.kind in _ONLY]):
        yield Statement("No pattern in the answers themselves.", _ONLY[kinds[0]], caution=True)
    if noisy := [language_name(sample) for sample in evidence.noisy_samples]:
        text = "Their words are tied to the other answers no more than chance would give. They are grey on the map."
        yield Statement(f"No pattern in the {series(noisy)} answers.", text, caution=True, key=True)


def topline(evidence: Evidence) -> Iterator[Statement]:
    """What is most often said, as a setting for the patterns."""
    table, rows = evidence.comparison, evidence.rows
    if table is None or not rows or rows[0].kind == "answer":
        return
    ranked = [(rows[row], table.overall[row]) for row in np.argsort(-table.overall, kind="stable") if rows[row].telling]
    if rows[0].kind == "tick":
        ranked = [(own, share) for own, share in ranked if own.heading == rows[0].heading]

    def listed(sample: str, most: int) -> str:
        return series([f"{quote(own.name)} ({percent(share)})" for own, share in ranked if own.sample == sample][:most])

    if rows[0].kind == "word":
        samples = list(dict.fromkeys(row.sample for row in rows))
        by_sample = [f"In {language_name(sample)}: {listed(sample, 3)}." for sample in samples[:3]]
        yield Statement("Most mentioned.", " ".join(by_sample) if len(samples) > 1 else f"{listed(samples[0], 5)}.")
    elif rows[0].kind == "tick":
        where = f" for {quote(rows[0].heading)}" if rows[0].heading and len({row.heading for row in rows}) > 1 else ""
        yield Statement("Most often ticked.", f"{listed('', 3)}{where}.")
    elif len(ranked) > 2 and len({row.heading for row in rows}) == 1:
        (best, high), (worst, low) = ranked[0], ranked[-1]
        if high - low >= LEAST_GAP:
            text = f"{percent(high)} {best.verb}; {percent(low)} do so for {quote(worst.name)}."
            lead = f"{quote(best.name)} comes first and {quote(worst.name)} last."
            yield Statement(fitting(lead, "The first and the last."), text, (high, low))
