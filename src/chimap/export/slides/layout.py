"""What a template's layout offers: its placeholders, its room, its fonts and its colours."""

import io
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from lxml import etree
from PIL import Image
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import qn
from pptx.shapes.base import BaseShape
from pptx.slide import SlideLayout
from pptx.util import Pt

from chimap.export.slides.palette import Paint, Palette
from chimap.export.slides.text import Box, Font
from chimap.plot.fonts import SANS

TITLES = (PP_PLACEHOLDER.TITLE, PP_PLACEHOLDER.CENTER_TITLE)
_CONTENT = (PP_PLACEHOLDER.OBJECT, PP_PLACEHOLDER.BODY, PP_PLACEHOLDER.CHART, PP_PLACEHOLDER.TABLE)
_FURNITURE = (PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.SLIDE_NUMBER)
# Office's fonts are narrower than Arial, but not what stands in for them elsewhere. Others may be as wide as Verdana.
_OFFICE_FONTS = ("Aptos", "Aptos Display", "Calibri", "Calibri Light")
_FONTS = dict.fromkeys(SANS, Font(1.0, 1.2)) | dict.fromkeys(_OFFICE_FONTS, Font(1.08, 1.3))
_ANY_FONT = Font(1.18, 1.3)
_INSETS = {"lIns": "91440", "tIns": "45720", "rIns": "91440", "bIns": "45720"}
_GAP, _HALF = 6, 127


@dataclass(frozen=True, eq=False)
class Layout:
    """A layout with a title, on slides that fill `sheet`. `colours` are the study's.

    Lengths are in the points of a slide of the usual size, 540 high: one is `unit` true points.
    """

    layout: SlideLayout
    sheet: Box
    unit: float
    colours: Mapping[str, str]
    _boxes: dict[object, Box] = field(default_factory=dict)

    @cached_property
    def placeholders(self) -> list[Any]:
        return [shape for shape in self.layout.shapes if shape.is_placeholder]

    def find(self, *kinds: PP_PLACEHOLDER) -> list[Any]:
        """Its placeholders of some kinds, the largest first."""
        found = [s for s in self.placeholders if s.placeholder_format.type in kinds and _area(self.box(s))]
        return sorted(found, key=lambda shape: -_area(self.box(shape)))

    def box(self, shape: Any) -> Box:
        if shape.element not in self._boxes:
            lengths = shape.left, shape.top, shape.width, shape.height
            self._boxes[shape.element] = Box(*((length or 0) / Pt(self.unit) for length in lengths))
        return self._boxes[shape.element]

    def insets(self, shape: Any) -> list[float]:
        """The margins of a placeholder's text: left, top, right and bottom."""
        return [
            int(self.inherited(shape, f"a:bodyPr/@{side}", usual)) / Pt(self.unit) for side, usual in _INSETS.items()
        ]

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
        sheet, title = self.sheet, self.box(self.find(*TITLES)[0])
        stated = [*self.find(*_CONTENT), *self.layout.slide_master.placeholders]
        boxes = [self.box(shape) for shape in stated if shape.placeholder_format.type in _CONTENT and shape.width]
        usual = sheet.less(sheet.width / 20, sheet.height / 20, sheet.width / 20, sheet.height / 12)
        room = next((box for box in boxes if _area(box) > _area(sheet) / 3), usual)
        # Text boxes have no margins, so that they line up with charts.
        inset = self.insets(self.find(*TITLES)[0])[0]
        room = room.less(left=inset, right=inset)
        for box in [title, *map(self.box, self.find(*_FURNITURE)), *map(self.box, self._artwork())]:
            if box is title or _area(_shared(room, box)) < _area(room) / 2:
                room = _clear_of(room, box)
        return room

    @property
    def is_cover(self) -> bool:
        return self.layout.element.get("type") == "title" or bool(self.find(PP_PLACEHOLDER.CENTER_TITLE))

    @property
    def is_divider(self) -> bool:
        return self.box(self.find(*TITLES)[0]).top > self.sheet.height / 4

    @property
    def unfitness(self) -> tuple[bool, bool, bool, int, bool]:
        """Least for the plainest layout: a title above one place for content, or else alone."""
        others = [s for s in self.placeholders if s.placeholder_format.type not in (*TITLES, *_FURNITURE)]
        large = [s for s in self.find(*_CONTENT) if _area(self.box(s)) > _area(self.sheet) / 3]
        is_above = self.box(self.find(*TITLES)[0]).bottom <= self.room.top
        return (
            self.is_cover or self.is_divider or not is_above,
            len(large) != 1 and bool(others),
            _area(self.room) < _area(self.sheet) / 2,
            abs(len(others) - 1),
            all(shape.placeholder_format.type is PP_PLACEHOLDER.BODY for shape in large),
        )

    @cached_property
    def palette(self) -> Palette:
        master = self.layout.slide_master.element
        scheme = {
            etree.QName(slot).localname: _rgb(slot[0]) for slot in self._theme.find(f".//{qn('a:clrScheme')}")[:12]
        }
        mapping = [*self.layout.element.xpath("p:clrMapOvr/a:overrideClrMapping"), *master.xpath("p:clrMap")][0]
        theme = scheme | {name: scheme[slot] for name, slot in mapping.items()}
        panels = [s for s in self._artwork() if _area(_shared(self.box(s), self.room)) > _area(self.room) / 2]
        grounds: list[Any] = [
            (panel.part, panel.element, "(p:spPr/a:solidFill | p:blipFill)/*") for panel in panels[::-1]
        ]
        grounds += [(owner.part, owner.element, "p:cSld/p:bg//*") for owner in (self.layout, self.layout.slide_master)]
        papers = (_paint(fill, part, theme) for part, element, path in grounds for fill in element.xpath(path))
        return Palette(theme, next(filter(None, papers), Paint(theme["bg1"], "bg1")), self.colours)

    @cached_property
    def _theme(self) -> Any:
        return parse_xml(self.layout.slide_master.part.part_related_by(RELATIONSHIP_TYPE.THEME).blob)

    def _artwork(self) -> Iterator[BaseShape]:
        shows_master = self.layout.element.get("showMasterSp") not in ("0", "false")
        shapes = [*(self.layout.slide_master.shapes if shows_master else ()), *self.layout.shapes]
        return (shape for shape in shapes if not shape.is_placeholder and shape.width is not None)


def _paint(element: Any, part: Any, theme: Mapping[str, str]) -> Paint | None:
    """The colour that an element states, if it states one; of a picture, the average of its middle."""
    if element.tag == qn("a:blip") and (link := element.get(qn("r:embed"))):
        with suppress(OSError), Image.open(io.BytesIO(part.related_part(link).blob)) as picture:
            red, green, blue, opacity = np.asarray(picture.convert("RGBA").resize((3, 3)))[1, 1]
            return Paint(f"#{red:02x}{green:02x}{blue:02x}") if opacity > _HALF else None
    if element.tag not in map(qn, ("a:schemeClr", "a:srgbClr", "a:sysClr")):
        return None
    name = element.get("val") if element.tag == qn("a:schemeClr") else ""
    shifts = {etree.QName(shift).localname: share(shift.get("val", "0")) for shift in element}
    paint = Paint(theme.get(name) or _rgb(element), name, shifts.get("lumOff", shifts.get("lumMod", 1) - 1))
    return paint if shifts.get("alpha", 1) > 0.5 else None


def share(percentage: str) -> float:
    """The schema allows both "90%" and "90000"."""
    return float(percentage[:-1]) / 100 if percentage.endswith("%") else int(percentage) / 100_000


def _rgb(colour: Any) -> str:
    """Of a colour stated outright, or as the system's. Any other kind is taken for mid grey."""
    digits = colour.get("lastClr") or colour.get("val", "")
    return f"#{digits.lower()}" if re.fullmatch("[0-9A-Fa-f]{6}", digits) else "#808080"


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
