"""The recipes to run: a study's own, those that the options ask for, or a handful from the plan."""

from collections.abc import Iterator, Sequence
from typing import Any

from chimap.analysis.model import LeftOut
from chimap.analysis.plan.candidates import Candidate, Candidates
from chimap.analysis.plan.requests import checked, completed, focused, for_method, grouping, keyed, requested
from chimap.analysis.plan.themes import theme_maps, theme_questions
from chimap.analysis.plan.titles import with_titles, without_own_titles
from chimap.analysis.study.model import BY_FILE, Recipe, Study
from chimap.analysis.study.options import Options
from chimap.analysis.variables import canonical_names, find_variables
from chimap.errors import ChimapError, listing, warn
from chimap.survey import Survey
from chimap.translation import ENGLISH

_MOST_ANALYSES, _MOST_OF_A_FAMILY, _MOST_TEXTS, _MOST_CHOICES, _NEXT_OF_A_FAMILY = 7, 5, 3, 2, 0.9
_LEAST_IF_ONLY_TEXT, _LEAST_WORTH, _LEAST_IF_LONG = 0.5, 0.55, 0.65
_FEW, _LEAST_OF_THE_BEST = 3, 0.8
_SAME_POINTS, _REPEATED = 0.7, 0.5
_UNCHOSEN = "It is not in the analyses that were chosen."


def plan(study: Study, options: Options, survey: Survey) -> tuple[Study, list[LeftOut]]:
    """The study with its analyses in full, and the questions that are in none."""
    by = tuple(dict.fromkeys(key if key == BY_FILE else keyed("by", grouping, survey, key) for key in study.by))
    extra = keyed("supplementary", canonical_names, survey, options.supplementary)
    candidates = Candidates(survey, [*by, *extra, *theme_questions(survey)])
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
                recipe.replace(supplementary=candidates.describers.supplementary(recipe, _active(recipe, survey)))
                if recipe.method not in ("ca", "grid")
                else recipe
                for recipe in recipes
            ]
    if any(options.themes or ()) or not (study.analyses or options.method or options.names_questions):
        recipes += theme_maps(candidates, by, recipes)
    stated: dict[str, Any] = {
        key: value for key in ("min_share", "axes") if (value := getattr(options, key)) is not None
    }
    stated |= {"among": options.among} if options.among else {}
    recipes = [
        checked(recipe.replace(supplementary=recipe.supplementary + extra, **stated), survey) for recipe in recipes
    ]
    if study.report_language != ENGLISH or options.report_language:
        recipes = without_own_titles(recipes, survey, candidates.questionnaire)
    recipes = with_titles(focused(recipes, options.focus, survey), survey, candidates.questionnaire)
    left_out = list(_left_out(recipes, candidates, by))
    if not recipes and not theme_questions(survey):
        reasons = "".join([f" {each.what}: {each.reason}" for each in left_out if each.reason != _UNCHOSEN][:3])
        wanted = "can be mapped" if not options.method else f"suits {options.method}"
        wanted += ", which maps an open question by scores or closed answers" * (options.method == "galt")
        reasons += " To count what an open question says, name it with --themes." * bool(survey.select("text"))
        message = f"No set of questions {wanted}.{reasons} See `chimap inspect`, and name the questions."
        # The tables are still a report, unless a map was asked for. Only a map holds the subgroup.
        if options.method or options.names_questions or options.among or not survey.select():
            raise ChimapError(message)
        warn(message)
    return study.replace(analyses=tuple(recipes), by=by), left_out


def _handful(candidates: Candidates) -> list[Recipe]:
    """The candidates that are worth a map. Each ranks lower than the last of its family, to leave room for others."""
    families = [candidates.closed, candidates.ratings, candidates.rankings, candidates.numbers, candidates.tick_lists]
    families = [_in_order(family)[:_MOST_OF_A_FAMILY] for family in (*families, candidates.grids)]
    choices = _in_order(candidates.choices)
    families.append(choices[:1] + [each for each in choices[1:_MOST_CHOICES] if each.worth > 1])
    families.append(_in_order(candidates.texts)[:_MOST_TEXTS])
    ranked = [(each.worth * _NEXT_OF_A_FAMILY**n, each) for family in families for n, each in enumerate(family)]
    best = [each for _, each in sorted(ranked, key=lambda found: -found[0])]
    least = _LEAST_IF_LONG if candidates.stock.is_long else _LEAST_WORTH
    chosen = [
        each.recipe
        for place, each in enumerate(best)
        if each.worth >= least or (place < _FEW and each.worth > _LEAST_OF_THE_BEST * best[0].worth)
    ][:_MOST_ANALYSES]
    if len(chosen) < _MOST_ANALYSES and not any(recipe.text for recipe in chosen):
        # Only their map shows what people wrote.
        chosen += [each.recipe for each in families[-1][:1] if each.worth >= _LEAST_IF_ONLY_TEXT]
    survey = candidates.survey
    chosen.sort(key=lambda recipe: (bool(recipe.text), survey[_active(recipe, survey)[0]].columns))
    return [recipe.replace(optional=True) for recipe in chosen or candidates.fallback()]


def _in_order(family: Sequence[Candidate]) -> list[Candidate]:
    """The worthiest first. One that maps the points of a better one again, as a brand funnel does, is worth less."""
    kept: list[Candidate] = []
    for each in sorted(family, key=lambda each: -each.worth):
        is_repeat = any(_shared(each, other) > _SAME_POINTS * len(each.points) for other in kept[:_MOST_OF_A_FAMILY])
        kept.append(each._replace(worth=each.worth * _REPEATED) if is_repeat else each)
    return sorted(kept, key=lambda each: -each.worth)


def _shared(first: Candidate, second: Candidate) -> int:
    """How many points of one are in the other, perhaps in more or fewer words."""
    return sum(any(point <= other or other <= point for other in second.points) for point in first.points)


def _active(recipe: Recipe, survey: Survey) -> list[str]:
    return [variables.question.name for variables in find_variables(survey, recipe.active)]


def _left_out(recipes: Sequence[Recipe], candidates: Candidates, by: Sequence[str]) -> Iterator[LeftOut]:
    """The questions in no analysis, grouped by the reason."""
    names = [
        name
        for recipe in recipes
        for name in (*recipe.active, *recipe.supplementary, *recipe.factors, recipe.text)
        if name
    ]
    used = {*by, *(variables.question.name for variables in find_variables(candidates.survey, names))}
    labels: dict[str, list[str]] = {}
    for name, profile in candidates.stock.profiles.items():
        if name not in used:
            unmatched = "The files word its answers differently. Give the mapping of their translations."
            reason = profile.unfit or (unmatched if profile.first_file else _UNCHOSEN)
            labels.setdefault(reason, []).append(profile.question.caption)
    return (LeftOut(listing(names, 12), reason) for reason, names in labels.items())
