"""How often does a report say that a map of pure noise beats chance? It should do so 5% of the time.

    python benchmarks/calibration_report.py [--surveys 400] [--maps MCA Words]

Each synthetic survey of 600 people goes through `chimap.analyze` as a file would. Its questions are unrelated, but each
has a cluster effect of its own. Clusters differ in size, weights vary between and within them, and cells go blank.
"""

import argparse
import warnings

import numpy as np
import pandas as pd

import chimap

RESPONDENTS, CORRELATION, PERMUTATIONS = 600, 0.2, 199
DESIGNS = {"40 clusters in 4 strata": (40, 4), "60 clusters in 30 strata": (60, 30)}
FRUIT = ["Apple", "Pear", "Plum", "Fig"]
STEPS = ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"]
WORDS = np.array(
    ["bed", "noise", "price", "staff", "food", "toilet", "light", "door", "window", "seat", "delay", "tea"]
)
CHOICES, RATINGS = [f"Choice {letter}" for letter in "ABCDEF"], 6
MAPS = {
    "MCA": {"method": "mca", "questions": CHOICES},
    "Doubling": {"method": "doubling", "questions": ["Opinion"]},
    "Ticks": {"method": "imposed-margin", "questions": ["Reasons"]},
    "Crosstab": {"method": "ca", "questions": CHOICES[:2]},
    "Words": {"text": ["Comment"], "context": ["Choice A", "Opinion"], "language": ["en"]},
}


def noise(rng, n_clusters, n_strata):
    """A survey as a platform would export it."""
    sizes = rng.lognormal(0, 0.4, n_clusters)
    cluster = np.repeat(np.arange(n_clusters), 2 + rng.multinomial(RESPONDENTS - 2 * n_clusters, sizes / sizes.sum()))

    def latent():
        shared = np.sqrt(CORRELATION) * rng.standard_normal(n_clusters)[cluster]
        return shared + np.sqrt(1 - CORRELATION) * rng.standard_normal(RESPONDENTS)

    def answer(options, cuts, blank):
        return pd.Series(np.array(options)[np.digitize(latent(), cuts)]).mask(rng.random(RESPONDENTS) < blank)

    survey = {"psu": cluster, "stratum": cluster % n_strata, "weight": np.exp(0.4 * latent())}
    survey |= {name: answer(FRUIT, [-0.7, 0, 0.8], 0.03) for name in CHOICES}
    survey |= {f"Opinion [statement {n}]": answer(STEPS, [-1.3, -0.5, 0.2, 1], 0.1) for n in range(RATINGS)}
    ticked = np.column_stack([latent() > cut for cut in np.linspace(-0.2, 0.9, 7)])
    survey["Reasons"] = [", ".join(np.char.capitalize(WORDS[:7][row])) or None for row in ticked]
    used = np.column_stack([latent() > cut for cut in np.linspace(0.3, 1.4, len(WORDS))])
    survey["Comment"] = [" and ".join(f"the {word}" for word in rng.permutation(WORDS[row])) or None for row in used]
    return pd.DataFrame(survey)


def p_values(maps, design, n_surveys):
    """Surveys by maps."""
    rng, found = np.random.default_rng(design), []
    for _ in range(n_surveys):
        frame = noise(rng, *design)
        options = {"weight": "weight", "strata": "stratum", "psu": "psu", "permutations": PERMUTATIONS, "replicates": 0}
        reports = (chimap.analyze(frame, output=None, axes=2, **options, **MAPS[name]) for name in maps)
        found.append([report.analyses[0].test.p_value for report in reports])
    return pd.DataFrame(found, columns=maps)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--surveys", type=int, default=400)
    parser.add_argument("--maps", nargs="+", choices=MAPS, default=list(MAPS))
    given = parser.parse_args()
    warnings.simplefilter("ignore", chimap.ChimapWarning)
    print(f"| Design | {' | '.join(given.maps)} |\n|---|{'---|' * len(given.maps)}")
    for title, design in DESIGNS.items():
        rates = 100 * (p_values(given.maps, design, given.surveys) <= 0.05).mean()
        print(f"| {title} | {' | '.join(f'{rate:.1f}' for rate in rates)} |", flush=True)
