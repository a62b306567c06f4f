"""Standard errors and the Rao-Scott test against R's survey package, as tests/reference/design.R stored them."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from chimap.tabulation import Answer, Score, compare, rao_scott
from chimap.tabulation.estimates import Estimates, Sides
from chimap.variables import Key, SampleDesign

FOLDER = Path(__file__).parents[1] / "reference"
EXPECTED = json.loads((FOLDER / "design.json").read_text())
DATA = {name: column.to_numpy() for name, column in pd.read_csv(FOLDER / "design.csv").items()}
ALL = np.ones(len(DATA["psu"]), bool)
DESIGNS = {
    "weights": SampleDesign(DATA["weight"]),
    "strata": SampleDesign(DATA["weight"], DATA["stratum"]),
    "clusters": SampleDesign(DATA["weight"], None, DATA["psu"]),
    "both": SampleDesign(DATA["weight"], DATA["stratum"], DATA["psu"]),
}


@pytest.mark.parametrize("name", DESIGNS)
def test_errors_of_shares_means_and_differences(name):
    rows = [
        Answer(Key("answer"), DATA["answer"] == 2, ALL),
        Score(Key("score"), np.nan_to_num(DATA["score"]), np.isfinite(DATA["score"])),
    ]
    groups = [Answer(Key("group"), DATA["group"] == 1, ALL)]
    found, table = Estimates.of(rows, groups, DESIGNS[name]), compare(rows, groups, DESIGNS[name])
    for row, measure in enumerate(("share", "mean")):
        expected = EXPECTED[name][measure]
        assert_allclose([table.value[row, 0], table.rest[row, 0]], expected["means"], rtol=1e-10)
        assert_allclose(table.overall_error[row], expected["overall"], rtol=1e-9)
        assert_allclose(found.error[row, :, 0], expected["errors"], rtol=1e-9)
        assert_allclose(found.difference_error[row, 0], expected["difference"], rtol=1e-9)


@pytest.mark.parametrize("coded", [False, True])
@pytest.mark.parametrize("name", DESIGNS)
def test_errors_of_the_differences_that_letters_test(name, coded):
    groups = [Answer(Key("group"), has, ALL) for has in (DATA["other"] == 1, DATA["other"] == 2, DATA["group"] == 1)]
    sides = Sides(groups, DESIGNS[name], [(0, 1), (0, 2)])
    found = sides.estimate([Answer(Key("answer"), DATA["answer"] == 2, ALL)], [DATA["answer"]] if coded else None)
    for second, pair in enumerate(("apart", "overlapping"), 1):
        gap = found.mean[0, 0, 0] - found.mean[0, 0, second]
        assert_allclose([gap, found.difference_error[0, 2 + second]], EXPECTED[name][pair], rtol=1e-9)


@pytest.mark.parametrize("name", DESIGNS)
def test_rao_scott(name):
    test = rao_scott(DATA["answer"], DATA["other"], DESIGNS[name])
    assert_allclose([test.statistic, *test.degrees, test.p_value], EXPECTED[name]["rao_scott"], rtol=1e-8)
