"""The user's own file, saved again with columns added. All data are synthetic."""

import csv
import datetime
import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow.parquet as pq
import pyreadstat
import pytest

import chimap
from chimap import ChimapError, read_survey, save_data
from chimap.errors import collect_warnings
from chimap.export.data import derived_fields, write_data
from chimap.survey import batches, read_batches

FORMATS = [".csv", ".xlsx", ".parquet", ".sav", ".dta"]
BANDS = {"derived": [{"name": "band", "of": "age", "bands": [40]}]}
YOUNG, OLD = "Under 40", "40 or more"
AGES = [20 + 7 * (n % 13) % 47 for n in range(30)]
needs_pspp = pytest.mark.skipif(not shutil.which("pspp"), reason="PSPP is the independent reader")


def saved(survey, path, columns=None):
    with collect_warnings() as said:
        save_data(survey, path, columns)
    return " ".join(said)


def read_back(path):
    if path.suffix in (".sav", ".dta"):
        reader = pyreadstat.read_sav if path.suffix == ".sav" else pyreadstat.read_dta
        return reader(path, apply_value_formats=True, formats_as_category=False)[0]
    if path.suffix == ".xlsx":
        return pd.read_excel(path, engine="openpyxl")
    return pd.read_csv(path) if path.suffix == ".csv" else pd.read_parquet(path)


def rows_of(path, **dialect):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, **dialect))


def banded(ages):
    return [YOUNG if age < 40 else OLD for age in ages]


@pytest.fixture
def qualtrics(tmp_path):
    """Three header rows, a preview among the respondents, and an empty row."""
    rows = [
        ["ResponseId", "Status", "DistributionChannel", "age", "zip"],
        ["Response ID", "Response Type", "Distribution Channel", "How old are you?", "Your postcode"],
        [json.dumps({"ImportId": name}) for name in ("_recordId", "status", "channel", "QID1_TEXT", "QID2_TEXT")],
    ]
    for n in range(240):
        status = ["Survey Preview", "preview"] if n in (2, 150) else ["IP Address", "anonymous"]
        rows += [[f"R_{n}", *status, str(AGES[n % 30]), f"{n:05}"], *[[""] * 5] * (n == 5)]
    with (tmp_path / "export.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return tmp_path / "export.csv"


@pytest.mark.parametrize("in_batches", [False, True])
@pytest.mark.parametrize("suffix", FORMATS)
def test_added_values_skip_headers_previews_and_empty_rows(qualtrics, suffix, in_batches):
    data = read_batches(qualtrics, rows=100, overrides=BANDS) if in_batches else read_survey(qualtrics, overrides=BANDS)
    with collect_warnings():
        write_data(data, out := qualtrics.with_name(f"out{suffix}"), derived_fields)
    frame = read_back(out)
    frame = frame[frame["ResponseId"].str.startswith("R_", na=False)]
    assert frame["ResponseId"].tolist() == [f"R_{n}" for n in range(240)]
    assert frame["zip"].tolist() == [f"{n:05}" for n in range(240)]
    expected = ["" if n in (2, 150) else band for n, band in enumerate(banded(AGES * 8))]
    assert frame["band"].fillna("").tolist() == expected
    if suffix == ".csv":
        assert [row[:-1] for row in rows_of(out)] == rows_of(qualtrics)
    if suffix == ".sav":
        assert pyreadstat.read_sav(out)[1].column_names_to_labels["age"] == "How old are you?"


def test_a_csv_file_keeps_its_spelling_its_title_and_its_total(tmp_path):
    lines = ["Staff survey;;", ";;", "age;score;note", *(f"{age};{age},50; 3.0 " for age in AGES), "Total;9;9"]
    (source := tmp_path / "in.csv").write_text("\n".join(lines) + "\n")
    survey = read_survey(source)
    saved(survey, tmp_path / "out.csv", {"half": pd.Series(AGES) / 2})
    rows = rows_of(tmp_path / "out.csv", delimiter=";")
    assert [";".join(row[:-1]) for row in rows] == lines
    assert [row[-1] for row in rows] == ["", "", "half", *(f"{age / 2:g}".replace(".", ",") for age in AGES), ""]
    assert "2 row(s)" in saved(survey, tmp_path / "out.sav")
    assert read_back(tmp_path / "out.sav")["score"].tolist() == [age + 0.5 for age in AGES]


def test_each_row_of_a_record_gets_its_value(tmp_path):
    rows = [(n, event, age if event == "first" else "") for event in ("first", "later") for n, age in enumerate(AGES)]
    pd.DataFrame(rows, columns=["record_id", "redcap_event_name", "age"]).to_csv(tmp_path / "in.csv", index=False)
    saved(read_survey(tmp_path / "in.csv", overrides=BANDS), tmp_path / "out.csv")
    assert read_back(tmp_path / "out.csv")["band"].tolist() == banded(AGES) * 2


def test_files_are_stacked_but_no_code_changes_its_meaning(tmp_path):
    for name, ages, labels in ("a", AGES, ("Tea", "Milk")), ("b", AGES[::-1], ("Milk", "Tea")):
        frame = pd.DataFrame({"age": ages, "drink": [1.0, 2.0] * 15, f"only_{name}": 1.0})
        pyreadstat.write_sav(
            frame, tmp_path / f"{name}.sav", variable_value_labels={"drink": dict(enumerate(labels, 1))}
        )
    said = saved(read_survey(tmp_path / "a.sav", tmp_path / "b.sav", overrides=BANDS), tmp_path / "out.sav")
    frame = read_back(tmp_path / "out.sav")
    assert "'drink'" in said
    assert frame["drink"].fillna(frame["drink_2"]).tolist() == ["Tea", "Milk"] * 15 + ["Milk", "Tea"] * 15
    assert frame["file"].tolist() == ["a"] * 30 + ["b"] * 30
    assert frame["band"].tolist() == banded(AGES + AGES[::-1])
    assert frame["only_b"].isna().tolist() == [True] * 30 + [False] * 30


TYPED = ["=1+1", "+cmd|x", "@SUM(A1)", "-2+3", "<r>a</r>", "-", "-5", "007", 'é, "so"\nthere', "http://a.example"]


@pytest.mark.parametrize("suffix", FORMATS)
def test_text_stays_text(tmp_path, suffix):
    said = saved(read_survey(pd.DataFrame({"why": TYPED, "=n": 1})), out := tmp_path / f"out{suffix}")
    if suffix == ".csv":
        assert [row[0] for row in rows_of(out)[1:]] == [f"'{text}" for text in TYPED[:4]] + TYPED[4:]
        assert rows_of(out)[0] == ["why", "'=n"]
        assert "5 cell(s)" in said
    elif suffix == ".xlsx":
        cells = openpyxl.load_workbook(out).active["A"][1:]
        assert [(cell.value, cell.data_type, cell.hyperlink) for cell in cells] == [(t, "s", None) for t in TYPED]
    else:
        assert read_back(out)["why"].tolist() == TYPED


SYNTAX = """DATA LIST LIST /age (F3.0) first_box (F1.0) second_box (F1.0) w (F5.2) day (ADATE10) town (A300) code (A2).
BEGIN DATA
{rows}
END DATA.
VARIABLE LABELS age 'Âge' first_box 'Thé' second_box 'Café'.
VALUE LABELS first_box second_box 0 'Non' 1 'Oui' 9 'Refus' /code 'zz' 'Unknown'.
MISSING VALUES age (LO THRU 0, 999) first_box (9) code ('zz').
VARIABLE LEVEL first_box (NOMINAL) second_box (ORDINAL) age (SCALE).
VARIABLE ATTRIBUTE VARIABLES=age ATTRIBUTE=source('é').
MRSETS /MDGROUP NAME=$drinks LABEL='Boissons bues à midi' VARIABLES=second_box first_box VALUE=1
 /MCGROUP NAME=$picks VARIABLES=first_box second_box
 /MDGROUP NAME=$named CATEGORYLABELS=COUNTEDVALUES VARIABLES=first_box second_box VALUE=9.
FILE LABEL 'Synthetic'.
DOCUMENT Made for a test.
WEIGHT BY w.
SAVE OUTFILE='in.sav'.
"""


def pspp(folder, syntax):
    (folder / "run.sps").write_text(syntax, "utf-8")
    command = ["pspp", "--syntax-encoding=UTF-8", "-O", "format=csv", "run.sps"]
    return subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout.decode(errors="replace")


@needs_pspp
def test_pspp_finds_nothing_lost(tmp_path):
    rows = (f"{age} {[0, 1, 9][n % 3]} {n % 2} 1.25 01/{n + 1}/2020 Liège {'az'[n % 2]}z" for n, age in enumerate(AGES))
    pspp(tmp_path, "SET LOCALE='windows-1252'.\n" + SYNTAX.format(rows="\n".join(rows)))
    net = {"name": "ends", "of": "band", "net": {"young": [YOUNG], "any": [YOUNG, OLD]}}
    survey = read_survey(tmp_path / "in.sav", overrides={"derived": [*BANDS["derived"], net]})
    assert not saved(survey, tmp_path / "out.sav")
    shown = "DISPLAY DICTIONARY. DISPLAY ATTRIBUTES. DISPLAY DOCUMENTS. DISPLAY FILE LABEL. SHOW WEIGHT. LIST."
    shown = shown.replace(". ", ".\n") + "\nMRSETS /DISPLAY NAME=[$drinks $picks $named].\n"
    before, after = (pspp(tmp_path, f"GET FILE='{name}.sav' /KEEP=age TO code.\n{shown}") for name in ("in", "out"))
    assert "Boissons bues" in before
    assert after == before
    added = pspp(tmp_path, "GET FILE='out.sav'.\nMRSETS /DISPLAY NAME=[$ends].\n")
    assert "ends_young\nends_any" in added
    said = saved(survey, tmp_path / "out.dta")
    assert all(name in said for name in ("'drinks'", "'first_box'", "'code'"))
    assert read_back(tmp_path / "out.dta")["day"][1] == datetime.date(2020, 1, 2)


@pytest.fixture
def stata(tmp_path):
    frame = pd.DataFrame({"age": AGES, "vote": pd.Series([1, 2, "a", None, "b", -150] * 5, dtype=object)})
    labels = {"vote": {1: "Left", 2: "Right", "a": "Refused"}}
    pyreadstat.write_dta(
        frame, tmp_path / "in.dta", variable_value_labels=labels, missing_user_values={"vote": [*"ab"]}
    )
    return read_survey(tmp_path / "in.dta")


def test_the_missing_values_of_stata_survive(stata, tmp_path):
    for suffix in FORMATS:
        saved(stata, tmp_path / f"out{suffix}")
    cells, meta = pyreadstat.read_dta(tmp_path / "out.dta", user_missing=True, output_format="dict")
    assert list(cells["vote"][:6]) == [1, 2, "a", None, "b", -150]
    assert meta.variable_value_labels["vote"] == {1: "Left", 2: "Right", "a": "Refused"}
    assert [row[1] for row in rows_of(tmp_path / "out.csv")[1:7]] == ["1", "2", ".a", "", ".b", "-150"]
    frame, meta = pyreadstat.read_sav(tmp_path / "out.sav", user_missing=True)
    np.testing.assert_array_equal(frame["vote"][:6], [1, 2, -1001, np.nan, -1002, -150])
    assert meta.missing_ranges["vote"] == [{"lo": -1002, "hi": -1001}]
    assert meta.variable_value_labels["vote"][-1001] == "Refused"
    assert ("vote", ".a", "Refused", "missing") in openpyxl.load_workbook(tmp_path / "out.xlsx")["Labels"].values
    assert json.loads(pq.read_schema(tmp_path / "out.parquet").field("vote").metadata[b"value_labels"])["2"] == "Right"


def test_a_workbook_keeps_its_types_and_its_other_sheets(tmp_path):
    book = openpyxl.Workbook()
    rows = [("age", "when", "code"), *((age, datetime.datetime(2020, 1, 2, 3, 4), "01") for age in AGES)]
    for row in rows:
        book.active.append(row)
    book.create_sheet("Notes").append(["Synthetic"])
    book.save(tmp_path / "in.xlsx")
    saved(read_survey(tmp_path / "in.xlsx", overrides=BANDS), tmp_path / "out.xlsx")
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert list(book.active.values) == [(*row, band) for row, band in zip(rows, ["band", *banded(AGES)], strict=True)]
    assert book["Notes"]["A1"].value == "Synthetic"


def test_names_are_made_legal_and_none_is_taken_over(tmp_path):
    frame = pd.DataFrame({"How old?": AGES, "How_old": 1, "with": 2, "1st": 2**60 + 1, "Segment": "theirs"})
    said = saved(read_survey(frame), tmp_path / "out.sav", {"segment": pd.Series("ours", range(30))})
    back, meta = pyreadstat.read_sav(tmp_path / "out.sav")
    assert list(back) == ["How_old_2", "How_old", "v_with", "v_1st", "Segment", "segment_2"]
    assert back.iloc[0].tolist() == [AGES[0], 1, 2, str(2**60 + 1), "theirs", "ours"]
    assert meta.column_labels[0] == "How old?"
    assert "segment_2" in said


def test_no_input_is_overwritten_and_a_failure_changes_nothing(qualtrics, monkeypatch):
    survey, before = read_survey(qualtrics), qualtrics.read_bytes()
    (link := qualtrics.with_name("link.csv")).hardlink_to(qualtrics)
    for path in qualtrics, link:
        with pytest.raises(ChimapError, match="would overwrite"):
            save_data(survey, path)
    with pytest.raises(ChimapError, match="End its name"):
        save_data(survey, qualtrics.with_suffix(".pdf"))
    (out := qualtrics.with_name("out.sav")).write_text("earlier")

    def full(frame, path, **_):
        Path(path).write_text("half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(pyreadstat, "write_sav", full)
    with pytest.raises(ChimapError, match="No space left"):
        save_data(survey, out)
    assert (out.read_text(), qualtrics.read_bytes()) == ("earlier", before)
    assert sorted(path.name for path in out.parent.iterdir()) == ["export.csv", "link.csv", "out.sav"]
    qualtrics.write_bytes(before + b"R_x,IP Address,anonymous,50,1\r\n")
    with pytest.raises(ChimapError, match="has changed"):
        save_data(survey, out)


def test_analyze_adds_the_coordinates_of_those_it_analysed(tmp_path):
    frame = chimap.demo_survey().head(300)
    settings = {"method": "mca", "questions": ["Purpose", "Class", "Age"], "permutations": 0, "replicates": 0}
    among = {"Purpose": list(frame["Purpose"].dropna().unique()[:2])}
    report = chimap.analyze(frame, output=None, save_data=tmp_path / "out.parquet", among=among, **settings)
    back, placed = read_back(tmp_path / "out.parquet"), report.analyses[0].respondent_cloud.coordinates
    assert back["analysis1_axis1"].notna().tolist() == frame["Purpose"].isin(among["Purpose"]).tolist()
    np.testing.assert_array_equal(back["analysis1_axis2"].dropna(), placed[2])
    assert back["Class"].tolist() == frame["Class"].tolist()


@pytest.mark.parametrize("method", ["mca", "pca"])
def test_a_file_read_in_batches_gets_the_same_coordinates(tmp_path, monkeypatch, method):
    questions = ["Purpose", "Class", "Age"] if method == "mca" else ["Ride comfort", "Cabin comfort", "Bed comfort"]
    chimap.demo_survey().dropna(subset=questions).to_parquet(source := tmp_path / "in.parquet", index=False)
    settings = {"method": method, "questions": questions, "output": None, "permutations": 0, "replicates": 0}
    chimap.analyze(source, save_data=tmp_path / "whole.parquet", **settings)
    monkeypatch.setattr(batches, "LARGE_PARQUET_CELLS", 0)
    monkeypatch.setattr(batches, "_BATCH_CELLS", 10_000)
    assert len(list(read_batches(source))) > 1
    chimap.analyze(source, save_data=tmp_path / "parts.parquet", **settings)
    whole, parts = (read_back(tmp_path / f"{name}.parquet") for name in ("whole", "parts"))
    assert whole["analysis1_axis2"].notna().mean() > 0.9
    pd.testing.assert_frame_equal(parts, whole, atol=1e-8)
    pd.testing.assert_frame_equal(whole[list(read_back(source))], read_back(source))


def test_each_row_of_a_long_file_gets_its_persons_value(tmp_path):
    rows = [(n, bread, age, (n + ord(bread)) % 2) for bread in "ABC" for n, age in enumerate(AGES)]
    frame = pd.DataFrame(rows, columns=["person", "bread", "age", "soft"]).sample(frac=1, random_state=0)
    survey = read_survey(frame, overrides={"long": ["person", "bread"], **BANDS})
    saved(survey, tmp_path / "out.sav")
    assert survey.respondents == len(AGES)
    assert read_back(tmp_path / "out.sav")["band"].tolist() == banded(frame["age"])


def test_labels_that_grow_past_the_limits_in_utf8_stay_whole(tmp_path):
    question, answer = "?" * 250, "!" * 119
    labels = {"column_labels": {"v": question}, "variable_value_labels": {"v": {1: answer}, "w": {1: "One"}}}
    pyreadstat.write_sav(pd.DataFrame({"v": [1.0, 2.0], "w": 1.0}), source := tmp_path / "in.sav", **labels)
    source.write_bytes(source.read_bytes().replace(b"?" * 250, b"\xe9" * 250).replace(b"!" * 119, b"\xf1" * 119))
    assert not saved(read_survey(source, overrides={"encoding": "latin1"}), tmp_path / "out.sav")
    meta = pyreadstat.read_sav(tmp_path / "out.sav")[1]
    assert meta.column_labels[0] == "é" * 250
    assert meta.variable_value_labels == {"v": {1: "ñ" * 119}, "w": {1: "One"}}
