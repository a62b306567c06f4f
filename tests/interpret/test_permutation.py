import tracemalloc
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from chimap import (
    CA,
    FAMD,
    JCA,
    MCA,
    PCA,
    CAGalt,
    ChimapError,
    ChimapWarning,
    ImposedMarginCA,
    MFAGalt,
    bootstrap,
    complete,
    double,
    impute,
    permutation_test,
)
from chimap.interpret.resampling import chance, pair_scores
from chimap.interpret.resampling.rankings import forced_products
from chimap.methods.centroids import CentroidEstimator
from chimap.methods.respondents import Metric

pytestmark = pytest.mark.filterwarnings("ignore::chimap.ChimapWarning", "error::RuntimeWarning")


def questions(codes):
    return pd.DataFrame(np.array(["a", "b", "c", "d", None])[codes]).add_prefix("q")


def with_classes(rng, n, n_classes, n_questions=6):
    """Each class has its favourite answers, which gives one real axis fewer than classes."""
    members = rng.integers(n_classes, size=n)
    favourite = (members[:, None] + np.arange(n_questions)) % 4
    return np.where(rng.random((n, n_questions)) < 0.45, favourite, rng.integers(4, size=(n, n_questions)))


def open_answers(rng, n, strength):
    """Words follow the first number alone; the second is its noisy copy."""
    first = rng.standard_normal(n)
    context = pd.DataFrame({"first": first, "copy": first + rng.standard_normal(n), "q": rng.choice(list("abc"), n)})
    rates = 1 + strength * np.sign(first)[:, None] * np.cos(np.arange(20))
    return rng.multinomial(1 + rng.poisson(3, n), rates / rates.sum(axis=1, keepdims=True)), context


def rankings(rng, n):
    return (rng.exponential(size=(n, 7)) / np.arange(1, 8)).argsort(axis=1).argsort(axis=1)


def gated(rng, n):
    asked = rng.random(n) < 0.5
    boxes = (rng.random((n, 9)) < np.linspace(0.2, 0.6, 9)) & (asked[:, None] | (np.arange(9) < 4))
    return pd.DataFrame(boxes).add_prefix("box").assign(filter=asked)


def skipped(rng, n, code=4):
    codes = rng.integers(3, size=(n, 6))
    codes[codes[:, 0] == 0, 3:] = code
    return questions(codes)


def tick_lists(rng, n):
    boxes = (rng.random((n, 2, 5)) < 0.3) & (rng.random(n) < 0.6)[:, None, None]
    return pd.DataFrame(boxes.reshape(n, -1), columns=pd.MultiIndex.from_product([["why", "when"], list("abcde")]))


def none_of_these(rng, n):
    boxes = pd.DataFrame((rng.random((n, 6)) < 0.35) & (rng.random((n, 1)) < 0.8)).add_prefix("box")
    return boxes.assign(none=~boxes.any(axis=1))


FORCED = {
    "blanks": (MCA(), skipped),
    "blanks, imposed margin": (ImposedMarginCA(), skipped),
    "a level for not asked": (MCA(), lambda rng, n: skipped(rng, n, 3)),
    "dummies": (ImposedMarginCA(), lambda rng, n: pd.get_dummies(skipped(rng, n))),
    "boxes behind a filter": (ImposedMarginCA(), gated),
    "complete coding": (MCA(), lambda rng, n: complete(gated(rng, n))),
    "unseen lists": (ImposedMarginCA(), tick_lists),
    "none of these": (ImposedMarginCA(), none_of_these),
    "pick three": (ImposedMarginCA(), lambda rng, n: pd.DataFrame(rankings(rng, n) < 3)),
    "up to three": (ImposedMarginCA(), lambda rng, n: pd.DataFrame(rankings(rng, n) < rng.integers(4, size=(n, 1)))),
    "ranks": (PCA(), lambda rng, n: rankings(rng, n).astype(float)),
    "doubled ranks": (CA(), lambda rng, n: double(pd.DataFrame(rankings(rng, n)), 0, 6)),
}


@pytest.mark.parametrize("case", FORCED)
def test_what_the_questionnaire_forces_is_no_finding(case):
    (model, make), rng = FORCED[case], np.random.default_rng(0)
    p_values = [permutation_test(model, make(rng, 400), n_permutations=99, n_axes=1).p_value for _ in range(10)]
    assert 0.2 < np.mean(p_values) < 0.8


def unequal_ranks(rng, n, size, taste=0):
    liking = np.linspace(0, 3, size) + taste * rng.standard_normal((n, 1)) * np.cos(2.4 * np.arange(size))
    return pd.DataFrame((liking + rng.standard_normal((n, size))).argsort(axis=1).argsort(axis=1))


@pytest.mark.parametrize(
    ("model", "coded"),
    [
        (CA(1), lambda ranks: double(ranks, 0, 4)),
        (CA(1), lambda ranks: double(ranks, 0, 4, axis="rows")),
        (PCA(1), lambda ranks: 10.0 * ranks),
        (ImposedMarginCA(1), lambda ranks: ranks > 1),
        (ImposedMarginCA(1), lambda ranks: ranks.gt(1 + ranks.index % 3, axis=0)),
    ],
)
def test_unequal_popularity_is_no_finding_but_taste_is(model, coded):
    rng = np.random.default_rng(0)
    p_values = [permutation_test(model, coded(unequal_ranks(rng, 1000, 5))).p_value for _ in range(8)]
    assert 0.2 < np.mean(p_values) < 0.8
    assert permutation_test(model, coded(unequal_ranks(rng, 1000, 5, taste=1))).p_value <= 0.01


def test_what_a_ranking_leaves_is_the_sum_over_separate_pairs():
    rng = np.random.default_rng(0)
    ranks, weights = unequal_ranks(rng, 30, 5).to_numpy(float), rng.random(30)
    wins = (ranks[:, :, None] > ranks[:, None]).astype(float)
    wins -= np.average(wins, axis=0, weights=weights)
    expected = sum(weights @ (wins[:, 0, j] * wins[:, 1, k]) for j, k in permutations(range(2, 5), 2)) * 25 / 12
    forced = forced_products(ranks, weights, np.arange(30) % 4).sum(axis=0)
    assert (np.cov(ranks.T, aweights=weights, ddof=0) * weights.sum() - forced)[0, 1] == pytest.approx(expected)


@pytest.mark.parametrize("model", [MCA(), MCA(inertia="burt"), ImposedMarginCA(), FAMD()])
@pytest.mark.parametrize("n_classes", [1, 2, 3])
def test_it_counts_the_real_axes(model, n_classes):
    test = permutation_test(model, questions(with_classes(np.random.default_rng(1), 600, n_classes)), n_permutations=99)
    assert test.n_axes == n_classes - 1
    assert test.axes["p_value"].is_monotonic_increasing
    assert test.p_value == test.axes.loc[1, "p_value"]


def test_a_real_axis_shows_behind_the_axis_of_a_filter():
    rng = np.random.default_rng(2)
    codes = with_classes(rng, 800, 2, 8)
    codes[rng.random(800) < 0.4, 3:] = 4
    test = permutation_test(MCA(), questions(codes))
    assert test.n_axes == 2
    assert any("most of axis 1," in note for note in test.notes)
    assert permutation_test(MCA(1), questions(codes)).n_axes == 0


@pytest.mark.parametrize("loadings", [np.ones(8), np.resize([1, -1], 8)])
def test_ticks_that_go_together_are_a_finding(loadings):
    rng = np.random.default_rng(3)
    boxes = rng.standard_normal((500, 1)) * loadings + rng.standard_normal((500, 8)) > 0.5
    assert permutation_test(ImposedMarginCA(), boxes).p_value == 0.001


def test_identical_questions_are_a_finding():
    codes = np.random.default_rng(0).integers(6, size=200)
    for answers in (codes % 3, codes % 2):
        assert permutation_test(MCA(), pd.DataFrame({"a": answers, "b": answers})).p_value == 0.001


def test_a_stated_filter_that_the_answers_do_not_show():
    rng = np.random.default_rng(4)
    asked, codes = rng.random(400) < 0.5, rng.integers(3, size=(400, 5))
    codes[~asked, 2:] = 0
    stated = pd.DataFrame(dict.fromkeys(["q2", "q3", "q4"], asked))
    assert permutation_test(MCA(), questions(codes)).p_value == 0.001
    assert permutation_test(MCA(), questions(codes), asked=stated.iloc[::-1]).p_value > 0.05


def test_ranks_as_categories_leave_nothing_to_test():
    with pytest.warns(ChimapWarning, match="Nothing can be tested"):
        test = permutation_test(MCA(), pd.DataFrame(rankings(np.random.default_rng(0), 300)))
    assert (test.p_value, test.n_axes) == (1, 0)


def test_a_crosstab_agrees_with_pearson():
    table = np.array([[40, 30, 28], [30, 41, 30], [27, 30, 38]])
    expected = stats.chi2_contingency(table).pvalue
    assert permutation_test(CA(), table, n_permutations=9999).p_value == pytest.approx(expected, abs=0.015)
    percentages = 100 * table / table.sum()
    assert permutation_test(CA(n=294), percentages, n_permutations=9999).p_value == pytest.approx(expected, abs=0.015)
    with pytest.raises(ChimapError, match=r"CA\(n="):
        permutation_test(CA(), percentages)


def test_a_crosstab_too_large_to_permute():
    rng = np.random.default_rng(0)
    rates = 2 + np.outer(np.cos(np.arange(120)), np.sin(np.arange(90)))
    test = permutation_test(CA(2), rng.poisson(rates), n_permutations=99)
    assert (test.method, test.n_axes) == ("sign flips", 1)


def test_strata_and_clusters_explain_what_they_make():
    rng = np.random.default_rng(5)
    stratum = rng.integers(2, size=500)
    numbers = rng.standard_normal((500, 5)) + 2 * stratum[:, None]
    assert permutation_test(PCA(), numbers).p_value == 0.001
    assert permutation_test(PCA(), numbers, strata=stratum).p_value > 0.05
    copies = questions(rng.integers(4, size=(100, 5)).repeat(4, axis=0))
    assert permutation_test(JCA(1), copies).p_value == 0.001
    assert permutation_test(JCA(1), copies, clusters=np.arange(400) // 4).p_value > 0.05


@pytest.mark.parametrize("weighted", [False, True])
def test_context_variables_and_samples(weighted):
    rng = np.random.default_rng(7)
    real, noise = open_answers(rng, 400, 0.6), open_answers(rng, 200, 0)
    words, context = ({"real": own, "noise": other} for own, other in zip(real, noise, strict=True))
    weights = {name: rng.uniform(1, 3, len(own)) for name, own in words.items()} if weighted else None
    test = permutation_test(MFAGalt(), words, context, sample_weight=weights)
    assert test.method == ("sign flips" if weighted else "permutation")
    assert test.n_axes == 1
    assert (test.samples["p_value"] <= 0.05).to_dict() == {"real": True, "noise": False}
    assert (test.variables["p_value"] <= 0.05).to_dict() == {"first": True, "copy": False, "q": False}


def test_words_agree_with_refitting_permuted_respondents():
    rng = np.random.default_rng(8)
    words, context = open_answers(rng, 60, 0.1)
    context = context[["first", "copy"]].to_numpy()
    observed = CAGalt().fit(words, context).total_inertia_
    expected = np.mean([CAGalt().fit(words, rng.permutation(context)).total_inertia_ >= observed for _ in range(200)])
    assert permutation_test(CAGalt(), words, context).p_value == pytest.approx(expected, abs=0.1)


def test_seeds_weights_and_the_model_left_alone():
    rng = np.random.default_rng(9)
    answers, weights = questions(rng.integers(4, size=(300, 4))), rng.uniform(1, 2, 300) * (np.arange(300) < 250)
    model, calls = MCA(), []
    test = permutation_test(model, answers, sample_weight=weights, progress=lambda *call: calls.append(call))
    assert not hasattr(model, "eigenvalues_")
    assert calls[-1] == (5, 5)
    assert permutation_test(model, answers[:250], sample_weight=1000 * weights[:250]).p_value == test.p_value
    assert permutation_test(model, answers, sample_weight=weights, random_state=1).p_value != test.p_value
    assert len(permutation_test(model, answers, n_axes=2, n_permutations=9).axes) == 2


def test_a_subsample_is_stated(monkeypatch):
    monkeypatch.setattr(chance, "MOST_RESPONDENTS", 300)
    test = permutation_test(MCA(), questions(with_classes(np.random.default_rng(0), 1000, 2)), n_permutations=99)
    assert (test.n_respondents, test.p_value) == (300, 0.01)
    assert "300 of 1,000" in repr(test)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_permutations": 0}, "n_permutations"),
        ({"clusters": np.zeros(50)}, "same cluster"),
        ({"clusters": np.arange(40)}, "clusters has 40 rows"),
        ({"strata": [None, *"a" * 49]}, "strata is blank in row '0'"),
        ({"asked": pd.DataFrame({"q0": ["yes"] * 50})}, "True or False"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(ChimapError, match=message):
        permutation_test(MCA(), questions(np.random.default_rng(0).integers(4, size=(50, 3))), **options)


def test_a_stated_filter_is_not_guessed_again():
    rng = np.random.default_rng(0)
    boxes = gated(rng, 400)
    everyone = pd.DataFrame(True, boxes.index, boxes.columns)
    assert permutation_test(ImposedMarginCA(), boxes).p_value > 0.05
    assert permutation_test(ImposedMarginCA(), boxes, asked=everyone).p_value == 0.001


def test_stated_tick_lists_take_the_place_of_names():
    boxes = tick_lists(np.random.default_rng(0), 400)
    plain = boxes.set_axis(list("abcdefghij"), axis=1)
    lists = {"why": list("abcde"), "when": list("fghij")}
    assert permutation_test(MCA(), plain, tick_lists=lists).p_value == permutation_test(MCA(), boxes).p_value > 0.05
    assert permutation_test(MCA(), boxes, tick_lists={}).p_value == 0.001


class Unscaled(CentroidEstimator):
    """A method that the tests and the bootstrap have never heard of: PCA without scaling, times three."""

    def __init__(self, n_components=2, handle_unknown="error"):
        self.n_components, self.handle_unknown = n_components, handle_unknown

    def _metric(self, summed):
        return Metric(np.full(summed.mean.shape, 3.0), np.ones(summed.mean.shape))


def test_a_new_method_has_a_test_and_ellipses():
    rng = np.random.default_rng(0)
    numbers = rng.standard_normal((300, 5)) + rng.standard_normal((300, 1))
    assert permutation_test(Unscaled(), numbers).n_axes == 1
    new, known = (bootstrap(m, numbers, kind="total", n_replicates=50) for m in (Unscaled(), PCA(2, scale=False)))
    np.testing.assert_allclose(new.standard_errors["columns"], 3 * known.standard_errors["columns"])


def test_a_wide_table_is_tested_in_bands_of_little_memory(monkeypatch):
    rng = np.random.default_rng(0)
    codes = with_classes(rng, 500, 2, 150)
    answers = questions(np.where(rng.random(codes.shape) < 0.05, 4, codes))
    tracemalloc.start()
    test = permutation_test(MCA(3), answers, strata=np.arange(500) % 3)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    # The scores of 32 groups, held whole, would alone take 92 MB, and the test needs several such arrays.
    assert peak < 150e6
    monkeypatch.setattr(pair_scores, "CELLS_PER_BATCH", 10**9)
    assert test.axes.equals(permutation_test(MCA(3), answers, strata=np.arange(500) % 3).axes)
    assert test.p_value == 0.001


def clustered_noise(rng, n_clusters, size, n_columns):
    shared = rng.standard_normal((n_clusters, n_columns)).repeat(size, axis=0)
    return rng.standard_normal(shared.shape) + shared, np.arange(len(shared)) // size


def test_the_error_of_a_real_axis_is_no_second_axis():
    rng, p_values = np.random.default_rng(0), []
    for _ in range(20):
        numbers, clusters = clustered_noise(rng, 30, 5, 101)
        test = permutation_test(PCA(2), numbers[:, 1:] + numbers[:, :1], clusters=clusters, n_permutations=99)
        p_values.append(test.axes.loc[2, "p_value"])
    assert 0.35 < np.mean(p_values) < 0.7


def test_two_clusters_a_stratum_give_even_p_values():
    rng, p_values = np.random.default_rng(0), []
    for _ in range(200):
        numbers, clusters = clustered_noise(rng, 40, 5, 30)
        design = {"clusters": clusters, "strata": clusters // 2}
        p_values.append(permutation_test(PCA(1), numbers, n_permutations=99, **design).p_value)
    assert stats.kstest(p_values, "uniform").pvalue > 0.01


@pytest.mark.parametrize(
    ("model", "coded"), [(CA(2), lambda ranks: double(ranks, 0, 9)), (ImposedMarginCA(2), lambda ranks: ranks > 6)]
)
def test_one_taste_is_one_axis_however_large_the_sample(model, coded):
    assert permutation_test(model, coded(unequal_ranks(np.random.default_rng(0), 20_000, 10, taste=1))).n_axes == 1


@pytest.mark.parametrize(("model", "coded"), [(PCA(), pd.DataFrame), (CA(), lambda scores: double(scores, 1, 5))])
def test_imputed_scores_are_left_out_of_the_test(model, coded):
    rng, p_values = np.random.default_rng(0), []
    for _ in range(30):
        scores = pd.DataFrame(rng.integers(1, 6, (300, 6))).add_prefix("s").mask(rng.random((300, 6)) < 0.25)
        filled = coded(impute(scores, bounds=(1, 5)))
        p_values.append(permutation_test(model, filled, asked=scores.notna(), n_permutations=99).p_value)
    assert 0.35 < np.mean(p_values) < 0.65


def test_strata_that_are_mapped_may_count():
    rng = np.random.default_rng(0)
    region = rng.integers(3, size=600)
    answers = questions(np.column_stack([region, np.where(rng.random(600) < 0.4, region, rng.integers(3, size=600))]))
    words = rng.multinomial(3, np.array([[2, 1, 1], [1, 2, 1], [1, 1, 2]])[region] / 4)
    for model, data in (MCA(), [answers]), (CAGalt(), [words, answers[["q0"]]]):
        assert permutation_test(model, *data, strata=region).p_value == 1
        assert permutation_test(model, *data, strata=region, within_strata=False).p_value == 0.001
    slight = rng.standard_normal((600, 5)) + 0.4 * region[:, None]
    within = permutation_test(PCA(), slight, strata=region)
    assert permutation_test(PCA(), slight, strata=region, within_strata=False).p_value == within.p_value > 0.05
