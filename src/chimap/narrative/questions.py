"""Every question's result: who answered it, a chart, and its tables by group."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from chimap.analysis.base import all_of, condition, is_split
from chimap.analysis.doubts import doubt_on
from chimap.analysis.wording import counted, question_name, quote, series
from chimap.lexicon.shortening import clip, unnumbered
from chimap.narrative.banner import MOST_COLUMNS, Banner
from chimap.narrative.document import Bar, Label, QuestionResult, Row, Table, Unit
from chimap.narrative.mentions import writers
from chimap.narrative.tables import AT_LEAST, PEOPLE, table_of
from chimap.narrative.tallies import Tally
from chimap.narrative.toplines import of_undecided
from chimap.narrative.traits import Traits
from chimap.survey import Survey
from chimap.tabulation import FEWEST_NAMED, SMALL_BASE
from chimap.tabulation.disclosure import quoted
from chimap.tabulation.measures import Answer, both_given, none_given
from chimap.translation import labelled, mark, spoken, tr, trn
from chimap.variables import Kind, Multiple, Question, Role, Status, Variable

_MOST_BARS, _MOST_WORDS, _LONGEST_WORDING, _LONGEST_FILTER = 16, 10, 600, 200
_OF_A_PERIOD = mark(
    "An answer named with a period is of those asked in that period, so the shares can add up to more than 100%."
)
_HOW = {
    Kind.MULTIPLE: mark("Several answers were possible."),
    Kind.RANKING: mark("The share who ranked each first."),
    Kind.TEXT: (
        mark(
            "An open question: the share who used each of the commonest words, in the forms that chimap knows. A "
            "word after a negation is counted apart."
        )
    ),
}


def result_of(tally: Tally, banner: Banner, maps: Sequence[int]) -> QuestionResult:
    """`maps` are the numbers of the maps that show the question."""
    question, survey, found = tally.question, banner.source.survey, tally.comparison
    columns = [group.as_group for group in banner.groups]
    bases = found.overall_base[tally.places(Unit.SHARE) or tally.places(Unit.MEAN)]
    if question.kind is Kind.TEXT or not len(bases):
        bases = np.array([banner.source.count(writers(survey, question).among(banner.among), weighted=True)])
    people = int(bases.max())
    wording = clip(unnumbered(spoken(question.wording), question.name), _LONGEST_WORDING)
    title = banner.source.names.title(question)
    undecided = of_undecided(banner.source.undecided(question, banner.among)) if people >= SMALL_BASE else []
    result = QuestionResult(
        question.name,
        title,
        "" if wording.rstrip("?:. ") == title.rstrip("?:. ") else wording,
        " ".join([_base(banner, question, people, varies=int(bases.min()) < people), *undecided]),
        doubt_on(survey, question),
        tuple(maps),
        condition="" if is_split(survey, question.asked_if) or people < FEWEST_NAMED else _conditions(survey, question),
        people=people,
    )
    if people < FEWEST_NAMED or not tally.lines:
        return replace(result, remark=tr("Too few answers to show.") if people else "")
    labels, units = [line.label for line in tally.lines], [line.unit for line in tally.lines]
    whole = table_of(title, found, labels, columns, units, letters=tally.letters, with_effective=survey.is_weighted)
    is_grid = len({line.part.item for line in tally.lines}) > 1 and question.kind is not Kind.TEXT
    # A grid of numbers is shown by its means, unless some item has none.
    is_banded = is_grid and question.kind is Kind.NUMBER and len(tally.places(Unit.MEAN)) < len(question.keys)
    # How the interview went, or what a whole group said, is of no interest by age or region. The workbook has it.
    is_record = question.is_record and not banner.by and len(tally.places()) <= _MOST_BARS
    result = replace(result, table=whole, how=tr(_HOW.get(question.kind, "")))
    result = replace(result, by_group=[] if is_record else _by_group(tally, banner, is_grid and not is_banded))
    if is_banded:
        return result
    if question.has_objects and question.kind is not Kind.GRID:
        return replace(result, matrix=_mean_ratings(tally), remark=tr("Mean ratings. Steps in words count from 1."))
    if is_grid:
        return replace(result, matrix=_matrix(tally, banner.source))
    bars, remark = _bars(tally)
    return replace(result, bars=bars, remark=" ".join(filter(None, [result.how, remark])))


def _base(banner: Banner, question: Question, people: int, varies: bool) -> str:
    """Who is behind the percentages."""
    survey = banner.source.survey
    are_boxes = question.kind in (Kind.MULTIPLE, Kind.GRID) and not question.holds_mentions
    silent = _left_empty(banner, question) if are_boxes and not varies else 0
    if question.kind is Kind.RANKING:
        who = trn("{count:,} person who ranked any", "{count:,} people who ranked any", people)
    elif question.is_written:
        who = trn("{count:,} person who wrote an answer", "{count:,} people who wrote an answer", people)
    elif are_boxes and not _only_ticks_count(survey.variable(question)):
        who = trn("{count:,} person who was asked", "{count:,} people who were asked", people)
    elif silent:
        who = counted(people, "person", "people")
    else:
        who = trn("{count:,} person who replied", "{count:,} people who replied", people)
    who = tr("up to {who}", who=who) if varies else who
    if people < FEWEST_NAMED:  # their filter would be a handful's answers
        return tr("Base: {base}", base=who) + "."
    conditions = _conditions(survey, question)
    if conditions and (survey.variable(question).answered & ~survey.passes_filter(question)).any():
        who = tr("{who}, nearly all of whom answered {conditions}", who=who, conditions=conditions)
    elif conditions:
        who = tr("{who}, of those who answered {conditions}", who=who, conditions=conditions)
    if len(survey.sample_names) > 1:
        files = survey.samples[writers(survey, question).has].unique()
        kept = [name for name in survey.sample_names if name in files and name not in survey.unmatched(question)]
        who = (
            tr("{who}, in {names} only", who=who, names=series(kept))
            if 0 < len(kept) < len(survey.sample_names)
            else who
        )
    said = [tr("Base: {base}", base=who) + "."]
    said += [trn("{count:,} of them ticked nothing.", "{count:,} of them ticked nothing.", silent)] * (silent > 0)
    if (rule := question.asked_if) and not conditions and (are_boxes or survey.sure_filter(question)):
        source = quote(question_name(survey[rule.question]))
        said.append(tr("Those who seem, from {question}, not to have been asked are left out.", question=source))
    if question.kind is Kind.SINGLE and survey.variable(question).periods:
        said.append(tr(_OF_A_PERIOD))
    if question.role is Role.COPIED:
        said.append(tr("The answer seems to be a whole group's, and counts once for each of its members."))
    if exempted := quoted(survey, question, survey.exempted(question)):
        said.append(tr("Those who answered {names} are left out.", names=series(exempted, "or")))
    return " ".join(said + [tr("That is too few to rely on.")] * (people < SMALL_BASE))


def _left_empty(banner: Banner, question: Question) -> int:
    """How many in a list's base left it empty, which counts as a no to each box."""
    variable = banner.source.survey.variable(question)
    if question.kind is not Kind.MULTIPLE or question.recipe or len(variable.breakdowns) < 2:
        return 0
    key, box = next(iter(variable.breakdowns.items()))
    unticked = Answer.of(key, box, key).combined(none_given)
    silent = unticked.combined(both_given, Answer.in_status(variable, Status.BLANK))
    return banner.source.count(silent.among(banner.among), weighted=True)


def _only_ticks_count(variable: Variable) -> bool:
    """Whether the base lacks some who were asked; or may, since some were not and it has nobody without a tick."""
    if not isinstance(variable, Multiple):
        return False
    ticked, base = (np.any(list(boxes.values()), axis=0) for boxes in (variable.ticks, variable.shown))
    return bool((variable.asked & ~base).any() or (np.all(ticked == variable.asked) and not variable.asked.all()))


def _conditions(survey: Survey, question: Question) -> str:
    rule = survey.sure_filter(question)
    conditions = all_of(condition(survey, each)[0] for each in (rule, *rule.also)) if rule else ""
    return conditions if len(conditions) <= _LONGEST_FILTER else ""


def _bars(tally: Tally) -> tuple[list[Bar], str]:
    """The answers in the questionnaire's order, and a line on their sums and mean."""
    found, is_text = tally.comparison, tally.question.kind is Kind.TEXT
    places = [place for place in tally.places(Unit.SHARE) if np.isfinite(found.overall[place])]
    languages = dict[str, list[int]]()
    for place in sorted(places, key=lambda place: -found.overall[place]):
        languages.setdefault(tally.lines[place].label.heading * is_text, []).append(place)
    most = max(_MOST_WORDS // max(len(languages), 1), _MOST_WORDS // 2) if is_text else _MOST_BARS
    kept = [place for ranked in sorted(languages.values(), key=min) for place in ranked[:most]]
    kept = kept if is_text else sorted(kept)
    remarks = [
        labelled(line.label.name, line.unit.spell(value))
        for line, value in zip(tally.lines, found.overall, strict=True)
        if line.unit is not Unit.SHARE and not line.extra and tally.question.kind is not Kind.RANKING
    ]
    remarks = [" · ".join(remarks)] if remarks else []
    if len(kept) < len(places) and not is_text:
        remarks.append(
            tr("The {most} commonest of {count} answers; the table has them all.", most=most, count=len(places))
        )
    if len(languages) > 1:
        remarks.append(tr("Each is of those who wrote in its language."))
    bars = []
    for place in kept:
        heading, name = tally.lines[place].label
        label = tr("{name} (in {language})", name=name, language=heading) if is_text and heading else name
        bars.append(Bar(label, float(found.overall[place]), float(found.overall_base[place])))
    return bars, " ".join(remarks)


def _matrix(tally: Tally, source: Traits) -> Table:
    """A grid for everyone: its items by their answers, or the means of its numbers."""
    question, found = tally.question, tally.comparison
    unit = Unit.MEAN if question.kind is Kind.NUMBER else Unit.SHARE
    places = tally.places(unit)
    names = list(dict.fromkeys(tally.lines[place].label.name for place in places))
    rows: dict[str, Row] = {}
    for place in places:
        line = tally.lines[place]
        if line.part.item not in rows:
            label = Label("", source.names.part(line.part._replace(option="")))
            rows[line.part.item] = Row(label, unit, [np.nan] * len(names), base=found.overall_base[place])
        rows[line.part.item].values[names.index(line.label.name)] = float(found.overall[place])
    table = Table(tr("All respondents"), [Label("", name) for name in names], list(rows.values()))
    if question.kind in (Kind.SCALE, Kind.NUMBER, Kind.SINGLE):
        return table
    # Attributes are long and many, so they make the rows.
    cells = zip(names, zip(*(row.values for row in table.rows), strict=True), strict=True)
    turned = [Row(Label("", name), unit, list(values)) for name, values in cells]
    bases = pd.Series(found.overall_base[places]).groupby(
        [tally.lines[place].part.item for place in places], sort=False
    )
    name = tr(AT_LEAST if (bases.min() < bases.max()).any() else PEOPLE)
    turned.append(Row(Label("", name), Unit.PEOPLE, bases.min().tolist()))
    return Table(table.title, [row.label for row in table.rows], turned)


def _mean_ratings(tally: Tally) -> Table:
    """A grid of ratings for everyone: its attributes by its objects."""
    (objects, attributes), found = tally.question.sides, tally.comparison
    places = {tally.lines[place].part: place for place in tally.places(Unit.MEAN)}
    cells = np.reshape([places[key] for key in tally.question.keys], (len(objects), -1)).T
    rows = [Row(Label("", name), Unit.MEAN, found.overall[cells[n]].tolist()) for n, name in enumerate(attributes)]
    bases = found.overall_base[cells]
    name = tr(AT_LEAST if np.ptp(bases, axis=0).any() else PEOPLE)
    rows.append(Row(Label("", name), Unit.PEOPLE, bases.min(axis=0).tolist()))
    return Table(tr("All respondents"), [Label("", name) for name in objects], rows)


def _by_group(tally: Tally, banner: Banner, is_grid: bool) -> list[Table]:
    """What a page shows of the whole table: of a grid, one figure for each item; and only so many columns at once."""
    question, lines = tally.question, tally.lines
    places = tally.places()
    labels = [lines[place].label for place in places]
    if is_grid and question.kind in (Kind.SCALE, Kind.NUMBER):
        unit = Unit.MEAN if question.kind is Kind.NUMBER else Unit.SUM if tally.places(Unit.SUM) else Unit.SHARE
        steps = set(question.valid_options)
        valid = [at for at in tally.places(unit) if unit is not Unit.SHARE or lines[at].measure.key.option in steps]
        places = list({lines[place].part: place for place in valid}.values())
        labels = [Label(lines[place].label.name, question.title(lines[place].part)) for place in places]
    elif len({label.heading for label in labels}) == 1:
        labels = [label._replace(heading="") for label in labels]
    units = [Unit.SHARE if is_grid and lines[place].unit is Unit.SUM else lines[place].unit for place in places]
    runs: list[list[int]] = [[]]
    is_tabled = question.kind is Kind.RANKING or (question.kind is Kind.NUMBER and question.is_battery and not is_grid)
    for part, columns in banner.parts.items():
        if part.variable != question.name and np.isfinite(tally.comparison.value[:, columns]).any():
            for start in range(0, len(columns), MOST_COLUMNS):
                run = columns[start : start + MOST_COLUMNS]
                runs[-1:] = [runs[-1] + run] if len(runs[-1]) + len(run) <= MOST_COLUMNS else [runs[-1], run]
    if not runs[0] and (is_grid or len(places) <= _MOST_BARS) and not is_tabled:
        return []
    tables = []
    for run in runs:
        heads = [banner.groups[column].as_group for column in run]
        title = (
            tr("By {names}", names=" · ".join(dict.fromkeys(head.heading for head in heads)))
            if heads
            else tr("All the figures")
        )
        tables.append(table_of(title, tally.comparison.take(places, run), labels, heads, units, every_base=False))
    return tables
