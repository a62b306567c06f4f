"""The conventions of large SPSS and Stata surveys and of more platforms, on synthetic answers."""

import json

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from chimap.errors import ChimapError, ChimapWarning
from chimap.survey import Filter, is_crosstab, read_crosstabs, read_survey

N = 400
MEDIA = ["Television", "Radio", "Press", "Friends"]
OFTEN = ["Never", "Rarely", "Sometimes", "Often"]


def coded(labels, start=1):
    return dict(enumerate(labels, start))


@pytest.fixture
def spss(tmp_path):
    """Read variables, each given as (values, value labels, variable label), from an SPSS file."""

    def read(**variables):
        pyreadstat.write_sav(
            pd.DataFrame({name: values for name, (values, _, _) in variables.items()}),
            tmp_path / "survey.sav",
            column_labels=[label for _, _, label in variables.values()],
            variable_value_labels={name: labels for name, (_, labels, _) in variables.items() if labels},
        )
        return read_survey(tmp_path / "survey.sav")

    return read


@pytest.mark.parametrize(
    ("codes", "labels", "wording"),
    [
        (lambda j: (1, 0, -1), lambda m: {0: "(0) No", 1: "(1) Yes", -1: "Routed past"}, "[{}] Where do you get news?"),
        (lambda j: (1, 2, 9), lambda m: {1: "selected", 2: "not selected", 9: "not asked"}, "{}"),
        (lambda j: (1, 0, 99), lambda m: {0: "Ei mainittu", 1: "Mainittu", 99: "Ei kysytty"}, "{}"),
        (lambda j: (1, 0, -77), lambda m: {0: "not quoted", 1: "quoted"}, "{}"),
        (lambda j: (1, 0, np.nan), lambda m: {0: f"not {m}", 1: m}, "6. A label that the format cut off before its it"),
        (lambda j: (j + 1, np.nan, np.nan), lambda m: coded(MEDIA), "{}"),
    ],
)
def test_every_coding_of_boxes_gives_the_same_ticks_and_filter(rng, spss, codes, labels, wording):
    gate = rng.integers(1, 3, N)
    ticks = (rng.random((N, 4)) < 0.5) & (gate == 1)[:, None]
    boxes = {
        f"q5_{j + 1}": (np.select([ticks[:, j], gate == 1], codes(j)[:2], codes(j)[2]), labels(m), wording.format(m))
        for j, m in enumerate(MEDIA)
    }
    other = np.where(np.arange(N) < 3, "my aunt", "")
    survey = spss(q4=(gate, coded(["Yes", "No"]), "News?"), **boxes, q5_other=(other, None, "Other"))
    question = survey["q5"]
    assert (question.kind, question.options, question.asked_if) == ("multiple", tuple(MEDIA), Filter("q4", ("Yes",)))
    np.testing.assert_array_equal(survey.ticks("q5"), ticks)


@pytest.mark.parametrize(
    ("labels", "steps", "aside"),
    [
        ({1: "Left", 10: "Right", 11: "Cannot place myself"}, range(1, 11), 11),
        (coded(["Box 1 - left", "Box 2", "Box 3", "Box 4", "Box 5 - right"]) | {98: "DK"}, range(1, 6), 98),
        (coded(["Very bad", "Bad", "Good", "Very good", "No basis to judge"]), range(1, 5), 5),
        (coded(["Gens", "Poc", "Bastant", "Molt"]), range(1, 5), 99),
    ],
)
def test_what_lies_beside_a_labelled_scale_never_enters_a_mean(rng, spss, labels, steps, aside):
    values = rng.choice([*steps, aside], N)
    scores = spss(q=(values, labels, "")).scores("q")["q"]
    np.testing.assert_array_equal(scores, np.where(values == aside, np.nan, values))


@pytest.mark.parametrize(
    "steps",
    [
        "Mai|Raramente|Qualche volta|Spesso|Sempre",
        "Helemaal mee oneens|Mee oneens|Niet mee eens, niet mee oneens|Mee eens|Helemaal mee eens",
        "Molt en desacord|En desacord|Ni d'acord ni en desacord|D'acord|Molt d'acord",
        "Less often|Several times a week|About once a day|Almost constantly",
        "Far too little|Too little|About right|Too much|Far too much",
    ],
)
def test_more_scales_in_words_survive_a_typed_answer(rng, steps):
    cells = [*rng.choice(steps.split("|"), N), "ask my aunt"]
    assert read_survey(pd.DataFrame({"q": cells}))["q"].valid_options == tuple(steps.split("|"))


def test_a_grid_of_unknown_labels_is_no_scale_since_its_high_end_is_unknown(rng, spss):
    labels, mood = coded(["Aa", "Bb", "Cc", "Dd", "Ee"]), rng.integers(1, 6, N)
    near = {f"q1_{j}": (np.clip(mood + rng.integers(-1, 2, N), 1, 5), labels, "") for j in range(3)}
    assert {(q.kind, q.options) for q in spss(**near).questions} == {("single", tuple(labels.values()))}


def test_an_item_of_a_grid_can_filter_and_be_filtered(rng, spss):
    use = rng.integers(1, 5, (N, 3))
    grid = {f"q1_{j}": (use[:, j], coded(OFTEN), f"How often? {MEDIA[j]}") for j in range(3)}
    liked = {
        f"q2_{j}": (np.where(use[:, j] > 1, rng.integers(1, 4, N), np.nan), coded(["Low", "Medium", "High"]), "")
        for j in range(3)
    }
    survey = spss(**grid, **liked)
    assert survey["q2_1"].asked_if == Filter("q1", tuple(f"Radio: {step}" for step in OFTEN[1:]))
    np.testing.assert_array_equal(survey.asked("q2_1"), use[:, 1] > 1)


def test_open_answers_may_mostly_repeat_and_hold_codes(rng, spss):
    cells = [*rng.choice(["jobs", "health", "impôts", "98"], N - 50), *(f"the price of {i} things" for i in range(50))]
    question = spss(issue=(cells, None, "Most important issue"))["issue"]
    assert (question.kind, question.non_answers) == ("text", ("98",))


def test_numbers_are_read_from_their_labels_and_sliders_are_no_mentions(rng, spss):
    born = rng.integers(1, 61, N)
    sliders = {f"warm_{j}": (rng.integers(101, size=N), None, "") for j in range(3)}
    survey = spss(born=(born, coded(map(str, range(1941, 2001))), ""), **sliders)
    assert {q.kind for q in survey.questions} == {"number"}
    np.testing.assert_array_equal(survey.scores("born")["born"], born + 1940)


def test_a_weight_may_have_missing_codes_and_the_language_any_name(rng, spss):
    weights = np.where(np.arange(N) < 30, -9, rng.uniform(0.3, 3, N))
    with pytest.warns(ChimapWarning, match="30 respondent"):
        survey = spss(
            q2=(rng.integers(1, 3, N), coded(["English", "French"]), "Language of respondent"),
            q99=(rng.integers(1, 3, N), coded(["Tumbuka", "Yao"]), "Language of interview"),
            wgt=(weights, {-9: "Not in this wave", -8: "Dropped"}, ""),
        )
    assert survey.language == "q99"
    np.testing.assert_array_equal(survey.weights, weights.clip(0))


def test_a_stata_label_may_end_in_half_a_letter(tmp_path):
    path = tmp_path / "cut.dta"
    pd.DataFrame({"q": [1, 2]}).to_stata(path, version=118, write_index=False, variable_labels={"q": "Santé X"})
    path.write_bytes(path.read_bytes().replace(b" X", b" \xc3"))
    assert read_survey(path)["q"].wording == "Santé"


def test_lists_as_other_platforms_write_them(rng):
    ticks = rng.random((N, 4)) < 0.5
    ticks[:, 0] |= ~ticks.any(axis=1)
    lists = [np.array(MEDIA)[row].tolist() for row in ticks]
    for columns in (
        {"q": [json.dumps(chosen) for chosen in lists]},
        {"q": [str(chosen) for chosen in lists]},
        {"q": [";".join(chosen) + ";" for chosen in lists]},
        dict(zip(["q1_tv", "q1_radio", "q1_daily_press", "q1_word_of_mouth"], ticks.T * 1, strict=True)),
        dict(zip(["Q7_Part_1", "Q7_Part_2", "Q7_Part_3", "Q7_OTHER"], np.where(ticks, MEDIA, "").T, strict=True)),
    ):
        np.testing.assert_array_equal(read_survey(pd.DataFrame(columns)).ticks(1), ticks)


def test_ranks_need_no_shared_name(rng):
    ranks = np.array([rng.permutation(4) + 1 for _ in range(N)])
    np.testing.assert_array_equal(read_survey(pd.DataFrame(ranks, columns=MEDIA)).ranks(1)[MEDIA], ranks)


def test_labels_that_differ_in_case_stay_as_written(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("label,mm,MM\nab,63,37\nAB,36,55\n")
    counts = read_crosstabs(path)[0].counts
    assert (list(counts.index), list(counts)) == (["ab", "AB"], ["mm", "MM"])
    survey = read_survey(path)
    assert [q.name for q in survey.questions] == ["label", "mm", "MM"]
    assert survey.reading()["encoding"] == "utf-8"


def test_small_counts_under_worded_labels_are_a_crosstab_and_unclear_thousands_are_refused(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("Region,Car,Bus\nNorth,3,5\nSouth,7,1\nEast,2,2\n")
    assert is_crosstab(path)
    path.write_text("Region,Car,Bus\nNorth,1.204,5\nSouth,70,1\nEast,2,2\n")
    with pytest.raises(ChimapError, match=r"'1\.204' could be thousands"):
        read_crosstabs(path)
