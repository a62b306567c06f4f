"""Maps and charts, described as data and drawn by matplotlib or plotly. Neither is imported until it draws."""

from chimap.plot.description import Detail, Layer, LayerKind
from chimap.plot.ellipses import Ellipses, concentration_ellipses, confidence_ellipses
from chimap.plot.layers import axis_titles, cloud_layers
from chimap.plot.map import Map

__all__ = [
    "Detail",
    "Ellipses",
    "Layer",
    "LayerKind",
    "Map",
    "axis_titles",
    "cloud_layers",
    "concentration_ellipses",
    "confidence_ellipses",
]
