import json
import random
import shutil
import tomllib
from pathlib import Path

import pandas as pd
import pyreadstat
import pytest
import tomlkit
from numpy.testing import assert_allclose

from chimap import MCA, ChimapError, ChimapWarning, read_survey
from chimap.errors import collect_warnings

pytestmark = pytest.mark.usefixtures("undrawn")


@pytest.fixture
def study(quick, trips, tmp_path):
    quick(trips, output=tmp_path / "out")
    return tmp_path / "out" / "study.toml"


def edit(study, old, new):
    text = study.read_text(encoding="utf-8")
    assert old in text
    study.write_text(text.replace(old, new, 1), encoding="utf-8")


def test_a_study_gives_the_same_results_from_anywhere(quick, passengers, tmp_path, monkeypatch):
    passengers[:400].to_csv(tmp_path / "train.csv", index=False)
    monkeypatch.chdir(tmp_path)
    quick("train.csv", output="a/first", by=5, min_count=4, clusters=0, replicates=20)
    monkeypatch.chdir(tmp_path / "a")
    quick("first/study.toml", output="second", replicates=None)
    for name in ("results.json", "study.toml"):
        assert (tmp_path / "a/first" / name).read_bytes() == (tmp_path / "a/second" / name).read_bytes()


def test_a_stored_study_of_format_1_still_runs(quick):
    """The files are synthetic. Never rewrite them: they stand for the studies that users have kept."""
    folder = Path(__file__).with_name("format1")
    report = quick(folder / "study.toml")
    closed, ticks, ratings, text = report.analyses
    assert [own.method for own in report.analyses] == ["MCA", "ImposedMarginCA", "CA", "CAGalt"]
    assert (report.title, report.synthetic, ticks.by[0].variable) == ("Stored study", True, "Gender")
    frame = pd.read_csv(folder / "synthetic.csv")
    direct = MCA(3).fit(frame[["Age", "Purpose", "Class"]], sample_weight=frame["Weight"])
    assert_allclose(closed.model.eigenvalues_, direct.eigenvalues_)
    assert ratings.respondents == (frame["Ate on board"] == "Yes").sum()
    assert "bedding" in text.model.words_.labels


def test_a_study_holds_only_what_was_stated_and_the_plan(quick, passengers, tmp_path):
    passengers[:300].to_csv(tmp_path / "train.csv", index=False)
    quick(tmp_path / "train.csv", output=tmp_path / "out", weight=list(passengers).index("Weight") + 1)
    written = tomllib.loads((tmp_path / "out/study.toml").read_text(encoding="utf-8"))
    assert set(written) == {"format", "files", "permutations", "replicates", "analyses", "reading"}
    assert (written["format"], written["reading"]) == (2, {"weight": "Weight"})


@pytest.fixture
def old_folder(tmp_path):
    return Path(shutil.copytree(Path(__file__).with_name("format1"), tmp_path / "old"))


def test_format_1_is_rewritten_by_name_and_fits_moved_columns(quick, old_folder, tmp_path):
    first = quick(old_folder / "study.toml", output=tmp_path / "new")
    written = tomllib.loads((tmp_path / "new/study.toml").read_text(encoding="utf-8"))
    assert (written["format"], written["reading"]["questions"]["Age"]["columns"]) == (2, ["Age"])
    pd.read_csv(old_folder / "synthetic.csv", dtype=str, keep_default_na=False).iloc[:, ::-1].to_csv(
        tmp_path / "moved.csv", index=False
    )
    for study in (old_folder / "study.toml", tmp_path / "new/study.toml"):
        with collect_warnings():
            second = quick(study, tmp_path / "moved.csv")
        for before, after in zip(first.analyses, second.analyses, strict=True):
            assert_allclose(after.model.eigenvalues_, before.model.eigenvalues_)


def test_format_1_is_obeyed_and_told_where_detection_disagrees(quick, old_folder):
    edit(old_folder / "study.toml", '["Poor", "Fair", "Good"]', '["Good", "Fair", "Poor"]')
    edit(old_folder / "study.toml", 'weight = "Weight"', 'weight = ""')
    with pytest.warns(ChimapWarning, match="weight is 'Weight', not 'none'; 'Meal taste' has the steps 'Poor', 'Fair'"):
        survey = quick(old_folder / "study.toml").survey
    assert (survey.weight, survey["Meal taste"].options) == (None, ("Good", "Fair", "Poor"))


def test_stated_steps_hold_when_detection_now_groups_the_columns_otherwise(quick, tmp_path):
    rng, steps = random.Random(0), ["Oak", "Elm", "Ash"]
    frame = pd.DataFrame({name: steps + rng.choices(steps, k=90) for name in ("north", "south")})
    frame.to_csv(tmp_path / "trees.csv", index=False)
    options = list(read_survey(frame)["north"].options)
    entry = {"name": "north", "columns": [1, 2], "kind": "scale", "options": options, "items": ["n", "s"]}
    study = {"format": 1, "files": ["trees.csv"], "reading": {"questions": [entry]}}
    (tmp_path / "study.toml").write_text(tomlkit.dumps(study))
    with pytest.warns(ChimapWarning, match="'north' is read as single, not scale"):
        assert list(quick(tmp_path / "study.toml", questions="north").survey["north"].steps) == options


def test_a_report_folder_of_the_first_release_is_rerun_and_renewed(quick, tmp_path):
    """The folder is synthetic, and its large files are emptied. Never rewrite it."""
    folder = Path(shutil.copytree(Path(__file__).with_name("first_release"), tmp_path / "report"))
    before = json.loads((folder / "results.json").read_bytes())
    for source, options in {
        "study.toml": {"permutations": None, "replicates": None},
        "synthetic.csv": {"axes": 2},
    }.items():
        with collect_warnings():
            quick(folder / source, output=folder, **options)
        after = json.loads((folder / "results.json").read_bytes())
        assert_allclose(after["analyses"][0]["eigenvalues"], before["analyses"][0]["eigenvalues"])
        assert (folder / "report.html").read_text(encoding="utf-8") == "Synthetic"
    assert tomllib.loads((folder / "study.toml").read_text(encoding="utf-8"))["format"] == 2


def test_a_second_wave_names_a_new_step(quick, tmp_path):
    rng = random.Random(0)
    steps = ["Very poor", "Poor", "Good", "Very good"]
    frame = pd.DataFrame({f"Hotel [{item}]": rng.choices(steps, k=90) for item in ("Bed", "Bar", "Spa")})
    frame.to_csv(tmp_path / "2020.csv", index=False)
    frame.replace("Very good", "Excellent").to_csv(tmp_path / "2021.csv", index=False)
    quick(tmp_path / "2020.csv", output=tmp_path / "out")
    with pytest.warns(ChimapWarning, match=r"Compared with 2020\.csv, 'Hotel' has 'Excellent' in place of 'Very good'"):
        (analysis,) = quick(tmp_path / "out/study.toml", tmp_path / "2021.csv").analyses
    assert not analysis.notes


def test_a_second_wave_follows_a_renumbered_question_and_goes_on_without_a_dropped_one(quick, tmp_path):
    rng = random.Random(0)
    topics = {
        topic: rng.choices([f"{topic} {n}" for n in "xyz"], k=90) for topic in ("drink", "pet", "sport", "car", "art")
    }

    def write(path, *asked):
        frame = pd.DataFrame({f"V{number}": topics[topic] for number, topic in enumerate(asked, 1)})
        pyreadstat.write_sav(frame, path, column_labels=[f"Which {topic} do you like?" for topic in asked])

    write(tmp_path / "2020.sav", "drink", "pet", "sport", "car")
    write(tmp_path / "2021.sav", "art", "drink", "pet")
    (tmp_path / "study.toml").write_text(
        'format = 2\nfiles = ["2020.sav"]\nreading.questions.V4.label = "Car"\n'
        '[[analyses]]\nmethod = "mca"\nquestions = ["V1", "V2", "V4"]'
    )
    with collect_warnings() as said:
        (analysis,) = quick(tmp_path / "study.toml", tmp_path / "2021.sav").analyses
    assert_allclose(analysis.model.eigenvalues_, MCA().fit(pd.DataFrame(topics)[["drink", "pet"]]).eigenvalues_)
    assert [question.name for question in analysis.questions] == ["V2", "V3"]
    assert "only 2020.sav asks them: 'V4'" in said[0]


def test_any_text_survives_the_study(quick, tmp_path):
    answers = ['say "hi"', "back\\slash", "\x1b[31mred", "né # ]]"]
    rng = random.Random(0)
    frame = pd.DataFrame({name: rng.choices(answers, k=80) for name in ("a.b", "x\x1b'\"y", "[z]")})
    frame.to_csv(tmp_path / "odd.csv", index=False)
    first = quick(tmp_path / "odd.csv", output=tmp_path / "out", title="line\nbreak\x7f")
    second = quick(tmp_path / "out/study.toml")
    assert (first.title, first.survey.questions) == (second.title, second.survey.questions)


def test_edits_are_obeyed_and_never_overwritten(quick, study, trips):
    edit(study, 'method = "mca"', 'method = "jca"')
    edited = study.read_bytes()
    assert quick(study, output=study.parent, permutations=None, replicates=None).analyses[0].method == "JCA"
    with pytest.warns(ChimapWarning, match="study-2.toml"):
        quick(trips, output=study.parent)
    assert study.read_bytes() == edited
    assert 'method = "mca"' in study.with_name("study-2.toml").read_text(encoding="utf-8")


def test_a_removed_filter_stays_removed(quick, passengers, tmp_path):
    passengers.filter(regex="Ate|Meal").to_csv(tmp_path / "meals.csv", index=False)
    quick(tmp_path / "meals.csv", output=tmp_path / "a")
    edit(tmp_path / "a/study.toml", "[[analyses]]", '[reading.questions.Meal]\nasked_if = ""\n[[analyses]]')
    quick(tmp_path / "a/study.toml", output=tmp_path / "b")
    assert quick(tmp_path / "b/study.toml").survey["Meal"].asked_if is None


def test_a_method_alone_takes_the_questions_that_suit_it(quick, study):
    edit(study, "[[analyses]]", '[[analyses]]\nmethod = "jca"\ntitle = "Mine"\n[[analyses]]')
    first, second = quick(study).analyses
    assert (first.method, first.title, first.questions) == ("JCA", "Mine", second.questions)


def test_an_analysis_that_fails_stops_no_other(quick, study):
    edit(study, "[[analyses]]", '[[analyses]]\nmethod = "pca"\nquestions = ["Purpose", "Class"]\n[[analyses]]')
    with pytest.warns(ChimapWarning, match="could not be analysed"):
        quick(study, output=study.parent.with_name("again"))
    results = json.loads((study.parent.with_name("again") / "results.json").read_bytes())
    assert [own["method"] for own in results["analyses"]] == ["MCA"]
    assert results["left_out"][0]["failed"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 2", "format = 3", "format is 3"),
        ("format = 2", "format = ", "not valid TOML.*line"),
        ("replicates =", "replicas =", "replicas is not a setting. Did you mean 'replicates'"),
        ('method = "mca"', 'method = "mac"', r"analyses\[1\].method must be one of"),
        ('method = "mca"', "", r"analyses\[1\].method is missing"),
        ('questions = ["Purpose"', 'questions = ["Nope"', r"analyses\[1\].questions: There is no question 'Nope'"),
        (
            "[[analyses]]",
            'reading.questions.Age.kind = "singel"\n[[analyses]]',
            "questions.Age.kind must be 'single', 'multiple'",
        ),
        ("../trips.csv", r"..\data.csv", "In a path, write /"),
        ("trips.csv", "gone.csv", "gone.csv. There is no such file"),
    ],
)
def test_a_mistake_is_named_with_its_key(quick, study, old, new, message):
    edit(study, old, new)
    with pytest.raises(ChimapError, match=message):
        quick(study)


VALUES = [0, -1, 3, 10**12, 0.5, float("nan"), True, "", "Age", "\n", "mca", "text", [], [[]], [3, 4], ["Age"], {}]
VALUES += [{"Age": "18-29"}, {"a": {"b": 1}}, [{}], [{"name": []}], {"question": "Age", "answers": []}]
KEYS = ["among", "asked", "axes", "clusters", "context", "groups", "text", "words", "recode", "asked_if", "languages"]


def mutate(document, rng):
    """Change, add or remove one value, anywhere."""
    holder = document
    while True:
        key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not (isinstance(holder[key], dict | list) and holder[key] and rng.random() < 0.85):
            break
        holder = holder[key]
    if (draw := rng.random()) < 0.15:
        del holder[key]
    else:
        holder[rng.choice(KEYS) if draw < 0.4 and isinstance(holder, dict) else key] = rng.choice(VALUES)


def test_any_study_runs_or_is_refused_clearly(quick, study, trips):
    text = study.read_text(encoding="utf-8") + tomlkit.dumps({"reading": read_survey(trips).reading()})
    outcomes = []
    for seed in range(80):
        document, rng = tomllib.loads(text), random.Random(seed)
        mutate(document[rng.choice(["reading", "analyses"])] if seed % 3 else document, rng)
        study.write_text(tomlkit.dumps(document), encoding="utf-8")
        try:
            with collect_warnings() as said:
                quick(study)
            outcomes.append(" ".join(said))
        except ChimapError as error:
            outcomes.append(f"refused: {error}")
    assert not [outcome for outcome in outcomes if "fault" in outcome]
    assert 20 < sum(outcome.startswith("refused") for outcome in outcomes) < 75
