"""Bring the catalogues up to date with the source, and start those whose languages are named: messages.py [de]..."""

import ast
import sys
from collections.abc import Iterator
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po, write_po
from jinja2 import Environment
from jinja2.ext import extract_from_ast

SOURCE = Path(__file__).parents[1] / "src" / "chimap"
FOLDER = SOURCE / "translation"
FUNCTIONS = ("tr", "trn", "trc", "mark", "phrase", "placeholder", "counted")
ENGLISH_ONLY = ("app", "cli")


def calls(path: Path) -> Iterator[tuple[str, list[str | None]]]:
    """Each call of a translating function, with those of its arguments that are plain text."""
    text = path.read_text("utf-8")
    if path.suffix == ".html":
        for _, name, given in extract_from_ast(Environment().parse(text), FUNCTIONS):
            yield name, list(given) if isinstance(given, tuple) else [given]
    elif any(f"{name}(" in text for name in FUNCTIONS):
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in FUNCTIONS:
                yield node.func.id, [each.value if isinstance(each, ast.Constant) else None for each in node.args]


def extract() -> Catalog:
    """Every message in the source."""
    found = Catalog(project="chimap")
    for path in sorted([*SOURCE.rglob("*.py"), *SOURCE.rglob("*.html")]):
        place = path.relative_to(SOURCE)
        for name, given in () if place.parts[0] in ENGLISH_ONLY else calls(path):
            context, message = None, given[0]
            if name == "trc":
                context, message = given
            elif name == "trn" and message:
                message = tuple(given[:2])
            elif name == "counted" and (noun := given[1]):
                message = tuple("{count:,} " + form for form in (noun, given[2] if given[2:] else f"{noun}s"))
            if message:
                found.add(message, locations=[(place.as_posix(), None)], context=context)
    return found


def update(path: Path, template: Catalog) -> None:
    catalogue = Catalog(path.stem, project="chimap", fuzzy=False)
    if path.exists():
        with path.open("rb") as file:
            catalogue = read_po(file)
    catalogue.update(template, no_fuzzy_matching=True, update_creation_date=False)
    for message in catalogue:
        message.flags.discard("python-format")  # a % is never a placeholder here
    with path.open("wb") as file:
        write_po(file, catalogue, width=120, ignore_obsolete=True, include_lineno=False)
    print(f"{path.name}: {sum(not all(m.string if m.pluralizable else [m.string]) for m in catalogue)} to translate")


if __name__ == "__main__":
    messages = extract()
    for each in sorted({*FOLDER.glob("*.po"), *(FOLDER / f"{code}.po" for code in sys.argv[1:])}):
        update(each, messages)
