"""A change of the study redoes the stages that it touches, and no other."""

import os
from collections import Counter

import pandas as pd
import pytest
from numpy.testing import assert_allclose

import chimap
from chimap import ChimapError
from chimap.analysis import inference, job, source
from chimap.analysis.study.model import Recipe, Study
from chimap.analysis.workspace import Workspace

FIRST = Recipe(method="mca", questions=["Purpose", "Class", "Age"])
SECOND = Recipe(method="jca", questions=["Purpose", "Class", "Ate on board"])
STUDY = Study(analyses=[FIRST, SECOND], permutations=9, replicates=0)
EVERYTHING = {"load_sheets": 1, "assemble": 1, "fit": 2, "permutation_test": 2}


@pytest.fixture
def calls(monkeypatch):
    counts = Counter()

    def count(holder, name):
        work = getattr(holder, name)
        monkeypatch.setattr(holder, name, lambda *given, **named: counts.update([name]) or work(*given, **named))

    for stage in [(source, "load_sheets"), (source, "assemble"), (job.Job, "fit"), (job, "cluster")]:
        count(*stage)
    count(inference, "permutation_test")
    return counts


@pytest.mark.parametrize(
    ("change", "redone"),
    [
        ({"title": "New", "analyses": (SECOND.replace(title="Renamed"), FIRST)}, {}),
        ({"permutations": 19}, {"permutation_test": 2}),
        ({"clusters": 2}, {"cluster": 2}),
        ({"analyses": (FIRST.replace(axes=2), SECOND)}, {"fit": 1, "permutation_test": 1}),
        ({"by": ("Age",)}, {"fit": 2, "permutation_test": 2}),
        ({"reading": {"questions": {"Class": {"recode": {"Seat": "Sleeper"}}}}}, EVERYTHING | {"load_sheets": 0}),
        ({"reading": {"encoding": "latin-1"}}, EVERYTHING),
    ],
)
def test_only_what_a_change_touches_is_redone(trips, calls, change, redone):
    workspace = Workspace(trips)
    workspace.analyze(STUDY)
    assert calls == EVERYTHING
    calls.clear()
    _, report = workspace.analyze(STUDY.replace(**change))
    assert calls == Counter(redone)
    _, fresh = Workspace(trips).analyze(STUDY.replace(**change))
    assert repr(report) == repr(fresh)
    for kept, made in zip(report.analyses, fresh.analyses, strict=True):
        assert (kept.notes, kept.by, kept.test.p_value) == (made.notes, made.by, made.test.p_value)
        assert_allclose(kept.model.eigenvalues_, made.model.eigenvalues_)


def test_a_file_that_is_saved_again_is_read_again(trips):
    workspace = Workspace(trips)
    workspace.analyze(STUDY)
    pd.read_csv(trips)[:150].to_csv(trips, index=False)
    os.utime(trips, (1, 1))
    assert workspace.analyze(STUDY)[1].analyses[0].respondents == 150


def test_analyze_takes_a_survey_as_it_was_read(quick, passengers, calls):
    survey = chimap.read_survey(passengers, overrides={"questions": {"Class": {"recode": {"Seat": "Sleeper"}}}})
    report = quick(survey, questions=["Purpose", "Class"], themes="")
    assert (report.survey, calls["assemble"]) == (survey, 0)
    unweighted = quick(survey, questions=["Purpose", "Class"], weight="").analyses[0]
    expected = pd.crosstab(passengers["Purpose"], passengers["Class"].replace("Seat", "Sleeper"))
    assert_allclose(unweighted.model.eigenvalues_, chimap.CA().fit(expected).eigenvalues_)
    assert quick(survey.take(range(400)), questions=["Purpose", "Class"]).respondents == 400
    with pytest.raises(ChimapError, match="Give 'encoding' to read_survey"):
        quick(survey, encoding="latin-1")
