"""The findings of one analysis, and the few of all that open the report."""

from collections.abc import Iterator, Sequence

from chimap.analysis.wording import percent, quote, series
from chimap.lexicon import is_none_of_these, plain
from chimap.lexicon.vocabulary import words
from chimap.methods.artefacts import Cause
from chimap.narrative.differences import group_differences, table_differences, word_families
from chimap.narrative.document import Finding, Point, Section
from chimap.narrative.evidence import Evidence
from chimap.narrative.grid_findings import grid_findings, pair_findings
from chimap.narrative.guide import flaw_subject
from chimap.narrative.patterns import patterns
from chimap.narrative.theme_places import ThemeEvidence, ThemePlaces
from chimap.narrative.toplines import toplines
from chimap.narrative.traits import Traits
from chimap.text.languages import language_name
from chimap.translation import mark, tr
from chimap.variables import Key

FEWEST_MAIN, MOST_MAIN, _MOST_MAIN_BY = 3, 5, 3
# Beyond the fewest, a main finding must hold this much interest. The others are what it keeps beside a like one.
_LEAST_INTEREST, _SAME_MAP, _SAME_POINT, _SAME_GROUPS, _IN_DOUBT = 0.04, 0.45, 0.65, 0.6, 0.5
# A heading of more letters than this is read less readily.
_SHORT_HEADING, _LONG_HEADING, _UNREADABLE = 100, 170, 0.1
_ONLY = {
    Cause.TICKS: mark(
        "People differ in how many boxes they tick. Beyond that, the map shows no more than chance would."
    ),
    Cause.FILTER: mark("The map shows only who was asked which questions."),
    Cause.BLANKS: mark("The map shows only who gave no real answer."),
    Cause.RARE: mark("The map shows only a few rare answers, which say little about most people."),
}


def find(evidence: Evidence) -> list[Finding]:
    """All that an analysis supports: cautions, plain counts, patterns, then differences between groups."""
    if evidence.is_chance:
        heading = tr("The answers to {title} show no pattern beyond chance", title=quote(evidence.analysis.title))
        text = tr("Unrelated answers could give the same map, so no pattern is drawn from it.")
        return [*toplines(evidence), Finding(Point.CAUTION, heading, text)]
    if evidence.stacked:
        return grid_findings(evidence)
    if evidence.is_table:
        differences = group_differences(evidence, 3) if evidence.source else table_differences(evidence)
        return [*toplines(evidence), *differences, *pair_findings(evidence)]
    found = [*_cautions(evidence), *toplines(evidence)]
    if not evidence.analysis.text:
        return [*found, *patterns(evidence), *group_differences(evidence, 2)]
    said = list(group_differences(ThemeEvidence(evidence.analysis, evidence.source), 4))
    said += group_differences(evidence, 4 - len(said))
    said += word_families(evidence) if len(said) < 2 and evidence.n_passing else []
    if not said and evidence.p_value is not None:
        text = tr("Taken together, the words go with the other answers, but only faintly.")
        said = [Finding(Point.CAUTION, tr("No single word sets a group clearly apart"), text)]
    themes = ThemePlaces.of(evidence)
    return [*found, *said, *(themes.findings() if themes else ())]


def _cautions(evidence: Evidence) -> Iterator[Finding]:
    flaws = [flaw for axis in evidence.read_axes[:2] for flaw in evidence.flaws(axis)]
    for flaw in [flaw for flaw in flaws if flaw.kind in (Cause.METADATA, Cause.LANGUAGE)][:1]:
        cause = flaw_subject(flaw.subject) if flaw.kind == Cause.METADATA else tr("The language of the questionnaire")
        counting = any(other.kind == Cause.TICKS for other in evidence.flaws(flaw.axis))
        contrast = tr("the main contrast") if flaw.axis == 1 else tr("the second contrast")
        share = percent(flaw.strength)
        text = (
            tr(
                "{cause} accounts for {share} of {contrast} on this map, which is mostly how many boxes were ticked.",
                cause=cause,
                share=share,
                contrast=contrast,
            )
            if counting
            else tr(
                "{cause} accounts for {share} of {contrast} on this map.", cause=cause, share=share, contrast=contrast
            )
        )
        yield Finding(Point.BIAS, tr("Some differences may come from how, where or by whom people were asked"), text)
    if evidence.n_passing == 1 and (kinds := [flaw.kind for flaw in flaws if flaw.kind in _ONLY]):
        yield Finding(Point.CAUTION, tr("The map shows no pattern in the answers themselves"), tr(_ONLY[kinds[0]]))
    if noisy := [language_name(sample) for sample in evidence.noisy_samples]:
        text = tr("Their words are tied to the other answers no more than chance would give. They are grey on the map.")
        yield Finding(Point.CAUTION, tr("The {names} answers show no pattern", names=series(noisy)), text)


def _names(finding: Finding) -> set[str]:
    """The answer that a finding leads with, and its question."""
    return {name for key in finding.keys[:1] for name in (key.option or key.item or str(key), key.variable)}


def _count_alike(source: Traits, first: Finding, second: Finding) -> bool:
    """Whether two findings count one question, as its words and its themes do."""
    counted = [Key(each.keys[0].variable) for each in (first, second) if each.point is Point.COUNT and each.keys]
    return len(set(counted)) == 2 and source.depend(*counted)


def _say_the_same(first: Finding, second: Finding) -> bool:
    """Whether they tell of one group and one answer in the same figures, as a question and its twin do."""
    ours, theirs = (
        ([key.option for key in each.keys], [(bar.label, percent(bar.value)) for bar in each.bars])
        for each in (first, second)
    )
    return bool(first.bars) and ours == theirs and all(ours[0])


def _is_on_the_survey(finding: Finding, source: Traits) -> bool:
    """Whether the commonest words of an open question show that it collects remarks on the questionnaire."""
    remarks = (key for key in finding.keys if words("wording.the_survey").match(plain(key.option)))
    return finding.point is Point.COUNT and any(source.survey[key.variable].is_written for key in remarks)


def _readability(finding: Finding, source: Traits | None) -> float:
    """Less for a long heading, a doubtful reading, a name that is a code, or a list that "None of these" leads."""
    value = min(_SHORT_HEADING / len(finding.heading), 1) * min(_LONG_HEADING / len(finding.heading), 1)
    if source is None:
        return value
    if _is_on_the_survey(finding, source):
        return 0
    is_empty = any(is_none_of_these(key.option) for key in finding.keys[:1])
    value *= _UNREADABLE if is_empty or not all(map(source.names.reads_well, finding.keys)) else 1
    return float(value * _IN_DOUBT ** sum(not source.is_sure(name) for name in finding.questions))


def main_findings(
    asked_for: Sequence[Finding],
    outcomes: Sequence[Finding],
    sections: Sequence[Section],
    counts: Sequence[Finding],
    source: Traits | None,
) -> list[Finding]:
    """The differences that were asked for, the outcomes, then the findings that tell most and repeat each other least.

    `counts` are further findings, which have no map.
    """
    firsts = list({finding.by: finding for finding in reversed(asked_for)}.values())[::-1]
    chosen = list(dict.fromkeys([*firsts, *asked_for]))[: min(max(_MOST_MAIN_BY, len(firsts)), MOST_MAIN)]
    chosen = [finding for finding in asked_for if finding in chosen]
    candidates = [finding for section in sections for finding in section.findings] + list(counts)
    biased = {finding.section for finding in candidates if finding.point is Point.BIAS}
    mapped = {finding.keys: finding for finding in candidates if finding.point is Point.COUNT}
    chosen += [mapped.get(finding.keys, finding) for finding in outcomes][: MOST_MAIN - len(chosen)]

    alone = {f: f.interest * _readability(f, source) * (_IN_DOUBT if f.section in biased else 1) for f in candidates}

    def interest(finding: Finding) -> float:
        value = alone[finding]
        for other in chosen:
            if set(finding.keys) == set(other.keys) or (finding.by == other.by and finding.keys[:1] == other.keys[:1]):
                return 0
            if _say_the_same(finding, other) or (source and _count_alike(source, finding, other)):
                return 0
            value *= _SAME_MAP if 0 < finding.section == other.section and len(sections) > 1 else 1
            value *= _SAME_MAP if _names(finding) & _names(other) else 1
            value *= _SAME_POINT if finding.point is other.point else 1
            if finding.by and finding.by == other.by:
                value *= _SAME_GROUPS ** (1 + (finding.keys[1:] == other.keys[1:]))
        return value

    while len(chosen) < MOST_MAIN and (best := max(candidates, key=interest, default=None)):
        if interest(best) <= (0 if len(chosen) < FEWEST_MAIN else _LEAST_INTEREST):
            break
        chosen.append(best)
    # Where there is little to say, the reader is told why.
    empty = [finding for finding in candidates if finding.point is Point.CAUTION]
    return chosen + empty[: max(FEWEST_MAIN - len(chosen), 0)]
