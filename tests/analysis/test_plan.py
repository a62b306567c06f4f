from itertools import product

import numpy as np
import pandas as pd
import pytest

from chimap import ChimapError, read_survey
from chimap.analysis.plan.candidates import Candidates
from chimap.analysis.plan.choose import plan
from chimap.analysis.plan.profile import profiles
from chimap.analysis.study.model import Study
from chimap.analysis.study.options import Options
from chimap.demo import MEAL_BLOCK, SCORES
from chimap.errors import ChimapWarning
from chimap.narrative.compose import compose
from chimap.variables import Key


def choices(seed, size, **options):
    rng = np.random.default_rng(seed)
    return pd.DataFrame({name: rng.choice(each, size) for name, each in options.items()})


def names(analysis):
    return [question.name for question in analysis.questions]


def test_the_demo_gets_one_analysis_of_each_kind(quick, passengers):
    closed, scores, reasons, meals, words = quick(passengers, by="Gender").analyses
    assert [each.method for each in (closed, scores, reasons, meals, words)] == [
        "MCA",
        "CA",
        "ImposedMarginCA",
        "MCA",
        "MFAGalt",
    ]
    assert names(closed) == ["Purpose", "Class", "Ate on board"]
    assert names(scores) == names(words) == SCORES
    assert names(meals) == MEAL_BLOCK
    assert meals.respondents == (passengers["Ate on board"] == "Yes").sum()
    assert "“Yes” to “Ate on board”" in meals.base
    for analysis in (closed, scores, reasons, meals, words):
        assert analysis.reason
        assert analysis.by == (Key("Gender"),)
        assert ("Age", "18-29") in analysis.supplementary_cloud.labels
    weights = passengers["Weight"]
    assert closed.effective_size == pytest.approx(weights.sum() ** 2 / (weights**2).sum())


def test_what_cannot_be_mapped_is_left_out_with_its_reason(quick):
    frame = choices(0, 300, pet=["cat", "dog"], drink=["tea", "milk"], sport=["golf", "polo"])
    frame["alive"] = ["yes"] * 297 + ["no"] * 3
    frame["You said {pet}: why?"] = choices(1, 300, why=["habit", "love"])["why"]
    report = quick(frame)
    assert names(report.analyses[0]) == ["pet", "drink", "sport"]
    reasons = {each.what: each.reason for each in report.left_out}
    assert "same answer" in reasons["'alive'"]
    assert "earlier answer" in reasons["'You said {pet}: why'"]


def test_a_long_questionnaire_gets_a_handful(quick):
    rng = np.random.default_rng(0)
    fruits = {kind: [f"{kind}on {fruit}" for fruit in THINGS[:6]] for kind in "bcdfghjklmnp"}
    frame = pd.DataFrame({f"basket {kind}": ticked(rng.random((150, 6)) < 0.6, fruits[kind]) for kind in fruits})
    report = quick(frame)
    assert [each.method for each in report.analyses] == ["ImposedMarginCA"] * 5
    assert report.left_out[0].what.count("basket") == 7


def test_small_surveys_get_what_they_have(quick):
    assert quick(choices(0, 60, pet=["cat", "dog", "fish"], drink=["tea", "milk"])).analyses[0].kind == "crosstab"
    measures = pd.DataFrame(np.random.default_rng(0).normal(50, 9, (60, 4)), columns=["arm", "leg", "hip", "neck"])
    assert quick(measures).analyses[0].method == "PCA"
    lone = choices(0, 60, pet=["cat", "dog"])
    with pytest.warns(ChimapWarning, match="No set of questions can be mapped"):
        (result,) = compose(quick(lone)).questions
    assert {bar.label: bar.value for bar in result.bars} == pytest.approx(dict(lone["pet"].value_counts() / 60))
    for asked in ({"method": "mca"}, {"among": {"pet": "cat"}}):
        with pytest.raises(ChimapError):
            quick(lone, **asked)


def test_translated_answers_are_never_mixed_in_silence(quick):
    english = choices(0, 200, Pet=["Cat", "Dog"], Drink=["Tea", "Milk"], Sport=["Golf", "Polo"])
    spanish = choices(1, 100, Pet=["Gato", "Perro"], Drink=["Tea", "Milk"], Sport=["Golf", "Polo"])
    assert quick(english, spanish).analyses[0].respondents == 200
    with pytest.raises(ChimapError, match="--translate"):
        quick(english, spanish, questions=["Pet", "Drink", "Sport"])
    shown = quick(english, spanish, questions=["Drink", "Sport"], by="Pet").analyses[0]
    assert "'Pet' is not shown" in shown.warnings[0]

    pairs = {"Gato": "Cat", "Perro": "Dog"}
    one_file = pd.concat([english.assign(Language="en"), spanish.assign(Language="es")], ignore_index=True)
    assert "translations" in quick(one_file).left_out[0].reason
    assert "translations" in quick(one_file, questions=["Pet", "Drink", "Sport"]).analyses[0].warnings[0]
    expected = quick(pd.concat([english, spanish.replace(pairs)])).analyses[0].model.eigenvalues_
    for sources in ([english, spanish], [one_file]):
        np.testing.assert_allclose(quick(*sources, translate=pairs).analyses[0].model.eigenvalues_, expected)
    with pytest.raises(ChimapError, match="no question has the option 'Cow'"):
        quick(english, spanish, translate={"Vaca": "Cow"})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"questions": ["Porpose", "Class"]}, "questions: There is no question 'Porpose'"),
        ({"by": 99}, "by: There is no column 99"),
        ({"among": {"Class": "Roof"}}, "among: 'Class' has no answer 'Roof'"),
        ({"method": "lda"}, "method must be one of"),
        ({"method": "mca", "text": "Class"}, "go with the method 'galt'"),
        ({"method": "class-specific"}, "needs its class"),
        ({"method": "mca", "questions": "Class"}, "needs 2 question"),
        ({"question": "Class"}, "Did you mean 'questions'"),
    ],
)
def test_a_wrong_option_is_named(quick, trips, options, message):
    with pytest.raises(ChimapError, match=message):
        quick(trips, **options)


def test_a_number_is_compared_in_thirds(quick):
    frame = choices(0, 90, pet=["cat", "dog", "fish"], drink=["tea", "milk"]).assign(income=np.arange(90) * 7.5)
    frame = frame.sample(frac=1, random_state=0)
    groups = quick(frame, method="mca", by="income").analyses[0].supplementary["income"]
    assert groups.value_counts(sort=False).to_dict() == {"Under 220": 30, "220 to under 440": 29, "440 or more": 31}


AGREE = ["Strongly disagree", "Disagree", "Agree", "Strongly agree"]


def planned(frame):
    return plan(Study(), Options(), read_survey(frame))[0].analyses


def asked(wordings, size=400, seed=0):
    """Closed questions, each with answers of its each."""
    answers = {text: [f"{word} {chr(97 + n)}" for word in ("red", "tall", "wet")] for n, text in enumerate(wordings)}
    return choices(seed, size, **answers)


def test_a_long_questionnaire_is_mapped_topic_by_topic():
    verbs = "Who chose", "Who uses", "Where do you keep", "Why do you like", "When did you buy"
    topics = {thing: [f"{verb} the {thing}?" for verb in verbs] for thing in ("bicycle", "piano", "tent")}
    recipes = planned(asked([wording for wordings in topics.values() for wording in wordings]))
    assert [list(recipe.questions) for recipe in recipes] == list(topics.values())
    assert all(f"about “{thing}”" in recipe.title for recipe, thing in zip(recipes, topics, strict=True))


def test_records_and_copies_are_never_active():
    frame = asked(["Device", "Questionnaire version", "Bread", "Cheese", "Drink"])
    frame["Loaf"] = frame["Bread"].map({"red c": "dark", "tall c": "pale", "wet c": "pale"})
    assert [recipe.questions for recipe in planned(frame)] == [("Bread", "Cheese", "Drink")]


def test_split_forms_are_mapped_apart():
    frame = choices(0, 600, **{f"Views [{item}]": AGREE for item in ("bus", "tram", "taxi", "boat", "ship", "raft")})
    frame.iloc[::2, :3] = frame.iloc[1::2, 3:] = None
    assert [[name.split()[-1] for name in recipe.questions] for recipe in planned(frame)] == [
        ["bus", "tram", "taxi"],
        ["boat", "ship", "raft"],
    ]


def test_what_a_handful_answered_is_not_mapped():
    frame = asked(["Bread", "Cheese", "Drink"], 2000).join(choices(1, 60, **{f"Views [{n}]": AGREE for n in "abcde"}))
    assert [recipe.method for recipe in planned(frame)] == ["mca"]


def test_a_wide_grid_is_mapped_in_parts():
    recipes = planned(rated("Views", map("".join, product("bdgmn", "aeiou", "klpt")), 600))
    assert [len(recipe.questions) for recipe in recipes] == [50, 50]
    assert len({recipe.title for recipe in recipes}) == 2


def test_long_statements_are_mapped_in_parts_that_have_room_for_them():
    words = ["".join(letters) for letters in product("bdgmn", "aeiou", "klpt")]
    statements = [" ".join(np.roll(words, 3 * n)[:25]) for n in range(24)]
    assert [len(recipe.questions) for recipe in planned(rated("Views", statements, 600))] == [12, 12]


def test_a_long_statement_does_not_describe_a_map():
    frame = rated("Views", THINGS[:5]).join(
        asked(["Pet", "The council should spend much more on its parks and gardens"])
    )
    assert planned(frame)[0].supplementary == ("Pet",)


def test_questions_on_several_scales_are_worth_less_where_their_names_would_be_cut():
    def worth(ending):
        scales = AGREE, ["Never", "Rarely", "Often", "Always"], ["Very bad", "Bad", "Good", "Very good"]
        wordings = (f"{thing.title()} on the ferry{ending} {thing}" for thing in THINGS[:6])
        frame = choices(0, 400, **{wording: scales[n % 3] for n, wording in enumerate(wordings)})
        return Candidates(read_survey(frame)).closed[0].worth

    assert worth(" that leaves the old harbour every morning before sunrise and comes back with") < 0.7 * worth("")


def test_names_of_places_are_no_open_answers():
    places = [
        f"{side} {tree} Valley and {tree}ton" for side in ("Upper", "Lower", "East") for tree in ("Oak", "Elm", "Fir")
    ]
    frame = choices(0, 400, **{f"Views [{item}]": AGREE for item in ("bus", "tram", "taxi")})
    frame["Seat"] = [f"{place} {n % 37}" for n, place in enumerate(np.resize(places, 400))]
    assert read_survey(frame)["Seat"].kind == "text"
    assert "galt" not in [recipe.method for recipe in planned(frame)]


def test_one_demographic_on_each_subject_describes_a_map():
    frame = asked(["Bread", "Cheese", "Drink", "Gender", "Region", "Gender of the interviewer"])
    frame["Age"] = np.random.default_rng(0).integers(18, 80, 400)
    frame["Age group"] = np.where(frame["Age"] < 45, "young", "old")
    assert planned(frame)[0].supplementary == ("Gender", "Region", "Age group")


def test_a_battery_without_wording_is_titled_by_its_items():
    items = "Trust the police", "Trust the courts", "Trust the banks", "Trust the press"
    (recipe, *_) = planned(choices(0, 100, **{f"q7 [{item}]": AGREE for item in items}))
    assert recipe.title == "Trust: the police, the courts, the banks and the press"


def test_a_battery_stays_whole_where_its_opening_varies_by_a_small_word():
    things = [
        "to grow beans",
        "to keep bees",
        "to mend nets",
        "that roads stay quiet",
        "to bake bread",
        "to ride horses",
    ]
    things += ["to paint doors"]
    steps = ["Strongly disagree", "Disagree", "Agree", "Strongly agree"]
    survey = read_survey(choices(0, 300, **{f"Important {thing}": steps for thing in things}))
    (recipe,) = plan(Study(), Options.read({}), survey)[0].analyses
    assert (recipe.method, len(recipe.questions)) == ("doubling", len(things))


def test_a_volunteered_answer_shapes_no_map(quick):
    frame = choices(0, 300, **{name: ["Tea", "Coffee", "Both equally (VOL.)"] for name in ("Dawn", "Noon", "Dusk")})
    (analysis,) = quick(frame, method="mca").analyses
    assert {answer for _, answer in analysis.model.columns_.labels} == {"Tea", "Coffee"}


THINGS = ["bread", "cheese", "apples", "coffee", "honey", "olives", "rice", "beans"]


def rated(stem, things=THINGS, size=400, steps=AGREE):
    return choices(len(stem), size, **{f"{stem} [{thing}]": steps for thing in things})


def long_survey(*blocks, size=400):
    """A good battery, 45 unrelated questions, and then some blocks."""
    words = ["".join(letters) for letters in product("bdg", "aei", "klmnp")]
    return pd.concat([rated("Do you enjoy eating", size=size), asked(words, size), *blocks], axis=1)


def ticked(rows, boxes):
    return [";".join(np.array(boxes)[row]) for row in rows]


TOOLS = ["saw", "drill", "hammer", "chisel", "spade", "rake", "ladder", "wrench"]


def test_unrelated_questions_of_a_long_survey_make_no_map():
    assert [recipe.method for recipe in planned(long_survey())] == ["doubling"]


@pytest.mark.parametrize(("zeros", "is_mapped"), [(0.1, True), (0.85, False)])
def test_counts_that_are_mostly_zero_are_not_mapped(zeros, is_mapped):
    rng = np.random.default_rng(0)
    counts = {
        f"How many hours did you use [{tool}]": rng.integers(1, 40, 400) * (rng.random(400) > zeros) for tool in TOOLS
    }
    assert ("pca" in [recipe.method for recipe in planned(long_survey(pd.DataFrame(counts)))]) is is_mapped


def test_a_list_is_mapped_if_people_tick_freely_and_often():
    draws = np.random.default_rng(0).random((400, len(TOOLS)))
    lists = {"free": draws < 0.45, "rare": draws < 0.12, "capped": draws.argsort(axis=1) < 3}
    mapped = {
        name: len(planned(long_survey(pd.DataFrame({"Which tools do you own?": ticked(rows, TOOLS)})))) == 2
        for name, rows in lists.items()
    }
    assert mapped == {"free": True, "rare": False, "capped": False}


def test_a_list_among_the_closing_demographics_is_background():
    owned = pd.DataFrame({"Which do you own?": ticked(np.random.default_rng(0).random((400, 8)) < 0.45, TOOLS)})
    people = asked(["Gender", "Region", "Marital status"])
    assert len(planned(long_survey(owned, people))) == 3  # the list alone, and by the groups
    assert len(planned(long_survey(people.iloc[:, :2], owned, people.iloc[:, 2:]))) == 1


def test_points_without_names_give_way_to_named_ones():
    assert len(planned(long_survey(rated("Do you trust", TOOLS)))) == 2
    assert len(planned(long_survey(rated("Do you trust", [f"Set {letter}" for letter in "ABCDEFGH"])))) == 1


def test_the_same_boxes_are_mapped_once():
    rng = np.random.default_rng(0)
    lists = {
        f"Which have you {done}?": ticked(rng.random((400, 8)) < 0.45, TOOLS) for done in ("seen", "tried", "lost")
    }
    assert len(planned(long_survey(pd.DataFrame(lists)))) == 2


def test_a_second_ballot_is_not_mapped_beside_the_first():
    runners = ["Ann Oakes", "Bob Pike", "Cy Quill"]
    frame = asked(["Bread", "Cheese"]).join(choices(1, 400, Vote=runners, Runoff=runners[:2]))
    assert planned(frame)[0].questions == ("Bread", "Cheese", "Vote")


@pytest.mark.parametrize(
    ("steps", "heading"),
    [
        (["Very bad", "Bad", "Good", "Very good"], "Ratings"),
        (["Never", "Rarely", "Often", "Always"], "How often"),
        (["Not wrong at all", "Wrong only sometimes", "Almost always wrong", "Always wrong"], "Wrong"),
        (["Not at all important", "Slightly important", "Very important", "Extremely important"], "Importance"),
    ],
)
def test_a_battery_that_lost_its_question_is_titled_by_its_scale(steps, heading):
    (recipe,) = planned(rated("q7", THINGS[:4], steps=steps))
    assert recipe.title == f"{heading}: bread, cheese, apples and coffee"


def test_a_battery_of_statements_is_titled_by_one_of_them():
    statements = [
        "People who live in towns have lost touch with nature",
        "Children should be taught to cook before they leave school",
        "There is too much advertising on television",
        "Nobody needs a car when the buses run on time",
    ]
    (recipe,) = planned(rated("Do you agree or disagree with the following statements?", statements))
    assert recipe.title == "Agreement with 4 statements, such as “People who live in towns have lost touch with nature”"


@pytest.mark.parametrize(
    ("wording", "title"),
    [
        ("Confidence in the quality of {}", "Confidence in the quality of bread, cheese and 3 more"),
        ("Spending on {} in the past month", "Spending on bread, cheese and 3 more in the past month"),
        ("Local food prices: {} (Q12)", "Local food prices"),
        (
            "How good, if at all, is each of the following in local shops? {}",
            "How good is each of the following in local shops?",
        ),
        ("HowGoodIsTheLocal_{}", "How good is the local: bread, cheese, apples and 2 more"),
    ],
)
def test_a_title_is_a_whole_phrase_around_its_items(wording, title):
    steps = ["Very bad", "Bad", "Good", "Very good"]
    (recipe,) = planned(choices(0, 400, **{wording.format(thing): steps for thing in THINGS[:5]}))
    assert recipe.title == title


@pytest.mark.parametrize(
    ("stem", "title"),
    [
        (
            "And now, please tell me how good each of these is in local shops.",
            "How good each of these is in local shops: bread, cheese, apples and 2 more",
        ),
        (
            "Is the quality of [INSERT ITEM; ROTATE] very good, good, bad or very bad?",
            "Is the quality of bread, cheese and 3 more good or bad?",
        ),
        ("Rate how useful the local shops are to you", "Rate how useful the local shops are to you"),
        (
            "In a usual week, how much do you spend on",
            "In a usual week, how much do you spend on bread, cheese and 3 more",
        ),
        ("Quality of", "Quality of bread, cheese and 3 more"),
    ],
)
def test_a_title_is_not_the_interviewers_script(stem, title):
    steps = ["Very bad", "Bad", "Good", "Very good"]
    frame = choices(0, 400, **{f"q{n}": steps for n in range(5)})
    (recipe,) = planned(frame.set_axis([f"{stem} - {thing}" for thing in THINGS[:5]], axis=1))
    assert recipe.title == title


@pytest.mark.parametrize(
    ("stem", "last", "title"),
    [
        ("Trust in", "the army", "Trust in 5 institutions"),
        ("Trust", "scientists", "Trust (5 institutions)"),
    ],
)
def test_a_title_says_what_its_items_are(stem, last, title):
    (recipe,) = planned(rated(stem, ["the police", "the courts", "parliament", "the church", last]))
    assert recipe.title == title


def test_a_stem_that_its_items_finish_is_no_title_alone():
    (recipe,) = planned(rated("Your present line manager at work", ["shouts?", "listens?", "helps?", "delegates?"]))
    assert "shouts" in recipe.title.lower()


def test_a_stem_that_leaves_its_verb_to_the_items_runs_on_into_them():
    deeds = ["Bake bread", "Buy cheese", "Pick apples", "Brew coffee", "Cook rice"]
    (recipe,) = planned(
        rated("In a usual week, how often do you?", deeds, steps=["Never", "Rarely", "Often", "Always"])
    )
    assert recipe.title == "In a usual week, how often do you bake bread, buy cheese and 3 more"


def test_statements_are_titled_by_the_nouns_that_they_have_between_them():
    statements = [
        "Nobody should have to wait an hour for the ferry",
        "I would gladly pay twice as much for the ferry",
        "The harbour is no longer safe to walk around at night",
        "Far too many cars are allowed to park in the harbour",
        "There is too much advertising on television nowadays",
    ]
    (recipe,) = planned(rated("Do you agree or disagree with the following statements?", statements))
    assert recipe.title == "Agreement with statements about “ferry” and “harbour”"


def test_boxes_for_comments_end_no_battery():
    rng, frame = np.random.default_rng(0), pd.DataFrame()
    for wording in ("I feel welcome here", "My work is valued", "Decisions are explained", "We have the right tools"):
        frame[wording] = rng.choice(AGREE, 400)
        frame[f"Comments ({wording})"] = [" ".join(rng.choice(TOOLS, 5)) if n % 8 == 0 else None for n in range(400)]
    assert [(recipe.method, len(recipe.questions)) for recipe in planned(frame)] == [("doubling", 4)]


def test_best_worst_tasks_and_attention_checks_shape_no_map():
    things = ["Price", "Taste", "Speed", "Choice", "Staff", "Parking", "Music"]
    tasks = {f"Which matters most in set {n}?": [things[(n + step) % 7] for step in (0, 1, 3)] for n in range(7)}
    tasks["Enter the prize draw?"] = ["Yes", "No"]
    topics = ["Favourite colour", "Usual breakfast", "Way to work"]
    (recipe,) = planned(choices(0, 400, **tasks).join(asked(topics)))
    assert list(recipe.questions) == topics


def test_a_run_of_yes_and_no_gives_way_to_ratings():
    def run(steps):
        return choices(3, 400, **{f"Is this hard to use? The {tool}": steps for tool in TOOLS})

    assert len(planned(long_survey(run(["Indoors", "Outdoors", "Uphill"])))) == 2
    assert len(planned(long_survey(run(["Yes", "No", "Sometimes"])))) == 1


def test_a_city_piped_into_many_questions_does_not_bar_them():
    wordings = [f"Where in {{city}} do you buy {thing}?" for thing in THINGS]
    assert len(planned(asked(wordings))[0].questions) == 8
    with pytest.warns(ChimapWarning, match="earlier answer"):
        planned(asked(wordings[:7]))


def test_none_is_no_point_even_if_some_tick_it_with_others(quick):
    rows = np.random.default_rng(0).random((300, 6)) < 0.4
    (analysis,) = quick(pd.DataFrame({"Tools": ticked(rows, [*TOOLS[:5], "None"])})).analyses
    assert {box for _, box in analysis.model.columns_.labels} == set(TOOLS[:5])


def test_one_list_in_two_languages_is_not_mapped():
    rows = np.random.default_rng(0).random((400, 4)) < 0.7
    cells = ticked(rows[:200], TOOLS[:4]) + ticked(rows[200:], ["sierra", "taladro", "martillo", "cincel"])
    assert len(planned(long_survey(pd.DataFrame({"Which tools do you own?": cells})))) == 1


def test_a_few_questions_with_the_same_answers_give_way():
    def worth(answers):
        frame = choices(3, 400, **dict(zip(TOOLS, answers, strict=False)))
        return Candidates(read_survey(frame)).closed[0].worth

    places = [["Shed", "Attic", third] for third in ("Cellar", "Barn", "Porch", "Garage", "Loft", "Hall")]
    assert worth(places[:1] * 4) < worth(places[:4])
    assert worth(places[:1] * 6) == worth(places)


def test_scales_on_one_topic_are_mapped_by_their_ends():
    scales = {
        "How good is your bank at explaining fees?": ["Very bad", "Bad", "Good", "Very good"],
        "How often does your bank make mistakes?": ["Never", "Rarely", "Often", "Always"],
        "How likely are you to leave your bank?": ["Very unlikely", "Unlikely", "Likely", "Very likely"],
        "How satisfied are you with your bank?": ["Very dissatisfied", "Dissatisfied", "Satisfied", "Very satisfied"],
    }
    found = Candidates(read_survey(long_survey(choices(3, 400, **scales)))).closed
    assert [len(each.recipe.questions) for each in found if each.recipe.method == "doubling"] == [4]


def test_closed_questions_give_way_if_a_map_cannot_print_their_answers():
    def worth(ending):
        answers = [[f"{thing} {tool}{ending}" for tool in TOOLS[:5]] for thing in THINGS[:6]]
        return Candidates(read_survey(choices(3, 400, **dict(zip(THINGS, answers, strict=False))))).closed[0].worth

    assert worth(" that my neighbour lent me when I first moved into the street") < 0.6 * worth("")


@pytest.mark.parametrize(("spelt", "is_mapped"), [(str.upper, False), (str.lower, True)])
def test_long_names_in_capitals_that_recur_are_not_peoples_own_words(spelt, is_mapped):
    firms = [f"{thing} {kind} trading company" for thing in THINGS for kind in ("import", "export", "retail", "market")]
    written = [
        spelt(f"{firms[n % len(firms)]} {'and sons ' * (n // 100) * (n % 3 == 0)}{n * (n % 3 == 0)}")
        for n in range(400)
    ]
    (profile,) = profiles(
        read_survey(pd.DataFrame({"Where": written}), overrides={"questions": {"Where": {"kind": "text"}}})
    )
    assert (profile.unfit == "") is is_mapped


def test_placements_from_left_to_right_are_worth_less():
    def worth(stem):
        return Candidates(read_survey(rated(stem, THINGS[:8]))).ratings[0].worth

    assert worth("From left to right, where is") < 0.5 * worth("From poor to good, where is")
