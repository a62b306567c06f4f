import json

import pytest

BOXES = "nodes => nodes.map(n => n.getBoundingClientRect()).map(r => [r.left, r.top, r.right, r.bottom])"


@pytest.fixture(scope="module")
def page(browser):
    from plotly.offline import get_plotlyjs

    page = browser.new_page(viewport={"width": 900, "height": 1000})
    page.set_content("<div id='map'></div>")
    page.add_script_tag(content=get_plotlyjs())
    return page


def show(page, figure):
    page.evaluate("text => Plotly.newPlot('map', JSON.parse(text)).then(() => 0)", json.dumps(figure, allow_nan=False))
    notes = figure["layout"]["annotations"]
    return [f".annotation[data-index='{n}'] text" for n, note in enumerate(notes) if note.get("name") == "label"]


@pytest.mark.parametrize(("width", "height", "at_least"), [(800, None, 30), (350, None, 8), (600, 600, 15)])
def test_labels_neither_overlap_nor_leave_the_frame_in_a_browser(page, crowded, check_boxes, width, height, at_least):
    labels = show(page, crowded.plotly_json(width, height))
    (frame,) = page.eval_on_selector_all(".xy .nsewdrag", BOXES)
    check_boxes(page.eval_on_selector_all(", ".join(labels), BOXES), frame, at_least)
    across, down = page.evaluate("['xaxis', 'yaxis'].map(name => map._fullLayout[name]._m)")
    assert across == pytest.approx(-down, rel=1e-3)


def test_text_stays_as_typed_in_labels_and_on_hover(page, map_of):
    typed = ["$5 to $10", "<b>R&D</b> &amp;", "%{x}", "<a href='#'>link</a>"]
    labels = show(page, map_of(typed).plotly_json())
    assert {page.text_content(label) for label in labels} == set(typed)
    hovered = set()
    for point in range(len(typed)):
        page.evaluate("pointNumber => Plotly.Fx.hover('map', [{curveNumber: 0, pointNumber}])", point)
        page.wait_for_function(
            "seen => !seen.includes(map.querySelector('.hovertext tspan')?.textContent ?? '')", arg=["", *hovered]
        )
        hovered.add(page.text_content(".hovertext tspan"))
    assert hovered == set(typed)


def test_the_plain_figure_passes_plotlys_validation(map_of):
    description = map_of([("q", "a"), ("q", "b"), ("r", "a")], title="Title")
    figure = description.interactive(500, 400)
    assert (figure.layout.width, figure.layout.height) == (500, 400)
    assert len(figure.data) == len(description.plotly_json(500, 400)["data"])
