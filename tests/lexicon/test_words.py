"""What single labels say, and the form of the word lists."""

import re
from importlib.resources import files

import pytest
import tomlkit

from chimap.lexicon import is_catch_all, is_other, is_total, plain

LANGUAGES = sorted((files("chimap.lexicon") / "languages").glob("??.toml"))


def lists(file):
    return {
        (section, name): lines
        for section, named in tomlkit.parse(file.read_text("utf-8")).items()
        for name, lines in named.items()
    }


@pytest.mark.parametrize("file", LANGUAGES, ids=lambda file: file.stem)
def test_a_language_adds_to_known_lists_and_only_words_that_can_match(file):
    assert lists(file).keys() <= lists(file.with_name("en.toml")).keys()
    expressions = [line for (_, name), lines in lists(file).items() if name != "typed" for line in lines]
    expressions = [line.partition(" = ")[0] for line in expressions]  # what follows is written out, not matched
    assert [word for line in expressions for word in re.findall(r"[^\W_]+", line) if plain(word) != word] == []


@pytest.mark.parametrize(
    "label", ["Other", "Sonstiges", "Otro (especificar)", "Autre, précisez", "Altro:", "(7) Outra"]
)
def test_a_catch_all_in_any_language(label):
    assert is_catch_all(label)


def test_an_answer_may_start_as_other_does():
    assert is_other("Other people's advice")
    assert not is_catch_all("Other people's advice")


def test_a_total_is_the_whole_label():
    assert all(map(is_total, ["Grand Total", "Ogółem", "Yhteensä", "Σύνολο", "合計"]))
    assert not any(map(is_total, ["Totally", "Gesamtschule", "Total recall"]))
