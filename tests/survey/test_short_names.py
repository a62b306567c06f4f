"""Short names, as a reading gives them. The wordings are made up."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chimap import read_survey, write_codebook
from chimap.lexicon.shortening import Questionnaire, as_stem, cut_labels
from chimap.variables import Key


def labels(*headers, answers=("Oak", "Elm", "Ash")):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({header: rng.choice(answers, 40) for header in headers})
    return [question.label for question in read_survey(frame).questions]


@pytest.mark.parametrize(
    ("wording", "label"),
    [
        ("Q7b. How satisfied, if at all, are you with the opening hours?", "Satisfaction with the opening hours"),
        ("Which ferry do you usually take? (Please select one answer only)", "Which ferry do you usually take"),
        (
            "In the past twelve months, have you ever borrowed a bicycle from a neighbour?",
            "Borrowed a bicycle from a neighbour",
        ),
        ("P3. En general, ¿cómo calificaría usted la limpieza de las playas?", "La limpieza de las playas"),
        ("Selon vous, est-ce que les trains de nuit sont trop chers ?", "Les trains de nuit sont trop chers"),
        (
            "Wie zufrieden sind Sie insgesamt mit der Müllabfuhr? Bitte kreuzen Sie an.",
            "Zufriedenheit mit der Müllabfuhr",
        ),
        ("De modo geral, como você avalia o transporte da sua cidade?", "Como avalia o transporte da sua cidade"),
        ("In generale, come valuta la pulizia delle strade del centro?", "La pulizia delle strade del centro"),
        ("Hoe tevreden bent u over het algemeen over de bibliotheek?", "Tevredenheid over de bibliotheek"),
        ("En general, com valora vostè la neteja dels carrers del barri?", "La neteja dels carrers del barri"),
        ("We would like to know where your aunt lives. Use card 7.", "Where your aunt lives"),
        ("Q4A/Q4B. Favourite ferry", "Favourite ferry"),
        ("S03.barrio", "barrio"),
        ("1.5 Litre bottle", "1.5 Litre bottle"),
        ("Do you use <div> or <span>?", "Do you use <div> or <span>"),
        ('<p style="x">Your <b>main</b> tool</p>', "Your main tool"),
    ],
)
def test_the_question_is_found_inside_its_wording(wording, label):
    assert labels(wording) == [label]


@pytest.mark.parametrize(
    ("wording", "kept"),
    [
        ("The council of this town does not listen to the residents of the outer districts", "not listen"),
        ("Buses in the northern suburbs are slower and less reliable than the regional trains", "less reliable"),
        ("Los vecinos de los barrios del norte nunca reciben información sobre las obras", "nunca reciben"),
        ("Kommunens politiker lyssnar inte på invånarna i stadens ytterområden under valåret", "inte"),
    ],
)
def test_a_negation_or_comparison_is_kept(wording, kept):
    (label,) = labels(wording)
    assert kept in label.lower()
    assert len(label) <= 40


def test_neighbours_lose_their_stem_and_keep_their_item():
    stem = "Should the regional government spend more or less on "
    assert labels(stem + "museums", stem + "the police", stem + "roads") == [
        "Spend more or less on museums",
        "Spend more or less on the police",
        "Spend more or less on roads",
    ]


def test_a_stem_is_kept_where_it_tells_two_questions_apart():
    stems = "Think of the days when you do not work. ", "Think of the days when you work. "
    items = "How do you get to the nearest shops?", "Where do you have your lunch?"
    found = labels(*(stem + item for stem in stems for item in items))
    assert ["not" in label.lower() for label in found] == [True, True, False, False]
    assert all("not work" in label.lower() for label in found[:2])
    assert ["lunch" in label for label in found] == [False, True, False, True]


def full_names(*headers, answers=("Oak", "Elm", "Ash")):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({header: rng.choice(answers, 40) for header in headers})
    return [question.title(Key(question.name)) for question in read_survey(frame).questions]


def test_a_full_name_takes_no_denial_from_a_like_stem():
    stems = "Think of the owners who do not have children. ", "Think of the owners who have children. "
    items = [f"Which tree suits the {pet} that they keep during the long winter months" for pet in ("cats", "dogs")]
    found = full_names(*(f"{stem[:-2]} at home with them: {item}" for stem in stems for item in items))
    assert ["not have" in name for name in found] == [True, True, False, False]


def test_a_full_name_is_not_the_interviewers_script():
    wording = "And now, is the service at the harbour very good, good, bad or very bad?"
    assert full_names(wording, answers=("Very bad", "Bad", "Good", "Very good")) == [
        "Is the service at the harbour good or bad"
    ]


def test_answers_in_two_genders_are_recited_too():
    wording = "¿Está muy satisfecho(a), poco satisfecho(a) o nada satisfecho(a) con el transporte de la ciudad?"
    answers = [f"{step} satisfecho(a)" for step in ("Nada", "Poco", "Muy")]
    assert full_names(wording, answers=answers) == ["Está satisfecho(a) con el transporte de la ciudad"]


def test_answers_that_differ_by_more_than_degree_stay_in_a_full_name():
    wording = "Should the town cut the number, keep the number, or raise the number of ferries that it runs"
    assert full_names(wording + "?", answers=[f"{verb} the number" for verb in ("Cut", "Keep", "Raise")]) == [wording]


def test_one_wording_before_different_statements_is_named_by_them():
    wording = "Here is another pair of statements. Please choose the statement that is nearer to your own beliefs."
    things = "Ferries", "Bridges", "Tunnels"
    pairs = {f"Q{n}. {wording}": [f"{x} are too costly", f"{x} are worth the money"] for n, x in enumerate(things)}
    frame = pd.DataFrame({header: np.resize(pair, 40) for header, pair in pairs.items()})
    assert [q.title(Key(q.name)) for q in read_survey(frame).questions] == list(map(" vs ".join, pairs.values()))


@pytest.mark.parametrize(
    ("wording", "label"),
    [
        ("Me gusta pasear por el puerto en lugar de quedarme en casa", "Me gusta pasear por el puerto"),
        ("Do you favour or oppose all-night ferries, or do you have no opinion on this?", "All-night ferries"),
        (
            "Do the big harbour firms have power? Do the big harbour firms have power?",
            "Do the big harbour firms have power",
        ),
    ],
)
def test_a_name_is_no_stump_of_a_link_a_denial_or_a_repeat(wording, label):
    assert labels(wording) == [label]


def test_a_request_that_asks_the_question_is_no_instruction():
    stem = "Please indicate whether your firm has tried, or still uses, any of these vehicles on its rounds. - "
    assert all("firm has tried" in name for name in full_names(stem + "Vans", stem + "Bicycles", stem + "Drones"))


def test_the_key_to_a_scale_is_no_part_of_a_full_name():
    wording = (
        "Of all our ferries, rate the ones that you use on a 1-5 scale, where 1 is never, 3 is monthly and 5 is daily."
    )
    assert full_names(wording) == ["Of all our ferries, rate the ones that you use"]


def test_a_full_name_loses_an_instruction_and_keeps_an_explanation():
    found = full_names(
        "On which islands do you work (select as many as apply)", "The price of a return (adult, off peak) ticket"
    )
    assert found == ["On which islands do you work", "The price of a return (adult, off peak) ticket"]


def test_a_word_of_time_goes_only_where_it_leads_in():
    statement = "Ahora vivo mucho mejor que mis padres cuando tenían mi edad"
    assert full_names(statement, "Ahora, ¿cuál es el árbol que más le gusta de todos los del parque?")[0] == statement
    assert labels("Finally, in what year were you born?") == ["In what year were you born"]


def test_the_stump_of_a_last_sentence_is_no_part_of_a_name():
    whole = [
        "The council should spend much more on all of its parks and gardens.",
        "Nobody who lives near the harbour was asked about the new terminal.",
        "Visitors ought to pay twice as much as we do to enter the museums.",
    ]
    found = full_names(*(f"{text} To what extent do you agree or disagree?"[:80] for text in whole))
    assert found == [text.rstrip(".") for text in whole]


def test_a_follow_up_is_named_after_its_question():
    found = full_names("Do you own a boat?", "If yes, what kind?", "If so, what colour?", "If no bus comes, who helps?")
    assert found[1:] == [
        "Do you own a boat? If yes, what kind",
        "Do you own a boat? If so, what colour",
        "If no bus comes, who helps",
    ]


def test_a_battery_in_two_parts_has_one_full_name():
    headers = "Quality [bread]", "Quality [milk]", "Town", "Quality [soap]", "Quality [rice]"
    frame = pd.DataFrame({header: np.resize(["Poor", "Fair", "Good"], 40) for header in headers})
    frame.iloc[:, 3:] = frame.iloc[:, 3:].replace({"Poor": "Never", "Fair": "Sometimes", "Good": "Always"})
    first, _, second = read_survey(frame).questions
    assert first.label != second.label and first.caption == second.caption == "Quality"


def test_recited_answers_go():
    steps = ("Very noisy", "Fairly noisy", "Not noisy")
    assert labels("Is your street very noisy, fairly noisy or not noisy at night?", answers=steps) == [
        "Is your street noisy at night"
    ]


def test_an_unknown_language_keeps_what_neighbours_do_not_share():
    stem = "Kuinka tyytyväinen olet kotikuntasi tarjoamiin palveluihin kuten "
    found = labels(stem + "kirjastoihin", stem + "uimahalleihin", stem + "kouluihin")
    assert [label.split()[-1].lower() for label in found] == ["kirjastoihin", "uimahalleihin", "kouluihin"]


def test_items_and_options_have_short_names_and_the_name_stays(rng):
    long = "The staff at the front desk (for example, when checking in or out)"
    steps = ["Poor", "Fair", "Good"]
    frame = pd.DataFrame({f"Rate [{item}]": rng.choice(steps, 60) for item in (long, "Price")})
    frame["Which of the following would you like us to improve first of all?"] = rng.choice(
        [long, f"{long};Price", "Price;Bar", "Bar"], 60
    )
    grid, ticks = read_survey(frame).questions
    assert grid.item_labels == ("The staff at the front desk", "Price")
    assert ticks.short_name(Key(ticks.name, option=long)) == "The staff at the front desk"
    assert ticks.name == "Would you like us to improve first of…"


WORDS = [
    "not",
    "or",
    "more",
    "less",
    "the",
    "of",
    "do you",
    "vs",
    "?",
    ",",
    ":",
    " - ",
    "…",
    "(",
    ")",
    "[",
    "]",
    "Q1.",
    "if at all",
]


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.lists(
        st.lists(st.sampled_from([*WORDS, "bus", "timetables", "部屋", "x" * 45]), min_size=1, max_size=25),
        min_size=1,
        max_size=5,
    )
)
def test_short_names_are_whole_short_and_unique(wordings):
    found = labels(*{" ".join(words).strip(): None for words in wordings})
    assert all(0 < len(label) <= 40 and "…" not in label for label in found)
    assert len(set(found)) == len(found)


def test_a_name_stays_whole_where_two_stems_share_their_items():
    clubs = "the regional Conservative society", "the regional Liberal society", "the regional Green society"
    found = labels(*(f"{stem} {club}" for stem in ("How do you feel about", "Where would you place") for club in clubs))
    assert all(club.split()[2] in label for club, label in zip(clubs * 2, found, strict=True))
    assert not any("(" in label for label in found)


def test_a_name_takes_no_side_among_recited_answers():
    steps = ("Very fair", "Mostly fair", "Mostly unfair", "Very unfair")
    wording = "Is the toll very fair, mostly fair, mostly unfair or very unfair?"
    assert labels(wording, answers=steps) == ["Is the toll fair or unfair"]


def test_both_sides_of_a_choice_are_kept():
    sides = "Decisions on the town budget by experts", "participatory budgets in every district"
    (label,) = labels(" vs ".join(sides))
    assert len(label) <= 40
    assert all(kept and kept.lower() in side.lower() for kept, side in zip(label.split(" vs "), sides, strict=True))


def test_answers_recited_as_a_second_question_give_way_to_the_first():
    (label,) = labels("What is your main sport? Is it volleyball, badminton, snowboarding, weightlifting or another?")
    assert "main sport" in label.lower()


def test_an_offered_denial_is_no_part_of_a_name():
    (label,) = labels("Was the price a reason or was not a reason why you left the tennis club last spring?")
    assert "reason" in label and "not" not in label.lower()


def test_an_item_keeps_its_last_preposition():
    stem = "How much do you worry about the following things happening at night? "
    assert labels(stem + "Your shed being broken into", stem + "A power cut")[0].endswith("broken into")


def test_a_period_gives_way_to_what_happened_in_it():
    assert labels("Contacted a councillor or a town official last 12 months") == [
        "Contacted councillor or town official"
    ]


def test_a_name_in_capitals_is_calmed_as_a_whole():
    assert labels("Opinion of JOAN QUINTANILLA") == ["Opinion of Joan Quintanilla"]


def test_a_condition_is_not_made_a_fact():
    (label,) = labels("If the ferries weren't so expensive, people would leave their cars at home")
    assert label.startswith("If ")


def test_no_word_leaves_the_middle_of_a_phrase():
    wording = "Vorrei comportarmi ogni giorno in un modo molto più sostenibile per il pianeta"
    (label,) = labels(wording)
    assert label.lower() in wording.lower()


def test_small_letters_stay_small_in_any_alphabet():
    assert labels("Как часто вы ездите на ТРАМВАЕ?") == ["Как часто вы ездите на трамвае"]


@pytest.mark.parametrize(
    ("wording", "caption"),
    [
        ("How satisfied, if at all, are you with the opening hours?", "Satisfaction with the opening hours"),
        ("How would you rate the cleanliness of the beaches?", "The cleanliness of the beaches"),
        ("A new bridge over the river would really hurt the ferry business", None),
        ("Which of the following ferries do you take to work?", None),
        ("¿Qué tan fácil fue encontrar los horarios de los trenes?", None),
    ],
)
def test_a_reader_meets_a_whole_phrase_or_the_full_name(wording, caption):
    (question,) = read_survey(pd.DataFrame({wording: np.resize(["Oak", "Elm", "Ash"], 40)})).questions
    assert question.caption == question.short_name(Key(question.name)) == (caption or wording.strip("¿?"))
    assert len(question.label) <= 40


def test_a_name_that_its_file_cut_ends_at_a_whole_word():
    whole = [
        "The council of this town should spend much more on its parks, gardens and allotments",
        "Nobody who lives near the harbour has ever been asked about the planned container port",
        "Visitors from abroad ought to pay twice as much as residents to enter all the museums",
    ]
    frame = pd.DataFrame({text[:80]: np.roll(np.resize(["Oak", "Elm", "Ash"], 40), 1) for text in whole})
    assert [q.caption for q in read_survey(frame).questions] == [text[:80].rpartition(" ")[0] + "…" for text in whole]


def test_a_few_labels_as_long_as_a_limit_are_not_cut_where_others_are_longer():
    texts = [
        f"Rating of the {letter * size} ferry" for letter, size in zip("abcdef", (60, 60, 60, 70, 80, 90), strict=True)
    ]
    assert cut_labels(texts[:3]) == set(texts[:3])
    assert not cut_labels(texts)


@pytest.mark.parametrize(
    ("heading", "is_open"),
    [("Where would you place", True), ("Spend more or less on", True), ("Trust in local institutions", False)],
)
def test_a_stem_that_its_items_finish_ends_in_an_ellipsis(heading, is_open):
    assert as_stem(Questionnaire([heading, "What do you think of the town?"]), heading) == heading + "…" * is_open


@pytest.mark.parametrize(("ending", "role"), [("are most ferry captains", None), ("are ferry captains", "demographic")])
def test_a_slider_among_others_on_its_subject_is_no_demographic(ending, role, rng, tmp_path):
    frame = pd.DataFrame(rng.integers(0, 101, (200, 2)), columns=["Qualification_1", "Care_1"])
    wordings = "How qualified are most ferry captains?", f"How careful {ending}?"
    frame.to_stata(tmp_path / "a.dta", write_index=False, variable_labels=dict(zip(frame, wordings, strict=True)))
    assert read_survey(tmp_path / "a.dta").questions[0].role == role


def test_a_codebook_shows_the_full_name_and_corrects_nothing(tmp_path):
    wording = "A new bridge over the river would really hurt the ferry business"
    frame = pd.DataFrame({wording: np.resize(["Oak", "Elm", "Ash"], 40)})
    write_codebook(survey := read_survey(frame), tmp_path / "book.xlsx")
    assert list(pd.read_excel(tmp_path / "book.xlsx", "Questions")["Short name"]) == [wording]
    assert read_survey(frame, codebook=tmp_path / "book.xlsx").questions[0].label == survey.questions[0].label
