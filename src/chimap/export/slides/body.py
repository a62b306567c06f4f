"""What lies between a slide's title and its footer, on as many pages as it takes."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from pptx.slide import Slide as Page

from chimap.export.slides.charts import add_bars, add_trend, bars_size
from chimap.export.slides.layout import Layout
from chimap.export.slides.maps import add_map, lay_out_map, map_key
from chimap.export.slides.tables import add_table, table_parts
from chimap.export.slides.text import Box, Paragraph, add_text
from chimap.lexicon.shortening import clip
from chimap.narrative.document import Fact, Table, Trend
from chimap.narrative.figure import Figure
from chimap.narrative.slides import Bars, Slide
from chimap.plot.style import CAUTION

Painter = Callable[[Page], object]
GAP, LONGEST_TITLE, LONGEST_TEXT = 10, 260, 600
_SIDE_SHARE, _LEAST_MAP = 0.27, 180
# A small share must not look large.
_LEAST_SCALE = 0.2


def painters(slide: Slide, room: Box, layout: Layout, largest: int) -> Iterator[list[Painter]]:
    """What to draw on each of the pages that a slide takes. Its opening text is no larger than `largest`."""
    palette, font, body = layout.palette, layout.font(), slide.body
    warning = palette.legible(palette.of(CAUTION))
    said = [Paragraph(slide.text, palette.ink)] * bool(slide.text)
    said += [Paragraph(text, warning, 0.8, bold=True) for text in slide.cautions if text]
    remarks = [Paragraph(text, palette.muted, 0.8) for text in slide.remarks if text]
    if isinstance(body, Figure):
        yield _map_painters(body, said, remarks, room, layout)
        return
    said += remarks
    size = font.fitted(said, room.less(bottom=0.76 * room.height), min(largest, 16), 12) or 11
    lead = room.less(bottom=room.height - font.height(said, size, room.width))
    first: list[Painter] = [lambda page: add_text(page, "Text", lead, said, size)] if said else []
    room = room.less(top=lead.height + GAP * bool(said))
    if isinstance(body, Trend):
        yield [*first, partial(add_trend, trend=body, box=room, layout=layout)]
    elif isinstance(body, Table):
        for table in table_parts(body, room, layout):
            yield [*first, partial(add_table, table=table, box=room, layout=layout)]
    elif isinstance(body, Bars):
        longest = max(_LEAST_SCALE, *(bar.value for bar in body.bars))
        for bars in _bar_parts(body, room, layout):
            yield [*first, partial(add_bars, bars=bars, box=room, layout=layout, longest=longest)]
    elif body:
        for paragraphs, fitted in _fact_parts(body, room, layout):
            yield [*first, partial(add_text, name="Text", box=room, paragraphs=paragraphs, size=fitted)]
    else:
        yield first


def _map_painters(
    figure: Figure, said: list[Paragraph], remarks: list[Paragraph], room: Box, layout: Layout
) -> list[Painter]:
    """The map, and beside it its words. Where they are too many, the last of the aids to reading give way."""
    side = room.less(left=room.width * (1 - _SIDE_SHARE))
    box = room.less(right=side.width + GAP, bottom=min(room.height - _LEAST_MAP, 0))
    scene, font, muted = lay_out_map(figure, box), layout.font(), layout.palette.muted
    needed = [*said, *map_key(scene, layout.palette)]
    aids = [*remarks, *(Paragraph(text, muted, 0.8) for text in (scene.tally, *scene.notes) if text)]
    while aids and not font.fitted(needed + aids, side, 11, 11):
        aids.pop()
    size = font.fitted(needed + aids, side, 13, 7) or 7
    return [
        partial(add_map, scene=scene, about=figure.title, box=box, layout=layout),
        partial(add_text, name="Text", box=side, paragraphs=needed + aids, size=size),
    ]


def _bar_parts(bars: Bars, room: Box, layout: Layout) -> Iterator[Bars]:
    if len(bars.bars) == 1 or bars_size(bars, room, layout):
        yield bars
        return
    half = (len(bars.bars) + 1) // 2
    for start, part in ((0, bars.bars[:half]), (half, bars.bars[half:])):
        stressed = frozenset(place - start for place in bars.stressed)
        yield from _bar_parts(replace(bars, bars=part, stressed=stressed), room, layout)


def _fact_parts(facts: list[Fact], room: Box, layout: Layout) -> Iterator[tuple[list[Paragraph], int]]:
    palette, paragraphs = layout.palette, []
    for term, texts in facts:
        paragraphs += [Paragraph(clip(term, LONGEST_TITLE), palette.ink, bold=True, before=0.8)]
        paragraphs.append(Paragraph(clip(" ".join(texts), LONGEST_TEXT), palette.muted, 0.9, before=0.1))
    if (size := layout.font().fitted(paragraphs, room, 18, 12)) or len(facts) == 1:
        yield paragraphs, size or 11
        return
    half = (len(facts) + 1) // 2
    for part in (facts[:half], facts[half:]):
        yield from _fact_parts(part, room, layout)
