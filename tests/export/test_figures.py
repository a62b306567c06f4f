import json
import re
from dataclasses import replace

import numpy as np
import pptx
import pytest
from PIL import Image

import chimap
from chimap import ChimapError, ChimapWarning
from chimap.narrative.compose import compose
from chimap.plot.plane import project

CLOSED = {"method": "mca", "questions": ["Purpose", "Class", "Age", "Ate on board"]}
STUDY = """
format = 2
files = ["trips.csv"]
permutations = 0
replicates = 0
slides.deck = ["map"]

[figures]
width = 140
height = 160
dpi = 254
formats = ["pdf", "png"]
greyscale = true
colours = {Class = "teal", Business = "#A00", Nowhere = "black"}

[[analyses]]
method = "mca"
questions = ["Purpose", "Class", "Age"]
axis_names = ["Spending", ["Young", "Old"]]
"""


def test_the_study_sets_the_files_and_its_names_and_colours_reach_the_page_and_the_slides(trips, tmp_path):
    (tmp_path / "mine.toml").write_text(STUDY)
    with pytest.warns(ChimapWarning, match=r"no map or chart has 'Nowhere'\."):
        chimap.analyze(tmp_path / "mine.toml", output=tmp_path / "out")
    pdf, png = sorted((tmp_path / "out/maps").iterdir())
    size = re.search(rb"/MediaBox \[ 0 0 (\S+) (\S+)", pdf.read_bytes()).groups()
    assert np.array(size, float) * 25.4 / 72 == pytest.approx([140, 160])
    assert b"/Type3" not in pdf.read_bytes()
    with Image.open(png) as image:
        assert image.size == (1400, 1600) and image.info["dpi"] == pytest.approx((254, 254))
        assert np.ptp(np.asarray(image)[..., :3], axis=2).max() == 0

    page = (tmp_path / "out/report.html").read_text("utf-8")
    data = json.loads(re.search(r'<script type="application/json">(.*?)</script>', page, re.DOTALL)[1])
    plane = data["planes"][0]
    legend = {name: data["looks"][look]["colour"] for name, look in plane["legend"]}
    assert (legend["Class"], legend["Business"]) == ("#008080", "#aa0000")
    (slide,) = pptx.Presentation(tmp_path / "out/slides.pptx").slides
    (chart,) = (shape.chart for shape in slide.shapes if shape.has_chart)
    fills = {s.name: str(s.marker.format.fill.fore_color.rgb) for s in chart.series if s.name in ("Class", "Business")}
    assert fills == {"Class": "008080", "Business": "AA0000"}
    for texts in ([caption[0] for caption in plane["layouts"][-1]["captions"]], slide.element.xpath(".//a:t/text()")):
        assert {"↑ Old", "↓ Young"} <= set(texts) and "Axis 1, “Spending”" in " ".join(texts)
    assert "<h4>Axis 1, “Spending”" in page


def test_in_greyscale_no_two_groups_look_alike(demo_report):
    for figure in compose(demo_report).figures:
        looks = list(project(replace(figure.picture, greyscale=True)).looks.values())
        assert len({(look.shape, look.hollow) for look in looks}) == len(looks)


def test_a_figure_without_titles_still_says_that_it_is_synthetic(quick, trips):
    report = quick(trips, synthetic=True, figures={"titles": False, "width": 85}, **CLOSED)
    svg = compose(report).sections[0].figure.drawn(["svg"]).files["svg"].decode()
    assert "Synthetic data" in svg and "Base:" not in svg
    assert float(re.search(r'width="([\d.]+)pt"', svg)[1]) == pytest.approx(85 / 25.4 * 72)
    assert min(map(float, re.findall(r"font-size: ([\d.]+)px", svg))) >= 8


def test_a_figure_is_never_cut_short(quick, trips):
    figure = compose(quick(trips, figures={"width": 60, "height": 60}, **CLOSED)).sections[0].figure
    with pytest.raises(ChimapError, match=r"figures\.height is too small"):
        figure.drawn(["pdf"])


@pytest.mark.parametrize(
    ("figures", "message"),
    [
        ({"width": 7}, "figures.width must be greater than or equal to 60"),
        ({"width": 1000, "dpi": 600}, "figures.dpi gives more than 10,000 pixels"),
        ({"formats": "jpg"}, r"figures.formats\[1\] must be 'pdf', 'png' or 'svg'"),
        ({"colours": {"Class": "url(x)"}}, "figures.colours.Class must be a colour"),
        ({"grayscale": True}, "Did you mean 'greyscale'"),
    ],
)
def test_a_bad_setting_is_named_before_any_work(quick, trips, figures, message):
    with pytest.raises(ChimapError, match=message):
        quick(trips, figures=figures, progress=pytest.fail)
