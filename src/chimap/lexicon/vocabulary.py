"""The languages' word lists, as patterns that match in any of them."""

import re
import tomllib
from functools import cache
from importlib.resources import files


@cache
def _lists() -> dict[str, dict[str, list[str]]]:
    lists: dict[str, dict[str, list[str]]] = {}
    for file in sorted((files(__package__) / "languages").iterdir(), key=lambda file: file.name):
        for section, named in tomllib.loads(file.read_text("utf-8")).items():
            for name, entries in named.items():
                lists.setdefault(f"{section}.{name}", {})[file.name.removesuffix(".toml")] = entries
    return lists


def names() -> list[str]:
    """Every list."""
    return list(_lists())


def languages(name: str) -> list[str]:
    """The codes of the languages that have a list."""
    return list(_lists()[name])


def entries(name: str, language: str = "") -> list[str]:
    """One language's entries in a list such as "answers.yes", or every language's."""
    return [entry for code, found in _lists()[name].items() if language in ("", code) for entry in found]


@cache
def words(name: str, language: str = "") -> re.Pattern[str]:
    """Match any entry of a list as whole words of plain text."""
    return re.compile(rf"\b(?:{'|'.join(entries(name, language))})\b")
