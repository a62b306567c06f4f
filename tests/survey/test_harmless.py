"""Where a reading is unsure, the default changes no number. All answers are synthetic."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest

from chimap import read_survey, tabulate
from chimap.survey.cells import Cells
from chimap.survey.read import assemble
from chimap.survey.sheet import Column, Sheet
from chimap.variables import Kind

N = 400
YES_NO = {0: "No", 1: "Yes"}


@pytest.fixture
def spss(tmp_path):
    """A survey of variables, each given as its values, its labels and perhaps its wording."""

    def read(missing=None, **variables):
        frame = pd.DataFrame({name: variable[0] for name, variable in variables.items()}, dtype=float)
        pyreadstat.write_sav(
            frame,
            tmp_path / "s.sav",
            variable_value_labels={name: variable[1] for name, variable in variables.items() if variable[1]},
            column_labels={name: variable[2] for name, variable in variables.items() if variable[2:]},
            missing_ranges=missing,
        )
        return read_survey(tmp_path / "s.sav")

    return read


def bases(survey, name):
    return {int(breakdown.base.sum()) for breakdown in survey.variable(name).breakdowns.values()}


def beside_pets(name, values):
    return read_survey(pd.DataFrame({name: values, "Pet": np.resize(["Cat", "Dog", "Dog"], len(values))}))


def test_a_recode_that_carries_over_dont_know_is_not_filtered(spss, rng):
    first = rng.choice([1, 2, 3, 99], N)
    survey = spss(
        when=(first, {1: "Spring", 2: "Summer", 3: "Winter", 99: "(QUIETLY NOW) Don't know"}),
        season=(np.where(first == 2, 1, first), {1: "Warm", 3: "Cold", 99: "Don't know"}),
    )
    assert bases(survey, "season") == {N}


@pytest.mark.parametrize("is_computed", [True, False])
def test_the_noes_of_computed_boxes_are_real(spss, rng, is_computed):
    trade = rng.choice([1, 2, 3, 4], N)
    first = trade == 1 if is_computed else (trade < 3) & (rng.random(N) < 0.5)
    survey = spss(
        trade=(trade, {1: "Baker", 2: "Cook", 3: "Smith", 4: "Tailor"}),
        food_1=(first, YES_NO, "Which of these do you make - Bread"),
        food_2=((trade < 3) & ~first, YES_NO, "Which of these do you make - Soup"),
    )
    assert bases(survey, "food_1") == {N if is_computed else (trade < 3).sum()}


@pytest.mark.parametrize(("rare", "is_step"), [("Tom is awful", False), ("Not at all good", True)])
def test_a_remark_of_short_words_is_no_step(rare, is_step):
    question = beside_pets("How is it?", [*["Poor", "Fair", "Good", "Very good"] * 50, rare])[1]
    assert (question.kind, rare in question.valid_options) == ("scale", is_step)


@pytest.mark.parametrize(
    ("name", "distinct", "mean", "outcome"),
    [
        ("Parcel weight", N, 1.002, "doubted"),
        ("Parcel weight", N, 1.03, "doubted"),
        ("Quota weight", N, 1.00007, "used"),
        ("Quota weight", 0.9 * N, 1.03, "used"),
        ("rim_wt", N, 1.03, "used"),
        ("kuorma", 10, 1, "used"),
        ("kuorma", 6, 1, "neither"),
        ("kuorma", N, 1, "doubted"),
        ("kuorma", 40, 1.03, "doubted"),
        ("kuorma", 40, 1.08, "neither"),
    ],
)
def test_a_weight_is_known_by_its_values(rng, name, distinct, mean, outcome):
    values = np.resize(rng.lognormal(0, 0.5, int(distinct)), N)
    survey = beside_pets(name, mean * values / values.mean())
    assert ("used" if survey.weight else "doubted" if survey[1].doubt else "neither") == outcome


def spread(counts, start=1):
    return np.repeat(np.arange(start, start + len(counts)), counts)


@pytest.mark.parametrize(
    ("values", "wording", "kind"),
    [
        (spread([80, 230, 400, 0, 0, 0, 0, 0, 20]), "Museums", "single"),
        (spread([80, 230, 400, 0, 0, 0, 0, 0, 20]), "How many museums", "number"),
        (spread([300, 60, 20, 0, 0, 0, 1], start=0), "Museums", "number"),
        (spread([300, 90, 40, 20, 5, 0, 0, 1]), "Museums", "number"),
        (spread([300, 90, 40, 20, 25, 0, 0, 1]), "Museums", "single"),
        (spread([20, 30, 45, 30, 40, 50, 40, 30, 40, 20, 20, 10, 5], start=21), "Museums", "number"),
        (spread([20, 30, 70, 30, 40, 20, 70, 30, 40, 20, 20, 10, 5], start=21), "Museums", "single"),
        (np.repeat([10, 13, 20, 27], [25, 25, 25, 25]), "Museums", "number"),
        (np.repeat([10, 13, 20, 27], [15, 35, 15, 35]), "Museums", "single"),
    ],
)
def test_bare_numbers_have_a_mean_only_if_something_shows_amounts(spss, values, wording, kind):
    survey = spss(q=(values, {}, wording), pet=(np.resize([1, 2], len(values)), {1: "Cat", 2: "Dog"}))
    assert survey["q"].kind == kind


def three_mentions(rng, options=5):
    chosen = rng.permuted(np.tile(np.arange(1.0, options + 1), (N, 1)), axis=1)[:, :3]
    return np.where(np.arange(3) < rng.integers(1, 4, (N, 1)), chosen, np.nan)


FRUIT = {1: "Fig", 2: "Pear", 3: "Plum", 4: "Lime", 5: "Red apple"}


@pytest.mark.parametrize(
    ("later", "are_one"), [({}, True), (FRUIT | {5: "A red apple"}, True), (FRUIT | {5: "Raspberry"}, False)]
)
def test_later_mentions_count_under_the_first_ones_labels(spss, rng, later, are_one):
    chosen = three_mentions(rng)
    wording = ["What do you buy?"]
    others = {f"q5_{place + 1}": (chosen[:, place], later, *wording * bool(later)) for place in (1, 2)}
    survey = spss(q5_1=(chosen[:, 0], FRUIT, *wording), **others)
    expected = (chosen[:, : 3 if are_one else 1] == 5).any(axis=1).mean()
    assert survey.percentages("q5_1").iloc[:, 0]["Red apple"] == pytest.approx(100 * expected)


def test_codes_that_nobody_starts_with_one_are_no_ranks(spss, rng):
    labels = {1: "None", 2: "Bus", 3: "Tram", 4: "Boat"}
    chosen = three_mentions(rng, 3) + 1
    chosen[::2] = [1, np.nan, np.nan]
    survey = spss(**{f"q7_{name}": (chosen[:, place], labels, f"{name} pass") for place, name in enumerate("ABC")})
    assert survey["q7_A"].kind != "ranking"


@pytest.mark.parametrize("label", ["NAP; n i labour force", "Ei koske"])
def test_the_code_of_those_whom_a_filter_stops_is_in_no_base(spss, rng, label):
    works = rng.choice([1, 2], N)
    union = np.where((works == 1) & (rng.random(N) < 0.9), rng.choice([1, 2], N), 0)
    variables = {"works": (works, {1: "Yes", 2: "No"}), "union": (union, {0: label, 1: "Member", 2: "Outsider"})}
    assert bases(spss({"union": [0]}, **variables), "union") == {np.count_nonzero(union)}


def test_a_filters_code_means_the_same_where_no_filter_is_found(spss, rng):
    works, labels = rng.choice([1, 2], N), {-7: "Ei koske", -1: "Don't know", 1: "Red", 2: "Blue"}
    colour = rng.choice([-7, -1, 1, 2], N)
    survey = spss(
        colour=(colour, labels),
        works=(works, {1: "Yes", 2: "No"}),
        van=(np.where(works == 1, rng.choice([1, 2], N), -7), labels),
    )
    assert bases(survey, "colour") == {(colour != -7).sum()}


def test_those_who_never_know_stay_in_the_base(spss, rng):
    first, second = rng.choice([1, 2, 3], N, p=[0.46, 0.46, 0.08]), rng.choice([1, 2, 9], N)
    survey = spss(
        first=(first, {1: "Left", 2: "Right", 3: "Elsewhere"}),
        second=(np.where(first == 3, 9, second), {1: "Red", 2: "Blue", 9: "Don't know"}),
    )
    assert bases(survey, "second") == {N}


@pytest.mark.parametrize(("lists", "is_blank"), [(3, True), (2, False)])
def test_blanco_is_a_blank_if_most_questions_have_it(spss, rng, lists, is_blank):
    values = rng.choice([0, 1, 2], (lists, N))
    labels = [{0: "Blanco", 1: first, 2: "Verde"} for first in ("Rojo", "Azul", "Negro")]
    survey = spss(**{name: (own, named) for name, own, named in zip("abc", values, labels, strict=False)})
    assert bases(survey, "a") == {np.count_nonzero(values[0]) if is_blank else N}


def test_a_negative_non_answer_is_one_in_every_list(spss, rng):
    shared = {-5: "No such member", -1: "Don't know"}
    variables = {name: (rng.choice([-5, -1, 1, 2], N), shared | {1: name * 3, 2: "Oslo"}) for name in "abc"}
    sex = rng.choice([-5, 1, 2], N)
    survey = spss(**variables, sex=(sex, {-5: "No such member", 1: "Male", 2: "Female"}))
    assert bases(survey, "sex") == {(sex > 0).sum()}


@pytest.mark.parametrize(("banded", "kind"), [(40, "single"), (2, "number")])
def test_a_mean_leaves_out_no_common_band(spss, rng, banded, kind):
    values = np.concatenate([rng.integers(0, 25, N - banded), [-4] * banded])
    labels = {-4: "Between 30 and 60 people", -1: "Don't know"}
    assert spss(q=(values, labels, "How many do you know?"))["q"].kind == kind


def test_nobody_is_a_reply_to_a_list(spss, rng):
    nobody, labels = rng.random(N) < 0.2, {-4: "Nobody", -1: "Don't know", 0: "Not mentioned", 1: "Mentioned"}
    boxes = {f"q_{n}": (np.where(nobody, -4, rng.choice([0, 1], N)), labels, f"Who gains - {n}") for n in "abc"}
    assert bases(spss(**boxes), "q_a") == {N}


@pytest.mark.parametrize(("top", "kind"), [(4, "single"), (6, "number")])
def test_a_few_values_under_the_name_of_a_count_may_be_bands(spss, rng, top, kind):
    survey = spss(size=(rng.integers(1, top + 1, N), {}), pet=(rng.choice([1, 2], N), {1: "Cat", 2: "Dog"}))
    assert survey["size"].kind == kind


def test_numbers_that_are_all_labelled_gain_no_steps(spss, rng):
    survey = spss(q=(rng.choice([1, 2, 3], N), {1: "1%", 2: "5%", 3: "10%"}, "How would you rate the risk?"))
    assert survey["q"].options == ("1%", "5%", "10%")


def test_steps_labelled_with_their_sign_score_that_number(spss):
    labels = dict(enumerate(["-3 Awful", "-2", "-1", "0", "+1", "+2", "+3 Lovely"], 1)) | {-9: "No answer"}
    survey = spss(q=(np.resize([*range(1, 8), -9], N), labels))
    np.testing.assert_array_equal(survey.scores("q").iloc[:8, 0], [*range(-3, 4), np.nan])


def test_numbered_districts_have_no_mean(spss):
    survey = spss(q=(np.resize(np.arange(1, 31), N), {}), pet=(np.resize([1, 2], N), {1: "Cat", 2: "Dog"}))
    assert survey["q"].kind == "single"


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        (np.repeat([2018, 2019, 2020], N // 2), "single"),
        (np.repeat([100 * region + part for region in range(1, 6) for part in (11, 12, 21)], 30), "single"),
        (np.repeat(np.arange(1, 17), [40] * 13 + [20, 12, 8]), "single"),
        (np.repeat(np.arange(7000, 9000, 3), 2), "ignored"),
        (np.repeat(np.arange(1, 9), [60, 150, 90, 50, 30, 15, 5, 2]), "number"),
        (np.repeat(np.arange(1, 7), [60, 70, 150, 90, 50, 30]), "single"),
    ],
    ids=["survey years", "strata", "dwellings", "serials of households", "household sizes", "too few to thin out"],
)
def test_what_numbers_things_has_no_mean(spss, values, kind):
    assert spss(q=(values, {}), pet=(np.resize([1, 2], len(values)), {1: "Cat", 2: "Dog"}))["q"].kind == kind


@pytest.mark.parametrize(
    ("name", "codes", "are_codes"),
    [
        ("age", [99] * 2, True),
        ("age", [0] * 9, True),
        ("hours", [0] * 9, False),
        ("hours", [6039] * 9, True),
        ("hours", [6039] * 2, False),
        ("hours", [-32, -13, -12, -11] * 9, True),
        ("hours", [-32, -14, -13, -12, -11] * 9, False),
    ],
)
def test_a_heap_that_is_cut_off_leaves_the_mean_and_is_named(name, codes, are_codes):
    amounts = [*range(18, 80)] * 5
    survey = beside_pets(name, amounts + codes)
    assert survey.scores(name)[name].mean() == pytest.approx(np.mean(amounts if are_codes else amounts + codes))
    assert set(survey.exempted(name)) == (set(map(str, codes)) if are_codes else set())


def test_a_few_bare_negative_codes_are_outside_a_batterys_base(spss, rng):
    steps = {1: "Never", 2: "Sometimes", 3: "Always"}
    items = {f"q_{item}": np.concatenate([rng.integers(1, 4, N - 2), [-3, -2]]) for item in "abc"}
    survey = spss(**{name: (values, steps) for name, values in items.items()})
    assert bases(survey, "q_a") == {N - 2}
    assert survey.exempted("q_a") == ["-2", "-3"]


@pytest.mark.parametrize(("share", "are_out"), [(0.45, True), (0.1, False)])
def test_a_bare_code_that_many_have_in_every_box_is_no_reply(spss, rng, share, are_out):
    is_coded = rng.random(N) < share
    boxes = {
        f"q_{place}": (np.where(is_coded, 99, rng.integers(0, 2, N)), YES_NO, f"Which of these do you own - {thing}")
        for place, thing in enumerate(["Bike", "Boat", "Tent"])
    }
    assert bases(spss(**boxes), "q_1") == {N - are_out * is_coded.sum()}


def test_a_long_code_keeps_its_label(spss):
    survey = spss(pay=([*range(1000, 5000, 50), 12345678901], {12345678901: "Refused"}, "How much do you earn?"))
    assert survey["pay"].non_answers == ("Refused",)


def test_decimals_may_be_typed_with_either_mark():
    marks = [f"{whole}{mark}{tenth}" for whole in (1, 2, 3) for tenth in range(10) for mark in ",,."]
    assert beside_pets("Mark", marks).scores("Mark")["Mark"].mean() == pytest.approx(2.45)


def test_a_filler_among_open_answers_was_not_written():
    survey = beside_pets("Why?", [f"because of reason {n}" for n in range(60)] + ["-", "-99", "nothing"] * 20)
    assert survey.status("Why?").isin(["answered", "non-answer"]).sum() == 80


@pytest.mark.parametrize(
    ("typed", "code", "written"), [("because of reason {}", "1", 60), ("Brand{}", "999", 60), ("Brand{}", "3", 80)]
)
def test_a_code_among_open_answers_was_not_written(typed, code, written):
    survey = beside_pets("Why?", [typed.format(n) for n in range(60)] + [code] * 20)
    assert survey.status("Why?").isin(["answered", "non-answer"]).sum() == written


def test_whoever_is_sent_past_the_last_questions_has_not_dropped_out(rng):
    frame = pd.DataFrame({"Work": ["Employed"] * 340 + ["Freelance"] * 60})
    for name in ("Office", "Canteen", "Desk", "Lift"):
        frame[name] = pd.Series(rng.choice(["Red", "Green", "Blue"], 340))
    frame["Comment"] = pd.Series([f"a remark of my own {n}" for n in range(60)], range(310, 370))
    assert "dropped out" not in set(read_survey(frame).status("Comment"))


def test_not_knowing_is_no_lowest_step_and_years_are_no_steps(spss, rng):
    often = dict(enumerate(["Daily", "Weekly", "Monthly", "Yearly", "Not logged / Unknown"], 1))
    survey = spss(often=(rng.integers(1, 6, N), often), year=(rng.integers(1, 4, N), {1: "2001", 2: "2002", 3: "2003"}))
    assert survey["often"].valid_options == ("Yearly", "Monthly", "Weekly", "Daily")
    assert survey["year"].kind == "single"


def test_ranks_that_the_file_marks_as_a_list_are_ranks(rng):
    ranks = rng.permuted(np.tile([1, 2, 3, 4], (N, 1)), axis=1)
    columns = [
        Column(place + 1, name, Cells.of(pa.array(ranks[:, place])), group="set", sure=True, kind=Kind.MULTIPLE)
        for place, name in enumerate(["Price", "Taste", "Size", "Brand"])
    ]
    np.testing.assert_array_equal(assemble([Sheet("s", columns)], {}).ranks(1), ranks)


@pytest.mark.parametrize("is_declared", [True, False])
def test_a_denial_leaves_the_base_only_if_declared_missing_and_is_then_named(spss, rng, is_declared):
    labels = {-7: "Not asked", -5: "No car", -1: "Don't know", 1: "Petrol", 2: "Diesel"}
    survey = spss({"fuel": [-5]} if is_declared else None, fuel=(values := np.resize(list(labels), N), labels))
    assert bases(survey, "fuel") == {(values > (-5 if is_declared else -7)).sum()}
    assert ("No car" in survey.exempted("fuel")) == is_declared


@pytest.mark.parametrize(("box", "are_out"), [("Not applicable", True), ("Not applicable, I play none", False)])
def test_a_bare_box_for_not_applicable_leaves_the_base(spss, rng, box, are_out):
    is_ticked = rng.random(N) < 0.3
    ticks = {game: ~is_ticked & (rng.random(N) < 0.6) for game in ("Chess", "Darts", "Golf")} | {box: is_ticked}
    survey = spss(
        **{f"q9_{n}": (ticks[game], YES_NO, f"What your partner plays: {game}") for n, game in enumerate(ticks)}
    )
    assert bases(survey, "q9_0") == {N - are_out * is_ticked.sum()}
    assert survey.exempted("q9_0") == [box] * are_out


@pytest.mark.parametrize(("people", "are_out"), [(30, True), (15, False)])
def test_a_missing_value_that_the_same_people_have_in_several_lists_is_their_route(spss, rng, people, are_out):
    def coded(options, count=people):
        return np.where(np.arange(N) < count, -2, rng.choice(list(options), N)), {-2: "Ohitus"} | options

    boxes = {f"q9_{n}": (*coded(YES_NO, 90), f"Which games do you play: {game}") for n, game in enumerate("XYZ")}
    others = {a: coded({1: a, 2: b}) for a, b in [("Tea", "Coffee"), ("Cat", "Dog"), ("Bus", "Tram")]}
    survey = spss({name: [-2] for name in boxes | others}, **boxes, **others)
    assert bases(survey, "q9_0") == {N - 90 * are_out}


def test_a_filter_takes_no_stray_non_answer_out_of_the_base(spss, rng):
    works = np.arange(N) < 250
    hours = np.where(works, rng.choice([1, 2, 1, 2, 9], N), np.where(np.arange(N) < 255, 9, np.nan))
    survey = spss({"hours": [9]}, works=(works, YES_NO), hours=(hours, {1: "Days", 2: "Nights", 9: "Tyhja"}))
    assert survey["hours"].asked_if and bases(survey, "hours") == {255}


def test_a_scale_and_its_reversed_copy_keep_their_own_steps(spss, rng):
    safety, ends = rng.integers(1, 6, N), ("In danger", "At ease")
    survey = spss(
        q4_a=(safety, dict(zip((1, 5), ends, strict=True)), "How do you feel in the street: as asked"),
        q4_b=(6 - safety, dict(zip((5, 1), ends, strict=True)), "How do you feel in the street: reversed"),
    )
    first, second = survey.scores(["q4_a", "q4_b"]).T.to_numpy()
    assert abs(np.corrcoef(first, safety)[0, 1]) == abs(np.corrcoef(second, safety)[0, 1]) == pytest.approx(1)


def test_none_of_these_has_no_rank_after_a_real_choice(spss, rng):
    chosen, labels = np.nan_to_num(three_mentions(rng), nan=6), FRUIT | {6: "None of these things"}
    chosen[:9], chosen[chosen[:, 1] == 6, 2] = [6, np.nan, np.nan], np.nan
    survey = spss(**{f"q2_{n}": (ranks, labels, f"Rank the fruit: choice {n}") for n, ranks in enumerate(chosen.T, 1)})
    assert survey.ranks("q2_1").iloc[:, -1].count() == 9


def test_an_error_leaves_the_base_only_where_it_is_a_non_answer(spss):
    labels = {-3: "Intervewer error", -1: "Don't know", 1: "Human error", 2: "Weather"}
    assert bases(spss(cause=(np.resize(list(labels), N), labels)), "cause") == {3 * N // 4}


def test_boxes_that_exclude_each_other_keep_their_dont_know_in_the_base(spss, rng):
    chosen, labels = rng.integers(0, 4, N), YES_NO | {8: "Don't know"}
    boxes = {f"q7_{n}": (np.where(chosen, chosen == n, 8), labels, f"Whom did you pay: {'_ABC'[n]}") for n in (1, 2, 3)}
    assert bases(spss(**boxes), "q7_1") == {N}


@pytest.mark.parametrize("labels", [{0: "Not available", 1: "By road", 2: "By rail"}, {0: "By road", 1: "By rail"}])
def test_two_options_are_no_tick(spss, rng, labels):
    items = {f"q3_{n}": (rng.choice([*labels][-2:], N), labels, f"How should it be sent: {'ABC'[n]}") for n in range(3)}
    assert not spss(**items).select(Kind.MULTIPLE)


def test_none_with_a_reason_is_zero_among_amounts(spss):
    fees = [*range(100, 2100, 100), *[9997] * 5]
    survey = spss(fee=(fees, {9997: "None, no fee at all", 9998: "Don't know"}, "What fee would be fair?"))
    assert survey.scores("fee")["fee"].mean() == 21_000 / 25


@pytest.mark.parametrize(("label", "people"), [("No tenant", 25), ("No building", 20)])
def test_none_of_what_is_counted_is_zero(spss, label, people):
    survey = spss(let=([*range(1, 21), *[95] * 5], {95: label, 98: "Refused"}, "How many tenants has your building?"))
    assert survey.scores("let")["let"].mean() == 210 / people


def test_an_offered_does_not_apply_is_named(spss):
    labels = {1: "Fable", 2: "Fact", 3: "Does not apply to me", 9: "Not asked"}
    assert spss({"book": [9]}, book=(np.resize(list(labels), N), labels)).exempted("book") == ["Does not apply to me"]


def test_a_declared_label_is_no_neighbour_that_makes_does_not_apply_a_step(spss):
    labels = {1: "Days", 2: "Nights", 3: "Does not apply", 9: "Lost, or it did not apply"}
    assert bases(spss({"shift": [9]}, shift=(np.resize([1, 2, 3, 1], N), labels)), "shift") == {3 * N // 4}


def test_a_date_has_no_mean(spss):
    days, pets = np.resize([1505, 1605, 1705, 1805, 1905], N), np.resize([1, 2], N)
    assert spss(when=(days, {}, "Date of the visit"), pet=(pets, {1: "Cat", 2: "Dog"}))["when"].kind == "single"


def test_a_lone_year_beside_non_answers_is_no_tick(spss):
    years = {
        f"born_{n}": ([1980 + n, *[6666] * (N - 9), *[8888] * 8], {6666: "Not asked", 8888: "Refused"}) for n in (1, 2)
    }
    assert not spss(**years).select(Kind.MULTIPLE)


def test_a_bare_code_that_many_others_have_marks_no_filter(spss, rng):
    heat = rng.choice([1, 2, 3], N, p=[0.46, 0.46, 0.08])
    desk = np.where(heat == 3, -1, rng.choice([-1, 0, 1], N, p=[0.15, 0.45, 0.4]))
    survey = spss(heat=(heat, {1: "Spring", 2: "Autumn", 3: "July"}), desk=(desk, {0: "Oak", 1: "Pine"}))
    assert bases(survey, "desk") == {N}


def test_an_ages_top_code_counts_and_its_heap_of_99_does_not(spss, rng):
    ages = np.concatenate([rng.integers(18, 88, N - 15), [0] * 15])
    survey = spss(
        age=(np.where(ages, ages, 99), {}, "Age"),
        edad=(np.where(ages, ages, 88), {88: "88 o más años"}, "Edad"),
        pet=(rng.choice([1, 2, 3], N), {1: "Cat", 2: "Dog", 3: "No answer"}),
    )
    assert survey.scores("age").mean().item() == pytest.approx(ages[:-15].mean())
    assert survey.scores("edad").mean().item() == pytest.approx((ages.sum() + 15 * 88) / N)


def test_not_asked_after_dont_know_is_no_mention(spss, rng):
    chosen, labels = np.nan_to_num(three_mentions(rng), nan=-7), FRUIT | {-7: "Not asked", -1: "Don't know"}
    chosen[:40] = [-1, -7, -7]
    survey = spss(**{f"q5_{place + 1}": (chosen[:, place], labels, "What do you buy?") for place in range(3)})
    shares = survey.percentages("q5_1").iloc[:, 0]
    assert (shares["Don't know"], shares.get("Not asked", 0)) == (10, 0)


def test_a_lone_negative_reason_leaves_the_base_where_a_filter_explains_it(spss, rng):
    pets = np.concatenate([rng.choice([1, 2], N - 150), [-7] * 150])
    survey = spss(owns=(pets > 0, YES_NO), pet=(pets, {-7: "No such animal in the household", 1: "Cat", 2: "Dog"}))
    assert bases(survey, "pet") == {N - 150}


@pytest.mark.parametrize(("blanks", "base"), [(20, 390), (100, 400)])
def test_a_few_empty_cells_of_joined_options_are_skips_beside_another(rng, blanks, base):
    cells = rng.choice(["Bus", "Tram", "Bus;Tram", "Tram;Boat", "Boat", "Bus;Boat"], N).astype(object)
    cells[:blanks] = None
    pets = [None] * 10 + ["Cat", "Dog"] * 195
    frame = pd.DataFrame({"Travel": cells, "Pet": pets, "Drink": rng.choice(["Tea", "Coffee"], N)})
    shares = read_survey(frame).percentages("Travel").squeeze()
    assert shares["Bus"] == pytest.approx(100 * sum("Bus" in cell for cell in cells[blanks:]) / base)


def test_codes_beyond_the_ends_that_the_wording_names_are_no_steps(spss, rng):
    given = np.r_[[8] * 15, [9] * 20, rng.integers(1, 8, N - 35)]
    survey = spss(q1=(given, {}, "How satisfied are you, from 1 to 7?"), q2=(rng.integers(0, 2, N), YES_NO))
    assert survey.scores("q1").mean().item() == pytest.approx(given[35:].mean())


def test_a_text_that_is_declared_missing_was_not_written(tmp_path):
    texts = [f"because of reason {n}" for n in range(60)] + ["SR"] * 40
    frame = pd.DataFrame({"why": texts, "pet": np.resize(["Cat", "Dog"], 100)})
    pyreadstat.write_sav(frame, tmp_path / "a.sav", missing_ranges={"why": ["SR"]})
    assert read_survey(tmp_path / "a.sav").status("why").isin(["answered", "non-answer"]).sum() == 60


def test_a_form_that_was_sent_many_times_is_named():
    typed = [f"a long remark that is wholly my own, number {n}" for n in range(100)]
    frame = pd.DataFrame({"Why?": typed, "Pet": np.resize(["Cat", "Dog"], 100)})
    assert not any("copies" in note for note in read_survey(frame).notes)
    notes = read_survey(pd.concat([frame, frame.iloc[[40] * 6]], ignore_index=True)).notes
    assert any(note.startswith("7 respondents, from number 41 on") for note in notes)


def test_a_code_in_the_boxes_of_one_open_question_was_not_written():
    boxes = {f"why_{box}": [f"because of reason {box}{n}" for n in range(60)] + ["99"] * 20 for box in (1, 2)}
    survey = read_survey(pd.DataFrame(boxes | {"Pet": np.resize(["Cat", "Dog"], 80)}))
    assert len(survey.questions[0].columns) == 2
    assert survey.status(survey.questions[0]).isin(["answered", "non-answer"]).sum() == 60


@pytest.mark.parametrize(
    ("form", "others"), [("2018/4/7 下午 4:{:02}:58", []), ("2013-06-09T17:{:02}:00", ["Legal skip"] * 90)]
)
def test_times_are_no_open_answers(form, others):
    assert beside_pets("Contact", [*map(form.format, range(60)), *others])["Contact"].kind == "ignored"


def test_a_row_of_noes_is_no_reply_where_none_could_be_ticked(rng):
    ticks = rng.random((N, 3)) < 0.4
    boxes = np.c_[ticks, ~ticks.any(axis=1)].astype(int)
    boxes[:100] = 0
    frame = pd.DataFrame(boxes, columns=[f"Which do you read? [{name}]" for name in ("Sun", "Star", "Post", "None")])
    survey = read_survey(frame.assign(Pet=np.resize(["Cat", "Dog"], N)))
    assert survey.percentages(survey.questions[0]).squeeze().tolist() == pytest.approx(100 * boxes[100:].mean(axis=0))


def test_coded_write_ins_of_one_person_are_not_named(spss, rng):
    labels = dict(enumerate(["Assyrian", "Udi", "Kist", "Greek"], 1))
    given = np.r_[[1, 2, 3], [4] * 20, [np.nan] * (N - 23)]
    survey = spss(d4_oth=(given, labels, "Which group are you a part of - Other"), q2=(rng.integers(0, 2, N), YES_NO))
    shown = tabulate(survey, "d4_oth", by=[]).percentages.index.get_level_values("answer")
    assert list(shown) == ["Greek", "(rare answers)"]


def test_chinese_refusals_and_interviewers_are_known(spss, rng):
    survey = spss(
        GENDER=(rng.integers(1, 3, N), {1: "男性", 2: "女性"}, "訪員性別"),
        q1=(rng.choice([1, 2, 95, 99], N), {1: "甲黨", 2: "乙黨", 95: "拒答", 99: "跳題"}),
    )
    assert survey["GENDER"].role == "paradata" and survey["q1"].valid_options == ("甲黨", "乙黨")
