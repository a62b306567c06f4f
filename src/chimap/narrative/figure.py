"""A map as a Document holds it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from chimap.plot import Map

if TYPE_CHECKING:
    from chimap.plot.scene import Scene

WIDE, NARROW = 780, 336


@dataclass(frozen=True, eq=False)
class Figure:
    """A map. The functions of maps.py make one; a Document adds the last four attributes.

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
    """

    name: str
    caption: str
    views: list[Map]
    width: int = WIDE
    is_asked_for: bool = False
    title: str = ""
    base: str = ""
    notice: str = ""
    quotes: Callable[[str, str], Sequence[str]] = field(default=lambda sample, word: ())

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

    def save(self, path: Path) -> None:
        """Write the picture as SVG, PDF or PNG, by the suffix."""
        from chimap.plot.static import save_scene

        save_scene(self._scene, path)

    @cached_property
    def svg(self) -> bytes:
        """The picture, drawn once for both the page and the folder of maps."""
        with TemporaryDirectory() as folder:
            self.save(path := Path(folder) / "map.svg")
            return path.read_bytes()

    @cached_property
    def _scene(self) -> "Scene":
        return self._lay_out(self.views[0], self.width)

    def _lay_out(self, view: Map, width: int) -> "Scene":
        from chimap.plot.scene import lay_out

        return lay_out(self._standing_alone(view), width, None)

    def _standing_alone(self, view: Map) -> Map:
        cautions = [*filter(None, [self.notice]), *view.cautions]
        return replace(view, title=self.title, subtitle=self.base and f"Base: {self.base}", cautions=cautions)
