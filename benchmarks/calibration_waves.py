"""How often waves drawn from one synthetic population show a change, and how often a real one is found.

python benchmarks/calibration_waves.py [surveys]
"""

import sys

import numpy as np
import pandas as pd

from chimap import read_survey
from chimap.narrative.banner import Banner
from chimap.narrative.tallies import tallies
from chimap.narrative.tracking import Tracker
from chimap.narrative.traits import Traits
from chimap.survey import Survey

STEPS = np.array(["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"])
BRANDS = {"Alder": 1.0, "Birch": 0.3, "Cedar": -0.4, "Dogwood": -1.0, "Elm": -2.0}
POPULATION = 200_000
RISE = 0.1
# Waves, people in each, people in a cluster, and whether the weights vary.
DESIGNS = {
    "2 waves of 150": (2, 150, 1, False),
    "2 waves of 1,000, weighted": (2, 1000, 1, True),
    "3 waves of 40 clusters of 15, weighted": (3, 600, 15, True),
    "8 waves of 300, weighted": (8, 300, 1, True),
}


def population(rng: np.random.Generator, n_waves: int, size: int, weighted: bool) -> Survey:
    """Scales, a choice, a tick list with a follow-up, and a number. Only "Recycles" changes, in a second copy."""
    cluster = np.arange(POPULATION) // size
    wave, mood = cluster % n_waves, rng.normal(size=POPULATION)

    def latent() -> np.ndarray:
        shared = 0.4 * rng.normal(size=cluster.max() + 1)[cluster] * (size > 1)
        return 0.6 * mood + 0.8 * rng.normal(size=POPULATION) + shared

    frame = pd.DataFrame({"Wave": wave + 1, "Area": cluster, "Weight": rng.gamma(4, size=POPULATION) / 4})
    for topic in ("Price", "Staff", "Range", "Hours", "Parking", "Queues"):
        frame[f"Opinion [{topic}]"] = STEPS[np.digitize(latent(), [-1.6, -0.7, 0.1, 1.0])]
    frame["Main shop"] = np.array(list(BRANDS))[np.digitize(latent(), [-0.3, 0.4, 1.1, 2.0])]
    known = pd.DataFrame({brand: latent() + fame > 0 for brand, fame in BRANDS.items()})
    frame["Brands known"] = known.dot(known.columns + ";").str.rstrip(";").replace("", "None of these")
    frame["Tried Birch"] = pd.Series(np.where(latent() > 0.3, "Yes", "No")).where(known["Birch"])
    frame["Visits a year"] = np.exp(2 + latent()).round()
    frame["Recycles"] = np.where(rng.random(POPULATION) < 0.4 + RISE * wave / (n_waves - 1), "Yes", "No")
    stated = {"wave": "Wave", "weight": "Weight" * weighted, "psu": "Area" * (size > 1), "strata": ""}
    ignored = {name: {"kind": "ignored"} for name in ("Area", "Weight")}
    return read_survey(frame, overrides=stated | {"questions": ignored})


def outcomes(survey: Survey) -> tuple[bool, bool, bool]:
    """Without "Recycles": any change, and any difference of questionnaire. With it: whether its rise is found."""
    source, everyone = Traits(survey), np.ones(survey.respondents, bool)
    counts = list(tallies(Banner(source, (), everyone), {}))
    steady = Tracker(source, [tally for tally in counts if tally.question.name != "Recycles"], everyone).found
    found = Tracker(source, counts, everyone).found
    is_found = any(series.answer.key.variable == "Recycles" for series in found.changes)
    return bool(steady.changes), bool(steady.skipped), is_found


if __name__ == "__main__":
    surveys = int(sys.argv[1]) if sys.argv[1:] else 1000
    for name, (n_waves, people, size, weighted) in DESIGNS.items():
        rng = np.random.default_rng(0)
        whole, results = population(rng, n_waves, size, weighted), []
        for _ in range(surveys):
            drawn = [
                rng.choice(POPULATION // size // n_waves, people // size, False) * n_waves + w for w in range(n_waves)
            ]
            results.append(outcomes(whole.take((np.concatenate(drawn)[:, None] * size + np.arange(size)).ravel())))
        change, skipped, power = np.mean(results, axis=0)
        print(f"{name}: a change {change:.1%}; something not compared {skipped:.1%}; a 10-point rise found {power:.0%}")
