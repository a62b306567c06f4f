"""A report's maps, drawn once for the page and for their files, while the rest is being written."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from chimap.narrative.document import Document, Section
from chimap.narrative.figure import Drawing, Figure, no_quotes
from chimap.workers import Task


class Drawings:
    """Each figure's Drawing, which is begun as soon as the figure is known."""

    def __init__(self) -> None:
        self._tasks: dict[Figure, Task[Drawing]] = {}

    def __getitem__(self, figure: Figure) -> Drawing:
        return self._begun(figure, ()).result()

    def begin(self, section: Section, is_shown: bool) -> None:
        for _, figure, formats in _of_section(section, is_shown):
            self._begun(figure, formats, is_shown)

    @property
    def n_under_way(self) -> int:
        return sum(task.is_under_way for task in self._tasks.values())

    def files(self, document: Document) -> dict[str, tuple[Figure, str]]:
        """Begin every map, and name its files after its title: the figure and the format of each.

        One that the page withholds has a file too, for the analyst to judge.
        """
        maps = [
            (stem, figure, formats, is_shown)
            for is_shown, sections in ((True, document.sections), (False, document.withheld))
            for section in sections
            for stem, figure, formats in _of_section(section, is_shown)
        ]
        paths = document.waves.paths if document.waves else []
        further = {f"{figure.name}-{file_stem(figure.title)}": figure for figure in paths}
        further |= {"segments": document.segments.figure} if document.segments and document.segments.figure else {}
        maps += [(stem, figure, _formats(figure, True), True) for stem, figure in further.items()]
        for _, figure, formats, is_shown in maps:
            self._begun(figure, formats, is_shown)
        return {f"{stem}.{suffix}": (figure, suffix) for stem, figure, formats, _ in maps for suffix in formats}

    def _begun(self, figure: Figure, formats: tuple[str, ...], is_on_page: bool = True) -> Task[Drawing]:
        if figure not in self._tasks:
            self._tasks[figure] = Task(partial(replace(figure, quotes=no_quotes).drawn, formats, is_on_page))
        return self._tasks[figure]


def _of_section(section: Section, is_shown: bool) -> Iterator[tuple[str, Figure, tuple[str, ...]]]:
    """The stem of each map's files, the map, and their formats."""
    stem = f"{section.number:02}-{file_stem(section.title)}"
    if not is_shown:
        yield f"{stem}-withheld", section.figure, ("svg",)
    for figure in section.figures if is_shown else ():
        yield f"{stem}-{figure.name}" if figure.name else stem, figure, _formats(figure, not figure.name)


def _formats(figure: Figure, is_main: bool) -> tuple[str, ...]:
    return figure.settings.formats or (("svg", "png") if is_main else ("svg",))


def file_stem(title: str) -> str:
    """Only the letters and digits of a title, in any script, joined by hyphens."""
    kept = "".join(letter if unicodedata.category(letter)[0] in "LMN" else "-" for letter in title.casefold())
    return re.sub("-+", "-", kept).strip("-")[:48].rstrip("-") or "map"
