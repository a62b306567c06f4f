"""A PowerPoint file as a template: emptied of its slides, with its layouts known by what they hold, not by name."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from zipfile import BadZipFile
from zlib import error as ZlibError

from lxml import etree
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.exc import PackageNotFoundError
from pptx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import qn
from pptx.package import Package
from pptx.presentation import Presentation
from pptx.shapes.base import BaseShape
from pptx.slide import SlideLayout

from chimap.errors import ChimapError
from chimap.export.slides.house import house_template
from chimap.export.slides.palette import Paint, Palette
from chimap.export.slides.text import Box, Font
from chimap.plot.fonts import SANS
from chimap.survey.files import reading

TITLES = (PP_PLACEHOLDER.TITLE, PP_PLACEHOLDER.CENTER_TITLE)
_CONTENT = (PP_PLACEHOLDER.OBJECT, PP_PLACEHOLDER.BODY, PP_PLACEHOLDER.CHART, PP_PLACEHOLDER.TABLE)
_FURNITURE = (PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.SLIDE_NUMBER)
# They show, list or point to the template's own slides, or name its authors and their printers.
_ABOUT_THE_FILE = {
    RELATIONSHIP_TYPE.THUMBNAIL,
    RELATIONSHIP_TYPE.EXTENDED_PROPERTIES,
    RELATIONSHIP_TYPE.CORE_PROPERTIES,
}
_LEFT_BEHIND = {
    RELATIONSHIP_TYPE.SLIDE,
    RELATIONSHIP_TYPE.VIEW_PROPS,
    RELATIONSHIP_TYPE.COMMENT_AUTHORS,
    RELATIONSHIP_TYPE.PRINTER_SETTINGS,
}
# Office's fonts are narrower than Arial, but not what stands in for them elsewhere. Others may be as wide as Verdana.
_OFFICE_FONTS = ("Aptos", "Aptos Display", "Calibri", "Calibri Light")
_FONTS = dict.fromkeys(SANS, Font(1.0, 1.2)) | dict.fromkeys(_OFFICE_FONTS, Font(1.08, 1.3))
_ANY_FONT = Font(1.18, 1.3)
_GAP, _LEAST_ROOM = 6, (400, 220)


@dataclass(frozen=True, eq=False)
class Layout:
    """A layout with a title, on slides that fill `sheet`. `colours` are the study's."""

    layout: SlideLayout
    sheet: Box
    colours: Mapping[str, str]

    @cached_property
    def placeholders(self) -> list[Any]:
        return [shape for shape in self.layout.shapes if shape.is_placeholder]

    def find(self, *kinds: PP_PLACEHOLDER) -> list[Any]:
        """Its placeholders of some kinds, the largest first."""
        found = [s for s in self.placeholders if s.placeholder_format.type in kinds and s.width and s.height]
        return sorted(found, key=lambda shape: -shape.width * shape.height)

    def inherited(self, shape: Any, path: str, default: str = "") -> str:
        """A setting of a placeholder's text, from its layout, its master or the master's styles."""
        kind, master = shape.placeholder_format.type, self.layout.slide_master.element
        base = "title" if kind in TITLES else shape.element.ph.get("type") if kind in _FURNITURE else "body"
        places = [
            (shape.element, "p:txBody"),
            (shape.element, "p:txBody/a:lstStyle"),
            *((master, f".//p:sp[.//p:ph/@type='{base}']/p:txBody{end}") for end in ("", "/a:lstStyle")),
            (master, f"p:txStyles/p:{base}Style"),
        ]
        return next((str(value) for element, start in places for value in element.xpath(f"{start}/{path}")), default)

    def font(self, shape: Any = None) -> Font:
        """That of a placeholder, or of plain text."""
        name = self.inherited(shape, "a:lvl1pPr/a:defRPr/a:latin/@typeface", "+mn") if shape else "+mn"
        if part := {"+mj": "a:majorFont", "+mn": "a:minorFont"}.get(name[:3]):
            name = self._theme.find(f".//{qn(part)}/{qn('a:latin')}").get("typeface")
        return _FONTS.get(name, _ANY_FONT)

    @cached_property
    def room(self) -> Box:
        """Where content goes: the place that the template gives it, clear of the title, the footer and any logo."""
        sheet, title = self.sheet, box_of(self.find(*TITLES)[0])
        stated = [*self.find(*_CONTENT), *self.layout.slide_master.placeholders]
        boxes = [box_of(shape) for shape in stated if shape.placeholder_format.type in _CONTENT and shape.width]
        usual = sheet.less(sheet.width / 20, sheet.height / 20, sheet.width / 20, sheet.height / 12)
        room = next((box for box in boxes if _area(box) > _area(sheet) / 3), usual)
        # Text boxes have no margins, so that they line up with charts.
        inset = int(self.inherited(self.find(*TITLES)[0], "a:bodyPr/@lIns", "91440")) / 12700
        room = room.less(left=inset, right=inset)
        for box in [title, *map(box_of, self.find(*_FURNITURE)), *map(box_of, self._artwork())]:
            if box is title or _area(_shared(room, box)) < _area(room) / 2:
                room = _clear_of(room, box)
        return room

    @cached_property
    def palette(self) -> Palette:
        master = self.layout.slide_master.element
        scheme = {
            etree.QName(slot).localname: _rgb(slot[0]) for slot in self._theme.find(f".//{qn('a:clrScheme')}")[:12]
        }
        mapping = [*self.layout.element.xpath("p:clrMapOvr/a:overrideClrMapping"), *master.xpath("p:clrMap")][0]
        theme = scheme | {name: scheme[slot] for name, slot in mapping.items()}
        panels = [s.element for s in self._artwork() if _area(_shared(box_of(s), self.room)) > _area(self.room) / 2]
        fills = [fill for panel in panels[::-1] for fill in panel.xpath("p:spPr/a:solidFill/*")]
        for owner in (self.layout.element, master):
            fills += owner.xpath("p:cSld/p:bg//*[self::a:schemeClr or self::a:srgbClr or self::a:sysClr]")[:1]
        paper = Paint(theme["bg1"], "bg1")
        for fill in fills[:1]:
            name = fill.get("val") if fill.tag == qn("a:schemeClr") else ""
            shifts = {etree.QName(shift).localname: int(shift.get("val", "0").rstrip("%")) / 1e5 for shift in fill}
            paper = Paint(theme.get(name) or _rgb(fill), name, shifts.get("lumOff", shifts.get("lumMod", 1) - 1))
        return Palette(theme, paper, self.colours)

    @cached_property
    def _theme(self) -> Any:
        return parse_xml(self.layout.slide_master.part.part_related_by(RELATIONSHIP_TYPE.THEME).blob)

    def _artwork(self) -> Iterator[BaseShape]:
        shows_master = self.layout.element.get("showMasterSp") not in ("0", "false")
        shapes = [*(self.layout.slide_master.shapes if shows_master else ()), *self.layout.shapes]
        return (shape for shape in shapes if not shape.is_placeholder and shape.width is not None)


@dataclass(frozen=True, eq=False)
class Template:
    """An empty presentation, the layout of its title slide, and that of the others."""

    presentation: Presentation
    cover: Layout
    page: Layout


def open_template(path: str, colours: Mapping[str, str]) -> Template:
    """An agency's .pptx or .potx or, with no path, chimap's own. `colours` are the study's, by group."""
    if not path:
        return _template(house_template(), colours)
    with reading(Path(path)):
        try:
            part = Package.open(path).main_document_part
            if part.content_type in (CONTENT_TYPE.PML_PRESENTATION_MAIN, CONTENT_TYPE.PML_TEMPLATE_MAIN):
                return _template(part.presentation, colours)
        except ChimapError:
            raise
        except (PackageNotFoundError, BadZipFile, ZlibError, etree.LxmlError, LookupError, AttributeError, ValueError):
            pass
        raise ChimapError(
            "It is not a PowerPoint template, or is damaged. Save it as .pptx or .potx, with no password or macros."
        )


def _template(presentation: Presentation, colours: Mapping[str, str]) -> Template:
    sheet = Box(0, 0, (presentation.slide_width or 0) / 12700, (presentation.slide_height or 0) / 12700)
    every = [Layout(layout, sheet, colours) for master in presentation.slide_masters for layout in master.slide_layouts]
    titled = [layout for layout in every if layout.find(*TITLES)]
    pages = [page for page in titled if page.room.width >= _LEAST_ROOM[0] and page.room.height >= _LEAST_ROOM[1]]
    if not pages:
        raise ChimapError(
            "None of its layouts has a title and room for a chart of 14 by 8 cm. Add one under View > Slide Master."
        )
    page = min(pages, key=_unfitness)
    covers = [layout for layout in titled if _is_cover(layout)] or [layout for layout in titled if _is_divider(layout)]
    template = Template(presentation, next(iter(covers), page), page)
    # A theme that cannot be read must stop the run now.
    template.cover.palette, page.palette, page.font()
    _empty(presentation)
    return template


def _is_cover(layout: Layout) -> bool:
    return layout.layout.element.get("type") == "title" or bool(layout.find(PP_PLACEHOLDER.CENTER_TITLE))


def _is_divider(layout: Layout) -> bool:
    return box_of(layout.find(*TITLES)[0]).top > layout.sheet.height / 4


def _unfitness(layout: Layout) -> tuple[bool, bool, int, bool]:
    """The plainest layout: a title above one place for content, or else alone. Of equals, the first."""
    others = [s for s in layout.placeholders if s.placeholder_format.type not in (*TITLES, *_FURNITURE)]
    large = [s for s in layout.find(*_CONTENT) if _area(box_of(s)) > _area(layout.sheet) / 3]
    is_for_text = all(shape.placeholder_format.type is PP_PLACEHOLDER.BODY for shape in large)
    is_above = box_of(layout.find(*TITLES)[0]).bottom <= layout.room.top
    return (
        _is_cover(layout) or _is_divider(layout) or not is_above,
        len(large) != 1 and bool(others),
        abs(len(others) - 1),
        is_for_text,
    )


def _empty(presentation: Presentation) -> None:
    """Take out the slides, and all that refers to them: PowerPoint refuses a file with a loose reference."""
    lists = "p:sldIdLst/* | p:custShowLst | p:modifyVerifier | p:extLst/p:ext[*[local-name()='sectionLst']]"
    for element in presentation.element.xpath(lists):
        element.getparent().remove(element)
    masters = list(presentation.slide_masters)
    for owner in [presentation, *masters, *(layout for master in masters for layout in master.slide_layouts)]:
        for name in [name for name, link in owner.part.rels.items() if link.reltype in _LEFT_BEHIND]:
            owner.part.rels.pop(name)
            for element in owner.element.xpath(f".//*[@r:id='{name}']"):
                element.getparent().remove(element)
    package = presentation.part.package
    for link in [link for link in package.iter_rels() if link.reltype in _ABOUT_THE_FILE]:
        package.drop_rel(link.rId)


def _rgb(colour: Any) -> str:
    """Of a colour stated outright, or as the system's. Any other kind is taken for mid grey."""
    digits = colour.get("lastClr") or colour.get("val", "")
    return f"#{digits.lower()}" if re.fullmatch("[0-9A-Fa-f]{6}", digits) else "#808080"


def box_of(shape: Any) -> Box:
    return Box(*((value or 0) / 12700 for value in (shape.left, shape.top, shape.width, shape.height)))


def _area(box: Box) -> float:
    return max(box.width, 0) * max(box.height, 0)


def _shared(one: Box, other: Box) -> Box:
    left, top = max(one.left, other.left), max(one.top, other.top)
    return Box(left, top, min(one.right, other.right) - left, min(one.bottom, other.bottom) - top)


def _clear_of(room: Box, box: Box) -> Box:
    """The largest part of the room on one side of a box."""
    if min(_shared(room, box)[2:]) < 0:
        return room
    sides = [
        room.less(left=box.right + _GAP - room.left),
        room.less(top=box.bottom + _GAP - room.top),
        room.less(right=room.right + _GAP - box.left),
        room.less(bottom=room.bottom + _GAP - box.top),
    ]
    return max(sides, key=_area)
