"""A table of numbers that is wider than long is solved without its covariances."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

import chimap

ROWS, COLUMNS = 60, 900


@pytest.fixture(scope="module")
def wide():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(ROWS, 3)) * [3, 2, 1] @ rng.normal(size=(3, COLUMNS)) + rng.normal(size=(ROWS, COLUMNS))
    return pd.DataFrame(values * rng.lognormal(size=COLUMNS) + 1e4).add_prefix("x")


@pytest.mark.parametrize("n_axes", [4, None])
@pytest.mark.parametrize("scale", [True, False])
def test_it_is_the_svd_of_the_weighted_table(wide, scale, n_axes):
    weights = np.append(0, np.random.default_rng(1).uniform(0.5, 2, ROWS - 1))
    model = chimap.PCA(n_axes, scale=scale).fit(wide, sample_weight=weights)
    shares = weights / weights.sum()
    centred = wide.to_numpy() - shares @ wide.to_numpy()
    centred /= np.sqrt(shares @ centred**2) if scale else 1
    _, singular, axes = np.linalg.svd(np.sqrt(shares)[:, None] * centred, full_matrices=False)
    kept = n_axes or ROWS - 2
    np.testing.assert_allclose(model.eigenvalues_, singular[:kept] ** 2, rtol=1e-9)
    assert model.total_inertia_ == pytest.approx(np.square(singular).sum())
    np.testing.assert_allclose(np.abs(model.rows_.values), np.abs(centred @ axes[:kept].T), atol=1e-6)
    np.testing.assert_allclose(np.abs(model.columns_.values), np.abs(axes.T * singular)[:, :kept], atol=1e-6)


def test_batches_give_the_same_and_a_constant_column_is_set_aside(wide):
    with pytest.warns(chimap.ChimapWarning, match="the same for every"):
        whole = chimap.PCA(3).fit(wide.assign(constant=0.1))
    batched = chimap.PCA(3).partial_fit(wide[:25]).partial_fit(wide[25:])
    pd.testing.assert_frame_equal(whole.columns_.coordinates, batched.columns_.coordinates, atol=1e-8)


def test_its_memory_does_not_grow_with_the_square_of_its_width():
    table = np.random.default_rng(0).normal(size=(50, 4_000))
    chimap.PCA().fit(table[:, :500])
    tracemalloc.start()
    chimap.PCA().fit(table)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4_000**2 * 8 / 5
