"""Nothing that one respondent typed, and nothing that identifies them, reaches study.toml or results.json."""

import numpy as np
import pandas as pd
import pytest

from chimap import analyze
from chimap.analysis.bands import Banding

pytestmark = pytest.mark.usefixtures("undrawn")


def drinkers(size, yes="Yes", no="No"):
    """A synthetic survey in which all that is private holds the word "secret"."""
    rng = np.random.default_rng(0)
    options = {
        "Gender": ["Man", "Woman"],
        "Drink": ["Tea", "Milk", "Wine"],
        "Owns": [yes, no],
        "Pets": ["Cat", "Dog;Cat", "Fish;Bird", "Dog", "Bird;Cat"],
        "Age": list(map(str, range(18, 80))),
        "Brand": ["Ash", "Elm", "Oak"],
    }
    frame = pd.DataFrame(
        {"id": [f"secret{n}" for n in range(size)], "Email": [f"secret{n}@example.org" for n in range(size)]}
    )
    frame = frame.assign(**{name: rng.choice(own, size) for name, own in options.items()})
    typed = {
        "Gender": "secret",
        "Drink": "ask secret@example.org",
        "Owns": "a secret",
        "Pets": "Cat;secret",
        "Age": "secret",
    }
    for row, (name, answer) in enumerate(typed.items()):
        frame.loc[row, name] = answer
    return frame.assign(Brand=frame["Brand"].where(frame["Drink"] != "Tea"))


@pytest.mark.parametrize(
    ("files", "options"),
    [
        (1, {}),
        (1, {"method": "ca", "questions": ["Drink", "Gender"]}),
        (1, {"method": "famd", "questions": ["Age", "Brand"], "by": "Gender"}),
        (1, {"method": "mca", "questions": ["Brand", "Gender"], "among": {"Owns": "Yes"}}),
        (2, {"by": "Owns"}),
        (2, {"by": "Owns", "translate": {"Sí": "Yes", "Non": "No"}}),
    ],
)
def test_no_file_holds_a_secret_and_the_study_still_runs_alike(quick, tmp_path, files, options):
    drinkers(300).to_csv(tmp_path / "a.csv", index=False)
    drinkers(200, "Sí", "Non").to_csv(tmp_path / "b.csv", index=False)
    quick(*[tmp_path / "a.csv", tmp_path / "b.csv"][:files], output=tmp_path / "first", **options)
    quick(tmp_path / "first/study.toml", output=tmp_path / "second")
    for name in ("study.toml", "results.json"):
        first, second = ((tmp_path / folder / name).read_text(encoding="utf-8") for folder in ("first", "second"))
        assert "secret" not in first
        assert first == second


def test_the_base_names_no_rare_answer(quick):
    frame = drinkers(300)
    frame["Cup"] = pd.Series(np.random.default_rng(1).choice(["Mug", "Glass"], 300)).where(frame["Brand"].notna())
    (analysis,) = quick(frame, questions=["Brand", "Cup"]).analyses
    assert "Drink" in analysis.base
    assert "secret" not in analysis.base


def test_rare_answers_are_crossed_on_request(quick):
    (analysis,) = quick(drinkers(300), questions=["Drink", "Gender"], min_share=0).analyses
    assert "secret" in analysis.model.columns_.labels


def test_a_typed_non_answer_a_variant_and_an_extreme_stay_out_of_every_file(tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({name: rng.choice(["Oak", "Elm", "Ash"], 300) for name in ("first", "second", "third")})
    frame.loc[0, "first"] = "Don't know, ask Ida Moss"
    frame.loc[[1, 2], "second"] = ["Peña Girasol", "Pena Girasol"]
    frame["Savings"] = [765432, *rng.integers(100, 9000, 299)]
    analyze(frame, output=tmp_path, permutations=0, replicates=0)
    written = " ".join((tmp_path / name).read_text("utf-8") for name in ("results.json", "study.toml"))
    assert [secret for secret in ("Ida Moss", "Girasol", "765432") if secret in written] == []


@pytest.mark.parametrize(
    ("values", "names"),
    [
        ([*range(1931, 2001)] * 3, ["Before 1955", "1955 to 1979", "1980 or later"]),
        ([0] * 150 + [1] * 30 + [2] * 29 + [987654], ["0", "1 or more"]),
        ([10.5] * 100 + [20] * 110, ["10.5", "20"]),
        ([7] * 208 + [5, 987654], ["Any"]),
        (np.linspace(0.0137, 0.0291, 210), ["Under 0.019", "0.019 to under 0.024", "0.024 or more"]),
    ],
)
def test_a_band_starts_at_a_round_number_and_holds_more_than_a_handful(values, names):
    values = np.array(values, dtype=float)
    counts = Banding.of(values).cut(values).value_counts()
    assert list(counts.index) == names
    assert counts.min() >= 5


@pytest.mark.parametrize("method", ["mca", "jca", "imposed-margin", "famd", "ca"])
@pytest.mark.parametrize("size", [40, 160])
def test_two_peoples_words_are_on_no_map_in_a_small_sample_or_under_a_large_weight(quick, tmp_path, method, size):
    frame = drinkers(size).assign(Weight=1.0)
    frame.loc[:1, ["Drink", "Pets", "Weight"]] = "secret brew", "Cat;secret", size / 20
    quick(frame, output=tmp_path, method=method, questions=["Drink", "Owns", "Pets"], weight="Weight")
    assert "secret" not in (tmp_path / "results.json").read_text(encoding="utf-8")
