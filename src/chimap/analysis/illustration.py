"""What describes a fitted map without shaping it: its respondents, supplementary questions, and the fieldwork."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from chimap.analysis.model import Analysis, MapKind
from chimap.analysis.variables import Variables, as_categories, find_variables, untranslated, without
from chimap.errors import collect_warnings, warn
from chimap.interpret.meaning import describe_axes
from chimap.results.cloud import Cloud
from chimap.survey import Survey
from chimap.tables.answers import MISSING
from chimap.tabulation.disclosure import FEWEST_NAMED
from chimap.variables import Kind, Role

_MOST_INTERVIEWERS = 200


def with_illustrations(
    analysis: Analysis, survey: Survey, active: Sequence[Variables], names: Sequence[str], by: Sequence[str]
) -> Analysis:
    """Place the respondents, and the questions that are named, on the axes. Those of `by` make groups."""
    model, rows = analysis.model, analysis.rows
    found, columns = [], {}
    for variables in find_variables(survey, names, [label for part in active for label in part.labels]):
        if problem := untranslated(survey, variables.question):
            warn(f"{variables.question.label!r} is not shown. {problem}")
            continue
        has_arrows = analysis.kind in (MapKind.NUMBERS, MapKind.MIXED)
        if variables.question.kind is Kind.NUMBER and has_arrows and not {*by} & {*variables.names}:
            frame = variables.scores(survey).loc[rows]
        else:
            (variables,) = as_categories(survey, [variables.publishable(survey)])
            frame = variables.opinions(survey).loc[rows]
            frame = pd.DataFrame({label: without_tiny_groups(column) for label, column in frame.items()})
        found.append(variables)
        for key, label in variables.labelled:
            if frame[label].nunique() > 1:
                columns[key] = frame[label]
            elif str(key) in by:
                warn(f"There are no two groups of {label!r} to compare among these respondents.")
    shown = {key: column for key, column in columns.items() if key not in analysis.active}
    supplementary = pd.concat(shown.values(), axis=1) if shown else None
    return replace(
        analysis,
        profiled=tuple(shown),
        by=tuple(key for key in columns if str(key) in by),
        keys={label: key for part in found for label, key in part.points(survey).items()} | dict(analysis.keys),
        opposites=analysis.opposites.union(*(part.unticked for part in found)),
        recoded={key: bands for part in found for key, bands in part.breakdowns(survey).items()}
        | dict(analysis.recoded),
        supplementary=supplementary,
        supplementary_cloud=None if supplementary is None else projected(supplementary, analysis),
        respondent_cloud=by_row(getattr(model, f"{model.row_cloud}_"), rows),
    )


def without_tiny_groups(answers: pd.Series) -> pd.Series:
    """A handful of people make an erratic point, and could be recognised."""
    counts = answers.value_counts()
    return without(answers, counts.index[counts < FEWEST_NAMED])


def projected(supplementary: pd.DataFrame, analysis: Analysis) -> Cloud:
    with collect_warnings():  # a group that these respondents lack is of no interest
        cloud: Cloud = analysis.model.project_columns(analysis.as_fitted(supplementary))
    return cloud.take([not (isinstance(label, tuple) and label[-1] == MISSING) for label in cloud.labels])


def by_row(cloud: Cloud, rows: pd.Index) -> Cloud:
    """The respondents under their row numbers, in the survey's order."""
    cloud = replace(cloud, labels=pd.Index(cloud.labels.get_level_values(-1)))
    return cloud if cloud.labels.equals(rows) else cloud.take(cloud.labels.get_indexer(rows))


def with_meanings(analysis: Analysis, survey: Survey, asked: pd.DataFrame | None, **suspects: pd.DataFrame) -> Analysis:
    """Add what each axis opposes, and whether it only shows how the survey was run."""
    related = [frame for frame in (suspects.pop("variables", None), analysis.supplementary) if frame is not None]
    fieldwork = _fieldwork(survey, analysis.rows)
    with collect_warnings():
        meanings = describe_axes(
            analysis.model,
            analysis.as_fitted(pd.concat(related, axis=1) if related else None),
            analysis.as_fitted(fieldwork.drop(columns="Language", errors="ignore")),
            language=analysis.as_fitted(fieldwork.filter(["Language"])),
            filters=analysis.as_fitted(asked),
            ticks=suspects.get("ticks"),
            non_answers=suspects.get("non_answers"),
        )
    return replace(analysis, meanings=meanings)


def _fieldwork(survey: Survey, rows: pd.Index) -> pd.DataFrame:
    """Language, file and interviewer, where they vary. Interviewers are numbered, not named."""
    languages = survey.languages[rows]
    columns = {"Language": languages} if languages.nunique() > 1 else {"File": survey.samples[rows]}
    for question in survey.questions:
        if question.role is Role.FIELDWORK:
            codes, names = pd.factorize(survey.texts(question).iloc[:, 0][rows])
            if len(names) <= _MOST_INTERVIEWERS:
                numbers = pd.Index([f"no. {number}" for number in range(1, len(names) + 1)])
                columns[question.label] = pd.Series(pd.Categorical.from_codes(codes, numbers), rows)
    return pd.DataFrame({name: column for name, column in columns.items() if column.nunique() > 1})
