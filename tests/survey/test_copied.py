import numpy as np
import pandas as pd
import pyreadstat
import pytest

from chimap import read_survey

STEPS = ["Strongly disagree", "Disagree", "Agree", "Strongly agree"]


def school(rng, ratings):
    """Synthetic pupils of 20 classes, each with their teacher's answers."""
    classes = rng.permutation(np.arange(400) % 20)
    frame = pd.DataFrame({"Class": [f"Class {chr(65 + number)}" for number in classes]})
    frame["Gender"] = rng.choice(["Male", "Female"], 400)
    frame["Region"] = np.take(["North", "South"], classes % 2)
    for item in range(4):
        frame[f"What do you think of sport? [Claim {item}]"] = rng.choice(STEPS, 400)
    for item in range(ratings):
        frame[f"What do you think of teaching? [View {item}]"] = rng.choice(STEPS, 20)[classes]
    return frame.assign(Age=rng.integers(25, 60, 20)[classes])


def test_a_teachers_answers_are_tabled_but_not_mapped_and_classes_are_clusters(quick):
    report = quick(school(np.random.default_rng(0), 10))
    roles = {question.name: question.role for question in report.survey.questions}
    assert [name for name, role in roles.items() if role == "copied"] == ["What do you think of teaching?", "Age"]
    assert roles["Region"] == "demographic" and report.survey.psu == "Class"
    assert {q.name for analysis in report.analyses for q in analysis.questions} == {"What do you think of sport?"}


def test_a_few_ratings_that_follow_from_a_column_may_be_its_recodes():
    survey = read_survey(school(np.random.default_rng(0), 9))
    assert survey.psu is None and all(question.role != "copied" for question in survey.questions)


def test_the_user_can_take_the_role_back():
    survey = read_survey(school(np.random.default_rng(0), 10), overrides={"questions": {"Age": {"role": ""}}})
    assert survey["Age"].role is None


def test_a_bare_code_that_is_declared_missing_is_in_no_base(tmp_path):
    frame = pd.DataFrame({"q": [1.0] * 30 + [4.0] * 60 + [99.0] * 10})
    labels, path = {"q": dict(enumerate(STEPS, 1))}, tmp_path / "s.sav"
    pyreadstat.write_sav(frame, path, variable_value_labels=labels, missing_ranges={"q": [99]})
    assert read_survey(path).percentages("q").loc["Strongly agree"].iloc[0] == pytest.approx(200 / 3)


def test_a_teachers_lone_tick_box_is_of_everyone():
    frame = school(np.random.default_rng(0), 10)
    classes = frame["Class"].str[-1]
    for name, ticked in {"Fitness": "ABCD", "Fun": "AB"}.items():
        frame[f"Sport is for {name}"] = np.where(classes.isin(list(ticked)), "Selected", None)
        frame[f"Rooms for {name}"] = classes.map(ord) % 3
    survey = read_survey(frame)
    assert survey.percentages("Sport is for Fun").iloc[0, 0] == pytest.approx(10)
