"""Whether segments are real, and what else a reader must know before using them."""

from collections.abc import Iterator

import pandas as pd

from chimap.analysis.segmented import Segmented
from chimap.analysis.wording import percent, quote, series
from chimap.interpret.segments.solutions import LEAST_SHARE, NULL_SURVEYS, RESAMPLES, STABLE, Nature
from chimap.narrative.document import Finding, Listing, Point, Verdict

MOSTLY_LEVEL, _UNSTEADY, _MOST_PLACED = 0.6, 0.65, 0.8
_LABELS = {
    Nature.DISTINCT: ("pass", "Distinct groups"),
    Nature.OVERLAPPING: ("none", "No clear gaps"),
    Nature.SLICES: ("none", "Slices of a continuum"),
    Nature.ARBITRARY: ("fail", "Unstable"),
}
_HEADINGS = {
    Nature.DISTINCT: "People fall into {} distinct segments",
    Nature.OVERLAPPING: "People can be sorted into {} segments, which shade into each other",
    Nature.SLICES: "There are no natural segments: these {} are slices of a continuum",
    Nature.ARBITRARY: "These {} segments are not real: another sample would give others",
}
_TEXTS = {
    Nature.DISTINCT: "They are tighter than if people differed only by degrees, and fewer people lie between them. "
    "In resamples, {} of people stay in their segment.",
    Nature.OVERLAPPING: "They are tighter than slices of an even spread of opinion, but there is no gap between some "
    "of them: they may be overlapping types, or one uneven continuum. In resamples, {} of people stay in their "
    "segment.",
    Nature.SLICES: "People who differed only by degrees would give much the same. The cut is repeatable, so it can "
    "serve as a convenient grouping: in resamples, {} of people stay in their segment.",
    Nature.ARBITRARY: "In resamples, only {} of people stay in their segment. Do not base decisions on them.",
}
_COMPARED = (
    f"Stability is the share of people who stay in their segment when each of {RESAMPLES} resamples is segmented "
    f"afresh; under {percent(STABLE)}, a solution is unstable. The last figure is how much less spread is left within "
    f"the segments than in {NULL_SURVEYS} simulated surveys with the same answers and correlations, but no groups."
)


def verdict(segments: Segmented) -> Verdict:
    nature = segments.solution.nature
    return Verdict(*_LABELS[nature], _TEXTS[nature].format(percent(segments.solution.stability)))


def heading(segments: Segmented) -> str:
    return _HEADINGS[segments.solution.nature].format(segments.solution.count)


def cautions(segments: Segmented) -> Iterator[Finding]:
    solution, best = segments.solution, segments.suggested
    if best is not solution and (best.is_tight or solution.stability < STABLE <= best.stability):
        label, stability = quote(_LABELS[best.nature][1]), percent(best.stability)
        text = f"With {best.count}, the verdict is {label}, and in resamples {stability} stay in their segment."
        yield Finding(Point.CAUTION, f"{best.count} segments fit the answers better than {solution.count}", text)
    if segments.level >= MOSTLY_LEVEL:
        text = (
            f"Of what sets them apart, {percent(segments.level)} is one shift on all questions alike: rating "
            "everything higher or lower, ticking more or fewer boxes, or keeping to one answer. That may be a real "
            "overall attitude, or only a way of answering."
        )
        yield Finding(Point.BIAS, "The segments may rest on response style", text)
    if segments.is_arch:
        text = "The answers follow one order, which bends into a curve. The segments are its ends and its middle."
        yield Finding(Point.BIAS, "The segments rest on an arch: they are degrees of one thing", text)
    if segments.is_narrow:
        text = "They are the first of the short form. The other questions add little."
        yield Finding(Point.BIAS, "The segments mostly repeat the answers to one or two questions", text)
    named = list(zip(map(quote, segments.rule.names), solution.stays, segments.shares, strict=True))
    if solution.stability >= STABLE and (weak := [name for name, stays, _ in named if stays < _UNSTEADY]):
        text = f"In resamples, under {percent(_UNSTEADY)} stay together in {series(weak)}."
        yield Finding(Point.CAUTION, "Not every segment is stable", text)
    if small := [name for name, _, share in named if share < LEAST_SHARE]:
        text = f"Under {percent(LEAST_SHARE)} of people are in {series(small)}."
        yield Finding(Point.CAUTION, "Not every segment is large enough to act on", text)
    if segments.placed < _MOST_PLACED * segments.eligible:
        text = (
            f"{segments.eligible - segments.placed:,} of {segments.eligible:,} answered under half of these questions."
        )
        yield Finding(Point.CAUTION, "Many people have no segment", text)


def solutions_listing(segments: Segmented) -> Listing:
    rows = [
        (
            f"{each.count} (in use)" if each is segments.solution else str(each.count),
            _LABELS[each.nature][1],
            " · ".join(map(percent, segments.shares if each is segments.solution else each.shares)),
            *(each.stability, each.explained, each.gain),
        )
        for each in segments.solutions
    ]
    shares = "Stability", "Variance explained", "Tighter than a continuum by"
    return Listing(
        "Solutions compared", pd.DataFrame(rows, columns=["Segments", "Verdict", "Sizes", *shares]), _COMPARED, shares
    )
