"""A Table as a native table, cut into as many slides as it takes."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from itertools import accumulate, repeat
from typing import Any, NamedTuple

from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.oxml.ns import qn
from pptx.slide import Slide
from pptx.util import Pt

from chimap.export.slides.layout import Layout
from chimap.export.slides.palette import Paint
from chimap.export.slides.text import LEADING, Box, Paragraph, writable, write
from chimap.lexicon.shortening import clip
from chimap.narrative.document import SIGNS, Mark, Table, Unit
from chimap.narrative.tables import PEOPLE
from chimap.plot.fonts import text_size
from chimap.translation import tr

_SMALLEST, _LARGEST, _PADDING, _LABELS_SHARE, _LONGEST_LABEL, _WIDEST_WORD = 10, 14, 3, 0.22, 140, 9
# PowerPoint's "No Style, No Grid".
_PLAIN = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"


class _Line(NamedTuple):
    """Each cell's text, and how many columns it spans. A line of headings has no `unit`."""

    cells: list[tuple[str, int]]
    unit: Unit | None = None
    is_head: bool = False


def table_parts(table: Table, box: Box, layout: Layout) -> Iterator[Table]:
    """Halves, until each fits: of the columns, between banners if it can be; then of the rows, each with its base."""
    count, rows = len(table.columns), table.rows
    if count > 1 and _widths(table, box, layout)[1] < _column(table, layout, _SMALLEST):
        edges = [edge for edge in accumulate(span for _, span in table.banners) if 1 < edge < count] or range(1, count)
        half = min(edges, key=lambda edge: abs(edge - count / 2))
        for run in (slice(half), slice(half, None)):
            cut = [replace(row, values=row.values[run], marks=row.marks[run]) for row in rows]
            yield from table_parts(replace(table, columns=table.columns[run], rows=cut), box, layout)
    elif len(rows) > 4 and sum(_heights(table, box, layout, _SMALLEST)) > box.height:
        half = len(rows) // 2 + (rows[len(rows) // 2].unit is Unit.PEOPLE)
        base = [row for row in rows[half:] if row.unit is Unit.PEOPLE][: rows[half - 1].unit is not Unit.PEOPLE]
        for part in (rows[:half] + base, rows[half:]):
            yield from table_parts(replace(table, rows=part), box, layout)
    else:
        yield table


def _names(table: Table) -> list[str]:
    has_bases = any(row.base is not None for row in table.rows)
    return [clip(column.name, _LONGEST_LABEL // 2) for column in table.columns] + [tr(PEOPLE)] * has_bases


def _lines(table: Table) -> list[_Line]:
    names = _names(table)
    extra = len(names) - len(table.columns)
    banners = [("", 1), *((clip(name, _LONGEST_LABEL // 2), span) for name, span in table.banners), *[("", 1)] * extra]
    lines = [_Line(banners, is_head=True)] * any(name for name, _ in banners)
    lines.append(_Line([(name, 1) for name in ("", *names)], is_head=True))
    for heading, rows in table.blocks:
        lines += [_Line([(clip(heading, _LONGEST_LABEL), len(names) + 1)])] * bool(heading)
        for row in rows:
            marked = zip(row.values, row.marks or repeat(Mark.NONE), strict=False)
            numbers = [f"{row.unit.spell(value)} {SIGNS.get(mark, '')}".strip() for value, mark in marked]
            texts = [clip(row.label.name, _LONGEST_LABEL), *numbers, *[Unit.PEOPLE.spell(row.base or 0)] * extra]
            lines.append(_Line([(text, 1) for text in texts], row.unit))
    return lines


def _column(table: Table, layout: Layout, size: int) -> float:
    """The width in which no figure, and no ordinary word of a heading, is broken."""
    words = ["100% M", *(word for name in _names(table) for word in name.split())]
    widest = min(max(text_size(word, 1, bold=True)[0] for word in words), _WIDEST_WORD)
    return widest * size * layout.font().breadth + 2 * _PADDING + 1


def _widths(table: Table, box: Box, layout: Layout) -> list[float]:
    count = len(_names(table))
    widest = max(text_size(row.label.name, _LARGEST)[0] for row in table.rows) * layout.font().breadth + 4 * _PADDING
    first = min(widest, max(box.width - count * _column(table, layout, _LARGEST), _LABELS_SHARE * box.width))
    return [first, *[(box.width - first) / count] * count]


def _spans(line: _Line) -> Iterator[tuple[str, slice]]:
    ends = accumulate(span for _, span in line.cells)
    return ((text, slice(end - span, end)) for (text, span), end in zip(line.cells, ends, strict=True))


def _heights(table: Table, box: Box, layout: Layout, size: int) -> list[float]:
    font, widths = layout.font(), _widths(table, box, layout)
    counts = (
        max(font.lines(text, size, sum(widths[run]) - 2 * _PADDING, not line.unit) for text, run in _spans(line))
        for line in _lines(table)
    )
    return [count * size * LEADING + 2 * _PADDING for count in counts]


def add_table(slide: Slide, table: Table, box: Box, layout: Layout) -> None:
    palette, widths, lines = layout.palette, _widths(table, box, layout), _lines(table)
    sizes = (size for size in range(_LARGEST, _SMALLEST, -1) if _column(table, layout, size) <= widths[1] + 0.5)
    size = next((size for size in sizes if sum(_heights(table, box, layout, size)) <= box.height), _SMALLEST)
    heights = _heights(table, box, layout, size)
    spare = min(max(box.height - sum(heights), 0) / len(heights), size)
    frame: Any = slide.shapes.add_table(len(lines), len(widths), *box.emus)
    frame.element.xpath(".//a:tableStyleId")[0].text = _PLAIN
    for column, width in zip(frame.table.columns, widths, strict=True):
        column.width = Pt(width)
    head = palette.legible(palette.nth(0))
    # python-pptx takes a millisecond to style a cell, so each look is made once and copied.
    models: dict[object, Any] = {}
    for place, (line, height, row) in enumerate(zip(lines, heights, frame.table.rows, strict=True)):
        row.height, cells = Pt(height + spare), row.cells
        elements = frame.element.xpath(f".//a:tr[{place + 1}]/a:tc")
        ink = palette.paper if line.is_head else palette.muted if line.unit is Unit.PEOPLE else palette.ink
        ground = head if line.is_head else palette.stripe if place % 2 else None
        for text, run in _spans(line):
            element, look = elements[run.start], (ink, ground, not line.unit, not run.start)
            if run.stop > run.start + 1:
                cells[run.start].merge(cells[run.stop - 1])
            if look in models:
                element[:] = map(deepcopy, models[look])
            else:
                _style(cells[run.start], size, *look)
                models[look] = element
            # An empty cell would take the height of the template's text.
            next(element.iter(qn("a:r"))).text = writable(text) or " "


def _style(cell: Any, size: int, ink: Paint, ground: Paint | None, bold: bool, is_first: bool) -> None:
    write(cell.text_frame, [Paragraph(" ", ink, bold=bold)], size, PP_ALIGN.LEFT if is_first else PP_ALIGN.CENTER)
    cell.margin_left = cell.margin_right = cell.margin_top = cell.margin_bottom = Pt(_PADDING)
    cell.vertical_anchor = MSO_ANCHOR.MIDDLE
    if ground:
        cell.fill.solid()
        ground.apply(cell.fill.fore_color)
