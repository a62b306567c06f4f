"""Who was surveyed, when, and what was left out."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from chimap.algebra.arrays import effective_size
from chimap.analysis.model import Report
from chimap.analysis.wording import counted, percent, quote, sentence, series
from chimap.narrative.banner import Banner
from chimap.narrative.document import Fact, Listing
from chimap.narrative.withheld import REASONS
from chimap.survey import Survey
from chimap.survey.dates import as_dates
from chimap.tabulation import FEWEST_NAMED, compare
from chimap.text.languages import language_name
from chimap.variables import Kind, Role, Status

_LONGEST_FIELDWORK = pd.Timedelta(days=15 * 365)


def fieldwork(survey: Survey) -> tuple[str, str]:
    """The months of the interviews, and the column that dates them; or two empty strings."""
    if not (dated := survey.dated) or dated.is_unsure or len(dated.days) < FEWEST_NAMED:
        return "", ""
    first, last = as_dates(np.quantile(dated.days, [0, 1]))
    # The first of January alone is the stamp of an anonymised export.
    if last - first > _LONGEST_FIELDWORK or (first == last and first.dayofyear == 1):
        return "", ""
    start = first.strftime("%B" if first.year == last.year else "%B %Y")
    return f"{start} to " * (first.to_period("M") != last.to_period("M")) + f"{last:%B %Y}", dated.question.name


def _in_figures(report: Report) -> int:
    """The respondents, but for those who have no weight."""
    is_whole = report.survey and report.survey.respondents == report.respondents
    return int(np.count_nonzero(report.survey.weights)) if report.survey and is_whole else report.respondents or 0


def sample(report: Report, months: str) -> str:
    """How many, and when."""
    is_weighted = bool(report.survey and report.survey.weight)
    size = counted(_in_figures(report), "respondent") + ", weighted" * is_weighted if report.respondents else ""
    return " · ".join(filter(None, [size, months]))


def standfirst(report: Report, months: str, n_questions: int) -> str:
    """The line under the title."""
    failed = sum(entry.failed for entry in report.left_out)
    parts = [
        sample(report, months),
        counted(n_questions, "question") * bool(n_questions),
        counted(len(report.shown), "map") if report.shown else "no map",
    ]
    parts.append(f"{counted(failed, 'analysis', 'analyses')} could not be done" * bool(failed))
    return " · ".join(filter(None, parts))


def source(report: Report, months: str, subgroup: str) -> str:
    """The line at the foot of a slide."""
    named = (report.slides and report.slides.source) or ", ".join(filter(None, [report.title, months]))
    weighted = "Percentages are weighted." if report.survey and report.survey.weight else ""
    return " ".join(filter(None, [subgroup, sentence(f"Source: {named}"), weighted]))


def facts(report: Report, banner: Banner | None, when: tuple[str, str]) -> list[Fact]:
    """The survey in a few lines."""
    found = [Fact("Source", [series(report.sources)])] if report.sources else []
    if banner is None:
        return found
    survey = banner.source.survey
    who = f"{counted(_in_figures(report), 'person', 'people')}"
    if report.respondents != survey.respondents:
        who += f". The percentages are of {survey.respondents:,} of them, drawn at random"
    months, column = when
    found += [Fact("Who", [f"{who}."])]
    languages = survey.languages.map(language_name)
    for term, names in (("Files", survey.samples), (survey.language or "Language", languages)):
        if len(sizes := names.value_counts(sort=False).loc[lambda sizes: sizes >= FEWEST_NAMED]) > 1:
            found.append(Fact(term, ["; ".join(f"{name}: {size:,} people" for name, size in sizes.items())]))
    found += [Fact("When", [f"{months}, by the dates in {quote(column)}." if months else "The file does not say."])]
    found += [Fact("Weighting", [_weighting(survey)])]
    shares = compare(banner.groups, [], survey.design).overall
    for columns in banner.parts.values():
        groups = [f"{percent(shares[column])} {quote(banner.groups[column].name)}" for column in columns]
        found.append(Fact(banner.groups[columns[0]].subject, [", ".join(groups)]))
    return found


def _weighting(survey: Survey) -> str:
    if not survey.weight:
        return "None: every respondent counts alike."
    size = effective_size(survey.design.weights)
    return f"Percentages are weighted, and bases count people. The weights leave the precision of {size:,.0f} people."


def left_out(report: Report, unmapped: int) -> Listing:
    """All that the report does not show. `unmapped` questions have a result, but are on no map."""
    rows = [(entry.what, "This analysis could not be done.") for entry in report.left_out if entry.failed]
    rows += [(f"The map of {quote(each.title)}", REASONS[each.shortfall]) for each in report.analyses if each.shortfall]
    if report.survey is None:
        rows += [(entry.what, "Not among the tables chosen.") for entry in report.left_out if not entry.failed]
    else:
        rows += _left_out_of(report.survey)
    if unmapped:
        rows.append((f"{counted(unmapped, 'question')}, from the maps", "Their results are under “All questions”."))
    for number, analysis in enumerate(report.shown, 1):
        if report.survey and (missing := _in_figures(report) - (analysis.respondents or 0)) > 0:
            why = "They were not asked its questions, or gave too few answers to be placed."
            rows.append((f"{counted(missing, 'person', 'people')}, from map {number}", why))
    return Listing("What was left out", pd.DataFrame(rows, columns=["What", "Why"]))


def _left_out_of(survey: Survey) -> Iterator[tuple[str, str]]:
    if weightless := int((survey.design.weights == 0).sum()):
        yield counted(weightless, "person", "people"), "They have no weight, so they are in no figure."
    asked = [question for question in survey.select() if question.columns]
    if asked and (gone := int((survey.variable(asked[-1]).status == Status.DROPPED_OUT).sum())):
        yield f"{counted(gone, 'person', 'people')}, from later questions", "They stopped before the end."
    columns: dict[str, list[str]] = {}
    for question in survey.questions:
        if question.kind is Kind.IGNORED or question.role is Role.OTHER_SPECIFY:
            columns.setdefault(_UNUSED.get(question.role, "They are empty, or hold nothing to count."), []).append(
                question.label or question.name
            )
    yield from (
        (f"{counted(len(names), 'column')}: {', '.join(names)}", sentence(why)) for why, names in columns.items()
    )


_UNUSED: dict[Role | None, str] = {
    Role.IDENTIFIER: "They identify people, or hold personal details.",
    Role.PERSONAL: "They identify people, or hold personal details.",
    Role.OTHER_SPECIFY: "They hold what people wrote under “other”, in their own words.",
    **dict.fromkeys((Role.FIELDWORK, Role.METADATA, Role.LANGUAGE, Role.WEIGHT), "They record how the survey was run."),
}
