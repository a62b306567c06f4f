"""Findings on how groups differ."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from chimap.analysis.wording import percent, quote, series
from chimap.lexicon import is_catch_all, is_non_answer
from chimap.narrative.contrasts import LEAST_GAP, LEAST_WORD_GAP, PICKED_Z, contrast, figures_of_bars
from chimap.narrative.deeds import Act, Deed
from chimap.narrative.document import Bar, Finding, Label, Point
from chimap.narrative.evidence import Evidence
from chimap.narrative.mentions import any_word
from chimap.narrative.obvious import worth
from chimap.narrative.traits import Form
from chimap.tabulation import Comparison, share_test
from chimap.translation import figure, tr
from chimap.variables import Key

# A reader cares more how men and women differ than how two opinions go together.
_DEMOGRAPHIC = 1.4
# Words that were put together because they mark a group overstate how much they do.
_FAMILY = 0.2


def group_differences(evidence: Evidence, most: int) -> Iterator[Finding]:
    """The largest differences between the groups of a map, each on another question."""
    table, rows, groups = evidence.comparison, evidence.rows, evidence.groups
    if table is None or evidence.source is None or not groups or groups[0] in evidence.traits:
        return
    gap = np.nan_to_num(table.value - table.rest)
    # A score has no row for its low end, so a group that gives low scores shows as a shortfall.
    size = np.where(np.array([row.form is Form.HIGH for row in rows])[:, None], abs(gap), gap)
    is_written = evidence.analysis.text or any(question.is_written for question in evidence.analysis.questions)
    is_large = size >= (LEAST_WORD_GAP if is_written else LEAST_GAP)
    is_large[[row.sample in evidence.noisy_samples for row in rows]] = False
    weights = worth(evidence.source, rows, groups, table, table.notable & is_large)
    weights *= [_DEMOGRAPHIC if group.is_group or group.part in evidence.analysis.by else 1 for group in groups]
    score = gap * table.z * weights
    for _ in range(most):
        if not score.any():
            return
        row, column = map(int, np.unravel_index(score.argmax(), score.shape))
        found = contrast(Point.DIFFERENCE, rows[row], groups[column], table.take([row], [column]), weights[row, column])
        twins = _twins(evidence, table, row, column)
        also = [
            tr(
                "In {language}, {share} {verb}, against {rest}.",
                language=rows[twin].label.heading,
                share=percent(table.value[twin, column]),
                verb=rows[twin].verb,
                rest=percent(table.rest[twin, column]),
            )
            for twin in twins
        ]
        yield replace(found, text=" ".join([found.text, *also]))
        score[[other.part == rows[row].part for other in rows]] = score[twins] = 0
        # The next finding should come from another part of the map.
        for end in (end for axis in evidence.sound_axes for end in evidence.ends(axis) if rows[row] in end):
            score[[other in end for other in rows]] /= 2
        score[:, [group.part == groups[column].part for group in groups]] = 0


def word_families(evidence: Evidence) -> Iterator[Finding]:
    """Where single words are too rare to tell, the group that most uses any of the words at each end of an axis."""
    for end in evidence.ends(evidence.sound_axes[0]) if evidence.sound_axes and evidence.groups else ():
        words = [word for word in end if word.sample == end[0].sample][:4]
        if len(words) < 2:
            continue
        names = series((quote(word.name) for word in words), "or")
        family = replace(any_word(words), name=names, deed=Deed(Act.MENTION, names))
        table = evidence.compare([family], evidence.groups)
        if table.z.max() > PICKED_Z:
            column = int(table.z.argmax())
            yield contrast(Point.DIFFERENCE, family, evidence.groups[column], table.take([0], [column]), _FAMILY)


def _twins(evidence: Evidence, table: Comparison, row: int, column: int) -> list[int]:
    """The rows of a word's sure matches in other languages, where they show the same difference."""
    text, word = evidence.analysis.text, evidence.rows[row]
    if text is None or (pairs := text.nearest) is None:
        return []
    pairs = pairs[pairs["sure"] & (pairs["word"] == word.name) & (pairs["sample"] == word.sample)]
    matches = set(zip(pairs["other_sample"], pairs["nearest"], strict=True))
    agree = table.notable[:, column] & (table.z[:, column] > 0)
    return [
        place
        for place, other in enumerate(evidence.rows)
        if (other.sample, other.name) in matches and agree[place] and other.sample not in evidence.noisy_samples
    ]


def table_differences(evidence: Evidence) -> Iterator[Finding]:
    """In the table of a file, the largest gaps between two columns of one banner, each in a new row and column."""
    if (table := evidence.comparison) is None or evidence.analysis.crosstab is None:
        return
    banners = np.array([column.variable for column in table.columns], object)
    if not (tested := np.isfinite(table.base).any()):
        text = tr("The table does not say how many people it counts, so its differences cannot be told from chance.")
        yield Finding(Point.BIAS, tr("These differences were not tested"), text)
    gap = np.nan_to_num(table.value - table.rest)
    score = np.where(table.notable & (gap > 0), gap * table.z, 0) if tested else gap * (gap >= LEAST_GAP)
    score[[is_non_answer(row.option) or is_catch_all(row.option) for row in table.rows]] = 0
    for _ in range(3):
        if not score.any():
            return
        row, column = map(int, np.unravel_index(score.argmax(), score.shape))
        score[row] = score[:, column] = 0
        values, bases, banner = table.value[row], table.base[row], banners[column]
        apart = share_test(values[column], bases[column], values, bases) if tested else values[column] - values
        other = int(np.where(banners == banner, apart, -np.inf).argmax())
        bars = tuple(Bar(table.columns[place].option, values[place], bases[place]) for place in (column, other))
        answer, group, rival = map(quote, (table.rows[row].option, bars[0].label, bars[1].label))
        heading = tr(
            "{answer} is more common in {columns} than in {rival}",
            answer=answer,
            columns=quote(table.columns[column]),
            rival=rival,
        )
        high, low = (
            percent(share) if values[column] >= 0.03 else figure(share, ".2%") for share in values[[column, other]]
        )
        text = tr(
            "In {title}, it reaches {high} in {group}, against {low} in {rival}.",
            title=quote(evidence.analysis.title),
            high=high,
            group=group,
            low=low,
            rival=rival,
        )
        shown = figures_of_bars(Label("", table.rows[row].option), bars, banner)
        interest = min(gap[row, column], 1 - gap[row, column])  # the widest gaps are the obvious ones
        keys = table.rows[row]._replace(item=evidence.analysis.title), table.columns[column]
        yield Finding(Point.DIFFERENCE, heading, text, bars, shown, keys, Key(banner), interest)
