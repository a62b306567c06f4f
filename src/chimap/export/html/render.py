"""Fill the page's template, and write the maps as files."""

import math
import re
import unicodedata
from importlib.resources import files
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from chimap.analysis import wording
from chimap.analysis.model import Report
from chimap.errors import collect_warnings
from chimap.export.html.viewer import install_viewer, save_figures
from chimap.narrative import listings
from chimap.narrative.comparisons import SMALL_BASE
from chimap.narrative.methods import METHODS
from chimap.narrative.sections import notice, sections_of


def render_page(report: Report) -> str:
    """The whole report as one HTML document, which needs no other file and no network."""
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
        name: getattr(wording, name) for name in ("percent", "counted", "sentence", "clip", "series")
    }
    environment.filters |= {"cell": _cell, "runs": _runs}
    install_viewer(environment)
    environment.tests |= {"finite": math.isfinite, "numeric": pd.api.types.is_numeric_dtype}
    assets = files(__package__) / "templates"
    # The readers of a page cannot act on what its tests or its fonts set aside.
    with collect_warnings():
        return environment.get_template("report.html").render(
            report=report,
            sections=sections_of(report),
            questions=None if report.survey is None else listings.questions_listing(report.survey),
            left_out=listings.left_out_listing(report),
            methods=[METHODS[name] for name in dict.fromkeys(own.method for own in report.analyses)],
            method_names=METHODS,
            versions=listings.versions(),
            synthetic=notice(report),
            small_base=SMALL_BASE,
            style=(assets / "report.css").read_text("utf-8"),
            script=(assets / "report.js").read_text("utf-8"),
        )


def save_maps(report: Report, folder: str | PathLike[str]) -> None:
    """Write each analysis's map as SVG and PNG, under its title, and its further maps as SVG."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    for section in sections_of(report):
        save_figures(section.figures, Path(folder), f"{section.number:02}-{file_stem(section.analysis.title)}")


def file_stem(title: str) -> str:
    """Only the letters and digits of a title, in any script, joined by hyphens."""
    kept = "".join(own if unicodedata.category(own)[0] in "LMN" else "-" for own in title.casefold())
    return re.sub("-+", "-", kept).strip("-")[:48].rstrip("-") or "map"


def _runs(labels: list[tuple[str, str]]) -> list[tuple[str, list[int]]]:
    """Neighbouring rows or columns under each heading, as positions."""
    return [(heading, list(run)) for heading, run in groupby(range(len(labels)), lambda place: labels[place][0])]


def _cell(value: Any, is_share: bool) -> str:
    if not isinstance(value, float):
        return f"{value:,}" if isinstance(value, int) else str(value)
    return (
        "" if np.isnan(value) else f"{value:.1%}" if is_share else f"{value:.3f}" if value >= 0.001 else f"{value:.2g}"
    )
