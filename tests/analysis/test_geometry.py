"""Passive categories, factors, and a table's supplementary points and blanks. All data are synthetic."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import chimap
from chimap.tabulation.subclouds import Contrasts
from chimap.variables import SampleDesign

QUESTIONS = ["Music", "Film", "Books"]
STUDY = """format = 2
permutations = 99
replicates = 50
[[analyses]]
method = "mca"
questions = ["Music", "Film", "Books"]
min_share = 0
{}
[reading.derived."Age by sex"]
of = "Age"
cross = "Sex"
"""
TABLE = pd.DataFrame(
    [[40, 12, 9, 30, 21], [15, 44, 20, 25, 33], [8, 19, 52, 14, 40], [22, 23, 17, 35, 11], [12, 30, 6, 19, 18]],
    ["Price", "Taste", "Health", "Habit", "Fashion"],
    ["North", "South", "East", "Young", "Old"],
)


@pytest.fixture(scope="module")
def tastes():
    rng = np.random.default_rng(3)
    age, sex = rng.integers(3, size=500), rng.integers(2, size=500)
    answers = {
        "Music": "Jazz Folk Rock Opera",
        "Film": "Drama Comedy Horror Western",
        "Books": "Poems Crime Comics Lives",
    }
    frame = pd.DataFrame({"Age": np.array(["Young", "Middle", "Old"])[age], "Sex": np.array(["Man", "Woman"])[sex]})
    taste = age + sex / 2 + rng.normal(size=500)
    for name, options in answers.items():
        frame[name] = np.array(options.split())[np.digitize(taste + rng.normal(size=500), [0, 1.2, 2.4])]
    return frame


def run(frame, folder, lines, output=None):
    (folder / "s.toml").write_text(STUDY.format(lines))
    return chimap.analyze(folder / "s.toml", frame, output=output).analyses[0]


def test_passive_categories_give_specific_mca(tastes, tmp_path):
    analysis = run(tastes, tmp_path, 'passive = {Music = ["opera"], Film = "Western"}')
    table = pd.get_dummies(tastes[QUESTIONS]).drop(columns=["Music_Opera", "Film_Western"]).to_numpy(float)
    shares = table.mean(axis=0)
    singular = np.linalg.svd((table - shares) / np.sqrt(shares * 3 * len(table)), compute_uv=False)
    assert analysis.respondents == 500
    assert analysis.model.eigenvalues_ == pytest.approx(singular[:5] ** 2)
    assert not any("chosen by under" in note for note in analysis.notes)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ('passive = {Music = ["Punk"]}', "'Music' has no answer 'Punk'"),
        ('passive = {Age = ["Old"]}', "'Age' is not among the questions"),
        ('factors = ["Height"]', r"analyses\[1\].factors: There is no question"),
    ],
)
def test_mistakes_are_named(tastes, tmp_path, lines, message):
    with pytest.raises(chimap.ChimapError, match=message):
        run(tastes, tmp_path, lines)


def test_the_tests_follow_le_roux_and_rouanet(tastes, tmp_path):
    analysis = run(tastes, tmp_path, 'factors = ["Age", "Music"]')
    age, music = analysis.factors
    places = analysis.respondent_cloud.coordinates[1]
    means, sizes = (
        places.groupby(tastes["Age"]).agg(how)[age.groups.cat.categories].to_numpy() for how in ("mean", "size")
    )
    variance = analysis.model.eigenvalues_[0]
    typical = means / np.sqrt(variance) * np.sqrt(sizes * 499 / (500 - sizes))
    assert age.typicality.z[:, 0] == pytest.approx(typical)
    assert age.typicality.deviation[:, 0] == pytest.approx(means / np.sqrt(variance))
    apart = (means[0] - means[2]) * np.sqrt(499 / 500 / variance / (1 / sizes[0] + 1 / sizes[2]))
    assert age.homogeneity.z[age.homogeneity.groups.index((0, 2)), 0] == pytest.approx(apart)
    assert age.homogeneity.p_value == pytest.approx(2 * stats.norm.sf(np.abs(age.homogeneity.z)))
    assert music.typicality is None


def test_the_tests_hold_their_level_in_clustered_weighted_samples():
    rng, psu, rates = np.random.default_rng(0), np.repeat(np.arange(60), 10), []
    for _ in range(20):
        places = rng.normal(size=(60, 50))[psu] + rng.normal(size=(600, 50))
        design = SampleDesign(rng.lognormal(sigma=0.5, size=600), None, psu)
        codes = rng.permutation(np.arange(60) % 3)[psu]
        rates.append(
            [
                (test(places, codes, design).p_value < 0.05).mean()
                for test in (Contrasts.typicality, Contrasts.homogeneity)
            ]
        )
    assert all(0.03 < rate < 0.07 for rate in np.mean(rates, axis=0))


def test_a_crossed_question_is_a_grid_and_a_factor_has_ellipses(tastes, tmp_path):
    from chimap.narrative.compose import compose

    (tmp_path / "s.toml").write_text(STUDY.format('factors = "Age"\nsupplementary = "Age by sex"'))
    report = chimap.analyze(tmp_path / "s.toml", tastes, output=tmp_path / "out")
    places = report.analyses[0].respondent_cloud.coordinates
    spread, grid = (figure.views[0] for figure in compose(report).sections[0].more_figures)
    old = places[tastes["Age"] == "Old"]
    assert spread.ellipses[0].covariances[spread.ellipses[0].labels.get_loc("Old")] == pytest.approx(
        old.cov(ddof=0).to_numpy()
    )
    (layer,) = grid.layers
    assert sorted(map(len, layer.paths)) == [2, 2, 2, 3, 3]
    assert layer.cloud.coordinates.loc["Old × Man"].to_numpy() == pytest.approx(
        old[tastes["Sex"][old.index] == "Man"].mean()
    )
    stored = json.loads((tmp_path / "out" / "results.json").read_text())["analyses"][0]["factors"]
    assert [len(factor["homogeneity"]["z"]) for factor in stored] == [3, 15]


def of_table(table, folder, **options):
    table.to_csv(folder / "t.csv", float_format="%.0f")
    return chimap.analyze(
        folder / "t.csv", output=folder / "out", method="ca", permutations=99, replicates=50, **options
    ).analyses[0]


def test_supplementary_rows_and_columns_follow_the_transition_formula(tmp_path):
    cornered = TABLE.astype(float)
    cornered.iloc[3:, 3:] = np.nan
    named = of_table(TABLE, tmp_path, supplementary_rows=["habit", "Fashion"], supplementary_columns=["Young", "Old"])
    for analysis in (named, of_table(cornered, tmp_path)):
        model, added = analysis.model, analysis.clouds["supplementary"].coordinates
        assert model.eigenvalues_ == pytest.approx(chimap.CA().fit(TABLE.iloc[:3, :3]).eigenvalues_)
        assert analysis.respondents == analysis.effective_size == pytest.approx(219)
        for label, counts, cloud in [
            ("Habit", TABLE.iloc[3, :3], model.columns_),
            ("Old", TABLE.iloc[:3, 4], model.rows_),
        ]:
            expected = counts / counts.sum() @ cloud.coordinates / np.sqrt(model.eigenvalues_)
            assert added.loc[label].to_numpy() == pytest.approx(expected.to_numpy())


@pytest.mark.parametrize("evidence", ["small counts", "totals"])
def test_blank_cells_are_zeros_where_the_table_shows_it(tmp_path, evidence):
    table = TABLE.astype(float)
    table.iloc[0, 1], table.iloc[2, 0] = np.nan, 1 if evidence == "small counts" else 8
    expected = chimap.CA().fit(table.fillna(0)).eigenvalues_
    if evidence == "totals":
        table.loc["Total"] = table.sum()
    assert of_table(table, tmp_path).model.eigenvalues_ == pytest.approx(expected)


def test_a_blank_among_large_counts_is_not_taken_for_zero(tmp_path):
    table = TABLE.astype(float)
    table.iloc[0, 1] = np.nan
    analysis = of_table(table, tmp_path)
    assert analysis.model.eigenvalues_ == pytest.approx(chimap.CA().fit(TABLE.drop(columns="South")).eigenvalues_)
    assert any("'South' have blank cells" in note for note in analysis.notes)
