import numpy as np
import pandas as pd
import pytest

import chimap
from chimap.narrative.compose import compose

STEPS = ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"]
ITEMS = ["Buses are clean", "Trams run on time", "Tickets are cheap", "Drivers are kind"]


@pytest.fixture(scope="module")
def frame():
    rng = np.random.default_rng(0)
    liking = rng.normal(size=600)
    ratings = {
        item: np.take(STEPS, np.clip(np.round(2 + liking + rng.normal(0, 0.7, 600)), 0, 4).astype(int))
        for item in ITEMS
    }
    words = np.where(liking > 0, "clean quick friendly", "dirty slow rude").astype(object)
    words += [f" {a} {b}" for a, b in rng.choice([f"stop{letter * 2}" for letter in "abcdefghijklmnopqrstu"], (600, 2))]
    words[np.argsort(liking)[:6]] += " abominable"
    return pd.DataFrame(ratings).assign(Comment=words, Weight=rng.uniform(0.3, 2, 600))


def figure_of(frame, **options):
    settings = {"output": None, "permutations": 0, "replicates": 0, "weight": "Weight"} | options
    return compose(chimap.analyze(frame, **settings)).sections[0].figure


def details(figure):
    return {detail.name: detail for layer in figure.views[0].layers for detail in layer.details.values()}


def texts(figure):
    return [" ".join(label.text.split()) for label in figure.scenes()[0][-1].labels]


def test_a_pole_is_named_by_its_answer_and_tells_what_it_counts(frame):
    figure = figure_of(frame, method="doubling", questions=ITEMS)
    assert set(texts(figure)) == {f"{item}: {step}" for item in ITEMS for step in STEPS[::4]}
    low = details(figure)["Buses are clean: Strongly disagree"]
    share = np.average(frame[ITEMS[0]].isin(STEPS[:2]), weights=frame["Weight"])
    assert low.facts == [f"{share:.0%} answered “Strongly disagree” or “Disagree”.", "Base: 600 people."]
    assert any("joins the two ends" in note for note in figure.views[0].notes)


def test_the_ends_of_an_axis_name_the_points_on_their_side(frame):
    view = figure_of(frame, method="doubling", questions=ITEMS).views[0]
    agreeing = int(view.layers[0].cloud.coordinates[1].xs("+", level=1).mean() > 0)
    assert view.ends[0][agreeing][0].startswith("Strongly agree: ")
    assert view.ends[0][1 - agreeing][0].startswith("Strongly disagree: ")


def test_arrows_say_where_they_point(frame):
    view = figure_of(frame, method="pca", questions=ITEMS).views[0]
    assert "Each arrow points towards “Strongly agree”." in view.notes


def test_steps_are_joined_in_order_and_an_arch_is_flagged(frame):
    figure = figure_of(frame, method="mca", questions=ITEMS)
    (layer,) = figure.views[0].layers
    assert [[layer.cloud.labels[point][1] for point in path] for path in layer.paths] == [STEPS] * 3
    assert any("order of its scale" in note for note in figure.views[0].notes)
    assert any("arch" in caution for caution in figure.picture.cautions)
    assert figure.views[0].ends[1] == ([], [])


def test_a_rare_word_does_not_set_the_frame(frame):
    figure = figure_of(frame, text="Comment", context=ITEMS, min_count=5)
    words = figure.views[0].layers[0]
    minor = {word for (_, word), is_minor in zip(words.cloud.labels, words.minor, strict=True) if is_minor}
    assert "abominable" in minor and "dirty" not in minor
    used = frame["Comment"].str.contains("stopaa")
    assert details(figure)["stopaa"].facts[0] == f"{np.average(used, weights=frame['Weight']):.0%} used this word."


def test_a_picture_of_words_has_no_nameless_point_though_the_page_has_them_all(frame):
    figure = figure_of(frame, text="Comment", context=ITEMS, min_count=5)
    (_, scene), *_ = figure.scenes()
    total = len(figure.viewer()["planes"][0]["points"])
    assert sum(len(mark.points) for mark in scene.dots) == len(scene.labels) < total
    assert scene.tally.startswith(f"The {len(scene.labels)} of {total} points")


def test_noise_has_one_plane_no_named_ends_and_a_warning(frame):
    rng = np.random.default_rng(1)
    shuffled = frame.apply(lambda column: rng.permutation(column.tolist()))
    (view,) = figure_of(shuffled, method="mca", questions=ITEMS, permutations=99).views
    assert "does not beat chance" in view.warning
    assert not any(names for end in view.ends for names in end)


def test_the_legend_gives_the_long_question_of_a_group(frame):
    question = "Part of the town that you live in"
    frame = frame.assign(**{question: np.where(frame[ITEMS[0]].isin(STEPS[3:]), "Centre", "Suburbs")})
    figure = figure_of(frame, method="doubling", questions=ITEMS, by=[question])
    assert {"Centre", "Suburbs"} <= set(texts(figure))
    assert "town" in figure.scenes()[0][-1].legend[-1].text
    assert details(figure)["Centre"].context == question


def test_an_axis_on_which_all_items_rise_together_singles_none_out(rng):
    liking = rng.normal(size=(600, 1)) + rng.normal(size=(600, 6))
    frame = pd.DataFrame(np.take(STEPS, np.digitize(liking, [-1.2, -0.4, 0.4, 1.2])), columns=list("ABCDEF"))
    view = figure_of(frame.assign(Weight=1), method="doubling", questions=list(frame)).views[0]
    assert sorted(view.ends[0]) == [["Strongly agree: all 6 items"], ["Strongly disagree: all 6 items"]]
    assert not any("all 6" in name for end in view.ends[1] for name in end)


def test_an_axis_that_one_item_makes_is_named_after_it(rng):
    liking = rng.normal(size=(600, 1)) * [0.25, 0.25, 0.25, 0.25, 3] + rng.normal(size=(600, 5)) * 0.5
    frame = pd.DataFrame(np.take(STEPS, np.digitize(liking, [-1.2, -0.4, 0.4, 1.2])), columns=list("ABCDE"))
    view = figure_of(frame.assign(Weight=1), method="doubling", questions=list(frame)).views[0]
    assert sorted(view.ends[0]) == [["E: Strongly agree"], ["E: Strongly disagree"]]


def test_a_question_asked_on_two_scales_is_told_by_its_ends(rng, told):
    columns = {}
    for asked, (low, high) in {"place": ("Rural", "Urban"), "place the leaders of": ("Weak", "Strong")}.items():
        steps = [f"1 - {low}", "2", "3", "4", f"5 - {high}"]
        places = np.digitize(
            rng.normal(size=(600, 2)).repeat(3, axis=1) + rng.normal(0, 0.6, (600, 6)), [-1.2, -0.4, 0.4, 1.2]
        )
        for party, given in zip(["Reds", "Blues", "Greens", "Pinks", "Greys", "Browns"], places.T, strict=True):
            columns[f"Where would you {asked} [{party}]"] = np.take(steps, given)
    sections = told(pd.DataFrame(columns)).sections
    headings = " ".join(finding.heading for section in sections for finding in section.findings)
    assert "(“Rural” to “Urban”)" in headings
