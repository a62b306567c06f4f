"""Structuring factors: questions whose groups are studied as subclouds of the respondents."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Floats
from chimap.analysis.illustration import without_tiny_groups
from chimap.analysis.model import Analysis, Factor
from chimap.analysis.variables import Variables, as_categories, find_variables
from chimap.errors import ChimapError
from chimap.survey import Survey
from chimap.tabulation.subclouds import Contrasts
from chimap.variables import Key, Question
from chimap.variables.recipes import Cross

MOST_GROUPS, _TESTED_AXES = 40, 3


def with_factors(analysis: Analysis, survey: Survey, names: Sequence[str]) -> Analysis:
    """Add the factors that are named, and every crossed question that is placed on the map."""
    crossed = [key.variable for key in analysis.profiled if _is_small_cross(key, survey)]
    if not (found := find_variables(survey, [*names, *crossed])):
        return analysis
    if (cloud := analysis.respondent_cloud) is None:
        raise ChimapError("factors need a map of respondents, and this is the map of a table.")
    places = cloud.coordinates.iloc[:, :_TESTED_AXES].reindex(range(survey.respondents)).to_numpy()
    factors = [
        _factor(key, variables, label, places, analysis, survey)
        for variables in as_categories(survey, [variables.publishable(survey) for variables in found])
        for key, label in variables.labelled
    ]
    return replace(analysis, factors=tuple(factors))


def _is_small_cross(key: Key, survey: Survey) -> bool:
    question = survey[key.variable] if survey.key(key.variable) else None
    return bool(question and isinstance(question.recipe, Cross) and len(question.valid_options) <= MOST_GROUPS)


def _factor(key: Key, variables: Variables, label: str, places: Floats, analysis: Analysis, survey: Survey) -> Factor:
    groups = without_tiny_groups(variables.opinions(survey)[label].loc[analysis.rows])
    names = groups.cat.categories
    if not 1 < len(names) <= MOST_GROUPS:
        raise ChimapError(
            f"factors: {label!r} makes {len(names):,} group(s) here, and from 2 to {MOST_GROUPS} are needed."
        )
    factor = Factor(key, groups, _cells(variables.question, names, survey))
    if key in analysis.active:
        return factor  # its groups differ by construction
    codes = groups.cat.codes.reindex(range(survey.respondents), fill_value=-1).to_numpy(np.intp)
    return replace(
        factor,
        typicality=Contrasts.typicality(places, codes, survey.design),
        homogeneity=Contrasts.homogeneity(places, codes, survey.design),
    )


def _cells(question: Question, names: pd.Index, survey: Survey) -> tuple[tuple[str, ...], ...]:
    """The two answers that each group of a crossed question stands for."""
    if not isinstance(question.recipe, Cross):
        return ()
    pairs = product(*(survey[key.variable].valid_options for key in question.recipe.sources))
    cells = dict(zip(question.valid_options, pairs, strict=True))
    return tuple(cells[name] for name in names)
