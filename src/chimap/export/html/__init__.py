"""The report as its reader sees it: one page, and its maps as files."""

from chimap.export.html.render import compile_page, render_page

__all__ = ["compile_page", "render_page"]
