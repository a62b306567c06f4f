"""Habits of real exports, on synthetic answers."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from chimap.errors import ChimapError
from chimap.survey import Filter, is_crosstab, read_survey

N = 120
STEPS = ("Very poor", "Poor", "Good", "Very good")


def test_an_exclusive_box_is_a_no_to_the_others():
    rows = [["Yes", "N/A", "N/A"], ["No", "Yes", "No"], ["No", "Yes", "Yes"], ["No", "No", "Yes"], ["N/A"] * 3] * 20
    frame = pd.DataFrame(rows, columns=[f"Which do you use? [{box}]" for box in ("I use neither", "Saw", "Axe")])
    survey = read_survey(frame.assign(submitdate="2020-01-01", lastpage=1))
    assert survey.percentages(1).iloc[:, 0].tolist() == [25, 50, 50]


def test_options_joined_in_the_order_of_the_clicks(rng):
    cells = [", ".join(rng.permutation(["Forum", "Calls", "Reviews", "Talks"])[: 1 + n % 3]) for n in range(40)]
    cells += ["Not sure tbh", "Maybe later on", "Whatever helps", "Ask me again", "Poetry"]
    assert read_survey(pd.DataFrame({"Join": cells})).ticks(1).filter(like="Forum").sum().item() == sum(
        "Forum" in c for c in cells
    )


@pytest.mark.parametrize("given", [[0] + [1, 2, 3] * 9, [1, 2, 3, 3, 2]])
def test_an_expanded_surveymonkey_grid_under_question_numbers(save, given):
    columns = [("", "Respondent ID", "", range(len(given))), ("", "Collector ID", "", [7] * len(given))]
    for place, (row, step) in enumerate((row, step) for row in ("Tea", "Cake") for step in STEPS):
        cells = [step * (STEPS[answer] == step) for answer in given]
        columns.append(("q1" * (not place), "How was it?" * (not place), f"{row} - {step}", cells))
    survey = read_survey(save(*columns))
    assert (survey[3].kind, survey[3].options) == ("scale", STEPS)
    assert survey.scores(3).iloc[:, 0].tolist() == [answer + 1 for answer in given]


def test_surveymonkey_headers_that_excel_numbered(save, rng):
    pet = ("Which pet?", "Response2", rng.choice(["Cat", "Dog"], N))
    tea, ale = (rng.choice([drink, ""], N) for drink in ("Tea", "Ale"))
    added = ("Respondent ID", "", range(N)), ("Collector ID", "", [7] * N)
    survey = read_survey(save(*added, pet, ("Drinks?", "Tea20", tea), ("", "Ale21", ale)))
    assert (survey[3].wording, survey[4].options) == ("Which pet?", ("Tea", "Ale"))


def test_a_question_where_microsoft_forms_had_the_name():
    times = {"Start time": "2020-01-01 10:00", "Completion time": "2020-01-01 10:05"}
    frame = pd.DataFrame({"ID": range(N), **times, "Email": "anonymous", "Smoker": ["Yes", "No"] * 60})
    assert read_survey(frame)["Smoker"].options == ("Yes", "No")


@pytest.mark.parametrize(
    ("grades", "steps"), [(["Limited", "Moderate", "Extensive"], 4), (["Very bad", "Bad", "Good", "Very good"], 4)]
)
def test_no_experience_is_the_lowest_amount_but_no_rating(grades, steps):
    answers = [f"{grade} experience" for grade in ["No", *grades]]
    question = read_survey(pd.DataFrame({"Your experience with it?": answers * 20}))[1]
    assert (question.kind, question.valid_options) == ("scale", tuple(answers[-steps:]))


def test_a_redcap_matrix_has_its_question_and_its_row_can_be_a_filter(save, rng):
    choices = " | ".join(f"{code}, {step}" for code, step in enumerate(STEPS))
    table = "<table>" + '<tr style="height: 17px"></tr>' * 4000 + "</table>"
    fields = [
        ("intro", "descriptive", table, "", "", "", ""),
        ("tea", "radio", "Tea", choices, "How was each of these?", "m", ""),
        ("cake", "radio", "Cake", choices, "", "m", ""),
        ("why", "checkbox", "Why?", "1, Dry | 2, Small", "", "", "[cake] = '0'"),
    ]
    headers = ["field_name", "field_type", "field_label", "choices", "section_header", "matrix_group_name"]
    dictionary = save(*zip([*headers, "branching_logic"], zip(*fields, strict=True), strict=True), name="d.csv")
    tea, cake = rng.integers(4, size=(2, N))
    dry, small = rng.integers(2, size=(2, N)) * (cake == 0)
    data = save(("record_id", range(N)), ("tea", tea), ("cake", cake), ("why___1", dry), ("why___2", small))
    survey = read_survey(data, dictionary)
    assert (survey[2].wording, survey[2].items) == ("How was each of these?", ("Tea", "Cake"))
    assert survey["why"].asked_if == Filter(survey[2].name, ("Cake: Very poor",))
    np.testing.assert_array_equal(survey.asked("why"), cake == 0)


def test_an_other_box_left_empty_takes_nothing_from_the_last_option():
    cells = ["Pop", "Pop, Jazz", "Jazz", "Jazz, Folk", "Folk"] * 8 + ["Pop, "]
    assert read_survey(pd.DataFrame({"Which music?": cells})).ticks(1).sum().tolist() == [17, 24, 16]


@pytest.mark.parametrize(("beside", "kind"), [(3, "scale"), (12, "single")])
def test_qualtrics_codes_with_a_gap_have_no_known_order(save, rng, beside, kind):
    codes = np.repeat([1, 2, 3, 4, 6], beside)
    columns = [
        (f"Q1_{n}", f"How far do you agree? - {item}", f'{{"ImportId":"QID1_{n}"}}', rng.permutation(codes))
        for n, item in enumerate(["It is fair", "It is quick", "It is clear"], 1)
    ]
    assert read_survey(save(*columns))[1].kind == kind


def test_lone_redcap_boxes_are_no_ratings(rng):
    boxes = {f"consent_{n}___1": rng.integers(2, size=N) for n in (2, 3, 4)}
    survey = read_survey(pd.DataFrame({"record_id": range(N), "consent_1": rng.integers(3, size=N), **boxes}))
    assert [question.columns for question in survey.select()] == [(2,), (3,), (4,), (5,)]


def test_a_wide_table_below_a_title_may_quote_its_separator(tmp_path):
    rows = [f'Yes,"Red, dark",{n % 3},,Yes' for n in range(20)]
    (path := tmp_path / "titled.csv").write_text("\n".join(["Export", 'Yes,"Hue, if any",Pets,,Cars', *rows]))
    assert read_survey(path).respondents == 20


@pytest.mark.parametrize("top", [("Fruit survey", "Which do you like?"), ("Fruit survey", "", "Which?"), ("Fruit",)])
def test_a_title_above_one_column_is_no_respondent(save, top):
    survey = read_survey(save((*top, ["Quince", *["Apple", "Pear"] * 10])))
    assert (survey.respondents, survey[1].wording) == (21, top[-1])


def test_r_writes_na_in_most_columns_and_leaves_typed_ones_empty(save):
    closed = [(name, ["NA", *["red", "blue", "red"] * 13]) for name in ("hat", "coat", "shoe")]
    survey = read_survey(save(*closed, ("remark", ["fine"] + [""] * 39)))
    assert survey.percentages("hat").iloc[:, 0].round(1).to_dict() == {"red": 66.7, "blue": 33.3}


@pytest.mark.parametrize(
    ("cells", "ticked"),
    [
        (["Home"] * 11 + ["Nowhere"] * 14 + ["Home;Work"] * 2, 13),
        (["Home"] * 16 + ["Work"] * 6 + ["Home;wherever I am"], 17),
        (["Home"] * 11 + ["Home, Work", "Home, Work, School", "Club"], 13),
    ],
)
def test_a_few_joined_cells_make_a_list(cells, ticked):
    assert read_survey(pd.DataFrame({"Where?": cells})).ticks(1)["Where?", "Home"].sum() == ticked


def test_a_comma_that_someone_typed_is_not_the_separator():
    cells = ["Cost", "Time", "Cost, Time", "Time, Family", "Cost, Family"] * 9
    cells += ["Cost,Time", "Luck", "Rain"]
    question = read_survey(pd.DataFrame({"Why? Select all that apply": cells}))[1]
    assert set(question.options) == {"Cost", "Time", "Family"}


GIVEN = ("Ilo", "Maru", "Teva", "Oris", "Nuli", "Bako", "Sefa", "Ruvi", "Dano", "Kesi")
FAMILY = ("Tambo", "Orvel", "Kiswa", "Lundo", "Pereq", "Zoltu")


@pytest.mark.parametrize(
    ("header", "form"),
    [
        ("Wie bent u?", "{given} van {family}"),
        ("Kolom", "{upper} {given}"),
        ("Kolom", "{family}, {given}"),
        ("Kolom", "{given} J. {family}"),
        ("Nom & Post-nom", "{lower}"),
        ("Qui êtes-vous ?", "{given}{family}"),
    ],
)
def test_names_that_only_some_gave_are_personal(header, form):
    pairs = zip(GIVEN * 2, FAMILY * 4, strict=False)
    names = [form.format(given=g, family=f, upper=f.upper(), lower=(g + f).lower()) for g, f in pairs]
    survey = read_survey(pd.DataFrame({"Pet": ["Cat", "Dog"] * 20, header: names + [None] * 20}))
    assert survey[2].role == "personal"


@pytest.mark.parametrize("n_with_a_hat", [100, N])
def test_boxes_that_say_no_for_those_who_had_left(n_with_a_hat):
    stayed, hats = np.arange(N) < 100, np.where(np.arange(N) < n_with_a_hat, ["Red", "Red", "Blue"] * 40, None)
    frame = pd.DataFrame({"Pet": ["Cat", "Dog"] * 60, "Hat": hats})
    for box, every in (("Saw", 2), ("Axe", 4), ("Awl", 5)):
        frame[f"Which do you use? [{box}]"] = np.where(stayed & (np.arange(N) % every == 0), "Yes", "No")
    frame = frame.assign(**dict.fromkeys(["Coat", "Shoe", "Sock"], np.where(stayed, hats, None)))
    assert read_survey(frame).percentages(3).iloc[:, 0].tolist() == [50, 25, 20]


def test_who_skips_the_neighbour_of_a_list_stays_in_its_base(rng):
    place = np.arange(1000)
    stayed, licence = place < 600, rng.choice(["MIT", "GPL", "Own"], 1000)
    ticked = stayed & (rng.random(1000) < np.where(licence == "Own", 0.08, 0.4))
    frame = pd.DataFrame({"Pet": ["Cat", "Dog"] * 500, "Licence": np.where(stayed, licence, None)})
    frame["Which? [Saw]"] = np.where(ticked, "Saw", None)
    frame["Which? [Axe]"] = np.where(ticked & (place % 2 == 0), "Axe", None)
    frame["Hat"] = np.where(stayed & ((place % 6 > 0) | ticked & (place % 5 == 0)), ["Red", "Blue"] * 500, None)
    survey = read_survey(frame)
    assert survey.percentages(3).iloc[0, 0] == pytest.approx(100 * ticked.sum() / 600)


def test_likert_rows_of_microsoft_forms_are_one_grid(rng):
    frame = pd.DataFrame({"ID": range(N), "Start time": "1/2/24 10:00", "Completion time": "1/2/24 10:05"})
    for title in ("The food", "Our rooms", "Parking", "How was it all?"):
        frame[title] = rng.choice(STEPS, N)
    assert [question.items for question in read_survey(frame).select()] == [("The food", "Our rooms", "Parking"), ()]


def test_boxes_under_names_with_a_dot(rng):
    boxes = ("too_far", "legal_status_home", "legal_status_work", "cost")
    frame = pd.DataFrame({f"why_not.{box}": rng.random(N) < 0.4 for box in boxes})
    assert read_survey(frame)[1].options == boxes


def test_blank_boxes_beside_a_yes_and_no(rng):
    asked = np.arange(N) < 60
    frame = pd.DataFrame(
        {f"TST.{box}": np.where(asked & (rng.random(N) < 0.4), "1", None) for box in ("AA", "BB", "CC")}
    )
    frame["TST.DD"] = ["Yes", "No"] * 60
    assert read_survey(frame)[1].options == ("AA", "BB", "CC")


def test_less_than_half_of_the_time_is_more_than_some():
    steps = ("At no time", "Some of the time", "Less than half of the time", "More than half of the time")
    steps += ("Most of the time", "All of the time")
    assert read_survey(pd.DataFrame({"Calm": steps[::-1] * 5}))[1].valid_options == steps


def test_labels_lose_the_name_of_their_question(tmp_path):
    frame = pd.DataFrame({name: [1.0, 2.0, 3.0] * 10 for name in ("P1", "P2", "P3")})
    labels = {name: {1: f"{name}-Ana", 2: f"{name}-Luz", 3: f"{name}-No sé"} for name in frame}
    pyreadstat.write_sav(frame, tmp_path / "s.sav", variable_value_labels=labels)
    question = read_survey(tmp_path / "s.sav")[1]
    assert (question.valid_options, question.non_answers) == (("Ana", "Luz"), ("No sé",))


def test_surveymonkey_headers_under_the_names_of_rooms(save):
    ratings = [(room, talk, [1, 2, 3, 4, 5] * 4) for room, talk in (("Hall", "Types"), ("", "Rust"), ("", "Proofs"))]
    assert read_survey(save(("", "RespondentID", list(range(20))), *ratings)).respondents == 20


@pytest.mark.parametrize(("stopped", "is_filtered"), [(2, False), (3, True)])
def test_one_or_two_blanks_make_no_filter_of_a_rare_answer(stopped, is_filtered):
    pets = ["Newt"] * stopped + ["Cat", "Dog", "Fish"] * 30
    frame = pd.DataFrame(
        {
            "Pet": pets,
            "Hat": [None] * stopped + ["Red", "Blue"] * 45,
            "Bag": ["Big", "Small", "Big"] * 30 + ["Big"] * stopped,
        }
    )
    assert bool(read_survey(frame)["Hat"].asked_if) == is_filtered


def test_bands_in_thousands_and_millions():
    bands = ("under 10K", "10 - 50K", "50 - 300k", "300K - 1M", "1M - 5M", "over 5M")
    assert read_survey(pd.DataFrame({"Savings": bands[::-1] * 5}))[1].options == bands


def test_a_first_header_row_that_names_only_the_lists(save):
    boxes = [("", box, [box, None, None, box, box][shift:] * 10) for shift, box in enumerate(("Mac", "Linux", "BSD"))]
    boxes = [("Which systems?" if box == "Mac" else "", box, cells[:30]) for _, box, cells in boxes]
    singles = [("", f"How often do you use {tool}?", ["Often", "Rarely"] * 15) for tool in ("C", "R", "Go")]
    survey = read_survey(save(("", "#", [f"r{n}x" for n in range(30)]), *boxes, *singles))
    assert (survey.respondents, survey[2].options) == (30, ("Mac", "Linux", "BSD"))
    assert survey[5].wording == "How often do you use C?"


def test_boxes_whose_headers_end_with_their_option(rng):
    boxes = {"Arts & crafts": "Arts &amp; crafts&nbsp;", "Law": "Law&nbsp;", "Other": "Other (please specify):"}
    cells = {
        f"3) Please choose your field. {end}": np.where(rng.random(N) < 0.5, box, None) for box, end in boxes.items()
    }
    assert read_survey(pd.DataFrame(cells))[1].options == tuple(boxes)


def test_two_remarks_are_not_the_ends_of_a_scale():
    cells = [*"1234544455" * 3, "nothing", "Incredible, it finds very interesting tasks"]
    assert read_survey(pd.DataFrame({"How much did it help?": cells})).scores(1).mean().item() == pytest.approx(3.7)


def test_remarks_beside_a_yes_and_a_no_are_not_steps():
    remarks = ["Sometimes", "Usually an analyst leads the team", "What do you mean? Someone runs it day to day"]
    question = read_survey(pd.DataFrame({"Is there a manager?": ["Yes", "No"] * 9 + remarks}))[1]
    assert (question.kind, question.options[:2]) == ("single", ("Yes", "No"))


def test_a_file_without_its_header_is_refused(save):
    with pytest.raises(ChimapError, match="first row holds a respondent"):
        read_survey(save(([f"1/5/2015 16:07:{n}" for n in range(10, 30)],), (["Yes", "No"] * 10,)))


def test_an_option_of_a_list_typed_without_its_accent():
    cells = ["Oración, Valores", "Valores", "Oracion", "Familia", "Valores, Familia", "Oración"] * 5
    assert sorted(read_survey(pd.DataFrame({"P5": cells})).ticks(1).sum()) == [10, 15, 15]


def test_codes_with_some_blanks_are_no_crosstab(save, rng):
    ratings = [(f"vigor{n}", rng.integers(1, 8, 40).tolist()) for n in range(8)]
    path = save(("Age Group", [1, 2, 3, 4] * 10), *ratings, ("Emojis", [None, 4, 5, 7] * 10))
    assert not is_crosstab(path)
    assert read_survey(path)[1].kind == "single"


def test_a_supervisor_who_is_answered_yes_or_no_is_a_question():
    assert read_survey(pd.DataFrame({"supervisor": ["Yes", "No", "Some of them"] * 20}))[1].kind == "single"


@pytest.mark.parametrize(("goes_on", "base"), [(False, 115), (True, N)])
def test_who_leaves_the_last_two_lists_empty_has_left(goes_on, base):
    frame, place = pd.DataFrame({"Pet": ["Cat", "Dog"] * 60}), np.arange(N)
    for stem, boxes in (("Which do you read?", ("Sun", "Post")), ("Which do you use?", ("Saw", "Axe"))):
        for box, rest in zip(boxes, (0, 1), strict=True):
            frame[f"{stem} [{box}]"] = np.where((place < 115) & ((place % 2 == rest) | (place < 40)), box, None)
    survey = read_survey(frame.assign(Hat=["Red", "Red", "Blue"] * 40) if goes_on else frame)
    assert survey.percentages(4).iloc[0, 0] == pytest.approx(100 * 78 / base)
