"""The recipes to run: a study's own, those that the options ask for, or a handful from the plan."""

from collections.abc import Iterator, Sequence
from typing import Any

from chimap.analysis.model import LeftOut
from chimap.analysis.plan.candidates import Candidates
from chimap.analysis.plan.requests import checked, completed, for_method, grouping, keyed, requested
from chimap.analysis.plan.titles import with_titles
from chimap.analysis.study.model import BY_FILE, Recipe, Study
from chimap.analysis.study.options import Options
from chimap.analysis.variables import canonical_names, find_variables
from chimap.errors import ChimapError, listing
from chimap.survey import Survey

_MOST_ANALYSES, _MOST_OF_A_FAMILY, _NEXT_OF_A_FAMILY = 7, 5, 0.88
_FEW, _LEAST_WORTH = 3, 0.3
_UNCHOSEN = "It is not in the analyses that were chosen."


def plan(study: Study, options: Options, survey: Survey) -> tuple[Study, list[LeftOut]]:
    """The study with its analyses in full, and the questions that are in none."""
    by = tuple(dict.fromkeys(key if key == BY_FILE else keyed("by", grouping, survey, key) for key in study.by))
    extra = keyed("supplementary", canonical_names, survey, options.supplementary)
    candidates = Candidates(survey, [*by, *extra])
    if study.analyses and not (options.method or options.names_questions):
        recipes = [checked(recipe, survey, f"analyses[{place}].") for place, recipe in enumerate(study.analyses, 1)]
        recipes = [each for recipe in recipes for each in completed(recipe, candidates)]
    else:
        if options.names_questions:
            recipes = requested(options, candidates, by)
        else:
            recipes = for_method(options.method, candidates) if options.method else _handful(candidates)
        if not options.supplementary and not options.names_questions:
            recipes = [
                recipe.replace(supplementary=candidates.supplementary(recipe, _active(recipe, survey)))
                if recipe.method not in ("ca", "grid")
                else recipe
                for recipe in recipes
            ]
    stated: dict[str, Any] = {
        key: value for key in ("min_share", "axes") if (value := getattr(options, key)) is not None
    }
    stated |= {"among": options.among} if options.among else {}
    recipes = [
        checked(recipe.replace(supplementary=recipe.supplementary + extra, **stated), survey) for recipe in recipes
    ]
    recipes = with_titles(recipes, survey, candidates.questionnaire)
    left_out = list(_left_out(recipes, candidates, by))
    if not recipes:
        reasons = "".join([f" {each.what}: {each.reason}" for each in left_out if each.reason != _UNCHOSEN][:3])
        wanted = "can be mapped" if not options.method else f"suits {options.method}"
        wanted += ", which maps an open question by scores or closed answers" * (options.method == "galt")
        raise ChimapError(f"No set of questions {wanted}.{reasons} See `chimap inspect`, and name the questions.")
    return study.replace(analyses=tuple(recipes), by=by), left_out


def _handful(candidates: Candidates) -> list[Recipe]:
    """The worthiest candidates. Each counts for less than the last of its family, so that none crowds out the rest."""
    families = [candidates.closed, candidates.ratings, candidates.rankings, candidates.numbers, candidates.tick_lists]
    ranked = [
        (candidate.worth * _NEXT_OF_A_FAMILY**place, candidate.recipe)
        for family in (*families, candidates.grids, candidates.texts)
        for place, candidate in enumerate(sorted(family, key=lambda each: -each.worth)[:_MOST_OF_A_FAMILY])
    ]
    ranked = sorted(ranked, key=lambda each: -each[0])[:_MOST_ANALYSES]
    chosen = [
        recipe for place, (worth, recipe) in enumerate(ranked) if place < _FEW or worth >= _LEAST_WORTH * ranked[0][0]
    ]
    survey = candidates.survey
    chosen.sort(key=lambda recipe: (bool(recipe.text), survey[_active(recipe, survey)[0]].columns))
    return chosen or candidates.fallback()


def _active(recipe: Recipe, survey: Survey) -> list[str]:
    return [variables.question.name for variables in find_variables(survey, recipe.active)]


def _left_out(recipes: Sequence[Recipe], candidates: Candidates, by: Sequence[str]) -> Iterator[LeftOut]:
    """The questions in no analysis, grouped by the reason."""
    names = [name for recipe in recipes for name in (*recipe.active, *recipe.supplementary, recipe.text) if name]
    used = {*by, *(variables.question.name for variables in find_variables(candidates.survey, names))}
    labels: dict[str, list[str]] = {}
    for name, profile in candidates.profiles.items():
        if name not in used:
            unmatched = "The files word its answers differently. Give the mapping of their translations."
            reason = profile.unfit or (unmatched if profile.first_file else _UNCHOSEN)
            labels.setdefault(reason, []).append(profile.question.label)
    return (LeftOut(listing(names, 12), reason) for reason, names in labels.items())
