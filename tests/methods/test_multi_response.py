"""MultiResponseCA, against plain CA and its own definition."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from chimap import CA, ChimapError, MultiResponseCA, bootstrap, pairwise_test, permutation_test


@pytest.fixture
def tasting():
    """Synthetic evaluations: the ticks, the product and the person."""
    rng = np.random.default_rng(0)
    person, product = np.nonzero(rng.random((150, 4)) < 0.8)
    chances = rng.uniform(0.1, 0.7, (4, 6))[product] * rng.uniform(0.5, 1.4, (150, 1))[person]
    return pd.DataFrame(rng.random(chances.shape) < chances, columns=list("abcdef")), product, person


def test_relative_to_ticks_is_the_ca_of_the_summed_table(tasting):
    ticks, product, _ = tasting
    model, plain = MultiResponseCA(relative_to="ticks").fit(ticks, product), CA().fit(ticks.groupby(product).sum())
    for name in ("rows_", "columns_"):
        assert_allclose(getattr(model, name).coordinates, getattr(plain, name).coordinates, atol=1e-12)
        assert_allclose(getattr(model, name).cos2, getattr(plain, name).cos2, atol=1e-12)


def test_relative_to_evaluations_decomposes_the_shares(tasting):
    ticks, product, _ = tasting
    shares, mean, masses = ticks.groupby(product).mean(), ticks.mean(), np.bincount(product) / len(product)
    residuals = ((shares - mean) / np.sqrt(mean)).mul(np.sqrt(masses), axis=0)
    model = MultiResponseCA().fit(ticks, product)
    assert_allclose(model.eigenvalues_, np.linalg.svd(residuals, compute_uv=False)[:3] ** 2)
    assert_allclose(pd.DataFrame(model.transform(ticks)).groupby(product).mean(), model.rows_.coordinates, atol=1e-12)
    assert_allclose(model.project_columns(ticks).coordinates, model.columns_.coordinates, atol=1e-12)


def test_a_weight_of_two_is_a_row_given_twice(tasting):
    ticks, product, person = tasting
    times = 1 + person % 2
    twice = MultiResponseCA().fit(np.repeat(ticks.to_numpy(), times, axis=0), np.repeat(product, times))
    assert_allclose(MultiResponseCA().fit(ticks, product, sample_weight=times).eigenvalues_, twice.eigenvalues_)


@pytest.mark.parametrize("kind", ["partial", "total"])
def test_a_person_who_says_it_all_twice_is_no_more_evidence(tasting, kind):
    once, doubled = tasting, [pd.concat([tasting[0]] * 2, ignore_index=True), *(np.tile(c, 2) for c in tasting[1:])]
    model, errors, p_values = MultiResponseCA(2), [], []
    for ticks, product, person in (once, doubled):
        errors.append(bootstrap(model, ticks, product, clusters=person, kind=kind).standard_errors["rows"])
        p_values.append(permutation_test(model, ticks, product, clusters=person).axes["p_value"])
    assert_allclose(*errors)
    assert_allclose(*p_values)


def test_the_errors_are_those_of_resampling_people(tasting):
    ticks, product, person = tasting
    model, rng = MultiResponseCA(2).fit(ticks, product), np.random.default_rng(1)
    axes, places = model.columns_.standard_coordinates.to_numpy(), []
    for _ in range(600):
        rows = np.repeat(np.arange(len(person)), rng.multinomial(150, np.full(150, 1 / 150))[person])
        drawn = ticks.iloc[rows]
        places.append((drawn.groupby(product[rows]).mean() - drawn.mean()).to_numpy() @ axes)
    errors = bootstrap(model, ticks, product, clusters=person, n_replicates=4000).standard_errors["rows"]
    assert_allclose(errors, np.std(places, axis=0), rtol=0.12)


def test_what_is_no_tick_or_has_no_product_is_refused(tasting):
    ticks, product, _ = tasting
    with pytest.raises(ChimapError, match="'a' holds other numbers"):
        MultiResponseCA().fit(ticks.assign(a=2), product)
    with pytest.raises(ChimapError, match="Give the group of each row"):
        MultiResponseCA().fit(ticks)


def test_relate_says_that_the_rows_are_products(tasting):
    ticks, product, person = tasting
    with pytest.raises(ChimapError, match="products, not respondents"):
        MultiResponseCA().fit(ticks, product).relate(pd.DataFrame({"odd": np.where(person % 2, "yes", "no")}))


def test_a_box_that_was_not_shown_is_outside_its_base_and_widens_the_errors(tasting):
    ticks, product, person = tasting
    blank = ticks.astype(float).mask(np.random.default_rng(0).random(ticks.shape) < 0.5)
    model, rng = MultiResponseCA(2, blanks="not_asked").fit(blank, product), np.random.default_rng(1)
    assert_allclose(model.row_profiles_, blank.groupby(product).mean())
    axes, places = model.columns_.standard_coordinates.to_numpy(), []
    for _ in range(300):
        rows = np.repeat(np.arange(len(person)), rng.multinomial(150, np.full(150, 1 / 150))[person])
        means = blank.iloc[rows].groupby(product[rows]).mean().to_numpy()
        places.append((means - model.rows_.masses @ means) @ axes)
    errors = bootstrap(model, blank, product, clusters=person).standard_errors["rows"]
    assert_allclose(errors, np.std(places, axis=0), rtol=0.2)
    with pytest.raises(ChimapError, match="Missing"):
        MultiResponseCA().fit(blank, product)


def test_pairs_are_at_their_distance_on_the_whole_map(tasting):
    ticks, product, person = tasting
    places = MultiResponseCA(None).fit(ticks, product).rows_.coordinates
    pairs = pairwise_test(MultiResponseCA(), ticks, product, clusters=person)
    gaps = places.loc[pairs["first"]].to_numpy() - places.loc[pairs["second"]].to_numpy()
    assert_allclose(pairs["distance"], np.linalg.norm(gaps, axis=1))
