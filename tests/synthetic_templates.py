"""Templates such as an agency keeps, with all that gets in the way: odd names, artwork and sample slides."""

import io
import re
from copy import deepcopy
from zipfile import ZipFile

import pptx
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

SAMPLE = "Another client's results"
LOGO = (-110, 120, 80, 40)
ACCENTS = ["E4572E", "17BEBB", "FFC914", "76B041", "9B5DE5", "EEEEEE"]
_SECTIONS = (
    '<p:extLst {}><p:ext uri="{{521415D9-36F7-43E2-AB2F-B90AF26B5E84}}">'
    '<p14:sectionLst xmlns:p14="http://schemas.microsoft.com/office/powerpoint/2010/main">'
    '<p14:section name="Samples" id="{{11111111-2222-3333-4444-555555555555}}"><p14:sldIdLst><p14:sldId id="256"/>'
    "</p14:sldIdLst></p14:section></p14:sectionLst></p:ext></p:extLst>"
)


def agency_template(path, wide=False, dark=False):
    """Its layouts are in reverse order, with no telling name or type. A logo juts into the content's place."""
    deck = pptx.Presentation()
    master, width = deck.slide_master, 960 if wide else 720
    deck.slide_width = Pt(width)
    for owner in (master, *deck.slide_layouts):
        for element in owner.element.xpath(".//p:sp//a:off | .//p:sp//a:xfrm/a:ext"):
            name = "x" if "x" in element.attrib else "cx"
            element.set(name, str(int(element.get(name)) * width // 720))
    title = master.element.xpath("p:txStyles/p:titleStyle/a:lvl1pPr")[0]
    title.set("algn", "l")
    title.xpath("*[@sz]")[0].attrib.update({"sz": "2800", "cap": "all" if wide else "none"})
    if dark:
        master.element.xpath("p:clrMap")[0].attrib.update({"bg1": "dk2", "tx1": "lt1", "bg2": "dk1", "tx2": "lt2"})

    sample = deck.slides.add_slide(deck.slide_layouts[1])
    sample.shapes.title.text = sample.notes_slide.notes_text_frame.text = SAMPLE
    for number, (box, text) in enumerate([((0, 0, 18, 540), ""), ((width + LOGO[0], *LOGO[1:]), "ACME")], 90):
        shape = sample.shapes.add_shape(1, *map(Pt, box))
        shape.text_frame.text = text
        master.shapes.element.append(art := deepcopy(shape.element))
        art.xpath(".//p:cNvPr")[0].set("id", str(number))
    master.shapes.element.extend(master.shapes.element.xpath("p:extLst"))
    for number, layout in enumerate(list(deck.slide_layouts)):
        layout.name = f"Maquette {number}"
        layout.element.attrib.pop("type", None)
        master.element.sldLayoutIdLst.insert(0, master.element.sldLayoutIdLst[number])
        for shape in layout.placeholders:
            if shape.element.xpath(".//p:ph[@type='ftr']"):
                shape.text_frame.text = "© Acme Research"
    deck.element.append(parse_xml(_SECTIONS.format(nsdecls("p"))))
    deck.core_properties.title = SAMPLE

    deck.save(made := io.BytesIO())
    with ZipFile(made) as source, ZipFile(path, "w") as target:
        for name in source.namelist():
            content = source.read(name)
            if name == "ppt/theme/theme1.xml":
                content = content.replace(b'<a:latin typeface="Calibri"', b'<a:latin typeface="Verdana"')
                content = content.replace(b"1F497D", b"14213D")
                for number, colour in enumerate(ACCENTS, 1):
                    content = re.sub(rb'(?<=<a:accent%d><a:srgbClr val=")\w+' % number, colour.encode(), content)
            if name == "[Content_Types].xml" and path.suffix == ".potx":
                content = content.replace(b"presentation.main", b"template.main")
            target.writestr(name, content)
    return path
