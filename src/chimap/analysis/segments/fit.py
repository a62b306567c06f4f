"""From a survey and the study's settings to a frozen rule."""

from dataclasses import replace
from functools import partial

import numpy as np

from chimap.algebra.arrays import Floats
from chimap.analysis.segmented import Segmented
from chimap.analysis.segments.items import MOST_COLUMNS, families, items_of, rounded
from chimap.analysis.segments.names import names_of
from chimap.analysis.study.model import Segments
from chimap.analysis.variables import find_variables
from chimap.errors import ChimapError
from chimap.interpret.meaning import is_arch
from chimap.interpret.segments.short_form import select_items
from chimap.interpret.segments.solutions import Nature, Solution, common_level, compare_solutions, suggested
from chimap.lexicon import fold
from chimap.survey import Survey
from chimap.survey.frozen import FrozenReading
from chimap.tabulation import FEWEST_NAMED
from chimap.translation import ENGLISH, current_language, in_english, twofold
from chimap.variables import Key, Kind
from chimap.variables.segments import LEAST_ANSWERED, Segmentation, ShortForm, Space, eligible

MOST_COMPARED, MOST_SEGMENTS, _MOSTLY_TWO = 8, 20, 0.75
_PEOPLE_A_SEGMENT, _FEWEST_RATINGS, _MOST_LEARNT = 15, 3, 20_000


def fit_segments(survey: Survey, settings: Segments, count: int) -> Segmented:
    """`count` segments on the settings' questions, or with 0 the number that fits best."""
    if count == 1 or count > MOST_SEGMENTS:
        raise ChimapError(f"There can be from 2 to {MOST_SEGMENTS} segments, not {count}.")
    among = tuple(_answer_keys(survey, name, answers) for name, answers in settings.among.items())
    names = [variables.question.name for variables in find_variables(survey, [*settings.questions, *settings.among])]
    variables = {name: survey.variable(name) for name in names if name in {q.name for q in survey.questions}}
    inside = eligible(among, variables) if among else np.ones(survey.respondents, bool)
    space = Space(items_of(survey, settings.questions, inside & (survey.design.weights > 0)), settings.relative)
    _check(space)
    read = space.read(variables)[inside]
    weights = survey.design.weights[inside]
    rows = np.flatnonzero((np.isfinite(read).mean(axis=1) >= LEAST_ANSWERED) & (weights > 0))
    if len(rows) > _MOST_LEARNT:
        rows = np.random.default_rng(0).choice(rows, _MOST_LEARNT, replace=False)
    answers = space.answers(read[rows])
    points = space.points(answers)
    most = min(len(rows) // _PEOPLE_A_SEGMENT, len(np.unique(np.nan_to_num(read[rows], nan=-1), axis=0)) - 1)
    if max(count, 2) > most:
        raise ChimapError(
            f"{len(rows):,} people answered half of these questions. They are too few, or too alike, for "
            f"{max(count, 2)} segments."
        )
    counts = sorted({*range(2, min(most, MOST_COMPARED) + 1), count} - {0})
    choices = [block for item, block in zip(space.items, space.blocks, strict=True) if item.is_choice]
    solutions = compare_solutions(points, answers, choices, weights[rows], counts, _rankings(space, survey))
    best = suggested(solutions)
    solution = solutions[counts.index(count)] if count else best

    sources = tuple(dict.fromkeys([*(item.key for item in space.items), *(Key(keys[0].variable) for keys in among)]))
    rule = Segmentation(sources, space, (), tuple(map(rounded, solution.centres)), among=among)
    members = rule.place(read[rows])
    if np.bincount(members, minlength=solution.count).min() < FEWEST_NAMED:
        raise ChimapError(f"One of {solution.count} segments would hold under {FEWEST_NAMED} people. Ask for fewer.")
    short = select_items(answers, space.blocks, members, weights[rows], solution.count)
    form = ShortForm(tuple(short.items[: short.size]), tuple(map(rounded, short.slopes.T)), rounded(short.constants))
    named = partial(names_of, rule, survey, read[rows], members, weights[rows])
    # The study knows a segment by its English name, whatever the report's language.
    english = in_english(named)
    local = english if current_language() == ENGLISH else named()
    rule = replace(rule, short_form=form, names=tuple(map(twofold, english, local)))
    placed = (everyone := rule.place(read)) >= 0
    return Segmented(
        rule,
        FrozenReading.of(survey, (key.variable for key in sources)),
        solution,
        best,
        tuple(solutions),
        np.bincount(everyone[placed], weights[placed]) / weights[placed].sum(),
        int(placed.sum()),
        len(read),
        tuple(space.items[item].key for item in short.items),
        short.accuracy,
        common_level(solution.centres, solution.shares, families(space, survey)),
        bool(choices) and solution.count > 2 and solution.nature is not Nature.DISTINCT and _bends(points),
        _is_narrow(solution, space),
    )


def _check(space: Space) -> None:
    if len(space.items) < 2:
        raise ChimapError("Segments need two questions or items on which people differ. Name some more.")
    if (columns := space.blocks[-1].stop) > MOST_COLUMNS:
        raise ChimapError(f"These questions have {columns:,} scores and answers; the limit is {MOST_COLUMNS}.")
    if space.relative and sum(bool(item.scores) for item in space.items) < _FEWEST_RATINGS:
        raise ChimapError(f"relative needs {_FEWEST_RATINGS} ratings or more among the questions.")


def _answer_keys(survey: Survey, name: str, answers: tuple[str, ...]) -> tuple[Key, ...]:
    (variables,), wanted = find_variables(survey, [name]), set(map(fold, answers))
    parts = survey.variable(variables.question).breakdowns if variables.question in survey.questions else {}
    keys = tuple(
        key for part in variables.keys if part in parts for key in parts[part].keys if fold(key.option) in wanted
    )
    if len(keys) < len(wanted):
        raise ChimapError(f"among: {name!r} must be a closed question that has these answers.")
    return keys


def _rankings(space: Space, survey: Survey) -> list[slice]:
    """The columns of each ranking."""
    owners = [item.key.variable for item in space.items for _ in item.means]
    names = (name for name in dict.fromkeys(owners) if survey[name].kind is Kind.RANKING)
    return [slice(owners.index(name), owners.index(name) + owners.count(name)) for name in names]


def _is_narrow(solution: Solution, space: Space) -> bool:
    between = sorted(solution.shares @ np.square(solution.centres[:, block]).sum(axis=1) for block in space.blocks)
    return len(between) > 3 and bool(sum(between[-2:]) >= _MOSTLY_TWO * sum(between))


def _bends(points: Floats) -> bool:
    filled = np.nan_to_num(points)
    return is_arch(filled @ np.linalg.eigh(filled.T @ filled).eigenvectors[:, :-3:-1])
