"""The test and the bootstrap of a brand map, against a plain loop that resamples people and refits.

    python benchmarks/brands.py [people]

The loop is timed on a tenth of the draws. Its standard errors are checked against chimap's.
"""

import sys
import time
from collections.abc import Callable

import numpy as np
import pandas as pd
from calibration_brands import evaluations

import chimap

BRANDS, BOXES, DRAWS, LOOPED = 10, 20, 1000, 100


def refit(frame: pd.DataFrame) -> tuple[float, np.ndarray, np.ndarray]:
    """The inertia, the profiles and the columns' standard coordinates of the summed table."""
    table = frame.drop(columns="person").groupby("brand").sum().to_numpy()
    r, c = table.sum(axis=1) / table.sum(), table.sum(axis=0) / table.sum()
    profiles = table / table.sum(axis=1, keepdims=True) - c
    _, sizes, axes = np.linalg.svd(profiles * np.sqrt(r[:, None] / c), full_matrices=False)
    return sizes @ sizes, profiles, axes[:2].T / np.sqrt(c)[:, None]


def looped_test(frame: pd.DataFrame, fit: Callable[[pd.DataFrame], float]) -> float:
    rng, observed = np.random.default_rng(0), fit(frame)
    # The rows are in the order of their people, so this shuffles the brands within each.
    orders = (np.argsort(frame["person"].to_numpy() + rng.random(len(frame))) for _ in range(LOOPED))
    return float(np.mean([fit(frame.assign(brand=frame["brand"].to_numpy()[order])) >= observed for order in orders]))


def looped_bootstrap(frame: pd.DataFrame, fit: Callable[[pd.DataFrame], np.ndarray]) -> np.ndarray:
    rng, rows, axes = np.random.default_rng(0), list(frame.groupby("person").indices.values()), refit(frame)[2]
    drawn = (np.concatenate([rows[n] for n in rng.integers(len(rows), size=len(rows))]) for _ in range(LOOPED))
    return np.std([fit(frame.iloc[chosen]) @ axes for chosen in drawn], axis=0)


def timed(run: Callable[[], object], times: int) -> tuple[float, object]:
    seconds = []
    for _ in range(times):
        start, result = time.process_time(), run()
        seconds.append(time.process_time() - start)
    return float(np.median(seconds)), result


def main(people: int) -> None:
    rng = np.random.default_rng(0)
    ticks, brand, person = evaluations(rng, 0.3 * rng.normal(size=(BRANDS, BOXES)), people)
    frame = pd.DataFrame(ticks).assign(brand=brand, person=person)
    model = chimap.MultiResponseCA(2, relative_to="ticks")

    def estimator(drawn: pd.DataFrame) -> chimap.MultiResponseCA:
        return model.fit(drawn.iloc[:, :BOXES].to_numpy(), drawn["brand"].to_numpy())

    def centred(drawn: pd.DataFrame) -> np.ndarray:
        return (estimator(drawn).row_profiles_ - model.columns_.mass).to_numpy()

    test, _ = timed(lambda: chimap.permutation_test(model, ticks, brand, clusters=person, n_permutations=DRAWS), 5)
    boot, errors = timed(lambda: chimap.bootstrap(model, ticks, brand, clusters=person, n_replicates=DRAWS), 5)
    print(f"{people:,} people, {BRANDS} brands, {BOXES} boxes, {DRAWS:,} draws; CPU seconds\n")
    print("| Job | The loop refits with | chimap | Loop | Ratio |\n|---|---|--:|--:|--:|")
    loops = {
        "pandas and NumPy": (lambda drawn: refit(drawn)[0], lambda drawn: refit(drawn)[1]),
        "MultiResponseCA": (lambda drawn: estimator(drawn).total_inertia_, centred),
    }
    for name, (inertia, profiles) in loops.items():
        slow_test, _ = timed(lambda inertia=inertia: looped_test(frame, inertia), 1)
        slow_boot, theirs = timed(lambda profiles=profiles: looped_bootstrap(frame, profiles), 1)
        assert abs(np.mean(errors.standard_errors["rows"].to_numpy() / theirs) - 1) < 0.1
        for job, ours, slow in (("Test", test, slow_test), ("Bootstrap", boot, slow_boot)):
            slow *= DRAWS / LOOPED
            print(f"| {job} | {name} | {ours:.3f} | {slow:.2f} | {slow / ours:.0f}x |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2000)
