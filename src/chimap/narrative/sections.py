"""Each analysis as a section of the Document, with its sheets."""

from dataclasses import replace

import numpy as np
import pandas as pd

from chimap.analysis.model import MapKind
from chimap.analysis.segmented import Segmented
from chimap.analysis.segments.stage import is_their_map
from chimap.analysis.study.model import Figures
from chimap.analysis.wording import percent, sentence, series
from chimap.errors import Audience
from chimap.lexicon.shortening import clip, unnumbered
from chimap.narrative import guide, listings, maps
from chimap.narrative.document import Fact, Finding, Label, Listing, Point, Section, Segments, Sheet, Table, Unit
from chimap.narrative.evidence import Evidence
from chimap.narrative.factors import factor_figures, factor_listings
from chimap.narrative.figure import Figure
from chimap.narrative.findings import find
from chimap.narrative.grids import grid_listings, grid_tables, turned_figures
from chimap.narrative.notes import for_audience, publishable
from chimap.narrative.quotes import Quotes
from chimap.narrative.tables import OF_SUBSAMPLE, table_of
from chimap.narrative.traits import Form, Trait
from chimap.narrative.voices import VOICES_NOTE, voices
from chimap.tabulation import Comparison, compare
from chimap.translation import in_english, mark, phrase, spoken, tr
from chimap.variables import Breakdown, Key

_MOST_COLUMNS, _MOST_ROWS, _MOST_WORDS, _LONGEST_WORDING = 8, 60, 24, 400
_BASES = {
    MapKind.CROSSTAB: mark("Percentages of each column."),
    MapKind.GRID: mark("Percentages of those in each group who were asked."),
    MapKind.TEXT: mark("Percentages of all who wrote an answer."),
    MapKind.TICKS: mark("Percentages of those who were asked, even if they ticked no box."),
}
_ANSWERED = mark("Percentages of those who were asked and replied, “don’t know” included.")


def section_of(
    number: int, evidence: Evidence, notice: str, settings: Figures, segmented: Segmented | None = None
) -> tuple[Section, list[Sheet]]:
    """What the page shows of an analysis, and its tables in full."""
    analysis, findings = evidence.analysis, [replace(finding, section=number) for finding in find(evidence)]
    text, survey = analysis.text, evidence.survey
    quotes = Quotes(text.answers, text.samples, survey, text.words) if text and survey else None
    cited = [*analysis.by, *(finding.by for finding in findings)]
    parts = [
        part for part in dict.fromkeys([*cited, *evidence.leading_parts]) if part and part in evidence.leading_parts
    ]
    facts = _facts(evidence)

    def titled(figure: Figure) -> Figure:
        title = clip(analysis.title, 240) + (f" ({figure.title or tr(figure.name)})" if figure.name else "")
        return replace(figure, title=title, base=" ".join(dict(facts).get("Who", [])), notice=notice).styled(settings)

    figure, segments = (
        titled(maps.main_figure(evidence, {key for finding in findings for key in finding.keys})),
        _clusters(evidence, segmented),
    )
    figure = replace(figure, quotes=quotes.using) if quotes else figure
    inferred = [note for result in (analysis.test, analysis.bootstrap) if result for note in result.notes]
    section = Section(
        number,
        analysis.title,
        facts,
        guide.verdict(evidence),
        findings,
        for_audience(Audience.CLIENT, analysis.warnings),
        for_audience(Audience.ANALYST, analysis.warnings),
        figure,
        [
            titled(other)
            for other in (*turned_figures(evidence), *factor_figures(evidence), *maps.more_figures(evidence))
        ],
        evidence.is_readable,
        maps.how_to_read(evidence),
        guide.axis_notes(evidence),
        voices(evidence, parts, quotes) if quotes else [],
        tr(VOICES_NOTE),
        listings.matches_listing(evidence),
        _tables(evidence, _columns_shown(evidence, parts, cited)),
        segments and replace(segments, figure=titled(segments.figure)),
        [f"{analysis.guide.name}. {sentence(analysis.reason)}", *publishable([*analysis.notes, *inferred])],
        [
            listings.axes_listing(evidence),
            *grid_listings(evidence),
            *factor_listings(evidence),
            *listings.context_listing(evidence),
            *in_english(listings.merges_listing, evidence),
        ],
        "" if analysis.among.all() else sentence(analysis.base),
    )
    said = [(*v.group, v.language, ", ".join(v.words), "\n".join(v.quotes)) for v in section.voices]
    typical = pd.DataFrame(
        said, columns=[tr("Question"), tr("Group"), tr("Language"), tr("Typical words"), tr("Typical answers")]
    )
    tables: list[Table | Listing | None] = [*_tables(evidence), segments.table if segments else None]
    tables += [
        Listing(tr("Typical words"), typical, tr(VOICES_NOTE)),
        section.matches,
        *section.details,
        listings.points_listing(evidence),
    ]
    kept = [table for table in tables if isinstance(table, Table) or (table is not None and not table.frame.empty)]
    return section, [
        Sheet(f"{number} " + (tr("Matching words") if table is section.matches else table.title), analysis.title, table)
        for table in kept
    ]


def _facts(evidence: Evidence) -> list[Fact]:
    """The questions as they were put, and who is on the map."""
    analysis, facts = evidence.analysis, []
    questions = [analysis.text.question, *analysis.questions] if analysis.text else analysis.questions
    wordings = list(dict.fromkeys(clip(unnumbered(spoken(q.wording or q.name)), _LONGEST_WORDING) for q in questions))
    first = 1 if analysis.text or len(wordings) == 1 else 0
    facts.append((tr("Question"), [wording for wording in wordings[:first] if wording != analysis.title]))
    facts.append((tr("Set against") if first else tr("Questions"), wordings[first:]))
    who = sentence(analysis.base)
    if analysis.respondents:
        who = (
            tr("{who} ({count:,} on the map)", who=who.removesuffix("."), count=analysis.respondents)
            if evidence.source
            else tr("{who} Total: {respondents:,}", who=who, respondents=analysis.respondents)
        )
        if analysis.is_sampled:
            who = tr("{who}, drawn at random", who=who)
        elif analysis.subsample:
            who = tr(
                "{who}; the map is tested on a random {subsample:,} of them",
                who=who,
                subsample=analysis.subsample,
            )
        elif analysis.effective_size and abs(analysis.effective_size - analysis.respondents) >= 0.5:
            who = tr(
                "{who}, who count as {effective_size:,.0f} after weighting",
                who=who,
                effective_size=analysis.effective_size,
            )
        who += "."
    return [Fact(term, texts) for term, texts in [*facts, (phrase("Who"), [who.strip()])] if any(texts)]


def _columns_shown(evidence: Evidence, parts: list[Key], cited: list[Key | None]) -> list[int]:
    """The groups that a page has room for: those of the findings, then those that differ most."""
    columns: list[int] = []
    for part in parts if (table := evidence.comparison) else ():
        run = [place for place, owner in enumerate(evidence.column_parts) if owner == part][: 3 * _MOST_COLUMNS]
        fits = len(columns) + len(run) <= _MOST_COLUMNS + 3 * (part in cited)
        differs = part in cited or (table is not None and table.notable[:, run].any() and not evidence.is_chance)
        if (differs and fits) or (not columns and not (evidence.analysis.text and evidence.is_chance)):
            columns += run
    return columns


def _rows_shown(evidence: Evidence, table: Comparison, labels: list[Label]) -> list[int]:
    """The first questions, each whole, or the words that are most used or differ most."""
    headings = pd.Series([label.heading for label in labels])
    if evidence.analysis.text:
        interest = pd.Series(np.abs(table.z * table.notable).max(axis=1, initial=0) + 20 * table.overall)
        ranks = interest.groupby(headings).rank(method="first", ascending=False)
        return list(np.flatnonzero(ranks <= max(_MOST_WORDS // headings.nunique(), 8)))
    return list(np.flatnonzero(headings.isin(headings[:_MOST_ROWS])))


def _tables(evidence: Evidence, shown: list[int] | None = None) -> list[Table]:
    """The percentages and the averages: in full, or for the columns `shown` on the page."""
    if evidence.stacked:
        return grid_tables(evidence)
    (labels, columns), kind = evidence.labels, evidence.analysis.kind
    scores = tr("Mean ranks, in which 1 is first.") if kind is MapKind.RANKING else tr("Steps in words count from 1.")
    are_mentions = kind is MapKind.TICKS and all(question.holds_mentions for question in evidence.analysis.questions)
    base = tr(_ANSWERED) if are_mentions else tr(_BASES.get(kind, _ANSWERED))
    tables = [(tr("Percentages"), evidence.comparison, labels, Unit.SHARE, base)]
    if evidence.means and evidence.source:
        names = [Label("", evidence.source.names.subject(key)) for key in evidence.means.rows]
        tables.append(
            (tr("Averages"), evidence.means, names, Unit.MEAN, tr("{scores} “Don’t know” is left out.", scores=scores))
        )
    found = []
    for title, whole, names, unit, note in tables:
        if whole is None:
            continue
        table, heads = whole, columns
        if shown is not None:
            rows = _rows_shown(evidence, whole.take(slice(None), shown), names)
            table, names, heads = whole.take(rows, shown), [names[r] for r in rows], [columns[c] for c in shown]
            note += (" " + tr("The workbook has more.")) * (table.value.shape != whole.value.shape)
        found.append(table_of(title, table, names, heads, [unit] * len(names), note, every_base=shown is None))
    return found


def _clusters(evidence: Evidence, segmented: Segmented | None) -> Segments | None:
    """Those of the segments' own map are the segments, which have a part of their own."""
    analysis, source = evidence.analysis, evidence.source
    if analysis.clusters is None or analysis.weights is None or source is None:
        return None
    if segmented and is_their_map(analysis, segmented):
        return None
    names = [phrase("Cluster {number}", number=number) for number in range(1, analysis.clusters.n_clusters + 1)]
    codes = analysis.clusters.labels.reindex(range(source.survey.respondents)).fillna(0).to_numpy(int) - 1
    clusters = source.recoded(Key(""), Breakdown(tuple(Key("", option=name) for name in names), codes))
    rows = evidence.rows + [g for g in evidence.groups if g.form is not Form.LOW and g not in evidence.rows]
    # Only the respondents in memory have a cluster.
    found, shares = compare(rows, clusters, source.survey.design), compare(clusters, [], source.survey.design).overall
    portraits = [
        Finding(
            Point.COUNT,
            tr("{name}: {share} of respondents", name=cluster.name, share=percent(share)),
            _portrait(found, rows, column),
        )
        for column, (cluster, share) in enumerate(zip(clusters, shares, strict=True))
    ]
    if evidence.is_chance:
        text = tr("The map does not beat chance, so these clusters only slice noise.")
        portraits = [Finding(Point.CAUTION, tr("These are not real segments"), text)]
    note = tr("The clusters were built to differ on the mapped answers, so there the marks only describe.")
    if analysis.subsample or analysis.is_sampled:
        portraits = [replace(each, text=f"{each.text} {tr(OF_SUBSAMPLE)}") for each in portraits]
        note += f" {tr(OF_SUBSAMPLE)}"
    table = table_of(tr("Clusters"), found, [r.label for r in rows], [Label("", c.name) for c in clusters], note=note)
    index = analysis.weights.index
    members = pd.Series(pd.Categorical.from_codes(codes[index], pd.Index(map(spoken, names))), index)
    return Segments(portraits, table, maps.cluster_figure(evidence, members))


def _portrait(table: Comparison, rows: list[Trait], column: int) -> str:
    z = table.z[:, column] * table.notable[:, column] * [row.telling for row in rows]
    strength = np.where([row.form is Form.HIGH for row in rows], abs(z), z)
    parts = [
        tr(
            mark("only {share} {verb} (others: {rest})") if z[row] < 0 else mark("{share} {verb} (others: {rest})"),
            share=percent(table.value[row, column]),
            verb=rows[row].verb,
            rest=percent(table.rest[row, column]),
        )
        for row in np.argsort(-strength)[:3]
        if strength[row] > 0
    ]
    return sentence(series(parts)) if parts else tr("No answer is clearly more common here than elsewhere.")
