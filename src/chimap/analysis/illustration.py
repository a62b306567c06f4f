"""What is placed on a map without shaping it: supplementary questions, groups to compare, and the fieldwork."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from chimap.analysis.kinds.base import Preparation
from chimap.analysis.model import MapKind
from chimap.analysis.study.model import BY_FILE
from chimap.analysis.variables import OTHER, Variables, find_variables, untranslated, without
from chimap.errors import warn
from chimap.results.cloud import Cloud
from chimap.survey import Question, Survey
from chimap.tables.answers import MISSING
from chimap.tabulation.disclosure import FEWEST_NAMED
from chimap.variables import Breakdown, Key, Kind, Role

_MOST_INTERVIEWERS = 200
_FILE = Question(BY_FILE, (), "single", "The file that a respondent is in", "File")


def illustrations(preparation: Preparation, whole: Survey, rows: pd.Index) -> dict[str, Any]:
    """The fields of an Analysis that describe its respondents, who are the survey's `rows`."""
    survey, by = preparation.sample_of(whole), preparation.study.by
    names = [*(name for name in by if name != BY_FILE), *preparation.recipe.supplementary]
    columns = {BY_FILE: whole.samples[rows].rename(_FILE.label)} if BY_FILE in by else {}
    chosen = []
    taken = [label for own in preparation.active for label in own.labels]
    for own in find_variables(survey, names, taken):
        if problem := untranslated(survey, own.question):
            warn(f"{own.question.label!r} is not shown. {problem}")
        elif own.question.kind == "number" and preparation.kind in ("numbers", "mixed") and not {*by} & {*own.names}:
            scores = own.scores(survey).loc[rows]
            columns |= {name: scores[label] for name, label in own.named}
            chosen.append(own)
        else:
            chosen += preparation.as_categories(survey, [own])
            answers = own.opinions(chosen[-1].categories(survey)).loc[rows]
            columns |= {name: _without_tiny_groups(answers[label]) for name, label in own.named}
    for groups in (columns[name] for name in by if name in columns and columns[name].nunique() < 2):
        warn(f"There are no two groups of {groups.name!r} to compare among these respondents.")
    columns = {name: column for name, column in columns.items() if column.nunique() > 1}
    active = {name for own in preparation.active for name in own.names}
    shown = [column for name, column in columns.items() if name not in active]
    parts = {str(key): key for part in chosen for key in part.keys} | {BY_FILE: Key(BY_FILE)}
    keys = {label: key for part in chosen for label, key in part.points(survey).items()} | preparation.keys(survey)
    recoded = {key: found for part in (*chosen, *preparation.active) for key, found in part.breakdowns(survey).items()}
    beyond = (0, whole.respondents - survey.respondents)
    recoded = {
        key: replace(found, codes=np.pad(found.codes, beyond, constant_values=-1)) for key, found in recoded.items()
    }
    if BY_FILE in by:
        files = {(_FILE.label, name): Key(BY_FILE, option=name) for name in whole.sample_names}
        recoded[Key(BY_FILE)] = Breakdown(tuple(files.values()), whole.samples.cat.codes.to_numpy())
        keys |= files
    is_doubled = preparation.kind in (MapKind.RATINGS, MapKind.RANKING)
    opposites = [(label, "-") for part in preparation.active for label in part.labels if is_doubled]
    boxes = (part for part in (*chosen, *preparation.active) if part.question.kind is Kind.MULTIPLE)
    opposites += [(label, state) for part in boxes for label in part.labels for state in ("no", OTHER)]
    return {
        "active": tuple(key for part in preparation.active for key in part.keys),
        "profiled": tuple(parts[name] for name in columns if name not in active),
        "by": tuple(parts[name] for name in by if name in columns),
        "keys": keys,
        "opposites": frozenset(opposites),
        "recoded": recoded,
        "among": np.pad(preparation.among(survey), beyond),
        "origins": {_FILE.label: (_FILE, "")} | _origins([*chosen, *preparation.active]),
        "ordered": {
            label: tuple(step for step in column.cat.categories if step not in own.off_topic)
            for own in (*preparation.active, *chosen)
            if own.question.kind == Kind.SCALE or own.bands
            for label, column in own.categories(survey).items()
        },
        "supplementary": pd.concat(shown, axis=1) if shown else None,
        "groups": next((columns[name] for name in by if name in columns), None),
        "metadata": _metadata(whole, rows),
    }


def _without_tiny_groups(answers: pd.Series) -> pd.Series:
    """A handful of people make an erratic point, and could be recognised."""
    counts = answers.value_counts()
    return without(answers, counts.index[counts < FEWEST_NAMED])


def _origins(variables: Sequence[Variables]) -> dict[Hashable, tuple[Question, str]]:
    origins: dict[Hashable, tuple[Question, str]] = {}
    for own in variables:
        origins |= {label: (own.question, item) for label, item in zip(own.labels, own.items, strict=True)}
        origins.setdefault(own.question.label, (own.question, ""))
    return origins


def _metadata(survey: Survey, rows: pd.Index) -> pd.DataFrame | None:
    columns = {"Language": survey.languages[rows], "File": survey.samples[rows]}
    if columns["Language"].nunique() > 1:
        del columns["File"]
    for question in survey.questions:
        if question.role == Role.FIELDWORK:
            codes, names = pd.factorize(survey.texts(question).iloc[:, 0][rows])
            if len(names) <= _MOST_INTERVIEWERS:
                numbers = [f"no. {number}" for number in range(1, len(names) + 1)]
                columns[question.label] = pd.Series(pd.Categorical.from_codes(codes, numbers), rows)
    varying = {name: column for name, column in columns.items() if column.nunique() > 1}
    return pd.DataFrame(varying) if varying else None


def as_fitted(frame: pd.DataFrame | None, data: tuple[Any, ...]) -> Any:
    """A frame of the analysed respondents, laid out as the first input of `fit` was."""
    if frame is None:
        return None
    if isinstance(data[0], dict):
        return {name: frame.loc[words.index] for name, words in data[0].items()}
    return frame.reindex(data[0].index)


def without_blanks(cloud: Cloud) -> Cloud:
    """Supplementary points, less those of the respondents who gave no answer."""
    return cloud.take([not (isinstance(label, tuple) and label[-1] == MISSING) for label in cloud.labels])
