import re
import subprocess

import numpy as np
import pandas as pd
import pytest

import chimap
from chimap.export.html import render_page
from chimap.narrative.compose import compose

HIDDEN_DIGITS = """scroll => {
  const box = scroll.getBoundingClientRect(), row = scroll.querySelector("tbody tr:last-child");
  const edges = [row.cells[0].getBoundingClientRect().right, box.left + scroll.clientWidth];
  return [...row.cells].slice(1).map((cell) => cell.getBoundingClientRect())
    .filter((cell) => edges.some((edge) => cell.left < edge - 2 && cell.right > edge + 2)).length;
}"""


@pytest.fixture(scope="module")
def wide_address(tmp_path_factory):
    """A synthetic survey with twelve groups and a long list."""
    rng = np.random.default_rng(0)
    camp = rng.random(1500) < 0.5
    data = pd.DataFrame(
        {name: np.where(rng.random(1500) < 0.2 + 0.6 * camp, "Tea", "Coffee") for name in ("Morning", "Noon", "Night")}
    )
    data["Branch"] = rng.choice([f"Branch {letter}" for letter in "ABCDEFGHIJKL"], 1500)
    for number in range(70):
        data[f"Goods [Product {number}]"] = rng.choice(["Bad", "Fair", "Good"], 1500)
    report = chimap.analyze(data, output=None, questions=list(data)[:3], by="Branch", permutations=0, replicates=0)
    path = tmp_path_factory.mktemp("wide") / "report.html"
    path.write_text(render_page(compose(report)), encoding="utf-8")
    return path.as_uri()


def test_each_main_finding_leads_to_its_percentages_and_bases_and_on_to_its_question(page, document):
    from playwright.sync_api import expect

    for place, finding in enumerate(document.findings):
        page.locator("#findings > .finding").nth(place).get_by_role("link", name="See the figures").click()
        figures = page.locator(".figures:target")
        expect(figures.locator("table")).to_be_in_viewport()
        for bar in finding.bars:
            expect(figures.locator("tbody")).to_contain_text(
                re.compile(f"{100 * bar.value:.0f}%.*{bar.base:,.0f}", re.DOTALL)
            )
    figures.get_by_role("link").first.click()
    expect(page.locator(".question:target h3")).to_have_text(document.results_of(finding)[0].title)
    expect(page.locator(".question:target h3")).to_be_in_viewport()


def test_questions_are_found_by_their_wording_and_their_answers(page):
    from playwright.sync_api import expect

    page.get_by_role("navigation").get_by_role("link", name="Questions").click()
    expect(page.locator("nav [aria-current]")).to_have_text("Questions")
    box, shown = page.get_by_role("searchbox", name="Search the questions"), page.locator(".question:visible h3")
    box.fill("meal WAIT")
    expect(shown).to_have_text(["Meal wait"])
    box.fill("couchette")
    expect(shown).to_have_text(["Class"])
    page.locator(".question:visible summary").press("Enter")
    expect(page.locator(".question:visible table")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_wide_table_hides_no_digit_and_a_long_one_keeps_its_headings(visit, wide_address, screen):
    page = visit(wide_address, screen)
    page.get_by_label("Open all tables").check()
    scroll = page.locator(".groups .scroll").last
    scroll.scroll_into_view_if_needed()
    for offset in (0, 30, 95, 170, 9999):
        scroll.evaluate("(scroll, offset) => scroll.scrollTo(offset, 900)", offset)
        assert scroll.evaluate(HIDDEN_DIGITS) == 0
    assert scroll.evaluate("scroll => Math.min(scroll.scrollLeft, scroll.scrollTop)") > 0
    assert scroll.locator("thead").bounding_box()["y"] == pytest.approx(scroll.bounding_box()["y"], abs=1)


def test_on_paper_no_heading_is_stranded_and_rows_keep_their_question(visit, wide_address, needed, tmp_path):
    reader = needed("playwright", "pdftotext")
    page = visit(wide_address)
    page.get_by_label("Open all tables").check()
    headings = {" ".join(text.split()) for text in page.locator("h2, h3, summary").all_text_contents()}
    page.pdf(path=tmp_path / "report.pdf", format="A5")
    text = subprocess.run([reader, "-layout", tmp_path / "report.pdf", "-"], capture_output=True, text=True, check=True)
    sheets = [
        [" ".join(line.split()) for line in sheet.splitlines() if line.strip()]
        for sheet in text.stdout.split("\f")[:-1]
    ]
    listing = [lines for lines in sheets if any(line.startswith("Product") for line in lines)]
    assert len(listing) > 2 and all("Goods" in lines for lines in listing)
    assert not [lines[-2] for lines in sheets if len(lines) > 1 and lines[-2] in headings]
