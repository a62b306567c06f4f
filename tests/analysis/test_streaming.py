"""A file read in batches, here or on a cluster, gives the results of the same file in memory."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from chimap import ChimapError
from chimap.demo import SCORES
from chimap.survey import read_batches
from chimap.variables import Key

TEXT = "What should we improve?"
STUDY = f"""
format = 1
[[analyses]]
method = "mca"
questions = ["Meal", "Meal taste", "Meal price"]
supplementary = ["Age"]
min_share = 0.02
[[analyses]]
method = "imposed-margin"
questions = ["Reason"]
[[analyses]]
method = "ca"
questions = ["Class", "Purpose"]
[[analyses]]
method = "galt"
text = "{TEXT}"
context = {[*SCORES[:2], "Class"]}
"""


@pytest.fixture
def files(tmp_path, passengers):
    frame = passengers.dropna(subset=SCORES[:2]).drop(columns=SCORES[2:])
    frame.to_csv(tmp_path / "train.csv", index=False)
    frame.to_parquet(tmp_path / "train.parquet", row_group_size=500, index=False)
    (tmp_path / "study.toml").write_text(STUDY)
    return tmp_path


@pytest.fixture
def as_if_large(monkeypatch):
    def shrink():
        monkeypatch.setattr("chimap.analysis.source.is_large", lambda path: True)
        monkeypatch.setattr("chimap.survey.batches.DETECTION_ROWS", 600)
        monkeypatch.setattr("chimap.survey.batches._BATCH_CELLS", 1_000)

    return shrink


def assert_same(report, expected):
    for own, other in zip(report.analyses, expected.analyses, strict=True):
        assert (own.respondents, own.effective_size) == pytest.approx((other.respondents, other.effective_size))
        points, same = (each.clouds[each.model.anchor_cloud].coordinates for each in (own, other))
        assert len(points) == len(same)
        assert_allclose(points.loc[same.index], same, atol=1e-9)


@pytest.mark.parametrize("name", ["train.csv", "train.parquet"])
def test_batches_add_up(quick, files, as_if_large, name):
    expected, steps = quick(files / "study.toml", files / name), []
    as_if_large()
    report = quick(files / "study.toml", files / name, progress=steps.append)
    assert_same(report, expected)
    assert all(own.subsample < 0.7 * own.respondents for own in report.analyses)
    assert "random subsample" in report.analyses[0].notes[-1]
    assert ("Age", "18-29") in report.analyses[0].supplementary_cloud.labels
    assert sum(step.startswith("Counting words") for step in steps) > 1


def test_a_method_that_needs_every_row_says_that_it_used_the_subsample(quick, files, as_if_large):
    as_if_large()
    (analysis,) = quick(files / "train.csv", method="doubling", questions=SCORES[:2]).analyses
    assert analysis.respondents == 600
    assert "This analysis is of a random subsample" in analysis.notes[-1]
    with pytest.raises(ChimapError, match="too large"):
        quick(files / "train.csv", respondents=True)


def test_a_cluster_gives_the_same_sums(quick, files):
    distributed = pytest.importorskip("distributed")
    expected = quick(files / "study.toml", files / "train.csv")
    settings = {"n_workers": 2, "threads_per_worker": 1, "processes": False, "dashboard_address": None}
    with distributed.LocalCluster(host="127.0.0.1", protocol="tcp", **settings) as cluster:
        for name in ("train.parquet", "train.csv"):
            assert_same(quick(files / "study.toml", files / name, scheduler=cluster.scheduler_address), expected)
        assert sum(worker.state.executed_count for worker in cluster.workers.values()) > 20


def test_a_large_files_crosstab_is_tested_under_its_clusters(quick, passengers, tmp_path, as_if_large):
    rows = passengers[["Class", "Purpose"]].sort_values(["Class", "Purpose"]).reset_index(drop=True)
    rows.assign(Train=rows.index // 105).to_csv(tmp_path / "trains.csv", index=False)
    options = {"questions": ["Class", "Purpose"], "psu": "Train", "permutations": 19}
    (expected,) = quick(tmp_path / "trains.csv", **options).analyses
    as_if_large()
    (analysis,) = quick(tmp_path / "trains.csv", **options).analyses
    assert analysis.subsample == 600
    assert analysis.model.n == pytest.approx(expected.model.n, rel=0.25)
    assert analysis.model.n < 50


def test_a_batch_of_a_sorted_file_infers_who_was_asked_as_the_whole_file_does(tmp_path):
    rng, is_late = np.random.default_rng(0), np.arange(1200) >= 600
    frame = pd.DataFrame({"Wave": np.where(is_late, "2025", "2024"), "Town": rng.choice(["Ely", "Rye"], 1200)})
    for brand in ("Alto", "Brio", "Coda"):
        frame[f"Which do you own? [{brand}]"] = np.where(is_late, rng.choice(["Yes", "No"], 1200), None)
    frame["Best"] = np.where(is_late & (rng.random(1200) < 0.3), "Newcomer", rng.choice(["Alto", "Brio"], 1200))
    frame.to_csv(path := tmp_path / "sorted.csv", index=False)
    batches = read_batches(path, rows=200, overrides={"wave": "Wave"})
    owned = [batch.variable(3).breakdowns for batch in batches]
    assert [sum(parts[key].base.sum() for parts in owned) for key in owned[0]] == [600] * 3
    newcomer = Key("Best", option="Newcomer")
    assert sum(batch.variable("Best").unlisted[newcomer].sum() for batch in batches) == 600
