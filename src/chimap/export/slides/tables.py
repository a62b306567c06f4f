"""A Table as a native table, cut into as many slides as it takes."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, repeat
from typing import Any

from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.slide import Slide
from pptx.util import Pt

from chimap.export.slides.template import Layout
from chimap.export.slides.text import LEADING, Box, Paragraph, write
from chimap.lexicon.shortening import clip
from chimap.narrative.document import SIGNS, Mark, Row, Table, Unit
from chimap.narrative.tables import PEOPLE
from chimap.plot.fonts import text_size

_SMALLEST, _PADDING, _NARROWEST, _LABELS_SHARE, _LONGEST_LABEL = 10, 3, 62, 0.3, 140
# PowerPoint's "No Style, No Grid".
_PLAIN = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"


def table_parts(table: Table, box: Box, layout: Layout) -> Iterator[Table]:
    """Runs of columns, and in each runs of rows. Every part keeps the base of its rows."""
    most = max(int(box.width * (1 - _LABELS_SHARE) / _NARROWEST / layout.font().breadth) - _has_bases(table), 1)
    width = -(-len(table.columns) // -(-len(table.columns) // most))
    for start in range(0, len(table.columns), width):
        run = slice(start, start + width)
        rows = [replace(row, values=row.values[run], marks=row.marks[run]) for row in table.rows]
        yield from _by_rows(replace(table, columns=table.columns[run], rows=rows), box, layout)


def _by_rows(table: Table, box: Box, layout: Layout) -> Iterator[Table]:
    if len(table.rows) < 4 or sum(_heights(table, box, layout, _SMALLEST)) <= box.height:
        yield table
        return
    half = len(table.rows) // 2
    half += table.rows[half].unit is Unit.PEOPLE
    first, rest = table.rows[:half], table.rows[half:]
    base = [row for row in rest if row.unit is Unit.PEOPLE][: first[-1].unit is not Unit.PEOPLE]
    for rows in (first + base, rest):
        yield from _by_rows(replace(table, rows=rows), box, layout) if rows else ()


def _has_bases(table: Table) -> bool:
    return any(row.base is not None for row in table.rows)


def _texts(table: Table) -> list[tuple[Row | None, list[str]]]:
    """The cells of each line, and its Row unless it is a heading."""
    names = [clip(column.name, _LONGEST_LABEL // 2) for column in table.columns] + [PEOPLE] * _has_bases(table)
    lines: list[tuple[Row | None, list[str]]] = [(None, ["", *names])]
    for heading, rows in table.blocks:
        lines += [(None, [clip(heading, _LONGEST_LABEL)])] * bool(heading)
        for row in rows:
            marked = zip(row.values, row.marks or repeat(Mark.NONE), strict=False)
            numbers = [f"{row.unit.spell(value)} {SIGNS.get(mark, '')}".strip() for value, mark in marked]
            base = [Unit.PEOPLE.spell(row.base or 0)] * _has_bases(table)
            lines.append((row, [clip(row.label.name, _LONGEST_LABEL), *numbers, *base]))
    return lines


def _widths(table: Table, box: Box, layout: Layout) -> list[float]:
    count, breadth = len(table.columns) + _has_bases(table), layout.font().breadth
    widest = max(text_size(row.label.name, 14, bold=True)[0] for row in table.rows) * breadth + 4 * _PADDING
    first = min(widest, max(box.width - 1.3 * _NARROWEST * breadth * count, _LABELS_SHARE * box.width))
    return [first, *[(box.width - first) / count] * count]


def _heights(table: Table, box: Box, layout: Layout, size: int) -> list[float]:
    font, widths, heights = layout.font(), _widths(table, box, layout), []
    for row, texts in _texts(table):
        rooms = widths if len(texts) > 1 else [box.width]
        cells = zip(texts, rooms, strict=True)
        heights.append(max(font.lines(text, size, room - 2 * _PADDING, row is None) for text, room in cells))
    return [lines * size * LEADING + 2 * _PADDING for lines in heights]


def add_table(slide: Slide, table: Table, box: Box, layout: Layout) -> None:
    palette, widths, lines = layout.palette, _widths(table, box, layout), _texts(table)
    longest = max(
        text_size(word, layout.font().breadth, True)[0] for text in lines[0][1] for word in text.split() or " "
    )
    sizes = (size for size in range(14, _SMALLEST, -1) if size * longest <= widths[1] - 2 * _PADDING)
    size = next((size for size in sizes if sum(_heights(table, box, layout, size)) <= box.height), _SMALLEST)
    heights = _heights(table, box, layout, size)
    spare = min(max(box.height - sum(heights), 0) / len(heights), size)
    frame: Any = slide.shapes.add_table(len(lines), len(widths), *box.emus)
    frame.element.xpath(".//a:tableStyleId")[0].text = _PLAIN
    for column, width in zip(frame.table.columns, widths, strict=True):
        column.width = Pt(width)
    head = palette.legible(palette.nth(0))
    for place, ((row, texts), height, line) in enumerate(zip(lines, heights, frame.table.rows, strict=True)):
        line.height, cells = Pt(height + spare), list(line.cells)
        if len(texts) == 1:
            cells[0].merge(cells[-1])
        paint = palette.paper if not place else palette.muted if row and row.unit is Unit.PEOPLE else palette.ink
        for column, (cell, text) in enumerate(zip(cells, chain(texts, repeat("")), strict=False)):
            paragraph = Paragraph(text or " ", paint, bold=row is None)
            write(cell.text_frame, [paragraph], size, PP_ALIGN.CENTER if column else PP_ALIGN.LEFT)
            cell.margin_left = cell.margin_right = cell.margin_top = cell.margin_bottom = Pt(_PADDING)
            cell.vertical_anchor = MSO_ANCHOR.MIDDLE
            if not place % 2:
                cell.fill.solid()
                (palette.faded(palette.nth(0), 0.9) if place else head).apply(cell.fill.fore_color)
