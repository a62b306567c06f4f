"""A template's colours. Slides refer to them by name, so that they follow a change of theme."""

import colorsys
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from pptx.dml.color import ColorFormat, RGBColor
from pptx.enum.dml import MSO_THEME_COLOR

from chimap.plot.style import COLOURS, GREY, INK, MUTED, luminance

ACCENTS = tuple(f"accent{number}" for number in range(1, 7))
_TEXT_CONTRAST, _MARK_CONTRAST = 4.5, 2.0
# As a distance in red, green and blue, each from 0 to 255.
_DISTINCT = 55


@dataclass(frozen=True)
class Paint:
    """A colour, its `name` in the theme if it has one, and how far it is moved to white (up to 1) or black (to -1)."""

    colour: str
    name: str = ""
    brightness: float = 0

    @property
    def seen(self) -> str:
        hue, light, saturation = colorsys.rgb_to_hls(*(value / 255 for value in bytes.fromhex(self.colour[1:])))
        light = light * (1 - abs(self.brightness)) + max(self.brightness, 0)
        return "#" + bytes(round(255 * value) for value in colorsys.hls_to_rgb(hue, light, saturation)).hex()

    def apply(self, colour: ColorFormat) -> None:
        if self.name:
            colour.theme_color = MSO_THEME_COLOR.from_xml(self.name)
        else:
            colour.rgb = RGBColor.from_string(self.colour[1:])
        colour.brightness = self.brightness


@dataclass(frozen=True)
class Palette:
    """The theme's colours by the names that slides give them, the background, and the study's colour for each group."""

    theme: Mapping[str, str]
    paper: Paint
    groups: Mapping[str, str]

    @cached_property
    def ink(self) -> Paint:
        return self.legible(max((Paint(self.theme[name], name) for name in ("tx1", "bg1")), key=self._contrast))

    @cached_property
    def muted(self) -> Paint:
        return self.legible(self.faded(self.ink, 0.3))

    @property
    def stripe(self) -> Paint:
        """A shade off the background."""
        return replace(self.paper, brightness=self.paper.brightness + (0.08 if self._is_dark else -0.05))

    def faded(self, paint: Paint, share: float) -> Paint:
        """Moved towards the background."""
        return replace(paint, brightness=-share if self._is_dark else share)

    def legible(self, paint: Paint, least: float = _TEXT_CONTRAST) -> Paint:
        """Moved away from the background, as far as it takes."""
        step = 0.05 if self._is_dark else -0.05
        while self._contrast(paint) < least and abs(paint.brightness + step) < 1:
            paint = replace(paint, brightness=round(paint.brightness + step, 2))
        return paint

    def nth(self, place: int, group: str = "") -> Paint:
        """The colour of a series."""
        return self.of(self.groups.get(group, COLOURS[place % len(COLOURS)]))

    def of(self, colour: str) -> Paint:
        """What stands for one of a map's colours."""
        if colour in self.groups.values():
            return Paint(colour)
        if colour in COLOURS:
            return self._series[COLOURS.index(colour) % len(self._series)]
        greys = {INK: self.ink, MUTED: self.muted, GREY: self.faded(self.ink, 0.55)}
        return greys.get(colour) or self.legible(Paint(colour), _MARK_CONTRAST)

    @property
    def quiet(self) -> Paint:
        """For what is there only to compare."""
        return self.legible(self.faded(self.ink, 0.65), _MARK_CONTRAST)

    @cached_property
    def _series(self) -> list[Paint]:
        """The theme's accents that can be told from each other and from grey; then its other dark one, and chimap's."""
        offered = [*(Paint(self.theme[name], name) for name in (*ACCENTS, "tx2")), *map(Paint, COLOURS)]
        kept = [self.quiet]
        for paint in (self.legible(paint, _MARK_CONTRAST) for paint in offered):
            apart = (math.dist(*(bytes.fromhex(each.seen[1:]) for each in (paint, other))) for other in kept)
            kept += [paint] * (min(apart) >= _DISTINCT)
        return kept[1:]

    @cached_property
    def _is_dark(self) -> bool:
        return self._contrast(Paint("#ffffff")) > self._contrast(Paint("#000000"))

    def _contrast(self, paint: Paint) -> float:
        low, high = sorted(luminance(each.seen) + 0.05 for each in (paint, self.paper))
        return high / low
