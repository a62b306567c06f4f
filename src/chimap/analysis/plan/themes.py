"""The maps of an open question's themes."""

from collections.abc import Iterator, Sequence

from chimap.analysis.plan.candidates import Candidates
from chimap.analysis.plan.profile import Profile
from chimap.analysis.study.model import BY_FILE, Recipe
from chimap.survey import Survey
from chimap.variables import Kind
from chimap.variables.coded import Coded

_FEWEST_GROUPS, _MOST_GROUPS = 3, 11
_REASON = "The themes come from the text alone, and these groups were chosen without a look at them."


def theme_questions(survey: Survey) -> dict[str, str]:
    """The open question behind each question of themes."""
    return {q.name: q.recipe.sources[0].variable for q in survey.questions if isinstance(q.recipe, Coded)}


def theme_maps(candidates: Candidates, by: Sequence[str], planned: Sequence[Recipe]) -> Iterator[Recipe]:
    """Themes that no recipe maps, by the groups asked for; or by the nearest opinion and the first demographic.

    Picking the groups that differ most would spoil the test.
    """
    mapped = {name for recipe in planned for name in recipe.active}
    for name, text in theme_questions(candidates.survey).items():
        if name in mapped:
            continue
        described = candidates.describers.supplementary(Recipe(method="galt", text=text), ())
        places = {profile.name: place for place, profile in enumerate(candidates.stock.profiles.values())}
        near = sorted(
            candidates.describers.context(text), key=lambda profile: abs(places[profile.name] - places.get(text, 0))
        )
        suited = (
            [p.name for p in some if _makes_groups(p)]
            for some in (near, map(candidates.stock.profiles.__getitem__, described))
        )
        asked = [group for group in by if group != BY_FILE]
        for group in asked or dict.fromkeys(names[0] for names in suited if names):
            yield Recipe(method="grid", reason=_REASON, questions=(name, group), optional=True)


def _makes_groups(profile: Profile) -> bool:
    return profile.width == 1 and (profile.kind is Kind.NUMBER or _FEWEST_GROUPS <= profile.common <= _MOST_GROUPS)
