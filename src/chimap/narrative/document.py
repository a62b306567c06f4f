"""A report as plain data, worded in full. The page, the workbook and results.json only lay it out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import pandas as pd

from chimap.analysis.wording import percent
from chimap.lexicon.shortening import capitalised
from chimap.narrative.figure import Figure, points_of
from chimap.translation import current_language, figure, labelled, tr
from chimap.variables import Key


class Unit(StrEnum):
    """What a row's numbers are."""

    SHARE = "share"
    SUM = "sum"  # the share of several answers together
    MEAN = "mean"
    PEOPLE = "people"

    def spell(self, value: float) -> str:
        """A number as the reader sees it, or a dash if it is withheld."""
        if not math.isfinite(value):
            return "–"
        if self is Unit.MEAN:
            # Four digits may be a year.
            return figure(value, ",.0f" if abs(value) >= 10_000 else f".{int(abs(value) < 100) + int(abs(value) < 1)}f")
        return figure(value, ",.0f") if self is Unit.PEOPLE else percent(value)


class Mark(StrEnum):
    """How a cell stands beside the other groups of its question."""

    NONE = ""
    HIGHER = "higher"
    LOWER = "lower"
    SMALL_BASE = "small"
    WITHHELD = "withheld"


SIGNS = {Mark.HIGHER: "▲", Mark.LOWER: "▼", Mark.SMALL_BASE: "*"}


class Label(NamedTuple):
    """A name, and the question or other context that it stands under."""

    heading: str
    name: str


@dataclass(frozen=True)
class Row:
    """A number for each column and, if the columns are groups, a mark.

    `key` is that of the answer or score. `base` counts the people, where it is the row that has a base.
    In a question's whole table, `letters` name the columns that each cell is above, and the bases of a weighted sample
    have their `effective` sizes.
    """

    label: Label
    unit: Unit
    values: list[float]
    marks: Sequence[Mark] = ()
    key: Key | None = None
    base: float | None = None
    letters: Sequence[str] = ()
    effective: Sequence[float] = ()


@dataclass(frozen=True)
class Table:
    """Answers by groups. A row of bases follows the rows that it holds for. `letters` are those of the columns."""

    title: str
    columns: list[Label]
    rows: list[Row]
    note: str = ""
    letters: Sequence[str] = ()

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
    """A titled list. The columns named in `shares` are fractions, shown as percentages.

    `keys` are the columns' English names, where results.json needs them.
    """

    title: str
    frame: pd.DataFrame
    note: str = ""
    shares: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()


class Bar(NamedTuple):
    """What a percentage is of, its value as a fraction, and the people in its base; NaN if a table does not tell."""

    label: str
    value: float
    base: float


class TrendLine(NamedTuple):
    """An answer's share in each wave, as a fraction, and the people in its base. NaN where it is not compared."""

    name: str
    shares: tuple[float, ...]
    bases: tuple[float, ...]


@dataclass(frozen=True)
class Trend:
    """A line chart: some answers to one question, from wave to wave. The first line is the one to stress."""

    title: str
    waves: tuple[str, ...]
    lines: tuple[TrendLine, ...]


class Fact(NamedTuple):
    """A term, and what is to be said under it. A term that is a phrase is a key in results.json too."""

    term: str
    texts: list[str]


class Point(StrEnum):
    """What a finding says. A bias is a caution that holds for every other finding of its map."""

    COUNT = "count"
    PATTERN = "pattern"
    DIFFERENCE = "difference"
    CHANGE = "change"
    CAUTION = "caution"
    BIAS = "bias"


@dataclass(frozen=True, eq=False)
class Finding:
    """A statement, and the percentages that it rests on.

    Attributes
    ----------
    heading, text : str
    bars, table : tuple of Bar, and Table or None
        Its percentages and their bases.
    keys : tuple of Key
        The answers that it is about; in a comparison, what is counted comes before the group.
    by : Key, optional
        The question, or the banner of a table, whose groups it compares.
    interest : float
        How much it tells, beside the other findings of the report.
    section : int
        The number of its map, or 0.
    trend : Trend, optional
        The chart of a change between waves, to draw in place of `bars`.
    ranking : tuple of Bar
        All that `bars` were picked from, the highest first.
    lines : tuple of str
        Its heading in two parts, the question and the statement; or empty.
    """

    point: Point
    heading: str
    text: str
    bars: tuple[Bar, ...] = ()
    table: Table | None = None
    keys: tuple[Key, ...] = ()
    by: Key | None = None
    interest: float = 0
    section: int = 0
    trend: Trend | None = None
    ranking: tuple[Bar, ...] = ()
    lines: tuple[str, ...] = ()

    def under(self, question: str) -> "Finding":
        """With its question, if any, before a heading that does not name it."""
        if not (question := capitalised(question.lstrip("¿").rstrip(" ?:."))):
            return self
        return replace(self, heading=labelled(question, self.heading), lines=(labelled(question, ""), self.heading))

    @property
    def points(self) -> list[Key]:
        return points_of(self.keys)

    @property
    def questions(self) -> list[str]:
        return list(dict.fromkeys(key.variable for key in self.keys))


@dataclass(frozen=True, eq=False)
class QuestionResult:
    """The result of one question, mapped or not.

    Attributes
    ----------
    name, title, wording : str
        Its name in the survey, its short name, and its full wording if that says more.
    base, doubt, remark : str
        Who is behind the figures, what the analyst should check, and what stands under the chart.
    maps : tuple of int
        The numbers of the maps that show it.
    bars, matrix : list of Bar, and Table or None
        Its chart: bars or, for a grid, its items by their answers.
    by_group, table : list of Table, and Table or None
        What the page shows of its figures by group, and all of them.
    how : str
        What its percentages count, if that is not one answer for each person.
    condition : str
        The earlier answers that led to it, if not everyone was asked.
    listing : Listing or None
        For themes: the words and the typical answers of each.
    people : int
        Those whom `base` counts.
    """

    name: str
    title: str
    wording: str
    base: str
    doubt: str
    maps: tuple[int, ...]
    remark: str = ""
    bars: Sequence[Bar] = ()
    matrix: Table | None = None
    by_group: Sequence[Table] = ()
    table: Table | None = None
    how: str = ""
    condition: str = ""
    listing: Listing | None = None
    people: int = 0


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
    title: str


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


class Portrait(NamedTuple):
    """A segment's name, its size in words, and what sets it apart."""

    name: str
    size: str
    facts: list[Fact]


@dataclass(frozen=True)
class SegmentSection:
    """The report's segments. `summary` is their main finding, and `table` holds the answers that make them."""

    title: str
    facts: list[Fact]
    verdict: Verdict
    summary: Finding
    cautions: list[Finding]
    portraits: list[Portrait]
    figure: Figure | None
    table: Table
    solutions: Listing
    short_form: Listing


@dataclass(frozen=True)
class Section:
    """All that is shown of one analysis, whatever its method.

    Attributes
    ----------
    facts : list of Fact
        The questions and the respondents.
    is_readable : bool
        Whether the map shows more than chance and artefacts.
    tables : list of Table
        As much of the percentages and the averages as a page holds.
    warnings, advice : lists of str
        What deserves a look: for the client, and for the analyst.
    notes, details : lists of str and of Listing
        For the analyst: how the map was made.
    subgroup : str
        Whom its findings are about, if not everyone.
    """

    number: int
    title: str
    facts: list[Fact]
    verdict: Verdict
    findings: list[Finding]
    warnings: list[str]
    advice: list[str]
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
    subgroup: str

    @property
    def figures(self) -> list[Figure]:
        """Every map of the section."""
        return [self.figure, *self.more_figures, *([self.segments.figure] if self.segments else [])]


class Change(NamedTuple):
    """An answer whose share changed, in the waves that were compared on it."""

    key: Key
    label: Label
    waves: tuple[str, ...]
    shares: tuple[float, ...]
    bases: tuple[float, ...]
    p_value: float


@dataclass(frozen=True)
class Waves:
    """All that is shown of the waves.

    Attributes
    ----------
    main, cautions, more : lists of Finding
        What opens the main findings; what closes them; and the largest change of some further questions.
    changes, unconfirmed : lists of Change
        All that pass their test, largest first; and those of reworded questions, which do not count as changes.
    listing, not_compared : Listing
    paths : list of Figure
    """

    names: tuple[str, ...]
    summary: str
    main: list[Finding]
    cautions: list[Finding]
    more: list[Finding]
    changes: list[Change]
    unconfirmed: list[Change]
    listing: Listing
    not_compared: Listing
    paths: list[Figure]


@dataclass(frozen=True)
class Book:
    """Every question's whole table, under the same columns.

    `key` explains its marks. `effective` names the row of effective bases. `entry` is the template of a table's name in
    the contents, and `continued` that of its title on a further page.
    """

    title: str
    questions: list[QuestionResult]
    note: str
    key: str
    effective: str = field(default_factory=lambda: tr("Effective base"))
    entry: str = field(default_factory=lambda: tr("Table {number}"))
    continued: str = field(default_factory=lambda: tr("{title} (continued)"))


class Sheet(NamedTuple):
    """A table in full. Its `name` holds none of the user's text, so that any workbook accepts it."""

    name: str
    about: str
    content: Table | Listing | Book


@dataclass(frozen=True)
class Document:
    """A whole report.

    Attributes
    ----------
    sample, source : str
        How many were surveyed, and when; and the line that says where a figure comes from, when it travels alone.
    notice : str
        What every output must say, such as that the data are synthetic.
    warnings, footnote : list of str, and str
        What stands above the main `findings`, and below them.
    differences : list of Finding
        The further differences between the groups that were asked for.
    sections, withheld, tried : lists of Section, and str
        The maps; the analyses that are not worth one, which only results.json holds; and how many were tried.
    facts, notes, left_out
        About the survey, for the client.
    methods : list of (str, str)
        Terms, and what they mean.
    advice, remedy, listings
        For the analyst: what to check, how to correct it, and how the file was read.
    offered : list of Finding
        All that a study can choose its main findings from, under chimap's own headings.
    """

    title: str
    standfirst: str
    sample: str
    source: str
    notice: str
    warnings: list[str]
    findings: list[Finding]
    footnote: str
    differences: list[Finding]
    sections: list[Section]
    withheld: list[Section]
    tried: str
    questions: list[QuestionResult]
    facts: list[Fact]
    notes: list[str]
    left_out: Listing
    methods: list[tuple[str, str]]
    advice: list[str]
    remedy: str
    listings: list[Listing]
    colophon: str
    sheets: Sequence[Sheet]
    language: str = field(default_factory=current_language)
    waves: Waves | None = None
    segments: SegmentSection | None = None
    offered: Sequence[Finding] = ()

    @cached_property
    def finding_numbers(self) -> dict[Finding, int]:
        """Every finding that has figures, numbered in the order in which it is first met."""
        found = [*self.findings, *self.differences, *(self.waves.more if self.waves else ())]
        found += [finding for section in self.sections for finding in section.findings]
        return {finding: n for n, finding in enumerate(dict.fromkeys(f for f in found if f.table), 1)}

    @property
    def figures(self) -> list[Figure]:
        """Every map that is shown."""
        further = [*(self.waves.paths if self.waves else ()), self.segments.figure if self.segments else None]
        return [*(figure for section in self.sections for figure in section.figures), *filter(None, further)]

    @cached_property
    def question_numbers(self) -> dict[str, int]:
        """Each question's place in `questions`, from 1, by its name."""
        return {result.name: number for number, result in enumerate(self.questions, 1)}

    def subgroup_of(self, finding: Finding) -> str:
        """Whom a finding is about, if its map is not of everyone."""
        return self.sections[finding.section - 1].subgroup if finding.section else ""

    def results_of(self, finding: Finding) -> list[QuestionResult]:
        """The questions that a finding rests on."""
        numbers = (self.question_numbers.get(name) for name in finding.questions)
        return [self.questions[number - 1] for number in numbers if number]
