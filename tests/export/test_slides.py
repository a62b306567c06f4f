import io
import re
import shutil
import subprocess
from dataclasses import replace
from itertools import combinations
from zipfile import ZipFile

import numpy as np
import openpyxl
import pandas as pd
import pptx
import pytest
from lxml import etree
from pptx.util import Pt
from synthetic_templates import LOGO, SAMPLE, agency_template

import chimap
from chimap import ChimapError, ChimapWarning
from chimap.analysis.study.model import Slides
from chimap.export.slides import open_template, write_slides
from chimap.narrative.compose import compose
from chimap.narrative.deck import slides_of
from chimap.narrative.document import Bar, Fact, Label, Row, Table, Trend, TrendLine, Unit
from chimap.narrative.slides import Bars, Slide

LOOKS = {"own": None, "dark.potx": {"dark": True}, "wide.pptx": {"wide": True}}


def written(slides, path, template=""):
    write_slides(slides, open_template(str(template), {}), "Title", path)
    return pptx.Presentation(path)


def chosen(document, *deck):
    return slides_of(document, Slides.read({"deck": deck}))


def charts(page):
    return [shape for shape in page.shapes if shape.has_chart]


def text_of(page):
    return " ".join(page.element.xpath(".//a:t/text()"))


def sheet_of(chart):
    return openpyxl.load_workbook(io.BytesIO(chart.part.chart_workbook.xlsx_part.blob)).active


def overlap(one, other, slack=0):
    """Of two boxes as (left, top, right, bottom)."""
    return (np.minimum(one[2:], other[2:]) - np.maximum(one[:2], other[:2]) > slack).all()


def box(shape):
    return np.array([shape.left, shape.top, shape.left + shape.width, shape.top + shape.height]) / Pt(1)


@pytest.fixture(scope="module")
def document(demo_report):
    return compose(demo_report)


@pytest.fixture(scope="module", params=LOOKS)
def deck(request, document, tmp_path_factory):
    """The demo's usual slides and some tables, on each template: the file, and the template's name."""
    folder, look = tmp_path_factory.mktemp("slides"), LOOKS[request.param]
    template = agency_template(folder / request.param, **look) if look else ""
    grid = next(result.name for result in document.questions if result.matrix or len(result.bars) > 9)
    slides = chosen(document) + chosen(document, {"show": "question", "of": grid}, {"show": "groups", "of": grid})
    written(slides, folder / "slides.pptx", template)
    return folder / "slides.pptx", request.param


def test_the_usual_deck_is_a_dozen_findings_with_their_bases(document, tmp_path):
    cover, summary, *pages, _ = written(chosen(document), tmp_path / "slides.pptx").slides
    assert len(pages) == 9
    assert "Synthetic data" in text_of(cover)
    assert all(finding.heading in text_of(summary) for finding in document.findings)
    titles = [page.shapes.title.text for page in pages]
    assert [title for title in titles if title in {f.heading for f in document.findings}] == [
        finding.heading for finding in document.findings
    ]
    assert set(titles) <= {finding.heading for finding in document.finding_numbers} and len(set(titles)) == len(titles)
    for page in pages:
        (footer,) = page.element.xpath(".//p:sp[.//p:ph/@type='ftr']//a:t/text()")
        assert re.search("Base: .*Source: .*Synthetic data", footer)
        assert len(charts(page)) == 1 and not page.element.xpath(".//p:pic")


def test_nothing_leaves_its_slide_or_covers_anything_else(deck):
    presentation = pptx.Presentation(deck[0])
    width, height = presentation.slide_width.pt, presentation.slide_height.pt
    left, top = width + LOGO[0], LOGO[1]
    logo = [np.array([left, top, left + LOGO[2], top + LOGO[3]])] * (deck[1] != "own")
    for page in list(presentation.slides)[1:]:
        boxes = [box(shape) for shape in page.shapes]
        assert all(min(each) >= 0 and each[2] <= width and each[3] <= height for each in boxes)
        assert not any(overlap(*pair, slack=0.5) for pair in combinations(boxes + logo, 2))
        assert all(shape.text_frame.text for shape in page.placeholders)


@pytest.mark.skipif(not (shutil.which("soffice") and shutil.which("pdftotext")), reason="needs LibreOffice")
def test_no_two_words_overlap_in_libreoffice(deck, tmp_path):
    profile = f"-env:UserInstallation={(deck[0].parents[1] / 'office').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", tmp_path, deck[0]], check=True)
    found = subprocess.run(["pdftotext", "-bbox", tmp_path / "slides.pdf", "-"], capture_output=True, check=True)
    pages = list(etree.fromstring(found.stdout).iter("{*}page"))
    assert len(pages) == len(pptx.Presentation(deck[0]).slides)
    for page in pages:
        words = [(word.text, np.array(word.values(), float)) for word in page]
        assert words and max(place[3] for _, place in words) < float(page.get("height"))
        # A word's box is taller than its letters.
        assert [(a, b) for (a, one), (b, other) in combinations(words, 2) if overlap(one, other, slack=4)] == []


def test_the_file_is_whole_and_keeps_nothing_of_the_samples(deck):
    with ZipFile(deck[0]) as file:
        parts = {name: file.read(name) for name in file.namelist()}
        assert len(parts) == len(file.namelist())
    assert not [name for name, content in parts.items() if SAMPLE.encode() in content or "thumbnail" in name]
    assert b"presentation.main" in parts["[Content_Types].xml"] and b"sectionLst" not in parts["ppt/presentation.xml"]
    for name, content in parts.items():
        folder, _, leaf = name.rpartition("/")
        links = set(re.findall(rb'Id="(\w+)"', parts.get(f"{folder}/_rels/{leaf}.rels", b"")))
        assert set(re.findall(rb'r:(?:id|embed)="(\w+)"', content)) <= links, name


def test_a_template_gives_its_layouts_footer_fonts_and_colours(deck):
    cover, summary, *pages = pptx.Presentation(deck[0]).slides
    if deck[1] != "own":
        assert [page.slide_layout.name for page in (cover, summary)] == ["Maquette 0", "Maquette 1"]
        assert all("© Acme Research" in text_of(page) for page in pages)
    for page in pages:
        xml = b"".join([page.part.blob, *(shape.chart.part.blob for shape in charts(page))])
        assert b"typeface" not in xml and page.element.xpath(".//a:fld[@type='slidenum']")
        assert not charts(page) or b'schemeClr val="accent1"' in xml


def test_a_map_has_the_models_points_equal_scales_and_labels_of_its_own(demo_report, document, tmp_path):
    (page,) = written(chosen(document, {"show": "map", "of": 1}), tmp_path / "slides.pptx").slides
    (frame,) = charts(page)
    xml, sheet = frame.chart.part._element, sheet_of(frame.chart)
    spans = np.subtract(*(np.array(xml.xpath(f".//c:valAx//c:{end}/@val"), float) for end in ("max", "min")))
    shares = np.array(xml.xpath(".//c:plotArea/c:layout//*[self::c:w or self::c:h]/@val"), float)
    across, up = shares * (frame.width, frame.height) / spans
    assert across == pytest.approx(up, rel=1e-5)
    assert xml.xpath(".//c:layoutTarget/@val") == ["inner"]

    places = {}
    for series in xml.xpath(".//c:ser[c:dLbls]"):
        cells = [
            sheet[reference.partition("!")[2].replace("$", "")] for reference in series.xpath("*/c:numRef/c:f/text()")
        ]
        xy = np.array([[cell.value for (cell,) in column] for column in cells]).T
        assert np.array(series.xpath("*/c:numRef//c:v/text()"), float) == pytest.approx(xy.T.ravel())
        for label in series.xpath(".//c:dLbl"):
            places[" ".join(label.xpath(".//a:t/text()"))] = xy[int(label.xpath("c:idx/@val")[0])]
    coordinates = demo_report.analyses[0].model.columns_.coordinates
    for point in [("Class", "Sleeper"), ("Purpose", "Holiday")]:
        assert places[point[1]] == pytest.approx(coordinates.loc[point][:2].to_numpy())


def test_the_points_of_a_maps_title_are_labelled_in_bold(document, tmp_path):
    (page,) = written(chosen(document, {"show": "map", "of": 1}), tmp_path / "slides.pptx").slides
    bold = charts(page)[0].chart.part._element.xpath(".//a:r[a:rPr/@b='1']/a:t/text()")
    assert len(bold) == 2 and all(f"“{name}”" in page.shapes.title.text for name in bold)


def test_users_text_stays_text(hostile_report, hostile, tmp_path):
    document = compose(hostile_report)
    odd = Slide("a\x00b\x1f", "\ud800", Bars("<r>x</r>", [Bar("{=A1}\x02", 0.001, 9), Bar("http://a.b", 1.0, 9)]))
    slides = [*chosen(document, "title", "map", "question", "groups"), odd]
    pages = list(written(slides, tmp_path / "slides.pptx").slides)
    assert pages[0].shapes.title.text == hostile[0]
    found = [shape.chart for page in pages for shape in charts(page)]
    cells = [cell for chart in found for row in sheet_of(chart).iter_rows() for cell in row]
    assert {cell.data_type for cell in cells} == {"s", "n"} and not any(cell.hyperlink for cell in cells)
    assert set(hostile) <= {cell.value for cell in cells}
    assert set(found[1].plots[0].categories) == set(hostile)
    assert b"&lt;1%" in found[-1].part.blob


def test_what_a_slide_cannot_hold_runs_on_and_none_of_it_is_lost(tmp_path):
    bars = [Bar(f"Answer {number}", number / 100, 200) for number in range(60)]
    facts = [Fact(f"Point {number}.", ["word " * 60]) for number in range(12)]
    pages = list(written([Slide("Bars", "", Bars("", bars)), Slide("Facts", "", facts)], tmp_path / "s.pptx").slides)
    found = [shape.chart for page in pages for shape in charts(page)]
    assert [value for chart in found for value in chart.series[0].values] == [bar.value for bar in bars]
    assert len(found) > 1 and len({chart.value_axis.maximum_scale for chart in found}) == 1
    assert pages[0].shapes.title.text == f"Bars (1/{len(found)})"
    assert len(pages) > len(found) + 1
    assert re.findall(r"Point \d+\.", " ".join(map(text_of, pages))) == [fact.term for fact in facts]


def test_a_wide_table_is_cut_between_its_banners_and_keeps_every_figure(tmp_path):
    columns = [Label(banner, f"{banner} {number}") for banner in ("Region", "Occupation") for number in range(11)]
    rows = [Row(Label("", f"Answer {n}"), Unit.SHARE, [(n + c + 1) / 100 for c in range(22)]) for n in range(40)]
    table = Table("", columns, [*rows, Row(Label("", "Base"), Unit.PEOPLE, [500] * 22)])
    found = {}
    for page in written([Slide("Table", "", table)], tmp_path / "slides.pptx").slides:
        (frame,) = (shape for shape in page.shapes if shape.has_table)
        banners, (_, *names), *lines, base = ([cell.text for cell in row.cells] for row in frame.table.rows)
        assert "".join(banners).strip() in ("Region", "Occupation") and base == ["Base"] + ["500"] * 11
        found |= {(line[0], name): text for line in lines for name, text in zip(names, line[1:], strict=True)}
    assert found == {(f"Answer {n}", columns[c].name): f"{n + c + 1}%" for n in range(40) for c in range(22)}


def test_a_wave_that_was_not_compared_is_a_gap(tmp_path):
    trend = Trend("Drink", ("2019", "2020", "2021"), (TrendLine("Tea", (0.2, np.nan, 0.4), (90, np.nan, 80)),))
    (page,) = written([Slide("More tea", "", trend)], tmp_path / "slides.pptx").slides
    chart = charts(page)[0].chart
    assert (list(chart.plots[0].categories), chart.series[0].values) == (list(trend.waves), (0.2, None, 0.4))
    assert [cell.value for cell in sheet_of(chart)["A"]][1:] == list(trend.waves)


def test_a_change_between_waves_has_its_trend(quick):
    rng = np.random.default_rng(0)
    year = np.repeat([2021, 2022, 2023], 300)
    tea = rng.random(900) < (year - 2020) / 5
    data = pd.DataFrame({"Year": year, "Drink": np.where(tea, "Tea", "Cocoa"), "Seat": rng.choice(["In", "Out"], 900)})
    slides = chosen(compose(quick(data, wave="Year", method="mca", questions=["Drink", "Seat"])))
    slide = next(slide for slide in slides if isinstance(slide.body, Trend))
    shares = data["Drink"].eq(slide.body.lines[0].name).groupby(year).mean()
    assert slide.body.lines[0].shares == pytest.approx(shares.tolist()) and "Base: 300 people" in slide.footer


def test_segments_have_their_sizes_portraits_and_map(quick, trips, tmp_path):
    document = compose(quick(trips, method="mca", questions=["Purpose", "Class", "Age"], segments=3))
    sizes, portraits, places = list(written(chosen(document), tmp_path / "slides.pptx").slides)[2:5]
    names = [portrait.name for portrait in document.segments.portraits]
    assert sum(charts(sizes)[0].chart.series[0].values) == pytest.approx(1)
    assert all(name in text_of(portraits) for name in names)
    assert set(names) <= {series.name for series in charts(places)[0].chart.series}


def test_a_small_slide_is_the_usual_one_to_scale(document, tmp_path):
    small = pptx.Presentation(agency_template(tmp_path / "usual.pptx", wide=True))
    small.slide_width, small.slide_height = Pt(480), Pt(270)
    for owner in (small.slide_master, *small.slide_layouts):
        for length in owner.element.xpath(".//a:xfrm/*/@* | .//a:bodyPr/@*[contains(name(), 'Ins')] | .//a:defRPr/@sz"):
            length.getparent().set(length.attrname, str(int(length) // 2))
    small.save(tmp_path / "small.pptx")
    slides = chosen(document, {"show": "map", "of": 1})
    pages = [written(slides, tmp_path / "s.pptx", tmp_path / name).slides[0] for name in ("usual.pptx", "small.pptx")]
    usual, halved = (np.array([box(shape) for shape in page.shapes]) for page in pages)
    assert halved == pytest.approx(usual / 2, abs=0.01)
    usual, halved = (np.array(charts(page)[0].chart.element.xpath(".//a:rPr/@sz"), float) for page in pages)
    assert halved == pytest.approx(usual / 2, abs=5)


def test_the_study_chooses_and_orders_the_slides(document):
    own = {"show": "question", "of": ["Class", "Age"], "title": "Who travels"}
    slides = chosen(document, "about", own, {"show": "finding", "of": [2, 1]})
    titles = ["About the survey", "Who travels", "Who travels", *(f.heading for f in document.findings[1::-1])]
    assert [slide.title for slide in slides] == titles
    assert {bar.label for bar in slides[1].body.bars} == {"Seat", "Couchette", "Sleeper"}


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"show": "map", "of": 40}, r"deck\[2\]: There is no map '40'"),
        ({"show": "finding", "of": 0}, "There is no finding '0'"),
        ({"show": "question", "of": "Shoe size"}, "no result for 'Shoe size'"),
        ({"show": "about", "of": 1}, "takes no “of”"),
        ("pie", r"deck\[2\].show must be 'title', "),
    ],
)
def test_a_mistake_in_the_deck_is_named(document, choice, message):
    with pytest.raises(ChimapError, match=message):
        chosen(document, "title", choice)


def test_a_finding_on_a_subgroup_or_behind_a_filter_says_so(quick, passengers, document):
    meal = next(f for f in document.finding_numbers if "Meal price" in f.questions)
    (slide,) = chosen(replace(document, findings=[meal]), "finding")
    assert "“Yes” to “Ate on board”" in slide.footer
    report = quick(passengers, method="mca", questions=["Purpose", "Age"], among={"Class": "Seat"})
    assert all(slide.footer.count("“Seat”") for slide in chosen(compose(report))[1:])
    (summary,) = chosen(document := compose(report), "summary")
    assert all("“Seat”" in fact.texts[-1] for fact, f in zip(summary.body, document.findings, strict=True) if f.section)


def _shapeless(path):
    deck = pptx.Presentation()
    shapes = deck.slide_layouts[1].element.xpath(".//p:spTree")[0]
    shapes.getparent().remove(shapes)
    deck.save(path)


def _untitled(path):
    deck = pptx.Presentation()
    for layout in deck.slide_layouts:
        for title in layout.element.xpath(".//p:sp[.//p:ph[@type='title' or @type='ctrTitle']]"):
            title.getparent().remove(title)
    deck.save(path)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: None, "There is no such file"),
        (lambda path: path.write_text("text"), "not a PowerPoint template"),
        (lambda path: openpyxl.Workbook().save(path), "not a PowerPoint template"),
        (lambda path: ZipFile(path, "w").close(), "not a PowerPoint template"),
        (lambda path: path.write_bytes(agency_template(path).read_bytes()[:9000]), "is damaged"),
        (_shapeless, "is damaged"),
        (_untitled, "None of its layouts has a title"),
    ],
)
def test_a_bad_template_stops_the_run_before_any_work(quick, trips, tmp_path, make, message):
    make(path := tmp_path / "agency.pptx")
    with pytest.raises(ChimapError, match=f"agency.pptx. .*{message}"):
        quick(trips, output=tmp_path / "out", template=path, progress=pytest.fail)
    assert not (tmp_path / "out").exists()


@pytest.mark.usefixtures("undrawn")
def test_slides_are_part_of_the_report(quick, trips, tmp_path):
    out = tmp_path / "out"
    quick(trips, output=out, template=agency_template(tmp_path / "agency.potx"))
    first = (out / "slides.pptx").read_bytes()
    assert 'template = "../agency.potx"' in (out / "study.toml").read_text("utf-8")
    (out / "slides.pptx").write_bytes(b"edited")
    with pytest.warns(ChimapWarning, match="what you edited .'slides.pptx'"):
        chimap.analyze(out / "study.toml", output=out)
    assert ((out / "earlier/slides.pptx").read_bytes(), (out / "slides.pptx").read_bytes()) == (b"edited", first)
    with pytest.raises(ChimapError, match="would be overwritten"):
        quick(trips, output=out, template=out / "slides.pptx")
    with pytest.warns(ChimapWarning, match="study-2.toml"):
        chimap.analyze(out / "study.toml", output=out, slides=False)
    assert not (out / "slides.pptx").exists()


def test_a_chart_of_the_vote_names_the_undecided_that_it_leaves_out(quick):
    vote = ["Red party"] * 90 + ["Blue party"] * 50 + ["Green party"] * 20 + ["Don't know"] * 40
    poll = pd.DataFrame(
        {
            "Which party would you vote for?": vote,
            "Gender": ["Female", "Male", "Male", "Female", "Male"] * 38 + ["Female"] * 10,
        }
    )
    deck = slides_of(compose(quick(poll)), Slides())
    (slide,) = (slide for slide in deck if "leads, with 45%" in slide.title)
    assert [bar.value for bar in slide.body.bars] == pytest.approx([0.45, 0.25, 0.1])
    assert slide.remarks == ["The chart leaves out “Don't know” (20%)."]
