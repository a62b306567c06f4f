"""Tick lists of brands by attributes, from the file to the finding."""

import html
import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from chimap import CA, ChimapError, read_survey
from chimap.cli import main
from chimap.narrative.compose import compose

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
    assert '["","","Sturdy"]' in html.unescape(page), "a finding leads to the attribute's point"
    assert "“Pim” is the one most often linked with “Sturdy”" in page
    assert f"{np.nanmean(ticks[:, 1, 1]):.0%} make that link" in page


def test_a_grid_is_read_back_from_its_reading(ticks):
    survey = read_survey(frame := by_attribute(ticks))
    assert read_survey(frame, overrides=survey.reading()).questions == survey.questions


def as_long(values):
    person, brand = np.nonzero(np.isfinite(values).any(axis=2))
    frame = pd.DataFrame({"Respondent ID": person + 1, "Brand": np.array(BRANDS)[brand]})
    return pd.concat([frame, pd.DataFrame(values[person, brand], columns=SAID)], axis=1)


def test_a_long_file_gives_the_map_of_the_wide_one_and_is_saved_row_for_row(quick, ticks, tmp_path, undrawn):
    (frame := as_long(ticks)).to_csv(path := tmp_path / "long.csv", index=False)
    report = quick(path, output=tmp_path / "out", save_data=tmp_path / "saved.csv")
    assert (report.respondents, report.analyses[0].method) == (400, "MultiResponseCA")
    assert_allclose(report.analyses[0].model.eigenvalues_, CA().fit(np.nansum(ticks, axis=0)).eigenvalues_)
    assert_allclose(pd.read_csv(tmp_path / "saved.csv")[SAID], frame[SAID])
    assert quick(tmp_path / "out" / "study.toml").respondents == 400


def test_a_study_that_took_the_rows_of_a_long_file_as_they_are_still_does(quick, ticks, tmp_path):
    (frame := as_long(ticks)).to_csv(tmp_path / "long.csv", index=False)
    recipe = '[[analyses]]\nmethod = "mca"\nreason = "It was asked for."\nquestions = ["Brand", "Cheap", "Light"]'
    (tmp_path / "study.toml").write_text(f'format = 2\nfiles = ["long.csv"]\n{recipe}', "utf-8")
    assert quick(tmp_path / "study.toml").respondents == len(frame)


def test_ratings_are_mapped_by_their_means_over_those_who_gave_one(quick, ticks):
    rng = np.random.default_rng(1)
    ratings = 3 * ticks + rng.integers(1, 5, ticks.shape)
    ratings[..., 1:][rng.random((400, 3, 4)) < 0.2] = np.nan
    report = quick(as_long(ratings), permutations=99)
    raters = np.isfinite(ratings).any(axis=2).sum(axis=0)[:, None]
    assert_allclose(report.analyses[0].model.eigenvalues_, CA().fit((np.nanmean(ratings, 0) - 1) * raters).eigenvalues_)
    (table,) = compose(report).sections[0].tables
    assert_allclose([row.values for row in table.rows if row.unit == "mean"], np.nanmean(ratings, axis=0).T)


def test_a_brand_that_is_ticked_more_for_everything_is_not_marked_and_is_like_its_twin(quick):
    rng, usual = np.random.default_rng(0), np.array([0.2, 0.3, 0.4, 0.2, 0.3])
    chances = np.array([usual, 2 * usual, usual + 0.4 * np.eye(5)[0]])
    report = quick(as_long(1.0 * (rng.random((600, 3, 5)) < chances)), permutations=199)
    pairs = report.analyses[0].pairs.set_index(["first", "second"])["p_value"]
    assert pairs["Orla", "Pim"] > 0.05 > max(pairs["Orla", "Quill"], pairs["Pim", "Quill"])
    section = compose(report).sections[0]
    assert section.tables[0].rows[0].marks == ["lower", "lower", "higher"]
    assert section.findings[-1].text == "These answers do not tell apart: “Orla” and “Pim”."


def test_the_turned_map_shows_a_brand_whole_and_its_attributes_in_the_order_of_their_index(quick, ticks):
    report = quick(by_attribute(ticks), focus="quill")
    rows, columns = (layer.cloud.values for layer in compose(report).sections[0].more_figures[0].views[0].layers)
    table = np.nansum(ticks, axis=0)
    mean, own = table.sum(axis=0) / table.sum(), table[2] / table[2].sum()
    assert_allclose(rows[2], [np.sqrt(((own - mean) ** 2 / mean).sum()), 0], atol=1e-12)
    assert np.corrcoef(columns[:, 0], own / mean)[0, 1] == pytest.approx(1)
    with pytest.raises(ChimapError, match="no brand map has 'Sol'"):
        quick(by_attribute(ticks), focus="Sol")


def test_a_tick_list_by_groups_is_tested_by_the_same_method(quick, ticks):
    group = np.arange(400) % 3
    chosen = np.random.default_rng(2).random((400, 5)) < (0.2 + 0.5 * np.eye(3, 5))[group]
    frame = pd.DataFrame(1 * chosen, columns=[f"What matters to you? [{said}]" for said in SAID])
    frame["Region"] = np.array(["North", "South", "West"])[group]
    report = quick(frame, questions=[1, "Region"], permutations=99)
    (analysis,) = report.analyses
    assert (analysis.method, analysis.test.p_value) == ("MultiResponseCA", 0.01)
    assert_allclose(analysis.model.eigenvalues_, CA().fit(pd.DataFrame(chosen).groupby(group).sum()).eigenvalues_)
    assert compose(report).sections[0].findings[-1].heading == "All 3 differ from one another"


def test_the_people_of_another_long_file_are_placed_in_its_segments(quick, tmp_path, undrawn):
    rng, fan = np.random.default_rng(0), np.arange(200) % 2
    ratings = rng.integers(1, 4, (200, 3, 5)) + 4.0 * (fan[:, None] == [0, 1, 0])[..., None]
    (frame := as_long(ratings)).to_csv(tmp_path / "long.csv", index=False)
    quick(tmp_path / "long.csv", output=tmp_path / "out", questions=["Ratings"], method="doubling", clusters=2)
    frame.sample(frac=1, random_state=0).to_csv(tmp_path / "later.csv", index=False)
    with pytest.raises(SystemExit, match="0"):
        main(["assign", *(str(tmp_path / name) for name in ("out", "later.csv")), "-o", str(tmp_path / "placed.csv")])
    placed = pd.read_csv(tmp_path / "placed.csv")
    assert len(placed) == len(frame)
    assert pd.crosstab(placed["Respondent ID"] % 2, placed["segment"]).max().tolist() == [300, 300]
