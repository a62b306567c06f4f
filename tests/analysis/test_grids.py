"""Tick lists of brands by attributes, from the file to the finding."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from chimap import CA, read_survey

BRANDS, SAID = ["Orla", "Pim", "Quill"], ["Cheap", "Sturdy", "Light", "Quiet", "Smart"]


@pytest.fixture
def ticks():
    """Synthetic: people by brands by attributes, NaN where a brand is not known."""
    rng = np.random.default_rng(0)
    chances = 0.2 + 0.5 * np.eye(3, 5)
    return np.where(rng.random((400, 3, 1)) < [[1], [0.7], [0.4]], rng.random((400, 3, 5)) < chances, np.nan)


def by_attribute(ticks):
    columns = {}
    for place, said in enumerate(SAID):
        boxes = dict(zip(BRANDS, ticks[:, :, place].T, strict=True))
        boxes["None of these"] = 1.0 * (np.nansum(ticks[:, :, place], axis=1) == 0)
        columns |= {f"Q2 Which are like this: {said} [{brand}]": box for brand, box in boxes.items()}
    return pd.DataFrame(columns)


def test_the_map_is_of_the_brands_and_each_has_its_own_base(quick, ticks, tmp_path):
    report = quick(by_attribute(ticks), output=tmp_path, permutations=99)
    (grid,) = report.survey.select("grid")
    assert (grid.items, grid.options) == ((*BRANDS, "None of these"), tuple(SAID))
    assert_allclose(report.survey.percentages(grid).iloc[:, :3].T, 100 * np.nanmean(ticks, axis=0))
    results = json.loads((tmp_path / "results.json").read_text("utf-8"))
    (analysis,) = results["analyses"]
    assert (analysis["method"], analysis["respondents"]) == ("MultiResponseCA", 400)
    assert (analysis["clouds"]["rows"]["labels"], analysis["clouds"]["columns"]["labels"]) == (BRANDS, SAID)
    assert_allclose(analysis["eigenvalues"], CA().fit(np.nansum(ticks, axis=0)).eigenvalues_)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "“Pim” is the one most often linked with “Sturdy”" in page
    assert f"{np.nanmean(ticks[:, 1, 1]):.0%} make that link" in page


def test_a_grid_is_read_back_from_its_reading(ticks):
    survey = read_survey(frame := by_attribute(ticks))
    assert read_survey(frame, overrides=survey.reading()).questions == survey.questions
