"""What each platform adds to an export or leaves out of it, on synthetic answers."""

import json

import numpy as np
import pandas as pd
import pytest

from chimap.errors import ChimapWarning
from chimap.survey import read_batches, read_survey

N = 120
STEPS = ["Very poor", "Poor", "Good", "Very good"]
TIMES = [f"2025-05-01 10:{row // 60:02}:{row % 60:02}" for row in range(N)]


def qualtrics(name, wording, identity, cells, **more):
    return name, wording, json.dumps({"ImportId": identity, **more}, separators=(",", ":")), cells


def test_qualtrics_keeps_items_named_like_its_own_columns(save, rng):
    items = ("Text", "Resolution", "Version", "Topics", "Click Count")
    survey = read_survey(
        save(
            qualtrics("SC1", "Do you own a phone?", "QID1", rng.choice(["Yes", "No"], N)),
            *(qualtrics(f"Q2_{n}", f"Rate it - {i}", f"QID2_{n}", rng.choice(STEPS, N)) for n, i in enumerate(items)),
            qualtrics(
                "Q3_Resolution", "Browser Meta Info - Resolution", "QID3_RESOLUTION", rng.choice(["8x6", "9x7"], N)
            ),
            qualtrics("Q4", "Which rooms?", "QID4", rng.choice(["1", "2", "1,2", "2,3"], N)),
            qualtrics("SC0", "Score", "SC_a1B2", rng.integers(5, size=N)),
        )
    )
    assert [(q.name, q.items) for q in survey.select()] == [("SC1", ()), ("Q2", items), ("Q4", ())]
    assert (survey["Q4"].kind, sorted(survey["Q4"].options)) == ("multiple", ["1", "2", "3"])


@pytest.mark.parametrize(
    "statuses",
    [
        ["IP Address", "Offline", "Survey Preview", "Survey Test", "Imported Spam"],
        ["Dirección IP", "Sin conexión", "Vista previa", "Prueba de encuesta", "Correo no deseado"],
        ["0", "16", "17", "2", "8"],
    ],
)
def test_qualtrics_previews_tests_and_spam_are_no_respondents(save, rng, statuses):
    status, pets = rng.integers(5, size=500), rng.choice(["Cat", "Dog"], 500)
    path = save(
        qualtrics("Status", "Response Type", "status", np.take(statuses, status)), qualtrics("Q1", "Pet?", "QID1", pets)
    )
    batches, expected = read_batches(path, rows=100), pets[status < 2].tolist()
    assert read_survey(path).answers("Q1")["Q1"].tolist() == expected
    assert ([pet for batch in batches for pet in batch.answers("Q1")["Q1"]], batches.respondents) == (
        expected,
        len(expected),
    )


def test_a_qualtrics_file_of_tests_alone_is_read_with_a_warning(save, rng):
    path = save(
        qualtrics("Status", "Response Type", "status", [2] * N),
        qualtrics("Q1", "Pet?", "QID1", rng.integers(2, size=N)),
    )
    with pytest.warns(ChimapWarning, match="Every row"):
        assert read_survey(path).respondents == N


def test_each_qualtrics_loop_has_the_base_of_those_sent_through_it(save, rng):
    sent = rng.random((2, N)) < 0.8
    ticks = (rng.random((2, 2, N)) < 0.5) & sent[:, None]
    columns = []
    for loop in range(2):
        columns += [
            qualtrics(
                f"{loop}_Q1_{n}",
                f"Shop {loop} - It is - {word}",
                f"{loop}_QID1",
                np.where(ticks[loop, n], word, ""),
                choiceId=n,
            )
            for n, word in enumerate(["Near", "Cheap"])
        ]
        columns.append(
            qualtrics(f"{loop}_Q2", f"Shop {loop} - Why?", f"{loop}_QID2_TEXT", np.where(sent[loop], "Habit", ""))
        )
    survey = read_survey(save(qualtrics("Q0", "Pet?", "QID9", rng.choice(["Cat", "Dog"], N)), *columns))
    np.testing.assert_allclose(survey.percentages(5).iloc[:, 0], 100 * ticks[1].sum(axis=1) / sent[1].sum())


def test_the_zeros_of_a_redcap_form_never_opened_are_no_answers(save, rng):
    opened = rng.random(N) < 0.8
    ticks = rng.integers(2, size=(2, N)) * opened
    boxes = [(f"aches___{n}", column) for n, column in enumerate(ticks, 1)]
    home = [("home", rng.choice(["Flat", "House"], N)), ("intake_complete", [2] * N)]
    survey = read_survey(save(("record_id", range(N)), *home, *boxes, ("health_complete", 2 * opened)))
    np.testing.assert_allclose(survey.percentages("aches").iloc[:, 0], 100 * ticks.sum(axis=1) / opened.sum())


def test_a_redcap_record_counts_once_whatever_its_events_and_instances(save, rng):
    homes, moods = rng.choice(["Flat", "House"], N), rng.choice(STEPS, (3, N))
    rows = []
    for record in range(N):
        rows += [
            (record, "start", "", "", homes[record], 2, "", ""),
            (record, "start", "diary", 1, "", "", moods[0, record], 2),
        ]
        rows += [(record, "start", "diary", 2, "", "", moods[1, record], 2)] * (record % 2)
        rows += [(record, "end", "diary", 1, "", "", moods[2, record], 2)] * (record < 50)
    headers = "id redcap_event_name redcap_repeat_instrument redcap_repeat_instance home a_complete mood b_complete"
    with pytest.warns(ChimapWarning, match="first instance"):
        survey = read_survey(save(*zip(headers.split(), zip(*rows, strict=True), strict=True)))
    found = survey.answers(["home", "mood", "end_mood"])
    assert (found["home"].tolist(), found["mood"].tolist()) == (homes.tolist(), moods[0].tolist())
    assert (found["end_mood"].dropna().tolist(), survey.asked("end_mood").sum()) == (moods[2, :50].tolist(), 50)


def test_surveymonkey_options_with_a_dash_and_questions_of_one_wording(save, rng):
    def boxes(wording, options):
        return [
            (wording * (not n), option, np.where(rng.random(N) < 0.5, option, "")) for n, option in enumerate(options)
        ]

    hours, steps, chosen = (
        ("9 - 12", "12 - 15", "Night"),
        ["1 - Poor", "2 - Fair", "3 - Good"],
        rng.integers(3, size=(2, N)),
    )
    grid = [
        ("" if i or j else "Rate us", f"{row} - {step}", np.where(chosen[i] == j, step, ""))
        for i, row in enumerate(["Food", "Staff"])
        for j, step in enumerate(steps)
    ]
    added = [("Respondent ID", "", range(N)), ("Collector ID", "", [7] * N)]
    survey = read_survey(save(*added, *boxes("When?", hours), *boxes("When?", hours), *grid))
    assert [survey[n].options for n in (3, 6, 9)] == [hours, hours, tuple(steps)]
    np.testing.assert_array_equal(survey.answers(12).iloc[:, 0], np.take(steps, chosen[1]))


def test_two_scales_for_each_item_and_brackets_in_an_item(save, rng):
    cells, items = rng.choice(STEPS, (3, 2, N)), ("Bus", "Tram [night]", "Ferry")
    dual = [
        (f"Rate [{item}][Scale {n + 1}]", cells[i, n])
        for i, item in enumerate(["Bus", "Tram", "Ferry"])
        for n in range(2)
    ]
    nested = [(f"Comfort [{item}]", rng.choice(STEPS, N)) for item in items]
    survey = read_survey(save(("id", range(N)), ("submitdate", TIMES), ("lastpage", [3] * N), *dual, *nested))
    assert [(q.columns, q.items) for q in survey.select()] == [
        ((4, 6, 8), ("Bus", "Tram", "Ferry")),
        ((5, 7, 9), ("Bus", "Tram", "Ferry")),
        ((10, 11, 12), items),
    ]
    np.testing.assert_array_equal(survey.answers(5).T, cells[:, 1])


def test_the_marks_of_a_quiz_are_no_questions_in_any_language(rng):
    river, asked = rng.choice(["Ebro", "Tajo"], N), "¿Río?"
    marks, praise = (river == "Tajo").astype(int), np.where(river == "Tajo", "Bien", "Mal")
    scores = [f"{mark}.00 / 1" for mark in marks]
    google = {
        "Marca temporal": TIMES,
        "Puntuación": scores,
        asked: river,
        f"{asked} [Puntuación]": scores,
        f"{asked} [Comentarios]": praise,
    }
    microsoft = {
        "Id": range(N),
        "Hora de inicio": TIMES,
        "Hora de finalización": TIMES,
        "Correo electrónico": "anonymous",
    }
    microsoft |= {"Nombre": None, "Total de puntos": marks, "Comentarios del cuestionario": praise, asked: river}
    microsoft |= {f"Puntos: {asked}": marks, f"Comentarios: {asked}": praise}
    for columns in (google, microsoft):
        assert [question.wording for question in read_survey(pd.DataFrame(columns)).select()] == [asked]


def test_a_redcap_question_may_be_named_like_a_status(save, rng):
    done = rng.choice(["Yes", "No"], N)
    survey = read_survey(save(("record_id", range(N)), ("task_complete", done), ("intake_complete", [2] * N)))
    assert survey.answers().iloc[:, 0].tolist() == done.tolist()


def test_surveymonkey_options_with_a_dash_and_codes_of_their_own_are_one_list(save, rng):
    options = ("Bus - near", "Bus - far", "Boat - near", "Boat - far")
    boxes = (("Used?" * (n == 1), option, rng.choice([str(n), ""], N)) for n, option in enumerate(options, 1))
    survey = read_survey(save(("Respondent ID", "", range(N)), ("Collector ID", "", [7] * N), *boxes))
    assert [question.options for question in survey.select()] == [options]


def test_the_sheet_of_a_repeated_group_is_not_the_respondents(tmp_path, rng):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        pd.DataFrame({"roof": rng.choice(["Tin", "Tile"], 20), "_index": range(20)}).to_excel(book, sheet_name="homes")
        members = {"age": rng.integers(90, size=200), "_index": range(200), "_parent_index": np.arange(200) // 10}
        pd.DataFrame(members).to_excel(book, sheet_name="members")
    assert read_survey(tmp_path / "a.xlsx").respondents == 20


def test_a_translated_microsoft_quiz_without_names_loses_its_marks(save):
    times = ["2026/01/02 10:00:00"] * 4
    leading = ("ID", [1, 2, 3, 4]), ("Startzeit", times), ("Fertigstellungszeit", times)
    path = save(*leading, ("Capital?", ["Oslo", "Rome"] * 2), ("Punkte – Capital?", [0, 1] * 2))
    assert [question.name for question in read_survey(path).select()] == ["Capital?"]


def test_what_qualtrics_writes_for_a_blank_is_in_no_mean(save):
    warmth = [*range(0, 101, 5), -99, -99]
    path = save(("Q1_1", "How warm? - Trams", '{"ImportId":"QID1_1"}', warmth))
    scores = read_survey(path).scores(1).iloc[:, 0]
    assert (scores.count(), scores.mean()) == (21, 50)


def test_the_order_in_which_qualtrics_showed_the_answers_is_no_ranking(rng):
    orders = rng.permuted(np.tile([1, 2, 3], (60, 1)), axis=1)
    frame = pd.DataFrame(orders, columns=[f"best_ADO_{place}" for place in (1, 2, 3)])
    survey = read_survey(frame.assign(best=np.resize(["Oak", "Elm"], 60), best_4_TEXT=""))
    assert [question.name for question in survey.select()] == ["best"]
