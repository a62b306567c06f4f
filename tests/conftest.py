import os
import shutil
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest

import chimap
from chimap.export.html import render_page
from chimap.export.maps import file_stem
from chimap.narrative.compose import compose
from chimap.narrative.figure import Drawing, Figure
from chimap.plot.web import viewer_data

HOSTILE = [
    "</script><script>window.hacked=1</script>",
    '<img src=x onerror="window.hacked=1">',
    "=HYPERLINK(1) $5 to $10",
    "{{ 7*7 }} %{x} & <b>bold</b>",
]


@pytest.fixture(scope="session")
def passengers():
    return chimap.demo_survey()


@pytest.fixture
def quick():
    """`analyze` without resampling and, unless a folder is given, without output."""
    return lambda *sources, **options: chimap.analyze(
        *sources, **{"output": None, "permutations": 0, "replicates": 0} | options
    )


@pytest.fixture
def undrawn(monkeypatch):
    """Stand in for the page, the maps and the workbook, which are slow to make and have their own tests."""

    @contextmanager
    def presenting(document, folder, drawings):
        names = ["report.html", "tables.xlsx", *{f"maps/{file_stem(s.notes[0])[:5]}.svg" for s in document.sections}]
        yield names
        for name in names:
            (folder / name).write_text(document.title, encoding="utf-8")

    monkeypatch.setattr("chimap.export.output.presenting", presenting)


@pytest.fixture
def unplaced(monkeypatch):
    """Describe a page's maps without drawing them, which is slow and is tested apart."""

    def drawn(figure, formats, is_on_page):
        svg = repr(figure.picture).encode()
        return Drawing(dict.fromkeys(formats, svg), svg, viewer_data(figure.title, []))

    monkeypatch.setattr(Figure, "drawn", drawn)


@pytest.fixture
def trips(tmp_path, passengers):
    """A small survey file of closed questions."""
    path = tmp_path / "trips.csv"
    passengers[["Respondent ID", "Age", "Purpose", "Class", "Ate on board"]][:200].to_csv(path, index=False)
    return path


@pytest.fixture(scope="session")
def hostile():
    return HOSTILE


@pytest.fixture(scope="session")
def demo_report():
    return chimap.analyze(chimap.demo_survey(), output=None, synthetic=True, permutations=99, replicates=50)


@pytest.fixture(scope="session")
def hostile_report():
    """Markup and formulas in the title, the questions and the answers."""
    rng = np.random.default_rng(0)
    camp = rng.integers(4, size=400)
    names = ["<i>First</i>", "=Second", "../Third"]
    answers = {
        name: np.take(HOSTILE, np.where(rng.random(400) < 0.7, camp, rng.integers(4, size=400))) for name in names
    }
    options = {"method": "mca", "questions": names, "title": HOSTILE[0], "permutations": 99, "replicates": 50}
    return chimap.analyze(pd.DataFrame(answers), output=None, **options)


@pytest.fixture(scope="session")
def hostile_page(hostile_report):
    return render_page(compose(hostile_report))


@pytest.fixture(scope="session")
def needed():
    """Find a module and a program. Without them a test is skipped, but in CI it fails."""

    def find(module, *programs):
        program = next(filter(None, map(shutil.which, programs)), None)
        if not os.environ.get("CI"):
            pytest.importorskip(module)
            if programs and program is None:
                pytest.skip(f"{programs[0]} is not installed")
        assert program or not programs
        return program

    return find


@pytest.fixture(scope="module")
def browser(needed):
    chromium = needed("playwright", "chromium", "chromium-browser", "google-chrome")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser
        browser.close()
