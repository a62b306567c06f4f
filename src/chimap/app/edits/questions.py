"""Changes of the reading, and of the questions that are derived from it."""

from collections.abc import Mapping
from typing import Any

from chimap.analysis.study.model import Names, Study
from chimap.analysis.study.options import Options
from chimap.app.state import State
from chimap.errors import ChimapError
from chimap.survey import Survey
from chimap.survey.stated import named
from chimap.variables import Kind, Question

Entries = dict[str, dict[str, Any]]


def entries(study: Study, part: str) -> Entries:
    """A copy of the reading's "questions" or "derived", as a table of tables."""
    return {
        key: {field: value for field, value in entry.items() if (field, value) != ("name", key)}
        for key, entry in named(study.reading.get(part, ()), part)
    }


def with_entries(study: Study, part: str, stated: Entries) -> Study:
    return study.replace(reading={key: value for key, value in {**study.reading, part: stated}.items() if value != {}})


def _corrected(study: Study, question: Question, **fields: object) -> Study:
    part = "questions" if question.columns else "derived"
    stated = entries(study, part)
    if not question.columns and (question.name not in stated or {*fields} != {"label"}):
        raise ChimapError("This question is made from others. Correct those.")
    key = next((key for key, entry in stated.items() if entry.get("name", key) == question.name), question.name)
    entry = stated.get(key, {}) | fields
    if "options" in entry and "recode" in entry and "recode" not in fields:
        # Beside stated options, a recode takes the place of the detected one.
        entry["recode"] = dict(question.recode)
    return with_entries(study, part, stated | {key: entry})


def set_design(state: State, setting: str, column: str) -> Study:
    if setting not in ("weight", "strata", "psu", "wave"):
        raise ChimapError(f"{setting!r} is no part of the design.")
    return Options.read({setting: column}).applied_to(state.study)


def compare_by(state: State, question: str, compared: bool = True) -> Study:
    """Compare a question's groups throughout the report, or no longer."""
    return state.study.replace(by=(*(name for name in state.study.by if name != question), *[question] * compared))


def rename(state: State, question: str, label: str, items: Names = ()) -> Study:
    """Give a question and its items their short names."""
    found = state.survey[question]
    if not all(name.strip() for name in (label, *items)):
        raise ChimapError("A name cannot be empty.")
    if items and len(items) != len(found.items):
        raise ChimapError("Give one name for each item.")
    return _corrected(state.study, found, label=label.strip(), **({"item_labels": list(items)} if items else {}))


def set_kind(state: State, question: str, kind: Kind) -> Study:
    found, stated = state.survey[question], entries(state.study, "questions")
    if not {kind, found.kind} <= {Kind.SINGLE, Kind.SCALE}:
        stated.get(question, {}).pop("options", None)
    role = {"role": ""} if found.kind is Kind.IGNORED and found.role else {}
    return _corrected(with_entries(state.study, "questions", stated), found, kind=kind.value, **role)


def confirm(state: State, question: str) -> Study:
    """Say that a doubtful reading is right."""
    return _corrected(state.study, state.survey[question], doubt="", alternative="")


def move_answer(state: State, question: str, answer: str, by: int) -> Study:
    found = state.survey[question]
    options = [option for option in found.options if option != answer]
    options.insert(max(_place(found, answer) + by, 0), answer)
    return _corrected(state.study, found, options=options)


def reverse_answers(state: State, question: str) -> Study:
    found = state.survey[question]
    others = [option for option in found.options if option in found.non_answers]
    return _corrected(state.study, found, options=[*found.valid_options[::-1], *others])


def mark_non_answer(state: State, question: str, answer: str, marked: bool = False) -> Study:
    found = state.survey[question]
    _place(found, answer)
    others = [each for each in found.non_answers if each != answer]
    return _corrected(state.study, found, non_answers=[*others, *[answer] * marked])


def merge_answers(state: State, question: str, name: str, answers: Names = ()) -> Study:
    """Some answers become one, or one gets a new name. Those that have a column each merge in a new question."""
    found, name = state.survey[question], _group_name(name, answers)
    if found.is_spread or not found.columns:
        return _derived(state, f"{found.caption} (merged)", question, merge={name: list(answers)})
    for answer in answers:
        _place(found, answer)

    def merged(given: Names) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name if each in answers else each for each in given))

    def followed(stated: Mapping[str, Names]) -> dict[str, Names]:
        return {
            part: merged(given) if part in (question, *found.variables) else given for part, given in stated.items()
        }

    recode = {answer: name for answer in answers if answer != name}
    recode |= {cell: merged((answer,))[0] for cell, answer in found.recode}
    non_answers = [each for each in merged(found.non_answers) if each not in merged(found.valid_options)]
    study = _corrected(state.study, found, options=list(merged(found.options)), non_answers=non_answers, recode=recode)
    recipes = (each.replace(among=followed(each.among), passive=followed(each.passive)) for each in study.analyses)
    return study.replace(analyses=tuple(recipes))


def make_net(state: State, question: str, name: str, answers: Names = ()) -> Study:
    """A question's nets are one new question."""
    net, stated = {_group_name(name, answers): list(answers)}, entries(state.study, "derived")
    for entry in stated.values():
        if entry.get("of") == question and entry.get("net"):
            entry["net"] = {**entry["net"], **net}
            return with_entries(state.study, "derived", stated)
    return _derived(state, f"{state.survey[question].caption} (nets)", question, net=net)


def make_bands(state: State, question: str, edges: str) -> Study:
    try:
        numbers = [float(edge.strip(",;")) for edge in edges.split()]
    except ValueError:
        numbers = []
    if not numbers:
        raise ChimapError("Give the numbers at which the bands start, with spaces between them, such as 30 45 60.")
    return _derived(state, f"{state.survey[question].caption} (bands)", question, bands=numbers)


def remove_derived(state: State, question: str) -> Study:
    stated = entries(state.study, "derived")
    return with_entries(state.study, "derived", {name: entry for name, entry in stated.items() if name != question})


def set_filter(state: State, question: str, by: str = "", answers: Names = ()) -> Study:
    """With no answer, everyone was asked."""
    rule = {"question": by, "answers": list(answers)} if answers else ""
    return _corrected(state.study, state.survey[question], asked_if=rule)


def joinable(survey: Survey, question: Question) -> list[Question]:
    """The other questions that can be in one grid with this."""
    kinds = (Kind.SINGLE, Kind.SCALE, Kind.NUMBER, Kind.MULTIPLE)

    def shape(each: Question) -> object:
        return each.kind, {*each.options}, len(each.columns), each.has_objects

    suits = question.kind in kinds and question.columns and not question.has_objects
    return [other for other in survey.questions if suits and other is not question and shape(other) == shape(question)]


def make_grid(state: State, question: str, others: Names = ()) -> Study:
    """Lone scales or numbers become the items of one question; others, a grid of objects by attributes."""
    first, study = state.survey[question], state.study
    parts = [first, *(other for other in joinable(state.survey, first) if other.name in others)]
    if len(parts) < 2:
        raise ChimapError("Tick the questions to join with this one.")
    names, stated = [part.name for part in parts], entries(study, "questions")
    stated = {key: entry for key, entry in stated.items() if entry.get("name", key) not in names}
    if first.kind not in (Kind.SCALE, Kind.NUMBER) or first.is_battery:
        study = study.replace(reading={**study.reading, "grids": [*study.reading.get("grids", ()), names]})
        return with_entries(study, "questions", stated)
    columns = {entry["name"]: entry["columns"] for entry in state.survey.reading()["questions"]}
    stated[question] = {
        "kind": first.kind.value,
        "columns": [columns[name][0] for name in names],
        "label": f"{first.caption} and {len(parts) - 1} more",
        "wording": "",
        "items": names,
        "item_labels": [part.caption for part in parts],
        "options": list(first.options),
        "non_answers": list(dict.fromkeys(answer for part in parts for answer in part.non_answers)),
        "recode": _shared_recode(parts),
    }
    return with_entries(study, "questions", stated)


def turn_grid(state: State, question: str) -> Study:
    swapped = {*state.study.reading.get("swap", ())} ^ {question}
    return state.study.replace(reading={**state.study.reading, "swap": sorted(swapped)})


def _shared_recode(parts: list[Question]) -> dict[str, str]:
    pairs = {pair for part in parts for pair in part.recode}
    if len(dict(pairs)) < len(pairs):
        raise ChimapError("These questions give one code different meanings, so they cannot share a scale.")
    return dict(sorted(pairs))


def _place(question: Question, answer: str) -> int:
    if answer not in question.options:
        raise ChimapError(f"{question.label!r} has no answer {answer!r}.")
    return question.options.index(answer)


def _group_name(name: str, answers: Names) -> str:
    if not (name.strip() and answers):
        raise ChimapError("Tick some answers, and give them a name.")
    return name.strip()


def _derived(state: State, name: str, of: str, **recipe: object) -> Study:
    taken = {question.name for question in state.survey.questions}
    name = next(each for each in (name, *(f"{name} {n}" for n in range(2, len(taken) + 3))) if each not in taken)
    return with_entries(state.study, "derived", entries(state.study, "derived") | {name: {"of": of, **recipe}})
