"""Who was surveyed, when, and what was left out."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from chimap.analysis.model import Report
from chimap.analysis.wording import counted, joined, percent, quote, sentence, series
from chimap.narrative.banner import Banner
from chimap.narrative.document import Fact, Listing
from chimap.narrative.tables import OF_SUBSAMPLE
from chimap.narrative.traits import Traits
from chimap.narrative.withheld import REASONS
from chimap.survey import Survey
from chimap.survey.dates import as_dates
from chimap.tabulation import FEWEST_NAMED, Answer, compare
from chimap.tabulation.estimates import Estimates
from chimap.tabulation.rules import Labels, Rule
from chimap.text.languages import language_name
from chimap.translation import dated, labelled, mark, phrase, tr, trn
from chimap.variables import Key, Kind, Role, Status

_NOTABLE_PART = 0.05
_LONGEST_FIELDWORK = pd.Timedelta(days=15 * 365)


def fieldwork(survey: Survey) -> tuple[str, str]:
    """The months of the interviews, and the column that dates them; or two empty strings."""
    if not (interviews := survey.dated) or interviews.is_unsure or len(interviews.days) < FEWEST_NAMED:
        return "", ""
    first, last = as_dates(np.quantile(interviews.days, [0, 1]))
    # The first of January alone is the stamp of an anonymised export.
    if last - first > _LONGEST_FIELDWORK or (first == last and first.dayofyear == 1):
        return "", ""
    start, end = dated(first, "%B" if first.year == last.year else "%B %Y"), dated(last, "%B %Y")
    months = end if first.to_period("M") == last.to_period("M") else tr("{start} to {end}", start=start, end=end)
    return months, interviews.question.name


def _in_figures(report: Report, source: Traits | None) -> int:
    """The respondents, but for those who have no weight."""
    return source.count(source.everyone, weighted=True) if source else report.respondents or 0


def _weightless(source: Traits) -> int:
    return source.count(source.everyone) - source.count(source.everyone, weighted=True)


def only_weighted(source: Traits) -> str:
    """Whom the figures describe, if they leave out a part of the file for want of a weight."""
    survey, weightless = source.survey, _weightless(source)
    if not survey.weight or weightless < _NOTABLE_PART * source.respondents:
        return ""
    return tr(
        "The figures are for those who have the weight {weight}. The other {count:,} are left out.",
        weight=quote(survey.columns_of(survey[survey.headers.index(survey.weight) + 1])[0].title),
        count=weightless,
    )


def sample(report: Report, source: Traits | None, months: str) -> str:
    """How many, and when."""
    is_weighted = bool(report.survey and report.survey.is_weighted)
    size = counted(_in_figures(report, source), "respondent") if report.respondents else ""
    size = tr("{respondents}, weighted", respondents=size) if size and is_weighted else size
    return " · ".join(filter(None, [size, months]))


def standfirst(report: Report, sample: str, n_questions: int) -> str:
    """The line under the title."""
    failed = sum(entry.failed for entry in report.left_out)
    parts = [
        sample,
        counted(n_questions, "question") * bool(n_questions),
        counted(len(report.shown), "map") if report.shown else tr("no map"),
    ]
    parts.append(
        trn("{count:,} analysis could not be done", "{count:,} analyses could not be done", failed) * bool(failed)
    )
    return " · ".join(filter(None, parts))


def source(report: Report, months: str, subgroup: str) -> str:
    """The line at the foot of a slide."""
    named = (report.slides and report.slides.source) or ", ".join(filter(None, [report.title, months]))
    weighted = tr("Percentages are weighted.") if report.survey and report.survey.is_weighted else ""
    return " ".join(filter(None, [subgroup, sentence(tr("Source: {named}", named=named)), weighted]))


def facts(report: Report, banner: Banner | None, when: tuple[str, str]) -> list[Fact]:
    """The survey in a few lines."""
    found = [Fact(phrase("Source"), [series(report.sources)])] if report.sources else []
    if banner is None:
        return found
    months, column = when
    found += [Fact(phrase("Who"), [f"{counted(_in_figures(report, banner.source), 'person', 'people')}."])]
    for term, labels in ((phrase("Files"), "samples"), (phrase("Language"), "languages")):
        if len(sizes := list(_sizes(banner.source, labels))) > 1:
            found.append(Fact(term, [joined(sizes)]))
    found += [
        Fact(
            phrase("When"),
            [
                tr("{months}, by the dates in {column}.", months=months, column=quote(column))
                if months
                else tr("The file does not say.")
            ],
        )
    ]
    found += [Fact(phrase("Weighting"), [_weighting(banner.source)])]
    if report.census and not report.census.is_exact:
        found.append(Fact(phrase("Design"), [tr(_JOINED)]))
    shares = compare(banner.groups, [], banner.source.population).overall
    for columns in banner.parts.values():
        groups = [f"{percent(shares[column])} {quote(banner.groups[column].name)}" for column in columns]
        found.append(Fact(banner.source.names.term(banner.groups[columns[0]].part), [", ".join(groups)]))
    return found


def _sizes(source: Traits, labels: str) -> Iterator[str]:
    """The people in each of a survey's "samples" or "languages"."""
    held = getattr(source.survey, labels).cat
    coding, codes = Labels(labels, tuple(held.categories)), held.codes.to_numpy() + 1
    for slot, name in enumerate(coding.names, 1):
        size = source.count(Answer(Key(""), codes == slot, codes > 0, rule=Rule(coding, (slot,))))
        if size >= FEWEST_NAMED:
            yield tr("{name}: {size:,} people", name=language_name(name) if labels == "languages" else name, size=size)


def _weighting(source: Traits) -> str:
    if not source.survey.is_weighted:
        return tr("None: every respondent counts alike.")
    size = Estimates.of([source.everyone], [source.everyone], source.population).effective[0, 0, 0]
    return tr(
        "Percentages are weighted, and bases count people. The weights leave the precision of {size:,.0f} people.",
        size=size,
    )


def left_out(report: Report, source: Traits | None, unmapped: int) -> Listing:
    """All that the report does not show. `unmapped` questions have a result, but are on no map."""
    rows = [(entry.what, tr("This analysis could not be done.")) for entry in report.left_out if entry.failed]
    rows += [
        (tr("The map of {title}", title=quote(each.title)), tr(REASONS[each.shortfall]))
        for each in report.analyses
        if each.shortfall
    ]
    if source is None:
        rows += [(entry.what, tr("Not among the tables chosen.")) for entry in report.left_out if not entry.failed]
    else:
        rows += _left_out_of(source)
    if unmapped:
        rows.append(
            (
                tr("{questions}, from the maps", questions=counted(unmapped, "question")),
                tr("Their results are under “All questions”."),
            )
        )
    for number, analysis in enumerate(report.shown, 1):
        if source and (missing := _in_figures(report, source) - (analysis.respondents or 0)) > 0:
            why = tr(OF_SUBSAMPLE if analysis.is_sampled else _NOT_CHOOSING if analysis.has_banner else _NOT_PLACED)
            rows.append(
                (tr("{people}, from map {number}", people=counted(missing, "person", "people"), number=number), why)
            )
    return Listing(tr("What was left out"), pd.DataFrame(rows, columns=[tr("What"), tr("Why")]))


def _left_out_of(source: Traits) -> Iterator[tuple[str, str]]:
    survey = source.survey
    if weightless := _weightless(source):
        yield counted(weightless, "person", "people"), tr("They have no weight, so they are in no figure.")
    asked = [question for question in survey.select() if question.columns]
    if asked and (gone := source.count(Answer.in_status(survey.variable(asked[-1]), Status.DROPPED_OUT))):
        yield (
            tr("{people}, from later questions", people=counted(gone, "person", "people")),
            tr("They stopped before the end."),
        )
    columns: dict[str, list[str]] = {}
    for question in survey.questions:
        if question.kind is Kind.IGNORED or question.role is Role.OTHER_SPECIFY:
            columns.setdefault(tr(_UNUSED.get(question.role, _EMPTY)), []).append(question.caption or question.name)
    yield from (
        (labelled(counted(len(names), "column"), ", ".join(names)), sentence(why)) for why, names in columns.items()
    )


_JOINED = mark("The file has too many clusters or strata to keep apart, so the tests of the tables join some of them.")
_NOT_PLACED = mark("They were not asked its questions, or gave too few answers to be placed.")
_NOT_CHOOSING = mark("They were not asked, or gave none of the answers that it shows.")
_EMPTY = mark("They are empty, or hold nothing to count.")
_UNUSED: dict[Role | None, str] = {
    Role.IDENTIFIER: mark("They identify people, or hold personal details."),
    Role.PERSONAL: mark("They identify people, or hold personal details."),
    Role.OTHER_SPECIFY: mark("They hold what people wrote under “other”, in their own words."),
    **dict.fromkeys(
        (Role.FIELDWORK, Role.METADATA, Role.LANGUAGE, Role.WEIGHT), mark("They record how the survey was run.")
    ),
}
