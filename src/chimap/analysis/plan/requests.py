"""The recipes that a study or the options ask for, checked and completed."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from chimap.analysis.plan.candidates import Candidates
from chimap.analysis.plan.groups import same_people
from chimap.analysis.registry import method_named
from chimap.analysis.study.model import BY_FILE, Recipe
from chimap.analysis.study.options import Options
from chimap.analysis.variables import canonical_names, crosses_a_list, find_variables, gave, object_named
from chimap.errors import ChimapError, listing, set_aside
from chimap.survey import Survey
from chimap.tabulation.disclosure import identifies
from chimap.tabulation.grids import called
from chimap.variables.question import Kind

Found = TypeVar("Found")
_MOST_OF_A_METHOD, _MOST_COLUMNS = 14, 60
_REQUESTED = "It was asked for."


def requested(options: Options, candidates: Candidates, by: Sequence[str]) -> list[Recipe]:
    """The analysis that the options name, or one for each open question and ranking."""
    survey = candidates.survey
    recipe = checked(
        Recipe.model_construct(
            method=options.method,
            reason=_REQUESTED,
            questions=options.questions,
            groups=options.groups,
            context=options.context,
        ),
        survey,
    )
    texts = [keyed("text", survey.__getitem__, key).name for key in options.text]
    if recipe.method in ("", "galt"):
        texts += [
            variables.question.name
            for variables in find_variables(survey, recipe.questions)
            if variables.question.kind is Kind.TEXT
        ]
    if not texts and (recipe.context or recipe.method == "galt"):
        texts = ([found.recipe.text for found in candidates.texts] or [text.name for text in survey.select(Kind.TEXT)])[
            :1
        ]
        if not texts:
            raise ChimapError("There is no open question to map against the context. Name one as text.")
    if texts:
        context = tuple(name for name in recipe.context + recipe.questions if name not in texts)
        recipe = recipe.replace(method=recipe.method or "galt", questions=())
        return [
            each
            for text in dict.fromkeys(texts)
            for each in completed(recipe.replace(text=text, context=context), candidates)
        ]
    found = find_variables(survey, recipe.questions)
    kinds = {variables.question.kind for variables in found}
    if (
        recipe.method in ("", "doubling")
        and Kind.RANKING in kinds
        and kinds <= {Kind.RANKING, Kind.SCALE}
        and not recipe.groups
    ):
        # Ranks compare only within their own question.
        parts: list[tuple[str, ...]] = [
            (variables.question.name,) for variables in found if variables.question.kind is Kind.RANKING
        ]
        parts.append(tuple(name for name in recipe.questions if (name,) not in parts))
        return [recipe.replace(method="doubling", questions=part) for part in parts if part]
    is_alone = sum(len(variables.labels) for variables in found) == 1 and not recipe.groups
    if (banner := [name for name in by if name != BY_FILE]) and (
        (recipe.method == "ca" and len(recipe.questions) == 1) or (is_alone and not recipe.method)
    ):
        recipe = recipe.replace(method="ca", questions=(*recipe.questions, *banner))
    if recipe.method in ("", "ca") and crosses_a_list(find_variables(survey, recipe.questions)):
        return [recipe.replace(method="grid")]
    crossed = [recipe.replace(method="grid", questions=(*recipe.questions, name)) for name in by]
    crossed = [each for each in crossed if crosses_a_list(find_variables(survey, each.questions))]
    if recipe.method == "grid" and crossed:
        return crossed
    own = recipe.replace(method=recipe.method or method_for(recipe, survey, bool(by or options.supplementary)))
    return [own] if recipe.method else [own, *crossed]


def focused(recipes: Sequence[Recipe], focus: str, survey: Survey) -> list[Recipe]:
    """The recipes, with those that map an object turned to it."""

    def rows(recipe: Recipe) -> list[str]:
        found = [part.question for part in find_variables(survey, recipe.questions) if recipe.method == "grid"]
        objects = [called(question, name) for question in found for name in question.sides[0]]
        return objects or [name for q in found if q.kind is not Kind.MULTIPLE for name in q.valid_options]

    if focus and not object_named(focus, names := dict.fromkeys(name for each in recipes for name in rows(each))):
        raise ChimapError(f"focus: no brand map has {focus!r}. They have {listing(names) or 'nothing'}.")
    return [each.replace(focus=focus) if focus and object_named(focus, rows(each)) else each for each in recipes]


def completed(recipe: Recipe, candidates: Candidates) -> list[Recipe]:
    """A recipe that names no closed question, with those that suit it."""
    if recipe.active:
        return [recipe]
    if recipe.text:
        return [recipe.replace(context=tuple(profile.name for profile in candidates.describers.context(recipe.text)))]
    return [found.replace(**recipe.stated) for found in for_method(recipe.method, candidates)] or [recipe]


def for_method(method: str, candidates: Candidates) -> list[Recipe]:
    """What a method suits, when no question is named."""
    families = {
        "galt": lambda: candidates.texts,
        "doubling": lambda: candidates.rankings + candidates.ratings,
        "imposed-margin": lambda: candidates.tick_lists,
        "grid": lambda: candidates.grids,
    }
    if method in families and ((found := families[method]()) or method in ("galt", "grid")):
        return [candidate.recipe for candidate in sorted(found, key=lambda each: -each.worth)[:_MOST_OF_A_METHOD]]
    suited = [profile for profile in candidates.stock.usable if profile.kind in method_named(method).accepts]
    opinions = [profile for profile in suited if not profile.is_demographic]
    anything = [profile for profile in candidates.stock.usable if profile.kind is not Kind.TEXT]
    chosen = next((some for some in (opinions, suited) if sum(profile.width for profile in some) > 1), anything)
    parts = [part for profile in chosen if not profile.first_file for part in profile.parts]
    # An imposed margin is made for questions that were put to different people.
    parts = parts[:_MOST_COLUMNS] if method == "imposed-margin" else same_people(parts, _MOST_COLUMNS)
    reason = "The method was asked for, and these are the questions that suit it."
    return [candidates.candidate(method, parts, reason).recipe] if parts else []


def method_for(recipe: Recipe, survey: Survey, has_groups: bool) -> str:
    """The method for some questions, when none is named."""
    found = find_variables(survey, recipe.active)
    kinds, columns = {variables.question.kind for variables in found}, sum(len(variables.labels) for variables in found)
    if recipe.groups:
        return "mfa"
    if kinds == {Kind.GRID} or (
        len(found) == 1 and found[0].question.has_objects and columns == len(found[0].question.keys)
    ):
        return "grid"
    if Kind.MULTIPLE in kinds or (
        len({variables.question.asked_if for variables in found}) > 1 and kinds <= {Kind.SINGLE, Kind.SCALE}
    ):
        return "imposed-margin"
    if kinds == {Kind.SCALE} and len(found) == 1:
        return "doubling"
    if Kind.NUMBER in kinds:
        return "famd" if Kind.SINGLE in kinds else "pca"
    return "ca" if columns == 2 and not has_groups else "mca"


def grouping(survey: Survey, key: str) -> str:
    """The name of the question whose answers are the groups to compare."""
    found = find_variables(survey, canonical_names(survey, [key]))
    if sum(len(variables.labels) for variables in found) != 1:
        raise ChimapError(f"{key!r} has several answers per respondent. Give it as supplementary instead.")
    if identifies(found[0].question):
        raise ChimapError(f"{key!r} identifies respondents, so it makes no groups. Choose a closed question.")
    return found[0].names[0]


def keyed(key: str, find: Callable[..., Found], *arguments: object) -> Found:
    try:
        return find(*arguments)
    except ChimapError as error:
        raise ChimapError(f"{key}: {error}") from None


def checked(recipe: Recipe, survey: Survey, where: str = "") -> Recipe:
    """The recipe with every question under its own name. A mistake is named with its key."""

    def names(key: str, keys: Sequence[str]) -> tuple[str, ...]:
        found = keyed(where + key, canonical_names, survey, keys)
        private = [name for name in found if identifies(find_variables(survey, [name])[0].question)]
        if private:
            set_aside(f"{listing(private)}, read as identifying respondents. If that is wrong, correct its kind.")
        return tuple(name for name in found if name not in private)

    if recipe.method not in ("galt", "") and (recipe.text or recipe.context):
        raise ChimapError(f"{where}text and context go with the method 'galt', not with {recipe.method!r}.")
    if recipe.focus and recipe.method != "grid":
        raise ChimapError(f"{where}focus goes with the method 'grid', not with {recipe.method!r}.")
    if recipe.method not in ("mfa", "") and recipe.groups:
        raise ChimapError(f"{where}groups go with the method 'mfa', not with {recipe.method!r}.")
    among = {
        name: answers
        for key, answers in recipe.among.items()
        for name in keyed(f"{where}among", canonical_names, survey, [key])
    }
    for name, answers in among.items():
        keyed(f"{where}among", gave, survey, name, answers)
    if recipe.passive and recipe.method not in ("mca", "class-specific"):
        raise ChimapError(f"{where}passive goes with the methods 'mca' and 'class-specific', not {recipe.method!r}.")
    listed = ("questions", "context", "supplementary", "factors")
    lists: dict[str, Any] = {key: names(key, getattr(recipe, key)) for key in listed}
    lists["passive"] = {name: answers for key, answers in recipe.passive.items() for name in names("passive", [key])}
    lists |= {
        key: keyed(where + key, survey.__getitem__, typed).name
        for key in ("text", "asked")
        if (typed := getattr(recipe, key))
    }
    groups = {group: names(f"groups.{group}", keys) for group, keys in recipe.groups.items()}
    return recipe.replace(groups=groups, among=among, **lists)
