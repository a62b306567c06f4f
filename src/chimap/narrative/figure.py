"""A map as a Document holds it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from chimap.analysis.study.model import MM_PER_INCH, Figures
from chimap.analysis.wording import quote
from chimap.errors import ChimapError
from chimap.plot import Layer, LayerKind, Map
from chimap.plot.layers import legend_name
from chimap.plot.style import PIXELS_PER_INCH
from chimap.plot.wording import label_pairs
from chimap.translation import current_language, speaking, tr
from chimap.variables import Key

if TYPE_CHECKING:
    from chimap.plot.scene import Scene

WIDE, NARROW = 780, 336


class Drawing(NamedTuple):
    """A map's files by format, the page's picture of it, and the data of its viewer."""

    files: dict[str, bytes]
    svg: bytes
    viewer: dict[str, Any]


def no_quotes(sample: str, word: str) -> Sequence[str]:
    return ()


def load_drawing_tools() -> None:
    """Import all that drawing a figure takes. Matplotlib loads much of that only at its first figure."""
    import chimap.plot.static
    import chimap.plot.web  # noqa: F401
    from chimap.plot.canvas import figure_files, font

    figure_files(["svg", "png"], (20, 20), lambda ax: (ax.axis("off"), ax.text(0, 0, "a", **font("a", 12))))


@dataclass(frozen=True, eq=False)
class Figure:
    """A map. The functions of maps.py make one; a Document adds the last five attributes.

    Attributes
    ----------
    name : str
        Ends the names of its files; empty for the main map.
    caption : str
    views : list of Map
        On each pair of axes that is offered. The first is shown first.
    is_asked_for : bool
        Whether the user asked for this further map, which the page then does not fold away.
    title, base, notice : str
        What a picture needs when it travels without the page: what it is about, who was analysed, and any warning
        that holds on every plane, such as that the data are synthetic.
    quotes : callable
        From a sample's name and a word to a few answers that use it, already screened for privacy.
    settings : Figures
        How its files are drawn.
    language : str
        That in which it was made, and in which it is laid out whenever that is.
    """

    name: str
    caption: str
    views: list[Map]
    width: int = WIDE
    is_asked_for: bool = False
    title: str = ""
    base: str = ""
    notice: str = ""
    quotes: Callable[[str, str], Sequence[str]] = no_quotes
    settings: Figures = field(default_factory=Figures)
    language: str = field(default_factory=current_language)

    def styled(self, settings: Figures) -> Self:
        """With the study's colours, and its settings for print."""
        views = [
            replace(
                view, layers=[_regrouped(layer, settings.colours) for layer in view.layers], colours=settings.colours
            )
            for view in self.views
        ]
        return replace(self, views=views, settings=settings)

    def stressing(self, keys: Collection[Key]) -> Self:
        """With the points of some answers labelled first."""
        return replace(self, views=[replace(view, stressed=set(points_of(keys))) for view in self.views])

    @property
    def groups(self) -> set[str]:
        """The entries that its legend can have."""
        return {name for layer in self.views[0].layers for name in (*_groups(layer), *layer.partials)}

    @property
    def planes(self) -> list[tuple[int, ...]]:
        """The axes of each view: the horizontal one, then the vertical one unless the map is a line."""
        return [view.shown_axes for view in self.views]

    @property
    def picture(self) -> Map:
        """The first view, with all that is needed to read it alone."""
        return self._standing_alone(self.views[0])

    def scenes(self) -> "list[list[Scene]]":
        """Each view, laid out for a phone and at its full width."""
        first = [self._lay_out(self.views[0], NARROW), self._scene]
        return [first, *([self._lay_out(view, width) for width in (NARROW, self.width)] for view in self.views[1:])]

    def wide_scenes(self) -> "list[list[Scene]]":
        """The same at its full width only, in half the time."""
        return [[self._lay_out(view, self.width)] for view in self.views]

    def frame(self, width: float, height: float) -> "Scene":
        """The first view in a given room, without its title, legend and notes."""
        from chimap.plot.scene import lay_out

        with speaking(self.language):
            return lay_out(replace(self.views[0], cautions=()), width, height, frame_only=True)

    def viewer(self) -> dict[str, Any]:
        """What the map viewer shows, but for the quotes."""
        from chimap.plot.web import viewer_data

        with speaking(self.language):
            return viewer_data(self.title, self.scenes())

    def drawn(self, formats: Sequence[str], is_on_page: bool = True) -> Drawing:
        """For the page, and as files of some formats, as the study asks."""
        from chimap.plot.static import scene_files

        with speaking(self.language):
            if self._is_as_on_page:
                made = page = scene_files(self._scene, ["svg", *formats], self.settings.dpi)
            else:
                made = scene_files(self._printed, formats, self.settings.dpi) if formats else {}
                page = scene_files(self._scene, ["svg"]) if is_on_page else made
        return Drawing({name: made[name] for name in formats}, page["svg"], self.viewer() if is_on_page else {})

    @cached_property
    def _scene(self) -> "Scene":
        return self._lay_out(self.views[0], self.width)

    @property
    def _is_as_on_page(self) -> bool:
        return not {"width", "height", "greyscale", "titles"} & set(self.settings.stated)

    @property
    def _printed(self) -> "Scene":
        """Laid out at its true size, so that text keeps its own: 8 points or more."""
        from chimap.plot.scene import lay_out

        asked = self.settings
        picture = replace(self.picture, greyscale=asked.greyscale)
        width, height = (side and side / MM_PER_INCH * PIXELS_PER_INCH for side in (asked.width, asked.height))
        with speaking(self.language):
            scene = lay_out(
                picture if asked.titles else replace(picture, title="", subtitle=""), width or self.width, height
            )
        if scene.overflows:
            raise ChimapError(
                f"figures.height is too small for the map {quote(self.title)} with its legend and notes. "
                "Raise it, or leave it out."
            )
        return scene

    def _lay_out(self, view: Map, width: int) -> "Scene":
        from chimap.plot.scene import lay_out

        with speaking(self.language):
            return lay_out(self._standing_alone(view), width, None)

    def _standing_alone(self, view: Map) -> Map:
        cautions = [*filter(None, [self.notice]), *view.cautions]
        with speaking(self.language):
            return replace(
                view, title=self.title, subtitle=self.base and tr("Base: {base}", base=self.base), cautions=cautions
            )


def _groups(layer: Layer) -> Sequence[str]:
    return [legend_name(layer.name)] * len(layer.cloud) if layer.groups is None else layer.groups


def _regrouped(layer: Layer, colours: Mapping[str, str]) -> Layer:
    """A point that is given a colour, such as a brand, gets an entry of its own in the legend."""
    if not colours or layer.kind is LayerKind.CROWD:
        return layer
    # A pole's answer is a sign, and a score has none: they go by their item.
    names = ([name for name in reversed(pair) if name in colours] for pair in label_pairs(layer.cloud.labels))
    return replace(layer, groups=[next(iter(own), group) for own, group in zip(names, _groups(layer), strict=True)])


def points_of(keys: Collection[Key]) -> list[Key]:
    """The keys under which some answers may be on a map. A cell of a grid is two points: its object and attribute."""
    sides = (Key("", option=part) for key in keys if key.item and key.option for part in key[1:])
    return list(dict.fromkeys([*keys, *sides]))
