"""False alarms and coverage of MultiResponseCA, among synthetic people who know different brands and tick unequally.

python benchmarks/calibration_brands.py [surveys]
"""

import sys

import numpy as np
from scipy.special import expit
from sklearn.base import clone

import chimap

BRANDS, BOXES, PEOPLE = 6, 10, 300


def evaluations(rng: np.random.Generator, effects: np.ndarray, people: int) -> tuple[np.ndarray, ...]:
    """The ticks, the brand and the person of each evaluation."""
    brands, boxes = effects.shape
    person, brand = np.nonzero(rng.random((people, brands)) < np.linspace(0.25, 0.95, brands))
    habits = rng.normal(size=(people, 1)) + 0.8 * rng.normal(size=(people, boxes))
    chances = expit(np.linspace(-2, 0, boxes) + habits[person] + effects[brand])
    return (rng.random(chances.shape) < chances).astype(float), brand, person


def rates(surveys: int, relative_to: str) -> str:
    rng = np.random.default_rng(0)
    model = chimap.MultiResponseCA(2, relative_to=relative_to)
    two_axes = 0.6 * rng.normal(size=(BRANDS, 2)) @ rng.normal(size=(2, BOXES))
    one_apart = np.outer(np.arange(BRANDS) == 3, rng.normal(size=BOXES))
    truth = chimap.MultiResponseCA(2, relative_to=relative_to).fit(*evaluations(rng, two_axes, 300_000)[:2])
    alarms, second, covered = [], [], []
    for _ in range(surveys):
        *data, person = evaluations(rng, np.zeros((BRANDS, BOXES)), PEOPLE)
        alarms.append(chimap.permutation_test(model, *data, clusters=person).p_value <= 0.05)
        *data, person = evaluations(rng, one_apart, PEOPLE)
        second.append(chimap.permutation_test(model, *data, clusters=person).n_axes > 1)
        *data, person = evaluations(rng, two_axes, PEOPLE)
        errors = chimap.bootstrap(fitted := clone(model).fit(*data), *data, clusters=person, n_replicates=300)
        ellipses, axes = errors.ellipses("rows"), fitted.columns_.standard_coordinates.to_numpy()
        gaps = (truth.row_profiles_ - truth.columns_.mass).to_numpy() @ axes - ellipses.centres
        distances = np.einsum("ia,iab,ib->i", gaps, np.linalg.inv(ellipses.covariances), gaps)
        covered.append(distances <= ellipses.scale**2)
    return f"false alarms {np.mean(alarms):.1%}, next axis {np.mean(second):.1%}, coverage {np.mean(covered):.1%}"


if __name__ == "__main__":
    for relative_to in ("evaluations", "ticks"):
        print(f"{relative_to}: {rates(int(sys.argv[1]) if sys.argv[1:] else 1000, relative_to)}")
