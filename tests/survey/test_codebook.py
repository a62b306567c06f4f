"""The codebook, written, edited as in a spreadsheet, and read back. The answers are synthetic."""

import csv
import datetime

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest

from chimap import ChimapError, ChimapWarning, read_survey, write_codebook
from chimap.survey import Filter, read_batches

N = 200


@pytest.fixture
def frame(rng):
    owns = rng.choice(["Yes", "No"], N)
    drink = rng.choice(["Tea", "Coffee", "Cocoa", "=1+1", "Milk | warm"], N).astype(object)
    drink[7] = "Aunt Zelda's brew"
    return pd.DataFrame(
        {
            "owns": owns,
            "pets": np.where(owns == "Yes", rng.choice(["Cat", "Dog", "Cat;Dog", "Dog;Fish", "Fish"], N), None),
            "size": rng.choice(["S", "M", "XL", "Pass"], N),
            "sex": rng.integers(1, 3, N),
            "age": rng.integers(18, 90, N),
            "drink": drink,
            **{f"Rate the vet [{item}]": rng.choice(["Poor", "Good", "Very good"], N) for item in ("Price", "Care")},
            **{f"walks___{code}": rng.integers(2, size=N) for code in range(3)},
            "boost": rng.uniform(1, 2, N),
        }
    )


class Book:
    """A codebook open in a spreadsheet."""

    def __init__(self, survey, path):
        self.path = write_codebook(survey, path)
        self.book = openpyxl.load_workbook(path)

    def set(self, sheet, *keys, **cells):
        headers = [cell.value.lower().replace(" ", "_").replace("-", "_") for cell in self.book[sheet][1]]
        places = [0, headers.index({"Answers": "answer", "Items": "item"}.get(sheet, headers[0]))]
        rows = self.book[sheet].iter_rows(min_row=2)
        row = next(row for row in rows if all(row[p].value == key for p, key in zip(places, keys, strict=False)))
        for header, value in cells.items():
            row[headers.index(header)].value = value

    def read(self, *sources, **options):
        self.book.save(self.path)
        return read_survey(*sources, codebook=self.path, **options)


@pytest.fixture
def book(frame, tmp_path):
    return Book(read_survey(frame), tmp_path / "codebook.xlsx")


def shares(series):
    return (100 * series.value_counts(normalize=True)).to_dict()


def percentages(survey, name):
    return pytest.approx(survey.percentages(name).iloc[:, 0].to_dict())


def test_an_untouched_codebook_changes_nothing(frame, book):
    assert book.read(frame).questions == read_survey(frame).questions


def test_text_stays_text_and_a_rare_answer_stays_out(book):
    cells = [cell for sheet in book.book for row in sheet.iter_rows() for cell in row if cell.value]
    assert {cell.data_type for cell in cells if cell.value == "=1+1"} == {"s"}
    assert not any("Zelda" in str(cell.value) for cell in cells)


def test_doubts_come_first(frame, tmp_path):
    survey = read_survey(frame, overrides={"questions": {"age": {"doubt": "In months?"}}})
    checks = [row[1] for row in Book(survey, tmp_path / "a.xlsx").book["Questions"].iter_rows(2, values_only=True)]
    assert "In months?" in checks[: sum(map(bool, checks))]


def test_a_codebook_is_not_written_over(frame, book):
    with pytest.raises(ChimapError, match="may hold your corrections"):
        write_codebook(read_survey(frame), book.path)


def edit_everything(book):
    book.set("Questions", "size", kind="Scale", short_name="Collar", asked_if="owns", was_answered="yes | No")
    for order, answer in enumerate(["S", "M", "XL"], 1):
        book.set("Answers", "size", answer, order=order)
    book.set("Answers", "size", "Pass", non_answer=True)
    book.set("Questions", "sex", kind="single", role="demographic")
    book.set("Answers", "sex", "1", label="Man")
    book.set("Answers", "sex", "2", label="Woman")
    book.set("Answers", "drink", "Cocoa", merge_into="coffee")
    book.set("Answers", "drink", "Coffee", label="Dark")
    book.set("Answers", "owns", "Yes", label="Owner")
    book.set("Answers", "pets", "Fish", merge_into="Cat")
    book.set("Answers", "walks", "0", label="Park")
    book.set("Answers", "walks", "1", merge_into="Park")
    book.set("Items", "Rate the vet", "Price", short_name="Fees")
    book.book["Derived"].append(["ages", "age", "bands", None, "30; 60"])
    book.book["Derived"].append(["hot", "drink", "net", "Plain", "Tea | Milk | warm"])
    book.book["Derived"].append([None, None, None, "Rich", "Dark"])
    book.book["Derived"].append(["both", "ages", "cross", None, "sex"])


def test_every_kind_of_correction(frame, book):
    edit_everything(book)
    survey = book.read(frame)
    np.testing.assert_array_equal(survey.scores("size")["size"], frame["size"].map({"S": 1, "M": 2, "XL": 3}))
    assert (survey["size"].label, survey["size"].asked_if) == ("Collar", Filter("owns", ("Owner", "No")))
    assert survey["pets"].asked_if == Filter("owns", ("Owner",))
    assert shares(frame["sex"].map({1: "Man", 2: "Woman"})) == percentages(survey, "sex")
    assert survey.ticks("drink")["drink", "Dark"].equals(frame["drink"].isin(["Coffee", "Cocoa"]))
    assert survey.ticks("pets")["pets", "Cat"].equals(frame["pets"].str.contains("Cat|Fish", na=False))
    assert survey.ticks("walks")["walks", "Park"].equals((frame["walks___0"] | frame["walks___1"]) > 0)
    assert survey["Rate the vet"].item_labels == ("Fees", "Care")
    assert survey.ticks("hot")["hot", "Plain"].equals(frame["drink"].isin(["Tea", "Milk | warm"]))
    assert survey.ticks("both")["both", "Under 30 × Man"].equals((frame["age"] < 30) & (frame["sex"] == 1))


def test_corrections_survive_a_second_codebook_and_moved_columns(frame, book, tmp_path):
    edit_everything(book)
    survey = book.read(frame)
    names = [question.name for question in survey.select("single", "scale", "multiple")]
    again = Book(survey, tmp_path / "second.xlsx").read(frame)
    moved = book.read(frame[["boost", "age", *frame.columns.drop(["boost", "age"])]])
    for other in (again, moved, read_survey(frame, overrides=survey.reading())):
        pd.testing.assert_frame_equal(other.answers(names), survey.answers(names))


def test_sorted_rows_a_title_and_moved_headers(frame, book):
    edit_everything(book)
    expected = book.read(frame).questions
    for name in ("Questions", "Answers"):
        headers, *rows = book.book[name].iter_rows(values_only=True)
        del book.book[name]
        sheet = book.book.create_sheet(name)
        for row in [("Checked on Monday",), (), [header.upper() for header in headers], *rows[::-1]]:
            sheet.append([int(cell) if str(cell).isdecimal() else cell for cell in row[::-1]])
        for cell in (cell for row in sheet.iter_rows() for cell in row if cell.value == "=1+1"):
            cell.data_type = "s"
    assert book.read(frame).questions == expected


def test_one_sheet_saved_as_csv_among_the_sources(frame, book, tmp_path):
    book.set("Answers", "owns", "Yes", label="Dueño")
    with (tmp_path / "answers.csv").open("w", encoding="cp1252", newline="") as file:
        csv.writer(file, delimiter=";").writerows(book.book["Answers"].iter_rows(values_only=True))
    with pytest.warns(ChimapWarning, match="1252"):
        assert read_survey(frame, tmp_path / "answers.csv")["owns"].options == ("Dueño", "No")


def test_a_weight_batches_and_overrides_on_top(frame, book, tmp_path):
    book.set("Questions", "boost", role="weight")
    book.set("Questions", "owns", short_name="Has a pet", wording="Any pet?")
    survey = book.read(frame, overrides={"questions": {"owns": {"label": "Pet"}}})
    assert (survey["owns"].label, survey["owns"].wording) == ("Pet", "Any pet?")
    frame.to_csv(tmp_path / "a.csv", index=False)
    weights = [batch.weights for batch in read_batches(tmp_path / "a.csv", rows=100, codebook=book.path)]
    np.testing.assert_allclose(np.concatenate(weights), frame["boost"])


def test_translations_are_merged_and_reworded_questions_joined(frame, tmp_path):
    second = frame.replace({"Yes": "Sí"}).rename(columns={"size": "collar"})
    book = Book(read_survey(frame, second), tmp_path / "a.xlsx")
    book.set("Answers", "owns", "Sí", merge_into="Yes")
    book.set("Survey", "Same question", value="size | collar")
    with pytest.warns(ChimapWarning, match="lack 'collar'"):
        answers = book.read(frame, second).answers(["owns", "size"])
    assert answers.astype(str).to_numpy().tolist() == 2 * frame[["owns", "size"]].to_numpy().tolist()


@pytest.mark.parametrize(
    ("sheet", "keys", "cells", "message"),
    [
        (
            "Questions",
            ["size"],
            {"kind": "scael"},
            r"Questions, cell E\d+: 'scael' is not a kind. Did you mean 'scale'",
        ),
        ("Questions", ["size"], {"asked_if": "own", "was_answered": "Yes"}, r"cell G\d+.*Did you mean 'owns'"),
        ("Questions", ["size"], {"asked_if": "owns", "was_answered": "Oui"}, r"cell H\d+: 'Oui' is not an answer"),
        ("Questions", ["size"], {"columns": "size | sise"}, r"cell I\d+: 'sise' is not a column"),
        ("Questions", ["size"], {"columns": "size | sex"}, r"Questions, row \d+: .*column 4 is in"),
        ("Answers", ["size", "S"], {"order": "first"}, r"Answers, cell F\d+: the order is a number"),
        ("Answers", ["size", "S"], {"non_answer": "perhaps"}, r"cell G\d+: write yes"),
        ("Answers", ["size", "S"], {"answer": "Small"}, r"cell C\d+: the data have 'S' here"),
        ("Answers", ["size", "S"], {"label": datetime.date(2026, 1, 2)}, r"cell E\d+: the spreadsheet made a date"),
        ("Answers", ["size", "S"], {"question": "sizes"}, r"cell A\d+: 'sizes' is not a question"),
        ("Survey", ["Weight"], {"value": "bost"}, r"Survey, cell B2: 'bost' is not a column"),
        ("Survey", ["Codebook format"], {"value": 2}, "format 1"),
    ],
)
def test_a_mistake_is_named_by_its_cell(frame, book, sheet, keys, cells, message):
    book.set("Questions", "sex", short_name="Sex")
    book.set(sheet, *keys, **cells)
    with pytest.raises(ChimapError, match=message):
        book.read(frame)


def test_a_derived_question_that_cannot_be_made_is_named_by_its_cell(frame, book):
    book.book["Derived"].append(["ages", "age", "bands", None, "30 | 60"])
    book.book["Derived"].append(["sizes", "size", "bands", None, 2])
    with pytest.raises(ChimapError, match=r"Derived, cell B3: .*needs a number"):
        book.read(frame)


def test_another_survey_is_refused(book):
    with pytest.raises(ChimapError, match="another survey"):
        book.read(pd.DataFrame({"a": [1, 2, 3], "b": ["x", "y", "x"]}))


def test_the_next_wave_may_add_and_drop_items(frame, book):
    book.set("Items", "Rate the vet", "Care", short_name="Kindness")
    frame = frame.drop(columns="walks___2")
    frame.insert(7, "Rate the vet [Wait]", frame["Rate the vet [Price]"].to_numpy()[::-1])
    survey = book.read(frame)
    assert (survey["Rate the vet"].item_labels, survey["walks"].options) == (("Price", "Wait", "Kindness"), ("0", "1"))


def test_an_item_leaves_its_grid(frame, tmp_path):
    frame.insert(7, "Rate the vet [Wait]", frame["Rate the vet [Price]"].to_numpy()[::-1])
    book = Book(read_survey(frame), tmp_path / "a.xlsx")
    book.set("Questions", "Rate the vet", columns="Rate the vet [Price] | Rate the vet [Care]")
    book.book["Questions"].append(["wait", None, None, None, "single", None, None, None, "Rate the vet [Wait]"])
    survey = book.read(frame)
    assert survey["Rate the vet"].items == ("Price", "Care")
    assert shares(frame["Rate the vet [Wait]"]) == percentages(survey, "wait")


def test_write_ins_can_be_merged_or_named(rng, tmp_path):
    typed = [f"my own {word}" for word in ["ale", "gin", "rum", "mead", "port", "kvass", "sake", "ouzo"]]
    drinks = pd.Series([*rng.choice(["Tea", "Coffee", "Other"], N), *typed])
    book = Book(read_survey(frame := drinks.to_frame("drink")), tmp_path / "a.xlsx")
    book.set("Answers", "drink", "(write-in)", merge_into="Other")
    book.book["Answers"].append(["drink", None, "my own ale", None, "Beer"])
    expected = drinks.replace(dict.fromkeys(typed, "Other") | {typed[0]: "Beer"})
    assert shares(expected) == percentages(book.read(frame), "drink")


def test_a_renamed_box_keeps_its_ticks(rng, tmp_path):
    boxes = ("Bus", "Tram", "Don't know")
    frame = pd.DataFrame({f"How? [{box}]": np.where(rng.random(N) < 0.4, box, "") for box in boxes})
    book = Book(survey := read_survey(frame), tmp_path / "a.xlsx")
    book.set("Answers", survey[1].name, "Don't know", label="Lost")
    np.testing.assert_array_equal(book.read(frame).ticks(1), frame != "")


def test_a_grid_of_ticks_is_renamed_and_reordered_with_its_columns(rng, tmp_path):
    brands, words = ("Arc", "Bolt", "Cove", "Dune"), ("Cheap", "Fast", "Safe", "Warm")
    ticks = rng.random((4, 4, N)) < rng.uniform(0.2, 0.8, (4, 4, 1))
    boxes = {
        (f"q5_{i + 1}_{j + 1}", f"What fits? - {b} - {w}"): ticks[i, j] * 1.0
        for i, b in enumerate(brands)
        for j, w in enumerate(words)
    }
    frame = pd.DataFrame({name: cells for (name, _), cells in boxes.items()})
    pyreadstat.write_sav(frame, path := tmp_path / "a.sav", column_labels=[wording for _, wording in boxes])
    book = Book(survey := read_survey(path), tmp_path / "a.xlsx")
    name = survey[1].name
    book.set("Answers", name, "Cheap", label="Thrifty", order=9)
    book.set("Items", name, "Bolt", short_name="B")
    survey = book.read(path)
    for corrected in (survey, Book(survey, tmp_path / "b.xlsx").read(path)):
        assert (corrected[1].options, corrected[1].item_labels[1]) == (("Fast", "Safe", "Warm", "Thrifty"), "B")
        np.testing.assert_array_equal(corrected.ticks(1).T, ticks[:, [1, 2, 3, 0]].reshape(16, N))
    book.set("Questions", name, kind="multiple")
    np.testing.assert_array_equal(book.read(path).ticks(1).T, ticks.reshape(16, N))
    book.set("Questions", name, kind="ignored")
    assert not book.read(path).select()
