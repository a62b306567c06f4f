"""The recipes to run: a study's own, those that the options ask for, or a handful from the plan."""

from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from typing import Any

from chimap.analysis.model import LeftOut
from chimap.analysis.plan.candidates import Candidates
from chimap.analysis.plan.requests import checked, completed, for_method, grouping, keyed, requested
from chimap.analysis.study.model import BY_FILE, Recipe, Study
from chimap.analysis.study.options import Options
from chimap.analysis.variables import canonical_names, find_variables
from chimap.analysis.wording import question_name
from chimap.errors import ChimapError, listing
from chimap.lexicon.shortening import asking, clip, unnumbered
from chimap.survey import Survey

_MOST_ANALYSES, _MOST_OF_A_FAMILY, _MOST_TEXTS = 7, 4, 3
_LONGEST_TITLE = 110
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
                if recipe.method != "ca"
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
    recipes = [recipe.replace(title=recipe.title or _title(recipe, survey)) for recipe in recipes]
    left_out = list(_left_out(recipes, candidates, by))
    if not recipes:
        reasons = "".join([f" {each.what}: {each.reason}" for each in left_out if each.reason != _UNCHOSEN][:3])
        wanted = "can be mapped" if not options.method else f"suits {options.method}"
        wanted += ", which maps an open question by scores or closed answers" * (options.method == "galt")
        raise ChimapError(f"No set of questions {wanted}.{reasons} See `chimap inspect`, and name the questions.")
    return study.replace(analyses=tuple(recipes), by=by), left_out


def _handful(candidates: Candidates) -> list[Recipe]:
    """The best of each family in turn, so that no kind of question crowds out the others."""
    families = [
        candidates.main,
        candidates.ratings,
        candidates.rankings,
        candidates.numbers,
        candidates.blocks(conditioned=False),
        candidates.blocks(conditioned=True),
        candidates.texts[:_MOST_TEXTS],
    ]
    turns = zip_longest(*(family[:_MOST_OF_A_FAMILY] for family in reversed(families)))
    chosen = list(filter(None, chain.from_iterable(turns)))[:_MOST_ANALYSES]
    survey = candidates.survey
    in_order = (
        sorted(family, key=lambda recipe: survey[recipe.text or recipe.questions[0]].columns) for family in families
    )
    return [recipe for family in in_order for recipe in family if recipe in chosen] or candidates.fallback()


def _active(recipe: Recipe, survey: Survey) -> list[str]:
    return [variables.question.name for variables in find_variables(survey, recipe.active)]


def _title(recipe: Recipe, survey: Survey) -> str:
    questions = [survey[name] for name in ([recipe.text] if recipe.text else _active(recipe, survey))]
    labels = [question.label for question in questions]
    if len(questions) == 1:
        return clip(asking(unnumbered(questions[0].wording)) or labels[0], _LONGEST_TITLE)
    if len(labels) < 4 or len(", ".join(labels)) <= _LONGEST_TITLE // 2:
        last = " by " if recipe.method == "ca" and len(labels) == 2 else " and "
        return last.join(filter(None, [", ".join(labels[:-1]), *labels[-1:]])) or recipe.method
    others = "ratings" if recipe.method == "doubling" else "questions"
    return f"{question_name(questions[0])}, and {len(labels) - 1} more {others}"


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
