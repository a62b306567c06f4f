"""`chimap open`, in a browser, against its own server on loopback."""

import json
import subprocess
import sys
import zipfile
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

import chimap
from chimap.analysis.study.file import read_study

MARKUP = "<img src=x onerror='window.hacked=1'>"
PATIENCE = 30_000
# The app, in which the saving of the title "Never" goes on until it is cancelled.
STALLING = """
import runpy, time
from chimap.app import history, work
change = history.History.change
def stalling(self, study):
    while study.title == "Never":
        work.progress("Stalling")
        time.sleep(0.02)
    change(self, study)
history.History.change = stalling
runpy.run_module("chimap", run_name="__main__")
"""


class App:
    def __init__(self, folder):
        self.folder = folder
        self.start()

    def start(self, *files):
        command = [sys.executable, "-c", STALLING, "open", *files, "--no-browser"]
        self.process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, text=True)
        self.address = self.process.stdout.readline().strip()

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def status(self, path, method="GET", **headers):
        connection = HTTPConnection(urlsplit(self.address).netloc)
        connection.request(method, path, headers={name.replace("_", "-"): value for name, value in headers.items()})
        status = connection.getresponse().status
        connection.close()
        return status


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    running = App(tmp_path_factory.mktemp("app"))
    yield running
    running.kill()


@pytest.fixture
def tab(browser, app):
    """Open a tab. It must raise no error, run none of the user's text, and ask no other server."""
    from playwright.sync_api import expect

    expect.set_options(timeout=PATIENCE)
    pages, errors, requests = [], [], []

    def open_tab(route=""):
        pages.append(page := browser.new_page(viewport={"width": 1280, "height": 900}))
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(app.address + route)
        return page

    yield open_tab, expect
    for page in pages:
        assert not page.locator("img[src=x]").count()
        page.close()
    assert not errors
    assert all(url.startswith(("http://127.0.0.1:", "blob:", "data:")) for url in requests)


def settled(page):
    page.wait_for_selector("main[aria-busy=false]")


def go(page, screen):
    settled(page)
    page.get_by_role("navigation").get_by_role("link", name=screen).click()
    page.wait_for_selector(f"nav a[aria-current]:text-is('{screen}')")


def drop(page, frame, name):
    content = frame.to_csv(index=False).encode()
    page.set_input_files("[type=file]", {"name": name, "mimeType": "text/csv", "buffer": content})
    page.wait_for_selector("#detail")


def test_only_its_own_page_with_the_token_is_answered(app):
    query = f"?{urlsplit(app.address).query}"
    for path in ("/", "/status", "/show/start", "/edit/undo", "/open", "/cancel", "/download/report.html", "/other"):
        assert {app.status(path + wrong, method) for wrong in ("", "?token=%C3%A9") for method in ("GET", "POST")} == {
            403
        }
    assert app.status("/", Connection="Upgrade", Upgrade="websocket") == 403
    assert app.status(f"/{query}") == 200
    assert app.status(f"/{query}", Host="example.invalid") == 403
    assert app.status(f"/{query}", Origin="http://example.invalid") == 403
    assert app.status(f"/open{query}", "POST", Content_Length=str(10**9 + 1)) == 413
    assert app.status(f"/chimap-studies{query}") == 404


def test_a_whole_job_with_markup_a_second_tab_and_a_restart(app, tab, passengers):
    (open_tab, expect), name = tab, f"{MARKUP}.csv"
    frame = passengers[["Age", "Purpose", "Class", "Ate on board"]][:400].astype("str").replace("Seat", MARKUP)
    page = open_tab()
    page.set_input_files("[type=file]", {"name": "bad.sav", "mimeType": "text/plain", "buffer": b"no"})
    expect(page.locator("form .mistake")).to_contain_text("bad.sav")
    drop(page, frame, name)
    expect(page.locator(".standfirst")).to_contain_text(name)

    page.get_by_label("Search the questions").fill("holiday")
    expect(page.locator(".entry:visible")).to_have_count(1)
    page.locator(".entry:visible").press("Enter")
    page.get_by_role("button", name="Merge or rename").click()
    expect(page.locator("#ticked .mistake")).to_contain_text("Tick some answers")
    page.get_by_label("Holiday", exact=True).check()
    page.get_by_label("Name for the ticked").fill("<b>Away</b>")
    page.keyboard.press("Enter")
    expect(page.locator(".bars li", has_text="<b>Away</b>")).to_contain_text(
        f"{(frame.Purpose == 'Holiday').mean():.0%}"
    )
    other = open_tab("#questions?question=Purpose")
    expect(other.locator(".bars")).to_contain_text("Away")
    page.get_by_role("button", name="Undo").click()
    expect(other.locator(".bars")).to_contain_text("Holiday")
    other.get_by_role("button", name="Redo").click()
    expect(page.locator(".bars")).to_contain_text("Away")
    other.goto("about:blank")

    go(page, "Maps")
    page.get_by_role("radiogroup", name="Age").get_by_label("active").check()
    settled(page)
    expect(page.locator(".verdict")).to_have_text("Beats chance")
    page.get_by_label("Find a label on the map").fill("18-29")
    expect(page.locator("#point table")).to_contain_text("18-29")
    page.get_by_role("button", name="Make passive").click()
    expect(page.locator(".chip")).to_contain_text("Age: 18-29")
    expect(page.locator(".verdict")).to_have_text("Beats chance")
    label = page.locator(".map-stage text", has_text="Sleeper").filter(has_not_text="Class").first
    box = label.bounding_box()
    page.mouse.move(box["x"] + 9, box["y"] + 6)
    page.mouse.down()
    page.mouse.move(box["x"] - 20, box["y"] + 46, steps=3)
    page.mouse.up()
    dragged = label.bounding_box()
    for button, place in ("Undo", box), ("Redo", dragged):
        settled(page)
        page.get_by_role("button", name=button).click()
        settled(page)
        expect(page.locator(".verdict")).to_have_text("Beats chance")
        assert label.bounding_box()["y"] == pytest.approx(place["y"], abs=2)
    assert dragged["y"] > box["y"] + 20

    go(page, "Tables")
    page.get_by_label("Rows").select_option("Class")
    page.get_by_label("Columns").select_option("Purpose")
    share = (frame.Class[frame.Purpose == "Business"] == MARKUP).mean()
    expect(page.locator("tr", has_text=MARKUP)).to_contain_text(f"{share:.0%}")

    go(page, "Hand over")
    page.get_by_label("Heading of finding 1").fill(f"Ours {MARKUP}")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Let chimap choose the findings again")).to_be_visible()
    with page.expect_download() as slides:
        page.get_by_role("button", name="Download the slides").click()
    assert b"Ours &lt;img" in zipfile.ZipFile(slides.value.path()).read("ppt/slides/slide2.xml")

    app.kill()
    expect(page.locator("#alert")).to_contain_text("chimap has stopped")
    (study,) = app.folder.glob("chimap-studies/*/study.toml")
    app.start(study)
    page = open_tab("#handover")
    expect(page.get_by_label("Heading of finding 1")).to_have_value(f"Ours {MARKUP}")
    with page.expect_download() as report:
        page.get_by_role("button", name="Download the report").click()
    chimap.analyze(study, output=app.folder / "again")
    assert report.value.path().read_bytes() == (app.folder / "again" / "report.html").read_bytes()
    assert json.loads((app.folder / "again" / "results.json").read_bytes())["findings"][0]["heading"].startswith("Ours")
    assert "[[analyses.labels]]" in study.read_text()


def test_the_demos_themes_and_segments_and_its_accessibility(tab):
    from axe_playwright_python.sync_playwright import Axe

    open_tab, expect = tab
    page = open_tab("#start")
    page.get_by_role("button", name="Open the demo").click()
    page.locator(".entry", has_text="Purpose").click()
    expect(page.locator("h1")).to_have_text("Purpose")
    found = Axe().run(page, options={"runOnly": ["wcag2a", "wcag2aa"]}).response["violations"]
    assert not [(each["id"], each["nodes"][0]["html"]) for each in found]
    go(page, "Themes")
    page.get_by_role("button", name="Find themes").click()
    page.locator(".word input").first.check()
    page.get_by_label("Or to a new theme").fill(MARKUP)
    page.get_by_role("button", name="Move", exact=True).click()
    expect(page.locator(".theme [name=name]").last).to_have_value(MARKUP)
    go(page, "Segments")
    page.get_by_label("How many").select_option("2")
    page.get_by_role("button", name="Find segments").click()
    expect(page.locator(".portrait")).to_have_count(2)
    page.get_by_label("Name of segment 1").fill("Ours")
    page.keyboard.press("Enter")
    settled(page)
    page.get_by_role("link", name="Cross questions with them").click()
    expect(page.locator("thead")).to_contain_text("Ours")


def test_typing_outlasts_the_redraws_and_a_change_can_be_cancelled(app, tab, passengers):
    (open_tab, expect), held = tab, []
    page = open_tab("#start")
    drop(page, passengers[["Purpose", "Class", "Ate on board"]][:300], "typing.csv")
    study = app.folder / "chimap-studies" / "typing" / "study.toml"
    go(page, "Maps")
    # The first name is saved only once the second is sent and the third is half typed.
    page.route("**/edit/*", lambda route: held.append(route), times=1)
    page.get_by_label("Axis 1, left end").focus()
    with page.expect_request("**/edit/*"):
        for key in [*"Cheap", "Tab", *"Dear", "Tab", *"Wk", "ArrowLeft"]:
            page.keyboard.press(key)
    page.wait_for_selector("main[aria-busy=true]")
    held[0].continue_()
    settled(page)
    assert read_study(study).analyses[0].axis_names == (("Cheap", "Dear"),)
    for key in [*"or", "Enter"]:
        page.keyboard.press(key)
    settled(page)
    assert read_study(study).analyses[0].axis_names == (("Cheap", "Dear"), ("Work",))

    go(page, "Hand over")
    before = study.read_bytes()
    page.get_by_label("The report's title").fill("Never")
    page.keyboard.press("Enter")
    expect(page.locator("#progress")).to_contain_text("Stalling")
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("form .mistake")).to_have_text("Cancelled. Nothing was changed.")
    expect(page.get_by_label("The report's title")).to_have_value("Typing")
    assert study.read_bytes() == before


def test_by_keyboard_alone(tab, passengers):
    open_tab, expect = tab
    page, frame = open_tab("#start"), passengers[:300].drop(columns="Weight")
    drop(page, frame, "keys.csv")
    page.get_by_label("Search the questions").focus()
    for key in ["Tab", "Tab"]:
        page.keyboard.press(key)
    expect(page.locator("#detail :focus")).to_have_count(1)
    page.get_by_label("Search the questions").fill("couchette sleeper seat single")
    page.keyboard.press("Enter")
    share = (frame["Class"] == "Sleeper").mean()
    expect(page.locator(".answers li", has_text="Sleeper")).to_contain_text(f"{share:.0%}")
    moved = page.locator(".answers bdi").first.inner_text()
    page.get_by_label(f"Move {moved} down").focus()
    for _ in range(2):
        page.keyboard.press("Enter")
        settled(page)
    expect(page.locator(".answers bdi").last).to_have_text(moved)
    expect(page.locator(".answers :focus")).to_have_count(1)

    go(page, "Tables")
    page.get_by_label("Find in the list").first.fill("BOARD ate")
    expect(page.locator(".found button")).to_have_text(["Ate on board"])
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Ate on board")
