"""study.toml, read and written."""

import hashlib
import os
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from textwrap import shorten
from typing import Any

import tomlkit

from chimap.analysis.model import LeftOut
from chimap.analysis.study.model import Study
from chimap.errors import ChimapError
from chimap.survey import Question, Survey
from chimap.survey.files import reading
from chimap.tabulation.disclosure import holds, masked, own_words

FORMAT = 1
_SEAL = "# chimap never overwrites this file once it is edited, which it tells by this checksum: "
_INTRODUCTION = "How the survey is read and analysed. Edit it, then run: chimap analyze study.toml"
_READING = """How each question is read. Columns count from 1. A key that is left out is detected again,
so remove a filter with asked_if = "". Match a translated answer with recode = {"Sí" = "Yes"}.
A list is left out if it holds an answer that under five gave: chimap inspect shows it."""


def read_study(path: Path) -> Study:
    """A study, with its files found from the folder that it is in."""
    with reading(path):
        try:
            plain = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except UnicodeDecodeError:
            raise ChimapError("It is not UTF-8 text. Save it again with that encoding.") from None
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise ChimapError(f"It is not valid TOML: {error}.") from None
        if type(version := plain.pop("format", None)) is not int or version != FORMAT:
            found = "is missing" if version is None else f"is {version!r}"
            raise ChimapError(f"format {found}. This version of chimap reads studies that start with format = 1.")
        study = Study.read(plain)
    return study.replace(files=tuple(str(path.resolve().parent / name) for name in study.files))


def is_edited(path: Path) -> bool:
    """Whether a study file is not, or no longer, as chimap wrote it."""
    body, _, seal = path.read_text(encoding="utf-8", errors="replace").rpartition(_SEAL)
    return seal.strip() != _checksum(body)


def full_reading(survey: Survey, stated: Mapping[str, Any]) -> dict[str, Any]:
    """A survey's reading without empty values or respondents' own words, both of which are detected again.

    What was stated is always kept, since it overrules the detection.
    """
    entries = stated.get("questions") or ()
    named = entries.items() if isinstance(entries, Mapping) else ((entry["name"], entry) for entry in entries)
    kept = {entry.get("name", name): entry for name, entry in named}
    rare = {question.name: own_words(survey, question) for question in survey.questions}

    def entry(question: Question) -> Iterator[tuple[str, Any]]:
        rules = (question.asked_if, *question.asked_if.also) if question.asked_if else ()
        filtering = {answer for rule in rules for answer in rare[rule.question]}
        private = dict.fromkeys(("options", "non_answers", "recode"), rare[question.name]) | {"asked_if": filtering}
        for key, value in question.to_dict().items():
            is_telling = value and (key == "name" or value != question.name)
            if key == "doubt" and value:
                yield key, masked(value, rare[question.name])
            elif key in kept.get(question.name, ()) or (is_telling and not holds(value, private.get(key, set()))):
                yield key, "" if value is None else value

    return survey.reading() | {"questions": [dict(entry(question)) for question in survey.questions]}


def study_text(study: Study, folder: Path, left_out: Sequence[LeftOut]) -> str:
    """The study as TOML, for a file in `folder`."""
    settings = dict(study.replace(reading={}, files=tuple(_relative(name, folder) for name in study.files)))
    analyses, words = settings.pop("analyses"), settings.pop("words")
    questions = sorted(study.reading["questions"], key=lambda q: (not q.get("doubt"), q["kind"] == "ignored"))
    doubts = [
        f"- {question['name']}: {shorten(question['doubt'], 160)}" for question in questions if question.get("doubt")
    ]
    lines = [*_comments([_INTRODUCTION, "", "Doubts, to check first:" if doubts else "No doubts.", *doubts])]
    lines += _pairs({"format": FORMAT} | {key: value for key, value in settings.items() if value not in (None, {})})
    for recipe in analyses:
        lines += ["", "[[analyses]]", *_pairs(recipe.stated)]
    if unchosen := [f"- {each.what}: {each.reason}" for each in left_out if not each.failed]:
        lines += ["", *_comments(["Left out:", *unchosen])]
    for language, rules in words.items():
        lines += ["", f"[words.{_toml(language)}]", *_pairs(rules.stated)]
    lines += ["", *_comments(_READING.splitlines()), "[reading]"]
    lines += _pairs({key: value for key, value in study.reading.items() if key != "questions"})
    for question in questions:
        lines += ["", "[[reading.questions]]", *_pairs(question)]
    body = "\n".join([*lines, "", ""]).encode(errors="replace").decode()
    return f"{body}{_SEAL}{_checksum(body)}\n"


def _relative(name: str, folder: Path) -> str:
    path = Path(name).resolve()
    # No relative path leads to another drive.
    return Path(os.path.relpath(path, folder.resolve()) if path.drive == folder.resolve().drive else path).as_posix()


def _checksum(body: str) -> str:
    return hashlib.sha256(body.encode()).hexdigest()[:16]


def _comments(lines: Sequence[str]) -> Iterator[str]:
    return (f"# {''.join(c if c.isprintable() else ' ' for c in line)}".rstrip() for line in lines)


def _pairs(settings: Mapping[str, Any]) -> list[str]:
    return [f"{key} = {_toml(value)}" for key, value in settings.items()]


def _toml(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_toml(key)} = {_toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        items = [_toml(item) for item in value]
        short = sum(map(len, items)) < 90
        return f"[{', '.join(items)}]" if short else "".join(["[\n", *(f"    {item},\n" for item in items), "]"])
    # tomlkit spells the escape character as only TOML 1.1 allows.
    parts = [tomlkit.item(part).as_string()[1:-1] for part in value.split("\x1b")] if isinstance(value, str) else []
    return '"' + "\\u001b".join(parts) + '"' if parts else tomlkit.item(value).as_string()
