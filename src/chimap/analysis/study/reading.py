"""What a study states of the reading: kept by name, translated, and compared with another reading."""

from collections.abc import Collection, Iterator, Mapping
from itertools import islice
from operator import itemgetter
from typing import Any

from chimap.analysis.study.model import Study
from chimap.errors import ChimapError, listing
from chimap.lexicon import fold
from chimap.survey import Survey
from chimap.survey.rare import masked, own_words
from chimap.survey.stated import Derived, Reading
from chimap.variables import Kind, Question

_COLUMN_SETTINGS = ("weight", "language", "strata", "psu")


def _entries(reading: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """A checked reading's corrections, by what names their question."""
    stated = reading.get("questions") or {}
    if isinstance(stated, Mapping):
        return {str(key): dict(entry) for key, entry in stated.items()}
    return {str(entry["name"]): {key: value for key, value in entry.items() if key != "name"} for entry in stated}


def apart_from_segments(study: Study) -> tuple[Mapping[str, Any], list[Derived]]:
    """The reading that needs no segments, and the questions that are derived from them."""
    if (segments := study.segmenting) is None:
        return study.reading, []
    derivations, late = Reading.read(study.reading).derivations(), dict[str, Derived]()
    for each in derivations:
        if {fold(each.of), fold(each.cross)} & {fold(segments.name), *late}:
            late[fold(each.name)] = each
    early = [each.model_dump(mode="json", exclude_defaults=True) for each in derivations if fold(each.name) not in late]
    return {**study.reading, "derived": early} if late else study.reading, list(late.values())


def by_name(reading: Mapping[str, Any], survey: Survey) -> dict[str, Any]:
    """The reading that gave a survey, with headers in place of column numbers. It then fits a file in another order."""
    whole, entries = survey.reading(), _entries(reading)
    columns = {entry["name"]: entry["columns"] for entry in whole["questions"]}
    for key, entry in entries.items():
        if "columns" in entry:
            entry["columns"] = columns.get(entry.get("name", key), entry["columns"])
    named = {setting: whole[setting] for setting in _COLUMN_SETTINGS if reading.get(setting)}
    reading = {key: value for key, value in reading.items() if key != "long"}
    named |= {"long": whole["long"]} if "long" in whole else {}
    if reading.get("wave") and survey.wave and (recipe := survey.wave.recipe) and recipe.sources:
        named["wave"] = recipe.sources[0].variable
    return {**reading, **named, **({"questions": entries} if entries else {})}


def without_absent(
    reading: Mapping[str, Any], survey: Survey, headers: Collection[str]
) -> tuple[dict[str, Any], list[str]]:
    """The reading that gave a survey, less its corrections of questions with a column outside `headers`; and these."""
    absent = {
        q.name for q in survey.questions if any(survey.headers[number - 1] not in headers for number in q.columns)
    }
    entries = _entries(reading)
    kept = {key: entry for key, entry in entries.items() if entry.get("name", key) not in absent}
    return {key: value for key, value in {**reading, "questions": kept}.items() if value != {}}, [
        key for key in entries if key not in kept
    ]


def translated(survey: Survey, reading: Mapping[str, Any], pairs: Mapping[str, str]) -> dict[str, Any]:
    """The reading in which each answer of `pairs` stands for its translation, wherever that is an option."""
    entries, unused = _entries(reading), dict(pairs)
    keys = {entry.get("name", key): key for key, entry in entries.items()}
    for question in (question for question in survey.questions if question.columns):
        options = {fold(option): option for option in question.options}
        recode = {cell: options[fold(answer)] for cell, answer in pairs.items() if fold(answer) in options}
        unused = {cell: answer for cell, answer in unused.items() if cell not in recode}
        merges = any(fold(cell) in options and fold(cell) != fold(answer) for cell, answer in recode.items())
        if recode and not question.is_spread and (merges or survey.unmatched(question) or question.write_ins):
            entry = entries.setdefault(keys.get(question.name, question.name), {})
            entry["recode"] = {cell: recode.get(answer, answer) for cell, answer in question.recode} | recode
    if unused:
        raise ChimapError(f"translate: no question has the option {listing(unused.values())}. Check the spelling.")
    return {**reading, "questions": entries}


def differences(first: Survey, second: Survey, places: Mapping[int, int]) -> Iterator[str]:
    """Where the second reading departs from the first in a way that moves a number.

    `places` holds the second's number for each column of the first that is to be compared.
    """
    if first.weight != second.weight:
        yield f"the weight is {second.weight or 'none'!r}, not {first.weight or 'none'!r}"
    holders = {number: question for question in second.questions for number in question.columns}
    for old in (question for question in first.select() if question.kind is not Kind.TEXT):
        found = dict.fromkeys(holders.get(places.get(number, 0)) for number in old.columns)
        changed = ((new, _change(old, new)) for new in found if new and new.kind is not Kind.IGNORED)
        for new, change in islice(filter(itemgetter(1), changed), 1):
            yield masked(f"{old.name!r} {change}", own_words(first, old) | own_words(second, new))


def _change(old: Question, new: Question) -> str:
    added = [option for option in new.valid_options if option not in old.options]
    if old.kind is not new.kind:
        return f"is read as {new.kind}, not {old.kind}" + (f", with the answers {listing(added, 3)}" if added else "")
    if old.kind in (Kind.MULTIPLE, Kind.GRID, Kind.RANKING) and len(old.columns) != len(new.columns):
        return f"has {len(new.columns)} columns, not {len(old.columns)}"
    if switched := [a for a in old.options if a in new.options and (a in old.non_answers) != (a in new.non_answers)]:
        return f"counts {listing(switched, 3)} as {'no' if switched[0] in new.non_answers else 'a real'} answer"
    if old.kind is Kind.SCALE and [*map(fold, old.steps), *old.steps.values()] != [
        *map(fold, new.steps),
        *new.steps.values(),
    ]:
        lost = [step for step in old.valid_options if step not in new.options]
        if added and len(added) == len(lost) < len(old.steps):
            return f"has {listing(added, 3)} in place of {listing(lost, 3)}"
        return f"has the steps {listing(new.valid_options, 11)}, not {listing(old.valid_options, 11)}"
    sources = [question.asked_if and question.asked_if.question for question in (old, new)]
    if sources[0] != sources[1]:
        return f"is filtered by {sources[1]!r}" if sources[1] else f"is not filtered by {sources[0]!r}"
    return ""
