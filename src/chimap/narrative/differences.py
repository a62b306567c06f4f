"""Findings on how groups differ."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from chimap.analysis.wording import percent, quote, series
from chimap.lexicon.words import is_non_answer
from chimap.narrative.comparisons import compare, share_test
from chimap.narrative.evidence import Evidence
from chimap.narrative.statements import LEAST_GAP, PICKED_Z, Statement, against, fitting
from chimap.narrative.traits import Trait

_LEAST_WORD_GAP = 0.03


def group_differences(evidence: Evidence, most: int) -> Iterator[Statement]:
    """The largest differences between groups, each on another variable; first those that the user asked for."""
    table, rows, groups = evidence.comparison, evidence.rows, evidence.groups
    if table is None or not groups or groups[0] in evidence.traits:
        return
    sayable = np.array([row.telling and row.sample not in evidence.noisy_samples for row in rows])
    gap = np.nan_to_num(table.value - table.rest)
    least = _LEAST_WORD_GAP if evidence.analysis.text else LEAST_GAP
    # A score has no row for its low half, so a group that gives low scores shows as a shortfall.
    either_way = np.array([row.kind == "high" for row in rows])[:, None]
    score = np.where(
        table.notable & sayable[:, None] & (np.where(either_way, abs(gap), gap) >= least), gap * table.z, 0
    )
    variables = np.array([group.variable for group in groups], object)
    asked = variables == evidence.by
    if asked.any() and not table.z[:, asked].any():
        text = "Its groups are too small to compare, or have no answers in common."
        yield Statement(f"No comparison by {quote(groups[0].subject)}.", text)
    elif asked.any() and not score[:, asked].any():
        lead = f"No clear difference by {quote(groups[0].subject)}."
        yield Statement(lead, "No group stands out from the others by a margin that is both large and sure.", key=True)
    for turn in range(most + int(asked.any())):
        open_cells = score * asked if turn < 2 and (score * asked).any() else score * ~asked
        if not open_cells.any():
            return
        row, column = map(int, np.unravel_index(open_cells.argmax(), score.shape))
        twins = _twins(evidence, row, column)
        shares = [(table.value[own, column], table.rest[own, column]) for own in (row, *twins)]
        yield _difference(groups[column], [rows[own] for own in (row, *twins)], shares)
        score[np.array([own.variable == rows[row].variable for own in rows])] = score[twins] = 0
        # The next finding should come from another part of the map.
        for end in (end for axis in evidence.sound_axes for end in evidence.ends(axis) if rows[row] in end):
            score[[own in end for own in rows]] /= 2
        score[:, np.arange(len(groups)) == column if asked[column] else variables == variables[column]] = 0


def word_families(evidence: Evidence) -> Iterator[Statement]:
    """Where single words are too rare to tell, the group that most uses any of the words at each end of an axis."""
    for end in evidence.ends(evidence.sound_axes[0]) if evidence.sound_axes and evidence.groups else ():
        words = [word for word in end if word.sample == end[0].sample][:4]
        if len(words) < 2:
            continue
        family = replace(
            words[0],
            name=series((word.name for word in words), "or"),
            verb=f"mention {series((quote(word.name) for word in words), 'or')}",
            has=np.any([word.has for word in words], axis=0),
        )
        table = compare([family], evidence.groups, evidence.weights)
        if table.z.max() > PICKED_Z:
            column = int(table.z.argmax())
            found = _difference(evidence.groups[column], [family], [(table.value[0, column], table.rest[0, column])])
            yield replace(found, lead=f"Who mentions {series(quote(word.name) for word in words)}.")


def _twins(evidence: Evidence, row: int, column: int) -> list[int]:
    """The rows of a word's sure matches in other languages, where they show the same difference."""
    text, table, word = evidence.analysis.text, evidence.comparison, evidence.rows[row]
    if text is None or text.nearest is None or table is None:
        return []
    pairs = text.nearest[text.nearest["sure"] & (text.nearest["word"] == word.name)]
    points = {f"{pair.other_sample}: {pair.nearest}" for pair in pairs.itertuples() if str(pair.sample) == word.sample}
    agree = table.notable[:, column] & (table.z[:, column] > 0)
    return [
        place
        for place, own in enumerate(evidence.rows)
        if own.point in points and agree[place] and own.sample not in evidence.noisy_samples
    ]


def _difference(group: Trait, traits: list[Trait], shares: list[tuple[float, float]]) -> Statement:
    who = f"Of those who {group.verb}"
    if group.is_named_group:
        who = f"In the group {quote(group.title)}"
    text = f"{who}, {percent(shares[0][0])} {traits[0].verb}, {against(shares[0])}"
    leads = [f"Answers differ by {quote(group.subject)}."] * (not group.long_question)
    leads += [f"Who chooses {quote(traits[0].title)}."] * (traits[0].kind == "tick") + ["Groups differ."]
    if traits[0].kind == "word":
        text += f" who wrote in {traits[0].heading}" if traits[0].heading else ""
        for twin, (share, rest) in zip(traits[1:], shares[1:], strict=True):
            text += f". In {twin.heading}, {percent(share)} {twin.verb}, against {percent(rest)}"
        side = {"high": "a high ", "low": "a low "}.get(group.kind, "")
        words = series(quote(trait.name) for trait in traits)
        verb = "go" if len(traits) > 1 else "goes"
        lead = f"{words} {verb} with {side}{quote(group.title)}{' score' if side else ''}."
        leads = [lead] * (group.subject.count(" ") < 4) + [f"Who mentions {words}."]
    return Statement(fitting(*leads), f"{text}.", shares[0], variable=group.variable)


def table_differences(evidence: Evidence) -> Iterator[Statement]:
    """The largest gaps between two columns of one banner, each in a new row and column."""
    if (table := evidence.comparison) is None:
        return
    banners = np.array([banner for banner, _ in table.columns], object)
    if not (tested := np.isfinite(table.base).any()):
        text = "The table does not say how many people it counts, so its differences cannot be told from chance."
        yield Statement("Not tested.", text, caution=True)
    gap = np.nan_to_num(table.value - table.rest)
    score = np.where(table.notable & (gap > 0), gap * table.z, 0) if tested else gap * (gap >= LEAST_GAP)
    score[[is_non_answer(name) for _, name in table.rows]] = 0
    for _ in range(3):
        if not score.any():
            return
        row, column = map(int, np.unravel_index(score.argmax(), score.shape))
        score[row] = score[:, column] = 0
        values, bases = table.value[row], table.base[row]
        apart = share_test(values[column], bases[column], values, bases) if tested else values[column] - values
        other = int(np.where(banners == banners[column], apart, -np.inf).argmax())
        answer, group, rival = map(quote, (table.rows[row][1], table.columns[column][1], table.columns[other][1]))
        lead = (
            f"{answer} differs by {quote(banners[column])}." if banners[column] else f"{answer} stands out in {group}."
        )
        high, low = map(percent if values[column] >= 0.03 else "{:.2%}".format, values[[column, other]])
        text = f"It makes up {high} of {group}, against {low} of {rival}."
        if evidence.analysis.crosstab is not None and evidence.analysis.crosstab.percentages:
            text = f"It reaches {high} in {group}, against {low} in {rival}."
        yield Statement(lead, text, (values[column], values[other]), variable=banners[column])
