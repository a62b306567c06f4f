"""Changes of the themes, the segments and the main findings."""

from pydantic import TypeAdapter

from chimap.analysis.study.model import Clusters, FindingChoice, Names, Segments, Study
from chimap.analysis.study.options import Options
from chimap.analysis.themes import with_frames
from chimap.app.edits.questions import entries, with_entries
from chimap.app.state import State
from chimap.app.work import progress
from chimap.errors import ChimapError
from chimap.narrative.choice import Choice
from chimap.text.languages import ANY_LANGUAGE
from chimap.themes.frame import NO_THEME, Frame, Theme
from chimap.themes.meaning import NO_MODEL
from chimap.variables.coded import Coded

_WORD = TypeAdapter(tuple[str, str])


def find_themes(state: State, question: str) -> Study:
    """From the words alone, since a model of meaning may have to be downloaded."""
    return with_frames(state.study, Options(themes=(question,), theme_model=NO_MODEL), state.survey, progress)


def move_words(
    state: State, question: str, words: Names = (), theme: str = "", new: str = "", typed: str = ""
) -> Study:
    """Put words in a theme, or in a `new` one, and take them out of the others.

    Each of `words` is [language, word] as JSON. Those `typed` have commas between them, and hold in every language.
    """
    frame, target = _frame(state, question), new.strip() or theme
    moved = [_WORD.validate_json(word) for word in words]
    added = filter(None, map(str.strip, typed.lower().split(",")))
    moved += [(language, word) for word in added for language in frame.languages or [ANY_LANGUAGE]]
    if not (moved and target):
        raise ChimapError("Tick or type some words, and choose their theme.")
    themes = dict(frame.themes) | {target: frame.themes.get(target, Theme())}
    for name, held in themes.items():
        listed = {language: dict(weights) for language, weights in held.words.items()}
        for language, word in moved:
            listed.get(language, {}).pop(word, None)
            if name == target:
                listed.setdefault(language, {})[word] = 1
        if listed != held.words:
            # Whoever wrote in a language in which a theme has no word is outside its base.
            themes[name] = Theme(words={key: kept for key, kept in listed.items() if kept}, answers=held.answers)
    left = {name: t for name, t in themes.items() if t.answers or t.words or t is frame.themes.get(name)}
    return _with_themes(state, question, left)


def rename_theme(state: State, question: str, theme: str, name: str) -> Study:
    themes, name = _frame(state, question).themes, name.strip()
    if not name or name == NO_THEME or (name in themes and name != theme):
        raise ChimapError("Give the theme a name that no other has.")
    return _with_themes(state, question, {name if old == theme else old: each for old, each in themes.items()})


def _frame(state: State, question: str) -> Frame:
    if not isinstance(recipe := state.survey[question].recipe, Coded):
        raise ChimapError(f"{question!r} has no themes.")
    return recipe.frame


def _with_themes(state: State, question: str, themes: dict[str, Theme]) -> Study:
    stated = entries(state.study, "derived")
    if question not in stated:
        raise ChimapError("These themes are in the codebook. Change them there.")
    stated[question]["frame"] = _frame(state, question).model_copy(update={"themes": themes}).to_dict()
    return with_entries(state.study, "derived", stated)


def segment(state: State, count: Clusters = 0, place: int | None = None, relative: bool = False) -> Study:
    """Segment on the questions of a map; or on those of the present segments, if none is given."""
    settings = (state.study.segments or Segments()).replace(count=count, relative=relative, names={})
    if place is not None and place >= 0:
        recipe = state.recipe(place)
        settings = settings.replace(questions=recipe.active, among=recipe.among)
    return state.study.replace(segments=settings)


def name_segment(state: State, name: str, new: str) -> Study:
    if not (settings := state.study.segments) or name not in settings.names.values():
        raise ChimapError(f"There is no segment {name!r}.")
    names = {first: (new.strip() or first) if now == name else now for first, now in settings.names.items()}
    return state.study.replace(segments=settings.replace(names=names))


def remove_segments(state: State) -> Study:
    return state.study.replace(segments=None, clusters=None)


def set_title(state: State, title: str) -> Study:
    return state.study.replace(title=title.strip())


def chosen_findings(state: State) -> list[FindingChoice]:
    """The study's or, while it has none that hold, chimap's."""
    own = dict.fromkeys(FindingChoice(of=finding.heading) for finding in state.draft.findings)
    return Choice(state.draft.offered, state.study.findings).held or list(own)


def choose_finding(state: State, of: str, chosen: bool = True) -> Study:
    choices = [each for each in chosen_findings(state) if each.of != of] + [FindingChoice(of=of)] * chosen
    if not choices:
        raise ChimapError("A report needs one main finding. Add another first.")
    return state.study.replace(findings=tuple(choices))


def move_finding(state: State, of: str, by: int) -> Study:
    choices = chosen_findings(state)
    place = _place(choices, of)
    choices.insert(max(place + by, 0), choices.pop(place))
    return state.study.replace(findings=tuple(choices))


def reword_finding(state: State, of: str, heading: str) -> Study:
    choices, heading = chosen_findings(state), " ".join(heading.split())
    choices[_place(choices, of)] = FindingChoice(of=of, heading="" if heading == of else heading)
    return state.study.replace(findings=tuple(choices))


def reset_findings(state: State) -> Study:
    return state.study.replace(findings=())


def _place(choices: list[FindingChoice], of: str) -> int:
    if of not in (headings := [choice.of for choice in choices]):
        raise ChimapError("This is no longer a main finding.")
    return headings.index(of)
