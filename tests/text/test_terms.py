"""What becomes a term."""

import numpy as np
import pytest

from chimap.errors import ChimapError, ChimapWarning
from chimap.text import WordCounter
from chimap.text.vocabulary import default_min_count


def terms(answers, language="en", min_count=1, **settings):
    """The terms of each answer."""
    frame = WordCounter(language, min_count, **settings).fit_transform(answers).to_frame()
    return [set(frame.columns[row > 0]) for row in frame.to_numpy()]


@pytest.mark.parametrize(
    ("language", "answer", "expected"),
    [
        ("en", "The room, the work and a problem with help", "room|work|problem|help"),
        ("es", "El trabajo, el tiempo y el estado también", "trabajo|tiempo|estado"),
        ("fr", "L’économie de la chambre", "économie|chambre"),
        ("de", "Das Zimmer und die Arbeit", "zimmer|arbeit"),
        ("it", "Il lavoro dell'albergo", "lavoro|albergo"),
        ("pt", "O tempo no quarto", "tempo|quarto"),
        ("nl", "Het werk en de kamer", "werk|kamer"),
        ("ca", "L'habitació i el temps", "habitació|temps"),
        ("en", "R, C, C++ and C#", "r|c|c++|c#"),
        ("en", "It wasn't very clean", "not clean"),
        ("en", "No pillows and dirty", "no pillows|dirty"),
        ("en", "not at all\nclean", "clean"),
        ("en", "not only clean", "clean"),
        ("en", "I don't like it, I like beds", "not like|beds"),
        ("es", "No estaba limpio", "no limpio"),
        ("fr", "Ce n'est pas propre", "pas propre"),
        ("de", "Es funktioniert nicht.", "nicht funktioniert"),
        ("en", "wi-fi at 10, call 600123456 or ana@example.org, www.example.org/ana", "wi-fi|call"),
    ],
)
def test_terms_of_one_answer(language, answer, expected):
    assert terms([answer], language) == [set(expected.split("|"))]


def test_negation_stays_within_its_answer():
    assert terms(["It was not", "clean", "not clean", "wasnt clean"]) == [
        set(),
        {"clean"},
        {"not clean"},
        {"not clean"},
    ]


def test_a_rare_negation_is_not_counted_as_its_opposite():
    assert terms(["clean", "clean", "not clean"], min_count=2)[2] == set()


def test_lemmas_are_shown_as_written():
    assert terms(["rooms", "Rooms", "room", "better", "good"]) == [{"rooms"}] * 3 + [{"better"}, {"good"}]
    assert terms(["duro", "dura", "duras"], "es") == [{"dura"}] * 3


def test_accents_join_unless_both_are_words():
    found = terms(["informacion", "informacion", "información", "año", "ano", "papa", "papá"], "es")
    assert found == [{"información"}] * 3 + [{"año"}, {"ano"}, {"papa"}, {"papá"}]
    assert terms(["Straße", "STRASSE", "Küche", "Kueche"], "de") == [{"straße"}] * 2 + [{"küche"}] * 2


def test_frequent_phrases_are_one_term():
    found = terms(["the learning curve"] * 6 + ["learning", "learning. Curve"])
    assert [found[0], *found[-2:]] == [{"learning curve"}, {"learning"}, {"learning", "curve"}]
    assert terms(["mensajes de error"] * 5 + ["mensaje de error"], "es") == [{"mensajes de error"}] * 6
    assert terms(["air conditioning"] * 5 + ["no air-conditioning"])[-1] == {"no air-conditioning"}


def test_a_chain_of_phrases_counts_each_word_once():
    assert terms(["steep learning curve"] * 6 + ["learning curve"])[0] == {"steep", "learning curve"}


@pytest.mark.parametrize("slip", ["pakage", "pacakge", "packagge", "packege", "packag"])
def test_rare_slips_are_corrected(slip):
    assert terms(["package"] * 5 + [slip] * 2)[-1] == {"package"}
    assert terms(["package"] * 4 + [slip] * 2)[-1] == {slip}
    assert terms(["package"] * 5 + [slip] * 3)[-1] == {slip}


@pytest.mark.parametrize(
    ("word", "name"),
    [("studio", "rstudio"), ("dplyr", "dbplyr"), ("string", "stringr"), ("plots", "plotly"), ("letter", "latter")],
)
def test_names_and_known_words_are_not_corrected(word, name):
    assert terms([word] * 9 + [name])[-1] == {name}


def test_non_answers_of_any_language_count_as_no_answer():
    found = terms(["Don’t know", "N/A", "no sé", "-", None, "I don't know the price"])
    assert found == [set()] * 5 + [{"not know", "price"}]


def test_the_users_lists():
    found = terms(
        ["Trains", "loos", "toilets", "WC", "wiffi", "the air con", "air conditioning", "night train food", "IT"],
        stop_words=["train", "night train"],
        corrections={"wiffi": "wifi", "it": "it"},
        synonyms={"toilet": ["loo", "wc"], "air con": "air conditioning"},
    )
    assert found == [set(), *[{"toilet"}] * 3, {"wifi"}, *[{"air conditioning"}] * 2, {"food"}, {"it"}]


def test_the_table_of_merges_names_every_change():
    answers = ["packages"] * 5 + ["package", "the pakages", "n/a", "trains 600123456", "bed", "bundle"]
    counter = WordCounter(min_count=2, stop_words=["train"], synonyms={"bundle": "packages"}).fit(answers)
    assert set(counter.merges_[["form", "action", "term"]].itertuples(index=False, name=None)) == {
        ("package", "lemma", "packages"),
        ("pakages", "spelling", "packages"),
        ("bundle", "synonym", "packages"),
        ("the", "function word", ""),
        ("n/a", "non-answer", ""),
        ("trains", "stop word", ""),
        ("(numbers)", "number", ""),
        ("bed", "rare", ""),
    }


@pytest.mark.parametrize(("language", "answer", "word"), [("lo", "ຫ້ອງສະອາດ", "ຫ້ອງ"), ("hi", "कमरा साफ़ है", "कमरा")])
def test_a_language_without_a_list_works_and_says_so(language, answer, word):
    with pytest.warns(ChimapWarning, match="no list of function words"):
        assert word in terms([answer], language)[0]


def test_the_default_threshold_follows_the_size():
    assert [default_min_count(np.full(size, 50)) for size in (18, 60)] == [5, 10]


@pytest.mark.parametrize(
    "settings",
    [{"min_count": 0}, {"min_count": 0.5}, {"stop_words": "english"}, {"corrections": ["a"]}, {"min_count": 9}],
)
def test_bad_settings_are_refused(settings):
    with pytest.raises(ChimapError, match=next(iter(settings))):
        WordCounter(**settings).fit(["beds"])


@pytest.mark.parametrize(
    ("language", "answer", "term"),
    [
        ("en", "not particularly clean", "not clean"),
        ("en", "I didn't feel safe", "not safe"),
        ("es", "no está nada limpio", "no limpio"),
        ("es", "muy poco limpio", "poco limpio"),
        ("es", "un poco sucio", "sucio"),
        ("es", "nada", "nada"),
        ("fr", "peu propre", "peu propre"),
        ("fr", "un peu sale", "sale"),
        ("de", "nicht besonders sauber", "nicht sauber"),
    ],
)
def test_a_negation_reaches_past_degree_words(language, answer, term):
    assert list(WordCounter(language, min_count=1).fit([answer]).vocabulary_.index) == [term]


@pytest.mark.parametrize(
    ("language", "spellings"),
    [
        ("en", ["child care", "childcare", "child-care"]),
        ("en", ["e-mail", "email", "e mail", "emails"]),
        ("en", ["datasets", "data set", "data sets"]),
        ("en", ["check-in", "check in", "checkin"]),
        ("en", ["covid", "covid19", "covid-19", "covid 19"]),
        ("es", ["medioambiente", "medio ambiente"]),
        ("fr", ["bien-être", "bien être", "bien etre", "bienêtre"]),
        ("fr", ["aujourd'hui", "aujourd hui", "aujourdhui"]),
        ("de", ["kinderbetreuung", "Kinder-Betreuung", "Kinder Betreuung"]),
        ("de", ["s-bahn", "S Bahn", "SBahn"]),
        ("it", ["weekend", "week end", "week-end"]),
        ("pt", ["bem-estar", "bem estar"]),
        ("nl", ["klantenservice", "klanten service"]),
        ("ca", ["benestar", "ben estar"]),
    ],
)
def test_a_compound_is_one_term_as_most_wrote_it(language, spellings):
    answers = [spellings[0], *spellings]
    table = WordCounter(language, min_count=len(answers)).fit_transform(answers).to_frame()
    assert table.to_dict("list") == {spellings[0]: [1] * len(answers)}


def test_the_parts_of_a_compound_still_count_alone():
    answers = ["childcare", "no child care", "my child", "care, child", "child, care"]
    terms = WordCounter(min_count=1).fit(answers).vocabulary_.to_dict()
    assert terms == {"childcare": 1, "no child care": 1, "child": 3, "care": 2}


@pytest.mark.parametrize(
    ("language", "term", "spellings"),
    [
        ("fr", "économie", ["l'économie", "L économie", "l' économie", "l 'économie", "léconomie", "leconomie"]),
        ("fr", "pouvoir d'achat", ["pouvoir d'achat"] * 3 + ["pouvoir d achat"] * 2),
        ("fr", "pas aime", ["je n'aime", "je n aime", "c est qu il n aime"]),
        ("it", "acqua", ["dell'acqua", "dell acqua", "l acqua", "lacqua", "un acqua"]),
        ("ca", "aigua", ["l'aigua", "d aigua", "laigua"]),
        ("pt", "água", ["d'água", "d água"]),
        ("en", "not work", ["doesn't work", "it doesn t work", "won t work", "it s not work", "i m not work"]),
        ("nl", "weer", ["'t weer", "t weer", "zo n weer", "m'n weer"]),
    ],
)
def test_a_lost_apostrophe_changes_nothing(language, term, spellings):
    assert WordCounter(language, min_count=1).fit(spellings).vocabulary_.to_dict() == {term: len(spellings)}


def test_a_letter_before_no_vowel_is_a_word():
    assert set(WordCounter("fr", min_count=1).fit(["vitamine D", "le langage C, Python"]).vocabulary_.index) >= {
        "c",
        "d",
    }


@pytest.mark.parametrize(("right", "is_corrected"), [(40, True), (39, False)])
def test_a_common_slip_joins_a_word_ten_times_as_common(right, is_corrected):
    terms = WordCounter("fr", min_count=1).fit(["environnement"] * right + ["environement"] * 4).vocabulary_
    assert terms["environnement"] == right + 4 * is_corrected


def test_an_unknown_word_is_not_shown_in_its_rarer_accented_spelling():
    assert terms(["zupka", "zupka", "zupką"], "es") == [{"zupka"}] * 2 + [{"zupką"}]
    assert terms(["zupka", "zupką", "zupką"], "es") == [{"zupką"}] * 3
