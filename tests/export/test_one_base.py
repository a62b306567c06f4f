"""An answer has one percentage, wherever it is shown."""

import html
import json
import re

import numpy as np
import openpyxl
import pptx
import pytest

import chimap

STUDY = """
format = 2
files = ["passengers.csv"]
permutations = 0
replicates = 0
slides.deck = [{show = "question", of = ["Purpose", "Meal price", "Reason"]}]
analyses = [{method = "mca", questions = ["Purpose", "Class"]}]
"""


@pytest.fixture(scope="module")
def made(passengers, tmp_path_factory):
    folder = tmp_path_factory.mktemp("one-base")
    passengers.to_csv(folder / "passengers.csv", index=False)
    (folder / "mine.toml").write_text(STUDY)
    return chimap.analyze(folder / "mine.toml", output=folder / "out"), folder / "out"


@pytest.mark.parametrize(
    ("place", "question", "answer"),
    [(0, "Purpose", "Holiday"), (1, "Meal price", "A bargain"), (2, "Reason", "Saves a hotel night")],
    ids=["weighted", "filtered", "multiple"],
)
def test_python_the_page_the_workbook_the_slides_and_the_json_agree(made, passengers, place, question, answer):
    report, out = made
    if question in passengers:
        replied = passengers.dropna(subset=question)
        expected = np.average(replied[question] == answer, weights=replied["Weight"])
    else:
        box = passengers[f"{question}: {answer}"]
        expected = np.average(box.notna() & (box != 0), weights=passengers["Weight"])

    in_python = report.survey.percentages(question).iloc[:, 0][answer] / 100
    result = next(q for q in json.loads((out / "results.json").read_bytes())["questions"] if q["title"] == question)
    in_json = next(row["values"][0] for row in result["table"]["rows"] if row["label"][1] == answer)
    (chart,) = (shape.chart for shape in pptx.Presentation(out / "slides.pptx").slides[place].shapes if shape.has_chart)
    on_slide = dict(zip(chart.plots[0].categories, chart.series[0].values, strict=True))[answer]
    rows = openpyxl.load_workbook(out / "tables.xlsx")["All questions"].iter_rows(values_only=True)
    in_workbook = next(row[row.index(answer) + 1] for row in rows if answer in row[:2])
    assert [in_python, in_json, on_slide, in_workbook] == pytest.approx([expected] * 4, abs=1e-11)

    page = html.unescape((out / "report.html").read_text("utf-8")).partition('id="questions"')[2]
    assert re.search(rf"<bdi>{answer}</bdi> <span[^>]*>([^<]*)", page)[1] == f"{expected:.0%}"
