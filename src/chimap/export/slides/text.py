"""Text that fits its box. PowerPoint shrinks text only once it is edited, so it is measured here. Sizes are points."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.shapes.autoshape import Shape
from pptx.slide import Slide
from pptx.text.text import TextFrame
from pptx.util import Length, Pt

from chimap.export.slides.palette import Paint
from chimap.lexicon.shortening import tidy
from chimap.plot.fonts import fill

LEADING = 1.2
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


class Box(NamedTuple):
    """A place on a slide."""

    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def emus(self) -> tuple[Length, Length, Length, Length]:
        return Pt(self.left), Pt(self.top), Pt(self.width), Pt(self.height)

    def less(self, left: float = 0, top: float = 0, right: float = 0, bottom: float = 0) -> Self:
        return type(self)(self.left + left, self.top + top, self.width - left - right, self.height - top - bottom)


@dataclass(frozen=True)
class Paragraph:
    """`scale` and the space `before` are multiples of its box's text size. A `key` is a coloured sign before it."""

    text: str
    paint: Paint
    scale: float = 1
    bold: bool = False
    before: float = 0.5
    key: tuple[str, Paint] | None = None


@dataclass(frozen=True)
class Font:
    """How much wider than Arial it may be, and the height that a line of it may have, in ems."""

    breadth: float
    leading: float

    def lines(self, text: str, size: float, width: float, bold: bool = False) -> int:
        return sum(fill(tidy(line), size * self.breadth, width, bold).count("\n") + 1 for line in text.split("\n"))

    def height(self, paragraphs: Sequence[Paragraph], size: float, width: float) -> float:
        gaps = sum(paragraph.before for paragraph in paragraphs[1:])
        lines = (p.scale * self.lines("M " * bool(p.key) + p.text, size * p.scale, width, p.bold) for p in paragraphs)
        return size * (gaps + LEADING * sum(lines))

    def fitted(self, paragraphs: Sequence[Paragraph], box: Box, largest: int, smallest: int) -> int | None:
        """The largest size at which they fit, if any does."""
        sizes = range(largest, smallest - 1, -1)
        return next((size for size in sizes if self.height(paragraphs, size, box.width) <= box.height), None)


def writable(text: str) -> str:
    """Without the characters that XML cannot hold."""
    return _NOT_XML.sub(" ", text)


def add_text(
    slide: Slide,
    name: str,
    box: Box,
    paragraphs: Sequence[Paragraph],
    size: float,
    anchor: MSO_ANCHOR = MSO_ANCHOR.TOP,
    align: PP_ALIGN = PP_ALIGN.LEFT,
) -> Shape:
    shape = slide.shapes.add_textbox(*box.emus)
    shape.name = name
    write(shape.text_frame, paragraphs, size, align)
    shape.text_frame.vertical_anchor = anchor
    return shape


def write(frame: TextFrame, paragraphs: Sequence[Paragraph], size: float, align: PP_ALIGN = PP_ALIGN.LEFT) -> None:
    """Fill an empty frame, to its edges. Lines are spaced in points, so that no font makes them taller."""
    frame.word_wrap, frame.auto_size = True, MSO_AUTO_SIZE.NONE
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = Pt(0)
    for place, paragraph in enumerate(paragraphs):
        written = frame.add_paragraph() if place else frame.paragraphs[0]
        written.alignment, written.line_spacing = align, Pt(round(LEADING * size * paragraph.scale, 1))
        written.space_before = Pt(size * paragraph.before * bool(place))
        for text, paint in filter(None, [paragraph.key, (paragraph.text, paragraph.paint)]):
            run = written.add_run()
            run.text, run.font.bold = writable(text).replace("\n", " "), paragraph.bold
            run.font.size = Pt(int(2 * size * paragraph.scale) / 2)
            paint.apply(run.font.color)
