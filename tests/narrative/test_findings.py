import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import chimap
from chimap.analysis.wording import percent
from chimap.demo import FACTORS, SCORES, TRANSLATIONS
from chimap.lexicon.shortening import brief
from chimap.narrative.comparisons import compare
from chimap.narrative.sections import sections_of
from chimap.narrative.traits import Trait

TESTED = {"output": None, "permutations": 99, "replicates": 50}


def section_of(report, kind):
    return next(section for section in sections_of(report) if section.analysis.kind == kind)


def only_section(*data, **options):
    (section,) = sections_of(chimap.analyze(*data, **TESTED | options))
    return section


def said(section):
    return " ".join(f"{finding.lead} {finding.text}" for finding in section.findings)


def trait(variable, has, base=None, scores=None):
    base = np.ones(len(has), bool) if base is None else base
    return Trait(variable, "", variable, variable, "", "tick", has & base, base, variable, scores=scores)


def agreeing(camp, rng, n_questions=4):
    return pd.DataFrame(
        {f"Q{n}": np.where(rng.random(len(camp)) < 0.15 + 0.7 * camp, "Agree", "Disagree") for n in range(n_questions)}
    )


def test_the_percentages_in_the_sentences_are_those_of_the_data(demo_report, passengers):
    def share(has, among):
        return round(100 * np.average(has[among], weights=passengers["Weight"][among]))

    ticks = said(section_of(demo_report, "ticks"))
    pairs = re.findall(r"who tick “(.+?)”, (\d+)% (?:also )?tick “(.+?)”, against (\d+)%", ticks)
    groups = re.findall(r"group “(\w+): (.+?)”, (\d+)% tick “(.+?)”, against (\d+)%", ticks)
    ratings = re.findall(
        r"who rate “([^”]+)” (\d+) or more, (\d+)% also rate “(.+?)” \2 or more, against (\d+)%",
        said(section_of(demo_report, "ratings")),
    )
    assert pairs and groups and ratings
    for given, inside, other, outside in pairs:
        among, has = passengers[f"Reason: {given}"] == 1, passengers[f"Reason: {other}"]
        assert (int(inside), int(outside)) == (share(has, among), share(has, ~among))
    for question, answer, inside, other, outside in groups:
        among, has = passengers[question] == answer, passengers[f"Reason: {other}"]
        assert (int(inside), int(outside)) == (share(has, among), share(has, ~among))
    for given, cut, inside, other, outside in ratings:
        both = passengers[[given, other]].notna().all(axis=1)
        among, has = passengers[given] >= int(cut), passengers[other] >= int(cut)
        assert (int(inside), int(outside)) == (share(has, both & among), share(has, both & ~among))


def test_the_planted_factors_and_translations_are_what_the_report_says(demo_report):
    leads = [own.lead for own in section_of(demo_report, "ratings").findings if "go together" in own.lead]
    families = [set(re.findall("“(.+?)”", lead)) for lead in leads]
    assert sorted(name for family in families for name, own in FACTORS.items() if family <= set(own)) == sorted(FACTORS)

    text = section_of(demo_report, "text")
    planted = {frozenset(pair) for pair in dict(TRANSLATIONS).items()}
    matches = [frozenset(pair) in planted for pair in text.matches.frame[["Word", "Match"]].to_numpy()]
    assert len(matches) >= 10 and np.mean(matches) > 0.8
    assert all(voice.words and voice.quotes for voice in text.voices) and text.voices
    assert [figure.name for figure in text.more_figures] == ["circle", "stars", "samples"]


def test_percentages_are_of_those_asked(demo_report, passengers):
    section = next(own for own in sections_of(demo_report) if ("Meal", "Dinner") in own.evidence.comparison.rows)
    table, ate = section.evidence.comparison, passengers[passengers["Ate on board"] == "Yes"]
    row = table.rows.index(("Meal", "Dinner"))
    assert table.overall_base[row] == len(ate)
    assert table.overall[row] == pytest.approx(np.average(ate["Meal"] == "Dinner", weights=ate["Weight"]))


def test_cells_are_tested_as_scipy_does_and_small_bases_are_not():
    rng = np.random.default_rng(0)
    group = np.arange(400) < 120
    has, scores = rng.random(400) < 0.2 + 0.3 * group, rng.normal(0.4 * group)
    groups = [trait("g", group), trait("small", np.arange(400) < 20), trait("tiny", np.arange(400) < 3)]
    table = compare([trait("t", has)], groups, np.full(400, 7.0))
    expected = stats.chi2_contingency(pd.crosstab(group, has), lambda_="log-likelihood").statistic
    assert table.z[0, 0] ** 2 == pytest.approx(expected)
    assert table.notable.tolist() == [[True, False, False]]
    assert np.isfinite(table.value).tolist() == [[True, True, False]]
    means = compare([trait("t", has, scores=scores)], groups, np.ones(400), means=True)
    assert means.value[0, 0] == pytest.approx(scores[group].mean())
    assert means.z[0, 0] == pytest.approx(np.corrcoef(scores, group)[0, 1] * 400**0.5)


def test_noise_gives_no_finding_and_no_ellipse():
    rng = np.random.default_rng(1)
    noise = pd.DataFrame({f"Q{n}": rng.choice(["red", "green", "blue"], 300) for n in range(5)})
    section = only_section(noise, method="mca", questions=list(noise))
    assert section.verdict.label == "Does not beat chance"
    assert [finding.lead for finding in section.findings] == ["No pattern beyond chance."]
    assert not section.axes and not section.figure.views[0].ellipses


def test_an_axis_that_fails_is_not_read():
    rng = np.random.default_rng(2)
    answers = agreeing(rng.random(400) < 0.5, rng)
    section = only_section(answers, method="mca", questions=list(answers))
    assert "Only axis 1 holds" in section.verdict.text
    assert [note.axis for note in section.axes] == [1]
    assert not section.figure.views[0].ellipses
    assert "Axis 2 does not beat chance" in section.figure.views[0].notes[0]


def test_a_language_that_is_noise_is_said_to_be_and_gives_no_finding(passengers):
    shuffled, english = passengers.copy(), passengers["Language"] == "en"
    shuffled.loc[english, SCORES] = passengers.loc[english, SCORES].sample(frac=1, random_state=1).to_numpy()
    section = only_section(shuffled, text="What should we improve?", context=SCORES)
    assert section.findings[0].lead == "No pattern in the English answers."
    assert not any("English" in finding.text for finding in section.findings if finding.shares)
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
    assert section.abridged(section.evidence.comparison).columns[0][0] == "Region"


def test_long_questions_are_lettered_in_sentences():
    rng = np.random.default_rng(5)
    topics = ["buses are clean", "trams are on time", "tickets are cheap"]
    wordings = [f"Thinking of the last twelve months in your town, would you say that {own} enough?" for own in topics]
    section = only_section(agreeing(rng.random(400) < 0.5, rng, 3).set_axis(wordings, axis=1), questions=wordings)
    finding = section.findings[0]
    assert len(finding.questions) == 2
    assert all(f"question {letter}" in finding.text and wording in wordings for letter, wording in finding.questions)


def test_a_table_of_percentages_is_quoted_as_it_was_given(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text(
        "Drink,North,South,West\nBase,200,400,100\nTea,60%,20%,30%\nCoffee,30%,70%,40%\nWater,10%,10%,30%\n"
    )
    section = only_section(path)
    assert "60% in “North”, against 20% in “South”" in said(section)
    assert not section.evidence.comparison.has_overall


def test_wording():
    assert [percent(share) for share in (0, 0.001, 0.5, 0.999, 1)] == ["0%", "<1%", "50%", ">99%", "100%"]
    assert list(brief(["Film: One", "Film: Two", "Film: Three"]).values()) == ["One", "Two", "Three"]
    alike = [f"By following a course of some kind ({where})" for where in ("online, at home", "in person, at work")]
    assert list(brief(alike).values()) == alike
