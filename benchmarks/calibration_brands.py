"""False alarms and coverage of MultiResponseCA, among synthetic people who know different brands and tick unequally.

python benchmarks/calibration_brands.py [surveys]
"""

import sys
from collections import defaultdict

import numpy as np
from scipy.special import expit
from sklearn.base import clone

import chimap
from chimap.interpret.bootstrap import Bootstrap
from chimap.tabulation.grids import Stacked
from chimap.variables import SampleDesign

BRANDS, BOXES, PEOPLE = 6, 10, 300


def evaluations(rng: np.random.Generator, effects: np.ndarray, people: int, steps: int = 2) -> tuple[np.ndarray, ...]:
    """The ticks, the brand and the person of each evaluation."""
    brands, boxes = effects.shape
    person, brand = np.nonzero(rng.random((people, brands)) < np.linspace(0.25, 0.95, brands))
    habits = rng.normal(size=(people, 1)) + 0.8 * rng.normal(size=(people, boxes))
    chances = expit(np.linspace(-2, 0, boxes) + habits[person] + effects[brand])
    return rng.binomial(steps - 1, chances) / (steps - 1), brand, person


def covers(errors: Bootstrap, fitted: chimap.MultiResponseCA, truth: chimap.MultiResponseCA) -> np.ndarray:
    """Whether each brand's ellipse holds its true profile, on the fitted axes."""
    ellipses, axes = errors.ellipses("rows"), fitted.columns_.standard_coordinates.to_numpy()
    gaps = (truth.row_profiles_ - truth.columns_.mass).to_numpy() @ axes - ellipses.centres
    return np.einsum("ia,iab,ib->i", gaps, np.linalg.inv(ellipses.covariances), gaps) <= ellipses.scale**2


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
        covered.append(covers(errors, fitted, truth))
    return f"false alarms {np.mean(alarms):.1%}, next axis {np.mean(second):.1%}, coverage {np.mean(covered):.1%}"


def answers(rng: np.random.Generator, effects: np.ndarray, people: int, steps: int) -> Stacked:
    """Ticks; or ratings on more steps, of which a tenth are not given."""
    ticks, brand, person = evaluations(rng, effects, people, steps)
    shown = rng.random(ticks.shape) >= 0.1 * (steps > 2)
    names, design = [list(map(str, range(size))) for size in effects.shape], SampleDesign(np.ones(people))
    scale = (1, steps) if steps > 2 else None
    return Stacked(*names, person, brand, ticks * shown, shown, design.of_rows(person), [], scale)


def report_rates(surveys: int, steps: int, has_groups: bool = False) -> str:
    """As the report maps a grid or, with one row a person, a tick list by groups."""
    rng, model = np.random.default_rng(0), chimap.MultiResponseCA(2, relative_to="ticks", blanks="not_asked")

    def drawn(effects: np.ndarray, people: int = PEOPLE) -> tuple[Stacked, tuple, dict]:
        found = answers(rng, effects, people * (1 + has_groups), steps)
        rows = np.arange(len(found.rated))
        if has_groups:
            rows = rng.permutation(rows)
            rows = rows[np.unique(found.people[rows], return_index=True)[1]]
        return found, (found.frame.to_numpy()[rows], found.rated[rows]), {"clusters": found.people[rows]}

    two_axes = 0.6 * rng.normal(size=(BRANDS, 2)) @ rng.normal(size=(2, BOXES))
    two_kinds = np.outer(np.arange(BRANDS) % 2, rng.normal(size=BOXES))
    truth, rates = clone(model).fit(*drawn(two_axes, 200_000)[1]), defaultdict(list)
    for _ in range(surveys):
        found, data, people = drawn(np.zeros((BRANDS, BOXES)))
        rates["false alarms"].append(chimap.permutation_test(model, *data, **people).p_value <= 0.05)
        rates["any pair"].append((chimap.pairwise_test(model, *data, **people)["p_value"] <= 0.05).any())
        if not has_groups:
            rates["any marked cell"].append(found.compare().notable.any())
        _, data, people = drawn(two_kinds)
        pairs = chimap.pairwise_test(model, *data, **people).astype({"first": int, "second": int})
        rates["a false pair among true ones"].append((pairs.query("first % 2 == second % 2")["p_value"] <= 0.05).any())
        _, data, people = drawn(two_axes)
        errors = chimap.bootstrap(fitted := clone(model).fit(*data), *data, **people, n_replicates=300)
        rates["coverage"].append(covers(errors, fitted, truth))
    return ", ".join(f"{name} {np.mean(found):.1%}" for name, found in rates.items())


if __name__ == "__main__":
    surveys = int(sys.argv[1]) if sys.argv[1:] else 1000
    for name, settings in {"grid of ticks": (2,), "grid of ratings": (5,), "ticks by groups": (2, True)}.items():
        print(f"{name}: {report_rates(surveys, *settings)}", flush=True)
    for relative_to in ("evaluations", "ticks"):
        print(f"{relative_to}: {rates(surveys, relative_to)}")
