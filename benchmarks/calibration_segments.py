"""How often planted segments are found, and how often a continuum or noise passes for segments. All data are synthetic.

python benchmarks/calibration_segments.py [surveys]
"""

import sys
import time
from collections import Counter
from collections.abc import Callable

import numpy as np
import pandas as pd

import chimap
from chimap.analysis.segmented import Segmented
from chimap.analysis.segments.fit import fit_segments
from chimap.analysis.study.model import Segments
from chimap.interpret.segments.solutions import Nature

PEOPLE, QUESTIONS = 600, 12
Leanings = Callable[[np.random.Generator, int], np.ndarray]
ANSWERS = {
    "ratings": ("scale", [-1.3, -0.6, 0.1, 0.9], ["1", "2", "3", "4", "5"]),
    "choices": ("single", [-0.8, 0, 0.7], ["North", "East", "South", "West"]),
    "yes or no": ("single", [0.3], ["No", "Yes"]),
}


def traits(count: int, spread: Callable[..., np.ndarray]) -> Leanings:
    return lambda rng, people: 1.3 * spread(rng, (people, count))[:, np.arange(QUESTIONS) % count]


def types(count: int, shift: float) -> Leanings:
    return lambda rng, people: shift * rng.choice([-1, 1], (count, QUESTIONS))[rng.integers(count, size=people)]


WORLDS: dict[str, tuple[Leanings, int]] = {
    "Noise": (lambda rng, people: np.zeros((people, QUESTIONS)), 0),
    "One normal trait": (traits(1, lambda rng, shape: rng.normal(size=shape)), 0),
    "Three normal traits": (traits(3, lambda rng, shape: rng.normal(size=shape)), 0),
    "One skewed trait": (traits(1, lambda rng, shape: rng.gamma(2, 0.5**0.5, shape)), 0),
    "Two flat traits": (traits(2, lambda rng, shape: rng.uniform(0, 12**0.5, shape)), 0),
    "Three types": (types(3, 1), 3),
    "Five types": (types(5, 1), 5),
    "Three faint types": (types(3, 0.6), 3),
}


def survey_of(rng: np.random.Generator, leanings: Leanings, answers: str, people: int = PEOPLE) -> chimap.Survey:
    kind, edges, options = ANSWERS[answers]
    liked = leanings(rng, people) + rng.normal(size=(people, QUESTIONS))
    cells = np.take(options, np.digitize((liked - liked.mean(axis=0)) / liked.std(axis=0), edges))
    frame = pd.DataFrame(cells, columns=list("ABCDEFGHIJKL")).mask(rng.random(cells.shape) < 0.03)
    stated = [{"name": name, "columns": [name], "kind": kind, "options": options} for name in frame]
    return chimap.read_survey(frame, overrides={"questions": stated})


def segmented(survey: chimap.Survey) -> Segmented:
    return fit_segments(survey, Segments(questions=[question.name for question in survey.select()]), 0)


def main(surveys: int) -> None:
    print(f"| People | {' | '.join(nature.capitalize() for nature in Nature)} | Right number |")
    for seed, (name, (leanings, count)) in enumerate(WORLDS.items()):
        rng, kinds = np.random.default_rng(seed), list(ANSWERS)
        found = [segmented(survey_of(rng, leanings, kinds[n % len(kinds)])).solution for n in range(surveys)]
        natures, right = Counter(each.nature for each in found), sum(each.count == count for each in found)
        print(f"| {name} | {' | '.join(str(natures[n]) for n in Nature)} | {right if count else ''} |", flush=True)
    for people in (PEOPLE, 200_000):
        survey, start = survey_of(np.random.default_rng(0), types(4, 1), "ratings", people), time.process_time()
        segmented(survey)
        print(f"{people:,} people: {time.process_time() - start:.1f} s of processor time")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 15)
