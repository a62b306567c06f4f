"""Do the tests raise false alarms 5% of the time, and do 95% ellipses cover the truth? Run on synthetic surveys.

    python benchmarks/calibration.py [--surveys 250] [--only alarms] [--methods MCA CAGalt]

Respondents belong to latent classes. With one class nothing is related; with two there is exactly one real axis, and
with three there are two. Every variable has its own cluster effect, and the chance of selection depends on answers.
"""

import argparse
import warnings
import zlib
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.linalg import orthogonal_procrustes

import chimap

MAIN = ("CA", "MCA", "JCA", "ImposedMarginCA", "CAGalt", "MFAGalt")
METHODS = (*MAIN, "ClassSpecificMCA", "PCA", "FAMD", "MFA")
DESIGNS = ("plain", "weighted", "clustered", "filtered")
RESPONDENTS, CLUSTERS, STRATA, CORRELATION = 400, 40, 4, 0.2
QUESTIONS, BOXES, NUMBERS, WORDS, TOPICS = 6, 6, 6, 40, 3
POPULATION, PERMUTATIONS, REPLICATES, LARGE_POINT = 6000, 199, 100, 30
ANSWERS, FILTER = pd.CategoricalDtype(list("abcd")), pd.CategoricalDtype(["no", "yes"])


def people(rng, n, classes, clustered):
    """Answers that are independent within each class, as arrays by name. A cluster has 20 people on average."""
    cluster = np.arange(n)
    if clustered:
        sizes = rng.lognormal(0, 0.5, n // 20)
        cluster = np.repeat(np.arange(len(sizes)), 1 + rng.multinomial(n - len(sizes), sizes / sizes.sum()))
    width, share = QUESTIONS + BOXES + NUMBERS, CORRELATION * clustered
    noise = np.sqrt(1 - share) * rng.standard_normal((n, width + TOPICS + 2))
    if clustered:
        noise += np.sqrt(share) * rng.standard_normal((cluster[-1] + 1, noise.shape[1]))[cluster]
    member_of = np.searchsorted({1: [], 2: [0], 3: [-0.3, 0.6]}[classes], noise[:, -1])

    def effects(size):
        angles = 2 * np.pi / classes * np.arange(classes)[:, None] - 2.4 * np.arange(size)
        return (np.cos(angles) * (classes > 1))[member_of]

    latent = noise[:, :width] + 1.2 * effects(width)
    # People have pet topics, and some repeat themselves. Those who write more give a higher first number.
    habits = np.exp(0.5 * noise[:, width : width + TOPICS])[:, np.arange(WORDS) % TOPICS]
    rates = habits * (1 + 0.9 * effects(WORDS)) * np.arange(3, WORDS + 3) ** -0.8
    lengths = 1 + rng.poisson(3 * np.exp(0.3 * noise[:, QUESTIONS + BOXES]))
    words = rng.multinomial(lengths, rates / rates.sum(axis=1, keepdims=True))
    crowd = {
        "cluster": cluster,
        "questions": np.searchsorted([-0.8, 0.1, 1.1], latent[:, :QUESTIONS]),
        "boxes": latent[:, QUESTIONS : QUESTIONS + BOXES] > np.linspace(0, 0.8, BOXES),
        "numbers": latent[:, -NUMBERS:],
        "words": words * (1 + (rng.random(n) < 0.2))[:, None],
        "copy": latent[:, -1] + rng.standard_normal(n),
        "asked": noise[:, -2] < 0.3,
        "member": rng.random(n) < 0.7,
        "language": (rng.random(n) < 0.35).astype(int),
    }
    # Selection ties some answers together, until they are weighted.
    first, second = (crowd["questions"][:, :2] > 1).T
    said, high = words[:, :3].any(axis=1), crowd["numbers"][:, :2] > 0
    agreement = 1.0 * (first == second) + (said == high[:, 0]) + (high[:, 0] == high[:, 1])
    return crowd | {"weight": 6 / (1 + agreement) / rng.uniform(1, 1.5, n)}


def take(crowd, rows):
    return {name: values[rows] for name, values in crowd.items()}


def draw(rng, design, classes, population=None):
    """About 400 respondents, new or from a population. Under weights, they are selected from twice as many."""
    is_weighted = design in ("weighted", "clustered")
    n = RESPONDENTS * (1 + is_weighted)
    if population is None:
        crowd = people(rng, n, classes, design == "clustered")
    elif design == "clustered":
        chosen = [
            np.flatnonzero(population["cluster"] == cluster)
            for cluster in rng.integers(POPULATION // 20, size=CLUSTERS)
        ]
        crowd = take(population, np.concatenate(chosen))
        crowd["cluster"] = np.repeat(np.arange(CLUSTERS), [len(rows) for rows in chosen])
    else:
        crowd = take(population, rng.integers(POPULATION, size=n))
    return take(crowd, rng.random(len(crowd["weight"])) < 1 / crowd["weight"]) if is_weighted else crowd


def is_crosstab(method, design):
    """A crosstab has no design. Under one, CA takes doubled ratings."""
    return method == "CA" and design in ("plain", "filtered")


def inputs(method, design, crowd, n_axes):
    """The model, its data and the design, as a user would give them. A filter shows only as blanks and empty boxes."""
    skipped = ~crowd["asked"] & (design == "filtered")
    codes = np.where(skipped[:, None] & (np.arange(QUESTIONS) >= 3), -1, crowd["questions"])
    numbers = {f"x{place}": values for place, values in enumerate(crowd["numbers"].T)}

    def questions(*places):
        asked = {f"q{place}": pd.Categorical.from_codes(codes[:, place], dtype=ANSWERS) for place in places}
        return asked | ({"filter": pd.Categorical.from_codes(1 - skipped, dtype=FILTER)} if skipped.any() else {})

    options = {"sample_weight": crowd["weight"]} if design in ("weighted", "clustered") else {}
    if design == "clustered":
        options |= {"clusters": crowd["cluster"], "strata": crowd["cluster"] % STRATA}
    settings = {}
    if is_crosstab(method, design):
        patterns = (codes[~skipped] > 1) @ 2 ** np.arange(QUESTIONS)
        data = (np.bincount(patterns, minlength=64).reshape(8, 8),)
    elif method == "CA":
        poles = pd.MultiIndex.from_product([range(QUESTIONS), ["+", "-"]])
        data = (pd.DataFrame(np.stack([codes, 3 - codes], axis=2).reshape(len(codes), -1), columns=poles),)
    elif method == "ImposedMarginCA":
        boxes = {f"box: {place}": ticks & ~skipped for place, ticks in enumerate(crowd["boxes"].T)}
        data = (pd.DataFrame(questions(0, 1, 3) | boxes),)
    elif method.endswith("Galt"):
        context = {name: numbers[name] for name in ("x0", "x1", "x5")} | {"copy": crowd["copy"]}
        context |= {name: answers for name, answers in questions(3).items() if name != "filter"}
        data = (sparse.csr_array(crowd["words"].astype(float)), pd.DataFrame(context))
    elif method == "PCA":
        data = (pd.DataFrame(numbers),)
    elif method in ("FAMD", "MFA"):
        closed = questions(0, 1, 3, 4)
        data = (pd.DataFrame(closed | numbers),)
        settings = {"groups": {"closed": list(closed), "scores": list(numbers)}} if method == "MFA" else {}
    else:
        data = (pd.DataFrame(questions(*range(QUESTIONS))), *([crowd["member"]] * (method == "ClassSpecificMCA")))
    if method == "MFAGalt":

        def by_language(values):
            return {name: values[crowd["language"] == place] for place, name in enumerate(("es", "en"))}

        data, options = tuple(map(by_language, data)), {name: by_language(values) for name, values in options.items()}
    return getattr(chimap, method)(n_axes, handle_unknown="ignore", **settings), data, options


def generator(*names):
    return np.random.default_rng(zlib.crc32(repr(names).encode()))


def alarms(method, design, n_surveys, classes=1):
    """How often each test rejects at 5%. One class tries the overall test; two try the axis after the real one."""
    rng, found = generator(method, design, classes), []
    has_filter_axis = design == "filtered" and method not in ("CA", "CAGalt", "MFAGalt", "PCA")
    n_axes = 1 if classes == 1 else 2 + has_filter_axis
    for _ in range(n_surveys):
        model, data, options = inputs(method, design, draw(rng, design, classes), n_axes)
        test = chimap.permutation_test(model, *data, **options, n_permutations=PERMUTATIONS, random_state=rng)
        if classes == 1:
            found.append({"overall": test.p_value, "sample": test.samples["p_value"].get("en")})
        else:
            last, copy = test.axes["p_value"].get(n_axes, 1.0), test.variables["p_value"].get("copy")
            found.append({"power": test.p_value, "next axis": last, "variable": copy})
    return (pd.DataFrame(found, dtype=float).dropna(axis=1) <= 0.05).mean()


def as_columns(frame):
    """A frame of answers as one column for each point of a map."""
    columns = {}
    for name, column in frame.items():
        if isinstance(column.dtype, pd.CategoricalDtype):
            levels = enumerate(["(missing)", *column.cat.categories], -1)
            columns |= {(name, level): column.array.codes == code for code, level in levels}
        else:
            columns[name, ""] = column.to_numpy()
    return columns


def pick(columns, cloud):
    chosen = [columns[label if isinstance(label, tuple) else (label, "")] for label in cloud.labels]
    return np.column_stack(chosen).astype(float), np.array([column.dtype.kind == "f" for column in chosen])


def centred(values, weights):
    return values - weights @ values / weights.sum()


def true_answers(model, population, data):
    """Where the population's categories and numbers lie on a sample's axes."""
    values, is_number = pick(as_columns(population[0]), model.columns_)
    members = population[1] if len(population) > 1 else np.ones(len(values), dtype=bool)
    scores = centred(model.transform(population[0]), members * 1.0)[members]
    covariance = values[members].T @ scores / len(scores)
    is_standard = type(model).__name__ in ("MCA", "ImposedMarginCA", "ClassSpecificMCA")
    centroids = covariance / values.mean(axis=0)[:, None] / (np.sqrt(model.eigenvalues_) if is_standard else 1)
    if isinstance(model, chimap.JCA):
        # Its categories leave out their own question, whose fitted block is held fixed with the axes.
        centroids += model.columns_.values - model.project_columns(data[0]).values
    correlations = covariance / np.outer(values.std(axis=0), scores.std(axis=0))
    return {"columns": np.where(is_number[:, None], correlations, centroids)}


def true_counts(model, population):
    counts = np.asarray(population[0], dtype=float)
    rows = model.transform(population[0])
    if isinstance(population[0], pd.DataFrame):
        scores = (rows - rows.mean(axis=0)) / np.sqrt(model.eigenvalues_)
        return {"columns": (counts / counts.sum(axis=0)).T @ scores}
    return {"rows": rows, "columns": model.project_columns(counts).values}


def true_words(model, population, data, weights):
    """A word lies at a linear function of its users' mean context, and a variable at a regression coefficient."""
    places, is_one = model.transform(population[0]), not isinstance(data[0], dict)

    def part(values, name):
        return values if is_one or values is None else values[name]

    def mean_contexts(counts, context):
        return counts.T @ centred(context, counts.sum(axis=1)) / counts.sum(axis=0)[:, None]

    words, covariance, slopes, sums, sizes = [], 0, 0, 0, 0
    for name in [None] if is_one else data[0]:
        counts, seen = part(population[0], name), part(data[0], name)
        context, is_number = pick(as_columns(part(population[1], name)), model.variables_)
        fitted = model.words_.coordinates if is_one else model.words_.coordinates.loc[name]
        seen = seen[:, fitted.index] * (1 if weights is None else part(weights, name)[:, None])
        seen = mean_contexts(seen, pick(as_columns(part(data[1], name)), model.variables_)[0])
        words.append(mean_contexts(counts, context)[fitted.index] @ np.linalg.lstsq(seen, fitted, rcond=1e-8)[0])

        lengths = counts.sum(axis=1)
        scores, places = centred(np.nan_to_num(places[: len(lengths)]), lengths), places[len(lengths) :]
        sums, sizes = sums + (context.T * lengths)[~is_number] @ scores, sizes + lengths @ context[:, ~is_number]
        context = centred(context, lengths)
        context /= np.where(is_number, np.sqrt(lengths @ context**2 / lengths.sum()), 1)
        covariance += (context.T * lengths) @ context / sum(table.sum() for table in as_list(population[0]))
        slopes += (context.T * lengths) @ scores / lengths.sum() / (1 if is_one else model.first_eigenvalues_[name])
    variables = np.linalg.pinv(covariance, 1e-10) @ slopes
    return {"words": np.vstack(words), "variables": variables, "category_centroids": sums / sizes[:, None]}


def as_list(samples):
    return list(samples.values()) if isinstance(samples, dict) else [samples]


def turned(whole, model):
    """The population's own map, turned onto a sample's."""
    clouds = {name: cloud for name, cloud in whole.clouds_.items() if name not in ("respondents", "samples", "groups")}
    anchor = model.clouds_[model.anchor_cloud]
    root = np.sqrt(anchor.mass.to_numpy())[:, None]
    points = clouds[model.anchor_cloud].coordinates.loc[anchor.labels].to_numpy()
    rotation = orthogonal_procrustes(points * root, anchor.values * root)[0]
    return lambda name: clouds[name].coordinates.loc[model.clouds_[name].labels].to_numpy() @ rotation


def respondents_behind(name, cloud, data):
    """How many respondents each point has."""
    tables, frames = as_list(data[0]), as_list(data[-1])
    if name == "words":
        users = np.concatenate([(table > 0).sum(axis=0) for table in tables])
        return users[users > 0]
    if isinstance(data[0], np.ndarray):
        return data[0].sum(axis=int(name == "rows"))
    if name == "columns" and data[0].columns.nlevels == 2:
        return (data[0] > 0).sum().to_numpy()
    frames = [data[0][data[1]] if len(data) > 1 else data[0]] if name == "columns" else frames
    return sum((pick(as_columns(frame), cloud)[0] != 0).sum(axis=0) for frame in frames)


def coverage(method, design, n_surveys, kind="partial"):
    """For each cloud, the ellipses that hold the true position on the first plane, and those tried."""
    rng, tally = generator(method, design, kind), {}
    crowd = people(rng, POPULATION, 3, design == "clustered")
    whole, population, _ = inputs(method, design, crowd, 2)
    whole.fit(*population)
    for _ in range(n_surveys):
        model, data, options = inputs(method, design, draw(rng, design, 3, crowd), 2)
        model.fit(*data, sample_weight=options.get("sample_weight"))
        result = chimap.bootstrap(model, *data, **options, kind=kind, n_replicates=REPLICATES, random_state=rng)
        if kind == "total":
            truth = turned(whole, model)
        elif method.endswith("Galt"):
            truth = true_words(model, population, data, options.get("sample_weight")).get
        else:
            truth = (true_counts(model, population) if method == "CA" else true_answers(model, population, data)).get
        for name, cloud in result.clouds.items():
            ellipses = result.ellipses(name)
            tried = (respondents_behind(name, cloud, data) >= LARGE_POINT) & np.isfinite(ellipses.covariances[:, 0, 0])
            gaps = (truth(name) - ellipses.centres)[tried]
            squares = np.einsum("ps,pst,pt->p", gaps, np.linalg.pinv(ellipses.covariances[tried]), gaps)
            tally[name] = tally.get(name, 0) + np.array([(squares <= ellipses.scale[tried] ** 2).sum(), tried.sum()])
    return pd.DataFrame(tally, ["inside", "tried"])


def alarm_row(method, n_surveys):
    found = pd.DataFrame({design: alarms(method, design, 3 * n_surveys) for design in DESIGNS})
    return {**found.loc["overall"], **found.mean(axis=1).rename({"overall": "all"})}


def axes_row(method, n_surveys):
    return pd.DataFrame([alarms(method, design, n_surveys, classes=2) for design in DESIGNS]).mean()


def coverage_row(method, n_surveys, kind="partial"):
    def share(tally):
        return tally.loc["inside"].sum() / tally.loc["tried"].sum()

    # JCA's total bootstrap iterates in every replicate.
    fewer = 10 if (method, kind) == ("JCA", "total") else 1 if method in MAIN else 3
    tallies = {design: coverage(method, design, max(n_surveys // fewer, 1), kind) for design in DESIGNS}
    by_cloud = pd.concat(tallies.values(), axis=1).T.groupby(level=0).sum().T
    row = {design: share(tally) for design, tally in tallies.items()} | {"all": share(by_cloud)}
    clouds = [share(by_cloud[[name]]) for name in by_cloud]
    return row | {"lowest cloud": min(clouds), "highest cloud": max(clouds)}


TABLES = {
    "alarms": (alarm_row, METHODS, [*DESIGNS, "all", "sample"]),
    "axes": (axes_row, MAIN, ["power", "next axis", "variable"]),
    "partial": (coverage_row, METHODS, [*DESIGNS, "all", "lowest cloud"]),
    "total": (partial(coverage_row, kind="total"), MAIN, [*DESIGNS, "all", "lowest cloud", "highest cloud"]),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--surveys", type=int, default=250, help="for each design; some tables take a multiple")
    parser.add_argument("--only", choices=TABLES)
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=METHODS)
    options = parser.parse_args()
    warnings.simplefilter("ignore", chimap.ChimapWarning)
    for title, (measure, methods, columns) in TABLES.items():
        if options.only in (None, title):
            print(f"\n{title}\n\n| Method | {' | '.join(map(str.capitalize, columns))} |\n|---|{'---|' * len(columns)}")
            for method in filter(options.methods.__contains__, methods):
                row = measure(method, options.surveys)
                cells = [f"{100 * row[column]:.1f}" if column in row else "" for column in columns]
                print(f"| {method} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
