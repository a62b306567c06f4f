"""What changed between the waves, in words and charts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from chimap.analysis.wording import counted, joined, percent, quote
from chimap.lexicon import plain
from chimap.lexicon.shortening import clip, unnumbered
from chimap.lexicon.unique import distinct
from chimap.narrative.contrasts import figures
from chimap.narrative.document import Bar, Change, Finding, Label, Listing, Point, Trend, TrendLine, Waves
from chimap.narrative.figure import Figure
from chimap.narrative.obvious import is_circumstance, plainness
from chimap.narrative.tracking import Tracker
from chimap.narrative.traits import Form, Trait
from chimap.narrative.uncompared import caution, uncompared
from chimap.tabulation import Answer
from chimap.tabulation.changes import Series
from chimap.translation import figure, labelled, mark, spoken, tr
from chimap.variables import Key, Kind

_MOST_MAIN, _MOST_TOLD, _MOST_REWORDED, _MOST_LINES, _LONGEST_WORDING = 3, 12, 3, 4, 200
# The sum of a scale's end says more than one of its steps; "don't know" and who was interviewed say less.
_SUM, _UNTELLING, _WHO = 1.2, 0.3, 0.4
# The largest of many gaps is likely to be overstated by this many standard errors.
_ERRORS = 2.5
# Two answers are one fact if they correlate this much, or name one thing in at least so many letters.
_ONE_FACT, _SHORTEST_NAME = 0.4, 4
# A shift this large in who was interviewed could account for other changes.
_OTHER_SAMPLE = 0.1
_NEARLY_ALL = 0.7
# Among millions, a change of a fraction of a point is sure. It is listed, but told only if none is larger.
_LEAST_TOLD = 0.01
_HEADINGS = {True: mark("More people {verb} than in {first}"), False: mark("Fewer people {verb} than in {first}")}
_PAST_HEADINGS = {
    True: mark("In {last}, more people {verb} than in {first}"),
    False: mark("In {last}, fewer people {verb} than in {first}"),
}
_ALSO = mark("In {wave} it was {share}.")
_REWORDED = mark("In {first} it read {old}, and in {last} {new}.")
_ANSWERS_REWORDED = mark("Its answers were not all worded alike in {first} and {last}.")
_NOT_COUNTED = mark("That may account for some or all of the difference, so it is not counted as a change.")
_FILTERED_TEXTS = {
    True: mark("Among those who were asked, the share rose from {before} in {first} to {after} in {last}."),
    False: mark("Among those who were asked, the share fell from {before} in {first} to {after} in {last}."),
}
_TEXTS = {
    True: mark("The share rose from {before} in {first} to {after} in {last}."),
    False: mark("The share fell from {before} in {first} to {after} in {last}."),
}


def waves_of(tracker: Tracker, paths: list[Figure]) -> Waves:
    found, names = tracker.found, tracker.names
    telling = [series for series in found.changes if abs(series.gap) >= _LEAST_TOLD]
    ranked = sorted(telling or found.changes, key=lambda series: -_interest(series))
    leading = list({series.answer.key.variable: series for series in reversed(ranked)}.values())
    leading.sort(key=ranked.index)
    main = _different_facts([series for series in ranked if not is_circumstance(_trait(series))] or ranked)
    told = [*main, *(s for s in leading if all(s.part.question is not other.part.question for other in main))]
    findings = [_finding(series, tracker) for series in told[:_MOST_TOLD]]
    unconfirmed = sorted(tracker.unconfirmed.changes, key=lambda series: -_interest(series))
    reworded = list({series.part.key: series for series in reversed(unconfirmed)}.values())
    reworded = sorted(reworded, key=unconfirmed.index)[:_MOST_REWORDED]
    cautions = [_reworded(series, tracker) for series in reworded]
    # One leads the report if it would have done so as a change.
    leads = bool(reworded) and (len(main) < _MOST_MAIN or _interest(reworded[0]) > _interest(main[-1]))
    not_compared = uncompared(tracker)
    return Waves(
        names,
        _summary(tracker),
        findings[: len(main)] or [_no_change(tracker)],
        [*cautions[:leads], *_other_sample(ranked, tracker), *caution(not_compared)],
        [*findings[len(main) :], *cautions[leads:]],
        [_change(series, names) for series in found.changes],
        [_change(series, names) for series in tracker.unconfirmed.changes],
        _listing(found.changes, names),
        not_compared,
        paths,
    )


def _trait(series: Series) -> Trait:
    assert isinstance(series.answer, Trait)
    return series.answer


def _interest(series: Series) -> float:
    """As much of the gap as is sure, which counts for less the fewer were asked."""
    trait, pair = _trait(series), list(series.pair)
    error = np.sqrt((series.shares[pair] * (1 - series.shares[pair]) / series.bases[pair]).sum())
    gap = max(abs(series.gap) - _ERRORS * error, abs(series.gap) / _ERRORS**2)
    weight = (_SUM if trait.form in (Form.HIGH, Form.LOW) else 1) * plainness(trait)
    weight *= (1 if trait.telling else _UNTELLING) * (_WHO if is_circumstance(trait) else 1)
    return float(gap * weight * trait.base.mean() ** 0.25)


def _different_facts(ranked: Sequence[Series]) -> list[Series]:
    chosen: list[Series] = []
    for series in ranked:
        if len(chosen) < _MOST_MAIN and not any(_are_one_fact(_trait(series), _trait(other)) for other in chosen):
            chosen.append(series)
    return chosen


def _are_one_fact(first: Trait, second: Trait) -> bool:
    """One question, one brand in two questions, or what largely the same people say."""
    if first.part == second.part or (first.key.variable == second.key.variable and first.form is not Form.TICK):
        return True
    for one, other in ((first, second), (second, first)):
        things = [*filter(None, one.part[1:])][:1]
        said = f" {plain(f'{other.subject} {other.key.item} {other.key.option}')} "
        if any(len(name) >= _SHORTEST_NAME and f" {plain(name)} " in said for name in things):
            return True
    both = np.array([trait.has[first.base & second.base] for trait in (first, second)], float)
    return bool(both.size and both.std(axis=1).all() and abs(np.corrcoef(both)[0, 1]) >= _ONE_FACT)


def _figures(series: Series, names: Sequence[str]) -> dict[str, str]:
    first, last = series.pair
    shares = [percent(series.shares[wave]) for wave in series.pair]
    before, after = shares if len(set(shares)) > 1 else (figure(series.shares[wave], ".1%") for wave in series.pair)
    key, question = series.answer.key, series.part.question
    linked = tr("link {title} with {option}", title=quote(question.title(key)), option=quote(key.option))
    verb = linked if question.kind is Kind.GRID else _trait(series).verb
    return {"verb": verb, "first": names[first], "last": names[last], "before": before, "after": after}


def _finding(series: Series, tracker: Tracker) -> Finding:
    trait, names, waves = _trait(series), tracker.names, series.waves
    words, rose = _figures(series, names), series.gap > 0
    heading, text = tr(_HEADINGS[rose], **words), tr(_TEXTS[rose], **words)
    if trait.base.sum() < _NEARLY_ALL * tracker.among.sum() * len(waves) / len(names):
        text = tr(_FILTERED_TEXTS[rose], **words)
    others = [wave for wave in waves if wave not in series.pair]
    if series.pair[1] != waves[-1]:
        heading = tr(_PAST_HEADINGS[rose], **words)
        text += " " + tr(_ALSO, wave=names[waves[-1]], share=percent(series.shares[waves[-1]]))
    elif len(others) == 1:
        text += " " + tr(_ALSO, wave=names[others[0]], share=percent(series.shares[others[0]]))
    bars = tuple(Bar(names[wave], float(series.shares[wave]), float(series.bases[wave])) for wave in series.pair)
    columns = [Label(spoken(tracker.wave.caption), names[wave]) for wave in waves]
    table = figures(Label(trait.subject, trait.name), columns, list(series.shares[waves]), list(series.bases[waves]))
    keys, by = (trait.point,), Key(tracker.wave.name)
    return Finding(Point.CHANGE, heading, text, bars, table, keys, by, _interest(series), trend=_trend(series, tracker))


def _trend(series: Series, tracker: Tracker) -> Trend:
    """With the other answers to its question that changed most, if they are counted alike."""
    trait = _trait(series)
    beside = [
        other
        for other in tracker.found.changes
        if other is not series and _trait(other).label.heading == trait.label.heading and _trait(other).telling
        if other.part.question is series.part.question and (_trait(other).form is trait.form)
    ]
    lines = (
        TrendLine(_trait(each).label.name, tuple(each.shares.tolist()), tuple(each.bases.tolist()))
        for each in [series, *beside][:_MOST_LINES]
    )
    return Trend(trait.label.heading, tracker.names, tuple(lines))


def _reworded(series: Series, tracker: Tracker) -> Finding:
    parts, survey = (series.part.key, tracker.rewordings[series.part.key]), tracker.source.survey
    old, new = (
        quote(clip(unnumbered(" ".join([survey[part.variable].wording or part.variable, *part[1:]])), _LONGEST_WORDING))
        for part in parts
    )
    words = _figures(series, tracker.names)
    heading = tr("The share who {verb} went from {before} to {after}, but the question was reworded", **words)
    how = tr(_ANSWERS_REWORDED) if old == new else tr(_REWORDED)
    text = " ".join([how.format(old=old, new=new, **words), tr(_NOT_COUNTED)])
    return replace(_finding(series, tracker), point=Point.CAUTION, heading=heading, text=text)


def _other_sample(ranked: Sequence[Series], tracker: Tracker) -> list[Finding]:
    shifts = [series for series in ranked if _trait(series).is_group and abs(series.gap) >= _OTHER_SAMPLE]
    text = tr(
        "The share who {verb} was {before} in {first}, and {after} in {last}. Some changes may come from who was "
        "interviewed."
    )
    heading = tr("The waves are not made up of the same kinds of people")
    return [
        replace(
            _finding(s, tracker),
            point=Point.CAUTION,
            heading=heading,
            text=text.format(**_figures(s, tracker.names)),
        )
        for s in shifts[:1]
    ]


def _no_change(tracker: Tracker) -> Finding:
    if not (tested := len(tracker.found.tested)):
        heading, text = (
            tr("The waves could not be compared"),
            tr("No question was put in the same way to enough people in two waves."),
        )
    else:
        heading = tr("No answer clearly changed between the waves")
        text = tr(
            "Of the {percentages} compared, none moved by more than chance would allow.",
            percentages=counted(tested, "percentage"),
        )
    return Finding(Point.CAUTION, heading, text, by=Key(tracker.wave.name))


def _summary(tracker: Tracker) -> str:
    source, found = tracker.source, tracker.found
    ((part, breakdown),) = source.survey.variable(tracker.wave).breakdowns.items()
    sizes = (source.count(Answer.of(part, breakdown, key).among(tracker.among), True) for key in breakdown.keys)
    waves = joined(
        labelled(name, counted(size, "person", "people")) for name, size in zip(tracker.names, sizes, strict=True)
    )
    return tr(
        "{waves}. Of the {percentages} that could be compared, {count:,} changed by more than chance would allow.",
        waves=waves,
        percentages=counted(len(found.tested), "percentage"),
        count=len(found.changes),
    )


def _change(series: Series, names: Sequence[str]) -> Change:
    waves, trait = series.waves, _trait(series)
    shares, bases = (tuple(values[waves].tolist()) for values in (series.shares, series.bases))
    return Change(trait.key, trait.label, tuple(names[wave] for wave in waves), shares, bases, series.p_value)


def _listing(changes: Sequence[Series], names: Sequence[str]) -> Listing:
    columns = distinct([tr("Question"), tr("Answer"), *names, tr("Smallest base (people)")])
    rows = [(*_trait(series).label, *series.shares, int(np.nanmin(series.bases))) for series in changes]
    note = tr("Largest first. At most about one in twenty is expected to be chance. A blank was not compared.")
    return Listing(tr("Changes"), pd.DataFrame(rows, columns=columns), note, tuple(columns[2:-1]))
