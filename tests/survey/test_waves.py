"""The wave of each respondent, in synthetic files."""

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest

from chimap import read_survey, write_codebook
from chimap.errors import ChimapError, ChimapWarning, Topic
from chimap.survey.waves.signs import unstated_waves

SPRINGS = pd.DatetimeIndex(np.concatenate([pd.date_range(f"{y}-03-05", periods=20).repeat(3) for y in (2021, 2022)]))


def people(n, **columns):
    return pd.DataFrame({"Pet": np.resize(["Cat", "Dog", "Fish"], n), "Hat": np.resize(["Cap", "Fez"], n), **columns})


def sizes(*sources, **stated):
    survey = read_survey(*sources, overrides=stated)
    return list(survey.lone_answers(survey.wave).value_counts(sort=False).items())


@pytest.mark.parametrize(
    "written",
    [
        SPRINGS,
        *(SPRINGS.strftime(form) for form in ("%Y-%m-%dT10:00:00Z", "%d/%m/%Y", "%m/%d/%Y 9:30 PM", "%d.%m.%y")),
        *(SPRINGS.strftime(form) for form in ("%d-%b-%Y", "%d%b%Y", "%B %d, %Y", "%B %Y", "%Y-%m", "%m/%Y")),
        SPRINGS.strftime("%Y%m%d").astype(int),
        (SPRINGS - pd.Timestamp("1899-12-30")).days + 0.5,
        (SPRINGS - pd.Timestamp("1970-01-01")).days * 86_400,
        (SPRINGS - pd.Timestamp("1970-01-01")).days * 86_400_000,
        [(day.toordinal() - pd.Timestamp("1582-10-14").toordinal()) * 86_400 for day in SPRINGS],
    ],
    ids=lambda written: str(written[0]),
)
def test_dates_are_read_as_files_hold_them(written):
    assert sizes(people(120, When=written).iloc[::-1], wave="When") == [("Mar 2021", 60), ("Mar 2022", 60)]


def test_a_round_over_new_year_is_one_wave_and_a_stray_date_is_in_none():
    days = [
        *pd.date_range("2018-12-10", periods=40),
        *pd.date_range("2019-12-10", periods=40),
        pd.Timestamp(2001, 1, 1),
    ]
    assert sizes(people(81, When=days), wave="When") == [("Dec 2018", 40), ("Dec 2019", 40)]


@pytest.mark.parametrize(
    ("days", "period", "first", "count"),
    [(900, None, "2021", 3), (365, None, "Q1 2021", 4), (120, None, "Jan 2021", 4), (365, "month", "Jan 2021", 12)],
)
def test_fieldwork_that_never_pauses_is_cut_by_the_calendar(days, period, first, count):
    found = sizes(people(days, When=pd.date_range("2021-01-01", periods=days)), wave="When", period=period)
    assert (found[0][0], len(found), sum(size for _, size in found)) == (first, count, days)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (["10", "2", "1"], ["Wave 1", "Wave 2", "Wave 10"]),
        (["Q1 2021", "Q4 2020", "Q2 2021"], ["Q4 2020", "Q1 2021", "Q2 2021"]),
        (["Spring", "Autumn", "Winter"], ["Spring", "Autumn", "Winter"]),
        (["Post", "Pre"], ["Pre", "Post"]),
        (["Endline", "Baseline", "Midline"], ["Baseline", "Midline", "Endline"]),
        (["2022", "2019"], ["2019", "2022"]),
    ],
)
def test_waves_in_words_are_put_in_order(given, expected):
    assert [name for name, _ in sizes(people(120, Round=np.resize(given, 120)), wave="Round")] == expected


def test_labelled_waves_keep_the_order_of_their_codes(tmp_path):
    labels = {"w": {1: "Pilot 9", 2: "Launch 2", 3: "Good year"}}
    pyreadstat.write_sav(people(90, w=np.resize([3.0, 1, 2], 90)), tmp_path / "a.sav", variable_value_labels=labels)
    assert sizes(tmp_path / "a.sav", wave="w") == [(name, 30) for name in labels["w"].values()]


@pytest.fixture
def four_files(tmp_path, rng):
    """Two years in two languages. The second year has other questions, in another order."""
    asked = {
        "How many books did you read in the year?": ("¿Cuántos libros leíste en el año?", 40),
        "How old is the car that you drive?": ("¿Cuántos años tiene el coche que conduces?", 12),
        "What is the number of rooms in your home?": ("¿Cuál es el número de habitaciones de tu casa?", 5),
        "How many minutes do you walk in a day?": ("¿Cuántos minutos caminas en un día?", 200),
        "How much do you pay for the rent?": ("¿Cuánto pagas por el alquiler?", 900),
        "How many plants are there in your garden?": ("¿Cuántas plantas hay en tu jardín?", 70),
    }
    paths = []
    for year, places in ((2020, [0, 1, 2, 3]), (2021, [4, 3, 5, 0, 2])):
        for language in ("en", "es"):
            columns = {"Timestamp": pd.date_range(f"{year}-05-13", periods=60, freq="5h")}
            for english, (spanish, most) in (list(asked.items())[place] for place in places):
                columns[english if language == "en" else spanish] = rng.integers(most // 2, most + 1, 60)
            paths.append(tmp_path / f"{language}{'ab'[year - 2020]}.csv")
            pd.DataFrame(columns).to_csv(paths[-1], index=False)
    return paths


@pytest.mark.parametrize("order", [(0, 1, 2, 3), (2, 0, 3, 1), (0, 3, 1, 2)])
def test_translations_join_the_wave_that_they_were_fielded_in(four_files, order):
    paths = [four_files[place] for place in order]
    assert sizes(*paths, wave="(file)") == [("May 2020", 120), ("May 2021", 120)]
    survey = read_survey(*paths)
    walked = np.concatenate([pd.read_csv(path).filter(like="minut").iloc[:, 0] for path in paths])
    assert survey.scores("How many minutes do you walk in a day?").iloc[:, 0].tolist() == walked.tolist()
    assert [note.code for note in unstated_waves(survey)] == [Topic.WAVES]


def test_the_user_can_name_the_wave_of_each_file(four_files):
    assert sizes(*four_files, wave_names=["Old", "Old", "Old", "New"]) == [("Old", 180), ("New", 60)]


def test_undated_files_follow_the_numbers_in_their_names(tmp_path):
    for number in (10, 9):
        people(30 + number).to_csv(tmp_path / f"pets_{number}_final.csv", index=False)
    assert sizes(*sorted(tmp_path.iterdir()), wave="(file)") == [("Wave 9", 39), ("Wave 10", 40)]


@pytest.mark.parametrize(
    ("stated", "message"),
    [
        ({"wave": "(file)"}, "two files or more"),
        ({"wave": "Same"}, "gives 1 wave"),
        ({"wave": "When", "period": "day"}, "gives 90 wave"),
        ({"wave": "Pet", "period": "year"}, "holds none"),
        ({"wave": "When", "period": "decade"}, "period must be"),
        ({"wave": "Whn"}, "wave: There is no question"),
    ],
)
def test_waves_that_cannot_be_made_are_refused_with_the_cause(stated, message):
    with pytest.raises(ChimapError, match=message):
        read_survey(people(90, Same="x", When=pd.date_range("2021-01-01", periods=90)), overrides=stated)


@pytest.mark.parametrize(
    ("columns", "option"),
    [
        ({"Wave": np.resize([1, 2], 120)}, "--wave Wave"),
        ({"End date": SPRINGS}, "--wave 'End date'"),
        ({"End date": pd.date_range("2021-01-01", periods=120, freq="7D")}, "--wave 'End date'"),
        ({"End date": pd.date_range("2021-01-01", periods=120)}, None),
        ({"Date of birth": pd.date_range("1980-01-01", periods=120, freq="50D")}, None),
        ({"Year": np.resize([1, 2, 3], 120)}, None),
    ],
)
def test_the_analyst_is_told_of_plain_waves_only(columns, option):
    notes = unstated_waves(read_survey(people(120, **columns)))
    assert [note.rpartition("add ")[2] for note in notes] == ([f"{option}."] if option else [])


def test_a_reworded_question_is_confirmed_in_the_codebook(tmp_path):
    old, new = "Do you cycle to work?", "Do you cycle to your place of work these days?"
    first, second = (people(60, **{wording: np.resize(["Yes", "No"], 60)}) for wording in (old, new))
    survey = read_survey(first, second, overrides={"wave": "(file)"})
    path = write_codebook(survey, tmp_path / "codebook.xlsx")
    assert read_survey(first, second, codebook=path).asked(old).sum() == 60
    book = openpyxl.load_workbook(path)
    (row,) = (row for row in book["Survey"] if row[0].value == "Same question?")
    row[0].value = "Same question"
    book.save(path)
    with pytest.warns(ChimapWarning, match="passed over"):
        assert read_survey(first, second, codebook=path).asked(old).sum() == 120


def test_dates_that_fit_both_ways_are_read_as_the_shorter_fieldwork_with_a_warning():
    days = [f"4/{day}/{year}" for year in (2021, 2022) for day in range(2, 12)] * 4
    with pytest.warns(ChimapWarning, match="month first"):
        assert sizes(people(80, When=days), wave="When") == [("Apr 2021", 40), ("Apr 2022", 40)]
