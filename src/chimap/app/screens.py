"""What each screen, and each part that follows it, is filled with."""

import json
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from threading import Lock
from typing import Any
from urllib.parse import urlencode

from jinja2 import ChoiceLoader, Environment, PackageLoader

from chimap.analysis.model import Analysis
from chimap.analysis.selection import shortfalls
from chimap.analysis.study.model import BY_FILE
from chimap.analysis.variables import find_variables
from chimap.app import downloads, guard
from chimap.app.edits.maps import WITH_PASSIVE, sides_of, suited
from chimap.app.edits.questions import entries, joinable
from chimap.app.edits.report import chosen_findings
from chimap.app.shelf import Shelf
from chimap.app.state import State
from chimap.app.work import progress
from chimap.errors import ChimapError, check_choice
from chimap.export.html.render import page_environment
from chimap.narrative.choice import Choice
from chimap.narrative.compose import SYNTHETIC
from chimap.narrative.document import Unit
from chimap.narrative.maps import main_figure
from chimap.narrative.sections import section_of
from chimap.narrative.segments import segment_section
from chimap.narrative.tallies import Tally
from chimap.narrative.themes import ThemeReport
from chimap.narrative.withheld import REASONS
from chimap.plot.web import viewer_data
from chimap.survey.open_answers import frames_of
from chimap.themes.frame import NO_THEME
from chimap.variables import Key, Kind, Role
from chimap.variables.coded import Themes

Context = dict[str, Any]
_MOST_UNCODED, _MOST_LOOSE_WORDS = 40, 40
_testing = Lock()


@dataclass(frozen=True)
class Asked:
    """A request for a screen. The `lock` must be held while the Workspace works, or a map is laid out."""

    state: State
    query: Mapping[str, str]
    lock: AbstractContextManager[object]

    @property
    def place(self) -> int:
        """The map that is asked for. A number past the last is the last."""
        typed = self.query.get("map", "")
        return max(min(int(typed) if typed.isdecimal() else 1, len(self.state.recipes)) - 1, 0)

    def name(self, key: str) -> str:
        """A question or an item, or "" if the study no longer has it."""
        name, survey = self.query.get(key, ""), self.state.survey
        return name if survey.key(name) or any(question.name == name for question in survey.questions) else ""


@cache
def _environment() -> Environment:
    environment = page_environment()
    assert environment.loader
    environment.loader = ChoiceLoader([PackageLoader(__package__, "templates"), environment.loader])
    environment.filters |= {"json": json.dumps}
    environment.globals |= {"Kind": Kind, "Role": Role, "Key": Key, "by_file": BY_FILE, "no_theme": NO_THEME}
    environment.globals |= {"link": lambda screen, **query: f"{screen}?{urlencode(query)}", "guard": guard}
    return environment


def shell(nonce: str) -> str:
    own = "app.css", "app.js", "app-place.js", "app-map.js"
    folders = {"report.css": "chimap.export.html"} | dict.fromkeys(own, "chimap.app")
    assets = {name: (files(package) / "templates" / name).read_text("utf-8") for name, package in folders.items()}
    return _environment().get_template("shell.html").render(nonce=nonce, assets=assets)


def start(shelf: Shelf) -> str:
    return _filled("start", {"studies": shelf.studies(), "folder": shelf.folder})


def show(name: str, state: State, query: Mapping[str, str], lock: AbstractContextManager[object], version: str) -> str:
    check_choice("The screen", name, _SCREENS)
    asked = Asked(state, query, lock)
    shared = {"state": state, "study": state.study, "survey": state.survey, "version": version}
    slow = _BESIDE[name](asked) if name in _BESIDE else {}
    with lock:
        progress("Drawing")
        return _filled(name, shared | slow | _SCREENS[name](asked))


def _filled(name: str, context: Context) -> str:
    return _environment().get_template(f"app-{name}.html").render(context).encode(errors="replace").decode()


def _questions(asked: Asked) -> Context:
    survey = asked.state.survey
    question = survey[name] if (name := asked.name("question")) else None
    tally, result = asked.state.table(question) if question and question.kind is not Kind.IGNORED else (None, None)
    return {
        "listed": sorted(survey.questions, key=lambda q: (not q.doubt, q.kind is Kind.IGNORED)),
        "question": question,
        "result": result,
        "shares": _shares(tally) if tally and not tally.question.is_battery else {},
        "joinable": joinable(survey, question) if question else [],
        "derived": entries(asked.state.study, "derived"),
    }


def _shares(tally: Tally) -> dict[str, float]:
    """By answer."""
    return {tally.lines[n].measure.key.option: tally.comparison.overall[n] for n in tally.places(Unit.SHARE)}


def _chart(asked: Asked) -> Context:
    return {"result": asked.state.table(asked.state.survey[asked.name("question")])[1]}


def _answers(asked: Asked) -> Context:
    name = asked.name("question")
    return {"options": find_variables(asked.state.survey, [name])[0].question.options if name else ()}


def _maps(asked: Asked) -> Context:
    state = asked.state
    try:
        if not state.recipes:
            raise ChimapError("chimap finds nothing to map by itself.")
    except ChimapError as error:
        return {"recipes": (), "recipe": None, "failure": str(error)}
    place, failure, figure = asked.place, "", None
    recipe = state.recipe(place)
    try:
        state.seen[recipe.title] = sides_of(analysis := state.untested(place))
        if place not in state.tested:
            figure = main_figure(state.evidence(analysis))
            figure = replace(figure, title=recipe.title, base=analysis.base, notice=SYNTHETIC * state.study.synthetic)
            figure = figure.styled(state.study.figures)
    except ChimapError as error:
        failure = str(error)
    active, added = (find_variables(state.survey, names) for names in (recipe.active, recipe.supplementary))
    uses = {key: "supplementary" for each in added for key in each.keys}
    uses |= {key: "active" for each in active for key in each.keys}
    return {
        "recipes": state.recipes,
        "recipe": recipe,
        "place": place,
        "failure": failure,
        "first_look": figure and viewer_data(figure.title, figure.wide_scenes()),
        "section": state.tested.get(place),
        "methods": dict.fromkeys([recipe.method, *suited(recipe, state.survey)]),
        "used": dict.fromkeys(each.question for each in (*active, *added)),
        "uses": uses,
        "uses_of": lambda question: list({uses.get(key, "unused") for key in question.keys}),
        "passable": [each.question.name for each in active if each.question.kind is not Kind.MULTIPLE]
        * (recipe.method in WITH_PASSIVE),
    }


def _test(asked: Asked, place: int, **settings: object) -> Analysis:
    """One test runs at a time, and leaves the lock free for the next click."""
    with _testing:
        with asked.lock:
            progress(f"Testing: {asked.state.recipes[place].title}")
            job = asked.state.job(place)
        return asked.state.result(job, place, asked.state.study.replace(**settings))


def _tested(asked: Asked) -> Context:
    state, place = asked.state, asked.place
    _test(asked, place, replicates=0)
    evidence = state.evidence(_test(asked, place))
    progress("Wording the findings")
    notice = SYNTHETIC * state.study.synthetic
    state.tested[place] = section_of(place + 1, evidence, notice, state.study.figures, state.segments)[0]
    return {"section": state.tested[place], "recipe": state.recipe(place)}


def _standing(asked: Asked) -> Context:
    """Whether the report shows an optional map, which depends on all the others."""
    tested = {}
    for place in range(len(asked.state.recipes)):
        try:
            tested[place] = _test(asked, place, replicates=0)
        except ChimapError:  # its own screen tells why
            continue
    shortfall = shortfalls(tested).get(asked.place)
    return {"place": asked.place, "shortfall": shortfall and REASONS[shortfall]}


def _point(asked: Asked) -> Context:
    state, name = asked.state, asked.name("question")
    return {"result": state.table(state.survey[name], None)[1] if name else None, "recipe": state.recipe(asked.place)}


def _tables(asked: Asked) -> Context:
    state, by = asked.state, asked.name("by")
    opinions = sorted(state.survey.select(), key=lambda question: (question.role is not None, not question.options))
    row = asked.name("question") or next((question.name for question in opinions), "")
    result = state.table(state.survey[row], [by] if by else None)[1] if row else None
    return {"row": row, "by": by, "result": result}


def _themes(asked: Asked) -> Context:
    state = asked.state
    texts = [question for question in state.survey.select(Kind.TEXT) if question.role is not Role.OTHER_SPECIFY]
    texts.sort(key=lambda question: not frames_of(state.survey, question.name))
    question = next((each for each in texts if each.name == asked.name("question")), next(iter(texts), None))
    context: Context = {"texts": texts, "question": question, "themes": None}
    if question and (framed := list(frames_of(state.survey, question.name))):
        themes = state.survey.variable(framed[0])
        assert isinstance(themes, Themes)
        tally, plain = state.table(themes.question)
        report = ThemeReport(state.traits, themes, tally, state.among, False)
        uncoded = themes.answers[themes.ticks[Key(framed[0], option=NO_THEME)] & state.among]
        loose = [(name, word) for name in themes.users for word in report.words(NO_THEME, name)[:_MOST_LOOSE_WORDS]]
        context |= {"themes": themes, "result": report.result(plain), "loose": loose, "shares": _shares(tally)}
        context |= {"uncoded": uncoded.value_counts().head(_MOST_UNCODED), "n_uncoded": len(uncoded)}
    return context


def _segments(asked: Asked) -> Context:
    state = asked.state
    found = state.segments and segment_section(state.segments, state.traits, [], "", state.study.figures)
    return {"segments": found, "recipes": state.recipes}


def _findings(asked: Asked) -> Context:
    state = asked.state
    choice, chosen = Choice(state.draft.offered, state.study.findings), chosen_findings(state)
    others = [finding for of, finding in choice.offered.items() if all(of != each.of for each in chosen)]
    return {"chosen": [(each, choice.offered[each.of]) for each in chosen], "others": others, "advice": choice.advice}


def _handover(asked: Asked) -> Context:
    """Findings that are known come with the screen, so that a change of them keeps the user's place."""
    return {"formats": downloads.DATA} | (_findings(asked) if asked.state.is_drafted else {})


_BESIDE = {"tested": _tested, "standing": _standing}
_SCREENS: dict[str, Callable[[Asked], Context]] = {
    "questions": _questions,
    "chart": _chart,
    "answers": _answers,
    "maps": _maps,
    "point": _point,
    "tables": _tables,
    "themes": _themes,
    "segments": _segments,
    "handover": _handover,
    "findings": _findings,
    **dict.fromkeys(_BESIDE, lambda _: {}),
}
