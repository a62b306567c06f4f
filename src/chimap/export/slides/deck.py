"""Set each slide out on its template, and write the file."""

import io
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from statistics import median_low
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.enum.text import MSO_ANCHOR
from pptx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.presentation import Presentation

from chimap.export.slides.body import GAP, LONGEST_TEXT, LONGEST_TITLE, painters
from chimap.export.slides.layout import TITLES, Layout
from chimap.export.slides.placeholders import SMALL_PRINT, fill, fit, new_page, repeat, rescale
from chimap.export.slides.template import Template
from chimap.export.slides.text import Box, Paragraph, add_text, writable
from chimap.lexicon.shortening import clip, one_line
from chimap.narrative.slides import Slide
from chimap.translation import ENGLISH, current_language


def write_slides(slides: Sequence[Slide], template: Template, title: str, path: Path) -> None:
    """Add the slides to the template's presentation, and save it. The same slides give the same bytes."""
    presentation, heading = template.presentation, template.page.find(*TITLES)[0]
    slides = [replace(s, title=clip(s.title, LONGEST_TITLE), text=clip(s.text, LONGEST_TEXT)) for s in slides]
    # Titles keep to one size, but for the longest.
    sizes = [fit(template.page, heading, slide.title)[0] for slide in slides if slide.body is not None]
    for slide in slides:
        if slide.body is None:
            _add_cover(presentation, template.cover, slide)
        else:
            _add_pages(presentation, template.page, slide, median_low(sizes))
    # Or a spelling checker would underline every word.
    for page in presentation.slides if current_language() != ENGLISH else ():
        for run in page.element.xpath(".//a:r"):
            run.get_or_add_rPr().set("lang", current_language())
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


def _add_cover(presentation: Presentation, layout: Layout, slide: Slide) -> None:
    page, lines = new_page(presentation, layout), [one_line(line) for line in (slide.text, *slide.cautions) if line]
    title = layout.find(*TITLES)[0]
    box = fill(page, layout, title, slide.title)
    below = layout.find(PP_PLACEHOLDER.SUBTITLE) or layout.find(PP_PLACEHOLDER.BODY)
    if lines and below:
        text = "\n".join(lines)
        fill(
            page,
            layout,
            below[0],
            text,
            min(fit(layout, below[0], text)[0], fit(layout, title, slide.title)[0] * 3 // 4),
        )
    elif lines:
        paragraphs = [Paragraph(line, layout.palette.ink) for line in lines]
        add_text(page, "Text", Box(box.left + 7, box.bottom + GAP, box.width - 14, 50), paragraphs, 14)
    rescale(page, layout.unit)


def _add_pages(presentation: Presentation, layout: Layout, slide: Slide, title_size: int) -> None:
    room, title, said = layout.room, layout.find(*TITLES)[0], clip(slide.footer, LONGEST_TEXT)
    if excess := fit(layout, title, f"{slide.title} (10/10)", title_size)[1]:
        room = room.less(top=max(layout.box(title).bottom + excess + GAP - room.top, 0))
    # The template's footer keeps its own words, such as the agency's name.
    spare = [shape for shape in layout.find(PP_PLACEHOLDER.FOOTER) if not shape.text_frame.text.strip()]
    spare = [s for s in spare if layout.box(s).width > room.width / 2 and not fit(layout, s, said, SMALL_PRINT)[1]]
    footer = [Paragraph(said, layout.palette.muted)]
    foot = room.less(top=room.height - layout.font().height(footer, SMALL_PRINT, room.width))
    parts = list(painters(slide, room if spare else room.less(bottom=foot.height + GAP / 2), layout, title_size - 3))
    for number, part in enumerate(parts, 1):
        page = new_page(presentation, layout)
        fill(page, layout, title, f"{slide.title} ({number}/{len(parts)})" if parts[1:] else slide.title, title_size)
        for paint in part:
            paint(page)
        if spare:
            fill(page, layout, spare[0], said, SMALL_PRINT)
        else:
            add_text(page, "Footer", foot, footer, SMALL_PRINT, MSO_ANCHOR.BOTTOM)
        for model in layout.find(PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.SLIDE_NUMBER):
            if model.text_frame.text.strip():
                repeat(page, layout, model)
        rescale(page, layout.unit)
        if slide.notes and (notes := page.notes_slide.notes_text_frame) is not None:
            notes.text = writable("\n".join(slide.notes))
