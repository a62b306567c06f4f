import numpy as np
import pandas as pd
import pytest
from scipy import stats

from chimap.errors import ChimapError, ChimapWarning
from chimap.interpret.words import characteristic_words, typical_answers, words_by_group
from chimap.text import WordCounter


@pytest.fixture
def counts():
    rng = np.random.default_rng(0)
    return pd.DataFrame(rng.poisson(rng.gamma(1, 15, (4, 30))) + np.eye(4, 30, dtype=int)[[0] * 4], list("abcd"))


@pytest.mark.parametrize("kind", ["doubled", "mid"])
def test_agrees_with_scipy(counts, kind):
    x = counts.to_numpy()
    law = stats.hypergeom(x.sum(), x.sum(axis=0), x.sum(axis=1)[:, None])
    over = x > law.mean()
    if kind == "doubled":
        p = np.minimum(1, 2 * np.where(over, law.sf(x - 1), law.cdf(x)))
    else:
        p = 2 * np.minimum(law.cdf(x - 1), law.sf(x)) + law.pmf(x)
    tests = characteristic_words(counts, kind).sort_index()
    np.testing.assert_allclose(tests["p_value"], p.ravel(), rtol=1e-9)
    np.testing.assert_allclose(tests["v_test"], (np.where(over, 1, -1) * stats.norm.isf(p / 2)).ravel(), atol=1e-8)
    np.testing.assert_allclose(tests["q_value"], stats.false_discovery_control(p.ravel()), rtol=1e-9)


def test_v_test_stays_finite_when_p_underflows():
    tests = characteristic_words(pd.DataFrame([[90_000, 10_000], [10_000, 90_000]]))
    assert (tests["p_value"] == 0).all()
    assert tests["v_test"].abs().between(300, 500).all()


def test_weighted_counts_need_their_effective_total(counts):
    with pytest.raises(ChimapError, match="n="):
        characteristic_words(counts * 0.37)
    pd.testing.assert_frame_equal(
        characteristic_words(counts * 0.37, n=counts.sum().sum()), characteristic_words(counts)
    )


def test_totals_and_empty_groups_are_set_aside(counts):
    padded = pd.concat([counts, counts.sum().to_frame("Total").T, 0 * counts[:1].rename({"a": "nobody"})])
    with pytest.warns(ChimapWarning, match="Total|nobody"):
        pd.testing.assert_frame_equal(characteristic_words(padded), characteristic_words(counts))
    with pytest.raises(ChimapError, match="two groups"):
        characteristic_words(counts[:1])


def test_groups_are_summed_by_label_and_weights_count_by_effective_size(counts):
    counts = counts.where(counts > 10, 0)
    groups = pd.Series({"d": None, "c": "y", "b": "x", "a": "x"})
    plain = words_by_group(counts, groups).to_frame()
    np.testing.assert_array_equal(plain, (counts > 0).groupby(groups).sum())
    np.testing.assert_array_equal(words_by_group(counts, groups, sample_weight=[50] * 4).to_frame(), plain)
    weighted = words_by_group(counts, groups, sample_weight=[1, 3, 7, 1]).to_frame()
    np.testing.assert_array_equal(
        weighted.loc["x"], (0.4 * (counts.loc["a"] > 0) + 1.2 * (counts.loc["b"] > 0)).round()
    )


def test_typical_answers_are_distinct_masked_and_characteristic():
    texts = ["noise", "Noise!", "noise and light, ana@example.org", "light", "price", "price"] * 4 + ["price"] * 12
    answers = pd.Series(texts, index=range(100, 136))
    groups = pd.Series(["night"] * 24 + ["day"] * 12, answers.index)
    words = WordCounter(min_count=1).fit_transform(answers)
    typical = typical_answers(answers[::-1], words, groups)
    assert typical["answer"].to_dict() == {124: "price", 102: "noise and light, [e-mail]", 100: "noise", 103: "light"}
    assert typical["group"].tolist() == ["day", "night", "night", "night"]


def test_typical_answers_name_nobody():
    answers = pd.Series(["noise from Ana Ruiz of 221 Elm Road to Paris"] + ["noise in Paris"] * 11 + ["price"] * 12)
    typical = typical_answers(
        answers, pd.DataFrame({"noise": [1] * 12 + [0] * 12, "price": [0] * 12 + [1] * 12}), [0] * 12 + [1] * 12
    )
    assert typical["answer"][0] == "noise from [name] [name] of [name] [name] [name] to Paris"


def test_one_respondent_who_repeats_a_word_does_not_make_it_characteristic():
    counts = pd.DataFrame({"bed": [1] * 40, "never": [30] + [0] * 38 + [1]})
    assert characteristic_words(words_by_group(counts, [0] * 20 + [1] * 20))["p_value"].min() == 1
