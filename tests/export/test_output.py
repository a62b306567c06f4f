import errno
import json
import os
import shutil
from pathlib import Path

import pandas as pd
import pytest
from numpy.testing import assert_allclose

from chimap import ChimapError, ChimapWarning

pytestmark = pytest.mark.usefixtures("undrawn")


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def out(quick, trips, tmp_path):
    quick(trips, output=tmp_path / "out", respondents=True)
    return tmp_path / "out"


def test_results_are_strict_json_with_nothing_personal(quick, trips, tmp_path):
    frame = pd.read_csv(trips).assign(Email=lambda own: "p" + own.index.astype(str) + "@example.org")
    frame.assign(Interviewer=["Quixote", "Sancho"] * 100).to_csv(trips, index=False)
    report = quick(trips, output=tmp_path / "out", clusters=2)
    results = json.loads((tmp_path / "out/results.json").read_bytes(), parse_constant=pytest.fail)
    (analysis,) = results["analyses"]
    assert list(analysis["clouds"]) == ["columns", "supplementary"]
    assert ["Class", "Seat"] in analysis["clouds"]["columns"]["labels"]
    assert_allclose(analysis["clouds"]["columns"]["coordinates"], report.analyses[0].model.columns_.values, atol=1e-11)
    assert analysis["clouds"]["supplementary"]["mass"] is None
    written = b"".join(filter(None, contents(tmp_path / "out").values())).decode()
    assert not [secret for secret in ("R0001", "example.org", "Quixote", str(tmp_path)) if secret in written]


def test_respondents_are_written_on_request(quick, trips, tmp_path):
    pd.read_csv(trips).replace("R0001", "=1+1").to_csv(trips, index=False)
    (analysis,) = quick(trips, output=tmp_path, respondents=True, clusters=3).analyses
    rows = pd.read_csv(tmp_path / "respondents.csv")
    assert list(rows["identifier"][:2]) == ["'=1+1", "R0002"]
    assert_allclose(rows["analysis1_axis2"], analysis.model.rows_.coordinates[2], atol=1e-7)
    assert set(rows["analysis1_cluster"]) == {1, 2, 3}


def test_stale_files_go_and_the_users_stay(quick, trips, out):
    for name in ("notes.txt", "maps/mine.svg"):
        (out / name).write_text("mine")
    quick(trips, output=out, method="jca")
    kept = {"notes.txt", "maps/mine.svg", "maps", ".checksums"}
    assert set(contents(out)) == kept | {"report.html", "tables.xlsx", "results.json", "study.toml", "maps/joint.svg"}


def test_an_edited_file_is_moved_aside_and_never_lost(quick, trips, out):
    for turn, folder in enumerate(("earlier", "earlier-2")):
        edited = ["maps/multi.svg", "results.json", "tables.xlsx", *["respondents.csv"][turn:]]
        for name in edited:
            (out / name).write_text(f"mine {turn}")
        with pytest.warns(ChimapWarning, match=rf"Moved what you edited .* to .*{folder}\.$"):
            quick(trips, output=out)
        assert contents(out / folder) == {"maps": False} | dict.fromkeys(edited, f"mine {turn}".encode())
        assert (out / "tables.xlsx").read_text() == "Trips"
    assert (out / "earlier/tables.xlsx").read_text() == "mine 0"


def test_without_checksums_the_whole_earlier_report_is_kept_once(quick, trips, out):
    (out / ".checksums").unlink()
    before = {name: content for name, content in contents(out).items() if name != "study.toml"}
    with pytest.warns(ChimapWarning, match="in case you edited it"):
        quick(trips, output=out, method="jca")
    quick(trips, output=out)
    assert contents(out / "earlier") == before
    assert not (out / "earlier-2").exists()


@pytest.mark.parametrize("moves", [1, 4, 8, 11])
def test_the_next_run_clears_up_after_a_kill(quick, trips, out, tmp_path, monkeypatch, moves):
    replace, calls, killed = Path.replace, iter(range(99)), tmp_path / "killed"

    def copying(source, target):
        if next(calls) == moves:
            shutil.copytree(out, killed)
        replace(source, target)

    monkeypatch.setattr(Path, "replace", copying)
    quick(trips, output=out, method="jca", title="Second")
    monkeypatch.setattr(Path, "replace", replace)
    assert list(killed.glob(".chimap-*"))
    for folder in (killed, out):
        quick(trips, output=folder)
    assert contents(killed) == contents(out)


def test_the_report_is_built_in_a_folder_that_others_may_read(quick, trips, tmp_path, monkeypatch):
    modes, mkdir = [], os.mkdir
    monkeypatch.setattr(os, "mkdir", lambda path, mode=0o777: modes.append(mode) or mkdir(path, mode))
    quick(trips, output=tmp_path / "out")
    assert set(modes) == {0o777}


def test_a_file_that_is_open_elsewhere_is_named(quick, trips, out, monkeypatch):
    before, replace = contents(out), Path.replace

    def locked(source, target):
        if source == out / "tables.xlsx":
            raise PermissionError(errno.EACCES, "In use", str(source), None, str(target))
        replace(source, target)

    monkeypatch.setattr(Path, "replace", locked)
    with pytest.raises(ChimapError, match=r"tables\.xlsx is protected, or open in another program"):
        quick(trips, output=out)
    assert contents(out) == before


def test_a_listed_file_outside_the_report_is_not_deleted(quick, trips, out):
    results = json.loads((out / "results.json").read_bytes())
    results["files"] += ["../trips.csv", "notes.txt"]
    (out / "results.json").write_text(json.dumps(results))
    (out / "notes.txt").write_text("mine")
    with pytest.warns(ChimapWarning, match=r"edited \('results.json'\)"):
        quick(trips, output=out)
    assert trips.exists()
    assert (out / "notes.txt").exists()


def test_a_file_that_is_not_the_reports_is_not_overwritten(quick, trips, tmp_path):
    (tmp_path / "tables.xlsx").write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(ChimapError, match=r"tables\.xlsx is not part of an earlier report"):
        quick(trips, output=tmp_path)
    assert contents(tmp_path) == before


def test_an_input_is_not_overwritten(quick, trips, out):
    trips.replace(out / "respondents.csv")
    before = contents(out)
    with pytest.raises(ChimapError, match="would be overwritten"):
        quick(out / "respondents.csv", output=out, respondents=True)
    assert contents(out) == before


def test_a_full_disk_leaves_the_earlier_report(quick, trips, out, monkeypatch):
    def fail(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = contents(out)
    monkeypatch.setattr("chimap.export.output.results_text", fail)
    for folder in (out, out / "new" / "deeper"):
        with pytest.raises(ChimapError, match="No space left on device"):
            quick(trips, output=folder, method="jca")
    assert contents(out) == before


@pytest.mark.parametrize("moves", [0, 3, 7, 10])
def test_an_interrupted_swap_is_undone(quick, trips, out, monkeypatch, moves):
    before, replace, calls = contents(out), Path.replace, iter(range(99))

    def interrupted(source, target):
        replace(source, target)
        if next(calls) == moves:
            raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        quick(trips, output=out, method="jca")
    assert contents(out) == before


def test_a_folder_that_cannot_be_made_is_named(quick, trips):
    for folder in (trips, trips / "inside"):
        with pytest.raises(ChimapError, match="Cannot write the report in"):
            quick(trips, output=folder)
