"""What labels mean beside their neighbours, on synthetic answers. A wrong guess must not change a number."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from chimap import read_survey


@pytest.fixture
def spss(tmp_path):
    """A survey of one labelled variable, in which each code and each other value occurs 20 times."""

    def read(labels, values=(), wording=""):
        labels = dict(enumerate(labels.split("|"), 1)) if isinstance(labels, str) else labels
        frame = pd.DataFrame({"q": [*labels, *values] * 20}, dtype=float)
        pyreadstat.write_sav(
            frame, tmp_path / "s.sav", column_labels=[wording], variable_value_labels={"q": labels},
            variable_measure={"q": "ordinal"},
        )  # fmt: skip
        return read_survey(tmp_path / "s.sav")

    return read


def typed(answers, header="q"):
    answers = answers.split("|") * 20 if isinstance(answers, str) else answers
    return read_survey(pd.DataFrame({header: answers}))


def scores(survey, count):
    return survey.scores(1).iloc[:count, 0].fillna(-1).tolist()


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("Risen|Fallen|Stayed the same", [3, 1, 2]),
        ("Mejor|Peor|(NO LEER) Igual", [3, 1, 2]),
        ("Ont augmenté|Ont diminué|(Sont restées stables)", [3, 1, 2]),
        ("Agree|Disagree|Neutral|Strongly agree|Strongly disagree", [4, 2, 3, 5, 1]),
        ("Crucial|Helpful but not crucial|Not helpful|Should not be allowed", [4, 3, 2, 1]),
        ("SEHR DAFUER|ETWAS DAFUER|ETWAS DAGEGEN|SEHR DAGEGEN", [4, 3, 2, 1]),
        ("Melhorou muito|Melhorou um pouco|Ficou igual|Piorou um pouco|Piorou muito", [5, 4, 3, 2, 1]),
        ("VeryLikely|SomewhatLikely|SomewhatUnlikely|VeryUnlikely", [4, 3, 2, 1]),
        ("Always wrong|Wrong only sometimes|Not wrong at all", [3, 2, 1]),
        ("Todos los días|3-4 días por semana|Una vez cada 2 semanas|Una vez al mes|Nunca", [5, 4, 3, 2, 1]),
        ("Très positive|Quelque peu positive|Quelque peu négative|Très négative|A refusé", [4, 3, 2, 1, -1]),
        ("Very sure|Moderately sure|A little sure|Not sure at all", [4, 3, 2, 1]),
        ("Not at all weak|Slightly weak|Very weak|Extremely weak", [1, 2, 3, 4]),
        ("None|Very mild|Mild|Moderate|Severe", [1, 2, 3, 4, 5]),
        ("No risk|Low|Medium|High", [1, 2, 3, 4]),
        ("Very good|Good|Poor|Very poor|Not familiar with the ferry", [4, 3, 2, 1, -1]),
        ("Never|Sometimes|Often|It depends", [1, 2, 3, -1]),
        ("Molto|Abbastanza|Poco|Per niente|Non lo conosco", [4, 3, 2, 1, -1]),
        ("Have not used it|Rarely|Sometimes|Often", [1, 2, 3, 4]),
        ("Trifft zu|Trifft eher zu|Trifft eher nicht zu|Trifft nicht zu", [4, 3, 2, 1]),
        ("Applies fully|Applies a little|Does not apply at all|Not applicable", [3, 2, 1, -1]),
    ],
)
def test_graded_labels_rise_with_their_meaning_in_any_file(spss, labels, expected):
    assert scores(spss(labels), len(expected)) == expected
    assert scores(typed(labels), len(expected)) == expected


@pytest.mark.parametrize(
    "labels",
    [
        "Married|Single|Divorced|Widowed",
        "Better|Worse|Much as it was in May",
        "Very sweet|Sweet|Sour|Very sour",
        "Agree strongly with A|Agree with A|Agree with B|Agree strongly with B|Agree with neither",
        "None|Reds|Blues|Greens|All of them",
        "No, retired|No, studying|Yes, by day|Yes, by night",
        "Very good|Good|Poor|Very poor|I keep no bees",
        "No difficulty|Some difficulty|A lot of difficulty|Cannot do at all",
        "Much better|Better|Worse|Much worse|Not touched at all",
        "Often|Sometimes|Rarely|No garden",
        "Low fares|Good seats|Very fast trains",
        "Group 1|Group 2|Group 3|Group 4",
        "None|1|2|3|4-6|7-9|10 or more",
    ],
)
def test_without_a_sure_order_and_direction_labels_stay_a_choice_in_the_files_order(spss, labels):
    question = spss(labels, wording="How often would you rate this?")["q"]
    assert (question.kind, question.options, question.non_answers) == ("single", tuple(labels.split("|")), ())
    assert typed(labels)["q"].kind == "single"


def test_unknown_poles_are_in_order_and_the_scale_is_the_alternative():
    question = typed("Sweet|Very sour|Very sweet|Sour")["q"]
    assert (question.options, question.alternative) == (("Very sour", "Sour", "Sweet", "Very sweet"), "scale")
    assert question.doubt


def test_not_sure_is_a_step_only_in_the_very_middle(spss):
    assert scores(spss("Very likely|Likely|Not sure|Unlikely|Very unlikely"), 5) == [5, 4, 3, 2, 1]
    assert scores(spss("Very likely|Likely|Unlikely|Very unlikely|Not sure"), 5) == [4, 3, 2, 1, -1]


@pytest.mark.parametrize(
    ("labels", "non_answers"),
    [
        ({1: "tx", 2: "nc", 3: "wa", 4: "ny", 9: "DK"}, {"DK"}),
        ({1: "PP", 2: "PNV", 3: "ERC", 4: "BNG", 98: "NS", 99: "NC"}, {"NS", "NC"}),
        ({1: "Nfld", 2: "PEI", 3: "NS", 4: "NB", 5: "Quebec"}, set()),
        ({1: "Bus", 2: "Car", 3: "M", 4: "DK"}, {"DK"}),
        ({1: "Reported to the police", 2: "Told a friend", 3: "Not reported"}, set()),
        ({1: "Approved", 2: "Refused", 3: "Pending", 9: "Missing"}, {"Missing"}),
        ({1: "Paper", 2: "Refuse", 3: "Garden waste"}, set()),
        ({1: "Boiled", 2: "Filtered", 3: "Untreated"}, set()),
        ({1: "Boiled", 2: "Untreated", -3: "Filtered"}, {"Filtered"}),
        ({1: "Yes", 2: "No", 3: "Declined"}, {"Declined"}),
        ({1: "Granted", 2: "Declined", 3: "Withdrawn"}, set()),
        ({1: "Sí se justifica", 2: "No se justifica"}, set()),
        ({1: "Too dear", 2: "Don't know how to book", 3: "Too far", 9: "[VOL.] Don't know"}, {"[VOL.] Don't know"}),
        ({-1: "Abroad", 1: "Coast", 2: "Hills", 7: "Islands"}, set()),
        ({-9: "Refused", -7: "Tape lost", 1: "Coast", 2: "Hills"}, {"Refused", "Tape lost"}),
        ({-9: "Refused", -1: "Tea", 0: "Either", 1: "Coffee"}, {"Refused"}),
        ({0: "No", 1: "Yes", -1: "Ohitettu"}, {"Ohitettu"}),
        ({1: "Very kind", 3: "Fairly kind", 5: "Not very kind", 7: "Not going to travel"}, {"Not going to travel"}),
    ],
)
def test_only_a_label_beside_its_neighbours_makes_a_non_answer(spss, labels, non_answers):
    assert set(spss(labels)["q"].non_answers) == non_answers


@pytest.mark.parametrize(
    ("label", "share"),
    [
        *((label, 50) for label in ("TNZ: SPLIT", "No post-election interview", "Did not return the mail-back")),
        *(
            (label, 50)
            for label in (
                "left blank",
                "System missing",
                "Missing",
                "Inap., " + "2 in Q7, " * 12,
                "No preguntada",
                "Non concerné.e",
            )
        ),
        *((label, 100 / 3) for label in ("Refused", "Weiß nicht", "N.S.", "Não respondeu (Esp.)")),
    ],
)
def test_whoever_was_not_asked_leaves_the_base_and_whoever_would_not_say_stays(spss, label, share):
    assert spss({1: "Coast", 2: "Hills", -5: label}).percentages("q").loc["Coast", "q"] == pytest.approx(share)


@pytest.mark.parametrize(
    ("labels", "values", "expected"),
    [
        ({0: "Dislike", 10: "Like", 11: "Kenn den net", 12: "Never met"}, range(1, 10), [0, 10, -1, -1, 1]),
        ({0: "Never", 1: "Once a week", 7: "Everyday"}, range(2, 7), [0, 1, 7, 2]),
        ({0: "Have no doctor", 1: "Very poor", 5: "Very good"}, range(2, 5), [-1, 1, 5, 2]),
        ({1: "Stimme voll und ganz zu", 5: "Stimme überhaupt nicht zu"}, (2, 3, 4), [5, 1, 4]),
        ({1: "Many more trains should stop here", 5: "Fewer buses must call"}, (2, 3, 4), [1, 5, 2]),
        ({99: "99 or older", -1: "Refused"}, range(18, 80), [99, -1, 18]),
        ({1: "0 Left", 2: "1", 3: "2", 4: "3", 5: "4 Right"}, (), [0, 1, 2, 3, 4]),
        ({1: "Very good", 5: "Very bad"}, (2, 3, 4), [5, 1, 4, 3, 2]),
        ({1: "Not difficult", 5: "Very difficult"}, (2, 3, 4), [1, 5, 2, 3, 4]),
        ({1: "Nie", 2: "..", 3: "...", 4: "....", 5: "Immer"}, (), [1, 2, 3, 4, 5]),
        ({1: "Poor", 2: "Fair", 3: "Good"}, (0, 33), [1, 2, 3, -1, -1]),
        ({100: "0", 98: "Don't know"}, range(1, 40), [0, -1, 1]),
        ({88: "None", 995: "50 or more"}, range(1, 40), [0, 50, 1]),
        ({0: "It depends", 96: "Never", 111: "Should not marry"}, range(18, 40), [-1, -1, -1, 18]),
        ({0: "Cold", 100: "Warm", 997: "Who?"}, range(60, 100), [0, 100, -1, 60]),
    ],
)
def test_words_among_numbers_are_a_number_or_have_no_score(spss, labels, values, expected):
    assert scores(spss(labels, values), len(expected)) == expected


def test_labels_that_start_with_their_number_are_turned_round_too():
    assert scores(typed("1 - Strongly agree|2 - Agree|3 - Disagree|4 - Strongly disagree"), 4) == [4, 3, 2, 1]
    assert scores(typed("-2 Bad|-1|0|+1|+2 Good|Kenne ich nicht"), 6) == [-2, -1, 0, 1, 2, -1]


@pytest.mark.parametrize("aside", ["No lo conozco", "Ikke prøvd"])
def test_a_word_beside_a_whole_scale_of_numbers_leaves_it_a_scale(aside):
    assert scores(typed("|".join([aside, *map(str, range(11))])), 12) == [-1, *range(11)]


@pytest.mark.parametrize(
    ("header", "values", "codes"),
    [
        ("pay", [*range(900, 9000, 100)] * 3, [99999999]),
        ("minutes", range(70), [97, 98, 99] * 4),
        ("minutes", range(60), [77, 88] * 4),
        ("How do you rate it?", [1, 2, 3, 4, 5] * 20, [8, 9]),
        ("How do you rate it?", [1, 2, 3, 4, 5] * 20, [44]),
        ("smokes", [0, 1] * 50, [-1]),
    ],
)
def test_unlabelled_missing_codes_enter_no_mean(header, values, codes):
    question = typed([*values, *codes], header)[1]
    assert set(question.non_answers) == set(map(str, codes))


@pytest.mark.parametrize(
    ("header", "values"),
    [("points", [*range(100)] * 3), ("Number of children", [0, 1, 2, 3, 4, 5] * 20 + [9]), ("change", [-1, 0, 1] * 30)],
)
def test_values_that_only_look_like_codes_count(header, values):
    assert typed(values, header).scores(1).mean().item() == pytest.approx(np.mean(values))


@pytest.mark.parametrize(("header", "width"), [("Postleitzahl", 0), ("Your ZIP code", 0), ("Home", 5)])
def test_codes_of_places_are_no_quantities(header, width):
    assert typed([f"{code:0{width}}" for code in range(1000, 9000, 200)] * 5, header)[1].kind not in ("number", "scale")


def test_two_codes_under_a_choice_question_are_no_decimal(save):
    path = save(
        ("Q1", "Which?", '{"ImportId":"QID1"}', ["1", "3", "1,3"] * 20),
        ("Q2", "Height?", '{"ImportId":"QID2_TEXT"}', ["1", "2", "1,3"] * 20),
    )
    assert [question.kind for question in read_survey(path).questions] == ["multiple", "number"]


def test_bare_codes_beside_a_zero_and_a_one_make_no_scale_or_quantity():
    frame = pd.DataFrame({"view": [-1, 1, 2, 3, 4, 5] * 20, "owns": [-1, 0, 1] * 40, "rents": [0, 1, 8] * 40})
    survey = read_survey(frame)
    assert (survey["owns"].kind, survey["owns"].non_answers, survey["rents"].kind) == ("single", ("-1",), "single")
