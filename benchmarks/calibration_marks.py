"""How often a table of pure noise has a marked cell, or a letter, in synthetic samples of several designs.

python benchmarks/calibration_marks.py [surveys]
"""

import sys

import numpy as np

from chimap.tabulation import Answer, Columns, Score
from chimap.variables import Key, SampleDesign

# Clusters, respondents in each, strata, and whether the weights vary.
DESIGNS = {
    "simple, 300": (300, 1, 1, False),
    "weighted, 1,000": (1000, 1, 1, True),
    "40 clusters of 40, weighted": (40, 40, 1, True),
    "150 clusters of 8 in 15 strata, weighted": (150, 8, 15, True),
    "60 clusters of 15 in 30 strata, weighted": (60, 15, 30, True),
}


def false_alarms(rng: np.random.Generator, n_clusters: int, size: int, n_strata: int, weighted: bool) -> list[float]:
    """Eight questions and four scores by a group that cuts across the clusters, and one that holds whole ones.

    Gives whether any cell is marked, whether any has a letter, and the share of the pairs whose p is under 5%.
    """
    psu = np.repeat(np.arange(n_clusters), size)
    everyone = np.ones(len(psu), bool)

    def latent() -> np.ndarray:
        return 0.5 * rng.normal(size=n_clusters)[psu] + rng.normal(size=len(psu))

    def answers(name: str, codes: np.ndarray) -> list[Answer]:
        return [Answer(Key(name, option=str(code)), codes == code, everyone) for code in np.unique(codes)]

    rows: list[Answer | Score] = [Score(Key(f"score {number}"), latent(), everyone) for number in range(4)]
    for number in range(8):
        rows += answers(f"question {number}", np.digitize(latent(), [-2.2, -1.2, -0.3, 0.8]))
    groups = answers("age", np.digitize(latent(), [-0.5, 0.5])) + answers(
        "region", rng.integers(4, size=n_clusters)[psu]
    )
    weights = rng.gamma(8, size=n_clusters)[psu] * rng.gamma(8, size=len(psu)) if weighted else everyone * 1.0
    design = SampleDesign(weights, psu % n_strata if n_strata > 1 else None, psu if size > 1 else None)
    table, letters = Columns(groups, design, lettered=True).cross(rows)
    z = letters.z[np.isfinite(letters.z)]
    return [table.notable.any(), letters.notable.any(), np.mean(np.abs(z) > 1.96)]


if __name__ == "__main__":
    surveys = int(sys.argv[1]) if sys.argv[1:] else 2000
    for name, settings in DESIGNS.items():
        rng = np.random.default_rng(0)
        marks, letters, pairs = np.mean([false_alarms(rng, *settings) for _ in range(surveys)], axis=0)
        print(f"{name}: a mark {marks:.1%}, a letter {letters:.1%}, pairs under 5% {pairs:.1%}")
