"""Which planned analyses are shown. All data are synthetic."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import chimap
from chimap.analysis.model import MapKind, Shortfall
from chimap.analysis.selection import shortfalls
from chimap.narrative.compose import compose

N = 600
STEPS = np.array(["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"])
ITEMS = [
    "Soup",
    "Bread",
    "Salad",
    "Cheese",
    "Coffee",
    "Cake",
    "Chairs",
    "Lamps",
    "Music",
    "Tables",
    "Windows",
    "Floors",
    "Cups",
    "Menus",
    "Napkins",
    "Plants",
]
PAIRS = {"Drink": ("Cocoa", "Cider"), "Cake": ("Plum", "Lemon"), "Seat": ("Porch", "Hearth"), "Pay": ("Cash", "Card")}


def run(data, **options):
    return chimap.analyze(data, **{"output": None, "permutations": 99, "replicates": 0} | options)


def habits(lean, n=N):
    rng = np.random.default_rng(0)
    camp = rng.random(n) < 0.5
    return pd.DataFrame({q: np.where(rng.random(n) < 0.5 + lean * (camp - 0.5), *pair) for q, pair in PAIRS.items()})


def battery(factors):
    """One item for each of `factors`, which names what it follows besides a general liking."""
    rng = np.random.default_rng(0)
    general, own = rng.normal(size=N), rng.normal(size=(max(factors) + 1, N))
    scores = (0.7 * general + 0.7 * own[factor] + 0.6 * rng.normal(size=N) for factor in factors)
    steps = (STEPS[np.digitize(score, [-1.2, -0.4, 0.4, 1.2])] for score in scores)
    return pd.DataFrame(
        {f"I like these at the inn [{item}]": column for item, column in zip(ITEMS, steps, strict=False)}
    )


def boxes():
    rng = np.random.default_rng(0)
    ticks = rng.random((N, 8)) < rng.uniform(0.1, 0.9, (N, 1))
    return pd.DataFrame(
        {f"Which have you tried? [{item}]": ticks[:, n].astype(int) for n, item in enumerate(ITEMS[:8])}
    )


def boxes_of_camps(camps):
    """Each camp prefers its share of twelve boxes, so that two camps give one axis and three give two."""
    rng = np.random.default_rng(0)
    is_own = rng.integers(camps, size=(N, 1)) == np.arange(12) % camps
    ticks = (rng.random((N, 12)) < np.where(is_own, 0.7, 0.15)).astype(int)
    return pd.DataFrame(ticks, columns=[f"Which have you tried? [{item}]" for item in ITEMS[:12]])


def boxes_with_rare_pairs():
    """Four boxes that most tick, and two pairs that a few people each tick together."""
    rng = np.random.default_rng(0)
    few = rng.integers(12, size=(N, 1)) == [0, 0, 1, 1]
    ticks = np.hstack([rng.random((N, 4)) < 0.8, few & (rng.random((N, 4)) < 0.9)]).astype(int)
    return pd.DataFrame(ticks, columns=[f"Which have you tried? [{item}]" for item in ITEMS[:8]])


def by_interviewer():
    """Habits that follow who asked."""
    frame = habits(0.7)
    camp = np.random.default_rng(0).random(N) < 0.5
    return frame.assign(Interviewer=np.where(camp, np.arange(N) % 4, 4 + np.arange(N) % 4))


def same_answers():
    rng = np.random.default_rng(0)
    usual, who = rng.integers(3, size=N), np.array(["Council", "Parents", "Schools"])
    given = (np.where(rng.random(N) < 0.65, usual, rng.integers(3, size=N)) for _ in range(6))
    return pd.DataFrame({f"Who should pay for {item}?": who[codes] for item, codes in zip(ITEMS, given, strict=False)})


@pytest.mark.parametrize(
    ("data", "shortfall"),
    [
        (habits(0.6), None),
        (habits(0), Shortfall.CHANCE),
        (habits(0.7, 45), Shortfall.FEW),
        (habits(0.7, 90), Shortfall.FEW),
        (habits(0.92), Shortfall.FORCED),
        (battery([0, 0, 0, 1, 1, 1]), None),
        (battery([0] * 6), Shortfall.LEVEL),
        (battery([0, 0, 1, 1]), Shortfall.LEVEL),
        (battery([0, 0, 1]), Shortfall.SMALL),
        (boxes(), Shortfall.TICKS),
        (boxes_of_camps(2), None),
        (boxes_of_camps(3), None),
        (habits(0.6).iloc[:, :3], Shortfall.LINE),
        (boxes_with_rare_pairs(), Shortfall.RARE),
        (by_interviewer(), Shortfall.FIELDWORK),
        (same_answers(), Shortfall.STYLE),
    ],
)
def test_a_planned_analysis_is_shown_only_if_it_tells_something(data, shortfall):
    assert [analysis.shortfall for analysis in run(data).analyses] == [shortfall]


def test_ratings_on_a_line_give_way_to_a_better_map():
    opposed = battery([0] * 6)
    opposed.iloc[:, 3:] = opposed.iloc[:, 3:].replace(dict(zip(STEPS, STEPS[::-1], strict=True)))
    assert [analysis.shortfall for analysis in run(opposed).analyses] == [None]
    assert [analysis.shortfall for analysis in run(opposed.join(boxes_of_camps(3))).analyses] == [None, Shortfall.LINE]


def test_boxes_on_a_line_give_way_to_a_better_map():
    frame = battery([0, 0, 0, 1, 1, 1]).join(boxes_of_camps(2))
    assert [analysis.shortfall for analysis in run(frame).analyses] == [None, Shortfall.LINE]


def test_what_a_household_owns_gives_way():
    owned = boxes_of_camps(3).rename(columns=lambda name: name.replace("have you tried", "does your household own"))
    frame = battery([0, 0, 0, 0, 1, 1, 1, 1]).join(owned.iloc[:, :7])
    assert [analysis.kind for analysis in run(frame, permutations=0).analyses] == [MapKind.RATINGS]


def test_words_of_an_unstated_language_are_not_mapped():
    rng, frame = np.random.default_rng(0), battery([0, 0, 0, 1, 1, 1])
    french = ["la", "soupe", "est", "froide", "et", "le", "pain", "très", "sec", "avec", "du", "beurre"]
    english = ["the", "soup", "was", "cold", "and", "bread", "very", "dry", "with", "some", "butter", "on", "it"]
    is_english = frame.iloc[:, 0].isin(STEPS[:1]) | (rng.random(N) < 0.1)
    frame["Why?"] = [" ".join(rng.choice(english if each else french, 9)) for each in is_english]
    assert [each.shortfall for each in run(frame).analyses if each.text] == [Shortfall.LANGUAGE]


def test_a_box_that_a_handful_ticked_is_no_point():
    frame = boxes_of_camps(3).iloc[:250]
    frame["Which have you tried? [Oysters]"] = (np.arange(250) < 15).astype(int)
    drawn = [
        {box for _, box in run(frame, **asked).analyses[0].model.columns_.labels}
        for asked in ({}, {"method": "imposed-margin"})
    ]
    assert ["Oysters" in boxes for boxes in drawn] == [False, True]


@pytest.mark.parametrize("asked", [{"questions": list(PAIRS)}, {"method": "mca"}, {"clusters": 2}])
def test_what_is_asked_for_is_shown(asked):
    assert len(run(habits(0), **asked).shown) == 1


def test_the_false_discovery_rate_counts_all_that_were_tried():
    (real,), (noise,) = run(habits(0.6)).analyses, run(habits(0)).analyses
    faint = replace(real, test=replace(real.test, p_value=0.02, axes=real.test.axes.assign(p_value=[0.02, 1, 1, 1])))
    # 0.02 is under 0.05 / 2, and over 0.05 / 3.
    assert 0 not in shortfalls({0: faint, 1: noise})
    assert shortfalls({0: faint, 1: noise, 2: noise})[0] is Shortfall.UNSURE
    assert shortfalls({0: real, 1: real}) == {1: Shortfall.REPEAT}


def test_few_permutations_do_not_hide_a_clear_map():
    report = run(habits(0).join(battery([0, 0, 0, 1, 1, 1])), permutations=19)
    assert [(each.kind, each.shortfall) for each in report.analyses] == [("ratings", None), ("closed", "chance")]


def test_a_withheld_map_is_listed_and_not_drawn_and_a_rerun_is_the_same(tmp_path):
    habits(0).join(battery([0, 0, 0, 1, 1, 1])).to_csv(tmp_path / "inn.csv", index=False)
    first, second = tmp_path / "a", tmp_path / "b"
    report = run(tmp_path / "inn.csv", output=first, replicates=20)
    assert [analysis.bootstrap is None for analysis in report.analyses] == [False, True]
    assert len(list(first.glob("maps/*.png"))) == len(list(first.glob("maps/02-*-withheld.svg"))) == 1
    page = (first / "report.html").read_text("utf-8")
    assert "2 maps were tried, and 1 is worth showing." in page and "It shows no pattern beyond chance." in page
    shown, withheld = json.loads((first / "results.json").read_bytes())["analyses"]
    assert shown["shown"] and withheld["shortfall"]["kind"] == "chance" and shown.keys() <= withheld.keys()
    chimap.analyze(first / "study.toml", output=second)
    for name in ("report.html", "results.json", "tables.xlsx"):
        assert (first / name).read_bytes() == (second / name).read_bytes()
    (first / "study.toml").write_text((first / "study.toml").read_text("utf-8").replace("optional = true", ""), "utf-8")
    assert len(chimap.analyze(first / "study.toml", output=None).shown) == 2


def test_a_report_without_a_map_says_so_and_keeps_its_results():
    data = battery([0] * 6)
    data["Gender"] = np.where(data.iloc[:, 0].isin(STEPS[3:]) ^ (np.arange(N) % 4 == 0), "Female", "Male")
    document = compose(run(data))
    assert not document.sections and "not worth showing" in document.tried
    assert [result.maps for result in document.questions] == [(), ()]
    assert document.findings[0].by.variable == "Gender"


def test_one_axis_is_a_line_and_a_long_battery_has_one_point_an_item():
    assert compose(run(habits(0.6))).sections[0].figure.planes == [(1,)]
    view = compose(run(battery([0, 1] * 8))).sections[0].figure.views[0]
    assert sorted(name for _, name in view.layers[0].wording) == sorted(ITEMS)
    assert any("“Strongly agree”" in note for note in view.notes)


def test_the_captions_of_a_long_battery_name_only_points_drawn_on_their_side():
    view = compose(run(battery([0, 1] * 8))).sections[0].figure.views[0]
    places = {name: place for (_, name), place in zip(view.layers[0].wording, view.layers[0].cloud.values, strict=True)}
    named = [(axis, side, name) for axis in (0, 1) for side in (0, 1) for name in view.ends[axis][side]]
    levels, named = {name: side for _, side, name in named[:2]}, named[2:]
    side = levels["Strongly agree: all 16 items"]
    assert levels["Strongly disagree: all 16 items"] != side
    assert all((place[0] > 0) == side for place in places.values())
    assert len(named) > 5
    assert all((places[name.split(": ")[-1]][axis] > 0) == side for axis, side, name in named)


def test_a_point_names_its_end_where_the_words_do_not_show_it_to_be_the_high_one():
    steps = ["Did this year", "Did earlier", "Tempted", "Unlikely to", "Ruled out"]
    data = battery([0, 1] * 8).replace(dict(zip(STEPS, steps, strict=True)))
    grid = {"name": "Inn", "columns": list(data), "kind": "scale", "items": ITEMS, "options": steps}
    view = compose(run(chimap.read_survey(data, overrides={"questions": [grid]}))).sections[0].figure.views[0]
    assert sorted(view.layers[0].wording) == [(item, "Ruled out") for item in sorted(ITEMS)]


def test_two_wordings_of_one_question_make_no_finding():
    rng, data = np.random.default_rng(1), habits(0.6)
    view = (data["Drink"] == "Cocoa") + rng.normal(size=N)
    rated, approved = "How do you rate Mayor Quill's council?", "Do you approve of Mayor Quill's council?"
    data[rated] = np.array(["Very poor", "Poor", "Fair", "Good", "Very good"])[np.digitize(view, [-0.6, 0.2, 0.8, 1.6])]
    data[approved] = np.where(view + 0.6 * rng.normal(size=N) > 0.5, "Approve", "Disapprove")
    found = [set(finding.questions) for finding in compose(run(data, method="mca")).sections[0].findings]
    assert found and {rated, approved} not in found


def drawn_boxes(frame):
    (analysis,) = run(frame, permutations=0).analyses
    return {box for _, box in analysis.model.columns_.labels}


def test_a_long_list_is_mapped_alone_by_its_commonest_boxes():
    ticks = np.random.default_rng(0).random((N, 70)) < np.where(np.arange(70) < 30, 0.4, 0.2)
    frame = pd.DataFrame(ticks.astype(int), columns=[f"Which have you bought? [Brand {n}]" for n in range(70)])
    frame["Gender"] = np.resize(["Female", "Male"], N)
    assert drawn_boxes(frame) == {f"Brand {n}" for n in range(30)}


def test_a_box_that_is_rare_among_three_picks_is_no_point():
    rng, odds = np.random.default_rng(0), np.array([5] * 7 + [1]) / 36
    ticks = np.array([np.isin(range(8), rng.choice(8, 3, replace=False, p=odds)) for _ in range(2 * N)])
    frame = pd.DataFrame(ticks.astype(int), columns=[f"Which three matter most? [{item}]" for item in ITEMS[:8]])
    assert ticks[:, 7].mean() > 0.08 and drawn_boxes(frame) == set(ITEMS[:7])


def test_other_is_no_point_of_a_planned_ranking():
    ranks = np.random.default_rng(0).random((N, 6)).argsort(axis=1) + 1
    frame = pd.DataFrame(ranks, columns=[f"Rank these from 1 to 6 [{item}]" for item in (*ITEMS[:5], "Other")])
    assert [key.option for key in run(frame, permutations=0).analyses[0].active] == ITEMS[:5]


def test_parties_go_by_their_initials_and_are_mapped_again_on_another_scale():
    liked, parties = battery([0, 0, 0, 1, 1, 1]), ["AB", "CDE", "FG", "HIJ", "KL", "MN"]
    often = dict(zip(STEPS, ["Never", "Rarely", "Sometimes", "Often", "Always"], strict=True))
    heard = liked[::-1].reset_index(drop=True).replace(often)
    liked.columns, heard.columns = ([f"{stem} [{party}]" for party in parties] for stem in ("I like", "I hear of"))
    report = run(pd.concat([liked, heard, battery([0, 0, 0, 0, 1, 1, 1, 1])], axis=1), permutations=0)
    assert [len(analysis.active) for analysis in report.analyses] == [6, 6, 8]


def test_an_attention_check_is_no_item_of_its_grid():
    frame = battery([0, 0, 0, 1, 1, 1])
    frame["I like these at the inn [Choose the last answer]"] = STEPS[np.where(np.arange(N) < 25, np.arange(N) % 4, 4)]
    assert [key.item for key in run(frame, permutations=0).analyses[0].active] == ITEMS[:6]


@pytest.mark.parametrize(("rival", "shortfall"), [(-0.6, Shortfall.KNOT), (0, Shortfall.LEVEL)])
def test_one_item_makes_an_axis_only_against_a_rival(rival, shortfall):
    """The five others are then all in one place."""
    rng = np.random.default_rng(0)
    general, side = rng.normal(size=(2, N))
    scores = (0.8 * general + pull * side + 0.5 * rng.normal(size=N) for pull in (1.4, rival, 0, 0, 0, 0, 0))
    steps = (STEPS[np.digitize(score, [-1.2, -0.4, 0.4, 1.2])] for score in scores)
    frame = pd.DataFrame({f"I like these [{item}]": column for item, column in zip(ITEMS, steps, strict=False)})
    assert run(frame).analyses[0].shortfall is shortfall


def test_two_camps_of_items_are_no_knot():
    assert run(battery([0, 0, 0, 0, 0, 1, 1, 1])).analyses[0].shortfall is None


def voters(pull, parties=("Reds", "Blues", "Greens", "Golds"), size=6000):
    """Age favours the first two parties, and the region every other one."""
    rng = np.random.default_rng(0)
    age, region = rng.integers(3, size=(2, size))
    sides = np.arange(len(parties))
    odds = np.exp(pull * (np.outer(age - 1, sides < 2) + np.outer(region - 1, sides % 2)))
    chosen = (rng.random((size, 1)) > (odds / odds.sum(axis=1, keepdims=True)).cumsum(axis=1)).sum(axis=1)
    return pd.DataFrame(
        {
            "Which party would you vote for?": np.take(parties, chosen),
            "Age": np.take(["18-29", "30-59", "60+"], age),
            "Region": np.take(["North", "Coast", "South"], region),
        }
    )


@pytest.mark.parametrize(("pull", "shortfall"), [(0.8, None), (0.2, Shortfall.WEAK)])
def test_a_choice_is_mapped_only_if_its_groups_differ_enough(pull, shortfall):
    (analysis,) = run(voters(pull), permutations=199).analyses
    assert analysis.test.n_axes == 2 and analysis.shortfall is shortfall


def test_a_choice_along_one_line_is_not_shown_even_for_want_of_better():
    frame = voters(0.8).assign(Region=lambda frame: np.roll(frame["Region"], 5))
    assert run(frame).analyses[0].shortfall is Shortfall.LINE


def test_the_vote_is_placed_on_a_map_of_opinions():
    frame = battery([0, 0, 0, 0, 1, 1, 1, 1])
    leaning = (frame.iloc[:, 0] == "Strongly agree") | (frame.iloc[:, 1] == "Strongly agree")
    frame["Which party would you vote for?"] = np.where(leaning, "PS", np.resize(["UDF", "RPR"], N))
    report = run(frame)
    layer = compose(report).sections[0].figure.views[0].layers[-1]
    assert ("Vote", "PS") in list(layer.cloud.labels)


def test_questions_put_in_turn_about_many_things_are_mapped_apart():
    ratings = battery([0, 1] * 8).to_numpy().T
    wordings = [asked.format(item) for item in ITEMS[:8] for asked in ("I enjoy the {}", "I would pay more for {}")]
    report = run(pd.DataFrame(dict(zip(wordings, ratings, strict=True))), permutations=0)
    assert [question.wording for question in report.analyses[0].questions] in (wordings[::2], wordings[1::2])


def test_a_vote_from_a_list_comes_before_an_unprompted_one():
    frame = voters(0.8, size=900)
    frame.insert(0, "Who would you vote for? (Unprompted)", np.roll(frame.iloc[:, 0].str.upper() + "KY", 1))
    assert compose(run(frame)).findings[0].heading.startswith("Which party would you vote for")


def test_an_item_that_everyone_agrees_with_is_the_highest_of_its_battery():
    frame = battery([0, 0, 0, 0, 1, 1, 1, 1])
    frame["I like these at the inn [Cups]"] = np.resize(STEPS[3:], N)
    assert any("100%" in finding.heading and "Cups" in finding.heading for finding in compose(run(frame)).offered)


def test_a_map_that_is_kept_is_shown_as_it_was_planned(tmp_path):
    voters(0.2).to_csv(data := tmp_path / "votes.csv", index=False)
    (planned,) = run(data, output=tmp_path / "report", permutations=199).analyses
    study = tmp_path / "report" / "study.toml"
    study.write_text(study.read_text("utf-8").replace("optional = true", "optional = true\nkeep = true"), "utf-8")
    (kept,) = chimap.analyze(study, output=None).shown
    assert planned.shortfall and kept.optional
    assert np.array_equal(kept.anchor.values, planned.anchor.values)


def test_a_list_says_how_many_did_not_know():
    frame = boxes_of_camps(3).replace({0: "No", 1: "Yes"})
    frame.iloc[:150] = "Don't know"
    document = compose(run(frame))
    assert "25% did not know" in document.questions[0].base
    assert any("25% did not know" in finding.text for finding in document.offered)


def test_the_lowest_item_says_how_many_did_not_rate_it():
    frame = battery([0, 0, 0, 0, 1, 1, 1, 1])
    frame.iloc[: N // 2, 0] = "Don't know"
    assert any("But 50% did not rate that one" in finding.text for finding in compose(run(frame)).offered)


@pytest.mark.parametrize(("share", "is_drawn"), [(0.03, False), (0.05, True)])
def test_a_small_group_is_left_off_a_planned_map_of_who_chooses_what(share, is_drawn):
    frame = pd.concat([voters(0.8)] * 2, ignore_index=True)
    frame.loc[np.random.default_rng(0).permutation(len(frame))[: int(share * len(frame))], "Region"] = "Isles"
    (analysis,) = run(frame).analyses
    assert ("Isles" in analysis.model.columns_.labels.get_level_values(-1)) is is_drawn
