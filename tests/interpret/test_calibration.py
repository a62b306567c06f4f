"""A quick, seeded cut of benchmarks/calibration.py. Its bounds are wider because it has fewer surveys."""

import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

pytestmark = pytest.mark.filterwarnings("ignore::chimap.ChimapWarning")

study = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "calibration.py"))
METHODS, DESIGNS = study["MAIN"], study["DESIGNS"]


def test_false_alarms():
    rates = pd.DataFrame({m: [study["alarms"](m, design, 20)["overall"] for design in DESIGNS] for m in METHODS})
    # Of 480 surveys, a true 5% gives 2% to 8% in 99 runs of 100. A test that ignored a design would reject most.
    assert 0.02 <= rates.mean(axis=None) <= 0.08
    assert rates.max(axis=None) <= 0.25


def test_one_real_axis_is_found_and_no_more():
    rates = pd.DataFrame([study["alarms"](m, design, 3, classes=2) for m in METHODS for design in DESIGNS]).mean()
    assert rates["power"] == 1
    assert rates["next axis"] <= 0.15


@pytest.mark.parametrize(("kind", "methods"), [("partial", METHODS), ("total", ["CAGalt", "MFAGalt"])])
def test_coverage(kind, methods):
    tallies = [study["coverage"](method, design, 5, kind).sum(axis=1) for method in methods for design in DESIGNS]
    inside, tried = np.sum(tallies, axis=0)
    assert 0.92 <= inside / tried <= 0.98


def test_a_report_of_clustered_noise_seldom_beats_chance():
    report = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "calibration_report.py"))
    p_values = report["p_values"](list(report["MAPS"]), (60, 30), 12)
    # Each map's mean of 12 even p-values has a standard error of 0.08. Without the design it is below 0.1.
    assert p_values.mean().between(0.25, 0.75).all()
