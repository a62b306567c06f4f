"""Segments in a report, and new people placed in them. The surveys are synthetic."""

import json
import re

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from numpy.testing import assert_allclose

import chimap
from chimap.analysis.segments.file import segments_text
from chimap.analysis.study.model import Segments, Study
from chimap.analysis.workspace import Workspace
from chimap.cli import main
from chimap.errors import collect_warnings
from chimap.narrative.compose import compose
from chimap.narrative.segment_verdict import cautions

STEPS = ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"]
RATED = ["Price", "Offers", "Brands", "Design", "Speed", "Service"]
MADE_FROM = [*RATED, "Shop", "Spend", "Buys"]
SIZE, TYPES = 300, np.arange(300) % 3
QUICK = {"output": None, "permutations": 0, "replicates": 0}


def rated(shifts, draw):
    steps = np.digitize(shifts + draw.normal(0, 0.8, shifts.shape), [-1.5, -0.5, 0.5, 1.5])
    return pd.DataFrame(np.take(STEPS, steps), columns=RATED)


def shoppers():
    """Three types, each of which agrees with its own two statements."""
    draw = np.random.default_rng(0)

    def by_type(answers, share):
        return np.take(answers, np.where(draw.random(SIZE) < share, TYPES, draw.integers(3, size=SIZE)))

    frame = rated(np.repeat(2.4 * np.eye(3), 2, axis=1)[TYPES] - 1, draw).mask(draw.random((SIZE, 6)) < 0.04)
    frame.loc[:5, "Price"] = "Don't know"
    frame["Shop"] = by_type(["Market", "Boutique", "Online"], 0.6)
    frame["Spend"] = (draw.gamma(4, 10, SIZE) + 20 * TYPES).round()
    frame["Buys"] = pd.Series(by_type(["Food", "Shoes", "Books"], 0.5)) + draw.choice(["", ";Toys", ";Tools"], SIZE)
    frame["Travel"] = by_type(["Bus", "Car", "Bicycle"], 0.4)
    frame.loc[7, "Shop"] = "At my aunt Quixote's"
    frame.loc[SIZE - 1, MADE_FROM[1:]] = None
    return frame.assign(Email=[f"p{row}@example.org" for row in range(SIZE)])


@pytest.fixture(scope="module")
def people():
    return shoppers()


@pytest.fixture(scope="module")
def report(people):
    return chimap.analyze(people, segment_on=MADE_FROM, questions=RATED, by="segment", **QUICK)


@pytest.fixture(scope="module")
def expected(report):
    return report.survey.answers("segment")["segment"]


def placed(rule, source, **options):
    with collect_warnings() as said:
        return chimap.assign(rule, source, **options), " ".join(said)


def test_the_planted_types_are_found_and_named_by_what_they_agree_with(report, expected):
    table = pd.crosstab(TYPES, expected)
    assert table.shape == (3, 3)
    assert table.max(axis=1).sum() > 0.97 * SIZE
    for own, name in zip(np.reshape(RATED, (3, 2)), table.idxmax(axis=1), strict=True):
        assert re.search(f"[ A]a?gree: ({'|'.join(own)})", name)
    assert compose(report).findings[0].heading == "People fall into 3 distinct segments"
    assert not list(cautions(report.segments))


def test_in_a_tracker_the_portraits_are_of_the_segments_and_not_of_the_waves(people):
    tracker = people.assign(Year=np.where(np.arange(SIZE) < 120, "2023", "2024"))
    report = chimap.analyze(tracker, wave="Year", segments=3, segment_on=MADE_FROM, **QUICK)
    sizes = report.survey.answers("segment").iloc[:, 0].value_counts(sort=False)
    section = compose(report).segments
    assert [portrait.size.split(" · ")[1] for portrait in section.portraits] == [f"{size} people" for size in sizes]
    assert len(section.table.rows[0].values) == len(section.table.columns) == 4


def test_no_finding_is_true_by_construction(report):
    document = compose(report)
    found = [*document.findings, *document.differences, *document.sections[0].findings]
    others = {name for finding in found if "segment" in finding.questions for name in finding.questions}
    assert others == {"segment", "Travel"}
    assert all("Travel" in dict(each.facts)["Other answers"][0] for each in document.segments.portraits)


def test_the_file_places_people_as_the_manual_says(report, people, expected):
    rule, squares = json.loads(segments_text(report.segments))["rule"], []
    for item in rule["space"]["items"]:
        question, _, box = item["key"]
        cells = people[question]
        if item["scores"]:
            values = cells.map(dict(zip(item["answers"], item["scores"], strict=True))).to_frame()
        elif item["answers"]:
            values = pd.DataFrame({a: cells == a for a in item["answers"]}).where(cells.isin(item["answers"]))
        else:
            values = (cells.str.contains(box).where(cells.notna()) if box else cells.clip(*item["bounds"])).to_frame()
        squares.append((values.to_numpy(float) - item["means"]) / item["unit"])
    distances = np.nansum(np.square(np.hstack(squares)[:, None] - rule["centres"]), axis=2)
    assert list(np.take(rule["names"], distances.argmin(axis=1)))[:-1] == list(expected)[:-1]
    assert pd.isna(expected.iloc[-1])


def test_the_file_holds_nothing_personal(report, people):
    text = segments_text(report.segments)
    assert not re.search(rf"Quixote|example\.org|\b{people['Spend'].max():.0f}\.0", text)


def as_codes(frame, first, step):
    labels = {first + step * place: answer for place, answer in enumerate([*STEPS, "Don't know"])}
    codes = frame[RATED].apply(lambda column: column.map({answer: code for code, answer in labels.items()}))
    return frame.assign(**codes), dict.fromkeys(RATED, labels)


@pytest.mark.parametrize("rows", [slice(None, None, -1), slice(7, 8), slice(0, 3)])
@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet", ".sav", ".dta"])
def test_the_same_people_get_the_same_segment_from_any_file(report, people, expected, tmp_path, suffix, rows):
    frame, path = people.iloc[rows, ::-1], tmp_path / f"new{suffix}"
    if suffix in (".sav", ".dta"):
        coded, labels = as_codes(frame, 60, -10)
        coded = coded.fillna({"Shop": "", "Buys": ""})
        getattr(pyreadstat, f"write_{suffix[1:]}")(coded, path, variable_value_labels=labels)
    else:
        getattr(frame, f"to_{suffix[1:].replace('xlsx', 'excel')}")(path, index=False)
    assert placed(report, path)[0].cat.codes.tolist() == expected.cat.codes[rows].tolist()


def test_bare_codes_take_the_labels_of_the_segmented_file(people, tmp_path):
    coded, labels = as_codes(people[RATED], 1, 1)
    wording = {name: f"{name} matters to me when I shop" for name in RATED}
    pyreadstat.write_sav(coded, tmp_path / "a.sav", column_labels=wording, variable_value_labels=labels)
    report = chimap.analyze(tmp_path / "a.sav", segments=3, **QUICK)
    expected = report.survey.answers("segment")["segment"]
    from_codes, said = placed(report, coded.assign(Row=range(SIZE)))
    assert from_codes.equals(expected)
    assert "Bare codes were read by the labels" in said
    assert placed(report, people[[*RATED, "Email"]])[0].equals(expected)
    wording["Price"] = "How often do you go abroad?"
    pyreadstat.write_sav(coded, tmp_path / "b.sav", column_labels=wording, variable_value_labels=labels)
    assert "lacks 1 of the 6" in placed(report, tmp_path / "b.sav")[1]


def test_columns_of_one_name_are_told_apart_by_their_order(people, tmp_path):
    path = tmp_path / "twice.csv"
    people[["Travel", "Shop", *RATED]].to_csv(path, index=False, header=["Where", "Where", *RATED])
    report = chimap.analyze(path, segment_on="2-8", segments=3, **QUICK)
    segments, said = placed(report, path)
    assert segments.equals(report.survey.answers("segment")["segment"])
    assert "unseen" not in said


def test_unseen_answers_and_absent_questions_are_named_and_count_as_blank(report, people):
    assert "unseen" not in placed(report, people)[1]
    changed = people.drop(columns="Design").replace({"Shop": {"Online": "By drone"}}).assign(Spend=9999)
    segments, said = placed(report, changed)
    assert all(named in said for named in ("Design'", "'By drone'", "'9999'", "1 answered under half"))
    blanked = people.assign(Design=None, Spend=None).replace({"Shop": {"Online": None}})
    assert segments.equals(placed(report, blanked)[0])


def test_the_short_form_alone_places_people_as_well_as_it_claims(people):
    report = chimap.analyze(people[RATED], segments=3, **QUICK)
    size, expected = len(report.segments.rule.short_form.items), report.survey.answers("segment")["segment"]
    short = [key.item or key.variable for key in report.segments.best_items[:size]]
    segments, said = placed(report, people[[*short, "Email"]])
    assert size < len(RATED)
    assert "short form" in said
    assert (segments == expected)[segments.notna()].mean() == pytest.approx(
        report.segments.accuracy[size - 1], abs=0.04
    )
    with pytest.raises(chimap.ChimapError, match=r"Nobody .* lacks 5 of the 6"):
        chimap.assign(report, people[[short[0], "Email"]])


def test_clusters_then_assign_need_no_other_option(people, tmp_path, monkeypatch, undrawn, capsys):
    monkeypatch.chdir(tmp_path)
    people.to_csv("data.csv", index=False)
    chimap.analyze("data.csv", clusters=3, respondents=True, **QUICK | {"output": "report"})
    with pytest.raises(SystemExit, match="0"):
        main(["assign", "report", "data.csv", "-o", "out.csv"])
    saved, rows = pd.read_csv("out.csv"), pd.read_csv("report/respondents.csv")
    pd.testing.assert_frame_equal(saved.drop(columns="segment"), pd.read_csv("data.csv"))
    assert saved["segment"].equals(rows["segment"])
    assert (pd.crosstab(rows["analysis1_cluster"], rows["segment"]) > 0).sum().tolist() == [1, 1, 1]
    with pytest.raises(SystemExit, match="2"):
        main(["assign", "report", "data.csv", "-o", "./data.csv"])
    assert "would overwrite" in capsys.readouterr().err
    assert "segment" not in pd.read_csv("data.csv")


def test_a_segment_is_renamed_and_merged_in_the_study(people, tmp_path, undrawn):
    people.to_csv(tmp_path / "data.csv", index=False)
    first = chimap.analyze(tmp_path / "data.csv", segments=3, **QUICK | {"output": tmp_path})
    names, study = first.segments.rule.names, tmp_path / "study.toml"
    merge = f'[reading.derived.pair]\nof = "segment"\nmerge = {{ Both = ["Savers", "{names[1]}"] }}\n'
    study.write_text(study.read_text().replace(f'= "{names[0]}"', '= "Savers"') + merge)
    with collect_warnings():
        second = chimap.analyze(study, output=tmp_path, by="pair")
    before = first.survey.answers("segment")["segment"]
    assert placed(tmp_path, people)[0].equals(before.cat.rename_categories({names[0]: "Savers"}))
    assert (second.survey.answers("pair")["pair"] == "Both").equals(before.isin(names[:2]))


def test_a_name_never_passes_to_another_segment(people):
    study = Study(segments=Segments(count=3, names={"Of an earlier fit": "Savers", "2": "Second"}))
    with collect_warnings() as said:
        names = Workspace(people).analyze(study.replace(permutations=0, replicates=0))[1].segments.rule.names
    assert ("Savers" in names, names[1]) == (False, "Second")
    assert "'Savers'" in said[0]


def test_renaming_fits_nothing_again(people):
    workspace = Workspace(people)
    study, first = workspace.analyze(Study(segments=Segments(count=2), permutations=0, replicates=0))
    _, second = workspace.analyze(study.replace(segments=study.segments.replace(names={"1": "Savers"})))
    assert second.segments.solution is first.segments.solution
    assert second.analyses[0].model is first.analyses[0].model


def test_a_subgroup_and_a_derived_question_are_frozen_too(people):
    derived = {"Budget": {"of": "Spend", "bands": [50]}}
    survey = chimap.read_survey(people, overrides={"derived": derived})
    report = chimap.analyze(
        survey, segment_on=[*RATED, "Budget"], among={"Travel": ["Bus", "Car"]}, segments=3, **QUICK
    )
    segments, _ = placed(report, people)
    assert segments.equals(report.survey.answers("segment")["segment"])
    assert segments[:-1].isna().equals(people["Travel"][:-1] == "Bicycle")


def test_weights_count_as_repeated_rows(people):
    frame = people[RATED].assign(Weight=np.where(TYPES, 1, 3))
    weighted = chimap.analyze(frame, weight="Weight", segments=3, **QUICK).segments
    repeated = chimap.analyze(people[RATED].loc[frame.index.repeat(frame["Weight"])], segments=3, **QUICK).segments
    assert_allclose(weighted.shares, repeated.shares, atol=0.01)
    assert_allclose(weighted.rule.centres[0], repeated.rule.centres[0], atol=0.02)


def test_response_style_is_told_and_can_be_taken_out():
    draw = np.random.default_rng(0)
    frame = rated(draw.normal(0, 1.1, (SIZE, 1)) + np.repeat(1.5 * np.eye(3), 2, axis=1)[TYPES] - 0.5, draw)
    plain = chimap.analyze(frame, segments=3, **QUICK)
    assert "may rest on response style" in compose(plain).findings[0].text
    relative = chimap.analyze(frame, segments=3, relative=True, **QUICK)
    segments = relative.survey.answers("segment")["segment"]
    assert relative.segments.level < 0.01
    assert pd.crosstab(TYPES, segments).max(axis=1).sum() > 0.8 * SIZE
    assert placed(relative, frame)[0].equals(segments)


def test_an_arch_is_told():
    draw = np.random.default_rng(0)
    steps = np.digitize(draw.normal(size=(400, 1)) + draw.normal(0, 0.4, (400, 6)), [-0.8, 0, 0.8])
    words = "oak elm ash fir red tan jet sky cod eel ray koi tin zinc gold iron fig yam pea nut cat dog hen pig"
    frame = pd.DataFrame(
        {name: np.take(words.split(), 4 * place + steps[:, place]) for place, name in enumerate(RATED)}
    )
    assert "rest on an arch" in compose(chimap.analyze(frame, segments=3, **QUICK)).findings[0].text


def test_segments_that_only_repeat_one_question_are_told():
    ticks = np.random.default_rng(0).random((SIZE, 6)) < [0.5, 0.07, 0.07, 0.07, 0.07, 0.07]
    report = chimap.analyze(pd.DataFrame(np.where(ticks, "Yes", "No"), columns=RATED), segments=2, **QUICK)
    assert "repeat the answers to one or two" in compose(report).findings[0].text


def test_a_column_called_segment_keeps_its_name(people):
    report = chimap.analyze(people.rename(columns={"Travel": "Segment"}), segments=2, **QUICK)
    assert report.segments.name == "segment_2"
    assert set(report.survey["Segment"].options) == {"Bus", "Car", "Bicycle"}


def test_too_few_people_stop_segments_but_not_clusters(people):
    with pytest.raises(chimap.ChimapError, match="too few"):
        chimap.analyze(people[:40], questions=RATED, segments=4, **QUICK)
    with pytest.warns(chimap.ChimapWarning, match="no segments to assign"):
        report = chimap.analyze(people[:40], questions=RATED, clusters=4, **QUICK)
    assert (report.segments, report.analyses[0].clusters.n_clusters) == (None, 4)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:200], "not JSON"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "format is 2"),
        (lambda text: text.replace('"centres"', '"centers"'), "rule.centres"),
        (lambda text: text.replace('"names": [', '"names": ["More",'), "do not fit together"),
    ],
)
def test_a_damaged_file_is_refused(report, people, tmp_path, damage, message):
    with pytest.raises(chimap.ChimapError, match=r"has no segments\.json"):
        chimap.assign(tmp_path, people)
    (tmp_path / "segments.json").write_text(damage(segments_text(report.segments)), encoding="utf-8")
    with pytest.raises(chimap.ChimapError, match=message):
        chimap.assign(tmp_path, people)


def test_the_segments_of_a_file_read_in_batches_reach_every_batch(people, tmp_path, monkeypatch):
    people.to_csv(path := tmp_path / "large.csv", index=False)
    asked = {"segment_on": RATED, "segments": 3, "questions": ["segment", "Shop", "Travel"], **QUICK}
    expected = chimap.analyze(path, **asked).analyses[0].model.eigenvalues_
    monkeypatch.setattr("chimap.analysis.source.is_large", lambda path: True)
    assert_allclose(chimap.analyze(path, **asked).analyses[0].model.eigenvalues_, expected)


@pytest.mark.parametrize("spelling", ["{},0", "{}.0E+00"])
def test_ratings_that_another_program_spelled_are_assigned_alike(spelling, tmp_path, undrawn):
    draw = np.random.default_rng(0)
    camps = draw.integers(0, 2, (300, 1)) * [1, 1, 1, -1, -1, -1]
    frame = pd.DataFrame((5 + 3 * camps + draw.integers(-2, 3, (300, 6))), columns=[f"Rate [{name}]" for name in RATED])
    chimap.analyze(frame, segments=2, **QUICK | {"output": tmp_path / "report"})
    frame.map(spelling.format).to_csv(tmp_path / "next.csv", sep=";", index=False)
    assert chimap.assign(tmp_path / "report", tmp_path / "next.csv").equals(chimap.assign(tmp_path / "report", frame))
