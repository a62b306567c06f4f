"""Whoever was never asked is outside the base."""

import numpy as np
import pandas as pd
import pytest

from chimap import read_survey

SIZE = 500
PLACES = ("Pool", "Park", "Zoo")


def test_blanks_are_no_part_of_a_percentage_and_dont_know_is(rng):
    answers = pd.Series(["Tea"] * 50 + ["Milk"] * 30 + ["Don't know"] * 20 + ["Not applicable"] * 15 + [None] * 10)
    table = read_survey(answers.to_frame("Drink").assign(Town=rng.choice(["Ayr", "Ely"], 125))).percentages("Drink")
    assert table["Drink"].to_dict() == pytest.approx({"Tea": 50, "Milk": 30, "Don't know": 20})


@pytest.mark.parametrize("unticked", [None, 0])
@pytest.mark.parametrize("witness_first", [True, False])
def test_a_booklet_that_never_came_back_ticks_nothing_and_counts_for_nothing(rng, unticked, witness_first):
    returned, ticks = rng.random(SIZE) < 0.8, rng.random((SIZE, 3)) < 0.4
    boxes = {
        f"Been [{name}]": np.where(returned, np.where(own, 1, unticked), None)
        for name, own in zip(PLACES, ticks.T, strict=True)
    }
    garden = {"Garden": np.where(returned, rng.choice(["Lawn", "Yard"], SIZE), None)}
    booklet = garden | boxes if witness_first else boxes | garden
    survey = read_survey(pd.DataFrame({"Town": rng.choice(["Ayr", "Ely"], SIZE), **booklet}))
    np.testing.assert_allclose(survey.percentages("Been").iloc[:, 0], 100 * ticks[returned].mean(axis=0))
    np.testing.assert_array_equal(survey.asked("Been"), returned)


def test_a_follow_up_to_ticking_something_does_not_shrink_the_lists_base(rng):
    ticks = rng.random((SIZE, 3)) < 0.3
    frame = pd.DataFrame({f"Been [{name}]": np.where(box, 1, None) for name, box in zip(PLACES, ticks.T, strict=True)})
    frame.insert(0, "Town", rng.choice(["Ayr", "Ely"], SIZE))
    frame["With"] = np.where(ticks.any(axis=1), rng.choice(["Friends", "Family"], SIZE), None)
    np.testing.assert_allclose(read_survey(frame).percentages("Been").iloc[:, 0], 100 * ticks.mean(axis=0))


def test_each_box_has_the_base_of_those_who_were_shown_it(rng):
    shown, ticks = rng.random((SIZE, 3)) < [1, 0.5, 0.2], rng.random((SIZE, 3)) < 0.5
    frame = pd.DataFrame(np.where(shown, ticks, np.nan), columns=[f"Been [{name}]" for name in PLACES])
    np.testing.assert_allclose(read_survey(frame).percentages("Been").iloc[:, 0], 100 * frame.mean())


def test_where_none_could_be_ticked_silence_is_no_reply():
    cells = ["Pool;Park", "Park", "Zoo", "Pool;Zoo", "None of these", None] * 20
    table = read_survey(pd.DataFrame({"Town": ["Ayr", "Ely", "Rye", "Ayr"] * 30, "Been": cells})).percentages("Been")
    assert table.loc["Park", "Been"] == pytest.approx(40)


def test_half_a_split_ballot_was_not_asked(rng):
    first = rng.random(SIZE) < 0.5
    frame = pd.DataFrame({"Town": rng.choice(["Ayr", "Ely"], SIZE)})
    frame["Tax"] = np.where(first, rng.choice(["Raise", "Cut"], SIZE), None)
    frame["Pet"] = np.where(rng.random(SIZE) < 0.9, rng.choice(["Cat", "Dog"], SIZE), None)
    survey = read_survey(frame)
    np.testing.assert_array_equal(survey.asked("Tax"), first)
    assert survey.asked("Pet").all()
