"""Each threshold of the rules that group columns and find filters, from both sides."""

import numpy as np
import pandas as pd
import pytest

from chimap import read_survey

STEPS = ["Very poor", "Poor", "Good", "Very good"]


def sizes(frame):
    return [len(question.columns) for question in read_survey(frame).select()]


def first_kind(frame):
    return read_survey(frame).questions[0].kind


def orders(rng, size, width):
    return rng.permuted(np.tile(np.arange(1, width + 1), (size, 1)), axis=1)


def ranked(ranks, stem="job"):
    return pd.DataFrame(ranks, columns=[f"{stem}_{name}" for name in ("pay", "team", "hours", "place", "boss")])


@pytest.mark.parametrize(("width", "found"), [(28, True), (34, False)])
def test_unrelated_names_make_a_ranking_of_up_to_thirty(rng, width, found):
    names = [f"{chr(97 + n % 26)}{chr(98 + n // 26)}thing" for n in range(width)]
    assert (first_kind(pd.DataFrame(orders(rng, 80, width), columns=names)) == "ranking") == found


@pytest.mark.parametrize(("people", "found"), [(12, True), (7, False)])
def test_a_ranking_needs_enough_rankers(rng, people, found):
    assert (first_kind(ranked(orders(rng, people, 5))) == "ranking") == found


@pytest.mark.parametrize(
    ("stem", "tied", "found"), [("job", 8, True), ("job", 15, False), ("rank", 25, True), ("rank", 40, False)]
)
def test_more_ties_are_borne_where_ranks_were_asked_for(rng, stem, tied, found):
    ranks = orders(rng, 100, 5)
    ranks[:tied, 0] = ranks[:tied, 1]
    assert (first_kind(ranked(ranks, stem)) == "ranking") == found


def mentioned(rng, size):
    trees = np.array(["Ash", "Birch", "Cedar", "Elm", "Fir", "Oak"])
    rows = [np.roll(trees, row)[:3] for row in range(size)]
    return pd.DataFrame(rows, columns=["tree_1", "tree_2", "tree_3"])


@pytest.mark.parametrize(("people", "expected"), [(24, [3]), (12, [1, 1, 1])])
def test_mentions_show_themselves_only_where_repeats_were_likely(rng, people, expected):
    assert sizes(mentioned(rng, people)) == expected


@pytest.mark.parametrize(("slips", "expected"), [(3, [3]), (6, [1, 1, 1])])
def test_mentions_bear_a_few_repeats(rng, slips, expected):
    frame = mentioned(rng, 200)
    frame.loc[: slips - 1, "tree_2"] = frame["tree_1"]
    assert sizes(frame) == expected


def test_a_month_and_its_day_are_not_mentions():
    days = pd.date_range("2024-05-10", periods=30).repeat(10)
    assert sizes(pd.DataFrame({"visit_month": days.month, "visit_day": days.day})) == [1, 1]


@pytest.mark.parametrize(("people", "kind"), [(9, "single"), (6, "multiple")])
def test_boxes_are_one_choice_once_a_double_tick_was_likely(people, kind):
    names = ["Tea", "Milk", "Wine"]
    boxes = {
        f"Drink [{name}]": [name if row % 3 == n else None for row in range(people)] for n, name in enumerate(names)
    }
    assert first_kind(pd.DataFrame(boxes)) == kind


@pytest.mark.parametrize(("words", "expected"), [(7, [3]), (10, [1, 1, 1])])
def test_long_yes_no_items_with_no_common_wording_are_questions(rng, words, expected):
    names = [f"q4_{' '.join([word] * words)}" for word in ("swim", "hike", "row")]
    assert sizes(pd.DataFrame({name: rng.choice(["Yes", "No"], 100) for name in names})) == expected


@pytest.mark.parametrize(("wording", "expected"), [("Animals kept at home", [2]), ("Animals kept", [1, 1])])
def test_two_yes_no_columns_need_a_wording_to_be_a_list(rng, wording, expected):
    assert (
        sizes(pd.DataFrame({f"{wording}: {pet}": rng.choice(["Yes", "No"], 100) for pet in ("cat", "dog")})) == expected
    )


@pytest.mark.parametrize(("shared", "is_cut"), [("the quality of all of the many", True), ("the quality " * 5, False)])
def test_items_keep_the_few_words_that_they_share(rng, shared, is_cut):
    frame = pd.DataFrame(
        {f"Rate: {shared.strip()} {item}": rng.choice(STEPS, 60) for item in ("beds", "meals", "views")}
    )
    assert read_survey(frame).questions[0].items[0].startswith("the quality") == is_cut


@pytest.mark.parametrize(("overlap", "expected"), [(85, [3]), (60, [2, 1])])
def test_items_put_to_different_people_stay_apart(rng, overlap, expected):
    frame = pd.DataFrame({f"bus_{item}": rng.choice(STEPS, 100) for item in ("seat", "heat", "light")})
    frame.loc[overlap:, "bus_light"] = None
    assert sizes(frame) == expected


@pytest.mark.parametrize(
    ("name", "shift", "width"), [("bus_{}", 1, 3), ("bus_{}", 2, 1), ("Bus [{}]", 3, 3), ("Bus [{}]", 5, 1)]
)
def test_the_items_of_a_grid_share_most_of_their_steps(rng, name, shift, width):
    starts = {"seat": 1, "heat": 1 + shift, "light": 1}
    assert (
        sizes(pd.DataFrame({name.format(i): rng.integers(low, low + 5, 200) for i, low in starts.items()}))[0] == width
    )


def followed(rng, size, between=0, name="Breed"):
    frame = pd.DataFrame({"Dog": np.resize(["Yes", "No"], size)})
    for number in range(between):
        frame[f"{'abcdefgh'[number]} filler"] = np.resize(["Ayr", "Ayr", "Ely", "Ely"], size)
    frame[name] = pd.Series(np.resize(["Pug", "Pug", "Lab", "Lab"], size)).where(frame["Dog"] == "Yes")
    return frame


def is_filtered(frame):
    return read_survey(frame).questions[-1].asked_if is not None


@pytest.mark.parametrize(
    ("name", "strays", "found"), [("Breed", 18, True), ("Breed", 35, False), ("If so, breed", 38, True)]
)
def test_a_filter_may_leak_a_little(rng, name, strays, found):
    frame = followed(rng, 400, name=name)
    frame.loc[frame.index[frame["Dog"] == "No"][:strays], name] = "Pug"
    assert is_filtered(frame) == found


@pytest.mark.parametrize(("owners", "strays", "found"), [(200, 90, False), (1900, 15, True), (1900, 35, False)])
def test_a_filter_stops_most_people(owners, strays, found):
    dogs = np.repeat(["Yes", "No"], [owners, 2000 - owners])
    breeds = np.where(np.arange(2000) < owners + strays, np.resize(["Pug", "Lab"], 2000), None)
    assert is_filtered(pd.DataFrame({"Dog": dogs, "If so, breed": breeds})) == found


@pytest.mark.parametrize(
    ("size", "between", "found"), [(6, 0, True), (4, 0, False), (12, 1, True), (12, 3, False), (24, 3, True)]
)
def test_a_distant_filter_needs_more_evidence(rng, size, between, found):
    assert is_filtered(followed(rng, size, between)) == found


@pytest.mark.parametrize(("levels", "found"), [(30, True), (60, False)])
def test_a_question_of_very_many_answers_is_no_filter(levels, found):
    shop = np.resize(np.arange(levels), 1200)
    frame = pd.DataFrame({"Shop": [f"{chr(65 + n % 26)}{chr(97 + n // 26)}mart" for n in shop]})
    assert is_filtered(frame.assign(Till=np.where(shop < 5, np.resize(["Self", "Staff"], 1200), None))) == found


@pytest.mark.parametrize(("between", "found"), [(80, True), (130, False)])
def test_a_filter_is_sought_some_thousand_answers_back(rng, between, found):
    frame = followed(rng, 600)
    shops = [f"{letter}mart" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"]
    fillers = pd.DataFrame({f"x{n}y": rng.choice(shops, 600) for n in range(between)})
    assert is_filtered(pd.concat([frame["Dog"], fillers, frame["Breed"]], axis=1)) == found


@pytest.mark.parametrize(("lists", "kinds"), [(4, ["grid"]), (3, ["multiple"] * 3)])
def test_a_few_lists_of_the_same_brands_are_separate_questions(rng, lists, kinds):
    said = ["Cheap", "Light", "Quiet", "Smart"][:lists]
    names = [f"Q2 Which are {word}? [{brand}]" for word in said for brand in ("Orla", "Pim", "Quill")]
    frame = pd.DataFrame(rng.integers(2, size=(100, len(names))), columns=names)
    assert [question.kind for question in read_survey(frame).questions] == kinds
