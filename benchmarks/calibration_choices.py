"""False alarms, in percent, when people rank or pick items whose mean likings are two standard deviations apart.

    python benchmarks/calibration_choices.py [--surveys 400]

The noise in liking is normal in half the synthetic surveys, and Gumbel in the rest. With no taste, the overall test
should not reject; with one axis of taste, the second axis should not pass; with a second of half the size, it should.
"""

import argparse
import warnings

import numpy as np
import pandas as pd

import chimap

ITEMS, SIZES, PERMUTATIONS = 8, (400, 4000), 199
TASTES = {"No taste": (0, 0), "Second axis": (1, 0), "Power": (1, 0.5)}
QUESTIONS = {
    "Rank all, doubled": lambda ranks, rng: (chimap.CA(2), chimap.double(ranks, 1, ITEMS)),
    "Pick three": lambda ranks, rng: (chimap.ImposedMarginCA(2), ranks <= 3),
    "Pick up to three": lambda ranks, rng: (
        chimap.ImposedMarginCA(2),
        ranks.le(rng.integers(1, 4, len(ranks)), axis=0),
    ),
}


def passes(question, respondents, tastes, n_surveys):
    """How often the first axis passes or, where there is taste, the second."""
    rng, passed, angles = np.random.default_rng(respondents), 0, 2.4 * np.arange(ITEMS)
    for survey in range(n_surveys):
        noise = (rng.gumbel if survey % 2 else rng.normal)(size=(respondents, ITEMS))
        taste = rng.normal(size=(respondents, 2)) * tastes @ [np.cos(angles), np.sin(angles)]
        liking = pd.DataFrame(noise / noise.std() + np.linspace(0, 2, ITEMS) + taste)
        model, answers = question(liking.rank(axis=1, ascending=False), rng)
        test = chimap.permutation_test(model, answers, n_permutations=PERMUTATIONS, random_state=rng)
        passed += test.n_axes > any(tastes)
    return 100 * passed / n_surveys


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--surveys", type=int, default=400)
    surveys = parser.parse_args().surveys
    warnings.simplefilter("ignore", chimap.ChimapWarning)
    print(f"| Question | Respondents | {' | '.join(TASTES)} |\n|---|---|{'---|' * len(TASTES)}")
    for name, question in QUESTIONS.items():
        for size in SIZES:
            rates = (f"{passes(question, size, tastes, surveys):.1f}" for tastes in TASTES.values())
            print(f"| {name} | {size:,} | {' | '.join(rates)} |", flush=True)
