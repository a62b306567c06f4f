"""Habits of real questionnaires and their files, on synthetic answers."""

from itertools import product

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest

from chimap import read_survey, write_codebook


@pytest.fixture
def spss(tmp_path):
    """A survey of labelled variables, each given as its values and its labels."""

    def read(wording=None, **variables):
        frame = pd.DataFrame({name: values for name, (values, _) in variables.items()}, dtype=float)
        labels = {name: labels for name, (_, labels) in variables.items() if labels}
        pyreadstat.write_sav(frame, tmp_path / "s.sav", variable_value_labels=labels, column_labels=wording)
        return read_survey(tmp_path / "s.sav")

    return read


def each(labels, others=()):
    """Values and labels in which each code occurs 20 times."""
    labels = dict(enumerate(labels.split("|"), 1)) if isinstance(labels, str) else labels
    return [*labels, *others] * 20, labels


def scores(survey, count):
    return survey.scores(1).iloc[:count, 0].fillna(-1).tolist()


def base(survey, name):
    (breakdown,) = survey.variable(name).breakdowns.values()
    return int((breakdown.codes >= 0).sum())


def test_a_code_with_a_stop_and_a_dash_is_no_part_of_the_label(spss):
    assert spss(q=each("1.- Rojo|2.- Verde|3.- 2 colores"))["q"].options == ("Rojo", "Verde", "2 colores")


def test_an_end_that_names_its_number_may_have_any_code(spss):
    survey = spss(q=each({100: "0.- Nada", 10: "10.- Mucho", 99: "99.- No sabe"}, range(1, 10)))
    assert scores(survey, 12) == [0, 10, -1, *range(1, 10)]


def test_a_statement_that_goes_on_to_say_depends_is_an_end(spss):
    labels = {1: "Effort seldom brings success in life, as it depends on luck", 7: "Effort brings success"}
    assert scores(spss(q=each(labels, range(2, 7))), 7) == [1, 7, 2, 3, 4, 5, 6]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("Veel groter|Iets groter|Zoals nu|Iets kleiner|Veel kleiner|Geen oordeel (niet noemen)", [5, 4, 3, 2, 1, -1]),
        ("Mucho|Algo|Poco|Nada|No tiene coche", [4, 3, 2, 1, -1]),
        ("Never|Not very often|Sometimes|Very often|Every time", [1, 2, 3, 4, 5]),
    ],
)
def test_scales(spss, labels, expected):
    assert scores(spss(q=each(labels)), len(expected)) == expected


@pytest.mark.parametrize(("least", "non_answers"), [(1_500, ()), (3_000, ("99",))])
def test_a_heap_of_99_is_a_code_only_far_below_the_amounts(least, non_answers):
    amounts = [*range(least, least + 200), *[99] * 15]
    assert read_survey(pd.DataFrame({"How much do you earn?": amounts}))[1].non_answers == non_answers


@pytest.mark.parametrize(
    ("label", "count", "expected"), [("skipped", 200, 100), ("skipped", 30, 100), ("Refused", 200, 300)]
)
def test_skipped_is_a_blank_and_a_refusal_is_a_reply(spss, label, count, expected):
    assert base(spss(q=([1, 2] * 50 + [8] * count, {1: "Tea", 2: "Coffee", 8: label})), "q") == expected


def test_a_place_where_nobody_knows_is_no_filter(spss):
    rng = np.random.default_rng(0)
    place = np.repeat(np.arange(1, 21), 40)
    answers = np.where((place == 3) | (rng.random(800) < 0.2), 9, rng.integers(1, 3, 800))
    between = {name: (rng.integers(1, 3, 800), {1: "Red", 2: f"Not {name}"}) for name in ("pen", "hat", "car")}
    survey = spss(
        region=(place, {code: f"Shire {chr(64 + code)}" for code in range(1, 21)}),
        **between,
        drink=(answers, {1: "Tea", 2: "Coffee", 9: "Don't know"}),
    )
    assert (survey["drink"].asked_if, base(survey, "drink")) == (None, 800)


def test_never_is_not_the_step_after_seven_days(spss):
    labels = {0: "Less often", **{n: f"{n} days" for n in range(1, 8)}, 8: "I never go online", 9: "No connection"}
    assert spss(q=each(labels))["q"].kind == "single"


def test_ones_and_twos_among_blanks_are_ranks(spss):
    ranks = np.random.default_rng(0).random((200, 5)).argsort(axis=1) + 1.0
    ranks[ranks > 2] = np.nan
    wording = [f"What matters most to you in a town? - {name}" for name in ("Parks", "Jobs", "Shops", "Rent", "Buses")]
    survey = spss(wording, **{f"F1_{n}": (column, None) for n, column in enumerate(ranks.T, 1)})
    assert [question.kind for question in survey.questions] == ["ranking"]


def test_a_list_keeps_its_subject_and_leaves_out_who_passed_over_its_box_for_no_use(spss):
    labels = {1: "I don't use it", 2: "At school", 3: "At work"}
    rows = np.array([[1, np.nan, np.nan], [np.nan, 2, 3], [np.nan, 2, np.nan], [np.nan] * 3] * 25)
    wording = [f"Devices that you have - Tablet_{n}" for n in labels]
    survey = spss(wording, **{f"a1_{n}": (column, labels) for n, column in enumerate(rows.T, 1)})
    assert survey["a1"].wording == "Devices that you have - Tablet"
    assert {int((box.codes >= 0).sum()) for box in survey.variable("a1").breakdowns.values()} == {75}


def test_who_says_dont_know_was_asked_where_the_others_are_coded_as_not_asked(spss):
    labels = {1: "Tea", 2: "Coffee", 8: "Don't know", 9: "Not asked"}
    survey = spss(
        thirsty=([1] * 100 + [2] * 100, {1: "Yes", 2: "No"}), drink=([1, 2] * 50 + [8] * 6 + [9] * 94, labels)
    )
    assert (survey["drink"].asked_if.question, base(survey, "drink")) == ("thirsty", 106)


def test_an_age_or_a_date_among_years_is_no_year():
    question = read_survey(pd.DataFrame({"In what year did you move?": [*range(1950, 2000)] * 2 + [72, 2232000]}))[1]
    assert set(question.non_answers) == {"72", "2232000"}
    assert "2232000" not in question.doubt


@pytest.mark.parametrize(("count", "expected"), [(30, 130), (100, 100)])
def test_a_bare_code_that_many_have_is_a_blank(spss, count, expected):
    assert base(spss(q=([1, 2] * 50 + [99] * count, {1: "Tea", 2: "Coffee"})), "q") == expected


def test_an_open_band_keeps_its_number(spss):
    assert spss(q=each("1|2|3 or more"))["q"].options[-1] == "3 or more"


def test_not_knowing_enough_is_a_reason_among_reasons(spss):
    assert not spss(q=each("I was ill|I was away|I forgot|I didn't know enough about the issues"))["q"].non_answers


def test_qualtrics_boxes_tell_who_saw_them_and_their_order_is_no_ranking(spss):
    rng = np.random.default_rng(0)
    boxes = np.where(rng.random((3, 200)) < 0.4, 1.0, -99.0)
    boxes[0, :50] = np.nan
    order = rng.random((3, 200)).argsort(axis=0) + 1
    survey = spss(
        **{name: (np.ones(200), None) for name in ("StartDate", "EndDate", "Progress", "Finished", "RecordedDate")},
        **{f"media_{n + 1}": (boxes[n], {1: name}) for n, name in enumerate(("Radio", "Press", "Posters"))},
        **{f"media_DO_{n + 1}": (order[n], None) for n in range(3)},
    )
    assert [question.kind for question in survey.questions if question.kind != "ignored"] == ["multiple"]
    assert [int((box.codes >= 0).sum()) for box in survey.variable("media").breakdowns.values()] == [150, 200, 200]


def test_who_missed_a_wave_is_outside_a_list_that_follows_filtered_questions(spss):
    rng = np.random.default_rng(0)
    came = np.arange(400) < 300
    voted = np.where(came, rng.integers(1, 3, 400), np.nan)
    later = {
        name: (np.where(voted == 1, rng.integers(1, 3, 400), np.nan), {1: "Red", 2: f"Not {name}"})
        for name in ("pen", "hat", "car")
    }
    boxes = {
        f"media_{n}": (np.where(came & (rng.random(400) < 0.4), 1, np.nan), {1: name})
        for n, name in enumerate(("Radio", "Press", "Posters"), 1)
    }
    survey = spss(voted=(voted, {1: "Yes", 2: "No"}), **later, **boxes, sex=(rng.integers(1, 3, 400), {1: "M", 2: "F"}))
    assert {int((box.codes >= 0).sum()) for box in survey.variable("media").breakdowns.values()} == {300}


@pytest.mark.parametrize(("stopped", "expected"), [([8] * 100, 100), ([8] * 70 + [9] * 30, 200)])
def test_a_file_writes_one_code_for_not_asked(spss, stopped, expected):
    labels = {1: "Tea", 2: "Coffee", 8: "Don't know", 9: "Refused"}
    survey = spss(thirsty=([1] * 100 + [2] * 100, {1: "Yes", 2: "No"}), drink=([1, 2] * 50 + stopped, labels))
    assert (bool(survey["drink"].asked_if), base(survey, "drink")) == (expected == 100, expected)


def test_a_skipped_box_is_not_a_no(spss):
    rng = np.random.default_rng(0)
    boxes = rng.integers(1, 3, (3, 100))
    boxes[0, :10] = 8
    wording = [f"Which of these do you have at home? - {name}" for name in ("Radio", "Piano", "Garden")]
    survey = spss(wording, **{f"q1_{n + 1}": (boxes[n], {1: "Yes", 2: "No", 8: "skipped"}) for n in range(3)})
    assert [int((box.codes >= 0).sum()) for box in survey.variable("q1").breakdowns.values()] == [90, 100, 100]


def test_an_unused_missing_value_of_stata_is_no_step(tmp_path):
    labels = {1: "Often", 2: "Sometimes", 3: "Never", 98: "NR", "b": "NR"}
    frame = pd.DataFrame({"q": [1, 2, 3] * 20})
    pyreadstat.write_dta(
        frame, tmp_path / "s.dta", variable_value_labels={"q": labels}, missing_user_values={"q": ["b"]}
    )
    assert read_survey(tmp_path / "s.dta")["q"].options == ("Never", "Sometimes", "Often")


def test_not_applicable_may_give_its_reason(spss):
    assert base(spss(q=each({1: "Thee", 2: "Koffie", -7: "n.v.t vanwege de vragenlijst"})), "q") == 40


def two_mentions(rng, size=300):
    first = rng.integers(1, 5, size)
    return first, (first + rng.integers(0, 3, size)) % 4 + 1, dict(enumerate(["Roads", "Parks", "Clinics", "Wells"], 1))


def test_where_having_no_mention_has_its_code_a_blank_was_not_asked(spss, rng):
    first, second, labels = two_mentions(rng)
    first, second = np.r_[first, [8] * 20, [np.nan] * 280], np.r_[second, [np.nan] * 300]
    labels |= {8: "Don't know"}
    survey = spss(["Need 1", "Need 2", "Pet"], need_1=(first, labels), need_2=(second, labels), pet=([1, 2] * 300, {}))
    assert survey["need"].kind == "multiple"
    assert survey.variable("need").breakdowns[survey["need"].keys[0]].base.sum() == 320


def test_a_scale_after_two_priorities_is_no_third(spss, rng):
    first, second, labels = two_mentions(rng)
    tax = rng.integers(1, 5, 300), dict(enumerate(["Strongly oppose", "Oppose", "Support", "Strongly support"], 1))
    wording = ["First priority", "Second priority", "Pay more tax"]
    assert spss(wording, Q6A=(first, labels), Q6B=(second, labels), Q6C=tax)["Q6C"].kind == "scale"


def test_joined_cells_that_were_given_codes_are_a_tick_list(spss):
    labels = "Calls|Calls, Visits|Posters|Posters, Calls|Posters, Calls, Visits|Posters, Visits|Visits"
    survey = spss(q=each(labels))
    assert survey.ticks("q").sum().droplevel(0).to_dict() == {"Posters": 80, "Calls": 80, "Visits": 80}
    assert spss(q=each("Yes, often|Yes, rarely|No, never|No, not yet"))["q"].kind != "multiple"


def test_one_ballot_is_not_the_filter_of_the_other(spss, rng):
    ballot, labels = rng.random(300) < 0.5, {0: "Not asked", 1: "Tea", 2: "Coffee"}
    first, second = (np.where(half, rng.integers(1, 3, 300), 0) for half in (ballot, ~ballot))
    survey = spss(morning=(first, labels), evening=(second, labels))
    assert survey["evening"].asked_if is None
    assert base(survey, "evening") == (~ballot).sum()


def test_blanks_after_a_stata_missing_value_stay_blank(tmp_path):
    frame = pd.DataFrame({"q": pd.Series(["a", 1, 2, np.nan, np.nan, 1] * 20, dtype=object), "n": range(120)})
    labels = {"q": {1: "Tea", 2: "Milk", "a": "Don't know"}}
    pyreadstat.write_dta(frame, tmp_path / "s.dta", variable_value_labels=labels, missing_user_values={"q": ["a"]})
    shares = read_survey(tmp_path / "s.dta").percentages("q").iloc[:, 0]
    assert shares.to_dict() == pytest.approx({"Tea": 50, "Milk": 25, "Don't know": 25})


def test_a_ballot_is_not_filtered_by_its_own_previous_question(spss, rng):
    first = rng.random(400) < 0.5
    labels = {1: "Raise", 2: "Cut", 9: "Not asked"}
    ballot = {name: (np.where(first, rng.integers(1, 3, 400), 9), labels) for name in ("tax", "fees")}
    survey = spss(**ballot)
    assert survey["fees"].asked_if is None
    assert base(survey, "fees") == first.sum()
    assert spss(form=(2 - first, {1: "Blue", 2: "Green"}), **ballot)["fees"].asked_if.question == "form"


@pytest.mark.parametrize(("skipping", "is_filter"), [(0, True), (0.25, False)])
def test_a_refusal_is_a_filter_only_if_few_others_skip_the_next_question(spss, rng, skipping, is_filter):
    party = rng.choice([1, 2, 9], 600, p=[0.45, 0.45, 0.1])
    since = np.where((party == 9) | (rng.random(600) < skipping), np.nan, rng.integers(1, 3, 600))
    survey = spss(party=(party, {1: "Red", 2: "Blue", 9: "Refused"}), since=(since, {1: "School", 2: "Work"}))
    assert (survey["since"].asked_if is not None) == is_filter


def test_mentions_beside_a_column_for_none_are_no_ranking(spss, rng):
    shops = dict(enumerate(["Aldo", "Brix", "Coop", "Dune"], 1))
    named = np.array([rng.permutation(4) + 1.0 for _ in range(300)])
    named[np.arange(4) >= rng.choice(5, (300, 1), p=[0.1, 0.4, 0.3, 0.1, 0.1])] = np.nan
    columns = {f"q4_O{place + 1}": (named[:, place], shops) for place in range(4)}
    wording = dict.fromkeys(columns, "Which shops are in your town?") | {"q4_1": "For the interviewer"}
    survey = spss(wording, **columns, q4_1=(np.where(np.isnan(named[:, 0]), 1, np.nan), {1: "None"}))
    expected = [100 * (named == code).sum() / np.isfinite(named[:, 0]).sum() for code in shops]
    np.testing.assert_allclose(survey.percentages(1).iloc[:, 0], expected)


def test_the_boxes_for_giving_no_number_are_no_question(spss, rng):
    reply, box = rng.integers(0, 3, 300), {0: "No", 1: "Yes"}
    boxes = {name: (np.where(reply, reply == code, np.nan), box) for code, name in enumerate(("q_none", "q_dk"), 1)}
    wording = {"q_none": "How many trips did you make? [None]", "q_dk": "How many trips did you make? [Don't know]"}
    survey = spss(wording, trips=(np.where(reply, np.nan, rng.integers(1, 40, 300)), {}), **boxes)
    assert [question.kind.value for question in survey.questions] == ["number", "ignored"]


SHOPS = dict(enumerate(["Aldo", "Brix", "Coop", "Dune", "Elka", "Fnac"], 1))


def mentioned(spss, ticks, **others):
    """A survey whose list holds each row's ticks in the order of their codes."""
    named = np.sort(np.where(ticks, np.arange(1, ticks.shape[1] + 1), np.nan), axis=1)
    columns = {f"q9_{place}": (values, SHOPS) for place, values in enumerate(named.T, 1)}
    return spss(dict.fromkeys(columns, "Which shops do you know?"), **others, **columns)


@pytest.mark.parametrize("knowing_all", [2, 20])
def test_mentions_in_the_order_of_their_codes_are_one_list_of_those_who_gave_any(spss, rng, knowing_all):
    ticks = rng.random((300, 6)) < [0.8, 0.5, 0.3, 0.2, 0.2, 0.2]
    ticks[:knowing_all], ticks[-40:] = True, False
    ticks[:, 5] &= ticks[:, :5].any(axis=1)
    shares = mentioned(spss, ticks).percentages(1).iloc[:, 0]
    np.testing.assert_allclose(shares, 100 * ticks[ticks.any(axis=1)].mean(axis=0))


def test_an_unknown_word_that_fills_the_later_mentions_is_no_option(spss, rng):
    named = np.array([rng.permutation(6)[:3] + 1 for _ in range(300)])
    named[:45, 2], named[45:260, 2] = 7, -1
    columns = {f"q9_{n}": (np.where(v > 0, v, np.nan), SHOPS | {7: "Fertig"}) for n, v in enumerate(named.T, 1)}
    assert "Fertig" not in spss(**columns).questions[0].options


def test_a_few_second_mentions_show_a_list_whose_wording_repeats(spss):
    ticks = np.eye(6, dtype=bool)[np.arange(60) % 6]
    ticks[:3, 5] = True
    np.testing.assert_allclose(mentioned(spss, ticks).percentages(1).iloc[:, 0], 100 * ticks.mean(axis=0))


@pytest.mark.parametrize("first_box", [0.5, 0.95])
def test_a_list_for_those_who_ticked_any_box_but_never_has_their_base(spss, rng, first_box):
    asked, never = rng.random(1500) < 0.1, rng.random(1500) < 0.3
    heard, where = rng.random((2, 1500, 3)) < [[[first_box, 0.3, 0.3]], [[0.5, 0.5, 0.5]]]
    heard[:, 1] |= ~heard.any(axis=1)
    where[:, 1] |= ~where.any(axis=1)
    led = asked & ~never
    boxes = {
        f"how_{n}": (np.where(heard[:, n] & led, 1, np.nan), {1: a}) for n, a in enumerate(["Joke", "Song", "Tale"])
    }
    boxes["how_3"] = np.where(asked & never, 1, np.nan), {1: "Never"}
    boxes |= {name: (rng.integers(1, 3, 1500), {1: f"{name} one", 2: f"{name} two"}) for name in ("pet", "car")}
    boxes |= {
        f"spot_{n}": (np.where(where[:, n] & led, 1, np.nan), {1: a}) for n, a in enumerate(["Bar", "Bus", "Gym"])
    }
    survey = spss(heard=(2 - asked, {1: "Yes", 2: "No"}), **boxes)
    np.testing.assert_allclose(survey.percentages(survey.questions[-1].name).iloc[:, 0], 100 * where[led].mean(axis=0))


def test_a_set_may_name_its_options_by_the_labels_of_the_counted_value(spss, rng, monkeypatch):
    ticks, read = rng.random((200, 3)) < 0.4, pyreadstat.read_sav
    boxes = {f"q{code}": (np.where(ticks[:, code - 1], 1, np.nan), {1: SHOPS[code]}) for code in (1, 2, 3)}

    def read_with_set(*arguments, **options):
        frame, meta = read(*arguments, **options)
        meta.mr_sets = {"q": {"is_dichotomy": True, "counted_value": 1, "label": "", "variable_list": list(boxes)}}
        return frame, meta

    monkeypatch.setattr(pyreadstat, "read_sav", read_with_set)  # it writes no sets
    shares = spss(dict.fromkeys(boxes, "Where do you shop?"), **boxes).percentages(1).iloc[:, 0]
    assert shares.to_dict() == pytest.approx(dict(zip(SHOPS.values(), 100 * ticks.mean(axis=0), strict=False)))


def test_a_negative_code_that_is_declared_missing_and_has_no_label_is_a_blank(tmp_path):
    frame, labels = pd.DataFrame({"q": [1.0, 1, 1, 2, -1] * 20, "n": range(100)}), {"q": {1: "Tea", 2: "Milk"}}
    pyreadstat.write_sav(frame, tmp_path / "s.sav", variable_value_labels=labels, missing_ranges={"q": [-1]})
    assert read_survey(tmp_path / "s.sav").percentages("q").iloc[:, 0].to_dict() == {"Tea": 75, "Milk": 25}


def test_a_yes_or_no_question_is_no_box_of_the_list_beside_it(spss, rng):
    boxes = {f"W1_P{code}": (rng.integers(0, 2, 200), {0: "No", 1: "Yes"}) for code in (2, 3, 4)}
    wording = {name: f"[{SHOPS[int(name[-1])]}] Where do you shop? Check all that apply" for name in boxes}
    survey = spss(wording | {"W1_P1": "Do you drive?"}, W1_P1=(rng.integers(1, 3, 200), {1: "Yes", 2: "No"}), **boxes)
    assert [question.columns for question in survey.questions] == [(1,), (2, 3, 4)]


@pytest.mark.parametrize(("strays", "is_filter"), [(4, True), (8, False)])
def test_a_distant_answer_that_leaks_and_leaves_blanks_is_no_filter(spss, rng, strays, is_filter):
    rows = np.arange(1200)
    replied = (rows < 400 - strays) | (rows >= 1200 - strays)
    between = {name: (rng.integers(1, 3, 1200), {1: f"{name} one", 2: f"{name} two"}) for name in ("pet", "car", "job")}
    bus = np.where(replied, rng.integers(1, 3, 1200), np.nan), {1: "Red", 2: "Blue"}
    survey = spss(mayor=(1 + (rows >= 600), {1: "Approve", 2: "Disapprove"}), **between, bus=bus)
    assert (survey["bus"].asked_if is not None) == is_filter


def test_exactly_true_is_the_top_of_a_german_scale(spss):
    assert scores(spss(q=each("stimmt genau|stimmt ziemlich|stimmt kaum|stimmt nicht")), 4) == [4, 3, 2, 1]


def test_such_a_code_is_no_mention_either(tmp_path, rng):
    named = np.array([rng.permutation(6)[:3] + 1.0 for _ in range(300)])
    named[:20], named[:100, 1:] = -1, -1
    frame = pd.DataFrame(named, columns=["q9_1", "q9_2", "q9_3"])
    labels, missing = dict.fromkeys(frame, SHOPS), {name: [-1] for name in frame}
    pyreadstat.write_sav(frame, tmp_path / "s.sav", variable_value_labels=labels, missing_ranges=missing)
    expected = {shop: 100 * (named == code).sum() / 280 for code, shop in SHOPS.items()}
    assert read_survey(tmp_path / "s.sav").percentages(1).iloc[:, 0].to_dict() == pytest.approx(expected)


def test_dont_know_after_a_real_mention_only_says_that_there_is_no_other(spss, rng):
    named = np.array([rng.permutation(6)[:3] + 1.0 for _ in range(300)])
    named[:30], named[30:45], named[45:120, 1:], named[120:150, 2] = 9, 8, 9, 8
    labels = SHOPS | {8: "None", 9: "Don't know"}
    shares = spss(**{f"q9_{n}": (values, labels) for n, values in enumerate(named.T, 1)}).percentages(1).iloc[:, 0]
    assert shares[["Don't know", "None"]].tolist() == pytest.approx([10, 5])


def test_a_ballot_is_not_filtered_by_the_other_even_if_some_who_refused_that_one_got_it(spss, rng):
    labels, rows = {1: "Raise", 2: "Cut", 8: "Refused", 9: "Not asked"}, np.arange(400)
    tax = np.select([rows < 200, rows < 205], [rng.integers(1, 3, 400), 8], 9)
    survey = spss(tax=(tax, labels), fees=(np.where(rows < 200, 9, rng.integers(1, 3, 400)), labels))
    assert survey["fees"].asked_if is None


def test_bare_codes_in_answer_to_which_are_no_ratings(spss):
    tasks = {f"q{n}": (np.random.default_rng(n).integers(1, 5, 80), None) for n in range(5)}
    for asked, kinds in (("which would you choose?", {"single"}), ("how would you rate it?", {"scale"})):
        wording = [f"Imagine a trip. If these were your options, {asked} - {task}" for task in "abcde"]
        survey = spss([*wording, "Colour"], **tasks, colour=each("Red|Green|Blue|Pink"))
        assert {question.kind for question in survey.questions[:-1]} == kinds


@pytest.mark.parametrize(("code", "left_out"), [(4, ()), (9, ("99",))])
def test_a_heap_at_99_is_read_alike_in_sibling_counts_by_the_files_own_codes(spss, code, left_out):
    wording = [f"How many times, if at all, has this happened to you in town? {what}" for what in ("Theft", "Noise")]
    survey = spss(
        [*wording, "Colour"],
        q1_1=([*range(70), *[99] * 10], None),
        q1_2=([*range(40), *range(39), 99], None),
        colour=each({1: "Red", 2: "Green", 3: "Blue", code: "Don't know"}),
    )
    assert survey["q1_1"].non_answers == survey["q1_2"].non_answers == left_out


def test_one_second_mention_makes_a_list(spss):
    first, labels = each("Phone|Tablet|Laptop|Console")
    survey = spss(["Devices that you watch it on"] * 2, q1_1=(first, labels), q1_2=([2] + [None] * 79, labels))
    assert survey.percentages(1).iloc[:, 0].tolist() == pytest.approx([25, 26.25, 25, 25])


@pytest.mark.parametrize(("leaked", "skipped", "is_sure"), [(4, 0, True), (8, 0, False), (0, 40, True), (0, 80, False)])
def test_a_filter_is_a_fact_only_if_the_answers_bear_it_out(spss, leaked, skipped, is_sure):
    passed = 100 + skipped
    owner = [1] * passed + [2] * 60
    colour = [1, 2] * 50 + [None] * skipped + [1] * leaked + [None] * (60 - leaked)
    survey = spss(
        owner=(owner * 2, {1: "Yes", 2: "No"}),
        colour=(colour * 2, {1: "Red", 2: "Green"}),
    )
    assert survey["colour"].asked_if.answers == ("Yes",)
    assert bool(survey.sure_filter("colour")) == is_sure


@pytest.mark.parametrize(("teams", "is_filter"), [(3, True), (4, False)])
def test_blanks_that_cluster_in_many_places_show_no_filter(spss, teams, is_filter):
    team = np.arange(600) % 10
    fillers = {
        name: (np.random.default_rng(n).integers(1, 3, 600), {1: "Tea", 2: "Milk"}) for n, name in enumerate("abc")
    }
    colour = np.where((team < teams) & (np.arange(600) < 400), np.arange(600) // 10 % 2 + 1, np.nan)
    names = dict(enumerate(["Ash", "Birch", "Cedar", "Elm", "Fir", "Lime", "Oak", "Pine", "Teak", "Yew"]))
    survey = spss(team=(team, names), **fillers, colour=(colour, {1: "Red", 2: "Green"}))
    assert bool(survey["colour"].asked_if) == is_filter


YES_NO = {1: "Yes", 2: "No"}


@pytest.mark.parametrize(("neither", "kind", "share"), [(15, "single", 75), (40, "multiple", 50)])
def test_those_who_said_no_to_every_box_stay_in_the_base(spss, neither, kind, share):
    survey = spss(
        [f"Have you any of these illnesses? {illness}" for illness in ("Asthma", "Gout")],
        q1_1=([1] * 60 + [2] * (20 + neither), YES_NO),
        q1_2=([2] * 60 + [1] * 20 + [2] * neither, YES_NO),
    )
    assert (survey[1].kind, survey.percentages(1).iloc[0, 0]) == (kind, pytest.approx(share))


def test_a_mistyped_code_parts_no_list_and_is_no_tick(spss):
    boxes = {f"q1_{n}": ([1, 1, 2, 2] * 30 + [22 if n == 1 else 2], YES_NO) for n in range(3)}
    survey = spss([f"Have you any of these illnesses? {illness}" for illness in ("Asthma", "Gout", "Flu")], **boxes)
    assert survey.percentages(1).iloc[:, 0].tolist() == pytest.approx([6000 / 121, 50, 6000 / 121])


def test_a_mistyped_step_has_no_score(spss):
    survey = spss(q=([*range(1, 11)] * 20 + [11], {step: str(step) for step in range(1, 11)}))
    assert survey.scores(1).iloc[:, 0].mean() == 5.5


def test_common_answers_past_a_numbered_stretch_are_not_put_beside_it(spss):
    months = {0: "Sooner", **{n: f"{n} mths" for n in range(1, 7)}, 7: "7-11 mths"}
    assert not spss(q=each(months | {8: "In a year", 9: "Later on", 10: "It will go on"}))["q"].non_answers


@pytest.mark.parametrize(("columns", "people"), [(2, 90), (3, 60)])
def test_a_letter_among_the_codes_of_several_columns_is_a_missing_value(tmp_path, columns, people):
    frame = pd.DataFrame(dict.fromkeys("abc"[:columns], ["1", "2", "D"] * 30) | {"hours": ["10", "35", "D"] * 30})
    labels = {name: {"1": "Red", "2": "Green"} for name in "abc"[:columns]}
    pyreadstat.write_sav(frame, tmp_path / "s.sav", variable_value_labels=labels)
    survey = read_survey(tmp_path / "s.sav")
    assert base(survey, "a") == survey.asked("hours").sum() == people


def test_a_write_in_parts_no_box_from_its_list(tmp_path):
    tick = {"q1_1": [1, 1, None, None], "q1_2": [None, 1, 1, None], "q1_2_text": ["", "Zoom", "Meet", ""]}
    frame = pd.DataFrame(tick | {"q1_3": [None, None, None, 1]}).loc[[0, 1, 2, 3] * 20]
    labels = {"q1_1": {1: "Mail"}, "q1_2": {1: "Video"}, "q1_3": {1: "Pigeon"}}
    pyreadstat.write_sav(frame, tmp_path / "s.sav", variable_value_labels=labels)
    assert read_survey(tmp_path / "s.sav").percentages(1).iloc[:, 0].tolist() == [50, 50, 25]


@pytest.mark.parametrize("wording", ["Вес по полу и возрасту", "樣本權重", "표본 가중치"])
def test_a_weight_is_known_in_other_scripts(spss, wording):
    assert spss(["Colour", wording], q=each("Red|Green"), v2=([0.75, 1.25] * 20, None)).weight == "v2"


def test_no_answer_given_is_no_step(spss):
    survey = spss(q=each("No answer given to hours|1-10 hours|11-20 hours|21-30 hours"))
    assert survey["q"].non_answers == ("No answer given to hours",) and base(survey, "q") == 60


def test_ranks_and_a_labelled_neighbour_are_no_mentions(spss):
    ranks = np.random.default_rng(0).permuted(np.tile([1, 2, 3], (90, 1)), axis=1)
    survey = spss(**{f"b12_{n + 1}": (ranks[:, n], None) for n in range(3)}, b12_a=([10] * 90, {9: "Mon", 10: "Tue"}))
    assert (survey[1].kind, survey[1].columns) == ("ranking", (1, 2, 3))


def test_two_ballots_with_their_own_dont_know_are_no_choice_between_them(spss):
    labels, given = {1: "Answer given", 9: "Don't know"}, [1] * 50 + [9] * 10
    wording = [f"What first comes to mind when you think of {what}?" for what in ("tea", "coffee")]
    survey = spss(wording, q3a=(given + [None] * 60, labels), q3b=([None] * 60 + given, labels))
    assert [question.columns for question in survey.questions] == [(1,), (2,)]


def test_less_than_a_year_is_zero_years(spss):
    survey = spss(years=each({96: "Less than a year", 99: "Refused"}, range(1, 30)))
    assert scores(survey, 3) == [0, -1, 1]


@pytest.mark.parametrize(("wording", "kind"), [("Class", "single"), ("Satisfaction", "scale")])
def test_a_lone_column_of_bare_codes_is_no_rating_by_its_range(spss, wording, kind):
    colours = each("Red|Green|Blue|Pink|Grey")
    assert spss(["Hat", "Coat", wording], hat=colours, coat=colours, v3=(colours[0], None))["v3"].kind == kind


def test_a_bare_code_in_a_box_is_no_no(spss):
    rng, labels = np.random.default_rng(0), {1: "Yes", 2: "No"}
    boxes = {f"q1_{n}": ([*rng.permutation([1] * 30 + [2] * 45), *[99] * 25], labels) for n in (1, 2, 3)}
    survey = spss([f"What held you back? - {name}" for name in ("Money", "Time", "Distance")], **boxes)
    assert survey.percentages(1).iloc[:, 0].tolist() == pytest.approx([40] * 3)
    assert list(survey.exempted(1)) == ["99"]


@pytest.mark.parametrize(("form", "is_code"), [("F{:03} B", True), ("{} days", False)])
def test_a_code_for_everyone_may_hold_a_space(form, is_code):
    survey = read_survey(pd.DataFrame({"Sheet": map(form.format, range(60)), "Tea": ["Yes", "No"] * 30}))
    assert (survey.questions[0].role == "identifier") is is_code


def test_a_label_that_says_null_is_none(spss):
    assert spss(["NULL"], region=each("Flanders|Wallonia"))["region"].caption == "region"


def test_an_item_that_nobody_rated_low_stays_in_its_battery(spss):
    rng, names = np.random.default_rng(0), ["farms", "schools", "sport", "roads", "health", "arts", "science"]
    items = {name: (rng.integers(4 if name in ("schools", "health") else 1, 6, 100), None) for name in names}
    survey = spss(sex=([1, 2] * 50, {1: "Male", 2: "Female"}), car=([1, 2] * 50, None), **items)
    assert {(survey[name].kind, survey[name].options) for name in names} == {("scale", tuple("12345"))}
    assert survey["car"].kind == "single"


def test_bands_that_are_coded_by_the_alphabet_are_put_in_order(spss):
    survey = spss(income=each("Above 900|From 300 to 599|From 600 to 900|Under 300"))
    assert survey["income"].options == ("Under 300", "From 300 to 599", "From 600 to 900", "Above 900")


@pytest.mark.parametrize(("unused", "kind"), [(0, "text"), (10, "single")])
def test_typed_answers_may_each_have_a_code(spss, unused, kind):
    verbs, things = ("like", "miss", "need", "want", "use"), ("bus", "tram", "park", "pool", "shop", "school")
    said = sorted(f"I {verb} the {thing}" for verb in verbs for thing in things)
    survey = spss(q=(range(len(said) - unused), dict(enumerate(said))))
    assert survey["q"].kind == kind
    assert kind == "single" or survey.texts("q").iloc[:, 0].tolist() == said


@pytest.mark.parametrize(("name", "least"), [("Height (cm)", 150), ("Spent", 0)])
def test_nobody_is_0_cm_tall(name, least):
    survey = read_survey(pd.DataFrame({name: [*range(150, 200), *[0] * 6], "Tea": ["Yes", "No"] * 28}))
    assert survey.scores(name).min().item() == least


@pytest.mark.parametrize(("third", "people"), [(2, 4), (np.nan, 5)])
def test_empty_cases_are_nobody_if_they_all_stand_last(spss, third, people):
    survey = spss(tea=([1, 2, np.nan, 1, np.nan], {1: "Yes", 2: "No"}), cups=([3, np.nan, third, 1, np.nan], None))
    assert survey.respondents == people


@pytest.mark.parametrize(("midpoints", "mean"), [([250, 750.5, 1500, 0], 833.5), ([0, 750.5, 1500, 250], 625.125)])
def test_a_recode_into_midpoints_gives_the_silent_no_amount(spss, midpoints, mean):
    survey = spss(pay=each("Under 500|500 to 999|1000 or more|Don't know"), euros=(midpoints * 20, None))
    assert survey.scores("euros").mean().item() == pytest.approx(mean)


def test_columns_that_hold_their_own_place_are_no_ranking(spss):
    slots = {f"q7_{place}": ([place] * (100 - 20 * place) + [np.nan] * 20 * place, None) for place in (1, 2, 3)}
    slots["q7_1"][0][0], slots["q7_2"][0][0], slots["q7_2"][0][1], slots["q7_3"][0][1] = 2, 1, 3, 2
    assert all(question.kind != "ranking" for question in spss(**slots).questions)


def test_two_boxes_that_share_their_labels_are_one_list(spss):
    labels = {1: "Commercial", 2: "Technical"}
    wording = [f"Which subjects does your school teach? - {label}" for label in labels.values()]
    survey = spss(wording, a11_com=([1, 0, 1, 0, 0] * 20, labels), a11_tec=([0, 2, 2, 2, 0] * 20, labels))
    assert survey.percentages(1).iloc[:, 0].to_dict() == pytest.approx({"Commercial": 40, "Technical": 60})


def test_first_names_under_a_header_that_ends_in_name_are_personal():
    names = [f"{start}{end}" for start in ("Al", "Bo", "Cy", "Da", "El") for end in ("ra", "mo", "lin", "det")]
    frame = pd.DataFrame({"Q9_name": [*names, *names[:9]], "Q1": (["Yes", "No"] * 15)[:29]})
    assert read_survey(frame)["Q9_name"].role == "personal"


def test_mentions_are_known_by_their_wording_whatever_their_names(spss):
    rng, labels = np.random.default_rng(0), dict(enumerate(["Radio", "Press", "Friends", "Posters", "Church"], 1))
    said = np.array([rng.permutation(5)[:3] + 1 for _ in range(100)])
    wording = dict.fromkeys(("p901", "p902", "p903"), "Which are your three main sources of news?")
    survey = spss(wording, **{name: (said[:, place], labels) for place, name in enumerate(wording)})
    assert survey.percentages(1).iloc[:, 0]["Radio"] == pytest.approx((said == 1).sum())


def test_items_that_the_file_words_alike_go_by_their_columns_and_have_a_doubt(spss):
    wording = {"q1_1": "The state works well", "q1_2": "People are selfish", "q1_3": "The state works well"}
    survey = spss(wording, **dict.fromkeys(wording, each("Strongly disagree|Disagree|Agree|Strongly agree")))
    question = survey[1]
    labels = ("The state works well (q1_1)", "People are selfish", "The state works well (q1_3)")
    assert (question.item_labels, question.namesakes) == (labels, {labels[0], labels[2]})
    assert "'q1_1', 'q1_3' are worded alike" in question.doubt


def test_an_item_in_parentheses_before_its_question_is_the_item(spss):
    asked = "P13. (SHOW CARD) How satisfied are you with {0}?"
    wording = {f"P13_{n}": f"({item}) {asked}" for n, item in enumerate(["Parks", "Noise (at night)", "Bins"], 1)}
    survey = spss(wording, **dict.fromkeys(wording, each("Very poor|Poor|Good|Very good")))
    assert survey[1].items == ("Parks", "Noise (at night)", "Bins")


def test_a_whole_question_does_not_borrow_the_end_of_a_longer_one(spss):
    wording = {
        "p4": "If the election were today and these were the candidates: who would you vote for?",
        "p5": "And if there were a second round: who would you vote for if you had to choose between these two?",
    }
    survey = spss(wording, p4=each("Oak|Elm|Ash|Yew"), p5=each("Oak|Elm|Neither|Other"))
    assert "choose" not in survey["p4"].label + survey["p4"].title(survey["p4"].keys[0])


def test_a_question_whose_people_have_a_weight_of_their_own_has_a_doubt(spss):
    rng, came_back = np.random.default_rng(0), np.arange(200) < 120
    weights, answers = rng.choice(np.linspace(0.5, 1.5, 13), (2, 200)), rng.integers(1, 4, (2, 200))
    labels = {1: "Oak", 2: "Elm", 3: "Ash"}
    survey = spss(
        before=(answers[0], labels),
        later=(np.where(came_back, answers[1], np.nan), labels),
        weight=(weights[0], None),
        weight_post=(np.where(came_back, weights[1], np.nan), None),
    )
    assert survey.weight == "weight" and not survey["before"].doubt
    assert "'weight_post'" in survey["later"].doubt


def test_both_labelled_ends_of_a_slider_from_1_count_however_rare(spss):
    values = [1] * 3 + [*range(30, 101)] * 5
    survey = spss(q=(values, {1: "Very low", 100: "Very high"}))
    assert survey.scores("q").iloc[:, 0].mean() == pytest.approx(np.mean(values))


def test_one_half_step_leaves_a_scale_whole(spss):
    values, labels = each({1: "Not at all", 10: "Extremely"}, range(2, 10))
    assert len(spss(q=([*values, 7.5], labels))["q"].steps) == 10


def test_age_groups_that_are_numbered_from_1_have_no_mean(spss):
    survey = spss(
        {"catage": "Categories of age"}, catage=([1, 2, 3, 4, 5, 6] * 20, None), q=each("Oak|Elm|Ash|Fir|Box|Bay")
    )
    assert survey["catage"].kind == "single"


@pytest.fixture
def mentioned_brands(tmp_path):
    """Five statements, each with a column for every brand mentioned, of which only the first is worded."""
    rng, brands = np.random.default_rng(0), dict(enumerate(["Oak", "Elm", "Ash", "Yew"], 1))
    statements, columns, wording = ["Is near", "Is cheap", "Is clean", "Has all I need", "Is for families"], {}, {}
    for number, statement in enumerate(statements, 1):
        said = np.array([rng.permutation(4) + 1 for _ in range(200)], float)
        said[np.arange(4) > rng.integers(4, size=(200, 1))] = np.nan
        columns |= {f"P12_{number}_{place}": values for place, values in enumerate(said.T, 1)}
        wording[f"P12_{number}_1"] = f'Which stores go with the phrase "{statement}"?'
    frame = pd.DataFrame(columns)
    labels = dict.fromkeys(columns, brands)
    pyreadstat.write_sav(frame, tmp_path / "m.sav", variable_value_labels=labels, column_labels=wording)
    return tmp_path / "m.sav", frame


def test_sets_of_mentions_for_several_statements_are_a_brand_grid(mentioned_brands):
    path, frame = mentioned_brands
    survey = read_survey(path)
    (grid,) = survey.questions
    assert (grid.kind, grid.items, grid.options[:2]) == ("grid", ("Oak", "Elm", "Ash", "Yew"), ("Is near", "Is cheap"))
    shares = survey.percentages(grid.name)
    assert shares.loc["Is cheap"].iloc[2] == pytest.approx(100 * (frame.filter(like="P12_2") == 3).any(axis=1).mean())
    assert read_survey(path, overrides=survey.reading()).percentages(grid.name).equals(shares)
    turned = read_survey(path, overrides={"swap": [grid.name]}).percentages(grid.name)
    assert pytest.approx(shares.to_numpy()) == turned.to_numpy().T


def test_a_grid_of_mentions_is_the_same_after_its_codebook_is_reordered(mentioned_brands, tmp_path):
    survey = read_survey(mentioned_brands[0])
    write_codebook(survey, tmp_path / "book.xlsx")
    book = openpyxl.load_workbook(tmp_path / "book.xlsx")
    rows = list(book["Answers"].iter_rows())
    head = next(row for row in rows if "Order" in [cell.value for cell in row])
    order = [cell.value for cell in head].index("Order")
    rows[head[0].row][order].value = 9
    book.save(tmp_path / "book.xlsx")
    again = read_survey(mentioned_brands[0], codebook=tmp_path / "book.xlsx")
    assert again[1].options[-1] == "Is near"
    assert again.percentages(1).loc[list(survey[1].options)].equals(survey.percentages(1))


def test_a_step_between_dashes_is_no_negative_number(spss):
    assert scores(spss(q=each("-1-|-2-|-3-|-4-|-5-|-6-|-7-")), 7) == [1, 2, 3, 4, 5, 6, 7]


def test_a_code_that_all_boxes_share_is_no_tick_whatever_its_label(spss):
    labels, ticks = {1: "News", 2: "Films", 3: "Sport", 99: "Others"}, np.random.default_rng(0).random((3, 200)) < 0.6
    survey = spss(**{f"q41_{n}": (np.where(ticked, n, 99), labels) for n, ticked in enumerate(ticks, 1)})
    assert survey.percentages(1).iloc[:, 0].tolist() == pytest.approx(100 * ticks.mean(axis=1))


def test_a_region_coded_dont_know_throughout_is_outside_the_base_beside_another_filter(spss):
    rng, labels = np.random.default_rng(0), {1: "Yes", 2: "No", 9: "Don't know"}
    region, watches, said = rng.integers(1, 7, 900), rng.random(900) < 0.9, rng.integers(1, 3, (3, 900))
    cells = np.where(watches, np.where(region == 6, 9, said), np.nan)
    wording = {f"q_{n}": f"Do you follow the local media? {box}" for n, box in enumerate(["TV", "Press", "Radio"], 1)}
    survey = spss(
        wording,
        region=(region, dict(enumerate(["Oak", "Elm", "Ash", "Yew", "Fir", "Box"], 1))),
        watches=(2 - watches, labels),
        **{name: (column, labels) for name, column in zip(wording, cells, strict=True)},
    )
    asked = watches & (region != 6)
    assert survey.percentages(3).iloc[0, 0] == pytest.approx(100 * (said[0, asked] == 1).mean())


def test_a_count_that_most_answer_in_words_keeps_them_in_its_base(spss):
    values = [-5] * 150 + [1, 2, 3, 4, 5] * 9 + [-1] * 5
    survey = spss({"q": "How many others use this phone?"}, q=(values, {-5: "Only me", -1: "Don't know"}))
    assert survey.percentages("q").iloc[:, 0]["Only me"] == 75


def test_a_code_padded_with_zeros_has_the_label_of_its_number(tmp_path):
    frame, labels = pd.DataFrame({"panel": ["006", "099"] * 20}), {"panel": {"6": "Oak", "99": "Elm"}}
    pyreadstat.write_sav(frame, tmp_path / "s.sav", variable_value_labels=labels)
    assert read_survey(tmp_path / "s.sav").percentages("panel").iloc[:, 0].to_dict() == {"Oak": 50, "Elm": 50}


def test_a_panels_tokens_are_identifiers_though_some_have_none():
    letters = np.random.default_rng(0).choice(list("abcdefXYZ_"), (80, 14))
    frame = pd.DataFrame({"src": [*map("".join, letters), *[None] * 20], "Q1": ["Yes", "No"] * 50})
    assert read_survey(frame)["src"].role == "identifier"


def test_a_column_with_one_label_is_never_given_by_everyone(spss):
    ticked = np.where(np.random.default_rng(0).permutation(120) % 3, np.nan, 5)
    survey = spss(q=each("Oak|Elm|Ash|Fir|Box|Bay"), pets=(ticked, {5: "Keeps bees"}), rent=(ticked, {5: "Don't know"}))
    assert survey.percentages("pets").iloc[0, 0] == pytest.approx(100 / 3)
    assert survey["rent"].kind == "ignored"


@pytest.mark.parametrize(("yeses", "share"), [(29, 100), (30, 10)])
def test_blanks_are_noes_where_many_said_yes_and_nobody_no(spss, yeses, share):
    labels = {1: "Yes", 2: "No"}
    survey = spss(q1=(np.resize([1, 2], 300), labels), q2=(np.where(np.arange(300) < yeses, 1, np.nan), labels))
    assert survey.percentages("q2").iloc[0, 0] == pytest.approx(share)


def test_a_few_ones_among_blanks_are_ticks(spss):
    survey = spss(
        q1=(np.resize([1, 2], 300), {1: "Yes", 2: "No"}), notime=(np.where(np.arange(300) < 6, 1, np.nan), None)
    )
    assert survey.percentages("notime").iloc[0, 0] == pytest.approx(2)


def boxes_with(rng, code, label):
    """Five boxes, in all of which the first 100 of 300 people have one code."""
    ticks = np.where(np.arange(300)[:, None] < 100, code, rng.random((300, 5)) < 0.4)
    labels = {code: label, -1: "Don't know", 0: "Not mentioned", 1: "Mentioned"}
    return ticks, {f"q1_{place}": (column, labels) for place, column in enumerate(ticks.T, 1)}


@pytest.mark.parametrize(("label", "base"), [("None", 300), ("With no one", 300), ("Different card applied", 200)])
def test_a_none_in_every_box_is_a_no_to_each(spss, rng, label, base):
    ticks, variables = boxes_with(rng, -5, label)
    survey = spss({name: f"Who do you talk to? - {name[-1] * 3}" for name in variables}, **variables)
    (question,) = survey.select()
    assert survey.percentages(question).squeeze().tolist() == pytest.approx(100 * (ticks == 1).sum(axis=0) / base)
    assert not (survey.status(question) == "non-answer").any()


@pytest.mark.parametrize(("zero", "one", "kind"), [("Dislike", "Like", "single"), ("Not owned", "Owned", "multiple")])
def test_a_dislike_is_an_answer_and_no_empty_box(spss, rng, zero, one, kind):
    things = {"q1_1": "Oak", "q1_2": "Elm", "q1_3": "Ash"}
    variables = {name: (rng.integers(0, 2, 300), {0: zero, 1: one}) for name in things}
    survey = spss({name: f"Trees - {thing}" for name, thing in things.items()}, **variables)
    assert {question.kind for question in survey.select()} == {kind}


def test_a_later_mention_takes_a_label_that_only_the_first_has(spss, rng):
    labels = dict(enumerate(["Pay", "Hours", "Travel", "Colleagues", "Boredom"], 1))
    given = np.array([rng.permutation(5)[:3] + 1 for _ in range(300)])
    fewer = {code: label for code, label in labels.items() if code < 5}
    variables = {f"q1_{n + 1}": (given[:, n], fewer if n else labels) for n in range(3)}
    survey = spss({name: f"Reason {name[-1]}" for name in variables}, **variables)
    shares = survey.percentages(survey.select()[0]).squeeze()
    assert len(shares) == 5 and shares["Boredom"] == pytest.approx(100 * (given == 5).any(axis=1).mean())


def test_a_demographic_that_is_only_worded_are_you_goes_by_its_name(spss, rng):
    races = dict(enumerate(["White", "Black", "Asian"], 1))
    wording = {"race": "Are you:", "page_q1_timing": "Timing Data for Page q1"}
    survey = spss(wording, race=(rng.integers(1, 4, 300), races), page_q1_timing=(rng.random(300).round(3) * 40, None))
    assert [question.label for question in survey.select()] == ["Race"]


def test_an_attention_check_is_no_item_of_its_grid(rng):
    items = ["I like my job", "I am paid well", "Please select strongly agree", "I feel safe"]
    steps = ["Strongly disagree", "Disagree", "Agree", "Strongly agree"]
    frame = pd.DataFrame({f"About your work [{item}]": rng.choice(steps, 200) for item in items})
    frame.iloc[:, 2] = [steps[-1]] * 185 + steps[:3] * 5
    grid, check = read_survey(frame).questions
    assert grid.items == ("I like my job", "I am paid well", "I feel safe")
    assert check.role == "paradata" and "15 of 200 did not answer 'Strongly agree'" in check.doubt
    frame.iloc[:, 2] = steps * 50
    assert len(read_survey(frame).questions[0].items) == 4


def test_keys_pressed_by_mistake_make_no_scale_of_yes_and_no():
    typed = ["Yes"] * 40 + ["No"] * 140 + ["3", "7", "9"] * 6
    assert read_survey(pd.DataFrame({"Friends": typed})).questions[0].kind == "single"


def test_moments_as_a_spreadsheet_stores_them_have_no_mean(rng):
    frame = pd.DataFrame({"X1": 44_130 + 9 * rng.random(200), "X2": 44_130 + 9_000 * rng.random(200)})
    assert [question.kind for question in read_survey(frame).questions] == ["ignored", "number"]


def test_two_long_codes_have_no_mean():
    assert read_survey(pd.DataFrame({"IMP": [12345, 54321] * 20})).questions[0].kind == "single"


@pytest.mark.parametrize(("denial", "expected"), [("No, I use no tool", 200), ("Tools that are not free", 210)])
def test_a_denial_that_is_ticked_alone_makes_an_empty_list_a_skip(denial, expected):
    last = denial if denial.startswith("No") else f"{denial};Conda"
    cells = ["Conda;Docker", "Conda;Venv", "Docker;Venv", "Venv", last] * 40 + [None] * 10
    survey = read_survey(pd.DataFrame({"Pet": ["Cat", "Dog"] * 105, "Tools": cells, "Sex": ["F", "M", "M"] * 70}))
    assert survey.percentages("Tools").loc["Docker"].item() == pytest.approx(100 * 80 / expected)


def test_headers_that_all_open_with_a_tag(rng):
    ticks = {
        f"[question] [apps.{app}] Which apps do you use?": rng.integers(0, 2, 90) for app in ("Maps", "Mail", "Pay")
    }
    frame = pd.DataFrame({"[dem] gender": rng.choice(["male", "female"], 90), **ticks})
    gender, apps = read_survey(frame).questions
    assert (gender.wording, apps.wording, apps.options) == ("gender", "Which apps do you use?", ("Maps", "Mail", "Pay"))


def test_a_worded_non_answer_that_stands_for_those_routed_past(rng):
    doctor = rng.choice(["Yes", "No"], 300)
    why = np.where(doctor == "Yes", rng.choice(["Career", "Curiosity"], 300), "No answer")
    survey = read_survey(pd.DataFrame({"Doctor": doctor, "Pet": rng.choice(["Cat", "Dog"], 300), "Why": why}))
    expected = 100 * (why[doctor == "Yes"] == "Career").mean()
    assert survey.percentages("Why").loc["Career"].item() == pytest.approx(expected)


def test_a_zero_beside_yes_and_no_is_a_blank():
    survey = read_survey(pd.DataFrame({"Join": ["Yes", "Yes", "Yes", "No", "0"] * 20}))
    assert survey.percentages("Join").loc["Yes"].item() == pytest.approx(75)


def test_statas_missing_values_without_a_label_are_outside_the_base(tmp_path):
    frame = pd.DataFrame({"q1": [1.0, 1.0, 2.0, "a", "b"] * 20})
    labels = {"q1": {1: "Tea", 2: "Milk"}}
    pyreadstat.write_dta(
        frame, tmp_path / "s.dta", variable_value_labels=labels, missing_user_values={"q1": ["a", "b"]}
    )
    assert read_survey(tmp_path / "s.dta").percentages("q1").loc["Tea"].item() == pytest.approx(200 / 3)


@pytest.mark.parametrize(("mean", "weight"), [(0.9997, "trip_weight"), (0.997, None)])
def test_a_weight_whose_mean_is_far_nearer_to_one_than_chance_would_bring_it(rng, mean, weight):
    values = rng.lognormal(0, 1, 1500)
    frame = pd.DataFrame({"Pet": rng.choice(["Cat", "Dog"], 1500), "trip_weight": mean * values / values.mean()})
    assert read_survey(frame).weight == weight


def test_forstas_records_and_a_display_order_are_no_questions(rng):
    names = ["Q1", "vos", "vbrowser", "vlist", "conditionsGroup1", "source", "Q1_DO_1"]
    frame = pd.DataFrame({name: rng.choice(["Oak", "Elm", "Ash"], 90) for name in names})
    assert [question.name for question in read_survey(frame).select()] == ["Q1"]
    assert "source" in [question.name for question in read_survey(frame.drop(columns="vos")).select()]


@pytest.mark.parametrize(
    ("reason", "share", "expected"), [("Parents deceased", 4, 60), ("Parents deceased", 2, 80), ("No idea", 4, 100)]
)
def test_a_declared_missing_value_that_many_have_is_outside_the_base(tmp_path, reason, share, expected):
    frame = pd.DataFrame({"q1": [1.0, 2.0] * 30 + [-51.0] * 10 * share})
    labels = {"q1": {-51: reason, 1: "Tea", 2: "Milk"}}
    pyreadstat.write_sav(frame, tmp_path / "s.sav", variable_value_labels=labels, missing_ranges={"q1": [-51]})
    assert base(read_survey(tmp_path / "s.sav"), "q1") == expected


@pytest.mark.parametrize(("slips", "kind"), [(2, "multiple"), (4, "single")])
def test_a_slip_among_keyed_ticks(spss, rng, slips, kind):
    boxes = {name: (np.where(rng.random(200) < 0.4, 1, np.nan), {}) for name in ("gym", "yoga", "weightlifting")}
    survey = spss(
        pet=([1, 2] * 100, {1: "Cat", 2: "Dog"}), sport=([1] * 60 + [2] * slips + [np.nan] * (140 - slips), {}), **boxes
    )
    assert (survey["sport"].kind, survey["weightlifting"].kind) == (kind, "multiple")


@pytest.mark.parametrize(("tail", "kind"), [([3, 2, 1, 1, 1], "number"), ([9, 9, 9, 5, 5], "scale")])
def test_numbers_that_peter_out_before_ten_are_no_ratings(spss, tail, kind):
    values = np.repeat(range(11), [400, 200, 100, 50, 20, 10, *tail])
    assert spss(pet=(values % 2, {0: "Cat", 1: "Dog"}), q12=(values, {}))["q12"].kind == kind


def test_a_signed_scale_keeps_its_lower_half_though_minus_one_is_rare(spss):
    values = np.repeat([*range(-5, 6), 8], [25, 23, 42, 40, 9, 397, 41, 71, 128, 88, 226, 128])
    survey = spss(pay=(values, {0: "Just right", 8: "Don't know"}))
    assert survey.scores("pay").mean().item() == pytest.approx(values[values < 8].mean())


def test_wording_above_the_names(rng, tmp_path):
    asked = {"like_a": "Do you like cats?", "fav_b": "Do you like dogs?", "q3": "Do you like fish?"}
    frame = pd.DataFrame([list(asked), *rng.choice(["Ash", "Oak", "Elm"], (50, 3))], columns=asked.values())
    frame.to_csv(tmp_path / "s.csv", index=False)
    assert {question.name: question.wording for question in read_survey(tmp_path / "s.csv").questions} == asked


@pytest.mark.parametrize(("own", "role"), [("Age", "paradata"), ("Height", "demographic")])
def test_a_households_listing_yields_to_the_respondents_own_age(rng, own, role):
    frame = pd.DataFrame({own: rng.integers(18, 90, 300)})
    for n, pet in enumerate(["Cat", "Dog", "Fish"], 1):
        frame[f"Age{n}"] = np.where(np.arange(300) < 300 / n, rng.integers(18, 90, 300), np.nan)
        frame[pet] = rng.choice(["Oak", "Elm"], 300)
    assert read_survey(frame)["Age1"].role == role


def test_numbered_names_and_telephone_numbers_of_several_lengths_are_personal(rng):
    first = [f"{a}{b}" for a in ("An", "Jo", "Li", "Ma", "To") for b in ("na", "ne", "ry", "ko", "sa", "la")] * 2
    phones = [str(rng.integers(10**digits, 10 ** (digits + 1))) for digits in [6, 7, 8] * 18]
    frame = pd.DataFrame({"First name 2": first[:54], "Contact phone": [*phones[:44], *[None] * 10]})
    assert [question.role for question in read_survey(frame).questions] == ["personal", "personal"]


def test_a_labelled_code_just_below_zero_is_no_age(spss):
    survey = spss(age2=([*range(40)] * 4 + [-1] * 90, {-1: "no other further person in hh", 999: "no answer"}))
    assert survey.scores("age2").mean().item() == pytest.approx(19.5)


def test_a_battery_whose_first_label_alone_gives_the_question(spss):
    items = ["Parks matter to me", "Roads are too loud", "Trains are clean"]
    wording = {"env_1": f"How far do you agree with these? - {items[0]}", "env_2": items[1], "env_3": items[2]}
    (grid,) = spss(wording, **dict.fromkeys(wording, each("Strongly agree|Agree|Disagree|Strongly disagree"))).questions
    assert (grid.wording, list(grid.items)) == ("How far do you agree with these?", items)


@pytest.mark.parametrize(("most", "role"), [(3, "paradata"), (5, None)])
def test_a_draw_of_items_is_no_list_of_answers(rng, most, role):
    things = ["Flood", "Fire", "War", "Plague", "Drought", "Storm"]
    drawn = rng.random((300, 6)).argsort(axis=1) < rng.integers(2, most + 1, (300, 1))
    flags = pd.DataFrame(np.where(drawn, "Yes", "No"), columns=[f"Risks [{thing}]" for thing in things])
    rated = pd.DataFrame(np.where(drawn, rng.choice(["Oak", "Elm"], (300, 6)), None), columns=things)
    assert read_survey(flags.join(rated)).questions[0].role == role


@pytest.mark.parametrize(("different", "role"), [(120, "personal"), (90, None)])
def test_first_names_that_recur_are_personal(different, role):
    names = ["".join(letters) for letters in product("BDGKL", "aeiou", "lmnrs", "a")][:different]
    assert read_survey(pd.DataFrame({"Student name": names * 4})).questions[0].role == role


def test_a_row_of_units_above_tick_boxes_is_no_respondent(tmp_path):
    rows = ["Pet,Height,Why: cheap,Why: near", ",cm,-,-", *(f"Cat,{150 + n},{n % 2},{n % 3 % 2}" for n in range(30))]
    (tmp_path / "s.csv").write_text("\n".join(rows))
    assert read_survey(tmp_path / "s.csv").respondents == 30
