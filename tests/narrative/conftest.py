import numpy as np
import pandas as pd
import pytest

import chimap
from chimap.narrative.compose import compose


@pytest.fixture
def told():
    """The Document of some data, with few permutations."""
    tested = {"output": None, "permutations": 99, "replicates": 0}
    return lambda *data, **options: compose(chimap.analyze(*data, **tested | options))


@pytest.fixture(scope="session")
def demo(demo_report):
    return compose(demo_report)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def camp(rng):
    """Which of two camps each of 600 synthetic respondents is in."""
    return rng.random(600) < 0.5


@pytest.fixture
def leaning(camp, rng):
    """Makes a column of two answers, the first of which one camp prefers."""
    return lambda first, second, lean=0.5: np.where(rng.random(600) < 0.5 + lean * (camp - 0.5), first, second)


@pytest.fixture
def habits(leaning):
    """Four questions that all go together."""
    pairs = {
        "Drink": ("Cocoa", "Cider"),
        "Cake": ("Plum", "Lemon"),
        "Seat": ("Porch", "Hearth"),
        "Pay": ("Cash", "Card"),
    }
    return pd.DataFrame({name: leaning(*answers, 0.7) for name, answers in pairs.items()})
