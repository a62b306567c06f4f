"""Themes as a question of the study, the codebook and the report."""

import json

import numpy as np
import openpyxl
import pandas as pd
import pytest
from synthetic_answers import GROUPS, WORDS, coded_answers, frame_of

from chimap import ChimapError, analyze, read_survey, write_codebook
from chimap.narrative.compose import compose
from chimap.themes import meaning

QUICK = {"permutations": 0, "replicates": 0}
BOTH = ("en", "fr")


def read(frame, themes=None, **derived):
    derived = {"Why themes": {"of": "Why", "frame": themes}, **derived} if themes else {}
    return read_survey(frame, overrides={"questions": {"Why": {"kind": "text"}}, "derived": derived})


def result_of(report, name="Why themes"):
    return next(result for result in compose(report).questions if result.name == name)


def shares(survey, name="Why themes"):
    return survey.percentages(name)[name] / 100


def test_a_share_is_of_all_who_wrote_in_any_language():
    frame, truth = coded_answers(languages=BOTH)
    frame.loc[:49, "Why"], frame.loc[50:79, "Why"], truth.loc[:79] = None, "Don't know", False
    survey = read(frame, frame_of(BOTH), Comfort={"of": "Why themes", "net": {"Either": ["Noise", "Food"]}})
    found, wrote = shares(survey), truth[50:]
    np.testing.assert_allclose(found[list(WORDS)], wrote.mean())
    assert found["(don’t know or no comment)"] == pytest.approx(30 / 550)
    assert found["(no theme)"] == pytest.approx((~truth[80:].any(axis=1)).sum() / 550)
    assert shares(survey, "Comfort")["Either"] == pytest.approx((wrote["Noise"] | wrote["Food"]).mean())


def test_a_language_that_a_theme_lacks_is_outside_its_base():
    frame, truth = coded_answers(languages=BOTH)
    survey = read(frame, frame_of())
    np.testing.assert_allclose(shares(survey)[list(WORDS)], truth[frame["Language"] == "en"].mean())
    assert "No theme has words in French" in result_of(analyze(survey, output=None, **QUICK)).remark


def test_themes_are_found_mapped_and_kept_in_the_study(known_meanings, monkeypatch, tmp_path):
    frame, truth = coded_answers(languages=BOTH)
    frame.to_csv(tmp_path / "first.csv", index=False)
    report = analyze(tmp_path / "first.csv", themes="Why", by="Traveller", output=tmp_path / "out", replicates=0)
    result = result_of(report)
    np.testing.assert_allclose([bar.value for bar in result.bars[:4]], truth.mean().sort_values(ascending=False))
    assert {"Words in English", "Words in French", "Typical answers"} <= set(result.listing.frame)
    (mapped,) = (analysis for analysis in report.analyses if analysis.method == "MultiResponseCA")
    assert mapped.test.p_value <= 0.01 and set(mapped.model.rows_.labels) == set(GROUPS)

    monkeypatch.setattr(meaning, "_load", None)
    later, truth = coded_answers(languages=BOTH, seed=1)
    later.loc[later.index[later["Language"] == "en"][:40], "Why"] += ", and the delays"
    later.to_csv(tmp_path / "second.csv", index=False)
    again = analyze(tmp_path / "out/study.toml", tmp_path / "second.csv", output=tmp_path / "next", **QUICK)
    np.testing.assert_allclose(sorted(shares(again.survey)[:4]), sorted(truth.mean()))
    first, second = (json.loads((tmp_path / f"{name}/results.json").read_text()) for name in ("out", "next"))
    news = [[f["heading"] for f in each["findings"] if f["heading"].startswith("New")] for each in (first, second)]
    assert news == [[], ["New in answers to “Why”: “delays (in English)”"]]


def test_the_default_report_has_themes_from_terms_and_loads_no_model(known_meanings, monkeypatch):
    monkeypatch.setattr(meaning, "_load", None)
    frame, _ = coded_answers()
    report = analyze(read(frame), output=None, **QUICK)
    assert shares(report.survey)["Staff"] == pytest.approx(frame["Why"].str.contains("staff").mean())
    assert not result_of(report, "Why").bars and result_of(report).bars
    assert [q.name for q in analyze(read(frame), output=None, themes="", **QUICK).survey.select("multiple")] == []


def test_an_open_question_alone_gives_a_report(tmp_path):
    analyze(read(coded_answers()[0][["Why"]]), themes="Why", theme_model="none", output=tmp_path)
    assert "commonest theme" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize("layout", ["ticks", "exponents", "names", "question"])
def test_a_frame_is_learnt_from_codes_however_they_are_laid_out(layout, tmp_path):
    (frame, truth), (earlier, codes) = coded_answers(), coded_answers(200, seed=2)
    names = codes.apply(lambda row: "; ".join(row.index[row]), axis=1)
    table = pd.DataFrame({"id": range(200), "answer": earlier["Why"]}).join(
        {"ticks": codes.astype(int), "exponents": codes.map("{:.0E}".format)}.get(layout, names.rename("Themes"))
    )
    table.to_csv(coded := tmp_path / "coded.csv", index=False)
    if layout == "question":
        frame["Codes"], coded = truth[:200].apply(lambda row: ";".join(row.index[row]), axis=1), "Codes"
    report = analyze(read(frame), themes="Why", coded=coded, theme_model="none", output=None, **QUICK)
    np.testing.assert_allclose(shares(report.survey)[list(WORDS)], truth.mean())
    assert (result_of(report).listing.frame[["Precision", "Recall"]][:4] > 0.9).all(axis=None)


def test_a_stray_cell_does_not_silently_lose_a_theme(tmp_path):
    frame, truth = coded_answers(80)
    table = frame[["Why"]].join(truth.astype(int).astype(str))
    table.loc[3, "Price"] = "maybe"
    table.to_csv(path := tmp_path / "coded.csv", index=False)
    with pytest.raises(ChimapError, match="'Price' hold 'maybe'"):
        analyze(read(frame), themes="Why", coded=path, theme_model="none", output=None)


def test_the_codebook_renames_merges_and_overrides(tmp_path):
    frame, truth = coded_answers()
    frame.loc[0, "Why"], truth.loc[0] = "Too dear by half", [True, False, False, False]
    frame.to_csv(data := tmp_path / "data.csv", index=False)
    stated = {"derived": {"Why themes": {"of": "Why", "frame": frame_of()}}, "questions": {"Why": {"kind": "text"}}}
    path = write_codebook(read_survey(data, overrides=stated), tmp_path / "book.xlsx")
    book = openpyxl.load_workbook(path)
    sheet = book["Themes"]
    assert [[cell.value for cell in row[:4]] for row in sheet[2:3]][1] == [
        "Noise",
        truth["Noise"].sum(),
        "en",
        "noise | loud | noisy",
    ]
    sheet["A2"], sheet["E2"], sheet["A3"], sheet["A4"], sheet["D5"] = (
        "Money",
        "too dear by half",
        "Comfort",
        "comfort",
        "staff, worker",
    )
    book.save(path)
    expected = [truth["Price"], truth["Noise"] | truth["Food"], frame["Why"].str.contains("staff|worker")]
    # The codebook's frame is the later one, so it wins over the study's.
    for overrides in ({}, stated):
        found = shares(read_survey(data, codebook=path, overrides=overrides))
        assert list(found.index[:3]) == ["Money", "Comfort", "Staff"]
        np.testing.assert_allclose(found[:3], np.mean(expected, axis=1))


def test_a_learnt_frame_comes_back_from_the_codebook_whole(tmp_path):
    frame, _ = coded_answers(100)
    theme = {"words": {"en": {"price": 1.25, "food": -0.5}}, "examples": 12, "precision": 0.8, "recall": 0.75}
    survey = read(frame, {"themes": {"Price": theme}, "seen": {"en": ["food"]}})
    again = read_survey(frame, codebook=write_codebook(survey, tmp_path / "book.xlsx"))
    assert again["Why themes"].recipe.frame == survey["Why themes"].recipe.frame


@pytest.mark.parametrize("is_swapped", [False, True])
def test_a_theme_whose_words_lie_apart_in_two_languages_is_a_finding(is_swapped):
    frame, _ = coded_answers(1200, BOTH)
    themes = frame_of(BOTH)
    if is_swapped:
        price, noise = (themes["themes"][name]["words"] for name in ("Price", "Noise"))
        price["fr"], noise["fr"] = noise["fr"], price["fr"]
    report = analyze(read(frame, themes), text="Why", context="Traveller", output=None, permutations=99, replicates=200)
    (section,) = compose(report).sections
    apart = {finding.keys[0].option for finding in section.findings if "different people" in finding.heading}
    assert apart == ({"Price", "Noise"} if is_swapped else set())
    assert "themes" in [figure.name for figure in section.more_figures]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"themes": "Language"}, "is read as ignored"),
        ({"themes": "Nothing"}, "themes: There is no question"),
        ({"n_themes": 5}, "Name the open question"),
        ({"themes": "Why", "coded": "absent.csv"}, "no such file"),
    ],
)
def test_a_wrong_request_is_named(options, message):
    with pytest.raises(ChimapError, match=message):
        analyze(read(coded_answers(80, BOTH)[0]), output=None, **options)
