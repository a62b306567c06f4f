"""The segments as a part of the Document: who is in each, whether they are real, and how to find them again."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import repeat

import numpy as np
import pandas as pd

from chimap.analysis.base import all_of, condition
from chimap.analysis.segmented import Segmented
from chimap.analysis.segments.assignment import columns_behind
from chimap.analysis.segments.stage import is_their_map
from chimap.analysis.study.model import Figures
from chimap.analysis.wording import percent, sentence
from chimap.interpret.segments.short_form import FOLDS
from chimap.lexicon.shortening import clip
from chimap.narrative import maps, segment_verdict
from chimap.narrative.banner import Banner
from chimap.narrative.contrasts import figures_of_bars
from chimap.narrative.document import Bar, Fact, Finding, Label, Listing, Point, Portrait, SegmentSection, Sheet
from chimap.narrative.evidence import Evidence
from chimap.narrative.figure import Figure
from chimap.narrative.portraits import portraits, traits_of
from chimap.narrative.tables import table_of
from chimap.narrative.traits import Traits
from chimap.survey import Survey
from chimap.tabulation import Answer, compare
from chimap.tabulation.measures import any_given, both_given
from chimap.translation import mark, tr
from chimap.variables import Filter, Key

_LONGEST_HEADERS = 60
_BUILT = mark("The segments were built to differ on these answers, so the marks only describe.")
_SHORT_FORM = mark(
    "Asked alone, the first {size} of these {total} questions put {accuracy} of people in the right segment; guessing "
    "the largest segment would be right for {largest}. The accuracy is cross-validated: the questions were chosen "
    "again in each of {folds} folds, and tried on people who took no part in the choice."
)


def segment_section(
    segments: Segmented, source: Traits, evidence: Sequence[Evidence], notice: str, settings: Figures
) -> SegmentSection:
    banner = Banner(source, (segments.name,), np.ones(source.survey.respondents, bool), chooses=False)
    segments = _of_everyone(segments, source) if source.census else segments
    bars = tuple(map(Bar, segments.rule.names, segments.shares.tolist(), repeat(segments.placed)))
    verdict, cautions = segment_verdict.verdict(segments), list(segment_verdict.cautions(segments))
    summary = Finding(
        Point.COUNT,
        segment_verdict.heading(segments),
        " ".join([verdict.text, *(sentence(each.heading) for each in cautions if each.point is Point.BIAS)]),
        bars,
        figures_of_bars(Label("", tr("Share of people")), bars),
    )
    sizes = (
        tr("{share} · {count:,} people", share=percent(bar.value), count=source.count(group))
        for bar, group in zip(bars, banner.groups, strict=True)
    )
    rows = [trait for key in segments.keys for trait in traits_of(source, key)]
    columns = [Label("", name) for name in segments.rule.names]
    table = compare(rows, banner.groups, source.population)
    figure = _figure(segments, evidence)
    return SegmentSection(
        tr("Segments"),
        _facts(segments, source),
        verdict,
        summary,
        cautions,
        list(map(Portrait, segments.rule.names, sizes, portraits(segments, banner))),
        figure and replace(figure, title=tr("Segments"), notice=notice).styled(settings),
        table_of(tr("Segments"), table, [row.label for row in rows], columns, note=tr(_BUILT)),
        segment_verdict.solutions_listing(segments),
        _short_form(segments, source),
    )


def _of_everyone(segments: Segmented, source: Traits) -> Segmented:
    """Segments that were found on a large file's subsample, with their sizes in the whole file."""
    members, eligible = source.answers(Key(segments.name)), source.everyone
    for keys in segments.rule.among:
        parts = source.survey.variable(keys[0].variable).breakdowns.items()
        first, *others = (Answer.of(part, breakdown, *keys) for part, breakdown in parts)
        eligible = eligible.combined(both_given, first.combined(any_given, *others))
    shares = compare(members, [], source.population).overall
    placed = sum(map(source.count, members))
    return replace(segments, shares=shares, placed=placed, eligible=source.count(eligible))


def segment_sheets(section: SegmentSection) -> list[Sheet]:
    tables = section.table, section.solutions, section.short_form
    return [Sheet(table.title, section.summary.heading, table) for table in tables]


def _facts(segments: Segmented, source: Traits) -> list[Fact]:
    rules = (Filter(keys[0].variable, tuple(key.option for key in keys)) for keys in segments.rule.among)
    group = all_of(condition(source.survey, rule)[0] for rule in rules)
    who = tr("The {placed:,} people who answered enough of these questions.", placed=segments.placed)
    facts = [
        Fact(tr("Made from"), [source.names.subject(key) for key in segments.keys]),
        Fact(tr("Who"), [who, tr("Only those who answered {group}.", group=group)][: 1 + bool(group)]),
    ]
    relative = Fact(tr("Ratings"), [tr("Each counts as above or below the person's own average, not as high or low.")])
    if source.census:
        facts[1].texts.append(tr("The file is large, so the segments were found and tested on a random subsample."))
    return facts + [relative] * segments.rule.space.relative


def _figure(segments: Segmented, evidence: Sequence[Evidence]) -> Figure | None:
    for found in evidence:
        if found.survey and is_their_map(found.analysis, segments) and found.n_axes > 1:
            figure = maps.cluster_figure(found, found.survey.answers(segments.name).iloc[:, 0][found.analysis.rows])
            return replace(figure, name="segments")
    return None


def _headers(key: Key, survey: Survey) -> str:
    return clip(", ".join(survey.headers[number - 1] for number in columns_behind(key, survey)), _LONGEST_HEADERS)


def _short_form(segments: Segmented, source: Traits) -> Listing:
    size = len(segments.rule.short_form.items) if segments.rule.short_form else 0
    rows = [
        (
            place,
            source.names.subject(key),
            _headers(key, source.survey),
            tr("Yes") if place <= size else "",
            float(accuracy),
        )
        for place, (key, accuracy) in enumerate(zip(segments.best_items, segments.accuracy, strict=True), 1)
    ]
    right = tr("Placed rightly by it and those above")
    note = tr(
        _SHORT_FORM,
        size=size,
        total=len(rows),
        accuracy=percent(segments.accuracy[size - 1]),
        largest=percent(segments.shares.max()),
        folds=FOLDS,
    )
    frame = pd.DataFrame(rows, columns=[tr("No."), tr("Question"), tr("Column"), tr("In the short form"), right])
    return Listing(tr("Short form"), frame, note, (right,))
