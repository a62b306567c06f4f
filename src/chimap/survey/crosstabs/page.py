"""A sheet cut into its tables."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from chimap.errors import ChimapError
from chimap.lexicon import fold, is_total, pattern, plain
from chimap.lexicon.unique import distinct
from chimap.survey.cells import Floats, look_up
from chimap.survey.crosstabs.table import Crosstab, is_base, tidy_table
from chimap.survey.detect.cues import words_of
from chimap.survey.sheet import Column, Sheet
from chimap.survey.spelling import points_mark_thousands, settle

_MOST_REMARKS = 25
_NIL = re.compile(r"[-–—*]+%?|<\s?(?:1|0?[.,]5)\s?%?")
_LETTERED = re.compile(r"(\d+(?:\.\d+)?)(?:%\s*|\s+)[A-Za-z*]{1,12}")
_WITH_SHARE = re.compile(r"(\d[\d,]*) ?\([\d.,]+ ?%\)|\((\d[\d,]*)\)")
_STATED_BASE = re.compile(r"\s*\(?\b[nN] ?= ?(\d+(?:[,. ]\d{3})*)\)?")
_SHARE = pattern("percent\\w*|pct|share|proportion")
_LETTERS = re.compile(r"\(?[A-Za-z]\)?|[A-Z ,]{1,12}")
_COUNT = pattern("n|counts?|freq\\w*|number|total|weights?|effectifs?|recuento|frecuencia|anzahl|haufigkeit")
_REMARKS = pattern(r"remar\w+|(?:foot)?not[ae]s?|[ck]omm?ent\w*|observa\w+|(?:be|an)merkung\w*|opmerking\w*|source|sig")
_DERIVED = re.compile(r"%.*|(?:row|col\w*|total) (?:n )?%|percent\w*|expected.*|.*residual", re.IGNORECASE)


@dataclass
class _Block:
    title: str
    headers: list[int]
    units: str
    rows: list[int] = field(default_factory=list)


def _values(column: Column) -> Floats:
    """Each cell's number. A dash or star is nil; significance letters and a share in brackets are dropped."""
    numbers = column.numbers.copy()
    for index in np.flatnonzero(np.isnan(numbers)):
        text = column.cells.values[index]
        if lettered := _LETTERED.fullmatch(text):
            numbers[index] = float(lettered[1]) if "%" in text or text.isupper() else np.nan
        elif counted := _WITH_SHARE.fullmatch(text):
            numbers[index] = float((counted[1] or counted[2]).replace(",", ""))
        elif _NIL.fullmatch(text):
            numbers[index] = 0
    return look_up(numbers, column.cells.codes, np.nan)


def _remarks_header(column: Column) -> str:
    """The header of a column of remarks, or "" for any other column."""
    header = column.cells.text(int(np.argmax(column.cells.codes >= 0)))
    return (
        header
        if _REMARKS.fullmatch(plain(header)) and 2 * np.isfinite(column.numbers).sum() < len(column.numbers)
        else ""
    )


def _stated_bases(lines: list[list[str]]) -> tuple[list[list[str]], list[float]]:
    """Header rows without their "(n=200)", and those numbers, if every column has one."""
    found = [_STATED_BASE.search(" ".join(texts)) for texts in zip(*lines, strict=True)]
    bare = [[_STATED_BASE.sub("", text) for text in line] for line in lines]
    if not all(found) or not any(map(any, bare)):
        return lines, []
    return [line for line in bare if any(line)], [float(re.sub(r"\D", "", base[1])) for base in found if base]


class Page:
    """The cells of one sheet, as text and as numbers."""

    def __init__(self, grid: Sheet) -> None:
        self.name = grid.settings.get("sheet", grid.name)
        columns = [column for column in settle(grid).columns if len(column.cells.distinct)]
        self._remarks = [header for column in columns[1:] if (header := _remarks_header(column))]
        self._columns = columns[:1] + [column for column in columns[1:] if not _remarks_header(column)]
        if not self._columns:
            raise ChimapError("It is empty.")
        if "separator" in grid.settings and points_mark_thousands(self._columns):
            self._columns = [replace(column, decimal_comma=True) for column in self._columns]
        self.filled = np.array([column.cells.codes >= 0 for column in self._columns]).T
        self._numbers = np.array([_values(column) for column in self._columns]).T
        counted = np.isfinite(self._numbers)
        counted = counted[counted[:, max(np.flatnonzero(counted.any(axis=0)), default=-1)]]
        # The leading columns that hold labels. The first always does, even if its labels are years.
        self._stub = 1
        while self._stub < min(3, len(self._columns) - 1) and 2 * counted[:, self._stub].sum() < len(counted):
            self._stub += 1

    @property
    def may_be_respondents(self) -> bool:
        """Whether it has a column of comments, and too many rows for those to be remarks on a table."""
        return bool(self._remarks) and len(self.filled) > _MOST_REMARKS

    def _text(self, row: int, column: int) -> str:
        cells = self._columns[column].cells
        return " ".join(cells.values[cells.codes[row]].split()) if cells.codes[row] >= 0 else ""

    def _cells(self, row: int) -> list[str]:
        """A row's texts, labels aside."""
        return [self._text(row, j) for j in range(self._stub, len(self._columns))]

    def numeric_share(self) -> float:
        """The share of numbers in the rows that hold any, labels aside."""
        numeric = np.isfinite(self._numbers[:, self._stub :])
        rows = numeric.any(axis=1)
        wordy = (self.filled[:, self._stub :].any(axis=1) & ~rows).sum() > 3 + rows.sum()
        return 0.0 if wordy else float(numeric.sum() / max(self.filled[rows, self._stub :].sum(), 1))

    def long_form(self) -> Crosstab | None:
        """The table, if each row holds a row label, a column label and a count."""
        rows = np.flatnonzero(self.filled[:, -1]).tolist()
        if len(self._columns) not in (3, 4) or len(rows) < 4:
            return None
        first, second, last = range(len(self._columns))[-3:]
        headed = bool(np.isnan(self._numbers[rows[0], last]))
        names, rows = [self._text(rows[0], j) if headed else "" for j in (first, second, last)], rows[headed:]
        counts = self._numbers[rows, last]
        named = bool(_COUNT.fullmatch(words_of(names[2])))
        if (first and self._text(0, 0)) or not self.filled[rows, first:].all() or np.isnan(counts).any():
            return None
        labels = [pd.Series([self._text(row, j) for row in rows]) for j in (first, second)]
        labels = [texts.groupby(texts.map(fold)).transform("first") for texts in labels]
        repeated = pd.MultiIndex.from_arrays(labels).has_duplicates
        worded = np.isnan(self._numbers[rows, second]).any()
        if any(texts.is_unique for texts in labels) or (not named and (repeated or not worded)):
            return None
        table = pd.Series(counts).groupby(labels, sort=False).sum().unstack(fill_value=0, sort=False)
        title = f"{names[0]} by {names[1]}" if headed else self.name
        signed = "%" in names[2] + self._text(rows[0], last) or bool(_SHARE.search(words_of(names[2])))
        return tidy_table(title, table, [""] * table.shape[1], signed)

    @property
    def first_table_rows(self) -> int:
        return next((len(block.rows) for block in self._blocks), 0)

    def tables(self) -> list[Crosstab]:
        """Every table on the sheet."""
        if long := self.long_form():
            return [long]
        found = [self._table(block) for block in self._blocks]
        return [table for table in found if table]

    @cached_property
    def _blocks(self) -> list[_Block]:
        blocks: list[_Block] = []
        titles: list[str] = []
        headers: list[int] = []
        in_body, units = False, ""
        # A first column that differs on every row holds codes, and not the titles of stacked tables.
        firsts = self._columns[0].cells.codes[np.isfinite(self._numbers[:, -1])]
        has_titles = self._stub > 1 and (firsts.min(initial=0) < 0 or len(set(firsts)) < len(firsts))
        for row in np.flatnonzero(self.filled.any(axis=1)).tolist():
            stub = [self._text(row, j) for j in range(self._stub)]
            cells, numbers = self.filled[row, self._stub :].sum(), np.isfinite(self._numbers[row, self._stub :]).sum()
            if not cells:
                # A lone label among the rows is a table's title only if its base or header follows.
                titles = [" ".join(filter(None, stub))] if in_body else [*titles, " ".join(filter(None, stub))]
                in_body = False
            elif in_body and not any(stub) and self.filled[row - 1].any() and (numbers or self._are_letters(row)):
                continue  # percentages or significance letters under a row of counts
            elif headers and not (numbers and any(stub)) and (repeated := self._repeated(row)):
                units = repeated
                if in_body and len(blocks[-1].rows) < 4 and all(is_base(self._label(r)) for r in blocks[-1].rows):
                    blocks[-1].units = units
            elif not headers or 2 * numbers < cells or not any(stub):
                fresh = in_body or (bool(blocks) and blocks[-1].headers is headers)
                headers, titles = [row] if fresh else [*headers, row], [] if in_body else titles
                in_body, units = False, "" if fresh else units
            else:
                opens = has_titles and stub[0] and stub[1] and not is_total(stub[0]) and not self._is_statistic(stub)
                again = in_body and is_base(stub[-1]) and self._label(blocks[-1].rows[0]) == stub[-1]
                if not in_body or opens or again:
                    corner = [self._text(header, 0) for header in headers]
                    asked = [title for title in titles if not re.match(r"(?i)(base|table \d+$|page \d|source)", title)]
                    title = stub[0] if opens else next(filter(None, [*asked[::-1], *corner[::-1]]), self.name)
                    blocks.append(_Block(title, headers, units))
                blocks[-1].rows.append(row)
                in_body, titles = True, []
        return blocks

    def _repeated(self, row: int) -> str:
        """The unit, such as "%" or "persons", that a row repeats under every column; or ""."""
        texts = self._cells(row)
        return texts[0] if len(texts) > 1 and len(set(texts)) == 1 and not _STATED_BASE.search(texts[0]) else ""

    def _is_statistic(self, stub: list[str]) -> bool:
        return len(stub) == 2 and bool(_COUNT.fullmatch(fold(stub[1]))) and not is_total(stub[1]) and stub[1] != "N"

    def _are_letters(self, row: int) -> bool:
        return all(map(_LETTERS.fullmatch, filter(None, self._cells(row))))

    def _label(self, row: int) -> str:
        stub = [text for j in range(self._stub) if (text := self._text(row, j))]
        return stub[-2] if len(stub) > 1 and fold(stub[-1]) in ("count", "recuento", "effectif", "anzahl") else stub[-1]

    def _table(self, block: _Block) -> Crosstab | None:
        rows = [row for row in block.rows if not _DERIVED.fullmatch(self._label(row))]
        used = (np.flatnonzero(self.filled[rows, self._stub :].any(axis=0)) + self._stub).tolist()
        worded = [j for j in used if not any(self._is_count(row, j) for row in rows)]
        remarks = self._remarks + [self._text(block.headers[-1], j) or f"Column {j + 1}" for j in worded]
        used = [j for j in used if j not in worded]
        headers = [row for row in block.headers if row == block.headers[0] or not self._is_key(row, used)]
        lines = [[self._text(row, j) for j in used] for row in headers]
        if len(lines) > 1 and all(_DERIVED.fullmatch(text) or _COUNT.fullmatch(fold(text)) for text in lines[-1]):
            # "n" and "%" side by side under each column's label.
            kinds = lines.pop()
            kept = [place for place, text in enumerate(kinds) if not _DERIVED.fullmatch(text)] or range(len(kinds))
            used, lines = [used[place] for place in kept], [[line[place] for place in kept] for line in lines]
        if len(rows) < 2 or len(used) < 2:
            return None
        lines, bases = _stated_bases(lines)
        above = lines[-2] if len(lines) > 1 else [""] * len(used)
        groups = pd.Series([text or None for text in above], dtype="str").ffill().fillna("").tolist()
        labels = [text or upper or f"Column {j + 1}" for text, upper, j in zip(lines[-1], above, used, strict=True)]
        values = self._numbers[np.ix_(rows, used)]
        for row, column in np.argwhere(np.isnan(values) & self.filled[np.ix_(rows, used)])[:1]:
            cell = self._text(rows[row], used[column])
            raise ChimapError(f"Row {rows[row] + 1}, under {labels[column]!r}, holds {cell!r} where a count should be.")
        fractions = [self._text(rows[row], used[j]) for row, j in np.argwhere(values % 1 > 0)]
        if 0 < len(fractions) <= 0.8 * np.count_nonzero(values) and all(
            re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", cell) for cell in fractions
        ):
            raise ChimapError(f"Among whole counts, {fractions[0]!r} could be thousands. Save it with no separator.")
        firsts = (self._text(row, j) for row in rows[:6] for j in used[:3])
        signed = block.units == "%" or any("%" in text and not _WITH_SHARE.fullmatch(text) for text in firsts)
        table = pd.DataFrame(values, distinct([self._label(row) for row in rows]), labels)
        if bases and not any(map(is_base, table.index)):
            table.loc["Base"] = bases
        tidy = tidy_table(block.title, table, groups, signed)
        return replace(tidy, set_aside=(*tidy.set_aside, *(f"Column {name!r} holds words." for name in remarks)))

    def _is_count(self, row: int, column: int) -> bool:
        """Whether a cell is a number, or was meant for one."""
        return bool(np.isfinite(self._numbers[row, column])) or self._text(row, column)[:1].isdecimal()

    def _is_key(self, row: int, used: list[int]) -> bool:
        """Whether a header row holds only the columns' letters for significance tests."""
        return all(re.fullmatch(r"\([A-Za-z]\)|[A-Za-z]?", self._text(row, j)) for j in used)
