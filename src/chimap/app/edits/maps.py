"""Changes of the analyses. The first one writes the plan into the study."""

from collections.abc import Iterable, Sequence
from enum import StrEnum

import numpy as np
from pydantic import FiniteFloat

from chimap.analysis.model import Analysis
from chimap.analysis.plan.candidates import Candidates
from chimap.analysis.plan.requests import method_for, requested
from chimap.analysis.plan.titles import with_titles
from chimap.analysis.registry import method_named
from chimap.analysis.study.model import MovedLabel, Names, Recipe, Study
from chimap.analysis.study.options import Options
from chimap.analysis.variables import canonical_names, crosses_a_list, find_variables
from chimap.app.state import State
from chimap.errors import ChimapError
from chimap.results.signs import Sides, point_name
from chimap.survey import Survey
from chimap.variables import Key, Kind

WITH_PASSIVE = ("mca", "class-specific")
_AXES_KEPT, _POINTS_KEPT = 3, 6
_EDITED = "The analyst chose it."


class Use(StrEnum):
    ACTIVE = "active"
    SUPPLEMENTARY = "supplementary"
    UNUSED = "unused"


def suited(recipe: Recipe, survey: Survey) -> list[str]:
    """The methods that can map a recipe's questions."""
    found = find_variables(survey, recipe.active)
    kinds, parts = {each.question.kind for each in found}, sum(len(each.keys) for each in found)
    if recipe.text or Kind.GRID in kinds:
        return ["galt" if recipe.text else "grid"]
    are_closed = Kind.RANKING not in kinds and parts > 1
    fits = {name: kinds <= {*method_named(name).accepts} and parts > 1 for name in ("pca", "famd")}
    fits |= {
        "ca": are_closed and parts == len(found) == 2,
        "mca": are_closed,
        "jca": are_closed and parts > 2,
        "class-specific": are_closed and bool(recipe.among),
        "imposed-margin": are_closed and Kind.NUMBER not in kinds,
        "doubling": parts > 1 and (kinds == {Kind.SCALE} or (kinds == {Kind.RANKING} and len(found) == 1)),
        "mfa": are_closed and 1 < len(found) < parts,
        "grid": crosses_a_list(found) or (len(found) == 1 and found[0].question.has_objects),
    }
    return [name for name, is_fit in fits.items() if is_fit]


def add_map(state: State, questions: Names = ()) -> Study:
    if not (named := tuple(filter(None, questions))):
        raise ChimapError("Choose a question to map.")
    try:
        earlier = state.recipes
    except ChimapError:  # the plan finds nothing to map
        earlier = ()
    recipe = requested(Options(questions=named), Candidates(state.survey), state.study.by)[0]
    if len(named) == 1 and not suited(recipe, state.survey):
        raise ChimapError("This question makes no map alone. Choose a second to map it with.")
    return state.study.replace(
        analyses=tuple(with_titles([*earlier, recipe], state.survey, state.traits.names.questionnaire))
    )


def remove_map(state: State, place: int) -> Study:
    state.recipe(place)
    if len(state.recipes) == 1:
        raise ChimapError("A report needs one map. Add another first.")
    return state.study.replace(analyses=(*state.recipes[:place], *state.recipes[place + 1 :]))


def plan_again(state: State) -> Study:
    return state.study.replace(analyses=())


def keep_map(state: State, place: int) -> Study:
    return _with(state, place, state.recipe(place).replace(keep=True))


def use_question(state: State, place: int, question: str, use: Use) -> Study:
    """Make a question, or an item of one, shape a map, only lie on it, or leave it."""
    recipe, survey = state.recipe(place), state.survey
    if not question:
        raise ChimapError("Choose a question.")
    moved = set(_parts(survey, [question]))

    def rest(names: Sequence[str], added: bool = False) -> tuple[str, ...]:
        parts = _parts(survey, names)
        return _names(survey, [*(p for p in parts if added or p not in moved), *_parts(survey, [question] * added)])

    active = rest(recipe.active, use is Use.ACTIVE)
    if not active:
        raise ChimapError("A map needs an active question. Add another first.")
    if use is not Use.UNUSED and find_variables(survey, [question])[0].question.kind is Kind.TEXT:
        raise ChimapError("An open question has a map of its own. Add a new map for it.")
    if use is Use.SUPPLEMENTARY and recipe.method == "grid":
        raise ChimapError("A brand map takes no supplementary question.")
    kept = set(_parts(survey, active))
    recipe = recipe.replace(
        supplementary=rest(recipe.supplementary, use is Use.SUPPLEMENTARY),
        passive={name: answers for name, answers in recipe.passive.items() if kept & {*_parts(survey, [name])}},
    )
    if kept == set(_parts(survey, recipe.active)):
        return _refitted(state, place, recipe)
    if recipe.text:
        return _refitted(state, place, recipe.replace(context=active, questions=()))
    if recipe.groups and use is not Use.ACTIVE:
        groups = {group: left for group, names in recipe.groups.items() if (left := rest(names))}
        return _refitted(state, place, recipe.replace(groups=groups, questions=rest(recipe.questions)))
    if recipe.groups:
        return _refitted(state, place, recipe.replace(groups={**recipe.groups, question: (question,)}))
    recipe = recipe.replace(questions=active)
    method = recipe.method if recipe.method in suited(recipe, survey) else method_for(recipe, survey, False)
    return _refitted(state, place, _by(recipe, method))


def set_method(state: State, place: int, method: str) -> Study:
    if method not in suited(recipe := state.recipe(place), state.survey):
        raise ChimapError("This method does not suit the map's questions.")
    return _refitted(state, place, _by(recipe, method))


def take_subgroup(state: State, place: int, question: str, answers: Names = ()) -> Study:
    """With no answer, the question restricts the map no longer."""
    recipe = state.recipe(place)
    recipe = recipe.replace(among={name: given for name, given in {**recipe.among, question: answers}.items() if given})
    return _refitted(state, place, recipe if recipe.among or recipe.method != "class-specific" else _by(recipe, "mca"))


def set_passive(state: State, place: int, point: Names, passive: bool = True) -> Study:
    """`point` is the key of an answer."""
    recipe, key = state.recipe(place), Key(*point)
    name = str(key._replace(option=""))
    answers = (*(answer for answer in recipe.passive.get(name, ()) if answer != key.option), *[key.option] * passive)
    stated = {each: given for each, given in {**recipe.passive, name: answers}.items() if given}
    return _refitted(state, place, recipe.replace(passive=stated))


def name_map(state: State, place: int, title: str, lows: Names = (), highs: Names = ()) -> Study:
    """An axis that has one name of the two is called so. Two name its ends."""
    recipe = state.recipe(place)
    names = [tuple(filter(None, map(str.strip, ends))) for ends in zip(lows, highs, strict=True)]
    names += recipe.axis_names[len(names) :]
    while names and not names[-1]:
        names.pop()
    # The names of its ends hold only if the axis keeps its direction.
    sides = state.seen.get(recipe.title, recipe.sides) if names else recipe.sides
    recipe = recipe.replace(title=title.strip(), axis_names=tuple(names), sides=sides)
    return _with(state, place, _titled(recipe, state))


def move_label(state: State, place: int, point: Names, axes: list[int], right: FiniteFloat, up: FiniteFloat) -> Study:
    recipe, moved = state.recipe(place), MovedLabel(point=point, axes=tuple(axes), right=round(right), up=round(up))
    others = (label for label in recipe.labels if (label.point, label.axes) != (moved.point, moved.axes))
    return _with(state, place, recipe.replace(labels=(*others, moved)))


def reset_labels(state: State, place: int) -> Study:
    return _with(state, place, state.recipe(place).replace(labels=()))


def with_sides(study: Study, before: State) -> Study:
    """The study, in which the maps that were seen keep their direction."""
    recipes = study.analyses or (before.recipes if before.seen else ())
    return study.replace(
        analyses=tuple(each.replace(sides=before.seen.get(each.title, each.sides)) for each in recipes)
    )


def following(study: Study, earlier: Survey, later: Survey) -> Study:
    """The study without the questions that a new reading has done away with, or has set aside."""

    def is_kept(name: str) -> bool:
        before, after = _kind(earlier, name), _kind(later, name)
        return before is after or after not in (None, Kind.IGNORED)

    def kept(names: Iterable[str]) -> tuple[str, ...]:
        return tuple(filter(is_kept, names))

    def narrowed(recipe: Recipe) -> Recipe:
        return recipe.replace(
            **{field: kept(getattr(recipe, field)) for field in ("questions", "context", "supplementary", "factors")},
            groups={group: kept(names) for group, names in recipe.groups.items() if kept(names)},
            passive={name: recipe.passive[name] for name in kept(recipe.passive)},
        )

    left = (r for r in study.analyses if (kept(r.active) or not r.active) and (not r.text or is_kept(r.text)))
    return study.replace(by=kept(study.by), analyses=tuple(map(narrowed, left)))


def _kind(survey: Survey, name: str) -> Kind | None:
    try:
        return find_variables(survey, canonical_names(survey, [name]))[0].question.kind
    except ChimapError:
        return None


def _parts(survey: Survey, names: Sequence[str]) -> list[Key]:
    return [key for each in find_variables(survey, names) for key in each.keys]


def _names(survey: Survey, parts: Sequence[Key]) -> tuple[str, ...]:
    """A question that is there whole goes by its own name."""
    present = set(parts)
    names = (key.variable if not key.item or present >= {*survey[key.variable].keys} else str(key) for key in parts)
    return tuple(dict.fromkeys(names))


def _by(recipe: Recipe, method: str) -> Recipe:
    """The same questions under another method, less the settings that only the earlier one takes."""
    if method == recipe.method:
        return recipe
    passive = recipe.passive if method in WITH_PASSIVE else {}
    recipe = recipe.replace(supplementary=()) if method == "grid" else recipe
    return recipe.replace(method=method, questions=recipe.active, groups={}, passive=passive, focus="")


def sides_of(analysis: Analysis) -> Sides:
    """The side of the points that contribute most to each of the first axes."""
    cloud = analysis.anchor
    leading = np.argsort(-np.nan_to_num(cloud.contributions.to_numpy()), axis=0)[:_POINTS_KEPT, :_AXES_KEPT]
    return tuple(
        {point_name(cloud.labels[row]): 1 if cloud.values[row, axis] > 0 else -1 for row in rows}
        for axis, rows in enumerate(leading.T)
    )


def _titled(recipe: Recipe, state: State) -> Recipe:
    return with_titles([recipe], state.survey, state.traits.names.questionnaire)[0]


def _refitted(state: State, place: int, recipe: Recipe) -> Study:
    """Its axes point as they did, and a title that chimap gave follows its questions."""
    earlier = state.recipe(place)
    if recipe.active != earlier.active and earlier.title == _titled(earlier.replace(title=""), state).title:
        recipe = _titled(recipe.replace(title=""), state)
    sides = state.seen.get(earlier.title, recipe.sides)
    return _with(state, place, recipe.replace(sides=sides, optional=False, reason=_EDITED))


def _with(state: State, place: int, recipe: Recipe) -> Study:
    return state.study.replace(analyses=(*state.recipes[:place], recipe, *state.recipes[place + 1 :]))
