"""k-means, the continuum and the short form, on synthetic points."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.cluster import KMeans
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from chimap.interpret.segments.continuum import Continuum
from chimap.interpret.segments.partition import partition, staying
from chimap.interpret.segments.short_form import select_items
from chimap.interpret.segments.solutions import Nature, compare_solutions, suggested

CORNERS = np.tile([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]], 3)


def ratings(shifts, seed=0):
    noisy = shifts + np.random.default_rng(seed).normal(size=shifts.shape)
    steps = np.digitize(noisy, [-1.5, -0.5, 0.5, 1.5])
    return (steps - steps.mean(axis=0)) / steps.std(axis=0)


def best_of(points):
    return suggested(compare_solutions(points, points, [], np.ones(len(points)), range(2, 6)))


def test_k_means_ends_where_scikit_learn_does_under_each_set_of_weights():
    draw = np.random.default_rng(0)
    points, weights = ratings(CORNERS[np.arange(300) % 4]), draw.uniform(0.2, 3, (2, 300))
    found = partition(points, weights, 4, 10, draw, 0)
    for each, centres, within in zip(weights, found.centres, found.within, strict=True):
        continued = KMeans(4, init=centres, tol=0).fit(points, sample_weight=each)
        assert_allclose(centres, continued.cluster_centers_, atol=1e-5)
        assert within == pytest.approx(continued.inertia_, rel=1e-5)
        assert within < 1.001 * KMeans(4, n_init=10, random_state=0).fit(points, sample_weight=each).inertia_


def test_a_blank_counts_in_no_centre():
    points = np.array([[0, 0], [0, np.nan], [0, 2], [9, 9], [np.nan, 9], [11, 9]])
    (centres,), _, (within,) = partition(points, np.ones((1, 6)), 2, 5, np.random.default_rng(0))
    assert_allclose(sorted(centres.tolist()), [[0, 1], [10, 9]])
    assert within == pytest.approx(4)


def test_staying_ignores_how_groups_are_numbered():
    others = np.array([[1, 1, 1, 0], [0, 0, 1, 1]])
    assert_allclose(staying(np.array([0, 0, 0, 1]), others, np.array([1.0, 1, 2, 1]), 2), [0.75, 1])


def test_the_continuum_has_the_shares_the_covariances_and_the_blanks_of_the_data():
    draw = np.random.default_rng(0)
    trait = draw.normal(size=(1500, 1))
    chosen = (trait * [-1, 0, 1] + draw.normal(size=(1500, 3))).argmax(axis=1)
    points = np.hstack([np.eye(3)[chosen], ratings(trait * np.ones(3)), trait + draw.normal(size=(1500, 1)) > 1])
    points[:100, 3] = np.nan
    points -= np.nanmean(points, axis=0)
    drawn = Continuum(points, [slice(0, 3)], draw).sample(10)
    assert (np.isnan(drawn) == np.isnan(points)).all()
    assert ((drawn[..., :3] > 0).sum(axis=-1) == 1).all()
    drawn = np.nan_to_num(drawn.reshape(-1, 7))
    assert_allclose(drawn.mean(axis=0), 0, atol=0.03)
    assert_allclose(np.corrcoef(drawn.T), np.corrcoef(np.nan_to_num(points).T), atol=0.05)


def test_planted_segments_are_distinct_and_counted():
    best = best_of(ratings(CORNERS[np.arange(500) % 4]))
    assert (best.count, best.nature) == (4, Nature.DISTINCT)
    assert_allclose(best.shares, 0.25, atol=0.02)


@pytest.mark.parametrize("spread", ["normal", "gamma"])
def test_a_continuum_is_stable_but_has_no_segments(spread):
    draw = np.random.default_rng(1)
    trait = draw.normal(size=(500, 1)) if spread == "normal" else draw.gamma(2, 0.7, (500, 1)) - 1.4
    best = best_of(ratings(1.3 * trait * np.ones(9)))
    assert best.stability > 0.9
    assert best.nature is Nature.SLICES


def test_the_few_possible_orders_of_a_short_ranking_are_no_segments():
    ranks = (np.random.default_rng(0).normal(size=(400, 4)) + np.array([0.5, 0, 0, -0.3])).argsort().argsort()
    points = (ranks - ranks.mean(axis=0)) / ranks.std(axis=0)
    assert not any(s.is_tight for s in compare_solutions(points, points, [], np.ones(400), [2, 3, 4], [slice(0, 4)]))


def test_noise_is_not_even_stable():
    assert best_of(ratings(np.zeros((500, 12)))).nature is Nature.ARBITRARY


def test_the_order_of_the_rows_does_not_matter():
    points = ratings(np.zeros((200, 5)))
    assert_allclose(best_of(points).centres, best_of(points[::-1]).centres)


def test_the_short_form_finds_the_telling_items_and_places_as_a_discriminant_does():
    members = np.arange(600) % 4
    points = ratings(np.hstack([np.zeros((600, 5)), 2 * CORNERS[members, :3]]))
    found = select_items(points, [slice(n, n + 1) for n in range(8)], members, np.ones(600), 4)
    assert sorted(found.items[: found.size]) == [5, 6, 7]
    short = points[:, found.items[: found.size]]
    expected = LinearDiscriminantAnalysis().fit(short, members).predict(short)
    assert ((short @ found.slopes + found.constants).argmax(axis=1) == expected).mean() > 0.99
    assert found.accuracy[2] == pytest.approx((expected == members).mean(), abs=0.01)


def test_choosing_among_many_useless_items_earns_no_accuracy():
    # Chosen on everyone and only then cross-validated, ten of these would seem to beat a guess.
    points, members = ratings(np.zeros((100, 150))), np.arange(100) % 2
    found = select_items(points, [slice(n, n + 1) for n in range(150)], members, np.ones(100), 2)
    assert found.accuracy[-1] < 0.62
