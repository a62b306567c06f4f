"""A map that can draw itself."""

from os import PathLike
from typing import TYPE_CHECKING, Any

from chimap.plot.description import DEFAULT_WIDTH, Description

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from plotly.graph_objects import Figure


class Map(Description):
    """What a map shows. A fitted model's `map()` builds one, and `dataclasses.replace` changes it.

    Sizes are in CSS pixels, 96 to the inch, and include the legend and the notes. Without a height, the map takes
    the shape of its points. Both axes always have the same scale.

    Parameters
    ----------
    layers : sequence of Layer
    axis_titles : sequence of str
        One for each axis kept.
    axes : (int, int)
        The horizontal and the vertical axis, counted from 1. A map with a single axis is drawn along a line.
    ellipses : sequence of Ellipses
    circle : bool
        Draw the unit circle, and leave arrows at their true length.
    title : str
    notes : sequence of str
        Sentences for the foot of the map, before those that the drawing adds.
    key : sequence of str
        Lines below those sentences, such as what the labels' abbreviations stand for.
    select : {"contribution", "cos2"}
        What makes a point matter on the plane shown. Points that have neither are ranked by distance to the origin.
    n_labels : int, optional
        The most labels. By default about 40 at 800 pixels, and fewer on a smaller map.
    n_points : int
        The most points drawn in a layer: those that matter most or, in a crowd, a seeded sample.
    threshold : float
        Leave out the points whose contribution to the plane, or cos2 on it, is below this fraction.
    subtitle : str
    cautions : sequence of str
        Set off beneath the title.
    warning : str
        Set right above the frame, where the report's viewer keeps it too.
    ends : sequence of (sequence of str, sequence of str)
        For each axis, names for its negative and its positive end. As many as fit are written along the frame,
        in place of the ticks.
    is_line : bool
        Whether only the first of `axes` is drawn.
    colours : dict
        From an entry of the legend to its colour, as "#rrggbb".
    greyscale : bool
        Draw in black and greys, with the groups told apart by shape and shade.
    stressed : collection of tuples
        The keys, in the layers' `details`, of points to label first, and in bold.
    moved : dict
        From a point's key and name in `details`, as one tuple, to its label's place: pixels right and up from it.
    only_labelled : bool
        Leave out the points that have no room for a label. The report's viewer still has them all.
    """

    def draw(self, ax: "Axes | None" = None) -> "Axes":
        """Draw with matplotlib, in `ax` or in a new pyplot figure. Labels are placed for the size that it has now."""
        from chimap.plot.static import draw_map

        return draw_map(self, ax)

    def save(self, path: str | PathLike[str], width: int = DEFAULT_WIDTH, height: int | None = None) -> None:
        """Write an SVG, PDF or PNG file, by its suffix. The same map gives the same bytes; pyplot is not used."""
        from chimap.plot.scene import lay_out
        from chimap.plot.static import save_scene

        save_scene(lay_out(self, width, height), path)

    def plotly_json(self, width: int = DEFAULT_WIDTH, height: int | None = None) -> dict[str, Any]:
        """The plotly figure as `{"data": [...], "layout": {...}}`, in types that `json.dumps` takes.

        Labels are placed for this size, which the layout states: ask again for another, and do not resize it.
        """
        from chimap.plot.interactive import figure_json

        return figure_json(self, width, height)

    def interactive(self, width: int = DEFAULT_WIDTH, height: int | None = None) -> "Figure":
        """A plotly Figure, with hover and zoom."""
        from plotly.graph_objects import Figure

        return Figure(self.plotly_json(width, height))
