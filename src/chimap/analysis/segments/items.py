"""Which questions make the segments, and how each is put on the same footing as the others."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from chimap.algebra.arrays import Booleans, Integers
from chimap.analysis.study.model import Recipe
from chimap.analysis.variables import Variables, find_variables, untranslated
from chimap.errors import ChimapError
from chimap.interpret.segments.solutions import common_level
from chimap.survey import Survey
from chimap.tabulation import FEWEST_NAMED
from chimap.variables import Kind, Multiple, Single
from chimap.variables.segments import LEAST_ANSWERED, Item, Space

MOST_COLUMNS = 500
_ENOUGH_ITEMS, _FEWEST_OF_A_FAMILY, _EXTREME = 15, 3, 0.01
_ROWS_COMPARED, _AXES_COMPARED, _LEVEL_COST = 5_000, 3, 0.7
# Opinions make better segments than ticks do, which mostly count; and these methods are not about types of people.
_SUITED = {"imposed-margin": 0.25, "ca": 0.1, "galt": 0.1, "grid": 0.05}


def best_recipe(recipes: Sequence[Recipe], survey: Survey) -> Recipe:
    """The analysis that asks most of most people, and whose answers differ in more than their level."""
    rows = (survey.design.weights > 0) & (np.arange(survey.respondents) % -(-survey.respondents // _ROWS_COMPARED) == 0)

    def worth(recipe: Recipe) -> float:
        names = () if recipe.first_file else recipe.active
        if len((space := Space(items_of(survey, names, rows))).items) < 2 or space.blocks[-1].stop > MOST_COLUMNS:
            return 0
        read = space.read({item.key.variable: survey.variable(item.key.variable) for item in space.items})[rows]
        reach = (np.isfinite(read).mean(axis=1) >= LEAST_ANSWERED).mean()
        variances, axes = np.linalg.eigh(np.cov(np.nan_to_num(space.answers(read)).T))
        level = common_level(axes.T[-_AXES_COMPARED:], variances[-_AXES_COMPARED:], families(space, survey))
        size = min(len(space.items), _ENOUGH_ITEMS)
        return float(_SUITED.get(recipe.method, 1) * reach**2 * size * (1 - _LEVEL_COST * level))

    return max(recipes, key=worth) if len(recipes) > 1 else recipes[0]


def items_of(survey: Survey, names: Sequence[str], rows: Booleans) -> tuple[Item, ...]:
    """The items on which some respondents differ.

    A score's unit is its standard deviation. Any two answers are two units apart, so a rare one makes no segment alone.
    """
    items, weights = [], survey.design.weights[rows]
    for variables in find_variables(survey, names):
        question = variables.question
        if question.kind in (Kind.TEXT, Kind.IGNORED) or question not in survey.questions:
            raise ChimapError(f"{question.name!r} is not a closed question or a number, so it can make no segments.")
        if problem := untranslated(survey, question):
            raise ChimapError(problem)
        for item in _unscaled(variables, survey):
            read = item.read(survey.variable(question))[rows]
            known = np.isfinite(read)
            if question.kind is Kind.NUMBER and known.sum() > 2 * FEWEST_NAMED:
                # An outlier would be a segment alone, and its value could point to a person.
                tail, ordered = max(int(_EXTREME * known.sum()), FEWEST_NAMED - 1), np.sort(read[known])
                item = replace(item, bounds=(float(ordered[tail]), float(ordered[-1 - tail])))
                read = read.clip(*item.bounds or ())
            if known.sum() < FEWEST_NAMED or np.ptp(read[known]) == 0:
                continue
            columns = item.columns(read[known])
            means = np.average(columns, axis=0, weights=weights[known])
            spread = np.average(np.square(columns[:, 0] - means[0]), weights=weights[known]) ** 0.5
            unit = 0.5**0.5 if item.is_choice else 0.5 if question.kind in (Kind.MULTIPLE, Kind.GRID) else spread
            items.append(replace(item, means=rounded(means), unit=rounded([unit])[0]))
    return tuple(items)


def _unscaled(variables: Variables, survey: Survey) -> Iterator[Item]:
    question, variable = variables.question, survey.variable(variables.question)
    variables = variables.publishable(survey) if question.kind is not Kind.TEXT else variables.only(())
    silent = {*variables.off_topic, *variables.private}
    for key in variables.keys:
        if isinstance(variable, Multiple):
            # Under a filter, a row of noes may be what the file writes for those who were not asked.
            needs_tick = bool(question.asked_if or question.recipe)
            yield from [Item(key, needs_tick=needs_tick)] if key.option not in silent else []
        elif question.kind is Kind.SCALE:
            yield Item(key, tuple(question.steps), tuple(question.steps.values()))
        elif isinstance(variable, Single):
            given = variable.choices[key].value_counts()
            answers = tuple(option for option in question.options if option not in silent and given.get(option))
            yield from [Item(key, answers, means=(0.0,) * len(answers))] if answers else []
        elif key in variable.scores:
            yield Item(key)


def rounded(numbers: Iterable[float]) -> tuple[float, ...]:
    """Few enough digits to read, and to be the same on every machine."""
    return tuple(float(f"{number:.6g}") for number in numbers)


def families(space: Space, survey: Survey) -> Integers:
    """For each column, a number for those in which one habit of answering would show alike, or -1."""

    def habits(item: Item) -> Sequence[Hashable]:
        if item.is_choice:
            return item.answers
        kind = survey[item.key.variable].kind
        if kind is Kind.NUMBER:  # marks out of 100 are alike, and hours beside minutes are not
            return [(kind, survey.bounds(item.key.variable)[1])]
        return [item.key if kind is Kind.RANKING else (kind,)]

    found = [habit for item in space.items for habit in habits(item)]
    common = [habit for habit, count in Counter(found).items() if count >= _FEWEST_OF_A_FAMILY]
    return np.array([common.index(habit) if habit in common else -1 for habit in found])
