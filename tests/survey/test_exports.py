"""Habits of real exports, on synthetic answers."""

import numpy as np
import pandas as pd
import pytest

from chimap.survey import Filter, read_survey

N = 120
STEPS = ("Very poor", "Poor", "Good", "Very good")


def test_an_exclusive_box_is_a_no_to_the_others():
    rows = [["Yes", "N/A", "N/A"], ["No", "Yes", "No"], ["No", "Yes", "Yes"], ["No", "No", "Yes"], ["N/A"] * 3] * 20
    frame = pd.DataFrame(rows, columns=[f"Which do you use? [{box}]" for box in ("I use neither", "Saw", "Axe")])
    survey = read_survey(frame.assign(submitdate="2020-01-01", lastpage=1))
    assert survey.percentages(1).iloc[:, 0].tolist() == [25, 50, 50]


def test_options_joined_in_the_order_of_the_clicks(rng):
    cells = [", ".join(rng.permutation(["Forum", "Calls", "Reviews", "Talks"])[: 1 + n % 3]) for n in range(40)]
    cells += ["Not sure tbh", "Maybe later on", "Whatever helps", "Ask me again", "Poetry"]
    assert read_survey(pd.DataFrame({"Join": cells})).ticks(1).filter(like="Forum").sum().item() == sum(
        "Forum" in c for c in cells
    )


@pytest.mark.parametrize("given", [[0] + [1, 2, 3] * 9, [1, 2, 3, 3, 2]])
def test_an_expanded_surveymonkey_grid_under_question_numbers(save, given):
    columns = [("", "Respondent ID", "", range(len(given))), ("", "Collector ID", "", [7] * len(given))]
    for place, (row, step) in enumerate((row, step) for row in ("Tea", "Cake") for step in STEPS):
        cells = [step * (STEPS[answer] == step) for answer in given]
        columns.append(("q1" * (not place), "How was it?" * (not place), f"{row} - {step}", cells))
    survey = read_survey(save(*columns))
    assert (survey[3].kind, survey[3].options) == ("scale", STEPS)
    assert survey.scores(3).iloc[:, 0].tolist() == [answer + 1 for answer in given]


def test_surveymonkey_headers_that_excel_numbered(save, rng):
    pet = ("Which pet?", "Response2", rng.choice(["Cat", "Dog"], N))
    tea, ale = (rng.choice([drink, ""], N) for drink in ("Tea", "Ale"))
    added = ("Respondent ID", "", range(N)), ("Collector ID", "", [7] * N)
    survey = read_survey(save(*added, pet, ("Drinks?", "Tea20", tea), ("", "Ale21", ale)))
    assert (survey[3].wording, survey[4].options) == ("Which pet?", ("Tea", "Ale"))


def test_a_question_where_microsoft_forms_had_the_name():
    times = {"Start time": "2020-01-01 10:00", "Completion time": "2020-01-01 10:05"}
    frame = pd.DataFrame({"ID": range(N), **times, "Email": "anonymous", "Smoker": ["Yes", "No"] * 60})
    assert read_survey(frame)["Smoker"].options == ("Yes", "No")


@pytest.mark.parametrize(
    ("grades", "steps"), [(["Limited", "Moderate", "Extensive"], 4), (["Very bad", "Bad", "Good", "Very good"], 4)]
)
def test_no_experience_is_the_lowest_amount_but_no_rating(grades, steps):
    answers = [f"{grade} experience" for grade in ["No", *grades]]
    question = read_survey(pd.DataFrame({"Your experience with it?": answers * 20}))[1]
    assert (question.kind, question.valid_options) == ("scale", tuple(answers[-steps:]))


def test_a_redcap_matrix_has_its_question_and_its_row_can_be_a_filter(save, rng):
    choices = " | ".join(f"{code}, {step}" for code, step in enumerate(STEPS))
    table = "<table>" + '<tr style="height: 17px"></tr>' * 4000 + "</table>"
    fields = [
        ("intro", "descriptive", table, "", "", "", ""),
        ("tea", "radio", "Tea", choices, "How was each of these?", "m", ""),
        ("cake", "radio", "Cake", choices, "", "m", ""),
        ("why", "checkbox", "Why?", "1, Dry | 2, Small", "", "", "[cake] = '0'"),
    ]
    headers = ["field_name", "field_type", "field_label", "choices", "section_header", "matrix_group_name"]
    dictionary = save(*zip([*headers, "branching_logic"], zip(*fields, strict=True), strict=True), name="d.csv")
    tea, cake = rng.integers(4, size=(2, N))
    dry, small = rng.integers(2, size=(2, N)) * (cake == 0)
    data = save(("record_id", range(N)), ("tea", tea), ("cake", cake), ("why___1", dry), ("why___2", small))
    survey = read_survey(data, dictionary)
    assert (survey[2].wording, survey[2].items) == ("How was each of these?", ("Tea", "Cake"))
    assert survey["why"].asked_if == Filter(survey[2].name, ("Cake: Very poor",))
    np.testing.assert_array_equal(survey.asked("why"), cake == 0)


def test_an_other_box_left_empty_takes_nothing_from_the_last_option():
    cells = ["Pop", "Pop, Jazz", "Jazz", "Jazz, Folk", "Folk"] * 8 + ["Pop, "]
    assert read_survey(pd.DataFrame({"Which music?": cells})).ticks(1).sum().tolist() == [17, 24, 16]


@pytest.mark.parametrize(("beside", "kind"), [(3, "scale"), (12, "single")])
def test_qualtrics_codes_with_a_gap_have_no_known_order(save, rng, beside, kind):
    codes = np.repeat([1, 2, 3, 4, 6], beside)
    columns = [
        (f"Q1_{n}", f"How far do you agree? - {item}", f'{{"ImportId":"QID1_{n}"}}', rng.permutation(codes))
        for n, item in enumerate(["It is fair", "It is quick", "It is clear"], 1)
    ]
    assert read_survey(save(*columns))[1].kind == kind


def test_lone_redcap_boxes_are_no_ratings(rng):
    boxes = {f"consent_{n}___1": rng.integers(2, size=N) for n in (2, 3, 4)}
    survey = read_survey(pd.DataFrame({"record_id": range(N), "consent_1": rng.integers(3, size=N), **boxes}))
    assert [question.columns for question in survey.select()] == [(2,), (3,), (4,), (5,)]
