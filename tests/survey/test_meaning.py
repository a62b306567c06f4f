"""Labels keep their meaning, whatever their codes."""

import pandas as pd
import pyreadstat
import pytest

from chimap import read_survey


def labelled(tmp_path, labels):
    frame = pd.DataFrame({"q": [float(code) for code in labels] * 20})
    pyreadstat.write_sav(frame, tmp_path / "s.sav", variable_value_labels={"q": labels})
    return read_survey(tmp_path / "s.sav")["q"]


@pytest.mark.parametrize("codes", [(1, 3, 5, 7), (1, 2, 3, 6)])
def test_a_graded_label_is_a_step_whatever_its_code(tmp_path, codes):
    steps = ["Very satisfied", "Fairly satisfied", "Fairly dissatisfied", "Very dissatisfied"]
    question = labelled(tmp_path, {**dict(zip(codes, steps, strict=True)), 8: "Don't know"})
    assert question.valid_options == tuple(steps[::-1])
    assert question.non_answers == ("Don't know",)


@pytest.mark.parametrize(
    "steps",
    [
        ("Not at all unpleasant", "Slightly unpleasant", "Unpleasant", "Extremely unpleasant"),
        ("Pas du tout mauvais", "Un peu mauvais", "Assez mauvais", "Très mauvais"),
    ],
)
def test_a_one_sided_scale_of_a_bad_thing_rises_with_its_strength(steps):
    assert read_survey(pd.DataFrame({"q": sorted(steps) * 20}))["q"].options == steps


def test_a_reading_follows_its_columns_when_they_move():
    frame = pd.DataFrame({"Rate [Bed]": ["Good", "Very good"] * 20, "Rate [Food]": ["Poor", "Good"] * 20})
    frame = frame.assign(Town=["Ayr", "Ely"] * 20, Pet=["Cat"] * 20 + ["Dog"] * 20)
    first = read_survey(frame)
    second = read_survey(frame.iloc[:, ::-1], overrides=first.reading())
    pd.testing.assert_frame_equal(second.answers(), first.answers(), check_like=True)
