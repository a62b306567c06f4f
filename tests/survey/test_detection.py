"""Kinds, options and filters, on synthetic answers whose true reading is known."""

import numpy as np
import pandas as pd
import pytest

from chimap.survey import WRITE_IN, Filter, read_survey

N = 300
AGREE = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]


def read(**columns):
    return read_survey(pd.DataFrame(columns))


def joined(rng, options, separator):
    ticks = rng.random((N, len(options))) < 0.4
    return ticks, [separator.join(np.array(options)[row]) for row in ticks]


@pytest.mark.parametrize(
    "steps",
    [
        "Extremely dissatisfied|Somewhat dissatisfied|Neither satisfied nor dissatisfied|Somewhat satisfied",
        "Not at all important|Not so important|Somewhat important|Very important|Extremely important",
        "Never|Almost never|Sometimes|Fairly often|Very often",
        "Never|Less than once a month|Once a month|2-3 times a month|Once a week|2-3 times a week|Daily",
        "Poor|Fair|Good|Very good|Excellent",
        "No impact|Low impact|Moderate impact|High impact",
        "Very negative|Negative|No effect|Positive|Very positive",
        "Very inappropriate|Inappropriate|Appropriate|Very appropriate",
        "Nada|Poco|Algo|Bastante|Mucho",
        "Pas du tout d'accord|Plutôt pas d'accord|Plutôt d'accord|Tout à fait d'accord",
        "Trifft nicht zu|Trifft eher nicht zu|Trifft eher zu|Trifft zu",
        "Discordo totalmente|Discordo parcialmente|Indiferente|Concordo parcialmente|Concordo totalmente",
        "1 - Not at all|2|3|4|5 - Very much",
        "Strongly disagree|2|3|4|Strongly agree",
    ],
)
def test_scales_run_from_low_to_high_and_leave_out_non_answers(rng, steps):
    steps = steps.split("|")
    codes = rng.integers(len(steps) + 1, size=N)
    survey = read(q=np.array([*steps, "Don't know"])[codes])
    assert (survey["q"].kind, survey["q"].options) == ("scale", (*steps, "Don't know"))
    np.testing.assert_array_equal(survey.scores("q")["q"], np.where(codes < len(steps), codes + 1, np.nan))
    assert survey.bounds("q") == (1, len(steps))


@pytest.mark.parametrize(
    "options",
    [
        "Married|Never married|Divorced|Unmarried partner",
        "Price|Good quality|Low cost|Fast delivery|Easy to use",
        "Yes, often|Yes, rarely|No, but I would like to|No, and I do not want to",
        "None|NA|EMEA|APAC",
        "DK|SE|FI|NO|IS",
    ],
)
def test_plain_options_are_a_single_choice_with_no_non_answer(rng, options):
    question = read(q=rng.choice(options.split("|"), N))["q"]
    assert (question.kind, set(question.options), question.non_answers) == ("single", set(options.split("|")), ())


def test_having_nothing_to_rate_is_no_step(rng):
    question = read(q=rng.choice([*AGREE, "I have not used it"], N))["q"]
    assert (question.valid_options, question.non_answers) == (tuple(AGREE), ("I have not used it",))


def test_an_ordered_categorical_states_its_scale(rng):
    sizes = pd.Categorical(rng.choice(["S", "L"], N), ["S", "M", "L"], ordered=True)
    np.testing.assert_array_equal(read(size=sizes).scores("size")["size"], sizes.codes + 1)


def test_bands_keep_their_order(rng):
    bands = ("Under $5,000", "$5,000 - $19,999", "$20,000 - $99,999", "$100,000+")
    assert read(income=rng.choice(bands, N))["income"].options == bands


def test_a_grid_in_unknown_words_is_ordered_by_who_gives_them(rng):
    steps = np.array(["Poor", "Meh", "Decent", "Neat", "Excellent"])
    mood = rng.normal(size=N)
    grid = {
        f"Rooms [{item}]": steps[np.clip(2 + mood + rng.normal(0, 0.6, N), 0, 4).round().astype(int)] for item in "abcd"
    }
    (question,) = read(**grid).questions
    assert (question.kind, question.options, question.items) == ("scale", tuple(steps), tuple("abcd"))
    assert question.doubt


@pytest.mark.parametrize("separator", [", ", ",", ";", "|"])
def test_joined_options_may_hold_commas(rng, separator):
    options = ["Radio", "Papers, books, and comics", "Web (blogs, forums)", "Friends", "Shops, markets"]
    ticks, cells = joined(rng, options, separator)
    survey = read(q=cells, other=range(N))
    assert survey["q"].options == tuple(options)
    np.testing.assert_array_equal(survey.ticks("q"), ticks)


def test_write_ins_are_pooled(rng):
    _, cells = joined(rng, ["Radio", "Press", "Web", "Friends"], ", ")
    cells[:9] = [f"Radio, Web, my aunt number {i}" for i in range(9)]
    ticks = read(q=cells).ticks("q")["q"]
    assert list(ticks) == ["Radio", "Press", "Web", "Friends", WRITE_IN]
    assert ticks[WRITE_IN].sum() == 9


def test_lists_of_codes_are_not_decimals_nor_the_reverse(rng):
    _, codes = joined(rng, list("1234"), ",")
    survey = read(codes=codes, height=[f"1,{cm}" for cm in rng.integers(50, 99, N)])
    assert survey["codes"].options == tuple("1234")
    assert survey.scores("height")["height"].between(1.5, 2).all()


def test_rankings_in_three_layouts(rng):
    things = np.array(["Tea", "Milk", "Juice", "Water"])
    orders = np.array([rng.permutation(4) for _ in range(N)])
    ranks = orders.argsort(axis=1) + 1
    for columns in (
        {f"Drinks [{thing}]": ranks[:, j] for j, thing in enumerate(things)},
        {f"Drinks [Rank {j + 1}]": things[orders[:, j]] for j in range(4)},
        {"Drinks": [";".join(things[order]) + ";" for order in orders]},
    ):
        np.testing.assert_array_equal(read(**columns).ranks(1)[things], ranks)


def test_one_column_per_option_is_single_only_if_nobody_ticked_two(rng):
    choice, ticks = rng.integers(3, size=N), rng.random((N, 3)) < 0.5
    survey = read(
        **{f"q1_{j}": np.where(choice == j, name, None) for j, name in enumerate(["Bus", "Car", "Bike"])},
        **{f"q2_{j}": np.where(ticks[:, j], name, "Not selected") for j, name in enumerate(["Cat", "Dog", "Fish"])},
    )
    assert [(q.name, q.kind) for q in survey.questions] == [("q1", "single"), ("q2", "multiple")]
    np.testing.assert_array_equal(survey.answers("q1")["q1"].cat.codes, choice)
    np.testing.assert_array_equal(survey.ticks("q2")["q2"][["Cat", "Dog", "Fish"]], ticks)


@pytest.mark.parametrize("typed", [None, "my cousin"])
def test_an_other_box_is_not_an_option(rng, typed):
    boxes = {f"q_news_{name}": rng.integers(2, size=N) for name in ("tv", "radio", "web")}
    assert read(**boxes, q_news_other=[typed] + [None] * (N - 1))[1].options == ("tv", "radio", "web")


def test_mentions_in_turn_are_one_multiple_question(rng):
    brands = np.array([rng.permutation(list("ABCDEF"))[:3] for _ in range(N)], dtype=object)
    brands[np.arange(3) >= rng.integers(1, 4, (N, 1))] = None
    survey = read(**{f"brand_{j + 1}": brands[:, j] for j in range(3)})
    np.testing.assert_array_equal(survey.ticks("brand")["brand", "A"], (brands == "A").any(axis=1))


def test_separate_yes_no_questions_stay_apart(rng):
    survey = read(**{f"Q{j}": rng.choice(["Yes", "No"], N) for j in range(1, 5)})
    assert [q.kind for q in survey.questions] == ["single"] * 4


def test_far_codes_never_enter_a_mean(rng):
    age = rng.integers(18, 80, N)
    survey = read(age=np.where(np.arange(N) < 20, -9, np.where(np.arange(N) < 30, 999, age)))
    assert survey.scores("age")["age"].mean() == pytest.approx(age[30:].mean())


def test_roles(rng):
    survey = read(
        n=range(N),
        contact=[f"p{i}@example.org" for i in range(N)],
        Surname=[f"Name{i % 250}" for i in range(N)],
        interviewer=rng.integers(5, size=N),
        weight=rng.normal(160, 20, N),
        wgt=rng.uniform(0.3, 3, N),
        lang=rng.choice(["EN", "es-MX"], N),
        home_language=rng.choice(["English", "Spanish"], N),
        party_id=rng.choice(["Red", "Blue"], N),
        gender=rng.choice(["F", "M"], N),
    )
    roles = ["identifier", "personal", "personal", "fieldwork", None, "weight", "language", None, None, "demographic"]
    assert [q.role for q in survey.questions] == roles
    assert (survey.weight, set(survey.languages)) == ("wgt", {"en", "es"})


def test_filters_chain_leak_and_differ_from_drop_outs(rng):
    owns = rng.choice(["Yes", "No", "Don't know"], N)
    ticks, pets = joined(rng, ["Cat", "Dog", "Fish"], ";")
    frame = pd.DataFrame({"owns": owns, "pets": np.where(owns == "Yes", pets, None)})
    frame["walks"] = np.where((owns == "Yes") & ticks[:, 1], rng.choice(["Park", "Street"], N), None)
    frame["unsure"] = np.where(owns == "Don't know", rng.choice(["Shared", "Stray"], N), None)
    leaked = np.flatnonzero(owns[:250] == "No")[:3]
    frame.loc[leaked, "unsure"] = "Stray"
    for name in ("late", "later", "last"):
        frame[name] = rng.choice([*AGREE, "Refused"], N)
    frame.loc[270:, "late":] = None
    frame.loc[:9, "later"] = None
    survey = read_survey(frame)
    assert [q.asked_if for q in survey.questions] == [
        None, Filter("owns", ("Yes",)), Filter("pets", ("Dog",)), Filter("owns", ("Don't know",)), None, None, None
    ]  # fmt: skip
    assert survey.asked("unsure")[leaked].all()
    # Someone who owns a pet, ticked none and never answered again had left before "walks".
    left = (frame.index >= 270) & (frame["pets"] == "")
    np.testing.assert_array_equal(survey.status("walks") == "not asked", frame["walks"].isna() & ~left)
    counts = survey.status("later").value_counts()
    refused = (frame["later"] == "Refused").sum()
    assert (counts["dropped out"], counts["blank"], counts["non-answer"]) == (30, 10, refused)
    assert survey.percentages("later").loc["Refused", "later"] == pytest.approx(100 * refused / 260)
    assert survey.percentages("walks").sum().item() == pytest.approx(100)


@pytest.mark.parametrize("size", [30, 300])
def test_blanks_at_random_make_no_filter(rng, size):
    frame = pd.DataFrame({f"Q{j}": rng.choice(list("abcdef")[: 2 + j % 5], size) for j in range(60)})
    survey = read_survey(frame.mask(rng.random(frame.shape) < rng.uniform(0, 0.5, 60)))
    assert [q.name for q in survey.questions if q.asked_if] == []
