import json
import re

import numpy as np
import pandas as pd
import pytest

import chimap
from chimap.analysis.wording import percent
from chimap.demo import FACTORS, SCORES, TRANSLATIONS
from chimap.export.html import render_page
from chimap.export.results import results_text
from chimap.export.workbook import write_workbook
from chimap.lexicon.shortening import brief
from chimap.narrative.compose import compose

TESTED = {"output": None, "permutations": 99, "replicates": 50}


def section_of(report, kind):
    return compose(report).sections[[analysis.kind for analysis in report.analyses].index(kind)]


def only_section(*data, **options):
    (section,) = compose(chimap.analyze(*data, **TESTED | options)).sections
    return section


def said(section):
    return " ".join(f"{finding.heading} {finding.text}" for finding in section.findings)


def agreeing(camp, rng, n_questions=4):
    return pd.DataFrame(
        {f"Q{n}": np.where(rng.random(len(camp)) < 0.15 + 0.7 * camp, "Agree", "Disagree") for n in range(n_questions)}
    )


def test_the_percentages_in_the_sentences_are_those_of_the_data(demo_report, passengers):
    def share(has, among):
        return round(100 * np.average(has[among], weights=passengers["Weight"][among]))

    ticks = said(section_of(demo_report, "ticks"))
    pairs = re.findall(
        r"who tick “(.+?)” for “Reason”, (\d+)% (?:also )?tick “(.+?)” for “Reason”, against (\d+)%", ticks
    )
    groups = re.findall(r"group “(\w+): (.+?)”, (\d+)% tick “(.+?)” for “Reason”, against (\d+)%", ticks)
    ratings = re.findall(
        r"who answer (8), 9 or 10 to “([^”]+)”, (\d+)% also answer 8, 9 or 10 to “(.+?)”, against (\d+)%",
        said(section_of(demo_report, "ratings")),
    )
    assert pairs and groups and ratings
    for given, inside, other, outside in pairs:
        among, has = passengers[f"Reason: {given}"] == 1, passengers[f"Reason: {other}"]
        assert (int(inside), int(outside)) == (share(has, among), share(has, ~among))
    for question, answer, inside, other, outside in groups:
        among, has = passengers[question] == answer, passengers[f"Reason: {other}"]
        assert (int(inside), int(outside)) == (share(has, among), share(has, ~among))
    for cut, given, inside, other, outside in ratings:
        both = passengers[[given, other]].notna().all(axis=1)
        among, has = passengers[given] >= int(cut), passengers[other] >= int(cut)
        assert (int(inside), int(outside)) == (share(has, both & among), share(has, both & ~among))


def test_the_planted_factors_and_translations_are_what_the_report_says(demo_report):
    leads = [own.heading for own in section_of(demo_report, "ratings").findings if "go together" in own.heading]
    families = [set(re.findall("“(.+?)”", lead)) for lead in leads]
    assert sorted(name for family in families for name, own in FACTORS.items() if family <= set(own)) == sorted(FACTORS)

    text = section_of(demo_report, "text")
    planted = {frozenset(pair) for pair in dict(TRANSLATIONS).items()}
    matches = [frozenset(pair) in planted for pair in text.matches.frame[["Word", "Match"]].to_numpy()]
    assert len(matches) >= 10 and np.mean(matches) > 0.8
    assert all(voice.words and voice.quotes for voice in text.voices) and text.voices
    assert [figure.name for figure in text.more_figures] == ["circle", "stars"]


def test_an_answer_has_one_percentage_in_python_the_page_the_workbook_and_the_results(quick, unplaced, tmp_path):
    rng = np.random.default_rng(6)
    answers = agreeing(rng.random(500) < 0.4, rng).assign(Weight=rng.uniform(0.5, 2, 500))
    answers["Q0"] = answers["Q0"].replace({"Agree": "Cocoa", "Disagree": "Cider"})
    answers.loc[:99, "Q0"], answers.loc[100:139, "Q0"] = None, "Don't know"
    answers.loc[np.flatnonzero(answers["Q0"] == "Cocoa")[:60], ["Q1", "Q2", "Q3"]] = None
    report = quick(answers, method="mca", questions=["Q0", "Q1", "Q2", "Q3"])
    replied = answers.dropna(subset="Q0")
    share = np.average(replied["Q0"] == "Cocoa", weights=replied["Weight"])
    assert report.analyses[0].respondents < 450, "the map sets some of those who replied aside"
    assert report.survey.percentages("Q0").loc["Cocoa", "Q0"] == pytest.approx(100 * share)

    document = compose(report)
    assert re.search(r"Cocoa</bdi></th><td[^>]*>(\d+)%", render_page(document))[1] == f"{100 * share:.0f}"
    write_workbook(document, tmp_path / "tables.xlsx")
    sheet = pd.read_excel(tmp_path / "tables.xlsx", "1 Percentages", header=None, index_col=1, engine="openpyxl")
    assert sheet.loc["Cocoa", 2] == pytest.approx(share)
    rows = json.loads(results_text(report, document, []))["analyses"][0]["tables"][0]["rows"]
    assert [row["values"][0] for row in rows if row["key"] == ["Q0", "", "Cocoa"]] == pytest.approx([share])
    assert next(row["values"][0] for row in rows if row["unit"] == "people") == len(replied)


def test_noise_gives_no_finding_and_no_ellipse():
    rng = np.random.default_rng(1)
    noise = pd.DataFrame({f"Q{n}": rng.choice(["red", "green", "blue"], 300) for n in range(5)})
    section = only_section(noise, method="mca", questions=list(noise))
    assert section.verdict.label == "Does not beat chance"
    assert [finding.heading for finding in section.findings] == ["No pattern beyond chance."]
    assert not section.axes and not section.figure.views[0].ellipses


def test_an_axis_that_fails_is_not_read():
    rng = np.random.default_rng(2)
    answers = agreeing(rng.random(400) < 0.5, rng)
    section = only_section(answers, method="mca", questions=list(answers))
    assert "Only axis 1 holds" in section.verdict.text
    assert [note.axis for note in section.axes] == [1]
    assert not section.figure.views[0].ellipses
    assert "Axis 2 does not beat chance" in section.figure.views[0].warning


def test_a_language_that_is_noise_is_said_to_be_and_gives_no_finding(passengers):
    shuffled, english = passengers.copy(), passengers["Language"] == "en"
    shuffled.loc[english, SCORES] = passengers.loc[english, SCORES].sample(frac=1, random_state=1).to_numpy()
    section = only_section(shuffled, text="What should we improve?", context=SCORES)
    assert section.findings[0].heading == "No pattern in the English answers."
    assert not any("English" in finding.text for finding in section.findings if finding.bars)
    assert {voice.language for voice in section.voices} == {"Spanish"}
    assert section.matches.frame.empty
    assert [layer.groups[0] for layer in section.figure.views[0].layers if layer.faint] == ["English (no pattern)"]


def test_an_interviewer_effect_comes_first():
    rng = np.random.default_rng(3)
    who = rng.integers(6, size=400)
    answers = agreeing(who < 3, rng)
    section = only_section(answers.assign(Interviewer=[f"Person {n}" for n in who]), questions=list(answers))
    assert section.findings[0].caution and "“Interviewer” accounts for" in section.findings[0].text


def test_the_groups_asked_for_come_first_even_when_they_do_not_differ():
    rng = np.random.default_rng(4)
    camp = rng.random(400) < 0.5
    answers = agreeing(camp, rng)
    data = answers.assign(Region=rng.choice(["North", "South"], 400), Gender=np.where(camp, "Woman", "Man"))
    section = only_section(data, questions=list(answers), supplementary=["Gender"], by="Region")
    assert "No clear difference by “Region”" in said(section) and "differ by “Gender”" in said(section)
    assert section.tables[0].columns[1].heading == "Region"


def test_a_table_of_percentages_is_quoted_as_it_was_given(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text(
        "Drink,North,South,West\nBase,200,400,100\nTea,60%,20%,30%\nCoffee,30%,70%,40%\nWater,10%,10%,30%\n"
    )
    section = only_section(path)
    assert "60% in “North”, against 20% in “South”" in said(section)
    assert [column.name for column in section.tables[0].columns] == ["North", "South", "West"]


def test_wording():
    assert [percent(share) for share in (0, 0.001, 0.5, 0.999, 1)] == ["0%", "<1%", "50%", ">99%", "100%"]
    assert list(brief(["Film: One", "Film: Two", "Film: Three"]).values()) == ["One", "Two", "Three"]
    alike = [f"By following a course of some kind ({where})" for where in ("online, at home", "in person, at work")]
    assert list(brief(alike).values()) == alike
