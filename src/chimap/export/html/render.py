"""Fill the page's template, and write the maps as files."""

import math
import re
import unicodedata
from dataclasses import replace
from importlib.resources import files
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd
from markupsafe import Markup

from chimap.analysis.wording import counted, percent, quote
from chimap.errors import collect_warnings
from chimap.export.html.trend import lay_out
from chimap.export.html.viewer import install_viewer, save_figures
from chimap.narrative.document import Document, Row, Unit
from chimap.narrative.tables import PEOPLE, everyone
from chimap.translation import figure, speaking, spoken, tr, trn

if TYPE_CHECKING:
    from jinja2 import Environment


def page_environment() -> "Environment":
    """The page's templates, with all that their macros need."""
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader(__package__, "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    environment.filters |= {
        "percent": percent,
        "counted": counted,
        "cell": _cell,
        "cells": _cells,
        "spoken": spoken,
        "chart": lay_out,
    }
    environment.tests |= {"finite": math.isfinite, "numeric": pd.api.types.is_numeric_dtype}
    environment.globals |= {"people": tr(PEOPLE), "everyone": everyone(), "tr": tr, "trn": trn, "counted": counted}
    install_viewer(environment)
    return environment


def render_page(document: Document) -> str:
    """The whole report as one HTML document, which needs no other file and no network."""
    with speaking(document.language):
        return _page(document)


def _page(document: Document) -> str:
    environment = page_environment()
    environment.globals["document"] = document
    style, script = (
        (files(__package__) / "templates" / name).read_text("utf-8") for name in ("report.css", "report.js")
    )
    # The readers of a page cannot act on what its fonts lack.
    with collect_warnings():
        return environment.get_template("report.html").render(style=style, script=script, quotes=quote("|").split("|"))


def save_maps(document: Document, folder: str | PathLike[str]) -> None:
    """Write each analysis's map as SVG and PNG, under its title, and its further maps as SVG.

    A map that the page withholds is written too, so that the analyst can judge it.
    """
    Path(folder).mkdir(parents=True, exist_ok=True)
    for section in document.sections:
        save_figures(section.figures, Path(folder), f"{section.number:02}-{file_stem(section.title)}")
    if document.segments and document.segments.figure:
        save_figures([replace(document.segments.figure, name="")], Path(folder), "segments")
    for section in document.withheld:
        section.figure.save(Path(folder) / f"{section.number:02}-{file_stem(section.title)}-withheld.svg")
    for paths in document.waves.paths if document.waves else ():
        save_figures([replace(paths, name="")], Path(folder), f"{paths.name}-{file_stem(paths.title)}")


def file_stem(title: str) -> str:
    """Only the letters and digits of a title, in any script, joined by hyphens."""
    kept = "".join(letter if unicodedata.category(letter)[0] in "LMN" else "-" for letter in title.casefold())
    return re.sub("-+", "-", kept).strip("-")[:48].rstrip("-") or "map"


def _cells(row: Row, with_bars: bool = False) -> Markup:
    """A row's numbers. They are most of a page, so they go without end tags, and hold none of the user's text."""
    if with_bars and row.unit is Unit.SHARE:
        tags = [f"<td style=--v:{100 * value:.0f}>" if math.isfinite(value) else "<td>" for value in row.values]
    else:
        tags = [f"<td class={mark}>" if mark else "<td>" for mark in row.marks] or ["<td>"] * len(row.values)
    texts = (row.unit.spell(value).replace("<", "&lt;").replace(">", "&gt;") for value in row.values)
    return Markup("".join(map(str.__add__, tags, texts)))


def _cell(value: object, is_share: bool) -> str:
    if not isinstance(value, float):
        return figure(value, ",") if isinstance(value, int) else str(value)
    return "" if math.isnan(value) else figure(value, ".1%" if is_share else ".3f" if value >= 0.001 else ".2g")
