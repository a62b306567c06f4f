"""Fill the page's template."""

import math
from importlib.resources import files
from types import CodeType

import pandas as pd
from jinja2 import BytecodeCache, Environment, PackageLoader, StrictUndefined
from jinja2.bccache import Bucket
from markupsafe import Markup

from chimap.analysis.wording import counted, percent, quote
from chimap.errors import collect_warnings
from chimap.export.html.trend import lay_out
from chimap.export.html.viewer import install_viewer, map_image, with_quotes
from chimap.export.maps import Drawings
from chimap.narrative.document import Document, Row, Unit
from chimap.narrative.tables import PEOPLE, everyone
from chimap.translation import figure, speaking, spoken, tr, trn


class _Compiled(BytecodeCache):
    """Keeps the templates' code in memory, since each page has an environment of its own."""

    def __init__(self) -> None:
        self._code: dict[tuple[str, str], CodeType | None] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.code = self._code.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._code[bucket.key, bucket.checksum] = bucket.code


_COMPILED = _Compiled()


def compile_page() -> None:
    """Compile the templates that every page has, ahead of their use."""
    environment = page_environment()
    for name in ("report", "parts", "map", "section", "questions", "appendix"):
        environment.get_template(f"{name}.html")


def page_environment() -> Environment:
    """The page's templates, with all that their macros need."""
    environment = Environment(
        loader=PackageLoader(__package__, "templates"),
        bytecode_cache=_COMPILED,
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


def render_page(document: Document, drawings: Drawings | None = None) -> str:
    """The whole report as one HTML document, which needs no other file and no network."""
    with speaking(document.language):
        return _page(document, drawings or Drawings())


def _page(document: Document, drawings: Drawings) -> str:
    environment = page_environment()
    environment.filters |= {
        "map_image": lambda figure: map_image(drawings[figure].svg),
        "map_data": lambda figure: with_quotes(figure, drawings[figure].viewer),
    }
    environment.globals["document"] = document
    style, script = (
        (files(__package__) / "templates" / name).read_text("utf-8") for name in ("report.css", "report.js")
    )
    # The readers of a page cannot act on what its fonts lack.
    with collect_warnings():
        return environment.get_template("report.html").render(style=style, script=script, quotes=quote("|").split("|"))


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
