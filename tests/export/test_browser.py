import os
import shutil

import pytest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")


@pytest.fixture(scope="module")
def browser():
    if not os.environ.get("CI"):
        pytest.importorskip("playwright")
        if CHROMIUM is None:
            pytest.skip("chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def address(hostile_page, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "report.html"
    path.write_text(hostile_page, encoding="utf-8")
    return path.as_uri()


@pytest.mark.parametrize("width", [1100, 360])
def test_the_map_works_offline_without_errors(browser, address, width):
    from playwright.sync_api import expect

    page, errors, requests = browser.new_page(viewport={"width": width, "height": 900}, offline=True), [], []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address)
    page.locator("figure.map").scroll_into_view_if_needed()
    expect(page.locator(".ytitle")).to_contain_text("Axis 2", timeout=30_000)
    assert page.evaluate("document.documentElement.scrollWidth") <= width

    page.locator(".live").scroll_into_view_if_needed()
    hovered = set()
    for point in page.locator(".subplot.xy .point").all():
        box = point.bounding_box()
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.wait_for_timeout(70)  # plotly answers the mouse at most every 50 ms
        expect(page.locator(".hovertext")).to_contain_text("contribution")
        hovered.add(page.locator(".hovertext").text_content())
    assert any("<img" in text for text in hovered)

    def width_shown():
        low, high = page.evaluate("document.querySelector('.js-plotly-plot').layout.xaxis.range")
        return high - low

    whole = width_shown()
    page.get_by_role("button", name="Zoom in").click()
    assert width_shown() == pytest.approx(0.6 * whole, rel=0.02)
    page.get_by_role("button", name="Reset").click()
    assert width_shown() == pytest.approx(whole)

    page.get_by_label("Axes").select_option("2 and 3")
    expect(page.locator(".xtitle")).to_contain_text("Axis 2")
    expect(page.locator(".ytitle")).to_contain_text("Axis 3")

    page.emulate_media(media="print")
    expect(page.locator("figure.map img")).to_be_visible()
    assert page.evaluate("document.querySelector('figure.map img').naturalWidth") > 0
    assert page.evaluate("window.hacked") is None
    assert not errors
    assert [url for url in requests if not url.startswith("data:")] == [address]
