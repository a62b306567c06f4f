"""Each threshold of the reading of one column, from both sides, on synthetic answers."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from chimap import read_survey
from chimap.survey.detect.scales import order_by_use, order_stated

LETTERS = "abcdefghijklmnopqrstuvwxyz"


def read(answers, header="q"):
    return read_survey(pd.DataFrame({header: answers}))[1]


def labelled(tmp_path, values, labels):
    pyreadstat.write_sav(
        pd.DataFrame({"q": values}, dtype=float), tmp_path / "s.sav", variable_value_labels={"q": labels}
    )
    return read_survey(tmp_path / "s.sav")[1]


def words(count):
    return [f"w{LETTERS[n // 676]}{LETTERS[n // 26 % 26]}{LETTERS[n % 26]}" for n in range(count)]


@pytest.mark.parametrize(("top", "kind"), [(10, "scale"), (14, "number")])
def test_the_longest_scale(top, kind):
    assert read([*range(top + 1)] * 9, "Rate it").kind == kind


@pytest.mark.parametrize(("distinct", "kind"), [(12, "single"), (20, "text")])
def test_a_box_to_type_in_is_text_if_it_has_many_answers(save, distinct, kind):
    assert read_survey(save(("Q1", "Pet", '{"ImportId":"QID1_TEXT"}', words(distinct) * 9)))[1].kind == kind


@pytest.mark.parametrize(("count", "kind"), [(15, "scale"), (30, "single")])
def test_a_value_without_a_label_is_a_stray_only_if_rare(tmp_path, count, kind):
    assert labelled(tmp_path, [1, 2, 3] * 330 + [4] * count, {1: "Poor", 2: "Fair", 3: "Good"}).kind == kind


@pytest.mark.parametrize(("count", "pooled"), [(30, True), (60, False)])
def test_write_ins_are_a_small_share(count, pooled):
    assert read(["Cat", "Dog"] * 80 + words(count)).write_ins is pooled


@pytest.mark.parametrize(("count", "pooled"), [(3, False), (5, True)])
def test_a_few_lone_answers_are_rare_options(count, pooled):
    assert read(["Cat", "Dog"] * 80 + words(count)).write_ins is pooled


@pytest.mark.parametrize(("count", "offered"), [(7, False), (15, True)])
def test_a_rare_answer_among_write_ins(count, offered):
    assert ("Eel" in read(["Cat", "Dog"] * 490 + ["Eel"] * count + words(9)).options) is offered


@pytest.mark.parametrize(
    ("header", "count", "kind"), [("q", 70, "single"), ("q", 100, "text"), ("Why?", 44, "single"), ("Why?", 64, "text")]
)
def test_open_text_has_many_lone_answers_or_fewer_if_the_wording_invites_it(header, count, kind):
    assert read(["Cat", "Dog"] * (100 - count // 2) + words(count), header).kind == kind


@pytest.mark.parametrize(("count", "unsure"), [(8, True), (14, False)])
def test_few_answers_leave_a_doubt(count, unsure):
    question = read([*words(count), *[None] * 30], "Why?")
    assert (question.kind, bool(question.doubt)) == ("text", unsure)


@pytest.mark.parametrize(("distinct", "kind"), [(700, "single"), (1500, "text")])
def test_the_most_options(distinct, kind):
    assert read(words(distinct) * 2).kind == kind


@pytest.mark.parametrize(("blank", "kind"), [(4, "ignored"), (8, "single")])
def test_one_answer_is_a_constant_unless_many_left_it_blank(blank, kind):
    frame = pd.DataFrame({"q": ["Tea"] * (100 - blank) + [None] * blank, "pet": ["Cat", "Dog"] * 50})
    assert read_survey(frame)["q"].kind == kind


@pytest.mark.parametrize(("top", "non_answers"), [(250, ("999",)), (450, ())])
def test_a_lone_code_must_lie_far_from_the_values(top, non_answers):
    assert read([*range(100, top, 7), *range(100, top, 7), 999]).non_answers == non_answers


@pytest.mark.parametrize(("top", "non_answers"), [(86, ("99",)), (93, ())])
def test_a_heap_of_nines_is_compared_with_the_values_just_below(top, non_answers):
    assert read([*range(18, top + 1)] * 3 + [99] * 12).non_answers == non_answers


@pytest.mark.parametrize(("times", "non_answers"), [(4, ()), (8, ("9",))])
def test_a_gap_among_few_ratings_may_be_chance(times, non_answers):
    assert read([1, 2, 3, 4, 5] * times + [9], "Rate it").non_answers == non_answers


@pytest.mark.parametrize(("count", "kind"), [(3, "number"), (6, "scale")])
def test_a_run_of_like_columns_is_ratings_whatever_their_names(rng, count, kind):
    names = ["Children", "Opera", "Hiking", "Chess", "Darts", "Rugby"][:count]
    assert read_survey(pd.DataFrame(rng.integers(1, 6, (200, count)), columns=names))["Children"].kind == kind


@pytest.mark.parametrize(("distinct", "kind"), [(200, "single"), (400, "ignored")])
def test_the_most_codes(distinct, kind):
    assert read([*range(5000, 5000 + distinct)] * 3, "County code").kind == kind


@pytest.mark.parametrize(("contrary", "is_ranking"), [(4, False), (8, True)])
def test_whole_lists_are_a_ranking_only_if_enough_leave_the_forms_order(contrary, is_ranking):
    cells = ["Tea;Milk;Juice;"] * (100 - contrary) + ["Juice;Milk;Tea;"] * contrary
    # Each distinct cell counts once for the order, so the cells differ by a write-in.
    question = read([cell + word for cell, word in zip(cells, words(100), strict=True)], "Select all that apply")
    assert (question.kind == "ranking") is is_ranking


@pytest.mark.parametrize(("second", "is_scale"), [("Fair", True), ("Fairly good", False)])
def test_words_may_disagree_a_little_with_their_stated_order(second, is_scale):
    assert order_stated(["Very poor", "Poor", second, "Average", "Good", "Excellent"]).is_scale is is_scale


@pytest.mark.parametrize(("inertia", "is_ordered"), [(0.07, False), (0.15, True)])
def test_the_order_of_use_must_be_strong(inertia, is_ordered):
    # Pairs of answers whose table has one axis, of this strength, along the four steps.
    axis = np.array([-3, -1, 1, 3]) / np.sqrt(5)
    pairs = np.round(200 * (1 + inertia * np.outer(axis, axis))).astype(int)
    rows = [np.eye(4)[i] + np.eye(4)[j] for i in range(4) for j in range(4) for _ in range(pairs[i, j])]
    assert bool(order_by_use(["Poor", "Meh", "Neat", "Excellent"], np.array(rows))) is is_ordered


@pytest.mark.parametrize(("code", "non_answers"), [(32, ()), (25, ("Ancient",))])
def test_a_labelled_code_is_a_number_if_it_lies_near_the_values(tmp_path, code, non_answers):
    assert labelled(tmp_path, [*range(40, 85), code] * 3, {code: "Ancient"}).non_answers == non_answers
