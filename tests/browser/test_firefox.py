"""Playwright drives only its own build of Firefox, so the system's is driven by Mozilla's Marionette."""

import socket

import pytest

FIGURE = "figure.map:has(input[placeholder='Find a word'])"


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module")
def firefox(needed, downloads, tmp_path_factory):
    program = needed("marionette_driver", "firefox-esr", "firefox")
    from marionette_driver.marionette import Marionette

    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    folder = tmp_path_factory.mktemp("firefox")
    preferences = {"browser.download.folderList": 2, "browser.download.dir": str(downloads)}
    driver = Marionette(
        port=port, bin=program, headless=True, prefs=preferences, workspace=str(folder), gecko_log=str(folder / "log")
    )
    driver.start_session()
    yield driver
    driver.cleanup()


@pytest.mark.parametrize("width", [1200, 500])
def test_hover_zoom_search_axes_keys_and_saving(firefox, address, downloads, width):
    from marionette_driver import Wait
    from marionette_driver.keys import Keys

    def find(selector):
        return firefox.find_element("css selector", f"{FIGURE} {selector}")

    def texts(selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(node => node.textContent)"
        return firefox.execute_script(script, [f"{FIGURE} {selector}"])

    firefox.set_window_rect(width=width, height=1000)
    firefox.navigate(address)
    # From its buttons down: around a centred map, they may lie under the contents bar.
    top = find("[aria-label='Zoom in']")
    firefox.execute_script("arguments[0].scrollIntoView({block: 'start', behavior: 'instant'})", [top])
    whole = texts(".map-label")
    firefox.actions.sequence("pointer", "mouse").pointer_move(0, 0, origin=find(".map-label")).perform()
    assert texts(".map-name") == whole[:1]
    assert "Base: " in find(".map-card").text

    find("[aria-label='Zoom in']").click()
    assert set(texts(".map-label")) - set(whole)
    find(".map-stage").send_keys("0", Keys.ENTER)
    assert texts(".map-label") == whole and texts(".is-chosen .map-name")

    find("input").send_keys("pequena")
    assert texts(".map-name") == ["pequeña"]
    find("option:nth-child(3)").click()
    assert "Axis 3" in find(".plane:not([hidden])").text and "Axis 3" in " ".join(texts(".map-caption"))

    before = set(downloads.glob("*.png"))
    find("[aria-label='Save as PNG']").click()
    saved = Wait(firefox, 20).until(lambda _: [p for p in set(downloads.glob("*.png")) - before if p.stat().st_size])
    assert saved[0].read_bytes().startswith(b"\x89PNG")
