"""Awkward input gives the clean result, a warning that names what was set aside, or a refusal that names the cause."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from synthetic_tables import METHODS, answers, assert_same_map, case, counts, mixed, scores, ticks

import chimap
from chimap import CA, MCA, CAGalt, ChimapError, ChimapWarning, ImposedMarginCA

ON_QUESTIONS = ["MCA", "JCA", "ClassSpecificMCA", "ImposedMarginCA", "FAMD", "CAGalt", "MFAGalt"]


def with_answers(given, change):
    """The case's frames, with `change` applied to the one that holds questions."""
    place = 1 if "Galt" in type(given.model).__name__ else 0
    return tuple(change(frame) if position == place else frame for position, frame in enumerate(given.frames))


def test_empty_rows_and_columns_are_set_aside():
    table = counts(8)
    padded = table.assign(nobody=0).reindex([*table.index, "empty"], fill_value=0)
    with pytest.warns(ChimapWarning, match="nobody"), pytest.warns(ChimapWarning, match="empty"):
        model = CA().fit(padded)
    assert_same_map(model, CA().fit(table))
    assert np.isnan(CA().fit_transform(padded)[-1]).all()
    assert_allclose(model.project_columns(padded[["w0"]]).values[0], model.columns_.values[0])


def test_answers_with_no_words_are_set_aside_even_with_a_blank_context():
    words, context = counts(), scores()
    words.iloc[0], context.iloc[0] = 0, np.nan
    with pytest.warns(ChimapWarning, match=r"no words.*r0"):
        model = CAGalt().fit(words.assign(unused=0), context)
    assert_same_map(model, CAGalt().fit(words[1:], context[1:]))


@pytest.mark.parametrize("name", ON_QUESTIONS)
def test_unused_levels_are_set_aside(name):
    given = case(name)
    frames = with_answers(given, lambda frame: frame.astype({"q0": pd.CategoricalDtype(["never", "c", "b", "a"])}))
    with pytest.warns(ChimapWarning, match="q0: never"):
        assert_same_map(given.fit(frames), given.fit(), atol=1e-8)


@pytest.mark.parametrize("n", [120, 400])
@pytest.mark.parametrize("name", ON_QUESTIONS)
def test_identifiers_are_set_aside(name, n):
    given = case(name, n=n)
    frames = with_answers(given, lambda frame: frame.assign(serial=frame.index))
    with pytest.warns(ChimapWarning, match=r"serial.*identifier"):
        model = given.fit(frames)
    assert_same_map(model, given.fit(), atol=1e-8)
    assert_allclose(model.transform(given.inputs(frames)[0][0]), model.transform(given.inputs()[0][0]))


def test_nothing_ticked_is_kept_and_a_box_that_all_ticked_is_at_the_origin():
    frame = ticks().drop(columns="q0")
    assert not frame.any(axis=1).all()
    plain, model = ImposedMarginCA().fit(frame), ImposedMarginCA().fit(frame.assign(all=1))
    assert len(model.rows_) == len(frame)
    assert (model.columns_.coordinates.loc["all"] == 0).all() and model.columns_.cos2.loc["all"].isna().all()
    assert_allclose(model.columns_.values[:-1], plain.columns_.values)
    assert_allclose(plain.transform(frame.astype(float)), plain.rows_.values)


@pytest.mark.parametrize("name", ["CAGalt", "MFAGalt"])
@pytest.mark.parametrize(
    "extra",
    [
        lambda f: 0.1,
        lambda f: "same",
        lambda f: f.x0,
        lambda f: f.q1,
        lambda f: f.q1 == "a",
        lambda f: 1e6 + 3 * f.x0 - f.x1,
    ],
)
def test_redundant_context_changes_nothing(name, extra):
    given = case(name)
    plain = given.fit(scale=False)
    with pytest.warns(ChimapWarning, match="'extra'"):
        model = given.fit(with_answers(given, lambda frame: frame.assign(extra=extra)), scale=False)
    assert_same_map(model, plain)
    assert_allclose(model.variables_.values, plain.variables_.values, atol=1e-9)


@pytest.mark.parametrize("name", ["CAGalt", "MFAGalt", "PCA", "FAMD"])
def test_large_values_do_not_cancel(name):
    given = case(name)
    moved = with_answers(given, lambda frame: frame.assign(x0=frame.x0 * 1e3 + 1e9, x1=frame.x1 * 1e-8))
    assert_same_map(given.fit(moved), given.fit(), atol=1e-8)


@pytest.mark.parametrize(
    ("row", "column"), [("Total", "Total"), ("Ensemble", None), (None, "All"), ("z", "z"), ("Sum", "z")]
)
def test_totals_are_set_aside(row, column):
    table = counts(6, 1, 4)
    padded = table.assign(**{column: table.sum(axis=1)}) if column else table.copy()
    if row:
        padded.loc[row] = padded.sum()
    with pytest.warns(ChimapWarning, match="total of the others"):
        model = CA().fit(padded)
    assert_same_map(model, CA().fit(table))
    assert_allclose(model.transform(padded.iloc[:6]), model.rows_.values)


def test_a_lookalike_of_a_total_stays():
    table = pd.DataFrame([[10, 2, 5], [3, 9, 4], [13, 11, 9]], ["a", "b", "c"])
    assert len(CA().fit(table).rows_) == 3
    assert len(CA().fit(table.rename({"a": "Total strangers"})).rows_) == 3


@pytest.mark.parametrize("value", [-1, np.inf, np.nan])
@pytest.mark.parametrize("as_sparse", [False, True])
def test_bad_counts_are_refused_by_name(value, as_sparse):
    table = counts(8).astype(float)
    table.loc["r3", "w2"] = value
    table = chimap.Table(sparse.csr_array(table.to_numpy()), table.index, table.columns) if as_sparse else table
    for fit in (CA().fit, lambda words: CAGalt().fit(words, scores(8))):
        with pytest.raises(ChimapError, match="row 'r3', column 'w2'"):
            fit(table)


@pytest.mark.parametrize("name", METHODS)
def test_weights(name):
    given, weights = case(name), np.random.default_rng(0).uniform(0.5, 2, 120)
    model = given.fit(weights=weights)
    assert_same_map(model, given.fit(weights=weights * 1e-7), atol=1e-8)
    assert model.effective_size_ == pytest.approx(given.fit(weights=weights * 1e6).effective_size_)
    with pytest.raises(ChimapError, match="'r5' has the weight -"):
        given.fit(weights=np.where(np.arange(120) == 5, -1, 1))
    with pytest.raises(ChimapError, match="two"):
        given.fit(weights=np.arange(120) == 7)
    with pytest.raises(ChimapError):
        given.fit(tuple(frame[:1] for frame in given.frames))


@pytest.mark.parametrize("name", ["CA", "MCA", "ImposedMarginCA", "PCA", "CAGalt"])
def test_zero_weight_is_passive(name):
    given = case(name)
    model, without = given.fit(weights=np.arange(120) >= 9), given.fit(tuple(frame[9:] for frame in given.frames))
    rows = model.clouds_[model.row_cloud]
    assert_allclose(rows.values[:9], without.transform(given.frames[0][:9]), atol=1e-10)
    assert (rows.contributions[:9] == 0).all(axis=None)


def test_tests_use_the_effective_size():
    weights, frame = np.random.default_rng(0).uniform(0.1, 3, 120), answers()
    model, n = MCA().fit(frame, sample_weight=weights), weights.sum() ** 2 / (weights**2).sum()
    f = weights[frame.q0 == "a"].sum() / weights.sum()
    expected = model.columns_.coordinates.loc["q0", "a"] * np.sqrt((n - 1) * f / (1 - f))
    assert_allclose(model.columns_.v_test.loc["q0", "a"], expected)
    table = chimap.crosstab(frame, "q0", "q1", sample_weight=weights)
    with pytest.warns(ChimapWarning, match="n="):
        assert np.isnan(CA().fit(table).p_value_)
    tested = CA(n=table.attrs["n"]).fit(table)
    assert tested.chi2_ == pytest.approx(n * tested.total_inertia_)


@pytest.mark.parametrize("shape", [(3, 4), (400, 300)])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_exact_independence_is_refused(shape, form):
    rng = np.random.default_rng(0)
    with pytest.raises(ChimapError, match="no axis"):
        CA().fit(form(np.outer(rng.uniform(1, 9, shape[0]), rng.uniform(1, 9, shape[1]))))


def test_words_that_ignore_the_context_are_refused():
    with pytest.raises(ChimapError, match="no axis"):
        CAGalt().fit(np.outer(np.arange(1, 121), [1, 2, 3]), scores())


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_axes_stop_at_the_rank(form):
    rng = np.random.default_rng(0)
    assert len(CA(9).fit(form(rng.random((500, 3)) @ rng.random((3, 200)))).eigenvalues_) == 2
    assert len(MCA(50).fit(answers()).eigenvalues_) == 16 - 5
    assert len(chimap.PCA(50).fit(scores(4, 0, 9)).eigenvalues_) == 3


def test_disconnected_blocks_are_named():
    table = pd.DataFrame([[5, 1, 0, 0], [2, 7, 0, 0], [0, 0, 3, 1], [0, 0, 2, 9]], list("abcd"), list("wxyz"))
    with pytest.warns(ChimapWarning, match=r"2 disconnected blocks.*'c', 'd' with 'y', 'z'"):
        assert CA().fit(table).eigenvalues_[0] == pytest.approx(1)
    frame = pd.concat([answers(), answers(seed=1) + "2"])
    for model in (MCA(), ImposedMarginCA()):
        with pytest.warns(ChimapWarning, match="2 disconnected blocks"):
            model.fit(frame)


def test_lanczos_finds_every_block():
    table = sparse.block_diag([sparse.csr_array(counts(300, seed, 60)) for seed in range(5)])
    assert_allclose(CA(5).fit(table).eigenvalues_, CA(None).fit(table).eigenvalues_[:5])


def test_codes_are_the_same_answer_in_any_type():
    codes = answers().apply(lambda column: column.map({"a": 1, "b": 2, "c": 3, "d": 10}))
    model = MCA().fit(codes)
    assert list(model.columns_.coordinates.loc["q1"].index) == ["1", "2", "3", "10"]
    jumbled = codes.astype(object)
    jumbled[::2], jumbled[::3] = codes[::2].astype(str), codes[::3].astype(float).astype(str)
    for same in (codes.astype(float), codes.astype(str), codes.astype("Int64"), codes.astype("category"), jumbled):
        assert_allclose(model.transform(same), model.rows_.values)
        assert_same_map(MCA().fit(same), model)


def test_names_that_join_alike_stay_apart():
    frame = answers()[["q0", "q1"]].set_axis(["a", "a_b"], axis=1).replace({"a": {"a": "b_a"}})
    assert len(MCA().fit(frame).columns_) == 7


@pytest.mark.parametrize("name", ["MCA", "JCA", "ImposedMarginCA", "FAMD", "MFA"])
def test_unseen_categories_and_absent_questions(name):
    given = case(name)
    frame, strict, lenient = given.frames[0][:3], given.fit(), given.fit(handle_unknown="ignore")
    for new, message in ((frame.assign(q0="new"), "q0: new"), (frame.drop(columns="q0"), "lack.*q0")):
        with pytest.raises(ChimapError, match=message):
            strict.transform(new)
        assert np.isfinite(lenient.transform(new)).all()
    assert_allclose(strict.transform(frame.iloc[:, ::-1].assign(other=1)), strict.rows_.values[:3])


@pytest.mark.parametrize("name", ["CA", "CAGalt"])
def test_unseen_columns_of_counts(name):
    given = case(name)
    new = given.frames[0].iloc[:, ::-1].assign(new=1)
    with pytest.raises(ChimapError, match="'new'"):
        given.fit().transform(new)
    assert_allclose(given.fit(handle_unknown="ignore").transform(new), given.fit().transform(given.frames[0]))


def test_inputs_are_aligned_by_label():
    words, context, weights = counts(), mixed(), scores()["x0"].abs()
    model = CAGalt().fit(words, context, sample_weight=weights)
    assert_same_map(model, CAGalt().fit(words, context[::-1], sample_weight=weights.sample(frac=1, random_state=0)))
    assert_allclose(model.relate(context[::-1]).eta2, model.relate(context).eta2)
    with pytest.raises(ChimapError, match=r"labels.*'r0'"):
        CAGalt().fit(words, context.rename({"r0": "stranger"}))
    with pytest.raises(ChimapError, match="119 rows"):
        MCA().fit(answers(), sample_weight=np.ones(119))


@pytest.mark.parametrize("name", METHODS)
def test_order_does_not_matter(name):
    given = case(name)
    shuffled = tuple(frame.sample(frac=1, random_state=1) for frame in given.frames)
    assert_same_map(given.fit(), given.fit(tuple(f.iloc[:, ::-1] if f.ndim == 2 else f for f in shuffled)), atol=1e-8)


def test_tied_signs_go_to_the_first_label():
    table = pd.DataFrame([[3, 1], [1, 3]], columns=["b", "a"])
    for same in (table, table.iloc[::-1, ::-1]):
        assert CA().fit(same).columns_.coordinates.loc["a", 1] > 0


def test_equal_eigenvalues_draw_a_warning():
    with pytest.warns(ChimapWarning, match="same eigenvalue"):
        CA(1).fit(np.eye(3) * 5 + 1)


def test_summary_gives_adjusted_percentages_that_need_not_add_to_100():
    model = MCA(None).fit(answers())
    assert model.explained_inertia_[0] < model.adjusted_inertia_[0] < model.adjusted_inertia_.sum() < 1
    assert f"{100 * model.adjusted_inertia_[0]:.1f}" in model.summary()
    specific = MCA(exclude=[("q0", "a")]).fit(answers())
    benzecri = MCA(2, "benzecri", [("q0", "a")]).fit(answers())
    assert_allclose(specific.adjusted_inertia_[:2], benzecri.explained_inertia_)


def test_blanks_and_rare_categories():
    frame = answers()
    frame.iloc[:12, :4] = None
    with pytest.warns(ChimapWarning, match=r"Blank answers.*axis 1"):
        MCA().fit(frame)
    blanks = [(f"q{j}", None) for j in range(4)]
    assert_same_map(MCA(missing="passive").fit(frame), MCA(exclude=blanks).fit(frame))
    assert_same_map(MCA(missing="drop").fit(frame), MCA().fit(frame[12:]))
    frame = answers()
    frame.iloc[0, :4] = "odd"
    with pytest.warns(ChimapWarning, match=r"Rare points.*axis 1.*odd"):
        MCA().fit(frame)
    assert MCA(min_share=0.02).fit(frame).passive_ == [(f"q{j}", "odd") for j in range(4)]
    with pytest.raises(ChimapError, match=r"'q0: z'.*'a', 'b', 'c'"):
        MCA(exclude=[("q0", "z")]).fit(frame)


def test_axes_made_by_ticks_or_a_filter_are_said():
    rng = np.random.default_rng(0)
    boxes = pd.DataFrame(rng.random((400, 8)) < rng.random((400, 1)))
    with pytest.warns(ChimapWarning, match="Axis 1 is mostly the number of boxes"):
        ImposedMarginCA().fit(boxes)
    asked = rng.random(400) < 0.5
    frame = answers(400).where(np.tile(asked[:, None], 5)).assign(owner=np.where(asked, "yes", "no"))
    with pytest.warns(ChimapWarning, match="mostly the filter 'owner: yes'"):
        ImposedMarginCA().fit(frame)


def test_translated_answers_are_refused():
    context = {
        "en": answers()[["q2"]].replace({"a": "Yes", "b": "No"}),
        "es": answers()[["q2"]].replace({"a": "Sí", "b": "No"}),
    }
    with pytest.raises(ChimapError, match=r"'Yes'.*'Sí'"):
        chimap.MFAGalt().fit({"en": counts(), "es": counts()}, context)


@pytest.mark.parametrize("name", ["CA", "MCA", "ImposedMarginCA", "FAMD", "CAGalt"])
@pytest.mark.parametrize("convert", [pl.from_pandas, lambda frame: pa.Table.from_pandas(frame, preserve_index=False)])
def test_polars_and_arrow(name, convert):
    given = case(name)
    frames = with_answers(given, lambda frame: frame.astype({"q0": "category"}) if "q0" in frame else frame)
    assert_same_map(given.fit(tuple(map(convert, frames))), given.fit())


def test_a_failed_fit_leaves_nothing_of_the_last():
    model = CA().fit(counts())
    with pytest.raises(ChimapError):
        model.fit(np.ones((3, 3)))
    assert not hasattr(model, "rows_")


def test_limits_refuse_before_allocating():
    with pytest.raises(ChimapError, match="limit is 5,000"):
        MCA().fit(pd.DataFrame({"postcode": np.arange(24_000) % 6000, "sex": np.arange(24_000) % 2}))
    with pytest.raises(ChimapError, match="limit is 10,000"):
        MCA().fit(pd.DataFrame({name: np.arange(12_000) % 4000 for name in "abc"}))
    huge = sparse.eye_array(40_000) + sparse.eye_array(40_000, k=1)
    with pytest.raises(ChimapError, match="limit is 500,000,000"):
        CA(None).fit(huge)


def test_a_warning_points_at_the_users_line():
    with pytest.warns(ChimapWarning) as said:
        model = CA().fit(counts(8).assign(nobody=0))
    assert [each.filename for each in said] == [__file__] * len(model.warnings_)


@pytest.mark.parametrize("label", ["row_total", "GrandTotal", "rowSums", "N"])
def test_totals_under_other_names(label):
    table = counts(6, 1, 4)
    assert_same_map(CA().fit(table.assign(**{label: table.sum(axis=1)})), CA().fit(table))


def test_bases_and_subtotals_go_with_their_total():
    table = counts(6, 1, 4)
    extra = {"Subtotal": table[:3].sum(), "Total": table.sum(), "Unweighted base": 0.9 * table.sum()}
    assert_same_map(CA().fit(pd.concat([table, pd.DataFrame(extra).T])), CA().fit(table))


def test_answers_that_are_nearly_a_total_stay():
    assert len(CA().fit(pd.DataFrame([[10, 20, 31], [20, 10, 30], [5, 25, 30]], None, ["E", "S", "N"])).columns_) == 3
    assert len(CA().fit(pd.DataFrame([[100, 99], [50, 51], [75, 75]], None, ["Y", "N"])).columns_) == 2


def test_changing_the_input_after_the_fit_changes_nothing():
    table, numbers = counts(8).astype(float), scores()
    ca, pca = CA().fit(table), chimap.PCA().fit(numbers)
    before = pca.project_columns(answers()).cos2
    table.iloc[0, 0] = numbers.iloc[:50, 0] = 999.0
    assert_allclose(ca.row_profiles_.sum(axis=1), 1)
    assert_allclose(pca.project_columns(answers()).cos2, before)


def test_weights_follow_the_context_when_the_words_have_no_labels():
    words, context, weights = counts().to_numpy(), scores(), scores()["x0"].abs()
    model = CAGalt().fit(words, context, sample_weight=weights)
    assert_same_map(model, CAGalt().fit(words, context, sample_weight=weights[::-1]))


def test_unscaled_pca_keeps_small_axes():
    numbers = scores(width=4) * [3e6, 1, 1, 1e-3]
    singular = np.linalg.svd(numbers - numbers.mean(), compute_uv=False)
    model = chimap.PCA(scale=False).fit(numbers)
    assert_allclose(model.eigenvalues_, singular**2 / 120, rtol=1e-6)
    assert_allclose(model.rows_.contributions.sum(), 1, rtol=1e-6)


def test_decimals_are_numbers():
    frame = mixed().round(2)
    decimals = pl.from_pandas(frame).with_columns(pl.col("x0").cast(pl.String).cast(pl.Decimal(9, 2)))
    assert_same_map(chimap.FAMD().fit(decimals), chimap.FAMD().fit(frame))


def test_a_recoding_of_a_question_goes_wherever_it_stands():
    context = answers()[["q1"]].assign(first=lambda frame: frame.q1 == "a")
    assert_allclose(*(CAGalt().fit(counts(), own).variables_.values for own in (context, context.iloc[:, ::-1])))


def test_a_model_places_its_own_passive_rows():
    passive = np.arange(120) > 0
    frame, words = answers(), counts().assign(odd=1 - passive)
    frame.iloc[0, 0] = "odd"
    for model, data in ((MCA(), [frame]), (CA(), [words]), (CAGalt(), [words, scores()])):
        rows = model.fit(*data, sample_weight=passive).clouds_[model.row_cloud]
        assert_allclose(model.transform(data[0]), rows.values, atol=1e-12)
        if model.row_cloud == "rows":
            assert_allclose(model.transform(data[0].iloc[3]), rows.values[3:4], atol=1e-12)


@pytest.mark.parametrize(("n_questions", "cuts"), [(4, [-0.5, 0.5]), (6, [0]), (3, [-0.5, 0.5])])
@pytest.mark.parametrize("seed", range(3))
def test_jca_invents_no_axis(n_questions, cuts, seed):
    rng = np.random.default_rng(seed)
    answers = pd.DataFrame(np.digitize(rng.normal(size=(2000, 1)) + rng.normal(size=(2000, n_questions)), cuts))
    with pytest.warns(ChimapWarning, match="fewer than 6 axes"):
        model = chimap.JCA(6).fit(answers)
    # There is one trait: the first axis is that of a single-axis fit, and the others are slight beside it.
    assert model.eigenvalues_[0] == pytest.approx(chimap.JCA(1).fit(answers).eigenvalues_[0], rel=0.1)
    assert model.eigenvalues_[1:].sum() < 0.15 * model.eigenvalues_[0]
