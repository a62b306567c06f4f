"""Long files, and the layouts of a grid. All the data are synthetic."""

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from chimap import ChimapError, ChimapWarning, read_survey
from chimap.survey import read_batches, write_codebook
from chimap.survey.frozen import FrozenReading
from chimap.tabulation.measures import answers_of

BRANDS = ["Orla", "Pim", "Quill", "Rook"]
SAID = ["Cheap", "Sturdy", "Light", "Quiet", "Smart", "Warm"]


def long_file(people=50, objects=BRANDS, person="Respondent ID", about="Brand", boxes=6, rated=False):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({person: np.repeat(np.arange(people) + 101, len(objects)), about: list(objects) * people})
    frame["Region"] = np.repeat(rng.choice(["North", "South"], people), len(objects))
    for said in SAID[:boxes]:
        frame[said] = rng.integers(1, 8, len(frame)) if rated else rng.integers(0, 2, len(frame))
    return frame


def people_in(frame, **overrides):
    return read_survey(frame, overrides=overrides).respondents


def the_grid(survey):
    (grid,) = (question for question in survey.questions if question.has_objects)
    return grid


def test_a_long_file_is_one_row_a_person_and_each_brand_has_those_who_rated_it():
    frame = long_file().sample(frac=0.85, random_state=0)
    survey = read_survey(frame)
    assert survey.respondents == frame["Respondent ID"].nunique()
    assert_allclose(survey.percentages(the_grid(survey)).T.sort_index(), 100 * frame.groupby("Brand")[SAID].mean())
    north = frame.groupby("Respondent ID")["Region"].first().eq("North").mean()
    assert survey.percentages("Region").loc["North"].item() == pytest.approx(100 * north)
    assert survey.texts("Respondent ID").iloc[survey.origins[0].people, 0].tolist() == list(map(str, frame.iloc[:, 0]))
    assert read_survey(frame, overrides=survey.reading()).questions == survey.questions


def test_long_ratings_stay_a_scale_and_an_overall_mark_on_another_scale_stays_apart():
    frame = long_file(rated=True).assign(Overall=lambda rows: np.arange(len(rows)) * 7 % 10 + 1)
    survey = read_survey(frame)
    grid = the_grid(survey)
    assert (grid.kind, grid.sides) == ("scale", (tuple(BRANDS), tuple(SAID)))
    assert_allclose(survey.scores(grid).mean(), frame.groupby("Brand")[SAID].mean().to_numpy().ravel())
    assert_allclose(survey.scores("Overall").mean(), frame.groupby("Brand")["Overall"].mean())


def test_two_long_files_keep_their_own_people_and_brands():
    survey = read_survey(long_file(), second := long_file(30, [*BRANDS[1:], "Sol"]))
    assert survey.samples.value_counts(sort=False).tolist() == [50, 30]
    assert survey.percentages(the_grid(survey)).iloc[0, -1] == pytest.approx(100 * second["Cheap"][3::4].mean())
    assert survey.origins[1].people.max() == 29


def test_a_codebook_of_a_long_file_changes_nothing(tmp_path):
    write_codebook(survey := read_survey(frame := long_file()), tmp_path / "codebook.xlsx")
    assert read_survey(frame, codebook=tmp_path / "codebook.xlsx").questions == survey.questions


@pytest.mark.parametrize(
    ("frame", "people"),
    [
        (long_file(about="Wave", objects=[1, 2, 3, 4]), 200),
        (long_file(about="x", objects=["Baseline", "Week two", "Week six", "End"]), 200),
        (long_file(about="x", objects=[1, 2, 3, 4]), 200),
        (long_file(about="x", objects=BRANDS[:3]), 150),
        (long_file(about="x"), 50),
        (long_file(about="x").assign(Age=np.arange(200) % 61 + 18), 200),
        (long_file(about="x").drop(index=range(0, 24, 4)), 50),
        (long_file(about="x").drop(index=range(0, 60, 4)), 185),
        (long_file(about="x", boxes=2), 200),
        (long_file(about="x", boxes=3), 50),
        (long_file(about="bread", objects=[1, 2, 3], person="Consumer"), 50),
        (long_file(about="Code of the product", objects=[1, 2, 3]), 150),
        (long_file(about="Tested product code", objects=[1, 2, 3]), 50),
        (long_file(person="n"), 50),
        (long_file(5), 20),
        (long_file(6), 6),
        (long_file(6, range(100)), 6),
        (long_file(6, range(101)), 606),
        (long_file().assign(weight=np.linspace(0.5, 1.5, 200)), 200),
        (pd.concat([long_file(), long_file()[:3]]), 51),
        (pd.concat([long_file(), long_file()[:6]]), 206),
        (pd.concat([long_file(10).assign(Session=n) for n in range(4)]), 40),
        (pd.concat([long_file(10).assign(Session=n) for n in range(5)]), 200),
    ],
)
def test_only_strong_signs_fold_a_file(frame, people):
    assert people_in(frame) == people


def test_a_second_session_is_in_the_cluster_of_its_person():
    assert read_survey(pd.concat([long_file().assign(Session=n) for n in (1, 2)])).psu == "Respondent ID"


def test_the_user_states_the_form_or_turns_it_off():
    frame = long_file(about="x", objects=[1, 2, 3, 4])
    assert any("--long" in note for note in read_survey(frame).notes)
    assert people_in(frame, long=["Respondent ID", "x"]) == 50
    assert people_in(long_file(), long=[]) == 200
    with pytest.raises(ChimapError, match="then the product's"):
        people_in(long_file(120), long=["Brand", "Respondent ID"])


def test_what_is_written_once_or_with_a_slip_is_about_the_person():
    frame = long_file(100)
    frame["Town"] = frame["Region"].where(frame.index % 4 == 0)
    frame.loc[1, "Region"] = "East"
    with pytest.warns(ChimapWarning, match="disagree on 'Region'"):
        survey = read_survey(frame)
    assert_allclose(survey.percentages("Town").sort_index(), survey.percentages("Region").sort_index())


@pytest.mark.parametrize(("top", "together"), [(22, True), (30, False)])
def test_numbers_are_one_grid_if_they_reach_about_as_far(top, together):
    frame, rng = long_file(boxes=0), np.random.default_rng(0)
    frame[SAID] = (rng.random((200, 6)) * [10, 10, 10, 10, 10, top]).round(2)
    assert ("Warm" in the_grid(read_survey(frame)).attributes) is together


@pytest.mark.parametrize(("steps", "kind"), [(4, "grid"), (5, "scale")])
def test_a_lone_number_for_each_product_is_a_rating(steps, kind):
    frame = long_file().assign(Pack=np.random.default_rng(1).integers(1, steps + 1, 200))
    assert read_survey(frame.rename(columns={"Pack": "Which pack?"}))["Which pack?"].kind == kind


def test_a_long_file_is_not_cut_into_batches(tmp_path):
    long_file().to_csv(tmp_path / "long.csv", index=False)
    with pytest.raises(ChimapError, match="several rows for each person"):
        read_batches(tmp_path / "long.csv")


@pytest.mark.parametrize("write", ["csv", "parquet"])
def test_nor_is_one_whose_subsample_parts_each_persons_rows(tmp_path, monkeypatch, write):
    monkeypatch.setattr("chimap.survey.batches.DETECTION_ROWS", 100)
    getattr(long_file(1_000), f"to_{write}")(path := tmp_path / f"long.{write}", index=False)
    with pytest.raises(ChimapError, match="with --long"):
        read_batches(path)
    assert read_batches(path, overrides={"long": []}).respondents == 4_000


@pytest.fixture
def ticks():
    return np.random.default_rng(0).random((300, 4, 6)) < 0.25 + 0.4 * np.eye(4, 6)


def joined(ticks, header, said=SAID):
    names = np.array(BRANDS)
    return pd.DataFrame({header.format(s): [", ".join(names[r]) for r in ticks[:, :, n]] for n, s in enumerate(said)})


def test_brands_joined_in_a_cell_are_a_grid_either_way_round(ticks, tmp_path):
    frame = joined(ticks, "Which brands are like this? [{}]").assign(Region=["North", "South"] * 150)
    survey = read_survey(frame)
    grid = the_grid(survey)
    assert (sorted(grid.items), grid.options, len(grid.columns)) == (BRANDS, tuple(SAID), 6)
    assert_allclose(survey.percentages(grid).T.sort_index(), 100 * ticks.mean(axis=0))
    turned = read_survey(frame, overrides={"swap": grid.name})
    assert_allclose(turned.percentages(grid.name).sort_index(), 100 * ticks.mean(axis=0))
    assert read_survey(frame, overrides=turned.reading()).questions == turned.questions
    write_codebook(survey, tmp_path / "codebook.xlsx")
    assert read_survey(frame, codebook=tmp_path / "codebook.xlsx").questions == survey.questions


@pytest.mark.parametrize(
    ("said", "is_grid"),
    [
        ([said.lower() for said in SAID], True),
        ([said.lower() for said in SAID[:5]], False),
        ([f"{said.lower()} on {said.lower()} {n}" for n, said in enumerate(SAID)], True),
        ([f"{said.lower()} on a {said.lower()} {n}" for n, said in enumerate(SAID)], False),
    ],
)
def test_lists_with_their_own_wording_must_outnumber_a_funnel(ticks, said, is_grid):
    assert bool(read_survey(joined(ticks, "Which of these brands are {}?", said)).select("grid")) is is_grid


@pytest.mark.parametrize(("lacking", "lists"), [(1, 6), (2, 5)])
def test_a_joined_list_may_lack_a_brand_that_nobody_ticked(ticks, lacking, lists):
    ticks[:, :lacking, -1] = False
    assert len(the_grid(read_survey(joined(ticks, "Which brands are like this? [{}]"))).columns) == lists


def test_a_codebook_renames_both_sides_of_a_joined_grid(ticks, tmp_path):
    names = np.array(SAID)
    cells = {f"What is it like? [{b}]": [";".join(names[r]) for r in ticks[:, n]] for n, b in enumerate(BRANDS)}
    write_codebook(before := read_survey(frame := pd.DataFrame(cells)), path := tmp_path / "codebook.xlsx")
    book = openpyxl.load_workbook(path)
    for sheet, head, old, new in (("Answers", "Label", "Cheap", "Thrifty"), ("Items", "Short name", "Pim", "Pam")):
        column = next(column for column in book[sheet].iter_cols() if head in (cell.value for cell in column))
        next(cell for cell in column if cell.value == old).value = new
    book.save(path)
    after = read_survey(frame, codebook=path)
    assert "Pam" in the_grid(after).item_labels
    assert_allclose(
        after.percentages(the_grid(after)).loc["Thrifty"], before.percentages(the_grid(before)).loc["Cheap"]
    )


def test_the_user_joins_questions_into_a_grid(ticks):
    frame = joined(ticks, "{}", SAID[:3]).assign(Age=np.arange(300) % 50 + 20)
    survey = read_survey(frame, overrides={"grids": [["1-3"]], "swap": ["Cheap"]})
    assert_allclose(survey.percentages("Cheap").T.sort_index(), 100 * ticks.mean(axis=0)[:, :3])
    with pytest.raises(ChimapError, match="'Age' cannot be in a grid"):
        read_survey(frame, overrides={"grids": [["Cheap", "Age"]]})


def batteries(names):
    rng = np.random.default_rng(0)
    headers = [f"Q{n}. How do you rate {name} on these? [{s}]" for n, name in enumerate(names, 3) for s in SAID]
    return pd.DataFrame(rng.choice(["Poor", "Fair", "Good", "Very good"], (80, len(headers))), columns=headers)


def test_a_battery_for_each_brand_is_a_grid_of_ratings_but_one_for_each_wave_is_not():
    survey = read_survey(frame := batteries(BRANDS))
    grid = the_grid(survey)
    assert (grid.to_dict()["kind"], grid.sides) == ("scale", (tuple(BRANDS), tuple(SAID)))
    turned = read_survey(frame, overrides={"swap": grid.name})
    assert turned.scores(grid.name).iloc[:, 1].equals(survey.scores(grid).iloc[:, 6])
    assert len(read_survey(batteries(["wave one", "wave two", "wave three", "wave four"])).select("scale")) == 4


def boxes(ticks, objects=BRANDS, said=SAID):
    cells = ((s, n, b, m) for n, s in enumerate(said) for m, b in enumerate(objects))
    return pd.DataFrame({f"Q2 Which are like this: {s} [{b}]": 1 * ticks[:, m, n] for s, n, b, m in cells})


def test_names_are_the_objects_even_where_the_phrases_are_fewer(ticks):
    uses = ["used for work", "used at school", "used at home", "used on trips"]
    assert the_grid(read_survey(boxes(ticks, uses))).items == tuple(SAID)


def test_only_those_who_know_a_brand_are_in_its_base(ticks):
    aware = np.random.default_rng(1).random((300, 4)) < [0.95, 0.8, 0.5, 0.4]
    heard = pd.DataFrame(1 * aware, columns=[f"Q1 Which have you heard of? [{brand}]" for brand in BRANDS])
    among_aware = 100 * (ticks & aware[..., None]).sum(axis=0) / aware.sum(axis=0)[:, None]
    routed = read_survey(pd.concat([heard, boxes(ticks & aware[..., None])], axis=1))
    assert_allclose(routed.percentages(the_grid(routed)).T, among_aware)
    everyone = read_survey(frame := pd.concat([heard, boxes(ticks)], axis=1))
    assert_allclose(everyone.percentages(grid := the_grid(everyone)).T, 100 * ticks.mean(axis=0))
    stated = read_survey(frame, overrides={"questions": {grid.name: {"known": everyone[1].name}}})
    assert_allclose(stated.percentages(grid.name).T, among_aware)


@pytest.mark.parametrize("box", ["Don't know", "Don't know much about them"])
def test_whoever_only_does_not_know_a_brand_is_outside_its_base(ticks, box):
    unknown = (np.random.default_rng(1).random((300, 4, 1)) < 0.3) | ~ticks.any(axis=2, keepdims=True)
    survey = read_survey(boxes(np.dstack([ticks & ~unknown, unknown]), said=[*SAID, box]))
    shares = survey.percentages(the_grid(survey)).T
    assert_allclose(shares[SAID], 100 * (ticks & ~unknown).sum(axis=0) / (~unknown).sum(axis=0))
    assert_allclose(shares[box], 100 * unknown.mean(axis=0)[:, 0])


def test_what_one_person_typed_for_every_product_is_not_published():
    frame = long_file(objects=[*BRANDS, "Sol", "Tam"])
    frame["Bought where?"] = np.random.default_rng(1).choice(["Shop", "Market", "Online"], len(frame))
    frame.loc[:5, "Bought where?"] = "From my aunt Vera"
    survey = read_survey(frame)
    published = answers_of(survey, survey["Bought where?"], lambda answer: answer.has.sum())
    said = {answer.key.option for answers in published.values() for answer in answers}
    assert "Shop" in said
    assert "From my aunt Vera" not in said


def test_blanks_are_noes_where_a_typist_wrote_only_ticks_but_not_where_boxes_were_rotated():
    frame = long_file(200)
    frame.loc[frame[SAID].sum(axis=1) == 0, "Warm"] = 1
    typed = frame.assign(**frame[SAID].mask(frame[SAID].eq(0).mul(frame.index % 3 == 0, axis=0)))
    rotated = frame.assign(**frame[SAID].mask(np.random.default_rng(1).random((800, 6)) < 0.2))
    for given, meant in ((typed, frame), (rotated, rotated)):
        survey = read_survey(given)
        assert_allclose(survey.percentages(the_grid(survey)).T, 100 * meant.groupby("Brand")[SAID].mean())


def test_a_frozen_reading_keeps_a_joined_grid_and_its_base(ticks):
    aware = np.random.default_rng(1).random((300, 4)) < 0.7
    heard = pd.DataFrame(1 * aware, columns=[f"Q1 Which have you heard of? [{brand}]" for brand in BRANDS])
    survey = read_survey(heard.join(joined(ticks & aware[..., None], "Which brands are like this? [{}]")))
    grid = the_grid(survey)
    again = FrozenReading.of(survey, [grid.name]).read(survey.sheets[0])
    assert grid.known
    assert not again.unseen
    assert again.survey.percentages(grid.name).equals(survey.percentages(grid))
