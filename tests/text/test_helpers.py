"""Masks, non-answers and languages."""

import subprocess
import sys

import pytest

from chimap.lexicon import typed_phrases
from chimap.text import WordCounter, dictionary, find_non_answers, guess_language, is_non_answer, language_code, mask


@pytest.mark.parametrize(
    ("kind", "details"),
    [
        ("e-mail", ["ana.b+x@mail.example.org", "josé@example.es", "ana (at) example (dot) org", "ana @ example.org"]),
        (
            "phone",
            ["+34 600 123 456", "(555) 010-0199", "06.12.34.56.78", "555-0199", "+44 (0)20 7946 0000", "٠١٢٣٤٥٦٧٨"],
        ),
        ("link", ["https://example.org/a?b=1", "WWW.example.org", "example.com/ana", "blog.example.co.uk", "t.me/ana"]),
    ],
)
def test_contact_details_are_masked(kind, details):
    assert [mask(f"See {detail}, thanks.") for detail in details] == [f"See [{kind}], thanks."] * len(details)


def test_details_are_found_in_text_without_spaces():
    assert mask("電話090-1234-5678、サイトはexample.comです") == "電話[phone]、サイトは[link]です"


@pytest.mark.parametrize(
    "text",
    [
        "data.table/dplyr and/or R 3.5.1",
        "2019-2020",
        "on 12/03/2024",
        "1 000 000 rows",
        "9.30-17.00",
        "Slow.It costs 45.50",
    ],
)
def test_other_text_is_left_alone(text):
    assert mask(text) == text


def test_non_answers():
    assert find_non_answers(
        ["dont know", "I DON’T KNOW.", "NA", "No se", "no se\u0301", "¿?", " ", "k.A.", "不知道。"]
    ).all()
    assert not find_non_answers(["Nothing", "None", "no", "nose", "no se oye", "not sure about the beds", "R"]).any()
    assert is_non_answer("Je ne sais pas")


def test_language_codes():
    names = ["Spanish", "ESPAÑOL", "espanol", " ES ", "es_MX", "Español (México)", "pt-BR", "日本語", "Blue", "", None]
    assert list(map(language_code, names)) == ["es"] * 6 + ["pt", "ja", None, None, None]


SENTENCES = {
    "en": "The beds were too hard and there was no water in the toilet",
    "es": "Las camas son muy duras y no había agua en el baño",
    "fr": "Les lits sont trop durs et il n'y avait pas d'eau dans les toilettes",
    "de": "Die Betten sind zu hart und es gab kein Wasser auf der Toilette",
    "it": "I letti sono troppo duri e non c'era acqua nel bagno",
    "pt": "As camas são muito duras e não havia água no banheiro",
    "nl": "De bedden zijn te hard en er was geen water op het toilet",
    "ca": "Els llits són massa durs i no hi havia aigua al lavabo",
    "ru": "Кровати были очень жёсткие, и в туалете не было воды",
    "uk": "Ліжка були дуже тверді, і в туалеті не було води",
    "fi": "Sängyt olivat liian kovia ja vessassa ei ollut vettä",
    "pl": "Łóżka są zbyt twarde i nie było wody",
    "cs": "Postele jsou příliš tvrdé a na toaletě už není voda",
    "hu": "Az ágyak túl kemények voltak, és nem volt víz",
    "tr": "Yataklar çok sert ve tuvalette bile su yok",
    "id": "Tempat tidur terlalu keras dan tidak ada air di toilet",
    "ro": "Paturile sunt prea tari și nu era apă în toaletă",
    "el": "Τα κρεβάτια είναι πολύ σκληρά και δεν είχε νερό",
    "ja": "ベッドが硬くて水がなかった",
    "zh": "床太硬了",
}


@pytest.mark.parametrize("code", SENTENCES)
def test_languages_are_guessed(code):
    assert guess_language([SENTENCES[code], None, float("nan")]) == code


@pytest.mark.parametrize(
    "answers", [[], ["beds", "noise"], ["Lovos buvo per kietos ir nebuvo vandens"], [SENTENCES["en"], SENTENCES["es"]]]
)
def test_no_guess_when_unsure(answers):
    assert guess_language(answers) is None


def test_the_helpers_do_without_scikit_learn():
    code = "import sys, chimap.text as t; t.is_non_answer('x'); sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize("address", ["ana at example dot org", "ana@example,com"])
def test_addresses_that_are_spelled_out_or_mistyped(address):
    assert mask(f"See {address} today") == "See [e-mail] today"


def test_a_non_answer_is_one_among_few_answers_as_among_many():
    phrases = [phrase.replace("(", "").replace(")", "") for phrase in typed_phrases()]
    typed = [f"¡{phrase.upper().replace(' ', ' - ')}… 😀\n" for phrase in phrases if phrase.isascii()]
    answers, others = [*phrases, *typed, "", "[\\]^_`"], [f"{phrase} 2" for phrase in phrases]
    for times in (1, 20):
        assert find_non_answers(answers * times).all() and not find_non_answers(others * times).any()


def test_a_dictionary_says_the_same_once_it_is_unpacked(monkeypatch):
    monkeypatch.setattr(dictionary, "_MOST_PACKED_LOOK_UPS", 3)
    lemmas = dictionary._Lemmas("en")
    for _ in range(2):
        assert list(map(lemmas.get, ["beds", "mice", "xqzt", "went"])) == ["bed", "mouse", None, "go"]


def test_japanese_particles_are_no_words():
    table = WordCounter("ja", min_count=1).fit_transform(["景色がきれいでした", "料理は少し高いと思いました"])
    assert set(table.columns) == {"景色", "きれい", "料理", "高い"}


def test_thai_function_words_are_no_words():
    table = WordCounter("th", min_count=1).fit_transform(["ห้องของผมไม่สะอาด"])
    assert set(table.columns) == {"ห้อง", "ไม่ สะอาด"}
