"""Each fast kernel against the plain dense computation."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from chimap.algebra.block import Block
from chimap.algebra.burt import burt_table
from chimap.algebra.decomposition import WeightedTable, decompose, eigen
from chimap.algebra.fixed_point import fixed_point
from chimap.algebra.galt import word_sums
from chimap.algebra.moments import moments

LEVELS = [(5,), (2,) * 19, (1, 256, 1, 2, 128, 2), (3, 300, 4, 257, 255), (1,) * 40 + (7,), (16, 16, 16, 16)]


def random_block(levels, n=3000, n_numbers=2):
    rng = np.random.default_rng(len(levels))
    codes = tuple(rng.integers(0, size, n).astype(np.min_scalar_type(size - 1)) for size in levels)
    block = Block(codes, levels, rng.normal(50, 2, (n, n_numbers)))
    table = np.hstack([*(np.eye(size)[own] for size, own in zip(levels, codes, strict=True)), block.numbers])
    return block, table, rng.random(n)


@pytest.mark.parametrize("levels", LEVELS)
def test_sums_and_projections(levels):
    block, table, weights = random_block(levels)
    z = table[:, :-2]
    assert_array_equal(burt_table(block, None), z.T @ z)
    assert_allclose(burt_table(block, weights), (z.T * weights) @ z)
    summed = moments(block, weights)
    assert_allclose(summed.mean, np.average(table, 0, weights))
    assert_allclose(summed.covariance, np.cov(table.T, aweights=weights, bias=True), atol=1e-11)
    loadings = np.random.default_rng(0).normal(size=(block.width, 3))
    values, distances = block.project(summed.mean, loadings, loadings[:, 0] ** 2)
    assert_allclose(values, (table - summed.mean) @ loadings, atol=1e-10)
    assert_allclose(distances, (table - summed.mean) ** 2 @ loadings[:, 0] ** 2)


@pytest.mark.parametrize("n", [50, 20_000])
def test_parts_and_batches_equal_the_whole(n):
    block, _, weights = random_block((3, 4, 9, 9), n)
    words = sparse.random_array((n, 12), density=0.3, format="csr", rng=0)
    whole = word_sums(words, block, weights)
    first, second = (word_sums(words[rows], block.take(rows), weights[rows]) for rows in (slice(20), slice(20, n)))
    batch = word_sums(words, block, np.array([weights[::-1], weights]))
    for deviations, covariance in (
        ((first + second).deviations, (first + second).context.covariance),
        (batch.deviations[1], batch.context.covariance[1]),
    ):
        assert_allclose(deviations, whole.deviations, atol=1e-11)
        assert_allclose(covariance, whole.context.covariance, atol=1e-11)


def test_results_do_not_depend_on_the_number_of_threads(monkeypatch):
    block, _, weights = random_block((5,) * 9, 60_000, 3)
    threaded = moments(block, weights)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    assert_array_equal(moments(block, weights).covariance, threaded.covariance)


@pytest.mark.parametrize("solver", ["svd", "gram", "lanczos"])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("shape", [(200, 60), (60, 200)])
def test_all_solvers_agree(solver, form, shape):
    counts = np.random.default_rng(0).poisson(1.0, shape).astype(float)
    r, c = counts.sum(axis=1) / counts.sum(), counts.sum(axis=0) / counts.sum()
    residuals = (counts / counts.sum() - np.outer(r, c)) / np.sqrt(np.outer(r, c))
    left, singular, right = np.linalg.svd(residuals)
    found = decompose(WeightedTable(form(counts), r, c, 1 / counts.sum(axis=1), 1 / c, 1.0), 4, solver)
    signs = np.sign((found.columns * right[:4].T).sum(axis=0))
    assert_allclose(found.axes.values, singular[:4] ** 2)
    assert_allclose(found.rows * signs, left[:, :4] * singular[:4] / np.sqrt(r)[:, None], atol=1e-9)
    assert_allclose(found.columns * signs, right[:4].T * singular[:4] / np.sqrt(c)[:, None], atol=1e-9)
    assert_allclose(found.column_distances, (residuals**2).sum(axis=0) / c)


def test_tiny_axes_come_from_the_svd():
    rng = np.random.default_rng(0)
    left, right = (np.linalg.qr(rng.normal(size=(size, 3)))[0] for size in (500, 200))
    table = WeightedTable((left * [1, 1e-5, 1e-9]) @ right.T, np.ones(500), np.ones(200))
    assert_allclose(decompose(table, 5).axes.values, [1, 1e-10, 1e-18], rtol=1e-6)


@pytest.mark.parametrize("size", [30, 500])
def test_eigen_keeps_signs(size):
    vectors = np.linalg.qr(np.random.default_rng(0).normal(size=(size, 4)))[0]
    assert_allclose(eigen((vectors * [-9, 3, 3, 1]) @ vectors.T, 5).values, [3, 3, 1])


def test_fixed_point_is_faster_than_plain_iteration():
    rates, steps = np.array([0.999, 0.9, 0.5]), []
    values, settled = fixed_point(lambda x: steps.append(1) or rates * x + (1 - rates), np.zeros(3))
    plain_steps = np.log(1e-10 / (1 - rates[0])) / np.log(rates[0])
    assert settled and len(steps) < plain_steps / 5
    assert_allclose(values, 1, atol=1e-6)
    assert not fixed_point(lambda x: 1 + np.cos(x) ** 2 - (x > 0.5) * 2, np.zeros(1))[1]


SPECTRA = {
    "crowded": np.linspace(0.9, 0.8, 450),
    "pairs": np.repeat(0.9 ** np.arange(1, 226), 2),
    "crowded pairs": np.repeat(np.linspace(0.9, 0.1, 225), 2),
    "one pair among close values": np.append([0.9, 0.88, 0.86, 0.84, 0.84, 0.82], np.linspace(0.3, 0, 444)),
    "many copies": np.append(np.ones(200), np.linspace(0.8, 0, 250)),
    "few values": np.repeat([0.9, 0.5, 0.3, 0.2, 0.1, 0.0], [3, 4, 1, 1, 1, 440]),
    "low rank": np.append([0.5, 0.2], np.zeros(448)),
    "indefinite": np.append(0.5 ** np.arange(1, 11), np.linspace(-2, 0, 440)),
}


@pytest.mark.parametrize("n_axes", [1, 5, 20])
@pytest.mark.parametrize("name", SPECTRA)
def test_a_large_matrix_gives_back_the_eigenvalues_that_it_was_made_from(name, n_axes):
    spectrum = SPECTRA[name]
    rotation = np.linalg.qr(np.random.default_rng(0).standard_normal((450, 450)))[0]
    matrix = rotation * spectrum @ rotation.T
    found = eigen(matrix, n_axes)
    assert_allclose(found.values, spectrum[spectrum > 0][:n_axes], rtol=1e-11)
    assert_allclose(matrix @ found.vectors, found.vectors * found.values, atol=1e-11)
    assert_allclose(found.vectors.T @ found.vectors, np.eye(len(found.values)), atol=1e-11)


@pytest.mark.parametrize("mean", [0.05, 1.0])
def test_short_and_long_sparse_rows_in_several_blocks_give_the_dense_result(monkeypatch, mean):
    monkeypatch.setattr("chimap.algebra.sparse_products.NONZEROS_PER_BLOCK", 1000)
    counts = np.random.default_rng(0).poisson(mean, (500, 130)).astype(float)
    counts[np.arange(500), np.arange(500) % 130] += 1
    sums, masses = counts.sum(axis=1), counts.sum(axis=0) / counts.sum()
    found, expected = (
        decompose(WeightedTable(values, sums / sums.sum(), masses, 1 / sums, 1 / masses, 1.0), 4, solver)
        for values, solver in ((sparse.csr_array(counts), "lanczos"), (counts, "svd"))
    )
    signs = np.sign((found.rows * expected.rows).sum(axis=0))
    assert_allclose(found.axes.values, expected.axes.values, rtol=1e-12)
    assert_allclose(found.rows * signs, expected.rows, atol=1e-9)
    assert_allclose(found.row_distances, expected.row_distances, rtol=1e-12)
    assert_allclose(found.column_distances, expected.column_distances, rtol=1e-12)
