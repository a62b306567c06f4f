import json
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

QUICK = ["--permutations", "0", "--replicates", "0"]
COUNTS = pd.DataFrame([[40, 12, 9], [15, 33, 20], [8, 19, 51]], ["north", "east", "south"], ["tea", "milk", "wine"])


def results(folder="chimap-report"):
    return json.loads(Path(folder, "results.json").read_bytes())


def test_help_imports_nothing_heavy():
    script = "import sys, chimap.cli\ntry: chimap.cli.main(['--help'])\nfinally: print(*sys.modules)"
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "analyze" in printed
    assert not {"numpy", "pandas", "rich"} & set(printed)


def test_version(chimap):
    status, output, _ = chimap("--version")
    assert (status, output.split()[0]) == (0, "chimap")


def test_the_demo_writes_a_whole_report(chimap):
    # In a new process, as users run it: there the order of imports matters.
    output = subprocess.run([sys.executable, "-m", "chimap", "demo"], capture_output=True, text=True, check=True).stdout
    folder = Path("chimap-demo")
    assert "synthetic" in output
    assert output.endswith(f"{folder / 'report.html'}\n")
    assert {"MFAGalt", "ImposedMarginCA"} <= {own["method"] for own in results(folder)["analyses"]}
    assert results(folder)["synthetic"]
    assert all((folder / name).stat().st_size for name in results(folder)["files"])
    assert "synthetic" in (folder / "report.html").read_text(encoding="utf-8")
    assert json.loads(chimap("inspect", folder / "study.toml", "--json")[1])["respondents"] == 1260


def test_a_study_renews_the_report_that_it_lies_in(chimap, trips, undrawn):
    chimap("analyze", trips, "-o", "client", *QUICK)
    before = Path("client/results.json").read_bytes()
    assert chimap("analyze", "client/study.toml")[0] == 0
    assert Path("client/results.json").read_bytes() == before
    assert sorted(path.name for path in Path().rglob("*.toml")) == ["study.toml"]


def test_explicit_options_are_obeyed(chimap, passengers, undrawn):
    for language, own in passengers.groupby("Language"):
        own.drop(columns="Language")[:250].to_csv(f"{language}.csv", index=False)
    options = "--method galt --language en --language es --text 32 --context 7 --context 13 --context 16 --by Age"
    assert chimap("analyze", "en.csv", "es.csv", *options.split(), "--min-count", 9, "--min-count", 6, *QUICK)[0] == 0
    (analysis,) = results()["analyses"]
    assert analysis["clouds"]["variables"]["labels"] == ["Ride comfort", "Clean corridors", "Welcome"]
    assert {sample for sample, _ in analysis["clouds"]["words"]["labels"]} == {"en", "es"}
    assert analysis["min_count"] == {"en": 9, "es": 6}


def test_the_terminal_tells_what_changed_the_numbers(chimap, passengers, undrawn):
    frame = passengers[["Weight", "Age", "Purpose", "Class"]][:300].copy()
    frame.loc[:6, "Purpose"] = "Pilgrimage"
    frame.to_csv("trips.csv", index=False)
    status, output, _ = chimap("analyze", "trips.csv", "--question", "2-4", *QUICK)
    assert (status, results()["weight"]) == (0, "Weight")
    assert all(words in output for words in ("weighted by 'Weight'", "'Purpose: Pilgrimage'", "--min-share 0"))


@pytest.mark.parametrize("command", ["ca", "analyze"])
def test_a_crosstab_is_analysed_without_its_totals(chimap, undrawn, command):
    table = COUNTS.assign(Total=COUNTS.sum(axis=1))
    pd.concat([table, table.sum().to_frame("Total").T]).to_csv("drinks.csv")
    assert chimap(command, "drinks.csv", *QUICK)[0] == 0
    (analysis,) = results()["analyses"]
    expected = np.outer(COUNTS.sum(axis=1), COUNTS.sum()) / COUNTS.sum(axis=None)
    assert analysis["chi_squared"]["statistic"] == pytest.approx(((COUNTS - expected) ** 2 / expected).sum(axis=None))
    assert analysis["clouds"]["rows"]["labels"] == list(COUNTS.index)
    assert analysis["clouds"]["columns"]["labels"] == list(COUNTS)
    assert (results()["respondents"], analysis["respondents"]) == (None, COUNTS.sum(axis=None))
    assert not Path("chimap-report/study.toml").exists()


def test_percentages_without_a_base_get_no_test(chimap, undrawn):
    (COUNTS / COUNTS.sum()).map("{:.0%}".format).to_csv("shares.csv")
    assert chimap("ca", "shares.csv")[0] == 0
    (analysis,) = results()["analyses"]
    assert analysis["test"] is None
    assert "chi_squared" not in analysis
    assert "1 crosstab" in chimap("inspect", "shares.csv")[1]
    assert "holds tables" in chimap("codebook", "shares.csv")[2]


def test_users_text_stays_text_in_the_terminal(chimap, trips, undrawn):
    pd.read_csv(trips).rename(columns={"Class": "[/bold]\x1b[2Jx"}).to_csv(trips, index=False)
    for arguments in (["inspect", trips], ["analyze", trips, "--question", 3, "--question", 4, *QUICK]):
        status, output, _ = chimap(*arguments)
        assert status == 0
        assert "[/bold]" in output
        assert "\x1b" not in output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("analyze absent.csv", "There is no such file"),
        ("analyze empty.csv", "The file is empty"),
        ("analyze header.csv", "no respondent"),
        ("analyze binary.xlsx", "Cannot read binary.xlsx"),
        ("inspect binary.xlsx", "Cannot read binary.xlsx"),
        ("ca trips.csv", "chimap analyze"),
        ("analyze trips.csv --among Class", "joined by '='"),
        ("analyze trips.csv --weight Age --weight Class", "only once"),
        ("analyze trips.csv --by 1", "identifies respondents"),
        ("analyze trips.csv --question 2-9", "columns run from 1 to 5"),
        ("analyze trips.csv --method galt", "an open question by scores or closed answers. See"),
        ("analyze trips.csv --clusters many", "whole number"),
        ("analyze trips.csv --weight Heft", "no column 'Heft'"),
        ("analyze trips.csv --method pca --question 3 --question 4", "could not be analysed"),
    ],
)
def test_bad_input_ends_in_one_message(chimap, trips, arguments, message):
    for name, content in {"empty.csv": b"", "header.csv": b"a,b\n", "binary.xlsx": b"PK\x03\x04oops"}.items():
        Path(name).write_bytes(content)
    status, output, errors = chimap(*arguments.split())
    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert message in errors
    assert errors.count("Cannot read") < 2
    assert not Path("chimap-report").exists()


def test_ctrl_c_ends_in_one_message(chimap, trips, monkeypatch):
    monkeypatch.setattr("chimap.export.output.presenting", lambda *_: signal.raise_signal(signal.SIGINT))
    status, _, errors = chimap("analyze", trips, *QUICK)
    assert (status, errors) == (130, "Interrupted. No report was left half written.\n")
    assert not Path("chimap-report").exists()


def test_a_stated_encoding_reaches_every_command(chimap, undrawn):
    Path("table.csv").write_bytes(COUNTS.rename(columns={"tea": "чай"}).to_csv().encode("koi8-r"))
    assert chimap("ca", "table.csv", "--encoding", "koi8-r", *QUICK)[0] == 0
    assert "чай" in results()["analyses"][0]["clouds"]["columns"]["labels"]
    answers = pd.DataFrame(np.random.default_rng(0).choice(["чай", "сок", "мёд"], (90, 3)), columns=list("ABC"))
    Path("answers.csv").write_bytes(answers.to_csv(index=False).encode("koi8-r"))
    assert (
        "мёд"
        in json.loads(chimap("inspect", "answers.csv", "--encoding", "koi8-r", "--json")[1])["questions"][0]["options"]
    )
    assert chimap("analyze", "answers.csv", "--encoding", "koi8-r", *QUICK)[0] == 0
    assert ["A", "мёд"] in results()["analyses"][0]["clouds"]["columns"]["labels"]


def test_a_file_of_bare_codes_is_told_so_first(chimap, trips, undrawn):
    codes = pd.DataFrame(np.random.default_rng(0).integers(1, 5, (200, 4)), columns=["AGECAT", "EDUC", "REG", "EMP"])
    codes.to_csv("codes.csv", index=False)
    codes.set_axis([f"How do you rate the {item}?" for item in ("bed", "bar", "spa", "gym")], axis=1).to_csv(
        "ratings.csv", index=False
    )
    for command in (["inspect"], ["analyze", *QUICK]):
        assert chimap(*command, "codes.csv")[1].startswith("The answers are bare codes")
        assert all("bare codes" not in chimap(*command, path)[1] for path in (trips, "ratings.csv"))


def test_a_doubt_is_told_with_its_remedy(chimap, trips, undrawn):
    entry = '[reading.questions.Class]\ndoubt = "It may be ordered."\nalternative = "scale"'
    Path("study.toml").write_text(f'format = 2\nfiles = ["trips.csv"]\n{entry}')
    output = chimap("analyze", "study.toml", *QUICK)[1]
    for text in (output, Path("chimap-report/study.toml").read_text(encoding="utf-8")):
        assert 'Class: It may be ordered. If so, set its kind to "scale".' in text


def test_a_codebook_is_written_once_and_the_study_remembers_it(chimap, trips, undrawn):
    assert chimap("codebook", trips)[1].endswith("Codebook: codebook.xlsx\n")

    def rename(old, new):
        book = openpyxl.load_workbook("codebook.xlsx")
        (head,) = (cell for cell in book["Answers"][1] if cell.value.lower() == "label")
        (row,) = (row for row in book["Answers"].iter_rows() if row[head.col_idx - 1].value == old)
        row[head.col_idx - 1].value = new
        book.save("codebook.xlsx")

    rename("Seat", "Chair")
    edited = Path("codebook.xlsx").read_bytes()
    status, _, errors = chimap("codebook", trips)
    assert (status, Path("codebook.xlsx").read_bytes()) == (2, edited)
    assert "may hold your corrections" in errors
    assert "Chair" in chimap("inspect", trips, "--codebook", "codebook.xlsx")[1]
    assert chimap("analyze", trips, "--codebook", "codebook.xlsx", *QUICK)[0] == 0
    assert ["Class", "Chair"] in results()["analyses"][0]["clouds"]["columns"]["labels"]
    rename("Chair", "Stool")
    assert chimap("analyze", "chimap-report/study.toml")[0] == 0
    assert ["Class", "Stool"] in results()["analyses"][0]["clouds"]["columns"]["labels"]


def test_a_second_wave_keeps_the_studys_labels(chimap, undrawn):
    for seed, name in enumerate(("first.csv", "second.csv")):
        pd.DataFrame(np.random.default_rng(seed).integers(1, 3, (90, 3)), columns=["pet", "car", "tea"]).to_csv(
            name, index=False
        )
    Path("labels.sps").write_text("VALUE LABELS pet 1 'Cat' 2 'Dog' /car 1 'Van' 2 'Cab' /tea 1 'Mint' 2 'Chai'.")
    assert chimap("analyze", "first.csv", "labels.sps", "--method", "mca", "--question", "1-3", *QUICK)[0] == 0
    assert chimap("analyze", "chimap-report/study.toml", "second.csv", "-o", "next")[0] == 0
    assert "Chai" in str(results("next")["analyses"][0]["clouds"]["columns"]["labels"])
