"""The questions that a user derives, as recipes over the survey's own."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from chimap.errors import ChimapError
from chimap.lexicon import fold
from chimap.survey.open_answers import guess_languages
from chimap.survey.stated import Derived
from chimap.survey.survey import Survey
from chimap.variables import Key, Kind, Question, Role
from chimap.variables.coded import Coded
from chimap.variables.recipes import Bands, Cross, Groups, Merge, Net, Recipe


def with_derived(survey: Survey, derivations: Sequence[Derived]) -> Survey:
    """The survey with these after its own questions. Each may build on those before it."""
    for stated in derivations:
        try:
            survey = replace(survey, questions=(*survey.questions, _question(stated, survey)))
        except ChimapError as error:
            raise ChimapError(f"derived.{stated.name} {error}") from None
    return survey


def _question(stated: Derived, survey: Survey) -> Question:
    if any(question.name == stated.name for question in survey.questions):
        raise ChimapError("has the name of another question.")
    keys = tuple(_source(name, survey) for name in filter(None, (stated.of, stated.cross)))
    sources = [survey[key.variable] for key in keys]
    recipe: Recipe | Coded = Bands(keys, stated.bands) if stated.bands else Cross(keys)
    if stated.merge or stated.net:
        recipe = (Merge if stated.merge else Net)(keys, _groups(stated.merge or stated.net, sources[0]))
    if stated.frame:
        recipe = Coded(keys, stated.frame, tuple(guess_languages(survey, sources[0])))
    describes_people = all(source.role is Role.DEMOGRAPHIC for source in sources)
    label = stated.label or stated.name
    blank = Question(
        stated.name,
        (),
        Kind.IGNORED,
        label,
        label,
        asked_if=next((source.asked_if for source in sources if source.asked_if), None),
        role=stated.role or (Role.DEMOGRAPHIC if describes_people else None),
        reason=f"derived from {' and '.join(map(str, keys))}",
        recipe=recipe,
    )
    return recipe.describe(blank, *sources)


def _source(name: str, survey: Survey) -> Key:
    if (key := survey.key(name)) and key.item:
        return key
    try:
        question = survey[name]
    except ChimapError as error:
        raise ChimapError(f"cannot be made. {error}") from None
    if not question.is_battery:
        return Key(question.name)
    headers = [survey.headers[number - 1] for number in question.columns]
    if name not in headers:
        raise ChimapError(f"is made of a whole grid. Name one item, such as {question.variables[0]!r}.")
    return question.keys[headers.index(name)]


def _groups(stated: Mapping[str, Sequence[str]], source: Question) -> Groups:
    options = {fold(option): option for option in source.options}
    return tuple((name, tuple(options.get(fold(a), a) for a in answers)) for name, answers in stated.items())
