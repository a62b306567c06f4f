"""The languages' word lists, as patterns that match in any of them."""

import re
from functools import cache
from importlib.resources import files

import tomlkit


@cache
def _lists() -> dict[str, list[str]]:
    lists: dict[str, list[str]] = {}
    for file in sorted((files(__package__) / "languages").iterdir(), key=lambda file: file.name):
        for section, named in tomlkit.parse(file.read_text("utf-8")).unwrap().items():
            for name, entries in named.items():
                lists.setdefault(f"{section}.{name}", []).extend(entries)
    return lists


def entries(name: str) -> list[str]:
    """Every language's entries in a list, such as "answers.yes"."""
    return _lists()[name]


@cache
def words(name: str) -> re.Pattern[str]:
    """Match any entry of a list as whole words of plain text."""
    return re.compile(rf"\b(?:{'|'.join(entries(name))})\b")
