"""What the user states is settled first, and the rest follows it."""

import numpy as np
import pandas as pd

from chimap import read_survey
from chimap.survey import Filter
from chimap.variables import Key


def test_a_filter_is_found_on_a_question_that_was_corrected(rng):
    done = rng.choice(["Yes", "No"], 300)
    frame = pd.DataFrame({"Progress": done, "Prize": np.where(done == "Yes", rng.choice(["Cup", "Hat"], 300), None)})
    survey = read_survey(frame, overrides={"questions": {"Progress": {"kind": "single", "role": ""}}})
    assert survey["Prize"].asked_if == Filter("Progress", ("Yes",))


def test_a_recode_names_the_codes_of_a_grid_in_their_order(rng):
    frame = pd.DataFrame({f"B3_{item}": rng.integers(1, 4, 200) for item in range(1, 5)})
    survey = read_survey(frame, overrides={"questions": {"B3": {"recode": {"3": "Lots", "1": "Nil", "2": "Some"}}}})
    assert survey["B3"].options == ("Nil", "Some", "Lots")
    np.testing.assert_array_equal(survey.scores("B3"), frame)


def test_a_correction_of_one_item_leaves_the_rest_of_its_grid_alone(rng):
    steps = ["Very poor", "Poor", "Good", "Very good"]
    frame = pd.DataFrame({f"Bus [{item}]": rng.choice(steps, 200) for item in ("Seat", "Heat", "Light")})
    survey = read_survey(frame, overrides={"questions": {"Bus [Heat]": {"recode": {"Very poor": "Poor"}}}})
    assert (survey["Bus"].items, survey["Bus"].options) == (("Seat", "Light"), tuple(steps))
    assert (survey["Bus [Heat]"].label, survey["Bus [Heat]"].options) == ("Heat", tuple(steps[1:]))
    assert survey.answers("Bus [Heat]").iloc[:, 0].tolist() == frame["Bus [Heat]"].replace(steps[0], "Poor").tolist()


def test_a_reading_knows_its_columns_by_name(rng):
    frame = pd.DataFrame({"Town": rng.choice(["Ayr", "Ely"], 50), "Pet": rng.choice(["Cat", "Dog"], 50)})
    reading = read_survey(frame).reading()
    assert [question["columns"] for question in reading["questions"]] == [["Town"], ["Pet"]]
    by_number = {"questions": [{"name": "Town", "columns": [1]}, {"name": "Pet", "columns": [2]}]}
    assert read_survey(frame[["Pet", "Town"]], overrides=by_number)["Town"].columns == (2,)


def test_a_name_that_passed_to_other_columns_lends_them_no_answers(rng):
    frame = pd.DataFrame({"pet": rng.choice(["Cat", "Dog"], 90), "car": rng.choice(["Van", "Cab"], 90)})
    stated = {"pet": {"columns": ["car"]}, "animal": {"columns": ["pet"], "kind": "single"}}
    survey = read_survey(frame, overrides={"questions": stated})
    assert set(survey["pet"].options) == {"Van", "Cab"}


def test_a_renamed_not_applicable_stays_out_of_the_base(rng):
    frame = pd.DataFrame({"Lift": rng.choice(["Stairs", "Ramp", "Not applicable"], 200)})
    survey = read_survey(frame, overrides={"questions": {"Lift": {"recode": {"Not applicable": "Ground floor"}}}})
    assert (
        survey.variable(survey["Lift"]).breakdowns[Key("Lift")].base.sum()
        == frame["Lift"].isin(["Stairs", "Ramp"]).sum()
    )


def test_people_with_no_sampling_unit_are_not_one_cluster(rng):
    frame = pd.DataFrame(
        {"Area": np.r_[np.arange(100) % 20, np.full(50, np.nan)], "Pet": rng.choice(["Cat", "Dog"], 150)}
    )
    assert len(set(read_survey(frame, overrides={"psu": "Area"}).design.psu)) == 20 + 50
