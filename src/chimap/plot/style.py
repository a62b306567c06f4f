"""The look that both renderers share. Sizes are in CSS pixels."""

from dataclasses import dataclass
from enum import StrEnum

from chimap.translation import mark

# From Okabe and Ito's and Paul Tol's palettes, which stay distinct under the common kinds of colour blindness.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#aa4499", "#e69f00", "#332288", "#882255", "#56b4e9")
INK, MUTED, GREY, RULE, GRID = "#24292f", "#59636e", "#8c959f", "#c4cad1", "#eff1f4"
CAUTION = "#8a5300"
OTHERS = mark("Other questions")

SMALL_TEXT, AXIS_TEXT, TITLE_TEXT = 11, 12, 15
# A veil behind each label keeps it legible over lines and dots.
VEIL_OPACITY = 0.6
LINE_HEIGHT = 1.3
POINTS_PER_PIXEL = 0.75
PIXELS_PER_INCH = 96
_GAMMA = 2.2


class Shape(StrEnum):
    """Markers, by plotly's names. All but the arrow tell groups apart."""

    CIRCLE = "circle"
    TRIANGLE_UP = "triangle-up"
    SQUARE = "square"
    DIAMOND = "diamond"
    TRIANGLE_DOWN = "triangle-down"
    CROSS = "cross"
    X = "x"
    STAR = "star"
    PENTAGON = "pentagon"
    ARROW = "arrow"


@dataclass(frozen=True)
class Look:
    """How the points of one group are drawn."""

    colour: str
    shape: Shape = Shape.CIRCLE
    hollow: bool = False

    @property
    def text_colour(self) -> str:
        """The colour, darkened until small text in it has a contrast of 4.5 on white."""
        factor = (0.16 / max(luminance(self.colour), 0.16)) ** (1 / _GAMMA)
        return "#" + bytes(round(value * factor) for value in bytes.fromhex(self.colour[1:])).hex()


def luminance(colour: str) -> float:
    """How light "#rrggbb" looks, from 0 to 1."""
    channels = zip((0.2126, 0.7152, 0.0722), bytes.fromhex(colour[1:]), strict=True)
    return sum(share * (value / 255) ** _GAMMA for share, value in channels)


def grey(colour: str) -> str:
    """The grey that is as light."""
    return "#" + f"{round(255 * luminance(colour) ** (1 / _GAMMA)):02x}" * 3


def nth_look(position: int, hollow: bool = False) -> Look:
    """The colour and shape of the group at some position in the legend."""
    # There is one more shape than colours, so that 72 groups pass before a pair comes round again.
    return Look(COLOURS[position % len(COLOURS)], list(Shape)[position % (len(COLOURS) + 1)], hollow)
