"""What is told as a change between synthetic waves, and what is not."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from chimap import analyze, read_survey
from chimap.narrative.banner import Banner
from chimap.narrative.document import Point
from chimap.narrative.tallies import tallies
from chimap.narrative.tracking import Tracker
from chimap.narrative.traits import Traits
from chimap.narrative.trends import waves_of
from chimap.tabulation.comparability import Obstacle

N = 600
QUICK = {"permutations": 0, "replicates": 0}


def column(shares, seed=0, n=N):
    """Exactly these shares, in a random order. The rest is blank."""
    cells = np.repeat(list(shares), [round(share * n) for share in shares.values()]).astype(object)
    return np.random.default_rng(seed).permutation(np.append(cells, [None] * (n - len(cells))))


def yes(share, seed=0):
    return column({"Yes": share, "No": 1 - share}, seed)


def wave(**columns):
    steady = {"Pet": column({"Cat": 0.5, "Dog": 0.3, "Fish": 0.2}, 8), "Hat": column({"Cap": 0.6, "Fez": 0.4}, 9)}
    return pd.DataFrame(steady | columns)


def stacked(*waves):
    return pd.concat([each.assign(Wave=number) for number, each in enumerate(waves, 1)], ignore_index=True)


def tracker(*sources, **stated):
    survey = read_survey(*sources, overrides={"wave": "Wave" if len(sources) == 1 else "(file)"} | stated)
    source, everyone = Traits(survey), np.ones(survey.respondents, bool)
    return Tracker(source, list(tallies(Banner(source, (), everyone), {})), everyone)


def changed(found):
    return {str(series.answer.key): series.shares.round(3).tolist() for series in found.changes}


def obstacles(found):
    return {(skip.part.variable, skip.obstacle, skip.waves) for skip in found.skipped}


def test_a_change_has_the_p_value_of_the_g_test():
    (first, _) = tracker(stacked(wave(Swims=yes(0.3)), wave(Swims=yes(0.4)))).found.changes
    expected = stats.chi2_contingency([[180, 420], [240, 360]], correction=False, lambda_="log-likelihood").pvalue
    assert first.p_value == pytest.approx(expected)


def test_each_file_keeps_its_own_weight():
    answers = yes(0.5)
    first = wave(Swims=answers, weight=np.where(answers == "Yes", 0.5, 1.5))
    second = wave(Swims=answers, final_weight=np.where(answers == "Yes", 3000.5, 1000.5))
    assert changed(tracker(first, second).found)["Swims: Yes"] == [0.25, 0.75]


def test_a_gap_between_a_few_clusters_is_no_change():
    frames = [
        wave(Swims=np.sort(yes(share)), Town=np.arange(N) // 60 + start) for share, start in ((0.4, 1), (0.5, 11))
    ]
    ignored = {"Town": {"kind": "ignored"}}
    assert "Swims: Yes" in changed(tracker(stacked(*frames), psu="", questions=ignored).found)
    assert not tracker(stacked(*frames), psu="Town", questions=ignored).found.changes


def test_a_peak_is_found_though_the_first_and_last_waves_agree():
    found = tracker(stacked(*(wave(Swims=yes(share)) for share in (0.3, 0.3, 0.45, 0.3, 0.3)))).found
    assert changed(found)["Swims: Yes"] == [0.3, 0.3, 0.45, 0.3, 0.3]
    assert 2 in found.changes[0].pair


@pytest.mark.parametrize("as_files", [False, True])
def test_a_new_option_changes_nothing(as_files):
    waves = [wave(Trip=column({"Bus": 0.5, "Car": 0.5})), wave(Trip=column({"Bus": 0.3, "Car": 0.5, "Tram": 0.2}))]
    found = tracker(*waves if as_files else [stacked(*waves)]).found
    assert not found.changes
    assert {name for name, _, _ in obstacles(found)} == {"Trip"}


def test_the_waves_after_a_new_option_are_still_compared():
    trips = [{"Bus": 0.5, "Car": 0.5}, {"Bus": 0.3, "Car": 0.5, "Tram": 0.2}, {"Bus": 0.3, "Car": 0.3, "Tram": 0.4}]
    found = tracker(stacked(*(wave(Trip=column(shares)) for shares in trips))).found
    assert np.array_equal(changed(found)["Trip: Tram"], [np.nan, 0.2, 0.4], equal_nan=True)
    assert obstacles(found) == {("Trip", Obstacle.OTHER_OPTIONS, (0,))}


def test_a_small_new_option_cannot_make_its_rival_fall():
    trips = [{"Bus": 0.06, "Car": 0.5, "Walk": 0.44}, {"Bus": 0.02, "Car": 0.3, "Walk": 0.64, "Tram": 0.04}]
    found = tracker(stacked(*(wave(Trip=column(shares)) for shares in trips))).found
    assert set(changed(found)) == {"Trip: Car", "Trip: Walk"}


def test_a_box_that_joins_a_list_in_mid_year_has_not_risen():
    days = pd.date_range("2020-01-01", "2022-12-31").repeat(2)
    draw = np.random.default_rng(0).random((3, len(days)))
    ticks = {"Alder": np.arange(len(days)) % 2 == 0, "Birch": draw[1] < 0.2 + 0.1 * (days.year - 2020)}
    ticks["Cedar"] = (draw[2] < 0.5) & (days >= "2021-07-01")
    known = pd.DataFrame(ticks).dot(pd.Index(ticks) + ";").str.rstrip(";").replace("", "None of these")
    found = tracker(pd.DataFrame({"Date": days, "Known": known}), wave="Date").found
    assert set(changed(found)) == {"Known: Birch"}
    assert ("Known", Obstacle.NOT_OFFERED, (0, 1)) in obstacles(found)


@pytest.mark.parametrize("as_files", [False, True])
def test_a_filter_that_was_dropped_changes_nothing(as_files):
    owns, likes = yes(0.5), yes(0.8, 1)
    waves = [wave(Owns=owns, Likes=np.where(owns == "Yes", likes, others)) for others in (None, "No")]
    found = tracker(*waves if as_files else [stacked(*waves)]).found
    assert not found.changes
    assert obstacles(found) == {("Likes", Obstacle.OTHER_PEOPLE, (0, 1))}


def test_more_people_may_pass_the_same_filter():
    pairs = [(yes(0.3), yes(0.4, 1)), (yes(0.7), yes(0.8, 1))]
    frame = stacked(*(wave(Owns=owns, Likes=np.where(owns == "Yes", likes, None)) for owns, likes in pairs))
    expected = frame.dropna().groupby("Wave")["Likes"].apply(lambda answers: (answers == "Yes").mean()).round(3)
    for stated in ({}, {"Likes": {"asked_if": ""}}):
        assert changed(tracker(frame, questions=stated).found)["Likes: Yes"] == expected.tolist()


def test_a_reworded_question_is_shown_but_is_no_change_until_confirmed():
    old, new = "Do you cycle to work?", "Do you cycle to your place of work these days?"
    files = wave(**{old: yes(0.45)}), wave(**{new: yes(0.7)})
    waves = waves_of(tracker(*files), [])
    assert not waves.changes
    assert (waves.cautions[0].point, waves.cautions[0].trend.lines[0].shares) == (Point.CAUTION, (0.45, 0.7))
    assert [0.45, 0.7] in changed(tracker(*files, same=[[old, new]]).found).values()


def test_one_fact_makes_one_main_finding():
    def asked(knows, swims):
        return wave(Knows=yes(knows), Tried=yes(knows - 0.05), Likes=yes(knows - 0.1), Swims=yes(swims, 3))

    waves = waves_of(tracker(stacked(asked(0.3, 0.3), asked(0.7, 0.45))), [])
    assert [finding.questions == ["Swims"] for finding in waves.main] == [False, True]
    assert len(waves.more) == 2


def test_the_report_tells_the_changes_and_its_study_gives_them_again(tmp_path):
    frame = stacked(*(wave(Swims=yes(share), Skis=yes(0.5 - share / 4, 2)) for share in (0.2, 0.4, 0.6)))
    frame.replace({"Wave": {3: "3 <b>"}}).to_csv(tmp_path / "a.csv", index=False)
    analyze(tmp_path / "a.csv", output=tmp_path / "one", wave=5, **QUICK)
    assert 'wave = "Wave"' in (tmp_path / "one/study.toml").read_text()
    analyze(tmp_path / "one/study.toml", output=tmp_path / "two")
    first, again = (json.loads((tmp_path / name / "results.json").read_text()) for name in ("one", "two"))
    assert first["changes"] == again["changes"]
    assert [change["question"] for change in first["changes"]] == ["Swims", "Swims", "Skis", "Skis"]
    (rise,) = (change for change in first["changes"][:2] if change["answer"] == "Yes")
    assert (rise["waves"], rise["shares"]) == (["Wave 1", "Wave 2", "3 <b>"], [0.2, 0.4, 0.6])
    assert first["findings"][0]["text"].startswith("The share rose from 20% in Wave 1 to 60%")
    assert "3 <b>" not in (tmp_path / "one/report.html").read_text()


def test_a_brand_lies_at_its_profile_in_each_wave_on_the_fixed_map():
    from chimap.narrative.compose import compose

    rng, brands, traits = np.random.default_rng(0), ["Alder", "Birch", "Cedar"], ["Cheap", "Fast", "Kind", "Clean"]
    chances = np.repeat([0.2 + 0.5 * np.eye(3, 4)], 2 * N, axis=0)
    chances[N:, 0] = chances[N:, 1]
    ticks = rng.random(chances.shape) < chances
    lists = {
        f"Which of these are {t}?": [";".join(np.array(brands)[row]) for row in ticks[..., n]]
        for n, t in enumerate(traits)
    }
    frame = pd.DataFrame(lists).assign(Wave=np.repeat([1, 2], N))
    report = analyze(frame, output=None, wave="Wave", method="grid", **QUICK)
    cloud = compose(report).waves.paths[0].views[0].layers[0].cloud
    standard = report.analyses[0].model.columns_.standard_coordinates.to_numpy()
    for name, rows in (("Wave 1", slice(N)), ("Wave 2", slice(N, None))):
        counts = ticks[rows, 0].sum(axis=0)
        assert cloud.coordinates.loc["Alder", name].to_numpy() == pytest.approx(counts / counts.sum() @ standard)


def test_a_slow_drift_is_found_though_no_two_waves_differ_clearly():
    shares = [0.4, 0.4, 0.41, 0.42, 0.43, 0.44, 0.46, 0.47, 0.47]
    found = tracker(stacked(*(wave(Swims=yes(share)) for share in shares))).found
    assert changed(found)["Swims: Yes"] == shares
    assert found.changes[0].pair == (0, 8)


def test_a_translation_that_is_left_out_is_listed():
    english = [wave(Swims=yes(share)) for share in (0.3, 0.5)]
    spanish = english[1].replace({"Yes": "Sí"})
    waves = waves_of(tracker(*english, spanish, wave_names=["Old", "New", "New"]), [])
    assert (0.3, 0.5) in [change.shares for change in waves.changes]
    assert waves.not_compared.frame["Question"].tolist() == ["Swims"]


def test_a_year_that_moves_with_the_calendar_is_no_change():
    frame = stacked(*(wave(Joined=np.resize(np.arange(last - 30, last), N)) for last in (2015, 2024)))
    assert not tracker(frame, questions={"Joined": {"kind": "number"}}).found.changes


def rows_of(found, question):
    """Each row's name, with its share and its base for everyone."""
    (tally,) = (tally for tally in found.tallies if tally.question.name == found.source.survey[question].name)
    figures = zip(tally.comparison.overall.round(3), tally.comparison.overall_base, strict=True)
    return {tuple(line.label): pair for line, pair in zip(tally.lines, figures, strict=True)}


@pytest.mark.parametrize(("order", "name"), [(1, "Cedar (from Wave 2)"), (-1, "Cedar (up to Wave 2)")])
def test_an_option_of_some_waves_is_counted_among_those_and_named_so(order, name):
    old, new = {"Oak": 0.5, "Elm": 0.5}, {"Oak": 0.4, "Elm": 0.3, "Cedar": 0.3}
    found = tracker(stacked(*(wave(Tree=column(shares)) for shares in [old, new, new][::order])))
    rows = rows_of(found, "Tree")
    assert (rows["Tree", name], rows["Tree", "Oak"]) == ((0.3, 2 * N), (0.433, 3 * N))
    assert found.source.survey.percentages("Tree").loc["Cedar"].item() == pytest.approx(30)


def test_an_answer_that_one_day_happened_to_have_is_of_everyone():
    trees = np.where(np.arange(N) == N // 2, "Yew", column({"Oak": 0.5, "Elm": 0.5}))
    frame = wave(Tree=pd.Categorical(trees), Date=pd.date_range("2020-01-01", periods=N))
    survey = read_survey(frame, overrides={"questions": {"Tree": {"options": ["Oak", "Elm", "Yew"]}}})
    assert survey.percentages("Tree").loc["Yew"].item() == pytest.approx(100 / N)


def test_a_choice_that_only_tells_the_time_keeps_one_base():
    found = tracker(stacked(*(wave(Season=[season] * N) for season in ("Wet", "Dry", "Cold"))))
    assert set(rows_of(found, "Season").values()) == {(0.333, 3 * N)}


def test_a_brand_that_joins_a_grid_is_counted_from_its_first_tick():
    days, rng = pd.date_range("2020-01-01", periods=N), np.random.default_rng(0)
    said, brands = ["Cheap", "Sturdy", "Light", "Quiet", "Smart", "Warm"], ["Orla", "Pim", "Quill", "Rook"]
    ticks = {(word, brand): rng.random(N) < 0.4 for word in said for brand in brands}
    ticks |= {(word, "Rook"): ticks[word, "Rook"] & (days >= "2020-09-01") for word in said}
    ticks["Warm", "Rook"] |= days == "2020-09-01"
    frame = pd.DataFrame({f"What is it like? {b} [{w}]": ticks[w, b] * 1 for b in brands for w in said})
    rows = rows_of(tracker(frame.assign(Date=days), wave="Date"), 1)
    since = ticks["Cheap", "Rook"][days >= "2020-09-01"]
    (row,) = (row for label, row in rows.items() if "Rook (from 01 Sep 2020)" in str(label) and "Cheap" in str(label))
    assert row == (since.mean().round(3), len(since))


def test_a_region_that_fieldwork_reached_late_is_counted_among_everyone():
    old, new = {"North": 0.5, "South": 0.5}, {"North": 0.4, "South": 0.3, "Isles": 0.3}
    found = tracker(stacked(wave(Region=column(old)), wave(Region=column(new))))
    assert rows_of(found, "Region")["Region", "Isles"] == (0.15, 2 * N)


def test_answers_that_take_turns_are_counted_among_everyone():
    old, new = {"Euro": 0.2, "Dollar": 0.2, "Peso": 0.6}, {"Euro": 0.2, "Dollar": 0.2, "Sol": 0.6}
    found = tracker(stacked(wave(Paid=column(old)), wave(Paid=column(new))))
    assert rows_of(found, "Paid")["Paid", "Sol"] == (0.3, 2 * N)


def test_a_yes_that_comes_late_is_counted_among_everyone():
    found = tracker(stacked(wave(Flooded=column({"No": 1})), wave(Flooded=column({"No": 0.5, "Yes": 0.5}))))
    assert rows_of(found, "Flooded")["Flooded", "Yes"] == (0.25, 2 * N)


def test_a_late_option_and_a_late_brand_are_told_with_their_period(tmp_path):
    rng, late = np.random.default_rng(0), np.arange(2 * N) >= N
    chances = {
        (b, w): 0.2 for b in ("Orla", "Pim", "Quill", "Rook") for w in ("Cheap", "Sturdy", "Light", "Quiet", "Warm")
    }
    chances["Rook", "Warm"] = 0.8
    ticks = {(b, w): (rng.random(2 * N) < chance) & (late | (b != "Rook")) for (b, w), chance in chances.items()}
    frame = pd.DataFrame({f"What is it like? {b} [{w}]": rows * 1 for (b, w), rows in ticks.items()})
    trees = np.append(column({"Oak": 0.5, "Elm": 0.5}), column({"Oak": 0.4, "Elm": 0.3, "Cedar": 0.3}))
    analyze(frame.assign(Tree=trees, Wave=late + 1), output=tmp_path / "report", wave="Wave", **QUICK)
    page = (tmp_path / "report" / "report.html").read_text(encoding="utf-8")
    assert "“Rook (from Wave 2)” is the one most often linked with “Warm”" in page
    assert "can add up to more than 100%" in page
