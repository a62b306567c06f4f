"""The report as its reader sees it: one page, and its maps as files."""

from chimap.export.html.render import render_page

__all__ = ["render_page"]
