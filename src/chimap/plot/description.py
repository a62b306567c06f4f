"""A map as plain data. It carries every axis kept, so that any pair of them can be drawn."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Self

from chimap.algebra.arrays import Booleans, Floats
from chimap.errors import ChimapError, check_choice
from chimap.plot.ellipses import Ellipses
from chimap.results.cloud import Cloud

DEFAULT_WIDTH = 800
# Past this many, rows are taken for respondents, whose names say nothing.
MOST_NAMED_ROWS = 60


class LayerKind(StrEnum):
    """How the points of a layer are drawn."""

    POINTS = "points"
    SUPPLEMENTARY = "supplementary"
    ARROWS = "arrows"
    CROWD = "crowd"


class Measure(StrEnum):
    """What makes a point matter on a plane."""

    CONTRIBUTION = "contribution"
    COS2 = "cos2"


@dataclass(frozen=True)
class Detail:
    """What the report's viewer tells of a point.

    Parameters
    ----------
    name, context : str
        The point in full, and the question that it belongs to.
    facts : sequence of str
    key : tuple of str
        Links lead to the point by this, as (question, item, answer).
    word : bool
        Whether it is a word, for which answers can be quoted.
    """

    name: str
    context: str = ""
    facts: Sequence[str] = ()
    key: tuple[str, ...] = ()
    word: bool = False


@dataclass(frozen=True, eq=False)
class Layer:
    """Points that are drawn alike.

    Parameters
    ----------
    name : str
        The cloud's name, such as "columns". Ellipses refer to it.
    cloud : Cloud
        Gives the labels, and the contributions and cos2 that decide which points are labelled.
    kind : {"points", "supplementary", "arrows", "crowd"}
        Supplementary points are hollow, with labels in italics. Arrows start at the origin; beside points they
        are all stretched by one factor. A crowd is small dots whose labels are never shown, even on hover.
    positions : array of shape (n_points, n_axes), optional
        Where to draw the points, if not at their principal coordinates.
    groups : sequence of str, optional
        Each point's entry in the legend, which sets its colour and shape in every layer. By default, `name`.
    wording : sequence of (str, str), optional
        Each point's label as (question, answer). The two are shortened apart, and the question may be empty.
        By default, the cloud's labels in full. Hover text is always the full label.
    paths : sequence of sequences of int
        Points to join by a line, in order, as positions in the cloud.
    partials : dict of arrays of shape (n_points, n_axes)
        Each point as seen by one sample or group, drawn as a star around it.
    faint : bool
        Draw the points in grey, and give them fewer labels.
    minor : array of booleans, optional
        Points whose place is too unsure to set the frame. They may fall outside it, and are labelled later.
    in_ink : bool
        Tell its groups apart by shape alone.
    details : dict of Detail
        By label, for the report's viewer.
    """

    name: str
    cloud: Cloud
    kind: LayerKind = LayerKind.POINTS
    positions: Floats | None = None
    groups: Sequence[str] | None = None
    wording: Sequence[tuple[str, str]] | None = None
    paths: Sequence[Sequence[int]] = ()
    partials: Mapping[str, Floats] = field(default_factory=dict)
    faint: bool = False
    minor: Booleans | None = None
    in_ink: bool = False
    details: Mapping[Hashable, Detail] = field(default_factory=dict)

    def __post_init__(self) -> None:
        check_choice("kind", self.kind, LayerKind)
        object.__setattr__(self, "kind", LayerKind(self.kind))


@dataclass(frozen=True, eq=False, repr=False)
class Description:
    """The data of a `Map`, where they are documented. Whatever lays a map out or draws it needs only these."""

    layers: Sequence[Layer]
    axis_titles: Sequence[str]
    axes: tuple[int, int] = (1, 2)
    ellipses: Sequence[Ellipses] = ()
    circle: bool = False
    title: str = ""
    notes: Sequence[str] = ()
    select: Measure = Measure.CONTRIBUTION
    n_labels: int | None = None
    n_points: int = 2000
    threshold: float = 0.0
    key: Sequence[str] = ()
    subtitle: str = ""
    cautions: Sequence[str] = ()
    warning: str = ""
    ends: Sequence[tuple[Sequence[str], Sequence[str]]] = ()
    is_line: bool = False
    colours: Mapping[str, str] = field(default_factory=dict)
    greyscale: bool = False
    stressed: Collection[tuple[str, ...]] = ()
    moved: Mapping[tuple[str, ...], tuple[float, float]] = field(default_factory=dict)
    only_labelled: bool = False

    def __post_init__(self) -> None:
        check_choice("select", self.select, Measure)
        object.__setattr__(self, "select", Measure(self.select))
        if not self.layers:
            raise ChimapError("A map needs at least one cloud of points.")
        if not isinstance(self.axes, tuple | list) or len(self.axes) != 2 or self.axes[0] == self.axes[1]:
            raise ChimapError(f"axes must be two different axes, such as (1, 2), not {self.axes!r}.")
        if self.n_points < 1 or (self.n_labels or 0) < 0:
            raise ChimapError("n_points must be at least 1, and n_labels at least 0.")
        if not 0 <= self.threshold <= 1:
            raise ChimapError(f"threshold must be a fraction between 0 and 1, not {self.threshold!r}.")
        if self.ends and len(self.ends) != self.n_axes:
            raise ChimapError(f"ends must name both ends of each of the {self.n_axes} axes, not of {len(self.ends)}.")
        for layer in self.layers:
            layer.cloud.positions(self.shown_axes)

    @property
    def n_axes(self) -> int:
        """How many axes can be shown."""
        return len(self.axis_titles)

    @property
    def shown_axes(self) -> tuple[int, ...]:
        """`axes`, or the first of them alone for a line, as when there is no other."""
        is_line = self.is_line or (self.n_axes == 1 and tuple(self.axes) == (1, 2))
        return tuple(self.axes[:1] if is_line else self.axes)

    def on(self, horizontal: int, vertical: int) -> Self:
        """The same map on another pair of axes."""
        return replace(self, axes=(horizontal, vertical), is_line=False)

    def __repr__(self) -> str:
        layers = ", ".join(f"{len(layer.cloud):,} {layer.name}" for layer in self.layers)
        return f"Map of {layers} on axes {self.shown_axes}"
