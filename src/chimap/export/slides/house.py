"""chimap's own template: python-pptx's, made wide and given the report's look."""

from typing import Any

import pptx
from lxml import etree
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn
from pptx.presentation import Presentation
from pptx.util import Pt

from chimap.export.slides.palette import ACCENTS
from chimap.export.slides.text import Box
from chimap.plot.style import COLOURS, GRID, INK

_SCHEME = {"dk1": INK, "lt1": "#ffffff", "dk2": "#14527a", "lt2": GRID} | dict(zip(ACCENTS, COLOURS, strict=False))
# Each placeholder's box, text size, colour and anchor.
_MASTER = {
    PP_PLACEHOLDER.TITLE: (Box(44, 24, 872, 62), 24, "tx2", "ctr"),
    PP_PLACEHOLDER.BODY: (Box(44, 94, 872, 398), 18, "tx1", "t"),
    PP_PLACEHOLDER.FOOTER: (Box(44, 496, 826, 34), 9, "tx1", "b"),
    PP_PLACEHOLDER.SLIDE_NUMBER: (Box(880, 496, 36, 34), 9, "tx1", "b"),
}
_COVER = {
    PP_PLACEHOLDER.CENTER_TITLE: (Box(80, 130, 800, 150), 44, "bg1", "b"),
    PP_PLACEHOLDER.SUBTITLE: (Box(80, 296, 800, 110), 20, "bg1", "t"),
}
_KEPT_LAYOUTS = ("title", "obj", "titleOnly", "blank")


def house_template() -> Presentation:
    """16:9, in Arial."""
    presentation = pptx.Presentation()
    presentation.slide_width, presentation.slide_height = Pt(960), Pt(540)
    del presentation.element.find(qn("p:sldSz")).attrib["type"]
    master, layouts = presentation.slide_master, presentation.slide_layouts
    for layout in [layout for layout in layouts if layout.element.get("type") not in _KEPT_LAYOUTS]:
        layouts.remove(layout)
    for owner in (master, *layouts):
        for date in owner.element.xpath(".//p:sp[.//p:ph/@type='dt']"):
            date.getparent().remove(date)

    part = master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    theme = parse_xml(part.blob)
    for name, colour in _SCHEME.items():
        theme.find(f".//{qn(f'a:{name}')}")[:] = [parse_xml(f'<a:srgbClr {nsdecls("a")} val="{colour[1:]}"/>')]
    for font in theme.iter(qn("a:latin")):
        font.set("typeface", "Arial")
    part.blob = etree.tostring(theme, xml_declaration=True, encoding="UTF-8", standalone=True)

    for owner, looks in ((master, _MASTER), (layouts[0], _COVER)):
        shapes: Any = owner.placeholders
        for shape in (shape for shape in shapes if shape.placeholder_format.type in looks):
            kind = shape.placeholder_format.type
            box, size, colour, anchor = looks[kind]
            shape.left, shape.top, shape.width, shape.height = box.emus
            body, style = shape.element.txBody[:2]
            body.attrib.update({"lIns": "0", "rIns": "0", "tIns": "0", "bIns": "0", "anchor": anchor})
            align = "r" if kind is PP_PLACEHOLDER.SLIDE_NUMBER else "l"
            is_bold = kind in (PP_PLACEHOLDER.TITLE, PP_PLACEHOLDER.CENTER_TITLE)
            bullet = ('marL="0" indent="0"', "<a:buNone/>") if kind is PP_PLACEHOLDER.SUBTITLE else ("", "")
            level = (
                f'<a:lvl1pPr {nsdecls("a")} algn="{align}" {bullet[0]}>{bullet[1]}'
                f'<a:defRPr sz="{size}00" b="{is_bold:d}"><a:solidFill><a:schemeClr val="{colour}"/></a:solidFill>'
                "</a:defRPr></a:lvl1pPr>"
            )
            style[:] = [parse_xml(level)]
    layouts[0].background.fill.solid()
    layouts[0].background.fill.fore_color.theme_color = MSO_THEME_COLOR.TEXT_2
    return presentation
