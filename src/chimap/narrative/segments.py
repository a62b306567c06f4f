"""The segments as a part of the Document: who is in each, whether they are real, and how to find them again."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from chimap.analysis.base import condition
from chimap.analysis.segmented import Segmented
from chimap.analysis.segments.stage import is_their_map
from chimap.analysis.wording import percent, sentence, series
from chimap.interpret.segments.short_form import FOLDS
from chimap.interpret.segments.solutions import Nature
from chimap.narrative import maps, segment_verdict
from chimap.narrative.banner import Banner
from chimap.narrative.contrasts import LEAST_GAP, PICKED_Z, figures_of_bars
from chimap.narrative.document import Bar, Fact, Finding, Label, Listing, Point, SegmentSection, Sheet
from chimap.narrative.evidence import Evidence
from chimap.narrative.figure import Figure
from chimap.narrative.obvious import is_recode
from chimap.narrative.tables import table_of
from chimap.narrative.traits import Form, Trait, Traits
from chimap.tabulation import SMALL_BASE, Comparison, compare
from chimap.variables import Filter, Key, Kind, Role

_MOST_DEFINING, _MOST_DESCRIBING, _SAME_QUESTION = 3, 2, 0.8
_BUILT = "The segments were built to differ on these answers, so the marks only describe."
_SHORT_FORM = (
    "Asked alone, the first {size} of these {total} questions put {accuracy} of people in the right segment; guessing "
    "the largest segment would be right for {largest}. The accuracy is cross-validated: the questions were chosen "
    "again in each of {folds} folds, and tried on people who took no part in the choice."
)


class _Mark(NamedTuple):
    """How much more often than the others a segment gives an answer."""

    strength: float
    text: str


def segment_section(segments: Segmented, source: Traits, evidence: Sequence[Evidence], notice: str) -> SegmentSection:
    banner = Banner(source, (segments.name,), np.ones(source.survey.respondents, bool))
    names, people = segments.rule.names, [int(group.has.sum()) for group in banner.groups]
    bars = tuple(Bar(name, float(share), segments.placed) for name, share in zip(names, segments.shares, strict=True))
    verdict, cautions = segment_verdict.verdict(segments), list(segment_verdict.cautions(segments))
    is_real = segments.solution.nature is not Nature.ARBITRARY
    summary = Finding(
        Point.PATTERN if is_real else Point.CAUTION,
        segment_verdict.heading(segments),
        " ".join([verdict.text, *(sentence(each.heading) for each in cautions if each.point is Point.BIAS)]),
        bars,
        figures_of_bars(Label("", "Share of people"), bars),
    )
    rows = [trait for key in segments.keys for trait in _traits(source, key)]
    table = _compared(rows, banner)
    marks = _marks(segments, banner)
    portraits = [
        Finding(Point.COUNT, f"{bar.label}: {percent(bar.value)} ({size:,} people)", _portrait(*found))
        for bar, size, found in zip(bars, people, marks, strict=True)
    ]
    figure = _figure(segments, evidence)
    return SegmentSection(
        "Segments",
        _facts(segments, source),
        verdict,
        summary,
        cautions,
        portraits,
        figure and replace(figure, title="Segments", notice=notice),
        table_of("Segments", table, [row.label for row in rows], [Label("", name) for name in names], note=_BUILT),
        segment_verdict.solutions_listing(segments),
        _short_form(segments, source),
    )


def segment_sheets(section: SegmentSection) -> list[Sheet]:
    tables = section.table, section.solutions, section.short_form
    return [Sheet(table.title, section.summary.heading, table) for table in tables]


def _traits(source: Traits, key: Key) -> list[Trait]:
    is_score = source.survey[key.variable].kind in (Kind.SCALE, Kind.NUMBER, Kind.RANKING)
    return source.ends(key) if is_score else source.answers(key)


def _facts(segments: Segmented, source: Traits) -> list[Fact]:
    rules = (Filter(keys[0].variable, tuple(key.option for key in keys)) for keys in segments.rule.among)
    group = " and ".join(condition(source.survey, rule)[0] for rule in rules)
    who = f"The {segments.placed:,} people who answered enough of these questions."
    facts = [
        Fact("Made from", [source.subject(key) for key in segments.keys]),
        Fact("Who", [who, f"Only those who answered {group}."][: 1 + bool(group)]),
    ]
    relative = Fact("Ratings", ["Each counts as above or below the person's own average, not as high or low."])
    return facts + [relative] * segments.rule.space.relative


def _marks(segments: Segmented, banner: Banner) -> list[tuple[list[_Mark], list[_Mark], list[_Mark]]]:
    """For each segment, its largest lead on each item that made it, on each demographic, and on each other question."""
    source, own = banner.source, Key(segments.name)
    found: list[tuple[list[_Mark], list[_Mark], list[_Mark]]] = [([], [], []) for _ in banner.groups]

    def add(kind: int, traits: Sequence[Trait], least_z: float) -> None:
        table = _compared(traits, banner)
        if kind and len({trait.part for trait in traits}) == 1 and is_recode(table):
            return
        gaps = np.nan_to_num(table.value - table.rest) * np.array([[trait.telling] for trait in traits])
        gaps *= [
            [1 if gap > 0 or trait.form is Form.TICK else 0 for gap in row]
            for trait, row in zip(traits, gaps, strict=True)
        ]
        sizes = np.abs(gaps) * (np.abs(gaps) >= LEAST_GAP)
        if kind:
            sizes *= (np.abs(table.z) >= least_z) & (table.base >= SMALL_BASE) & (sizes < _SAME_QUESTION)
        for column, row in enumerate(sizes.argmax(axis=0)):
            if sizes[row, column]:
                share, rest = percent(table.value[row, column]), percent(table.rest[row, column])
                template = "{} {} (others: {})" if gaps[row, column] > 0 else "only {} {} (others: {})"
                found[column][kind].append(_Mark(sizes[row, column], template.format(share, traits[row].verb, rest)))

    for key in segments.keys:
        if traits := _traits(source, key):
            add(0, traits, 0)
    for question in source.survey.select():
        if (
            question.kind is Kind.TEXT
            or question.role not in (None, Role.DEMOGRAPHIC)
            or source.depend(Key(question.name), own)
        ):
            continue
        if traits := [trait for key in question.keys for trait in _traits(source, key)]:
            add(1 if question.role is Role.DEMOGRAPHIC else 2, traits, PICKED_Z)
    return found


def _compared(traits: Sequence[Trait], banner: Banner) -> Comparison:
    return compare(traits, banner.groups, banner.source.survey.design)


def _portrait(defining: list[_Mark], demographic: list[_Mark], other: list[_Mark]) -> str:
    def largest(marks: list[_Mark], most: int) -> str:
        return series(mark.text for mark in sorted(marks, reverse=True)[:most])

    parts = [
        ("What defines them: {}.", largest(defining, _MOST_DEFINING)),
        ("Who they are: {}.", largest(demographic, _MOST_DESCRIBING)),
        ("On other questions: {}.", largest(other, _MOST_DESCRIBING)),
    ]
    return "\n".join(template.format(said) for template, said in parts if said) or "No answer clearly sets them apart."


def _figure(segments: Segmented, evidence: Sequence[Evidence]) -> Figure | None:
    for found in evidence:
        if found.survey and is_their_map(found.analysis, segments) and found.n_axes > 1:
            figure = maps.cluster_figure(found, found.survey.answers(segments.name).iloc[:, 0][found.analysis.rows])
            return replace(figure, name="segments")
    return None


def _short_form(segments: Segmented, source: Traits) -> Listing:
    size = len(segments.rule.short_form.items) if segments.rule.short_form else 0
    rows = [
        (place, source.subject(key), key.variable, "Yes" if place <= size else "", float(accuracy))
        for place, (key, accuracy) in enumerate(zip(segments.best_items, segments.accuracy, strict=True), 1)
    ]
    right = "Placed rightly by it and those above"
    note = _SHORT_FORM.format(
        size=size,
        total=len(rows),
        accuracy=percent(segments.accuracy[size - 1]),
        largest=percent(segments.shares.max()),
        folds=FOLDS,
    )
    frame = pd.DataFrame(rows, columns=["No.", "Question", "Name in the file", "In the short form", right])
    return Listing("Short form", frame, note, (right,))
