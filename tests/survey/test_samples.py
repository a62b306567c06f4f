"""Several synthetic files as waves or translations of one questionnaire."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from chimap.errors import Audience, ChimapWarning, Topic
from chimap.survey import read_survey

N = 150
OFTEN = {1: "Never", 2: "Sometimes", 3: "Often"}
STEADY = {
    "town": ("Town", {1: "Alby", 2: "Birk"}),
    "pet": ("Pet", {1: "Cat", 2: "Dog"}),
    "hat": ("Hat", {1: "Cap", 2: "Fez"}),
}


@pytest.fixture
def wave(tmp_path, rng):
    """Write an SPSS file of questions, each a wording and labels. Gives its path and its answers as labels."""

    def write(name, steady=STEADY, **questions):
        questions = steady | questions
        frame = pd.DataFrame({n: rng.choice(list(labels), N) for n, (_, labels) in questions.items()}, dtype=float)
        labels = {n: labels for n, (_, labels) in questions.items()}
        wording = [text for text, _ in questions.values()]
        pyreadstat.write_sav(frame, tmp_path / f"{name}.sav", column_labels=wording, variable_value_labels=labels)
        return tmp_path / f"{name}.sav", frame.apply(lambda column: column.map(labels[column.name]))

    return write


def answers(survey, name):
    return survey.answers(name).iloc[:, 0].dropna().tolist()


def test_a_question_is_followed_by_its_wording_and_not_its_name(wave):
    first, old = wave("first", q1=("Q1. How often do you swim?", OFTEN), q2=("Q2. How often do you ski?", OFTEN))
    second, new = wave("second", q1=("Q1. How often do you run?", OFTEN), q2=("Q2. How often do you swim", OFTEN))
    survey = read_survey(first, second)
    assert (answers(survey, 4), answers(survey, 5), answers(survey, 6)) == ([*old.q1, *new.q2], [*old.q2], [*new.q1])
    assert survey.status(5).tolist() == ["answered"] * N + ["not asked"] * N
    notes = [note for note in survey.notes if note.code is Topic.NOT_COMPARED]
    assert [(n.subjects, n.audience) for n in notes] == [((survey[c].name,), Audience.CLIENT) for c in (5, 6)]


@pytest.mark.parametrize(
    ("wording", "labels", "is_pooled"),
    [
        ("How often do you walk in your neighborhood after dark?", OFTEN, True),
        ("How often do you usually walk in your neighbourhood after dark?", OFTEN, False),
        ("How often do you walk in your neighbourhood after dark?", {1: "Often", 2: "Sometimes", 5: "NEVER"}, True),
        ("How often do you not walk in your neighbourhood after dark?", OFTEN, False),
        ("How often do you walk in your neighbourhood before dark?", OFTEN, False),
        ("How often do you walk in your neighbourhood after dark?", OFTEN | {4: "Always"}, False),
        ("How often do you walk in your neighbourhood after dark?", {1: "Daily", 2: "Weekly", 3: "Yearly"}, False),
    ],
)
def test_what_is_pooled_under_one_name(wave, wording, labels, is_pooled):
    first, old = wave("first", walk=("How often do you walk in your neighbourhood after dark?", OFTEN))
    second, new = wave("second", walk=(wording, labels))
    assert answers(read_survey(first, second), 4) == [*old.walk, *(new.walk.str.title() if is_pooled else ())]


def test_a_code_given_to_a_new_answer_is_not_counted_as_the_old(wave):
    brands = dict(enumerate(["Arc", "Bo", "Cub", "Dot", "Elk", "Fin", "Gum", "Hop", "Ink", "Jet"], 1))
    (first, old), (second, new) = wave("first", q=("Brand?", brands)), wave("second", q=("Brand?", brands | {3: "Zed"}))
    assert answers(read_survey(first, second), "q") == [*old.q, *new.q]


def test_translated_labels_are_matched_by_their_codes(wave):
    spanish = {"town": ("Pueblo", {1: "Alby", 2: "Birk"}), "pet": ("Mascota", {1: "Gato", 2: "Perro"})}
    (first, old), (second, new) = wave("first"), wave("second", spanish, hat=("Gorro", {1: "Gorra", 2: "Fez"}))
    assert answers(read_survey(first, second), "pet") == [*old.pet, *new.pet.map({"Gato": "Cat", "Perro": "Dog"})]


def test_a_reworded_header_stays_apart_until_stated(rng):
    headers = ["Do you own a car?", "Do you own an electric car?"]
    steady = {"Town": rng.choice(["Alby", "Birk"], N), "Pet": rng.choice(["Cat", "Dog"], N)}
    frames = [pd.DataFrame(steady | {header: rng.choice(["Yes", "No"], N)}) for header in headers]
    survey = read_survey(*frames)
    assert len(answers(survey, 3)) == N
    assert any(f"same = {[headers]}" in note for note in survey.notes)
    joined = read_survey(*frames, overrides={"same": [headers]})
    assert answers(joined, 3) == [*frames[0][headers[0]], *frames[1][headers[1]]]


def test_a_scale_of_another_length_stays_apart(rng):
    steady = {"Town": rng.choice(["Alby", "Birk"], N), "Pet": rng.choice(["Cat", "Dog"], N)}
    frames = [pd.DataFrame(steady | {"rating": rng.integers(1, top + 1, N)}) for top in (5, 10, 5)]
    assert read_survey(*frames).asked(3).tolist() == [True] * N + [False] * N + [True] * N


def test_a_new_box_joins_its_list_with_its_own_base(rng):
    def boxes(*fruits):
        return {f"Fruit? [{fruit}]": np.where(rng.random(N) < 0.5, fruit, "") for fruit in fruits}

    town = {"Town": rng.choice(["Alby", "Birk"], N)}
    first, second = pd.DataFrame(boxes("Fig", "Plum") | town), pd.DataFrame(boxes("Fig", "Kiwi", "Plum") | town)
    shares = read_survey(first, second).percentages(1).iloc[:, 0]
    assert shares["Kiwi"] == pytest.approx(100 * (second["Fruit? [Kiwi]"] != "").mean())


def test_translations_line_up_around_extra_columns(rng):
    def columns():
        return [rng.integers(18, 80, N), rng.integers(0, 11, N), rng.integers(2, size=N), rng.uniform(100, 900, N)]

    english = pd.DataFrame(
        dict(zip(["How old?", "Would you come back?", "Any kids?", "Money spent"], columns(), strict=True))
    )
    german = pd.DataFrame(
        dict(zip(["Ihr Alter", "Kommen Sie wieder?", "Nachwuchs?", "Ausgaben"], columns(), strict=True))
    )
    expected = np.vstack([english, german])
    german.insert(1, "Bundesland", rng.choice(["Bayern", "Hessen"], N))
    survey = read_survey(english, german)
    np.testing.assert_allclose(np.column_stack([survey.texts(n).astype(float) for n in range(1, 5)]), expected)
    assert survey.asked("Bundesland").sum() == N


def test_an_extra_column_among_its_likes_is_not_guessed(rng):
    def frame(headers):
        columns = [rng.integers(18, 80, N), rng.uniform(100, 900, N), rng.integers(2, size=N), rng.integers(0, 11, N)]
        columns += [rng.integers(1, 6, N) for _ in headers[4:]]
        return pd.DataFrame(dict(zip(headers, columns, strict=True)))

    survey = read_survey(frame(["aa", "bb", "cc", "dd", "ee"]), frame(["ff", "gg", "hh", "ii", "jj", "kk"]))
    assert [survey.texts(name).count().item() for name in ("aa", "dd", "ee")] == [2 * N, 2 * N, N]


def test_each_file_keeps_its_own_weight(rng):
    frames = [
        pd.DataFrame({"pet": rng.choice(["Cat", "Dog"], N), "hat": rng.choice(["Cap", "Fez"], N)}) for _ in "abcd"
    ]
    weights = rng.uniform(0.5, 1.5, (3, N))
    frames[0]["weight"], frames[1]["final_wt"], frames[2]["sampling_weight"] = weights * [[1], [1], [5000]]
    with pytest.warns(ChimapWarning, match="has no weight"):
        found = read_survey(*frames, overrides={"weight": "weight"}).weights.to_numpy().reshape(4, N)
    mean = weights[0].mean()
    np.testing.assert_allclose(found, [weights[0], weights[1], weights[2] * mean / weights[2].mean(), [mean] * N])
    np.testing.assert_allclose(read_survey(*frames[:2]).weights, weights[:2].ravel())


def test_rotating_questions_are_not_taken_for_translations(rng, wave):
    def frame(topics):
        steady = {"sex": rng.choice(["Man", "Woman"], N), "town": rng.choice(["Alby", "Birk"], N)}
        return pd.DataFrame(steady | {topic: rng.integers(1, 6, N) for topic in topics.split()})

    survey = read_survey(frame("police courts press army banks"), frame("buses trams ferries taxis bikes"))
    assert (survey.asked("police").sum(), survey.asked("sex").sum()) == (N, 2 * N)
    files = [
        wave(topics[:3], {"town": STEADY["town"]}, **{f"q{n}": (t, OFTEN) for n, t in enumerate(topics.split())})[0]
        for topics in ("Swimming Skiing Rowing", "Baking Knitting Reading")
    ]
    assert read_survey(*files).asked(2).sum() == N


def test_names_that_differ_by_case_keep_their_own_answers():
    first = pd.DataFrame({"q": ["Cat", "Dog"] * 20, "Q": ["Tea", "Milk"] * 20})
    survey = read_survey(first, first[["Q", "q"]])
    assert survey.texts(1).iloc[:, 0].tolist() == ["Cat", "Dog"] * 40


def test_ages_are_not_pooled_with_their_bands(wave, rng):
    path, answers = wave("banded", age=("Age", {1: "18-34", 2: "35-54", 3: "55+"}))
    survey = read_survey(path, answers.assign(age=rng.integers(18, 80, N)))
    assert survey.answers(4).iloc[:, 0].dropna().tolist() == answers["age"].tolist()


@pytest.mark.parametrize(("first", "ratio"), [(1, 1), (300, 3)])
def test_one_name_for_weights_on_two_scales(rng, first, ratio):
    frame = pd.DataFrame({"pet": rng.choice(["Cat", "Dog"], N), "sampling weight": np.linspace(0.4, 1.6, N)})
    survey = read_survey(*(frame.assign(**{"sampling weight": frame.iloc[:, 1] * mean}) for mean in (first, 900)))
    assert survey.weights[N:].sum() / survey.weights[:N].sum() == pytest.approx(ratio)
