"""The recipes to run: a study's own, those that the options ask for, or a handful from the plan."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, zip_longest
from typing import Any

from chimap.analysis.model import LeftOut
from chimap.analysis.plan.candidates import Candidates
from chimap.analysis.study.model import BY_FILE, Recipe, Study
from chimap.analysis.study.options import Options
from chimap.analysis.variables import canonical_names, find_variables, gave
from chimap.analysis.wording import question_name
from chimap.errors import ChimapError, listing, set_aside
from chimap.lexicon.shortening import asking, clip, unnumbered
from chimap.survey import Survey
from chimap.tabulation.disclosure import identifies
from chimap.variables.question import Kind

_MOST_ANALYSES, _MOST_OF_A_FAMILY, _MOST_TEXTS = 7, 4, 3
_LONGEST_TITLE = 110
_REQUESTED = "It was asked for."
_UNCHOSEN = "It is not in the analyses that were chosen."


def plan(study: Study, options: Options, survey: Survey) -> tuple[Study, list[LeftOut]]:
    """The study with its analyses in full, and the questions that are in none."""
    by = tuple(dict.fromkeys(key if key == BY_FILE else _keyed("by", _grouping, survey, key) for key in study.by))
    extra = _keyed("supplementary", canonical_names, survey, options.supplementary)
    candidates = Candidates(survey, [*by, *extra])
    if study.analyses and not (options.method or options.names_questions):
        recipes = [_named(recipe, survey, f"analyses[{place}].") for place, recipe in enumerate(study.analyses, 1)]
        recipes = [each for recipe in recipes for each in _completed(recipe, candidates)]
    else:
        if options.names_questions:
            recipes = _requested(options, candidates, by)
        else:
            recipes = _for_method(options.method, candidates) if options.method else _handful(candidates)
        if not options.supplementary and not options.names_questions:
            recipes = [
                own.replace(supplementary=candidates.supplementary(own, _active(own, survey)))
                if own.method != "ca"
                else own
                for own in recipes
            ]
    stated: dict[str, Any] = {
        key: value for key in ("min_share", "axes") if (value := getattr(options, key)) is not None
    }
    stated |= {"among": options.among} if options.among else {}
    recipes = [_named(own.replace(supplementary=own.supplementary + extra, **stated), survey) for own in recipes]
    recipes = [recipe.replace(title=recipe.title or _title(recipe, survey)) for recipe in recipes]
    left_out = list(_left_out(recipes, candidates, by))
    if not recipes:
        reasons = "".join([f" {each.what}: {each.reason}" for each in left_out if each.reason != _UNCHOSEN][:3])
        wanted = "can be mapped" if not options.method else f"suits {options.method}"
        wanted += ", which maps an open question by scores or closed answers" * (options.method == "galt")
        raise ChimapError(f"No set of questions {wanted}.{reasons} See `chimap inspect`, and name the questions.")
    return study.replace(analyses=tuple(recipes), by=by), left_out


def _grouping(survey: Survey, key: str) -> str:
    """The name of the question whose answers are the groups to compare."""
    found = find_variables(survey, canonical_names(survey, [key]))
    if sum(len(own.labels) for own in found) != 1:
        raise ChimapError(f"{key!r} has several answers per respondent. Give it as supplementary instead.")
    if identifies(found[0].question):
        raise ChimapError(f"{key!r} identifies respondents, so it makes no groups. Choose a closed question.")
    return found[0].names[0]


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
    in_order = (sorted(family, key=lambda own: survey[own.text or own.questions[0]].columns) for family in families)
    return [recipe for family in in_order for recipe in family if recipe in chosen] or candidates.fallback()


def _for_method(method: str, candidates: Candidates) -> list[Recipe]:
    """What a method suits, when no question is named."""
    blocks = candidates.blocks(conditioned=False) + candidates.blocks(conditioned=True)
    families = {
        "galt": lambda: candidates.texts,
        "doubling": lambda: candidates.rankings + candidates.ratings,
        "imposed-margin": lambda: [recipe for recipe in blocks if recipe.method == method],
    }
    if method in families and ((found := families[method]()) or method == "galt"):
        return found[: 2 * _MOST_ANALYSES]
    kinds = {
        "pca": ("scale", "number"),
        "doubling": ("scale",),
        "famd": ("single", "scale", "number"),
        "mfa": ("scale", "number", "multiple"),
    }
    suited = [own for own in candidates.usable if own.question.kind in kinds.get(method, (Kind.SINGLE, Kind.SCALE))]
    opinions = [own for own in suited if not own.is_demographic]
    anything = [own for own in candidates.usable if own.question.kind != Kind.TEXT]
    chosen = next(
        (some for some in (opinions, suited) if sum(len(own.question.variables) for own in some) > 1), anything
    )
    chosen, asked = (chosen, "") if method == "imposed-margin" else candidates.main_questions(chosen)
    chosen = [own for own in chosen if not own.first_file]
    reason = "The method was asked for, and these are the questions that suit it."
    return (
        [Recipe(method=method, reason=reason, questions=tuple(own.name for own in chosen), asked=asked)]
        if chosen
        else []
    )


def _requested(options: Options, candidates: Candidates, by: Sequence[str]) -> list[Recipe]:
    """The analysis that the options name, or one for each open question and ranking."""
    survey = candidates.survey
    recipe = _named(
        Recipe.model_construct(
            method=options.method,
            reason=_REQUESTED,
            questions=options.questions,
            groups=options.groups,
            context=options.context,
        ),
        survey,
    )
    texts = [_keyed("text", survey.__getitem__, key).name for key in options.text]
    if recipe.method in ("", "galt"):
        texts += [
            own.question.name for own in find_variables(survey, recipe.questions) if own.question.kind == Kind.TEXT
        ]
    if not texts and (recipe.context or recipe.method == "galt"):
        texts = ([own.text for own in candidates.texts] or [own.name for own in survey.select(Kind.TEXT)])[:1]
        if not texts:
            raise ChimapError("There is no open question to map against the context. Name one as text.")
    if texts:
        context = tuple(name for name in recipe.context + recipe.questions if name not in texts)
        recipe = recipe.replace(method=recipe.method or "galt", questions=())
        return [
            each
            for own in dict.fromkeys(texts)
            for each in _completed(recipe.replace(text=own, context=context), candidates)
        ]
    found = find_variables(survey, recipe.questions)
    kinds = {own.question.kind for own in found}
    if (
        recipe.method in ("", "doubling")
        and Kind.RANKING in kinds
        and kinds <= {Kind.RANKING, Kind.SCALE}
        and not recipe.groups
    ):
        # Ranks compare only within their own question.
        parts: list[tuple[str, ...]] = [(own.question.name,) for own in found if own.question.kind == Kind.RANKING]
        parts.append(tuple(name for name in recipe.questions if (name,) not in parts))
        return [recipe.replace(method="doubling", questions=part) for part in parts if part]
    is_alone = sum(len(own.labels) for own in found) == 1 and not recipe.groups
    if (banner := [name for name in by if name != BY_FILE]) and (
        (recipe.method == "ca" and len(recipe.questions) == 1) or (is_alone and not recipe.method)
    ):
        return [recipe.replace(method="ca", questions=(*recipe.questions, *banner))]
    return [recipe.replace(method=recipe.method or _method_for(recipe, survey, bool(by or options.supplementary)))]


def _completed(recipe: Recipe, candidates: Candidates) -> list[Recipe]:
    """A recipe that names no closed question, with those that suit it."""
    if recipe.active:
        return [recipe]
    if recipe.text:
        writers = candidates.survey.texts(recipe.text).notna().any(axis=1).to_numpy()
        return [
            recipe.replace(context=tuple(own.name for own in candidates.context(writers) if own.name != recipe.text))
        ]
    return [own.replace(**recipe.stated) for own in _for_method(recipe.method, candidates)] or [recipe]


def _method_for(recipe: Recipe, survey: Survey, has_groups: bool) -> str:
    found = find_variables(survey, recipe.active)
    kinds, columns = {own.question.kind for own in found}, sum(len(own.labels) for own in found)
    if recipe.groups:
        return "mfa"
    if Kind.MULTIPLE in kinds or (
        len({own.question.asked_if for own in found}) > 1 and kinds <= {Kind.SINGLE, Kind.SCALE}
    ):
        return "imposed-margin"
    if kinds == {Kind.SCALE} and len(found) == 1:
        return "doubling"
    if Kind.NUMBER in kinds:
        return "famd" if Kind.SINGLE in kinds else "pca"
    return "ca" if columns == 2 and not has_groups else "mca"


def _keyed(key: str, find: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return find(*arguments)
    except ChimapError as error:
        raise ChimapError(f"{key}: {error}") from None


def _named(recipe: Recipe, survey: Survey, where: str = "") -> Recipe:
    """The recipe with every question under its own name. A mistake is named with its key."""

    def names(key: str, keys: Sequence[str]) -> tuple[str, ...]:
        found = _keyed(where + key, canonical_names, survey, keys)
        private = [name for name in found if identifies(find_variables(survey, [name])[0].question)]
        if private:
            set_aside(f"{listing(private)}, read as identifying respondents. If that is wrong, correct its kind.")
        return tuple(name for name in found if name not in private)

    if recipe.method not in ("galt", "") and (recipe.text or recipe.context):
        raise ChimapError(f"{where}text and context go with the method 'galt', not with {recipe.method!r}.")
    if recipe.method not in ("mfa", "") and recipe.groups:
        raise ChimapError(f"{where}groups go with the method 'mfa', not with {recipe.method!r}.")
    among = {
        name: answers
        for key, answers in recipe.among.items()
        for name in _keyed(f"{where}among", canonical_names, survey, [key])
    }
    for name, answers in among.items():
        _keyed(f"{where}among", gave, survey, name, answers)
    lists: dict[str, Any] = {key: names(key, getattr(recipe, key)) for key in ("questions", "context", "supplementary")}
    lists |= {
        key: _keyed(where + key, survey.__getitem__, own).name
        for key in ("text", "asked")
        if (own := getattr(recipe, key))
    }
    groups = {group: names(f"groups.{group}", keys) for group, keys in recipe.groups.items()}
    return recipe.replace(groups=groups, among=among, **lists)


def _active(recipe: Recipe, survey: Survey) -> list[str]:
    return [own.question.name for own in find_variables(survey, recipe.active)]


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
    names = [name for own in recipes for name in (*own.active, *own.supplementary, *filter(None, [own.text]))]
    used = {*by, *(own.question.name for own in find_variables(candidates.survey, names))}
    labels: dict[str, list[str]] = {}
    for name, own in candidates.profiles.items():
        if name not in used:
            unmatched = "The files word its answers differently. Give the mapping of their translations."
            reason = own.unfit or (unmatched if own.first_file else _UNCHOSEN)
            labels.setdefault(reason, []).append(own.question.label)
    return (LeftOut(listing(own, 12), reason) for reason, own in labels.items())
