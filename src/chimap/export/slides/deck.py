"""Set each slide out on its template, and write the file."""

import io
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from statistics import median_low
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.enum.text import MSO_ANCHOR
from pptx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.presentation import Presentation
from pptx.slide import Slide as Page
from pptx.util import Pt

from chimap.export.slides.charts import add_bars, add_trend, bars_size
from chimap.export.slides.maps import add_map, lay_out_map, map_key
from chimap.export.slides.tables import add_table, table_parts
from chimap.export.slides.template import TITLES, Layout, Template, box_of
from chimap.export.slides.text import Box, Paragraph, add_text, writable, write
from chimap.lexicon.shortening import clip, tidy
from chimap.narrative.document import Fact, Table, Trend
from chimap.narrative.figure import Figure
from chimap.narrative.slides import Bars, Slide
from chimap.plot.style import CAUTION

Painter = Callable[[Page], object]
_SMALLEST_TITLE, _FOOTER, _GAP, _SIDE_SHARE = 14, 9, 10, 0.27
_LONGEST_TITLE, _LONGEST_TEXT, _LEAST_MAP = 260, 600, 170
# A small share must not look large.
_LEAST_SCALE = 0.2


def write_slides(slides: Sequence[Slide], template: Template, title: str, path: Path) -> None:
    """Add the slides to the template's presentation, and save it. The same slides give the same bytes."""
    presentation, heading = template.presentation, template.page.find(*TITLES)[0]
    slides = [replace(s, title=clip(s.title, _LONGEST_TITLE), text=clip(s.text, _LONGEST_TEXT)) for s in slides]
    # Titles keep to one size, but for the longest.
    sizes = [_fit(template.page, heading, slide.title)[0] for slide in slides if slide.body is not None]
    for slide in slides:
        if slide.body is None:
            _add_cover(presentation, template.cover, slide)
        else:
            _add_pages(presentation, template.page, slide, median_low(sizes))
    properties = presentation.core_properties
    properties.title, properties.last_modified_by = writable(clip(title, 200)), "chimap"
    properties.created = properties.modified = datetime(2000, 1, 1)
    _list_notes_master(presentation)
    presentation.save(made := io.BytesIO())
    with ZipFile(made) as source, ZipFile(path, "w") as undated:
        for name in source.namelist():
            content = source.read(name)
            if name == "[Content_Types].xml":
                content = content.replace(
                    CONTENT_TYPE.PML_TEMPLATE_MAIN.encode(), CONTENT_TYPE.PML_PRESENTATION_MAIN.encode()
                )
            undated.writestr(ZipInfo(name), content, ZIP_DEFLATED)


def _list_notes_master(presentation: Presentation) -> None:
    """python-pptx adds a master for the speaker's notes, but leaves it out of the presentation's list."""
    for name, link in presentation.part.rels.items():
        if link.reltype == RELATIONSHIP_TYPE.NOTES_MASTER and not presentation.element.xpath("p:notesMasterIdLst"):
            listed = f'<p:notesMasterIdLst {nsdecls("p", "r")}><p:notesMasterId r:id="{name}"/></p:notesMasterIdLst>'
            presentation.element.xpath("p:sldMasterIdLst")[0].addnext(parse_xml(listed))


def _fit(layout: Layout, shape: Any, text: str, largest: int | None = None) -> tuple[int, float]:
    """The size at which a text fits a placeholder, and by how much it is too tall even so."""
    setting, font, box = partial(layout.inherited, shape), layout.font(shape), box_of(shape)
    insets = {"l": "91440", "t": "45720", "r": "91440", "b": "45720"}
    box = box.less(*(int(setting(f"a:bodyPr/@{side}Ins", usual)) / 12700 for side, usual in insets.items()))
    text = text.upper() if setting("a:lvl1pPr/a:defRPr/@cap", "none") != "none" else text
    bold = setting("a:lvl1pPr/a:defRPr/@b") in ("1", "true")
    spacing = font.leading * max(int(setting("a:lvl1pPr/a:lnSpc/a:spcPct/@val", "0").rstrip("%")) / 1e5, 1)
    size = largest or _stated_size(layout, shape)
    while (excess := font.lines(text, size, box.width, bold) * size * spacing - box.height) > 0:
        if size <= _SMALLEST_TITLE:
            return size, excess
        size -= 1
    return size, 0


def _stated_size(layout: Layout, shape: Any) -> int:
    return int(layout.inherited(shape, "a:lvl1pPr/a:defRPr/@sz", "1800")) // 100


def _new_page(
    presentation: Presentation, layout: Layout, texts: Sequence[tuple[Any, str]], largest: int | None
) -> Page:
    """A slide with some of its layout's placeholders filled, and without the others."""
    page = presentation.slides.add_slide(layout.layout)
    wanted = {shape.placeholder_format.idx: (shape, text) for shape, text in texts}
    for shape in list(page.placeholders):
        if shape.placeholder_format.idx not in wanted:
            shape.element.getparent().remove(shape.element)
            continue
        model, text = wanted[shape.placeholder_format.idx]
        size, excess = _fit(layout, model, text, largest)
        shape.text_frame.text, shape.text_frame.word_wrap = writable(text), True
        for paragraph in shape.text_frame.paragraphs if size != _stated_size(layout, model) else ():
            for run in paragraph.runs:
                run.font.size = Pt(size)
        if excess:
            shape.left, shape.top, shape.width, shape.height = box_of(model).less(bottom=-excess).emus
    return page


def _add_cover(presentation: Presentation, layout: Layout, slide: Slide) -> None:
    title, lines = layout.find(*TITLES)[0], [tidy(line) for line in (slide.text, *slide.cautions) if line]
    below = layout.find(PP_PLACEHOLDER.SUBTITLE) or layout.find(PP_PLACEHOLDER.BODY)
    page = _new_page(presentation, layout, [(title, slide.title), *zip(below, ["\n".join(lines)], strict=False)], None)
    if not below:
        box = box_of(page.shapes.title)
        paragraphs = [Paragraph(line, layout.palette.ink) for line in lines]
        add_text(page, "Text", Box(box.left + 7, box.bottom + _GAP, box.width - 14, 70), paragraphs, 14)


def _add_pages(presentation: Presentation, layout: Layout, slide: Slide, title_size: int) -> None:
    palette, font, room, title = layout.palette, layout.font(), layout.room, layout.find(*TITLES)[0]
    if excess := _fit(layout, title, f"{slide.title} (10/10)", title_size)[1]:
        room = room.less(top=max(box_of(title).bottom + excess + _GAP - room.top, 0))
    footer = [Paragraph(clip(slide.footer, _LONGEST_TEXT), palette.muted)]
    # The template's footer keeps its own words, such as the agency's name.
    spare = [shape for shape in layout.find(PP_PLACEHOLDER.FOOTER) if not shape.text_frame.text.strip()]
    spare = [s for s in spare if box_of(s).width > room.width / 2 and font.fitted(footer, box_of(s), _FOOTER, _FOOTER)]
    foot = room.less(top=room.height - font.height(footer, _FOOTER, room.width))
    room = room if spare else room.less(bottom=foot.height + _GAP / 2)
    parts = list(_painters(slide, room, layout))
    for number, painters in enumerate(parts, 1):
        heading = f"{slide.title} ({number}/{len(parts)})" if len(parts) > 1 else slide.title
        page = _new_page(presentation, layout, [(title, heading)], title_size)
        for paint in painters:
            paint(page)
        for model in layout.find(PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.SLIDE_NUMBER):
            if model in spare[:1]:
                write(_cloned(page, model).text_frame, footer, _FOOTER)
            elif model.text_frame.text.strip():
                _cloned(page, model).element.txBody[2:] = deepcopy(model.element.xpath("p:txBody/a:p[not(.//@r:id)]"))
        if not spare:
            add_text(page, "Footer", foot, footer, _FOOTER, MSO_ANCHOR.BOTTOM)
        if slide.notes and (notes := page.notes_slide.notes_text_frame) is not None:
            notes.text = writable("\n".join(slide.notes))


def _cloned(page: Page, model: Any) -> Any:
    page.shapes.clone_placeholder(model)
    shape: Any = page.shapes[-1]
    shape.text_frame.clear()
    return shape


def _painters(slide: Slide, room: Box, layout: Layout) -> Iterator[list[Painter]]:
    """What to draw on each of the pages that a slide takes."""
    palette, font, body = layout.palette, layout.font(), slide.body
    warning = palette.legible(palette.of(CAUTION))
    said = [Paragraph(slide.text, palette.ink)] * bool(slide.text)
    said += [Paragraph(text, warning, 0.8, bold=True) for text in slide.cautions if text]
    remarks = [Paragraph(text, palette.muted, 0.8) for text in slide.remarks if text]
    if isinstance(body, Figure):
        yield _map_painters(body, said, remarks, room, layout)
        return
    said += remarks
    size = font.fitted(said, room.less(bottom=0.8 * room.height), 16, 12) or 11
    lead = room.less(bottom=room.height - font.height(said, size, room.width))
    first: list[Painter] = [lambda page: add_text(page, "Text", lead, said, size)] if said else []
    room = room.less(top=lead.height + _GAP * bool(said))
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
    box = room.less(right=side.width + _GAP, bottom=min(room.height - _LEAST_MAP, 0))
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
        paragraphs += [Paragraph(clip(term, _LONGEST_TITLE), palette.ink, bold=True, before=0.8)]
        paragraphs.append(Paragraph(clip(" ".join(texts), _LONGEST_TEXT), palette.muted, 0.9, before=0.1))
    if (size := layout.font().fitted(paragraphs, room, 18, 12)) or len(facts) == 1:
        yield paragraphs, size or 11
        return
    half = (len(facts) + 1) // 2
    for part in (facts[:half], facts[half:]):
        yield from _fact_parts(part, room, layout)
