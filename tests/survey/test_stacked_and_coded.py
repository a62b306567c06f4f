"""Waves in one file, declared exemptions, and numbers that are no quantities. The surveys are synthetic."""

import json

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from chimap import read_survey
from chimap.analysis.plan.profile import Profile
from chimap.narrative.about import only_weighted
from chimap.narrative.traits import Traits
from chimap.survey import read_crosstabs
from chimap.survey.codebook import write_codebook

SIZE = 400
EARLY = np.arange(SIZE) < 240


@pytest.fixture
def pets(rng):
    return pd.DataFrame({"Pet": rng.choice(["Cat", "Dog"], SIZE)})


@pytest.fixture
def labelled(tmp_path):
    def read(codes, labels, wording="", missing=()):
        options = {"variable_value_labels": {"v": labels}, "missing_ranges": {"v": list(missing)}}
        pyreadstat.write_sav(pd.DataFrame({"v": codes}, dtype=float), tmp_path / "s.sav", "", [wording], **options)
        return read_survey(tmp_path / "s.sav")

    return read


@pytest.mark.parametrize("absent", [np.nan, 0])
def test_each_wave_of_one_file_takes_its_own_weight(rng, pets, absent, tmp_path):
    own = rng.gamma(6, 1 / 6, SIZE)
    frame = pets.assign(weight_w1=np.where(EARLY, own, absent), weight_w2=np.where(EARLY, absent, own))
    survey = read_survey(frame)
    write_codebook(survey, tmp_path / "book.xlsx")
    again = read_survey(frame, overrides=survey.reading()), read_survey(frame, codebook=tmp_path / "book.xlsx")
    for reading in (survey, *again, survey.of_columns(survey.sheets[0].columns)):
        assert_allclose(reading.weights, own)
    assert not any(question.doubt for question in survey.questions)


@pytest.mark.filterwarnings("ignore:.*count for nothing")
def test_a_stated_weight_counts_only_those_who_have_it(rng, pets):
    own = rng.gamma(6, 1 / 6, SIZE)
    frame = pets.assign(weight_w1=np.where(EARLY, own, np.nan), weight_w2=np.where(EARLY, np.nan, own))
    assert_allclose(read_survey(frame, overrides={"weight": "weight_w1"}).weights, own * EARLY)


def test_a_wave_weighted_to_the_population_does_not_swamp_the_other(rng, pets):
    own = rng.gamma(6, 1 / 6, SIZE)
    waves = {"sampling weight 1": np.where(EARLY, own, np.nan), "sampling weight 2": np.where(EARLY, np.nan, 900 * own)}
    assert read_survey(pets.assign(**waves)).weights[~EARLY].mean() == pytest.approx(own[EARLY].mean())


@pytest.mark.filterwarnings("ignore:.*count for nothing")
@pytest.mark.parametrize("main", [EARLY, ~EARLY])
@pytest.mark.parametrize("name", ["weight_north", "weight_boost"])
def test_a_separate_sample_stays_out_of_the_figures(rng, pets, name, main):
    own = rng.choice(rng.uniform(0.96, 1.04, 20), SIZE)
    frame = pets.assign(**{name: np.where(main, np.nan, own)}, weight=np.where(main, own, np.nan))
    survey = read_survey(frame)
    for reading in (survey, read_survey(frame, overrides=survey.reading())):
        assert_allclose(reading.weights, own * main)
    assert name in survey["weight"].doubt
    assert f"the weight “weight”. The other {np.count_nonzero(~main)} are left out" in only_weighted(Traits(survey))


@pytest.mark.parametrize("part", ["Wave", "Country", "País"])
def test_a_column_of_waves_or_countries_joins_weights_of_any_names(rng, pets, part):
    own = rng.choice(rng.uniform(0.96, 1.04, 20), SIZE)
    weights = {"weight_launch": np.where(EARLY, own, np.nan), "weight_repeat": np.where(EARLY, np.nan, own)}
    assert_allclose(read_survey(pets.assign(**{part: 2 - EARLY}, **weights)).weights, own)


def test_overlapping_waves_make_no_whole_weight(rng, pets):
    own, later = rng.uniform(0.96, 1.04, SIZE), np.arange(SIZE) > 150
    survey = read_survey(pets.assign(weight_w1=np.where(EARLY, own, np.nan), weight_w2=np.where(later, own, np.nan)))
    assert survey.weight is None
    assert "none is used" in survey["weight_w1"].doubt


@pytest.mark.parametrize(
    ("label", "is_declared", "share"),
    [
        *((label, True, 50) for label in ("Didn't take it", "No garden", "Keine Kinder", "Form B")),
        *((label, True, 40) for label in ("No clear view", "Would not attend", "None of these", "No lo sabe aún")),
        *((label, True, 40) for label in ("Not very much", "Noch nicht entschieden", "No quiero decir el monto")),
        ("Didn't take it", False, 40),
    ],
)
def test_a_declared_reason_why_a_question_did_not_apply_leaves_the_base(labelled, label, is_declared, share):
    codes, labels = np.repeat([1, 2, 7, 8], [40, 30, 20, 10]), {1: "Passed", 2: "Failed", 7: label, 8: "Refused"}
    survey = labelled(codes, labels, missing=[7, 8] if is_declared else [8])
    assert survey.percentages("v").loc["Passed"].item() == pytest.approx(share)
    assert survey.asked("v").sum() == 4000 / share


@pytest.mark.parametrize(("no", "away", "label"), [(2, -1, "Never sent it back"), (0, 9, "No diary"), (2, 0, "")])
def test_a_third_code_beside_yes_and_no_is_no_unticked_box(rng, tmp_path, no, away, label):
    ticks, names = rng.random((SIZE, 3)) < 0.6, ["b_1", "b_2", "b_3"]
    frame = pd.DataFrame(np.where(EARLY[:, None], np.where(ticks, 1.0, no), away), columns=names)
    labels = dict.fromkeys(names, {1: "Yes", no: "No"} | ({away: label} if label else {}))
    wording = [f"Places visited: {place}" for place in ("Pool", "Park", "Zoo")]
    pyreadstat.write_sav(frame, tmp_path / "s.sav", column_labels=wording, variable_value_labels=labels)
    assert_allclose(read_survey(tmp_path / "s.sav").percentages("b_1").iloc[:, 0], 100 * ticks[EARLY].mean(axis=0))


def test_a_bare_zero_for_the_other_ballot_leaves_the_base(labelled):
    survey = labelled(
        np.repeat(range(5), [100, 10, 20, 30, 40]), dict(enumerate(["Very poor", "Poor", "Good", "Very good"], 1))
    )
    assert survey.percentages("v").loc["Good"].item() == pytest.approx(30)


@pytest.mark.parametrize(
    ("wording", "answers", "is_demographic"),
    [
        ("Education", ["Very important", "Fairly important", "Not important"], False),
        ("Your province", ["Very attached", "Fairly attached", "Not at all attached"], False),
        ("Household income last year", ["Got better", "Got worse", "Stayed the same"], False),
        ("Education", ["Low", "Medium", "High"], True),
        ("Citizenship", ["Citizen", "Not a citizen"], True),
        ("Work status", ["Working", "Not working"], True),
        ("Bildung", ["Niedrig", "Mittel", "Hoch"], True),
        ("Area you live in: urban or rural", ["Very urban", "Fairly urban", "Fairly rural", "Very rural"], True),
    ],
)
def test_a_judgement_of_a_subject_is_no_demographic(labelled, rng, wording, answers, is_demographic):
    survey = labelled(rng.integers(len(answers), size=SIZE) + 1, dict(enumerate(answers, 1)), wording)
    assert (survey["v"].role == "demographic") == is_demographic


@pytest.mark.parametrize("form", ["{}{:02}", "{}.{:02}", "{}:{:02}", "{}{:02}17"])
def test_times_of_day_are_no_quantity(rng, pets, form):
    times = [form.format(*time) for time in rng.integers([7, 0], [22, 60], (SIZE, 2))]
    assert read_survey(pets.assign(began=times))["began"].reason == "times of day"


@pytest.mark.parametrize(
    ("endings", "kind"), [(range(40, 60), "ignored"), (range(0, 60, 5), "number"), (range(30), "number")]
)
def test_round_amounts_and_short_series_are_no_times(rng, pets, endings, kind):
    assert read_survey(pets.assign(v=100 * rng.integers(1, 9, SIZE) + rng.choice(endings, SIZE)))["v"].kind == kind


@pytest.mark.parametrize("name", ["sample_code", "Batch no", "Census tract", "Gemeindekennziffer", "kod pocztowy"])
def test_numbers_under_the_name_of_a_code_are_options(rng, pets, name):
    assert read_survey(pets.assign(**{name: rng.choice(rng.integers(3000, 9000, 40), SIZE)}))[name].kind == "single"


@pytest.mark.parametrize("code", [999.9, 666, -100])
def test_rarer_missing_codes_are_left_out_of_a_mean(rng, pets, code):
    lengths = rng.normal(60, 8, SIZE).round(1)
    scores = read_survey(pets.assign(Length=np.where(np.arange(SIZE) < 20, code, lengths))).scores("Length")
    assert scores["Length"].mean() == pytest.approx(lengths[20:].mean())


@pytest.mark.parametrize(("size", "off", "is_slip"), [(70, 0, True), (70, 6, True), (35, 0, False)])
def test_a_lone_value_beside_a_batterys_steps_is_a_slip_if_they_are_common(rng, size, off, is_slip):
    frame = pd.DataFrame({f"q4_{item}": rng.permutation(np.arange(size) % 5 + 1) for item in "abcd"})
    frame.iloc[3, 1] = off
    assert read_survey(frame).scores("q4_a").count().sum() == frame.size - is_slip


@pytest.mark.parametrize("stated", [{}, {"q4": {"items": list("12345")}}])
def test_five_numbered_items_rated_from_one_to_five_are_five_ratings(rng, stated):
    frame = pd.DataFrame(rng.integers(1, 6, (SIZE, 5)), columns=[f"q4_{item}" for item in range(1, 6)])
    assert_array_equal(read_survey(frame, overrides={"questions": stated}).scores("q4"), frame)


def test_a_battery_that_a_study_states_as_mentions_is_read_so(rng):
    steps = ["Never", "Rarely", "Often", "Always"]
    frame = pd.DataFrame({f"Drink [{item}]": rng.choice(steps, SIZE) for item in ("Tea", "Milk", "Soda")})
    stated = {"name": "Drink", "columns": [1, 2, 3], "kind": "multiple", "options": steps}
    shares = read_survey(frame, overrides={"questions": [stated]}).percentages("Drink")["Drink"]
    assert shares.to_dict() == pytest.approx({step: 100 * frame.eq(step).any(axis=1).mean() for step in steps})


def test_declined_is_the_side_that_improved_lacks(rng):
    def non_answers(*answers):
        return read_survey(pd.DataFrame({"v": rng.choice(answers, SIZE)}))["v"].non_answers

    assert non_answers("Improved", "Stayed the same", "Declined") == ()
    assert non_answers("Better", "Stayed the same", "Worse", "Declined") == ("Declined",)


def test_qualtrics_questions_are_known_by_their_wording_and_their_commas(rng, save):
    def column(name, wording, identity, answers):
        return name, wording, json.dumps({"ImportId": identity}), np.resize(answers, SIZE)

    survey = read_survey(
        save(
            column("Status", "Antworttyp", "status", ["IP-Adresse"] * 4 + ["Umfragevorschau"]),
            column("Progress", "Which stage have you reached?", "QID1", ["Plans", "Walls", "Roof"]),
            column("Q2", "What fits?", "QID2", ["Cheap", "Cheap,Light", "Cheap,Solid", "Cheap,Light,Solid"]),
        )
    )
    assert (survey.respondents, survey["Progress"].kind) == (320, "single")
    assert survey.percentages("Q2").loc["Cheap"].item() == 100


def test_a_microsoft_quiz_is_known_by_its_addresses_in_any_language(rng, save):
    times, towns = ["2026-01-02 10:00:00"] * SIZE, rng.choice(["Oulu", "Turku"], SIZE)
    leading = ("ID", range(SIZE)), ("Alku", times), ("Loppu", times), ("Osoite", ["anonymous"] * SIZE)
    path = save(*leading, ("Nimi", [""] * SIZE), ("Missä?", towns), ("Pisteet - Missä?", (towns == "Oulu") * 1))
    assert [question.name for question in read_survey(path).select()] == ["Missä?"]


def test_surveymonkey_options_that_only_look_like_a_grid_stay_one_list(rng, save):
    options = ("Bus - local", "Bus - express", "Train - local", "Train - express")
    boxes = (("How?" * (o == options[0]), o, np.where(rng.random(SIZE) < 0.5, o, "")) for o in options)
    assert (
        read_survey(save(("Respondent ID", "", range(SIZE)), ("Collector ID", "", [7] * SIZE), *boxes))[3].options
        == options
    )


def test_a_crosstab_may_have_a_column_of_codes_and_one_of_stars(tmp_path):
    (tmp_path / "t.csv").write_text("Code,Shop,Town,Sig.,Farm\nA1,Mill,12,*,45\nB2,Dairy,30,,8\nC3,Forge,52,**,19\n")
    (table,) = read_crosstabs(tmp_path / "t.csv")
    assert table.counts.to_dict("split")["data"] == [[12, 45], [30, 8], [52, 19]]
    assert list(table.counts.index) == ["Mill", "Dairy", "Forge"]


@pytest.mark.parametrize(
    ("name", "days", "is_dated"),
    [("Date", [15, 15], False), ("Production date", [15, 16], False), ("Date", [15, 16], True)],
)
def test_the_date_of_a_file_is_not_that_of_its_fieldwork(pets, name, days, is_dated):
    dates = np.where(EARLY, *(f"{day}.06.2020" for day in days))
    assert bool(read_survey(pets.assign(**{name: dates})).dated) is is_dated


@pytest.mark.parametrize("name", ["upm", "psu"])
def test_the_primary_unit_goes_before_the_clusters_within_it(pets, name):
    rows = np.arange(SIZE)
    assert read_survey(pets.assign(cluster=rows // 5, **{name: rows // 10})).psu == name


@pytest.mark.parametrize("wording", ["Número de identificación del entrevistador", "Code de l'enquêteur"])
def test_an_interviewers_number_is_no_quantity(labelled, rng, wording):
    assert labelled(rng.integers(5100, 5180, SIZE), {}, wording)["v"].role == "fieldwork"


def test_labels_that_share_their_numbers_are_types(labelled, rng):
    types = [f"{adults} adults{rest}" for adults in range(2, 14) for rest in ("", " and children")]
    question = labelled(rng.integers(1, 25, SIZE), dict(enumerate(types, 1)))["v"]
    assert (question.kind, list(question.valid_options)) == ("single", types)


def test_a_word_of_one_character_is_an_answer(labelled, rng):
    steps = ["상", "중상", "중", "중하", "하"]
    assert list(labelled(rng.integers(1, 6, SIZE), dict(enumerate(steps, 1)))["v"].valid_options) == steps


@pytest.mark.parametrize("label", ["(НЕ ЗАЧИТЫВАТЬ) Затруднились ответить/отказ", "затрудняется ответить (не читать)"])
def test_russian_non_answers_in_any_person(labelled, rng, label):
    labels = {1: "Затруднений нет", 2: "Денег мало", 3: label}
    assert labelled(rng.integers(1, 4, SIZE), labels)["v"].non_answers == (label,)


def test_places_with_their_states_initials_are_names(rng):
    places = ["".join(rng.choice(list("bdgkptaiou"), 7)).title() + " TX" for _ in range(300)]
    survey = read_survey(pd.DataFrame({"v": rng.choice(places, SIZE)}))
    assert Profile(survey["v"], survey, survey, False).holds_names()


@pytest.mark.parametrize(("days_apart", "is_left_out"), [(2, True), (-2, True), (0.25, False)])
def test_a_box_that_a_tracker_offered_for_a_time_is_of_those_asked_then(rng, days_apart, is_left_out):
    dates = pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(SIZE) * days_apart, "D")
    ticks = {"Oak": rng.random(SIZE) < 0.5, "Elm": rng.random(SIZE) < 0.5, "Fir": ~EARLY & (np.arange(SIZE) % 2 == 0)}
    frame = pd.DataFrame({f"Which do you know? [{name}]": np.where(has, "Yes", "No") for name, has in ticks.items()})
    survey = read_survey(frame.assign(Timestamp=dates.strftime("%Y-%m-%d")))
    shares = survey.percentages(1).iloc[:, 0]
    assert shares["Fir"] == pytest.approx(50 if is_left_out else 20)
    assert shares["Oak"] == pytest.approx(100 * ticks["Oak"].mean())


@pytest.mark.parametrize("codes", [(1, 2, 3), (1, 0, 9), (1, 2, -1)])
@pytest.mark.parametrize("label", ["Never had one", "Didn't take", "Kein Auto"])
def test_an_undeclared_denial_beside_yes_and_no_stays_in_the_base(labelled, codes, label):
    survey = labelled(np.repeat(codes, [26, 27, 47]), dict(zip(codes, ["Yes", "No", label], strict=True)))
    assert survey.percentages("v").iloc[:, 0].to_dict() == pytest.approx({"Yes": 26, "No": 27, label: 47})


@pytest.mark.parametrize(("are_the_same", "share"), [(True, 50), (False, 25)])
def test_a_denial_leaves_the_base_only_if_the_same_people_give_it_throughout(rng, tmp_path, are_the_same, share):
    codes, shuffled = np.repeat([1.0, 0, 9, 9], SIZE // 4), SIZE // 2 if are_the_same else SIZE
    frame = pd.DataFrame({f"t_{n}": np.append(rng.permutation(codes[:shuffled]), codes[shuffled:]) for n in (1, 2, 3)})
    labels = {key: {0: "No", 1: "Yes", 9: "Didn't take"} for key in frame}
    pyreadstat.write_sav(frame, tmp_path / "s.sav", variable_value_labels=labels)
    shares = read_survey(tmp_path / "s.sav").percentages("t_1")
    assert shares.loc["Yes" if "Yes" in shares.index else shares.index[0]].iloc[0] == pytest.approx(share)


@pytest.mark.parametrize(
    ("names", "places"),
    [
        (("weight_fr", "weight_de"), {}),
        (("poids_france", "wt_italy"), {}),
        (("weight_alpha", "weight_beta"), {"v3": ("Österreich", "Schweiz")}),
        (("weight_alpha", "weight_beta"), {"Country of fieldwork": (7, 9)}),
    ],
)
def test_each_country_of_one_file_takes_its_own_weight(rng, pets, names, places):
    own = np.resize([0.96, 1.04, 0.98, 1.02], SIZE)
    weights = {name: np.where(rows, own, np.nan) for name, rows in zip(names, (EARLY, ~EARLY), strict=True)}
    frame = pets.assign(**weights, **{name: np.where(EARLY, *codes) for name, codes in places.items()})
    assert_allclose(read_survey(frame).weights, own)


@pytest.mark.filterwarnings("ignore:.*count for nothing")
def test_a_state_is_not_pooled_with_its_nation(pets):
    own = np.resize([0.96, 1.04, 0.98, 1.02], SIZE)
    frame = pets.assign(weight_us=np.where(EARLY, own, np.nan), weight_texas=np.where(EARLY, np.nan, own))
    assert_allclose(read_survey(frame.assign(Sample=np.where(EARLY, "USA", "Texas"))).weights, own * EARLY)


@pytest.mark.parametrize(
    ("wording", "has_mean"),
    [
        *((text, False) for text in ("Household number", "Dwelling no.", "Serial number of household")),
        *((text, False) for text in ("Número do questionário", "Nº de vivienda", "Laufende Nummer", "Progressivo")),
        *((text, False) for text in ("Day of birth", "DS2_A. Día nacimiento", "DIA DA ENTREVISTA")),
        *((text, True) for text in ("Number of visits", "Total number", "Número de personas en el hogar")),
    ],
)
@pytest.mark.parametrize("most", [5, 40])
def test_a_serial_number_has_no_mean(rng, labelled, wording, has_mean, most):
    survey = labelled(np.minimum(rng.geometric(3 / most, SIZE), most), {999: "Refused"}, wording)
    assert (survey["v"].kind == "number") is has_mean


@pytest.mark.parametrize(("yes", "no"), [("Selected", "Not selected"), ("ausgewählt", "nicht ausgewählt")])
def test_a_lone_box_that_writes_no_no_is_not_ticked_by_all(pets, tmp_path, yes, no):
    frame = pd.DataFrame({"school": np.arange(SIZE) // 40 + 1.0, "box": np.where(EARLY, 1, np.nan)})
    labels = {"school": dict(enumerate("ABCDEFGHIJ", 1)), "box": {0: no, 1: yes}}
    pyreadstat.write_sav(frame, tmp_path / "s.sav", variable_value_labels=labels)
    assert read_survey(tmp_path / "s.sav").percentages("box").iloc[0, 0] == pytest.approx(60)


@pytest.mark.parametrize(("limit", "is_cut"), [(60, True), (57, False)])
def test_an_option_that_a_labels_limit_cut_is_counted_whole(labelled, limit, is_cut):
    walk, swim, ride = "Walking by the old canal", "Swimming in the lake", "Riding a bicycle to work"
    cells = [walk, swim, ride, f"{walk}, {swim}", f"{swim}, {ride}", f"{walk}, {ride}", f"{walk}, {swim}, {ride}"]
    labels = dict(enumerate(sorted(cell[:limit] for cell in cells), 1))
    survey = labelled(np.repeat(list(labels), 10), labels)
    assert survey.percentages("v").loc[ride].item() == pytest.approx(100 * (3 + is_cut) / 7)
    assert ("counted too low" in (survey["v"].doubt or "")) is is_cut


@pytest.mark.parametrize(("code", "label"), [(-3, "Panelausfall"), (8, "Lost to follow-up")])
@pytest.mark.parametrize("are_recodes", [False, True])
def test_a_code_that_the_same_people_have_throughout_a_block_is_no_answer(rng, tmp_path, code, label, are_recodes):
    given = np.resize([1.0, 2], EARLY.sum())
    frame = pd.DataFrame({name: given if are_recodes else rng.permutation(given) for name in ("lawn", "shed", "pond")})
    labels = {name: {1: "Front", 2: "Back", code: label} for name in frame}
    pyreadstat.write_sav(frame.reindex(range(SIZE), fill_value=code), tmp_path / "s.sav", variable_value_labels=labels)
    share = read_survey(tmp_path / "s.sav").percentages("lawn").loc["Front"].item()
    assert share == pytest.approx(30 if are_recodes else 50)


def test_a_last_answer_that_only_holds_a_low_word_is_no_lowest_step(labelled):
    labels = dict(enumerate(["Excellent", "Good", "Fair", "Poor", "Was unaware of the scheme"], 1))
    assert labelled(np.resize(list(labels), SIZE), labels)["v"].kind == "single"


@pytest.mark.parametrize(("named", "kind"), [(12, "single"), (11, "number")])
def test_codes_beside_a_long_list_of_names_have_no_mean(rng, labelled, named, kind):
    labels = {code: f"{letter * 4} party" for code, letter in enumerate("ABCDEFGHIJKL"[:named], 10)}
    assert labelled(rng.integers(10, 60, SIZE) * rng.choice([1, 5], SIZE), labels)["v"].kind == kind
