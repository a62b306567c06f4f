"""The manual's examples run, its options and links exist, and it names the whole public API."""

import re
import warnings
from pathlib import Path

import matplotlib
import pytest
from typer.main import get_command

import chimap
from chimap.cli.commands import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.stem)
def test_examples_run(page, tmp_path, monkeypatch):
    matplotlib.use("Agg")
    monkeypatch.chdir(tmp_path)
    namespace = {}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", chimap.ChimapWarning)
        for example in examples(page):
            exec(compile(example, page.name, "exec"), namespace)
    assert any(
        getattr(value, "__module__", getattr(value, "__name__", "")).startswith("chimap")
        for value in namespace.values()
    )


def test_the_api_page_names_everything_public():
    page = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    assert [name for name in chimap.__all__ if f"`{name}`" not in page or not getattr(chimap, name).__doc__] == []


def test_every_option_in_the_manual_exists():
    commands = get_command(app).commands.values()
    options = {name for command in commands for parameter in command.params for name in parameter.opts}
    manual = [page for page in PAGES if page.stem != "speed"]  # which runs the benchmarks, with options of their own
    named = {name for page in manual for name in re.findall(r"(?<=[ `])--[a-z][a-z-]*", page.read_text("utf-8"))}
    assert "--by" in named
    assert named - options == set()


@pytest.mark.parametrize("name", ["README.md", "CHANGELOG.md"])
def test_links_into_the_manual_lead_somewhere(name):
    """The manual's build checks only the links within it."""
    links = re.findall(r"\]\((docs/[^)#]+)#?([^)]*)\)", (ROOT / name).read_text("utf-8"))
    assert links
    for path, anchor in links:
        headings = re.findall(r"^#+ (.+)", (ROOT / path).read_text("utf-8"), re.MULTILINE)
        assert anchor in ["", *(heading.lower().replace(" ", "-") for heading in headings)]
