"""The jobs of the benchmark. Each contestant fits, reads its row and column coordinates, and returns eigenvalues."""

import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import synthetic_surveys as synthetic
from synthetic_text import synthetic_answers

import chimap

AXES = 5
REPLICATES, R_REPLICATES = 1000, 10


@dataclass(frozen=True)
class Timed:
    """The result of a contestant that keeps its own time."""

    seconds: float
    eigenvalues: Any
    megabytes: float = np.nan


@dataclass(frozen=True)
class Job:
    """`target` is the least ratio of the fastest peer's time to ours.

    Eigenvalues are compared unless the two jobs differ. prince's default solver is randomised and approximate, so
    its agreement is checked apart, with its exact solver on the first rows.
    """

    title: str
    make: Callable[[], Any]
    ours: Callable[[Any], Any]
    peers: dict[str, Callable[[Any], Any]]
    target: float
    comparable: bool = True


def ours(name: str, data: Any, weighted: bool = False, **settings: Any) -> Any:
    inputs = data if isinstance(data, tuple) else (data,)
    model = getattr(chimap, name)(**settings).fit(
        *inputs[: len(inputs) - weighted], sample_weight=inputs[-1] if weighted else None
    )
    model.clouds_[model.row_cloud].coordinates, model.clouds_[model.anchor_cloud].coordinates
    return model.eigenvalues_


def prince_model(name: str, data: pd.DataFrame, engine: str = "sklearn", **options: Any) -> Any:
    import prince

    model = getattr(prince, name)(n_components=AXES, random_state=0, engine=engine).fit(data, **options)
    model.row_coordinates(data)
    if name in ("CA", "MCA"):
        model.column_coordinates(data)
    return model.eigenvalues_


def factominer_mca(data: pd.DataFrame) -> Any:
    import factominer

    return factominer.MCA(data, ncp=AXES).eig.iloc[:AXES, 0]


def factominer_galt(data: tuple[pd.DataFrame, pd.DataFrame]) -> Any:
    import factominer

    return factominer.CaGalt(*data, type="s").eig.iloc[:AXES, 0]


def scikit_learn_pca(data: pd.DataFrame) -> Any:
    from sklearn.decomposition import PCA

    model = PCA(AXES)
    model.fit_transform(data)
    return model.explained_variance_ * (len(data) - 1) / len(data)


def scipy_svds(counts: Any) -> Any:
    from scipy import sparse
    from scipy.sparse.linalg import svds

    rows, columns = counts.sum(axis=1) ** -0.5, counts.sum(axis=0) ** -0.5
    scaled = sparse.diags_array(rows) @ counts @ sparse.diags_array(columns)
    left, singular, right = svds(scaled, AXES + 1, rng=0)
    left * singular * rows[:, None], right.T * singular * columns[:, None]
    return np.sort(singular)[-2::-1] ** 2


def count_vectorizer(answers: list[str]) -> None:
    from sklearn.feature_extraction.text import CountVectorizer

    CountVectorizer().fit_transform(answers)


def count_words(language: str, answers: list[str]) -> None:
    chimap.WordCounter(language).fit_transform(answers)


def words_job(title: str, n_answers: int, language: str = "en", **shape: Any) -> Job:
    make = partial(synthetic_answers, n_answers, language=language, **shape)
    peers = {"CountVectorizer": count_vectorizer}
    return Job(f"Word counts, {title}", make, partial(count_words, language), peers, 4, comparable=False)


def sparse_job(n_rows: int, n_words: int, length: int = 10) -> Job:
    title = f"CA, sparse {n_rows:,} x {n_words:,}, {length} words a row"
    make = partial(synthetic.word_counts, n_rows, n_words, length)
    return Job(title, make, partial(ours, "CA"), {"SciPy svds": scipy_svds}, 2.5)


def in_r(package: str, expression: str, data: Any) -> Timed:
    """Time an R expression on the frame `x` (and `y`), inside R, once the data are read."""
    with tempfile.TemporaryDirectory() as folder:
        frames = dict(zip("xy", data if isinstance(data, tuple) else (data,), strict=False))
        for name, frame in frames.items():
            frame.to_csv(Path(folder, f"{name}.csv"), index=False)
        script = [f"suppressMessages(library({package}))"]
        script += [f"{name} <- read.csv('{name}.csv', stringsAsFactors = TRUE)" for name in frames]
        script += ["before <- sum(gc(reset = TRUE)[, 2])", f"seconds <- system.time(values <- {expression})[[3]]"]
        script += ["used <- gc()", "cat(format(c(seconds, sum(used[, ncol(used)]) - before, values), digits = 15))"]
        output = subprocess.run(["Rscript", "-e", "; ".join(script)], cwd=folder, capture_output=True, check=True)
    seconds, megabytes, *eigenvalues = map(float, output.stdout.split())
    return Timed(seconds, eigenvalues, megabytes)


def r_bootstrap(data: Any) -> Timed:
    """The time of one replicate, from two runs that differ only in their number. CaGalt always draws some."""
    call = "CaGalt(x, y, type = 's', graph = FALSE, conf.ellip = TRUE, nb.ellip = {})$eig[1:5, 1]"
    few, more = (in_r("FactoMineR", call.format(count), data) for count in (2, 2 + R_REPLICATES))
    return Timed((more.seconds - few.seconds) / R_REPLICATES, more.eigenvalues, more.megabytes)


def our_bootstrap(data: Any) -> Timed:
    from time import perf_counter

    start, model = perf_counter(), chimap.CAGalt().fit(*data)
    chimap.bootstrap(model, *data, n_replicates=REPLICATES)
    return Timed((perf_counter() - start) / REPLICATES, model.eigenvalues_)


def galt_frames(n_rows: int, n_words: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Words as a dense frame, the only form that the peers take."""
    words = pd.DataFrame(synthetic.word_counts(n_rows, n_words).toarray()).add_prefix("w")
    return words.loc[:, words.any()], synthetic.scores(n_rows, 13)


def sparse_galt(n_rows: int) -> tuple[Any, pd.DataFrame]:
    return synthetic.word_counts(n_rows, 2000), synthetic.scores(n_rows, 13)


def two_samples(data: tuple[Any, pd.DataFrame]) -> tuple[Any, ...]:
    half = len(data[1]) // 2
    return (*data, *({"a": each[:half], "b": each[half:]} for each in data))


MCA, PRINCE_MCA = partial(ours, "MCA"), {"prince": partial(prince_model, "MCA")}
GROUPS = {f"g{group}": [f"q{number + 1}" for number in range(10 * group, 10 * group + 10)] for group in range(3)}

JOBS = {
    "mca": Job("MCA, 200,000 x 30", partial(synthetic.answers, 200_000, 30), MCA, PRINCE_MCA, 200),
    "mca-million": Job("MCA, 1,000,000 x 30", partial(synthetic.answers, 10**6, 30), MCA, PRINCE_MCA, 200),
    "mca-strings": Job(
        "MCA, 200,000 x 30, strings",
        lambda: synthetic.answers(200_000, 30).astype("str"),
        MCA,
        PRINCE_MCA,
        60,
    ),
    "mca-million-strings": Job(
        "MCA, 1,000,000 x 30, strings",
        lambda: synthetic.answers(10**6, 30).astype("str"),
        MCA,
        PRINCE_MCA,
        60,
    ),
    "mca-r": Job(
        "MCA, 100,000 x 30",
        partial(synthetic.answers, 100_000, 30),
        MCA,
        {
            "FactoMineR (R)": partial(in_r, "FactoMineR", "MCA(x, graph = FALSE)$eig[1:5, 1]"),
            "ade4 (R)": partial(in_r, "ade4", "dudi.acm(x, scannf = FALSE, nf = 5)$eig[1:5]"),
            "ca (R)": partial(in_r, "ca", "mjca(x, nd = 5, lambda = 'indicator')$sv[1:5]^2"),
        },
        50,
    ),
    "mca-wide": Job("MCA, 20,000 x 200", partial(synthetic.answers, 20_000, 200), MCA, PRINCE_MCA, 15),
    "mca-small": Job("MCA, 300 x 18", partial(synthetic.answers, 300, 18), MCA, {"factominer": factominer_mca}, 2),
    "ca-dense": Job(
        "CA, dense 5,000 x 1,000",
        partial(synthetic.dense_counts, 5000, 1000),
        partial(ours, "CA"),
        {"prince": partial(prince_model, "CA")},
        3,
    ),
    "ca-sparse": sparse_job(10**6, 20_000),
    "ca-sparse-small": sparse_job(100_000, 5000),
    "ca-sparse-narrow": sparse_job(500_000, 500),
    "ca-sparse-long": sparse_job(50_000, 20_000, 100),
    "jca": Job(
        "JCA, 10,000 x 30",
        partial(synthetic.answers, 10_000, 30),
        partial(ours, "JCA"),
        # ca measures a step on the Burt table of counts: 1e-10 in residuals is about 6e-6 there.
        {"ca (R)": partial(in_r, "ca", "mjca(x, nd = 2, lambda = 'JCA', maxit = 1e4, epsilon = 6e-6)$sv[1:2]^2")},
        10,
    ),
    "galt": Job(
        "CAGalt, 20,000 x 2,000 x 13, given a dense frame",
        partial(galt_frames, 20_000, 2000),
        partial(ours, "CAGalt"),
        {"factominer": factominer_galt},
        30,
    ),
    "galt-sparse": Job(
        "The same, given the sparse table that WordCounter makes",
        lambda: (galt_frames(20_000, 2000), sparse_galt(20_000)),
        lambda data: ours("CAGalt", data[1]),
        {"factominer": lambda data: factominer_galt(data[0])},
        30,
    ),
    "bootstrap": Job(
        "CAGalt bootstrap, 10,000 x 1,000 x 13, a replicate",
        partial(galt_frames, 10_000, 1000),
        our_bootstrap,
        {"FactoMineR (R)": r_bootstrap},
        100,
    ),
    "words": words_job("500,000 answers", 500_000),
    "words-spanish": words_job("500,000 answers in Spanish", 500_000, "es"),
    "words-long": words_job("100,000 long answers in French", 100_000, "fr", mean_length=60),
    "words-short": words_job("1,000,000 short answers", 10**6, n_words=2000, mean_length=3),
    "pca": Job(
        "PCA, 200,000 x 30",
        partial(synthetic.scores, 200_000, 30),
        partial(ours, "PCA"),
        {"prince": partial(prince_model, "PCA")},
        10,
    ),
    "pca-sklearn": Job(
        "PCA, unscaled, 200,000 x 30",
        partial(synthetic.scores, 200_000, 30),
        partial(ours, "PCA", scale=False),
        {"scikit-learn": scikit_learn_pca},
        1 / 1.5,
    ),
    "pca-wide": Job(
        "PCA, 100 x 5,000",
        partial(synthetic.scores, 100, 5000),
        partial(ours, "PCA"),
        {"prince": partial(prince_model, "PCA")},
        2,
    ),
    "famd": Job(
        "FAMD, 200,000 x 30",
        partial(synthetic.mixed, 200_000, 30),
        partial(ours, "FAMD"),
        {"prince": partial(prince_model, "FAMD")},
        10,
    ),
    "mfa": Job(
        "MFA, 200,000 x 30",
        partial(synthetic.scores, 200_000, 30),
        partial(ours, "MFA", groups=GROUPS),
        {"prince": partial(prince_model, "MFA", groups=GROUPS)},
        10,
    ),
    "weights": Job(
        "MCA with weights, 1,000,000 x 30",
        lambda: (synthetic.answers(10**6, 30), synthetic.weights(10**6)),
        partial(MCA, weighted=True),
        {"chimap, unweighted": lambda data: MCA(data[0])},
        1 / 1.3,
        comparable=False,
    ),
    "imposed-margin": Job(
        "ImposedMarginCA, 1,000,000 x 30 questions",
        partial(synthetic.answers, 10**6, 30),
        partial(ours, "ImposedMarginCA"),
        {"chimap MCA": MCA},
        1 / 1.3,
    ),
    "mfa-galt": Job(
        "MFAGalt, 2 x 100,000 x 2,000 x 13",
        lambda: two_samples(sparse_galt(200_000)),
        lambda data: ours("MFAGalt", data[2:]),
        {"chimap CAGalt": lambda data: ours("CAGalt", data[:2])},
        1 / 1.3,
        comparable=False,
    ),
}
