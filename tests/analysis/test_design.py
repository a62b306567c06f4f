"""Strata and clusters reach every test and ellipse. The samples are synthetic."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import chimap

VILLAGES = np.repeat(np.arange(48), 20)
CLOSED, SCORES = ["p", "q", "r"], ["x", "y", "z"]


def villages(seed):
    """Each question has its own effect of the village, so that none is related to another."""
    rng = np.random.default_rng(seed)

    def levels(names):
        latent = rng.normal(size=48)[VILLAGES] + rng.normal(0, 0.5, len(VILLAGES))
        return np.take(names, np.digitize(latent, np.linspace(-1, 1, len(names) - 1)))

    closed = {name: levels([f"{word} {name}" for word in ("oak", "elm", "ash")]) for name in CLOSED}
    scores = {name: levels(["Very poor", "Poor", "Good", "Very good"]) for name in SCORES}
    return pd.DataFrame({"zone": VILLAGES // 8, "spot": VILLAGES % 8} | closed | scores)


REQUESTS = {"mca": CLOSED, "doubling": SCORES, "pca": SCORES, "ca": CLOSED[:2], "imposed-margin": CLOSED}


@pytest.mark.parametrize("method", REQUESTS)
def test_clustered_noise_beats_chance_only_if_the_clusters_are_ignored(quick, method):
    def alarms(**design):
        options = {"method": method, "questions": REQUESTS[method], "permutations": 99, **design}
        return sum(quick(villages(seed), **options).analyses[0].test.p_value <= 0.05 for seed in range(8))

    assert alarms(strata="zone", psu="spot") <= 2 < 4 <= alarms(strata="", psu="")


@pytest.mark.parametrize("most_tested", [10_000, 500])
def test_the_ellipses_are_those_of_the_design_also_in_a_subsample(quick, monkeypatch, most_tested):
    monkeypatch.setattr("chimap.analysis.inference.MOST_TESTED", most_tested)
    frame = villages(0)
    (analysis,) = quick(frame, method="mca", questions=CLOSED, strata="zone", psu="spot", replicates=400).analyses
    direct = chimap.bootstrap(chimap.MCA(), frame[CLOSED], strata=frame["zone"], clusters=frame["spot"])
    errors, expected = (result.standard_errors["columns"] for result in (analysis.bootstrap, direct))
    assert_allclose(errors.mean(axis=None), expected.mean(axis=None), rtol=0.2)
    assert errors.mean(axis=None) > 1.5 * chimap.bootstrap(chimap.MCA(), frame[CLOSED]).standard_errors["columns"].mean(
        axis=None
    )


def test_words_in_two_languages_are_tested_under_the_design(quick, passengers):
    frame = passengers.assign(Train=np.arange(len(passengers)) // 30)
    report = quick(frame, text="What should we improve?", psu="Train", permutations=19, replicates=10)
    assert report.analyses[0].test.method == "sign flips"
    assert all(degrees.max() < 42 for degrees in report.analyses[0].bootstrap.degrees_of_freedom.values())
    assert "allow for the clusters in 'Train'" in report.notes[-1]


@pytest.mark.parametrize(
    ("design", "strata", "psu"),
    [("weights", "", ""), ("strata", "stratum", ""), ("clusters", "", "psu"), ("both", "stratum", "psu")],
)
def test_two_crossed_questions_get_the_test_of_rs_survey_package(quick, undrawn, tmp_path, design, strata, psu):
    reference = Path(__file__).parents[1] / "reference"
    options = {"weight": "weight", "strata": strata, "psu": psu, "permutations": 19}
    quick(reference / "design.csv", output=tmp_path, method="ca", questions=["answer", "other"], **options)
    (analysis,) = json.loads((tmp_path / "results.json").read_bytes())["analyses"]
    expected = json.loads((reference / "design.json").read_bytes())[design]["rao_scott"][-1]
    assert analysis["test"]["p_value"] == analysis["chi_squared"]["p_value"] == pytest.approx(expected)


def test_one_cluster_gives_no_test(quick):
    (analysis,) = quick(
        villages(0).assign(spot=1), method="ca", questions=["p", "q"], psu="spot", strata="", permutations=9
    ).analyses
    assert analysis.test is None
    assert "one cluster" in analysis.warnings[0]


def test_a_crosstabs_errors_are_those_of_its_profiles_under_the_design(quick):
    """One question goes by village and one does not, so no single effective size fits every point."""
    rng = np.random.default_rng(0)
    frame = villages(0).assign(weight=rng.uniform(0.5, 1.5, len(VILLAGES)))
    frame["own"] = np.where(rng.random(len(frame)) < 0.4, "fig", np.where(frame["p"] == "oak p", "plum", "pear"))
    (analysis,) = quick(frame, method="ca", questions=["p", "own"], strata="zone", psu="spot", replicates=2000).analyses
    scores = frame["p"].map(analysis.model.rows_.standard_coordinates[1])
    for answer, error in analysis.bootstrap.standard_errors["columns"][1].items():
        weights = frame["weight"] * (frame["own"] == answer)
        parts = weights * (scores - np.average(scores, weights=weights)) / weights.sum()
        variance = 8 * parts.groupby([frame["zone"], frame["spot"]]).sum().groupby("zone").var().sum()
        assert error == pytest.approx(np.sqrt(variance), rel=0.1, abs=1e-9)


@pytest.mark.parametrize("method", ["doubling", "pca"])
def test_an_imputed_score_narrows_no_ellipse(quick, method):
    frame = villages(0)[SCORES]
    frame.loc[::4, "x"] = "Don't know"
    (analysis,) = quick(frame, method=method, questions=SCORES, replicates=50).analyses
    as_if_real = chimap.bootstrap(analysis.model, *analysis.data, n_replicates=50).standard_errors["columns"]
    ratios = (analysis.bootstrap.standard_errors["columns"] / as_if_real)[1] ** 2
    assert_allclose(ratios, np.where(ratios.index.get_level_values(0) == "x", 4 / 3, 1))
