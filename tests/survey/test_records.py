"""Columns that pass for something else: measures, codes, computed scores and translations. All data are synthetic."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from chimap import read_survey
from chimap.lexicon.shortening import unnumbered
from chimap.survey.files.labelled import _set_wording, _shared_question
from chimap.text import guess_language

N = 400
STEPS = ["Very poor", "Poor", "Good", "Very good"]


def read(columns, **options):
    size = len(next(iter(columns.values())))
    return read_survey(pd.DataFrame(columns | {"Pet": np.resize(["Cat", "Dog", "Dog"], size)}), **options)


def spss(folder, columns, wordings=None, labels=None):
    frame = pd.DataFrame(columns, dtype=float)
    pyreadstat.write_sav(frame, folder / "s.sav", column_labels=wordings, variable_value_labels=labels)
    return read_survey(folder / "s.sav")


@pytest.mark.parametrize(
    ("name", "mean", "is_weight"),
    [
        ("Parcel weight", 1.003, False),
        ("Risk factor", 1.02, False),
        ("Quota weight", 1.001, True),
        ("q_wt", 1.02, True),
    ],
)
def test_rounded_values_under_a_measures_name_must_average_exactly_one(name, mean, is_weight):
    values = np.resize([0.8, 0.9, 1.1, 1.2], N)
    values[: round((mean - 1) * N * 100 / 5)] += 0.05
    assert read({name: values.round(2)}).weight == (name if is_weight else None)


@pytest.mark.parametrize("prefix", ["v", "hv"])
@pytest.mark.parametrize("scale", [1_000_000, 1_000])
def test_the_design_of_a_dhs_file(rng, prefix, scale):
    units = np.arange(N) // 10 + 1
    names = [prefix + number for number in ("005", "021", "022")]
    values = (rng.uniform(0.4, 1.6, 41)[units] * scale).round(), units, (units - 1) // 10 + 1
    survey = read(dict(zip(names, values, strict=True)))
    assert [survey.weight, survey.psu, survey.strata] == (names if scale > 1_000 else [None] * 3)


def test_ea_is_the_unit_only_if_its_rows_lie_together(rng):
    areas = np.arange(N) // 10 + 1
    assert read({"EA": areas}).psu == "EA"
    assert read({"EA": rng.permutation(areas)}).psu is None


@pytest.mark.parametrize(
    ("above", "left_out"), [([8, 9, 9, 9, 9], ("8", "9")), ([8, 9, 9, 9], ()), ([8] * 9, ()), ([6, *[9] * 5], ())]
)
def test_codes_above_a_count(above, left_out):
    assert read({"Number of children": [0, 1, 2, 3] * 50 + above})[1].non_answers == left_out


def test_the_other_form_is_in_no_base(tmp_path):
    labels = {"a": dict(enumerate(STEPS, 1)) | {9: "Form B"}, "form": {1: "Form A", 9: "Form B"}}
    survey = spss(tmp_path, {"a": [1, 2, 3, 4, 9, 9, 9, 9] * 20, "form": [1, 9] * 80}, labels=labels)
    assert survey.percentages("a").iloc[:, 0]["Good"] == pytest.approx(25)
    assert survey["form"].valid_options == ("Form A", "Form B")


@pytest.mark.parametrize("items", [("Size [cm", "Site", "Desk]"), ("Site", "Desk]", "Door"), ("Site", "Size [cm")])
def test_a_lone_bracket_splits_no_grid(rng, items):
    assert read({f"Rate [{item}]": rng.choice(STEPS, N) for item in items})[1].items == items


@pytest.mark.parametrize(
    ("name", "digits", "is_personal"),
    [("Autre contact", 9, True), ("Amount", 8, False), ("Son téléphone", 7, True), ("Son téléphone", 6, False)],
)
def test_long_numbers_that_some_gave(rng, name, digits, is_personal):
    values = np.where(np.arange(N) % 2, rng.integers(10 ** (digits - 1), 10**digits, N), np.nan)
    assert (read({name: values})[1].role == "personal") is is_personal


def test_round_amounts_stay_quantities(rng):
    assert read({"Turnover": rng.integers(100, 999, N) * 1_000_000})[1].kind == "number"


@pytest.mark.parametrize(("first", "role"), [(255, "paradata"), (260, None)])
def test_a_display_order_is_even(first, role):
    assert read({"order_q4": ["Up"] * first + ["Down"] * (N - first)})[1].role == role


@pytest.mark.parametrize(("items", "role"), [(3, "recode"), (30, "recode"), (31, None)])
def test_totals_of_ratings(rng, items, role):
    ratings = rng.integers(1, 6, (N, items))
    columns = {f"Rate [thing {place}]": ratings[:, place] for place in range(items)}
    totals = {"Alpha": ratings.sum(axis=1), "Beta": ratings.mean(axis=1).round(2), "Gamma": rng.normal(3, 1, N)}
    survey = read(columns | totals)
    assert [survey[name].role for name in totals] == [role, role, None]


@pytest.mark.parametrize(("values", "role"), [(3, None), (4, "recode")])
def test_a_total_takes_several_values(values, role):
    first = np.resize(range(1, values + 1), 59)
    columns = {"Rate [bus]": first, "Rate [tram]": np.full(59, 5), "Rate [cab]": np.resize(range(1, 6), 59)}
    columns["Rate [tram]"][-1] = 3
    columns["Rate [bus]"][-1] = 3
    assert read(columns | {"Alpha": (first + columns["Rate [tram]"]) / 2})["Alpha"].role == role


def test_scores_that_spss_saved(rng):
    survey = read({"FAC1_1": rng.normal(size=N), "PRE_1": rng.integers(1, 6, N)})
    assert [question.role for question in survey.questions[:2]] == ["recode", None]


def test_an_interviews_outcome_is_no_place(rng):
    assert read({"Estado": rng.choice(["Finalizada", "Fuera de cuota"], N)})[1].role == "paradata"
    assert read({"Estado": rng.choice(["Sonora", "Jalisco"], N)})[1].role == "demographic"


@pytest.mark.parametrize(("opening", "role"), [("Interviewer: ease of contact", "paradata"), ("Random order", None)])
def test_the_section_that_the_interviewer_fills_in(tmp_path, rng, opening, role):
    names = [*(f"q{number}" for number in range(1, 22)), "z1", "z2"]
    wordings = [*(f"Topic{chr(97 + place)}" for place in range(20)), opening, "Building", "Street"]
    labels = {name: {code: f"{word} {name}" for code, word in enumerate(["Red", "Tall", "Wet"], 1)} for name in names}
    survey = spss(tmp_path, {name: rng.integers(1, 4, N) for name in names}, wordings, labels)
    assert [survey[name].role for name in ("q20", "z1", "z2")] == [None, role, role]


@pytest.mark.parametrize(("speakers", "columns", "is_doubted"), [(10, 3, True), (9, 3, False), (200, 2, False)])
def test_answers_in_two_languages(rng, speakers, columns, is_doubted):
    pairs = [("Tea", "Milk", "Thé", "Lait"), ("Sea", "Hill", "Mer", "Colline"), ("Day", "Night", "Jour", "Nuit")]
    french = np.arange(N) < speakers
    answers = {words[0]: np.array(words)[rng.integers(0, 2, N) + 2 * french] for words in pairs[:columns]}
    survey = read(answers)
    assert survey.bilingual == (set(answers) if is_doubted else set())
    assert ("two languages" in (survey["Tea"].doubt or "")) is is_doubted
    merged = {words[0]: {"recode": dict(zip(words[2:], words[:2], strict=True))} for words in pairs[:columns]}
    assert not read(answers, overrides={"questions": merged}).bilingual


@pytest.mark.parametrize(
    ("wording", "bare"),
    [
        ("Q7a1.ken. Trust the mayor", "Trust the mayor"),
        ("Q02B.centro de estudios", "centro de estudios"),
        ("(Parques (y plazas)) P4_1. ¿Cómo lo califica?", "Parques (y plazas) - ¿Cómo lo califica?"),
    ],
)
def test_numbers_that_a_name_drops(wording, bare):
    assert unnumbered(wording) == bare


def test_the_options_of_a_set_lose_their_question():
    assert _shared_question(["Q1. Any pets?: Yes - a cat", "Q1. Any pets?: None"]) == "Q1. Any pets?: "
    assert not _shared_question(["Cats: two", "Dogs: one"])
    assert _set_wording("How often?", "How many times?: Theft") == "How often? - Theft"
    assert _set_wording("Theft: codes", "How many times?: Theft") == "Theft: codes"


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("da", "det er ikke noget jeg har hørt meget om, men min chef blev sur efter mødet og talte til mig"),
        ("nb", "det er ikke noe jeg har hørt mye om, men sjefen ble sur etter møtet og snakket til meg"),
        ("sv", "det är inte något jag har hört mycket om, men chefen blev sur efter mötet och talade till mig"),
    ],
)
def test_scandinavian_languages_are_told_apart(code, text):
    assert guess_language([text]) == code


def test_identifiers_that_only_some_have(rng):
    later = np.where(np.arange(N) % 2, rng.permutation(N) * 7, np.nan)
    phones = [612345671, 698765432, *[np.nan] * (N - 2)]
    survey = read({"Case ID (second wave)": later, "Second phone": phones})
    assert [question.role for question in survey.questions[:2]] == ["identifier", "personal"]


@pytest.mark.parametrize(
    ("steps", "rare", "is_step"),
    [
        (["Never", "Rarely", "Sometimes", "Often"], "Always since my stroke", False),
        (["Strongly disagree", "Disagree", "Agree", "Strongly agree"], "Somewhat agree since my divorce", False),
        (["Strongly disagree", "Disagree", "Agree", "Strongly agree"], "Neither agree nor disagree", True),
        (["Never", "Once a year", "Once a month", "Once a week"], "Several times a day", True),
        (["Slightly happy", "Moderately happy", "Very happy"], "Not at all happy", True),
    ],
)
def test_one_persons_remark_is_no_step(steps, rare, is_step):
    question = read({"How is it?": [*steps * 50, rare]})[1]
    assert question.kind == "scale"
    assert set(question.valid_options) == {*steps, *[rare] * is_step}


def test_a_numbered_village_is_no_quantity(rng):
    assert read({"Village": rng.choice(rng.integers(1000, 9000, 60), N)})[1].kind == "single"


@pytest.mark.parametrize(
    "answers", [("Yes", "Sí", "No", "No"), ("Yes", "Oui", "No", "Non"), ("Ja", "是", "Nein", "No")]
)
def test_a_yes_in_two_languages_is_one_answer(answers):
    assert read({"Owns": np.repeat(answers, [40, 20, 30, 10])}).percentages("Owns").iloc[:, 0].tolist() == [60, 40]


@pytest.mark.parametrize(("speakers", "is_doubted"), [(20, True), (18, False)])
def test_those_who_write_yes_in_another_language_show_where_else_they_do(speakers, is_doubted):
    spanish, rows = 2 * (np.arange(N) < speakers), np.arange(N)
    answers = {
        "Owns": np.array(["Yes", "No", "Sí", "No"])[rows % 2 + spanish],
        "Drink": np.array(["Tea", "Milk", "Té", "Leche"])[rows // 2 % 2 + spanish],
    }
    assert read(answers).bilingual == ({"Drink"} if is_doubted else set())


@pytest.mark.parametrize(
    ("steps", "is_doubted"),
    [
        (["Good", "Bad", "Bueno", "Malo"], True),
        (["Never", "Often", "Always", "Jamais", "Souvent", "Toujours"], True),
        (["Good", "Bad", "Easy", "Hard"], False),
        (["Ótima", "Boa", "Regular", "Ruim", "Péssima"], False),
    ],
)
def test_the_steps_of_one_question_in_two_languages_are_doubted(steps, is_doubted):
    assert ("two languages" in (read({"Service": np.resize(steps, N)})["Service"].doubt or "")) is is_doubted


def test_items_whose_labels_do_not_pad_their_numbers_are_one_grid(rng, tmp_path):
    names = [f"Q15{item:02}" for item in range(8, 12)]
    wordings = [f"Q15.{item}. How good is the service of: {'ABCD'[item - 8]} Ltd" for item in range(8, 12)]
    columns = {name: rng.integers(1, 5, N) for name in names}
    survey = spss(tmp_path, columns, wordings, {key: dict(enumerate(STEPS, 1)) for key in names})
    assert survey["Q1508"].items == ("A Ltd", "B Ltd", "C Ltd", "D Ltd")


def test_telephone_numbers_have_no_mean_where_many_wrote_zero(rng):
    numbers = np.where(np.arange(N) % 3, rng.integers(650_000_000, 700_000_000, N), 0)
    assert read({"Deputy": numbers})["Deputy"].role == "personal"


@pytest.mark.parametrize(
    ("header", "returns", "is_cluster"), [("Member ID", 4, False), ("Member ID", 5, True), ("会員ID", 5, True)]
)
def test_the_rows_of_one_who_comes_again_and_again_are_a_cluster(header, returns, is_cluster):
    members = np.r_[np.full(returns, 7), 10 + 3 * np.arange(200 - returns)]
    survey = read_survey(pd.DataFrame({header: members, "Pet": np.resize(["Cat", "Dog", "Hen"], 200)}))
    assert survey.psu == (header if is_cluster else None)


@pytest.mark.parametrize(("step", "kind"), [(1117, "single"), (1000, "number")])
def test_long_numbers_that_recur_are_codes_unless_they_are_round(step, kind):
    values = 330_000 + step * np.random.default_rng(0).geometric(0.1, 600)
    assert read_survey(pd.DataFrame({"Highest reached": values, "Pet": ["Cat", "Dog"] * 300}))[1].kind == kind


def test_a_flag_among_ratings_adds_no_step_and_a_district_has_no_mean():
    rng = np.random.default_rng(0)
    rated = {f"bus_{name}": rng.integers(1, 6, 400) for name in ("rate", "clean", "safe", "driver")}
    survey = read_survey(
        pd.DataFrame({"bus_user": rng.integers(0, 2, 400), **rated, "dem_district": rng.integers(1, 12, 400)})
    )
    assert [survey[column].options for column in (1, 2)] == [("0", "1"), ("1", "2", "3", "4", "5")]
    assert survey["dem_district"].kind == "single"
