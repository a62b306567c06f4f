"""Each analysis equals its estimator, fitted on data that the test prepares by other means."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import chi2_contingency

import chimap
from chimap.demo import REASONS, SCORES
from chimap.variables import Key

CLOSED, TEXT = ["Purpose", "Class", "Age"], "What should we improve?"


@pytest.fixture(scope="module")
def complete(passengers):
    return passengers.dropna(subset=SCORES).reset_index(drop=True)[:400]


@pytest.mark.parametrize(
    ("options", "model", "data"),
    [
        ({"method": "mca", "questions": CLOSED}, chimap.MCA(), lambda own: [own[CLOSED]]),
        ({"method": "jca", "questions": CLOSED}, chimap.JCA(), lambda own: [own[CLOSED]]),
        ({"questions": "Reason"}, chimap.ImposedMarginCA(), lambda own: [own[REASONS]]),
        ({"method": "pca", "questions": SCORES[:4]}, chimap.PCA(), lambda own: [own[SCORES[:4]]]),
        ({"method": "famd", "questions": [4, 8, 9]}, chimap.FAMD(), lambda own: [own[["Age", *SCORES[:2]]]]),
        (
            {"groups": {"who": CLOSED, "comfort": SCORES[:3]}},
            chimap.MFA(groups={"who": CLOSED, "comfort": SCORES[:3]}),
            lambda own: [own[CLOSED + SCORES[:3]]],
        ),
        (
            {"method": "class-specific", "questions": CLOSED, "among": {"Gender": "Woman"}},
            chimap.ClassSpecificMCA(),
            lambda own: [own[CLOSED], own["Gender"] == "Woman"],
        ),
    ],
)
def test_a_named_method_is_that_estimator(quick, complete, options, model, data):
    (analysis,) = quick(complete, **options).analyses
    assert analysis.method == type(model).__name__
    assert_allclose(
        analysis.model.eigenvalues_, model.fit(*data(complete), sample_weight=complete["Weight"]).eigenvalues_
    )


def test_two_questions_give_their_weighted_crosstab(quick, complete):
    (analysis,) = quick(complete, method="ca", questions="Class", by="Purpose").analyses
    counts = pd.crosstab(complete["Class"], complete["Purpose"], complete["Weight"], aggfunc="sum")
    assert_allclose(analysis.model.eigenvalues_, chimap.CA().fit(counts).eigenvalues_)
    (plain,) = quick(complete, method="ca", questions="Class", by="Purpose", weight="").analyses
    assert plain.model.chi2_ == pytest.approx(chi2_contingency(pd.crosstab(complete["Class"], complete["Purpose"]))[0])


def test_non_answers_and_rare_categories_are_passive(quick, complete):
    frame = complete[CLOSED].copy()
    frame.loc[:39, "Class"], frame.loc[50:55, "Purpose"] = "Don't know", "Pilgrimage"
    frame.loc[60, "Purpose"] = "Eloping"
    (analysis,) = quick(frame, questions=CLOSED).analyses
    passive = [("Class", "Don't know"), ("Purpose", "Pilgrimage")]
    expected = chimap.MCA(exclude=[*passive, ("Purpose", "Eloping")]).fit(frame)
    assert_allclose(analysis.model.eigenvalues_, expected.eigenvalues_)
    assert "Eloping" not in " ".join(analysis.notes)
    assert all(answer in " ".join(analysis.notes) for _, answer in passive)
    assert ("Purpose", "Pilgrimage") in quick(frame, questions=CLOSED, min_share=0).analyses[0].model.columns_.labels


def test_rank_one_is_the_positive_pole(quick):
    rng = np.random.default_rng(0)
    ranks = pd.DataFrame((rng.normal(size=(80, 4)) + np.arange(4)).argsort().argsort() + 1)
    ranks.columns = [f"Rank the drinks [{drink}]" for drink in ("tea", "milk", "wine", "beer")]
    (analysis,) = quick(ranks).analyses
    assert analysis.kind == "ranking"
    assert_allclose(analysis.model.columns_.mass["tea", "+"], (4 - ranks.iloc[:, 0]).mean() / 12)


def test_one_item_of_a_grid_can_be_named(quick):
    steps = ["Disagree", "Neither agree nor disagree", "Agree"]
    grid = pd.DataFrame(np.random.default_rng(0).choice(steps, (90, 4)), columns=[f"Q1 [{c}]" for c in "wxyz"])
    assert [key.item for key in quick(grid, questions=[1]).analyses[0].active] == list("wxyz")
    assert [key.item for key in quick(grid, method="mca", questions=[1, 3, 4]).analyses[0].active] == list("wyz")


def test_scores_are_imputed_within_each_language_and_counted(quick, passengers):
    (analysis,) = quick(passengers, text=TEXT, context=SCORES, min_count={"English": 7}).analyses
    rows, (_, contexts) = analysis.rows, analysis.data
    assert f"{passengers.loc[rows, SCORES].isna().sum().sum()} missing score(s)" in " ".join(analysis.notes)
    english = passengers.loc[rows].query("Language == 'en'")
    scores = english[SCORES]
    bounds = {name: (own.min(), own.max()) for name, own in scores.items()}
    assert_allclose(contexts["en"], chimap.impute(scores, sample_weight=english["Weight"], bounds=bounds))
    assert sum("imputed" in note for note in analysis.notes) == 1
    assert analysis.text.counters["en"].min_count_ == 7
    assert list(analysis.clouds)[:2] == ["words", "variables"]
    assert "respondents" not in analysis.clouds


def test_a_score_that_was_not_asked_is_not_imputed(quick, passengers):
    (analysis,) = quick(passengers, text=TEXT, context=[*SCORES[:2], "Meal taste"]).analyses
    assert set(passengers.loc[analysis.rows, "Ate on board"]) == {"Yes"}
    assert "were not asked" in " ".join(analysis.notes)


def test_languages_are_guessed_by_file_and_a_small_sample_is_named(quick, passengers):
    english, spanish = (own[[*SCORES[:3], TEXT]] for _, own in passengers.groupby("Language"))
    (analysis,) = quick(english, spanish[:200], text=TEXT).analyses
    assert list(analysis.model.samples_.labels) == ["en", "es"]
    (analysis,) = quick(english, spanish[:12], text=TEXT, language=["en", "es"]).analyses
    assert analysis.method == "CAGalt"
    assert "The sample 'es' is set aside" in " ".join(analysis.notes)


def test_the_test_and_the_bootstrap_run_by_default(trips):
    (analysis,) = chimap.analyze(trips, method="mca", output=None).analyses
    assert analysis.test.p_value <= 0.05
    assert (analysis.bootstrap.standard_errors["columns"] > 0).all(axis=None)


def test_a_large_survey_is_tested_on_a_stated_subsample(monkeypatch, trips):
    monkeypatch.setattr("chimap.analysis.inference.MOST_TESTED", 120)
    (analysis,) = chimap.analyze(trips, method="mca", output=None, permutations=19, replicates=50).analyses
    assert (analysis.respondents, analysis.test.n_respondents) == (200, 120)
    assert "120 respondents drawn at random" in " ".join(analysis.notes)
    assert_allclose(analysis.bootstrap.ellipses("columns").centres, analysis.model.columns_.values)


def test_distances_are_recovered(quick, tmp_path):
    points = np.random.default_rng(0).random((5, 2)) / 2
    distances = np.linalg.norm(points[:, None] - points, axis=-1)
    pd.DataFrame(distances, list("vwxyz"), list("vwxyz")).to_csv(tmp_path / "towns.csv")
    (analysis,) = quick(tmp_path / "towns.csv", distances="plain", axes=2).analyses
    assert_allclose(analysis.clouds["points"].distances(), distances, atol=1e-6)
    with pytest.raises(chimap.ChimapError, match="like distances"):
        quick(tmp_path / "towns.csv", method="ca")


@pytest.mark.filterwarnings("ignore::chimap.ChimapWarning")
def test_columns_of_zero_and_one_are_tick_boxes(quick, complete):
    boxes = complete[REASONS[:3]].set_axis(["bus", "tram", "car"], axis=1)
    (analysis,) = quick(boxes, method="imposed-margin", questions=list(boxes)).analyses
    direct = chimap.ImposedMarginCA().fit(boxes)
    assert_allclose(analysis.model.eigenvalues_, direct.eigenvalues_)
    assert list(analysis.model.columns_.labels) == list(direct.columns_.labels)
    assert not analysis.notes


def test_a_supplementary_number_is_related_among_those_who_gave_it(quick, complete):
    frame = complete[SCORES[:4]].assign(Fare=complete[SCORES[0]] * 17.3 + np.linspace(0, 50, len(complete)))
    frame.loc[::3, "Fare"] = np.nan
    (analysis,) = quick(frame, method="pca", questions="1-4", supplementary="Fare", replicates=30).analyses
    expected = analysis.model.rows_.coordinates[1].corr(frame["Fare"])
    assert analysis.supplementary_cloud.coordinates.iloc[0, 0] == pytest.approx(expected)
    assert np.isfinite(analysis.bootstrap.standard_errors["supplementary"]).all(axis=None)


@pytest.mark.parametrize("method", [None, "jca", "ca", "pca", "famd", "mfa"])
def test_every_point_has_its_key(quick, passengers, method):
    report = quick(passengers[:600], method=method, by="Gender")
    for analysis in report.analyses:
        assert analysis.by == (Key("Gender"),) or method == "ca"
        assert analysis.among.tolist() == [True] * 600
        for cloud in (cloud for name, cloud in analysis.clouds.items() if name not in ("words", "samples")):
            for label in cloud.labels:
                key = analysis.keys[label]
                question = report.survey[key.variable]
                assert key.item in ("", *question.items)
                assert key.option in ("", "(other or blank)", *question.options)


def test_answers_that_two_crossed_questions_share_keep_their_keys(quick):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({name: rng.choice(["Tea", "Coffee", "Water"], 200) for name in ("Morning", "Evening")})
    (analysis,) = quick(frame, method="ca", questions=["Morning", "Evening"]).analyses
    for cloud, name in zip(("rows", "columns"), frame, strict=True):
        assert {analysis.keys[label].variable for label in analysis.clouds[cloud].labels} == {name}


def test_a_box_that_excludes_the_others_makes_no_axis(quick):
    ticks = pd.DataFrame(np.random.default_rng(0).random((300, 4)) < 0.35, columns=["Fig", "Plum", "Pear", "Lime"])
    cells = [";".join(ticks.columns[row]) or "I buy no fruit" for row in ticks.to_numpy()]
    (analysis,) = quick(pd.DataFrame({"Fruit": cells}), method="imposed-margin", questions="Fruit").analyses
    assert_allclose(analysis.model.eigenvalues_, chimap.ImposedMarginCA().fit(ticks).eigenvalues_)
    assert "'I buy no fruit', which excludes the other boxes" in analysis.notes[0]
