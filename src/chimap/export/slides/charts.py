"""Native charts, each with its data in a workbook of its own.

python-pptx's own charts make formulas of labels that begin with "=", and cannot place a label or a plot area. So the
XML comes from templates/, in the order of the schema (ISO/IEC 29500, dml-chart.xsd).
"""

import io
import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from typing import Any, cast

from jinja2 import Environment, PackageLoader, StrictUndefined
from pptx.enum.chart import XL_CHART_TYPE
from pptx.slide import Slide
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_range_abs

from chimap.analysis.wording import percent
from chimap.export.sheets import cell_text
from chimap.export.slides.layout import Layout
from chimap.export.slides.text import Box, writable
from chimap.narrative.document import Trend
from chimap.narrative.slides import Bars
from chimap.plot.fonts import text_size
from chimap.plot.wording import short_names
from chimap.translation import NO_BREAK

_LONGEST_LABEL, _THICKEST_ROW, _LABELS_SHARE, _MOST_LABELLED_WAVES = 110, 140, 0.52, 14
_SYMBOLS = ("circle", "square", "triangle", "diamond")


@dataclass(frozen=True)
class Cells:
    """Part of a column of a chart's workbook. A number that is not finite is a blank."""

    reference: str
    values: Sequence[Any]


class Data:
    """A chart's workbook, filled column by column."""

    def __init__(self) -> None:
        self._columns: list[tuple[Sequence[str | float], str]] = []

    def add(self, name: str, values: Sequence[str] | Sequence[float], form: str = "General") -> tuple[Cells, Cells]:
        """The cells of a new column's heading, and of its values."""
        column = len(self._columns)
        self._columns.append(([name, *values], form))
        heading, rest = (f"Sheet1!{xl_range_abs(a, column, b, column)}" for a, b in ((0, 0), (1, len(values))))
        return Cells(heading, [name]), Cells(rest, values)

    def workbook(self) -> bytes:
        with Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
            book.set_properties({"created": datetime(2000, 1, 1, tzinfo=UTC)})
            sheet = book.add_worksheet("Sheet1")
            for column, (values, form) in enumerate(self._columns):
                sheet.set_column(column, column, 18, book.add_format({"num_format": form}))
                for row, value in enumerate(values):
                    if isinstance(value, str):
                        sheet.write_string(row, column, cell_text(value))
                    elif math.isfinite(value):
                        sheet.write_number(row, column, value)
        return file.getvalue()


@dataclass(frozen=True)
class _Finished:
    """All that python-pptx asks of a chart's data."""

    xml: str
    xlsx_blob: bytes

    def xml_bytes(self, kind: XL_CHART_TYPE) -> bytes:
        return self.xml.encode()


@cache
def _environment() -> Environment:
    loader = PackageLoader(__package__, "templates")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.globals["percent"], environment.tests["finite"] = percent, math.isfinite
    # The reader's system gives a chart its decimal mark, but not the space before a percent sign.
    environment.globals["percent_format"] = lambda: percent(0).replace(NO_BREAK, '" "')
    return environment


def add_chart(slide: Slide, box: Box, kind: str, about: str, data: Data, **parts: object) -> Any:
    """Fill the template of a `kind` of chart. `about` is read to those who cannot see it."""
    xml = writable(_environment().get_template(f"{kind}.xml").render(**parts))
    frame: Any = slide.shapes.add_chart(XL_CHART_TYPE.XY_SCATTER, *box.emus, cast(Any, _Finished(xml, data.workbook())))
    frame.element.xpath(".//p:cNvPr")[0].set("descr", writable(about))
    return frame


def bars_size(bars: Bars, box: Box, layout: Layout) -> int | None:
    """The largest text at which every label fits beside its bar, if any does."""
    font, row, labels = layout.font(), min(box.height / len(bars.bars), _THICKEST_ROW), _labels(bars)
    for size in range(18 if len(labels) <= 4 else 14, 9, -1):
        lines = max(font.lines(label, size, box.width * _LABELS_SHARE - 2 * size) for label in labels)
        if lines * size * font.leading + 4 <= row:
            return size
    return None


def _labels(bars: Bars) -> list[str]:
    short = short_names([bar.label for bar in bars.bars], _LONGEST_LABEL)
    return [short[bar.label] for bar in bars.bars]


def add_bars(slide: Slide, bars: Bars, box: Box, layout: Layout, longest: float) -> None:
    """`longest` is the share that fills the chart's width."""
    palette, size, labels, data = layout.palette, bars_size(bars, box, layout) or 10, _labels(bars), Data()
    spare = max(box.height - _THICKEST_ROW * len(labels), 0)
    box = box.less(top=spare / 3, bottom=2 * spare / 3)
    widest = max(text_size(label, size)[0] for label in labels) * layout.font().breadth
    indent = min((widest + 2 * size) / box.width, _LABELS_SHARE)
    paints = [
        palette.nth(0, bar.label)
        if place in bars.stressed or not bars.stressed or bar.label in palette.groups
        else palette.quiet
        for place, bar in enumerate(bars.bars)
    ]
    _, categories = data.add("", labels)
    name, values = data.add(bars.counted, [float(bar.value) for bar in bars.bars], "0%")
    about = "; ".join(f"{bar.label}: {percent(bar.value)}" for bar in bars.bars)
    # The longest bar leaves room for its number.
    top = longest / (1 - 5 * size / (box.width * (1 - indent)))
    parts = {"name": name, "categories": categories, "values": values, "paints": paints, "indent": indent, "top": top}
    add_chart(slide, box, "bars", about, data, palette=palette, size=size, **parts)


def add_trend(slide: Slide, trend: Trend, box: Box, layout: Layout) -> None:
    """The first line has its numbers: all of them, or those at its ends."""
    palette, data = layout.palette, Data()
    _, waves = data.add("", trend.waves)
    names = short_names([line.name for line in trend.lines], 60)
    lines = [
        (*data.add(names[line.name], line.shares, "0%"), palette.nth(place, line.name), _SYMBOLS[place % len(_SYMBOLS)])
        for place, line in enumerate(trend.lines)
    ]
    known = [place for place, share in enumerate(trend.lines[0].shares) if math.isfinite(share)]
    unlabelled = known[1:-1] if len(trend.waves) > _MOST_LABELLED_WAVES else []
    highest = max(share for line in trend.lines for share in line.shares if math.isfinite(share))
    step = next((step for step in (0.01, 0.02, 0.05, 0.1) if highest <= 5 * step), 0.2)
    parts = {"waves": waves, "lines": lines, "unlabelled": unlabelled, "step": step}
    top = min(math.ceil(1.08 * highest / step + 1e-9) * step, 1)
    add_chart(slide, box, "trend", trend.title, data, palette=palette, size=12, top=top, **parts)
