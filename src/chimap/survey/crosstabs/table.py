"""One crosstab: its counts, apart from its bases, totals and nets."""

import re
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from chimap.errors import ChimapError, listing
from chimap.lexicon.words import fold, is_total, pattern, plain
from chimap.survey.detect.naming import distinct

_BASE = pattern("""
    (?:total |column )?(?:(?:un)?weighted |effective )?(?:base .*|base|basis|n|sample(?: size)?|respondents)(?: n)?
    (?:un)?weighted(?: total| count| row)?|number of respondents|answered|total (?:answering|responses|cases)
""")
_NET = pattern("nett|nets|sub ?total|(?:top|bottom) ?(?:\\d|two|three)(?: box(?:es)?)?|[tb]\\db")
_STATISTIC = pattern("(?:mean|average|median|std|standard) ?(?:score|rating|dev\\w*|err\\w*)?|sd|sigma|variance")
_ALL = pattern("all(?: adults| respondents)?|overall|total sample|everyone")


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
    """

    title: str
    counts: pd.DataFrame
    banners: dict[str, tuple[str, ...]]
    bases: pd.Series | None
    percentages: bool
    multiple_response: bool
    set_aside: tuple[str, ...]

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
        chosen = {known[fold(name)]: self.banners[known[fold(name)]] for name in banners}
        columns = [column for group in chosen.values() for column in group]
        by_column = self.bases is not None and self.bases.index.equals(self.counts.columns)
        bases = self.bases[columns] if self.bases is not None and by_column else self.bases
        return replace(self, counts=self.counts[columns], banners=chosen, bases=bases)


def is_base(label: str) -> bool:
    """Whether a row or column is labelled as the number of respondents."""
    return (len(label) > 1 and bool(_BASE.fullmatch(plain(label)))) or label in "Nn"


def _may_be_sum(labels: list[str], row: int) -> bool:
    """Whether a row is labelled as "Total approve" is, or as "Agree" beside two kinds of agreeing."""
    words = set(labels[row].split())
    pairs = (labels[row + 1 : row + 3], labels[:row][-2:])
    return any(is_total(word) or word == "net" for word in words) or any(
        len(pair) == 2 and all(words < set(label.split()) for label in pair) for pair in pairs
    )


def _is_sum_of_neighbours(values: np.ndarray, row: int, slack: float) -> bool:
    for run in (values[row + 1 : row + 12], values[:row][::-1][:11]):
        sums = run.cumsum(axis=0)[1:]
        if (np.abs(sums - values[row]) <= slack).all(axis=1).any():
            return True
    return False


def _row_parts(table: pd.DataFrame) -> dict[str, str]:
    """The rows that are not answers, with what each is."""
    parts, values = {}, table.fillna(0).to_numpy()
    slack = 0.016 if np.median(values.max(axis=1)) <= 1 else 1.6
    labels = [plain(label) for label in table.index]
    for row, (label, text) in enumerate(zip(table.index, labels, strict=True)):
        is_last_mean = row == len(labels) - 1 and slack > 1 and (values[row] % 1).any()
        # In a table of letters, "n" is a row like any other.
        if is_base(label) and (len(text) > 1 or ((values[row] >= values.max(axis=0)).all() and "m" not in labels)):
            parts[label] = "a base"
        elif is_total(label) or (_ALL.fullmatch(text) and (values[row] >= values.max(axis=0)).all()):
            parts[label] = "a total"
        elif _STATISTIC.fullmatch(text) and (text not in ("average", "standard") or is_last_mean):
            parts[label] = "a statistic"
        elif _NET.search(text) or re.search(r"\bNET\b|^Net:|\([Nn]et\)", label):
            parts[label] = "a net"
        elif _may_be_sum(labels, row) and _is_sum_of_neighbours(values, row, slack):
            parts[label] = "a sum of other rows"
    answers = len(labels) - len(parts)
    # A summary table has nets for its only rows.
    return parts if answers > 1 else {label: part for label, part in parts.items() if part != "a net"}


def _best(bases: pd.DataFrame, *preferences: str) -> pd.Series | None:
    labels = [plain(label) for label in bases.index]
    ranked = [row for word in (*preferences, "") for row, label in enumerate(labels) if f" {word}" in f" {label}"]
    return bases.iloc[ranked[0]].rename("base") if ranked else None


def tidy_table(title: str, table: pd.DataFrame, groups: list[str], signed: bool) -> Crosstab:
    """Set aside what is not a count, and turn percentages into counts. `signed` tells that cells end in "%"."""
    repeats = Counter(table.columns)
    labels, grouped = list(table.columns), len(set(groups) - {""}) > 1
    names = [f"{g}: {c}" if grouped and g not in ("", c) else c for g, c in zip(groups, labels, strict=True)]
    table = table.set_axis(distinct(names if grouped or max(repeats.values()) > 1 else labels), axis=1)
    rows = _row_parts(table)
    largest = table.ge(table.max(axis=1), axis=0).all()
    columns = {
        name: "a base" if is_base(label) else "a total"
        for name, label, group in zip(table, labels, groups, strict=True)
        if is_total(label)
        or (is_total(group) and name == table.columns[groups.index(group)] and largest[name])
        or ((is_base(label) or _ALL.fullmatch(plain(label))) and largest[name] and "m" not in labels)
    }
    set_aside = [f"Row {label!r} is {part}." for label, part in rows.items()]
    set_aside += [f"Column {label!r} is {part}." for label, part in columns.items()]
    cells = table.drop(index=list(rows), columns=list(columns))
    for row, column in np.argwhere(~(cells.to_numpy() >= 0))[:1]:
        where, value = f"In table {title!r}, {cells.index[row]!r} by {cells.columns[column]!r}", cells.iat[row, column]
        raise ChimapError(
            f"{where} is blank, which is no count. Write 0, or remove that row or column."
            if np.isnan(value)
            else f"{where} holds {value:g}. Counts are 0 or more."
        )
    if min(cells.shape) < 2:
        raise ChimapError(f"{title!r} has fewer than two rows or columns, once bases and totals are set aside.")
    banners: dict[str, tuple[str, ...]] = {}
    for name, group in zip(table, groups, strict=True):
        if name not in columns:
            banners[group] = (*banners.get(group, ()), name)
    margins = table.loc[[label for label, part in rows.items() if part in ("a base", "a total")], cells.columns]
    row_margins = table.loc[cells.index, list(columns)].T
    whole = 1 if cells.max(axis=None) <= 1 and (cells % 1).any(axis=None) else 100
    by_row = _add_up(cells.sum(axis=1), whole, cells.shape[1]) and not _add_up(cells.sum(), whole, len(cells))
    stated = row_margins if by_row else margins
    stated = stated[
        [
            (not _add_up(line, 100, 1) and not (line.max() < 20 and whole == 1)) or is_base(label)
            for label, line in stated.iterrows()
        ]
    ]
    sums = cells.sum(axis=int(by_row))
    counted = any(np.allclose(line, sums, rtol=0.01, atol=1) for _, line in stated.iterrows())
    adds_up = _add_up(sums, whole, cells.shape[by_row])
    percentages = signed or whole == 1 or (adds_up and not counted)
    weighted, bases = _best(stated, "weighted", "total"), _best(stated, "effective", "unweighted")
    if percentages:
        scale = 100 if weighted is None else weighted.fillna(0)
        counts = (cells / whole).mul(scale, axis=int(not by_row))
        multiple = bool((sums / whole).median() > 1.05)
    else:
        counts, multiple = cells, weighted is not None and bool((sums / weighted).median() > 1.05)
        if bases is not None and (sums / weighted).median() < 0.95:
            # Only those who are in the table count in a test.
            bases = (bases * (sums / weighted).clip(upper=1)).rename("base")
        bases = sums.rename("base") if bases is None and not (cells % 1).any(axis=None) else bases
    return Crosstab(
        title,
        counts.rename_axis(index=None, columns=None),
        banners,
        bases,
        bool(percentages),
        multiple,
        tuple(set_aside),
    )


def _add_up(sums: pd.Series, whole: int, terms: int) -> bool:
    """Whether sums of so many rounded percentages all come to the whole."""
    sums = sums[sums > 0]
    return bool(len(sums) and ((sums / whole - 1).abs() <= min(0.005 * terms, 0.03) + 1e-9).all())
