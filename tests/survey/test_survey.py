"""Look-up, corrections and samples."""

import tomllib

import numpy as np
import pandas as pd
import pytest
import tomlkit

from chimap.errors import ChimapError
from chimap.survey import read_survey

N = 150


@pytest.fixture
def frame(rng):
    owns = rng.choice(["Yes", "No"], N)
    return pd.DataFrame(
        {
            "owns": owns,
            "pets": np.where(owns == "Yes", rng.choice(["Cat", "Dog", "Cat;Dog", "Dog;Fish", "Fish"], N), None),
            "size": rng.choice(["S", "M", "XL"], N),
            "How do you rate the vet?": rng.integers(1, 6, N),
            "boost": rng.uniform(1, 2, N),
        }
    )


def test_look_up(frame):
    survey = read_survey(frame)
    assert survey[2] is survey["2"] is survey["PETS"] is survey["pets"]
    for key, message in [("pest", "Did you mean 'pets'"), (9, "from 1 to 5")]:
        with pytest.raises(ChimapError, match=message):
            survey[key]
    with pytest.raises(ChimapError, match="read as single"):
        survey.scores("owns")


def test_ticks_have_the_right_question_for_every_category(frame):
    ticks = read_survey(frame).ticks(["owns", "pets"])
    assert list(ticks) == [("owns", "Yes"), ("owns", "No"), ("pets", "Cat"), ("pets", "Dog"), ("pets", "Fish")]
    np.testing.assert_array_equal(ticks["pets", "Dog"], frame["pets"].str.contains("Dog", na=False))


def test_the_reading_survives_toml(frame):
    survey = read_survey(frame)
    assert read_survey(frame, overrides=tomllib.loads(tomlkit.dumps(survey.reading()))).to_dict() == survey.to_dict()


def test_corrections(frame):
    edits = {"size": {"kind": "scale", "options": ["S", "M", "XL"]}, "owns": {"name": "owner"}, 4: {"kind": "number"}}
    survey = read_survey(frame, overrides={"weight": 5, "questions": edits})
    np.testing.assert_array_equal(survey.scores("size")["size"], frame["size"].map({"S": 1, "M": 2, "XL": 3}))
    assert (survey["pets"].asked_if.question, survey[4].kind, survey["boost"].kind) == ("owner", "number", "ignored")
    share = np.average(frame["owns"] == "Yes", weights=frame["boost"])
    assert survey.percentages("owner").loc["Yes", "owner"] == pytest.approx(100 * share)


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"wieght": "boost"}, "wieght is not a setting"),
        ({"weight": "nope"}, "weight: there is no column"),
        ({"questions": {"size": {"kind": "ordinal"}}}, "questions.size.kind"),
        ({"questions": {"size": {"optoins": []}}}, "questions.size.optoins"),
        ({"questions": {"size": {"columns": [39, 40]}}}, "questions.size.columns"),
        ({"questions": {"size": {"asked_if": {"question": "owns", "answers": ["Oui"]}}}}, "size.asked_if.answers"),
    ],
)
def test_a_mistake_is_named_by_its_key(frame, overrides, message):
    with pytest.raises(ChimapError, match=message):
        read_survey(frame, overrides=overrides)


def test_samples_match_by_name_in_any_order(frame):
    survey = read_survey(frame[:100], frame[100:].iloc[:, ::-1])
    pd.testing.assert_frame_equal(survey.answers(), read_survey(frame).answers())
    assert survey.samples.value_counts().tolist() == [100, 50]


@pytest.mark.parametrize("headers", [None, ["tiene", "mascotas", "talla", "nota", "extra"]])
def test_translated_answers_are_refused_until_mapped(frame, headers):
    spanish = frame.replace({"Yes": "Sí"}).set_axis(headers or frame.columns, axis=1)
    survey = read_survey(frame, spanish, overrides={"languages": ["en", "es"]})
    assert survey.unmatched("owns") == {"data (2)": ["Sí"]}
    assert "owns" not in survey.answers()
    assert survey.asked("pets").sum() == 2 * frame["pets"].notna().sum()
    assert survey.languages.tolist() == ["en"] * N + ["es"] * N
    with pytest.raises(ChimapError, match="recode"):
        survey.answers("owns")
    mapped = read_survey(frame, spanish, overrides={"questions": {"owns": {"recode": {"Sí": "Yes"}}}})
    assert mapped.answers("owns")["owns"].tolist() == frame["owns"].tolist() * 2


def test_a_stray_number_does_not_hide_a_translation(frame):
    spanish = frame.replace({"Yes": "Sí"}).set_axis(list("abcde"), axis=1)
    spanish.loc[0, "a"] = "2"
    assert read_survey(frame, spanish)["owns"].options == ("Yes", "No")


def test_unrelated_files_are_refused(frame):
    with pytest.raises(ChimapError, match="not samples of one questionnaire"):
        read_survey(frame, pd.DataFrame({"a": [1, 2], "b": [3, 4]}))
