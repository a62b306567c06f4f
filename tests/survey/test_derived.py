"""Derived questions, against the same recodings done in pandas."""

import numpy as np
import pandas as pd
import pytest

from chimap import ChimapError, read_survey

STEPS = ["Strongly disagree", "Disagree", "Agree", "Strongly agree"]


@pytest.fixture
def frame(rng):
    size = 300
    frame = pd.DataFrame({f"View [{item}]": rng.choice([*STEPS, "Don't know"], size) for item in ("Pay", "Team")})
    frame["Age"], frame["Town"] = rng.integers(18, 80, size), rng.choice(["Ayr", "Ely", "Rye"], size)
    frame["Pets"] = rng.choice(["Cat", "Dog", "Cat;Dog", "Fish", "Dog;Fish", "Cat;Fish"], size)
    frame.loc[:9, "View [Team]"] = None
    return frame


def derive(frame, **entries):
    return read_survey(frame, overrides={"derived": entries})


def test_merged_neighbouring_steps_stay_a_scale_and_others_do_not(frame):
    near, ends = {"For": STEPS[2:]}, {"Strong": [STEPS[0], STEPS[3]]}
    survey = derive(frame, near={"of": "View: Team", "merge": near}, ends={"of": "View [Team]", "merge": ends})
    assert (survey["near"].kind, survey["near"].valid_options) == ("scale", (*STEPS[:2], "For"))
    assert survey["ends"].kind == "single"
    expected = frame["View [Team]"].replace(dict.fromkeys(STEPS[2:], "For")).value_counts(normalize=True)
    assert survey.percentages("near")["near"].to_dict() == pytest.approx((100 * expected).to_dict())
    assert survey.status("near")[:10].tolist() == ["blank"] * 10


def test_nets_overlap_and_count_a_person_once(frame):
    survey = derive(frame, kinds={"of": "Pets", "net": {"Furry": ["cat", "Dog"], "Quiet": ["Cat", "Fish"]}})
    expected = [100 * frame["Pets"].str.contains(pattern).mean() for pattern in ("Cat|Dog", "Cat|Fish")]
    assert survey.percentages("kinds")["kinds"].tolist() == pytest.approx(expected)


def test_merged_boxes_keep_the_others(frame):
    survey = derive(frame, fewer={"of": "Pets", "merge": {"Furry": ["Cat", "Dog"]}})
    ticks = survey.ticks("fewer")["fewer"]
    assert ticks["Furry"].tolist() == (frame["Pets"] != "Fish").tolist()
    assert ticks["Fish"].tolist() == frame["Pets"].str.contains("Fish").tolist()


def test_bands_can_be_crossed_and_replayed_on_other_rows(frame):
    survey = derive(frame, band={"of": "Age", "bands": [30, 60]}, both={"of": "band", "cross": "Town"})
    bands = pd.cut(frame["Age"], [0, 30, 60, 99], right=False, labels=["Under 30", "30 to under 60", "60 or more"])
    expected = bands.astype(str) + " × " + frame["Town"]
    assert survey.answers("both")["both"].tolist() == expected.tolist()
    assert survey.take(np.arange(5)).answers("both")["both"].tolist() == expected[:5].tolist()
    assert survey["band"].role == "demographic"
    assert read_survey(frame, overrides=survey.reading()).questions == survey.questions


def test_a_non_answer_to_either_question_is_one_of_the_cross(frame):
    survey = derive(frame, both={"of": "View: Team", "cross": "Town"})
    assert (survey.status("both") == "non-answer").tolist() == (frame["View [Team]"] == "Don't know").tolist()


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"of": "Town"}, "derived.new needs exactly one of"),
        ({"of": "Twon", "bands": [1]}, "Did you mean 'Town'"),
        ({"of": "Town", "bands": [1]}, "needs a number"),
        ({"of": "Age", "bands": [60, 30]}, "rising order"),
        ({"of": "Town", "merge": {"A": ["Ayr", "Bath"]}}, "names 'Bath'"),
        ({"of": "Town", "merge": {"A": ["Ayr"], "B": ["Ayr"]}}, "two groups"),
        ({"of": "View", "net": {"For": STEPS[2:]}}, "such as 'View: Pay'"),
        ({"of": "Pets", "cross": "Town"}, "one answer to each"),
    ],
)
def test_a_mistake_is_named(frame, entry, message):
    with pytest.raises(ChimapError, match=message):
        derive(frame, new=entry)
