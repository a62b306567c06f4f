"""Scales in languages whose graded words are not known. The answers are synthetic."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from chimap import read_survey

LATVIAN = ["pilnīgi piekrītu", "drīzāk piekrītu", "drīzāk nepiekrītu", "pilnīgi nepiekrītu"]


@pytest.fixture
def grid(tmp_path):
    """The questions of a labelled file, in which each person gives neighbouring codes of an `order` to all items."""

    def read(labels, items=5, order=None):
        rng, order = np.random.default_rng(0), np.array(order or range(1, len(labels) + 1))
        places = rng.uniform(0, len(order), (400, 1)) + rng.normal(0, 0.7, (400, items))
        frame = pd.DataFrame(order[places.astype(int).clip(0, len(order) - 1)], dtype=float).add_prefix("q1_")
        named = {key: dict(enumerate(labels, 1)) for key in frame}
        pyreadstat.write_sav(frame, tmp_path / "s.sav", variable_value_labels=named)
        return read_survey(tmp_path / "s.sav").questions

    return read


@pytest.mark.parametrize("steps", [LATVIAN, ["전혀 그렇지 않다", "그렇지 않다", "보통", "그렇다", "매우 그렇다"]])
def test_steps_worded_alike_and_used_in_order_are_a_scale_in_the_order_of_their_codes(grid, steps):
    (question,) = grid(steps)
    assert (question.kind, list(question.options)) == ("scale", steps)


@pytest.mark.parametrize(
    "case",
    [
        {"labels": LATVIAN, "order": [1, 3, 2, 4]},
        {"labels": LATVIAN, "items": 2},
        {"labels": [*LATVIAN, "nezinu"]},
        {"labels": ["valdība", "pašvaldība", "uzņēmumi", "ģimene"]},
        {"labels": ["Green Party", "Labour Party", "Centre Party", "Farmers Party"]},
    ],
)
def test_with_one_cue_less_they_stay_single_choices(grid, case):
    assert {question.kind for question in grid(**case)} == {"single"}


def test_steps_coded_by_the_alphabet_are_put_in_order(grid):
    steps = [f"{degree} important" for degree in ("Not at all", "Slightly", "Moderately", "Very", "Extremely")]
    (question,) = grid(sorted(steps))
    assert (question.kind, list(question.options)) == ("scale", steps)
