import html
import re
import zipfile
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import chimap
from chimap.demo import SCORES
from chimap.export.html import render_page
from chimap.export.maps import Drawings, file_stem
from chimap.export.output import PAGE, WORKBOOK, presenting
from chimap.export.workbook import write_workbook
from chimap.narrative.compose import compose

CLOSED = ["Purpose", "Class", "Ate on board"]


@pytest.fixture
def undrawn_page(unplaced):
    """The page's text. Its maps are described, but drawing them is slow and is tested apart."""
    return lambda report: text_of(render_page(compose(report)))


def text_of(page):
    body = re.sub(r"<(script|style)\b.*?</\1>", "", page, flags=re.DOTALL)
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", body)).split())


def test_the_demo_reads_in_order_and_says_that_it_is_synthetic(demo_report, undrawn_page):
    text = undrawn_page(demo_report)
    parts = [
        "Synthetic data",
        "Main findings",
        "after weighting",
        "Beats chance",
        "How to read it",
        "What the axes oppose",
    ]
    parts += ["In their own words", "Words that match", "All questions", "About the survey", "For the analyst", "NumPy"]
    places = [text.index(part) for part in parts]
    assert places == sorted(places)
    assert "(adjusted)" in text
    assert not re.search(r"--\w|chimap", text[: text.index("For the analyst")]), "the client reads no options"
    assert not re.search(r"\bnan\b|\bNone\b|R0\d\d\d|\w=['\w]", text)
    assert not re.search("inertia|eigenvalue|axis|p =", text[places[1] : text.index("Map 1")], re.IGNORECASE)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("JCA", {"method": "jca", "questions": CLOSED}),
        ("CA", {"method": "ca", "questions": CLOSED[:2]}),
        ("ClassSpecificMCA", {"method": "class-specific", "questions": CLOSED, "among": {"Gender": ["Woman"]}}),
        ("PCA", {"method": "pca", "questions": SCORES[4:9], "clusters": 3}),
        ("FAMD", {"method": "famd", "questions": [*SCORES[:3], *CLOSED]}),
        ("MFA", {"method": "mfa", "groups": {"comfort": SCORES[:3], "trip": CLOSED}}),
        ("MFAGalt", {"text": "What should we improve?", "context": [*SCORES[5:8], "Class"], "clusters": 2}),
    ],
)
def test_every_method_gets_a_section_with_findings(name, options, passengers, undrawn_page):
    report = chimap.analyze(passengers[:700], output=None, permutations=39, replicates=20, **options)
    text = undrawn_page(report)
    assert report.analyses[0].method == name
    assert report.analyses[0].guide.name in text
    assert re.search(r"\d%.*?, against", text[: text.index("Map 1")])
    assert ("Solutions compared" in text) == ("clusters" in options)
    assert ("Cluster 2:" in text) == ("text" in options)
    assert not re.search(r"\bnan\b", text)


def test_users_text_stays_text_in_the_page_and_its_json(hostile_page, hostile):
    assert hostile_page.count("<script") - hostile_page[hostile_page.index("</main>") :].count("<script") == 1
    assert all(own in text_of(hostile_page) for own in hostile)
    assert not re.search("<img src=x|<i>First|<b>bold", hostile_page)


def test_users_text_stays_text_in_maps_and_their_names(hostile_report, tmp_path):
    (tmp_path / "maps").mkdir()
    with presenting(compose(hostile_report), tmp_path, Drawings()) as names:
        png, svg = sorted(tmp_path / name for name in names if name not in (PAGE, WORKBOOK))
    assert re.fullmatch(r"01-[\w-]+", svg.stem) and svg.parent == png.parent == tmp_path / "maps"
    assert png.read_bytes().startswith(b"\x89PNG")
    picture = ElementTree.parse(svg).getroot()
    assert "$5 to $10" in " ".join(" ".join(picture.itertext()).split())
    assert not [node for node in picture.iter() if node.tag.endswith(("script", "img", "image"))]
    titles = ["../../etc/passwd", "a\\b:c*?\n", "¿Qué tal?", "हिंदी", "???"]
    assert list(map(file_stem, titles)) == ["etc-passwd", "a-b-c", "qué-tal", "हिंदी", "map"]


def test_nobody_is_named_in_the_page_or_the_workbook(undrawn_page, tmp_path):
    rng = np.random.default_rng(0)
    happy, rows = rng.random(300) < 0.5, range(300)
    names, interviewers = (
        [f"Zed{chr(97 + n % 26)}{chr(97 + n // 26)} Quill" for n in rows],
        [f"Oswin{chr(97 + n % 3)}" for n in rows],
    )
    praise = np.where(happy, "lovely quiet garden", "dirty noisy kitchen")
    data = {
        "Respondent ID": [f"ID{9000 + n}" for n in rows],
        "Name": names,
        "Email": [f"zed{n}@example.org" for n in rows],
        "Interviewer": interviewers,
        "Gender": ["Xylophone player", *rng.choice(["Woman", "Man"], 299)],
        "Score": np.where(happy, 8, 3) + rng.integers(-2, 3, 300),
        "Comments": [
            f"{praise[n]}, I told {interviewers[n]} and Mr Vane{chr(97 + n % 26)}{chr(97 + n // 26)}; "
            f"{names[n].split()[0]}, zed{n}@example.org, +44 20 7946 {n:04}"
            for n in rows
        ],
    }
    options = {"text": "Comments", "context": ["Score"], "supplementary": ["Gender"], "permutations": 39}
    report = chimap.analyze(pd.DataFrame(data), output=None, replicates=0, **options)
    write_workbook(compose(report), tmp_path / "tables.xlsx")
    page, cells = undrawn_page(report), zipfile.ZipFile(tmp_path / "tables.xlsx").read("xl/sharedStrings.xml").decode()
    for text in (page, cells):
        assert "dirty noisy kitchen, I told [name] and Mr [name]; [name], [e-mail], [phone]" in text
        assert not re.findall(r"(?i)ID9\d+|\bzed\w+|quill|vane|example\.org|7946|xylophone|oswin", text)


def test_a_filters_rare_answer_is_not_quoted(undrawn_page):
    rng = np.random.default_rng(0)
    drink = np.array([*rng.choice(["Tea", "Wine", "Milk"], 299), "write to zed@example.org"])
    frame = pd.DataFrame({"Drink": drink, **{name: rng.choice(["Hot", "Cold", "Warm"], 300) for name in "ABC"}})
    frame["Glass"] = np.where(drink == "Tea", None, rng.choice(["Tall", "Short"], 300))
    report = chimap.analyze(frame, output=None, permutations=0, replicates=0)
    assert drink[-1] in report.survey["Glass"].asked_if.answers
    assert "example.org" not in undrawn_page(report)
