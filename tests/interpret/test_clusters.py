import itertools

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.stats import hypergeom

from chimap import CAGalt, ChimapError, ChimapWarning, Cloud
from chimap.interpret.cluster_tree import ward
from chimap.interpret.clusters import cluster


def cloud_of(points, masses=None, labels=None):
    labels = pd.RangeIndex(len(points)) if labels is None else pd.Index(labels)
    return Cloud(labels, np.asarray(points, float), np.ones(np.shape(points)[1]), masses)


def blobs(sizes, spread=0.3, seed=0):
    truth = np.repeat(np.arange(len(sizes)), sizes)
    centres = 4 * np.eye(len(sizes))
    centres[:, 0] = np.arange(len(sizes))
    return centres[truth] + np.random.default_rng(seed).normal(0, spread, (len(truth), len(sizes))), truth + 1


def same_partition(one, other):
    return (pd.factorize(np.asarray(one))[0] == pd.factorize(np.asarray(other))[0]).all()


def test_whole_masses_act_as_repeated_points_in_scipy():
    rng = np.random.default_rng(1)
    points, copies = rng.normal(size=(80, 3)), rng.integers(1, 5, 80)
    tree = linkage(np.repeat(points, copies, axis=0), "ward")
    found = cluster(cloud_of(points, copies * 7.0), 5, consolidate=False)
    np.testing.assert_allclose(found.inertia_gains, (tree[::-1, 2] ** 2 / 2 / copies.sum())[:79])
    assert same_partition(np.repeat(found.labels, copies), fcluster(tree, 5, "maxclust"))
    assert found.explained == pytest.approx(found.inertia_gains[:4].sum() / found.inertia_gains.sum())


def test_a_grid_full_of_ties_gives_a_valid_tree():
    points = np.array(list(itertools.product(range(6), repeat=3))) / 10
    merges, costs = ward(points, np.full(216, 1 / 216))
    assert sorted(merges.ravel()) == list(range(430))
    assert (merges.max(axis=1) < 216 + np.arange(215)).all()
    assert costs.sum() == pytest.approx(points.var(axis=0).sum())


@pytest.mark.parametrize("sizes", [(40, 60), (30, 40, 50), (30, 30, 40, 40, 35)])
def test_planted_clusters_are_suggested_and_numbered_along_the_first_axis(sizes):
    points, truth = blobs(sizes)
    found = cluster(cloud_of(points))
    assert found.suggested == found.n_clusters == len(sizes)
    assert found.labels.tolist() == truth.tolist()
    assert found.sizes["points"].tolist() == list(sizes)


def test_consolidation_leaves_each_point_with_its_nearest_centre():
    rng = np.random.default_rng(2)
    cloud = cloud_of(rng.normal(size=(400, 2)), rng.uniform(0.2, 3, 400))
    found = cluster(cloud, 4)
    distances = ((cloud.values[:, None] - found.centres.to_numpy()) ** 2).sum(axis=2)
    assert (distances.argmin(axis=1) + 1 == found.labels).all()
    assert found.explained > cluster(cloud, 4, consolidate=False).explained


def test_a_large_cloud_is_reduced_whatever_its_order():
    points, truth = blobs((4000, 2000, 600))
    order = np.random.default_rng(3).permutation(len(points))
    found, shuffled = cluster(cloud_of(points)), cluster(cloud_of(points[order], labels=order))
    assert len(found.inertia_gains) < 1000
    assert found.labels.tolist() == truth.tolist() == shuffled.labels.sort_index().tolist()
    np.testing.assert_allclose(found.inertia_gains, shuffled.inertia_gains)


def test_points_without_mass_join_their_nearest_cluster_and_move_nothing():
    found = cluster(cloud_of([[0], [1], [10], [11], [500], [np.nan]], np.array([1, 1, 1, 1, 0, 0.0])), 2)
    assert found.labels.tolist() == [1, 1, 2, 2, 2]
    assert found.centres[1].tolist() == [0.5, 10.5]


def test_few_distinct_points_still_give_ten_gains():
    found = cluster(cloud_of(np.repeat([[0.0], [1.0], [3.0]], 20, axis=0)))
    assert found.n_clusters == 3
    assert (found.inertia_gains > 0).tolist() == [True] * 2 + [False] * 8


@pytest.mark.parametrize("n_clusters", [0, 4, 2.5, "2", True])
def test_an_impossible_number_of_clusters_is_refused(n_clusters):
    with pytest.raises(ChimapError, match="from 1 to 3"):
        cluster(cloud_of([[0], [1], [3], [3]]), n_clusters)


def test_what_cannot_be_clustered_is_refused():
    with pytest.raises(ChimapError, match="two points"):
        cluster(cloud_of([[1], [1]]))
    with pytest.raises(ChimapError, match="takes a Cloud"):
        cluster(np.eye(3))


@pytest.fixture
def described():
    points, truth = blobs((30, 70))
    answers = pd.DataFrame({"pet": ["cat"] * 24 + ["dog"] * 6 + ["cat"] * 16 + ["dog"] * 54, "age": 50.0 - 10 * truth})
    return cluster(cloud_of(points)), answers


def test_a_category_v_test_is_the_standardised_hypergeometric_count(described):
    found, answers = described
    row = found.describe(answers).categories.loc[(1, "pet", "cat")]
    draw = hypergeom(100, 40, 30)
    assert row.tolist() == pytest.approx([0.8, 0.4, 0.6, (24 - draw.mean()) / draw.std()])


def test_a_number_that_is_the_cluster_has_the_largest_possible_v_test(described):
    found, answers = described
    numbers = found.describe(answers.assign(constant=0.1, blank=np.nan)).numbers
    assert numbers.loc[(1, "age")].tolist() == pytest.approx([40, 33, np.sqrt(99)])
    assert numbers.index.unique("variable").tolist() == ["age"]


def test_weights_count_for_their_effective_size_at_any_scale(described):
    found, answers = described
    weights = np.tile([1.0, 3.0], 50)
    for scale in (1, 1000):
        numbers = found.describe(answers, sample_weight=weights * scale).numbers
        assert numbers.loc[(1, "age"), "v_test"] == pytest.approx(np.sqrt(80 - 1))


def test_answers_are_matched_by_label_and_may_hold_more_rows(described):
    found, answers = described
    more = pd.concat([answers, answers.set_axis(range(100, 200))]).iloc[::-1]
    pd.testing.assert_frame_equal(found.describe(more).categories, found.describe(answers).categories)
    with pytest.raises(ChimapError, match="row labels"):
        found.describe(answers.iloc[1:])


def test_typical_words_and_categories_are_listed_and_identifiers_are_not(described):
    found, answers = described
    words = pd.DataFrame({"purr": found.labels.eq(1) * 2, "bark": found.labels.eq(2) * 2, "the": 1})
    with pytest.warns(ChimapWarning, match="email"):
        description = found.describe(answers.assign(email=[f"p{n}" for n in range(100)]), words)
    assert description.typical().loc[1].to_dict() == {"categories": ["pet: cat"], "numbers": ["age"], "words": ["purr"]}
    assert "words: bark" in repr(description)


def test_the_dendrogram_names_points_or_counts_them():
    ax = cluster(cloud_of([[0], [1], [10], [12]], labels=list("abcd")), 2).plot_dendrogram(Figure().add_subplot())
    assert sorted(text.get_text() for text in ax.get_yticklabels()[:2]) == ["a", "b"]
    assert [text.get_text() for text in ax.texts] == ["Cluster 1", "Cluster 2"]
    ax = cluster(cloud_of(blobs((300, 200))[0])).plot_dendrogram(Figure().add_subplot())
    assert sum(int(text.get_text().split()[0]) for text in ax.get_yticklabels()) == 500


def test_a_long_answer_counts_as_one_person_in_the_shares_of_clusters():
    rng = np.random.default_rng(0)
    context = pd.DataFrame({"seat": rng.choice(["bed", "chair"], 200)})
    is_bed = (context["seat"] == "bed").to_numpy()
    words = np.where(is_bed[:, None], rng.multinomial(20, [0.9, 0.1], 200), rng.multinomial(1, [0.05, 0.95], 200))
    found = cluster(CAGalt().fit(words, context).respondents_, 2)
    assert found.sizes["share"].tolist() == pytest.approx((found.sizes["points"] / 200).tolist())
    assert found.describe(context).categories.loc[(1, "seat", "bed"), "overall"] == pytest.approx(is_bed.mean())
