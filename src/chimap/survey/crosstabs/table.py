"""One crosstab: its counts, apart from its bases, totals and nets."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np
import pandas as pd

from chimap.errors import ChimapError, listing
from chimap.lexicon import fold, is_total, pattern, plain
from chimap.lexicon.unique import distinct
from chimap.survey.cells import Floats
from chimap.survey.crosstabs.blanks import filled

_BASE = pattern("""
    (?:total |column )?(?:(?:un)?weighted |effective )?(?:base .*|base|basis|n|sample(?: size)?|respondents)(?: n)?
    (?:un)?weighted(?: total| count| row)?|number of respondents|answered|total (?:answering|responses|cases)
""")
_BASE_WORD = pattern(r"bases?|basis|n|sample|respondents|befragte\w*|encuestados|entrevistados|repondants|answering")
_NET = pattern("nett|nets|sub ?total|(?:top|bottom) ?(?:\\d|two|three)(?: box(?:es)?)?|[tb]\\db")
_STATISTIC = pattern("(?:mean|average|median|std|standard) ?(?:score|rating|dev\\w*|err\\w*)?|sd|sigma|variance")
_ALL = pattern("all(?: adults| respondents)?|overall|total sample|everyone")


class _Part(StrEnum):
    """What a row or column is, if it is no answer."""

    BASE = "a base"
    TOTAL = "a total"
    STATISTIC = "a statistic"
    NET = "a net"
    SUM = "a sum of other rows"


@dataclass(frozen=True, eq=False)
class Crosstab:
    """One table of a file.

    Attributes
    ----------
    title : str
    counts : DataFrame
        Without bases, totals and nets. Percentages are multiplied by their base; with no base they stay percentages.
    banners : dict of str to tuple of str
        The columns of each banner group. A plain table has one group, named "". Groups overlap: use `select`.
    bases : Series or None
        The number of respondents in each column (in each row, for row percentages), effective or unweighted
        where the file gives that.
    percentages : bool
        Whether the cells were percentages or shares.
    multiple_response : bool
        Whether a respondent can count in several rows.
    set_aside : tuple of str
        Each row and column that was left out, and why.
    supplementary_rows : tuple of str
        The rows of `counts` that are to be placed on a map without shaping it.
    supplementary_columns : DataFrame or None
        Such columns. They are not in `counts`.
    has_margins : bool
        Whether the file gave it totals, bases, nets or the like.
    """

    title: str
    counts: pd.DataFrame
    banners: dict[str, tuple[str, ...]]
    bases: pd.Series | None
    percentages: bool
    multiple_response: bool
    set_aside: tuple[str, ...]
    supplementary_rows: tuple[str, ...] = ()
    supplementary_columns: pd.DataFrame | None = None
    has_margins: bool = False

    @property
    def base(self) -> float | None:
        """The number of respondents (in the fullest banner group), or None if the file does not tell."""
        if self.bases is None or not self.bases.index.equals(self.counts.columns):
            return None if self.bases is None else float(self.bases.sum())
        return max(float(self.bases[list(columns)].sum()) for columns in self.banners.values())

    @property
    def testable(self) -> bool:
        """Whether a chi-square test on `base` respondents is sound: each of them counts in exactly one cell."""
        return self.base is not None and len(self.banners) == 1 and not self.multiple_response

    def select(self, *banners: str) -> "Crosstab":
        """The table against some banner groups."""
        known = {fold(name): name for name in self.banners}
        if not banners or (unknown := [name for name in banners if fold(name) not in known]):
            raise ChimapError(
                f"There is no banner {listing(unknown if banners else [''])}; choose from {listing(self.banners, 30)}."
            )
        return self._with_banners({known[fold(name)]: self.banners[known[fold(name)]] for name in banners})

    def with_supplementary(self, rows: Sequence[str] = (), columns: Sequence[str] = ()) -> "Crosstab":
        """The table with more supplementary rows and columns. A banner's name stands for its columns."""
        added = self.supplementary_columns
        of_rows = {label: (label,) for label in self.counts.index}
        of_columns = {label: (label,) for label in self.counts.columns} | self.banners
        of_columns |= dict.fromkeys([] if added is None else added.columns, ())
        moved = _named(columns, of_columns, "column")
        kept = {name: tuple(c for c in group if c not in moved) for name, group in self.banners.items()}
        return replace(
            self._with_banners({name: group for name, group in kept.items() if group}),
            supplementary_rows=tuple(dict.fromkeys([*self.supplementary_rows, *_named(rows, of_rows, "row")])),
            supplementary_columns=pd.concat([added, self.counts[moved]], axis=1) if moved else added,
        )

    def _with_banners(self, chosen: dict[str, tuple[str, ...]]) -> "Crosstab":
        columns = [column for group in chosen.values() for column in group]
        by_column = self.bases is not None and self.bases.index.equals(self.counts.columns)
        bases = self.bases[columns] if self.bases is not None and by_column else self.bases
        return replace(self, counts=self.counts[columns], banners=chosen, bases=bases)


def _named(typed: Sequence[str], labels: Mapping[str, tuple[str, ...]], what: str) -> list[str]:
    known = {fold(name): members for name, members in labels.items() if name}
    if unknown := [name for name in typed if fold(name) not in known]:
        raise ChimapError(f"There is no {what} {listing(unknown)}; choose from {listing(filter(None, labels), 30)}.")
    return list(dict.fromkeys(member for name in typed for member in known[fold(name)]))


def is_base(label: str) -> bool:
    """Whether a row or column is labelled as the number of respondents."""
    return (len(label) > 1 and bool(_BASE.fullmatch(plain(label)))) or label in "Nn"


def _is_worded_base(label: str, line: Floats, lines: Floats) -> bool:
    """Whether a line that none exceeds is a base: named as "All who know it (base)" is, or the same throughout."""
    is_even = len(line) > 2 and len(set(line)) == 1 and bool((lines < line).any(axis=1).sum() == len(lines) - 1)
    return bool((line >= lines.max(axis=0)).all() and (is_even or _BASE_WORD.search(label)))


def _may_be_sum(labels: list[str], row: int) -> bool:
    """Whether a row is labelled as "Total approve" is, or as "Agree" beside two kinds of agreeing."""
    words = set(labels[row].split())
    pairs = (labels[row + 1 : row + 3], labels[:row][-2:])
    return any(is_total(word) or word == "net" for word in words) or any(
        len(pair) == 2 and all(words < set(label.split()) for label in pair) for pair in pairs
    )


def _is_sum_of_neighbours(values: Floats, row: int, slack: float) -> bool:
    for run in (values[row + 1 : row + 12], values[:row][::-1][:11]):
        sums = run.cumsum(axis=0)[1:]
        if (np.abs(sums - values[row]) <= slack).all(axis=1).any():
            return True
    return False


def _row_parts(table: pd.DataFrame) -> dict[str, _Part]:
    """The rows that are not answers, with what each is."""
    parts, values = {}, table.fillna(0).to_numpy()
    slack = 0.016 if np.median(values.max(axis=1)) <= 1 else 1.6
    labels = [plain(label) for label in table.index]
    for row, (label, text) in enumerate(zip(table.index, labels, strict=True)):
        is_last_mean = row == len(labels) - 1 and slack > 1 and (values[row] % 1).any()
        # In a table of letters, "n" is a row like any other.
        if (
            is_base(label) and (len(text) > 1 or ((values[row] >= values.max(axis=0)).all() and "m" not in labels))
        ) or (
            len(text) > 1
            and not (is_total(label) or _ALL.fullmatch(text))
            and _is_worded_base(text, values[row], values)
        ):
            parts[label] = _Part.BASE
        elif is_total(label) or (_ALL.fullmatch(text) and (values[row] >= values.max(axis=0)).all()):
            parts[label] = _Part.TOTAL
        elif _STATISTIC.fullmatch(text) and (text not in ("average", "standard") or is_last_mean):
            parts[label] = _Part.STATISTIC
        elif _NET.search(text) or re.search(r"\bNET\b|^Net:|\([Nn]et\)", label):
            parts[label] = _Part.NET
        elif _may_be_sum(labels, row) and _is_sum_of_neighbours(values, row, slack):
            parts[label] = _Part.SUM
    answers = len(labels) - len(parts)
    # A summary table has nets for its only rows.
    return parts if answers > 1 else {label: part for label, part in parts.items() if part is not _Part.NET}


def _best(bases: pd.DataFrame, *preferences: str) -> pd.Series | None:
    labels = [plain(label) for label in bases.index]
    ranked = [row for word in (*preferences, "") for row, label in enumerate(labels) if f" {word}" in f" {label}"]
    return bases.iloc[ranked[0]].rename("base") if ranked else None


def _column_parts(table: pd.DataFrame, labels: list[str], groups: list[str]) -> dict[str, _Part]:
    """The columns that are bases or totals."""
    largest = table.ge(table.max(axis=1), axis=0).all()
    lines = table.fillna(0).to_numpy().T
    named = zip(table.columns, labels, lines, strict=True)
    bases = {
        name: _Part.BASE for name, label, line in named if " " in label and _is_worded_base(plain(label), line, lines)
    }
    return bases | {
        name: _Part.BASE if is_base(label) else _Part.TOTAL
        for name, label, group in zip(table.columns, labels, groups, strict=True)
        if is_total(label)
        or (is_total(group) and name == table.columns[groups.index(group)] and largest[name])
        or ((is_base(label) or _ALL.fullmatch(plain(label))) and largest[name] and "m" not in labels)
    }


def _check_counts(title: str, cells: pd.DataFrame, notes: Sequence[str]) -> None:
    values = cells.to_numpy()
    for row, column in np.argwhere(values < 0)[:1]:
        where = f"In table {title!r}, {cells.index[row]!r} by {cells.columns[column]!r}"
        raise ChimapError(f"{where} holds {values[row, column]:g}. Counts are 0 or more.")
    if min(cells.shape) < 2:
        blanks = "".join(f" {note} Write their counts." for note in notes)
        raise ChimapError(f"{title!r} has fewer than two rows or columns, once bases and totals are set aside.{blanks}")


def _counted(
    cells: pd.DataFrame, margins: pd.DataFrame, whole: int, signed: bool
) -> tuple[pd.DataFrame, pd.Series | None, bool, bool]:
    """The counts and the columns' bases; whether the cells were percentages; whether one can be in several rows."""
    stated = margins[
        [
            is_base(str(label))
            or bool(_BASE_WORD.search(plain(str(label))))
            or not (_add_up(line, 100, 1) or (line.max() < 20 and whole == 1))
            for label, line in margins.iterrows()
        ]
    ]
    sums = cells.sum()
    counted = any(np.allclose(line, sums, rtol=0.01, atol=1) for _, line in stated.iterrows())
    weighted, bases = _best(stated, "weighted", "total"), _best(stated, "effective", "unweighted")
    if signed or whole == 1 or (_add_up(sums, whole, len(cells)) and not counted):
        counts = cells / whole * (100 if weighted is None else weighted.fillna(0))
        return counts, bases, True, bool((sums / whole).median() > 1.05)
    if weighted is None or bases is None:
        return cells, None if (cells % 1).any(axis=None) else sums.rename("base"), False, False
    covered = sums / weighted
    # Only those who are in the table count in a test.
    bases = (bases * covered.clip(upper=1)).rename("base") if covered.median() < 0.95 else bases
    return cells, bases, False, bool(covered.median() > 1.05)


def tidy_table(title: str, table: pd.DataFrame, groups: list[str], signed: bool) -> Crosstab:
    """Set aside what is not a count, and turn percentages into counts. `signed` tells that cells end in "%"."""
    labels, grouped = list(table.columns), len(set(groups) - {""}) > 1
    names = [f"{g}: {c}" if grouped and g not in ("", c) else c for g, c in zip(groups, labels, strict=True)]
    table = table.set_axis(distinct(names), axis=1).rename_axis(index=None)
    rows, columns = _row_parts(table), _column_parts(table, labels, groups)
    set_aside = [f"Row {label!r} is {part}." for label, part in rows.items()]
    set_aside += [f"Column {label!r} is {part}." for label, part in columns.items()]
    cells = table.drop(index=list(rows), columns=list(columns))
    base_rows = [label for label, part in rows.items() if part in (_Part.BASE, _Part.TOTAL)]
    cells, notes, added_rows, added_columns = filled(
        cells, table.loc[base_rows, cells.columns], table.loc[cells.index, list(columns)]
    )
    _check_counts(title, cells, notes)
    banners: dict[str, tuple[str, ...]] = {}
    for name, group in zip(table.columns, groups, strict=True):
        if name in cells.columns:
            banners[group] = (*banners.get(group, ()), name)
    whole = 1 if cells.to_numpy().max() <= 1 and (cells % 1).any(axis=None) else 100
    by_row = _add_up(cells.sum(axis=1), whole, cells.shape[1]) or (_Part.BASE in columns.values() and not base_rows)
    by_row = by_row and not _add_up(cells.sum(), whole, len(cells))
    margins = table.loc[cells.index, list(columns)].T if by_row else table.loc[base_rows, cells.columns]
    counts, bases, percentages, multiple = _counted(cells.T if by_row else cells, margins, whole, signed)
    counts = counts.T if by_row else counts
    left_out = (*set_aside, *notes)
    return Crosstab(
        title, counts, banners, bases, percentages, multiple, left_out, added_rows, added_columns, bool(set_aside)
    )


def _add_up(sums: pd.Series, whole: int, terms: int) -> bool:
    """Whether sums of so many rounded percentages all come to the whole."""
    sums = sums[sums > 0]
    return bool(len(sums) and ((sums / whole - 1).abs() <= min(0.005 * terms, 0.03) + 1e-9).all())
