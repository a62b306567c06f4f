"""How the groups of the banner differ, over every question, mapped or not."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import special

from chimap.analysis.wording import quote
from chimap.narrative.banner import Banner
from chimap.narrative.contrasts import LEAST_GAP, LEAST_WORD_GAP, PICKED_Z, contrast
from chimap.narrative.document import Finding, Point, Unit
from chimap.narrative.obvious import is_circumstance, is_recode, plainness, worth
from chimap.narrative.tallies import Tally
from chimap.narrative.traits import Form, Trait
from chimap.survey.wave_recipe import WAVE
from chimap.tabulation import LEVEL, SMALL_BASE
from chimap.translation import tr
from chimap.variables import Key, Role

# The sum of a scale's end says more than one of its steps, and an opinion more than who a group is made of.
_SUM, _DEMOGRAPHIC, _MOST_LISTED = 1.5, 0.3, 12


def differences_by(banner: Banner, tallies: Sequence[Tally]) -> list[Finding]:
    """The largest difference on each question, largest first; and a word on each `by` that shows none."""
    found: list[tuple[float, Finding]] = []
    silent = []
    if not banner.by:
        # What a recode shows, its source does.
        tallies = [tally for tally in tallies if not (tally.question.is_record or tally.question.role is Role.RECODE)]
    # How the waves differ is told as changes, which allow for the questionnaire.
    for part, columns in ((part, columns) for part, columns in banner.parts.items() if part.variable != WAVE):
        others = [tally for tally in tallies if not banner.source.depend(Key(tally.question.name), part)]
        tests = sum(np.count_nonzero(tally.comparison.z[:, columns]) for tally in others) / (1 + (len(columns) == 2))
        # Whatever is the largest of thousands of gaps must clear a bar set for that many.
        least_z = max(PICKED_Z, -special.ndtri(LEVEL / 2 / max(tests, 1) / len(banner.parts)))
        largest = [best for tally in others for best in _largest(tally, banner, columns, least_z)]
        found += sorted(largest, key=lambda best: -best[0])[:_MOST_LISTED]
        subject = quote(banner.groups[columns[0]].subject)
        if not tests:
            text = tr(
                "They have no answers in common, or fewer than {small_base} people on one side.", small_base=SMALL_BASE
            )
            silent.append(
                Finding(
                    Point.CAUTION, tr("The groups of {subject} could not be compared", subject=subject), text, by=part
                )
            )
        elif not largest:
            text = tr(
                "On no question that was compared does a group stand out by a margin that is both large and sure."
            )
            silent.append(
                Finding(Point.CAUTION, tr("Answers do not clearly differ by {subject}", subject=subject), text, by=part)
            )
    return [finding for _, finding in sorted(found, key=lambda best: -best[0])] + silent * bool(banner.by)


def _largest(tally: Tally, banner: Banner, columns: list[int], least_z: float) -> Iterator[tuple[float, Finding]]:
    rows = tally.places(Unit.SHARE, Unit.SUM)
    table, lines = tally.comparison.take(rows, columns), [tally.lines[row] for row in rows]
    traits = [line.measure for line in lines if isinstance(line.measure, Trait)]
    if not traits:
        return
    is_one_answer = len({line.part for line in lines}) == 1 and not banner.groups[columns[0]].is_file
    if is_one_answer and is_recode(tally.comparison.take(tally.places(Unit.SHARE), columns)):
        return
    gap = np.nan_to_num(table.value - table.rest)
    weights = [
        trait.telling
        * plainness(trait)
        * (_DEMOGRAPHIC if is_circumstance(trait) else _SUM if line.unit is Unit.SUM else 1)
        for line, trait in zip(lines, traits, strict=True)
    ]
    least = LEAST_WORD_GAP if tally.question.is_written else LEAST_GAP
    score = gap * table.z * np.array(weights)[:, None] * ((np.abs(table.z) > least_z) & (np.abs(gap) >= least))
    # Of two groups, the later one is told, as of two waves; of more, a group that stands above the others.
    score *= np.where(gap > 0, 1, 0.5) if len(columns) > 2 else np.arange(len(columns)) == len(columns) - 1
    score[[trait.form is Form.LOW for trait in traits]] *= 0.9
    if not banner.by:
        score *= worth(banner.source, traits, [banner.groups[column] for column in columns], table, score > 0)
    if score.any():
        row, column = map(int, np.unravel_index(score.argmax(), score.shape))
        group, cell = banner.groups[columns[column]], table.take([row], [column])
        yield float(score.max()), contrast(Point.DIFFERENCE, traits[row], group, cell)
