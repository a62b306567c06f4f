import pytest

from chimap.export.html import render_page
from chimap.narrative.compose import compose

SCREENS = {
    "laptop": {"viewport": {"width": 1200, "height": 1000}},
    "phone": {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True},
}


@pytest.fixture(scope="session")
def document(demo_report):
    return compose(demo_report)


@pytest.fixture(scope="session")
def address(document, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "report.html"
    path.write_text(render_page(document), encoding="utf-8")
    return path.as_uri()


@pytest.fixture(params=SCREENS)
def screen(request):
    return request.param


@pytest.fixture
def visit(browser):
    """Open a page offline. It must raise no error, and ask for no other file."""
    pages, errors, requests = [], [], []

    def open_page(address, screen="laptop", **settings):
        pages.append(page := browser.new_page(offline=True, **SCREENS[screen], **settings))
        page.set_default_timeout(10_000)
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("request", lambda request: request.url == address or requests.append(request.url))
        page.goto(address)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not errors
    assert not [url for url in requests if not url.startswith(("data:", "blob:"))]


@pytest.fixture
def page(visit, address, screen):
    return visit(address, screen)
