"""What a survey's questions say, apart from its maps."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from chimap.analysis.model import Report
from chimap.narrative.banner import Banner
from chimap.narrative.document import (
    Finding,
    QuestionResult,
    Section,
    Waves,
)
from chimap.narrative.evidence import Evidence
from chimap.narrative.findings import FEWEST_MAIN
from chimap.narrative.group_findings import differences_by
from chimap.narrative.outcomes import outcomes, unmapped_counts
from chimap.narrative.paths import path_figures
from chimap.narrative.questions import result_of
from chimap.narrative.tallies import tallies
from chimap.narrative.themes import with_themes
from chimap.narrative.tracking import Tracker
from chimap.narrative.traits import Traits
from chimap.narrative.trends import waves_of
from chimap.variables import Key


class SurveyResults(NamedTuple):
    """Empty for a file of tables.

    Attributes
    ----------
    differences : those between the groups that were asked for, or that make up for silent maps
    outcomes : the findings that the survey was probably run for
    further : other findings that need no map
    """

    questions: Sequence[QuestionResult] = ()
    differences: Sequence[Finding] = ()
    waves: Waves | None = None
    outcomes: Sequence[Finding] = ()
    further: Sequence[Finding] = ()


def banner_of(report: Report, source: Traits) -> Banner:
    """A subgroup to which every map is restricted is the subject of the whole report."""
    subgroups = [analysis.among for analysis in report.analyses]
    is_shared = subgroups and all(np.array_equal(subgroups[0], other) for other in subgroups)
    return Banner(source, report.by, subgroups[0] if is_shared else np.ones(source.survey.respondents, bool))


def survey_results(banner: Banner, evidence: Sequence[Evidence], sections: Sequence[Section]) -> SurveyResults:
    words, maps = {}, dict[str, list[int]]()
    for number, found in enumerate(evidence, 1):
        text = found.analysis.text
        if text and np.array_equal(found.analysis.among, banner.among):
            words[text.question.name] = found.rows
        for question in [] if found.analysis.shortfall else [text.question] if text else found.analysis.questions:
            maps.setdefault(question.name, []).append(number)
    counts, waves = list(tallies(banner, words)), None
    if banner.source.survey.wave:
        tracker = Tracker(banner.source, counts, banner.among)
        waves = waves_of(tracker, path_figures(tracker, banner, evidence, sections))
        counts = [tracker.with_sure_marks(tally, banner.parts.get(Key(tracker.wave.name), [])) for tally in counts]
    results = [result_of(tally, banner, maps.get(tally.question.name, [])) for tally in counts]
    results, themes = with_themes(banner.source, banner.among, counts, results)
    # Whoever names the maps has said what matters, and an outcome that pools the waves hides how it stands now.
    is_open = not waves and (not evidence or any(found.analysis.optional for found in evidence))
    first, further = outcomes(banner, counts) if is_open else ([], [])
    if is_open and len(sections) < FEWEST_MAIN:
        fitted = {question.name for found in evidence for question in found.analysis.questions}
        further += unmapped_counts(banner, (tally.question for tally in counts if tally.question.name not in fitted))
    said = [finding for section in sections for finding in section.findings if finding.bars] + first
    differences = differences_by(banner, counts) if banner.by or len(said) < FEWEST_MAIN else []
    if not banner.by:
        new = [finding for finding in differences if all(finding.questions != other.questions for other in said)]
        differences = new[: FEWEST_MAIN - len(said)]
    return SurveyResults(results, differences, waves, first, further + themes)
