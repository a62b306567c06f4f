"""What a report will need, loaded by whichever process would otherwise be idle."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module

from chimap.analysis.request import Opened
from chimap.lexicon.vocabulary import names, words
from chimap.narrative.figure import load_drawing_tools
from chimap.text.dictionary import load_ahead
from chimap.workers import prepare_workers


def load_in_workers(opened: Opened) -> None:
    """Once the files are read, in the order of need."""
    load_ahead(opened.languages)
    prepare_workers(load_drawing_tools)


def to_load_here() -> Iterator[Callable[[], object]]:
    """Small steps to take while a worker is still reading, the surest to be needed first."""
    from chimap.export.html import compile_page

    yield compile_page
    yield partial(import_module, "simplemma.strategies.dictionaries")
    yield from (partial(words, name) for name in names())
