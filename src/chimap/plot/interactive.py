"""Describe a map to plotly, in plain lists and dicts."""

import html
from collections import defaultdict
from typing import Any

import numpy as np

from chimap.algebra.arrays import Floats
from chimap.errors import label_text
from chimap.plot.description import Description, LayerKind, Measure
from chimap.plot.fonts import SANS
from chimap.plot.marks import Dots
from chimap.plot.plane import Plane, plane_share
from chimap.plot.scene import NARROW, Scene, lay_out
from chimap.plot.style import AXIS_TEXT, GREY, GRID, INK, MUTED, RULE, SMALL_TEXT, VEIL_OPACITY, Look, Shape
from chimap.plot.surround import Caption
from chimap.plot.wording import hover_lines

Json = dict[str, Any]
_MEASURES = {Measure.CONTRIBUTION: "contribution to this map", Measure.COS2: "quality on this map (cos²)"}
# Factors that make the shapes look equally large.
_ENLARGED = dict(zip(Shape, (1, 1.15, 0.88, 0.9, 1.15, 1, 1, 1.1, 1.05, 1), strict=True))
_FONT = ", ".join([*(f"'{name}'" for name in SANS), "sans-serif"])


def escape(text: str) -> str:
    """Plotly reads tags and entities in any text, and hands what lies between dollars to MathJax."""
    return html.escape(text, quote=False).replace("$", "&#36;").replace("%{", "&#37;{").replace("\n", "<br>")


def figure_json(description: Description, width: int, height: int | None) -> Json:
    """The traces and layout of a map at one size."""
    scene = lay_out(description, width, height)
    # A hundredth of a pixel is enough for any zoom that is of use, and keeps a page of many maps small.
    digits = int(np.ceil(-np.log10(scene.units_per_pixel / 100)))
    traces = [*_lines(scene, digits), *(_markers(mark, scene, digits) for mark in scene.dots), *_keys(scene)]
    return {"data": traces, "layout": _layout(scene, digits)}


def _xy(pieces: list[Floats], digits: int) -> Json:
    """Coordinates of some lines, with a null between one and the next."""
    x: list[float | None] = []
    y: list[float | None] = []
    for piece in pieces:
        for values, column in zip((x, y), piece.round(digits).T.tolist(), strict=True):
            values += [*(value if value == value else None for value in column), None]
    return {"type": "scatter", "x": x[:-1], "y": y[:-1]}


def _rgba(colour: str, opacity: float) -> str:
    return "rgba({},{},{},{:g})".format(*bytes.fromhex(colour[1:]), opacity)


def _lines(scene: Scene, digits: int) -> list[Json]:
    alike = defaultdict(list)
    for line in scene.strokes:
        alike[line.colour, line.width, line.opacity, line.fill].append(line.xy)
    traces = []
    for (colour, width, opacity, fill), pieces in alike.items():
        style = {"mode": "lines", "line": {"color": _rgba(colour, opacity), "width": width}, "hoverinfo": "skip"}
        filling = {"fill": "toself", "fillcolor": _rgba(colour, fill)} if fill else {}
        traces.append(_xy(pieces, digits) | style | filling)
    return traces


def _marker(look: Look, size: float) -> Json:
    size = round(size * _ENLARGED.get(look.shape, 1) * (0.85 if look.hollow else 1), 1)
    paint = {"color": "white", "line": {"color": look.colour, "width": 1.3}} if look.hollow else {"color": look.colour}
    return {"symbol": look.shape.value, "size": size, **paint}


def _markers(mark: Dots, scene: Scene, digits: int) -> Json:
    trace: Json = {"mode": "markers", "marker": _marker(mark.look, mark.size), "opacity": mark.opacity}
    if mark.shown.layer.kind is LayerKind.CROWD:
        return _xy([mark.xy], digits) | trace | {"hoverinfo": "skip"}
    hover = _hover(mark, scene.plane, 30 if scene.size[0] < NARROW else 50)
    trace |= {"hoverinfo": "text", "hovertext": hover, "hoverlabel": {"bordercolor": mark.look.colour}}
    if mark.look.shape is not Shape.ARROW:
        return _xy([mark.xy], digits) | trace
    # Each arrow is a line from the origin, whose second vertex bears the head.
    trace["marker"] |= {"angleref": "previous", "size": [0, 9, 0] * len(hover), "line": {"width": 0}, "opacity": 1}
    return (
        _xy([np.array([[0, 0], tip]) for tip in mark.xy], digits)
        | trace
        | {
            "mode": "lines+markers",
            "line": {"color": mark.look.colour, "width": 1.2},
            "opacity": mark.opacity * 0.8,
            "hovertext": [text for tip in hover for text in ("", tip, "")],
            "hoverinfo": ["none", "text", "none"] * len(hover),
        }
    )


def _hover(mark: Dots, plane: Plane, columns: int) -> list[str]:
    layer, rows = mark.shown.layer, mark.shown.rows[mark.points]
    cloud = layer.cloud.take(rows)
    names = [label_text(label) + (f" ({mark.part})" if mark.part else "") for label in cloud.labels]
    lines = [[f"<b>{escape(hover_lines(name, columns))}</b>"] for name in names]
    # Arrows may have been stretched: give their true values.
    values = (
        plane.flat(layer.positions[rows]) if layer.kind is LayerKind.ARROWS and layer.positions is not None else mark.xy
    )
    for line, xy in zip(lines, values.tolist(), strict=True):
        line.append(
            ", ".join(f"axis {column + 1}: {value:.3g}" for column, value in zip(plane.columns, xy, strict=False))
        )
    for measure, wording in _MEASURES.items():
        if not mark.part and (shares := plane_share(cloud, plane.columns, measure)) is not None:
            for line, share in zip(lines, shares.tolist(), strict=True):
                line += [f"{wording}: {share:.1%}"] if share == share else []
    return ["<br>".join(line) for line in lines]


def _keys(scene: Scene) -> list[Json]:
    """The legend's markers, on fixed axes in pixels. Plotly's own legend would take an unknown share of the room."""
    traces = []
    for key in scene.legend:
        marker = _marker(key.look, 8) | ({"angle": 90} if key.look.shape is Shape.ARROW else {})
        at = {"x": [key.x + 4 * ("angle" in marker)], "y": [-key.y], "xaxis": "x2", "yaxis": "y2"}
        traces.append({"type": "scatter", "mode": "markers", "marker": marker, "hoverinfo": "skip"} | at)
    return traces


def _layout(scene: Scene, digits: int) -> Json:
    (width, height), (left, right, top, bottom) = scene.size, scene.margins
    # The foot is part of the plotting area, so that the legend can have axes there.
    foot = bottom / (height - top)
    axes = [
        {
            "title": {"text": escape(title), "font": {"size": AXIS_TEXT, "color": INK}, "standoff": 6},
            "range": limits.tolist(),
            "tickfont": {"size": SMALL_TEXT, "color": MUTED},
            "nticks": int((limits[1] - limits[0]) / scene.tick_step * 1.25) + 2,
            **({} if scene.axis_titles else {"dtick": scene.tick_step}),
            "showticklabels": bool(title),
            "showgrid": bool(title) or not scene.axis_titles,
            "gridcolor": GRID,
            "zerolinecolor": GREY,
            "zerolinewidth": 1,
            "showline": True,
            "mirror": True,
            "linecolor": RULE,
            "automargin": False,
        }
        for title, limits in zip([*scene.axis_titles, "", ""], scene.limits.T, strict=False)
    ]
    fixed = {"visible": False, "fixedrange": True}
    return {
        "width": width,
        "height": height,
        "margin": {"l": left, "r": right, "t": top, "b": 0, "pad": 0, "autoexpand": False},
        "template": {},
        "paper_bgcolor": "white",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "font": {"family": _FONT, "color": INK},
        "showlegend": False,
        "hovermode": "closest",
        "modebar": {"remove": ["select", "lasso", "autoscale"]},
        # On a phone, a drag must scroll the page.
        "dragmode": False if width < NARROW else "zoom",
        "hoverlabel": {"bgcolor": "white", "align": "left", "font": {"family": _FONT, "size": 12, "color": INK}},
        "xaxis": axes[0],
        "yaxis": axes[1] | {"scaleanchor": "x", "domain": [foot, 1]},
        "xaxis2": fixed | {"range": [0, width - left - right], "anchor": "y2"},
        "yaxis2": fixed | {"range": [-bottom, 0], "domain": [0, foot], "anchor": "x2"},
        "annotations": [*_labels(scene, digits), *(_caption(caption, foot) for caption in scene.captions)],
    }


def _text(text: str, size: float, colour: str) -> Json:
    return {"text": text, "font": {"size": size, "color": colour}, "showarrow": False, "borderpad": 0, "borderwidth": 0}


def _labels(scene: Scene, digits: int) -> list[Json]:
    leaders, texts = [], []
    for label in scene.labels:
        at = dict(zip("xy", label.xy.round(digits).tolist(), strict=True))
        text = f"<i>{escape(label.text)}</i>" if label.italic else escape(label.text)
        right, up = label.offset.round(1).tolist()
        place = {"xshift": right, "yshift": up, "xanchor": "center", "yanchor": "middle", "align": label.alignment}
        place |= {"name": "label", "bgcolor": _rgba("#ffffff", VEIL_OPACITY)}
        texts.append(at | _text(text, scene.label_size, label.colour) | place)
        if (tip := label.tip) is not None:
            right, up = tip.round(1).tolist()
            line = {"ax": right, "ay": -up, "arrowwidth": 0.7, "arrowcolor": _rgba(label.colour, 0.6), "standoff": 4}
            leaders.append(at | {"text": "", "arrowhead": 0, "borderpad": 0, "borderwidth": 0} | line)
    return leaders + texts


def _caption(caption: Caption, foot: float) -> Json:
    text = f"<b>{escape(caption.text)}</b>" if caption.bold else escape(caption.text)
    corner = {"xref": "paper", "yref": "paper", "x": 0, "y": foot, "xanchor": caption.align.value, "yanchor": "middle"}
    place = {"xshift": caption.x, "yshift": -caption.y, "align": caption.align.value, "textangle": -caption.angle}
    return corner | place | _text(text, caption.size, caption.colour)
