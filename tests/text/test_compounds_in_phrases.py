"""A compound's spellings stay one term, whatever word often follows them. The answers are synthetic."""

import pytest

from chimap.text import WordCounter


@pytest.mark.parametrize(
    ("language", "spellings", "after"),
    [("de", ["Kinder Betreuung", "Kinderbetreuung", "Kinder-Betreuung"], "fehlt"), ("en", ["e mail", "email"], "slow")],
)
def test_a_compound_is_not_torn_by_a_phrase(language, spellings, after):
    answers = [f"{spelling} {after}" for spelling in spellings] * 12
    terms = WordCounter(language, min_count=2).fit(answers).vocabulary_
    assert after in terms.index
    assert terms.tolist() == [len(answers)] * 2
