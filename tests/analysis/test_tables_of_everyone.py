"""The tables and findings of a file that is read in batches are those of the same file in memory, and of pandas."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import chimap
from chimap.export.results import results_text
from chimap.narrative.compose import compose

SIZE, SUBSAMPLE = 4_000, 1_300
STEPS = ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"]
BRANDS, IMAGES = ["Alto", "Brio", "Coda", "Duet"], ["Cheap", "Modern", "Reliable"]
USES = ["Work", "Shopping", "Holidays"]
OPEN, DRINK, OWNS, FUEL = "What should we improve?", "Which do you drink most?", "Do you own a car?", "Which fuel?"
VIEWS = [f"How far do you agree? [{item}]" for item in ("Fares are fair", "Trains are clean", "Staff are kind")]
WORDS = ["seats", "price", "coffee", "delays", "toilets", "staff", "noise", "heating", "tickets", "luggage", "windows"]
STUDY = f"""
format = 1
by = ["Gender", "Region", "Age"]
permutations = 0
replicates = 0
[reading]
weight = "Weight"
wave = "Wave"
{{design}}
[reading.derived.Topics]
of = "{OPEN}"
frame.themes.Comfort.words.en = ["seats", "heating"]
frame.themes.Money.words.en = ["price", "tickets"]
[[analyses]]
method = "mca"
questions = ["How far do you agree?", "{DRINK}"]
min_share = 0.02
{{among}}
[[analyses]]
method = "grid"
questions = ["17"]
{{among}}
[[analyses]]
method = "galt"
text = "{OPEN}"
context = ["Gender", "{OWNS}"]
{{among}}
"""
CLUSTERED = 'strata = "Stratum"\npsu = "Cluster"'


@pytest.fixture(scope="module")
def frame():
    """Sorted by wave and region. The list is asked in the last wave only, and some answers are in the last rows.

    The order of options and the edges of bands are the subsample's, so neither is a close call here.
    """
    rng = np.random.default_rng(1)
    wave, region = np.arange(SIZE) * 2 // SIZE, np.digitize(np.arange(SIZE) % (SIZE // 2), [800, 1400, 1800])
    cluster, is_woman = np.arange(SIZE) // 50, rng.random(SIZE) < 0.6
    mood = rng.normal(size=SIZE) + 0.7 * is_woman + 0.8 * wave + rng.normal(0, 0.2, SIZE // 50)[cluster]
    owns = rng.random(SIZE) < 0.4 + 0.1 * region
    columns = {
        "Weight": rng.lognormal(0, 0.4, SIZE).round(3) * (rng.random(SIZE) > 0.01),
        "Stratum": [f"S{code}" for code in region],
        "Cluster": [f"C{code % 20}" for code in cluster],
        "Wave": np.take(["Spring", "Autumn"], wave),
        "Region": np.take(["North", "East", "South", "West"], region),
        "Gender": np.where(rng.random(SIZE) < 0.02, "Prefer not to say", np.where(is_woman, "Woman", "Man")),
        "Age": rng.choice([21, 22, 23, 40, 41, 42, 60, 61, 62], SIZE),
        OWNS: np.where(owns, "Yes", "No"),
        FUEL: np.where(owns, rng.choice(["Petrol", "Diesel", "Electric"], SIZE), None),
        DRINK: np.take(["Tea", "Coffee", "Water"], np.digitize(mood + rng.normal(size=SIZE), [0, 1.5])).astype(object),
    }
    for view in VIEWS:
        steps = np.take(STEPS, np.digitize(mood + rng.normal(size=SIZE), [-0.8, 0.2, 1, 2]))
        columns[view] = np.where(rng.random(SIZE) < 0.03, None, steps)
    for use in USES:
        ticks = np.where(rng.random(SIZE) < 0.3 + 0.3 * is_woman, "Yes", "No")
        columns[f"What do you travel for? [{use}]"] = np.where(wave == 1, ticks, None)
    for row, brand in enumerate(BRANDS):
        for column, image in enumerate(IMAGES):
            ticks = np.where(rng.random(SIZE) < 0.2 + 0.4 * (row == column), "Yes", "No")
            columns[f"Which words describe {brand}? [{image}]"] = ticks
    said = np.take(WORDS, (rng.integers(7, size=(SIZE, 3)) + 4 * is_woman[:, None]))
    answers = [f"The {a} and the {b} could be better, as could the {c} of {n}" for n, (a, b, c) in enumerate(said)]
    columns[OPEN] = np.where(rng.random(SIZE) < 0.55, answers, None)
    columns[DRINK][-6:] = "Kvass"
    columns[DRINK][-9:-6] = "My aunt Mabel's punch"
    return pd.DataFrame(columns)


@pytest.fixture(scope="module")
def folder(frame, tmp_path_factory):
    folder = tmp_path_factory.mktemp("everyone")
    frame.to_csv(folder / "rail.csv", index=False)
    frame.to_parquet(folder / "rail.parquet", row_group_size=600, index=False)
    return folder


def results(path, is_large, design="", among="", **options):
    """results.json, and the lines of progress."""
    (study := path.parent / "study.toml").write_text(STUDY.format(design=design, among=among))
    with pytest.MonkeyPatch.context() as patch:
        if is_large:
            patch.setattr("chimap.analysis.source.is_large", lambda path: True)
            patch.setattr("chimap.survey.batches.DETECTION_ROWS", SUBSAMPLE)
            patch.setattr("chimap.survey.batches._BATCH_CELLS", 1_000)
        steps = []
        report = chimap.analyze(study, path, output=None, progress=steps.append, **options)
        assert (report.survey.respondents < SIZE / 2) == is_large
        return json.loads(results_text(report, compose(report), [])), steps


def cells(table):
    """By row, since the order of words is the subsample's."""
    return {(*row["label"], row["unit"]): row for row in table["rows"]}


def grid_cell(table, *names):
    """Whichever side was taken for the objects."""
    pairs = ((row, n) for row in table["rows"] for n, head in enumerate(table["columns"]) if head[1] in names)
    return next(row["values"][n] for row, n in pairs if row["label"][1] in names)


def assert_same_table(table, expected):
    if table is None or expected is None:
        assert table is expected
        return
    assert (table["columns"], table["note"]) == (expected["columns"], expected["note"])
    assert cells(table).keys() == cells(expected).keys()
    for name, row in cells(expected).items():
        found = cells(table)[name]
        for figures in ("values", "effective"):
            assert_allclose(np.array(found.pop(figures, []), float), np.array(row.get(figures, []), float), atol=1e-9)
        assert found == {key: value for key, value in row.items() if key not in ("values", "effective")}


def assert_same(found, expected):
    assert found["about"] | {"Source": ""} == expected["about"] | {"Source": ""}
    for question, same in zip(found["questions"], expected["questions"], strict=True):
        assert (question["name"], question["base"]) == (same["name"], same["base"])
        assert_same_table(question["table"], same["table"])
    for analysis, same in zip(found["analyses"], expected["analyses"], strict=True):
        for table, other in zip(analysis["tables"], same["tables"], strict=True):
            assert_same_table(table | {"note": other["note"]}, other)
        assert_same_findings(analysis["findings"], same["findings"])
    for name in ("findings", "differences"):
        assert_same_findings(found[name], expected[name])
    assert found["not_compared"] == expected["not_compared"]
    for change, same in zip(found["changes"], expected["changes"], strict=True):
        assert (change["label"], change["bases"]) == (same["label"], same["bases"])
        assert_allclose([*change["shares"], change["p_value"]], [*same["shares"], same["p_value"]], atol=1e-9)


def assert_same_findings(findings, expected):
    assert [(each["heading"], each["text"]) for each in findings] == [(e["heading"], e["text"]) for e in expected]
    bars = ([(bar["value"], bar["base"]) for each in some for bar in each["bars"]] for some in (findings, expected))
    assert_allclose(*(np.array(each, float) for each in bars), atol=1e-9)


@pytest.mark.parametrize(
    ("name", "design", "among"),
    [
        ("rail.parquet", CLUSTERED, ""),
        ("rail.csv", 'strata = "Stratum"\npsu = ""', ""),
        ("rail.csv", 'strata = ""\npsu = ""', f'among = {{"{OWNS}" = ["No"]}}'),
    ],
    ids=["clusters", "strata", "subgroup"],
)
def test_batches_give_the_report_of_the_file_in_memory(folder, name, design, among):
    expected, _ = results(folder / name, False, design, among)
    found, steps = results(folder / name, True, design, among)
    assert expected["changes"] and len(expected["findings"]) > 2
    assert_same(found, expected)
    assert steps.count(f"Tabulating: {SIZE:,} of {SIZE:,} respondents") == 1


def test_a_cluster_gives_it_too(folder):
    distributed = pytest.importorskip("distributed")
    expected, _ = results(folder / "rail.parquet", False, CLUSTERED)
    settings = {"n_workers": 2, "threads_per_worker": 1, "processes": False, "dashboard_address": None}
    with distributed.LocalCluster(host="127.0.0.1", protocol="tcp", **settings) as cluster:
        for name in ("rail.parquet", "rail.csv"):
            found, steps = results(folder / name, True, CLUSTERED, scheduler=cluster.scheduler_address)
            assert_same(found, expected)
            assert steps.count("Tabulating on the cluster") == 1


def test_the_figures_are_those_of_pandas(folder, frame):
    found, _ = results(folder / "rail.parquet", True, CLUSTERED)
    tables = {question["name"]: question["table"] for question in found["questions"]}
    frame = frame[frame["Weight"] > 0]
    wrote, travel = frame[OPEN], "What do you travel for?"
    for name, label, values in [
        (DRINK, "Tea", frame[DRINK] == "Tea"),
        (DRINK, "Kvass", frame[DRINK] == "Kvass"),
        (FUEL, "Diesel", frame[FUEL].dropna() == "Diesel"),
        (travel, "Work", frame[f"{travel} [Work]"].dropna() == "Yes"),
        ("Age", "Average", frame["Age"]),
        (OPEN, "noise", wrote.dropna().str.contains("noise")),
        ("Topics", "Money", wrote.dropna().str.contains("price|tickets")),
    ]:
        rows = {row["label"][1]: row["values"] for row in tables[name]["rows"]}
        for column, (heading, group) in enumerate(tables[name]["columns"]):
            if heading in ("", "Region"):
                asked = values[frame["Region"] == group] if heading else values
                assert rows[label][column] == pytest.approx(np.average(asked, weights=frame["Weight"][asked.index]))
                assert rows["Base (people)"][column] == len(asked)
    (grid,) = found["analyses"][1]["tables"]
    ticks = frame["Which words describe Brio? [Modern]"] == "Yes"
    assert grid_cell(grid, "Brio", "Modern") == pytest.approx(np.average(ticks, weights=frame["Weight"]))
    assert "marks are tested on a random subsample" in grid["note"]


def test_answers_that_the_subsample_lacks_are_named_or_withheld_by_everyones_count(tmp_path, monkeypatch):
    rng = np.random.default_rng(1)
    rows = pd.DataFrame({"Town": rng.choice(["Ely", "Rye"], SIZE), DRINK: rng.choice(["Tea", "Coffee"], SIZE)})
    rows.loc[SIZE - 5 :, DRINK] = "Kvass"
    # The first rows are always in the subsample, and must not count twice.
    rows.loc[[0, 1, 2, SIZE - 6], DRINK] = "Mabel's punch"
    rows.loc[SIZE - 12 : SIZE - 7, "Town"] = "Hay"
    rows.to_parquet(path := tmp_path / "drinks.parquet", row_group_size=500)
    monkeypatch.setattr("chimap.analysis.source.is_large", lambda path: True)
    monkeypatch.setattr("chimap.survey.batches.DETECTION_ROWS", 200)
    monkeypatch.setattr("chimap.survey.batches._BATCH_CELLS", 1_000)
    with pytest.warns(chimap.ChimapWarning, match="No set of questions can be mapped"):
        report = chimap.analyze(path, output=None, by="Town", permutations=0, replicates=0)
    assert "Kvass" not in report.survey[DRINK].options and "Hay" not in report.survey["Town"].options
    text = results_text(report, compose(report), [])
    table = json.loads(text)["questions"][1]["table"]
    shares = {row["label"][1]: row["values"] for row in table["rows"]}
    assert (shares["Kvass"][0], shares["(rare answers)"][0]) == pytest.approx((5 / SIZE, 4 / SIZE))
    assert shares["Base (people)"][table["columns"].index(["Town", "Hay"])] == 6
    assert "Mabel" not in text


def test_too_many_clusters_are_joined_and_the_report_says_so(folder, monkeypatch):
    expected, _ = results(folder / "rail.parquet", False, CLUSTERED)
    monkeypatch.setattr("chimap.tabulation.census.MOST_CELLS", 24)
    found, _ = results(folder / "rail.parquet", True, CLUSTERED)
    assert "too many clusters" in found["about"]["Design"][0]
    tables = (q["table"] for each in (found, expected) for q in each["questions"] if q["name"] == DRINK)
    tea, same = (row for table in tables for row in table["rows"] if row["label"][1] == "Tea")
    assert_allclose(tea["values"], same["values"])
    assert tea["higher"][:2] == same["higher"][:2]


def test_ranks_ratings_and_segments_are_of_everyone(tmp_path, monkeypatch):
    rng = np.random.default_rng(1)
    camp = rng.integers(2, size=SIZE)
    ranks = np.argsort(np.argsort(rng.normal(size=(SIZE, 4)) + np.outer(camp, [2, 1, 0, 0]))) + 1
    rows = pd.DataFrame(ranks, columns=[f"Rank these [{thing}]" for thing in ("Price", "Speed", "Food", "Seats")])
    for row, brand in enumerate(BRANDS):
        for column, image in enumerate(IMAGES):
            steps = np.digitize(rng.normal(size=SIZE) + 2 * camp + (row == column), [-0.5, 0.5, 1.5, 2.5])
            rows[f"Rate {brand} [{image}]"] = np.where(rng.random(SIZE) < 0.1, None, np.take(STEPS, steps))
    rows.to_csv(path := tmp_path / "rated.csv", index=False)
    monkeypatch.setattr("chimap.analysis.source.is_large", lambda path: True)
    monkeypatch.setattr("chimap.survey.batches.DETECTION_ROWS", 600)
    report = chimap.analyze(path, output=None, segments=2, segment_on="1", permutations=0, replicates=0)
    found = json.loads(results_text(report, compose(report), []))
    members = report.segments.rule.place(ranks.astype(float))
    assert_allclose(found["segments"]["shares"], np.bincount(members) / SIZE)
    assert found["segments"]["placed"] == SIZE
    assert_allclose(found["segments"]["table"]["rows"][0]["values"][1], (ranks[members == 0, 0] <= 2).mean())
    means = [row["values"][0] for row in found["questions"][0]["table"]["rows"] if row["unit"] == "mean"]
    assert_allclose(means, ranks.mean(axis=0))
    (grid,) = next(each for each in found["analyses"] if each["kind"] == "grid")["tables"]
    scores = rows["Rate Alto [Cheap]"].dropna().map(STEPS.index) + 1
    assert grid_cell(grid, "Rate Alto", "Cheap") == pytest.approx(scores.mean())


def test_batches_in_which_nobody_was_asked_add_nothing(frame, tmp_path):
    """Nor do they lack a box that is only named where it is ticked."""
    late = frame.assign(**{name: frame[name].where(frame["Wave"] == "Autumn") for name in (OPEN, *VIEWS)})
    lists = np.random.default_rng(1).choice(["Bus", "Bus;Tram", "Tram;Metro", "Metro", "Bus;Metro", "Tram"], SIZE)
    late["Which do you use?"] = np.where(np.arange(SIZE) >= SIZE - 7, "Bus;Ferry", lists)
    late.to_parquet(path := tmp_path / "late.parquet", row_group_size=600, index=False)
    found, expected = (results(path, is_large, CLUSTERED)[0]["questions"] for is_large in (True, False))
    for question, same in zip(found[-3:], expected[-3:], strict=True):
        assert_same_table(question["table"], same["table"])
    assert any(row["label"][1] == "Ferry" for question in found for row in question["table"]["rows"])
