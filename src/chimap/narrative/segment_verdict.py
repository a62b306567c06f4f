"""Whether segments are real, and what else a reader must know before using them."""

from collections.abc import Iterator

import pandas as pd

from chimap.analysis.segmented import Segmented
from chimap.analysis.wording import percent, quote, series
from chimap.interpret.segments.solutions import LEAST_SHARE, NULL_SURVEYS, RESAMPLES, STABLE, Nature
from chimap.narrative.document import Finding, Listing, Point, Verdict
from chimap.translation import mark, tr

MOSTLY_LEVEL, _UNSTEADY, _MOST_PLACED = 0.6, 0.65, 0.8
_LABELS = {
    Nature.DISTINCT: ("pass", mark("Distinct groups")),
    Nature.OVERLAPPING: ("none", mark("No clear gaps")),
    Nature.SLICES: ("none", mark("Slices of a continuum")),
    Nature.ARBITRARY: ("fail", mark("Unstable")),
}
_HEADINGS = {
    Nature.DISTINCT: mark("People fall into {count} distinct segments"),
    Nature.OVERLAPPING: mark("People can be sorted into {count} segments, which shade into each other"),
    Nature.SLICES: mark("There are no natural segments: these {count} are slices of a continuum"),
    Nature.ARBITRARY: mark("These {count} segments are not real: another sample would give others"),
}
_TEXTS = {
    Nature.DISTINCT: mark(
        "They are tighter than if people differed only by degrees, and fewer people lie between them. In resamples, "
        "{share} of people stay in their segment."
    ),
    Nature.OVERLAPPING: mark(
        "They are tighter than slices of an even spread of opinion, but there is no gap between some of them: they "
        "may be overlapping types, or one uneven continuum. In resamples, {share} of people stay in their segment."
    ),
    Nature.SLICES: mark(
        "People who differed only by degrees would give much the same. The cut is repeatable, so it can serve as a "
        "convenient grouping: in resamples, {share} of people stay in their segment."
    ),
    Nature.ARBITRARY: mark(
        "In resamples, only {share} of people stay in their segment. Do not base decisions on them."
    ),
}
_COMPARED = mark(
    "Stability is the share of people who stay in their segment when each of {resamples} resamples is segmented "
    "afresh; under {stable}, a solution is unstable. The last figure is how much less spread is left within the "
    "segments than in {surveys} simulated surveys with the same answers and correlations, but no groups."
)


def verdict(segments: Segmented) -> Verdict:
    nature = segments.solution.nature
    return Verdict(
        _LABELS[nature][0], tr(_LABELS[nature][1]), tr(_TEXTS[nature], share=percent(segments.solution.stability))
    )


def heading(segments: Segmented) -> str:
    return tr(_HEADINGS[segments.solution.nature], count=segments.solution.count)


def cautions(segments: Segmented) -> Iterator[Finding]:
    solution, best = segments.solution, segments.suggested
    if best is not solution and (best.is_tight or solution.stability < STABLE <= best.stability):
        label, stability = quote(tr(_LABELS[best.nature][1])), percent(best.stability)
        text = tr(
            "With {count}, the verdict is {label}, and in resamples {stability} stay in their segment.",
            count=best.count,
            label=label,
            stability=stability,
        )
        yield Finding(
            Point.CAUTION,
            tr("{best} segments fit the answers better than {count}", best=best.count, count=solution.count),
            text,
        )
    if segments.level >= MOSTLY_LEVEL:
        text = tr(
            "Of what sets them apart, {share} is one shift on all questions alike: rating everything higher or lower, "
            "ticking more or fewer boxes, or keeping to one answer. That may be a real overall attitude, or only a "
            "way of answering.",
            share=percent(segments.level),
        )
        yield Finding(Point.BIAS, tr("The segments may rest on response style"), text)
    if segments.is_arch:
        text = tr("The answers follow one order, which bends into a curve. The segments are its ends and its middle.")
        yield Finding(Point.BIAS, tr("The segments rest on an arch: they are degrees of one thing"), text)
    if segments.is_narrow:
        text = tr("They are the first of the short form. The other questions add little.")
        yield Finding(Point.BIAS, tr("The segments mostly repeat the answers to one or two questions"), text)
    named = list(zip(map(quote, segments.rule.names), solution.stays, segments.shares, strict=True))
    if solution.stability >= STABLE and (weak := [name for name, stays, _ in named if stays < _UNSTEADY]):
        text = tr("In resamples, under {share} stay together in {names}.", share=percent(_UNSTEADY), names=series(weak))
        yield Finding(Point.CAUTION, tr("Not every segment is stable"), text)
    if small := [name for name, _, share in named if share < LEAST_SHARE]:
        text = tr("Under {share} of people are in {names}.", share=percent(LEAST_SHARE), names=series(small))
        yield Finding(Point.CAUTION, tr("Not every segment is large enough to act on"), text)
    if segments.placed < _MOST_PLACED * segments.eligible:
        text = tr(
            "{count:,} of {eligible:,} answered under half of these questions.",
            count=segments.eligible - segments.placed,
            eligible=segments.eligible,
        )
        yield Finding(Point.CAUTION, tr("Many people have no segment"), text)


def solutions_listing(segments: Segmented) -> Listing:
    rows = [
        (
            tr("{count} (in use)", count=each.count) if each is segments.solution else str(each.count),
            tr(_LABELS[each.nature][1]),
            " · ".join(map(percent, segments.shares if each is segments.solution else each.shares)),
            *(each.stability, each.explained, each.gain),
        )
        for each in segments.solutions
    ]
    shares = tr("Stability"), tr("Variance explained"), tr("Tighter than a continuum by")
    return Listing(
        tr("Solutions compared"),
        pd.DataFrame(rows, columns=[tr("Segments"), tr("Verdict"), tr("Sizes"), *shares]),
        tr(_COMPARED, resamples=RESAMPLES, stable=percent(STABLE), surveys=NULL_SURVEYS),
        shares,
    )
