import pytest

from chimap.narrative.quotes import Quotes

SAID = {
    "the room was dirty and the towels were damp": True,
    "Towels were damp in the dirty room": True,
    "dirty room, 2 towels": True,
    "the room was dirty, said Priya": False,
    "the room was dirty and kowalczyk knew": False,
    "Mark left the room dirty": False,
    "the room was dirty and john knew": False,
    "the room was dirty, ask Reed": False,
    "dirty room, flat 4417": False,
    "the room was dirty for my holiday": True,
    "the room was dirty for my disability": False,
}


@pytest.fixture
def quotes(quick, habits, leaning, rng):
    parts = zip(
        leaning("dirty", "quiet"), leaning("room", "garden"), rng.choice(["tea", "soap", "bed"], 600), strict=True
    )
    comments = [*SAID, *(f"the {place} was {state} and so was the {thing}" for state, place, thing in parts)][:600]
    data = habits.assign(Comment=comments)
    report = quick(data, text="Comment", context=["Drink", "Cake"], language="en")
    text = report.analyses[0].text
    return Quotes(text.answers, text.samples, report.survey, text.words)


def test_an_answer_is_quoted_only_if_none_of_its_rare_words_could_be_a_name(quotes):
    assert {answer: quotes.choose([row]) == [answer] for row, answer in enumerate(SAID)} == SAID


def test_the_answers_behind_a_word_use_it(quotes):
    found = quotes.using("en", "garden")
    assert found and all("garden" in answer for answer in found)
