"""A report as plain data, worded in full. The page, the workbook and results.json only lay it out."""

import math
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple

import pandas as pd

from chimap.analysis.wording import percent
from chimap.narrative.figure import Figure
from chimap.variables import Key


class Unit(StrEnum):
    """What a row's numbers are."""

    SHARE = "share"
    MEAN = "mean"
    PEOPLE = "people"

    def spell(self, value: float) -> str:
        """A number as the reader sees it, or a dash if it is withheld."""
        if not math.isfinite(value):
            return "–"
        return percent(value) if self is Unit.SHARE else f"{value:,.1f}" if self is Unit.MEAN else f"{value:,.0f}"


class Mark(StrEnum):
    """How a cell stands beside the other groups of its question."""

    NONE = ""
    HIGHER = "higher"
    LOWER = "lower"
    SMALL_BASE = "small"


class Label(NamedTuple):
    """A name, and the question or other context that it stands under."""

    heading: str
    name: str


@dataclass(frozen=True)
class Row:
    """One number and one mark for each column. `key` is that of the answer or score, and None for a base."""

    label: Label
    unit: Unit
    values: list[float]
    marks: list[Mark]
    key: Key | None = None


@dataclass(frozen=True)
class Table:
    """Answers by groups. A row of bases follows the rows that it holds for."""

    title: str
    columns: list[Label]
    rows: list[Row]
    note: str = ""

    @property
    def banners(self) -> list[tuple[str, int]]:
        """The heading over each run of columns, and their number."""
        return [(heading, len(list(run))) for heading, run in groupby(label.heading for label in self.columns)]

    @property
    def blocks(self) -> list[tuple[str, list[Row]]]:
        """The rows under each heading."""
        return [(heading, list(run)) for heading, run in groupby(self.rows, lambda row: row.label.heading)]


@dataclass(frozen=True, eq=False)
class Listing:
    """A titled list. The columns named in `shares` are fractions, shown as percentages."""

    title: str
    frame: pd.DataFrame
    note: str = ""
    shares: tuple[str, ...] = ()


class Bar(NamedTuple):
    """A percentage, what it is of, and the people in its base; NaN if a table does not tell."""

    label: str
    share: float
    base: float


@dataclass(frozen=True)
class Finding:
    """A statement, and the percentages that it rests on.

    Attributes
    ----------
    heading, text : str
    bars : tuple of Bar
    caution, is_main : bool
        Whether it warns, and whether it also opens the report.
    by : Key, optional
        The question, or the banner of a table, whose groups it compares.
    """

    heading: str
    text: str
    bars: tuple[Bar, ...] = ()
    caution: bool = False
    is_main: bool = False
    by: Key | None = None


class Verdict(NamedTuple):
    """Whether a map beats chance: a `tone` ("pass", "fail" or "none"), two or three words, and the detail."""

    tone: str
    label: str
    text: str


@dataclass(frozen=True)
class AxisNote:
    """What one axis opposes. `ends` are the negative and the positive one, and are empty if it has no reading."""

    axis: int
    share: str
    ends: tuple[list[Label], ...]
    remark: str
    cautions: list[str]


@dataclass(frozen=True)
class Voice:
    """A group, the words that it uses more than the others do, and answers that say them."""

    group: Label
    language: str
    words: list[str]
    quotes: list[str]


@dataclass(frozen=True)
class Segments:
    """The clusters of an analysis: a portrait of each, their table and their map."""

    portraits: list[Finding]
    table: Table
    figure: Figure


@dataclass(frozen=True)
class Section:
    """All that is shown of one analysis, whatever its method.

    Attributes
    ----------
    facts : list of (str, list of str)
        The questions and the respondents, each under its term.
    is_readable : bool
        Whether the map shows more than chance and artefacts.
    tables : list of Table
        As much of the percentages and the averages as a page holds.
    notes, details : lists of str and of Listing
        How the map was made.
    """

    number: int
    title: str
    facts: list[tuple[str, list[str]]]
    verdict: Verdict
    findings: list[Finding]
    warnings: list[str]
    figure: Figure
    more_figures: list[Figure]
    is_readable: bool
    how_to_read: str
    axes: list[AxisNote]
    voices: list[Voice]
    voices_note: str
    matches: Listing | None
    tables: list[Table]
    segments: Segments | None
    notes: list[str]
    details: list[Listing]

    @property
    def figures(self) -> list[Figure]:
        """Every map of the section."""
        return [self.figure, *self.more_figures, *([self.segments.figure] if self.segments else [])]


class Sheet(NamedTuple):
    """A table in full. Its `name` holds none of the user's text, so that any workbook accepts it."""

    name: str
    about: str
    content: Table | Listing


@dataclass(frozen=True)
class Document:
    """A whole report.

    Attributes
    ----------
    notice : str
        What every output must say, such as that the data are synthetic.
    warnings, reading : lists of str
        What stands above the findings, and how the files were read.
    listings : list of Listing
        What was set aside, and how each question was read.
    methods : list of (str, str)
        Terms, and what they mean.
    """

    title: str
    standfirst: str
    notice: str
    warnings: list[str]
    sections: list[Section]
    footnote: str
    reading: list[str]
    listings: list[Listing]
    methods: list[tuple[str, str]]
    colophon: str
    sheets: list[Sheet]
