"""Each platform's export, synthetic but laid out as the platform lays it out."""

from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from chimap.errors import ChimapError
from chimap.survey import Filter, read_survey

N = 120
DATA = Path(__file__).parent / "data"
DATES = [f"2024-03-01 10:{i // 60:02}:{i % 60:02}" for i in range(N)]
TEXTS = [f"it was number {i} that I liked" for i in range(N)]


def kinds(survey):
    return [(q.kind, len(q.columns)) for q in survey.select()]


@pytest.mark.parametrize("header_rows", [2, 3])
def test_qualtrics_numeric_export(save, rng, header_rows):
    used = rng.integers(1, 3, N)
    columns = [
        ("StartDate", "Start Date", '{"ImportId":"startDate"}', DATES),
        ("Finished", "Finished", '{"ImportId":"finished"}', rng.integers(2, size=N)),
        ("ResponseId", "Response ID", '{"ImportId":"_recordId"}', [f"R_{i}" for i in range(N)]),
        ("UserLanguage", "User Language", '{"ImportId":"userLanguage"}', rng.choice(["EN", "FR-CA"], N)),
        ("Q1", "Have you used it?", '{"ImportId":"QID1"}', used),
        *(
            (f"Q2_{j}", f"Where? - Selected Choice - {place}", f'{{"ImportId":"QID2","choiceId":"{j}"}}',
             np.where((used == 1) & (rng.random(N) < 0.6), "1", ""))
            for j, place in enumerate(["Home", "Work", "Other"], 1)
        ),
        ("Q2_3_TEXT", "Where? - Other - Text", '{"ImportId":"QID2_3_TEXT"}', [""] * N),
        *(
            (f"Q3_{j}", f"Your view of the - {part}", f'{{"ImportId":"QID3_{j}"}}', rng.integers(11, 16, N))
            for j, part in enumerate(["price", "speed", "look"], 1)
        ),
        ("Q4", "Which region do you live in?", '{"ImportId":"QID4"}', rng.integers(1, 6, N)),
        ("Q5", "How satisfied are you?", '{"ImportId":"QID5"}', rng.integers(1, 6, N)),
        ("Q6_First Click", "Timing - First Click", '{"ImportId":"QID6_FIRST_CLICK"}', rng.random(N)),
        ("Q7", "Why?", '{"ImportId":"QID7_TEXT"}', TEXTS),
    ]  # fmt: skip
    path = save(*((*column[:header_rows], column[-1]) for column in columns))
    survey = read_survey(path)
    assert (survey.respondents, survey.language, set(survey.languages)) == (N, "UserLanguage", {"en", "fr"})
    assert kinds(survey) == [("single", 1), ("multiple", 3), ("scale", 3), ("single", 1), ("scale", 1), ("text", 1)]
    assert (survey["Q2"].options, survey["Q2"].asked_if) == (("Home", "Work", "Other"), Filter("Q1", ("1",)))
    assert read_survey(pd.read_csv(path)).questions == survey.questions


def test_surveymonkey_with_one_column_per_answer(save, rng):
    steps = ["Very good", "Good", "Poor", "Very poor"]
    chosen = rng.integers(4, size=(2, N))
    survey = read_survey(
        save(
            ("Respondent ID", "", range(10**9, 10**9 + N)),
            ("Pets?", "Cat", np.where(rng.random(N) < 0.5, "Cat", "")),
            ("", "Dog", np.where(rng.random(N) < 0.5, "Dog", "")),
            ("", "Llama", [""] * N),
            ("", "Other (please specify)", TEXTS[:5] + [""] * (N - 5)),
            *(
                ("" if i or j else "Rate us", f"{row} - {step}", np.where(chosen[i] == j, step, ""))
                for i, row in enumerate(["Food", "Staff"])
                for j, step in enumerate(steps)
            ),
            ("Why?", "Open-Ended Response", TEXTS),
        )
    )
    assert kinds(survey) == [("multiple", 3), ("text", 1), ("scale", 4), ("scale", 4), ("text", 1)]
    np.testing.assert_array_equal(survey.scores(10).iloc[:, 0], 4 - chosen[1])


def test_limesurvey_codes(save, rng):
    survey = read_survey(
        save(
            ("id", range(N)),
            ("submitdate", DATES),
            ("lastpage", rng.integers(1, 4, N)),
            ("startlanguage", rng.choice(["de", "en"], N)),
            ("G01Q01", rng.choice(["AO01", "AO02", "-oth-"], N)),
            ("G01Q01[other]", [""] * N),
            *((f"G01Q02[SQ00{j}]", rng.choice(["Y", ""], N)) for j in range(3)),
            *((f"G01Q03[SQ00{j}]", rng.choice(["A1", "A2", "A3", "A4", "A5"], N)) for j in range(3)),
            ("interviewtime", rng.random(N)),
        )
    )
    assert (kinds(survey), survey.language) == ([("single", 1), ("multiple", 3), ("scale", 3)], "startlanguage")


def test_redcap_and_google_forms(save, rng):
    boxes = [(f"Symptoms (choice={name})", rng.choice(["Checked", "Unchecked"], N)) for name in ("Cough", "Fever")]
    assert read_survey(save(("Record ID", range(N)), *boxes))["Symptoms"].options == ("Cough", "Fever")
    survey = read_survey(save(("Marca temporal", DATES), ("El curso me ha gustado", rng.integers(2, 6, N))))
    assert (kinds(survey), survey.bounds(2)) == ([("scale", 1)], (1, 5))


def test_kobo_without_its_form(save, rng):
    ticks = rng.integers(2, size=(N, 2))
    survey = read_survey(
        save(
            *((f"home/has_{thing}", rng.choice(["yes", "no"], N)) for thing in ("tv", "radio", "fridge")),
            ("home/fuel", [" ".join(np.array(["wood", "gas"])[row > 0]) for row in ticks]),
            *((f"home/fuel/{fuel}", ticks[:, j]) for j, fuel in enumerate(["wood", "gas"])),
            ("_index", range(N)),
        )
    )
    assert kinds(survey) == [("single", 1)] * 3 + [("multiple", 3)]


@pytest.fixture
def form(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "survey"
    for row in [
        ("type", "name", "label::English", "relevant"),
        ("select_one yn", "farm", "Do you farm?"),
        ("integer", "plots", "Plots"),
        ("begin group", "g", "Farm", "${farm} = 'y'"),
        ("select_multiple crop", "crops", "Which crops?"),
        (
            "select_one yn",
            "sell",
            "Do you sell?",
            "(selected(${crops}, 'a') or selected(${crops}, 'b')) and ${plots} > 1",
        ),
        ("end group",),
    ]:
        book["survey"].append(row)
    book.create_sheet("choices")
    for row in ["list_name name label::English", "yn y Yes", "yn n No", "crop a Rice", "crop b Beans", "crop c Tea"]:
        book["choices"].append(row.split())
    book.save(tmp_path / "form.xlsx")
    return tmp_path / "form.xlsx"


@pytest.mark.parametrize("export", ["names", "labels", "joined only"])
def test_kobo_takes_labels_and_skip_rules_from_its_form(save, rng, form, export):
    farm, plots, ticks = rng.random(N) < 0.7, rng.integers(1, 4, N), rng.random((N, 3)) < [0.6, 0.5, 0]
    sells = farm & ticks.any(axis=1) & (plots > 1)
    labels = export == "labels"
    heads = (
        ["Do you farm?", "Plots", "Which crops?", "Do you sell?"] if labels else ["farm", "plots", "g/crops", "g/sell"]
    )
    crops, (yes, no) = np.array(["Rice", "Beans", "Tea"] if labels else list("abc")), ("Yes", "No") if labels else "yn"
    boxes = [
        (f"{heads[2]}/{crop}", np.where(farm, ticks[:, j].astype(int).astype(str), "")) for j, crop in enumerate(crops)
    ]
    path = save(
        (heads[0], np.where(farm, yes, no)),
        (heads[1], plots),
        (heads[2], np.where(farm, [" ".join(crops[row]) for row in ticks], "")),
        *([] if export == "joined only" else boxes),
        (heads[3], np.where(sells & (np.arange(N) % 4 > 0), yes, "")),
        ("_uuid", range(N)),
        delimiter=";",
    )
    survey = read_survey(path, form)
    assert [q.kind for q in survey.select()] == ["single", "number", "multiple", "single"]
    assert (survey[3].options, survey[3].wording) == (("Rice", "Beans", "Tea"), "Which crops?")
    np.testing.assert_array_equal(survey.ticks(3), ticks & farm[:, None])
    np.testing.assert_array_equal(survey.asked(heads[3]), sells)
    with pytest.raises(ChimapError, match="is a form"):
        read_survey(form)


@pytest.mark.parametrize("name", ["panel.sav", "panel.dta"])
def test_spss_and_stata_give_the_figures_that_r_prints(name):
    survey = read_survey(DATA / name)
    assert (survey.respondents, survey.weight, set(survey.languages)) == (200, "wt_final", {"en", "es"})
    assert survey["q5"].options == ("Work", "Shopping", "Holidays", "Racing")
    assert survey.ticks("q5")["q5", "Work"].sum() == 64
    assert survey.asked("q5").sum() == survey.asked("km").sum() == 102
    assert survey["sat"].valid_options[-1] == "Very satisfied"
    assert survey.bounds("nps") == (0, 10)
    means = survey.scores(["age", "nps", "sat"]).mean()
    np.testing.assert_allclose(means, [48.4899, 5.083799, 2.708571], rtol=1e-6)
    assert survey.scores("q8").isna().sum().to_dict() == {"q8: clean": 0, "q8: cheap": 0, "q8: punctual": 22}
    assert survey["q5_text"].role == "other_specify"


def test_spss_multiple_response_sets():
    survey = read_survey(DATA / "panel.sav")
    assert (survey["media"].wording, survey.ticks("media")["media", "Radio"].sum()) == ("Sources of news", 118)
    assert (survey["brands"].kind, survey["brands"].columns, len(survey["brands"].options)) == (
        "multiple",
        (16, 17, 18),
        5,
    )


@pytest.mark.parametrize("end", ["", ";"])
def test_one_column_of_joined_answers_is_no_table(save, rng, end):
    ticks = np.array([[1, 0, 0], [1, 1, 0], [0, 1, 1], [1, 1, 1], [1, 0, 1], [0, 0, 1]])[rng.integers(6, size=90)] > 0
    cells = [";".join(np.array(["Apple", "Pear", "Plum"])[row]) + end for row in ticks]
    np.testing.assert_array_equal(read_survey(save(("Which do you eat?", cells))).ticks(1), ticks)


def test_a_header_merged_over_two_items(save, rng):
    price, service = rng.choice(["Poor", "Good", "Very good"], (2, 90))
    survey = read_survey(
        save(("Age", "", range(90)), ("How do you rate us?", "Price", price), ("", "Service", service))
    )
    assert (survey.respondents, survey[2].items) == (90, ("Price", "Service"))


@pytest.mark.parametrize(("code", "imported"), [("100", True), ("100", False), ("2", False)])
def test_two_qualtrics_codes_in_a_cell_are_no_number(save, code, imported):
    def column(name, wording, identity, cells):
        return name, wording, *[f'{{"ImportId":"{identity}"}}'] * imported, cells * 20

    added = [column(name, name, name, ["2020"] * 3) for name in ("StartDate", "EndDate", "RecordedDate")]
    ticked = column("Q1", "Which?", "QID1", ["1", f"1,{code}", code])
    survey = read_survey(save(*added, ticked, column("Q2", "Price?", "QID2", ["500", "1,000", "2,500"])))
    assert survey.ticks("Q1").sum().tolist() == [40, 40]
    assert survey["Q2"].kind != "multiple"


def test_a_grid_whose_brackets_take_turns(rng):
    brands, words = ("Orla", "Brix", "Cedar", "Dune"), ("Cheap", "Modern", "Safe", "Warm", "Smart")
    frame = pd.DataFrame({f"Which are like this: {w} [{b}]": rng.integers(2, size=90) for b in brands for w in words})
    assert read_survey(frame)[1].sides == (brands, words)


def test_one_column_whose_first_answer_holds_a_write_in(save):
    cells = ["Quince; Pear", *["Apple", "Apple; Pear", "Pear; Plum", "Plum"] * 9]
    assert read_survey(save(("Which do you eat?", cells))).respondents == 37
