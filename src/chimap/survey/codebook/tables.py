"""A codebook's tables, however they were saved: sorted, under a title, with columns moved, or one alone as CSV."""

import difflib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from chimap.errors import ChimapError, listing
from chimap.lexicon import plain
from chimap.survey import files
from chimap.survey.codebook.layout import Head, Table, key, tidy
from chimap.survey.files import delimited, workbook
from chimap.survey.sheet import Sheet

_HEADER_ROWS = 10
_HEADS = {plain(head): head for head in Head}
# The headers that a table cannot do without.
_KEYS = {
    Table.ANSWERS: {Head.QUESTION, Head.ANSWER},
    Table.ITEMS: {Head.QUESTION, Head.ITEM},
    Table.DERIVED: {Head.NAME, Head.OF, Head.RECIPE},
    Table.THEMES: {Head.THEME, Head.WORDS, Head.NAME, Head.OF},
    Table.SURVEY: {Head.SETTING, Head.VALUE},
    Table.QUESTIONS: {Head.QUESTION},
}
# Headers that no file of answers has together with a table's keys.
_TELLING = {Head.SHORT_NAME, Head.MERGE, Head.NON_ANSWER, Head.ASKED_IF, Head.NEW_ANSWER, Head.WHOLE_ANSWERS}


@dataclass(frozen=True)
class Row:
    """One row of a table. `letters` gives each header's column."""

    where: str
    number: int
    cells: Mapping[Head, str]
    letters: Mapping[Head, str]

    def __getitem__(self, head: Head) -> str:
        return self.cells.get(head, "")

    def place(self, head: Head | None = None) -> str:
        """The sheet and cell, for a message."""
        return f"{self.where}, " + (
            f"cell {self.letters[head]}{self.number}" if head and head in self.letters else f"row {self.number}"
        )

    def mistake(self, head: Head, message: str) -> ChimapError:
        return ChimapError(f"{self.place(head)}: {message}")

    def one_of(self, head: Head, known: Collection[str], what: str, text: str | None = None) -> str:
        """The known text that a cell, or a part of it, spells."""
        text = self[head] if text is None else text
        if text in known:
            return text
        spellings = {key(entry): entry for entry in known}
        if key(text) in spellings:
            return spellings[key(text)]
        near = difflib.get_close_matches(key(text), spellings, 1)
        hint = f"Did you mean {str(spellings[near[0]])!r}?" if near else f"Choose from {listing(known, 10)}."
        raise self.mistake(head, f"{text!r} is not {what}. {hint}")


Tables = dict[Table, list[Row]]


def _grids(path: Path) -> list[Sheet]:
    with files.reading(path):
        is_text = files.format_of(path) is files.Format.TEXT
        return list(delimited.read(path, {})) if is_text else workbook.read(path, hidden=True)


def _is_telling(headers: Iterable[str]) -> bool:
    heads = {_HEADS.get(plain(header)) for header in headers}
    return bool(heads & _TELLING) and bool(heads & {Head.QUESTION, Head.NAME})


def is_codebook(source: Path | Sheet) -> bool:
    """Whether a workbook, or a table that was loaded as answers, is a codebook."""
    if isinstance(source, Sheet):
        return _is_telling(source.headers)
    with files.reading(source):
        if source.suffix.lower() not in files.Format.WORKBOOK.value:
            return False
        titles = [
            title for title in workbook.sheet_names(source) if title in (Table.QUESTIONS.title, Table.ANSWERS.title)
        ]
        grids = (workbook.read(source, title)[0] for title in titles if len(titles) > 1)
        return any(_is_telling(grid.row(row)) for grid in grids for row in range(_HEADER_ROWS))


def read_tables(paths: Iterable[Path]) -> Tables:
    """The rows of each table in some files."""
    from xlsxwriter.utility import xl_col_to_name

    tables: Tables = {table: [] for table in Table}
    titled = {table.title: table for table in Table}
    for name, grid in ((path.name, grid) for path in paths for grid in _grids(path)):
        title = grid.settings.get("sheet", "")
        where = f"{name}, sheet {title}" if title else name
        for top in range(_HEADER_ROWS):
            heads = {_HEADS[plain(c)]: j for j, c in reversed(list(enumerate(grid.row(top)))) if plain(c) in _HEADS}
            fitting = (t for t, keys in _KEYS.items() if keys <= heads.keys() and titled.get(title, t) is t)
            if len(heads) > 1 and (table := next(fitting, None)):
                break
        else:
            if title in titled:
                raise ChimapError(f"{where} has lost a header. It needs {listing(sorted(_KEYS[titled[title]]))}.")
            continue
        letters = {head: xl_col_to_name(j) for head, j in heads.items()}
        for row in range(top + 1, len(grid)):
            cells = {head: tidy(grid.columns[j].cells.text(row)) for head, j in heads.items()}
            tables[table] += [Row(where, row + 1, cells, letters)] if any(cells.values()) else []
    return tables
