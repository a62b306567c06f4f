"""A page, and the text in its layout's placeholders. It keeps the template's look, and shrinks only to fit."""

from copy import deepcopy
from functools import partial
from typing import Any

from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.presentation import Presentation
from pptx.slide import Slide as Page
from pptx.util import Pt

from chimap.export.slides.layout import Layout, share
from chimap.export.slides.text import Box, writable

_SMALLEST_TITLE, _USUAL_TITLE = 14, 28
SMALL_PRINT = 9
_LENGTHS = (
    ".//a:off/@* | .//*[local-name()='xfrm']/a:ext/@* | .//a:gridCol/@w | .//a:tr/@h | .//a:ln/@w | .//a:spcPts/@val"
    " | .//a:rPr/@sz | .//a:defRPr/@sz | .//a:tcPr/@*[starts-with(name(), 'mar')] | .//c:marker/c:size[@val > 3]/@val"
)


def new_page(presentation: Presentation, layout: Layout) -> Page:
    """An empty slide."""
    page = presentation.slides.add_slide(layout.layout)
    for shape in list(page.placeholders):
        shape.element.getparent().remove(shape.element)
    return page


def fit(layout: Layout, model: Any, text: str, largest: int | None = None) -> tuple[int, float]:
    """The size at which a text fits one of a layout's placeholders, and by how much it is too tall even so."""
    setting, font = partial(layout.inherited, model), layout.font(model)
    box = layout.box(model).less(*layout.insets(model))
    text = text.upper() if setting("a:lvl1pPr/a:defRPr/@cap", "none") != "none" else text
    bold = setting("a:lvl1pPr/a:defRPr/@b") in ("1", "true")
    spacing = font.leading * max(share(setting("a:lvl1pPr/a:lnSpc/a:spcPct/@val", "0")), 1)
    size = largest or _stated_size(layout, model) or _USUAL_TITLE
    while (excess := font.lines(text, size, box.width, bold) * size * spacing - box.height) > 0:
        if size <= _SMALLEST_TITLE:
            return size, excess
        size -= 1
    return size, 0


def _stated_size(layout: Layout, model: Any) -> int:
    return round(int(layout.inherited(model, "a:lvl1pPr/a:defRPr/@sz", "0")) / 100 / layout.unit)


def fill(page: Page, layout: Layout, model: Any, text: str, largest: int | None = None) -> Box:
    """Add one of the layout's placeholders, with a text. It grows downwards if it must."""
    size, excess = fit(layout, model, text, largest)
    shape, box = _cloned(page, layout, model), layout.box(model).less(bottom=-excess)
    shape.text_frame.text, shape.text_frame.word_wrap = writable(text), True
    for paragraph in shape.text_frame.paragraphs if size != _stated_size(layout, model) else ():
        for run in paragraph.runs:
            run.font.size = Pt(size)
    if excess:
        shape.left, shape.top, shape.width, shape.height = box.emus
    return box


def repeat(page: Page, layout: Layout, model: Any) -> None:
    """Add a footer or a slide number as the layout has it."""
    shape = _cloned(page, layout, model)
    shape.element.txBody[2:] = deepcopy(model.element.xpath("p:txBody/a:p"))
    for link in shape.element.xpath(".//*[@r:id]"):
        link.getparent().remove(link)
    for look in shape.element.xpath(".//a:rPr[@sz]"):
        look.set("sz", str(round(int(look.get("sz")) / layout.unit)))


def _cloned(page: Page, layout: Layout, model: Any) -> Any:
    page.shapes.clone_placeholder(model)
    shape: Any = page.shapes[-1]
    shape.text_frame.clear()
    # LibreOffice gives several placeholders of a layout one number, by which they would take each other's place.
    if [each.placeholder_format.idx for each in layout.placeholders].count(model.placeholder_format.idx) > 1:
        shape.left, shape.top, shape.width, shape.height = layout.box(model).emus
    return shape


def rescale(page: Page, unit: float) -> None:
    """Bring a finished page, and its charts, from the usual size to the template's."""
    charts: list[Any] = [
        link.target_part for link in page.part.rels.values() if link.reltype == RELATIONSHIP_TYPE.CHART
    ]
    for element in [page.element, *(part.chart.element for part in charts)] if unit != 1 else ():
        for length in element.xpath(_LENGTHS):
            length.getparent().set(length.attrname, str(max(round(int(length) * unit), min(int(length), 2))))
