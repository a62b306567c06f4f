"""What a report opens with. All data are synthetic."""

import numpy as np
import pandas as pd
import pytest

from chimap.lexicon.shortening import clip
from chimap.narrative.document import Mark, Point
from chimap.translation import speaking

SATISFIED = ["Very dissatisfied", "Dissatisfied", "Neutral", "Satisfied", "Very satisfied"]


@pytest.fixture
def answers(rng):
    """Makes a column in which each answer is given exactly so many times."""
    return lambda counts: rng.permutation(np.repeat(list(counts), list(counts.values())))


@pytest.mark.parametrize(
    "wording",
    [
        "Which party would you vote for?",
        "¿A qué partido votaría usted?",
        "Pour quel parti voteriez-vous ?",
        "Welche Partei würden Sie wählen?",
    ],
)
def test_a_poll_opens_with_the_vote(wording, told, habits, answers):
    habits["Which party would you never vote for?"] = answers({"Oak": 100, "Elm": 400, "Ash": 100})
    habits[wording] = answers({"Oak": 240, "Elm": 120, "Ash": 60, "Don't know": 180})
    first = told(habits).findings[0]
    assert first.heading == f"{wording.strip('¿? ')}: “Oak” leads, with 40%"
    assert first.text == "Next come “Elm” (20%) and “Ash” (10%). Others answer “Don't know” (30%)."
    assert [bar.base for bar in first.bars] == [600] * 3


@pytest.mark.parametrize(
    ("oak", "statement"), [(292, "“Oak” (49%) and “Elm” (41%) lead"), (294, "“Oak” leads, with 49%")]
)
def test_a_lead_is_two_standard_errors_of_a_multinomial_gap(oak, statement, told, habits, answers):
    elm = 540 - oak
    assert (oak - elm > 2 * np.sqrt(oak + elm - (oak - elm) ** 2 / 600)) == ("leads" in statement)
    habits["Voting intention"] = answers({"Oak": oak, "Elm": elm, "Ash": 60})
    assert told(habits).findings[0].lines[1] == statement


def test_a_customer_survey_opens_with_the_commoner_side_of_overall_satisfaction(told, habits, answers):
    habits["How satisfied are you with the car park?"] = answers(dict.fromkeys(SATISFIED, 120))
    habits["Overall satisfaction"] = answers(dict(zip(SATISFIED, (120, 180, 150, 90, 60), strict=True)))
    document = told(habits)
    first = document.findings[0]
    assert first.heading == "Overall satisfaction: 50% answer “Very dissatisfied” or “Dissatisfied”"
    assert [bar.label for bar in first.bars] == [
        "“Very dissatisfied” or “Dissatisfied”",
        "“Satisfied” or “Very satisfied”",
    ]
    assert first.text == "25% answer “Satisfied” or “Very satisfied”."
    assert not any("car park" in finding.heading for finding in document.findings)
    assert not any("satisfaction" in finding.heading for finding in told(habits, questions=list(habits)[:4]).findings)


def test_an_outcome_that_few_answered_does_not_open_the_report(told, habits, answers):
    habits["Voting intention"] = answers({"Oak": 200, "Elm": 50, "Ash": 40, None: 310})
    assert not any("Oak" in finding.heading for finding in told(habits).findings)


def test_a_guillemet_stays_with_its_word():
    with speaking("fr"):
        assert clip("Avis sur « le tram »", 40) == "Avis sur «\u00a0le tram\u00a0»"
        assert clip("Questions sur «\u00a0Embouteillages\u00a0»", 20) == "Questions sur…"


def test_an_age_group_is_named_in_the_reports_language(told, habits, camp, rng):
    habits["Age"] = np.where(camp, rng.integers(18, 40, 600), rng.integers(30, 90, 600))
    first = told(habits, by="Age", report_language="es").findings[0]
    assert "grupo de edad «Menos de " in first.heading


def test_a_list_that_is_on_no_map_may_open_a_report_with_few_maps(told, habits):
    boxes = {
        f"Where do you shop? [{box}]": (np.arange(600) % 100 * step % 100 < share).astype(int)
        for box, share, step in (("Market", 70, 1), ("Bakery", 40, 7), ("Online", 20, 13))
    }
    headings = [finding.heading for finding in told(habits.assign(**boxes)).findings]
    assert "Where do you shop: “Market” leads, with 70%" in headings


def test_groups_made_of_age_and_sex_are_no_finding_about_age(told, rng):
    age, sex = rng.integers(18, 80, 1500), rng.choice(["m", "f"], 1500)
    cell = [
        f"{s} {band}"
        for s, band in zip(sex, np.array(["young", "mid", "old"])[np.digitize(age, [35, 55])], strict=True)
    ]
    frame = pd.DataFrame({"Age": age, "Cell": cell, "Pet": rng.choice(["Cat", "Dog"], 1500)})
    assert not [finding for finding in told(frame).findings if finding.bars and "Cell" in finding.questions]


def test_a_yes_or_no_about_the_vote_is_not_the_vote(told, habits, answers):
    frame = habits.assign(**{"Did the debate change your voting intention?": answers({"No": 540, "Yes": 60})})
    assert not any("debate" in finding.heading for finding in told(frame).findings)


def test_bare_numbers_are_told_with_their_scale(told, habits, answers):
    habits["Overall satisfaction"] = answers({1: 30, 2: 60, 3: 150, 4: 240, 5: 120})
    assert told(habits).findings[0].lines[1] == "60% answer 4 or 5, on a scale from 1 to 5"


def test_who_differs_is_sought_on_every_outcome(told, habits, answers, camp, leaning):
    habits["Which party would you vote for?"] = answers({"Oak": 300, "Elm": 200, "Ash": 100})
    habits["Do you approve of the job that the mayor does?"] = leaning("Approve", "Disapprove", 0.4)
    habits["Gender"] = np.where(camp, "Male", "Female")
    assert any("mayor" in finding.heading and finding.by for finding in told(habits).findings)


def test_a_portrait_that_mentions_satisfaction_is_no_rating_of_it(told, habits, answers):
    steps = ["Not at all important", "Slightly important", "Quite important", "Very important"]
    habits["Being satisfied with what one has"] = answers(dict(zip(steps, (60, 120, 180, 240), strict=True)))
    assert not any(finding.heading.startswith("Being satisfied") for finding in told(habits).findings)


@pytest.mark.parametrize(("unsure", "are_named"), [(90, True), (30, False)])
def test_the_undecided_are_named_if_they_outnumber_a_party_that_is(unsure, are_named, told, habits, answers):
    habits["Voting intention"] = answers({"Oak": 390 - unsure, "Elm": 150, "Ash": 60, "Don't know": unsure})
    assert ("Don't know" in told(habits).findings[0].text) is are_named


def test_a_group_called_none_is_named_with_its_question(told, habits):
    habits["Religion"] = np.repeat(["None", "Catholic", "Muslim"], 200)
    habits["Voting intention"] = ["Oak"] * 160 + ["Elm", "Oak", "Ash", "Elm"] * 110
    assert any("The “Religion: None” group" in each.heading for each in told(habits, by="Religion").findings)


@pytest.mark.parametrize(
    ("wording", "counts"),
    [
        ("2010 general election vote choice", {"Oak": 400, "Elm": 120, "Ash": 80}),
        ("Second most important problem", {"Oak": 400, "Elm": 120, "Ash": 80}),
        ("Most important issue", {"Oak": 560, "None": 40}),
    ],
)
def test_what_only_stands_beside_an_outcome_does_not_open_the_report(wording, counts, told, habits, answers):
    habits[wording] = answers(counts)
    assert "“Oak” leads" not in told(habits).findings[0].heading


def test_a_bare_code_for_no_answer_is_not_shown_as_a_step(told, habits, answers):
    habits["How likely are you to recommend us?"] = answers(dict.fromkeys([*range(11), 999], 50))
    bars = told(habits).questions[-1].bars
    assert [bar.label for bar in bars][-2:] == ["10", "No answer (code 999)"]


def test_a_recommendation_is_told_by_promoters_and_detractors(told, habits, answers):
    habits["How likely are you to recommend us?"] = answers(dict(enumerate([*[20] * 7, 80, 80, 150, 150])))
    first = told(habits).findings[0]
    assert "50% answer 9 or 10" in first.heading
    assert first.text == "23% answer 0 to 6. The Net Promoter Score is +27."


def test_the_mean_of_a_scale_that_is_turned_round_says_how_it_counts(told, habits, answers):
    steps = {"1 Very good": 300, "2": 150, "3": 50, "4": 50, "5 Very bad": 50}
    habits["How was the food?"] = answers(steps)
    (mean,) = [row for row in told(habits).questions[-1].table.rows if row.label.name.startswith("Average")]
    assert (mean.label.name, mean.values[0]) == ("Average (“5 Very bad” = 1, “1 Very good” = 5)", pytest.approx(4))


def test_the_next_answer_is_named_after_three_that_lead(told, habits, answers):
    habits["Which party would you vote for?"] = answers({"Oak": 143, "Elm": 142, "Ash": 141, "Yew": 140, "Fir": 34})
    assert told(habits).findings[0].text.endswith("Next comes “Yew” (23%).")


def test_falls_are_told_where_they_far_outnumber_rises(told, rng):
    trouble = rng.normal(size=(600, 2)) @ [[1, 1, 1, 0.2, 0.2, 0.2], [0, 0, 0, 1, 1, 1]] + rng.normal(size=(600, 6))
    steps = np.digitize(np.linspace(-1, 1, 6) - trouble, [-0.3, 2.5])
    items = ("bread", "meat", "fruit", "travel", "books", "clothes")
    frame = pd.DataFrame(np.take(["Less", "The same", "More"], steps), columns=[f"Spending [{item}]" for item in items])
    headings = [finding.heading for finding in told(frame, method="doubling").sections[0].findings]
    assert any(f"{np.mean(steps[:, 0] == 0):.0%} answer “less” for “bread”" in each.lower() for each in headings)


def test_words_that_echo_the_question_do_not_head_its_finding(told, habits, leaning):
    wishes = zip(leaning("seats", "coffee"), leaning("prices", "toilets"), leaning("music", "lights"), strict=True)
    habits["What should the ferry change?"] = [f"on the ferry, the {a}, the {b} and the {c}" for a, b, c in wishes]
    document = told(habits, text="What should the ferry change?", context=["Drink", "Cake"], language="en")
    first = document.sections[0].findings[0]
    assert first.heading.endswith("after the question's own words") and "“ferry”" not in first.heading
    assert "“ferry” (100%)" in first.text


@pytest.mark.parametrize(("heaviest", "is_small"), [(1, False), (40, True)])
def test_a_group_whose_weight_is_mostly_one_persons_is_small(told, habits, heaviest, is_small):
    is_islander = np.arange(600) < 60
    habits = habits.assign(Region=np.where(is_islander, "Isles", "Mainland"), Weight=np.r_[heaviest, np.ones(599)])
    habits.loc[is_islander, "Pay"] = "Cash"
    (pay,) = (each for each in told(habits, weight="Weight", by="Region").questions if each.name == "Pay")
    place = [column.name for column in pay.table.columns].index("Isles")
    assert (pay.table.rows[0].marks[place] is Mark.SMALL_BASE) is is_small
    assert pay.table.rows[-1].values[place] == 60


def test_a_word_in_a_set_phrase_is_mentioned(told, habits, answers):
    counts = {
        "customer service": 200,
        "the service was slow": 100,
        "a customer": 50,
        "no service": 50,
        "tea": 200,
    }
    habits["What went wrong?"] = [f"{text} {'and ' * (n % 90)}" for n, text in enumerate(answers(counts))]
    (result,) = (each for each in told(habits, language="en").questions if each.name == "What went wrong?")
    shares = {row.label.name: row.values[0] for row in result.table.rows}
    assert [shares[word] for word in ("service", "customer", "customer service")] == pytest.approx(
        [3 / 6, 2.5 / 6, 2 / 6]
    )


@pytest.mark.parametrize(("strays", "wording"), [(0, "of those who answered"), (5, "nearly all of whom answered")])
def test_a_filter_that_leaked_is_not_told_as_a_rule(told, habits, rng, strays, wording):
    habits["Did you dine?"] = np.where(np.arange(600) < 300, "Yes", "No")
    habits["Which dish?"] = np.where(np.arange(600) < 300 + strays, rng.choice(["Soup", "Pie"], 600), None)
    (result,) = (each for each in told(habits).questions if each.name == "Which dish?")
    assert f"{300 + strays} people who replied, {wording} “Yes”" in result.base


def test_approval_is_told_by_its_two_sides(told, habits, answers):
    counts = {"Disapprove": 450, "Neither approve nor disapprove": 90, "Approve": 60}
    habits["Do you approve or disapprove of the way the mayor is handling her job?"] = answers(counts)
    assert told(habits).findings[0].text == "10% answer “Approve”."


def test_a_question_and_its_twin_make_one_main_finding(told, habits, leaning, camp):
    party = leaning("Oak", "Elm")
    frame = pd.DataFrame({"Gender": np.where(camp, "Woman", "Man"), "Tree": party, "Wood": party, "Pay": habits["Pay"]})
    figures = [tuple(bar.value for bar in finding.bars) for finding in told(frame).findings if finding.bars]
    assert len(set(figures)) == len(figures) > 1


def test_those_who_refuse_the_first_question_are_not_among_the_others(told, rng):
    liking = rng.normal(size=(900, 2))[:, [0, 0, 0, 1, 1, 1]] + rng.normal(size=(900, 6))
    steps = np.take(SATISFIED, np.digitize(liking, [-1.5, -0.5, 0.5, 1.5])).astype(object)
    steps[:150, :5] = "Prefer not to say"
    frame = pd.DataFrame(
        steps, columns=[f"How satisfied? [{item}]" for item in ("Oak", "Elm", "Ash", "Fir", "Yew", "Box")]
    )
    found = next(each for each in told(frame, method="doubling").sections[0].findings if each.point is Point.PATTERN)
    second, first = (frame[f"How satisfied? [{key.item}]"] for key in found.keys)
    others = second[first.isin(SATISFIED[:3])]
    assert (found.bars[1].base, found.bars[1].value) == (len(others), pytest.approx(others.isin(SATISFIED[3:]).mean()))


@pytest.mark.parametrize(("capped", "has_mean"), [(530, True), (550, False)])
def test_a_number_that_nearly_all_have_at_its_top_has_no_mean(told, habits, capped, has_mean):
    habits["How many months old?"] = np.r_[np.full(capped, 12), np.arange(600 - capped) % 12]
    (result,) = (each for each in told(habits).questions if each.name == "How many months old?")
    assert any(row.label.name == "Average" for row in result.table.rows) is has_mean


def test_a_list_says_how_many_of_its_base_ticked_nothing(told, habits):
    habits["Which pets?"] = ["Cat;Dog", "Dog;Fish", "Cat", None] * 150
    (result,) = (each for each in told(habits).questions if each.name == "Which pets?")
    assert result.base == "Base: 600 people who were asked. 150 of them ticked nothing."


def test_bold_marks_are_no_part_of_a_heading(told, habits):
    habits["Which pet do you like **most**?"] = ["Cat", "Dog", "Fish"] * 200
    assert told(habits).questions[-1].title == "Which pet do you like most"


@pytest.mark.parametrize(("word", "is_told"), [("survey", False), ("coffee", True)])
def test_remarks_on_the_survey_are_no_main_finding(told, rng, word, is_told):
    remarks = [f"{rng.choice(['nice', 'long', 'odd'])} {word} {'and ' * (n % 90)}" for n in range(300)]
    frame = pd.DataFrame({"Pet": rng.choice(["Cat", "Dog"], 300), "Drink": rng.choice(["Tea", "Milk"], 300)})
    findings = told(frame.assign(Comments=remarks), language="en").findings
    assert any(word in finding.heading.lower() for finding in findings) == is_told


def test_a_word_counts_within_a_phrase_that_some_typed_solid(told, habits, answers):
    counts = {"battery life": 200, "batterylife": 4, "the battery": 96, "price": 150, "design": 150}
    habits["What to improve?"] = [f"{text} {'and ' * (n % 90)}" for n, text in enumerate(answers(counts))]
    results = {each.name: each for each in told(habits, language="en").questions}
    for name, word in (("What to improve?", "battery"), ("What to improve? themes", "Battery life, battery")):
        assert {row.label.name: row.values[0] for row in results[name].table.rows}[word] == pytest.approx(0.5)


@pytest.mark.parametrize(("asked", "column"), [(1000, "Woman"), (500, "Woman + (rare answers)")])
def test_a_few_people_cost_no_column_in_half_a_sample(told, rng, asked, column):
    gender = np.array(["Man"] * 560 + ["Woman"] * 440, object)[rng.permutation(1000)]
    gender[[0, 1, 600, 601, 602, 603, 604]] = "Non-binary"
    answers = {f"Pick {n}": np.where(np.arange(1000) < asked, rng.choice(["Oak", "Elm"], 1000), None) for n in "AB"}
    table = told(pd.DataFrame({"Gender": gender, **answers})).questions[-1].table
    assert table.columns[-1].name == column and np.isfinite(table.rows[0].values[-1])


@pytest.mark.parametrize(("typed", "has_mean"), [([62, 64, 70, 100], False), ([12, 13, 14, 15], True)])
def test_a_mean_that_a_handful_would_move_is_not_given(told, habits, typed, has_mean):
    habits["How many people live with you?"] = [*typed, *np.resize([2, 3, 4, 4, 5, 6], 596)]
    assert any(row.unit == "mean" for row in told(habits).questions[-1].table.rows) == has_mean
