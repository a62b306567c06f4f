"""A PowerPoint file as a template: emptied of its slides, with its layouts known by what they hold, not by name."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile
from zlib import error as ZlibError

from lxml import etree
from pptx.exc import PythonPptxError
from pptx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from pptx.package import Package
from pptx.presentation import Presentation
from pptx.util import Pt

from chimap.errors import ChimapError
from chimap.export.slides.house import house_template
from chimap.export.slides.layout import TITLES, Layout
from chimap.export.slides.text import Box
from chimap.survey.files import reading

# They show, list or point to the template's own slides, or name its authors and their printers.
# Programs differ on how the first three begin.
_ABOUT_THE_FILE = ("/thumbnail", "/extended-properties", "/core-properties")
_LEFT_BEHIND = {
    RELATIONSHIP_TYPE.SLIDE,
    RELATIONSHIP_TYPE.VIEW_PROPS,
    RELATIONSHIP_TYPE.COMMENT_AUTHORS,
    RELATIONSHIP_TYPE.PRINTER_SETTINGS,
}
# python-pptx checks a part only when it is used, so a damaged file fails wherever it is first read.
_DAMAGE = (
    PythonPptxError,
    BadZipFile,
    ZlibError,
    etree.LxmlError,
    LookupError,
    AttributeError,
    ValueError,
    ZeroDivisionError,
)
_LEAST_ROOM = (360, 200)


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
        except _DAMAGE:
            pass
        raise ChimapError(
            "It is not a PowerPoint template, or is damaged. Save it as .pptx or .potx, with no password or macros."
        )


def _template(presentation: Presentation, colours: Mapping[str, str]) -> Template:
    size = (presentation.slide_width or 0, presentation.slide_height or 0)
    unit = min(size[0] / Pt(720), size[1] / Pt(540))
    sheet = Box(0, 0, *(side / Pt(unit) for side in size))
    masters = presentation.slide_masters
    every = [Layout(layout, sheet, unit, colours) for master in masters for layout in master.slide_layouts]
    titled = [layout for layout in every if layout.find(*TITLES)]
    pages = [page for page in titled if page.room.width >= _LEAST_ROOM[0] and page.room.height >= _LEAST_ROOM[1]]
    if not pages:
        raise ChimapError("None of its layouts has a title and room for a chart. Add one under View > Slide Master.")
    page = min(pages, key=lambda layout: layout.unfitness)
    covers = [layout for layout in titled if layout.is_cover] or [layout for layout in titled if layout.is_divider]
    template = Template(presentation, next(iter(covers), page), page)
    # A theme that cannot be read must stop the run now.
    template.cover.palette, page.palette, page.font(), page.font(page.find(*TITLES)[0])
    _empty(presentation)
    return template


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
    for link in [link for link in package.iter_rels() if link.reltype.endswith(_ABOUT_THE_FILE)]:
        package.drop_rel(link.rId)
