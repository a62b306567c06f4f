import json

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import chimap
from chimap import ChimapError
from chimap.plot import concentration_ellipses, confidence_ellipses
from chimap.plot.scene import lay_out

RNG = np.random.default_rng(0)
LATENT = RNG.normal(size=(300, 2))
NUMBERS = pd.DataFrame(LATENT @ RNG.normal(size=(2, 4)) + RNG.normal(size=(300, 4)), columns=list("wxyz"))
LEVELS = ["low", "middle", "high"]
ANSWERS = NUMBERS.apply(pd.qcut, q=3, labels=LEVELS).add_prefix("q")
WORDS = pd.DataFrame(RNG.poisson(np.exp(LATENT @ RNG.normal(0, 0.4, (2, 12)))) + 1).add_prefix("word")
COUNTS = WORDS.iloc[:8].rename(index="row{}".format)
HALVES = {"en": slice(150), "es": slice(150, None)}
FITS = {
    "CA": lambda: chimap.CA().fit(COUNTS),
    "MCA": lambda: chimap.MCA().fit(ANSWERS),
    "JCA": lambda: chimap.JCA().fit(ANSWERS),
    "ImposedMarginCA": lambda: chimap.ImposedMarginCA().fit(NUMBERS > 0),
    "PCA": lambda: chimap.PCA().fit(NUMBERS),
    "FAMD": lambda: chimap.FAMD().fit(NUMBERS.join(ANSWERS)),
    "CAGalt": lambda: chimap.CAGalt().fit(WORDS, NUMBERS.join(ANSWERS["qw"])),
    "MFAGalt": lambda: chimap.MFAGalt().fit(
        *({name: data[rows] for name, rows in HALVES.items()} for data in (WORDS, NUMBERS))
    ),
}


def scene_of(description):
    return lay_out(description, 800, None)


def places(description):
    return {label.text: label.xy for label in scene_of(description).labels}


@pytest.mark.parametrize("name", FITS)
def test_every_estimator_draws_in_both_renderers(name):
    model = FITS[name]()
    ax = model.plot((2, 1), Figure().add_subplot())
    figure = model.plot((2, 1), interactive=True)
    share = "" if name == "JCA" else f" ({model.explained_inertia_[1]:.1%} of inertia"
    assert ax.get_xlabel().startswith("Axis 2" + share)
    assert figure.layout.xaxis.title.text == ax.get_xlabel()
    assert ("adjusted" in ax.get_xlabel()) == (name == "MCA")
    assert len(model.plot_scree(Figure().add_subplot()).containers[0]) == len(model.eigenvalues_)


def test_points_lie_at_their_coordinates_on_any_axes_and_scaling():
    model = FITS["CA"]()
    np.testing.assert_allclose(places(model.map().on(3, 1))["row2"], model.rows_.coordinates.loc["row2", [3, 1]])
    at = places(
        model.map(
            scaling="rowprincipal", supplementary={"columns": model.project_columns(COUNTS[["word3"]].add_suffix("b"))}
        )
    )
    np.testing.assert_allclose(at["word3"], model.columns_.standard_coordinates.loc["word3", [1, 2]])
    np.testing.assert_allclose(at["word3b"], at["word3"])


def test_a_single_axis_is_drawn_along_a_line():
    at = places(chimap.CA().fit(COUNTS.iloc[:2]).map())
    assert len(at) == 14
    assert all(y == 0 for _, y in at.values())


def test_selection_follows_contribution_or_cos2():
    model = FITS["CA"]()
    words = model.columns_
    inertia = words.contributions[[1, 2]] @ model.eigenvalues_[:2]
    assert set(places(model.map(show="columns", n_labels=4))) == set(inertia.nlargest(4).index)
    quality = words.cos2[[1, 2]].sum(axis=1)
    shown = places(model.map(show="columns", select="cos2", threshold=quality.median()))
    assert set(shown) == set(quality.nlargest(6).index)


def test_ordered_categories_are_joined_in_their_order():
    model = FITS["MCA"]()
    expected = model.columns_.coordinates.loc["qx"][[1, 2]]
    (path,) = scene_of(model.map(join=["qx"])).strokes
    np.testing.assert_allclose(path.xy, expected.loc[LEVELS])
    (path,) = scene_of(model.map(join={"qx": ["high", "low"]})).strokes
    np.testing.assert_allclose(path.xy, expected.loc[["high", "low"]])


def test_the_poles_of_doubled_ratings_are_joined():
    ratings = NUMBERS.rank(pct=True).mul(5).round()
    assert len(scene_of(chimap.CA().fit(chimap.double(ratings, 0, 5)).map()).strokes) == 4


def test_a_crowd_is_a_stated_sample_without_names():
    model = chimap.MCA().fit(ANSWERS.rename(index="person{}".format))
    figure = model.map(show="rows", n_points=100).plotly_json()
    assert len(figure["data"][0]["x"]) == 100
    assert "sample of 100 of the 300" in json.dumps(figure)
    assert "person" not in json.dumps(figure)


def test_a_concentration_ellipse_treats_weights_as_repeats():
    copies = np.tile([1, 3], 150)
    rows = chimap.MCA().fit(ANSWERS, sample_weight=copies).rows_
    groups = ANSWERS["qw"].where(ANSWERS["qw"] != "middle")
    ellipses = concentration_ellipses(rows, groups[::-1])
    assert ellipses.labels.tolist() == ["low", "high"]
    repeated = np.repeat(rows.values, copies * (groups == "high"), axis=0)[:, [2, 0]]
    outline = ellipses.outlines([2, 0], np.array([1]))[0] - repeated.mean(axis=0)
    precision = np.linalg.inv(np.cov(repeated.T, ddof=0))
    np.testing.assert_allclose(np.einsum("ij,jk,ik->i", outline, precision, outline), 4)


def test_groups_colour_the_respondents_like_their_ellipses():
    scene = scene_of(FITS["MCA"]().map(groups=ANSWERS["qw"]))
    assert [key.text for key in scene.legend] == LEVELS
    assert {line.colour for line in scene.strokes} == {mark.look.colour for mark in scene.dots}
    assert len(scene.strokes) == 3


def test_confidence_ellipses_follow_their_points_scaling_and_axes():
    model = FITS["CA"]()
    ellipses = confidence_ellipses(model.columns_, np.tile(np.eye(5) * 0.01, (12, 1, 1)), "columns", axes=(1, 2))
    description = model.map(show="columns", scaling="rowprincipal", ellipses=ellipses, n_labels=1)
    scene = scene_of(description)
    (outline,) = scene.strokes
    radii = np.hypot(*((outline.xy - scene.labels[0].xy) * np.sqrt(model.eigenvalues_[:2])).T)
    np.testing.assert_allclose(radii, 0.1 * np.sqrt(5.991465), rtol=1e-6)
    assert "95%" in scene.notes[0]
    assert not scene_of(description.on(1, 3)).strokes


def test_words_come_with_the_directions_of_the_variables():
    model = FITS["MFAGalt"]()
    at, correlations = places(model.map()), model.variables_.correlations[[1, 2]].to_numpy()
    stretch = np.array([at[name] for name in "wxyz"]) / correlations
    np.testing.assert_allclose(stretch, abs(stretch[0, 0]))
    assert "word3" in at
    circle = model.map(circle=True)
    assert circle.circle
    np.testing.assert_allclose([places(circle)[name] for name in "wxyz"], correlations)


def test_a_star_is_centred_on_its_variable():
    rays = np.array([line.xy for line in scene_of(FITS["MFAGalt"]().map(partial=True)).strokes]).reshape(2, 4, 2, 2)
    np.testing.assert_allclose(rays[:, :, 1].mean(axis=0), rays[0, :, 0])


def test_mfa_colours_columns_by_group_and_draws_stars_of_rows():
    groups = {"first": ["w", "x"], "second": ["y", "z"]}
    model = chimap.MFA(groups=groups, group_types=dict.fromkeys(groups, "scaled")).fit(NUMBERS[:10])
    assert model.map().layers[0].groups == ["first", "first", "second", "second"]
    assert len(scene_of(model.map(partial=True)).strokes) == 20


def test_the_charts_show_the_models_numbers():
    model = FITS["MCA"]()
    bars = model.plot_contributions(2, n_points=5, ax=Figure().add_subplot()).containers[0]
    np.testing.assert_allclose(np.sort(np.abs(bars.datavalues))[::-1], model.columns_.contributions[2].nlargest(5))
    labels = model.plot_eta2(ANSWERS, interactive=True).layout.annotations
    eta2 = model.relate(ANSWERS).eta2
    assert {label.text: label.x for label in labels if label.text} == pytest.approx(eta2[1].to_dict(), abs=1e-4)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"axes": (1, 9)}, "no axis '9'"),
        ({"axes": (2, 2)}, "two different"),
        ({"show": "words"}, "show must be"),
        ({"join": ["height"]}, "no question 'height'"),
        ({"partial": True}, "no partial points"),
        ({"circle": True}, "has none"),
        ({"color_by": "age"}, "color_by must be"),
        ({"groups": ["a", "b"]}, "2 rows"),
        ({"supplementary": ANSWERS}, "takes Clouds"),
        ({"threshold": 0.99}, "No point is left"),
    ],
)
def test_bad_options_are_refused_by_name(options, message):
    with pytest.raises(ChimapError, match=message):
        FITS["MCA"]().map(**options).plotly_json()
