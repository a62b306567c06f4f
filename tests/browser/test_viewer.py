import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

BOXES = "nodes => nodes.map(n => n.getBoundingClientRect()).map(r => [r.left, r.top, r.right, r.bottom])"


def figure_with(page, text):
    """The first map that has some label, brought to the middle of the screen."""
    name = page.locator("figure.map", has=page.locator(".map-label", has_text=text)).first.get_attribute("id")
    figure = page.locator(f"#{name}")
    figure.locator(".map-stage").evaluate("node => node.scrollIntoView({block: 'center', behavior: 'instant'})")
    return figure


def word_map(page):
    return figure_with(page, re.compile("^pasillo$"))


def labels(figure):
    return figure.locator(".map-label").all_text_contents()


def middle(locator):
    box = locator.bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def press(page, screen, at):
    (page.touchscreen.tap if screen == "phone" else page.mouse.click)(*at)


def touch(page, *fingers, steps=8):
    """Move each finger from one place to another."""
    session = page.context.new_cdp_session(page)
    for step in range(steps + 1):
        places = [start + (end - start) * step / steps for start, end in fingers]
        points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(places)]
        session.send("Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": points})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def drag(page, screen, start, end):
    if screen == "phone":
        return touch(page, (start, end))
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    return page.mouse.up()


def grid_step(figure):
    lines = figure.locator(".map-frame > path[d*='V']").evaluate_all("nodes => nodes.map(n => n.getBBox().x)")
    return lines[1] - lines[0] if len(lines) > 1 else np.inf


def overlaps(figure):
    boxes = np.array(figure.locator(".map-label text").evaluate_all(BOXES)) + np.array([0.5, 1, -0.5, -1])
    return ((boxes[:, None, :2] < boxes[:, 2:]) & (boxes[:, None, 2:] > boxes[:, :2])).all(axis=2).sum() - len(boxes)


def test_every_map_fits_the_screen_with_legible_labels_that_do_not_overlap(page):
    page.evaluate("document.querySelectorAll('details:has(figure.map)').forEach(fold => fold.open = true)")
    page.wait_for_function(
        "[...document.querySelectorAll('.map-stage > svg')].every(s => s.width.baseVal.value < innerWidth)"
    )
    figures = page.locator("figure.map").all()
    assert len(figures) > 5
    for figure in figures:
        assert not overlaps(figure)
        assert (
            figure.locator(".map-label text").first.evaluate("n => n.getAttribute('font-size') * n.getScreenCTM().a")
            >= 10
        )
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def test_hover_gives_the_weighted_share_and_its_base(visit, address, passengers):
    figure = figure_with(visit(address), re.compile("^Sleeper$"))
    figure.locator(".map-label", has_text="Sleeper").hover()
    asked = passengers.dropna(subset="Class")
    share = np.average(asked["Class"] == "Sleeper", weights=asked["Weight"])
    lines = figure.locator(".map-card p").all_text_contents()
    assert lines == ["Class", "Sleeper", f"{share:.0%} gave this answer.", f"Base: {len(asked):,} people."]
    figure.page.mouse.move(0, 0)
    assert figure.locator(".map-card").is_hidden()


def test_each_label_opens_its_point(page, screen):
    figure = word_map(page)
    places = np.array(figure.locator(".map-label").evaluate_all(BOXES)).reshape(-1, 2, 2).mean(axis=1)
    for text, at in list(zip(labels(figure), places, strict=True))[::3]:
        press(page, screen, at)
        assert figure.locator(".map-card.is-chosen .map-name").text_content().startswith(text.split(": ")[-1])
        figure.get_by_role("button", name="Close").dispatch_event("click")


def test_labels_appear_as_zoom_opens_room_and_zoom_has_limits(page):
    figure = word_map(page)
    whole, step = labels(figure), grid_step(figure)
    zoom_in, zoom_out = (figure.get_by_role("button", name=name) for name in ("Zoom in", "Zoom out"))
    assert zoom_out.is_disabled()
    zoom_in.click()
    assert grid_step(figure) == pytest.approx(2 * step, rel=0.01)
    assert len(set(labels(figure)) - set(whole)) >= 5
    for _ in range(6):
        assert not overlaps(figure)
        zoom_in.dispatch_event("click")
    assert zoom_in.is_disabled()
    assert len(labels(figure)) == figure.locator(".map-point").count() > 0
    for _ in range(8):
        zoom_out.dispatch_event("click")
    assert (labels(figure), grid_step(figure)) == (whole, step)


def test_a_pinch_zooms_and_a_swipe_always_scrolls_the_page(visit, address):
    page = visit(address, "phone")
    figure = word_map(page)
    step, at, aside, up = grid_step(figure), middle(figure.locator(".map-border")), np.array([30, 0]), np.array([0, 90])
    touch(page, (at - aside, at - 2 * aside), (at + aside, at + 2 * aside))
    assert grid_step(figure) == pytest.approx(2 * step, rel=0.05)
    before = page.evaluate("scrollY")
    touch(page, (at, at - up))
    page.wait_for_function("before => scrollY > before + 40", arg=before)


def test_search_finds_a_word_without_its_accent_and_shows_its_answers(page, document):
    figure = word_map(page)
    field = figure.get_by_role("searchbox")
    field.press_sequentially("PEQUENA")
    assert "pequeña" in labels(figure)
    assert figure.locator(".map-name").text_content() == "pequeña"
    quotes = figure.locator(".map-card blockquote").all_text_contents()
    assert quotes == list(document.sections[-1].figure.quotes("es", "pequeña"))
    assert quotes and all("peque" in quote.casefold() for quote in quotes)
    field.fill("clean")
    found = set()
    for _ in range(int(figure.get_by_role("status").text_content().split()[0])):
        field.press("Enter")
        found.add(figure.locator(".map-name").text_content().split(":")[0])
    assert {"not clean", "Clean corridors", "Clean toilets"} <= found
    field.fill("zeppelin")
    assert "Nothing" in figure.get_by_role("status").text_content()


def test_the_ends_and_the_text_follow_the_chosen_axes(page):
    figure = figure_with(page, "Bed comfort")

    def shown():
        captions = figure.locator(".map-caption").all_text_contents()
        axes = [
            set(re.findall(r"Axis (\d)", text))
            for text in (" ".join(captions), figure.locator(".plane:visible").inner_text())
        ]
        return axes, [text for text in captions if re.search("[↑↓←→]", text)]

    axes, ends = shown()
    assert axes == [{"1", "2"}] * 2 and len(ends) == 4
    assert any("Bed comfort" in end and "Cabin space" in end for end in ends)
    figure.get_by_label("Axes").select_option("2 and 3")
    axes, ends = shown()
    assert axes == [{"2", "3"}] * 2
    assert any("Clean toilets" in end for end in ends)
    assert not any("Bed comfort" in end and "Cabin space" in end for end in ends)


def test_a_finding_leads_to_its_points_and_to_its_figures(page):
    finding = page.locator(".finding", has=page.locator("a[data-points]")).first
    link = finding.locator("a[data-points]")
    figure = page.locator(link.get_attribute("href"))
    link.click()
    page.wait_for_function("n => Math.abs(n.getBoundingClientRect().top) < 150", arg=figure.element_handle())
    marked = figure.locator(".map-label[opacity='1']").all_text_contents()
    assert 0 < len(marked) < len(labels(figure))
    assert all(text.split(":")[0].casefold() in finding.text_content().casefold() for text in marked)
    figure.locator(".map-stage").click(position={"x": 2, "y": 2})
    assert not figure.locator(".map-label:not([opacity='1'])").count()

    link = finding.get_by_role("link", name="See the figures")
    link.click()
    shown = page.locator(link.get_attribute("href")).inner_text()
    shares = finding.locator(".bars span").all_text_contents()
    assert len(shares) == 2 and all(share in shown for share in shares)


def test_a_dragged_label_stays_where_it_is_put_until_reset(page, screen):
    figure = figure_with(page, re.compile("^Couchette$"))
    label = figure.locator(".map-label", has_text="Couchette")
    start, shift = middle(label), np.array([70, -60])
    if screen == "phone":
        press(page, screen, start)
    drag(page, screen, start, start + shift)
    np.testing.assert_allclose(middle(label), start + shift, atol=2)
    moved = middle(label) - middle(figure.locator(".map-border"))
    figure.get_by_role("button", name="Reset").click()
    np.testing.assert_allclose(middle(label) - middle(figure.locator(".map-border")), moved - shift, atol=2)


def test_a_saved_map_has_its_title_base_and_warnings(page, document):
    figure, files = figure_with(page, "Too high"), {}
    for kind in ("SVG", "PNG"):
        with page.expect_download() as download:
            figure.get_by_role("button", name=f"Save as {kind}").click()
        assert re.fullmatch(rf"[\w-]+-axes-1-2\.{kind.lower()}", download.value.suggested_filename)
        files[kind] = download.value.path()
    picture = ElementTree.parse(files["SVG"]).getroot()
    text = " ".join(" ".join(picture.itertext()).split())
    section = document.sections[int(figure.get_attribute("id").split("-")[1]) - 1]
    assert all(
        part in text for part in [section.title, "Base:", "Synthetic data", "arch", "Meal taste", *labels(figure)]
    )
    with Image.open(files["PNG"]) as image:
        assert image.width >= 1300
        assert image.height / image.width == pytest.approx(int(picture.get("height")) / int(picture.get("width")))
        assert 0.01 < (np.array(image.convert("L")) < 128).mean() < 0.2


def test_the_keyboard_reaches_points_zooms_and_moves_labels(page):
    figure = figure_with(page, re.compile("^Couchette$"))
    figure.get_by_role("button", name="Save as SVG").focus()
    page.keyboard.press("Tab")
    names, step = [], grid_step(figure)
    for _ in range(figure.locator(".map-point").count()):
        page.keyboard.press("Enter")
        names.append(figure.locator("[aria-live] .map-name").text_content())
    assert len(set(names)) == len(names) and "Couchette" in names
    before = middle(figure.locator(".map-ring"))
    page.keyboard.press("ArrowUp")
    assert middle(figure.locator(".map-ring"))[1] < before[1]
    before = middle(figure.locator(".map-handle"))
    page.keyboard.press("Shift+ArrowDown")
    assert middle(figure.locator(".map-handle"))[1] > before[1] + 4
    page.keyboard.press("+")
    assert grid_step(figure) == pytest.approx(2 * step, rel=0.01)
    page.keyboard.press("Escape")
    assert figure.locator(".map-card").is_hidden()
    page.keyboard.press("0")
    assert grid_step(figure) == step


def test_print_shows_the_wide_map_on_its_chosen_axes_without_tools(page):
    figure = figure_with(page, "Bed comfort")
    figure.get_by_label("Axes").select_option("2 and 3")
    width = "document.querySelector('.map-stage > svg').getAttribute('width')"
    page.evaluate(f"addEventListener('beforeprint', () => window.printed = {width})")
    assert page.pdf().startswith(b"%PDF")
    assert page.evaluate("printed") == "780"
    page.emulate_media(media="print")
    assert figure.locator(".map-tools").is_hidden()
    assert figure.locator(".map-caption", has_text="Axis 3").is_visible()


def test_without_scripts_each_map_is_a_picture(visit, address):
    page = visit(address, java_script_enabled=False)
    figure = page.locator("figure.map:visible").first
    assert figure.locator("img").bounding_box()["height"] > 400
    with Image.open(io.BytesIO(figure.locator("img").screenshot())) as image:
        assert (np.array(image.convert("RGB")) == (0x00, 0x72, 0xB2)).all(axis=2).any()
    assert figure.locator(".plane:visible").count() == 1
    assert not page.locator(".map-tools").count()


def test_users_text_stays_text(visit, hostile_page, hostile, tmp_path):
    (path := tmp_path / "report.html").write_text(hostile_page, encoding="utf-8")
    page = visit(path.as_uri())
    figure = page.locator("figure.map")
    for text in hostile:
        figure.get_by_role("searchbox").fill(text)
        figure.get_by_role("searchbox").press("Enter")
        assert figure.locator(".map-name").text_content() == text
    with page.expect_download() as download:
        figure.get_by_role("button", name="Save as SVG").click()
    tags = {node.tag.partition("}")[2] for node in ElementTree.parse(download.value.path()).iter()}
    assert tags <= {"svg", "g", "rect", "path", "polygon", "polyline", "text", "tspan"}
    assert page.evaluate("window.hacked") is None


def test_axe_finds_nothing_serious(page, needed):
    needed("axe_playwright_python")
    from axe_playwright_python.sync_playwright import Axe

    word_map(page).get_by_role("searchbox").fill("pasillo")
    violations = Axe().run(page).response["violations"]
    serious = [found for found in violations if found["impact"] in ("serious", "critical")]
    assert not [(found["id"], [node["html"][:120] for node in found["nodes"][:3]]) for found in serious]
