"""The text around a map's frame: its title, the names of its axes' ends, its legend and its notes."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, StrEnum, auto

from chimap.lexicon.shortening import clip, one_line
from chimap.plot.description import LayerKind
from chimap.plot.fonts import fill, text_size
from chimap.plot.marks import drawn_look
from chimap.plot.plane import Plane
from chimap.plot.style import AXIS_TEXT, INK, SMALL_TEXT, Look
from chimap.plot.wording import short_names
from chimap.translation import tr

END_STRIP = 38.0
_LEGEND_ROW, _LEGEND_KEY, _MOST_LEGEND_ROWS, _GAP = 19, 22, 10, 4


class Align(StrEnum):
    """Which part of a caption lies at its `x`."""

    LEFT = "left"
    CENTER = "center"
    RIGHT = "right"


class Part(Enum):
    """What a caption belongs to. A page keeps those of the frame, and says the rest in its own way."""

    FRAME = auto()
    SHEET = auto()
    TALLY = auto()


@dataclass(frozen=True)
class Caption:
    """A text `x` pixels right of the frame's left edge, whose middle is `y` below its foot. Angles run leftwards."""

    text: str
    size: float = SMALL_TEXT
    colour: str = INK
    bold: bool = False
    align: Align = Align.LEFT
    part: Part = Part.SHEET
    x: float = 0
    y: float = 0
    angle: int = 0


@dataclass(frozen=True)
class Entry:
    """An entry of the legend, with the place of its marker."""

    text: str
    look: Look
    x: float
    y: float


@dataclass
class Stack:
    """Captions and a legend, one under the other. `height` is how far down they reach."""

    width: float
    height: float = 0
    captions: list[Caption] = field(default_factory=list)
    legend: list[Entry] = field(default_factory=list)

    def add(self, caption: Caption) -> None:
        """Wrap a caption, unless it is empty, and put it beneath the others."""
        if text := fill(one_line(caption.text), caption.size, self.width, caption.bold):
            height, x = text_size(text, caption.size)[1], self.width * list(Align).index(caption.align) / 2
            self.captions.append(replace(caption, text=text, x=x, y=self.height + height / 2))
            self.height += height + _GAP

    def add_legend(self, looks: dict[str, Look]) -> None:
        """Let the entries run on in rows."""
        short, x, row = short_names(looks, int(min(80, self.width / 6.2))), 0.0, 0
        for place, (name, look) in enumerate(looks.items()):
            text = short[name]
            room = _LEGEND_KEY + text_size(text, SMALL_TEXT)[0]
            if x and x + room > self.width:
                x, row = 0.0, row + 1
            if row == _MOST_LEGEND_ROWS:
                text, look = tr("and {count:,} more", count=len(looks) - place), Look("#ffffff")
            self.legend.append(Entry(text, look, x + 7, y := self.height + _LEGEND_ROW * (row + 0.5)))
            self.captions.append(Caption(text, x=x + _LEGEND_KEY - 5, y=y))
            x += room + 10
            if row == _MOST_LEGEND_ROWS:
                break
        self.height += _LEGEND_ROW * (row + 1) + _GAP if looks else 0


def legend_looks(plane: Plane) -> dict[str, Look]:
    """The look of each group that is drawn. A lone group needs no legend."""
    kinds: dict[str, LayerKind] = {}
    for shown in plane.layers:
        for name in [*dict.fromkeys(shown.groups), *shown.layer.partials]:
            kinds.setdefault(name, shown.layer.kind)
    return {
        name: drawn_look(look, kinds[name]) for name, look in plane.looks.items() if name in kinds and len(kinds) > 1
    }


def end_caption(names: Sequence[str], arrow: str, room: float, align: Align = Align.CENTER) -> Caption:
    """The names of an axis's end that fit, with the arrow that points there. Only a lone name takes two lines."""
    choices = [(" · ".join(names[:count]), 1 + (count == 1)) for count in range(len(names), 0, -1)]
    choices += [(clip(names[0], int(room / width)), 2) for width in (3.6, 5, 14) if names]
    for text, most in choices:
        pointed = one_line(f"{text} {arrow}" if align is Align.RIGHT else f"{arrow} {text}")
        if (filled := fill(pointed, AXIS_TEXT, room, bold=True)).count("\n") < most:
            return Caption(filled, AXIS_TEXT, bold=True, align=align, part=Part.FRAME)
    return Caption("")
