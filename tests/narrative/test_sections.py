import re

import numpy as np
import pandas as pd
import pytest

from chimap.analysis.wording import percent
from chimap.demo import FACTORS, SCORES, TRANSLATIONS
from chimap.narrative.document import Point


def test_the_planted_factors_and_translations_are_what_the_report_says(demo):
    headings = [finding.heading for section in demo.sections for finding in section.findings]
    families = [set(re.findall("“(.+?)”", heading)) for heading in headings if " go together with " in heading]
    assert sorted(name for family in families for name, items in FACTORS.items() if family <= set(items)) == sorted(
        FACTORS
    )

    text = next(section for section in demo.sections if section.voices)
    planted = {frozenset(pair) for pair in dict(TRANSLATIONS).items()}
    matches = [frozenset(pair) in planted for pair in text.matches.frame[["Word", "Match"]].to_numpy()]
    assert len(matches) >= 10 and np.mean(matches) > 0.8
    assert all(voice.words and voice.quotes for voice in text.voices)
    assert [figure.name for figure in text.more_figures] == ["circle", "stars"]


def test_noise_gives_no_finding_and_no_ellipse(told):
    rng = np.random.default_rng(1)
    noise = pd.DataFrame({f"Q{n}": rng.choice(["red", "green", "blue"], 300) for n in range(5)})
    document = told(noise, method="mca", questions=list(noise), replicates=50)
    (section,) = document.sections
    assert section.verdict.label == "Does not beat chance"
    assert [finding.point for finding in document.findings] == [Point.CAUTION]
    assert not section.axes and not section.figure.views[0].ellipses


def test_an_axis_that_fails_is_not_read(told, habits):
    (section,) = told(habits, method="mca", questions=list(habits), replicates=50).sections
    assert "Only axis 1 holds" in section.verdict.text
    assert [note.axis for note in section.axes] == [1]
    ends = [{label.name for label in end} for end in section.axes[0].ends]
    assert any(end <= {"Cocoa", "Plum", "Porch", "Cash"} for end in ends)
    assert not section.figure.views[0].ellipses


def test_a_language_that_is_noise_is_said_to_be_and_gives_no_pattern(told, passengers):
    shuffled, english = passengers.copy(), passengers["Language"] == "en"
    shuffled.loc[english, SCORES] = passengers.loc[english, SCORES].sample(frac=1, random_state=1).to_numpy()
    (section,) = told(shuffled, text="What should we improve?", context=SCORES).sections
    assert section.findings[0].heading == "The English answers show no pattern"
    assert not any("English" in finding.text for finding in section.findings if finding.point is Point.DIFFERENCE)
    assert {voice.language for voice in section.voices} == {"Spanish"}
    assert section.matches.frame.empty


def test_an_interviewer_effect_comes_first(told, habits, camp, rng):
    interviewers = [f"Person {n}" for n in rng.integers(3, size=600) + 3 * camp]
    (section,) = told(habits.assign(Interviewer=interviewers), questions=list(habits)).sections
    assert section.findings[0].point is Point.BIAS and "“Interviewer” accounts for" in section.findings[0].text


def test_a_table_of_percentages_is_quoted_as_it_was_given(told, tmp_path):
    path = tmp_path / "table.csv"
    path.write_text(
        "Drink,North,South,West\nBase,200,400,100\nTea,60%,20%,30%\nCoffee,30%,70%,40%\nWater,10%,10%,30%\n"
    )
    document = told(path)
    assert any("60% in “North”, against 20% in “South”" in finding.text for finding in document.findings)
    assert [column.name for column in document.sections[0].tables[0].columns] == ["North", "South", "West"]


def test_a_long_table_stops_between_questions(told, leaning, rng):
    sizes = [f"size {letter}" for letter in "abcdef"]
    data = pd.DataFrame({f"Shop {n}": np.where(leaning(1, 0), "large", rng.choice(sizes, 600)) for n in "ABCDEFGHIJK"})
    (section,) = told(data, method="mca", questions=list(data), permutations=0).sections
    blocks = [[row for row in rows if row.key] for _, rows in section.tables[0].blocks]
    assert len(blocks) < 11 and {len(rows) for rows in blocks} == {7}


def test_a_percentage_is_none_or_all_only_when_that_is_exact():
    assert [percent(share) for share in (0, 0.001, 0.5, 0.999, 1)] == ["0%", "<1%", "50%", ">99%", "100%"]


@pytest.mark.parametrize(("weights", "is_weighted"), [([1.0], False), ([0.5, 1.5], True)])
def test_a_weight_that_is_the_same_for_all_is_not_called_weighting(told, habits, weights, is_weighted):
    document = told(habits.assign(Weight=np.resize(weights, len(habits))), weight="Weight")
    assert ("weighted" in document.standfirst) is is_weighted
