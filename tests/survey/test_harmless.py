"""Where a reading is unsure, the default changes no number. All answers are synthetic."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from chimap import read_survey

N = 400
YES_NO = {0: "No", 1: "Yes"}


@pytest.fixture
def spss(tmp_path):
    """A survey of variables, each given as its values, its labels and perhaps its wording."""

    def read(missing=None, **variables):
        frame = pd.DataFrame({name: variable[0] for name, variable in variables.items()}, dtype=float)
        pyreadstat.write_sav(
            frame,
            tmp_path / "s.sav",
            variable_value_labels={name: variable[1] for name, variable in variables.items() if variable[1]},
            column_labels={name: variable[2] for name, variable in variables.items() if variable[2:]},
            missing_ranges=missing,
        )
        return read_survey(tmp_path / "s.sav")

    return read


def bases(survey, name):
    return {int(breakdown.base.sum()) for breakdown in survey.variable(name).breakdowns.values()}


def beside_pets(name, values):
    return read_survey(pd.DataFrame({name: values, "Pet": np.resize(["Cat", "Dog", "Dog"], len(values))}))


def test_a_recode_that_carries_over_dont_know_is_not_filtered(spss, rng):
    first = rng.choice([1, 2, 3, 99], N)
    survey = spss(
        when=(first, {1: "Spring", 2: "Summer", 3: "Winter", 99: "(QUIETLY NOW) Don't know"}),
        season=(np.where(first == 2, 1, first), {1: "Warm", 3: "Cold", 99: "Don't know"}),
    )
    assert bases(survey, "season") == {N}


@pytest.mark.parametrize("is_computed", [True, False])
def test_the_noes_of_computed_boxes_are_real(spss, rng, is_computed):
    trade = rng.choice([1, 2, 3, 4], N)
    first = trade == 1 if is_computed else (trade < 3) & (rng.random(N) < 0.5)
    survey = spss(
        trade=(trade, {1: "Baker", 2: "Cook", 3: "Smith", 4: "Tailor"}),
        food_1=(first, YES_NO, "Which of these do you make - Bread"),
        food_2=((trade < 3) & ~first, YES_NO, "Which of these do you make - Soup"),
    )
    assert bases(survey, "food_1") == {N if is_computed else (trade < 3).sum()}


@pytest.mark.parametrize(("rare", "is_step"), [("Tom is awful", False), ("Not at all good", True)])
def test_a_remark_of_short_words_is_no_step(rare, is_step):
    question = beside_pets("How is it?", [*["Poor", "Fair", "Good", "Very good"] * 50, rare])[1]
    assert (question.kind, rare in question.valid_options) == ("scale", is_step)


@pytest.mark.parametrize(
    ("name", "distinct", "mean", "outcome"),
    [
        ("Parcel weight", N, 1.00015, "doubted"),
        ("Parcel weight", N, 1.03, "doubted"),
        ("Quota weight", N, 1.00007, "used"),
        ("Quota weight", 0.9 * N, 1.03, "used"),
        ("rim_wt", N, 1.03, "used"),
        ("kuorma", 10, 1, "used"),
        ("kuorma", 6, 1, "neither"),
        ("kuorma", N, 1, "doubted"),
        ("kuorma", 40, 1.03, "doubted"),
        ("kuorma", 40, 1.08, "neither"),
    ],
)
def test_a_weight_is_known_by_its_values(rng, name, distinct, mean, outcome):
    values = np.resize(rng.lognormal(0, 0.5, int(distinct)), N)
    survey = beside_pets(name, mean * values / values.mean())
    assert ("used" if survey.weight else "doubted" if survey[1].doubt else "neither") == outcome
