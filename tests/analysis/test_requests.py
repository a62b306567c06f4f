"""What the options name is analysed, or the caller is told why not."""

import numpy as np
import pandas as pd
import pytest

from chimap import ChimapError, ChimapWarning, read_survey
from chimap.demo import SCORES

TEXT = "What should we improve?"


@pytest.fixture(scope="module")
def english(passengers):
    return passengers[passengers["Language"] == "en"].reset_index(drop=True)


def test_each_open_question_gets_its_own_map(quick, english):
    frame = english.assign(**{"What else?": english[TEXT].to_numpy()[::-1]})
    report = quick(frame, text=[TEXT, "What else?"], context=SCORES[:3])
    assert [own.text.question.name for own in report.analyses] == [TEXT, "What else?"]


def test_an_open_question_is_known_among_the_questions(quick, english):
    (analysis,) = quick(english, questions=[TEXT, *SCORES[:2]]).analyses
    assert (analysis.method, list(map(str, analysis.active))) == ("CAGalt", SCORES[:2])


@pytest.mark.parametrize("questions", ["1-4", range(2, 5), np.arange(2, 5), pd.Index(["Age", "Purpose", "Class"])])
def test_several_questions_are_a_range_or_any_sequence(quick, trips, questions):
    assert repr(quick(trips, questions=questions)) == "Trips\n1. <MCA: Age, Purpose and Class>"


def test_a_range_takes_part_of_a_grid_unless_it_is_a_header(quick):
    steps = ["Disagree", "Neither agree nor disagree", "Agree"]
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.choice(steps, (90, 4)), columns=[f"Q1 [{c}]" for c in "wxyz"])
    frame["2-4"] = rng.choice(["red", "blue", "green"], 90)
    assert list(quick(frame, method="mca", questions=["1-3", "2-4"]).analyses[0].data[0]) == [*"wxy", "2-4"]


def test_a_ranking_and_a_grid_are_doubled_apart(quick):
    rng = np.random.default_rng(0)
    ranks = pd.DataFrame(rng.random((90, 4)).argsort() + 1, columns=[f"Rank the drinks [{c}]" for c in "abcd"])
    grid = pd.DataFrame(rng.choice(["Poor", "Good", "Very good"], (90, 3)), columns=[f"Q2 [{c}]" for c in "xyz"])
    assert [own.kind for own in quick(ranks.join(grid), questions=[1, 5]).analyses] == ["ranking", "ratings"]


def test_groups_are_never_dropped_in_silence(quick, trips):
    assert quick(trips, questions="Class", by="Age").analyses[0].title == "Class by Age"
    assert quick(trips, questions=[3, 4], by="Age").analyses[0].by[0].variable == "Age"
    assert "no place for 'Age'" in quick(trips, method="ca", questions=[3, 4], by="Age").analyses[0].warnings[0]


def test_an_identifier_is_set_aside(quick, trips):
    with pytest.warns(ChimapWarning, match="Set aside 'Respondent ID'"):
        assert quick(trips, questions=[1, 3, 4]).analyses[0].title == "Purpose by Class"


def test_one_cause_is_told_once(quick, english):
    with pytest.raises(ChimapError) as refused:
        quick(english, weight="Class")
    assert str(refused.value).count("Weights are numbers") == 1


def test_the_number_of_clusters_can_be_left_open(quick, trips):
    assert quick(trips, clusters="auto").analyses[0].clusters.labels.nunique() > 1


def test_several_questions_can_make_groups(quick, passengers):
    (analysis,) = quick(passengers, questions=["Purpose", "Class", "Ate on board"], by=["Gender", "Age"]).analyses
    assert [key.variable for key in analysis.by] == ["Gender", "Age"]
    assert list(analysis.supplementary_cloud.labels.unique(0)) == ["Gender", "Age"]


@pytest.mark.parametrize("method", ["mca", "famd", "imposed-margin"])
def test_questions_that_share_a_label_stay_apart(quick, trips, method):
    survey = read_survey(
        trips, overrides={"questions": {name: {"label": "Trip"} for name in ("Class", "Purpose", "Age")}}
    )
    options = {"method": method, "questions": ["Class", "Purpose"], "supplementary": "Age"}
    same, plain = (quick(source, **options).analyses[0] for source in (survey, trips))
    assert same.keys == plain.keys
    np.testing.assert_allclose(same.model.eigenvalues_, plain.model.eigenvalues_)
