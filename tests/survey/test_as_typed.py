"""Answers and bytes as people leave them, on synthetic data."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from chimap.errors import ChimapWarning
from chimap.survey import WRITE_IN, read_survey


def question(answers, header="q"):
    return read_survey(pd.DataFrame({header: answers})).questions[0]


def test_stray_bytes_in_utf8_spoil_only_their_own_cell(tmp_path):
    path = tmp_path / "a.csv"
    path.write_bytes(("drink,size\n" + "café,S\nthé,L\n" * 20).encode() + b"tea,\x8c\xe6\n")
    with pytest.warns(ChimapWarning, match="bytes that are not utf-8"):
        assert set(read_survey(path)["drink"].options) == {"café", "thé", "tea"}


def test_a_space_after_the_separator_and_a_row_too_long(tmp_path):
    (tmp_path / "a.csv").write_text("a, b\n" + 'u, "x, y"\nv, z\n' * 20 + "u, x, y\n")
    with pytest.warns(ChimapWarning, match="from row 42"):
        assert "x, y" in read_survey(tmp_path / "a.csv")["b"].options


def test_a_row_of_units_is_no_respondent(save):
    columns = [("town", "", ["a", "b"] * 10), ("pay", "EUR", range(20)), ("time", "(h)", range(20))]
    assert read_survey(save(*columns)).respondents == 20


def test_points_that_mark_thousands(save):
    survey = read_survey(save(("pay", ["1.204", "950", "12.500"] * 9), ("rate", ["1.204", "950", "0.5"] * 9)))
    assert survey.scores().iloc[0].tolist() == [1204, 1.204]


@pytest.mark.parametrize(
    ("answers", "options"),
    [
        (["Male", "Female", "M", "f"], {"Male", "Female"}),
        (["Male", "Female", "Mujer", "M"], {"Male", "Female", "Mujer", "M"}),
        (["Sí", "Sí", "Si", "No", "No\u200b"], {"Sí", "No"}),
        (["Educación", "Educación", "Educacion", "Año", "Ano"], {"Educación", "Año", "Ano"}),
    ],
)
def test_only_sure_variants_merge(answers, options):
    assert set(question(answers * 10).options) == options


@pytest.mark.parametrize(
    "steps",
    [
        ("Very noisy", "Noisy", "Neutral", "Quiet", "Very quiet"),
        ("Very cheap", "Somewhat cheap", "Reasonable", "Somewhat expensive", "Very expensive"),
        ("Strongly oppose", "Lean oppose", "Do not lean either way", "Lean favor", "Strongly favor"),
        ("Never heard of it", "Heard of it, but never used it", "Used it a few times", "Use it regularly"),
    ],
)
def test_no_step_is_lost(steps):
    found = question(sorted(steps) * 10)
    assert (set(found.valid_options), found.non_answers) == (set(steps), ())
    assert "Heard" in steps[1] or found.options == steps


def test_worded_numbers_enter_the_mean():
    survey = read_survey(pd.DataFrame({"years": [*map(str, range(1, 21)), "None", "More than 50 years"] * 5}))
    assert survey.scores("years")["years"].mean() == pytest.approx((210 + 0 + 50) / 22)


def test_a_labelled_none_and_labels_cut_short(tmp_path, rng):
    items = ["Cheaper", "More convenient or flexible to rent", "Cannot afford the down payment at all"]
    labels = [f"{item} - Is each of the following a reason why you rent your home?"[:70] for item in items]
    frame = pd.DataFrame({f"R1_{letter}": rng.integers(0, 2, 210) for letter in "abc"})
    frame["days"] = [*range(1, 20), 88, 99] * 10
    pyreadstat.write_dta(
        frame.astype("int32"),
        tmp_path / "a.dta",
        column_labels=[*labels, "Number of days ill"],
        variable_value_labels={name: {0: "No", 1: "Yes"} for name in frame} | {"days": {88: "None", 99: "Refused"}},
    )
    survey = read_survey(tmp_path / "a.dta")
    assert survey[1].options == tuple(items)
    assert survey.scores("days")["days"].mean() == pytest.approx(190 / 20)


def test_codes_of_a_nominal_question_are_no_ratings():
    assert question(np.arange(100) % 5 + 1, "marital_status").kind == "single"


def test_rare_typed_answers_are_not_quoted():
    english = pd.DataFrame({"pet": ["Cat", "Dog"] * 30})
    spanish = pd.DataFrame({"pet": ["Gato", "Perro"] * 30 + ["mi loro", "dos peces", "una cabra"]})
    (answers,) = read_survey(english, spanish).unmatched("pet").values()
    assert set(answers) == {"Gato", "Perro", WRITE_IN}


@pytest.mark.parametrize("spelling", ["{}分{}秒", "{}m {}s"])
def test_durations_to_the_second_are_no_open_answers(spelling):
    frame = pd.DataFrame({"Q1": [spelling.format(5 + row % 30, row % 60) for row in range(90)]})
    assert read_survey(frame)["Q1"].role == "metadata"


def test_a_dash_among_words_is_a_blank():
    survey = read_survey(pd.DataFrame({"Pet": ["Cat", "Dog", "Fish", "Cat", "-"] * 20}))
    assert survey.percentages("Pet").iloc[:, 0].to_dict() == pytest.approx({"Cat": 50, "Dog": 25, "Fish": 25})


@pytest.mark.parametrize("stem", ["3. ", "Which languages do you use at work? - "])
def test_boxes_that_repeat_their_header_are_one_list_whatever_they_are_called(stem):
    options = ["Python", "F#", "SQL - embedded", "SQL - server", "Rust"]
    ticks = np.random.default_rng(0).random((300, 5)) < [0.99, 0.2, 0.3, 0.4, 0.5]
    frame = pd.DataFrame({stem + name: np.where(ticks[:, n], name, None) for n, name in enumerate(options)})
    survey = read_survey(frame.assign(Pet=np.resize(["Cat", "Dog"], 300)))
    shares = survey.percentages(survey.questions[0]).to_numpy().ravel()
    assert shares == pytest.approx(100 * ticks[ticks.any(axis=1)].mean(axis=0))


def test_typed_words_for_one_gender_are_counted_together():
    typed = ["Male"] * 150 + ["Female"] * 80 + ["Man"] * 12 + ["woman"] * 8 + ["agender", "fluid", "queer", "robot"]
    survey = read_survey(pd.DataFrame({"Timestamp": "2020-01-01 10:00", "Gender": typed}))
    shares = survey.percentages("Gender").squeeze()
    assert shares[["Male", "Female"]].tolist() == pytest.approx([100 * 162 / 254, 100 * 88 / 254])


@pytest.mark.parametrize(("retyped", "kind"), [(15, "single"), (25, "text")])
def test_an_answer_that_many_typed_among_other_words_is_no_option(retyped, kind):
    others = [f"Aeropress {a}{b}" for a in "bcdfg" for b in "aeiou"][:retyped]
    answers = ["Aeropress"] * 500 + ["Moka pot"] * 100 + ["Siphon"] * 60 + others
    assert read_survey(pd.DataFrame({"Brewer": answers}))["Brewer"].kind == kind
