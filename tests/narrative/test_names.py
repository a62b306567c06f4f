"""What findings and maps call the items of a battery. The answers are synthetic."""

import numpy as np
import pandas as pd
import pytest

LIKELY = ["Very unlikely", "Somewhat unlikely", "Somewhat likely", "Very likely"]
AGREE = ["Strongly disagree", "Disagree", "Agree", "Strongly agree"]
CAUSES = ["strong wind", "heavy snow", "a strike", "a signal fault"]
STATEMENTS = [
    "The council should spend more on buses even if that means higher taxes for everyone",
    "I would give up my car if there were a tram stop within ten minutes of my home",
    "Cyclists should never be allowed to ride through the market square on weekdays",
    "Parking in the old town has become too expensive for people who work there",
]


@pytest.fixture
def section(told, rng):
    """Of four items in two pairs, each a variable of its own. The first gets the highest answers."""

    def tell(wordings, steps):
        scores = rng.normal(size=(600, 2))[:, [0, 0, 1, 1]] + rng.normal([1, 0, 0, -0.5], 0.9, (600, 4))
        frame = pd.DataFrame(np.array(steps)[np.digitize(scores, [-1, 0, 1])], columns=wordings)
        return told(frame, method="doubling", questions=["1-4"]).sections[0]

    return tell


def names_on_map(section):
    return {name for layer in section.figure.views[0].layers for pair in layer.wording for name in pair}


def test_a_stem_is_said_once_and_its_items_go_by_their_own_words(section):
    stem = "How likely is it that a late train was caused by"
    told = section([f"{stem} {cause}" for cause in CAUSES], LIKELY)
    top, *pairs = told.findings
    assert top.heading == f"{stem}: 77% answer “Somewhat likely” or “Very likely” for “Strong wind”"
    assert [bar.label for bar in top.bars] == ["Strong wind", "A signal fault"]
    assert pairs and all(stem not in pair.text and pair.heading.count(stem) == 1 for pair in pairs)
    assert names_on_map(told) >= {cause.capitalize() for cause in CAUSES}


def test_a_few_statements_are_whole_on_their_map_and_are_agreed_with(section):
    told = section(STATEMENTS, AGREE)
    assert names_on_map(told) == {"", *STATEMENTS}
    assert told.findings[0].heading == f"77% agree with “{STATEMENTS[0]}”"
    assert "answer “Agree” or “Strongly agree”" in told.findings[0].text


def test_of_many_two_way_questions_the_rarer_answers_are_drawn(told, leaning, rng):
    things = ["cat", "bicycle", "garden", "piano", "tent", "kite", "sledge"]
    frame = pd.DataFrame({thing: leaning("Own", "Borrow") for thing in things}).mask(
        rng.random((600, 7)) < 0.4, "Borrow"
    )
    (section,) = told(frame, method="mca", questions=things).sections
    cited = {key[::2] for finding in section.findings for key in finding.keys}
    drawn = set(section.figure.views[0].layers[0].cloud.labels)
    assert drawn == {(thing, "Own") for thing in things} | cited


def test_a_band_or_a_yes_follows_its_question_on_a_map(told, leaning):
    frame = pd.DataFrame({thing: leaning("Own", "Borrow") for thing in ("cat", "bicycle", "garden")})
    frame["Years of full-time education"] = leaning("Under 11", "11 or more")
    extra = "Years of full-time education"
    (section,) = told(frame, method="mca", questions=list(frame)[:3], supplementary=[extra]).sections
    assert set(section.figure.views[0].layers[1].wording) == {(extra, "Under 11"), (extra, "11 or more")}


def test_an_income_band_follows_the_few_words_that_name_it(told, leaning):
    frame = pd.DataFrame({thing: leaning("Own", "Borrow") for thing in ("cat", "bicycle", "garden")})
    frame["What is your annual household income?"] = leaning("Under $40,000", "$40,000 or more")
    (section,) = told(frame, method="mca", questions=list(frame)[:3], supplementary=list(frame)[3:]).sections
    assert {name for name, _ in section.figure.views[0].layers[1].wording} == {"Annual household income"}
