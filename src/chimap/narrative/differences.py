"""Findings on how groups differ."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from chimap.analysis.wording import percent, quote, series
from chimap.lexicon import is_catch_all, is_non_answer
from chimap.narrative.contrasts import LEAST_GAP, PICKED_Z, against, bars_of, fitting
from chimap.narrative.document import Bar, Finding
from chimap.narrative.evidence import Evidence
from chimap.narrative.traits import Form, Trait
from chimap.tabulation import Comparison, share_test
from chimap.variables import Key

_LEAST_WORD_GAP = 0.03


def group_differences(evidence: Evidence, most: int) -> Iterator[Finding]:
    """The largest differences between groups, each on another question; first those that the user asked for."""
    table, rows, groups = evidence.comparison, evidence.rows, evidence.groups
    if table is None or not groups or groups[0] in evidence.traits:
        return
    sayable = np.array([row.telling and row.sample not in evidence.noisy_samples for row in rows])
    gap = np.nan_to_num(table.value - table.rest)
    # A score has no row for its low end, so a group that gives low scores shows as a shortfall.
    size = np.where(np.array([row.form is Form.HIGH for row in rows])[:, None], abs(gap), gap)
    is_large = size >= (_LEAST_WORD_GAP if evidence.analysis.text else LEAST_GAP)
    score = np.where(table.notable & sayable[:, None] & is_large, gap * table.z, 0)
    asked = np.array([group.part in evidence.analysis.by for group in groups])
    if asked.any() and not table.z[:, asked].any():
        text = "Its groups are too small to compare, or have no answers in common."
        yield Finding(f"No comparison by {quote(groups[0].subject)}.", text)
    elif asked.any() and not score[:, asked].any():
        text = "No group stands out from the others by a margin that is both large and sure."
        yield Finding(f"No clear difference by {quote(groups[0].subject)}.", text, is_main=True)
    for turn in range(most + int(asked.any())):
        open_cells = score * asked if turn < 2 and (score * asked).any() else score * ~asked
        if not open_cells.any():
            return
        row, column = map(int, np.unravel_index(open_cells.argmax(), score.shape))
        alike = [row, *_twins(evidence, table, row, column)]
        yield _difference(groups[column], [rows[place] for place in alike], table.take(alike, [column]))
        score[[other.part == rows[row].part for other in rows]] = score[alike] = 0
        # The next finding should come from another part of the map.
        for end in (end for axis in evidence.sound_axes for end in evidence.ends(axis) if rows[row] in end):
            score[[other in end for other in rows]] /= 2
        score[:, column if asked[column] else [group.part == groups[column].part for group in groups]] = 0


def word_families(evidence: Evidence) -> Iterator[Finding]:
    """Where single words are too rare to tell, the group that most uses any of the words at each end of an axis."""
    for end in evidence.ends(evidence.sound_axes[0]) if evidence.sound_axes and evidence.groups else ():
        words = [word for word in end if word.sample == end[0].sample][:4]
        if len(words) < 2:
            continue
        names = [quote(word.name) for word in words]
        family = replace(words[0], verb=f"mention {series(names, 'or')}", has=np.any([w.has for w in words], axis=0))
        table = evidence.compare([family], evidence.groups)
        if table.z.max() > PICKED_Z:
            column = int(table.z.argmax())
            found = _difference(evidence.groups[column], [family], table.take([0], [column]))
            yield replace(found, heading=f"Who mentions {series(names)}.")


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


def _difference(group: Trait, traits: list[Trait], cells: Comparison) -> Finding:
    trait, bars = traits[0], bars_of(cells, 0, 0, group.name)
    is_named = group.form is Form.ANSWER and group.subject.count(" ") < 3
    who = f"In the group {quote(group.title)}" if is_named else f"Of those who {group.verb}"
    text = f"{who}, {percent(bars[0].share)} {trait.verb}, {against(bars)}"
    heading = fitting(f"Answers differ by {quote(group.subject)}.", "Groups differ.")
    if trait.form is Form.WORD:
        text += f" who wrote in {trait.label.heading}" if trait.label.heading else ""
        for twin, share, rest in zip(traits[1:], cells.value[1:, 0], cells.rest[1:, 0], strict=True):
            text += f". In {twin.label.heading}, {percent(share)} {twin.verb}, against {percent(rest)}"
        heading = f"Who mentions {series(quote(word.name) for word in traits)}."
    return Finding(heading, f"{text}.", bars, by=group.part)


def table_differences(evidence: Evidence) -> Iterator[Finding]:
    """In the table of a file, the largest gaps between two columns of one banner, each in a new row and column."""
    if (table := evidence.comparison) is None or evidence.analysis.crosstab is None:
        return
    banners = np.array([column.variable for column in table.columns], object)
    if not (tested := np.isfinite(table.base).any()):
        text = "The table does not say how many people it counts, so its differences cannot be told from chance."
        yield Finding("Not tested.", text, caution=True)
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
        heading = f"{answer} differs by {quote(banner)}." if banner else f"{answer} stands out in {group}."
        high, low = map(percent if values[column] >= 0.03 else "{:.2%}".format, values[[column, other]])
        text = f"It makes up {high} of {group}, against {low} of {rival}."
        if evidence.analysis.crosstab.percentages:
            text = f"It reaches {high} in {group}, against {low} in {rival}."
        yield Finding(heading, text, bars, by=Key(banner))
