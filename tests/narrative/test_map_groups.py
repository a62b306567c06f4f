"""Which groups a planned map draws, and how far out. All data are synthetic."""

import numpy as np
import pandas as pd
import pytest

import chimap
from chimap.narrative.compose import compose

N = 3000
STEPS = np.array(["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"])
ITEMS = ["Soup", "Bread", "Salad", "Cheese", "Chairs", "Lamps", "Music", "Tables"]
AGES = np.array(["18-29", "30-44", "45-59", "60-79"])


def guests(pull, general=0.0):
    """The young like the food and the old the room, by `pull`. The middle ages and the genders are average."""
    rng = np.random.default_rng(0)
    age = rng.integers(0, 4, N)
    food, other = pull * np.array([1, 0, 0, -1])[age] + rng.normal(size=N), rng.normal(size=N)
    scores = np.outer(food, [1] * 4 + [-1] * 4) + np.outer(other, [1, 1, -1, -1] * 2) / 2
    scores += general * rng.normal(size=(N, 1)) + rng.normal(size=(N, 8))
    columns = [f"I like these at the inn [{item}]" for item in ITEMS]
    frame = pd.DataFrame(STEPS[np.digitize(scores, [-1.8, -0.6, 0.6, 1.8])], columns=columns)
    return frame.assign(Age=AGES[age], Gender=rng.choice(["Female", "Male"], N))


def planned(frame, **options):
    return chimap.analyze(frame, output=None, permutations=99, replicates=0, **options)


def test_a_question_that_goes_with_the_map_shows_all_its_large_groups_further_out():
    report = planned(guests(0.3))
    view = compose(report).sections[0].figure.views[0]
    layer = view.layers[-1]
    assert sorted(layer.cloud.labels) == [("Age", age) for age in AGES]
    places = report.analyses[0].respondent_cloud.coordinates.groupby(guests(0.3)["Age"]).mean()
    assert layer.positions == pytest.approx(2 * places.loc[layer.cloud.labels.get_level_values(1)].to_numpy())
    assert "Groups are drawn 2 times as far from the centre as they lie." in view.notes


@pytest.mark.parametrize(("pull", "options"), [(3, {}), (0.3, {"by": "Age"})])
def test_groups_that_lie_far_out_or_were_asked_for_are_drawn_where_they_lie(pull, options):
    view = compose(planned(guests(pull), **options)).sections[0].figure.views[0]
    assert len(view.layers) == 2 and view.layers[-1].positions is None


@pytest.mark.parametrize(("has_age", "shortfall"), [(False, "level"), (True, None)])
def test_the_last_axes_of_a_short_battery_need_groups_to_be_shown(has_age, shortfall):
    frame = guests(0.5, general=2.3)
    (analysis,) = planned(frame if has_age else frame.drop(columns="Age")).analyses
    assert 0.15 < analysis.model.explained_inertia_[1:3].sum() < 0.25
    assert analysis.shortfall == shortfall
