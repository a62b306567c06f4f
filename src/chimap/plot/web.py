"""Describe a map to the report's viewer, in plain lists and dicts. The viewer places nothing itself."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from chimap.algebra.arrays import Floats
from chimap.errors import label_text
from chimap.lexicon.shortening import one_line
from chimap.plot import style
from chimap.plot.description import Detail, LayerKind
from chimap.plot.fonts import SANS
from chimap.plot.labelling import Label, revealed_labels
from chimap.plot.marks import Stroke, drawn_look
from chimap.plot.plane import Shown
from chimap.plot.scene import Scene
from chimap.plot.style import AXIS_TEXT, Look
from chimap.plot.surround import Align, Caption, Part, legend_looks
from chimap.translation import ENGLISH, current_language, mark, tr

Json = dict[str, Any]
# From this zoom on, the labels of the overview give way to those that appear as room opens.
ZOOMED_FROM = 1.5
# Coordinates are whole numbers, in this fraction of a pixel of the widest overview.
_GRAIN = 1 / 64


# What viewer.js says, word for word.
VIEWER_MESSAGES = (
    mark(
        "Arrow keys or Enter go from point to point, Shift and an arrow moves a label, plus and minus zoom, and 0 "
        "resets."
    ),
    mark("map"),
    mark("Tap a label for more. Pinch to zoom."),
    mark("Click a label for more, or drag it. Double-click to zoom in."),
    mark("Axes"),
    mark("Find a word"),
    mark("Find a word on the map"),
    mark("Find a label"),
    mark("Find a label on the map"),
    mark("Zoom in"),
    mark("Zoom out"),
    mark("Reset"),
    mark("Reset the map"),
    mark("Save as {format}"),
    mark("1 of {total} points is unlabelled."),
    mark("{count} of {total} points are unlabelled."),
    mark("1 more lies beyond the frame."),
    mark("{count} more lie beyond the frame."),
    mark("1 point is marked."),
    mark("{count} points are marked."),
    mark("Nothing on this map matches."),
    mark("Close"),
    mark("Click to read answers that use it."),
    mark("No answer that uses it can be quoted."),
)


class _Table:
    """Rows that the planes share, and refer to by position."""

    def __init__(self) -> None:
        self.places: dict[Hashable, int] = {}
        self.rows: list[Any] = []

    def place(self, identity: Hashable, row: Any) -> int:
        if identity not in self.places:
            self.places[identity] = len(self.rows)
            self.rows.append(row)
        return self.places[identity]


def viewer_data(title: str, planes: Sequence[Sequence[Scene]]) -> Json:
    """The data of one viewer, from each plane's scenes in ascending order of width.

    `points`, `sentences`, `looks` and `texts` are tables, whose rows are referred to by position. In a plane, y runs
    downwards, and a label is [point, text, right, down], the last two in pixels from the point to the box's centre.
    """
    writer = _Writer()
    written = [writer.plane(scenes) for scenes in planes]
    colours = {"ink": style.INK, "muted": style.MUTED, "axis": style.GREY, "rule": style.RULE, "grid": style.GRID}
    return {
        "title": one_line(title),
        "theme": colours | {"font": ", ".join([*SANS, "sans-serif"]), "leading": style.LINE_HEIGHT},
        "zoomedFrom": ZOOMED_FROM,
        "language": current_language(),
        "words": {} if current_language() == ENGLISH else {message: tr(message) for message in VIEWER_MESSAGES},
        "points": writer.points.rows,
        "sentences": writer.sentences.rows,
        "looks": writer.looks.rows,
        "texts": writer.texts.rows,
        "planes": written,
    }


class _Writer:
    def __init__(self) -> None:
        self.points, self.sentences, self.looks, self.texts = _Table(), _Table(), _Table(), _Table()
        self.unit = 1.0
        self.positions: dict[tuple[int, int], int] = {}

    def plane(self, scenes: Sequence[Scene]) -> Json:
        widest = scenes[-1]
        plane, self.unit, self.positions = widest.plane, widest.units_per_pixel * _GRAIN, {}
        points: list[list[int]] = []
        for turn, shown in enumerate(plane.layers):
            if shown.layer.kind is not LayerKind.CROWD:
                self.positions |= {(turn, point): len(points) + point for point in range(len(shown.rows))}
                points += self._points(shown, plane.looks)
        least = ZOOMED_FROM / max(scene.units_per_pixel for scene in scenes)
        revealed = revealed_labels(plane, least, widest.label_size)
        return {
            "name": f" {tr('and')} ".join(str(column + 1) for column in plane.columns),
            "unit": self.unit,
            "points": points,
            "legend": [[one_line(name), self._look(look)] for name, look in legend_looks(plane).items()],
            "notes": widest.notes,
            "zoomed": [[*self._label(label, widest), float(f"{scale * self.unit:.4g}")] for label, scale in revealed],
            "layouts": [self._layout(scene) for scene in scenes],
        }

    def _points(self, shown: Shown, looks: dict[str, Look]) -> list[list[int]]:
        layer, points = shown.layer, []
        labels = layer.cloud.labels[shown.rows]
        for row, label, group, xy in zip(shown.rows, labels, shown.groups, shown.xy, strict=True):
            if (identity := (layer.name, layer.kind, row)) not in self.points.places:
                self.points.place(identity, self._detail(layer.details.get(label) or Detail(label_text(label))))
            look = drawn_look(looks[group], layer.kind)
            points.append([self.points.places[identity], self._look(look), *self._xy(xy)])
        return points

    def _detail(self, detail: Detail) -> list[object]:
        """[name, is a word, [context], key, facts, quotes], where the last four are rows of `sentences`. The page adds
        the quotes."""
        texts = [detail.context], detail.key, detail.facts, ()
        return [detail.name, int(detail.word), *([self.sentences.place(text, text) for text in part] for part in texts)]

    def _layout(self, scene: Scene) -> Json:
        captions, (across, tall) = list(scene.captions), scene.frame.tolist()
        places = [(across / 2, 34, 0), (12 - scene.margins[0], -tall / 2, 90)]
        for title, (x, y, angle) in zip(scene.axis_titles, places, strict=False):
            captions.append(Caption(title, AXIS_TEXT, align=Align.CENTER, part=Part.FRAME, x=x, y=y, angle=angle))
        return {
            "size": list(scene.size),
            "frame": [scene.margins[0], round(scene.margins[2], 1), across, round(tall)],
            "centre": self._xy(scene.limits.mean(axis=0)),
            "scale": self.unit / scene.units_per_pixel,
            "step": scene.tick_step / self.unit,
            "ticks": bool(scene.axis_titles),
            "labels": [self._label(label, scene) for label in scene.labels],
            "lines": [self._line(line) for line in scene.strokes],
            "dots": [
                {"look": self._look(mark.look), "size": mark.size, "opacity": mark.opacity, "xy": self._xy(mark.xy)}
                for mark in scene.dots
                if mark.part or mark.shown.layer.kind is LayerKind.CROWD
            ],
            "legend": [[self._look(entry.look), round(entry.x), round(entry.y, 1)] for entry in scene.legend],
            "captions": [_caption(caption) for caption in captions if caption.part is not Part.TALLY],
        }

    def _label(self, label: Label, scene: Scene) -> list[float]:
        row = [label.text, *label.size.round().astype(int).tolist(), scene.label_size, int(label.italic)]
        right, up = label.offset.round(1).tolist()
        return [self.positions[label.layer, label.point], self.texts.place(tuple(row), row), right, -up]

    def _line(self, line: Stroke) -> Json:
        """An ellipse is its centre and two conjugate radii."""
        paint = {"colour": line.colour, "width": line.width, "opacity": line.opacity}
        if not line.fill:
            return paint | {"xy": self._xy(line.xy)}
        first, quarter, half = line.xy[np.arange(3) * (len(line.xy) // 4)]
        centre = (first + half) / 2
        return paint | {"fill": line.fill, "ellipse": self._xy(np.array([first - centre, quarter - centre, centre]))}

    def _look(self, look: Look) -> int:
        row = {"colour": look.colour, "text": look.text_colour, "shape": look.shape.value, "hollow": look.hollow}
        return self.looks.place(look, row)

    def _xy(self, xy: Floats) -> list[int]:
        xy = xy.reshape(-1, 2)
        return (xy[np.isfinite(xy).all(axis=1)] * (1, -1) / self.unit).round().astype(int).ravel().tolist()


def _caption(caption: Caption) -> list[object]:
    flags = int(caption.bold), caption.angle, int(caption.part is Part.FRAME)
    return [
        caption.text,
        round(caption.x),
        round(caption.y, 1),
        caption.size,
        caption.colour,
        caption.align.value,
        *flags,
    ]
