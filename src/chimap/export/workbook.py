"""The report's tables as a formatted workbook."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from os import PathLike, fspath
from typing import Any

import numpy as np
import pandas as pd

from chimap.analysis.model import Report
from chimap.errors import collect_warnings
from chimap.lexicon.shortening import clip
from chimap.narrative import listings
from chimap.narrative.comparisons import SMALL_BASE, Comparison
from chimap.narrative.listings import Listing
from chimap.narrative.sections import Section, notice, sections_of
from chimap.narrative.statements import Statement

_TOP, _LONGEST_NAME, _LONGEST_CELL = 3, 31, 32_000
_MOST_ROWS, _MOST_CROSSTAB = 1_000_000, (1_000, 250)
_STYLES: dict[str, dict[str, Any]] = {
    "title": {"bold": True, "font_size": 14, "font_color": "#14527a"},
    "quiet": {"font_color": "#5b6672"},
    "head": {"bold": True, "font_color": "white", "bg_color": "#14527a", "text_wrap": True, "valign": "bottom"},
    "centre": {"align": "center"},
    "wrap": {"text_wrap": True},
    "link": {"font_color": "#14527a", "underline": 1},
    "share": {"num_format": "0.0%"},
    "mean": {"num_format": "0.00"},
    "real": {"num_format": "0.0000"},
    "whole": {"num_format": "#,##0"},
    "up": {"bg_color": "#cfe4f3", "bold": True},
    "down": {"bg_color": "#fbe0cb", "underline": 1},
    "small": {"italic": True, "font_color": "#8c959f"},
}
_KEY = (
    f"Bold on blue: clearly above the other groups. Underlined on orange: below. Grey: fewer than {SMALL_BASE} people."
)


def write_workbook(report: Report, path: str | PathLike[str]) -> None:
    """Write the findings and every table of a report, one to a sheet, after a sheet of contents.

    No respondent's row is written, and no text ever becomes a formula or a link.
    """
    import xlsxwriter

    with collect_warnings(), xlsxwriter.Workbook(fspath(path)) as file:
        # A fixed date, so that one report always gives the same bytes.
        file.set_properties({"title": clip(report.title, 200), "created": datetime(2000, 1, 1, tzinfo=UTC)})
        book = _Book(file, notice(report))
        contents = book.sheet("Contents", report.title, "")
        entries = []
        for name, about, table in _tables(report):
            title = f"{about}: {name.partition(' ')[2].lower()}" if about else name
            if isinstance(table, Comparison):
                part = table.take(*map(slice, _MOST_CROSSTAB))
                cut = " Only the first {:,} rows and {:,} columns are given.".format(*part.value.shape)
                sheet = book.sheet(name, title, _KEY + cut * (part.value.shape != table.value.shape))
                book.comparison(sheet, part)
            else:
                sheet = book.sheet(name, title, table.note)
                book.listing(sheet, table)
            entries.append((sheet.name, about or report.title))
        book.listing(contents, Listing("", pd.DataFrame(entries, columns=["Sheet", "About"])))
        for row, (name, _) in enumerate(entries, _TOP + 1):
            contents.write_url(row, 0, f"internal:'{name}'!A1", book.style("link"), name)


def _tables(report: Report) -> Iterator[tuple[str, str, Listing | Comparison]]:
    """Each sheet's name, its analysis and its table. Names hold none of the user's text, so they are always valid."""
    sections = sections_of(report)
    rows = [
        (section.number, section.analysis.title, section.verdict.label, _in_full(own))
        for section in sections
        for own in section.findings
    ]
    yield "Findings", "", Listing("", pd.DataFrame(rows, columns=["Map", "Title", "Reliability", "Finding"]))
    for section in sections:
        for name, table in _section_tables(section):
            if table is not None and (isinstance(table, Comparison) or not table.frame.empty):
                yield f"{section.number} {name}", section.analysis.title, table
    if report.left_out:
        yield "Set aside", "", listings.left_out_listing(report)
    if report.survey is not None:
        yield "Questions", "", listings.questions_listing(report.survey)


def _in_full(finding: Statement) -> str:
    return "\n".join([f"{finding.lead} {finding.text}", *(": ".join(question) for question in finding.questions)])


def _section_tables(section: Section) -> Iterator[tuple[str, Listing | Comparison | None]]:
    yield "Percentages", section.evidence.comparison
    yield "Averages", section.evidence.means
    yield "Clusters", section.segments.comparison if section.segments else None
    said = [(v.question, v.group, v.language, ", ".join(v.words), "\n".join(v.quotes)) for v in section.voices]
    frame = pd.DataFrame(said, columns=["Question", "Group", "Language", "Typical words", "Typical answers"])
    yield "Typical words", Listing("", frame, "Contact details are masked.")
    yield "Matching words", section.matches
    for own in [*section.details, listings.points_listing(section.evidence)]:
        yield own.title, own


class _Book:
    """A workbook whose cells are written by type, so that text stays text."""

    def __init__(self, file: Any, notice: str) -> None:
        self._file, self._notice = file, notice
        self._styles: dict[tuple[str, ...], Any] = {}

    def style(self, *names: str) -> Any:
        if names not in self._styles:
            settings = {key: value for name in names if name for key, value in _STYLES[name].items()}
            self._styles[names] = self._file.add_format({"valign": "top"} | settings)
        return self._styles[names]

    def put(self, sheet: Any, row: int, column: int, value: Any, *styles: str) -> None:
        if isinstance(value, str):
            text = re.sub("[\ud800-\udfff]", "\ufffd", value[:_LONGEST_CELL])
            # XlsxWriter takes a string that looks like its own rich-text markup for XML, unescaped.
            sheet.write_string(row, column, text + " " * text.endswith("</r>"), self.style(*styles))
        elif np.isfinite(value):
            sheet.write_number(row, column, value, self.style(*styles))

    def sheet(self, name: str, title: str, note: str) -> Any:
        sheet = self._file.add_worksheet(name[:_LONGEST_NAME])
        sheet.hide_gridlines(2)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        self.put(sheet, 0, 0, title, "title")
        self.put(sheet, 1, 0, f"{self._notice} {note}".strip(), "quiet")
        return sheet

    def listing(self, sheet: Any, listing: Listing) -> None:
        frame = listing.frame.head(_MOST_ROWS)
        for column, (name, values) in enumerate(frame.items()):
            kind = {"f": "real", "i": "whole"}.get(values.dtype.kind, "wrap")
            style = "share" if name in listing.shares else kind
            longest = max(map(len, [name, *values.dropna()])) if kind == "wrap" else 12
            sheet.set_column(column, column, min(longest + 3, 90))
            self.put(sheet, _TOP, column, name, "head", "" if kind == "wrap" else "centre")
            for row, value in enumerate(values.tolist(), _TOP + 1):
                self.put(sheet, row, column, value, style, "" if kind == "wrap" else "centre")
        sheet.freeze_panes(_TOP + 1, 0)

    def comparison(self, sheet: Any, table: Comparison) -> None:
        kind = "mean" if table.are_means else "share"
        sheet.set_column(0, 1, 34)
        sheet.set_column(2, len(table.columns) + 2, 14)
        for column, (heading, name) in enumerate([("", ""), ("", ""), ("", "All"), *table.columns]):
            self.put(sheet, _TOP, column, heading, "head", "centre")
            self.put(sheet, _TOP + 1, column, name, "head", "centre")
        bases = np.column_stack([table.overall_base, table.base])
        marks = np.where(
            table.base < SMALL_BASE, "small", np.where(table.notable, np.where(table.z > 0, "up", "down"), "")
        )
        line = _TOP + 2
        for row, (heading, name) in enumerate(table.rows):
            self.put(sheet, line, 0, heading if row == 0 or table.rows[row - 1][0] != heading else "", "wrap")
            self.put(sheet, line, 1, name, "wrap")
            cells = zip([table.overall[row], *table.value[row].tolist()], ["", *marks[row].tolist()], strict=True)
            for column, (value, mark) in enumerate(cells, 2):
                self.put(sheet, line, column, value, kind, "centre", mark)
            line += 1
            if np.isfinite(bases[row, 0]) and not np.array_equal(bases[row : row + 1], bases[row + 1 : row + 2]):
                self.put(sheet, line, 1, "Base", "quiet")
                for column, count in enumerate(bases[row].tolist(), 2):
                    self.put(sheet, line, column, count, "whole", "centre", "quiet")
                line += 1
        sheet.freeze_panes(_TOP + 2, 2)
