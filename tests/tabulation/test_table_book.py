"""`tabulate` and the table book, against pandas and SciPy on synthetic data."""

import json
from itertools import combinations

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from chimap import ChimapError, analyze, read_survey, tabulate
from chimap.export.html import render_page
from chimap.export.results import results_text
from chimap.export.workbook import write_workbook
from chimap.narrative.compose import compose
from chimap.survey.detect.demographics import is_of_another
from chimap.variables import Kind, Question

STEPS = ["Very poor", "Poor", "Fair", "Good", "Very good"]
DRINKS, REGIONS = ["Tea", "Coffee", "Cocoa"], ["East", "North", "West"]


@pytest.fixture(scope="module")
def people():
    rng = np.random.default_rng(0)
    region = rng.choice(3, 900, p=[0.25, 0.35, 0.4])
    steps = np.digitize(rng.normal(0.35 * region), [-1, -0.3, 0.4, 1.2])
    return pd.DataFrame(
        {
            "Region": np.take(REGIONS, region),
            "Drink": rng.choice(DRINKS, 900),
            "Service": np.where(rng.random(900) < 0.06, "Don't know", np.take(STEPS, steps)),
            "weight": rng.lognormal(0, 0.4, 900),
        }
    )


def report_of(frame, **options):
    settings = {"method": "mca", "questions": ["Drink", "Service"], "permutations": 0, "replicates": 0}
    return analyze(frame, output=None, **settings | options)


def test_percentages_sums_means_and_bases(people):
    net = {"name": "Roasted", "of": "Drink", "net": {"Beans": ["Coffee", "Cocoa"]}}
    tables = tabulate(read_survey(people, overrides={"derived": [net]}), ["Drink", "Service"], by="Region")
    mean = ("Service", "", "Average (“Very poor” = 1, “Very good” = 5)")
    for column, group in [(("All", ""), people), *((("Region", r), g) for r, g in people.groupby("Region"))]:
        weights, shown = group["weight"], tables.percentages[column]
        sums = {
            ("Drink", "", "Tea"): group["Drink"] == "Tea",
            ("Drink", "", "Net: Beans"): group["Drink"] != "Tea",
            ("Service", "", "“Good” or “Very good”"): group["Service"].isin(STEPS[3:]),
            ("Service", "", "“Very poor” or “Poor”"): group["Service"].isin(STEPS[:2]),
        }
        for row, has in sums.items():
            assert shown[row] == pytest.approx(100 * np.average(has, weights=weights))
            assert tables.bases.loc[row, column] == len(group)
            assert tables.effective_bases.loc[row, column] == pytest.approx(weights.sum() ** 2 / (weights**2).sum())
        rated = group[group["Service"].isin(STEPS)]
        scores = rated["Service"].map(STEPS.index) + 1
        assert tables.means.loc[mean, column] == pytest.approx(np.average(scores, weights=rated["weight"]))
        assert tables.bases.loc[mean, column] == len(rated)


def test_in_a_simple_sample_letters_are_the_textbook_tests_at_a_false_discovery_rate(people):
    tables = tabulate(read_survey(people.drop(columns="weight")), "Service", by="Region")
    groups = {tables.column_letters["Region", name]: group["Service"] for name, group in people.groupby("Region")}
    pairs, expected = list(combinations(sorted(groups), 2)), []
    for answers in [*([step] for step in STEPS), ["Don't know"], STEPS[:2], STEPS[3:]]:
        counts = {name: [group.isin(answers).sum(), (~group.isin(answers)).sum()] for name, group in groups.items()}
        expected.append([stats.chi2_contingency([counts[a], counts[b]], False, "log-likelihood")[1] for a, b in pairs])
    scores = {name: group[group.isin(STEPS)].map(STEPS.index) for name, group in groups.items()}
    student = np.abs([stats.ttest_ind(scores[a], scores[b]).statistic for a, b in pairs])
    assert_allclose(tables.p_values[:-1], expected, rtol=1e-8)
    # Student's variance divides by n - 2, where this divides by n.
    sizes = np.array([len(scores[a]) + len(scores[b]) for a, b in pairs])
    assert_allclose(stats.norm.isf(tables.p_values.iloc[-1] / 2), student * np.sqrt(sizes / (sizes - 2)), rtol=1e-8)

    stands = stats.false_discovery_control(tables.p_values.to_numpy().ravel()).reshape(-1, 3) <= 0.05
    assert 0 < stands.sum() < (tables.p_values <= 0.05).sum(axis=None)
    names = tables.column_letters.to_list()
    values = pd.concat([tables.percentages, tables.means]).set_axis(names, axis=1)
    for (_, row), cells, passed in zip(values.iterrows(), tables.letters.to_numpy(), stands, strict=True):
        ordered = {(a, b) if row[a] > row[b] else (b, a) for (a, b), ok in zip(pairs, passed, strict=True) if ok}
        assert {(name, other) for name, cell in zip(names, cells, strict=True) for other in cell.split()} == ordered


def test_copies_of_a_respondent_in_one_cluster_earn_no_letters(people):
    few = people.head(150).drop(columns="weight").assign(unit=np.arange(150))
    copies = few.loc[few.index.repeat(12)]
    naive, clustered = (
        tabulate(read_survey(copies, overrides={"psu": psu}), "Drink", "Region") for psu in ("", "unit")
    )
    assert (naive.letters != "").any(axis=None)
    assert (clustered.letters == "").all(axis=None)
    assert_allclose(clustered.p_values, tabulate(read_survey(few), "Drink", "Region").p_values, atol=0.01)


def test_a_cell_that_would_give_a_small_one_away_is_withheld_everywhere(people, tmp_path):
    frame = people.assign(
        Drink=people["Drink"].mask((people["Region"] == "West") & (people.groupby("Region").cumcount() > 2))
    )
    tables = tabulate(read_survey(frame), ["Drink", "Service"], by="Region")
    for shown in tables.percentages, tables.bases, tables.effective_bases:
        assert shown["Region"].loc["Drink"].notna().all().to_dict() == {"East": False, "North": True, "West": False}
        assert shown.loc["Service"].notna().all(axis=None)

    report = report_of(frame, by="Region", questions=["Drink", "Service"])
    document, east = compose(report), frame[frame["Region"] == "East"]
    secrets = [np.average(east["Drink"] == drink, weights=east["weight"]) for drink in DRINKS]
    write_workbook(document, tmp_path / "tables.xlsx")
    cells = [cell for sheet in openpyxl.load_workbook(tmp_path / "tables.xlsx") for row in sheet.values for cell in row]
    numbers = [cell for cell in cells if isinstance(cell, float)]
    results = json.loads(results_text(report, document, []), parse_float=lambda text: numbers.append(float(text)))
    assert not np.isclose(np.c_[numbers], secrets, rtol=1e-9).any()
    table = next(each["table"] for each in results["questions"] if each["name"] == "Drink")
    assert {table["columns"][place][1] for place in table["rows"][0]["withheld"]} == {"East", "West"}
    assert "<td class=withheld>–" in render_page(document)


@pytest.mark.parametrize(
    ("reply", "count", "private"),
    [
        ("Mead", 1, {"(rare answers)", "Cocoa"}),
        ("Mead", 2, {"(rare answers)", "Cocoa"}),
        ("Mead", 3, set()),
        ("Refused", 1, set()),
    ],
)
def test_no_table_draws_the_profile_of_one_person(people, reply, count, private):
    drinks = [reply] * count + ["Cocoa"] * 50 + ["Tea", "Coffee"] * 450
    frame = people.assign(Drink=drinks[: len(people)], Gender=np.resize(["Man", "Man", "Woman", "Woman"], len(people)))
    tables = tabulate(read_survey(frame), "Drink", by=["Region", "Gender"])
    shown = tables.percentages.droplevel([0, 1])
    assert set(shown.index[shown.drop(columns="All", level=0).isna().all(axis=1)]) == private
    assert shown["All"].notna().all(axis=None) and tables.bases.notna().all(axis=None)
    page = render_page(compose(report_of(frame, by=["Region", "Gender"], questions=["Drink", "Service"])))
    assert ("<td class=withheld>–" in page) is bool(private)


@pytest.mark.parametrize("seed", range(12))
def test_no_sum_of_the_shown_columns_of_nested_questions_is_a_small_group(seed):
    rng = np.random.default_rng(seed)
    towns = np.repeat(np.arange(9), rng.integers(20, 60, 9))
    regions, small = np.sort([0, 1, 2, *rng.integers(0, 3, 6)]), rng.choice(9, 2, replace=False)
    frame = pd.DataFrame(
        {
            "Town": [f"Town {'ABCDEFGHI'[town]}" for town in towns],
            "Region": np.take(REGIONS, regions[towns]),
            "Drink": rng.choice(DRINKS, len(towns)),
        }
    )
    frame["Drink"] = frame["Drink"].mask(np.isin(towns, small) & (frame.groupby("Town").cumcount() > 1))
    shown = tabulate(read_survey(frame), "Drink", by=["Region", "Town"]).percentages.iloc[0].dropna()
    replied = frame.dropna()
    columns = np.array([replied[by] == group if group else np.ones(len(replied)) for by, group in shown.index], float)
    assert len(columns) > 5
    for secret in ([small[0]], [small[1]], small):
        with_secret = np.vstack([columns, np.isin(towns[replied.index], secret)])
        assert np.linalg.matrix_rank(with_secret) > np.linalg.matrix_rank(columns)


@pytest.mark.parametrize(
    ("reply", "count", "is_pooled"), [("Isles", 4, True), ("Isles", 5, False), ("Refused", 4, False)]
)
def test_a_group_of_a_handful_is_counted_with_the_smallest(people, reply, count, is_pooled):
    frame = people.assign(Region=people["Region"].mask(people.index < count, reply))
    shown = tabulate(read_survey(frame), "Drink", by="Region").bases["Region"].iloc[0]
    expected = frame["Region"].value_counts().drop("Refused", errors="ignore").to_dict()
    if is_pooled:
        expected["East + (rare answers)"] = expected.pop("East") + expected.pop(reply)
    assert shown.to_dict() == expected


def test_the_book_links_to_each_question_and_no_page_cuts_one(people, tmp_path):
    rng = np.random.default_rng(1)
    frame = people.assign(**{f"Rate {name}": rng.choice(STEPS, len(people)) for name in ("bed", "tap", "door", "lamp")})
    document = compose(report_of(frame, by="Region"))
    write_workbook(document, tmp_path / "tables.xlsx")
    book = openpyxl.load_workbook(tmp_path / "tables.xlsx")
    sheet, links = (
        book["All questions"],
        [row[0] for row in book["Contents"].iter_rows(min_row=4 + len(book.sheetnames))],
    )
    starts = [sheet[link.hyperlink.location.partition("!")[2]][0][0].row for link in links]
    assert [sheet.cell(row, 2).value for row in starts] == [result.title for result in document.questions]
    breaks = [each.id for each in sheet.row_breaks.brk]
    assert breaks
    assert all(row + 2 in starts or sheet.cell(row + 1, 2).value.endswith("(continued)") for row in breaks)
    for top, end in zip([5, *breaks], [*breaks, sheet.max_row], strict=True):
        height = sum(sheet.row_dimensions[row].height for row in [*range(1, 6), *range(top + 1, end + 1)])
        assert height * sheet.page_setup.scale / 100 < 595 - 72, "A4 on its side, less the margins"
    assert (sheet.freeze_panes, sheet.print_title_rows) == ("C6", "$1:$5")

    tables, rows = tabulate(read_survey(frame), "Service", "Region"), list(sheet.values)[starts[2] :]
    labels = [row[1] for row in rows]
    at, key = labels.index("Very good"), ("Service", "", "Very good")
    assert_allclose(rows[at][2:], tables.percentages.loc[key] / 100)
    assert [cell or "" for cell in rows[at + 1][2:]] == tables.letters.loc[key].tolist() != [""] * 4
    assert_allclose(rows[labels.index("Effective base")][2:], tables.effective_bases.loc[key])


def test_what_cannot_be_tabulated_is_named(people):
    survey = read_survey(people)
    assert tabulate(survey, by=[]).percentages.columns.tolist() == [("All", "")]
    assert tabulate(survey, [], "Region").percentages.empty
    with pytest.raises(ChimapError, match="'weight' is read as no question"):
        tabulate(survey, by="weight")
    with pytest.raises(ChimapError, match="no question 'Drinks'"):
        tabulate(survey, "Drinks")
    with pytest.raises(ChimapError, match="read_survey"):
        tabulate(people)


def test_no_end_of_a_lopsided_scale_holds_its_middle():
    steps = ["Very unlikely", "Unlikely", "Neither likely nor unlikely", "Likely", "Very likely", "Extremely likely"]
    frame = pd.DataFrame({"Return": pd.Categorical(steps * 20, steps, ordered=True), "Pet": ["Cat", "Dog"] * 60})
    shares = tabulate(read_survey(frame), "Return", by=[]).percentages["All"].squeeze()
    assert_allclose(shares.iloc[len(steps) :], [100 / 3, 50])


@pytest.mark.parametrize(("member", "is_own"), [("fourth", False), ("1st", False), ("youth", True)])
def test_a_numbered_member_is_someone_else(member, is_own):
    assert is_of_another(Question("q1", (1,), Kind.SINGLE, f"Gender of {member} member")) is not is_own


def test_the_banner_has_only_the_respondents_own_gender(people):
    rng = np.random.default_rng(0)
    genders = {
        name: rng.choice(["Male", "Female"], len(people))
        for name in ("Gender of second person in household", "Gender", "Sex")
    }
    columns = tabulate(read_survey(people.assign(**genders)), "Drink").percentages.columns
    assert set(columns.get_level_values("by")) == {"All", "Region", "Gender"}
