"""Slides as a PowerPoint file, with charts that can be edited."""

from chimap.export.slides.deck import write_slides
from chimap.export.slides.template import open_template

__all__ = ["open_template", "write_slides"]
